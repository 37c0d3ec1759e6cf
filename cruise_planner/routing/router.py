"""Legal ways between positions. No search here copies or cuts the network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.network.budget import Budget
from cruise_planner.network.graphs import walk_back, weighted_graph
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route, drive
from cruise_planner.network.snapping import Position, junction_at
from cruise_planner.network.turns import Turns
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.shortest import Learner, Way, find_way
from cruise_planner.sources.directed import directed_road, is_backward, road_of

_SOURCES_PER_SEARCH = 16  # SciPy's Dijkstra holds the GIL
_ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class Passes:
    """The ways in which a bus can be at a position: on which segment, and how far along it."""

    segment: Ints
    along_m: Floats

    def __len__(self) -> int:
        return len(self.segment)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Passes":
        return Passes(self.segment[rows], self.along_m[rows])

    @classmethod
    def joined(cls, parts: Sequence["Passes"]) -> "Passes":
        return cls(np.concatenate([p.segment for p in parts]), np.concatenate([p.along_m for p in parts]))


class SegmentRouter:
    """The cheapest ways over any segments and turns: a network's, or the merged ones of a search graph."""

    def __init__(self, turns: Turns, length_m: Floats, use: Floats, turn_use: Floats) -> None:
        self._turns, self._length_m, self._use, self._turn_use = turns, length_m, use, turn_use

    def costs(
        self, starts: Passes, ends: Passes, progress: Progress = UNWATCHED, must_move: bool = False
    ) -> Floats:
        """From each pass to each. A bus that `must_move` goes round to get to where it is."""
        end, turn = self._turns_onto(ends)
        sources, source = np.unique(starts.segment, return_inverse=True)
        between = np.full((len(sources), len(ends)), np.inf)
        for first in range(0, len(sources), _SOURCES_PER_SEARCH):
            progress.advance(first / len(sources))
            batch = slice(first, first + _SOURCES_PER_SEARCH)
            reached = dijkstra(self._graph, indices=sources[batch])[:, self._turns.before[turn]]
            np.minimum.at(between[batch].T, end, (reached + self._turn_use[turn]).T)
        return self._between_passes(starts, ends, between[source], must_move)

    def costs_with(
        self, other: "SegmentRouter", starts: Passes, ends: Passes, progress: Progress = UNWATCHED
    ) -> tuple[Floats, Floats]:
        """`costs`, and what the same ways use of another router's resource. Each end needs a turn onto it."""
        sources, source = np.unique(starts.segment, return_inverse=True)
        own, others = np.empty((2, len(sources), len(ends)))
        for row, segment in enumerate(sources):
            progress.advance(row / len(sources))
            turn, own[row], before = self._search(segment, ends)
            others[row] = other._use_along(before, self._turns.before[turn]) + other._turn_use[turn]
        others[np.isinf(own)] = np.inf
        return self._between_passes(starts, ends, own[source]), other._between_passes(
            starts, ends, others[source]
        )

    def walk_through(
        self,
        passes: Passes,
        must_move: bool = False,
        progress: Progress = UNWATCHED,
        costs: Floats | None = None,
    ) -> list[int]:
        """The segments driven. Each pass must be in reach of the one before.

        Where the `costs` from each to the next are known, the searches go no further.
        """
        walk = [int(passes.segment[0])]
        for at in range(1, len(passes)):
            progress.check()
            if not self._lies_ahead(passes[at - 1 : at], passes[at : at + 1], must_move).any():
                limit = np.inf if costs is None else costs[at - 1] + _ROUNDING
                (turn,), _, before = self._search(walk[-1], passes[at : at + 1], limit)
                walk += [*walk_back(before, self._turns.before[turn])[1:], int(passes.segment[at])]
        return walk

    def _search(self, segment: int, ends: Passes, limit: float = np.inf) -> tuple[Ints, Floats, Ints]:
        """From a segment's end: the best turn onto each pass, the cost with that turn, and the tree."""
        reached, before = dijkstra(self._graph, indices=segment, return_predecessors=True, limit=limit)
        end, turn = self._turns_onto(ends)
        cost = reached[self._turns.before[turn]] + self._turn_use[turn]
        best = np.lexsort((cost, end))[group_starts(end, len(ends))[:-1]]
        return turn[best], cost[best], before

    def _use_along(self, before: Ints, segments: Ints) -> Floats:
        """In a search's tree, from the end of its root to the ends of the segments."""
        turns = self._turns
        in_tree = before[turns.after] == turns.before
        step = self._use * (before >= 0) + np.bincount(turns.after, self._turn_use * in_tree, len(before))
        total, rows = np.zeros(len(segments)), np.arange(len(segments))
        while len(rows):
            total[rows] += step[segments]
            segments = before[segments]
            rows, segments = rows[segments >= 0], segments[segments >= 0]
        return total

    def _between_passes(
        self, starts: Passes, ends: Passes, between: Floats, must_move: bool = False
    ) -> Floats:
        """`between` runs from the end of each start's segment to the beginning of each end's."""
        start_use, end_use = self._use_up_to(starts)[:, None], self._use_up_to(ends)
        round_about = self._use[starts.segment, None] - start_use + between + end_use
        return np.where(self._lies_ahead(starts, ends, must_move), end_use - start_use, round_about)

    def _use_up_to(self, passes: Passes) -> Floats:
        return self._use[passes.segment] * passes.along_m / np.maximum(self._length_m[passes.segment], 1e-9)

    def _lies_ahead(self, starts: Passes, ends: Passes, must_move: bool) -> Bools:
        gap_m = ends.along_m - starts.along_m[:, None]
        return np.asarray(
            (starts.segment[:, None] == ends.segment) & (gap_m > 0 if must_move else gap_m >= 0)
        )

    def _turns_onto(self, passes: Passes) -> tuple[Ints, Ints]:
        """(pass, turn)."""
        order, starts = self._by_after
        owner, position = expand_ranges(starts[passes.segment], starts[passes.segment + 1])
        return owner, order[position]

    @cached_property
    def _by_after(self) -> tuple[Ints, Ints]:
        order = np.argsort(self._turns.after, kind="stable")
        return order, group_starts(self._turns.after[order], len(self._use))

    @cached_property
    def _graph(self) -> csr_array:
        """From the end of one segment to the end of the next."""
        turns = self._turns
        return weighted_graph(
            turns.before, turns.after, self._use[turns.after] + self._turn_use, len(self._use)
        )


class Router(SegmentRouter):
    """Uses the least of the budget's resource, which by default is length."""

    def __init__(self, network: Network, budget: Budget | None = None) -> None:
        budget = budget or Budget.of_length(network, np.inf)
        self.network, turns, roads = network, network.turns, road_of(network.segment_road)
        super().__init__(
            turns, network.arrays.length_m[roads], budget.per_road[roads], budget.per_turn[turns.kind]
        )

    def passes(self, position: Position, *, sets_off: bool = False, drives_on: bool = False) -> Passes:
        """A bus that `sets_off` has no way there to remember. One that `drives_on` must not be trapped."""
        network, directed = self.network, self.network.segment_road
        node = junction_at(network, position)
        if position.backward is not None:
            is_there = directed == directed_road(position.road, position.backward)
        elif node is None:
            is_there = road_of(directed) == position.road
        else:
            is_there = (network.arrays.tail if sets_off else network.arrays.head)[directed] == node
        is_there &= network.drivable & ~(network.is_copy & sets_off)
        segment = np.flatnonzero(is_there & self._leads_to_a_loop if drives_on else is_there)
        if node is not None and position.backward is None:
            return Passes(segment, self._length_m[segment] * (not sets_off))
        from_the_end_m = self._length_m[segment] - position.offset_m
        return Passes(segment, np.where(is_backward(directed[segment]), from_the_end_m, position.offset_m))

    def path(
        self, positions: Sequence[Position], *, closed: bool = False, can_turn: bool = False
    ) -> Route | None:
        """Through the positions in order. A `closed` one is legal lap after lap, or turns at the first."""
        in_laps = closed and not can_turn
        stages = [self.passes(positions[0], sets_off=not in_laps), *map(self.passes, positions[1:])]
        if closed:
            stages.append(self.passes(positions[0]))
        if not all(map(len, stages)):
            return None
        # From each way to pass the first position, to each way to pass the latest.
        totals, came_by = np.where(np.eye(len(stages[0])), 0.0, np.inf), []
        for before, after in pairwise(stages):
            options = totals[:, :, None] + self.costs(before, after, must_move=len(positions) == 1)
            totals = options.min(axis=1)
            came_by.append(options.argmin(axis=1))
        if in_laps:
            totals = np.where(np.eye(len(totals)), totals, np.inf)
        first, last = np.unravel_index(totals.argmin(), totals.shape)
        if not np.isfinite(totals[first, last]):
            return None
        taken = [last]
        for choices in reversed(came_by):
            taken.insert(0, choices[first, taken[0]])
        passes = Passes.joined([stage[at : at + 1] for stage, at in zip(stages, taken, strict=True)])
        walk = self.walk_through(passes, must_move=len(positions) == 1)
        route = self._route(walk, passes.along_m[0], passes.along_m[-1])
        return replace(route, closed=closed) if len(route.roads) else None

    def matrix(
        self, origins: Sequence[Position], destinations: Sequence[Position], progress: Progress = UNWATCHED
    ) -> Floats:
        """Infinite where there is no legal way."""
        starts, ends = [self.passes(p, sets_off=True) for p in origins], list(map(self.passes, destinations))
        rows, columns = (np.repeat(np.arange(len(some)), list(map(len, some))) for some in (starts, ends))
        least = np.full((len(origins), len(destinations)), np.inf)
        costs = self.costs(Passes.joined(starts), Passes.joined(ends), progress)
        np.minimum.at(least, (rows[:, None], columns), costs)
        return least

    def way(
        self, starts: Passes, ends: Passes, learner: Learner | None = None, progress: Progress = UNWATCHED
    ) -> tuple[Route, Way] | None:
        """From any of `starts` to any of `ends`. With a `learner`, as Q-learning finds it."""
        size, turns = len(self._use), self._turns
        # After the segments come a node for each end, a node for each start, the source and the sink.
        at_end, at_start = size + np.arange(len(ends)), size + len(ends) + np.arange(len(starts))
        source, sink = size + len(ends) + len(starts), size + len(ends) + len(starts) + 1
        end, turn = self._turns_onto(ends)
        start_use = self._use_up_to(starts)
        end_use = self._use_up_to(ends)
        start, ahead = np.nonzero(self._lies_ahead(starts, ends, must_move=False))
        edges = [
            (turns.before, turns.after, self._use[turns.after] + self._turn_use),
            (np.full(len(starts), source), at_start, np.zeros(len(starts))),
            (at_start, starts.segment, self._use[starts.segment] - start_use),
            (at_start[start], at_end[ahead], end_use[ahead] - start_use[start]),
            (turns.before[turn], at_end[end], self._turn_use[turn] + end_use[end]),
            (at_end, np.full(len(ends), sink), np.zeros(len(ends))),
        ]
        before, after, cost = map(np.concatenate, zip(*edges, strict=True))
        way = find_way(weighted_graph(before, after, cost, sink + 1), source, sink, learner, progress)
        if way is None:
            return None
        _, first, *walk, last, _ = way.nodes
        walk.append(int(ends.segment[last - size]))
        return self._route(walk, starts.along_m[first - at_start[0]], ends.along_m[last - size]), way

    def _route(self, walk: list[int], start_m: float, end_m: float) -> Route:
        route, _ = drive(self.network, self.network.segment_road[walk], closed=False, can_turn=False)
        return route.trimmed(start_m, end_m)

    @cached_property
    def _leads_to_a_loop(self) -> Bools:
        """On roads without any loop, every segment will do."""
        if not len(loops := np.flatnonzero(self.network.on_a_loop)):
            return np.ones(len(self._use), dtype=bool)
        return np.asarray(np.isfinite(dijkstra(self._graph.T, indices=loops, min_only=True)))
