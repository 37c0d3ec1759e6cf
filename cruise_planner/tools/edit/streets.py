"""The network as a hand on the map meets it: the plain ways between spots, and whether a course is legal."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats, Ints, expand_ranges, group_starts
from cruise_planner.limits import MAX_VIAS
from cruise_planner.network.budget import Budget
from cruise_planner.network.graphs import walk_back
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route, drive
from cruise_planner.network.snapping import Position
from cruise_planner.network.turns import TurnKind
from cruise_planner.routing.matching.cuts import cut_at
from cruise_planner.routing.opposite import opposite_route
from cruise_planner.routing.router import Passes, Router
from cruise_planner.routing.search_graph import RouteConstraints
from cruise_planner.sources.directed import is_backward, road_of
from cruise_planner.tools.edit.course import Course

# Costs are in metres of main road. A road that a bus line uses today counts as one.
_PER_M_BY_CLASS = np.array([1.0, 1.0, 1.1, 1.5])
_TURN_M = {
    TurnKind.NEAR_SIDE: 40.0,
    TurnKind.FAR_SIDE: 70.0,
    TurnKind.U_TURN: 300.0,
    TurnKind.MEDIAN_U_TURN: 200.0,
}
_AT_THE_YARD_M = 1.0
_CUT_NETWORKS = 8

Stretch = tuple[float, float]  # from and to, along a course


class Streets(Router):
    """Prefers main roads and few turns. A loop that starts at one of `yards` may turn there between laps."""

    def __init__(self, network: Network, yards: Sequence[shapely.Point] = ()) -> None:
        arrays = network.arrays
        per_m = np.where(arrays.column("on_bus_line"), 1.0, _PER_M_BY_CLASS[arrays.column("road_class")])
        per_turn = np.array([_TURN_M.get(kind, 0.0) for kind in TurnKind])
        super().__init__(network, Budget(np.inf, np.inf, arrays.length_m * per_m, per_turn))
        self.arrays, self.yards = arrays, yards
        self._cut_network = lru_cache(_CUT_NETWORKS)(self._cut)

    def in_laps(self, course: Course, closed: bool) -> bool:
        """Whether its last road must lead on to its first."""
        if not closed or not self.yards:
            return closed
        return not shapely.dwithin(
            self.yards, shapely.Point(course.xy_at(np.zeros(1))[0]), _AT_THE_YARD_M
        ).any()

    def route(self, course: Course, closed: bool) -> Route:
        return self._driven(course, closed)[1]

    def opposite(self, course: Course, closed: bool, waypoints_m: Sequence[float]) -> Course | None:
        """The way back through those spots, as closely as the law allows."""
        via_m = np.array([at_m for at_m in waypoints_m if 0 < at_m < course.length_m][:MAX_VIAS])
        network, route = self._driven(course, closed, *zip(*course.spots(via_m), strict=True))
        tails, end = network.arrays.tail[route.roads], int(network.arrays.head[route.roads[-1]])
        vias = tails[np.abs(route.starts_m[:, None] - via_m).argmin(axis=0)].tolist()
        can_turn = closed and not self.in_laps(course, closed)
        trip = RouteConstraints(int(tails[0]), end, tuple(dict.fromkeys(vias)), True, can_turn)
        back = opposite_route(network, route, trip)
        return None if back is None else Course.of(back, self.arrays)

    def faults(self, course: Course, closed: bool) -> list[Stretch]:
        """The roads that a bus may not drive and, with no length, the turns that it may not make."""
        _, is_missing = self._replay(course, closed)
        is_closed = (course.roads < 0) | ~self.network.drivable[self.network.plain_segments[course.roads]]
        starts_m = course.starts_m.tolist()
        return [
            (starts_m[at], starts_m[at + int(is_closed[at])]) for at in np.flatnonzero(is_missing | is_closed)
        ]

    def arrival(self, course: Course, along_m: float, closed: bool) -> Passes:
        """How the bus may be at a spot of the course, when all before that stays."""
        before = course.part(0, along_m)
        if not len(before):
            if not self.in_laps(course, closed):
                return self.passes(self._position(course.roads[0], course.from_m[0]), sets_off=True)
            before = course
        return Passes(self._replay(course, closed)[0][[len(before) - 1]], before.to_m[-1:])

    def departure(self, course: Course, along_m: float, closed: bool) -> Passes:
        """How the bus may be at a spot of the course, when all after that stays."""
        after = course.part(along_m, course.length_m)
        if not len(after):
            if not self.in_laps(course, closed):
                return self.passes(self._position(course.roads[-1], course.to_m[-1]))
            after = course
        segments = np.flatnonzero(self.network.segment_road == after.roads[0])
        return Passes(segments, np.full(len(segments), after.from_m[0]))

    def plain_for_m(self, course: Course, closed: bool, start_m: float, end_m: float) -> float:
        """How far from `start_m` the course keeps to the plainest way, up to `end_m`."""
        first, last = np.searchsorted(course.starts_m[:-1], [start_m, end_m], "right") - 1
        segments = self._replay(course, closed)[0][first : last + 1]
        if len(segments) < 2:
            return end_m
        spent = np.cumsum(self._graph[segments[:-1], segments[1:]])
        least = dijkstra(self._graph, indices=segments[0], limit=spent[-1] + 1)[segments[1:]]
        astray = np.flatnonzero(least < spent - 1e-3)
        return float(course.starts_m[first + 1 + astray[0]]) if len(astray) else end_m

    def _replay(self, course: Course, closed: bool) -> tuple[Ints, Ints]:
        """The segment that the bus is on for each road, and whether the turn onto that is missing."""
        (starts, after, after_road), plain = self._onward, self.network.plain_segments
        roads, count = course.roads.tolist(), len(course)
        segments, is_missing = plain[course.roads].tolist(), [False] * count
        # The second lap knows what the first drove last, as a restriction across the depot needs.
        for step in range(1, 2 * count if self.in_laps(course, closed) else count):
            at, previous = step % count, segments[step % count - 1]
            if at == 0 and course.from_m[0] > 0 and roads[0] == roads[-1]:
                segments[0] = previous
                continue
            turns = range(starts[previous], starts[previous + 1])
            onto = next((after[turn] for turn in turns if after_road[turn] == roads[at]), None)
            segments[at], is_missing[at] = plain[roads[at]] if onto is None else onto, onto is None
        return np.array(segments), np.array(is_missing)

    def _driven(self, course: Course, closed: bool, *cuts: tuple[int, float]) -> tuple[Network, Route]:
        ends = (int(course.roads[0]), course.from_m[0]), (int(course.roads[-1]), course.to_m[-1])
        network = self._cut_network(*ends, *cuts)
        roads = network.arrays.pieces_of(self.arrays, course.roads)[1]
        length_m = network.arrays.length_m[road_of(roads)]
        middle_m = np.cumsum(length_m) - length_m / 2 - course.from_m[0]
        roads = roads[(middle_m >= 0) & (middle_m <= course.length_m + 1e-6)]
        return network, drive(network, roads, closed=closed, can_turn=not self.in_laps(course, closed))[0]

    def _position(self, directed: int, along_m: float) -> Position:
        road = int(road_of(directed))
        offset_m = float(self.arrays.length_m[road] - along_m if is_backward(directed) else along_m)
        return Position(road, offset_m, self.arrays.lines[road].interpolate(offset_m))

    def _cut(self, *spots: tuple[int, float]) -> Network:
        network = self.network
        for directed, along_m in spots:
            network = cut_at(network, self.arrays, directed, along_m)
        return network

    @cached_property
    def _turn_starts(self) -> Ints:
        return group_starts(self._turns.before, len(self._use))

    @cached_property
    def _onward(self) -> tuple[list[int], list[int], list[int]]:
        after = self._turns.after
        return self._turn_starts.tolist(), after.tolist(), self.network.segment_road[after].tolist()

    @cached_property
    def _graph_back(self) -> csr_array:
        return self._graph.T.tocsr()


class Tree:
    """The plainest ways from some passes, or if it `is_back` to them, as far as a `limit` of cost."""

    def __init__(self, streets: Streets, roots: Passes, limit: float, *, is_back: bool = False) -> None:
        self._streets, self._roots, self._is_back = streets, roots, is_back
        graph = streets._graph_back if is_back else streets._graph
        # Between the ends of segments. The slack is for the roots' own, of which only a part is driven.
        self._cost, self._before = dijkstra(
            graph,
            indices=roots.segment,
            limit=limit + streets._use[roots.segment].max(initial=0),
            return_predecessors=True,
        )

    def ways(self, passes: Passes) -> tuple[Floats, Ints]:
        """Roots by passes: the cost, and the segment next to the pass; -1 where both are on one segment."""
        streets, roots, turns = self._streets, self._roots, self._streets._turns
        if self._is_back:
            starts = streets._turn_starts
            owner, turn = expand_ranges(starts[passes.segment], starts[passes.segment + 1])
            beside = turns.after[turn]
            reached = self._cost[:, beside] + streets._use[beside] - streets._use[roots.segment, None]
        else:
            owner, turn = streets._turns_onto(passes)
            beside = turns.before[turn]
            reached = self._cost[:, beside]
        reached = reached + streets._turn_use[turn]
        between, by = np.full((len(roots), len(passes)), np.inf), np.full((len(roots), len(passes)), -1)
        for at in np.unique(owner):
            own = reached[:, owner == at]
            between[:, at], by[:, at] = own.min(axis=1), beside[owner == at][own.argmin(axis=1)]
        if self._is_back:
            cost = streets._between_passes(passes, roots, between.T).T
            return cost, np.where(streets._lies_ahead(passes, roots, must_move=False).T, -1, by)
        cost = streets._between_passes(roots, passes, between)
        return cost, np.where(streets._lies_ahead(roots, passes, must_move=False), -1, by)

    def course(self, root: int, segment: int, along_m: float, beside: int) -> Course:
        """Between a root and a pass."""
        walk = [*walk_back(self._before[root], beside), segment] if beside >= 0 else [segment]
        order = -1 if self._is_back else 1
        roads = self._streets.network.segment_road[walk[::order]]
        return Course.along(self._streets.arrays, roads, *(self._roots.along_m[root], along_m)[::order])


class Gap:
    """The ways from `starts` by a target to `ends`. Its searches are kept, so that a new target costs little.

    Without `starts` the way begins at the target, and without `ends` it ends there.
    """

    def __init__(self, streets: Streets, starts: Passes | None, ends: Passes | None, limit: float) -> None:
        self._streets, self._starts, self._ends = streets, starts, ends
        self._search(limit)

    def ways(self, targets: Passes, extra: Floats | float = 0.0) -> Iterator[tuple[Course, Course]]:
        """To the target and on from it, the plainest first. `extra` is a cost for each target."""
        nowhere = np.zeros((1, len(targets))), np.full((1, len(targets)), -1)
        (there, before), (on, after) = (tree.ways(targets) if tree else nowhere for tree in self._trees)
        total = there[:, None] + on + extra
        if total.min(initial=np.inf) > self._limit:
            self._search(np.inf)
            yield from self.ways(targets, extra)
            return
        nothing = Course(self._streets.arrays, np.empty(0, dtype=np.intp), np.empty(0), np.empty(0))
        for row in np.argsort(total, axis=None, kind="stable")[: np.isfinite(total).sum()]:
            start, end, at = map(int, np.unravel_index(row, total.shape))
            target, (first, second) = (int(targets.segment[at]), float(targets.along_m[at])), self._trees
            yield (
                first.course(start, *target, int(before[start, at])) if first else nothing,
                second.course(end, *target, int(after[end, at])) if second else nothing,
            )

    def _search(self, limit: float) -> None:
        self._limit = limit
        self._trees = [
            None if roots is None else Tree(self._streets, roots, limit, is_back=is_back)
            for roots, is_back in ((self._starts, False), (self._ends, True))
        ]
