"""The shortest or quickest legal way from A to B, or between a garage and planned routes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.route import Route
from cruise_planner.network.snapping import Position, is_same_spot, locate
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.routing.router import Passes, Router
from cruise_planner.routing.shortest import Learner, Way
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.options import Source
from cruise_planner.sources.tables.layers import read_layer
from cruise_planner.tools.area_plan import convergence_table, drive_layers, plan_of
from cruise_planner.tools.path.joins import find_joins
from cruise_planner.tools.path.request import PathRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.pointing import Spot, snap_spot
from cruise_planner.transit.run_times import driving_seconds, time_budget
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import in_own_units, shown_units

MAX_JOINED_ROUTES = 100


@dataclass(frozen=True, eq=False)
class _Task:
    """One path to find."""

    kind: str
    name: str
    starts: Passes
    ends: Passes
    for_route: int | None = None
    scheme: str | None = None


@in_own_units
def find_path(request: PathRequest, cache: Cache, progress: Progress) -> Plan:
    area = StudyArea(request, cache, progress.part(0, 0.6)).turning_at(request.start, request.turn_at_depot)
    time = time_budget(area.network, request.non_stop_service(), np.inf)
    router, notes = Router(area.network, time) if request.minimise == "time" else area.router, list[str]()
    progress = progress.part(0.6, 1, tr("Finding the way"))

    spot = Spot(request.start, tr("The garage") if request.route else tr("The start"), "start")
    ends = {"start": _locate(spot, area, request, notes, can_turn=request.turn_at_depot)}
    if request.route is not None:
        tasks = list(_depot_runs(request, request.route, router, ends["start"], area.frame, notes))
        if not tasks:
            message = tr("The route starts and ends at the garage, so it needs no pull-out and no pull-in.")
            raise InputError(message, setting="start")
    else:
        ends["end"] = _locate(Spot(request.end or request.start, tr("The end"), "end"), area, request, notes)
        if is_same_spot(area.network, *ends.values()):
            message = tr("The start and the end come to the same spot on the road. Move one of them.")
            raise InputError(message, setting="end")
        starts = router.passes(ends["start"], sets_off=True)
        tasks = [_Task("path", tr("Path"), starts, router.passes(ends["end"], drives_on=True))]

    solved = [_solve(task, router, request, notes, part) for task, part in progress.each(tasks)]
    columns = [
        {
            "scheme": task.scheme,
            "method": request.method,
            "name": task.name,
            "kind": task.kind,
            "for_route": task.for_route,
            "duration_min": round(
                driving_seconds(route, request.non_stop_service(), route.starts_m)[-1] / 60, 2
            ),
            "gap_percent": round(100 * way.gap, 3) if way.learning else np.nan,
        }
        for task, (route, way) in zip(tasks, solved, strict=True)
    ]
    layers = drive_layers([route for route, _ in solved], columns, area)
    layers["routes"] = layers["routes"].astype({"for_route": "Int64"})
    about_ends = {"kind": list(ends), "snap_m": [round(end.distance_m, 1) for end in ends.values()]}
    layers["ends"] = area.frame.layer(about_ends, [end.point for end in ends.values()])
    if learnings := {
        task.name: way.learning for task, (_, way) in zip(tasks, solved, strict=True) if way.learning
    }:
        layers["convergence"] = convergence_table(learnings, request.learning_settings().r2_threshold)
    return plan_of("path", area, layers, notes)


def _locate(
    spot: Spot, area: StudyArea, request: PathRequest, notes: list[str], can_turn: bool = False
) -> Position:
    # Roads without any loop, such as one corridor, still have ways from A to B.
    network = area.network
    usable = None if network.on_a_loop.any() else network.permissions.open_roads
    position = snap_spot(
        spot,
        area.frame,
        request.max_snap_m,
        lambda point: locate(network, point, request.max_snap_m, usable, can_turn=can_turn),
    )
    note = tr("{spot} was moved {distance} onto the road.")
    notes.append(note.format(spot=spot.title, distance=shown_units().short(position.distance_m)))
    return position


def _depot_runs(
    request: PathRequest, source: Source, router: Router, garage: Position, frame: Frame, notes: list[str]
) -> Iterator[_Task]:
    for route_id, scheme, line in _planned_routes(source, request.route_id, frame):
        joins = find_joins(router, line)
        if joins is None:
            message = tr(
                "{file}: route {route} does not start and end along roads that this bus may drive. Use the "
                "roads, the vehicle and the road edits that it was planned with."
            )
            raise InputError(message.format(file=source.label, route=route_id), setting="route")
        starts_there, ends_there = (
            is_same_spot(router.network, garage, end) for end in (joins.start, joins.end)
        )
        if not starts_there:
            name = tr("Pull-out to route {route}").format(route=route_id)
            yield _Task("pull_out", name, router.passes(garage, sets_off=True), joins.onto, route_id, scheme)
        if not ends_there:
            name = tr("Pull-in from route {route}").format(route=route_id)
            back = router.passes(garage, drives_on=not request.turn_at_depot)
            yield _Task("pull_in", name, joins.off, back, route_id, scheme)
        if starts_there or ends_there:
            notes.append(tr("Route {route} starts or ends at the garage itself.").format(route=route_id))


def _planned_routes(
    source: Source, wanted: int | None, frame: Frame
) -> Iterator[tuple[int, str | None, shapely.LineString]]:
    if source.layer is None and source.path is not None and source.path.suffix.lower() == ".gpkg":
        source = replace(source, layer="routes")
    default_crs = frame.source_crs if frame.is_local_grid else None
    layer = read_layer(source, kind="lines", limit=MAX_JOINED_ROUTES, default_crs=default_crs)
    numbers = layer.get("route_id")
    if numbers is None or not pd.api.types.is_integer_dtype(numbers) or numbers.isna().any():
        numbers = layer.index + 1
    layer = layer.assign(route_id=numbers, scheme=layer.get("scheme"))
    chosen = layer if wanted is None else layer[layer["route_id"] == wanted]
    if chosen.empty:
        message = tr("{file} has no such route. Its routes are: {routes}.")
        routes = ", ".join(map(str, numbers)) or tr("none")
        raise InputError(message.format(file=source.label, routes=routes), setting="route_id")
    shapes = frame.project(chosen.geometry.to_numpy(), layer.crs)
    for route_id, scheme, shape in zip(chosen["route_id"], chosen["scheme"], shapes, strict=True):
        xy = shapely.get_coordinates(shape)
        if shapely.get_dimensions(shape) != 1 or len(xy) < 2 or not np.isfinite(xy).all():
            message = tr("{file}: route {route} is not a line on the roads. Choose the routes of a plan.")
            raise InputError(message.format(file=source.label, route=route_id), setting="route")
        yield int(route_id), None if pd.isna(scheme) else str(scheme), shapely.LineString(xy)


def _solve(
    task: _Task, router: Router, request: PathRequest, notes: list[str], progress: Progress
) -> tuple[Route, Way]:
    learner = Learner(request.learning_settings(), request.seed) if request.method == "q-learning" else None
    found = router.way(task.starts, task.ends, learner, progress)
    if found is None:
        message = tr(
            "{path}: there is no route that this bus may legally drive. The two ends lie on separate parts "
            "of the network, or one-way streets, banned turns or closed roads cut one off. Move an end, "
            "open a road or choose a smaller vehicle."
        )
        raise InputError(message.format(path=task.name), setting="route" if request.route else "end")
    way = found[1]
    if way.learning:
        note = tr("{path}: Q-learning's gap to Dijkstra's way is {gap:.2f}%.")
        notes.append(note.format(path=task.name, gap=100 * way.gap))
        if round(way.gap, 5) and not way.learning.converged:
            notes.append(tr("Learning reached its episode limit before it converged."))
    return found
