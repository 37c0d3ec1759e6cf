"""The spots at which the search for riders prices a route's stops."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Floats, Ints, by_strips, expand_ranges, least_of_each, squares_of
from cruise_planner.routing.search_graph import SearchGraph
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.stops.kerb import JUNCTION_CLEARANCE_M

_SAMPLE_M = 40.0  # along a segment, between the points that know their site
_SITE_M = 70.0  # all stops within a square this wide are priced as one
_MOST_SITES = 5000
_BESIDE_STOP_M = 50.0  # so that one of a route's evenly spaced stops falls there


@dataclass(frozen=True, eq=False)
class Sites:
    """Where a route on a search graph might stop, thinned out."""

    xy: Floats
    of_sample: Ints  # -1 where nobody boards
    first_sample: Ints  # of each segment

    @classmethod
    def of(cls, graph: SearchGraph, stops: gpd.GeoDataFrame) -> "Sites":
        """A road that takes no new stops has sites beside those that it has."""
        arrays, parts = graph.network.arrays, graph.parts
        counts = np.ceil(graph.length_m / _SAMPLE_M).astype(np.intp) + 1
        segment, at = expand_ranges(np.zeros_like(counts), counts)
        starts_m = np.cumsum(np.append(0, arrays.length_m[road_of(parts.after)]))
        first, last = graph.part_starts[segment], graph.part_starts[segment + 1] - 1
        along_m = starts_m[first] + np.minimum(at * _SAMPLE_M, graph.length_m[segment])
        part = np.minimum(np.searchsorted(starts_m, along_m, "right") - 1, last)
        xy = arrays.xy_at(parts.after[part], along_m - starts_m[part])
        is_open = (arrays.takes_new_stops & ~arrays.column("roundabout"))[road_of(parts.after)]
        has_room = graph.total(is_open * np.diff(starts_m)) >= 2 * JUNCTION_CLEARANCE_M
        boards = is_open[part] & has_room[segment]
        is_fast = (arrays.column("boardable") & ~arrays.takes_new_stops)[road_of(parts.after[part])]
        beside = stops.sindex.query(shapely.points(xy[is_fast]), "dwithin", distance=_BESIDE_STOP_M)[0]
        boards[np.flatnonzero(is_fast)[beside]] = True
        side_m = _SITE_M
        while len(cells := np.unique(squares_of(xy[boards], side_m))) > _MOST_SITES:
            side_m *= 1.2
        cell = np.searchsorted(cells, squares_of(xy[boards], side_m))
        # Routes keep to the larger roads, and a side street a few doors away can have quite other walks.
        rank = arrays.column("road_class")[road_of(parts.after[part[boards]])]
        off_centre = np.hypot(*(xy[boards] / side_m % 1 - 0.5).T)
        central = xy[boards][least_of_each(cell, rank + off_centre)]
        order, of_sample = by_strips(central), np.full(len(xy), -1)
        of_sample[boards] = np.argsort(order)[cell]
        return cls(central[order], of_sample, np.cumsum(counts) - counts)

    def at(self, segments: Ints, into_m: Floats) -> Ints:
        return self.of_sample.take(
            self.first_sample.take(segments) + (into_m / _SAMPLE_M + 0.5).astype(np.intp)
        )
