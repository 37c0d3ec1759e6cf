"""The first page, which tells the whole story to someone who reads no further."""

from collections.abc import Iterator
from itertools import islice

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.figures import about, figures_of
from cruise_planner.outputs.maps import sketch_map
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import key, map_figure, table, tiles
from cruise_planner.outputs.statement import Statement, paragraph
from cruise_planner.transit.metrics import named

_TILES = 5
_MOST_IN_KEY = 6
_AGAINST_TODAY = ("residents_walk", "pois_walk", "trips_helped", "headway_min", "vehicles", "cost_year")


def opening(proposal: Proposal, title: str) -> Content:
    said, routes = Statement(proposal), proposal.routes
    warnings = [*said.warnings()]
    what = tr("What runs") if proposal.option.is_today else tr("What is proposed")
    colours = [(route.colour, route.name) for route in routes] if 1 < len(routes) <= _MOST_IN_KEY else []
    drawn = map_figure(sketch_map(routes), proposal.plan, key(colours))
    return tag(
        "section",
        tag("p", title, class_="kicker"),
        tag("h1", proposal.option.name),
        [tag("p", text, class_="caution") for text in warnings],
        tiles(islice(_headline(proposal), _TILES)),
        tag("div", drawn, class_="aside"),
        _part(what, [*said.course(), *said.streets_and_stops()], [*said.standing()]),
        _part(tr("Who gains"), [*said.reach()], [*said.gains()]),
        _part(tr("What it costs"), [*said.costs()]),
        _part(tr("How it compares with today"), [*said.against_today()]),
        _beside_today(proposal),
        tag("h2", tr("What is uncertain")),
        tag("ul", [tag("li", doubt) for doubt in said.doubts()]),
        class_="opening tight" if warnings or proposal.today else "opening",  # it must stay one page
    )


def _part(heading: str, *paragraphs: list[str]) -> Content:
    texts = [tag("p", paragraph(sentences)) for sentences in paragraphs if sentences]
    return [tag("h2", heading), texts] if texts else []


def _headline(proposal: Proposal) -> Iterator[tuple[str, str]]:
    """Each slot has the first of its figures that is known."""
    row = pd.DataFrame([proposal.option.figures])
    slots = (
        ("residents_walk", "homes_share_walk"),
        ("riders_day_low", "trips_helped"),
        ("headway_min", "departures_day"),
        ("vehicles",),
        ("cost_year", "pois_walk"),
        ("length_m",),
        ("stops",),
    )
    for keys in slots:
        for figure in islice(figures_of(proposal.plan, row, named(*keys)).values(), 1):
            is_estimate = figure.metric.key in ("residents_walk", "trips_helped")
            label = tr("Between buses") if figure.metric.key == "headway_min" else figure.label
            label = tr("Bus") if figure.metric.key == "vehicles" and figure.held[0] == 1 else label
            yield about(figure.held[0]) if is_estimate else figure.text(0, with_unit=True), label


def _beside_today(proposal: Proposal) -> Content:
    if proposal.today is None:
        return []
    rows = pd.DataFrame([proposal.today.figures, proposal.option.figures])
    figures = [
        one for one in figures_of(proposal.plan, rows, named(*_AGAINST_TODAY)).values() if all(one.texts)
    ]
    cells = [
        [name, *(one.text(at) for one in figures)] for at, name in enumerate((tr("Today"), tr("Proposal")))
    ]
    return table(["", *(one.heading for one in figures)], cells, {0}) if figures else []
