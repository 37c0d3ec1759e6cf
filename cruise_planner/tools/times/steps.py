"""The minutes between all the points, today or with a plan's routes."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import within_bounds
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute, exported_routes
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.file import read_plan
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import OF_LEARNING, Plan
from cruise_planner.progress import Progress
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, no_overlap
from cruise_planner.sources.named_points import listing, read_named_points
from cruise_planner.sources.tables.cells import Texts
from cruise_planner.sources.tables.coordinates import check_same_world
from cruise_planner.tools.times.request import MAX_POINTS, TimesRequest, window_s
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line import Role
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.run_times import USUAL_KMH
from cruise_planner.transit.schedules import Schedule, backwards, has_opposite, repeated, schedules_of
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.travel_times import median_minutes, spread_departures
from cruise_planner.transit.zone_times import Minutes
from cruise_planner.units import in_own_units


@in_own_units
def find_times(request: TimesRequest, cache: Cache, progress: Progress) -> Plan:
    # With speeds given, none are fitted to the feed, which would take long.
    service = ServiceSettings(
        headway_min=request.headway_min, start_hour=0, end_hour=24, running_kmh=tuple(USUAL_KMH)
    )
    town = AreaRequest(
        roads=request.roads,
        existing_service=request.existing_service,
        existing_discount=0,
        date=request.date if request.existing_service else "",
        service=service,
    )
    area, notes = StudyArea(town, cache, progress.part(0, 0.3)), list[str]()
    routes = _chosen_routes(request, notes)
    roads = StudyArea(AreaRequest(roads=request.roads), cache, area.progress).road_map  # before any feed
    ids, xy = read_named_points(request.points, roads, MAX_POINTS, notes, progress.part(0.15, 0.15))
    schedules = schedules_of(area.today.existing or [], service) + planned_schedules(
        routes, area, _weekday(request)
    )
    doors, leaves_s = area.walking.doors(xy), spread_departures(*window_s(request.window), request.departures)
    note = tr("Points that lie more than a walk from any way have no journeys ({count}): {ids}.")
    notes += listing(note, ids[doors.access_m > request.journey.stop_walk_m])
    working = progress.part(0.3, 1, tr("Working out travel times"))
    minutes = median_minutes(area.walking, schedules, doors, doors, leaves_s, request.journey, working)
    np.fill_diagonal(minutes, 0)
    table = _pairs(ids, minutes)
    if not any(one.runs_between(leaves_s[0], leaves_s[-1]) for one in schedules):
        notes.append(tr("No bus runs in this window."))
    note = tr("Pairs with a journey within {limit:g} min: {pairs:,} of {total:,}. Departures tried: {count}.")
    limit_min = request.journey.max_trip_min
    notes.append(note.format(limit=limit_min, pairs=len(table), total=minutes.size, count=len(leaves_s)))
    credited = tuple(dict.fromkeys(filter(None, [roads.credit, *area.today.credits])))
    notes = [*roads.notes, *area.today.notes, *notes]
    return Plan({"times": table}, to_record(request), tuple(notes), credited, command="times")


def proposal_of(plan: Plan, route_id: int | None = None) -> list[int]:
    """The routes that run together with this one, or with the first. Other schemes' are alternatives."""
    routes = plan.routes.set_index("route_id")
    routes = routes[routes["role"] != Role.TODAY]
    named = plan.layers["lines"].set_index("route_id").reindex(routes.index, columns=["proposal"])["proposal"]
    proposal = named.where(named.notna() & (named != ""), routes["scheme"].fillna(""))
    own = proposal.iloc[0] if route_id is None else proposal.get(route_id)
    return [int(number) for number in routes.index[proposal == own]]


def planned_schedules(
    routes: Sequence[ExportedRoute], area: StudyArea, weekday: int | None = None
) -> list[Schedule]:
    """By their stored stops and timetable: of that day of the week, or else the one of their figures."""
    routes = [route for route in routes if len(route.stops) > 1]
    terminals = [shapely.get_coordinates(route.line)[[0, -1]] for route in routes]
    schedules = []
    for route, own in zip(routes, terminals, strict=True):
        calls = route.calls
        check_same_world(calls.crs, area.frame, route.name)
        xy = area.frame.project_xy(calls.get_coordinates().to_numpy(), calls.crs)
        if not within_bounds(xy, area.road_map.roads.total_bounds, OFF_ROAD_STOP_M).any():
            raise no_overlap(route.name)
        times_s, timetable = calls[["arrival_s", "departure_s"]].to_numpy(float), route.timetable
        schedules += repeated(xy, times_s, timetable, weekday, is_loop=route.closed)
        if route.comes_back and not has_opposite(own, terminals):
            schedules += repeated(*backwards(xy, times_s), timetable.each_way()[1], weekday)
    return schedules


def _chosen_routes(request: TimesRequest, notes: list[str]) -> list[ExportedRoute]:
    if request.plan is None:
        return []
    plan = read_plan(request.plan.path or request.plan.label, without=OF_LEARNING)
    if plan.command not in LINE_TOOLS:
        raise InputError(tr("This plan holds no bus lines."), setting="plan")
    routes = exported_routes(plan, request.route_ids or plan.proposed or proposal_of(plan))
    weekday = _weekday(request)
    if weekday is not None and not any(route.timetable.on(weekday) for route in routes):
        notes.append(tr("The plan's routes do not run on {date}.").format(date=request.date))
        return routes  # last night's may still be out
    names = ", ".join(f"{route.route_id} ({route.name})" for route in routes)
    notes.append(tr("These routes of the plan run: {routes}.").format(routes=names))
    if not (request.route_ids or plan.proposed) and len(routes) < len(plan.routes):
        notes.append(tr("They are those of its first scheme. To run others, give their numbers."))
    return routes


def _weekday(request: TimesRequest) -> int | None:
    return dt.date.fromisoformat(request.date).weekday() if request.date else None


def _pairs(ids: Texts, minutes: Minutes) -> pd.DataFrame:
    is_reached, codes = np.isfinite(minutes), np.arange(len(ids), dtype=np.int16)
    ends = {"from_id": codes[:, None], "to_id": codes}
    columns = {
        name: pd.Categorical.from_codes(np.broadcast_to(code, minutes.shape)[is_reached], ids)
        for name, code in ends.items()
    }
    return pd.DataFrame(columns | {"minutes": minutes[is_reached].round(1)})
