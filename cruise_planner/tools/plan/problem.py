"""The points that a request asks a route to pass, and the part of the network that its budget allows."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Ints
from cruise_planner.design.cost_to_go import CostToGo, find_costs_to_go
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.limits import MAX_VIAS
from cruise_planner.network.budget import Budget
from cruise_planner.network.network import Network
from cruise_planner.network.snapping import Position, locate, node_at
from cruise_planner.routing.search_graph import (
    Facing,
    OverBudgetError,
    RouteConstraints,
    SearchGraph,
    build_search_graph,
)
from cruise_planner.tools.plan.kept import kept_stretches
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.pointing import Spot, call_for, depot_spot, loop_snapper
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.stops.calls import Call, locate_call
from cruise_planner.transit.study_area import StudyArea

# Of the budget: the most that the shortest trip may grow to pass a spot on the side of the click.
_SIDE_DETOUR = 0.1


@dataclass(frozen=True, eq=False)
class Anchored:
    """A network cut at the spots of a trip."""

    area: StudyArea
    network: Network
    trip: RouteConstraints
    depot: Call
    end: Call | None
    vias: tuple[Call, ...]
    via_numbers: tuple[int, ...]  # what the user calls each of the trip's via points

    @property
    def calls(self) -> tuple[Call, ...]:
        return (self.depot, *self.vias, *filter(None, [self.end]))

    def on(self, network: Network) -> "Anchored":
        """The same trip on the network after further cuts, which renumber parts of roads."""
        depot, *vias = (locate_call(call, network) for call in (self.depot, *self.vias))
        end = locate_call(self.end, network) if self.end else None
        pieces = (network.arrays.pieces_of(self.network.arrays, np.array(one))[1] for one in self.trip.kept)
        trip = replace(self.trip, kept=tuple(tuple(roads.tolist()) for roads in pieces))
        return replace(self, network=network, trip=trip, depot=depot, end=end, vias=tuple(vias))


@dataclass(frozen=True, eq=False)
class RouteProblem:
    search_graph: SearchGraph
    costs_to_go: list[CostToGo]
    fleet: Fleet


def anchor(request: PlanRequest, area: StudyArea) -> Anchored:
    locations = [request.depot, *request.via, *filter(None, [request.end])]
    area = area.halting_at(locations, can_turn=request.turn_at_depot)
    network, road_map, units = area.network, area.road_map, request.service.units

    def call(spot: Spot, usable: Bools) -> Call:
        # A terminal is better where the bus can drive on afterwards, but a line needs no loop.
        def nearest(point: shapely.Point) -> Position | None:
            looping = usable & network.on_a_loop if spot.setting != "via" else usable
            best = locate(network, point, request.max_snap_m, network.roads_under(looping))
            if best is not None and best.distance_m <= request.max_snap_m:
                return best
            return locate(network, point, request.max_snap_m, network.roads_under(usable))

        return call_for(spot, network, road_map, request.max_snap_m, nearest)

    if request.end is None or request.turn_at_depot:
        snap = loop_snapper(network, request.max_snap_m, can_turn=request.turn_at_depot)
        depot = call_for(depot_spot(request.depot, units), network, road_map, request.max_snap_m, snap)
    else:
        depot = call(depot_spot(request.depot, units), network.drivable)
    if request.turn_at_depot:
        depot = replace(depot, kerb=None)
    network, start = node_at(network, depot.snap)
    end, finish = None, start
    if request.end is not None:
        end = call(Spot(request.end, tr("The terminal"), "end", units), _after(network, start))
        network, finish = node_at(network, end.snap)
        end = replace(end, node=finish)

    vias = []
    numbers: dict[int, int] = {}
    for number, location in enumerate(request.via, start=1):
        title = tr("Must-visit point {number}").format(number=number)
        via = call(Spot(location, title, "via", units), _after(network, start) & _before(network, finish))
        network, node = node_at(network, via.snap)
        vias.append(replace(via, node=node))
        if node not in (start, finish):
            numbers.setdefault(node, number)
    network, kept = kept_stretches(request, area, network)
    if len(numbers) + len(kept) > MAX_VIAS:
        message = tr(
            "There are {count} must-visit points and separate stretches to keep; the limit is {limit}. "
            "Join some stretches, or leave some out."
        )
        raise InputError(message.format(count=len(numbers) + len(kept), limit=MAX_VIAS), setting="keep")
    trip = RouteConstraints(start, finish, tuple(numbers), request.via_in_order, request.turn_at_depot, kept)
    depot = replace(depot, node=start)
    if network is not area.network:
        area.network.arrays.forget()  # the plan goes on with the cut roads
    return Anchored(area, network, trip, depot, end, tuple(vias), tuple(numbers.values())).on(network)


def budget_of(request: PlanRequest, anchored: Anchored, fleet: Fleet) -> Budget:
    if request.max_minutes is not None:
        return _time_budget(anchored, request.max_minutes * 60)
    if request.buses is not None:
        seconds = 60 * fleet.longest_run_min(anchored.trip.is_loop)
        return _time_budget(anchored, seconds)
    return Budget.of_length(anchored.network, np.inf if request.max_km is None else request.max_km * 1000)


def set_out(request: PlanRequest, anchored: Anchored) -> list[RouteProblem]:
    """One for each of a scheme's routes. Raises OverBudgetError where no route fits."""
    fleets = request.fleets(anchored.area.service)
    problems = {
        fleet: _set_out(anchored, budget_of(request, anchored, fleet), fleet)
        for fleet in dict.fromkeys(fleets)
    }
    return [problems[fleet] for fleet in fleets]


def _set_out(anchored: Anchored, budget: Budget, fleet: Fleet) -> RouteProblem:
    """The bus faces the right way at as many calls as it can."""
    problem = _set_out_facing(anchored, budget, fleet, {})
    for is_firm in (True, False):
        shortest = problem.costs_to_go[0].shortest
        most = (
            np.inf
            if is_firm
            else shortest + _SIDE_DETOUR * (budget.limit if np.isfinite(budget.limit) else shortest)
        )
        wishes = {
            c.node: c.approach
            for c in reversed(anchored.calls)
            if c.approach is not None and c.is_firm == is_firm
        }
        # All together, since two that face the same way round may each be a detour alone.
        tries = [wishes, *({node: wishes[node]} for node in reversed(wishes) if len(wishes) > 1)]
        for wish in tries:
            if wish.keys() - problem.search_graph.facing.keys():
                with suppress(OverBudgetError):
                    faced = _set_out_facing(anchored, budget, fleet, {**wish, **problem.search_graph.facing})
                    problem = faced if faced.costs_to_go[0].shortest <= most else problem
    return problem


def _set_out_facing(anchored: Anchored, budget: Budget, fleet: Fleet, facing: Facing) -> RouteProblem:
    search_graph = build_search_graph(anchored.network, anchored.trip, budget, facing)
    return RouteProblem(search_graph, find_costs_to_go(search_graph), fleet)


def _time_budget(anchored: Anchored, seconds: float) -> Budget:
    """Must-visit points may call for more stops than the spacing does, and their dwell is then charged."""
    service, arrays, vias = anchored.area.service, anchored.network.arrays, anchored.trip.vias
    budget = time_budget(anchored.network, service, seconds)
    # A route that uses up its time covers at least half the usual distance.
    further = len(vias) - budget.length_m / 2 / service.stop_spacing_m
    if further <= 0:
        return budget
    ends_at_vias = np.isin(arrays.tail, vias).reshape(-1, 2).sum(axis=1)
    dwell_s = service.added_dwell_s * further / len(vias)
    return replace(budget, per_road=budget.per_road + ends_at_vias * dwell_s / 2)


def unlimited(budget: Budget) -> Budget:
    return replace(budget, limit=np.inf)


def _after(network: Network, node: int) -> Bools:
    return _reached(network, network.graph, network.arrays.tail, node)


def _before(network: Network, node: int) -> Bools:
    return _reached(network, network.graph.T.tocsr(), network.arrays.head, node)


def _reached(network: Network, graph: csr_array, node_of: Ints, node: int) -> Bools:
    starts = np.flatnonzero(network.drivable & (node_of[network.segment_road] == node))
    return np.asarray(np.isfinite(dijkstra(graph, indices=starts, min_only=True)))
