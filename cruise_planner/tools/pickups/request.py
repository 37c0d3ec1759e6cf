"""A request for the tours that collect booked passengers."""

from dataclasses import dataclass
from typing import Literal

from cruise_planner.language import Text
from cruise_planner.learning.settings import PICKUP_LEARNING, LearningSettings
from cruise_planner.limits import MAX_BUDGET_MIN
from cruise_planner.parsing import Location
from cruise_planner.settings import REQUIRED, Kind, same_as, setting
from cruise_planner.sources.options import BookingSource
from cruise_planner.tools.path.request import DriveRequest
from cruise_planner.tools.plan.request import Effort, PlanRequest
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit

PickupMethod = Literal["best", "value-iteration", "policy-iteration", "q-learning", "pyvrp", "insertion"]

MAX_SEATS = 1000
_USUAL_DETOUR_MIN = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class PickupsRequest(DriveRequest):
    bookings: BookingSource = setting(
        REQUIRED, Text("Bookings"), kind=Kind.LAYER, prefix="bookings_", is_common=True
    )
    depot: Location = same_as(PlanRequest, "depot")
    seats: int = setting(REQUIRED, Text("Seats"), within=(1, MAX_SEATS), is_common=True)
    max_ride_minutes: float | None = setting(
        None, Text("Longest ride"), Unit.MINUTES, within=(1, MAX_BUDGET_MIN), is_common=True
    )
    max_detour_minutes: float | None = setting(
        None,
        Text("Longest detour"),
        Unit.MINUTES,
        within=(0, MAX_BUDGET_MIN),
        help=Text("The most that a ride may take over its direct drive: 20 min if neither limit is given."),
        is_common=True,
    )
    max_minutes: float | None = setting(
        None, Text("Longest tour"), Unit.MINUTES, within=(1, MAX_BUDGET_MIN), is_common=True
    )
    max_tours: int | None = setting(None, Text("Most tours"), within=(1, 1000))
    dwell_s: float = setting(
        ServiceSettings.dwell_s, Text("Time at each call"), Unit.SECONDS, within=(0, 3600)
    )
    method: PickupMethod = setting("best", Text("Method"))
    effort: Effort = same_as(PlanRequest, "effort")  # of the searches

    @property
    def detour_minutes(self) -> float | None:
        """One of the two limits on a ride always holds."""
        is_unset = self.max_detour_minutes is None and self.max_ride_minutes is None
        return _USUAL_DETOUR_MIN if is_unset else self.max_detour_minutes

    def learning_settings(self) -> LearningSettings:
        return self.learning.applied_to(PICKUP_LEARNING)
