"""Bus stations: their stands, the bays in which buses halt there, and their own lanes."""

from dataclasses import dataclass

import numpy as np
import shapely

from cruise_planner.arrays import Geometries, Ints
from cruise_planner.network.permissions import driveway
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.sources.directed import directed_road
from cruise_planner.sources.model import Access, RoadMap
from cruise_planner.transit.demand.place_index import STOP_REACH_M

# An outline may be the hall alone, with the stands along it. A point says nothing of the station's size.
_AROUND_OUTLINE_M = 15.0
_AROUND_POINT_M = 50.0
_LONGEST_BAY_M = 60.0


@dataclass(frozen=True, eq=False)
class Station:
    name: str
    grounds: shapely.Polygon
    stands: Ints  # rows of the map's stops


def station_at(road_map: RoadMap, point: shapely.Point) -> Station | None:
    places = road_map.places.table
    near = np.sort(places.sindex.query(point, "dwithin", distance=_AROUND_POINT_M))
    if not len(near):
        return None
    near = near[np.asarray(places["category"].array[near] == "bus_station")]
    shapes = places.sindex.geometries[near]
    for row in np.argsort(shapely.distance(shapes, point), kind="stable"):
        grounds = shapes[row].buffer(_AROUND_OUTLINE_M if shapes[row].area else _AROUND_POINT_M)
        if grounds.intersects(point):
            stands = np.sort(road_map.stops.sindex.query(grounds, "intersects"))
            return Station(places["name"].iloc[near[row]], grounds, stands)
    return None


def station_lanes(road_map: RoadMap, station: Station) -> list[int]:
    """Its service roads that carry no permission for buses, with their ways in and out."""
    roads = road_map.roads
    is_lane = (roads["access"] == Access.YARD) & ~roads["private"]
    inside = roads.sindex.query(station.grounds, "intersects")
    if not len(inside := inside[is_lane.to_numpy()[inside]]):
        return []
    arrays = RoadArrays.of(roads)
    access = np.where(is_lane | (roads["access"] == Access.OPEN), roads["access"], Access.CLOSED)
    node_access = np.where(
        np.isin(arrays.node_ids, road_map.nodes.index[road_map.nodes["access"] != Access.OPEN]),
        Access.CLOSED,
        Access.OPEN,
    )
    middles = shapely.line_interpolate_point(arrays.lines[inside], 0.5, normalized=True)
    return sorted({road for middle in middles for road in driveway(arrays, access, node_access, middle)})


def find_bays(arrays: RoadArrays, stops: Geometries) -> tuple[Ints, Ints]:
    """(stop, directed road out of its bay) for those at the head of a short dead end."""
    stop, road = arrays.tree.query_nearest(stops, max_distance=STOP_REACH_M, all_matches=False)
    along_m = shapely.line_locate_point(arrays.lines[road], stops[stop])
    way_out = directed_road(road, along_m > arrays.length_m[road] / 2)
    is_dead_end = np.bincount(arrays.tail)[arrays.tail[way_out]] == 1
    is_bay = is_dead_end & (arrays.length_m[road] <= _LONGEST_BAY_M)
    # A stop beside a short side street's mouth belongs to the street that it leaves.
    is_bay &= np.abs(along_m - arrays.length_m[road] / 2) > arrays.length_m[road] / 4
    is_bay &= arrays.column("access")[road] != Access.CLOSED
    return stop[is_bay], way_out[is_bay]
