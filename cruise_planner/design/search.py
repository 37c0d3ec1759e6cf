"""The `best` method: rounds of annealing, each over fresh waypoints, until they stop gaining."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.design.annealing import Chains, Schedule, Worth
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.dog_legs import straightened
from cruise_planner.design.leg_values import LegValues
from cruise_planner.design.legs import Legs
from cruise_planner.design.objective import Objective
from cruise_planner.design.starts import starts_from
from cruise_planner.design.waypoint_sampler import WaypointSampler
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.search_graph import Walk

_SMALL = 5  # segments for each waypoint
_SEGMENTS, _MORE_WAYPOINTS = (3000, 12_000), (1.0, 1.55)
_GAIN = 0.001  # of a route's worth: less does not prolong the search
_FOR_PLAINNESS = 0.005  # of its score, what the best route gives up to lose its dog-legs
_TURNING_POINTS = 16  # that stand for a route from elsewhere
_FRESH = 0.6  # of the chains of a round that explores
_SCORED = 6  # the bits are rounded, so this many of a round's best routes are scored in full


@dataclass(frozen=True)
class Round:
    """Anneals the best few distinct routes so far, over one fresh set of waypoints."""

    routes: int
    likeness: float  # routes that share this much of their segments count as one
    waypoints: int
    chains: int
    schedule: Schedule
    place_words: int
    # As shares of the budget:
    reach: float  # of one leg
    near: float  # how close to the routes the waypoints lie. With 0 they lie everywhere
    seed_routes: int = 0  # with any, it also starts afresh


EXPLORE = Round(4, 0.5, 130, 72, Schedule(30, 0.025, 0.003), 24, 0.45, 0.0, seed_routes=10)
RESHAPE = Round(6, 0.55, 120, 72, Schedule(30, 0.02, 0.0015), 32, 0.35, 0.025)
REROUTE = replace(RESHAPE, reach=0.45, near=0.06)
POLISH = Round(3, 0.8, 120, 72, Schedule(30, 0.006, 0.001), 48, 0.25, 0.015)


@dataclass(frozen=True)
class SearchPlan:
    """Effort is a count of rounds, so a seed always gives the same route."""

    rounds: tuple[Round, ...]  # played over and over
    patience: int  # rounds without gain that end the search. Every third gain adds one
    most_rounds: int


SEARCH_PLANS = {
    "quick": SearchPlan((EXPLORE, RESHAPE, POLISH), 2, 3),
    "normal": SearchPlan((EXPLORE, REROUTE, POLISH, EXPLORE, RESHAPE, POLISH, REROUTE, POLISH), 5, 14),
    "thorough": SearchPlan((EXPLORE, REROUTE, RESHAPE, POLISH), 24, 100),
}


@dataclass(frozen=True, eq=False)
class _Found:
    value: float
    walk: Walk
    turning_points: list[int]  # the cheapest legs between them retrace it
    segments: frozenset[int]


class Search:
    def __init__(
        self,
        objective: Objective,
        costs_to_go: Sequence[CostToGo],
        plan: SearchPlan,
        rng: np.random.Generator,
        on_better: Callable[[Walk], None] = lambda _: None,
        sampler: WaypointSampler | None = None,
    ) -> None:
        self._objective, self._plan, self._rng, self._on_better = objective, plan, rng, on_better
        self._sampler = sampler or WaypointSampler(objective, costs_to_go)
        self._found: list[_Found] = []  # the best first
        self._worth, self._best_start = Worth(0.0, 0.0), -np.inf
        self.played = self._idle = self._gains = 0
        for to_go in costs_to_go:
            self.add(to_go.shortest_walk())
        self._set_scale()

    @property
    def best(self) -> Walk:
        return self._found[0].walk

    @property
    def is_done(self) -> bool:
        return self._idle >= self._plan.patience + self._gains // 3 or self.played >= self._plan.most_rounds

    def add(self, walk: Walk) -> float:
        """A route to start from, at any time. The next round takes it up. Returns its value."""
        turning_points = walk[:: len(walk) // _TURNING_POINTS + 1]
        start = _Found(self._scores([walk])[0], walk, turning_points, frozenset(walk))
        self._best_start = max(self._best_start, start.value)
        self._keep(start)
        return start.value

    def play(self, progress: Progress) -> None:
        """One round."""
        before, this = self._found[0].value, self._plan.rounds[self.played % len(self._plan.rounds)]
        self._anneal(this, progress)
        self.played += 1
        if self.played == 1 or self._found[0].value > before:
            self._on_better(self.best)
        if self._found[0].value > before + _GAIN * self._worth.scale:
            self._gains, self._idle = self._gains + 1, 0
        else:
            # In a small area, one round sees about all that there is.
            self._idle += 1 + (self._objective.search_graph.size < _SMALL * this.waypoints)

    def play_on(self, progress: Progress, rounds: float = np.inf) -> None:
        """To the end, or until it has played so many rounds."""
        while not self.is_done and self.played < rounds:
            # The end is not known ahead, so the bar nears it ever more slowly.
            self.play(progress.part(1 - 0.8**self.played, 1 - 0.8 ** (self.played + 1)))

    def finish(self, progress: Progress) -> Walk:
        self.play_on(progress)
        least = max(self._found[0].value - _FOR_PLAINNESS * abs(self._found[0].value), self._best_start)
        return straightened(self._objective, self.best, least)

    def _anneal(self, this: Round, progress: Progress) -> None:
        graph, sampler, rng = self._objective.search_graph, self._sampler, self._rng
        chosen = unlike(self._found, this.routes, this.likeness)
        seeds = sampler.seed_routes(this.seed_routes, rng)
        walks = [one.walk for one in chosen] + [walk for walk, _ in seeds]
        turning_points = [point for one in chosen for point in one.turning_points] + [at for _, at in seeds]
        legs = self._legs(this, walks, turning_points, progress)

        roads = legs.segments[legs.segments < graph.road_count]
        opposite = np.full(len(legs.segments), -1)
        opposite[: len(roads)] = legs.waypoint_on[sampler.opposite(roads)]
        routes = [legs.route_along(walk) for walk in walks]
        starts = starts_from(legs, routes, opposite, this.chains, _FRESH * bool(this.seed_routes), rng)
        if not starts:
            return
        chains = self._chains(LegValues(legs, this.place_words, self._worth.scale), starts, this, walks)
        rough = []
        # A route with more turning points has more places to change.
        steps = this.schedule.steps * np.clip(len(chosen[0].turning_points) / 10, 0.8, 2.2)
        for route in chains.anneal(replace(this.schedule, steps=round(steps)), self._worth, progress):
            walk = legs.walk_of(route)
            rough.append(_Found(0.0, walk, legs.segments[route].tolist(), frozenset(walk)))
        fitting = [
            one
            for one in dict.fromkeys(rough[:_SCORED] + unlike(rough, this.routes + 2, this.likeness))
            if graph.passes_vias(one.walk) and graph.use_of(one.walk) <= graph.budget.limit
        ]
        values = self._scores([one.walk for one in fitting]) if fitting else []
        for one, value in zip(fitting, values, strict=True):
            self._keep(replace(one, value=value))

    def _chains(
        self, values: LegValues, starts: Sequence[Ints], this: Round, walks: Sequence[Walk]
    ) -> Chains:
        return Chains(values, starts, self._rng)

    def _legs(self, this: Round, walks: list[Walk], turning_points: list[int], progress: Progress) -> Legs:
        graph, sampler = self._objective.search_graph, self._sampler
        # A round that looks everywhere needs more waypoints where there are more streets.
        count = this.waypoints * (1 if this.near else np.interp(graph.size, _SEGMENTS, _MORE_WAYPOINTS))
        fresh, area = sampler.sample(round(count), walks, this.near, self._rng)
        # A long country road is one segment, and legs must be able to cross it.
        reach = max(this.reach * graph.budget.limit, 2 * sampler.leg_matrix.data.max())
        is_waypoint = np.zeros(graph.size, dtype=bool)
        is_waypoint[graph.sources + graph.sinks + turning_points] = True
        is_waypoint[np.concatenate([fresh, *graph.via_segments])] = True
        area = sampler.thinned(area, is_waypoint.nonzero()[0])
        for walk in walks:
            is_waypoint[sampler.steps(walk, reach, is_waypoint)] = area[walk] = True
        return Legs(
            self._objective, sampler.leg_matrix, is_waypoint.nonzero()[0], area | is_waypoint, reach, progress
        )

    def _scores(self, walks: Sequence[Walk]) -> list[float]:
        return [self._objective.score(walk) for walk in walks]

    def _keep(self, found: _Found) -> None:
        self._found = sorted([*self._found, found], key=lambda each: -each.value)
        self._widen(found.walk)

    def _set_scale(self) -> None:
        """The shortest route may earn nothing, and temperatures need a scale."""
        for walk, _ in self._sampler.seed_routes(2, np.random.default_rng(0)):
            self._widen(walk)

    def _widen(self, walk: Walk) -> None:
        objective = self._objective
        roads = np.abs(objective.road_reward_m[walk]).sum() / objective.scale_m
        self._worth = Worth(
            max(self._worth.places, objective.places.won_by(walk)), max(self._worth.roads, roads)
        )


def search(
    objective: Objective,
    costs_to_go: Sequence[CostToGo],
    starts: Sequence[Walk],
    plan: SearchPlan,
    rng: np.random.Generator,
    *,
    progress: Progress = UNWATCHED,
) -> Walk:
    """Never scores below the best of `starts`."""
    state = Search(objective, costs_to_go, plan, rng)
    for walk in starts:
        state.add(walk)
    return state.finish(progress)


def unlike(found: Sequence[_Found], count: int, likeness: float) -> list[_Found]:
    """The first few that each differ clearly from those before."""
    kept: list[_Found] = []
    for one in found:
        if len(kept) < count and all(_likeness(one.segments, other.segments) < likeness for other in kept):
            kept.append(one)
    return kept


def _likeness(one: frozenset[int], other: frozenset[int]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)
