"""Paths: the learner against Dijkstra's method, and both on a real city."""

import os
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import shapely

from cruise_planner.network.network import build_network
from cruise_planner.network.snapping import locate
from cruise_planner.progress import UNWATCHED
from cruise_planner.routing.router import Router
from cruise_planner.routing.shortest import Learner
from cruise_planner.routing.shortest_graph import shortest_path
from cruise_planner.sources.options import RoadSource
from cruise_planner.sources.sample_town import sample_town
from cruise_planner.tools.path.request import PathRequest
from cruise_planner.tools.path.steps import find_path
from cruise_planner.transit.cache import Cache

SEVEN_CITIES = [
    ("New York", "Chicago", 790),
    ("New York", "Miami", 1300),
    ("Chicago", "Dallas", 960),
    ("Dallas", "Houston", 240),
    ("Houston", "Phoenix", 1170),
    ("Phoenix", "Los Angeles", 380),
    ("Los Angeles", "Dallas", 1240),
    ("Los Angeles", "Chicago", 2010),
]
PAIRS = 100


def seven_cities() -> float:
    graph = nx.Graph()
    graph.add_weighted_edges_from(SEVEN_CITIES)
    return shortest_path(graph, "New York", "Phoenix", learner=Learner()).length


def pairs_learned(count: int) -> int:
    """Of so many random pairs of the sample town's junctions, those where the learner matches Dijkstra."""
    network, rng = build_network(sample_town()), np.random.default_rng(0)
    router, matched = Router(network), 0
    junctions = np.unique(network.arrays.xy_at(network.segment_road[network.on_a_loop], 0.0), axis=0)
    for seed in range(count):
        start, end = (locate(network, shapely.Point(xy), 1) for xy in rng.choice(junctions, 2, replace=False))
        ends = router.passes(start, sets_off=True), router.passes(end, drives_on=True)
        exact, learned = (router.way(*ends, learner)[0] for learner in (None, Learner(seed=seed)))
        matched += abs(learned.length_m - exact.length_m) < 0.01
    return matched


def city_row(shared: Path, city: str) -> str:
    """Between the two POIs at the 20th and 80th percentile of longitude."""
    pois = pd.read_csv(shared / "cities" / f"{city}.pois.csv").sort_values("lon")
    start, end = (tuple(pois.iloc[int(share * len(pois))][["lon", "lat"]]) for share in (0.2, 0.8))
    roads, cache, seconds = RoadSource(shared / "cities" / f"{city}.osm.pbf"), Cache(), []
    for method in ("dijkstra", "dijkstra", "q-learning"):
        began = time.process_time()
        plan = find_path(PathRequest(roads=roads, start=start, end=end, method=method), cache, UNWATCHED)
        seconds.append(time.process_time() - began)
    route, (cold, warm, learning) = plan.routes.iloc[0], seconds
    figures = (
        f"{route.length_m / 1000:.1f} | {route.gap_percent:.2f}% | {warm / cold:.2f} | {learning / warm:.0f}"
    )
    return f"| {city} | {figures} |"


def main(shared: Path) -> None:
    print("| Q-learning | Result | Target |\n|---|---|---|")
    print(f"| New York to Phoenix | {seven_cities():.0f} | 3160 |")
    print(f"| Random pairs in the sample town at Dijkstra's length | {pairs_learned(PAIRS)} | 99 of 100 |")
    print("\n| City | km | Learner's gap | Time: roads loaded / first run | Time: learner / Dijkstra |")
    print("|---|---|---|---|---|")
    for city in ("aachen", "yizhuang", "milan"):
        print(city_row(shared, city), flush=True)


if __name__ == "__main__":
    main(Path(os.environ["CRUISE_PLANNER_TEST_DATA"]))
