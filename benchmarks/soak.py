"""Plans from random depots, budgets and schemes, and has every outcome checked: `soak.py [PLANS]`.

A route must pass the referee. A refusal must be true by networkx's own search of the turn graph.
"""

import sys
import traceback
from functools import cached_property
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import shapely

from benchmarks.common import on_each_core, print_table, shared_folder
from benchmarks.referee import verdicts
from cruise_planner import Cache, load, plan
from cruise_planner.errors import InputError
from cruise_planner.network.request import NetworkRequest
from cruise_planner.sources.options import RoadSource
from cruise_planner.tools.plan.request import PlanRequest

CITIES = ("milan", "malta", "aachen", "yizhuang", "helsinki")
SCHEMES = ("express", "arterial", "demand", "reach", "riders")


class City:
    def __init__(self, shared: Path, name: str) -> None:
        self.name, self.osm = name, shared / f"cities/{name}.osm.pbf"
        self.roads, self.cache = RoadSource(self.osm), Cache()
        self.loaded = load(NetworkRequest(roads=self.roads), cache=self.cache)

    @cached_property
    def graph(self) -> nx.DiGraph:
        return self.loaded.network.to_networkx()

    @cached_property
    def looping(self) -> list[int]:
        return [s for part in nx.strongly_connected_components(self.graph) if len(part) > 1 for s in part]

    @cached_property
    def lines(self) -> np.ndarray:
        return np.array([self.graph.nodes[segment]["geometry"] for segment in self.looping])

    def random_request(self, rng: np.random.Generator) -> PlanRequest:
        """Mostly beside some road of any kind; now and then far from it."""
        arrays = self.loaded.network.arrays
        xy = arrays.xy_at(rng.integers(len(arrays.tail), size=1), 10.0)[0] + rng.normal(
            0, rng.choice([0, 40, 600]), 2
        )
        return PlanRequest(
            roads=self.roads,
            depot=self.loaded.road_map.frame.location(shapely.Point(xy)),
            max_km=round(float(np.exp(rng.uniform(np.log(1), np.log(25)))), 2),
            schemes=[str(rng.choice(SCHEMES))],
            method="learned" if rng.random() < 0.2 else "best",
            effort="quick",
            seed=int(rng.integers(1000)),
        )

    def is_true_refusal(self, request: PlanRequest, error: InputError) -> bool:
        frame = self.loaded.road_map.frame
        if error.setting == "depot":
            # Snapping to a junction may add a few metres.
            return shapely.distance(self.lines, frame.point(request.depot)).min() > request.max_snap_m - 5
        if error.setting != "max_km":
            return False
        depot = self.loaded.snap_depot(request.depot, turn_at_depot=False, max_snap_m=request.max_snap_m)
        line_gaps = shapely.distance(self.lines, frame.point(depot.location))
        for segment in np.array(self.looping)[line_gaps < 0.02].tolist():
            left_m = request.max_km * 1000 - self.graph.nodes[segment]["length_m"]
            reached = nx.single_source_dijkstra_path_length(self.graph, segment, left_m, "length_m")
            if any(before in reached for before in self.graph.predecessors(segment)):
                return False
        return True


def soak(city: City, seeds: range) -> tuple[int, int, list[str]]:
    """Routes, refusals and faults."""
    name, routes, refusals, faults = city.name, {}, 0, []
    for seed in seeds:
        request = city.random_request(np.random.default_rng([CITIES.index(name), seed]))
        try:
            made = plan(request, cache=city.cache)
            routes[seed] = made.routes[["geometry"]].assign(max_km=request.max_km)
        except InputError as error:
            refusals += 1
            if not city.is_true_refusal(request, error):
                faults.append(f"{name} {seed}: refused wrongly: {error}")
        except Exception:
            faults.append(f"{name} {seed}: {traceback.format_exc()}")
    if routes:
        table = pd.concat(routes.values(), ignore_index=True)
        for seed, max_km, verdict in zip(routes, table["max_km"], verdicts(city.osm, table), strict=True):
            too_long = [f"is {verdict['km']} km long"] if verdict["km"] > max_km + 0.002 else []
            faults += [f"{name} {seed}: {fault}" for fault in verdict["faults"] + too_long]
    return len(routes), refusals, faults


def soak_city(job: tuple[Path, str, range]) -> tuple[int, int, list[str]]:
    shared, name, seeds = job
    return soak(City(shared, name), seeds)


def main(shared: Path, plans: int = 1000) -> int:
    results = on_each_core(soak_city, [(shared, city, range(plans // len(CITIES))) for city in CITIES])
    rows = (
        [city, routes, refused, len(faults)]
        for city, (routes, refused, faults) in zip(CITIES, results, strict=True)
    )
    print_table("Random plans at quick effort", ["City", "Routes", "Refusals", "Faults"], rows)
    faults = [fault for _, _, found in results for fault in found]
    print(*faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(shared_folder(), *map(int, sys.argv[1:])))
