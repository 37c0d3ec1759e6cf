"""Tours that carry booked passengers within the seats of the bus and the longest ride."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cruise_planner.arrays import Floats
from cruise_planner.jobs.pickups import SERVED, Survey, survey_bookings, unserved
from cruise_planner.language import tr
from cruise_planner.operations.pickups.problem import Tour
from cruise_planner.operations.pickups.rides import timetable
from cruise_planner.operations.pickups.solving import SEARCH_STEPS, Solution, solve
from cruise_planner.operations.schedule import Schedule
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.tools.area_plan import convergence_table, drive_layers, plan_of
from cruise_planner.tools.pickups.request import PickupsRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.names import name_call
from cruise_planner.units import Unit, in_own_units, shown_units


@in_own_units
def plan_pickups(request: PickupsRequest, cache: Cache, progress: Progress) -> Plan:
    survey = survey_bookings(request, cache, progress.part(0, 0.3))
    area, depot, bookings = survey.area, survey.depot, survey.bookings
    solution = _solve(request, survey, progress.part(0.3, 0.95, tr("Planning the tours")))
    layers = _tour_layers(survey, solution, progress.part(0.95, 1, tr("Drawing the routes")))
    status = survey.status.copy()
    status[(status == SERVED) & ~np.isin(np.arange(len(status)) + 1, layers["calls"]["booking_id"])] = (
        "no_tour"
    )
    layers["bookings"] = _bookings_layer(survey, status, layers.pop("rides"))
    about_depot = {
        "name": [name_call(Call(depot), survey.network.arrays, area.road_map, area.pieces)],
        "snap_m": [round(depot.distance_m, 1)],
    }
    layers["depot"] = area.frame.layer(about_depot, [depot.point])

    notes = [
        *unserved(request, bookings, status),
        *bookings.notes,
        *_limit_notes(request, solution),
        tr("The depot was moved {distance} onto the road.").format(
            distance=shown_units().short(depot.distance_m)
        ),
    ]
    if off_side := int((~layers["calls"]["kerb_side"]).sum()):
        note = tr("Calls where riders must cross the road, as the bus cannot pass on their side: {count}.")
        notes.append(note.format(count=off_side))
    if solution.learning:
        curves = {tr("Tours"): solution.learning}
        layers["convergence"] = convergence_table(curves, request.learning_settings().r2_threshold)
        note = tr("Q-learning's gap to the shortest tours is {gap:.2%}.")
        notes.append(note.format(gap=solution.gap))
        if solution.gap and not solution.learning.converged:
            notes.append(tr("Learning reached its episode limit before it converged."))
    return plan_of("pickups", area, layers, notes)


def _limit_notes(request: PickupsRequest, solution: Solution) -> list[str]:
    notes = []
    if request.detour_minutes is not None:
        note = tr("No ride takes more than {time} over its direct drive.")
        notes.append(note.format(time=shown_units().text(request.detour_minutes, Unit.MINUTES)))
    if solution.is_mended:
        notes.append(tr("This method knows no longest ride, so riders were moved to other tours to keep it."))
    return notes


def _solve(request: PickupsRequest, survey: Survey, progress: Progress) -> Solution:
    """With the tours in the order that they leave, and else of their first booking."""
    solution = solve(
        survey.rides.problem.at(survey.usable),
        request.method,
        steps=SEARCH_STEPS[request.effort],
        learning=request.learning_settings(),
        seed=request.seed,
        progress=progress,
    )
    tours = [Tour(tour.way_out, tuple(survey.usable[list(tour.calls)].tolist())) for tour in solution.tours]
    tours.sort(key=lambda t: (timetable(survey.rides.schedule(t))[0][0], min(t.calls)))
    return replace(solution, tours=tours)


def _tour_layers(survey: Survey, solution: Solution, progress: Progress) -> dict[str, pd.DataFrame]:
    """`routes`, `route_steps`, `backdrop`, `calls`, and the `rides` of the bookings that are served."""
    problem, frame = survey.rides.problem, survey.area.frame
    routes, driven, calls, rides, points = [], [], [], [], []
    for route_id, tour in enumerate(solution.tours, 1):
        schedule = survey.rides.schedule(tour)
        made = survey.calls[np.array(tour.calls) - problem.ways_out]
        times_s, is_clock = timetable(schedule)
        legs_m = problem.distance_m[tour.positions[:-1], tour.positions[1:]]
        routes.append(survey.legs.route(tour, legs_m, progress))
        along_m, clock_s = np.append(0, legs_m.cumsum()), times_s if is_clock else times_s * np.nan
        boarding, clock = np.array([call.boarding for call in schedule.calls[1:-1]]), _clock(clock_s)
        own = _rides(schedule, times_s, clock_s, along_m).assign(route_id=route_id)
        figures = {
            "name": tr("Tour {number}").format(number=route_id),
            "calls": len(boarding),
            "passengers": int(boarding.clip(0).sum()),
            "duration_min": round((times_s[-1] - times_s[0]) / 60, 2),
            "standing_min": round((times_s[-1] - times_s[0] - schedule.non_stop_s[-1]) / 60, 2),
            "empty_m": round(legs_m[np.array(schedule.loads[:-1]) == 0].sum(), 2),
            "longest_ride_min": own["ride_min"].max(),
            "leaves": clock[0],
            "returns": clock[-1],
            "gap_percent": np.nan if solution.gap is None else round(100 * solution.gap, 3),
        }
        driven.append(figures | {"method": solution.method})
        columns = {
            "route_id": route_id,
            "seq": np.arange(len(boarding)) + 1,
            "booking_id": made.booking + 1,
            "name": survey.bookings.names[made.booking],
            "kind": np.where(boarding > 0, "pickup", "dropoff"),
            "street": survey.network.arrays.column("name")[made.road],
            "passengers": np.abs(boarding),
            "load": schedule.loads[1:-1],
            "distance_m": along_m[1:-1].round(2),
            "elapsed_min": ((times_s[1:-1] - times_s[0]) / 60).round(2),
            "time": clock[1:-1],
            "kerb_side": made.kerb_side,
            "walk_m": made.walk_m.round(1),
        }
        calls.append(pd.DataFrame(columns))
        rides.append(own)
        points += list(made.point)
    layers = drive_layers(routes, driven, survey.area)
    return layers | {"calls": frame.layer(pd.concat(calls), points), "rides": pd.concat(rides)}


def _rides(schedule: Schedule, times_s: Floats, clock_s: Floats, along_m: Floats) -> pd.DataFrame:
    """A row for each booking of a tour. The arrays have an entry for each call of its schedule."""
    boards = {call.ride: at for at, call in enumerate(schedule.calls) if call.ride and call.boarding > 0}
    alights = {call.ride: at for at, call in enumerate(schedule.calls) if call.boarding < 0}
    on, off = list(boards.values()), [alights.get(ride, -1) for ride in boards]
    _, ready_s, _, dwell_s = zip(*(ride.pickup for ride in boards), strict=True)
    columns = {
        "booking_id": [ride.number + 1 for ride in boards],
        "seq": on,
        "dropoff_seq": [alights.get(ride) for ride in boards],
        "boards": _clock(clock_s[on]),
        "alights": _clock(clock_s[off]),
        "wait_min": np.where(np.isfinite(ready_s), times_s[on] - ready_s, np.nan) / 60,
        "ride_min": (times_s[off] - times_s[on] - dwell_s) / 60,
        "ride_m": along_m[off] - along_m[on],
    }
    return pd.DataFrame(columns).astype({"dropoff_seq": "Int64"}).round(2)


def _bookings_layer(survey: Survey, status: np.ndarray, rides: pd.DataFrame) -> pd.DataFrame:
    bookings = survey.bookings
    table = pd.DataFrame(
        {
            "booking_id": np.arange(len(status)) + 1,
            "name": bookings.names,
            "source_row": bookings.rows,
            "passengers": bookings.passengers,
            "earliest": _clock(bookings.earliest_s),
            "latest": _clock(bookings.latest_s),
            "arrive_by": _clock(bookings.dropoff_latest_s),
            "status": status,
            "direct_min": np.where(np.isfinite(survey.direct_s), survey.direct_s / 60, np.nan).round(2),
        }
    )
    served = rides.astype({"route_id": "Int64", "seq": "Int64"})
    return survey.area.frame.layer(table.merge(served, how="left", on="booking_id"), bookings.points)


def _clock(times_s: Floats) -> list[str | None]:
    return [
        f"{time // 3600 % 24:02.0f}:{time // 60 % 60:02.0f}:{time % 60:02.0f}" if np.isfinite(time) else None
        for time in times_s.round().tolist()
    ]
