"""Refuelling: the learner against the five-action optimum, and the exact method on a real city."""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import cruise_planner as cp
from cruise_planner.arrays import Floats
from cruise_planner.operations.refuel.exact import cheapest
from cruise_planner.operations.refuel.fuel_run import FuelRun
from cruise_planner.operations.refuel.process import Actions, generate_run, held_out_runs
from cruise_planner.operations.refuel.settings import BODIES, TrainingSettings
from cruise_planner.operations.refuel.tank import Tank
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.sources.options import RoadSource, Source, StationSource
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.refuel.request import RefuelRequest
from cruise_planner.tools.refuel.steps import plan_refuelling

MAX_GAP, MAX_MINUTES = 0.05, 15
Buyer = Callable[[Actions], Floats]


def five_action_optimum(actions: Actions) -> Floats:
    best = actions.optimum()
    return actions.play(lambda visit, *_: best[visit])


def by_rule(rule: Callable[[np.ndarray], int], actions: Actions) -> Floats:
    """`rule` picks from the safe actions, which come smallest first."""
    return actions.play(lambda _, __, safe: rule(np.flatnonzero(safe)))


class Trial:
    def __init__(self, runs: list[FuelRun]) -> None:
        self.actions = [Actions(run) for run in runs]
        exact = [(run, cheapest(run).amounts) for run in runs]
        self.exact_costs = np.array([run.cost(amounts) for run, amounts in exact])
        self.floors = [run.floors_kept_by(amounts) - run.tank.least_shortfall for run, amounts in exact]

    def run(self, buyer: Buyer) -> tuple[Floats, int]:
        """Each run's cost, and the runs with a shortfall that the exact answer avoids."""
        bought = [(actions.run, buyer(actions)) for actions in self.actions]
        levels = [run.arrivals(amounts) for run, amounts in bought]
        violations = sum((level < floors).any() for level, floors in zip(levels, self.floors, strict=True))
        return np.array([run.cost(amounts) for run, amounts in bought]), int(violations)


def learner_table() -> None:
    from cruise_planner.operations.refuel.training import train

    rng = np.random.default_rng([0, 2])
    trial, laps = Trial(held_out_runs()), Trial([generate_run(rng, in_laps=True) for _ in range(86)])
    optimum = trial.run(five_action_optimum)[0]
    print(
        "| Buyer, on 86 held-out runs | Mean gap to the five-action optimum | Worst | Runs within 5% "
        "| Avoidable violations | Mean gap to exact | The same, on runs in laps | Training (min) | Target |"
    )
    print("|---" * 9 + "|")

    def row(name: str, buyer: Buyer, minutes: float | None = None) -> None:
        costs, violations = trial.run(buyer)
        gaps = costs / optimum - 1
        cells = [name, f"{gaps.mean():.1%}", f"{gaps.max():.1%}", (gaps <= MAX_GAP).sum(), violations]
        cells.append(f"{(costs / trial.exact_costs - 1).mean():.1%}")
        has_laps = buyer is not five_action_optimum  # equal prices put that optimum out of reach
        cells.append(f"{(laps.run(buyer)[0] / laps.exact_costs - 1).mean():.1%}" if has_laps else "")
        if minutes is None:
            cells += ["", ""]
        else:
            verdict = (
                "met" if gaps.mean() <= MAX_GAP and not violations and minutes <= MAX_MINUTES else "MISSED"
            )
            cells += [f"{minutes:.1f}", f"mean {MAX_GAP:.0%}, no violation, {MAX_MINUTES} min: {verdict}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    row("Five-action optimum", five_action_optimum)
    row("Always fill up", partial(by_rule, lambda safe: safe[-1]))
    row("Fill up only when needed", partial(by_rule, lambda safe: safe[-1] if safe[0] else 0))
    row("Buy the least, only when needed", partial(by_rule, lambda safe: safe[0]))
    row("Any safe action at random", partial(by_rule, rng.choice))
    for body in BODIES:
        began = time.perf_counter()
        network = train(TrainingSettings(body=body))
        row(f"Learner, {body}", network.purchases, (time.perf_counter() - began) / 60)


def city_table(shared: Path) -> None:
    """The city's POIs stand in for stations, with made-up prices."""
    pois = pd.read_csv(shared / "cities" / "aachen.pois.csv")
    depot = tuple(pois[["lon", "lat"]].median())
    stations = pois.sample(60, random_state=0).assign(
        price=np.random.default_rng(0).uniform(1.5, 1.9, 60).round(2)
    )
    roads = RoadSource(shared / "cities" / "aachen.osm.pbf")
    began = time.perf_counter()
    plan = cp.plan(PlanRequest(roads=roads, depot=depot, max_km=8, schemes=["demand"], effort="quick"))
    planning_s = time.perf_counter() - began
    print("\n| Aachen, 8 km loop | Visits | Purchases | Shortfalls | Time: refuelling / planning the loop |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        write_plan(plan, path := Path(folder) / "plan.gpkg")
        tank = Tank(size=120, use_per_km=0.45, start_level=40, final_level=60, min_purchase=20)
        for laps in (10, 40):
            began = time.perf_counter()
            request = RefuelRequest(
                route=Source(path), stations=StationSource(stations), tank=tank, laps=laps
            )
            layers = plan_refuelling(request).layers
            ratio = (time.perf_counter() - began) / planning_s
            counts = (
                f"{len(layers['tank_levels']) - 2} | {len(layers['purchases'])} | {len(layers['shortfalls'])}"
            )
            print(f"| {laps} laps | {counts} | {ratio:.2f} |")


def main(shared: Path) -> None:
    learner_table()
    city_table(shared)


if __name__ == "__main__":
    main(Path(os.environ["CRUISE_PLANNER_TEST_DATA"]))
