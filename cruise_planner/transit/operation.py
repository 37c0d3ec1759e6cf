"""What it takes to run a route: buses, hours, kilometres and money."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.sources.gtfs.timetable import Timetable
from cruise_planner.transit.fleet import cycle_min, least_cycle_min
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.timetable import ClockTimetable

RUN_TIME_MARGIN = 0.15
WEEKS_A_YEAR = 365 / 7


@dataclass(frozen=True)
class Operation:
    """The fields are columns of the `routes` layer."""

    run_min: float
    departures_day: int
    headway_min: float
    peak_headway_min: float  # NaN where none is shorter than the usual one
    layover_min: float
    cycle_min: float
    vehicles: int
    vehicles_faster: int
    vehicles_slower: int
    speed_kmh: float
    revenue_hours_year: float
    revenue_km_year: float
    cost_year: float  # NaN without a rate


@dataclass(frozen=True, eq=False)
class RoundTrip:
    """What a bus drives before it sets out again: a lap, or the way to a terminal and the way back."""

    runs_min: Sequence[float]
    length_m: float  # of them all
    service: ServiceSettings
    own_headway_min: float | None = None

    @property
    def least_cycle_min(self) -> float:
        return least_cycle_min(sum(self.runs_min), self.service.layover_share)

    def timetable(self) -> ClockTimetable:
        week = self.service.week(self.own_headway_min)
        timetable = ClockTimetable.planned(week, self.least_cycle_min, self.service.weekday)
        ways_min = [least_cycle_min(run_min, self.service.layover_share) for run_min in self.runs_min]
        return timetable.turning(*ways_min) if len(ways_min) > 1 else timetable

    def operation(self, run_min: float, length_m: float) -> Operation:
        """For the route that makes one of its runs. Buses, hours and cost are those of the whole."""
        timetable, least_min = self.timetable(), self.least_cycle_min
        day = self.service.week(self.own_headway_min)[timetable.kinds.index(timetable.day)]
        headway_min = float(day.usual_headway_min)
        peak_min = min(float(kind.headway_min.min()) for kind in timetable.kinds)
        hours = WEEKS_A_YEAR * sum(len(kind.days) * kind.hours for kind in timetable.kinds)
        km = WEEKS_A_YEAR * sum(len(kind.days) * len(kind) for kind in timetable.kinds) * self.length_m / 1000
        return Operation(
            run_min=_rounded_down(run_min),
            departures_day=len(timetable.day),
            headway_min=headway_min,
            peak_headway_min=peak_min if peak_min < headway_min else np.nan,
            layover_min=round(cycle_min(least_min, headway_min) - sum(map(_rounded_down, self.runs_min)), 2),
            cycle_min=cycle_min(least_min, headway_min),
            vehicles=timetable.buses_for(least_min),
            vehicles_faster=timetable.buses_for(least_min * (1 - RUN_TIME_MARGIN)),
            vehicles_slower=timetable.buses_for(least_min * (1 + RUN_TIME_MARGIN)),
            speed_kmh=round(length_m * 0.06 / run_min, 2) if run_min else np.nan,
            revenue_hours_year=round(hours, 1),
            revenue_km_year=round(km, 1),
            cost_year=cost_of(hours, km, self.service),
        )


def _rounded_down(run_min: float) -> float:
    return math.floor(run_min * 100 + 1e-6) / 100  # rounding up could pass the budget


@dataclass(frozen=True, eq=False)
class OwnTimetable:
    """How a line runs today, in one direction."""

    leaves_s: Floats  # the day's departures from its first stop
    run_s: float
    length_m: float  # of the whole line, on and off the roads
    week_s: float  # driven in a usual week
    week_m: float
    vehicles: int
    days: Sequence[int] = (0, 1, 2, 3, 4)  # of the week, that have these departures

    @classmethod
    def of(cls, timetable: Timetable, length_m: float | None) -> "OwnTimetable":
        """`length_m` is that of its main variant, if all of that lies on the roads."""
        length_m, (week_s, week_m) = length_m or timetable.lengths_m[0], timetable.a_week()
        run_s, week_m = float(timetable.call_times_s[0][-1]), week_m * length_m / timetable.lengths_m[0]
        return cls(
            timetable.leaves_s, run_s, length_m, week_s, week_m, _most_at_once(timetable), timetable.days
        )

    def operation(self, settings: ServiceSettings) -> Operation:
        hours = self.week_s / 3600 * (1 + settings.layover_share) * WEEKS_A_YEAR
        km, gaps_s = self.week_m / 1000 * WEEKS_A_YEAR, np.diff(self.leaves_s)
        return Operation(
            run_min=round(self.run_s / 60, 2),
            departures_day=len(self.leaves_s),
            headway_min=round(float(np.median(gaps_s)) / 60, 1) if len(gaps_s) else np.nan,
            peak_headway_min=np.nan,
            layover_min=np.nan,
            cycle_min=np.nan,
            vehicles=self.vehicles,
            vehicles_faster=self.vehicles,
            vehicles_slower=self.vehicles,
            speed_kmh=round(self.length_m * 3.6 / self.run_s, 2) if self.run_s else np.nan,
            revenue_hours_year=round(hours, 1),
            revenue_km_year=round(km, 1),
            cost_year=cost_of(hours, km, settings),
        )


def _most_at_once(timetable: Timetable) -> int:
    """Of the buses on the road in both directions, which share them."""
    runs = [(pattern, timetable.day.runs(pattern)) for pattern in timetable.route_patterns]
    leaves_s = np.sort(np.concatenate([pattern.departure_s[rows, 0] for pattern, rows in runs]))
    ends_s = np.sort(np.concatenate([pattern.arrival_s[rows, -1] for pattern, rows in runs]))
    on_the_road = np.arange(1, len(leaves_s) + 1) - np.searchsorted(ends_s, leaves_s, "right")
    return int(on_the_road.max(initial=1))


def cost_of(hours: float, km: float, settings: ServiceSettings) -> float:
    rates = ((settings.cost_per_hour, hours), (settings.cost_per_km, km))
    costs = [rate * amount for rate, amount in rates if rate is not None]
    return round(float(sum(costs)), 2) if costs else np.nan
