"""Repeats the paper's experiment on the sample town and on Aachen. With a path, also draws it there."""

import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from benchmarks.common import on_each_core, print_table, read_cases, shared_folder
from cruise_planner import Cache, plan
from cruise_planner.outputs.plan import Plan
from cruise_planner.sources.options import SAMPLE_DEPOT, SAMPLE_TOWN, RoadSource
from cruise_planner.tools.plan.request import PlanRequest

SEEDS = range(10)
COLOURS = ("#0072b2", "#d55e00", "#009e73")


def run_town(town: tuple) -> tuple[list[list], Plan]:
    name, roads, depot = town
    cache = Cache()
    plans = [
        plan(PlanRequest(roads=RoadSource(roads), depot=depot, method="paper", seed=s), cache=cache)
        for s in SEEDS
    ]
    routes, steps, curves = (
        pd.concat(
            [each.layers[layer].assign(seed=seed) for seed, each in enumerate(plans)], ignore_index=True
        )
        for layer in ("routes", "route_steps", "convergence")
    )
    steps["from_class"] = steps.groupby(["seed", "route_id"])["road_class"].shift()
    rows = []
    for (route_id, scheme), some in routes.groupby(["route_id", "scheme"]):
        moves = steps[(steps["route_id"] == route_id) & ~steps["turn"].isin(["none", "start"])]
        episodes = curves[curves["scheme"] == scheme].groupby("seed")["episode"].max()
        on_main = moves["from_class"].isin(["expressway", "arterial"])
        rows.append(
            [
                f"{name}, {scheme}",
                f"{episodes.median():.0f}",
                f"{some['closed'].sum()} of {len(some)}",
                f"{some['length_m'].median() / 1000:.1f}",
                " / ".join(f"{(moves['turn'] == turn).mean():.0%}" for turn in ("right", "straight", "left")),
                f"{(moves[~on_main]['turn'] == 'right').mean():.0%}",
                f"{(moves[on_main]['turn'] == 'straight').mean():.0%}",
                f"{some['pois'].sum() / some['length_m'].sum() * 1000:.0f}",
            ]
        )
    return rows, plans[0]


def draw(plans: dict[str, Plan], path: Path) -> None:
    figure = Figure(figsize=(10, 7), arrays="constrained")
    for (chart, chart_map), (name, made) in zip(
        figure.subplots(2, 2, width_ratios=(2, 3)), plans.items(), strict=True
    ):
        west, south, east, north = made.routes.total_bounds
        margin = max(east - west, north - south) * 0.15
        segments, curves = made.layers["segments"], made.layers["convergence"]
        segments[segments["scheme"] == "paper-1"].plot(ax=chart_map, color="0.85", linewidth=0.6)
        for index, (scheme, colour) in enumerate(zip(made.routes["scheme"], COLOURS, strict=True)):
            curve = curves[curves["scheme"] == scheme]
            chart.plot(curve["episode"], curve["r2"], color=colour, label=scheme)
            made.routes.iloc[[index]].plot(ax=chart_map, color=colour, linewidth=5 - 1.8 * index, zorder=2)
        made.layers["depot"].plot(ax=chart_map, color="black", marker="s", zorder=3)
        chart.axhline(curves["threshold"][0], color="0.5", linestyle="--")
        chart.set(title=name, xlabel="Episode", ylabel="R²")
        chart.legend()
        chart_map.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin))
        chart_map.axis("off")
    figure.text(0.99, 0.005, "Aachen: © OpenStreetMap contributors", ha="right", fontsize=7)
    figure.savefig(path, dpi=90)


def main(shared: Path, picture: Path | None = None) -> None:
    aachen = next(case for case in read_cases(shared) if case.city == "aachen")
    towns = [
        ("Sample town", SAMPLE_TOWN, SAMPLE_DEPOT),
        ("Aachen", shared / "cities/aachen.osm.pbf", (aachen.lon, aachen.lat)),
    ]
    results = on_each_core(run_town, towns)
    header = ["Run", "Episodes", "Closed", "km", "Right / straight / left", "Right, off small roads"]
    header += ["Straight, on main roads", "Places per km"]
    print_table("The paper's method over ten seeds", header, (row for rows, _ in results for row in rows))
    if picture is not None:
        draw({town[0]: made for town, (_, made) in zip(towns, results, strict=True)}, picture)


if __name__ == "__main__":
    main(shared_folder(), *map(Path, sys.argv[1:]))
