"""Every tool and export through the panel, Processing, the command line and Python, with QGIS's freezes.

Times are by the clock, so leave the machine to it, or give --cpu.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from benchmarks.common import print_table, shared_folder
from cruise_planner import Cache, read_plan
from cruise_planner.cli.arguments import given_values
from cruise_planner.cli.commands import build_parser
from cruise_planner.outputs.exports import EXPORTERS
from cruise_planner.progress import UNWATCHED
from cruise_planner.tools.form import SOURCE_KINDS
from cruise_planner.tools.runner import run_form
from cruise_planner.tools.toolbox import TOOLS, tool_form

TOWNS = {
    "helsinki": {"depot": "24.9439,60.1704", "other": "24.9410,60.1680", "max_km": 4},
    "milan": {"depot": "9.2047,45.4846", "other": "9.1720,45.4680", "max_km": 12},
}
INTERFACES = {"panel": "Panel", "processing": "Processing", "command": "Command line", "python": "Python"}
FIRST = "A first `path`, with reading"
POINTS, BOOKINGS, STATIONS = 200, 20, 10
BY_NAME, PARSER = {tool.name: tool for tool in TOOLS}, build_parser()
Job = dict[str, Any]  # its tool, and its settings by their keys
Seen = dict[str, Any]


def jobs_for(town: Job, inputs: Path, folder: Path) -> dict[str, Job]:
    roads, depot, plan = town["roads"], town["depot"], str(inputs / "plan.gpkg")
    path = {"roads": roads, "from": depot, "to": town["other"]}
    tank = {"laps": 40, "tank_size": 60, "use_per_km": 0.45}
    given = {
        "plan": {"roads": roads, "depot": depot, "max_km": town["max_km"]},
        "score": {"roads": roads, "lines": plan},
        "simulate": {"roads": roads, "plan": plan, "requests_per_hour": 10},
        "path": path,
        "pickups": {"roads": roads, "bookings": str(inputs / "bookings.csv"), "depot": depot, "seats": 8},
        "refuel": {"stations": str(inputs / "stations.csv"), "route": plan, "route_id": 1, **tank},
        "times": {"roads": roads, "points": str(inputs / "points.csv"), "window": "8:00-9:00", "plan": plan},
        "check": {"roads": roads},
        "export": {"plan": plan},
    }
    jobs = {FIRST: {"tool": "path", **path, "output": str(folder / "first.gpkg")}}
    for tool in TOOLS:
        output = folder / f"{tool.name}{tool.result.suffixes[0] if tool.result else '.gpkg'}"
        jobs[tool.name] = {"tool": tool.name, **given[tool.name], "output": str(output)}
    for each in EXPORTERS:
        source = plan if "plan" in each.tools else jobs[each.tools[0]]["output"]
        file = folder / f"{each.key}{each.suffixes[0]}"
        jobs[each.key] = {"tool": "export", "plan": source, each.key: str(file)}
    layout = {"tool": "layout", "plan": plan}
    return jobs | {"layout": layout, "pdf": layout | {"pdf": str(folder / "layout.pdf")}, "edit": {}}


def write_inputs(name: str, town: Job, folder: Path) -> None:
    """A plan, and points, bookings and fuel stations at random."""
    folder.mkdir(parents=True)
    run_here(jobs_for(town, folder, folder)["plan"], Cache())
    rng, places = np.random.default_rng(0), pd.read_csv(shared_folder() / f"cities/{name}.pois.csv")
    places[["lon", "lat"]].sample(POINTS, random_state=rng).to_csv(folder / "points.csv", index_label="id")
    places[["lon", "lat"]].sample(BOOKINGS, random_state=rng).to_csv(folder / "bookings.csv", index=False)
    line = read_plan(folder / "plan.gpkg").routes.geometry.iloc[0]
    lon, lat = shapely.get_coordinates(line.interpolate(rng.random(STATIONS), normalized=True)).T
    stations = pd.DataFrame({"lon": lon, "lat": lat, "price": rng.uniform(1.5, 2, STATIONS).round(2)})
    stations.to_csv(folder / "stations.csv", index=False)


def words(job: Job) -> list[str]:
    form = tool_form(BY_NAME[job["tool"]])
    unnamed = ["tool", *(one.key for one in form if one.is_required and one.kind in SOURCE_KINDS)]
    options = (f"--{key.replace('_', '-')}={value}" for key, value in job.items() if key not in unnamed)
    return [*(job[key] for key in unnamed), *options]


def run_here(job: Job, cache: Cache) -> None:
    tool = BY_NAME[job["tool"]]
    run_form(tool, given_values(PARSER.parse_args(words(job)), tool_form(tool)), UNWATCHED, cache)


def run_command(job: Job) -> None:
    command = [sys.executable, "-m", "cruise_planner", *words(job)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def measure(interface: str, jobs: dict[str, Job], town: Job, *, by_cpu: bool) -> Iterator[Seen]:
    if interface in ("panel", "processing"):
        clock = "process_time" if by_cpu else "perf_counter"
        said = subprocess.run(
            [sys.executable, "-m", "benchmarks.in_qgis"],
            input=json.dumps({"interface": interface, "clock": clock, "jobs": jobs, "town": town}),
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen", "PROJ_NETWORK": "OFF"},
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        )
        yield from map(json.loads, said.stdout.splitlines())
        return
    run: Callable[[Job], None] = run_command if interface == "command" else partial(run_here, cache=Cache())
    now = (lambda: sum(os.times()[:4])) if by_cpu else time.perf_counter
    for step, job in jobs.items():
        if job.get("tool") in BY_NAME and (step, interface) != (FIRST, "command"):
            start = now()
            run(job)
            yield {"step": step, "seconds": now() - start}


def cell(seen: Seen | None) -> str:
    if seen is None:
        return ""
    first = f" (first {seen['first_s']:.1f})" if "first_s" in seen else ""
    return f"{seen['seconds']:.1f}{first}"


def main() -> None:
    steps = [*BY_NAME, *(each.key for each in EXPORTERS), "layout", "pdf", "edit"]
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, choices in {"--tools": steps, "--towns": TOWNS, "--interfaces": INTERFACES}.items():
        parser.add_argument(flag, nargs="+", choices=choices, default=list(choices))
    parser.add_argument("--cpu", action="store_true", help="Go by processor time, on a busy machine")
    parser.add_argument("--inputs", type=Path, help="A folder in which to keep the inputs for the next run")
    options = parser.parse_args()
    # A chart is drawn from the result of its tool.
    makers = (each.tools[0] for each in EXPORTERS if each.key in options.tools and "plan" not in each.tools)
    wanted, freezes = {FIRST, *options.tools, *makers}, []
    order = {step: at for at, step in enumerate([FIRST, *steps])}
    for name in options.towns:
        town, found = TOWNS[name] | {"roads": str(shared_folder() / f"cities/{name}.osm.pbf")}, {}
        with tempfile.TemporaryDirectory() as scratch:
            if not (inputs := (options.inputs or Path(scratch)).resolve() / name).exists():
                write_inputs(name, town, inputs)
            for interface in options.interfaces:
                (folder := Path(scratch) / interface).mkdir()
                jobs = {step: job for step, job in jobs_for(town, inputs, folder).items() if step in wanted}
                for seen in measure(interface, jobs, town, by_cpu=options.cpu):
                    found[seen["step"], interface] = seen
        rows = []
        for step in sorted(dict.fromkeys(step for step, _ in found), key=lambda step: order.get(step, -1)):
            own = [found.get((step, interface)) for interface in options.interfaces]
            frozen = " / ".join(f"{1000 * one['freeze_s']:.0f}" for one in own if one and "freeze_s" in one)
            rows.append([f"`{step}`" if step in steps else step, *map(cell, own), frozen])
        header = [f"{name.title()}, seconds", *map(INTERFACES.get, options.interfaces), "Longest freeze, ms"]
        print_table(name.title(), header, rows)
        freezes += [
            (one["freeze_s"], name, *key, one["where"]) for key, one in found.items() if "where" in one
        ]
    longest = [[f"{1000 * seconds:.0f}", *where] for seconds, *where in sorted(freezes, reverse=True)[:8]]
    print_table("Where the longest freezes were", ["ms", "Town", "Step", "Interface", "In"], longest)


if __name__ == "__main__":
    main()
