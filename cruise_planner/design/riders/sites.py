"""The spots at which the search for riders prices a route's stops."""

from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Floats, Ints, by_strips, expand_ranges, least_of_each, squares_of
from cruise_planner.routing.search_graph import SearchGraph
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.stops.kerb import JUNCTION_CLEARANCE_M

_SAMPLE_M = 80.0  # along a segment, between the points that know their site
_SITE_M = 120.0  # all stops within a square this wide are priced as one
_MOST_SITES = 2500


@dataclass(frozen=True, eq=False)
class Sites:
    """Where a route on a search graph might stop, thinned out."""

    xy: Floats
    of_sample: Ints  # -1 where nobody boards
    first_sample: Ints  # of each segment

    @classmethod
    def of(cls, graph: SearchGraph) -> "Sites":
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
        side_m = _SITE_M
        while len(cells := np.unique(squares_of(xy[boards], side_m))) > _MOST_SITES:
            side_m *= 1.2
        cell = np.searchsorted(cells, squares_of(xy[boards], side_m))
        central = xy[boards][least_of_each(cell, np.hypot(*(xy[boards] % side_m - side_m / 2).T))]
        order, of_sample = by_strips(central), np.full(len(xy), -1)
        of_sample[boards] = np.argsort(order)[cell]
        return cls(central[order], of_sample, np.cumsum(counts) - counts)

    def at(self, segments: Ints, into_m: Floats) -> Ints:
        return self.of_sample.take(
            self.first_sample.take(segments) + (into_m / _SAMPLE_M + 0.5).astype(np.intp)
        )
