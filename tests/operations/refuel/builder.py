"""Small runs, and a route with stations on a site grid."""

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.operations.refuel.fuel_run import FuelRun
from cruise_planner.operations.refuel.tank import Tank
from cruise_planner.sources.options import Source, StationSource
from cruise_planner.tools.refuel.request import RefuelRequest

# 10 km: a stem of 1 km, driven both ways, and a square of 2 km a side.
LOLLIPOP = [(0, -1000), (0, 0), (2000, 0), (2000, 2000), (0, 2000), (0, 0), (0, -1000)]


def fuel_run(uses, prices, **tank):
    return FuelRun(Tank(**tank), np.array(uses, dtype=float), np.array(prices, dtype=float))


def small_run(rng, size=8, most_visits=5):
    """In whole numbers, so that some best plan buys whole amounts."""
    visits = rng.integers(1, most_visits + 1)
    return fuel_run(
        rng.integers(0, size - 1, visits + 1),
        rng.integers(1, 6, visits),
        size=size,
        start_level=int(rng.integers(size // 2, size + 1)),
        reserve=int(rng.integers(0, 4)),
        final_level=int(rng.integers(0, 6)),
        min_purchase=int(rng.integers(0, 7)),
    )


def on_grid(stations, line=LOLLIPOP, tank=None, **options):
    """`stations` are (name, x, y, price)."""
    names, x, y, prices = zip(*stations, strict=True)
    layer = gpd.GeoDataFrame({"name": names, "price": prices}, geometry=shapely.points(x, y))
    return RefuelRequest(
        route=Source(gpd.GeoDataFrame(geometry=[shapely.LineString(line)]), crs="local"),
        stations=StationSource(layer, crs="local"),
        tank=Tank(**{"size": 50, "use_per_km": 1, "start_level": 20, "reserve": 5} | (tank or {})),
        **options,
    )


def in_table(folder, text, tank=None, **options):
    path = folder / "uses.csv"
    path.write_text(text, encoding="utf-8")
    tank = Tank(**{"size": 100, "start_level": 30, "reserve": 10} | (tank or {}))
    return RefuelRequest(stations=StationSource(path), tank=tank, **options)
