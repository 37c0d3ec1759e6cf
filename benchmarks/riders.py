"""The minutes that each scheme saves with the same fleet, and the time of its search."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from subprocess import run

import numpy as np
import pandas as pd

import cruise_planner as cp
from benchmarks.common import SEEDS, on_each_core, print_table, shared_folder
from cruise_planner.design.schemes.scheme_file import PLACE_PRESETS, PLANNING_PRESETS

# Each town's roads, and its depots with their fleets: one in the centre and one away from it.
TOWNS = {
    "cities/aachen.osm.pbf": [(6.0910, 50.7688, 3), (6.0480, 50.7759, 2)],
    "cities/malta.osm.pbf": [(14.5081, 35.8953, 3), (14.4260, 35.9090, 4)],
    "cities/yizhuang.osm.pbf": [(116.5051, 39.7954, 3), (116.4900, 39.8030, 2)],
    "cities/milan.osm.pbf": [(9.2047, 45.4846, 3), (9.1500, 45.4600, 2)],
    "newport/newport.osm.pbf": [(-2.99445, 51.58768, 2), (-2.9560, 51.5850, 3)],
    "porto-alegre/poa.osm.pbf": [(-51.2177, -30.0346, 4), (-51.1850, -30.0250, 2)],
}


class StageClock:
    """CPU seconds of learning and searching, by scheme."""

    def __init__(self) -> None:
        self.seconds, self._stage, self._since = dict.fromkeys(PLANNING_PRESETS, 0.0), "", time.process_time()

    def show(self, fraction: float, stage: str) -> None:
        now = time.process_time()
        if (scheme := self._stage.rpartition(" ")[2]) in self.seconds:
            self.seconds[scheme] += now - self._since
        self._stage, self._since = stage, now

    def is_cancelled(self) -> bool:
        return False


def passes_the_referee(roads: Path, plan: cp.Plan) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        cp.write_plan(plan, path := Path(folder, "plan.gpkg"))
        command = [sys.executable, shared_folder() / "tools/referee.py", roads, path]
        return not run(command, capture_output=True, check=False).returncode


def rows_of(file: str) -> list[dict]:
    rows = []
    roads, cache = shared_folder() / file, cp.Cache()
    for lon, lat, buses in TOWNS[file]:
        clock, request = (
            StageClock(),
            cp.PlanRequest(roads=cp.RoadSource(roads), depot=(lon, lat), buses=buses),
        )
        plan = cp.plan(request, cache=cache, watcher=clock)
        routes = plan.routes.assign(turns=plan.routes[["left_turns", "right_turns", "u_turns"]].sum(axis=1))
        totals = routes.groupby("scheme")[["minutes_saved", "turns", "length_m"]].sum()
        saved = totals["minutes_saved"]
        again = [cp.plan(replace(request, seed=seed), cache=cache).routes for seed in SEEDS[1:]]
        by_seed = [one.query("scheme == 'riders'")["minutes_saved"].sum() for one in (routes, *again)]
        rows.append(
            {
                "Town": roads.name.partition(".")[0],
                "Buses": buses,
                **saved[list(PLANNING_PRESETS)].round(),
            }
            | {
                "Over demand": saved["riders"] / max(saved["demand"], 1),
                "Over the best other": saved["riders"] / max(saved[list(PLACE_PRESETS)].max(), 1),
                "Search time over demand's": clock.seconds["riders"] / clock.seconds["demand"],
                "Worst seed, % below the best": 100 * (1 - min(by_seed) / max(by_seed)),
                **{
                    f"Turns per km, {name}": 1000 * totals["turns"][name] / totals["length_m"][name]
                    for name in ("riders", "demand")
                },
                "Legal": passes_the_referee(roads, plan),
            }
        )
        print(*rows[-1].values(), file=sys.stderr, flush=True)
    return rows


def main(towns: list[str]) -> None:
    files = [file for file in TOWNS if not towns or any(town in file for town in towns)]
    rows = [row for some in on_each_core(rows_of, files) for row in some]
    table = pd.DataFrame(rows)
    medians = table.iloc[:, 6:-1].apply(np.median).round(2)
    last = ["Median", *[""] * 5, *medians, table["Legal"].all()]
    print_table("Minutes saved with the same fleet", list(table), [*table.round(2).to_numpy(), last])


if __name__ == "__main__":
    main(sys.argv[1:])
