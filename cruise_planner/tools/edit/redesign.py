"""Lets the search finish a route that was shaped by hand, or change it as little as new constraints allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.design.cost_to_go import find_costs_to_go
from cruise_planner.design.nearest import nearest_walk
from cruise_planner.design.objective import Objective
from cruise_planner.design.riders.route import RiderDesign
from cruise_planner.design.score import Rewards
from cruise_planner.design.search import SEARCH_PLANS, search
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route, drive
from cruise_planner.progress import Progress, Watcher
from cruise_planner.routing.matching.cuts import cut_at
from cruise_planner.routing.search_graph import OverBudgetError, SearchGraph, Walk, build_search_graph
from cruise_planner.routing.stretches import Stretch, find_in, is_legal, joined
from cruise_planner.sources.directed import is_backward, road_of
from cruise_planner.tools.edit.course import SAME_SPOT_M, Course
from cruise_planner.tools.edit.draft_plan import area_for
from cruise_planner.tools.edit.stops import gathered, listed, restopped, stop_at, with_set_stops
from cruise_planner.tools.plan.problem import Anchored, anchor, budget_of
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.scored_routes import ScoredRoute, rewards_for
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.line import Line, runs_of
from cruise_planner.transit.stops.calls import REUSE_M, Call
from cruise_planner.transit.stops.kerb import passes_m
from cruise_planner.transit.stops.placing import Stops


def redesign(
    request: PlanRequest,
    line: Line,
    cache: Cache | None = None,
    watcher: Watcher | None = None,
    *,
    smallest_change: bool = False,
    others: Sequence[Line] = (),
) -> Line:
    """A better line between the same ends, with the same locked stretches and set stops.

    With `smallest_change`, the line most like it that meets the request. `others` share its proposal.
    A line that meets the request comes back itself, unless a better one is found.
    """
    if request.budget is None:
        raise InputError(tr("Give one budget: a length, a run time or a number of buses."), setting="max_km")
    progress = Progress(watcher)
    anchored = anchor(request, area_for(request, cache or Cache(), progress.part(0, 0.1)))
    job = _Redesign(request, _between_ends_of(line, anchored), line, others)
    graph, walk = job.start(progress.part(0.1, 0.2))
    start = job.least_changed(graph.route(walk), progress.part(0.2, 0.2))
    if smallest_change:
        return start
    rewards = job.rewards(graph, progress.part(0.2, 0.3))
    improve = job.for_trips if rewards.scheme.trips.weight else job.for_places
    better = improve(
        graph,
        rewards,
        walk,
        start,
        progress.part(0.3, 1, tr("Improving: {scheme}").format(scheme=rewards.scheme.name)),
    )
    return better if job.fits(better, job.fleet) else start


def _between_ends_of(line: Line, anchored: Anchored) -> Anchored:
    """The trip between the line's own ends. Where an end's road is closed, the request's takes its place."""
    network, uncut, trip = anchored.network, anchored.area.network.arrays, anchored.trip
    course = Course.of(line.route, uncut)
    for directed, along_m in ((course.roads[0], course.from_m[0]), (course.roads[-1], course.to_m[-1])):
        network = cut_at(network, uncut, int(directed), along_m)
    anchored, arrays, roads = anchored.on(network), network.arrays, _roads_of(course, network)[0]
    start, end = int(arrays.tail[roads[0]]), int(arrays.head[roads[-1]])
    open_nodes = arrays.tail.reshape(-1, 2)[network.roads_under(network.drivable)]
    start = start if start in open_nodes else trip.start
    end = start if line.route.closed else end if end in open_nodes else trip.end
    depot, terminal = anchored.depot, anchored.end if end == trip.end else None
    if start != trip.start:
        depot = Call(line.route.position_at(0), node=start)
    vias = tuple(node for node in trip.vias if node not in (start, end))
    trip = replace(
        anchored.trip, start=start, end=end, vias=vias, can_turn=trip.can_turn and start == trip.start
    )
    return replace(anchored, trip=trip, depot=depot, end=terminal)


def _roads_of(course: Course, network: Network) -> tuple[Ints, Floats]:
    """On a network that was cut from the course's own, and how far along the course each begins."""
    arrays, rows = network.arrays, np.flatnonzero(course.roads >= 0)
    owner, roads = arrays.pieces_of(course.arrays, course.roads[rows])
    row = rows[owner]
    length_m = arrays.length_m[road_of(roads)]
    offset_m = arrays.column("uncut_m")[road_of(roads)]
    whole_m = course.arrays.length_m[road_of(course.roads[row])]
    from_m = np.where(is_backward(roads), whole_m - offset_m - length_m, offset_m)
    is_driven = (course.from_m[row] <= from_m + length_m / 2) & (from_m + length_m / 2 <= course.to_m[row])
    return roads[is_driven], (course.starts_m[row] + from_m - course.from_m[row])[is_driven]


@dataclass(frozen=True, eq=False)
class _Redesign:
    request: PlanRequest
    anchored: Anchored
    line: Line
    others: Sequence[Line]

    @cached_property
    def fleet(self) -> Fleet:
        """Of this direction alone: the least share of the buses that the line fits, or else the largest."""
        runs_both_ways = self.line.route.closed and any(map(self._is_opposite, self.others))
        shares = [
            replace(
                one, buses=replace(one, both_ways=one.both_ways or runs_both_ways).each_way, both_ways=False
            )
            for one in self.request.fleets(self.anchored.area.service)
        ]
        return next((one for one in reversed(shares) if self.fits(self.line, one)), shares[0])

    def fits(self, line: Line, fleet: Fleet) -> bool:
        """With the stops that it has, where the search reckons with those of the usual spacing."""
        request, run_min = self.request, line.times_s(self.anchored.area.service)[2] / 60
        most_min = min(request.max_minutes or np.inf, fleet.longest_run_min(line.route.closed))
        return line.route.length_m <= 1000 * (request.max_km or np.inf) + 1e-3 and run_min <= most_min + 1e-9

    def start(self, progress: Progress) -> tuple[SearchGraph, Walk]:
        """The graph to search, and on it the walk that is most like the line."""
        anchored, line, (roads, _) = self.anchored, self.line, self._roads
        network, spans = anchored.network, [*line.locked_m, *self._around_set_stops()]
        is_kept, stretches = np.zeros(len(roads), dtype=bool), list[Stretch]()
        for span in spans:
            is_kept |= self._under(*span)
            if (stretch := tuple(roads[self._under(*span)].tolist())) and not is_legal(network, stretch):
                message = tr(
                    "A bus may no longer drive a locked stretch, or reach a stop that you set. "
                    "Unlock the route, or move the stop."
                )
                raise InputError(message)
            stretches += filter(None, [stretch])
        trip = replace(anchored.trip, kept=joined(network, [*stretches, *anchored.trip.kept]))
        budget = budget_of(self.request, anchored, self.fleet)
        if self.fits(line, self.fleet):
            driven, _ = drive(network, roads, closed=line.route.closed, can_turn=trip.can_turn)
            budget = replace(budget, limit=max(budget.limit, driven.use_of(budget) + 1e-6))
        passed = network.arrays.head[roads]
        facing = {
            call.node: call.approach
            for call in anchored.calls
            if call.approach is not None
            and (call.approach in roads or (call.is_firm and call.node not in passed))
        }
        for wishes in (facing, {}):
            with suppress(OverBudgetError):
                graph = build_search_graph(network, trip, budget, wishes)
                return graph, nearest_walk(graph, roads, is_kept, progress)
        message = tr(
            "No legal route within the budget has the must-visit points, the locked stretches and the stops "
            "that you set. Raise the budget, or keep less."
        )
        raise InputError(message, setting=self.request.budget_setting)

    def least_changed(self, route: Route, progress: Progress) -> Line:
        """With the stops that it still passes, and new ones on new roads and at must-visit points."""
        area, line = self.anchored.area, self.line
        is_same = Course.of(route, self._course.arrays).is_same(self._course)
        stops = line.stops if is_same else restopped(area, line, self._course, route, self._stops_m(route))
        for call in self.anchored.vias:
            if not (np.abs(stops.along_m[:, None] - passes_m(route, call.node, None)) <= REUSE_M).any():
                with suppress(InputError):  # where nobody may board
                    new = stop_at(area, route, call.snap.point, listed(stops))
                    stops = gathered([*listed(stops), replace(new, is_set=False)])
        changed = line if stops is line.stops else self._laid(route, stops)
        if self.fits(changed, self.fleet):
            return changed
        return self._laid(route, Line.along(area, route, None, self.anchored.calls, progress).stops)

    def rewards(self, graph: SearchGraph, progress: Progress) -> Rewards:
        """Of the scheme that it was planned by, or else the first. Less what the other routes take."""
        schemes, network = self.request.loaded_schemes(), graph.network
        scheme = next((one for one in schemes if one.name == self.line.proposal), schemes[0])
        taken = [
            _roads_of(Course.of(other.route, self._course.arrays), network)[0]
            for other in self.others
            if not (scheme.trips.weight or self._is_opposite(other))
        ]
        roads = np.unique(np.concatenate([graph.roads, *map(road_of, taken)]))
        request = replace(self.request, schemes=[scheme])
        (rewards,) = rewards_for(request, self.anchored.area, network.arrays, roads, progress)
        for own in taken:
            rewards = rewards.left_by(drive(network, own, closed=False, can_turn=False)[0])
        return replace(rewards, scope=graph.roads)

    def for_places(
        self, graph: SearchGraph, rewards: Rewards, walk: Walk, start: Line, progress: Progress
    ) -> Line:
        objective, rng = Objective(graph, rewards), np.random.default_rng([self.request.seed, 1])
        costs_to_go = find_costs_to_go(graph, list(graph.vias_along(walk).values()))
        plan = SEARCH_PLANS[self.request.effort]
        best = search(objective, costs_to_go, [walk], plan, rng, progress=progress.part(0, 0.9))
        if objective.score(best) <= objective.score(walk) + 1e-9:
            return start
        scored = ScoredRoute("best", graph.route(best), rewards, objective.scale_m)
        fresh = scored.as_line(self.anchored.area, self.anchored.calls, progress.part(0.9, 1))
        return self._laid(fresh.route, fresh.stops)

    def for_trips(
        self, graph: SearchGraph, rewards: Rewards, walk: Walk, start: Line, progress: Progress
    ) -> Line:
        request, area, fleet = self.request, self.anchored.area, self.fleet
        others = [one for one in self.others if start.route.closed or not self._is_opposite(one)]
        times = area.zone_times.with_runs([run for _, run in runs_of(others, area.service)])
        costs_to_go = find_costs_to_go(graph, list(graph.vias_along(walk).values()))
        design = RiderDesign(area, times, graph, costs_to_go, self.anchored.calls, [fleet], rewards)
        searcher = design.search(request.effort, request.seed, progress.part(0, 0.3))
        searcher.add(walk)
        searcher.play_on(progress.part(0.3, 0.85))
        finalists = (service.lines[0] for service in design.finalists(searcher, progress.part(0.85, 1)))
        lines = [self._laid(one.route, one.stops) for one in finalists]
        timed = {
            one: design.timed([one], walk, fleet)
            for one in (start, *lines)
            if one is start or self.fits(one, fleet)
        }
        best = max(timed, key=lambda one: timed[one].saved_min)
        return start if best is start else timed[best].lines[0]

    @cached_property
    def _course(self) -> Course:
        return Course.of(self.line.route, self.anchored.area.network.arrays)

    @cached_property
    def _roads(self) -> tuple[Ints, Floats]:
        return _roads_of(self._course, self.anchored.network)

    def _is_opposite(self, other: Line) -> bool:
        return bool(other.number) and other.number == self.line.number

    def _around_set_stops(self) -> list[tuple[float, float]]:
        along_m = self.line.stops.along_m[list(self.line.stops.set_by_hand)]
        return [(at_m - 2 * SAME_SPOT_M, at_m + 2 * SAME_SPOT_M) for at_m in along_m]

    def _under(self, start_m: float, end_m: float) -> Bools:
        """The roads of which a stretch of the line covers any part, since a bus drives each whole."""
        roads, starts_m = self._roads
        ends_m = starts_m + self.anchored.network.arrays.length_m[road_of(roads)]
        return np.asarray((ends_m > start_m + SAME_SPOT_M) & (starts_m < end_m - SAME_SPOT_M))

    def _stops_m(self, route: Route) -> Floats:
        """Where a route passes each of the line's stops, or NaN."""
        course, old_m = Course.of(route, self._course.arrays), self.line.stops.along_m
        passes = map(course.passes_m, *self._course.spots(old_m))
        return np.array(
            [
                min(some, key=lambda new_m: abs(new_m - at_m), default=np.nan)
                for some, at_m in zip(passes, old_m, strict=True)
            ]
        )

    def _locks_m(self, route: Route) -> tuple[tuple[float, float], ...]:
        (roads, starts_m), laps, locks_m = self._roads, (1 + route.closed) * tuple(route.roads.tolist()), []
        for start_m, end_m in self.line.locked_m:
            under = self._under(start_m, end_m)
            if under.any() and (at := find_in(laps, tuple(roads[under].tolist()))) is not None:
                from_m = max(float(route.starts_m[at] + start_m - starts_m[under][0]), 0.0)
                past_m = from_m + end_m - start_m - route.length_m
                locks_m.append((from_m, route.length_m + min(past_m, 0)))
                locks_m += [(0.0, past_m)] * (past_m > SAME_SPOT_M)
        return tuple(sorted(locks_m))

    def _laid(self, route: Route, stops: Stops) -> Line:
        """The line on another route, with its locks and set stops."""
        old, area = self.line, self.anchored.area
        stops = with_set_stops(
            stops, [stop for stop in listed(old.stops, self._stops_m(route)) if stop.is_set]
        )
        fields = {name: getattr(old, name) for name in ("role", "name", "colour", "proposal", "number")}
        line = Line.along(
            area, route, calls=self.anchored.calls, stops=stops, locked_m=self._locks_m(route), **fields
        )
        if old.headway_min is None:
            return line
        return replace(
            line, headway_min=self.fleet.timing(line.times_s(area.service)[2] / 60, route.closed)[0]
        )
