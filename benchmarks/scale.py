"""Loading against OSMnx and growth with the size of the city."""

import resource
import tempfile
import time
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
    write_roads_as_xml(shared / "cities/milan.osm.pbf", path)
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
    runs = on_each_core(plan_city, [write_city(folder, times) for times in sizes])
    print_table(
        "Three 10 km routes in a generated city",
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


def main(shared: Path) -> None:
    # Peak memory is inherited, so the stages that read it go before this process has grown.
    with tempfile.TemporaryDirectory() as folder:
        against_osmnx(shared, Path(folder))
        growth(Path(folder))


if __name__ == "__main__":
    main(shared_folder())
