"""The places that today's service already covers."""

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.bus_lines import lines_in_area, read_bus_lines
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.options import Source
from cruise_planner.sources.places.overlap import NEAR_ROADS_M

_PLACES_PER_QUERY = 2000


def covered_places(
    source: Source,
    places: gpd.GeoDataFrame,
    frame: Frame,
    walk_m: float,
    progress: Progress = UNWATCHED,
    *,
    road_bounds: Floats | None = None,
) -> Bools:
    """Within `walk_m`, in a straight line, of a line's stops or, where those are not known, of the line.

    The service must overlap `road_bounds`; without them, the area around the places stands for the roads.
    """
    lines = read_bus_lines(source, frame, progress.part(0, 0.7))
    covered = np.zeros(len(places), dtype=bool)
    if road_bounds is None and not len(places):
        return covered
    bounds = places.total_bounds if road_bounds is None else road_bounds
    lines = lines_in_area(lines, bounds + NEAR_ROADS_M * np.array([-1, -1, 1, 1]), source)
    stops = np.unique(np.concatenate([line.stops for line in lines]), axis=0)
    # Edge by edge, since the box around a whole line rules out few places.
    parts = [part for line in lines if not len(line.stops) for part in line.known_parts]
    xy, part = shapely.get_coordinates(parts, return_index=True)
    edges = np.stack([xy[:-1], xy[1:]], axis=1)[np.diff(part) == 0]
    tree = shapely.STRtree([*shapely.points(stops), *shapely.linestrings(edges)])
    shapes = np.asarray(places.geometry.array)
    for start in range(0, len(shapes), _PLACES_PER_QUERY):
        progress.advance(0.7 + 0.3 * start / len(shapes))
        batch = shapes[start : start + _PLACES_PER_QUERY]
        near, _ = tree.query_nearest(batch, max_distance=max(walk_m, 1e-9), all_matches=False)
        covered[start + near] = True
    return covered
