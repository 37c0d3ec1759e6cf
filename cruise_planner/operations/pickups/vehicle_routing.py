"""Pickups of real size, and those with time windows, by PyVRP's iterated local search."""

from itertools import count
from types import ModuleType
from typing import Any

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.operations.pickups.problem import Problem, Tour
from cruise_planner.packages import require
from cruise_planner.progress import UNWATCHED, Progress

# With time windows a second costs this many metres, or a bus would wait for hours with riders on board.
_METRES_PER_SECOND = 3
_NO_WAY = 10**9
# PyVRP's clock starts the day before, as a bus may have to leave before midnight.
_DAY_S = 86_400


def require_pyvrp() -> ModuleType:
    return require("pyvrp", tr("pickups with more than a dozen bookings, time windows or a longest tour"))


def search_tours(problem: Problem, steps: int, seed: int, progress: Progress = UNWATCHED) -> list[Tour]:
    pyvrp, ways, taken = require_pyvrp(), problem.ways_out, count()
    data = _problem_data(pyvrp, problem)
    # A tour for each booking is feasible, and the search only ever replaces its best with a feasible one.
    lone_tours = []
    for booking in range(len(problem.passengers)):
        calls = np.flatnonzero(problem.booking_of == booking)
        way_out, call = divmod(int(problem.lone_tour_m[:, calls].argmin()), len(calls))
        lone_tours.append(pyvrp.Route(data, [int(calls[call]) - ways], way_out))

    def is_done(_best_cost: float) -> bool:
        step = next(taken)
        progress.advance(step / steps) if step % 50 == 0 else progress.check()
        return step >= steps

    start = pyvrp.Solution(data, lone_tours)
    best = pyvrp.solve(data, is_done, seed=seed, collect_stats=False, initial_solution=start).best
    return [
        Tour(route.vehicle_type(), tuple(ways + visit.idx for visit in route if visit.is_client()))
        for route in best.routes()
    ]


def _problem_data(pyvrp: ModuleType, problem: Problem) -> Any:
    ways, timing = problem.ways_out, problem.timing if problem.is_timed else None
    booking_of = problem.booking_of[ways:]
    choices = np.flatnonzero(np.bincount(booking_of) > 1).tolist()
    group_of = {booking: group for group, booking in enumerate(choices)}
    clients = [
        pyvrp.Client(
            position,
            pickup=[int(problem.passengers[booking])],
            required=booking not in group_of,
            group=group_of.get(booking),
            **_window(problem, booking),
        )
        for position, booking in enumerate(booking_of.tolist(), start=ways)
    ]
    clock = {}
    if timing and timing.has_windows:
        clock["unit_duration_cost"] = _METRES_PER_SECOND
    if timing and timing.max_tour_s < np.inf:
        clock["shift_duration"] = int(timing.max_tour_s)
    buses = len(problem.passengers)
    return pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in problem.booking_of],
        clients=clients,
        depots=[pyvrp.Depot(way) for way in range(ways)],
        vehicle_types=[pyvrp.VehicleType(buses, [problem.seats], way, way, **clock) for way in range(ways)],
        distance_matrices=[_whole(problem.distance_m)],
        duration_matrices=[_whole(timing.drive_s if timing else np.zeros_like(problem.distance_m))],
        groups=[pyvrp.ClientGroup(np.flatnonzero(booking_of == booking).tolist()) for booking in choices],
    )


def _window(problem: Problem, booking: int) -> dict[str, int]:
    if problem.timing is None or not problem.is_timed:
        return {}
    bounds = {"tw_early": problem.timing.earliest_s[booking], "tw_late": problem.timing.latest_s[booking]}
    window = {name: int(_DAY_S + bound) for name, bound in bounds.items() if np.isfinite(bound)}
    return window | {"service_duration": int(problem.timing.dwell_s)}


def _whole(matrix: Floats) -> np.ndarray:
    whole = np.minimum(matrix, _NO_WAY).round().astype(np.int64)
    np.fill_diagonal(whole, 0)
    return whole
