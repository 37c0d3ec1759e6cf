"""Bookings on real roads, as a problem of tours."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.budget import Budget
from cruise_planner.network.network import Network
from cruise_planner.network.snapping import Position, node_at
from cruise_planner.operations.pickups.calls import Calls, RoadLegs, find_calls
from cruise_planner.operations.pickups.problem import Problem, Timing
from cruise_planner.operations.pickups.rides import Rides
from cruise_planner.operations.pickups.solving import check_method
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import OverBudgetError, RouteConstraints, build_search_graph
from cruise_planner.sources.bookings import Bookings, read_bookings
from cruise_planner.tools.pickups.request import PickupsRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.pointing import depot_spot, loop_snapper, snap_spot
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import shown_units

SERVED = "served"

_MOST_NAMED_IN_AN_ERROR = 5
_EARLIEST_ARRIVAL_S = 1800  # before a time to arrive by, where the booking gives no other time
_SHIFT_MIN = 480  # with drop-offs, nothing else would end a tour


@dataclass(frozen=True, eq=False)
class Survey:
    """The bookings on the roads."""

    area: StudyArea
    network: Network
    depot: Position
    bookings: Bookings
    status: np.ndarray  # per booking
    calls: Calls
    legs: RoadLegs
    direct_s: Floats  # per booking, the drive from its pickup to its drop-off or the depot
    rides: Rides  # of all the bookings
    usable: Ints  # the positions of the depot and of those that can be served


def pickups_problem(request: PickupsRequest, cache: Cache, progress: Progress) -> Problem:
    """The bookings that can be served, with their road distances, for a solver or an agent of one's own."""
    survey = survey_bookings(request, cache, progress)
    if survey.rides.problem.dropoffs:
        message = tr("{file} has drop-offs, which the decision process does not know. Remove their columns.")
        raise InputError(message.format(file=request.bookings.label), setting="bookings")
    return survey.rides.problem.at(survey.usable)


def survey_bookings(request: PickupsRequest, cache: Cache, progress: Progress) -> Survey:
    can_turn = request.turn_at_depot
    area = StudyArea(request, cache, progress.part(0, 0.45)).turning_at(request.depot, can_turn)
    bookings = read_bookings(
        request.bookings, area.road_map, progress.part(0.45, 0.5, tr("Reading the bookings"))
    )
    snap = loop_snapper(area.network, request.max_snap_m, can_turn=can_turn)
    depot = snap_spot(depot_spot(request.depot), area.frame, request.max_snap_m, snap)
    progress = progress.part(0.5, 1, tr("Measuring the ways between the bookings"))
    network, node = node_at(area.network, depot)
    try:
        graph = build_search_graph(
            network, RouteConstraints(node, node, can_turn=can_turn), Budget.of_length(network, np.inf)
        )
    except OverBudgetError:
        message = tr("A bus that leaves the depot cannot come back to it. Move the depot.")
        raise InputError(message, setting="depot") from None
    progress.check()

    count = len(bookings.points)
    calls = find_calls(graph, np.concatenate([bookings.points, bookings.dropoffs]))
    calls = calls[calls.walk_m <= request.max_snap_m]
    can_board, can_alight = np.isin(np.arange(2 * count), calls.booking).reshape(2, count)
    to_depot = shapely.is_missing(bookings.dropoffs)
    reasons = {
        "no_position": ~bookings.has_position,
        "no_passengers": bookings.passengers == 0,
        "too_large": bookings.passengers > request.seats,
        "out_of_reach": ~can_board,
        "dropoff_out_of_reach": ~can_alight & ~to_depot,
    }
    status = np.select(list(reasons.values()), list(reasons), SERVED).astype(object)
    wanted = status == SERVED
    calls = calls[wanted[calls.booking % count]]
    dropoffs, calls = int((calls.booking >= count).sum()), replace(calls, booking=calls.booking % count)
    pickup_s, dropoff_s = _windows(bookings, wanted)
    check_method(
        request.method,
        int(wanted.sum()),
        is_timed=bool(np.isfinite(pickup_s).any()) or request.max_minutes is not None,
        only_collects=not (dropoffs or request.max_tours or np.isfinite(dropoff_s).any()),
    )

    legs = RoadLegs(graph, calls)
    distance_m, drive_s = legs.matrices(time_budget(network, request.non_stop_service(), np.inf), progress)
    booking_of = np.concatenate([np.full(len(graph.depot_exits), -1), calls.booking])
    direct_s = _direct_s(drive_s, booking_of, dropoffs, to_depot)
    timing = Timing(
        drive_s,
        np.full(count, float(round(request.dwell_s))),
        pickup_s,
        dropoff_s,
        np.minimum(direct_s + _seconds(request.detour_minutes), _seconds(request.max_ride_minutes)),
        _seconds(request.max_minutes or (_SHIFT_MIN if dropoffs else None)),
    )
    rides = Rides(
        Problem(
            distance_m, booking_of, bookings.passengers, request.seats, timing, dropoffs, request.max_tours
        )
    )
    fails = wanted & np.array([alone is None for alone in rides.alone])
    status[fails] = [_hindrance(timing, row, direct_s[row]) for row in np.flatnonzero(fails).tolist()]
    if not (status == SERVED).any():
        named = " ".join(unserved(request, bookings, status)[:_MOST_NAMED_IN_AN_ERROR])
        message = tr("{file}: no booking can be served. {reasons}")
        raise InputError(message.format(file=request.bookings.label, reasons=named), setting="bookings")
    usable = np.flatnonzero((booking_of < 0) | (status[booking_of] == SERVED))
    return Survey(area, network, depot, bookings, status, calls, legs, direct_s, rides, usable)


def _windows(bookings: Bookings, wanted: Bools) -> tuple[Floats, Floats]:
    """Of the pickups and the drop-offs; open for the bookings that are left out."""
    has_more = np.isfinite([bookings.earliest_s, bookings.latest_s, bookings.dropoff_earliest_s]).any(axis=0)
    by_s = bookings.dropoff_latest_s
    from_s = np.where(has_more | np.isinf(by_s), bookings.dropoff_earliest_s, by_s - _EARLIEST_ARRIVAL_S)
    windows = np.column_stack([bookings.earliest_s, bookings.latest_s, from_s, by_s]).reshape(-1, 2, 2)
    windows[~wanted] = -np.inf, np.inf
    return windows[:, 0], windows[:, 1]


def _direct_s(drive_s: Floats, booking_of: Ints, dropoffs: int, to_depot: Bools) -> Floats:
    is_dropoff = np.arange(len(booking_of)) >= len(booking_of) - dropoffs
    pickups = np.flatnonzero((booking_of >= 0) & ~is_dropoff)
    booking = booking_of[pickups, None]
    is_end = np.where(to_depot[booking], booking_of < 0, is_dropoff & (booking_of == booking))
    direct_s = np.full(len(to_depot), np.inf)
    np.minimum.at(direct_s, booking[:, 0], drive_s[pickups].min(axis=1, initial=np.inf, where=is_end))
    return direct_s


def _seconds(minutes: float | None) -> float:
    return np.inf if minutes is None else round(60 * minutes)


def _hindrance(timing: Timing, row: int, direct_s: float) -> str:
    """Why not even a tour of its own can serve a booking."""
    if direct_s == np.inf:
        return "out_of_reach"
    if direct_s > timing.longest_ride_s[row]:
        return "ride_too_long"
    ready_s, left_s = timing.pickup_s[row] + timing.dwell_s[row]
    open_s, by_s = timing.dropoff_s[row]
    return (
        "times_clash"
        if ready_s + direct_s > by_s or left_s + timing.longest_ride_s[row] < open_s
        else "too_far"
    )


def unserved(request: PickupsRequest, bookings: Bookings, status: np.ndarray) -> list[str]:
    messages = {
        "no_position": tr("Not served: {booking} has no position. Add its coordinates."),
        "no_passengers": tr("Not served: {booking} is for no passengers."),
        "too_large": tr(
            "Not served: {booking} is for {passengers} passengers, and the seats number {seats}. Split it, "
            "or send a larger bus."
        ),
        "out_of_reach": tr(
            "Not served: {booking} lies over {limit} from any road that the bus can reach from the depot and "
            "return from. Check its position, or raise the snapping distance."
        ),
        "dropoff_out_of_reach": tr(
            "Not served: the drop-off of {booking} lies over {limit} from any road that the bus can reach. "
            "Check its position, or raise the snapping distance."
        ),
        "ride_too_long": tr(
            "Not served: even the direct drive of {booking} is over the longest ride. Allow longer rides."
        ),
        "times_clash": tr(
            "Not served: no ride for {booking} keeps both its pickup time and its time to arrive. Check them."
        ),
        "no_tour": tr("Not served: {booking} fits in none of the tours. Allow more tours, or longer rides."),
        "too_far": tr("Not served: {booking} is too far away for the longest tour. Allow longer tours."),
    }
    return [
        messages[status[row]].format(
            booking=f"{bookings.names[row]} ({bookings.rows[row]})"
            if bookings.names[row]
            else bookings.rows[row],
            passengers=bookings.passengers[row],
            seats=request.seats,
            limit=shown_units().short(request.max_snap_m),
        )
        for row in np.flatnonzero(status != SERVED)
    ]
