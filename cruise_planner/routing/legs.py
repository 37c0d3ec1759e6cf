"""Waypoints and the cheapest legs between them, worked out when first asked for."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats
from cruise_planner.network.course import Walk
from cruise_planner.progress import Progress
from cruise_planner.routing.tables import Tables

# SciPy holds the GIL through a call, so a call covers about this many segments at most.
_SEGMENTS_PER_CALL = 150_000


class Leg:
    """`gain` takes all of the leg as a first pass; `shape_gain` is the part of it that may turn out not to be."""

    __slots__ = ("gain", "path", "places", "shape_gain", "shape_items", "use")

    def __init__(self, tables: Tables, start: int, path: list[int]) -> None:
        turns, place_bits = tables.turns, tables.place_bits
        use = gain = 0.0
        places = 0
        for segment in path:
            turn_use, turn_gain = turns[start][segment]
            use += turn_use
            gain += turn_gain
            places |= place_bits[segment]
            start = segment
        self.path, self.use, self.places = path, use, places
        self.shape_gain = sum(map(tables.shape_gain.__getitem__, path)) if tables.has_shape else 0.0
        self.gain = gain + self.shape_gain
        self.shape_items: frozenset[int] | None = None

    def items(self, tables: Tables) -> frozenset[int]:
        if self.shape_items is None:
            self.shape_items = frozenset(chain.from_iterable(map(tables.shape_items.__getitem__, self.path)))
        return self.shape_items


class Legs:
    """A waypoint is an index into `segments`. No leg costs more than `reach`, unless it is a single turn."""

    def __init__(self, tables: Tables, graph: csr_array, reach: float, progress: Progress) -> None:
        self.tables, self._graph, self._reach, self._progress = tables, graph, reach, progress
        self.segments: list[int] = []
        self.via_of: list[int] = []  # the via point that a waypoint stands for, or -1
        self.known: list[dict[int, Leg | None]] = []
        self._index: dict[tuple[int, int], int] = {}
        self._trees: dict[int, tuple[Floats, memoryview]] = {}

    def waypoint(self, segment: int, via: int = -1) -> int:
        if (segment, via) not in self._index:
            self._index[segment, via] = len(self.segments)
            self.segments.append(segment)
            self.via_of.append(via)
            self.known.append({})
        return self._index[segment, via]

    def costs(self) -> Floats:
        """Between all the waypoints so far."""
        self._grow_trees(self.segments)
        costs = np.array([self._trees[segment][0][self.segments] for segment in self.segments], dtype=float)
        return np.minimum(costs, 2 * self._reach)

    def leg(self, start: int, end: int) -> Leg | None:
        if end not in self.known[start]:
            path = self._path(self.segments[start], self.segments[end])
            self.known[start][end] = None if path is None else Leg(self.tables, self.segments[start], path)
        return self.known[start][end]

    def waypoints_of(self, walk: Walk, via_at: dict[int, int]) -> list[int]:
        """The fewest waypoints whose legs retrace a walk. `via_at` maps positions in it to via points."""
        waypoints, position = [self.waypoint(walk[0])], 0
        while position < len(walk) - 1:
            start = walk[position]
            self._grow_trees([start])
            before = self._trees[start][1]
            position += 1
            if before[walk[position]] == start:
                while (
                    position not in via_at
                    and position < len(walk) - 1
                    and before[walk[position + 1]] == walk[position]
                    and walk[position + 1] not in self.tables.turns[start]
                ):
                    position += 1
            waypoints.append(self.waypoint(walk[position], via_at.get(position, -1)))
        return waypoints

    def walk_of(self, waypoints: Sequence[int]) -> tuple[Walk, dict[int, int]]:
        """The inverse of `waypoints_of`."""
        walk, via_at = [self.segments[waypoints[0]]], {}
        for start, end in pairwise(waypoints):
            walk += self._path(self.segments[start], self.segments[end]) or []
            if self.via_of[end] >= 0:
                via_at[len(walk) - 1] = self.via_of[end]
        return walk, via_at

    def _path(self, start: int, end: int) -> list[int] | None:
        if end in self.tables.turns[start]:
            return [end]
        before, path = self._trees[start][1], []
        while end != start:
            if end < 0:
                return None
            path.append(end)
            end = before[end]
        return path[::-1]

    def _grow_trees(self, segments: Iterable[int]) -> None:
        missing = [segment for segment in dict.fromkeys(segments) if segment not in self._trees]
        batch_size = max(_SEGMENTS_PER_CALL // self._graph.shape[0], 1)
        for first in range(0, len(missing), batch_size):
            self._progress.check()
            batch = missing[first : first + batch_size]
            costs, before = dijkstra(self._graph, indices=batch, limit=self._reach, return_predecessors=True)
            self._trees.update(
                zip(batch, zip(costs.astype(np.float32), map(memoryview, before), strict=True), strict=True)
            )
