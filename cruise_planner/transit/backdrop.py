"""The streets, water, railways and districts around the lines, so that a map needs nothing but the plan."""

from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.network.route import Route
from cruise_planner.sources.model import Access, RoadClass, Scenery, road_class_names
from cruise_planner.transit.line import Line
from cruise_planner.transit.study_area import StudyArea

_MARGIN_M = 600.0
_MOST_ROADS = 40_000  # past this, side streets would only be a grey wash
_SIMPLIFIED_M = 1.0
_SCENERY = {
    "backdrop_water": [Scenery.WATER],
    "backdrop_lines": [Scenery.RIVER, Scenery.SHORE, Scenery.RAILWAY],
    "backdrop_districts": [Scenery.DISTRICT],
}


def backdrop_layers(area: StudyArea, lines: Sequence[Line]) -> dict[str, gpd.GeoDataFrame]:
    routes, scenery = [line.route for line in lines], area.road_map.scenery
    layers = {"backdrop": streets_around(area, routes)}
    # Further out than the streets, since a straight edge through water would look like a shore.
    shapes = shapely.clip_by_rect(scenery.geometry.to_numpy(), *_square(routes, 2).bounds)
    for name, kinds in _SCENERY.items():
        if (is_own := scenery["kind"].isin(kinds).to_numpy() & ~shapely.is_empty(shapes)).any():
            own = shapely.simplify(shapes[is_own], _SIMPLIFIED_M)
            layers[name] = area.frame.layer(scenery.loc[is_own, ["kind", "name"]], own)
    return layers


def streets_around(area: StudyArea, routes: Sequence[Route]) -> gpd.GeoDataFrame:
    """A row per street name and class."""
    roads, (low, high) = area.road_map.roads, np.reshape(_square(routes).bounds, (2, 2))
    boxes = shapely.bounds(roads.geometry.to_numpy())  # quicker than a tree for one query
    roads = roads[((boxes[:, :2] <= high) & (boxes[:, 2:] >= low)).all(axis=1)]
    roads = roads[(roads["access"] == Access.OPEN) | (roads["name"] != "")]
    if len(roads) > _MOST_ROADS:
        roads = roads.nsmallest(_MOST_ROADS, "road_class")
        roads = roads[roads["road_class"] != RoadClass.LOCAL]
    street = roads.groupby(["road_class", "name"], dropna=False).ngroup().to_numpy()
    order = np.argsort(street, kind="stable")
    streets = shapely.multilinestrings(np.asarray(roads.geometry.array)[order], indices=street[order])
    merged = shapely.simplify(shapely.line_merge(streets), _SIMPLIFIED_M)
    parts, owner = shapely.get_parts(merged, return_index=True)
    drawn, owner = np.unique(owner, return_inverse=True)
    first = roads.iloc[np.unique(street, return_index=True)[1][drawn]]
    columns = {
        "name": first["name"].to_numpy(),
        "road_class": road_class_names(first["road_class"].to_numpy()),
    }
    return area.frame.layer(columns, shapely.multilinestrings(parts, indices=owner))


def _square(routes: Sequence[Route], scale: float = 1) -> shapely.Polygon:
    low, high = shapely.total_bounds([route.line for route in routes]).reshape(2, 2)
    centre, half_m = (low + high) / 2, scale * (0.75 * (high - low).max() + _MARGIN_M)
    return shapely.box(*(centre - half_m), *(centre + half_m))
