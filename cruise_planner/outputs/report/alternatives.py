"""The proposal beside the options that were not chosen, today's lines, and other budgets."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.outputs.charts import SweepPoint, draw_sweep, plot_area, titled
from cruise_planner.outputs.drawing import svg
from cruise_planner.outputs.exported_routes import units_of
from cruise_planner.outputs.figures import (
    budget_metric,
    figure_table,
    figures_of,
    helps_few_text,
    line_metrics,
)
from cruise_planner.outputs.maps import overview_map
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.options import Option, origin
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import (
    cells,
    existing_key,
    key,
    map_figure,
    section,
    swatched,
    table,
)
from cruise_planner.outputs.statement import Statement, paragraph
from cruise_planner.transit.metrics import Metric, Rank, ranked, sweep_metric
from cruise_planner.units import Unit

_MOST_COLUMNS = 6  # more options get a row each
_MOST_DRAWN = 12


def alternatives(proposal: Proposal) -> Iterator[Content]:
    options, plan = proposal.compared, proposal.plan
    if len(options) == 1:
        return
    others = options[1:]
    few = helps_few_text(pd.DataFrame([one.figures for one in others]), [one.name for one in others])
    said = paragraph([*Statement(proposal).standing(), few])
    title = tr("Alternatives considered") if proposal.alternatives else tr("Beside today's lines")
    opening = [tag("p", said) if said else [], _map(proposal)]
    if len(options) > _MOST_COLUMNS:
        rows = pd.DataFrame([one.figures for one in options])
        headings, *body = figure_table(
            plan, rows, ranked(Rank.MAIN), tr("Option"), [one.name for one in options]
        )
        named = [[_heading(proposal, option), *row[1:]] for option, row in zip(options, body, strict=True)]
        yield section(title, opening, tag("div", table(headings, named, {0}), class_="wide"))
        return
    yield section(title, opening, _comparison(proposal, ranked(Rank.MAIN), _origins(options)))
    details = [metric for metric in ranked() if metric.rank is Rank.DETAIL]
    yield section(tr("Further figures"), _comparison(proposal, details, []))


def todays_lines(proposal: Proposal) -> Iterator[Content]:
    for option in proposal.compared:
        if option.is_today and len(option.rows) > 1:
            names, rows = [look.label for look in option.looks], pd.DataFrame(option.rows)
            headings, *body = figure_table(proposal.plan, rows, line_metrics(), tr("Line"), names)
            yield section(tr("Today's lines"), tag("div", table(headings, body, {0}), class_="wide"))


def other_budgets(proposal: Proposal) -> Iterator[Content]:
    plan = proposal.plan
    if not len(sweep := plan.layers.get("sweep", pd.DataFrame())):
        return
    sweep = sweep.sort_values(["route_id", "budget"], ignore_index=True)
    every = {look.route_id: look for option in proposal.options for look in option.looks}
    looks = [every[number] for number in sweep["route_id"]]
    figures = figures_of(plan, sweep, ranked(Rank.MAIN))
    reach = figures.get(sweep_metric(plan.settings, has_weights=False).key, figures["pois_walk"])
    steps = sweep.groupby("route_id")[[reach.metric.key, "length_m"]].diff()
    further = steps["length_m"].where(steps["length_m"] > 100) / units_of(plan).size(Unit.LONG_M)
    gain = Text("Places per further {long_unit}")
    if reach.metric.key == "minutes_saved":
        gain = Text("Minutes saved per further {long_unit}")
    metrics = [budget_metric(plan), *ranked(Rank.MAIN), Metric("gain", gain)]
    headings, *rows = figure_table(
        plan,
        sweep.assign(gain=steps[reach.metric.key] / further),
        metrics,
        tr("Route"),
        [one.label for one in looks],
    )
    length, axes = figures["length_m"], plot_area(820, 335)
    points = zip(looks, length.values, reach.values, sweep["vehicles"], strict=True)
    draw_sweep(axes, [SweepPoint(look.label, look.colour, x, y, int(buses)) for look, x, y, buses in points])
    caption = tag(
        "figcaption",
        key(dict.fromkeys((look.colour, look.label) for look in looks)),
        tr("The number in each point is the buses needed."),
    )
    yield section(
        tr("What does a larger budget buy?"),
        tag("figure", svg(titled(axes, reach.heading, length.heading), reach.heading, "chart"), caption),
        tag("div", table(headings, rows, {0}), class_="wide"),
    )


def _map(proposal: Proposal) -> Content:
    """In one direction. A route that repeats another is drawn once, and many lines of today not at all."""
    own = proposal.option.mains
    looks = [look for option in proposal.compared for look in option.looks if not look.is_folded]
    looks = [look for look in looks if look.role != "opposite"]
    first = {(look.same_as or look).route_id: look.route_id for look in reversed(looks)}
    shown = set(first.values())
    routes = [route for route in proposal.routes_of(*proposal.compared) if route.route_id in shown]
    if not len(own) < len(routes) <= _MOST_DRAWN:
        return []
    colours = [*((route.colour, route.name) for route in routes), *existing_key(proposal.plan)]
    return map_figure(overview_map(routes), proposal.plan, key(colours))


def _heading(proposal: Proposal, option: Option) -> Content:
    role = (
        tr("Proposal") if option is proposal.option else tr("Today") if option.is_today else tr("Alternative")
    )
    return [tag("small", role), swatched(option.colour, option.name)]


def _origins(options: Sequence[Option]) -> list[list[str]]:
    """What ties each option to the planner's own files and to the notes."""
    names = {number: option.name for option in options for number in option.route_ids}
    rows = [
        [tr("Origin"), *(origin(one.rows[0]) for one in options)],
        [
            tr("Route numbers"),
            *(", ".join(map(str, one.route_ids)) * (len(one.rows) <= 4) for one in options),
        ],
        [tr("Same route as"), *(names.get(one.figures.get("same_as", 0), "") for one in options)],
    ]
    return [row for row in rows if any(row[1:])]


def _comparison(proposal: Proposal, metrics: Sequence[Metric], last_rows: Sequence[Sequence[str]]) -> Content:
    options, rows = proposal.compared, []
    figures = figures_of(proposal.plan, pd.DataFrame([one.figures for one in options]), metrics).values()
    for group, members in groupby(figures, lambda one: one.metric.rank is Rank.DETAIL and one.section):
        if group:
            rows.append(tag("tr", tag("th", group, colspan=len(options) + 1, class_="text"), class_="group"))
        for figure in members:
            texts = [figure.heading, *(text or "–" for text in figure.texts)]
            style = "headline" if figure.metric.rank is Rank.HEADLINE else ""
            rows.append(tag("tr", cells("td", texts, {0}), class_=style, title=figure.help))
    rows += [tag("tr", cells("td", row, {0}), class_="words") for row in last_rows]
    headings = cells("th", ["", *(_heading(proposal, option) for option in options)], {0})
    return tag("table", tag("thead", tag("tr", headings)), tag("tbody", rows), class_="options")
