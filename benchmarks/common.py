"""What the benchmarks share. They time by CPU seconds, and run one job on each core."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from cruise_planner import load
from cruise_planner.design.learned import learn_route
from cruise_planner.design.objective import Objective
from cruise_planner.design.schemes.scheme_file import load_scheme
from cruise_planner.design.score import Rewards
from cruise_planner.design.search import SEARCH_PLANS, search
from cruise_planner.learning.settings import ROUTE_LEARNING
from cruise_planner.routing.search_graph import Walk
from cruise_planner.sources.frame import LONLAT
from cruise_planner.sources.model import place_table
from cruise_planner.sources.options import RoadSource
from cruise_planner.tools.plan.problem import RouteProblem, anchor, set_out
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.demand.pieces import Pieces
from cruise_planner.transit.demand.place_index import PlaceIndex, index_places
from cruise_planner.transit.study_area import StudyArea

SEEDS = range(3)
REACH_M = 200


def shared_folder() -> Path:
    return Path(os.environ["CRUISE_PLANNER_TEST_DATA"]).resolve()


@dataclass(frozen=True)
class Case:
    """A row of cases.csv."""

    shared: Path
    city: str
    lon: float
    lat: float
    max_km: float
    best_pois: int

    @property
    def name(self) -> str:
        return f"{self.city} {self.max_km:g} km"

    def prepare(self, **options: Any) -> "Ground":
        """With every row of the city's list of places, as the best known counts have."""
        roads = RoadSource(self.shared / f"cities/{self.city}.osm.pbf")
        request = PlanRequest(roads=roads, depot=(self.lon, self.lat), max_km=self.max_km, **options)
        cache = Cache()
        loaded = load(request, cache=cache)
        road_map, table = loaded.road_map, pd.read_csv(self.shared / f"cities/{self.city}.pois.csv")
        points = shapely.points(road_map.frame.project_xy(table[["lon", "lat"]].to_numpy(), LONLAT))
        anchored = anchor(request, StudyArea(request, cache))
        setting = set_out(request, anchored)[0]
        place_index = index_places(
            anchored.network.arrays,
            setting.search_graph.roads,
            pieces=Pieces.of(
                place_table(points, category=table["category"].to_numpy()), shapely.total_bounds(points)
            ),
            stops=road_map.stops,
            side=loaded.drive_on,
            reach_m=REACH_M,
        )
        return Ground(setting, place_index, points)


@dataclass(frozen=True, eq=False)
class Ground:
    setting: RouteProblem
    place_index: PlaceIndex
    points: np.ndarray

    def objective(self, scheme: str) -> Objective:
        return Objective(self.setting.search_graph, Rewards(load_scheme(scheme), self.place_index))

    def learned(self, objective: Objective, seed: int) -> Walk:
        return learn_route(
            objective, self.setting.costs_to_go, ROUTE_LEARNING, np.random.default_rng([seed, 0])
        ).walk

    def best(self, objective: Objective, starts: list[Walk], effort: str, seed: int) -> tuple[Walk, float]:
        """The walk, and the seconds of search."""
        rng = np.random.default_rng([seed, 1])
        return timed(lambda: search(objective, self.setting.costs_to_go, starts, SEARCH_PLANS[effort], rng))

    def line(self, walk: Walk) -> shapely.LineString:
        return self.setting.search_graph.route(walk).line

    def pois(self, walk: Walk | None) -> int:
        return 0 if walk is None else int(shapely.dwithin(self.line(walk), self.points, REACH_M).sum())


def read_cases(shared: Path) -> list[Case]:
    return [Case(shared, **row) for row in pd.read_csv(shared / "cities/cases.csv").to_dict("records")]


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return call(), time.process_time() - start


def on_each_core(function: Callable[[Any], Any], jobs: Iterable[Any]) -> list[Any]:
    """Each job has a process of its own, so that no memory or cache carries over."""
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        return list(pool.map(function, jobs))


def sharp_turns(line: shapely.LineString) -> int:
    """Corners of over 45 degrees that are left when the line is simplified to 15 m."""
    edges = np.diff(shapely.get_coordinates(line.simplify(15)) @ [1, 1j])
    return int((np.abs(np.angle(edges[1:] / edges[:-1], deg=True)) > 45).sum())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(
        f"\n### {title}\n",
        *("| " + " | ".join(map(str, cells)) + " |" for cells in lines),
        sep="\n",
        flush=True,
    )
