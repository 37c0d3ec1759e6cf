"""The search against two general solvers on the same model, and against loops through random waypoints."""

import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.common import SEEDS, Case, Ground, on_each_core, print_table, read_cases, shared_folder
from cruise_planner.design.exact import build_model, solve_exactly, walk_of
from cruise_planner.design.leg_values import LegValues
from cruise_planner.design.legs import Legs
from cruise_planner.design.objective import Objective
from cruise_planner.progress import UNWATCHED
from cruise_planner.routing.search_graph import Walk

TIME_FACTOR = 20


def by_cp_sat(objective: Objective, seconds: float) -> Walk | None:
    from ortools.sat.python import cp_model

    # CP-SAT takes whole numbers only, so each road's length is rounded to a metre.
    search_graph = objective.search_graph
    budget = replace(search_graph.budget, per_road=search_graph.budget.per_road.round())
    model = build_model(Objective(replace(search_graph, budget=budget), objective.rewards))
    sat, matrix = cp_model.CpModel(), model.matrix
    x = np.array([sat.new_int_var(0, int(most), "") for most in model.most])
    for (start, end), low, high in zip(pairwise(matrix.indptr), model.low, model.high, strict=True):
        terms = x[matrix.indices[start:end]].tolist(), matrix.data[start:end].round().astype(int).tolist()
        sat.add_linear_constraint(
            cp_model.LinearExpr.weighted_sum(*terms), int(max(low, -1e12)), int(min(high, 1e12))
        )
    sat.maximize(cp_model.LinearExpr.weighted_sum(x.tolist(), model.gain.tolist()))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = 1
    solver.parameters.interleave_search = True  # its whole portfolio, on one core like the others
    if solver.solve(sat) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    return walk_of(
        search_graph, np.array([solver.value(turn) for turn in x[: len(search_graph.turns)]], dtype=float)
    )


def by_random_waypoints(objective: Objective, seconds: float, seed: int) -> Walk | None:
    """The best of as many loops as time allows, each by shortest paths through two to five random spots."""
    rng, graph, deadline = np.random.default_rng(seed), objective.search_graph, time.process_time() + seconds
    segments = np.union1d(rng.integers(graph.road_count, size=250), graph.sources + graph.sinks)
    legs = Legs(objective, graph.matrix, segments, np.ones(graph.size, dtype=bool), np.inf, UNWATCHED)
    values, exits = LegValues(legs, 48, 1.0), legs.waypoint_on[[graph.sources, graph.sinks]].T
    best = (0.0, None)
    while time.process_time() < deadline:
        spots = rng.integers(len(segments), size=(2000, rng.integers(2, 6)))
        ends = exits[rng.integers(len(exits), size=len(spots))]
        routes = np.column_stack([ends[:, 0], spots, ends[:, 1]])
        routes = routes[legs.use[routes[:, :-1], routes[:, 1:]].sum(1) <= 1]
        covered = np.bitwise_or.reduce(values.place_bits[legs.between[routes[:, :-1], routes[:, 1:]]], axis=1)
        best = max([best, *zip(values.places.value(covered), routes, strict=True)], key=lambda pair: pair[0])
    return None if best[1] is None else legs.walk_of(best[1])


def ours(ground: Ground, objective: Objective) -> tuple[list[int], float]:
    runs = [ground.best(objective, [ground.learned(objective, seed)], "normal", seed) for seed in SEEDS]
    return [ground.pois(walk) for walk, _ in runs], float(np.mean([seconds for _, seconds in runs]))


def run_case(case: Case) -> list:
    ground = case.prepare()
    objective = ground.objective("reach")
    counts, seconds = ours(ground, objective)
    highs = ground.pois(solve_exactly(objective, TIME_FACTOR * seconds).walk)
    cp_sat = ground.pois(by_cp_sat(objective, TIME_FACTOR * seconds))
    random = np.mean([ground.pois(by_random_waypoints(objective, seconds, seed)) for seed in SEEDS])
    found = [count or "no route" for count in (highs, cp_sat)]
    return [
        case.name,
        f"{seconds:.1f} s",
        min(counts),
        *found,
        f"{random:.0f}",
        f"{np.mean(counts) / random - 1:+.0%}",
    ]


def main(shared: Path) -> None:
    print_table(
        f"Places reached; HiGHS and CP-SAT have {TIME_FACTOR} times our time, random waypoints the same time",
        [
            "Case",
            "Our time",
            "Ours, worst seed",
            "HiGHS",
            "CP-SAT",
            "Random waypoints",
            "Our margin over them",
        ],
        on_each_core(run_case, read_cases(shared)),
    )


if __name__ == "__main__":
    main(shared_folder())
