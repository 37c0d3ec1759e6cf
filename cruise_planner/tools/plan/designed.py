"""One route of one scheme, and what the planner should know about it."""

from dataclasses import dataclass, replace

from cruise_planner.design.learned import LearningResult
from cruise_planner.design.objective import Objective
from cruise_planner.language import tr
from cruise_planner.routing.search_graph import Walk
from cruise_planner.tools.plan.problem import RouteProblem
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.scored_routes import ScoredRoute
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Units

SKETCH_ROUNDS = 2  # of the search, before a route is first shown
_PROVEN_GAP = 1e-5


@dataclass(frozen=True, eq=False)
class Learned:
    """What Q-learning made of a scheme, before any search."""

    objective: Objective
    result: LearningResult
    scored: ScoredRoute


@dataclass(frozen=True, eq=False)
class Designed:
    rank: int  # among the scheme's routes
    problem: RouteProblem
    best: ScoredRoute
    walk: Walk
    learned: Learned | None = None  # a sketch comes before it
    bound: float | None = None  # what the exact method proved no route can beat
    opposite: ScoredRoute | None = None

    @property
    def scheme(self) -> str:
        return self.best.rewards.scheme.name

    def having(self, learned: Learned) -> "Designed":
        best = replace(self.best, learned_score=learned.scored.learned_score)
        return replace(self, best=best, learned=learned)

    def notes(self, number: int, request: PlanRequest, service: ServiceSettings) -> list[str]:
        graph, rewards, best, back = self.problem.search_graph, self.best.rewards, self.best, self.opposite
        gap = (self.bound or 0) - best.score.total
        is_faulty = {
            tr("{route}: no places with any weight lie near the roads in reach, so none shaped it."): (
                rewards.scheme.places.weight and not rewards.band_score.any()
            ),
            tr("{route}: no route within the budget saves anybody time."): best.saved_min == 0,
            tr("{route}: learning reached its episode limit before it converged."): (
                self.learned and not self.learned.result.learning.converged
            ),
            tr("{route}: the paper's walk ran out of new segments before it got back."): (
                self.walk[-1] < graph.road_count
            ),
            tr("{route}: the paper's walk is {length} long, which is past the budget."): (
                best.method == "paper" and graph.use_of(self.walk) > graph.budget.limit
            ),
            tr("{route}: the exact solver ran out of time. A better route may score {gap:.3f} more."): (
                self.bound is not None and gap > _PROVEN_GAP
            ),
            tr("{route}: proven to be the best there is."): self.bound is not None and gap <= _PROVEN_GAP,
            tr("{route} has no opposite direction: one-way streets allow none that is like it."): (
                request.both_directions and back is None
            ),
            tr("{route}: its opposite direction is over the budget, because of one-way streets."): (
                back and not request.buses and back.route.use_of(graph.budget) > graph.budget.limit
            ),
            tr("{route}: its opposite direction is longer, so its buses come less often than you asked."): (
                back and back.line and (back.line.headway_min or 0) > service.peak_headway_min
            ),
        }
        values = {
            "route": tr("Route {number} ({scheme})").format(number=number, scheme=self.scheme),
            "length": Units(service.units).long(best.route.length_m, 1),
            "gap": gap,
        }
        return [text.format(**values) for text, holds in is_faulty.items() if holds]


def learning_stage(scheme: str) -> str:
    return tr("Learning: {scheme}").format(scheme=scheme)


def improving_stage(scheme: str) -> str:
    return tr("Improving: {scheme}").format(scheme=scheme)
