"""What Q-learning contributes to the routes, and how fast it learns."""

import random
from dataclasses import replace
from itertools import count, product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import SEEDS, Case, on_each_core, print_table, read_cases, shared_folder, timed
from cruise_planner.design.learned import learn_route
from cruise_planner.design.paper import learn_as_published
from cruise_planner.learning.dynamic_programming import agreement, value_iteration
from cruise_planner.learning.process import Process
from cruise_planner.learning.q_learning import learn_q
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING

AGREEMENT = 0.95


def plain_loop(process: Process, true_q: np.ndarray, seed: int) -> float:
    """Seconds that one agent, in plain Python on lists, takes to reach the agreement."""
    settings, rng, live = ROUTE_LEARNING, random.Random(seed), process.live_states.tolist()
    starts = process.move_starts.tolist()
    moves = list(
        zip(process.next_state.tolist(), process.reward.tolist(), process.discount.tolist(), strict=True)
    )
    q = [[0.0] * (starts[state + 1] - starts[state]) for state in range(process.size)]

    def play() -> None:
        for _ in range(settings.episodes_per_check):
            state = rng.choice(live)
            for _ in range(settings.max_steps):
                row = q[state]
                slot = row.index(max(row)) if rng.random() < settings.greedy else int(rng.random() * len(row))
                state, reward, discount = moves[starts[state] + slot]
                row[slot] += settings.learning_rate * (
                    reward + discount * max(q[state], default=0.0) - row[slot]
                )
                if not q[state]:
                    break

    seconds = 0.0
    while agreement(process, np.concatenate(q), true_q) < AGREEMENT:
        seconds += timed(play)[1]
    return seconds


def vectorised(process: Process, true_q: np.ndarray, seed: int) -> float:
    for checks in count(1):
        settings = replace(
            ROUTE_LEARNING, r2_threshold=1, max_episodes=checks * ROUTE_LEARNING.episodes_per_check
        )
        learning, seconds = timed(lambda s=settings: learn_q(process, s, np.random.default_rng(seed)))
        if agreement(process, learning.q, true_q) >= AGREEMENT:
            return seconds
    raise AssertionError


def run_case(case: Case) -> list[dict]:
    ground, rows = case.prepare(), []
    costs_to_go = ground.setting.costs_to_go
    for scheme, seed in product(("demand", "reach"), SEEDS):
        objective = ground.objective(scheme)
        paper = learn_as_published(
            ground.objective("paper-3"),
            costs_to_go[0].depot_exit,
            PAPER_LEARNING,
            np.random.default_rng(seed),
        )
        once, again = (
            learn_route(objective, costs_to_go, ROUTE_LEARNING, np.random.default_rng([seed, 0]), **options)
            for options in ({"stretches": 1}, {})
        )
        methods = {
            "`paper` (paper-3)": (paper.walk, paper),
            "`learned`, from one table": (once.walk, once),
            "`learned`": (again.walk, again),
            "`best` (quick), no learned start": (ground.best(objective, [], "quick", seed)[0], None),
            "`best` (quick)": (ground.best(objective, [again.walk], "quick", seed)[0], None),
        }
        for method, (walk, result) in methods.items():
            route = ground.setting.search_graph.route(walk)
            row = {"method": method, "scheme": scheme, "share": ground.pois(walk) / case.best_pois}
            row |= {
                "score": objective.score(walk),
                "usable": route.closed and route.length_m <= case.max_km * 1000,
            }
            if result is not None:
                row["agreement"] = agreement(
                    result.process, result.learning.q, value_iteration(result.process)
                )
            rows.append(row)
        if (
            scheme == "demand" and ground.setting.search_graph.size < 6000
        ):  # the plain loop is too slow for more
            true_q = value_iteration(once.process)
            rows.append(
                {"speed_up": plain_loop(once.process, true_q, seed) / vectorised(once.process, true_q, seed)}
            )
    return rows


def main(shared: Path) -> None:
    runs = pd.DataFrame([row for rows in on_each_core(run_case, read_cases(shared)) for row in rows])
    print_table(
        "What Q-learning contributes",
        [
            "Method",
            "Closed, within budget",
            "`reach`, of best known",
            "`demand` score",
            "Agreement: mean / worst",
        ],
        (
            [
                method,
                f"{some['usable'].mean():.0%}",
                f"{some[some['scheme'] == 'reach']['share'].mean():.1%}",
                f"{some[some['scheme'] == 'demand']['score'].mean():.3f}",
                f"{some['agreement'].mean():.1%} / {some['agreement'].min():.1%}"
                if some["agreement"].any()
                else "",
            ]
            for method, some in runs.groupby("method", sort=False)
        ),
    )
    speed_up = runs["speed_up"].dropna()
    print_table(
        f"Vectorised Q-learning against a plain loop, to {AGREEMENT:.0%} agreement",
        ["Median", "Least", "Runs"],
        [[f"{speed_up.median():.1f} times", f"{speed_up.min():.1f} times", len(speed_up)]],
    )


if __name__ == "__main__":
    main(shared_folder())
