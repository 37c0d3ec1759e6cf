"""The whole `plan` command beside that of 0.1.0, which comes from the project's history.

Times are by the clock, so leave the machine to it. Memory is the peak of all processes together (Linux only).
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyogrio

import cruise_planner as cp
from benchmarks.common import print_table, shared_folder
from cruise_planner.design.schemes.scheme_file import PLACE_PRESETS

PROJECT = Path(__file__).resolve().parents[1]
RELEASE = "b16a54b"
# Not among the cases that the search was tuned on.
DEPOTS = {
    "aachen": ("6.0835,50.7765", 10),
    "helsinki": ("24.9410,60.1680", 4),
    "malta": ("14.4890,35.9010", 9),
    "milan": ("9.1720,45.4680", 10),
    "yizhuang": ("116.4900,39.8030", 14),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    processor_s: float
    megabytes: float


def megabytes_of(process: int) -> float:
    """With its children's. Each has its share of the pages that they have in common."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return int(own) / 1024 + sum(megabytes_of(int(child)) for child in children)
    return 0.0


def run(source: Path, *arguments: object) -> Run:
    start, before, peak = time.perf_counter(), sum(os.times()[2:4]), 0.0
    command, where = (
        [sys.executable, "-m", "cruise_planner", *map(str, arguments)],
        {"PYTHONPATH": str(source)},
    )
    with subprocess.Popen(
        command, cwd=source, env=os.environ | where, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.returncode is None:
            peak = max(peak, megabytes_of(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - start, sum(os.times()[2:4]) - before, peak)


def compare(city: str, old: Path, folder: Path) -> list[float]:
    depot, km = DEPOTS[city]
    plan = [
        "plan",
        shared_folder() / f"cities/{city}.osm.pbf",
        "--depot",
        depot,
        "--max-km",
        km,
        "--overwrite",
    ]
    three = [word for name in PLACE_PRESETS for word in ("--scheme", name)]
    before = run(old, *plan, *three, "-o", folder / "old.gpkg")
    now = run(PROJECT, *plan, *three, "-o", folder / "new.gpkg")
    four = run(PROJECT, *plan, "-o", folder / "four.gpkg")
    was, scores = (
        pyogrio.read_dataframe(folder / f"{name}.gpkg", layer="routes")["score"] for name in ("old", "new")
    )
    speeds = before.seconds / now.seconds, before.processor_s / now.processor_s, before.seconds / four.seconds
    return [
        before.seconds,
        now.seconds,
        *speeds,
        100 * (scores / was).mean(),
        before.megabytes,
        now.megabytes,
    ]


def reach(source: Path) -> tuple[float, float]:
    """The mean share of the best known counts and the mean search time, by that version's own code."""
    program = """
from benchmarks.common import read_cases, shared_folder
for case in read_cases(shared_folder()):
    ground = case.prepare()
    objective = ground.objective("reach")
    walk, seconds = ground.best(objective, [ground.learned(objective, 0)], "normal", 0)
    print(ground.pois(walk) / case.best_pois, seconds)
"""
    where = os.environ | {"PYTHONPATH": str(source)}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=source, env=where, capture_output=True, check=True
    )
    return tuple(np.loadtxt(done.stdout.splitlines()).mean(axis=0))


def first_routes(city: str) -> list[float]:
    """A new depot on a loaded city: seconds to complete routes, and their share of the last scores."""
    (depot, km), cache, shown = DEPOTS[city], cp.Cache(), []
    lon, lat = map(float, depot.split(","))
    roads = cp.RoadSource(shared_folder() / f"cities/{city}.osm.pbf")
    request = cp.PlanRequest(roads=roads, depot=(lon, lat), max_km=km, schemes=PLACE_PRESETS)
    cp.plan(
        replace(request, depot=(lon + 0.003, lat + 0.002), schemes=["express"], method="learned"), cache=cache
    )
    start = time.perf_counter()
    last = cp.plan(
        request, cache=cache, on_plan=lambda plan: shown.append((time.perf_counter() - start, plan))
    )
    return [shown[0][0], 100 * (shown[0][1].routes["score"] / last.routes["score"]).mean()]


def main(cities: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, old = Path(name), Path(name, "old")
        old.mkdir()
        archive = subprocess.run(["git", "archive", RELEASE], cwd=PROJECT, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        for source in (old, PROJECT):
            subprocess.run([sys.executable, "-m", "compileall", "-q", source / "cruise_planner"], check=True)
        helps = [min(run(source, "--help").seconds for _ in range(3)) for source in (old, PROJECT)]
        rows = {city: compare(city, old, folder) + first_routes(city) for city in cities}
        with ThreadPoolExecutor() as pool:  # these are timed by the processor
            reaches = list(pool.map(reach, (old, PROJECT)))
    rows["Median"] = np.median(list(rows.values()), axis=0)
    header = ["City", "0.1.0, s", "Now, s", "Times faster", "In processor time", "With `riders` too"]
    print_table(
        "`plan` with three schemes",
        [*header, "Score, %", "0.1.0, MB", "Now, MB", "First routes, s", "Their score, %"],
        ([city, *np.round(row, 1)] for city, row in rows.items()),
    )
    print("\n--help: {:.2f} s before, {:.2f} s now".format(*helps))
    print("reach: {:.1%} in {:.2f} s before, {:.1%} in {:.2f} s now".format(*reaches[0], *reaches[1]))


if __name__ == "__main__":
    main(sys.argv[1:] or list(DEPOTS))
