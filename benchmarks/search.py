"""How near the search comes to the best known routes, and how plain its routes are."""

from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.common import SEEDS, Case, on_each_core, print_table, read_cases, shared_folder, sharp_turns
from cruise_planner.design.schemes.scheme_file import PLACE_PRESETS
from cruise_planner.network.vehicle import Vehicle

EFFORTS = ("quick", "normal", "thorough")
ANY_TURN = "normal, any turn"


def run_case(case: Case) -> list[dict]:
    ground, rows = case.prepare(), []
    runs = [("reach", effort, seed, ground) for effort, seed in product(EFFORTS[:2], SEEDS)]
    runs += [(scheme, "normal", seed, ground) for scheme, seed in product(PLACE_PRESETS, SEEDS)]
    runs += [(scheme, "thorough", len(SEEDS), ground) for scheme in ("reach", *PLACE_PRESETS)]
    # The best known loops were found with no limit on how sharply a bus can turn.
    nimble = case.prepare(vehicle=Vehicle(sharpest_turn_deg=180))
    runs += [("reach", ANY_TURN, 0, nimble)]
    for scheme, effort, seed, on in runs:
        objective = on.objective(scheme)
        walk, seconds = on.best(objective, [on.learned(objective, seed)], effort.partition(",")[0], seed)
        route = on.setting.search_graph.route(walk)
        rows.append(
            {
                "case": case.name,
                "city": case.city,
                "scheme": scheme,
                "effort": effort,
                "seconds": seconds,
                "share": on.pois(walk) / case.best_pois,
                "score": objective.score(walk),
                "turns_per_km": sharp_turns(route.line) / route.length_m * 1000,
                "extra_loops": route.extra_loops,
                "crossings": route.self_crossings,
            }
        )
    return rows


def main(shared: Path) -> None:
    runs = pd.DataFrame([row for rows in on_each_core(run_case, read_cases(shared)) for row in rows])
    reach = runs[runs["scheme"] == "reach"]

    def shares(some: pd.DataFrame) -> list[str]:
        by_effort = (some[some["effort"] == effort] for effort in (*EFFORTS, ANY_TURN))
        return [
            f"{e['share'].mean():.1%} / {e['share'].min():.1%}, {e['seconds'].mean():.1f} s"
            for e in by_effort
        ]

    print_table(
        "`reach` against the best known count: mean / worst, search time",
        ["Case", *EFFORTS, ANY_TURN],
        [
            *([name, *shares(some)] for name, some in reach.groupby("case", sort=False)),
            ["All", *shares(reach)],
        ],
    )

    runs["gap"] = 1 - runs["score"] / runs.groupby(["case", "scheme"])["score"].transform("max")
    normal = runs[(runs["effort"] == "normal") & (runs["scheme"] != "reach")]
    print_table(
        "Planning schemes at normal effort, against the best score of any run",
        ["Scheme", "Mean gap", "Worst gap", "Runs within 1.5%", "Search", "Extra loops", "Self-crossings"],
        (
            [
                scheme,
                f"{some['gap'].mean():.2%}",
                f"{some['gap'].max():.1%} ({some.loc[some['gap'].idxmax(), 'case']})",
                f"{(some['gap'] <= 0.015).sum()} of {len(some)}",
                f"{some['seconds'].mean():.1f} s",
                f"{some['extra_loops'].mean():.2f}",
                f"{some['crossings'].mean():.2f}",
            ]
            for scheme, some in normal.groupby("scheme", sort=False)
        ),
    )
    plain = normal[normal["city"].isin(["aachen", "yizhuang"]) & (normal["scheme"] != "express")]
    turns = plain.pivot_table("turns_per_km", "case", "scheme", sort=False).round(2)
    print_table("Sharp turns per km", ["Case", *turns.columns], turns.itertuples())


if __name__ == "__main__":
    main(shared_folder())
