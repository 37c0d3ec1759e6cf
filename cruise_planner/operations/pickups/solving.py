"""The solvers of a pickup problem, and the choice between them."""

import math
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import count
from types import ModuleType
from typing import Any

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.learning.dynamic_programming import policy_iteration, value_iteration
from cruise_planner.learning.q_learning import Learning, learn_q
from cruise_planner.learning.settings import PICKUP_LEARNING, LearningSettings
from cruise_planner.operations.pickups.problem import Problem, Timing, Tour
from cruise_planner.operations.pickups.process import MAX_TABULAR_BOOKINGS, StateSpace, tabulate
from cruise_planner.operations.pickups.reinsertion import reinsert, shortening
from cruise_planner.operations.pickups.rides import Rides
from cruise_planner.packages import require
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.units import DAY_S

SEARCH_STEPS = {"quick": 2_000, "normal": 20_000, "thorough": 100_000}
_FINAL_GREEDY = 0.8

_STEPS_PER_REINSERTION = 8  # of PyVRP's, which are that much smaller
_PATIENCE_PER_BOOKING = 0.003  # the share of its steps that PyVRP may take without a gain
_MOST_PERTURBED = 12  # half of PyVRP's own, which halves the time of a step
_SPARE_BUSES = 3  # each slows every step, even if it stays at the depot
_NO_WAY = 10**9


@dataclass(frozen=True, eq=False)
class Solution:
    tours: list[Tour]
    method: str  # the one that ran
    gap: float | None = None  # of a learner: the share by which its tours are longer than the shortest
    learning: Learning | None = None
    is_mended: bool = False  # the method's own tours broke the longest ride


def check_method(method: str, bookings: int, *, is_timed: bool, only_collects: bool) -> None:
    """Refuses what cannot work, before any distance is worked out."""
    if method in ("best", "insertion"):
        return
    if not only_collects:
        message = tr(
            "This method cannot plan drop-offs, times to arrive or a limit on the number of tours. Choose "
            "the default method."
        )
        raise InputError(message, setting="method")
    if method == "pyvrp":
        _require_pyvrp()
    elif is_timed:
        message = tr("This method cannot keep time windows or a longest tour. Choose the default method.")
        raise InputError(message, setting="method")
    elif bookings > MAX_TABULAR_BOOKINGS:
        message = tr("This method takes up to {limit} bookings, not {count}. Choose the default method.")
        raise InputError(message.format(limit=MAX_TABULAR_BOOKINGS, count=bookings), setting="method")


def solve(
    problem: Problem,
    method: str = "best",
    *,
    steps: int = SEARCH_STEPS["normal"],
    learning: LearningSettings = PICKUP_LEARNING,
    seed: int = 0,
    progress: Progress = UNWATCHED,
) -> Solution:
    """Each booking must be one that a tour for it alone can serve. The tours keep every limit."""
    check_method(
        method, len(problem.passengers), is_timed=problem.is_timed, only_collects=problem.only_collects
    )
    rides, first, is_large = Rides(problem), None, len(problem.passengers) > MAX_TABULAR_BOOKINGS
    if method == "pyvrp" or (method == "best" and problem.only_collects and is_large and find_spec("pyvrp")):
        first = Solution(_search_tours(rides, steps, seed, progress), "pyvrp")
    elif method != "insertion" and problem.only_collects and not problem.is_timed:
        first = _solve_process(
            problem, method, learning, seed, progress.part(0, 0.3 if method == "best" else 1)
        )
    if first and all(rides.schedule(tour).is_feasible for tour in first.tours):
        return first
    if first and method != "best":
        return replace(first, tours=reinsert(rides, first.tours, 0, seed, progress), is_mended=True)
    start = first.tours if first else []
    return Solution(reinsert(rides, start, steps // _STEPS_PER_REINSERTION, seed, progress), "insertion")


def _solve_process(
    problem: Problem, method: str, learning: LearningSettings, seed: int, progress: Progress
) -> Solution | None:
    """The decision process knows no clock. None if it is too large for `best`."""
    space = tabulate(problem, progress.part(0, 0.1))
    if space is None:
        if method == "best":
            return None
        message = tr(
            "These bookings can be combined in too many ways for this method. Choose the default method."
        )
        raise InputError(message, setting="method")
    if method == "policy-iteration":
        return Solution(space.tours(policy_iteration(space.process, progress)), method)
    shortest = space.tours(value_iteration(space.process, progress))
    if method != "q-learning":
        return Solution(shortest, "value-iteration")
    learned = _learn(space, learning, seed, progress.part(0.2, 1))
    tours, least_m = space.tours(learned.q), problem.length_m(shortest)
    return Solution(tours, method, max(problem.length_m(tours) / least_m - 1, 0) if least_m else 0, learned)


def _learn(space: StateSpace, settings: LearningSettings, seed: int, progress: Progress) -> Learning:
    process, lone_m = space.process, space.rules.problem.lone_tour_m
    # With costs alone an untried move, at zero, looks best, and a table too large to fill is useless. A fare
    # for each call turns that round. Every plan earns the same fares, unless they are discounted.
    fare = lone_m[np.isfinite(lone_m)].max() if settings.discount == 1 else 0.0
    process = replace(
        process,
        reward=process.reward + fare * (space.action % space.rules.stride > 0),
        discount=np.broadcast_to(settings.discount, len(space.action)),
    )
    # Half of the episodes begin at the start, and half anywhere.
    starts = np.concatenate([process.live_states, np.zeros_like(process.live_states)])
    rng, final_greedy = np.random.default_rng(seed), max(settings.greedy, _FINAL_GREEDY)
    return learn_q(process, settings, rng, starts=starts, final_greedy=final_greedy, progress=progress)


def _require_pyvrp() -> ModuleType:
    return require("pyvrp", tr("the method pyvrp"))


def _search_tours(rides: Rides, steps: int, seed: int, progress: Progress) -> list[Tour]:
    """PyVRP's iterated local search, which only ever replaces its best tours with feasible ones."""
    pyvrp, problem, first = _require_pyvrp(), rides.problem, reinsert(rides, [], 0, seed, progress.part(0, 0))
    progress, ways = shortening(list(map(rides.schedule, first)), progress), problem.ways_out
    data = _problem_data(pyvrp, problem, len(first) + len(first) // 4 + _SPARE_BUSES)
    routes = [pyvrp.Route(data, [call - ways for call in tour.calls], tour.way_out) for tour in first]
    taken, patience = count(), math.ceil(steps * _PATIENCE_PER_BOOKING * len(problem.passengers))
    is_stuck = pyvrp.stop.NoImprovement(patience)

    def is_done(best_cost: float) -> bool:
        step = next(taken)
        progress.advance(step / steps) if step % 50 == 0 else progress.check()
        return step >= steps or is_stuck(best_cost)

    params = pyvrp.SolveParams(perturbation=pyvrp.search.PerturbationParams(1, _MOST_PERTURBED))
    start = pyvrp.Solution(data, routes)
    best = pyvrp.solve(data, is_done, seed, collect_stats=False, params=params, initial_solution=start).best
    return [
        Tour(route.vehicle_type(), tuple(ways + visit.idx for visit in route if visit.is_client()))
        for route in best.routes()
    ]


def _problem_data(pyvrp: ModuleType, problem: Problem, buses: int) -> Any:
    ways, timing = problem.ways_out, problem.timing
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
    drive_s, tour_s = (
        _with_ride_limits(problem, timing) if timing else (np.zeros_like(problem.distance_m), np.inf)
    )
    clock = {"shift_duration": int(tour_s)} if tour_s < np.inf else {}
    return pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in problem.booking_of],
        clients=clients,
        depots=[pyvrp.Depot(way) for way in range(ways)],
        vehicle_types=[pyvrp.VehicleType(buses, [problem.seats], way, way, **clock) for way in range(ways)],
        distance_matrices=[_whole(problem.distance_m)],
        duration_matrices=[_whole(drive_s)],
        groups=[pyvrp.ClientGroup(np.flatnonzero(booking_of == booking).tolist()) for booking in choices],
    )


def _with_ride_limits(problem: Problem, timing: Timing) -> tuple[Floats, float]:
    """Driving times and a longest tour that also keep the longest rides, which PyVRP does not know.

    The first to board has the longest ride and the longest detour. So the drive out to a call is made to
    last until no more than that rider's limit is left of the tour.
    """
    ways, drive_s = problem.ways_out, timing.drive_s.copy()
    left_s = (timing.dwell_s + timing.longest_ride_s)[problem.booking_of[ways:]]
    tour_s = timing.max_tour_s
    if tour_s == np.inf:
        tour_s, drive_s[:ways] = left_s.max(), 0
    if tour_s < np.inf:
        drive_s[:ways, ways:] = np.maximum(drive_s[:ways, ways:], tour_s - left_s)
    return drive_s, tour_s


def _window(problem: Problem, booking: int) -> dict[str, int]:
    """PyVRP's clock starts the day before, as a bus may have to leave before midnight."""
    if problem.timing is None:
        return {}
    bounds = dict(zip(("tw_early", "tw_late"), problem.timing.pickup_s[booking], strict=True))
    window = {name: int(DAY_S + bound) for name, bound in bounds.items() if np.isfinite(bound)}
    return window | {"service_duration": int(problem.timing.dwell_s[booking])}


def _whole(matrix: Floats) -> np.ndarray:
    whole = np.minimum(matrix, _NO_WAY).round().astype(np.int64)
    np.fill_diagonal(whole, 0)
    return whole
