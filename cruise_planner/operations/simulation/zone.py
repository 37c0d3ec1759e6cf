"""Where the buses of a simulation may call: along the route and at virtual stops, with the walks there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Ints, by_strips, squares_of
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route
from cruise_planner.network.walking import Doors, in_reach
from cruise_planner.operations.simulation.legs import Legs, distinct
from cruise_planner.progress import Progress
from cruise_planner.routing.router import Passes
from cruise_planner.sources.directed import directed_road, is_backward, road_of
from cruise_planner.sources.model import Access
from cruise_planner.transit.line import Line
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.settings import MOST_WALK_M
from cruise_planner.transit.stops.kerb import EXISTING_CLEARANCE_M
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.zone_times import MIN_PER_M

WALK_S_PER_M = 60 * MIN_PER_M
_POINT_SPACING_M, _MOST_POINTS = 100.0, 200  # along a route; past that many, they lie further apart
_SITE_SPACING_M, _MOST_SITES = 200.0, 500
_MARGIN_M = 700.0  # round the zone, for the ways between its kerbs
_NEAREST_STOPS = 6
_SHORT_WALK_M = 400.0  # which most doors are within of a virtual stop, and past which a stop beats a hail


@dataclass(frozen=True, eq=False)
class Walks:
    """Doors by their nearest few spots. Where a door has fewer, the rest take for ever."""

    spot: Ints
    seconds: Floats


@dataclass(frozen=True, eq=False)
class Course:
    """A line in one direction, as points from its first stop to its last, or round to the first again."""

    line: Line
    kerbs: Ints
    drive_s: Floats  # to each point, with no halt
    arrive_s: Floats  # by the timetable
    leave_s: Floats
    is_stop: Bools
    offset_s: float  # from the line's departure to that from the first point, if its first stop is not served
    stop_walks: Walks  # to points
    hail_walks: Walks

    @property
    def is_loop(self) -> bool:
        return self.line.route.closed

    @property
    def run_s(self) -> float:
        return float(self.arrive_s[-1])


@dataclass(frozen=True, eq=False)
class Zone:
    legs: Legs
    courses: list[Course]
    door_xy: Floats
    site_xy: Floats  # of the virtual stops
    site_kerbs: Ints  # two for each: one for each way that a bus can call, or else the same twice
    site_walks: Walks  # to the nearest alone
    dwell_s: float
    lost_stops: int  # of the lines, which no bus can get to and away from

    @property
    def depot(self) -> int:
        return int(self.courses[0].kerbs[0])


@dataclass(frozen=True, eq=False)
class _Points:
    """Along a line, in driving order."""

    passes: Passes
    xy: Floats  # where walks begin
    stop: Ints  # its row among the line's stops, or -1
    can_hail: Bools


def lay_out(
    area: StudyArea, lines: Sequence[Line], door_xy: Floats, progress: Progress, *, has_yard: bool = False
) -> Zone:
    """With `has_yard`, a loop turns round between its laps."""
    network, service = area.network, area.service
    points = [_points(network, line, has_yard and line.route.closed) for line in lines]
    site_xy, site_passes, pass_site = _sites(network, door_xy[np.isfinite(door_xy).all(axis=1)])
    kerbs, rows = distinct(Passes.joined([*(own.passes for own in points), site_passes]))
    *line_kerbs, pass_kerbs = np.split(rows, np.cumsum([len(own.xy) for own in points]))

    spots = shapely.multipoints(np.vstack([site_xy, *(own.xy for own in points)]))
    is_near = np.zeros(len(network.arrays.lines), dtype=bool)
    is_near[network.arrays.tree.query(spots.convex_hull.buffer(_MARGIN_M), "intersects")] = True
    is_open = network.drivable & is_near[road_of(network.segment_road)]
    turns = {
        (int(own[-1]), int(own[0]))
        for line, own in zip(lines, line_kerbs, strict=True)
        if has_yard and line.route.closed and len(own) and own[-1] != own[0]
    }
    time = time_budget(network, replace(service, dwell_s=0.0), np.inf)
    legs = Legs(network, time, is_open, kerbs, sorted(turns), progress.part(0, 0.5))
    is_usable = (
        legs.component == np.bincount(legs.component[np.concatenate(line_kerbs)], minlength=1).argmax()
    )

    placed = np.flatnonzero(np.isfinite(door_xy).all(axis=1))
    walker = _Walker(area, area.walking.doors(door_xy[placed]), placed, len(door_xy), progress.part(0.5, 1))
    courses = [
        _course(area, line, own, own_kerbs, is_usable[own_kerbs], legs, walker)
        for line, own, own_kerbs in zip(lines, points, line_kerbs, strict=True)
    ]
    pass_site, pass_kerbs = pass_site[is_usable[pass_kerbs]], pass_kerbs[is_usable[pass_kerbs]]
    sites, first, count = np.unique(pass_site, return_index=True, return_counts=True)
    site_xy, site_kerbs = site_xy[sites], pass_kerbs[np.column_stack([first, first + count - 1])]
    if not len(sites):  # on roads that take no new stop, the line's own will do
        own, is_served = points[0], (points[0].stop >= 0) & is_usable[line_kerbs[0]]
        site_xy, site_kerbs = own.xy[is_served], np.repeat(line_kerbs[0][is_served, None], 2, axis=1)
    lost = sum(len(one.line.stops) + one.is_loop - int(one.is_stop.sum()) for one in courses)
    return Zone(
        legs, courses, door_xy, site_xy, site_kerbs, walker.to_nearest(site_xy), service.added_dwell_s, lost
    )


def _points(network: Network, line: Line, has_yard: bool) -> _Points:
    """Its stops, and enough between them that the quickest way from each to the next is the route's."""
    route, stops = line.route, line.stops
    step_m = max(_POINT_SPACING_M, route.length_m / _MOST_POINTS)
    between_m = np.arange(step_m / 2, route.length_m - step_m / 4, step_m)
    between_m = between_m[np.abs(between_m[:, None] - stops.along_m).min(axis=1, initial=np.inf) > step_m / 4]
    along_m = np.concatenate([stops.along_m, between_m, [0, route.length_m] * has_yard]).clip(
        0, route.length_m
    )
    stop = np.append(np.arange(len(stops)), np.full(len(along_m) - len(stops), -1))
    xy = np.vstack([stops.door_xy, route.xy_at(along_m[len(stops) :])])
    at = route.road_at(along_m)
    uncut = route.column("uncut")[at]
    backward = is_backward(route.roads[at])
    driven_m = along_m - route.starts_m[at]
    length_m, cut_m = network.arrays.length_m[uncut], route.column("uncut_m")[at]
    offset_m = driven_m + np.where(backward, length_m - cut_m - route.lengths_m[at], cut_m)
    segment = _segments(network, route)[at]
    is_kept = (uncut >= 0) & network.drivable[segment]
    if route.closed and not has_yard:  # a feed may list a loop's first stop again
        is_kept &= along_m < route.length_m + along_m.min(initial=0) - 1
    rows = np.flatnonzero(is_kept)[np.argsort(along_m[is_kept], kind="stable")]
    can_hail = route.arrays.takes_new_stops[road_of(route.roads[at])] & ~route.column("roundabout")[at]
    return _Points(Passes(segment, offset_m.clip(0, length_m))[rows], xy[rows], stop[rows], can_hail[rows])


def _segments(network: Network, route: Route) -> Ints:
    """Of each road of the route, as it remembers the way there. A loop's are those of a second lap."""
    directed = directed_road(np.maximum(route.column("uncut"), 0), is_backward(route.roads))
    segments, turns = network.plain_segments[directed], network.turns
    remembering = np.flatnonzero(np.isin(directed, network.segment_road[network.is_copy])).tolist()
    for at in remembering * 2:
        if at or route.closed:
            onward = turns.after[slice(*np.searchsorted(turns.before, segments[at - 1] + np.arange(2)))]
            options = np.append(onward, segments[[at - 1, at]])
            segments[at] = options[network.segment_road[options] == directed[at]][0]
    return np.asarray(segments)


def _sites(network: Network, door_xy: Floats) -> tuple[Floats, Passes, Ints]:
    """A virtual stop on the road nearest to the doors of each square: its point, passes, and their sites."""
    arrays, is_plain = network.arrays, network.on_a_loop & ~network.is_copy
    is_fit = network.roads_under(is_plain) & ~network.roads_under(network.is_copy) & arrays.takes_new_stops
    is_fit &= (arrays.column("access") == Access.OPEN) & ~arrays.column("roundabout")
    roads = np.flatnonzero(is_fit & (arrays.length_m >= 2 * EXISTING_CLEARANCE_M))
    side_m = _SITE_SPACING_M
    while (square := np.unique(squares_of(door_xy, side_m), return_inverse=True)[1]).max(
        initial=0
    ) >= _MOST_SITES:
        side_m *= 1.2
    centres = shapely.points(*(np.bincount(square, axis) / np.bincount(square) for axis in door_xy.T))
    near, road = shapely.STRtree(arrays.lines[roads]).query_nearest(centres, MOST_WALK_M, all_matches=False)
    road, length_m = roads[road], arrays.length_m[roads[road]]
    along_m = shapely.line_locate_point(arrays.lines[road], centres[near])
    along_m = np.clip(along_m, EXISTING_CLEARANCE_M, length_m - EXISTING_CLEARANCE_M)
    site = np.repeat(np.arange(len(road)), 2)
    backward = np.arange(len(site)) % 2
    segment = network.plain_segments[directed_road(road[site], backward)]
    passes = Passes(segment, np.where(backward, (length_m - along_m)[site], along_m[site]))
    return arrays.xy_at(directed_road(road), along_m), passes[is_plain[segment]], site[is_plain[segment]]


@dataclass(frozen=True, eq=False)
class _Walker:
    area: StudyArea
    doors: Doors
    rows: Ints  # of those doors among all
    count: int
    progress: Progress

    def to(self, xy: Floats, spots: Ints, most: int, limit_m: float, only: Ints | None = None) -> Walks:
        """To those rows of `xy`; with `only`, from those of the doors alone."""
        walking, spots = self.area.walking, spots[by_strips(xy[spots])]
        only = np.arange(len(self.rows)) if only is None else only
        found = walking.walks_m(walking.doors(xy[spots]), self.doors[only], limit_m, self.progress).tocoo()
        order = np.lexsort((found.data, found.col))
        rank = np.arange(len(order)) - np.searchsorted(found.col[order], found.col[order])
        order, rank = order[rank < most], rank[rank < most]
        walks = Walks(np.zeros((self.count, most), np.intp), np.full((self.count, most), np.inf))
        door = self.rows[only[found.col[order]]]
        walks.spot[door, rank], walks.seconds[door, rank] = (
            spots[found.row[order]],
            found.data[order] * WALK_S_PER_M,
        )
        return walks

    def to_nearest(self, xy: Floats) -> Walks:
        """Long walks are slow to find, so they are sought only for the few doors that need them."""
        walks = self.to(xy, np.arange(len(xy)), 1, _SHORT_WALK_M)
        if len(far := np.flatnonzero(np.isinf(walks.seconds[self.rows, 0]))):
            spots = np.flatnonzero(in_reach(xy, self.doors.xy[far], MOST_WALK_M))
            longer, rows = self.to(xy, spots, 1, MOST_WALK_M, far), self.rows[far]
            walks.spot[rows], walks.seconds[rows] = longer.spot[rows], longer.seconds[rows]
        return walks


def _course(
    area: StudyArea, line: Line, points: _Points, kerbs: Ints, is_usable: Bools, legs: Legs, walker: _Walker
) -> Course:
    rows = np.flatnonzero(is_usable)
    if len(served := np.flatnonzero(points.stop[rows] >= 0)) < 2:
        message = tr(
            "A bus can serve fewer than two of this route's stops, and drive on. Choose another route."
        )
        raise InputError(message, setting="route")
    if line.route.closed:
        rows = np.concatenate([rows[served[0] :], rows[: served[0] + 1]])
    else:
        rows = rows[served[0] : served[-1] + 1]
    kerbs, stop, xy = kerbs[rows], points.stop[rows], points.xy[rows]
    time_s, dwell_s, _ = line.times_s(area.service)
    due_s = (time_s + dwell_s)[stop] - (time_s + dwell_s)[stop[0]]
    legs_s = np.append(0.0, legs.seconds[kerbs[:-1], kerbs[1:]])
    arrive_s, leave_s = np.zeros((2, len(rows)))
    for at in range(1, len(rows)):
        arrive_s[at] = leave_s[at] = leave_s[at - 1] + legs_s[at]
        if stop[at] >= 0 and at < len(rows) - 1:
            leave_s[at] = max(arrive_s[at] + area.service.added_dwell_s, due_s[at])
    listed = np.arange(len(rows) - line.route.closed)  # a loop's last point is its first
    return Course(
        line,
        kerbs,
        np.cumsum(legs_s),
        arrive_s,
        leave_s,
        stop >= 0,
        float((time_s + dwell_s)[stop[0]]),
        walker.to(xy, listed[stop[listed] >= 0], _NEAREST_STOPS, MOST_WALK_M),
        walker.to(xy, listed[points.can_hail[rows[listed]]], _NEAREST_STOPS, _SHORT_WALK_M),
    )
