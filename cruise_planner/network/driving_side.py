"""Which side of the road traffic keeps to."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cruise_planner.arrays import Bools
from cruise_planner.language import tr
from cruise_planner.network.carriageways import pair_carriageways
from cruise_planner.network.request import Side
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.roundabouts import Roundabouts

MIN_DUAL_CARRIAGEWAY_M = 200.0


@dataclass(frozen=True)
class DrivingSide:
    side: Side
    evidence: Literal["given", "roundabouts", "carriageways", "none"]

    @property
    def note(self) -> str:
        side = tr("Traffic keeps right") if self.side == "right" else tr("Traffic keeps left")
        reasons = {
            "given": tr("{side}, as set."),
            "roundabouts": tr("{side}, as the roundabouts show."),
            "carriageways": tr("{side}, as the dual carriageways show."),
            "none": tr(
                "{side}: assumed, as the roads do not show it. Set the driving side if that is wrong."
            ),
        }
        return reasons[self.evidence].format(side=side)


def infer_side(arrays: RoadArrays, open_roads: Bools, roundabouts: Roundabouts) -> DrivingSide:
    if side := _clear_majority(int(roundabouts.anticlockwise.sum()), len(roundabouts.anticlockwise), 1):
        return DrivingSide(side, "roundabouts")
    carriageways = pair_carriageways(arrays, np.flatnonzero(open_roads))
    if side := _clear_majority(
        carriageways.on_left_m.sum(), carriageways.overlap_m.sum(), MIN_DUAL_CARRIAGEWAY_M
    ):
        return DrivingSide(side, "carriageways")
    return DrivingSide("right", "none")


def _clear_majority(for_right: float, total: float, least: float) -> Side | None:
    if total < least or total / 3 < for_right < total * 2 / 3:
        return None
    return "right" if for_right > total / 2 else "left"
