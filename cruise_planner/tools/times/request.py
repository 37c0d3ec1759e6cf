"""A request for the travel times between points."""

from collections.abc import Sequence
from dataclasses import dataclass

from cruise_planner.checks import check_date
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.settings import MAX_ID, REQUIRED, Kind, Settings, same_as, setting
from cruise_planner.sources.options import PointSource, RoadSource, Source
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.settings import MOST_DEPARTURES, JourneySettings, ServiceSettings
from cruise_planner.units import DAY_S

MAX_POINTS = 5000
DEPARTURES = 59


@dataclass(frozen=True, eq=False, kw_only=True)
class TimesRequest(Settings):
    roads: RoadSource = same_as(AreaRequest, "roads")
    points: PointSource = setting(
        REQUIRED,
        Text("Points"),
        kind=Kind.LAYER,
        prefix="points_",
        layer_key="points_layer",
        help=Text("A layer or table of points or zones, each with an id."),
        is_common=True,
    )
    window: str = setting(
        REQUIRED,
        Text("Leaving between"),
        example="14:00-16:00",
        help=Text("Two clock times, such as 14:00-16:00."),
        is_common=True,
    )
    existing_service: Source | Sequence[Source] | None = same_as(
        AreaRequest, "existing_service", help=Text("The lines that run today."), is_common=True
    )
    date: str = same_as(AreaRequest, "date", is_common=True)
    plan: Source | None = setting(
        None,
        Text("Saved plan"),
        kind=Kind.FILE,
        suffixes=(".gpkg",),
        help=Text("Its routes run too."),
        is_common=True,
    )
    route_ids: Sequence[int] | None = setting(
        None,
        Text("Numbers of the plan's routes"),
        within=(-MAX_ID, MAX_ID),
        unset=Text("those of its chosen proposal, or else of its first scheme"),
        example="1,3",
        key="route",
    )
    departures: int = setting(
        DEPARTURES,
        Text("Departures"),
        within=(1, MOST_DEPARTURES),
        help=Text("How many are tried, at even gaps over the window."),
    )
    headway_min: float = same_as(
        ServiceSettings, "headway_min", help=Text("Of today's lines that have no timetable."), is_common=False
    )
    journey: JourneySettings = setting(JourneySettings, Text("Journeys"))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "date", str(check_date(self.date, setting="date") or ""))
        window_s(self.window)
        if self.route_ids and self.plan is None:
            raise InputError(tr("Route numbers pick routes of a plan, and none is given."), setting="plan")


def window_s(text: str) -> tuple[float, float]:
    """From midnight. It may end after the next one. A lone time is a window of no length."""
    from cruise_planner.sources.tables.times import parse_moment, parse_window

    if moment := parse_moment(text):
        return moment.seconds, moment.seconds
    if (window := parse_window(text)) is None:
        message = tr('"{text}" is not a window of time. Write it like this: 14:00-16:00')
        raise InputError(message.format(text=text), setting="window")
    start_s, end_s = (moment.seconds for moment in window)
    end_s += DAY_S * (end_s < start_s)
    # A window across midnight is short. A long one has more likely been given the wrong way round.
    if end_s - start_s > (DAY_S / 2 if window[1].seconds < start_s else DAY_S):
        message = tr("The window {text} must end after it starts, and within 24 hours.")
        raise InputError(message.format(text=text), setting="window")
    return start_s, end_s
