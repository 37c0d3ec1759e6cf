"""The cheapest legs between all pairs of some waypoints.

Most legs pass other waypoints. So only hops, which pass none, are traced on the roads, and every other leg is
a shorter leg and a hop.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.design.objective import Objective
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import Walk

# SciPy holds the GIL through a call, so a call covers about this many segments at most.
_SEGMENTS_PER_CALL = 200_000
_LEGS_AT_ONCE, _STEPS_AT_ONCE = 2048, 20_000
_NO_LEG = 1e6


class Legs:
    """A waypoint is an index into `segments`. Leg 0 is empty, and leads from any waypoint to itself."""

    def __init__(
        self,
        objective: Objective,
        costs: csr_array,
        segments: Ints,
        area: Bools,
        reach: float,
        progress: Progress,
    ) -> None:
        """Legs keep to the segments of `area`, and cost no more than `reach`."""
        self.objective, self.segments = objective, segments
        graph, count = objective.search_graph, len(segments)
        self.waypoint_on = np.full(graph.size, -1)
        self.waypoint_on[segments] = np.arange(count)
        self.via_at = np.full(count, -1)
        for via, some in enumerate(graph.via_segments):
            self.via_at[self.waypoint_on[some]] = via
        trees = _Trees(costs, segments, area, reach, progress)
        last = trees.last_waypoints()
        hop_start, hop_end = np.nonzero(last == np.arange(count)[:, None])
        hop, before, self.hop_segments = trees.steps(hop_start, hop_end)
        self.hop_starts = group_starts(hop, len(hop_start))
        steps = np.array_split(
            np.array([before, self.hop_segments]), len(before) // _STEPS_AT_ONCE + 1, axis=1
        )
        self._turns = np.concatenate([graph.turn_between(*some) for some in steps])
        self._link(last)
        use = self.joined(np.add, self.hop_totals(graph.turn_use) / graph.budget.limit)
        self.use = np.where(self.between >= 0, use[self.between], _NO_LEG)  # in budgets
        self.cost = np.where(self.between >= 0, trees.cost, np.nan)

    def hop_totals(self, of_turn: Floats) -> Floats:
        return np.add.reduceat(of_turn[self._turns], self.hop_starts[:-1])

    def joined(self, join: np.ufunc, of_hop: np.ndarray) -> np.ndarray:
        """For each leg, the sum or the OR of the rows of its hops."""
        table = np.empty((len(self.hops), *of_hop.shape[1:]), dtype=of_hop.dtype)
        table[0], table[1 : 1 + len(of_hop)] = 0, of_hop
        cuts = np.union1d(self._levels[1:], np.arange(self._levels[1], len(table), _LEGS_AT_ONCE))
        for first, stop in pairwise(cuts.tolist()):
            legs = slice(first, stop)
            join(table.take(self._head[legs], 0), table.take(self._tail[legs], 0), out=table[legs])
        return table

    def route_along(self, walk: Walk) -> Ints:
        """The waypoints that a walk passes. Their legs retrace it if its turning points are among them."""
        waypoints = self.waypoint_on[walk]
        return waypoints[waypoints >= 0]

    def walk_of(self, route: Ints) -> Walk:
        turns = self.turns_of(route[None])[0]
        return [int(self.segments[route[0]]), *self.objective.search_graph.turns.after[turns].tolist()]

    def turns_of(self, routes: Ints) -> tuple[Ints, Ints]:
        """Those of one route after those of another, and where each route's begin."""
        legs = self.between[routes[:, :-1], routes[:, 1:]].ravel()
        leg, level = expand_ranges(np.zeros_like(legs), self.hops.take(legs))
        hops = self._hop_ids[legs.take(leg), level]
        hop, steps = expand_ranges(self.hop_starts.take(hops), self.hop_starts.take(hops + 1))
        starts = np.searchsorted(
            hop, np.searchsorted(leg, np.arange(len(routes) + 1) * (routes.shape[1] - 1))
        )
        return self._turns.take(steps), starts

    def on_segments(self, of_leg: Floats) -> Floats:
        """For each segment, the sum over the legs that drive it."""
        leg, level = expand_ranges(np.zeros_like(self.hops), self.hops)
        of_hop = np.bincount(self._hop_ids[leg, level], of_leg[leg], len(self.hop_starts) - 1)
        size = self.objective.search_graph.size
        return np.bincount(self.hop_segments, np.repeat(of_hop, np.diff(self.hop_starts)), size).astype(float)

    @cached_property
    def _hop_ids(self) -> np.ndarray:
        """The hops of each leg, in order."""
        ids = np.zeros(self.passes.shape, dtype=np.int32)
        for level, (first, stop) in enumerate(pairwise(self._levels)):
            ids[first:stop] = ids[self._head[first:stop]]
            ids[first:stop, level] = (self._tail[first:stop] if level else np.arange(first, stop)) - 1
        return ids

    def _link(self, last: Ints) -> None:
        """Numbers the legs by how many hops they have, so that each comes after its two parts."""
        count = len(last)
        self.between = np.full((count, count), -1)
        np.fill_diagonal(self.between, 0)
        start, end = np.nonzero(last >= 0)
        middle = last[start, end]
        is_whole = last[middle, end] == middle
        start, middle, end = start[is_whole], middle[is_whole], end[is_whole]
        heads, tails, lasts, self._levels = [[0]], [[0]], [[0]], [1]
        while (is_next := self.between[start, middle] >= 0).any():
            first, through, to = start[is_next], middle[is_next], end[is_next]
            self.between[first, to] = self._levels[-1] + np.arange(len(first))
            self._levels.append(self._levels[-1] + len(first))
            heads.append(self.between[first, through])
            tails.append(self.between[through, to])
            lasts.append(through)
            start, middle, end = start[~is_next], middle[~is_next], end[~is_next]
        self._head, self._tail = np.concatenate(heads), np.concatenate(tails)
        self.hops = np.repeat(np.arange(len(self._levels)), np.diff(self._levels, prepend=0))
        # The waypoints of each leg in order, less its end.
        self.passes = np.zeros((len(self.hops), len(self._levels)), dtype=np.int16)
        for level, (first, stop) in enumerate(pairwise(self._levels)):
            self.passes[first:stop] = self.passes[self._head[first:stop]]
            self.passes[first:stop, level] = lasts[level + 1]


class _Trees:
    """The cheapest ways from each waypoint."""

    def __init__(
        self, costs: csr_array, segments: Ints, area: Bools, reach: float, progress: Progress
    ) -> None:
        self._inside = np.flatnonzero(area)
        costs, self._roots = costs[self._inside][:, self._inside], np.searchsorted(self._inside, segments)
        self.cost = np.empty((len(segments), len(segments)))
        self._before: np.ndarray = np.empty((len(segments), len(self._inside)), dtype=np.int32)
        batch = max(_SEGMENTS_PER_CALL // len(self._inside), 1)
        for first in range(0, len(segments), batch):
            progress.check()
            rows = slice(first, first + batch)
            cost, self._before[rows] = dijkstra(
                costs, indices=self._roots[rows], limit=reach, return_predecessors=True
            )
            self.cost[rows] = cost[:, self._roots]

    def last_waypoints(self) -> Ints:
        """From one waypoint to another: the last that the way passes before its end, or -1 with no way."""
        count, size = self._before.shape
        waypoint_on = np.full(size, -1)
        waypoint_on[self._roots] = np.arange(count)
        last, before = np.full(count * count, -1), self._before.ravel()
        pair = np.flatnonzero(self._before[:, self._roots] >= 0)
        row, at = pair // count * size, self._roots[pair % count]
        while len(pair):
            at = before.take(row + at)
            last[pair] = found = waypoint_on.take(at)
            going = np.flatnonzero(found < 0)
            pair, row, at = pair.take(going), row.take(going), at.take(going)
        return last.reshape(count, count)

    def steps(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """Each turn of these ways, in order: which way it is on, and the segments before and after it."""
        way, at, steps = np.arange(len(starts)), self._roots[ends], []
        while len(way):
            before = self._before[starts[way], at]
            steps.append((way, before, at))
            going = before != self._roots[starts[way]]
            way, at = way[going], before[going]
        way, before, after = map(np.concatenate, zip(*steps[::-1], strict=True))
        order = np.argsort(way, kind="stable")
        return way[order], self._inside[before[order]], self._inside[after[order]]
