"""From a request and its network to the course that the routes are searched on."""

from dataclasses import dataclass

import numpy as np

from cruise_planner.errors import InputError
from cruise_planner.jobs.spots import snap_depot
from cruise_planner.language import tr
from cruise_planner.network.anchors import Snap, node_at
from cruise_planner.network.course import Budget, Course, OverBudgetError, Trip, cut_course
from cruise_planner.network.network import Network
from cruise_planner.request.plan_request import PlanRequest
from cruise_planner.routing.homeward import Homeward, find_ways_home
from cruise_planner.sources.frame import Frame


@dataclass(frozen=True, eq=False)
class Setting:
    depot: Snap
    course: Course
    homes: list[Homeward]


def set_out(request: PlanRequest, network: Network, frame: Frame) -> Setting:
    depot = snap_depot(
        network, frame, request.depot, can_turn=request.turn_at_depot, max_snap_m=request.max_snap_m
    )
    network, start = node_at(network, depot)
    budget = Budget.of_length(network, np.inf if request.max_km is None else request.max_km * 1000)
    try:
        course = cut_course(network, Trip(start, start, can_turn=request.turn_at_depot), budget)
        return Setting(depot, course, find_ways_home(course))
    except OverBudgetError as error:
        message = tr(
            "The shortest loop that a bus can drive from this depot is {needed_km:.2f} km, and the budget is "
            "{budget_km:g} km. Raise the budget or move the depot."
        )
        needed_km = np.ceil(error.needed / 10) / 100
        raise InputError(
            message.format(needed_km=needed_km, budget_km=request.max_km), setting="max_km"
        ) from None
