"""The clock timetable as a table, or as a workbook for an operator. docs/exports.md describes both."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import output_error
from cruise_planner.outputs.exported_routes import (
    ExportedRoute,
    exported_routes,
    plain_text,
    runnable,
    timetable_notes,
    units_of,
)
from cruise_planner.outputs.exports import TIMETABLE
from cruise_planner.outputs.figures import figures_of
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.spreadsheet import write_csv
from cruise_planner.outputs.workbook import Look, Row, Sheet, write_workbook
from cruise_planner.transit.metrics import named
from cruise_planner.transit.service_week import clock, days_name
from cruise_planner.transit.timetable import Departures
from cruise_planner.units import Unit

_MOST_CSV_STOPS = 2000
_YEARLY = ("vehicles", "revenue_hours_year", "revenue_km_year", "cost_year")


def write_timetable(
    plan: Plan, path: str | Path, *, overwrite: bool = False, route_ids: Collection[int] | None = None
) -> list[str]:
    """Returns notes, which the caller must show to the user."""
    notes: list[str] = []
    routes = runnable(exported_routes(plan, plan.to_export(route_ids)), notes)
    notes += timetable_notes(routes)
    days = [(route, kind) for route in routes for kind in route.timetable.kinds]
    with TIMETABLE.draft(plan, path, overwrite=overwrite) as draft:
        if draft.suffix != ".csv":
            sheets = [_day_sheet(*day) for day in days] + _bus_sheets(routes)
            write_workbook([*sheets, _stop_sheet(routes), _summary_sheet(routes, notes)], draft)
        elif sum(len(route.calls) for route in routes) > _MOST_CSV_STOPS:
            message = tr(
                "These routes have too many stops for one table. Choose some, or write an .xlsx file."
            )
            raise output_error(message, Path(path))
        else:
            write_csv(pd.concat([_csv_rows(*day) for day in days]), draft)
    return notes


def _csv_rows(route: ExportedRoute, kind: Departures) -> pd.DataFrame:
    times_s, names = route.times_s(kind), map(plain_text, route.calls["name"])
    columns = {
        tr("Route"): route.route_id,
        tr("Name"): route.name,
        tr("Days"): days_name(kind.days),
        tr("Bus"): kind.bus,
        tr("Way back (min)"): route.figures["run_min"] if route.comes_back else np.nan,
        tr("Layover (min)"): _layover_min(route, kind).round(2),
    }
    for seq, (name, at_s) in enumerate(zip(names, times_s.T.tolist(), strict=True), 1):
        columns[f"{route.route_id}.{seq} {name}".strip()] = list(map(clock, at_s))
    return pd.DataFrame(columns)


def _layover_min(route: ExportedRoute, kind: Departures) -> Floats:
    """With that at the far terminal, where the way back is part of the trip."""
    return np.asarray((kind.until_s - kind.leaves_s) / 60 - route.figures["run_min"] * (1 + route.comes_back))


def _day_sheet(route: ExportedRoute, kind: Departures) -> Sheet:
    """Only the timing points show, until the other stops are unfolded."""
    before, after = {tr("Trip"): list(range(1, len(kind) + 1))}, dict[str, Sequence[object]]()
    if route.comes_back:
        after[tr("Starts back")] = list(map(clock, kind.back_s))
        after[tr("Back at the start, about")] = list(map(clock, kind.back_s + 60 * route.figures["run_min"]))
    if not route.is_from_feed:
        before[tr("Bus")] = kind.bus.tolist()
        after[tr("Layover (min)")] = _layover_min(route, kind).round(1).tolist()
    names = [f"{seq}. {plain_text(name)}" for seq, name in enumerate(route.calls["name"], 1)]
    names[-1] = tr("{stop} (arrives)").format(stop=plain_text(route.calls["name"].iloc[-1]))
    times = [list(map(clock, at_s)) for at_s in route.times_s(kind).T.tolist()]
    days, is_timed = days_name(kind.days), route.calls["timing_point"].to_numpy()
    top = [
        Row([f"{tr('Route')} {route.route_id}: {route.name}"], [Look.TITLE]),
        Row([": ".join(filter(None, [days, ", ".join(map(str, kind.periods))]))], [Look.STRONG], spans=True),
        Row([*before, *names, *after], [Look.HEADING]),
    ]
    return Sheet(
        f"{tr('Route')} {route.route_id} {days}",
        top
        + [
            Row(cells, [Look.CENTRED])
            for cells in zip(*before.values(), *times, *after.values(), strict=True)
        ],
        [6] * len(before) + [13] * len(names) + [10] * len(after),
        top_rows=len(top),
        folded=set((np.flatnonzero(~is_timed) + len(before)).tolist()),
        is_wide=is_timed.sum() + len(after) > 11,
    )


def _by_buses(routes: Sequence[ExportedRoute]) -> dict[str, list[ExportedRoute]]:
    """The routes that share their buses, by their numbers."""
    shared: dict[int, list[ExportedRoute]] = {}
    for route in routes:
        shared.setdefault(route.bus_of, []).append(route)
    return {" + ".join(str(route.route_id) for route in own): own for own in shared.values()}


def _bus_sheets(routes: Sequence[ExportedRoute]) -> list[Sheet]:
    """None where all the lines are a feed's."""
    rows = [
        Row([numbers, days_name(kinds[0].days), *spell], [*[Look.CENTRED] * 7, Look.TEXT])
        for numbers, own in _by_buses([route for route in routes if not route.is_from_feed]).items()
        for kinds in zip(*(route.timetable.kinds for route in own), strict=True)
        for spell in _spells(kinds)
    ]
    headings = [
        tr("Route"),
        tr("Days"),
        tr("Bus"),
        tr("In service from"),
        tr("In service until"),
        tr("Revenue hours"),
    ]
    top = [
        Row([tr("The trips of each bus")], [Look.TITLE]),
        Row([*headings, tr("Departures"), tr("Leaves at")], [Look.HEADING]),
    ]
    return [Sheet(tr("Buses"), top + rows, [8, 12, 6, 11, 11, 11, 12, 70], top_rows=2)] if rows else []


def _spells(directions: Sequence[Departures]) -> Iterator[list[object]]:
    """Each time that a bus is in service: its number, from when until when, its hours and its trips."""
    trips = np.concatenate([np.column_stack([one.bus, one.leaves_s, one.until_s]) for one in directions])
    trips = trips[np.lexsort(trips.T[::-1])]
    breaks = (trips[1:, 0] != trips[:-1, 0]) | (trips[1:, 1] > trips[:-1, 2] + 1)
    for spell in np.split(trips, np.flatnonzero(breaks) + 1):
        (bus, from_s, _), until_s, leaves = spell[0], spell[-1, 2], ", ".join(map(clock, spell[:, 1]))
        yield [bus, clock(from_s), clock(until_s), round((until_s - from_s) / 3600, 2), len(spell), leaves]


def _stop_sheet(routes: Sequence[ExportedRoute]) -> Sheet:
    units = units_of(routes[0].plan)
    headings = [tr("Route"), tr("No."), tr("Stop"), tr("Timing point"), tr("Minutes from the start")]
    rows = [
        Row([tr("Stops and running times")], [Look.TITLE]),
        Row([*headings, f"{tr('Distance')} ({units.name(Unit.LONG_M)})"], [Look.HEADING]),
    ]
    for route in routes:
        calls, kind = route.calls, route.timetable.day
        minutes = ((route.times_s(kind)[0] - kind.leaves_s[0]) / 60).round(1)
        along = ((calls["along_m"] - calls["along_m"].iloc[0]) / units.size(Unit.LONG_M)).round(2)
        for seq, (name, is_timed, *so_far) in enumerate(
            zip(calls["name"], calls["timing_point"], minutes, along, strict=True), 1
        ):
            looks = [Look.CENTRED, Look.CENTRED, Look.STRONG if is_timed else Look.TEXT, Look.CENTRED]
            rows.append(Row([route.route_id, seq, plain_text(name), tr("yes") * is_timed, *so_far], looks))
    return Sheet(tr("Stops"), rows, [8, 6, 50, 10, 12, 12], top_rows=2, is_wide=False)


def _summary_sheet(routes: Sequence[ExportedRoute], notes: Sequence[str]) -> Sheet:
    plan, looks = routes[0].plan, [Look.CENTRED, Look.TEXT, Look.CENTRED]
    headings = [
        tr("Days"),
        tr("First bus"),
        tr("Last bus"),
        tr("Departures"),
        tr("Buses"),
        tr("Revenue hours"),
    ]
    rows = [
        Row([tr("Summary")], [Look.TITLE]),
        Row([tr("Route"), tr("Name"), *headings, tr("Headways")], [Look.HEADING]),
    ]
    for route in routes:
        for kind in route.timetable.kinds:
            span = [days_name(kind.days), clock(kind.leaves_s[0]), clock(kind.leaves_s[-1]), len(kind)]
            cells = [
                route.route_id,
                route.name,
                *span,
                kind.buses or None,
                round(kind.hours, 2),
                "\n".join(map(str, kind.periods)),
            ]
            rows.append(Row(cells, [*looks, *[Look.CENTRED] * 5, Look.TEXT]))
    shared = _by_buses(routes)
    firsts = pd.DataFrame([own[0].figures for own in shared.values()])
    yearly = figures_of(plan, firsts, named(*_YEARLY)).values()
    rows += [Row([]), Row([tr("Route"), tr("Name"), *(figure.heading for figure in yearly)], [Look.HEADING])]
    for at, (numbers, own) in enumerate(shared.items()):
        rows.append(
            Row([numbers, own[0].name, *(one.values[at] for one in yearly)], [*looks[:2], Look.AMOUNT])
        )
    rules = tr(
        "Times are rounded down to the minute, and 24:10 is ten past midnight. A bus does not leave a timing "
        "point early; the other stops are in the folded columns. Hours include layover, and leave out "
        "trips to and from the garage. A year has 365 days and no holidays."
    )
    rows += [
        Row([]),
        *(Row([plain_text(note)], [Look.TEXT], spans=True) for note in [rules, *notes, *plan.credits]),
    ]
    return Sheet(tr("Summary"), rows, [8, 26, *[12] * 6, 28])
