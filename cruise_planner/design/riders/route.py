"""Designs one route for riders, against today's service and the proposal's other routes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.learned import LearningResult, learn_route
from cruise_planner.design.objective import Objective
from cruise_planner.design.riders.market import PAIRS, Market
from cruise_planner.design.riders.pricing import Pricing
from cruise_planner.design.riders.search import TripSearch
from cruise_planner.design.riders.sites import Sites
from cruise_planner.design.riders.stops import stops_for_trips
from cruise_planner.design.score import Rewards
from cruise_planner.learning.settings import LearningSettings
from cruise_planner.progress import Progress
from cruise_planner.routing.opposite import opposite_route
from cruise_planner.routing.search_graph import SearchGraph, Walk
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.line import Line, Role, runs_of
from cruise_planner.transit.ridership import share_in_service
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.placing import StopChoice
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.zone_times import ZoneTimes

_FINALISTS = 6
_FULL_FLOW_SHARE = 0.97  # of the roads carry less than the flow that earns the whole reward


@dataclass(frozen=True, eq=False)
class Service:
    """One route as it would run: its line, and the line the other way if it has one."""

    lines: tuple[Line, ...]
    walk: Walk
    fleet: Fleet
    saved_min: float


@dataclass(frozen=True, eq=False)
class RiderDesign:
    """For one route. `times` are those without it."""

    area: StudyArea
    times: ZoneTimes
    graph: SearchGraph
    costs_to_go: Sequence[CostToGo]
    calls: Sequence[Call]
    fleets: Sequence[Fleet]  # the ways in which its buses may run
    rewards: Rewards

    def search(
        self, effort: str, seed: int, progress: Progress, on_better: Callable[[Walk], None] = lambda _: None
    ) -> TripSearch:
        service, rng = self.area.service, np.random.default_rng([seed, 2])
        sites = Sites.of(self.graph, self.area.road_map.stops)
        least_wait_min = service.peak_headway_min / (4 if self.fleets[0].buses else 2)
        market = Market.of(self.times, self.times.access(sites.xy, progress), least_wait_min, PAIRS)
        plain, pricing = Objective(self.graph, self.rewards), Pricing(self.graph, sites, service, self.fleets)
        return TripSearch(plain, self.costs_to_go, pricing, market, effort, rng, on_better)

    def learn(
        self, search: TripSearch, settings: LearningSettings, seed: int, progress: Progress
    ) -> tuple[Objective, LearningResult]:
        """A segment's reward is the time at stake for the trips along it."""
        flow = search.flows(progress.part(0, 0))
        full = np.quantile(flow[flow > 0], _FULL_FLOW_SHARE) if flow.any() else 1.0
        objective = Objective(self.graph, replace(self.rewards, trip_share=np.minimum(flow / full, 1)))
        rng = np.random.default_rng([seed, 0])
        return objective, learn_route(objective, self.costs_to_go, settings, rng, progress)

    def finalists(self, search: TripSearch, progress: Progress) -> list[Service]:
        """The search's figures are rough, so its best few get their stops and are timed in full."""
        return self.serve(search.found(_FINALISTS), progress)

    def serve(self, found: Sequence[tuple[Walk, Fleet]], progress: Progress) -> list[Service]:
        """Together, as they share most of the walks to their stops."""
        ways = [self._ways(walk, fleet, progress.part(0, 0)) for walk, fleet in found]
        spots = [choice.spots.road_xy for choices, _ in ways for choice in choices]
        walk_min = self.times.walks_to(np.concatenate(spots), progress.part(0, 0.4))
        walks_min, services = iter(np.split(walk_min, np.cumsum([len(xy) for xy in spots]))), []
        for ((walk, _), (choices, fleet)), part in progress.part(0.4, 1).each(
            list(zip(found, ways, strict=True))
        ):
            lines = []
            for choice, role in zip(choices, (Role.DESIGNED, Role.OPPOSITE), strict=False):
                stops = stops_for_trips(choice, self.times, next(walks_min), fleet, part.part(0, 0))
                lines.append(Line.along(self.area, choice.route, calls=self.calls, stops=stops, role=role))
            services.append(self.timed(lines, walk, fleet))
        return services

    def _ways(self, walk: Walk, fleet: Fleet, progress: Progress) -> tuple[list[StopChoice], Fleet]:
        """With no way back that they can keep, a loop's buses all run one way, unless both were asked for."""
        graph, routes = self.graph, [self.graph.route(walk)]
        if fleet.both_ways:
            back = opposite_route(graph.network, routes[0], graph.constraints, progress)
            time = time_budget(graph.network, self.area.service, np.inf)
            longest_min = np.inf if self.fleets[0].both_ways else fleet.way_back().longest_run_min(True)
            if back is None or back.use_of(time) / 60 > longest_min:
                fleet = replace(fleet, both_ways=False)
            else:
                routes.append(back)
        return [StopChoice.of(self.area, route, self.calls) for route in routes], fleet

    def timed(self, lines: Sequence[Line], walk: Walk, fleet: Fleet) -> Service:
        """At the shortest headways that the fleet can keep."""
        service = self.area.service
        timed = tuple(
            replace(line, headway_min=own.timing(line.times_s(service)[2] / 60, line.route.closed)[0])
            for line, own in zip(lines, (fleet, fleet.way_back()), strict=False)
        )
        after = self.times.with_runs([run for _, run in runs_of(timed, service)])
        return Service(timed, walk, fleet, after.saved_since(self.times) * share_in_service(service))
