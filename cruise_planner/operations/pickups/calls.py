"""Where on the roads, and facing which way, a bus calls for each booking, and the drives between calls."""

from dataclasses import dataclass

import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Geometries, Ints
from cruise_planner.network.budget import Budget
from cruise_planner.network.route import Route
from cruise_planner.network.snapping import JUNCTION_M
from cruise_planner.operations.pickups.problem import Tour
from cruise_planner.progress import Progress
from cruise_planner.routing.router import Passes
from cruise_planner.routing.search_graph import SearchGraph
from cruise_planner.sources.directed import directed_road, is_backward, road_of

# A booking this near the road's line was put on the road, and says nothing of its side.
_ON_THE_LINE_M = 1.0


@dataclass(frozen=True, eq=False)
class Calls:
    """One entry for each way to call for a booking."""

    booking: Ints
    segment: Ints  # of the search graph
    offset_m: Floats  # along it
    road: Ints
    point: Geometries
    walk_m: Floats
    kerb_side: Bools

    def __getitem__(self, rows: Ints | Bools) -> "Calls":
        return Calls(*(column[rows] for column in vars(self).values()))


def find_calls(graph: SearchGraph, points: Geometries) -> Calls:
    """On the nearest road that a tour can take and riders can board at. None for a missing point."""
    arrays, parts = graph.network.arrays, graph.parts
    roads = graph.roads
    roads = roads[arrays.column("boardable")[roads] & ~arrays.column("roundabout")[roads]]
    roads = roads[arrays.length_m[roads] > 0]
    booking, nearest = shapely.STRtree(arrays.lines[roads]).query_nearest(points, all_matches=False)
    road, points = roads[nearest], points[booking]
    length_m = arrays.length_m[road]
    along_m = shapely.line_locate_point(arrays.lines[road], points)
    left_m = arrays.left_of_m(directed_road(road), along_m, shapely.get_coordinates(points))
    clear_m = np.minimum(JUNCTION_M, length_m / 2)  # a bus does not stop in the junction
    along_m = np.clip(along_m, clear_m, length_m - clear_m)
    kerbs = shapely.points(arrays.xy_at(directed_road(road), along_m))

    by_road = np.argsort(road_of(parts.after), kind="stable")
    sorted_roads = road_of(parts.after[by_road])
    options = [by_road[slice(*np.searchsorted(sorted_roads, [each, each + 1]))] for each in road]
    owner = np.repeat(np.arange(len(road)), list(map(len, options)))
    part = np.concatenate([*options, np.zeros(0, dtype=np.intp)])
    backward = is_backward(parts.after[part]) == 1
    is_left = (left_m[owner] > 0) != backward
    kerb_side = is_left == (graph.network.driving_side.side == "left")
    kerb_side |= np.abs(left_m[owner]) < _ON_THE_LINE_M

    before_m = np.concatenate([[0.0], np.cumsum(arrays.length_m[road_of(parts.after)])])
    segment = parts.before[part]
    offset_m = before_m[part] - before_m[graph.part_starts[segment]]
    offset_m += np.where(backward, (length_m - along_m)[owner], along_m[owner])
    walk_m = shapely.distance(kerbs, points)
    calls = Calls(booking[owner], segment, offset_m, road[owner], kerbs[owner], walk_m[owner], kerb_side)
    return calls[kerb_side | ~np.isin(owner, owner[kerb_side])]


class RoadLegs:
    """The shortest legal drives between a problem's positions: the depot's exits, and then the calls.

    A call does not cut its segment: the bus drives on to the segment's end, so it cannot reverse, and it
    keeps the memory of any restriction that it is in the middle of.
    """

    def __init__(self, graph: SearchGraph, calls: Calls) -> None:
        self._graph, self._router = graph, graph.router(graph.budget)
        along_m = np.append(np.zeros(len(graph.depot_exits)), calls.offset_m)
        self._starts = Passes(np.append(graph.sources, calls.segment), along_m)
        self._ends = Passes(np.append(graph.sinks, calls.segment), along_m)

    def matrices(self, time: Budget, progress: Progress) -> tuple[Floats, Floats]:
        """Metres, and whole seconds, from each position to each."""
        metres, seconds = self._router.costs_with(
            self._graph.router(time), self._starts, self._ends, progress
        )
        return metres, seconds.round()

    def route(self, tour: Tour, legs_m: Floats, progress: Progress) -> Route:
        passes = Passes.joined([self._starts[tour.positions[:1]], self._ends[tour.positions[1:]]])
        return self._graph.route(self._router.walk_through(passes, progress=progress, costs=legs_m))
