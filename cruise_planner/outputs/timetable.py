"""The clock timetable as a table, or as a workbook for an operator. docs/exports.md describes both."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import output_error
from cruise_planner.outputs.exported_routes import (
    exported_routes,
    plain_text,
    runnable,
    units_of,
)
from cruise_planner.outputs.exports import TIMETABLE
from cruise_planner.outputs.figures import figures_of
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.spreadsheet import write_csv
from cruise_planner.outputs.ways import Way, timetable_notes, ways_of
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
    ways = ways_of(runnable(exported_routes(plan, plan.to_export(route_ids)), notes))
    notes += timetable_notes(ways)
    days = [(way, kind) for way in ways for kind in way.timetable.kinds]
    with TIMETABLE.draft(plan, path, overwrite=overwrite) as draft:
        if draft.suffix != ".csv":
            sheets = [_day_sheet(*day) for day in days] + _bus_sheets(ways)
            write_workbook([*sheets, _stop_sheet(ways), _summary_sheet(ways, notes)], draft)
        elif sum(len(way.calls) for way in ways) > _MOST_CSV_STOPS:
            message = tr(
                "These routes have too many stops for one table. Choose some, or write an .xlsx file."
            )
            raise output_error(message, Path(path))
        else:
            write_csv(pd.concat([_csv_rows(*day) for day in days]), draft)
    return notes


def _csv_rows(way: Way, kind: Departures) -> pd.DataFrame:
    times_s, names = way.times_s(kind), map(plain_text, way.calls["name"])
    columns = {
        tr("Route"): way.route.route_id,
        tr("Name"): way.name,
        tr("Days"): days_name(kind.days),
        tr("Bus"): kind.bus,
        tr("Layover (min)"): way.layover_min(kind).round(2),
    }
    for seq, (name, at_s) in enumerate(zip(names, times_s.T.tolist(), strict=True), 1):
        columns[f"{way.number}.{seq} {name}".strip()] = list(map(clock, at_s))
    return pd.DataFrame(columns)


def _day_sheet(way: Way, kind: Departures) -> Sheet:
    """Only the timing points show, until the other stops are unfolded."""
    before, after = {tr("Trip"): list(range(1, len(kind) + 1))}, dict[str, Sequence[object]]()
    if not way.route.is_from_feed:
        before[tr("Bus")] = kind.bus.tolist()
        after[tr("Layover (min)")] = way.layover_min(kind).round(1).tolist()
    names = [f"{seq}. {plain_text(name)}" for seq, name in enumerate(way.calls["name"], 1)]
    names[-1] = tr("{stop} (arrives)").format(stop=plain_text(way.calls["name"].iloc[-1]))
    times = [list(map(clock, at_s)) for at_s in way.times_s(kind).T.tolist()]
    days, is_timed = days_name(kind.days), way.calls["timing_point"].to_numpy()
    top = [
        Row([f"{tr('Route')} {way.number}: {way.name}"], [Look.TITLE]),
        Row([": ".join(filter(None, [days, ", ".join(map(str, kind.periods))]))], [Look.STRONG], spans=True),
        Row([*before, *names, *after], [Look.HEADING]),
    ]
    return Sheet(
        f"{tr('Route')} {way.number} {days}",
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


def _by_buses(ways: Sequence[Way]) -> dict[str, list[Way]]:
    """Those that share their buses, by their numbers."""
    shared: dict[int, list[Way]] = {}
    for way in ways:
        shared.setdefault(way.route.bus_of, []).append(way)
    return {" + ".join(way.number for way in own): own for own in shared.values()}


def _bus_sheets(ways: Sequence[Way]) -> list[Sheet]:
    """None where all the lines are a feed's."""
    rows = [
        Row([numbers, days_name(kinds[0].days), *spell], [*[Look.CENTRED] * 7, Look.TEXT])
        for numbers, own in _by_buses([way for way in ways if not way.route.is_from_feed]).items()
        for kinds in zip(*(way.timetable.kinds for way in own), strict=True)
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


def _stop_sheet(ways: Sequence[Way]) -> Sheet:
    units = units_of(ways[0].route.plan)
    headings = [tr("Route"), tr("No."), tr("Stop"), tr("Timing point"), tr("Minutes from the start")]
    rows = [
        Row([tr("Stops and running times")], [Look.TITLE]),
        Row([*headings, f"{tr('Distance')} ({units.name(Unit.LONG_M)})"], [Look.HEADING]),
    ]
    for way in ways:
        calls, kind = way.calls, way.timetable.day
        minutes = ((way.times_s(kind)[0] - kind.leaves_s[0]) / 60).round(1)
        along = ((calls["along_m"] - calls["along_m"].iloc[0]) / units.size(Unit.LONG_M)).round(2)
        for seq, (name, is_timed, *so_far) in enumerate(
            zip(calls["name"], calls["timing_point"], minutes, along, strict=True), 1
        ):
            looks = [Look.CENTRED, Look.CENTRED, Look.STRONG if is_timed else Look.TEXT, Look.CENTRED]
            rows.append(Row([way.number, seq, plain_text(name), tr("yes") * is_timed, *so_far], looks))
    return Sheet(tr("Stops"), rows, [8, 6, 50, 10, 12, 12], top_rows=2, is_wide=False)


def _summary_sheet(ways: Sequence[Way], notes: Sequence[str]) -> Sheet:
    plan, looks = ways[0].route.plan, [Look.CENTRED, Look.TEXT, Look.CENTRED]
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
    for way in ways:
        for kind in way.timetable.kinds:
            span = [days_name(kind.days), clock(kind.leaves_s[0]), clock(kind.leaves_s[-1]), len(kind)]
            cells = [
                way.number,
                way.name,
                *span,
                kind.buses or None,
                round(kind.hours, 2),
                "\n".join(map(str, kind.periods)),
            ]
            rows.append(Row(cells, [*looks, *[Look.CENTRED] * 5, Look.TEXT]))
    shared = _by_buses(ways)
    firsts = pd.DataFrame([own[0].route.figures for own in shared.values()])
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
