"""Designs the routes of one budget: a sketch of each if someone is watching, and then each in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import product

import numpy as np

from cruise_planner.cores import can_fork, in_forks
from cruise_planner.design.exact import check_exact_size
from cruise_planner.design.score import Rewards
from cruise_planner.design.search import SEARCH_PLANS, search
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.routing.opposite import opposite_route
from cruise_planner.tools.plan.designed import Designed, improving_stage
from cruise_planner.tools.plan.for_places import Outcome, PlaceDesigner
from cruise_planner.tools.plan.for_trips import TripDesigner, lines_of
from cruise_planner.tools.plan.problem import Anchored, RouteProblem
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.scored_routes import ScoredRoute
from cruise_planner.transit.line import Role

_SKETCH_SHARE = 0.25  # of the progress bar


@dataclass
class Design:
    """The routes are the same whether or not anyone watches, and on any number of cores."""

    request: PlanRequest
    anchored: Anchored
    problems: Sequence[RouteProblem]  # of each scheme's first route, its second, and so on
    rewards: Sequence[Rewards]  # of each scheme
    on_change: Callable[[list[ScoredRoute]], None] | None = None
    _routes: dict[tuple[int, int], Designed] = field(default_factory=dict)  # by rank and scheme
    _designers: dict[tuple[int, int], PlaceDesigner | TripDesigner] = field(default_factory=dict)
    _shown: dict[tuple[int, int], ScoredRoute] = field(default_factory=dict)
    _on_stage: Callable[[Progress], None] | None = None

    @property
    def routes(self) -> list[Designed]:
        return [self._routes[key] for key in sorted(self._routes)]

    def run(self, progress: Progress, on_stage: Callable[[Progress], None] | None = None) -> "Design":
        """`on_stage` is called whenever `routes` has changed. At first it may lack the schemes for trips."""
        if not self._forks(on_stage):
            self.anchored.area.load()  # a faulty input is refused before the search
        if self.request.method == "exact" and self._schemes(for_trips=False):
            check_exact_size(self.problems[0].search_graph)
        if (on_stage or self.on_change) and self.request.improves:
            self._sketch(progress.part(0, _SKETCH_SHARE), on_stage)
            self._on_stage, progress = on_stage, progress.part(_SKETCH_SHARE, 1)
        for_places, for_trips = self._schemes(for_trips=False), self._schemes(for_trips=True)
        split = len(for_places) / len(self.rewards)
        for rank, part in progress.part(0, split).each(range(len(self.problems) * bool(for_places))):
            self._for_places(rank, for_places, part)
        if self.request.method == "best" and len(self.problems) > 1:
            for scheme in for_places:
                self._improve_in_turn(scheme, progress.part(split, split))
        # These come last, as they start from the others' routes too.
        for scheme, part in progress.part(split, 1).each(for_trips):
            self._for_trips(scheme, part)
        return self

    @property
    def is_complete(self) -> bool:
        return len(self._routes) == len(self.problems) * len(self.rewards)

    def _sketch(self, progress: Progress, on_stage: Callable[[Progress], None] | None) -> None:
        """Those for places are shown first, as they take much less time."""
        for for_trips, share in progress.each([False, True]):
            keys = list(product(range(len(self.problems)), self._schemes(for_trips=for_trips)))
            for (rank, scheme), part in share.each(keys):
                self._keep(self._designer(rank, scheme, range(rank)).sketch(part), part)
            if keys and on_stage:
                on_stage(share.part(1, 1))

    def _for_places(self, rank: int, schemes: Sequence[int], progress: Progress) -> None:
        designers = [self._for_places_of(rank, scheme, range(rank)) for scheme in schemes]
        if self._forks(self._on_stage):
            progress = progress.part(
                0, 1, improving_stage(", ".join(d.rewards.scheme.name for d in designers))
            )
            self.anchored.network.arrays.vertices  # noqa: B018  # once for all the processes
            jobs = [partial(_solve_apart, designer) for designer in designers]
            outcomes = in_forks(jobs, progress, self._prepare)
            for designer, outcome in zip(designers, outcomes, strict=True):
                self._keep(designer.designed(outcome), progress)
        else:
            for designer, part in progress.each(designers):
                self._keep(designer.designed(designer.solve(part)), part)

    def _forks(self, on_stage: object) -> bool:
        return self.request.method == "best" and not (on_stage or self.on_change) and can_fork()

    def _prepare(self, progress: Progress) -> None:
        """What will be needed anyway, while other cores search."""
        self.anchored.area.load().zone_times  # noqa: B018
        for scheme, part in progress.each(self._schemes(for_trips=True)):
            self._for_trips_of(0, scheme, ()).prepare(part)

    def _improve_in_turn(self, scheme: int, progress: Progress) -> None:
        """Each route once more, for what all the others leave. Its score stays that of its rank."""
        ranks = range(len(self.problems))
        progress = progress.part(0, 1, improving_stage(self.rewards[scheme].scheme.name))
        for rank in ranks:
            one, rng = self._routes[rank, scheme], np.random.default_rng([self.request.seed, 1])
            beside = self._place_designer(rank, scheme, [other for other in ranks if other != rank])
            walk = search(
                beside.objective,
                one.problem.costs_to_go,
                [one.walk],
                SEARCH_PLANS["quick"],
                rng,
                progress=progress,
            )
            own = self._place_designer(rank, scheme, range(rank))
            again = Designed(rank, one.problem, own.scored(walk), walk)
            self._keep(again.having(own.learned_from(one.learned.result)) if one.learned else again, progress)

    def _for_trips(self, scheme: int, progress: Progress) -> None:
        """Each route is designed with those before it in place, and then, if there are several, with all."""
        ranks = range(len(self.problems))
        turns = [(rank, range(rank)) for rank in ranks]
        if len(ranks) > 1 and self.request.improves:
            turns += [(rank, ranks) for rank in ranks]
        for (rank, others), part in progress.each(turns):
            designer = self._for_trips_of(rank, scheme, others)
            designer.prepare(part.part(0, 0.6))
            rivals = [
                self._rival(rank, other, part.part(0.6, 0.6)) for other in self._schemes(for_trips=False)
            ]
            self._keep(designer.finish(rivals, part.part(0.6, 1)), part)

    def _rival(self, rank: int, scheme: int, progress: Progress) -> Designed:
        """With its stops, if it is to be timed against the route for trips."""
        one = self._routes[rank, scheme]
        if self.request.improves and not one.problem.fleet.both_ways:
            placing = progress.part(0, 1, tr("Placing the stops"))
            line = one.best.as_line(self.anchored.area, self.anchored.calls, placing)
            one = self._routes[rank, scheme] = replace(one, best=replace(one.best, line=line))
        return one

    def _designer(self, rank: int, scheme: int, others: Sequence[int]) -> PlaceDesigner | TripDesigner:
        is_for_trips = self.rewards[scheme].scheme.trips.weight
        return (self._for_trips_of if is_for_trips else self._for_places_of)(rank, scheme, others)

    def _for_places_of(self, rank: int, scheme: int, others: Sequence[int]) -> PlaceDesigner:
        """A first route's designer goes on from its sketch."""
        designer = self._designers.get((rank, scheme))
        if others or not isinstance(designer, PlaceDesigner):
            designer = self._designers[rank, scheme] = self._place_designer(rank, scheme, others)
        return designer

    def _place_designer(self, rank: int, scheme: int, others: Sequence[int]) -> PlaceDesigner:
        routes = (self._routes[other, scheme].best.route for other in others)
        left = reduce(Rewards.left_by, routes, self.rewards[scheme])
        return PlaceDesigner(self.request, rank, self.problems[rank], left, self.on_change and self._show)

    def _for_trips_of(self, rank: int, scheme: int, others: Sequence[int]) -> TripDesigner:
        designer = self._designers.get((rank, scheme))
        if others or not isinstance(designer, TripDesigner):
            designer = self._designers[rank, scheme] = TripDesigner(
                self.request,
                self.anchored,
                rank,
                self.problems[rank],
                self.rewards[scheme],
                self.on_change and self._show,
                [line for other in others if other != rank for line in lines_of(self._routes[other, scheme])],
                self._routes[rank, scheme] if rank in others else None,
            )
        return designer

    def _keep(self, one: Designed, progress: Progress) -> None:
        if self.request.both_directions and one.opposite is None:
            one = self._with_opposite(one, progress.part(1, 1))
        self._routes[self._key(one.rank, one.scheme)] = one
        self._show(one.rank, one.best)
        self._end_stage(progress.part(1, 1))

    def _with_opposite(self, one: Designed, progress: Progress) -> Designed:
        graph, area, best = one.problem.search_graph, self.anchored.area, one.best
        route = opposite_route(graph.network, best.route, graph.constraints, progress)
        if route is None:
            return one
        back = ScoredRoute("opposite", route, best.rewards, best.budget_m, role=Role.OPPOSITE)
        line = back.as_line(area, self.anchored.calls, progress)
        # The directions of a line between terminals share their buses, so their mean run time counts.
        ways = [line] if route.closed else [line, best.as_line(area, self.anchored.calls, progress)]
        run_min = sum(way.times_s(area.service)[2] for way in ways) / len(ways) / 60
        needed_min = one.problem.fleet.way_back().timing(run_min, route.closed)[0]
        there_min = (best.line and best.line.headway_min) or area.service.peak_headway_min
        return replace(
            one, opposite=replace(back, line=replace(line, headway_min=max(needed_min, there_min)))
        )

    def _end_stage(self, progress: Progress) -> None:
        if self._on_stage:
            self._on_stage(progress.part(0, 0))

    def _schemes(self, *, for_trips: bool) -> list[int]:
        return [at for at, each in enumerate(self.rewards) if bool(each.scheme.trips.weight) == for_trips]

    def _key(self, rank: int, scheme: str) -> tuple[int, int]:
        return rank, [each.scheme.name for each in self.rewards].index(scheme)

    def _show(self, rank: int, route: ScoredRoute) -> None:
        if self.on_change is not None:
            self._shown[self._key(rank, route.rewards.scheme.name)] = route
            self.on_change([self._shown[key] for key in sorted(self._shown)])


def _solve_apart(designer: PlaceDesigner, progress: Progress) -> Outcome:
    """On a copy, so that all its tables are freed before the next scheme's are made."""
    return replace(designer).solve(progress)
