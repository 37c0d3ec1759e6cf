"""Where annealing may put waypoints, and what the legs between them cost."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from cruise_planner.arrays import Floats
from cruise_planner.network.course import Walk
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.rewards.objective import Objective

# What a metre of budget is taken to be worth, over the best road reward.
_METRE_PRICE = 0.4
LURE = 0.0
NEAR = 0.02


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
            chance = chance / (1 + (away_m / (NEAR * self._objective.scale_m)) ** 3)
        picks = np.argsort(rng.standard_exponential(len(chance)) / chance)[: count // 2].tolist()
        return [segment for pick in picks for segment in (pick, self.opposite[pick])]

    def leg_graph(self) -> csr_array:
        """Costs are the budget used, less a share for good roads, plus turn penalties; all positive."""
        objective, course = self._objective, self._objective.course
        per_metre = objective.road_reward_m / np.maximum(course.length_m, 1e-9)
        good, best = np.quantile(per_metre[: course.road_count], [0.85, 0.98])
        price = max(best, 0) + _METRE_PRICE
        penalty = np.maximum(-objective.turn_reward_m, 0) * course.budget.limit / course.budget.length_m
        cost = course.turn_use * np.maximum(price - per_metre[course.turns.after], 0.1) + penalty
        if LURE:
            p = objective.places.per_segment / (course.length_m + 300)
            cost = (
                cost
                * (1 - LURE * np.minimum(p / (np.quantile(p, 0.95) + 1e-12), 1) ** 0.5)[course.turns.after]
                / (1 - LURE * 0.6)
            )
        return weighted_graph(course.turns.before, course.turns.after, cost / (price - good), course.size)
