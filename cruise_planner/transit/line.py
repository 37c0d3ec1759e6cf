"""One route as a service: its drive, its stops and its timetable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.route import Route
from cruise_planner.network.snapping import Position
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.matching.faults import IllegalMove
from cruise_planner.routing.matching.match import Match
from cruise_planner.sources.bus_lines.line import locate_in_order
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.operation import Operation, OwnTimetable, RoundTrip
from cruise_planner.transit.run_times import driving_seconds
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.kerb import passes_m
from cruise_planner.transit.stops.placing import Stops, own_stops, place_stops
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.timetable import ClockTimetable, Departures
from cruise_planner.transit.zone_times import Run


class Role(StrEnum):
    DESIGNED = "designed"
    OPPOSITE = "opposite"
    TODAY = "today"
    DRAWN = "drawn"


@dataclass(frozen=True)
class Fit:
    """How a line that came as a shape lies on the roads."""

    illegal_moves: tuple[IllegalMove, ...]
    deviation_m: float
    beyond_m: float


@dataclass(frozen=True, eq=False)
class Line:
    route: Route
    stops: Stops
    role: Role = Role.DRAWN
    name: str = ""  # with none, and with no colour, it is shown by its scheme and its place in the plan
    colour: str = ""
    proposal: str = ""  # the lines of one proposal run together; other proposals are its alternatives
    number: str = ""  # that both its directions share
    waypoints_m: tuple[float, ...] = ()  # along the route: the spots that the planner asked for
    locked_m: tuple[tuple[float, float], ...] = ()  # the starts and ends of stretches that must stay
    headway_min: float | None = None  # None: that of the area's service
    timetable: OwnTimetable | None = None  # which then takes the headway's place
    fit: Fit | None = None

    @property
    def waypoints(self) -> list[Position]:
        return [self.route.position_at(along_m) for along_m in self.waypoints_m]

    def times_s(self, service: ServiceSettings) -> tuple[Floats, Floats, float]:
        """The arrival at each stop from leaving the first, the dwell there, and the whole run."""
        route, stops = self.route, self.stops
        if stops.time_s is not None and stops.dwell_s is not None and self.timetable:
            return stops.time_s, stops.dwell_s, self.timetable.run_s
        dwell_s = np.full(len(stops), float(service.added_dwell_s))
        dwell_s[:1] = 0  # the wait at a terminal is layover
        dwell_s[len(stops) if route.closed else -1 :] = 0
        time_s = driving_seconds(route, service, np.append(stops.along_m, route.length_m))
        time_s += np.cumsum(np.append(0, dwell_s))
        return time_s[:-1] - time_s[0], dwell_s, float(time_s[-1])

    def operation(self, service: ServiceSettings, pair: "Pair" = ()) -> Operation:
        """By its own timetable or headway, if it has one."""
        if self.timetable:
            return self.timetable.operation(service)
        return self._round_trip(service, pair).operation(self.times_s(service)[2] / 60, self.route.length_m)

    def clock_timetable(self, service: ServiceSettings, pair: "Pair" = ()) -> ClockTimetable:
        if self.timetable:
            return ClockTimetable((Departures.given(self.timetable.days, self.timetable.leaves_s),))
        timetable = self._round_trip(service, pair).timetable()
        return timetable.each_way()[pair.index(self)] if pair else timetable

    def run(self, service: ServiceSettings, pair: "Pair" = ()) -> Run:
        """Its headway is the mean over the service hours."""
        xy, (time_s, _, run_s) = self.stops.door_xy, self.times_s(service)
        if self.route.closed and len(xy) > 1:  # riders to the first stop get off before the layover
            xy, time_s = np.vstack([xy, xy[:1]]), np.append(time_s, max(run_s, time_s[-1]))
        if self.timetable is None:
            fleet = replace(Fleet.of(None, service), headway_min=_headway_min(pair or [self], service))
            return Run(xy, time_s / 60, *fleet.mean_timing(run_s / 60, self.route.closed))
        count = int(service.day.holds(self.timetable.leaves_s).sum())
        return Run(xy, time_s / 60, 60 * service.day.hours / count if count else np.inf)

    def _round_trip(self, service: ServiceSettings, pair: "Pair") -> RoundTrip:
        """With no route for it, the way back from a terminal is taken to be as long and as slow."""
        ways = pair or [self] * (1 if self.route.closed else 2)
        runs_min = [way.times_s(service)[2] / 60 for way in ways]
        length_m = sum(way.route.length_m for way in ways)
        return RoundTrip(runs_min, length_m, service, _headway_min(ways, service))

    @classmethod
    def along(
        cls,
        area: StudyArea,
        route: Route,
        weights: Floats | None = None,
        calls: Sequence[Call] = (),
        progress: Progress = UNWATCHED,
        **fields: Any,
    ) -> "Line":
        """With a stop at each call, and the rest where they reach most by the pieces' `weights`."""
        passed = (passes_m(route, call.node, call.approach) for call in calls)
        between_m = {float(at_m[0]) for at_m in passed if len(at_m) and 0 < at_m[0] < route.starts_m[-1]}
        waypoints_m = (0.0, *sorted(between_m), *([] if route.closed else [route.length_m]))
        weights = area.pieces.plain_weights if weights is None else weights
        stops = (
            fields.pop("stops") if "stops" in fields else place_stops(area, route, weights, calls, progress)
        )
        return replace(cls(route, stops, waypoints_m=waypoints_m), **fields)

    @classmethod
    def through(
        cls, area: StudyArea, positions: Sequence[Position], *, closed: bool = True, **fields: Any
    ) -> "Line":
        """By the shortest legal way."""
        route = area.router.path(positions, closed=closed)
        if route is None:
            raise InputError(tr("No legal route passes these points in this order."), setting="positions")
        points = shapely.get_coordinates([position.point for position in positions])
        along_m = locate_in_order(shapely.get_coordinates(route.line), points)[0].tolist()
        ends_m = [] if closed else [route.length_m]
        return cls.along(
            area, route, waypoints_m=(0.0, *along_m[1 : len(along_m) - len(ends_m)], *ends_m), **fields
        )

    @classmethod
    def matched(
        cls,
        area: StudyArea,
        match: Match,
        role: Role,
        weights: Floats | None = None,
        progress: Progress = UNWATCHED,
    ) -> "Line":
        """A line from a feed keeps its stops and its timetable."""
        source, route = match.line, match.route
        fields: dict[str, Any] = {
            "role": role,
            "name": source.name,
            "number": next(iter(source.keys), source.name),
            "timetable": source.timetable
            and OwnTimetable.of(source.timetable, None if match.off_ends_m else route.length_m),
            "fit": Fit(match.illegal_moves, match.deviation_m, match.off_ends_m + match.beyond_m),
        }
        if stops := own_stops(match):
            return cls(route, stops, **fields)
        return cls.along(area, route, weights, progress=progress, **fields)


Pair = tuple[Line, ...]  # the two directions of a line between terminals, which share their buses; or none


def pairs_of(lines: Sequence[Line]) -> list[Pair]:
    """For each line. Directions of one proposal pair up if they have one number and no timetable."""
    pairs: list[Pair] = [()] * len(lines)
    single: dict[tuple[str, str, bool], list[int]] = {}
    for row, line in enumerate(lines):
        if line.number and not (line.route.closed or line.timetable):
            rows = single.setdefault((line.proposal, line.number, line.fit is None), [])
            there = next((other for other in rows if _leads_back(line, lines[other])), None)
            if there is None:
                rows.append(row)
            else:
                rows.remove(there)
                pairs[there] = pairs[row] = (lines[there], line)
    return pairs


def runs_of(lines: Sequence[Line], service: ServiceSettings) -> list[tuple[Line, Run]]:
    """Of one proposal. A modelled line that is no loop also comes back, unless its way back is among them."""
    runs = []
    for line, pair in zip(lines, pairs_of(lines), strict=True):
        runs.append((line, line.run(service, pair)))
        if not (line.route.closed or line.timetable or pair):
            runs.append((line, runs[-1][1].back()))
    return runs


def _leads_back(line: Line, other: Line) -> bool:
    (start, end), (other_start, other_end) = (
        shapely.get_coordinates(one.route.line)[[0, -1]] for one in (line, other)
    )
    turning_m = math.dist(start, other_end) + math.dist(end, other_start)
    return turning_m < math.dist(start, other_start) + math.dist(end, other_end)


def _headway_min(ways: Sequence[Line], service: ServiceSettings) -> float:
    """The shortest of the week. Directions that share their buses keep one."""
    return max(way.headway_min or service.peak_headway_min for way in ways)
