"""Porto Alegre's travel times against those of cafein and R5, and how the work grows.

To time cafein too, install it apart and give its Python: `python -m benchmarks.times VENV/bin/python`.
"""

import os
import resource
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.common import print_table, shared_folder, timed
from cruise_planner import AreaRequest, RoadSource, ServiceSettings, Source, StudyArea
from cruise_planner.sources.frame import LONLAT
from cruise_planner.tools.times.request import DEPARTURES
from cruise_planner.transit.schedules import Schedule, schedules_of
from cruise_planner.transit.settings import JourneySettings
from cruise_planner.transit.travel_times import median_minutes, spread_departures

SETTINGS = JourneySettings(walk_kmh=3.6, max_walk_m=1000, max_rides=3)
# Pereira and others (2021), "r5r: Rapid realistic routing on multimodal transport networks with R5 in R".
R5_FROM = "89a901291abffff"
R5_MINUTES = {
    "89a901295b7ffff": 45,
    "89a9012809bffff": 49,
    "89a901285cfffff": 38,
    "89a90e934d7ffff": 62,
    "89a90129b47ffff": 65,
}
CAFEIN_ORIGINS = 50
CAFEIN = f"""
import sys, time, cafein, geopandas as gpd, pandas as pd
folder = sys.argv[1]
walking = dict(walking_speed_kmph=3.6, max_walking_time=1000 / 60)
feeds = [folder + "/gtfs.zip", folder + "/rail.zip"]
network = cafein.TransportNetwork.from_gtfs(feeds, osm_pbf=folder + "/poa.osm.pbf", **walking)
grid = pd.read_csv(folder + "/hexgrid.csv")
points = gpd.GeoDataFrame(grid[["id"]], geometry=gpd.points_from_xy(grid.lon, grid.lat), crs=4326)
origins = points[:: len(points) // {CAFEIN_ORIGINS}][:{CAFEIN_ORIGINS}]
def seconds(origins):
    start = time.process_time()
    options = dict(departure_time_window=120, max_rides=3, workers=1, **walking)
    cafein.TravelTimeMatrix(network, origins, points, "2019-05-13 14:00", **options)
    return time.process_time() - start
once = seconds(origins[:1])  # mostly the linking of the destinations, which a whole matrix does once too
print(once + (seconds(origins) - once) * (len(points) - 1) / (len(origins) - 1))
"""


def main() -> None:
    folder = shared_folder() / "porto-alegre"
    feeds = [Source(folder / "gtfs.zip"), Source(folder / "rail.zip")]
    service = ServiceSettings(commercial_speed_kmh=18)  # so that none is fitted
    roads = RoadSource(folder / "poa.osm.pbf")
    area = StudyArea(AreaRequest(roads=roads, existing_service=feeds, date="2019-05-13", service=service))
    schedules, grid = schedules_of(area.today.existing or [], service), pd.read_csv(folder / "hexgrid.csv")
    xy, walking = area.frame.project_xy(grid[["lon", "lat"]].to_numpy(), LONLAT), area.walking

    def matrix(xy: np.ndarray, schedules: list[Schedule], departures: int = DEPARTURES) -> np.ndarray:
        doors, leaves_s = walking.doors(xy), spread_departures(14 * 3600, 16 * 3600, departures)
        return median_minutes(walking, schedules, doors, doors, leaves_s, SETTINGS)

    start = time.perf_counter()
    on_all = matrix(xy, schedules)
    on_all_s, cores = time.perf_counter() - start, os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    minutes, whole_s = timed(partial(matrix, xy, schedules))
    np.testing.assert_array_equal(minutes, on_all)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    ids, reference = pd.Index(grid["id"]), pd.read_csv(folder / "times.csv.gz")
    ours = minutes[ids.get_indexer(reference["from_id"]), ids.get_indexer(reference["to_id"])]
    gap = ours - reference["minutes"].to_numpy()
    print_table(
        "Against times.csv.gz",
        ["Pairs", "With no journey here", "Median difference", "Median signed", "90th percentile"],
        [
            [
                len(gap),
                np.isinf(gap).sum(),
                *np.round([np.median(abs(gap)), np.median(gap), np.quantile(abs(gap), 0.9)], 1),
            ]
        ],
    )
    five = minutes[ids.get_loc(R5_FROM), ids.get_indexer(list(R5_MINUTES))]
    print_table(
        "Against R5",
        ["To", *R5_MINUTES],
        [["R5", *R5_MINUTES.values()], ["Here", *(f"{m:.1f}" for m in five)]],
    )
    rows = [
        ["Here", DEPARTURES, f"{whole_s:.1f}", f"{peak_mb:.0f}"],
        [f"Here, on {len(cores)} cores, by the clock", DEPARTURES, f"{on_all_s:.1f}", ""],
    ]
    if len(sys.argv) > 1:
        command = [sys.argv[1], "-I", "-c", CAFEIN, str(folder)]
        said = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        rows.append(
            [f"cafein, scaled from {CAFEIN_ORIGINS} origins", 120, f"{float(said.split()[-1]):.0f}", ""]
        )
    print_table("The whole matrix", ["Router", "Departures", "Seconds", "Peak MB, with the reading"], rows)

    # Each copy of a line is a line of its own, a little later, so that none can be merged or skipped.
    more = [
        replace(one, arrival_s=one.arrival_s + 30 * copy, departure_s=one.departure_s + 30 * copy)
        for copy in range(10)
        for one in schedules
    ]
    some = xy[::8]
    many = np.vstack([some + shift for shift in np.random.default_rng(0).uniform(-150, 150, (10, 2))])
    jobs = [(some, schedules), (many, schedules), (some, more)]
    print_table(
        "Growth, at 23 departures",
        ["Points", "Patterns", "CPU s"],
        [
            [len(points), len(lines), f"{timed(partial(matrix, points, lines, 23))[1]:.1f}"]
            for points, lines in jobs
        ],
    )


if __name__ == "__main__":
    main()
