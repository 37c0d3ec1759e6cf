"""What an edit does to a line's stops."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np
import shapely

from cruise_planner.arrays import Floats, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.route import Route
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.directed import directed_road, is_backward
from cruise_planner.tools.edit.course import Course
from cruise_planner.transit.line import Line
from cruise_planner.transit.stops.calls import REUSE_M
from cruise_planner.transit.stops.kerb import Spots, find_spots
from cruise_planner.transit.stops.names import name_stops
from cruise_planner.transit.stops.placing import StopChoice, Stops, in_spacings, worth_of_spots
from cruise_planner.transit.stops.spacing import EXISTING_STOP_WORTH, Choice, choose_stops
from cruise_planner.transit.study_area import StudyArea

_STEP_M = 5.0
_SNAP_M = 30.0  # to a stop that stands already
_ON_THE_POLE_M = 6.0
_FURTHEST_M = 150.0
_SAME_STOP_M = 10.0


@dataclass(frozen=True, eq=False)
class Stop:
    along_m: float
    xy: Floats
    door_xy: Floats
    is_existing: bool
    name: str
    is_set: bool = False


def listed(stops: Stops, along_m: Floats | None = None) -> list[Stop]:
    """With `along_m`, each is moved there along the line, or left out for a NaN."""
    along_m = stops.along_m if along_m is None else along_m
    return [
        Stop(
            along_m[at], stops.xy[at], stops.door_xy[at], stops.is_existing[at], name, at in stops.set_by_hand
        )
        for at, name in enumerate(stops.names)
        if not np.isnan(along_m[at])
    ]


def gathered(stops: Sequence[Stop]) -> Stops:
    stops = sorted(stops, key=lambda stop: stop.along_m)
    return Stops(
        np.array([stop.along_m for stop in stops], dtype=float),
        np.array([stop.xy for stop in stops]).reshape(-1, 2),
        np.array([stop.door_xy for stop in stops]).reshape(-1, 2),
        np.array([stop.is_existing for stop in stops], dtype=bool),
        tuple(stop.name for stop in stops),
        set_by_hand=tuple(at for at, stop in enumerate(stops) if stop.is_set),
    )


def with_set_stops(stops: Stops, fixed: Sequence[Stop]) -> Stops:
    """They take the place of any others next to them."""
    free = [stop for stop in listed(stops) if not _any_within(fixed, stop.along_m, REUSE_M)]
    return gathered([*fixed, *free])


def restopped(area: StudyArea, old: Line, before: Course, route: Route, stops_m: Floats) -> Stops:
    """The stops that the new route still passes, at `stops_m`, and new ones on its new roads."""
    if route.closed:
        stops_m = np.where(stops_m > route.length_m - 0.1, 0.0, stops_m)
    stops: list[Stop] = []
    for stop in sorted(listed(old.stops, stops_m), key=lambda stop: not stop.is_set):
        if stop.is_set or not _any_within(stops, stop.along_m, 0.1):  # it may have passed a spot twice
            stops.append(stop)
    spots = StopChoice.of(area, route, ()).spots
    if not len(spots):
        return gathered(stops)

    rows = []
    for end in (0,) if route.closed else (0, -1):
        has_moved = shapely.get_point(route.line, end).distance(shapely.get_point(old.route.line, end)) > 1
        is_lost = not len(stops_m) or np.isnan(stops_m[end])
        if (has_moved or is_lost) and not _any_within(stops, spots.along_m[end], REUSE_M):
            rows.append(end % len(spots))
    stops += _named(area, route, spots[np.unique(rows).astype(np.intp)], stops)
    is_new = ~np.isin(directed_road(route.column("uncut"), is_backward(route.roads)), before.roads)
    spots, ends = spots[is_new[spots.road]], sorted(stops, key=lambda stop: stop.along_m)
    ends += [replace(stop, along_m=stop.along_m + route.length_m) for stop in ends[: route.closed]]
    for first, last in pairwise(ends):
        between = spots[(spots.along_m > first.along_m + REUSE_M) & (spots.along_m < last.along_m - REUSE_M)]
        if len(between):
            stops += _named(area, route, between[_best_between(area, route, first, between, last)], stops)
    return gathered(stops)


def stop_at(area: StudyArea, route: Route, point: shapely.Point, others: Sequence[Stop]) -> Stop:
    """On the kerb at the bus's doors, where a stop is allowed. One that stands nearby is taken."""
    spots = find_spots(route, area.road_map.stops, area.side, _STEP_M)
    away_m = np.hypot(*(spots.xy - shapely.get_coordinates(point)).T)
    if away_m.min(initial=np.inf) > _FURTHEST_M:
        raise InputError(
            tr("The route cannot stop near here. Point at a street on it where riders can board.")
        )
    at = np.argmin(away_m)
    is_same_pass = np.abs(spots.along_m - spots.along_m[at]) <= _SNAP_M
    if len(standing := np.flatnonzero((spots.existing >= 0) & (is_same_pass | (away_m <= _ON_THE_POLE_M)))):
        at = standing[np.argmin(away_m[standing])]
    if _any_within(others, spots.along_m[at], _SAME_STOP_M):
        raise InputError(tr("The route stops here already."))
    return replace(_named(area, route, spots[np.array([at])], others)[0], is_set=True)


def has_own_name(area: StudyArea, route: Route, stop: Stop) -> bool:
    """False where it is named for its spot, and so should be named anew when it moves."""
    plain = stop_at(area, route, shapely.Point(stop.xy), ()).name
    return stop.is_set and stop.name != plain and not stop.name.startswith(f"{plain} (")


def _best_between(area: StudyArea, route: Route, first: Stop, spots: Spots, last: Stop) -> Ints:
    service, along_m = area.service, np.array([first.along_m, *spots.along_m, last.along_m])
    position, boardable = in_spacings(route, along_m, service)
    if (most := round(boardable[-1] - boardable[0]) - 1) < 1:
        return np.empty(0, dtype=np.intp)
    walks_m = area.catchments.walks_m(np.array([first.door_xy, *spots.road_xy, last.door_xy]), service.walk_m)
    worth = worth_of_spots(walks_m, area.pieces.plain_weights, most + 1, service)
    choice = Choice(
        worth, np.pad(np.where(spots.existing >= 0, EXISTING_STOP_WORTH, 0), 1), position, boardable
    )
    return choose_stops(choice, most, UNWATCHED)[1:-1] - 1


def _named(area: StudyArea, route: Route, spots: Spots, others: Sequence[Stop]) -> list[Stop]:
    stops, taken = [], {stop.name for stop in others}
    for at, plain in enumerate(name_stops(route, spots, area.road_map, area.pieces)):
        is_existing, name = bool(spots.existing[at] >= 0), plain
        if name in taken and not is_existing:
            name = next(name for number in count(2) if (name := f"{plain} ({number})") not in taken)
        taken.add(name)
        stops.append(Stop(spots.along_m[at], spots.xy[at], spots.road_xy[at], is_existing, name))
    return stops


def _any_within(stops: Sequence[Stop], along_m: float, reach_m: float) -> bool:
    return any(abs(stop.along_m - along_m) <= reach_m for stop in stops)
