"""The lie of a course: where annealing starts and puts waypoints, and what the legs between them cost."""

from collections.abc import Sequence
from functools import cached_property
from itertools import cycle, islice

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from cruise_planner.arrays import Floats
from cruise_planner.network.course import Walk
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.rewards.objective import Objective
from cruise_planner.routing.homeward import Homeward

# What a metre of budget is taken to be worth, over the best road reward.
_METRE_PRICE = 0.4
# As shares of the budget:
_NEAR = 0.02
_AREA = 0.05


class Terrain:
    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        course = objective.course
        layout, count = course.network.layout, course.road_count
        start, end = layout.xy_at(course.first_road, 0.0), layout.xy_at(course.last_road ^ 1, 0.0)
        terminals = layout.xy_at(
            np.array([(layout.tail == n).argmax() for n in (course.trip.start, course.trip.end)]), 0.0
        )
        self.xy: Floats = np.vstack([(start + end) / 2, *[terminals] * len(course.gates)])
        # For each segment, one that runs the other way nearby.
        opposite = KDTree(np.hstack([start, end])).query(np.hstack([end, start]))[1]
        self.opposite: list[int] = [*opposite.tolist(), *range(count, course.size)]
        roads = np.maximum(objective.road_reward_m[:count], 0) / objective.scale_m
        appeal = np.sqrt(objective.places.per_segment[:count] + roads)
        self._chance = (appeal + 0.1 * appeal.mean() + 1e-12) * np.sqrt(course.length_m[:count] + 1)

    def sample(self, count: int, near: list[Walk], rng: np.random.Generator) -> list[int]:
        """Segments in both directions, more often where there is much to earn, and close to any walks given."""
        chance = self._chance
        if near:
            away_m = KDTree(self.xy[np.concatenate(near)]).query(self.xy[: len(chance)])[0]
            chance = chance / (1 + (away_m / (_NEAR * self._objective.scale_m)) ** 3)
        picks = np.argsort(rng.standard_exponential(len(chance)) / chance)[: count // 2].tolist()
        return [segment for pick in picks for segment in (pick, self.opposite[pick])]

    def scout(self, count: int, homes: Sequence[Homeward], rng: np.random.Generator) -> list[Walk]:
        """The shortest trips to the richest areas. A large city has several, too far apart for annealing to cross."""
        course = self._objective.course
        if not count or course.trip.vias:
            return []
        covered = self._objective.places.items[: course.road_count]
        size_m = _AREA * self._objective.scale_m
        cells = np.floor(self.xy[: course.road_count] / size_m + rng.random(2)) @ np.array([1, 1j])
        cell = np.unique(cells, return_inverse=True)[1]
        in_cell = csr_array((np.ones(len(cell), dtype=bool), (cell, np.arange(len(cell)))))
        riches = (in_cell @ covered) @ self._objective.places.value + 1e-9 * rng.random(in_cell.shape[0])
        walks, is_open = [], np.ones(course.road_count, dtype=bool)
        for home in islice(cycle(homes), count):
            out, before = dijkstra(course.graph, indices=home.gate.source, return_predecessors=True)
            spare = 1 - (out + home.remaining[0])[: course.road_count] / course.budget.limit
            promise = np.where(is_open & (spare > 0), riches[cell] * np.sqrt(np.maximum(spare, 0)), 0)
            if promise.any():
                walk = [int(promise.argmax())]
                is_open &= np.hypot(*(self.xy[: course.road_count] - self.xy[walk[0]]).T) > 1.5 * size_m
                while walk[0] != home.gate.source:
                    walk.insert(0, int(before[walk[0]]))
                walks.append(home.shortest_walk(walk))
        return walks

    @cached_property
    def leg_graph(self) -> csr_array:
        """Costs are the budget used, less a share for good roads, plus turn penalties; all positive."""
        objective, course = self._objective, self._objective.course
        per_metre = objective.road_reward_m / np.maximum(course.length_m, 1e-9)
        good, best = np.quantile(per_metre[: course.road_count], [0.85, 0.98])
        price = max(best, 0) + _METRE_PRICE
        penalty = np.maximum(-objective.turn_reward_m, 0) * course.budget.limit / course.budget.length_m
        cost = course.turn_use * np.maximum(price - per_metre[course.turns.after], 0.1) + penalty
        return weighted_graph(course.turns.before, course.turns.after, cost / (price - good), course.size)
