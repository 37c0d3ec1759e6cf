"""Names that a rider would know a stop by."""

from collections import Counter

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Geometries
from cruise_planner.language import tr
from cruise_planner.network.route import Route
from cruise_planner.rewards.categories import KEY_PLACES
from cruise_planner.service.kerb import Spots

_LANDMARK_M = 60.0
_CORNER_M = 150.0


def name_stops(route: Route, spots: Spots, stops: gpd.GeoDataFrame, places: gpd.GeoDataFrame) -> list[str]:
    """An existing stop keeps its name. A new one is named for a key place beside it, or for its corner."""
    layout, points = route.layout, shapely.points(spots.xy)
    place_names, shapes = places["name"].to_numpy(), np.asarray(places.geometry.array)
    is_landmark = places["category"].isin(frozenset().union(*KEY_PLACES.values())).to_numpy()
    known = [_text(stops["name"].iloc[row]) if row >= 0 else "" for row in spots.existing]
    names, used = [], Counter(set(known))
    for at, point in enumerate(points):
        street = _text(layout.column("name")[route.roads[spots.road[at]] // 2])
        roads = layout.tree.query(point, "dwithin", _CORNER_M)
        roads = roads[layout.column("boardable")[roads] & (layout.column("name")[roads] != street)]
        corner = _nearest_name(point, layout.lines[roads], layout.column("name")[roads])
        near = places.sindex.query(point, "dwithin", distance=_LANDMARK_M)
        landmarks = near[is_landmark[near]]
        name = (
            known[at]
            or _nearest_name(point, shapes[landmarks], place_names[landmarks])
            or " / ".join(filter(None, (street, corner)))
            or _nearest_name(point, shapes[near], place_names[near])
            or tr("Stop {number}").format(number=at + 1)
        )
        used[name] += not known[at]
        names.append(name if known[at] or used[name] == 1 else f"{name} ({used[name]})")
    return names


def _nearest_name(point: shapely.Point, shapes: Geometries, names: np.ndarray) -> str:
    order = np.argsort(shapely.distance(shapes, point), kind="stable")
    return next(filter(None, map(_text, names[order])), "")


def _text(name: object) -> str:
    return " ".join(name.split()) if isinstance(name, str) else ""
