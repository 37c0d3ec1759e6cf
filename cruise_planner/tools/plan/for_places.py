"""Designs one route of a scheme that rewards places and roads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cruise_planner.design.exact import SECONDS_BY_EFFORT, solve_exactly
from cruise_planner.design.learned import LearningResult, learn_route
from cruise_planner.design.objective import Objective
from cruise_planner.design.paper import learn_as_published
from cruise_planner.design.score import Rewards
from cruise_planner.design.search import SEARCH_PLANS, Search
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import Walk
from cruise_planner.tools.plan.designed import (
    SKETCH_ROUNDS,
    Designed,
    Learned,
    improving_stage,
    learning_stage,
)
from cruise_planner.tools.plan.problem import RouteProblem
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.scored_routes import ScoredRoute


@dataclass(frozen=True, eq=False)
class Outcome:
    """Small enough to come back from another process."""

    walk: Walk
    result: LearningResult
    bound: float | None = None


@dataclass(eq=False)
class PlaceDesigner:
    request: PlanRequest
    rank: int
    problem: RouteProblem
    rewards: Rewards
    show: Callable[[int, ScoredRoute], None] | None = None

    @cached_property
    def objective(self) -> Objective:
        graph = self.problem.search_graph
        return Objective(graph, replace(self.rewards, scope=graph.roads))

    def sketch(self, progress: Progress) -> Designed:
        """The first rounds of the search, which `solve` goes on from."""
        self._search.play_on(progress.part(0, 1, improving_stage(self.rewards.scheme.name)), SKETCH_ROUNDS)
        return Designed(self.rank, self.problem, self.scored(self._search.best), self._search.best)

    def solve(self, progress: Progress) -> Outcome:
        request, objective = self.request, self.objective
        if not request.improves:
            result = self._learn(progress)
            return Outcome(result.walk, result)
        self._search.play_on(progress.part(0, 0.25, improving_stage(self.rewards.scheme.name)), SKETCH_ROUNDS)
        result = self._learn(progress.part(0.25, 0.4))
        self._search.add(result.walk)
        walk = self._search.finish(progress.part(0.4, 1, improving_stage(self.rewards.scheme.name)))
        del self._search  # its memory
        if request.method != "exact":
            return Outcome(walk, result)
        solving = progress.part(1, 1, tr("Solving exactly"))
        solution = solve_exactly(objective, SECONDS_BY_EFFORT[request.effort], solving)
        return Outcome(max(walk, solution.walk or walk, key=objective.score), result, solution.bound)

    def designed(self, outcome: Outcome) -> Designed:
        designed = Designed(
            self.rank, self.problem, self.scored(outcome.walk), outcome.walk, bound=outcome.bound
        )
        return designed.having(self.learned_from(outcome.result))

    def learned_from(self, result: LearningResult) -> Learned:
        scored = self.scored(result.walk)
        method = "paper" if self.request.method == "paper" else "learned"
        return Learned(
            self.objective, result, replace(scored, method=method, learned_score=scored.score.total)
        )

    def scored(self, walk: Walk) -> ScoredRoute:
        objective = self.objective
        return ScoredRoute(
            self.request.method, objective.search_graph.route(walk), objective.rewards, objective.scale_m
        )

    @cached_property
    def _search(self) -> Search:
        plan, rng = SEARCH_PLANS[self.request.effort], np.random.default_rng([self.request.seed, 1])
        return Search(self.objective, self.problem.costs_to_go, plan, rng, self._show)

    def _show(self, walk: Walk) -> None:
        if self.show:
            self.show(self.rank, self.scored(walk))

    def _learn(self, progress: Progress) -> LearningResult:
        request, costs_to_go = self.request, self.problem.costs_to_go
        settings, rng = request.learning_settings(), np.random.default_rng([request.seed, 0])
        progress = progress.part(0, 1, learning_stage(self.rewards.scheme.name))
        if request.method == "paper":
            return learn_as_published(self.objective, costs_to_go[0].depot_exit, settings, rng, progress)
        return learn_route(self.objective, costs_to_go, settings, rng, progress)
