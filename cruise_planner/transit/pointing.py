"""Puts the spots that a user names on the network, or says why they cannot go there."""

from dataclasses import dataclass

import numpy as np
import shapely
from pyproj import Geod

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import Network
from cruise_planner.network.snapping import Position, locate
from cruise_planner.parsing import Location
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.model import RoadMap
from cruise_planner.transit.stops.calls import Call, Snapper, find_call
from cruise_planner.units import Units, UnitSystem

_NEAR_THE_ROADS_M = 100_000.0


@dataclass(frozen=True)
class Spot:
    location: Location
    title: str  # as a sentence starts: "The depot"
    setting: str
    units: UnitSystem = "metric"  # of the distances in a refusal


def snap_spot(spot: Spot, frame: Frame, max_snap_m: float, snap: Snapper) -> Position:
    point = in_frame(spot.location, frame)
    nearest = snap(shapely.Point(0, 0) if point is None else point)
    if nearest is None:
        message = tr(
            "{spot} has no road that a bus can both leave and come back to. A bus never reverses, so the "
            "roads must hold a loop: check their one-way codes and joins, or choose a smaller vehicle."
        )
        raise InputError(message.format(spot=spot.title), setting="roads")
    if point is not None and nearest.distance_m <= max_snap_m:
        return nearest

    distance_m = _distance_m(spot.location, nearest, frame)
    swapped = in_frame(spot.location[::-1], frame)
    if swapped is not None and swapped.distance(nearest.point) < min(_NEAR_THE_ROADS_M, distance_m / 10):
        message = tr(
            "{spot} does not overlap the roads: latitude and longitude look swapped. "
            "Give the longitude first."
        )
    elif not frame.is_local_grid and not _is_on_earth(spot.location):
        message = tr("{spot} does not overlap the roads. Give it as longitude and latitude, in degrees.")
    elif distance_m > _NEAR_THE_ROADS_M:
        message = tr(
            "{spot} does not overlap the roads: it is {distance} from them. The likely cause is a "
            "wrong CRS on the roads, such as another UTM zone, or a missing minus sign."
        )
    else:
        message = tr(
            "{spot} is {distance} from the nearest road that a bus can use, and the limit is "
            "{limit}. Move it nearer to a road, or raise the snapping distance."
        )
    distance, limit = map(Units(spot.units).short, (distance_m, max_snap_m))
    raise InputError(message.format(spot=spot.title, distance=distance, limit=limit), setting=spot.setting)


def call_for(spot: Spot, network: Network, road_map: RoadMap, max_snap_m: float, snap: Snapper) -> Call:
    """The spot on the road, moved to an existing stop where it has one."""
    plain = snap_spot(spot, road_map.frame, max_snap_m, snap)
    click = road_map.frame.point(spot.location)
    call = find_call(network, road_map, click, plain, snap, is_via=spot.setting == "via")
    return call if call.snap.distance_m <= max_snap_m else Call(plain)


def depot_spot(location: Location, units: UnitSystem = "metric") -> Spot:
    return Spot(location, tr("The depot"), "depot", units)


def loop_snapper(network: Network, max_snap_m: float, *, can_turn: bool) -> Snapper:
    return lambda point: locate(network, point, max_snap_m, can_turn=can_turn)


def _is_on_earth(location: Location) -> bool:
    return abs(location[0]) <= 180 and abs(location[1]) <= 90


def in_frame(location: Location, frame: Frame) -> shapely.Point | None:
    point = frame.point(location)
    is_valid = np.isfinite(shapely.get_coordinates(point)).all() and (
        frame.is_local_grid or _is_on_earth(location)
    )
    return point if is_valid else None


def _distance_m(location: Location, nearest: Position, frame: Frame) -> float:
    """On the globe, since the frame is true only near the roads."""
    if frame.is_local_grid:
        return nearest.distance_m
    if not _is_on_earth(location):
        return np.inf
    return float(Geod(ellps="WGS84").inv(*location, *frame.location(nearest.point))[2])
