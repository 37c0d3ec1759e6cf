"""Designs one route of a scheme that rewards the minutes saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cruise_planner.design.riders.route import RiderDesign, Service
from cruise_planner.design.riders.search import TripSearch
from cruise_planner.design.score import Rewards
from cruise_planner.network.route import Route
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import Walk
from cruise_planner.tools.plan.designed import (
    SKETCH_ROUNDS,
    Designed,
    Learned,
    improving_stage,
    learning_stage,
)
from cruise_planner.tools.plan.problem import Anchored, RouteProblem
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.scored_routes import ScoredRoute
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.line import Line, runs_of


@dataclass(eq=False)
class TripDesigner:
    """Each step is taken once, and in the same order whatever is asked for first."""

    request: PlanRequest
    anchored: Anchored
    rank: int
    problem: RouteProblem
    rewards: Rewards
    show: Callable[[int, ScoredRoute], None] | None = None
    others: Sequence[Line] = ()  # the proposal's other lines
    earlier: Designed | None = None  # this route, as it was designed before the others
    _search: TripSearch | None = field(default=None, init=False)
    _learned: tuple[Learned, Service] | None = field(default=None, init=False)

    def sketch(self, progress: Progress) -> Designed:
        found = self._played(SKETCH_ROUNDS, progress.part(0, 0.8)).found(1)
        return self._designed(self._design.serve(found, progress.part(0.8, 1))[0])

    def prepare(self, progress: Progress) -> None:
        """All that needs no other scheme's route."""
        if not self.request.improves:
            self._learn(progress)
        elif self._learned is None:
            search = self._played(SKETCH_ROUNDS, progress.part(0, 0.4))
            search.add(self._learn(progress.part(0.4, 0.6))[0].result.walk)
            self._played(np.inf, progress.part(0.6, 1))

    def finish(self, rivals: Sequence[Designed], progress: Progress) -> Designed:
        """The other schemes' routes are starts too. Those with a line are timed, so that none saves more."""
        self.prepare(progress.part(0, 0.6))
        design, (learned, best) = self._design, self._learn(progress.part(0.6, 0.6))
        if self.request.improves:
            search, earlier = self._played(0, progress.part(0.6, 0.6)), list(filter(None, [self.earlier]))
            progress = progress.part(0.6, 1, improving_stage(self.rewards.scheme.name))
            search.take_up([one.walk for one in (*rivals, *earlier)], progress.part(0, 0.4))
            finalists = [best, *design.finalists(search, progress.part(0.4, 1))]
            finalists += [
                design.timed([one.best.line], one.walk, design.fleets[0]) for one in rivals if one.best.line
            ]
            for one in earlier:
                fleet = replace(design.fleets[0], both_ways=one.opposite is not None)
                finalists.append(design.timed(lines_of(one), one.walk, fleet))
            best = max(finalists, key=lambda service: service.saved_min)
        self._search = None  # it is large, and refers back to this
        return self._designed(best).having(learned)

    @cached_property
    def _design(self) -> RiderDesign:
        area, graph = self.anchored.area, self.problem.search_graph
        times = area.zone_times.with_runs([run for _, run in runs_of(self.others, area.service)])
        rewards = replace(self.rewards, scope=graph.roads)
        return RiderDesign(
            area, times, graph, self.problem.costs_to_go, self.anchored.calls, self._fleets(), rewards
        )

    def _fleets(self) -> list[Fleet]:
        """With two buses or more, a loop may run both ways unasked, unless a stretch has a direction."""
        fleet, trip = self.problem.fleet, self.anchored.trip
        may_split = trip.is_loop and (fleet.buses or 0) > 1 and not fleet.both_ways and not trip.kept
        return [fleet, *[replace(fleet, both_ways=True)] * may_split]

    def _played(self, rounds: float, progress: Progress) -> TripSearch:
        """The search, after at least so many rounds, or at its end."""
        progress = progress.part(0, 1, improving_stage(self.rewards.scheme.name))
        if self._search is None:
            effort = "quick" if self.earlier else self.request.effort
            self._search = self._design.search(effort, self.request.seed, progress.part(0, 0.3), self._show)
        self._search.play_on(progress.part(0.3, 1), rounds)
        return self._search

    def _learn(self, progress: Progress) -> tuple[Learned, Service]:
        if self._learned is None:
            request, design, search = self.request, self._design, self._played(0, progress.part(0, 0))
            progress = progress.part(0, 1, learning_stage(self.rewards.scheme.name))
            objective, result = design.learn(search, request.learning_settings(), request.seed, progress)
            (service,) = design.serve([(result.walk, design.fleets[0])], progress.part(1, 1))
            scored = replace(self._scored(service, 0), method="learned", learned_score=service.saved_min)
            self._learned = Learned(objective, result, scored), service
        return self._learned

    def _designed(self, service: Service) -> Designed:
        opposite = replace(self._scored(service, 1), method="opposite") if len(service.lines) > 1 else None
        return Designed(self.rank, self.problem, self._scored(service, 0), service.walk, opposite=opposite)

    def _scored(self, service: Service, at: int) -> ScoredRoute:
        line = service.lines[at]
        return replace(self._plain(line.route), role=line.role, line=line, saved_min=service.saved_min)

    def _plain(self, route: Route) -> ScoredRoute:
        method = "best" if self.request.improves else "learned"
        return ScoredRoute(method, route, self._design.rewards, self._design.graph.budget.length_m)

    def _show(self, walk: Walk) -> None:
        if self.show:
            self.show(self.rank, self._plain(self._design.graph.route(walk)))


def lines_of(one: Designed) -> list[Line]:
    return [scored.line for scored in (one.best, one.opposite) if scored and scored.line]
