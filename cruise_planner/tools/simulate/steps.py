"""A day on a route of a plan, in each mode."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.cores import Job, on_cores
from cruise_planner.language import tr
from cruise_planner.operations.simulation.day import Day, Rules
from cruise_planner.operations.simulation.modes import MODES
from cruise_planner.operations.simulation.requests import DrawnDemand, ReplayedDemand
from cruise_planner.operations.simulation.runs import Blocks, hours_of
from cruise_planner.operations.simulation.simulation import Simulation
from cruise_planner.operations.simulation.zone import lay_out
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.bookings import read_bookings
from cruise_planner.tools.simulate.layers import day_layers
from cruise_planner.tools.simulate.planned import Planned
from cruise_planner.tools.simulate.request import SimulateRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line_layers import Layers
from cruise_planner.transit.today import blame
from cruise_planner.units import Units

MAX_BOOKINGS = 50_000
_USUAL_WAIT_MIN = 20.0
_SEATS_PER_M, _CAB_M = 5.0, 4.0  # so 17 in a minibus, 40 in a standard bus and 70 in an articulated one
_ENOUGH_REQUESTS, _DAYS = 2000, (3, 10)
_DAYS_AT_ONCE = 10  # on several cores, between two steps of the progress bar
_DECIMALS = 4


def simulate_day(
    request: SimulateRequest, cache: Cache, progress: Progress, on_day: Callable[[Plan], object] | None = None
) -> Plan:
    """`on_day` gets the figures so far, as each day ends in all modes."""
    planned = Planned.of(request, cache, progress.part(0, 0.2))
    simulation, notes = set_up(request, planned, progress.part(0.2, 0.35, tr("Laying out the stops")))
    area, rules = planned.area, simulation.rules
    usual_days = 1 if request.bookings else np.clip(math.ceil(_ENOUGH_REQUESTS / simulation.count), *_DAYS)
    count = request.days or int(usual_days)
    used: dict[str, Any] = {"days": count, "seats": rules.seats, "max_wait_minutes": rules.wait_s / 60}
    record = to_record(replace(request, route=planned.route_id, service=area.service, **used), area.side)
    notes = list(dict.fromkeys([*notes, *planned.notes, *area.notes]))
    names = {"name": planned.name, "direction": np.arange(len(planned.lines)) + 1}
    line = area.frame.layer(names, [one.route.line for one in planned.lines])

    def result(layers: Layers) -> Plan:
        return Plan(layers | {"line": line}, record, tuple(notes), area.credits, "simulate")

    days: dict[str, list[Day]] = {mode: [] for mode in MODES}
    running = progress.part(0.35, 0.9 if request.days_only else 0.55, tr("Simulating the days"))
    at_once = 1 if on_day else _DAYS_AT_ONCE
    for first, part in running.each(range(0, count, at_once)):
        numbers = range(count)[first : first + at_once]
        for mode, own in simulation.days(numbers, part).items():
            days[mode] += own
        if on_day:
            on_day(result(_day_tables(simulation, numbers.stop)))
    tables, drawn = _day_tables(simulation, count), Layers()

    def draw(part: Progress) -> None:
        drawn.update(day_layers(planned, simulation, days, part.part(0, 1, tr("Drawing the routes"))))

    if request.days_only:
        draw(progress.part(0.9, 1))
    else:
        trying = progress.part(0.55, 1, tr("Trying other demands and fleets"))
        tables |= _study_tables(simulation, request.wanted_wait_minutes, count, trying, draw)
    return result(tables | drawn)


def _day_tables(simulation: Simulation, count: int) -> Layers:
    rows = {
        mode: simulation.figures(mode, count, UNWATCHED).assign(day=np.arange(count) + 1) for mode in MODES
    }
    days = pd.concat(rows, names=["mode", None]).reset_index("mode").reset_index(drop=True).round(_DECIMALS)
    return {"modes": days[days["day"] == 1].drop(columns="day").reset_index(drop=True), "days": days}


def _study_tables(
    simulation: Simulation, wait_min: float, days: int, progress: Progress, meanwhile: Job[None]
) -> Layers:
    # The longest first, so that they get a core each.
    jobs: list[Job[Any]] = [
        partial(simulation.against_demand, days),
        *(partial(simulation.least_fleet, mode, wait_min, days) for mode in reversed(MODES)),
        partial(simulation.idle_policies, days),
    ]
    demand, *means, idle = on_cores(jobs, progress, meanwhile)
    fleets = pd.DataFrame(
        {"mode": mode, "wanted_wait_min": wait_min, **own}
        for mode, own in zip(MODES, means[::-1], strict=True)
    )
    fleets["vehicles"] = fleets["vehicles"].round().astype("Int64")
    return {
        "demand": demand.round(_DECIMALS),
        "fleets": fleets.round(_DECIMALS),
        "idle": idle.round(_DECIMALS),
    }


def set_up(request: SimulateRequest, planned: Planned, progress: Progress) -> tuple[Simulation, list[str]]:
    area, lines, notes = planned.area, planned.lines, list[str]()
    service, hours = area.service, hours_of(lines, area.service)
    demand: DrawnDemand | ReplayedDemand
    if request.bookings:
        with blame("bookings"):
            bookings = read_bookings(
                request.bookings, area.road_map, progress.part(0, 0), MAX_BOOKINGS, is_lone_open=True
            )
        wait_s = 60 * (request.max_wait_minutes or _USUAL_WAIT_MIN)
        demand = ReplayedDemand.of(bookings, lines[0].stops.door_xy[:1].ravel(), hours, wait_s)
        count, notes = len(demand.booked), list(bookings.notes)
    else:
        demand = DrawnDemand.near(area, lines, request.zone_m)
        count = max(round((request.requests_per_hour or 0) * hours.length_s / 3600), 1)
        note = tr("Requests are drawn from the trips that start and end within {distance} of the route.")
        notes.append(note.format(distance=Units(service.units).short(request.zone_m)))
    zone = lay_out(area, lines, demand.door_xy, progress, has_yard=planned.has_yard)
    blocks = Blocks.timetabled(zone, service)
    if request.buses not in (None, len(blocks.by_bus)):
        blocks = Blocks.even(zone, service, request.buses or 1, hours)
    elif len(blocks.by_bus) != planned.buses:
        note = tr("Buses that the timetable takes on these roads: {count}, against {planned} in the plan.")
        notes.append(note.format(count=len(blocks.by_bus), planned=planned.buses))
    if zone.lost_stops:
        note = tr("Stops left out, as no bus can legally get there and drive on: {count}.")
        notes.append(note.format(count=zone.lost_stops))
    seats = request.seats or max(int(_SEATS_PER_M * (area.request.vehicle.length_m - _CAB_M)), 4)
    headway_min = math.ceil(blocks.headways_s.max(initial=0) / 60 - 1e-6)
    wait_min = request.max_wait_minutes or max(_USUAL_WAIT_MIN, headway_min)
    ride_min = request.max_ride_minutes
    rules = Rules(hours, seats, 60 * wait_min, 60 * (ride_min or math.inf), 60 * request.max_detour_minutes)
    return Simulation(zone, demand, service, blocks, rules, count, request.idle, request.seed), notes
