"""Where annealing starts and puts waypoints, and what the legs between them cost."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property
from itertools import cycle, islice

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.objective import Objective
from cruise_planner.network.graphs import walk_back, weighted_graph
from cruise_planner.routing.search_graph import Walk
from cruise_planner.sources.directed import other_way

# What a metre of budget is taken to be worth, over the best road reward.
_METRE_PRICE = 0.4
# Of its cost, what a rich street is let off, and the least that any street keeps.
_PLACE_DISCOUNT, _LEAST_SHARE = 0.2, 0.4
_MOST_SEGMENTS = 3500  # of an area that is searched whole
_LANDMARKS = 12  # round the edge
_AREA = 0.05  # the side of a rich area, as a share of the budget


class WaypointSampler:
    def __init__(self, objective: Objective, costs_to_go: Sequence[CostToGo]) -> None:
        self._objective, self._costs_to_go = objective, costs_to_go
        graph = objective.search_graph
        arrays = graph.network.arrays
        start, end = arrays.xy_at(graph.first_road, 0.0), arrays.xy_at(other_way(graph.last_road), 0.0)
        self.xy: Floats = (start + end) / 2
        self._ends = np.hstack([end, start])
        self._by_ends = KDTree(np.hstack([start, end]), balanced_tree=False)

    @cached_property
    def _chance(self) -> Floats:
        objective, graph = self._objective, self._objective.search_graph
        count = graph.road_count
        roads = np.maximum(objective.road_reward_m[:count], 0) / objective.scale_m
        appeal = np.sqrt(np.maximum(objective.places.per_segment[:count], 0) + roads)
        return np.asarray((appeal + 0.1 * appeal.mean() + 1e-12) * np.sqrt(graph.length_m[:count] + 1))

    def opposite(self, segments: Ints) -> Ints:
        """For each segment of real road, one that runs the other way nearby."""
        return np.asarray(self._by_ends.query(self._ends[segments])[1])

    def sample(
        self, count: int, walks: Sequence[Walk], near: float, rng: np.random.Generator
    ) -> tuple[Ints, Bools]:
        """Segments in both directions, mostly where there is much to earn, and the area for their legs.

        With `near`, a share of the budget, they lie about that close to the walks.
        """
        chance, area = self._chance, np.ones(self._objective.search_graph.size, dtype=bool)
        if near:
            near_m, driven = near * self._objective.scale_m, sorted(set().union(*(w[1:-1] for w in walks)))
            away = KDTree(self.xy[driven]).query(self.xy, distance_upper_bound=2 * near_m)[0] / near_m
            area[: len(away)], chance = away < 2, chance / (1 + np.minimum(away, 100) ** 3)
        picks = np.argsort(rng.standard_exponential(len(chance)) / chance)[: count // 2]
        return np.append(picks, self.opposite(picks)), area

    def seed_routes(self, count: int, rng: np.random.Generator) -> list[tuple[Walk, int]]:
        """Rough loops to rich areas, which annealing may not reach, and where each turns. Some overrun."""
        objective, graph = self._objective, self._objective.search_graph
        if not count or graph.via_segments:
            return []
        size_m = _AREA * objective.scale_m
        cell = np.unique(np.floor(self.xy / size_m + rng.random(2)) @ [1 << 26, 1], return_inverse=True)[1]
        in_cell = csr_array((np.ones(len(cell), dtype=bool), (cell, np.arange(len(cell)))))
        riches = ((in_cell @ objective.places.items[: len(cell)]) @ objective.places.value)[cell] + 1e-9
        riches *= self._chance**0.1  # the best segment of each area
        seeds, is_open = [], np.ones(len(cell), dtype=bool)
        for index, (taken, out, back) in enumerate(islice(cycle(self._ways), count)):
            # Every other one looks further afield.
            promise = is_open * riches * np.sqrt(1 - taken) * taken ** (index // len(self._ways) % 2 * 3)
            if promise.max() > 0:
                target = int(promise.argmax())
                is_open &= np.hypot(*(self.xy - self.xy[target]).T) > 1.5 * size_m
                seeds.append((walk_back(out, target) + walk_back(back, target)[-2::-1], target))
        return seeds

    def steps(self, walk: Walk, reach: float, is_waypoint: Bools) -> list[int]:
        """Enough further waypoints along a walk that no leg between them is out of reach."""
        along = np.cumsum(self._leg_cost[self._objective.search_graph.turn_rows(walk)]).tolist()
        steps, last, here = [], 0.0, 0.0
        for segment, is_one, ahead in zip(walk, is_waypoint[walk].tolist(), along, strict=False):
            if is_one or ahead - last > 0.7 * reach:
                steps.append(segment)
                last = here
            here = ahead
        return steps

    def thinned(self, area: Bools, waypoints: Ints) -> Bools:
        """Of a large area, only the ways between the waypoints and some landmarks, which good legs share."""
        if area.sum() <= _MOST_SEGMENTS:
            return area
        trees = self._landmark_trees
        is_passed = np.zeros(trees.size, dtype=bool)
        at = (np.arange(len(trees))[:, None] * len(area) + waypoints).ravel()
        while len(at):
            is_passed[at] = True
            at = trees.take(at)
            at = at[~is_passed.take(at)]
        return np.asarray(area & is_passed.reshape(trees.shape).any(0))

    @cached_property
    def _landmark_trees(self) -> Ints:
        """A row for the ways from each landmark and to it. Each entry is the flat index of the next step."""
        angles = np.linspace(0, 2 * np.pi, _LANDMARKS, endpoint=False)
        outward = self.xy @ [np.cos(angles), np.sin(angles)]
        landmarks = np.argsort(outward, axis=0, kind="stable")[int(0.99 * len(outward))]
        trees = np.array(
            [
                dijkstra(matrix, indices=landmark, return_predecessors=True)[1]
                for matrix in (self.leg_matrix, self.leg_matrix.T.tocsr())
                for landmark in landmarks
            ]
        )
        flat = np.arange(trees.size, dtype=np.int32).reshape(trees.shape)
        return np.where(trees < 0, flat, trees + flat[:, :1])

    @cached_property
    def leg_matrix(self) -> csr_array:
        graph = self._objective.search_graph
        return weighted_graph(graph.turns.before, graph.turns.after, self._leg_cost, graph.size)

    @cached_property
    def _leg_cost(self) -> Floats:
        """No two ways cost quite the same, so that part of a cheapest way is the cheapest way too."""
        cost, limit = self._plain_cost(), self._objective.search_graph.budget.limit
        return np.asarray(cost + np.random.default_rng(0).random(len(cost)) * 1e-6 * limit)

    def _plain_cost(self) -> Floats:
        """Of each turn: the budget used, less a share for good roads and for places, plus turn penalties."""
        objective, graph = self._objective, self._objective.search_graph
        per_metre = objective.road_reward_m / np.maximum(graph.length_m, 1e-9)
        good, best = np.quantile(per_metre[: graph.road_count], [0.85, 0.98])
        price = max(best, 0) + _METRE_PRICE
        penalty = np.maximum(-objective.turn_reward_m, 0) * graph.budget.limit / graph.budget.length_m
        cost = (graph.turn_use * np.maximum(price - per_metre[graph.turns.after], 0.1) + penalty) / (
            price - good
        )
        won = objective.places_entered @ objective.places.value
        rich = np.quantile(won / np.maximum(graph.turn_use, 1e-9), 0.9) + 1e-12
        return np.asarray(np.maximum(cost - _PLACE_DISCOUNT * won / rich, _LEAST_SHARE * cost))

    @cached_property
    def _ways(self) -> list[tuple[Floats, Ints, Ints]]:
        """By depot exit: the share of the budget to pass each segment, and the ways out and back."""
        graph, ways = self._objective.search_graph, []
        for to_go in self._costs_to_go:
            source, sink = astuple(to_go.depot_exit)
            through = (dijkstra(graph.matrix, indices=source) + to_go.remaining[0])[: graph.road_count]
            out = dijkstra(self.leg_matrix, indices=source, return_predecessors=True)[1]
            back = dijkstra(self.leg_matrix.T, indices=sink, return_predecessors=True)[1]
            ways.append((np.minimum(through / graph.budget.limit, 1), out, back))
        return ways
