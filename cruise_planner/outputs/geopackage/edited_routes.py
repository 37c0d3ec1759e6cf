"""Notices routes whose rows were changed after planning, as their figures then no longer hold.

Nothing can be worked out again without the roads, which a plan does not hold. Texts, such as a stop's name,
the choice of timing points and added columns are the user's to change.
"""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.plan import Plan

_LAYERS = ("routes", "stops", "route_steps", "sharp_turns", "calls", "departures")
_NO_ROUTE = "?"  # of a row that was added without one
# In a plan of format 1, shapes that disagree by more than this were moved.
_LENGTH_SLACK = 1e-5
_NEW_STOP_SLACK_M, _EXISTING_STOP_SLACK_M = 10.0, 150.0

# By layer: its `columns` of numbers, and for each of its `routes` a digest of those and of the shapes.
Fingerprints = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class StoredPlan(Plan):
    fingerprints: Fingerprints = field(default_factory=dict)  # as written; format 1 had none


def fingerprints_of(plan: Plan) -> Fingerprints:
    prints = {}
    for name in _LAYERS:
        if "route_id" in (layer := plan.layers.get(name, pd.DataFrame())):
            columns = [one for one in layer.select_dtypes(["number", "bool"]) if one != "timing_point"]
            prints[name] = {"columns": columns, "routes": _digests(layer, columns)}
    return prints


def check_unedited(plan: Plan, route_ids: Collection[int] | None = None) -> None:
    """With `route_ids`, edits to other routes do not matter."""
    prints = plan.fingerprints if isinstance(plan, StoredPlan) else {}
    for layer, route in _changes(plan, prints) if prints else _contradictions(plan):
        if route_ids is None or route in map(str, route_ids):
            message = tr(
                "The layer {layer} was edited after planning (route {route}), so the plan's figures no "
                "longer hold. Only names may be changed. Undo the edit, plan again, or score the edited line."
            )
            raise InputError(message.format(layer=layer, route=route), setting="output")


def _changes(plan: Plan, prints: Fingerprints) -> Iterator[tuple[str, str]]:
    for name, stored in prints.items():
        layer, before = plan.layers.get(name, pd.DataFrame()), stored["routes"]
        now = _digests(layer, stored["columns"]) if "route_id" in layer else {}
        yield from ((name, route) for route in before | now if before.get(route) != now.get(route))


def _digests(layer: pd.DataFrame, columns: list[str]) -> dict[str, str]:
    """The same in any order of rows, and whichever type of number the file gives back."""
    cells = pd.DataFrame(layer).reindex(columns=columns).to_numpy(object, na_value=np.nan)
    numbers = np.nan_to_num(pd.to_numeric(cells.ravel(), errors="coerce").astype(float), nan=-1e300).reshape(
        cells.shape
    )
    shapes = layer.geometry.to_numpy() if isinstance(layer, gpd.GeoDataFrame) else [None] * len(layer)
    rows: dict[str, list[bytes]] = {}
    for route, values, shape in zip(_route_keys(layer), numbers, shapes, strict=True):
        row = np.append(values, shapely.get_coordinates(shape)) + 0.0  # SQLite drops the sign of -0.0
        rows.setdefault(route, []).append(row.astype("<f8").tobytes())
    return {route: hashlib.sha256(b"".join(sorted(own))).hexdigest()[:16] for route, own in rows.items()}


def _route_keys(layer: pd.DataFrame) -> list[str]:
    return [str(int(route)) if pd.notna(route) else _NO_ROUTE for route in layer["route_id"]]


def _contradictions(plan: Plan) -> Iterator[tuple[str, str]]:
    """Without fingerprints, an edit still shows where the layers disagree with each other."""
    is_format_1 = isinstance(plan, StoredPlan)
    routes = plan.layers.get("routes", pd.DataFrame({"route_id": []}))
    keys = _route_keys(routes)
    yield from (("routes", key) for key in keys if key == _NO_ROUTE or keys.count(key) > 1)
    stops, steps = plan.layers.get("stops"), plan.layers.get("route_steps")
    for name, layer in (("stops", stops), ("route_steps", steps)):
        for key in (
            () if layer is None or "route_id" not in layer else sorted(set(_route_keys(layer)) - set(keys))
        ):
            yield name if key == _NO_ROUTE else "routes", key
    for at, (key, route) in enumerate(zip(keys, records(routes), strict=True)):
        if is_format_1 and steps is not None and _leaves_its_steps(route, steps):
            yield "routes", key
        if stops is not None and pd.notna(route.get("stops")):
            own = stops[stops["route_id"] == route["route_id"]]
            if len(own) != route["stops"] or (is_format_1 and _has_moved_stop(routes.iloc[[at]], own)):
                yield "stops", key


def _leaves_its_steps(route: Mapping[str, Any], steps: pd.DataFrame) -> bool:
    own = shapely.GeometryCollection(list(steps.geometry[steps["route_id"] == route["route_id"]]))
    line = route["geometry"] or shapely.LineString()
    gaps = np.subtract([line.length, *line.centroid.bounds], [own.length, *own.centroid.bounds])
    return bool(own.length and not (np.abs(gaps) <= _LENGTH_SLACK * own.length).all())


def _has_moved_stop(route: pd.DataFrame, stops: pd.DataFrame) -> bool:
    length_m = route["length_m"].iloc[0]
    if not route.crs.is_engineering:
        plane = route.estimate_utm_crs()
        route, stops = route.to_crs(plane), stops.to_crs(plane)
    line = route.geometry.iloc[0]
    if line is None or not line.length or not length_m:
        return False
    places = shapely.line_interpolate_point(
        line, stops["along_m"].to_numpy(float) / length_m, normalized=True
    )
    off_m = shapely.distance(places, stops.geometry.to_numpy()) * length_m / line.length
    return not (off_m <= np.where(stops["existing"], _EXISTING_STOP_SLACK_M, _NEW_STOP_SLACK_M)).all()
