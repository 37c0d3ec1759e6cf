"""The part of the network that one budget can reach, made as small as it can be for searching."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.network.budget import Budget
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route
from cruise_planner.network.turns import TurnKind, Turns
from cruise_planner.routing.router import SegmentRouter
from cruise_planner.routing.stretches import Stretch, with_tracks
from cruise_planner.sources.directed import other_way, road_of

Walk = list[int]  # a search graph's segments, from a depot exit's source to its sink
# For some of a route's nodes, the directed road that leads to it in the direction that the bus must face.
Facing = Mapping[int, int]


@dataclass(frozen=True)
class RouteConstraints:
    """The nodes that a route must start at, pass and end at, and the stretches that it must drive."""

    start: int
    end: int
    vias: tuple[int, ...] = ()
    in_order: bool = False
    can_turn: bool = False  # at the start, between laps
    kept: tuple[Stretch, ...] = ()  # in any order, even where the vias are in order

    @property
    def is_loop(self) -> bool:
        return self.start == self.end


@dataclass(frozen=True)
class DepotExit:
    """Two segments of no length. A loop has a pair for each way out, so that its last turn is legal too."""

    source: int
    sink: int


class OverBudgetError(Exception):
    """No route meets the constraints within the budget."""


@dataclass(frozen=True, eq=False)
class SearchGraph:
    """Its segments are chains of the network's, with no choice along them; the depot exits' come last."""

    network: Network
    budget: Budget
    constraints: RouteConstraints
    # In driving order: the chain (`before`), each directed road in it (`after`) and the turn onto that.
    parts: Turns
    turns: Turns  # in order of `before`
    depot_exits: tuple[DepotExit, ...]
    facing: Facing
    track: Ints  # for each segment of real road, the kept stretch whose track it is on, or -1

    @cached_property
    def road_count(self) -> int:
        """How many of the segments are real road."""
        return int(self.parts.before[-1]) + 1

    @cached_property
    def size(self) -> int:
        return self.road_count + 2 * len(self.depot_exits)

    @property
    def sources(self) -> list[int]:
        return [each.source for each in self.depot_exits]

    @property
    def sinks(self) -> list[int]:
        return [each.sink for each in self.depot_exits]

    @cached_property
    def part_starts(self) -> Ints:
        return group_starts(self.parts.before, self.size)

    @cached_property
    def turn_starts(self) -> Ints:
        return group_starts(self.turns.before, self.size)

    @cached_property
    def first_road(self) -> Ints:
        return self.parts.after[self.part_starts[: self.road_count]]

    @cached_property
    def last_road(self) -> Ints:
        return self.parts.after[self.part_starts[1 : self.road_count + 1] - 1]

    @cached_property
    def roads(self) -> Ints:
        return np.unique(road_of(self.parts.after))

    @cached_property
    def length_m(self) -> Floats:
        return self.total(self.network.arrays.length_m[road_of(self.parts.after)])

    @cached_property
    def turn_use(self) -> Floats:
        return self.use_by(self.budget)

    def use_by(self, budget: Budget) -> Floats:
        """What each turn and the segment after it use of a budget."""
        return np.asarray(self._use(budget)[self.turns.after] + budget.per_turn[self.turns.kind])

    @cached_property
    def matrix(self) -> csr_array:
        """`turn_use`, from segment to segment."""
        return weighted_graph(self.turns.before, self.turns.after, self.turn_use, self.size)

    @cached_property
    def via_segments(self) -> list[Ints]:
        """Groups that share no segment. A walk must pass one segment of each.

        First, for each via point, those that end at it: on the track of a kept stretch if one passes it.
        Then, for each stretch that no via point stands for, the ends of its track.
        """
        head, kept = self.network.arrays.head, dict(enumerate(self.constraints.kept))
        groups, passed = [], set()
        for node in self.constraints.vias:
            ends = (
                self.last_road == self.facing[node] if node in self.facing else head[self.last_road] == node
            )
            track = next((at for at, roads in kept.items() if node in head[list(roads)]), -1)
            groups.append(np.flatnonzero(ends & (self.track == track)))
            passed.add(track)
        return groups + [
            np.flatnonzero((self.last_road == roads[-1]) & (self.track == track))
            for track, roads in kept.items()
            if track not in passed
        ]

    def vias_along(self, walk: Sequence[int]) -> dict[int, int]:
        """From positions in a walk to the groups of `via_segments`: the first pass of each that counts."""
        via_of = {segment: via for via, some in enumerate(self.via_segments) for segment in some.tolist()}
        ordered = len(self.constraints.vias) * self.constraints.in_order
        passes: dict[int, int] = {}
        for position, segment in enumerate(walk):
            via = via_of.get(segment)
            if via is not None and (via - 1 in passes or not 0 < via < ordered):
                passes.setdefault(via, position)
        return {position: via for via, position in passes.items()}

    def passes_vias(self, walk: Sequence[int]) -> bool:
        return not self.via_segments or len(self.vias_along(walk)) == len(self.via_segments)

    def total(self, per_part: Floats) -> Floats:
        return np.asarray(np.bincount(self.parts.before, per_part, self.size), dtype=float)

    def router(self, budget: Budget) -> SegmentRouter:
        return SegmentRouter(self.turns, self.length_m, self._use(budget), budget.per_turn[self.turns.kind])

    def _use(self, budget: Budget) -> Floats:
        return self.total(budget.per_road[road_of(self.parts.after)] + budget.per_turn[self.parts.kind])

    def turns_from(self, segment: int) -> Ints:
        return np.arange(self.turn_starts[segment], self.turn_starts[segment + 1])

    def turn_rows(self, walk: Sequence[int]) -> Ints:
        segments = np.asarray(walk)
        return self.turn_between(segments[:-1], segments[1:])

    def turn_between(self, before: Ints, after: Ints) -> Ints:
        owner, row = expand_ranges(self.turn_starts[before], self.turn_starts[before + 1])
        return np.asarray(row[self.turns.after[row] == after[owner]])

    def use_of(self, walk: Sequence[int]) -> float:
        return float(self.turn_use[self.turn_rows(walk)].sum())

    def route(self, walk: Sequence[int]) -> Route:
        """A walk that stops short of its sink gives an open route."""
        arrived = walk[-1] >= self.road_count
        segments, turns = np.array(walk[1 : len(walk) - arrived]), self.turns[self.turn_rows(walk)]
        step, row = expand_ranges(self.part_starts[segments], self.part_starts[segments + 1])
        parts, onto = self.parts[row], np.arange(len(segments))
        onto[0] = -1 if arrived else 0
        step_starts = group_starts(step, len(segments))[:-1]
        parts.kind[step_starts], parts.angle_deg[step_starts] = turns.kind[onto], turns.angle_deg[onto]
        return Route(
            self.network.arrays,
            parts.after,
            parts.kind,
            parts.angle_deg,
            step,
            arrived and self.constraints.is_loop,
        )


def build_search_graph(
    network: Network, constraints: RouteConstraints, budget: Budget, facing: Facing | None = None
) -> SearchGraph:
    facing = facing or {}
    laid, track, rank = with_tracks(network, constraints.kept)
    turns, depot_exits = _with_exits(laid, constraints, facing, track, rank)
    count = len(laid.segment_road)
    size = count + 2 * len(depot_exits)
    use = np.concatenate([budget.per_road[road_of(laid.segment_road)], np.zeros(size - count)])
    graph = weighted_graph(turns.before, turns.after, use[turns.after] + budget.per_turn[turns.kind], size)
    backward = graph.T.tocsr()
    within = np.zeros(size, dtype=bool)
    for depot_exit in depot_exits:
        out = dijkstra(graph, indices=depot_exit.source, limit=budget.limit)
        through = out + dijkstra(backward, indices=depot_exit.sink, limit=budget.limit)
        within |= np.isfinite(through) & (through <= budget.limit)
    open_exits = [each for each in depot_exits if within[each.source] and within[each.sink]]
    if not open_exits:
        raise OverBudgetError
    turns = turns[within[turns.before] & within[turns.after]]

    joins = _joins(laid, constraints, turns)
    parts, number = _chain(turns[joins], within[:count])
    exit_segments = [segment for each in open_exits for segment in (each.source, each.sink)]
    number = np.concatenate([number, np.full(size - count, -1)])
    number[exit_segments] = parts.before[-1] + 1 + np.arange(len(exit_segments))
    between = turns[~joins]
    return SearchGraph(
        network,
        budget,
        constraints,
        replace(parts, after=laid.segment_road[parts.after]),
        Turns.merged(replace(between, before=number[between.before], after=number[between.after])),
        tuple(DepotExit(int(number[each.source]), int(number[each.sink])) for each in open_exits),
        facing,
        track[parts.after[np.diff(parts.before, prepend=-1) > 0]],
    )


def _with_exits(
    network: Network, constraints: RouteConstraints, facing: Facing, track: Ints, rank: Ints
) -> tuple[Turns, list[DepotExit]]:
    """Only a loop may begin partway along a track, as it drives the rest at the end of its lap."""
    arrays, turns, count = network.arrays, network.turns, len(network.segment_road)
    drivable = network.permissions.drivable(arrays)[network.segment_road]
    leaving = np.flatnonzero(drivable & (arrays.tail[network.segment_road] == constraints.start))
    if constraints.start in facing:
        leaving = leaving[network.segment_road[leaving] != other_way(facing[constraints.start])]
    if constraints.is_loop and not constraints.can_turn:
        ways_out = [(np.array([first]), turns[turns.after == first]) for first in leaving]
    else:
        arriving = np.flatnonzero(drivable & (arrays.head[network.segment_road] == constraints.end))
        if constraints.end in facing:
            arriving = arriving[network.segment_road[arriving] == facing[constraints.end]]
        last_rank = np.array([*(len(roads) - 1 for roads in constraints.kept), 0])[track]
        arriving = arriving[rank[arriving] == last_rank[arriving]]
        is_partway = rank[leaving] > 0
        ways_out = [(leaving[~network.is_copy[leaving] & ~is_partway], Turns.plain(arriving, arriving))]
        for first in leaving[is_partway & constraints.is_loop]:
            ways_out.append((np.array([first]), turns[turns.after == first]))
    depot_exits = [DepotExit(count + 2 * index, count + 2 * index + 1) for index in range(len(ways_out))]
    added = []
    for depot_exit, (firsts, last_turns) in zip(depot_exits, ways_out, strict=True):
        added.append(Turns.plain(np.full(len(firsts), depot_exit.source), firsts))
        added.append(replace(last_turns, after=np.full(len(last_turns), depot_exit.sink)))
    return Turns.merged(turns, *added), depot_exits


def _joins(network: Network, constraints: RouteConstraints, turns: Turns) -> Bools:
    """The turns that merely carry on along the same street, with no other way on or in."""
    arrays, count = network.arrays, len(network.segment_road)
    alone = (np.bincount(turns.before)[turns.before] == 1) & (np.bincount(turns.after)[turns.after] == 1)
    joins = alone & (turns.kind <= TurnKind.STRAIGHT) & (turns.before < count) & (turns.after < count)
    before, after = network.segment_road[turns.before[joins]], network.segment_road[turns.after[joins]]
    same = [
        arrays.column(name)[road_of(before)] == arrays.column(name)[road_of(after)]
        for name in ("name", "road_class")
    ]
    joins[joins] = same[0] & same[1] & ~np.isin(arrays.head[before], constraints.vias)
    return np.asarray(joins)


def _chain(joins: Turns, kept: Bools) -> tuple[Turns, Ints]:
    """The segments chain by chain, and the chain of each segment."""
    join_out = np.full(len(kept), -1)
    join_out[joins.before] = np.arange(len(joins))
    heads = np.setdiff1d(np.flatnonzero(kept), joins.after)
    ranks = [Turns.plain(np.arange(len(heads)), heads)]
    while len(ranks[-1]):
        last = ranks[-1][join_out[ranks[-1].after] >= 0]
        ranks.append(replace(joins[join_out[last.after]], before=last.before))
    parts = Turns.merged(*ranks)
    number = np.full(len(kept), -1)
    number[parts.after] = parts.before
    return parts, number
