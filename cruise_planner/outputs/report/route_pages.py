"""The pages of each proposed route: its stop map for everyone, and its details for those who would run it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.charts import Loads, draw_loads, plot_area, titled
from cruise_planner.outputs.directions import directions, sharp_turn_texts
from cruise_planner.outputs.drawing import svg
from cruise_planner.outputs.exported_routes import ExportedRoute, plain_text, service_of, units_of
from cruise_planner.outputs.figures import figures_of
from cruise_planner.outputs.maps import REPORT_WIDTH_PX, route_map
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.options import origin
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import map_figure, remark, section, swatched, table, tiles
from cruise_planner.transit.metrics import LOAD_METRICS, STOP_METRICS, Rank, ranked
from cruise_planner.units import Unit

_SHORT_LIST = 6  # rows, which are not worth two columns


def stop_map(route: ExportedRoute) -> Content:
    caption = tr(
        "Filled circle: existing stop. Open circle: new stop. Black square: depot. Yellow mark: sharp turn. "
        "Shading and dots: the area and the places within a walk."
    )
    return section(
        swatched(route.colour, tr("Stops: {route}").format(route=route.name)),
        map_figure(route_map(route, service_of(route.plan).walk_m), route.plan, caption),
        _stop_list(route),
    )


def route_details(proposal: Proposal) -> Iterator[Content]:
    for route in proposal.routes:
        figures = figures_of(route.plan, pd.DataFrame([route.figures]), ranked()).values()
        main = [one for one in figures if one.metric.rank <= Rank.MAIN]
        further = [(one.heading, one.text(0)) for one in figures if one not in main]
        title = tr("Details of route {number}: {route}").format(number=route.route_id, route=route.name)
        details = [
            remark(origin(route.figures)),
            tiles((one.text(0), one.heading) for one in main if one.text(0)),
            _in_two_columns([tr("Further figures"), ""], further, 0),
            _load_chart(route),
            _site_visits(route),
            _turn_list(route),
        ]
        yield section(swatched(route.colour, title), tag("div", details, class_="dense"))


def _stop_list(route: ExportedRoute) -> Content:
    stops = route.stops.to_dict("records")
    if not stops:
        return []
    names = [plain_text(stop["name"]) + ("" if stop["existing"] else "\N{NO-BREAK SPACE}*") for stop in stops]
    figures = figures_of(route.plan, route.stops, STOP_METRICS).values()
    rows = zip((str(stop["seq"]) for stop in stops), names, *(one.texts for one in figures), strict=True)
    headings = [one.units.name(one.metric.unit) or one.label for one in figures]  # half a page is narrow
    note = remark(tr("* New stop. Each place counts at its nearest stop."))
    return tag("div", _in_two_columns([tr("No."), tr("Stop"), *headings], list(rows)), note, class_="whole")


def _turn_list(route: ExportedRoute) -> Content:
    units = units_of(route.plan)
    rows = [
        (units.number(step.along_m, Unit.LONG_M, 2), step.text, units.number(step.length_m, Unit.SHORT_M, 0))
        for step in directions(route)
    ]
    headings = [units.name(Unit.LONG_M), tr("Direction"), units.name(Unit.SHORT_M)]
    turns = [tag("h3", tr("Turn by turn")), _in_two_columns(headings, rows)]
    return tag("div", turns, class_="whole") if rows else []


def _in_two_columns(headings: list[str], rows: Sequence[Sequence[str]], text: int = 1) -> Content:
    half = max((len(rows) + 1) // 2, _SHORT_LIST)
    return tag(
        "div", [table(headings, some, {text}) for some in (rows[:half], rows[half:]) if some], class_="pair"
    )


def _load_chart(route: ExportedRoute) -> Content:
    if (loads := Loads.of(figures_of(route.plan, route.stops, LOAD_METRICS), route.colour)) is None:
        return []
    axes, title = plot_area(REPORT_WIDTH_PX, 170), tr("Load along the route")
    draw_loads(axes, loads)
    chart = titled(axes, loads.title, tr("Stop. Bars: on (dark) and off (pale)"))
    return tag("figure", tag("h3", title), svg(chart, title, "chart"))


def _site_visits(route: ExportedRoute) -> Content:
    visits = list(zip(route.rows("sharp_turns").get("along_m", ()), sharp_turn_texts(route), strict=True))
    for move in route.rows("illegal_moves").to_dict("records"):
        street = plain_text(move["street"]) or tr("an unnamed road")
        text = tr("Illegal move (×) on {street}: {detail}").format(street=street, detail=move["detail"])
        visits.append((move["along_m"], text))
    units = units_of(route.plan)
    items = [tag("li", f"{units.long(along_m)}: {text}") for along_m, text in sorted(visits)]
    return [tag("h3", tr("To check on site")), tag("ul", items)] if items else []
