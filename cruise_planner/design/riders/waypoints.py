"""The waypoints that routes for riders are made of, and the plainest legs between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from cruise_planner.arrays import Floats, Ints
from cruise_planner.design.objective import Objective
from cruise_planner.design.riders.market import Market
from cruise_planner.network.graphs import walk_back, weighted_graph
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import SearchGraph, Walk
from cruise_planner.sources.directed import other_way
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.settings import ServiceSettings

_NEIGHBOURS = 12
_HEADING_M = 250.0  # a segment that points the other way counts as twice this far off
_POLISH_M = 250.0
MOST_FREE_WAYPOINTS = 8
_TREES_PER_SEARCH = 16
_MOST_FLOWS = 4000


@dataclass(frozen=True)
class Tour:
    """A route as its waypoints."""

    way_out: int  # of the depot
    waypoints: tuple[int, ...]
    fleet: Fleet


class Waypoints:
    """Some segments, with the plainest legs from each. `objective` says what is plain."""

    def __init__(
        self,
        objective: Objective,
        service: ServiceSettings,
        market: Market,
        count: int,
        rng: np.random.Generator,
        progress: Progress,
    ) -> None:
        graph = self.graph = objective.search_graph
        self.market, arrays, turns = market, graph.network.arrays, graph.turns
        self.turn_s = graph.use_by(time_budget(graph.network, service, np.inf))
        shape_m = objective.turn_reward_m + objective.road_reward_m[turns.after]
        pace_s_per_m = self.turn_s.sum() / max(graph.length_m[turns.after].sum(), 1)
        cost_s = self.turn_s + pace_s_per_m * np.maximum(-shape_m, 0)
        self._of_turn = np.column_stack([graph.turn_use, self.turn_s, shape_m])
        self._totals: dict[tuple[int, int], list[float] | None] = {}
        self.xy = arrays.xy_at(other_way(graph.last_road), 0.0)
        self._matrix, self._progress = weighted_graph(turns.before, turns.after, cost_s, graph.size), progress
        self._before, self._tree_of = np.empty((0, graph.size), dtype=np.int32), dict[int, int]()
        self._legs: dict[tuple[int, int], Ints | None] = {}
        self.free = np.unique(self._sample(objective, count, rng))
        self._grow(np.concatenate([self.free, *graph.via_segments, graph.sources]))

    def add(self, walk: Walk) -> None:
        """So that the search can start from a route like it."""
        self.free = np.union1d(self.free, even_steps(self.graph, walk)).astype(np.intp)
        self._grow(self.free)

    def _grow(self, segments: Ints) -> None:
        new, trees = np.setdiff1d(segments, list(self._tree_of)).astype(np.intp), [self._before]
        for first in range(0, len(new), _TREES_PER_SEARCH):
            self._progress.check()
            batch = new[first : first + _TREES_PER_SEARCH]
            trees.append(dijkstra(self._matrix, indices=batch, return_predecessors=True)[1])
        self._tree_of |= {segment: row for row, segment in enumerate(new.tolist(), len(self._before))}
        self._before = np.concatenate(trees)

    def leg(self, start: int, end: int) -> Ints | None:
        """Its turns."""
        if (start, end) not in self._legs:
            walk = walk_back(self._before[self._tree_of[start]], end)
            self._legs[start, end] = self.graph.turn_rows(walk) if walk[0] == start else None
        return self._legs[start, end]

    def totals(self, tour: Tour) -> tuple[float, float, float] | None:
        """The budget used, the seconds driven and the reward for its shape, if there is such a route."""
        use = run_s = shape_m = 0.0
        for ends in self._ends(tour):
            if ends not in self._totals:
                leg = self.leg(*ends)
                self._totals[ends] = None if leg is None else self._of_turn.take(leg, 0).sum(0).tolist()
            if (totals := self._totals[ends]) is None:
                return None
            use, run_s, shape_m = use + totals[0], run_s + totals[1], shape_m + totals[2]
        return use, run_s, shape_m

    def turns(self, tour: Tour) -> Ints:
        return np.concatenate([leg for ends in self._ends(tour) if (leg := self.leg(*ends)) is not None])

    def _ends(self, tour: Tour) -> Iterator[tuple[int, int]]:
        way_out = self.graph.depot_exits[tour.way_out]
        return pairwise((way_out.source, *tour.waypoints, way_out.sink))

    def flows(self) -> Floats:
        """For each directed road, the minutes at stake of the trips whose plainest way lies along it."""
        graph, market, flow = self.graph, self.market, np.zeros(self.graph.size)
        if len(market.origin) and len(self.free):
            nearest = self.free[cKDTree(self.xy[self.free]).query(market.xy)[1]]
            pairs, pair = np.unique(
                nearest[market.origin] * graph.size + nearest[market.destination], return_inverse=True
            )
            stake = np.bincount(pair, market.trips * market.spare_min)
            largest = np.argsort(-stake, kind="stable")[:_MOST_FLOWS]
            (start, segment), stake = np.divmod(pairs[largest], graph.size), stake[largest]
            tree = np.array([self._tree_of[one] for one in start.tolist()])
            while len(segment):
                flow += np.bincount(segment, stake, graph.size)
                segment = self._before[tree, segment]
                tree, stake, segment = tree[segment >= 0], stake[segment >= 0], segment[segment >= 0]
        return np.asarray(
            np.bincount(graph.parts.after, flow[graph.parts.before], len(graph.network.arrays.tail))
        )

    def index(self) -> None:
        """Finds the waypoints near each segment, and the one that is most like each the other way."""
        graph = self.graph
        starts = graph.network.arrays.xy_at(graph.first_road, 0.0)
        heading = _HEADING_M * (self.xy - starts) / np.maximum(np.hypot(*(self.xy - starts).T), 1)[:, None]
        tree = cKDTree(np.hstack([self.xy, heading])[self.free])
        ranks = list(range(1, min(_NEIGHBOURS, len(self.free)) + 1))
        self.near = self.free[tree.query(np.hstack([self.xy, heading]), ranks)[1]]
        self.facing = self.free[tree.query(np.hstack([starts, -heading]))[1]]

    def add_around(self, walk: Walk, count: int, rng: np.random.Generator) -> None:
        """More of them along a route, to polish it."""
        on_it = self.xy[walk[1:-1]]
        chance = self._chance * np.exp(-cKDTree(on_it).query(self.xy)[0] / _POLISH_M) + 1e-300
        self.free = np.union1d(self.free, np.argsort(rng.standard_exponential(len(chance)) / chance)[:count])
        self._grow(self.free)

    def _sample(self, objective: Objective, count: int, rng: np.random.Generator) -> Ints:
        """Spread out, where trips begin and end, on the roads that the scheme likes, and each both ways."""
        graph, market = self.graph, self.market
        self._chance = np.ones(graph.road_count)
        if not len(market.origin):
            return np.empty(0, dtype=np.intp)
        ends = np.bincount(market.origin, market.trips, len(market.xy)) + np.bincount(
            market.destination, market.trips, len(market.xy)
        )
        apart_m, zone = cKDTree(market.xy).query(self.xy)
        length_m = np.maximum(graph.length_m[: graph.road_count], 1)
        liking = np.exp(12 * np.clip(objective.road_reward_m[: graph.road_count] / length_m, -0.3, 0))
        chance = (
            np.sqrt(ends[zone] / np.bincount(zone)[zone] + 1e-9) * np.exp(-apart_m / 500) * liking + 1e-12
        )
        self._chance = liking * np.minimum(length_m, 100)
        drawn = np.argsort(rng.standard_exponential(len(chance)) / chance)
        side_m = np.sqrt(np.prod(np.ptp(self.xy, axis=0) + 1) / count) / 2
        drawn = drawn[np.sort(np.unique((self.xy[drawn] // side_m) @ [1, 1j], return_index=True)[1])][
            : count // 2
        ]
        segment_of = np.full(len(graph.network.arrays.tail), -1)
        segment_of[graph.parts.after] = graph.parts.before
        back = segment_of[other_way(graph.first_road[drawn])]
        return np.append(drawn, back[back >= 0])


def even_steps(graph: SearchGraph, walk: Walk) -> list[int]:
    """A few of its segments, in order."""
    along_m = np.cumsum(graph.length_m[walk])
    steps = np.searchsorted(along_m, along_m[-1] * np.linspace(0, 1, MOST_FREE_WAYPOINTS)[1:-1])
    return [walk[at] for at in np.unique(steps) if walk[at] < graph.road_count]
