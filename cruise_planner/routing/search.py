"""The `best` method: the learned route and the beam's start rounds of annealing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from cruise_planner.arrays import Floats
from cruise_planner.network.course import Walk
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.rewards.objective import Objective
from cruise_planner.routing.annealing import Schedule, anneal
from cruise_planner.routing.beam import beam_search
from cruise_planner.routing.homeward import Homeward
from cruise_planner.routing.legs import Legs
from cruise_planner.routing.moves import Moves
from cruise_planner.routing.tables import Tables


@dataclass(frozen=True)
class Round:
    """Anneals the best few distinct routes so far, over one set of waypoints."""

    routes: int
    waypoints: int
    schedule: Schedule
    is_local: bool  # waypoints near those routes, or anywhere on the course


@dataclass(frozen=True)
class SearchPlan:
    beam_width: int
    rounds: tuple[Round, ...]


def _wide(routes: int, waypoints: int, steps: int) -> Round:
    return Round(routes, waypoints, Schedule(steps, 0.02, 0.003), is_local=False)


def _close(routes: int, waypoints: int, steps: int) -> Round:
    return Round(routes, waypoints, Schedule(steps, 0.006, 0.0007), is_local=True)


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
    marks = 0.1 + 0.9 * np.cumsum([0, *(r.routes * r.schedule.steps for r in plan.rounds)]) / max(
        sum(r.routes * r.schedule.steps for r in plan.rounds), 1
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
        course = objective.course
        layout = course.network.layout
        start, end = layout.xy_at(course.first_road, 0.0), layout.xy_at(course.last_road ^ 1, 0.0)
        depot = layout.xy_at(np.flatnonzero(layout.tail == course.trip.start)[:1], 0.0)
        terminus = layout.xy_at(np.flatnonzero(layout.tail == course.trip.end)[:1], 0.0)
        self.xy = np.vstack([(start + end) / 2, *[depot, terminus] * len(course.gates)])
        self.opposite = [
            *KDTree(np.hstack([start, end])).query(np.hstack([end, start]))[1].tolist(),
            *range(course.road_count, course.size),
        ]
        self.graph = self._leg_graph()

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

    def _leg_graph(self) -> csr_array:
        objective, course = self.objective, self.objective.course
        per_metre = objective.road_reward_m / np.maximum(course.length_m, 1e-9)
        price = max(np.quantile(per_metre[: course.road_count], 0.98), 0) + 0.4
        use_per_m = course.budget.limit / course.budget.length_m
        cost = (
            course.turn_use * np.maximum(price - per_metre[course.turns.after], 0.1)
            - np.minimum(objective.turn_reward_m, 0) * use_per_m
        )
        typical = price - np.quantile(per_metre[: course.road_count], 0.85)
        return weighted_graph(course.turns.before, course.turns.after, cost / typical, course.size)

    def run(self, this_round: Round, progress: Progress) -> None:
        walks = _distinct([f.walk for f in self.found], this_round.routes)
        chosen = [next(f for f in self.found if f.walk is walk) for walk in walks]
        reach = self.tables.limit * (0.3 if this_round.is_local else 0.5)
        legs = Legs(self.tables, self.graph, reach, progress)
        starts = [legs.waypoints_of(f.walk, f.via_at) for f in chosen]
        weights = self._weights(walks if this_round.is_local else [])
        picks = np.argsort(self.rng.standard_exponential(len(weights)) / weights)
        for segment in picks[: this_round.waypoints // 2].tolist():
            legs.waypoint(segment)
            legs.waypoint(self.opposite[segment])
        moves = Moves(legs, self.xy, self.opposite)
        for index in range(this_round.routes):
            part = progress.part(index / this_round.routes, (index + 1) / this_round.routes)
            _, waypoints = anneal(
                moves, starts[index % len(starts)], this_round.schedule, self.worth, self.rng, part
            )
            self._add(*legs.walk_of(waypoints))

    def _weights(self, walks: list[Walk]) -> Floats:
        objective, course = self.objective, self.objective.course
        count = course.road_count
        places = objective.places.per_segment[:count]
        roads = np.maximum(objective.road_reward_m[:count], 0) / objective.scale_m
        appeal = np.sqrt(places + roads)
        weights = (appeal + 0.1 * appeal.mean() + 1e-12) * np.sqrt(course.length_m[:count] + 1)
        if walks:
            away_m = KDTree(self.xy[np.concatenate(walks)]).query(self.xy[:count])[0]
            weights *= np.exp(-np.minimum(away_m / (0.02 * objective.scale_m), 30))
        return weights


def _distinct(walks: Sequence[Walk], count: int) -> list[Walk]:
    """The first few walks that each differ clearly from those before."""
    kept: list[Walk] = []
    for walk in walks:
        if len(kept) < count and all(
            len({*walk} & {*other}) < 0.5 * len({*walk} | {*other}) for other in kept
        ):
            kept.append(walk)
    return kept
