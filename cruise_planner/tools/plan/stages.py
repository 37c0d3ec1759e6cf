"""The plan at each stage of the search, so that a planner can see routes early and keep them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle
from threading import Event

import pandas as pd

from cruise_planner.design.schemes.scheme_file import PLANNING_PRESETS
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import COLOURS
from cruise_planner.progress import Progress, Watcher
from cruise_planner.routing.matching.match import Match
from cruise_planner.tools.area_plan import plan_of
from cruise_planner.tools.plan.design import Design
from cruise_planner.tools.plan.designed import Designed
from cruise_planner.tools.plan.layers import call_layers, learning_layers
from cruise_planner.tools.score.steps import METHOD
from cruise_planner.tools.scored_routes import Evaluator, ScoredRoute, routes_layer, scored_layers
from cruise_planner.transit.line import Role
from cruise_planner.transit.line_layers import Layers

OnPlan = Callable[[Plan], None]

_SEARCH_PER_SHOWING = 3.0  # so showing the stages takes at most a quarter of the time


@dataclass(frozen=True, eq=False)
class Stage:
    """The routes of a design as they are at one moment."""

    designed: list[Designed]

    def routes(self, today: Sequence[Match]) -> list[ScoredRoute]:
        """Then their opposites, and then today's lines, which the first scheme scores."""
        numbered, first = list(enumerate(self.designed, 1)), self.designed[0].best
        return [
            *(replace(one.best, number=str(number)) for number, one in numbered),
            *(replace(one.opposite, number=str(number)) for number, one in numbered if one.opposite),
            *(
                ScoredRoute(METHOD, match.route, first.rewards, first.budget_m, role=Role.TODAY, match=match)
                for match in today
            ),
        ]


class Stages:
    """Follows a design, and makes plans of it. It is the search's watcher, so that `stop` can end that."""

    def __init__(
        self,
        design: Design,
        today: Sequence[Match],
        notes: Sequence[str],
        watcher: Watcher | None,
        on_plan: OnPlan | None,
        stop: Event | None,
    ) -> None:
        self._design, self._today, self._notes = design, today, notes
        self._watcher, self._on_plan, self._stop = watcher, on_plan, stop
        self._evaluator = Evaluator(design.anchored.area, design.anchored.calls)
        self._latest: Stage | None = None  # where they are shown, the last that was
        self._next_showing = 0.0

    def show(self, fraction: float, stage: str) -> None:
        if self._watcher is not None:
            self._watcher.show(fraction, stage)

    def is_cancelled(self) -> bool:
        return self.is_stopped or (self._watcher is not None and self._watcher.is_cancelled())

    @property
    def is_stopped(self) -> bool:
        """Not before there is something to keep."""
        return self._latest is not None and self._stop is not None and self._stop.is_set()

    def take(self, progress: Progress, *, is_last: bool = False) -> None:
        """The design as it is now."""
        if (since := time.monotonic()) < self._next_showing and not is_last:
            return
        stage = Stage(self._design.routes)
        if self._on_plan is not None and not (self._latest and _is_same(stage, self._latest)):
            self._on_plan(self._plan(stage, progress, None, ()))
        if self._design.is_complete:
            self._next_showing = time.monotonic() + _SEARCH_PER_SHOWING * (time.monotonic() - since)
            self._latest = stage

    def plan(self, progress: Progress, more: Layers, notes: Sequence[str]) -> Plan:
        """The whole plan of the latest stage. Whoever keeps a sketch should not wait for it to be learned."""
        design, area = self._design, self._design.anchored.area
        stage = self._latest or Stage(design.routes)
        lessons = [(one.rank, one.learned) for one in stage.designed if one.learned]
        if len(lessons) < len(stage.designed):
            return self._plan(stage, progress, more, notes)
        routes = [lesson.scored for _, lesson in lessons]
        learned = {"learned_routes": routes_layer(area, routes).assign(colour=_colours(routes))}
        firsts = [(lesson.objective, lesson.result) for rank, lesson in lessons if not rank]
        learned |= learning_layers(firsts, design.request, area.frame)
        return self._plan(stage, progress, learned | more, notes)

    def _plan(self, stage: Stage, progress: Progress, more: Layers | None, notes: Sequence[str]) -> Plan:
        """With no `more` layers, it has no maps either."""
        design, routes, notes = self._design, stage.routes(self._today), [*self._notes, *notes]
        for number, one in enumerate(stage.designed, 1):
            notes += one.notes(number, design.request, design.anchored.area.service)
        evaluation = self._evaluator.evaluate(routes, progress.part(0, 0.7))
        layers, last_notes = scored_layers(
            evaluation, routes, progress.part(0.7, 1), has_maps=more is not None
        )
        _link(layers["routes"], stage.designed)
        layers["routes"]["colour"] = _colours(routes)
        layers |= call_layers(design.anchored, design.problems[0].search_graph.facing, notes) | (more or {})
        return plan_of("plan", evaluation.area, layers, [*notes, *last_notes])


def _is_same(stage: Stage, other: Stage) -> bool:
    pairs = zip(stage.designed, other.designed, strict=True)
    return all(one.best is two.best and one.opposite is two.opposite for one, two in pairs)


def _colours(routes: Sequence[ScoredRoute]) -> list[str]:
    """A preset's first route has the same colour in every run. The others take those that are left."""
    names = [one.rewards.scheme.name for one in routes]
    own = {
        names.index(name): colour
        for name, colour in zip(PLANNING_PRESETS, COLOURS, strict=False)
        if name in names
    }
    left = chain((colour for colour in COLOURS if colour not in own.values()), cycle(COLOURS))
    return [own.get(row) or next(left) for row in range(len(routes))]


def _link(routes: pd.DataFrame, designed: Sequence[Designed]) -> None:
    """Adds the columns that tie the opposites to their routes, and any bounds."""
    if reversible := [number for number, one in enumerate(designed, 1) if one.opposite]:
        opposite_of = dict(enumerate(reversible, len(designed) + 1))
        routes["opposite_of"] = routes["route_id"].map(opposite_of).astype("Int64")
    if bounds := {number: one.bound for number, one in enumerate(designed, 1) if one.bound is not None}:
        routes["score_bound"] = routes["route_id"].map(bounds)
