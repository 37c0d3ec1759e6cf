"""Calls the independent check of routes that comes with the real cities."""

import importlib.util
import sys
from argparse import Namespace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import geopandas as gpd
import shapely

from benchmarks.common import shared_folder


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
    city, spot = _city(osm), depot and "{},{}".format(*depot)
    options = Namespace(max_km=max_km, depot=spot, turn_at_depot=turn_at_depot, open=is_open, pois=None)
    lines = [shapely.LineString(shapely.get_coordinates(line)) for line in routes.to_crs(city.crs).geometry]
    judged = {line: _referee().judge(city, line, options) for line in set(lines)}
    return [judged[line] for line in lines]


def faults(osm: Path, routes: gpd.GeoDataFrame, **options: Any) -> list[str]:
    return [fault for verdict in verdicts(osm, routes, **options) for fault in verdict["faults"]]


@lru_cache(maxsize=1)
def _city(osm: Path) -> Any:
    return _referee().read_city(str(osm))


@cache
def _referee() -> Any:
    spec = importlib.util.spec_from_file_location("referee", shared_folder() / "tools/referee.py")
    module = sys.modules["referee"] = importlib.util.module_from_spec(spec)  # its dataclasses look there
    spec.loader.exec_module(module)
    return module
