"""A request for the way from one spot to another, or between a garage and planned routes."""

from dataclasses import dataclass
from typing import Literal

from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.learning.settings import PATH_LEARNING, LearningChanges, LearningSettings
from cruise_planner.network.request import NetworkRequest
from cruise_planner.parsing import Location
from cruise_planner.settings import MAX_ID, REQUIRED, Kind, same_as, setting
from cruise_planner.sources.options import Source
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit, UnitSystem

PathMethod = Literal["dijkstra", "q-learning"]
Minimise = Literal["length", "time"]


@dataclass(frozen=True, eq=False, kw_only=True)
class DriveRequest(NetworkRequest):
    """What the jobs that drive to given spots have in common."""

    turn_at_depot: bool = same_as(PlanRequest, "turn_at_depot")
    max_snap_m: float = same_as(PlanRequest, "max_snap_m")
    # As observed, with stops left out.
    speed_kmh: float | None = setting(
        None, Text("Average speed"), Unit.KMH, within=(5, 100), unset=Text("by road class")
    )
    seed: int = same_as(PlanRequest, "seed")
    learning: LearningChanges = same_as(PlanRequest, "learning")
    units: UnitSystem = same_as(ServiceSettings, "units")

    def non_stop_service(self) -> ServiceSettings:
        return ServiceSettings(dwell_s=0.0, commercial_speed_kmh=self.speed_kmh)


@dataclass(frozen=True, eq=False, kw_only=True)
class PathRequest(DriveRequest):
    # With `route`, `turn_at_depot` says that the garage has room to turn.
    start: Location = setting(REQUIRED, Text("Start, or the garage"), key="from", is_common=True)
    end: Location | None = setting(
        None, Text("End, unless planned routes are given"), key="to", is_common=True
    )
    route: Source | None = setting(
        None,
        Text("Planned routes"),
        kind=Kind.LAYER,
        has_lines=True,
        prefix="route_",
        help=Text("To drive to and back from."),
        is_common=True,
    )
    route_id: int | None = setting(
        None, Text("Route number"), within=(0, MAX_ID), unset=Text("all"), is_common=True
    )
    minimise: Minimise = setting("length", Text("Minimise"), is_common=True)
    method: PathMethod = setting("dijkstra", Text("Method"), is_common=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.end is None) == (self.route is None):
            message = tr("Give either the end of the path, or a planned route to drive to and back from.")
            raise InputError(message, setting="end")

    def learning_settings(self) -> LearningSettings:
        return self.learning.applied_to(PATH_LEARNING)
