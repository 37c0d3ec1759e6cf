"""The `best` method: the learned route and the beam's start rounds of annealing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cruise_planner.network.course import Walk
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.rewards.objective import Objective
from cruise_planner.routing.annealing import Schedule, anneal
from cruise_planner.routing.beam import beam_search
from cruise_planner.routing.homeward import Homeward
from cruise_planner.routing.legs import Legs
from cruise_planner.routing.moves import Moves
from cruise_planner.routing.tables import Tables
from cruise_planner.routing.waypoints import Terrain


@dataclass(frozen=True)
class Round:
    """Anneals the best few distinct routes so far, over one set of waypoints."""

    routes: int
    runs: int
    waypoints: int
    schedule: Schedule
    is_local: bool  # waypoints near those routes, or anywhere on the course
    reach: float
    likeness: float = 0.5


@dataclass(frozen=True)
class SearchPlan:
    beam_width: int
    rounds: tuple[Round, ...]


def _wide(routes: int, waypoints: int, steps: int) -> Round:
    return Round(routes, routes, waypoints, Schedule(steps, 0.02, 0.003), is_local=False, reach=0.35)


def _close(routes: int, waypoints: int, steps: int) -> Round:
    return Round(routes, routes, waypoints, Schedule(steps, 0.006, 0.0007), is_local=True, reach=0.2)


SEARCH_PLANS = {
    "quick": SearchPlan(20, (_wide(2, 120, 8_000), _close(1, 120, 10_000))),
    "normal": SearchPlan(
        60, (_wide(5, 300, 20_000), _close(2, 250, 25_000), _close(1, 250, 30_000), _close(1, 250, 30_000))
    ),
    "thorough": SearchPlan(
        300, (*[_wide(8, 500, 60_000), _close(4, 400, 60_000)] * 3, *[_close(2, 400, 60_000)] * 4)
    ),
}


@dataclass(frozen=True)
class _Found:
    score: float
    walk: Walk
    via_at: dict[int, int] = field(default_factory=dict)


def search(
    objective: Objective,
    homes: Sequence[Homeward],
    starts: Sequence[Walk],
    plan: SearchPlan,
    rng: np.random.Generator,
    *,
    on_better: Callable[[Walk], None] = lambda _: None,
    progress: Progress = UNWATCHED,
) -> Walk:
    """Never scores below the best of `starts`, whose via points must come in the order of `homes`."""
    state = _Search(objective, homes, rng, on_better, progress)
    for walk in (*starts, *(home.shortest_walk() for home in homes)):
        state.add_start(walk)
    for index, home in enumerate(homes):
        part = progress.part(0.1 * index / len(homes), 0.1 * (index + 1) / len(homes))
        width = max(2 * plan.beam_width // max(len(homes), 2), 1)
        for walk in _distinct(
            beam_search(state.tables, home, width, state.worth / state.tables.limit, part), 2
        ):
            state.add_start(walk)
    marks = 0.1 + 0.9 * np.cumsum([0, *(r.runs * r.schedule.steps for r in plan.rounds)]) / max(
        sum(r.runs * r.schedule.steps for r in plan.rounds), 1
    )
    for index, this_round in enumerate(plan.rounds):
        state.run(this_round, progress.part(marks[index], marks[index + 1]))
    return state.found[0].walk


class _Search:
    def __init__(
        self,
        objective: Objective,
        homes: Sequence[Homeward],
        rng: np.random.Generator,
        on_better: Callable[[Walk], None],
        progress: Progress,
    ) -> None:
        self.objective, self.rng, self.on_better = objective, rng, on_better
        self.homes = {home.gate.source: home for home in homes}
        self.tables = Tables(objective, progress)
        self.found: list[_Found] = []
        self.worth = 1e-9
        self.terrain = Terrain(objective)
        self.graph = self.terrain.leg_graph()

    def add_start(self, walk: Walk) -> None:
        home, stage, via_at = self.homes[walk[0]], 0, {}
        for position, segment in enumerate(walk):
            if home.stage_after(stage, segment) > stage:
                via_at[position] = home.via_order[stage]
                stage += 1
        self._add(walk, via_at)

    def _add(self, walk: Walk, via_at: dict[int, int]) -> None:
        objective = self.objective
        found = _Found(objective.score(walk), walk, via_at)
        if not self.found or found.score > self.found[0].score:
            self.on_better(walk)
        self.found = sorted([*self.found, found], key=lambda f: -f.score)
        places = objective.places.value[np.unique(objective.places.items[walk].indices)].sum()
        self.worth = max(
            self.worth, places + 0.5 * np.abs(objective.road_reward_m[walk]).sum() / objective.scale_m
        )

    def run(self, this_round: Round, progress: Progress) -> None:
        walks = _distinct([found.walk for found in self.found], this_round.routes, this_round.likeness)
        chosen = [next(found for found in self.found if found.walk is walk) for walk in walks]
        legs = Legs(self.tables, self.graph, self.tables.limit * this_round.reach, progress)
        starts = [legs.waypoints_of(found.walk, found.via_at) for found in chosen]
        for segment in self.terrain.sample(
            this_round.waypoints, walks if this_round.is_local else [], self.rng
        ):
            legs.waypoint(segment)
        moves = Moves(legs, self.terrain.xy, self.terrain.opposite, starts)
        for index, part in progress.each(range(this_round.runs)):
            if waypoints := anneal(
                moves, starts[index % len(starts)], this_round.schedule, self.worth, self.rng, part
            ):
                self._add(*legs.walk_of(waypoints))


def _distinct(walks: Sequence[Walk], count: int, likeness: float = 0.5) -> list[Walk]:
    """The first few walks that each differ clearly from those before."""
    kept: list[Walk] = []
    for walk in walks:
        if len(kept) < count and all(
            len({*walk} & {*other}) < likeness * len({*walk} | {*other}) for other in kept
        ):
            kept.append(walk)
    return kept
