"""How a route is to be run, and how riders travel."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.settings import Settings, setting
from cruise_planner.transit.headways import EXAMPLE, HEADWAY_RANGE_MIN, read_week
from cruise_planner.transit.service_week import DayType, Period, main_of
from cruise_planner.units import Unit, UnitSystem

WALK_KMH = 4.8
MOST_WALK_M = 1000.0  # to a stop, or from it
LONGEST_MIN = 120.0  # a trip that takes longer today counts as taking this long
MOST_DEPARTURES = 240  # so that they can be counted in a byte
_WHOLE_WALK_M = 5000.0
RUNNING_KMH_RANGE = (3.0, 100.0)
_RATE, _NO_RATE = Text("Your rate. The two rates add up."), Text("not stated")


@dataclass(frozen=True)
class ServiceSettings(Settings):
    stop_spacing_m: float = setting(
        400.0,
        Text("Stop spacing"),
        Unit.SHORT_M,
        within=(100, 5000),
        step=50,
        help=Text("The gap to aim for."),
    )
    walk_m: float = setting(
        400.0,
        Text("Walk to a stop"),
        Unit.SHORT_M,
        within=(50, 1500),
        step=50,
        help=Text("Places this near are served."),
    )
    dwell_s: float = setting(
        20.0, Text("Dwell"), Unit.SECONDS, within=(0, 600), step=5, help=Text("The time at each stop.")
    )
    commercial_speed_kmh: float | None = setting(
        None,
        Text("Observed speed"),
        Unit.KMH,
        within=RUNNING_KMH_RANGE,
        unset=Text("by road class"),
        help=Text("A speed that you have measured, stops included. It replaces the dwell."),
    )
    headway_min: float = setting(
        15.0,
        Text("Headway"),
        Unit.MINUTES,
        within=HEADWAY_RANGE_MIN,
        step=5,
        help=Text("The time between buses."),
        is_common=True,
    )
    layover_share: float = setting(
        0.1,
        Text("Layover"),
        Unit.SHARE,
        within=(0, 1),
        step=0.05,
        help=Text("The least rest after each run, out of its run time."),
    )
    start_hour: float = setting(
        6.0, Text("Service from hour"), within=(0, 24), step=0.5, help=Text("6.5 is half past six.")
    )
    end_hour: float = setting(  # no bus sets out from then on
        22.0, Text("Service until hour"), within=(0, 48), step=0.5, help=Text("25 is one o'clock at night.")
    )
    days_per_week: int = setting(7, Text("Days a week"), within=(1, 7), help=Text("Counted from Monday."))
    headways: str = setting(
        "",
        Text("Headways by period"),
        example="PERIODS",
        unset=Text("the same all week"),
        help=Text(
            "Buses then run only in these periods, such as: Mon-Fri 06:00-22:00 every 15, "
            "07:00-09:00 every 10; Sat 08:00-18:00 every 30"
        ),
    )
    cost_per_hour: float | None = setting(
        None, Text("Cost per hour"), Unit.MONEY, step=10, unset=_NO_RATE, help=_RATE
    )
    cost_per_km: float | None = setting(None, Text("Cost"), Unit.PER_KM, step=0.5, unset=_NO_RATE, help=_RATE)
    currency: str = setting(
        "", Text("Currency"), example="NAME", help=Text("A label for the cost, such as EUR.")
    )
    observed_riders: float | None = setting(
        None,
        Text("Riders counted today"),
        within=(1, 100_000_000),
        step=100,
        unset=Text("not counted"),
        help=Text("A day's on today's lines, or else on the existing service. It calibrates the estimate."),
    )
    units: UnitSystem = setting("metric", Text("Units in which figures are shown"))
    running_kmh: Sequence[float] = setting(
        (),
        Text("Running speeds"),
        Unit.KMH,
        within=RUNNING_KMH_RANGE,
        example="30,24,21,17",
        unset=Text("usual or from a feed"),
        help=Text("Between stops, on expressways, arterials, secondary roads and local streets."),
    )
    turn_delay_factor: float = setting(
        1.0,
        Text("Turn delay factor"),
        within=(0, 10),
        step=0.1,
        help=Text("2 doubles the time that turns take."),
    )
    weekday: int | None = field(default=None, metadata={"is_stored": False})  # as `on` sets it

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.running_kmh) not in (0, 4):
            message = tr("Give four speeds: on expressways, arterials, secondary roads and local streets.")
            raise InputError(message, setting="running_kmh")
        if not 1 / 60 <= self.end_hour - self.start_hour <= 24:
            message = tr(
                "Service must end after it starts, and within 24 hours. For one o'clock at night, give 25."
            )
            raise InputError(message, setting="end_hour")
        if not isinstance(self.headways, str):
            message = tr("Give the periods as one text, like this: {example}")
            raise InputError(message.format(example=EXAMPLE), setting="headways")
        self.week()

    def week(self, own_headway_min: float | None = None) -> tuple[DayType, ...]:
        """A line's own headway replaces the service's. Stated periods keep theirs, unless it is longer."""
        headway_min = self.headway_min if self.headways else own_headway_min or self.headway_min
        usual = Period(self.start_hour * 3600, self.end_hour * 3600, headway_min)
        week = read_week(self.headways, tuple(range(self.days_per_week)), usual)
        return tuple(kind.at_most_every(own_headway_min) for kind in week) if own_headway_min else week

    def on(self, date: str) -> "ServiceSettings":
        """With a day's figures for that date, if there is one and buses run on it."""
        return replace(self, weekday=dt.date.fromisoformat(date).weekday()) if date else self

    @property
    def day(self) -> DayType:
        """The one that a day's figures are for."""
        week = self.week()
        return week[main_of([kind.days for kind in week], self.weekday)]

    @property
    def peak_headway_min(self) -> float:
        """The shortest of the week, which sets the fleet."""
        return min(period.headway_min for kind in self.week() for period in kind.periods)

    @property
    def added_dwell_s(self) -> float:
        """A commercial speed holds the stops already."""
        return self.dwell_s if self.commercial_speed_kmh is None else 0.0


@dataclass(frozen=True)
class JourneySettings(Settings):
    walk_kmh: float = setting(WALK_KMH, Text("Walking speed"), Unit.KMH, within=(1, 10), step=0.2)
    max_walk_m: float | None = setting(
        None,
        Text("Longest walk"),
        Unit.SHORT_M,
        within=(50, _WHOLE_WALK_M),
        step=100,
        unset=Text("1,000 m at a stop and 5,000 m for the whole way"),
        help=Text("To a stop, from one, between two, or the whole way."),
    )
    max_rides: int = setting(3, Text("Most rides"), within=(1, 8), help=Text("2 allows one transfer."))
    max_trip_min: float = setting(
        LONGEST_MIN,
        Text("Longest trip"),
        Unit.MINUTES,
        within=(1, 360),
        step=15,
        help=Text("Pairs that take longer are left out."),
    )

    @property
    def stop_walk_m(self) -> float:
        return self.max_walk_m or MOST_WALK_M

    @property
    def whole_walk_m(self) -> float:
        return min(self.max_walk_m or _WHOLE_WALK_M, self.max_trip_min * 60 / self.walk_s_per_m)

    @property
    def walk_s_per_m(self) -> float:
        return 3.6 / self.walk_kmh
