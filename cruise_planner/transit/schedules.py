"""When a line's buses call where: by its own timetable, or else at a headway."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import cKDTree

from cruise_planner.arrays import Bools, Floats, least_of_each
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, BusLine
from cruise_planner.sources.gtfs.timetable import Timetable
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.fleet import least_cycle_min
from cruise_planner.transit.run_times import running_kmh
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.timetable import ClockTimetable
from cruise_planner.units import DAY_S

_SAME_TERMINAL_M = 150.0
_SAMPLE_M = 20.0


@dataclass(frozen=True, eq=False)
class Schedule:
    """The runs of a day that make the same calls."""

    xy: Floats  # of each call
    boards: Bools
    alights: Bools
    arrival_s: Floats  # runs by calls, from midnight
    departure_s: Floats

    def runs_between(self, start_s: float, end_s: float) -> bool:
        return len(self.xy) > 1 and bool(
            ((self.departure_s[:, -1] >= start_s) & (self.departure_s[:, 0] <= end_s)).any()
        )


def schedules_of(lines: Sequence[BusLine], service: ServiceSettings) -> list[Schedule]:
    """A line with no timetable runs at the service's headway and usual pace."""
    schedules = [one for line in lines if line.timetable for one in _timetabled(line.timetable)]
    untimed = [line for line in lines if line.timetable is None]
    terminals = [shapely.get_coordinates(line.line)[[0, -1]] for line in untimed]
    pace_s_per_m = _pace_s_per_m(service)
    for line, own in zip(untimed, terminals, strict=True):
        xy, along_m = _calls_along(line, service.stop_spacing_m)
        is_loop = math.dist(*own) <= _SAME_TERMINAL_M
        least_min = least_cycle_min(line.line.length * pace_s_per_m / 60, service.layover_share)
        timetable = ClockTimetable.planned(service.week(), least_min, service.weekday)
        times_s = np.column_stack([along_m, along_m]) * pace_s_per_m
        schedules += repeated(xy, times_s, timetable, is_loop=is_loop)
        if not (is_loop or has_opposite(own, terminals)):
            schedules += repeated(*backwards(xy, times_s), timetable)
    return schedules


def has_opposite(own: Floats, terminals: Sequence[Floats]) -> bool:
    """Whether one of the lines, each given by its first and last point, leads back from this one's end."""
    return any(np.hypot(*(other - own[::-1]).T).max() <= _SAME_TERMINAL_M for other in terminals)


def repeated(
    xy: Floats,
    times_s: Floats,
    timetable: ClockTimetable,
    weekday: int | None = None,
    *,
    is_loop: bool = False,
) -> list[Schedule]:
    """One run, made at each departure of a day and the two beside it.

    `times_s` has each call's arrival and departure. Riders of a loop may stay on for their bus's next lap.
    """

    def runs(xy: Floats, clock_s: Floats, boarded: int) -> Schedule:
        call = np.arange(len(xy))
        return Schedule(xy, call < boarded, call > 0, clock_s[..., 0], clock_s[..., 1])

    last_s, through_s = [np.empty((0, len(xy), 2))], [np.empty((0, 2 * len(xy), 2))]
    for day in (-1, 0, 1):
        if kind := timetable.day if weekday is None else timetable.on(weekday + day):
            laps_s = kind.leaves_s[:, None, None] + DAY_S * day + times_s
            goes_on = is_loop & (kind.onward >= 0)
            last_s.append(laps_s[~goes_on])
            through_s.append(np.concatenate([laps_s[goes_on], laps_s[kind.onward[goes_on]]], axis=1))
    schedules = [runs(xy, np.concatenate(last_s), len(xy) - 1)]
    return schedules + [runs(np.vstack([xy, xy]), np.concatenate(through_s), len(xy))] * is_loop


def backwards(xy: Floats, times_s: Floats) -> tuple[Floats, Floats]:
    """The calls of a way back that is as slow."""
    return xy[::-1], times_s.max(initial=0) - times_s[::-1, ::-1]


def _timetabled(timetable: Timetable) -> list[Schedule]:
    day, schedules = timetable.day, []
    for pattern in timetable.patterns:
        # In some feeds a time falls before the one at the last stop.
        departure_s = np.maximum.accumulate(day.departures_s(pattern), axis=1)
        arrival_s = day.arrivals_s(pattern)
        arrival_s[:, 1:] = np.maximum(arrival_s[:, 1:], departure_s[:, :-1])
        xy = day.feed.stop_xy[pattern.stops]
        schedules.append(Schedule(xy, pattern.boards, pattern.alights, arrival_s, departure_s))
    return schedules


def _calls_along(line: BusLine, spacing_m: float) -> tuple[Floats, Floats]:
    """Where the line calls, and how far along it: at each pass of its stops, or else at even gaps."""
    step_m = _SAMPLE_M if len(line.stops) else spacing_m
    along_m = np.linspace(0, line.line.length, math.ceil(line.line.length / step_m) + 1)
    xy = shapely.get_coordinates(shapely.line_interpolate_point(line.line, along_m))
    if not len(line.stops):
        return xy, along_m
    apart_m, stop = cKDTree(line.stops).query(xy)
    nearest = least_of_each(np.cumsum(np.diff(stop, prepend=-1) != 0), apart_m)
    nearest = nearest[apart_m[nearest] <= OFF_ROAD_STOP_M]
    return line.stops[stop[nearest]], along_m[nearest]


def _pace_s_per_m(service: ServiceSettings) -> float:
    kmh = service.commercial_speed_kmh or float(running_kmh(service)[RoadClass.SECONDARY])
    return 3.6 / kmh + service.added_dwell_s / service.stop_spacing_m
