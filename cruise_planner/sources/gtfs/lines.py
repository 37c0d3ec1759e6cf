"""The lines that a feed runs on a day: one for each direction of a route, whatever its variants."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.ops import substring

from cruise_planner.arrays import Floats, within_bounds
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.bus_lines.line import BusLine, locate_in_order, no_overlap
from cruise_planner.sources.gtfs.feed import Feed, Pattern
from cruise_planner.sources.gtfs.timetable import ServiceDay, Timetable

_ON_SHAPE_M = 120.0
_SAME_PLACE_M = 150.0
_WALK_BEYOND_M = 1000.0  # a stop outside the roads may still serve places inside
_ROAD_OVER_STRAIGHT = 1.2  # from stop to stop, where there is no shape to measure


def feed_lines(day: ServiceDay, bounds: Floats, progress: Progress) -> list[BusLine]:
    """The public lines with a stop by the bounds. One that does not run that day has `runs` false."""
    feed, routes = day.feed, day.feed.routes.to_dict("records")
    is_inside = within_bounds(feed.stop_xy, bounds, _WALK_BEYOND_M)
    if not is_inside.any():
        raise no_overlap(feed.label)
    by_number = defaultdict(list)
    for pattern in sorted(feed.patterns, key=lambda pattern: pattern.route):
        route = routes[pattern.route]
        if route["is_public"] and pattern.boards.any():
            number = route["short_name"] or route["long_name"] or route["route_id"]
            by_number[route["agency"], route["is_bus"], number].append(pattern)

    lines, agencies = [], []
    for ((agency, _, number), patterns), part in progress.each(list(by_number.items())):
        part.check()
        if not any(is_inside[pattern.stops].any() for pattern in patterns):
            continue
        patterns.sort(key=lambda p: (day.runs(p).sum(), day.runs_a_week(p).sum(), len(p.stops)), reverse=True)
        # An operator may give one number to routes in several towns.
        local = {pattern.route for pattern in patterns if is_inside[pattern.stops].any()}
        patterns = [pattern for pattern in patterns if pattern.route in local]
        for variants in _directions(feed, patterns):
            lines.append(_line(day, number, variants, patterns))
            agencies.append(agency)
    return _told_apart(lines, agencies)


def _directions(feed: Feed, patterns: Sequence[Pattern]) -> list[list[Pattern]]:
    directions: list[list[Pattern]] = []
    for pattern in patterns:
        same = next((known for known in directions if _same_way(feed, known[0], pattern)), None)
        if same is None:
            directions.append([pattern])
        else:
            same.append(pattern)
    return directions


def _same_way(feed: Feed, main: Pattern, other: Pattern) -> bool:
    """Many feeds give no direction, or the same one to every trip, so the order of the stops decides."""
    if main.direction and other.direction and main.direction != other.direction:
        return False
    apart_m = np.linalg.norm(feed.stop_xy[other.stops, None] - feed.stop_xy[main.stops], axis=2)
    steps = np.sign(np.diff(apart_m.argmin(axis=1)[apart_m.min(axis=1) <= _SAME_PLACE_M]))
    if steps.sum():
        return bool(steps.sum() > 0)
    # Branches that share a terminal alone: both leave it, or both end there.
    return bool(min(apart_m[0, 0], apart_m[-1, -1]) <= _SAME_PLACE_M) and apart_m[0, -1] > _SAME_PLACE_M


def _line(day: ServiceDay, number: str, variants: list[Pattern], route_patterns: list[Pattern]) -> BusLine:
    feed, main = day.feed, variants[0]
    route = feed.routes.iloc[main.route]
    is_loop = main.stops[0] == main.stops[-1]
    destination = main.headsign or (route["long_name"] if is_loop else "") or feed.stop_names[main.stops[-1]]
    destination = destination or route["long_name"]
    name = destination if destination.split()[:1] == [number] else f"{number} {destination}".strip()
    ways = [_way(feed, pattern) for pattern in variants]
    line, gaps, _ = ways[0]
    is_timed = not np.isnan(main.run_s).any()
    keys = [route["route_id"], route["long_name"], f"{number} {route['long_name']}"]
    keys += [key for p in variants for key in (feed.routes["route_id"].iat[p.route], p.shape_id)]
    note = tr("Lines with no usable shape in the feed take the shortest way from stop to stop.")
    return BusLine(
        name,
        line,
        feed.stop_xy[main.stops],
        stop_names=tuple(feed.stop_names[main.stops]),
        is_served=main.boards | main.alights,
        timetable=Timetable(day, tuple(variants), tuple(way[2] for way in ways), tuple(route_patterns))
        if is_timed
        else None,
        runs=bool(day.runs(main).any()),
        gaps=gaps,
        keys=(number, *filter(None, keys)),
        is_bus=bool(route["is_bus"]),
        notes=(note,) if len(gaps) == len(main.stops) - 1 else (),
        credit=feed.credit,
    )


def _way(feed: Feed, pattern: Pattern) -> tuple[shapely.LineString, tuple[int, ...], float]:
    """From the first stop to the last: the line, its gaps and its length. The stops overrule the shape."""
    stops = feed.stop_xy[pattern.stops]
    before, shaped, after = stops, np.empty((0, 2)), stops[:0]
    if (shape := feed.shapes.get(pattern.shape_id)) is not None:
        if np.hypot(*(shape[0] - shape[-1])) < _SAME_PLACE_M:
            shape = np.concatenate([shape, shape])  # the trip may begin anywhere on a ring
        along_m, apart_m = locate_in_order(shape, stops)
        to_beat_m = 0.5 * apart_m.sum() - _ON_SHAPE_M
        # Most shapes fit so well that the other way round cannot do that much better.
        if shapely.distance(shapely.LineString(shape), shapely.points(stops)).sum() < to_beat_m:
            backward = locate_in_order(shape[::-1], stops)
            if backward[1].sum() < to_beat_m:
                shape, (along_m, apart_m) = shape[::-1], backward
        on = np.flatnonzero(apart_m <= _ON_SHAPE_M)
        if len(on) > len(stops) / 2 and along_m[on[-1]] > along_m[on[0]]:
            driven = substring(shapely.LineString(shape), along_m[on[0]], along_m[on[-1]])
            before, shaped, after = stops[: on[0]], shapely.get_coordinates(driven), stops[on[-1] + 1 :]
            if pattern.stops[0] == pattern.stops[-1] and not len(before) + len(after):
                shaped[-1] = shaped[0]
    xy = np.concatenate([before, shaped, after])
    is_gap = np.ones(len(xy) - 1, dtype=bool)
    is_gap[len(before) : max(len(before) + len(shaped) - 1, 0)] = False
    length_m = np.hypot(*np.diff(xy, axis=0).T) @ np.where(is_gap, _ROAD_OVER_STRAIGHT, 1)
    return shapely.LineString(xy), tuple(np.flatnonzero(is_gap).tolist()), float(length_m)


def _told_apart(lines: list[BusLine], agencies: list[str]) -> list[BusLine]:
    uses = Counter(line.name for line in lines if line.runs)
    operators = Counter((line.name, agency) for line, agency in zip(lines, agencies, strict=True))
    named = []
    for line, agency in zip(lines, agencies, strict=True):
        if uses[line.name] > 1:
            by_way_of = (
                line.stop_names[1] if line.stop_names[0] == line.stop_names[-1] else line.stop_names[0]
            )
            detail = agency if operators[line.name, agency] == 1 else by_way_of
            line = replace(
                line, name=f"{line.name} ({detail})" if detail else line.name, keys=(*line.keys, line.name)
            )
        named.append(line)
    return named
