"""Calls the independent check of routes that comes with the real cities."""

import importlib.util
import sys
from argparse import Namespace
from dataclasses import replace
from functools import cache, lru_cache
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
    (city, boxes), spot = _city(osm), depot and "{},{}".format(*depot)
    options = Namespace(max_km=max_km, depot=spot, turn_at_depot=turn_at_depot, open=is_open, pois=None)
    lines = [shapely.LineString(shapely.get_coordinates(line)) for line in routes.to_crs(city.crs).geometry]
    judged = {line: _referee().judge(_around(line, city, boxes), line, options) for line in set(lines)}
    return [judged[line] for line in lines]


def faults(osm: Path, routes: gpd.GeoDataFrame, **options: Any) -> list[str]:
    return [fault for verdict in verdicts(osm, routes, **options) for fault in verdict["faults"]]


def _around(line: shapely.LineString, city: Any, boxes: shapely.STRtree) -> Any:
    """The ways that may lie under the line, with their restrictions. The referee indexes all that it gets."""
    near = set(np.array(list(city.ways))[boxes.query(line, "dwithin", _MARGIN_M)].tolist())
    rules = [rule for rule in city.restrictions if rule.source in near]
    wanted = near | {way for rule in rules for way in (*rule.via_ways, rule.target)}
    return replace(city, ways={way: city.ways[way] for way in wanted & city.ways.keys()}, restrictions=rules)


@lru_cache(maxsize=1)
def _city(osm: Path) -> tuple[Any, shapely.STRtree]:
    """With a box round each way."""
    city = _referee().read_city(str(osm))
    nodes = [(at, *city.xy[node]) for at, way in enumerate(city.ways.values()) for node in way[0] if node]
    table = np.array(nodes)
    points = shapely.multipoints(
        table[:, 1:], indices=table[:, 0].astype(int), out=np.full(len(city.ways), None)
    )
    return city, shapely.STRtree(shapely.envelope(points))


@cache
def _referee() -> Any:
    spec = importlib.util.spec_from_file_location("referee", shared_folder() / "tools/referee.py")
    module = sys.modules["referee"] = importlib.util.module_from_spec(spec)  # its dataclasses look there
    spec.loader.exec_module(module)
    return module
