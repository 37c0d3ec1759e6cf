"""The route of a saved plan that is to be simulated, in the town as that plan had it."""

from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd
import shapely

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import service_of
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.edited_routes import check_unedited
from cruise_planner.outputs.geopackage.file import read_plan
from cruise_planner.outputs.geopackage.record import from_values
from cruise_planner.outputs.plan import OF_LEARNING, Plan
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.match import match_line
from cruise_planner.routing.opposite import opposite_route
from cruise_planner.routing.search_graph import RouteConstraints
from cruise_planner.settings import stored_names
from cruise_planner.sources.options import PlaceSource, RoadSource, Source
from cruise_planner.tools.simulate.request import DEMAND_SOURCES, ROAD_SOURCES, SimulateRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line import Line, Role
from cruise_planner.transit.line_layers import read_lines
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.study_area import StudyArea

_OF_ONE_FILE = ("layer", "crs", "encoding")
_SAME_TERMINAL_M = 500.0
_UNUSED = (
    *OF_LEARNING,
    *("learned_routes", "convergence", "walksheds", "zones", "gains", "key_trips", "route_places"),
    *("backdrop", "backdrop_water", "backdrop_lines", "backdrop_districts"),
)


@dataclass(frozen=True, eq=False)
class Planned:
    area: StudyArea
    route_id: int
    name: str
    lines: list[Line]  # the route, and its other direction if it has one
    buses: int  # that the plan gives them
    has_yard: bool
    notes: list[str]

    @classmethod
    def of(cls, request: SimulateRequest, cache: Cache, progress: Progress) -> "Planned":
        source, notes = request.plan, list[str]()
        plan = (
            source.data
            if isinstance(source.data, Plan)
            else read_plan(source.path or source.label, without=_UNUSED)
        )
        if plan.command not in LINE_TOOLS or "lines" not in plan.layers:
            raise InputError(tr("This plan holds no bus lines."), setting="plan")
        rows = _both_directions(plan, request.route)
        check_unedited(plan, rows["route_id"].tolist())
        has_yard = bool(plan.settings.get("turn_at_depot"))
        area = StudyArea(_town(request, plan, notes), cache, progress)
        shapes = area.frame.project(rows.geometry.to_numpy(), rows.crs)
        if not shapely.intersects(shapes[0], shapely.box(*area.road_map.roads.total_bounds)):
            raise InputError(
                tr("The plan's route lies outside these roads. Use those that it was planned on."),
                setting="roads",
            )
        if depot := plan.settings.get("depot"):
            spots = [depot, *plan.settings.get("via", ()), *filter(None, [plan.settings.get("end")])]
            area = area.halting_at([(x, y) for x, y in spots], can_turn=has_yard)
        elif has_yard:
            area = replace(area, yard=shapely.get_point(shapes[0], 0))
        lines = _read(area, plan, rows)
        if len(lines) > 1 and not _is_way_back(*lines):
            lines, rows = lines[:1], rows[:1]
        if len(lines) == 1 and not lines[0].route.closed:
            lines += _way_back(area, lines[0], notes)
        route_id, buses = int(rows["route_id"].iloc[0]), rows["vehicles"].fillna(0)
        name = next(look.label for look in looks_of(plan.routes) if look.route_id == route_id)
        # Only the two directions of a modelled loop have buses of their own.
        count = buses.sum() if lines[0].route.closed and not lines[0].timetable else buses.max()
        return cls(area, route_id, name, lines, int(count), has_yard, notes)


def _both_directions(plan: Plan, route_id: int | None) -> pd.DataFrame:
    """Rows of `routes`: the one asked for, and any that may be its other direction."""
    routes, numbers = plan.routes, plan.layers["lines"].set_index("route_id").get("number", pd.Series())
    ids = routes["route_id"]
    if route_id is None:
        route_id = next(iter(plan.proposed or ids[routes["role"] != Role.TODAY]), ids.iloc[0])
    if route_id not in ids.tolist():
        message = tr("The plan has no route {route}. Choose one of: {routes}.")
        raise InputError(message.format(route=route_id, routes=", ".join(map(str, ids))), setting="route")
    own = routes[ids == route_id]
    opposite_of = routes.get("opposite_of", pd.Series(index=routes.index, dtype=float)).fillna(0)
    if first := opposite_of[own.index[0]]:
        return pd.concat([routes[ids == first], own])
    is_twin = (opposite_of == route_id) | (
        (ids.map(numbers).fillna("") == (numbers.get(route_id) or None))
        & (routes["closed"] == own["closed"].iloc[0])
        & ((routes["role"] == Role.TODAY) == (own["role"].iloc[0] == Role.TODAY))
        & ~routes.geometry.geom_equals_exact(own.geometry.iloc[0], 0)
    )
    return pd.concat([own, routes[is_twin][:1]])


def _is_way_back(there: Line, back: Line) -> bool:
    """Another line of the same number may be a branch."""
    gap_m = shapely.distance(shapely.get_point(there.route.line, -1), shapely.get_point(back.route.line, 0))
    return back.role == Role.OPPOSITE or bool(gap_m <= _SAME_TERMINAL_M)


def _town(request: SimulateRequest, plan: Plan, notes: list[str]) -> AreaRequest:
    """Without today's service, of which only the fitted speeds matter here."""
    keys = set(stored_names(AreaRequest).values()) - {"existing_service", "date", "service"}
    stored = from_values({key: value for key, value in plan.settings.items() if key in keys}, AreaRequest)
    rates = {
        name: rate
        for name in ("cost_per_hour", "cost_per_km")
        if (rate := getattr(request, name)) is not None
    }
    changes: dict[str, Any] = {
        "roads": _read_alike(request.roads, stored.roads),
        "service": replace(request.service or service_of(plan), **rates).on(plan.settings.get("date", "")),
    }
    for name in (*ROAD_SOURCES, *DEMAND_SOURCES * (request.bookings is None)):
        own = getattr(stored, name)
        lost = next(
            (one for one in (own if name == "places" else [own]) if one and not _is_at_hand(one)), None
        )
        if given := getattr(request, name):
            changes[name] = given
        elif lost and name == "places" and len(places := plan.layers.get("places", ())):
            changes[name] = [
                PlaceSource(places, weight_field="weight" * plan.has_weights, category_field="category")
            ]
            notes.append(
                tr("{source} is not at hand, so the places that the plan holds were used.").format(
                    source=lost.label
                )
            )
        elif lost:
            message = tr("{source} is not stored in the plan. Give that layer again.")
            raise InputError(message.format(source=lost.label), setting=name)
    if request.bookings and not all(map(_is_at_hand, stored.places)):
        changes["places"] = ()
    return replace(stored, **changes)


def _is_at_hand(source: Source) -> bool:
    return source.path.exists() if source.path else source.data is not None


def _read_alike(given: RoadSource, stored: RoadSource) -> RoadSource:
    """What the plan was told about the roads' fields need not be told again."""
    plain, is_same_file = RoadSource(None), given.path and stored.path and given.path.name == stored.path.name
    names = {one.name for one in fields(RoadSource)} - {one.name for one in fields(Source)}
    names |= set(_OF_ONE_FILE if is_same_file else ())
    return replace(
        given,
        **{name: getattr(stored, name) for name in names if getattr(given, name) == getattr(plain, name)},
    )


def _read(area: StudyArea, plan: Plan, rows: pd.DataFrame) -> list[Line]:
    layers = {**plan.layers, "routes": rows}
    try:
        return read_lines(area, layers)
    except InputError:
        # Where one of today's lines left the roads, only its source may match as it did.
        setting = "lines" if plan.command == "score" else "today"
        source = plan.settings.get(setting) and from_values(plan.settings[setting], Source)
        if rows["method"].iloc[0] != "matched" or not source or not _is_at_hand(source):
            raise
        town = replace(area.settings, date=plan.settings.get("date", ""))
        return read_lines(replace(area, request=town, compared=(setting, source)), layers)


def _way_back(area: StudyArea, line: Line, notes: list[str]) -> list[Line]:
    """The plan takes a line with no timetable to come back the same way. Its buses need a legal one."""
    route = None
    if line.timetable is None:
        match = match_line(area.network, line.route.line)
        arrays, roads = match.network.arrays, match.route.roads
        ends = RouteConstraints(int(arrays.tail[roads[0]]), int(arrays.head[roads[-1]]))
        route = opposite_route(match.network, match.route, ends, area.progress.part(1, 1))
    if route is not None and len((back := Line.along(area, route, role=Role.OPPOSITE)).stops) > 1:
        return [back]
    notes.append(tr("The route has no way back for riders, so its buses return empty."))
    return []
