"""Loading against OSMnx, growth with the size of the city, and crowds of places.

A new process inherits its parent's peak of memory, so the inputs are written in processes of their own too.
"""

import resource
import tempfile
import time
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import osmium
import pandas as pd
import shapely

from benchmarks.common import SEEDS, on_each_core, print_table, shared_folder, timed
from cruise_planner import load, plan
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.sources.options import PlaceSource, RoadSource
from cruise_planner.tools.plan.request import PlanRequest

MILAN_WAYS = 44_700
BLOCK_M = 110
CROWD = 200_000
FRIARS_WALK = -2.99445, 51.58768
KM_PER_DEGREE_THERE = 69.2, 111.2
DRIVEN = ("motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential")


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_roads_as_xml(source: Path, target: Path) -> None:
    """Whole drivable ways only: OSMnx cannot read a clipped one, and would keep the footways."""
    with osmium.BackReferenceWriter(target, source) as writer:
        for way in (
            osmium.FileProcessor(source).with_locations().with_filter(osmium.filter.KeyFilter("highway"))
        ):
            if (
                way.is_way()
                and way.tags["highway"].startswith(DRIVEN)
                and all(n.location.valid() for n in way.nodes)
            ):
                writer.add_way(way)


def read_xml(job: tuple[str, Path]) -> tuple[float, float]:
    import osmnx  # in both processes, so that they start from the same memory

    reader, path = job
    if reader == "osmnx":
        return timed(lambda: osmnx.graph_from_xml(path, retain_all=True))[1], peak_mb()
    return timed(lambda: load(NetworkRequest(roads=RoadSource(path))))[1], peak_mb()


def against_osmnx(shared: Path, folder: Path) -> None:
    path = folder / "milan.osm"
    on_each_core(partial(write_roads_as_xml, shared / "cities/milan.osm.pbf"), [path])
    runs = on_each_core(read_xml, [(reader, path) for _ in SEEDS for reader in ("ours", "osmnx")])
    (our_s, our_mb), (their_s, their_mb) = np.median(runs[::2], axis=0), np.median(runs[1::2], axis=0)
    print_table(
        "Milan's roads as XML to a turn graph, against `osmnx.graph_from_xml`",
        ["Ours", "OSMnx", "Faster by", "Peak memory, ours / OSMnx"],
        [
            [
                f"{our_s:.1f} s",
                f"{their_s:.1f} s",
                f"{their_s / our_s:.1f} times",
                f"{our_mb:.0f} / {their_mb:.0f} MB",
            ]
        ],
    )


def write_city(folder: Path, times: int) -> tuple[Path, Path]:
    """A crooked grid with `times` as many streets as Milan has ways, and 100,000 places for each time."""
    rng, side = np.random.default_rng(times), round((times * MILAN_WAYS / 2) ** 0.5)
    i, j = np.mgrid[:side, :side] - side // 2
    origin = np.array([500_000, 5_000_000])
    nodes = np.dstack([i, j]) * BLOCK_M + rng.uniform(-20, 20, (side, side, 2)) + origin
    starts = np.concatenate([nodes[:-1].reshape(-1, 2), nodes[:, :-1].reshape(-1, 2)])
    ends = np.concatenate([nodes[1:].reshape(-1, 2), nodes[:, 1:].reshape(-1, 2)])
    street = np.concatenate([j[:-1].ravel(), i[:, :-1].ravel()])
    columns = {
        "fclass": np.select([street % 12 == 0, street % 4 == 0], ["primary", "tertiary"], "residential"),
        "oneway": np.select([street % 4 == 1, street % 4 == 3], ["F", "T"], "B"),
    }
    roads, places = folder / f"roads-{times}.gpkg", folder / f"places-{times}.csv"
    gpd.GeoDataFrame(
        columns, geometry=shapely.linestrings(np.stack([starts, ends], axis=1)), crs=32632
    ).to_file(roads)
    xy = rng.uniform(-1, 1, (times * 100_000, 2)) * side / 2 * BLOCK_M + origin
    points = gpd.GeoSeries(shapely.points(xy), crs=32632).to_crs(4326)
    category = rng.choice(["shop", "cafe", "office", "school"], len(xy))
    pd.DataFrame({"lon": points.x, "lat": points.y, "category": category}).round(6).to_csv(
        places, index=False
    )
    return roads, places


def plan_city(files: tuple[Path, Path]) -> tuple[float, float, float]:
    """Seconds for the whole first plan, seconds of search in it, and peak memory."""
    searching: list[float] = []

    class Stopwatch:
        def show(self, _fraction: float, stage: str) -> None:
            if stage.startswith(("Learning", "Improving")):
                searching.append(time.process_time())

        def is_cancelled(self) -> bool:
            return False

    request = PlanRequest(
        roads=RoadSource(files[0]), places=[PlaceSource(files[1])], depot=(9, 45.1535), max_km=10
    )
    seconds = timed(
        lambda: write_plan(plan(request, watcher=Stopwatch()), files[0].with_suffix(".plan.gpkg"))
    )[1]
    return seconds, searching[-1] - searching[0], peak_mb()


def growth(folder: Path) -> None:
    sizes = (1, 10)
    runs = on_each_core(plan_city, on_each_core(partial(write_city, folder), sizes))
    print_table(
        "A default 10 km plan in a generated city",
        ["Streets", "Places", "Files to GeoPackage", "Search", "Search, relative", "Peak memory"],
        (
            [
                f"{n * MILAN_WAYS:,}",
                f"{n * 100_000:,}",
                f"{s:.0f} s",
                f"{search_s:.1f} s",
                f"{search_s / runs[0][1]:.2f}",
                f"{mb:,.0f} MB",
            ]
            for n, (s, search_s, mb) in zip(sizes, runs, strict=True)
        ),
    )


def plan_crowd(shared: Path, folder: Path, side_km: float) -> tuple[float, float]:
    """The places lie in a square about the depot. With a weight, none is taken for a duplicate."""
    rng, places = np.random.default_rng(0), folder / f"crowd-{side_km}.csv"
    lon, lat = (FRIARS_WALK + rng.uniform(-0.5, 0.5, (CROWD, 2)) * side_km / KM_PER_DEGREE_THERE).T
    pd.DataFrame({"lon": lon, "lat": lat, "weight": 1}).round(6).to_csv(places, index=False)
    request = PlanRequest(
        roads=RoadSource(shared / "newport/newport.osm.pbf"),
        places=[PlaceSource(places)],
        depot=FRIARS_WALK,
        max_km=5,
        effort="quick",
    )
    return timed(lambda: write_plan(plan(request), places.with_suffix(".gpkg")))[1], peak_mb()


def crowds(shared: Path, folder: Path) -> None:
    sides_km = {"At the depot": 0, "Over 8 by 8 km": 8}
    runs = on_each_core(partial(plan_crowd, shared, folder), sides_km.values())
    print_table(
        f"A quick 5 km plan in Newport with {CROWD:,} places",
        ["Places", "Files to GeoPackage", "Peak memory"],
        ([name, f"{s:.0f} s", f"{mb:,.0f} MB"] for name, (s, mb) in zip(sides_km, runs, strict=True)),
    )


def main(shared: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        against_osmnx(shared, Path(folder))
        growth(Path(folder))
        crowds(shared, Path(folder))


if __name__ == "__main__":
    main(shared_folder())
