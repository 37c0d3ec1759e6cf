"""A day on a route of a plan, in each mode."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from cruise_planner.language import tr
from cruise_planner.operations.simulation.day import Rules
from cruise_planner.operations.simulation.modes import MODES
from cruise_planner.operations.simulation.requests import DrawnDemand, ReplayedDemand
from cruise_planner.operations.simulation.runs import Blocks, hours_of
from cruise_planner.operations.simulation.simulation import Simulation
from cruise_planner.operations.simulation.zone import lay_out
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.sources.bookings import read_bookings
from cruise_planner.tools.simulate.layers import day_layers
from cruise_planner.tools.simulate.planned import Planned
from cruise_planner.tools.simulate.request import SimulateRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.today import blame
from cruise_planner.units import Units

MAX_BOOKINGS = 50_000
_USUAL_WAIT_MIN = 20.0
_SEATS_PER_M, _CAB_M = 5.0, 4.0  # so 17 in a minibus, 40 in a standard bus and 70 in an articulated one
_ENOUGH_REQUESTS, _DAYS = 2000, (3, 10)


def simulate_day(request: SimulateRequest, cache: Cache, progress: Progress) -> Plan:
    planned = Planned.of(request, cache, progress.part(0, 0.2))
    simulation, notes = set_up(request, planned, progress.part(0.2, 0.35, tr("Laying out the stops")))
    usual_days = (
        1 if request.bookings else int(np.clip(math.ceil(_ENOUGH_REQUESTS / simulation.count), *_DAYS))
    )
    count, rules = request.days or usual_days, simulation.rules
    studies_from = 0.9 if request.days_only else 0.55
    running = progress.part(0.35, studies_from, tr("Simulating the days"))
    days = {
        mode: [simulation.day(mode, number, share) for number, share in part.each(range(count))]
        for mode, part in running.each(MODES)
    }
    rows = [
        simulation.figures(mode, count, running.part(1, 1)).assign(day=np.arange(count) + 1) for mode in MODES
    ]
    table = pd.concat(rows, keys=MODES, names=["mode", None]).reset_index("mode").reset_index(drop=True)
    tables = {"modes": table[table["day"] == 1].drop(columns="day").reset_index(drop=True), "days": table}
    if not request.days_only:
        part = progress.part(0.55, 0.72, tr("Trying other levels of demand"))
        tables["demand"] = simulation.against_demand(count, part)
        part = progress.part(0.72, 0.85, tr("Finding the least fleet"))
        fleets = simulation.least_fleets(request.wanted_wait_minutes, count, part)
        tables["fleets"] = fleets.assign(vehicles=fleets["vehicles"].round().astype("Int64"))
        tables["idle"] = simulation.idle_policies(
            count, progress.part(0.85, 0.9, tr("Trying the idle policies"))
        )
    layers = day_layers(planned, simulation, days, progress.part(0.9, 1, tr("Drawing the routes")))
    area = planned.area
    ran = replace(
        request,
        route=planned.route_id,
        days=count,
        seats=rules.seats,
        max_wait_minutes=rules.wait_s / 60,
        service=area.service,
    )
    notes = [*notes, *planned.notes, *area.notes]
    rounded = {name: own.round(4) for name, own in tables.items()}
    return Plan(
        rounded | layers, to_record(ran, area.side), tuple(dict.fromkeys(notes)), area.credits, "simulate"
    )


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
        note = tr(
            "Driven in full and turning legally, the timetable takes {count} buses; the plan has {planned}."
        )
        notes.append(note.format(count=len(blocks.by_bus), planned=planned.buses))
    if zone.lost_stops:
        notes.append(
            tr("Stops left out, as no bus can legally get there and drive on: {count}.").format(
                count=zone.lost_stops
            )
        )
    rules = Rules(
        hours,
        request.seats or max(int(_SEATS_PER_M * (area.request.vehicle.length_m - _CAB_M)), 4),
        60
        * (
            request.max_wait_minutes
            or max(_USUAL_WAIT_MIN, math.ceil(blocks.headways_s.max(initial=0) / 60 - 1e-6))
        ),
        60 * (request.max_ride_minutes or math.inf),
        60 * request.max_detour_minutes,
    )
    return Simulation(zone, demand, service, blocks, rules, count, request.idle, request.seed), notes
