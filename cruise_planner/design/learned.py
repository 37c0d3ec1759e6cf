"""Q-learning on a scheme's own rewards, and a read-out that always gets to the end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.objective import Objective
from cruise_planner.learning.process import Process
from cruise_planner.learning.q_learning import Learning, learn_q
from cruise_planner.learning.settings import LearningSettings
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.search_graph import Walk
from cruise_planner.sources.directed import road_of

DISCOUNT_M = 100.0
# Q cannot know what the route has earned already, so the way ahead is learned again at these intervals.
STRETCHES = 8
_LOOK_AHEAD_M = 1500.0
_AHEAD_R2 = 0.998  # these tables are read near the bus only, and once


@dataclass(frozen=True, eq=False)
class MoveRewards:
    """The three parts of the reward for each turn of a search graph."""

    turn: Floats
    road: Floats
    places: Floats

    @property
    def total(self) -> Floats:
        return self.turn + self.road + self.places


@dataclass(frozen=True, eq=False)
class LearningResult:
    """What Q-learning was given and what it found, for one scheme."""

    rewards: MoveRewards
    process: Process
    learning: Learning
    walk: Walk


def learn_route(
    objective: Objective,
    costs_to_go: Sequence[CostToGo],
    settings: LearningSettings,
    rng: np.random.Generator,
    progress: Progress = UNWATCHED,
    stretches: int = STRETCHES,
) -> LearningResult:
    learner = _Learner(objective, settings, rng)
    learning = learn_q(learner.process, settings, rng, progress=progress.part(0, 0.4))
    plain = max(
        (ReadOut(objective, to_go).follow(learning.q) for to_go in costs_to_go),
        key=lambda r: objective.score(r.walk),
    )

    route, q = ReadOut(objective, plain.to_go), learning.q
    for stretch, part in progress.part(0.4, 1).each(range(1, stretches)):
        if not route.follow(q, until=objective.search_graph.budget.limit * stretch / stretches).has_arrived:
            q = learner.learn_ahead(route, part)
    walk = max(plain.walk, route.follow(q).walk, key=objective.score)
    return LearningResult(learner.rewards, learner.process, learning, walk)


@dataclass(frozen=True, eq=False)
class _Learner:
    objective: Objective
    settings: LearningSettings
    rng: np.random.Generator

    @cached_property
    def rewards(self) -> MoveRewards:
        """A move earns the places that it comes near to, less those that the segment before was near."""
        objective = self.objective
        road_m = objective.road_reward_m[objective.search_graph.turns.after]
        places = objective.places_entered @ objective.places.value
        return MoveRewards(objective.turn_reward_m / objective.scale_m, road_m / objective.scale_m, places)

    @cached_property
    def process(self) -> Process:
        graph, turns = self.objective.search_graph, self.objective.search_graph.turns
        discount = self.settings.discount ** (np.maximum(graph.length_m[turns.after], 1.0) / DISCOUNT_M)
        return Process(
            turns.before, turns.after, self.rewards.total, discount, np.zeros(graph.size, dtype=bool)
        )

    def learn_ahead(self, route: "ReadOut", progress: Progress) -> Floats:
        """Q for the turns that the route can still take soon, on the rewards that it has left."""
        graph, turns = self.objective.search_graph, self.objective.search_graph.turns
        limit = graph.budget.limit
        horizon = limit / STRETCHES + _LOOK_AHEAD_M * limit / graph.budget.length_m
        away = dijkstra(graph.matrix, indices=route.walk[-1], limit=horizon)
        fits = route.spent + away + route.to_go.remaining[-1] <= limit
        rows = np.flatnonzero(fits[turns.before] & fits[turns.after])
        q = np.full(len(turns), -np.inf)
        if len(rows):
            states, ends = np.unique(
                np.concatenate([turns.before[rows], turns.after[rows]]), return_inverse=True
            )
            reward, discount = self._rewards_left(route)[rows], self.process.discount[rows]
            process = Process(
                ends[: len(rows)], ends[len(rows) :], reward, discount, np.zeros(len(states), dtype=bool)
            )
            settings = replace(self.settings, r2_threshold=min(self.settings.r2_threshold, _AHEAD_R2))
            q[rows] = learn_q(process, settings, self.rng, progress=progress).q
        return q

    def _rewards_left(self, route: "ReadOut") -> Floats:
        objective, after = self.objective, self.objective.search_graph.turns.after
        penalties, value = objective.rewards.scheme.shape, objective.places.value.copy()
        value[objective.places.items[route.walk].indices] = 0
        repeat = -penalties.repeat_penalty * objective.search_graph.length_m[after] / objective.scale_m
        crossing = penalties.extra_loop_penalty_m * route.closes_a_loop(after) / objective.scale_m
        road = np.where(route.repeats(after), repeat, self.rewards.road - crossing)
        return np.asarray(self.rewards.turn + road + objective.places_entered @ value)


class ReadOut:
    """Follows Q among unused roads that leave enough budget to finish, and else heads for the end."""

    def __init__(self, objective: Objective, to_go: CostToGo) -> None:
        graph, arrays = to_go.search_graph, to_go.search_graph.network.arrays
        self.to_go, self.spent, self._stage = to_go, 0.0, 0
        self.walk: Walk = [to_go.depot_exit.source]
        self._shuns_loops = objective.rewards.scheme.shape.extra_loop_penalty_m > 0
        no_roads = np.full(graph.size - graph.road_count, -1)
        self._road = np.concatenate([road_of(graph.first_road), no_roads])
        self._node = np.concatenate([arrays.head[graph.last_road], no_roads])
        # One spare entry each, which the depot exits' -1 reads.
        self._road_used = np.zeros(len(arrays.lines) + 1, dtype=bool)
        self._node_passed = np.zeros(len(arrays.node_ids) + 1, dtype=bool)

    @property
    def has_arrived(self) -> bool:
        return self.walk[-1] == self.to_go.depot_exit.sink

    def repeats(self, segments: Ints) -> Bools:
        return np.asarray(self._road_used[self._road[segments]])

    def closes_a_loop(self, segments: Ints) -> Bools:
        return np.asarray(self._node_passed[self._node[segments]])

    def follow(self, q: Floats, until: float = np.inf) -> "ReadOut":
        to_go, graph = self.to_go, self.to_go.search_graph
        while not self.has_arrived and self.spent < until:
            rows = graph.turns_from(self.walk[-1])
            after = graph.turns.after[rows]
            fits = (
                self.spent + graph.turn_use[rows] + to_go.remaining[self._stage][after] <= graph.budget.limit
            )
            is_fresh = ~self.repeats(after) & ~(self._shuns_loops & self.closes_a_loop(after))
            rows = rows[fits & is_fresh & (after < graph.road_count)]
            self._take(
                int(rows[q[rows].argmax()]) if len(rows) else to_go.next_turn(self.walk[-1], self._stage)
            )
        return self

    def _take(self, turn: int) -> None:
        graph = self.to_go.search_graph
        segment = int(graph.turns.after[turn])
        self.walk.append(segment)
        self.spent += graph.turn_use[turn]
        self._stage = self.to_go.stage_after(self._stage, segment)
        parts = slice(*graph.part_starts[segment : segment + 2])
        self._road_used[road_of(graph.parts.after[parts])] = True
        if segment < graph.road_count and self._node[segment] != graph.constraints.end:
            self._node_passed[self._node[segment]] = True
