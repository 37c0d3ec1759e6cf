"""The declared figures of a plan's tables, in the plan's units and ready to show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cruise_planner.arrays import Bools, Floats
from cruise_planner.language import Text, tr
from cruise_planner.outputs.exported_routes import plain_text, service_of, units_of
from cruise_planner.outputs.plan import Plan
from cruise_planner.transit.metrics import Group, Metric, Rank, budget_unit, named, ranked
from cruise_planner.transit.operation import RUN_TIME_MARGIN
from cruise_planner.units import Unit, Units, digits

_MOST_NAMED = 6

Table = list[list[str]]  # the first row holds the headings, and each row starts with its name


@dataclass(frozen=True, eq=False)
class Figure:
    """One metric, for each row of a table."""

    metric: Metric
    units: Units
    label: str
    help: str
    held: Floats  # as in the table; NaN where it does not apply
    totals: Floats  # the 5 of "3 of 5", or NaN
    highs: Floats  # the end of a range, or NaN
    is_share: bool  # for want of a head count
    in_minutes: Bools  # as the score of a scheme for trips is

    @property
    def heading(self) -> str:
        return self.units.heading(self.label, self.metric.unit)

    @property
    def short_label(self) -> str:
        return self.label if self.is_share else str(self.metric.short or self.label)

    @property
    def section(self) -> str:
        """What it stands under in a comparison."""
        return str(self.metric.group.value) if self.metric.rank is Rank.DETAIL else tr("Main figures")

    @property
    def values(self) -> Floats:
        """In the unit of the heading."""
        return self.held / self.units.size(self.metric.unit)

    @property
    def texts(self) -> list[str]:
        return [self.text(at) for at in range(len(self.held))]

    def text(self, at: int, *, with_unit: bool = False) -> str:
        metric, value, total = self.metric, self.held[at], self.totals[at]
        if np.isnan(value):
            return ""
        if metric.words:
            return str(metric.words[bool(value)])
        if self.in_minutes[at]:
            return self.units.text(value, Unit.MINUTES, 0)
        if metric.up_to:
            return "–".join(dict.fromkeys(map(about, (value, self.highs[at]))))
        text = (self.units.text if with_unit else self.units.number)(value, metric.unit, metric.decimals)
        return text if np.isnan(total) else tr("{served} of {total}").format(served=text, total=digits(total))


def about(value: float) -> str:
    """An estimate, to two digits."""
    return digits(float(f"{value:.2g}"))


def figures_of(plan: Plan, rows: pd.DataFrame, metrics: Iterable[Metric]) -> dict[str, Figure]:
    """By key. A figure that no row has is left out, and so is the weight of places that came with none."""
    service, units = service_of(plan), units_of(plan)
    terms = {
        "walk": units.short(service.walk_m),
        "margin": units.text(RUN_TIME_MARGIN, Unit.SHARE),
        "long_unit": units.name(Unit.LONG_M),
    }
    missing, has_head_count = np.full(len(rows), np.nan), plan.has_head_count

    def column(key: str) -> Floats:
        return rows[key].to_numpy(float, na_value=np.nan) if key in rows else missing

    figures = {}
    for metric in metrics:
        held = column(metric.key)
        if np.isnan(held).all() or (metric.key == "weight_walk" and not plan.has_weights):
            continue
        if metric.words and not metric.words[0] and not (held == 1).any():
            continue
        if metric.share_of:
            held = held / np.maximum(column(metric.share_of), 1e-9)
        totals = np.sum([column(key) for key in metric.out_of], axis=0) if metric.out_of else missing
        as_share = None if has_head_count else metric.as_share
        label = (as_share or metric.label).format(**terms)
        tip = metric.help.format(**terms) if metric.help else ""
        in_minutes = np.isnan(column("score_pois")) & (metric.group is Group.SCORE)  # any other has parts
        figures[metric.key] = Figure(
            metric, units, label, tip, held, totals, column(metric.up_to), bool(as_share), in_minutes
        )
    return figures


def figure_table(
    plan: Plan, rows: pd.DataFrame, metrics: Iterable[Metric], title: str, names: Sequence[str]
) -> Table:
    """A row for each of `rows`, and a column for each figure."""
    columns = [
        [figure.units.heading(figure.short_label, figure.metric.unit), *figure.texts]
        for figure in figures_of(plan, rows, metrics).values()
    ]
    return transposed([[title, *names], *columns])


def helps_few_text(rows: pd.DataFrame, names: Sequence[str]) -> str:
    """Empty if every one of the rows helps enough people."""
    few = [name for name, is_few in zip(names, rows.get("helps_few", ()), strict=False) if is_few is True]
    if not few:
        return ""
    text = tr(
        "Hardly anyone gains from {routes}: very few trips get quicker than on foot or by today's buses."
    )
    return text.format(routes="; ".join(few[:_MOST_NAMED]) + "…" * (len(few) > _MOST_NAMED))


def key_trip_table(plan: Plan, names: Mapping[int, str]) -> Table:
    """A row for each two spots, with the minutes there and back: today, and with each named proposal."""
    trips = plan.layers.get("key_trips", pd.DataFrame({"proposal_id": []}))
    proposals = {at: rows for at, rows in trips.groupby("proposal_id") if at in names}
    if not proposals:
        return []

    first = next(iter(proposals.values()))
    pairs = first[first["from_id"] < first["to_id"]]

    def column(title: str, rows: pd.DataFrame, key: str) -> list[str]:
        minutes = rows.set_index(["from_id", "to_id"])[key].dropna().map(digits)
        ends = zip(pairs["from_id"], pairs["to_id"], strict=True)
        return [title, *(f"{minutes.get((a, b), '–')} / {minutes.get((b, a), '–')}" for a, b in ends)]

    spots = [f"{plain_text(pair.from_name)} – {plain_text(pair.to_name)}" for pair in pairs.itertuples()]
    after = (column(names[at], rows, "proposal_min") for at, rows in proposals.items())
    return transposed([[tr("Minutes there / back"), *spots], column(tr("Today"), first, "today_min"), *after])


def transposed(table: Table) -> Table:
    return [list(cells) for cells in zip(*table, strict=True)]


def line_metrics() -> list[Metric]:
    """For a table of lines that run today, whose timetables differ."""
    return [*ranked(Rank.MAIN), *named("departures_day", "timetabled", "revenue_hours_year")]


def budget_metric(plan: Plan) -> Metric:
    """Of the `sweep` layer."""
    unit = budget_unit(plan.settings)
    return Metric(
        "budget", Text("Budget in buses") if unit is Unit.NONE else Text("Budget"), unit=unit, decimals=None
    )
