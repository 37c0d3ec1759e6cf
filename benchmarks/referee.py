"""Calls the independent check of routes that comes with the real cities."""

import importlib.util
import sys
from argparse import Namespace
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from benchmarks.common import shared_folder

_MARGIN_M = 5.0


def verdicts(
    osm: Path,
    routes: gpd.GeoDataFrame,
    *,
    max_km: float | None = None,
    depot: tuple[float, float] | None = None,
    turn_at_depot: bool = False,
    is_open: bool = False,
) -> list[dict[str, Any]]:
    """For each route its `km` and its `faults`, judged by the raw file."""
    if routes.empty:
        raise ValueError("There is no route to judge.")
    (city, ways, boxes), spot = _city(osm), depot and "{},{}".format(*depot)
    options = Namespace(max_km=max_km, depot=spot, turn_at_depot=turn_at_depot, open=is_open, pois=None)
    lines = [shapely.LineString(shapely.get_coordinates(line)) for line in routes.to_crs(city.crs).geometry]
    judged = {
        line: _referee().judge(_only(city, ways[boxes.query(line, "dwithin", _MARGIN_M)]), line, options)
        for line in set(lines)
    }
    return [judged[line] for line in lines]


def faults(osm: Path, routes: gpd.GeoDataFrame, **options: Any) -> list[str]:
    return [fault for verdict in verdicts(osm, routes, **options) for fault in verdict["faults"]]


def _only(city: Any, ways: np.ndarray) -> Any:
    """Those that may lie under a line, with their restrictions. The referee indexes all that it gets."""
    near = set(ways.tolist())
    rules = [rule for rule in city.restrictions if rule.source in near]
    wanted = near | {way for rule in rules for way in (*rule.via_ways, rule.target)}
    return replace(city, ways={way: city.ways[way] for way in wanted & city.ways.keys()}, restrictions=rules)


@lru_cache(maxsize=1)
def _city(osm: Path) -> tuple[Any, np.ndarray, shapely.STRtree]:
    """With its ways, and a box round each."""
    city = _referee().read_city(str(osm))
    spots = {way: xy for way, (nodes, _) in city.ways.items() if (xy := [city.xy[n] for n in nodes if n])}
    xy, starts = np.array(list(chain(*spots.values()))), np.cumsum([0, *map(len, spots.values())])[:-1]
    corners = np.hstack([np.minimum.reduceat(xy, starts), np.maximum.reduceat(xy, starts) + 0.01])
    return city, np.array(list(spots)), shapely.STRtree(shapely.box(*corners.T))


@cache
def _referee() -> Any:
    spec = importlib.util.spec_from_file_location("referee", shared_folder() / "tools/referee.py")
    module = sys.modules["referee"] = importlib.util.module_from_spec(spec)  # its dataclasses look there
    spec.loader.exec_module(module)
    return module
