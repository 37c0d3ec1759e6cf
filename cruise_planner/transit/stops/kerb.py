"""The spots along a route at which a bus may stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.network.request import Side
from cruise_planner.network.route import Route
from cruise_planner.network.snapping import JUNCTION_M
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import Access
from cruise_planner.transit.demand.place_index import STOP_REACH_M, kerb_roads
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.stations import find_bays

JUNCTION_CLEARANCE_M = 20.0
# A stop that stands today may be nearer, though not in the junction itself.
EXISTING_CLEARANCE_M = 10.0
KERB_OFFSET_M = 4.0
_CENTRE_LINE_M = 1.5
_BAY_REACH_M = 90.0


@dataclass(frozen=True, eq=False)
class Spots:
    """In driving order."""

    along_m: Floats
    road: Ints  # as a position in the route
    road_xy: Floats  # where a walk starts: on the centre line, or at a stand
    xy: Floats  # on the kerb
    existing: Ints  # the row of the stop that stands there, or -1

    def __len__(self) -> int:
        return len(self.along_m)

    def __getitem__(self, rows: Ints | Bools) -> "Spots":
        return Spots(*(column[rows] for column in vars(self).values()))


def find_spots(
    route: Route, stops: gpd.GeoDataFrame, side: Side, step_m: float, calls: Sequence[Call] = ()
) -> Spots:
    """The existing stops on the kerb side and a spot every `step_m`, wherever a stop is allowed."""
    arrays, starts_m = route.arrays, route.starts_m
    junctions_m = _junctions_m(route)
    stop, stop_m = _existing_stops(route, stops, side)
    stand, stand_m = _stands(route, stops, calls)
    # A short block may have room for a stop just past its junction and at none of the even steps.
    new_m = np.concatenate(
        [
            np.arange(0, starts_m[-1], step_m),
            junctions_m + JUNCTION_CLEARANCE_M,
            *(passes_m(route, call.node) for call in calls),
        ]
    )
    new_m = np.unique(np.append(new_m[(new_m >= 0) & (new_m < starts_m[-1])], starts_m[-1]))
    along_m = np.concatenate([stand_m, stop_m, new_m])
    existing = np.concatenate([stand, stop, np.full(len(new_m), -1)])
    is_stand = np.arange(len(along_m)) < len(stand)

    road = route.road_at(along_m)
    directed, offset_m = route.roads[road], along_m - starts_m[road]
    road_xy = arrays.xy_at(directed, offset_m)
    dx, dy = (arrays.xy_at(directed, offset_m + 1) - arrays.xy_at(directed, np.maximum(offset_m - 1, 0))).T
    to_the_right = np.column_stack([dy, -dx]) / np.maximum(np.hypot(dx, dy), 1e-9)[:, None]
    xy = road_xy + to_the_right * KERB_OFFSET_M * (1 if side == "right" else -1)
    standing = np.flatnonzero(existing >= 0)
    poles = shapely.get_coordinates(shapely.centroid(np.asarray(stops.geometry.array)[existing[standing]]))
    on_kerb = np.hypot(*(poles - road_xy[standing]).T) > _CENTRE_LINE_M
    xy[standing[on_kerb]] = poles[on_kerb]
    road_xy[is_stand] = xy[is_stand]

    bounds_m = np.concatenate([[-np.inf], junctions_m, [np.inf]])
    ahead = np.searchsorted(bounds_m, along_m)
    clear_m = np.minimum(bounds_m[ahead] - along_m, along_m - bounds_m[ahead - 1]) + 1e-6
    allowed = arrays.column("boardable")[road_of(directed)] & ~arrays.column("roundabout")[road_of(directed)]
    is_clear = clear_m >= np.where(existing >= 0, EXISTING_CLEARANCE_M, JUNCTION_CLEARANCE_M)
    is_terminal = (existing >= 0) & (np.minimum(along_m, starts_m[-1] - along_m) < JUNCTION_M)
    is_called = np.isin(existing, [call.stop for call in calls if call.stop >= 0])
    allowed &= is_clear | is_stand | is_terminal | is_called
    spots = Spots(along_m, road, road_xy, xy, existing)[allowed]
    return spots[np.argsort(spots.along_m, kind="stable")]


def passes_m(route: Route, node: int, approach: int | None = None) -> Floats:
    """How far along the route it is at a node: where it ever arrives by `approach`, only those times."""
    nodes = np.append(route.arrays.tail[route.roads[0]], route.arrays.head[route.roads])
    is_right = (nodes == node) & np.append(False, route.roads == approach)
    return np.asarray(route.starts_m[is_right if is_right.any() else nodes == node])


def _stands(route: Route, stops: gpd.GeoDataFrame, calls: Sequence[Call]) -> tuple[Ints, Floats]:
    """(stop or -1, distance along the route) for the stands called at, and the bays that it passes."""
    arrays = route.arrays
    near = stops.sindex.query(route.line, "dwithin", distance=_BAY_REACH_M)
    stop, way_out = find_bays(arrays, shapely.centroid(np.asarray(stops.geometry.array)[near]))
    is_passed = ~np.isin(road_of(way_out), road_of(route.roads))
    stands = [(call.stop, call.node) for call in calls if call.is_stand]
    stands += zip(near[stop[is_passed]], arrays.head[way_out[is_passed]], strict=True)
    pairs = [(row, along_m) for row, node in dict.fromkeys(stands) for along_m in passes_m(route, node)]
    return np.array([row for row, _ in pairs], dtype=np.intp), np.array([along_m for _, along_m in pairs])


def _junctions_m(route: Route) -> Floats:
    """How far along the route streets meet, in order. A driveway makes no junction."""
    arrays, starts_m = route.arrays, route.starts_m
    is_street = arrays.column("access") != Access.YARD
    is_street[road_of(route.roads)] = True
    degree = np.bincount(arrays.tail[np.repeat(is_street, 2)], minlength=len(arrays.node_ids))
    along_m = starts_m[degree[np.append(arrays.tail[route.roads], arrays.head[route.roads[-1]])] > 2]
    laps = (-1, 0, 1) if route.closed else (0,)
    return np.sort(np.concatenate([along_m + lap * starts_m[-1] for lap in laps]))


def _existing_stops(route: Route, stops: gpd.GeoDataFrame, side: Side) -> tuple[Ints, Floats]:
    """(stop, distance along the route) for each time that the bus has a stop at its doors."""
    arrays, driven = route.arrays, np.unique(road_of(route.roads))
    near = np.unique(stops.sindex.query(arrays.lines[driven], "dwithin", distance=STOP_REACH_M)[1])
    if not len(near):
        return near, np.empty(0)
    points = shapely.centroid(np.asarray(stops.geometry.array)[near])
    # Other streets compete, so that a stop round the corner or across the median is left to its own.
    rivals = arrays.tree.query(points, "dwithin", STOP_REACH_M)[1]
    # The rest of a street that was cut at a terminal is no other street.
    ends = np.array([arrays.tail[route.roads[0]], arrays.head[route.roads[-1]]])
    cuts = ends[np.bincount(arrays.tail)[ends] == 2]
    rivals = rivals[~np.isin(arrays.tail.reshape(-1, 2)[rivals], cuts).any(axis=1)]
    rivals = np.union1d(rivals[arrays.column("access")[rivals] == Access.OPEN], driven)
    stop, directed = kerb_roads(arrays, rivals, stops.iloc[near], side)

    order = np.argsort(route.roads, kind="stable")
    passes = group_starts(route.roads[order], len(arrays.tail))
    pair, position = expand_ranges(passes[directed], passes[directed + 1])
    stop, directed = stop[pair], directed[pair]
    offset_m = arrays.along_m(directed, points[stop])
    return near[stop], route.starts_m[order[position]] + offset_m
