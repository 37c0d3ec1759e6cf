"""A plan's main figures as rows of text, for the terminal and the Processing log."""

from typing import Any

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.styles import problem_names
from cruise_planner.results.plan import Plan


def summary_rows(plan: Plan) -> list[list[str]]:
    """The first row holds the headings, and each row starts with its name."""
    return _route_rows(plan.routes) if "routes" in plan.layers else _problem_rows(plan.layers["problems"])


def _route_rows(routes: pd.DataFrame) -> list[list[str]]:
    def row(name: str, pattern: str, *columns: Any) -> list[str]:
        figures = zip(*(routes.get(c, blank) if isinstance(c, str) else c for c in columns), strict=True)
        return [name, *("" if pd.isna(list(parts)).any() else pattern.format(*parts) for parts in figures)]

    def share(column: str) -> pd.Series:
        return routes.get(column, blank) / routes["length_m"]

    def served(name: str, column: str) -> list[str]:
        count = routes.get(column, blank)
        total = count + routes.get(f"{column}_missed", blank)
        return row(name, "{:.0f}/{:.0f}", count, total.where(total > 0))

    blank = pd.Series(float("nan"), index=routes.index)
    rows = [
        row(tr("Scheme"), "{}", "scheme"),
        row(tr("Method"), "{}", "method"),
        row(tr("Returns to the depot"), "{}", routes["closed"].map({True: tr("yes"), False: tr("no")})),
        row(tr("Length (km)"), "{:.2f}", routes["length_m"] / 1000),
        row(tr("POIs reached"), "{:,.0f}", "pois"),
        served(tr("Hospitals served"), "hospitals"),
        served(tr("Schools served"), "schools"),
        served(tr("Stations served"), "stations"),
        row(tr("Turns: left/right/U"), "{:.0f}/{:.0f}/{:.0f}", "left_turns", "right_turns", "u_turns"),
        row(tr("Repeated (km)"), "{:.2f}", routes["repeated_m"] / 1000),
        row(tr("Self-crossings"), "{:.0f}", "self_crossings"),
        row(tr("Expressway"), "{:.0%}", share("expressway_m")),
        row(tr("Arterial"), "{:.0%}", share("arterial_m")),
        row(tr("Secondary"), "{:.0%}", share("secondary_m")),
        row(tr("Local"), "{:.0%}", share("local_m")),
        row(tr("Score"), "{:.3f}", "score"),
        row(tr("Score of the learned route"), "{:.3f}", "learned_score"),
    ]
    return [cells for cells in rows if any(cells[1:])]


def _problem_rows(problems: pd.DataFrame) -> list[list[str]]:
    names, counts = problem_names(), problems["kind"].value_counts()
    rows = [[names.get(kind, kind), f"{count:,}"] for kind, count in counts.items()]
    return [[tr("Problem"), tr("Count")], *rows, [tr("In all"), f"{len(problems):,}"]]
