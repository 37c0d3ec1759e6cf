"""Names that a rider would know a stop by."""

import re
from collections import Counter

import numpy as np
import shapely

from cruise_planner.arrays import Geometries
from cruise_planner.language import tr
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.route import Route
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import RoadMap
from cruise_planner.transit.demand.categories import KEY_PLACES
from cruise_planner.transit.demand.pieces import Pieces
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.kerb import Spots
from cruise_planner.transit.stops.stations import station_at

_LANDMARK_M = 60.0
_CORNER_M = 150.0
_NEIGHBOURHOOD_M = 600.0
# 15, K12, A4042, B 57, BR-116, A1(M): a road's or a stand's number.
_NUMBER = re.compile(r"[A-ZА-Я]{0,4}[ .-]?\d+([.-]\d+)?[A-Za-z]?( ?\(M\))?|[A-Z]{1,2}|[\W\d_]*")
_STAND = re.compile(
    r"(stand|stance|bay|stop|platform|gate|(bus)?steig|quai|andén|plataforma) (\d+[a-z]?|[a-z]\d*)"
    r"|\w{1,3}号?站台",
    re.IGNORECASE,
)


def name_stops(route: Route, spots: Spots, road_map: RoadMap, pieces: Pieces) -> list[str]:
    """An existing stop keeps its name. A new one is named for a key place beside it, or for its corner."""
    signs = [_sign(road_map, row) for row in spots.existing]
    names, used = [], Counter(set(filter(is_name, signs)))
    for at, (point, sign) in enumerate(zip(shapely.points(spots.xy), signs, strict=True)):
        name = _name(route.arrays, road_of(route.roads[spots.road[at]]), point, sign, road_map, pieces)
        name = name or tr("Stop {number}").format(number=at + 1)
        used[name] += name != sign
        names.append(name if name == sign or used[name] == 1 else f"{name} ({used[name]})")
    return names


def name_call(call: Call, arrays: RoadArrays, road_map: RoadMap, pieces: Pieces) -> str:
    """Empty where nothing nearby has a name."""
    point = call.snap.point if call.stop < 0 else road_map.stops.geometry.iloc[call.stop].centroid
    return _name(arrays, call.snap.road, point, _sign(road_map, call.stop), road_map, pieces)


def is_name(text: str) -> bool:
    """False for a bare number or code, which tells a rider nothing of where it is."""
    return not all(_NUMBER.fullmatch(part) or _STAND.fullmatch(part) for part in re.split(r" ?[;/,] ?", text))


def _name(
    arrays: RoadArrays, road: int, point: shapely.Point, sign: str, road_map: RoadMap, pieces: Pieces
) -> str:
    """A `sign` that is only a number follows the name of where it stands."""
    if is_name(sign):
        return sign
    streets = arrays.column("name")

    def street_within(reach_m: float) -> str:
        roads = arrays.tree.query(point, "dwithin", reach_m)
        roads = roads[arrays.column("boardable")[roads] & (streets[roads] != streets[road])]
        return _nearest_name(point, arrays.lines[roads], streets[roads])

    def place_within(reach_m: float, categories: frozenset[str] | None = None) -> str:
        near = pieces.query(np.array([point]), reach_m)[1]
        if categories and len(near):
            near = near[[category in categories for category in pieces.of_first_places("category", near)]]
        return (
            _nearest_name(point, pieces.shapes[near], pieces.of_first_places("name", near))
            if len(near)
            else ""
        )

    def nearby() -> str:
        name = place_within(_NEIGHBOURHOOD_M) or street_within(_NEIGHBOURHOOD_M)
        return name and tr("Near {place}").format(place=name)

    station = station_at(road_map, point)
    name = (
        (station and _text(station.name))
        or place_within(_LANDMARK_M, frozenset().union(*KEY_PLACES.values()))
        or " / ".join(filter(is_name, (_text(streets[road]), street_within(_CORNER_M))))
        or place_within(_LANDMARK_M)
        or nearby()
    )
    return f"{name}, {sign}" if name and sign else name


def _sign(road_map: RoadMap, stop: int) -> str:
    return _text(road_map.stops["name"].iloc[stop]) if stop >= 0 else ""


def _nearest_name(point: shapely.Point, shapes: Geometries, names: np.ndarray) -> str:
    order = np.argsort(shapely.distance(shapes, point), kind="stable")
    return next(filter(is_name, map(_text, names[order])), "")


def _text(name: object) -> str:
    return " ".join(name.split()) if isinstance(name, str) else ""
