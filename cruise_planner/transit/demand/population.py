"""Residents or jobs, and how many of them lie within a walk of some stops."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.network.walking import WalkingNetwork
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import People, place_table
from cruise_planner.transit.demand.catchments import Catchments
from cruise_planner.transit.demand.pieces import Pieces
from cruise_planner.transit.demand.travel_demand import TripEnds


@dataclass(frozen=True, eq=False)
class Population:
    """In pieces, so that an area counts by the part that is reached."""

    catchments: Catchments
    xy: Floats  # of each piece
    counts: Floats
    has_head_count: bool  # else only their shares mean anything
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, people: People, walking: WalkingNetwork, bounds: Floats, progress: Progress = UNWATCHED
    ) -> "Population":
        pieces = Pieces.of(place_table(people.shapes, weight=people.counts), bounds, progress)
        counts = np.asarray(pieces.shares @ people.counts)
        return cls(Catchments(walking, pieces), pieces.xy, counts, people.has_head_count, people.notes)

    @cached_property
    def ends(self) -> TripEnds:
        return TripEnds.of(self.xy, self.counts)

    def within_walk(self, stop_xy: Floats, walk_m: float, progress: Progress = UNWATCHED) -> Ints:
        """The pieces."""
        return np.unique(self.catchments.walks_m(stop_xy, walk_m, progress).indices).astype(np.intp)

    def head_count(self, pieces: Ints) -> float:
        """NaN where there is none."""
        return round(self.counts[pieces].sum()) if self.has_head_count else np.nan

    def share(self, pieces: Ints) -> float:
        return round(float(self.counts[pieces].sum() / (self.counts.sum() or 1)), 4)
