"""The comparison as a spreadsheet, with a row per route and one for each proposal of several."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.outputs.exported_routes import exported_routes, plain_text
from cruise_planner.outputs.exports import SPREADSHEET
from cruise_planner.outputs.figures import budget_metric, figures_of, key_trip_table
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import proposal_names, side_by_side
from cruise_planner.outputs.summary import caution, verdict
from cruise_planner.outputs.workbook import Sheet, write_workbook
from cruise_planner.transit.metrics import LOAD_METRICS, STOP_METRICS, YES_OR_NO, Metric, ranked


def write_spreadsheet(plan: Plan, path: str | Path, *, overwrite: bool = False) -> None:
    """A workbook also holds the stops, the sweep and the notes, each on a sheet of its own."""
    rows, looks = side_by_side(plan)
    totals = rows[[look.role == "total" for look in looks]]
    names = [route.name for route in exported_routes(plan)]
    names += [plain_text(look.label) for look in looks if look.role == "total"]
    numbered = plan.routes.astype({"route_id": "Int64"})
    table = _routes(
        plan, pd.concat([numbered, totals.drop(columns="route_id")]) if len(totals) else numbered, names
    )
    with SPREADSHEET.draft(plan, path, overwrite=overwrite) as draft:
        if draft.suffix == ".csv":
            write_csv(table, draft)
        else:
            sheets = {tr("Comparison"): table} | _further_sheets(plan)
            write_workbook([Sheet.of(name, sheet) for name, sheet in sheets.items()], draft)


def write_csv(table: pd.DataFrame, draft: Path) -> None:
    cells = table.map(no_formula).rename(columns=no_formula)
    # Without the byte order mark, Excel takes UTF-8 for the system's code page.
    cells.to_csv(draft, index=False, encoding="utf-8-sig", float_format="%.12g")


def _routes(plan: Plan, routes: pd.DataFrame, names: list[str], *first: Metric) -> pd.DataFrame:
    figures = _columns(plan, routes, [*first, *ranked(with_score=True)])
    return pd.DataFrame({tr("Route"): routes["route_id"].array, tr("Name"): names} | figures)


def _columns(plan: Plan, rows: pd.DataFrame, metrics: Iterable[Metric]) -> dict[str, Any]:
    """Numbers stay numbers, with a decimal more than is shown elsewhere, so that sums come out right."""
    columns: dict[str, Any] = {}
    for figure in figures_of(plan, rows, metrics).values():
        decimals = 6 if figure.metric.decimals is None else figure.metric.decimals + 1
        if figure.metric.up_to:
            columns[tr("{figure}, low").format(figure=figure.heading)] = figure.values
            columns[tr("{figure}, high").format(figure=figure.heading)] = figure.highs
        else:
            columns[figure.heading] = figure.texts if figure.metric.words else figure.values.round(decimals)
    return columns


def _further_sheets(plan: Plan) -> dict[str, pd.DataFrame]:
    sheets = {}
    if len(stops := plan.layers.get("stops", pd.DataFrame())):
        names = {
            tr("Route"): stops["route_id"],
            tr("No."): stops["seq"],
            tr("Stop"): stops["name"].map(plain_text),
        }
        metrics = [*STOP_METRICS, *LOAD_METRICS, Metric("existing", Text("Existing"), words=YES_OR_NO)]
        sheets[tr("Stops")] = pd.DataFrame(names | _columns(plan, stops, metrics))
    if times := key_trip_table(plan, proposal_names(plan.layers)):
        sheets[tr("Times")] = pd.DataFrame(times[1:], columns=[plain_text(title) for title in times[0]])
    if len(sweep := plan.layers.get("sweep", pd.DataFrame())):
        sheets[tr("Sweep")] = _routes(
            plan, sweep, list(map(plain_text, sweep["scheme"])), budget_metric(plan)
        )
    notes = [*filter(None, [verdict(plan), caution(plan)]), *plan.notes, *plan.credits]
    return sheets | {tr("Notes"): pd.DataFrame({tr("Notes"): [plain_text(note) for note in notes]})}


def no_formula(value: object) -> object:
    """A CSV has no cell types, so an apostrophe must stop a spreadsheet from running a name.

    Where the list separator is a semicolon, a cell also begins after each of those.
    """
    if not isinstance(value, str):
        return value
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in value.split(";")
    )
