"""Where a bus from the garage joins a planned route, and where it leaves it again."""

from dataclasses import dataclass

import numpy as np
import shapely

from cruise_planner.arrays import Bools
from cruise_planner.network.network import Network
from cruise_planner.network.snapping import Position, is_same_spot, locate
from cruise_planner.routing.router import Passes, Router
from cruise_planner.sources.directed import other_way, road_of

_ON_THE_ROAD_M = 1.0
# A restriction may span several roads, so this much of each end must be legal together with the join.
_FOLLOWED_M = 300.0


@dataclass(frozen=True, eq=False)
class Joins:
    start: Position
    end: Position
    onto: Passes  # of the start, from which the route may be driven
    off: Passes  # of the end, as the route arrives


def find_joins(router: Router, line: shapely.LineString) -> Joins | None:
    """None where the ends of the line do not follow roads in a way that the bus may drive."""
    network, open_roads = router.network, router.network.permissions.open_roads
    start, end = (
        locate(network, point, _ON_THE_ROAD_M, open_roads) for point in shapely.get_point(line, [0, -1])
    )
    if start is None or end is None or max(start.distance_m, end.distance_m) > _ON_THE_ROAD_M:
        return None
    arrivals = router.passes(start)
    departures = router.passes(start, sets_off=True)
    finals = router.passes(end)
    finals = finals[_follow(network, finals, line.reverse(), back=True)]
    if not len(finals) or not _follow(network, departures, line, back=False).any():
        return None
    onto = arrivals[_follow(network, arrivals, line, back=False)]
    if is_same_spot(network, start, end) and not np.isin(finals.segment, onto.segment).any():
        return Joins(start, end, arrivals, departures)  # planned for a depot with room to turn
    return Joins(start, end, onto, finals)


def _follow(network: Network, passes: Passes, line: shapely.LineString, *, back: bool) -> Bools:
    """Whether legal turns lead from each pass along the line; `back` follows them upstream."""
    arrays, turns = network.arrays, network.turns
    here, onward = (turns.after, turns.before) if back else (turns.before, turns.after)
    directed = other_way(network.segment_road) if back else network.segment_road
    length_m, goal_m = arrays.length_m[road_of(directed)], min(_FOLLOWED_M, line.length - _ON_THE_ROAD_M)

    def follows(first: int, along_m: float) -> bool:
        # Each segment, with how far along the line it begins.
        waiting, seen = [(first, along_m - length_m[first] if back else -along_m)], set()
        while waiting:
            segment, at_m = waiting.pop()
            samples_m = np.linspace(max(at_m, 0), min(at_m + length_m[segment], line.length), 4)
            on_road = shapely.points(
                arrays.xy_at(np.full(len(samples_m), directed[segment]), samples_m - at_m)
            )
            gaps_m = shapely.distance(on_road, shapely.line_interpolate_point(line, samples_m))
            if (segment, round(at_m)) in seen or gaps_m.max() > _ON_THE_ROAD_M:
                continue
            if samples_m[-1] >= goal_m:
                return True
            seen.add((segment, round(at_m)))
            waiting += [(after, samples_m[-1]) for after in onward[here == segment].tolist()]
        return False

    return np.array(list(map(follows, passes.segment.tolist(), passes.along_m.tolist())), dtype=bool)
