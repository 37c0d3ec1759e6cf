"""The trip that a request asks for, and the course that its budget allows."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Ints
from cruise_planner.jobs.spots import Spot, snap_depot, snap_spot
from cruise_planner.language import tr
from cruise_planner.network.anchors import Snap, node_at, snap_to
from cruise_planner.network.course import Budget, Course, Trip, cut_course
from cruise_planner.network.network import Network
from cruise_planner.request.plan_request import PlanRequest
from cruise_planner.routing.homeward import Homeward, find_ways_home
from cruise_planner.service.pace import run_seconds_for, time_budget
from cruise_planner.sources.frame import Frame


@dataclass(frozen=True, eq=False)
class Anchored:
    """A network cut at the spots of a trip."""

    network: Network
    trip: Trip
    depot: Snap
    end: Snap | None
    vias: tuple[Snap, ...]
    via_numbers: tuple[int, ...]  # what the user calls each of the trip's via points


@dataclass(frozen=True, eq=False)
class Setting:
    course: Course
    homes: list[Homeward]


def anchor_trip(request: PlanRequest, network: Network, frame: Frame) -> Anchored:
    def snap(spot: Spot, usable: Bools) -> Snap:
        # A terminal is better where the bus can drive on afterwards, but a line needs no loop.
        def nearest(point: shapely.Point) -> Snap | None:
            looping = usable & network.on_a_loop if spot.setting != "via" else usable
            best = snap_to(network.layout, point, network.roads_under(looping), request.max_snap_m)
            if best is not None and best.distance_m <= request.max_snap_m:
                return best
            return snap_to(network.layout, point, network.roads_under(usable), request.max_snap_m)

        return snap_spot(spot, frame, request.max_snap_m, nearest)

    if request.end is None or request.turn_at_depot:
        can_turn, max_snap_m = request.turn_at_depot, request.max_snap_m
        depot = snap_depot(network, frame, request.depot, can_turn=can_turn, max_snap_m=max_snap_m)
    else:
        depot = snap(Spot(request.depot, tr("The depot"), "depot"), _drivable(network))
    network, start = node_at(network, depot)
    end, finish = None, start
    if request.end is not None:
        end = snap(Spot(request.end, tr("The terminal"), "end"), _after(network, start))
        network, finish = node_at(network, end)

    vias = []
    numbers: dict[int, int] = {}
    for number, location in enumerate(request.via, start=1):
        title = tr("Must-visit point {number}").format(number=number)
        vias.append(snap(Spot(location, title, "via"), _after(network, start) & _before(network, finish)))
        network, node = node_at(network, vias[-1])
        if node not in (start, finish):
            numbers.setdefault(node, number)
    trip = Trip(start, finish, tuple(numbers), request.via_in_order, request.turn_at_depot)
    return Anchored(network, trip, depot, end, tuple(vias), tuple(numbers.values()))


def budget_of(request: PlanRequest, anchored: Anchored) -> Budget:
    if request.max_minutes is not None:
        return time_budget(anchored.network, request.service, request.max_minutes * 60)
    if request.buses is not None:
        seconds = run_seconds_for(request.buses, request.service, is_loop=anchored.trip.is_loop)
        return time_budget(anchored.network, request.service, seconds)
    return Budget.of_length(anchored.network, np.inf if request.max_km is None else request.max_km * 1000)


def set_out(anchored: Anchored, budget: Budget) -> Setting:
    """Raises OverBudgetError where the trip does not fit."""
    course = cut_course(anchored.network, anchored.trip, budget)
    return Setting(course, find_ways_home(course))


def unlimited(budget: Budget) -> Budget:
    return replace(budget, limit=np.inf)


def _drivable(network: Network) -> Bools:
    return network.permissions.drivable(network.layout)[network.segment_road]


def _after(network: Network, node: int) -> Bools:
    return _reached(network, network.graph, network.layout.tail, node)


def _before(network: Network, node: int) -> Bools:
    return _reached(network, network.graph.T.tocsr(), network.layout.head, node)


def _reached(network: Network, graph: csr_array, node_of: Ints, node: int) -> Bools:
    starts = np.flatnonzero(_drivable(network) & (node_of[network.segment_road] == node))
    return np.asarray(np.isfinite(dijkstra(graph, indices=starts, min_only=True)))
