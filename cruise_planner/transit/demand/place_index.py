"""What lies along a set of roads, whatever the scheme."""

from dataclasses import dataclass
from functools import cached_property

import geopandas as gpd
import numpy as np
import shapely
from scipy.sparse import csr_array

from cruise_planner.arrays import Bools, Floats, Geometries, Ints
from cruise_planner.network.carriageways import CarriagewayPairs, pair_carriageways
from cruise_planner.network.request import Side
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.directed import directed_road, other_way
from cruise_planner.transit.demand.pieces import Pieces

STOP_REACH_M = 30.0
_ROADS_PER_QUERY = 200
_SHAPES_PER_QUERY = 2000
_OUTWARD = np.array([-1, -1, 1, 1])


@dataclass(frozen=True, eq=False)
class PlaceIndex:
    arrays: RoadArrays
    pieces: Pieces
    places: Ints  # the pieces near the roads, which are numbered from 0 here
    # Every road and piece within `band_m` of each other, in order of road.
    near_road: Ints
    near_place: Ints
    near_m: Floats
    carriageways: CarriagewayPairs
    roads: Ints
    stops: gpd.GeoDataFrame
    side: Side
    band_m: float
    reach_m: float  # of `places` from `roads`

    @cached_property
    def kerb_stops(self) -> Ints:
        """The number of existing stops on the kerb side of each directed road."""
        directed = kerb_roads(self.arrays, self.roads, self.stops, self.side)[1]
        return np.bincount(directed, minlength=len(self.arrays.tail))

    def near(self, roads: Ints, reach_m: float) -> Ints:
        is_chosen = np.bincount(roads, minlength=len(self.arrays.lines)) > 0
        if reach_m == self.reach_m and is_chosen[self.roads].all():
            return np.arange(len(self.places))
        is_near = np.zeros(len(self.places), dtype=bool)
        is_near[self.near_place[is_chosen[self.near_road] & (self.near_m <= reach_m)]] = True
        if reach_m > self.band_m:
            others = np.flatnonzero(~is_near)
            is_near[others] = _any_within(
                self.arrays.lines[roads], self.pieces.shapes[self.places[others]], reach_m
            )
        return np.flatnonzero(is_near)

    def count_places(self, pieces: csr_array) -> Ints:
        """How many whole places each row of a matrix over the pieces holds."""
        holds = self.pieces.shares[self.places].astype(bool)
        is_cut = np.bincount(holds.indices, minlength=holds.shape[1]) > 1
        # A crowd is counted without being listed for every row.
        uncut = pieces.astype(bool) @ (holds @ (~is_cut).astype(np.intp))
        return np.asarray(uncut + np.diff((pieces @ holds[:, np.flatnonzero(is_cut)]).indptr), dtype=np.intp)


def index_places(
    arrays: RoadArrays,
    roads: Ints,
    *,
    pieces: Pieces,
    stops: gpd.GeoDataFrame,
    side: Side,
    reach_m: float,
    band_m: float | None = None,
    progress: Progress = UNWATCHED,
) -> PlaceIndex:
    """Distances are measured only up to `band_m`, as the pairs grow with its square."""
    lines, band_m = arrays.lines[roads], band_m or reach_m
    near_road, found, near_m = _pairs_within(lines, pieces, band_m, progress)
    is_near = np.bincount(found, minlength=len(pieces)) > 0
    if reach_m > band_m:
        around = pieces.query(shapely.box(*(shapely.total_bounds(lines) + _OUTWARD * reach_m)[:, None]))[1]
        others = around[~is_near[around]]
        is_near[others] = _any_within(lines, pieces.shapes[others], reach_m, progress)
    near_place, pairs = (np.cumsum(is_near) - 1)[found], pair_carriageways(arrays, roads)
    return PlaceIndex(
        arrays,
        pieces,
        np.flatnonzero(is_near),
        roads[near_road],
        near_place,
        near_m,
        pairs,
        roads,
        stops,
        side,
        band_m,
        reach_m,
    )


def _pairs_within(
    lines: Geometries, pieces: Pieces, reach_m: float, progress: Progress
) -> tuple[Ints, Ints, Floats]:
    """(line, shape, distance) for each pair within reach, in order of line."""
    boxes, batches = shapely.box(*(shapely.bounds(lines) + _OUTWARD * reach_m).T), []
    for start in range(0, len(lines), _ROADS_PER_QUERY):
        progress.advance(start / len(lines))
        line, shape = pieces.query(boxes[start : start + _ROADS_PER_QUERY])
        distance_m = shapely.distance(lines[start + line], pieces.shapes[shape])
        within = distance_m <= reach_m
        batches.append((start + line[within], shape[within], distance_m[within]))
    line, shape, distance_m = map(np.concatenate, zip(*batches, strict=True))
    return line, shape, distance_m


def _any_within(
    lines: Geometries, shapes: Geometries, reach_m: float, progress: Progress = UNWATCHED
) -> Bools:
    """For each shape, whether a line comes that near."""
    tree, is_near = shapely.STRtree(lines), np.zeros(len(shapes), dtype=bool)
    for start in range(0, len(shapes), _SHAPES_PER_QUERY):
        progress.check()
        some = shapes[start : start + _SHAPES_PER_QUERY]
        is_near[start + tree.query_nearest(some, max_distance=reach_m, all_matches=False)[0]] = True
    return is_near


def kerb_roads(arrays: RoadArrays, roads: Ints, stops: gpd.GeoDataFrame, side: Side) -> tuple[Ints, Ints]:
    """(stop, directed road) for each way along its nearest road that has the stop at the doors."""
    roads = roads[arrays.column("boardable")[roads]]
    points = shapely.centroid(np.asarray(stops.geometry.array))
    tree = shapely.STRtree(arrays.lines[roads])
    stop, nearest = tree.query_nearest(points, max_distance=STOP_REACH_M, all_matches=False)
    forward, xy = directed_road(roads[nearest]), shapely.get_coordinates(points[stop])
    kerbward_m = arrays.left_of_m(forward, arrays.along_m(forward, points[stop]), xy) * (
        1 if side == "left" else -1
    )
    # A stop mapped on the centre line serves both directions.
    serves_forward, serves_backward = kerbward_m > -1, kerbward_m < 1
    return (
        np.concatenate([stop[serves_forward], stop[serves_backward]]),
        np.concatenate([forward[serves_forward], other_way(forward[serves_backward])]),
    )
