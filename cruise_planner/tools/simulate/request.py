"""A request to simulate a day on a route of a plan."""

from collections.abc import Sequence
from dataclasses import dataclass

from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.operations.simulation.modes import IDLE_TITLES, MOST_BUSES
from cruise_planner.settings import MAX_ID, REQUIRED, Kind, Settings, same_as, setting
from cruise_planner.sources.options import (
    BookingSource,
    HomeSource,
    JobSource,
    PlaceSource,
    RoadSource,
    Source,
    TripSource,
    ZoneSource,
)
from cruise_planner.tools.pickups.request import MAX_SEATS, PickupsRequest
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit

MAX_REQUESTS_PER_HOUR = 2000
ROAD_SOURCES, DEMAND_SOURCES = ("banned_turns", "avoid"), ("places", "homes", "jobs", "trips", "zones")
_AS_PLANNED = Text("as in the plan")
_AGAIN = {
    "unset": _AS_PLANNED,
    "help": Text("Only if the plan's own has moved, or is to change."),
    "is_common": False,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class SimulateRequest(Settings):
    roads: RoadSource = same_as(AreaRequest, "roads")
    plan: Source = setting(REQUIRED, Text("Saved plan"), kind=Kind.FILE, suffixes=(".gpkg",), is_common=True)
    route: int | None = setting(
        None,
        Text("Number of the route"),
        within=(1, MAX_ID),
        unset=Text("the chosen proposal's first, or else the first"),
        help=Text("Its opposite direction runs too."),
        is_common=True,
    )
    requests_per_hour: float | None = setting(
        None,
        Text("Requests an hour"),
        within=(0.1, MAX_REQUESTS_PER_HOUR),
        step=5,
        help=Text("On average over the service hours. They are drawn from the plan's trips, with two peaks."),
        is_common=True,
    )
    bookings: BookingSource | None = setting(
        None,
        Text("Bookings"),
        kind=Kind.LAYER,
        prefix="bookings_",
        help=Text("A day of real requests to replay instead, each with a pickup, a drop-off and a time."),
        is_common=True,
    )
    buses: int | None = setting(
        None,
        Text("Buses"),
        within=(1, MOST_BUSES),
        unset=_AS_PLANNED,
        help=Text("In every mode. On the route, they run at an even headway."),
        is_common=True,
    )
    seats: int | None = setting(
        None, Text("Seats"), within=(1, MAX_SEATS), unset=Text("by the vehicle's length"), is_common=True
    )
    wanted_wait_minutes: float = setting(
        10.0,
        Text("Wanted wait"),
        Unit.MINUTES,
        within=(1, 120),
        help=Text("The mean wait that the least fleet is sought for."),
        is_common=True,
    )
    cost_per_hour: float | None = same_as(ServiceSettings, "cost_per_hour", unset=_AS_PLANNED, is_common=True)
    cost_per_km: float | None = same_as(ServiceSettings, "cost_per_km", unset=_AS_PLANNED)
    max_wait_minutes: float | None = setting(
        None,
        Text("Longest wait"),
        Unit.MINUTES,
        within=(1, 240),
        step=5,
        unset=Text("20 min, or the headway"),
        help=Text("At the kerb. A rider whom no bus can reach by then is not served."),
    )
    max_detour_minutes: float = setting(
        15.0,
        Text("Longest detour"),
        Unit.MINUTES,
        within=(0, 240),
        step=5,
        help=Text("The most that a ride may take over its direct drive."),
    )
    max_ride_minutes: float | None = same_as(PickupsRequest, "max_ride_minutes", is_common=False)
    zone_m: float = setting(
        600.0,
        Text("Area served"),
        Unit.SHORT_M,
        within=(100, 5000),
        step=100,
        help=Text("Requests are drawn from the trips that start and end this near the route."),
    )
    idle: str = setting("wait", Text("An empty on-demand bus"), choices=IDLE_TITLES)
    days: int | None = setting(
        None,
        Text("Days"),
        within=(1, 100),
        unset=Text("3 to 10, by their requests"),
        help=Text("The figures are the mean of these days."),
    )
    days_only: bool = setting(
        False,
        Text("Only simulate the days"),
        help=Text("Leave out other levels of demand, the least fleet and the idle policies."),
    )
    seed: int = same_as(PlanRequest, "seed")
    places: Sequence[PlaceSource] = same_as(AreaRequest, "places", **_AGAIN)
    homes: HomeSource | None = same_as(AreaRequest, "homes", **_AGAIN)
    jobs: JobSource | None = same_as(AreaRequest, "jobs", **_AGAIN)
    trips: TripSource | None = same_as(AreaRequest, "trips", **_AGAIN)
    zones: ZoneSource | None = same_as(AreaRequest, "zones", **_AGAIN)
    banned_turns: Source | None = same_as(AreaRequest, "banned_turns", **_AGAIN)
    avoid: Source | None = same_as(AreaRequest, "avoid", **_AGAIN)
    service: ServiceSettings | None = None  # in place of the plan's; a result records what it ran with

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.requests_per_hour is None) == (self.bookings is None):
            message = tr("Give either the requests an hour or a table of bookings.")
            raise InputError(message, setting="requests_per_hour")
