"""The report's sections, in order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, tostring  # nosec B405

import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.outputs.charts import (
    Bars,
    Loads,
    SweepPoint,
    bar_chart,
    draw_loads,
    draw_sweep,
    plot_area,
    titled,
)
from cruise_planner.outputs.directions import directions, sharp_turn_texts
from cruise_planner.outputs.drawing import svg
from cruise_planner.outputs.exported_routes import (
    ExportedRoute,
    exported_routes,
    plain_text,
    service_of,
    units_of,
)
from cruise_planner.outputs.exports import REPORT
from cruise_planner.outputs.figures import (
    Figure,
    budget_metric,
    figure_table,
    figures_of,
    key_trip_table,
    line_metrics,
)
from cruise_planner.outputs.maps import REPORT_WIDTH_PX, overview_map, route_map, zone_map
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.report.assumptions import assumptions, sources
from cruise_planner.outputs.route_looks import RouteLook, looks_of, proposal_names, side_by_side
from cruise_planner.outputs.styles.layers import EXISTING_COLOUR, GAINS, SERVICE, Shading
from cruise_planner.outputs.summary import caution, verdict
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.transit.metrics import LOAD_METRICS, STOP_METRICS, Metric, Rank, ranked
from cruise_planner.units import Unit
from cruise_planner.version import __version__

_ROUTES_PER_TABLE = 6
_MOST_GAIN_MAPS = 8
_LOADS_NOTHING = "default-src 'none'; style-src 'unsafe-inline'"

Figures = Mapping[str, Figure]


def write_report(
    plan: Plan, path: str | Path, *, overwrite: bool = False, title: str = "", progress: Progress = UNWATCHED
) -> None:
    routes, title = exported_routes(plan), title or tr("Bus service proposal")
    rows, looks = side_by_side(plan)
    routes = [route for route in routes if route.route_id in set(rows["route_id"])]
    figures = figures_of(plan, rows[[not look.is_total for look in looks]], ranked())
    with REPORT.draft(plan, path, overwrite=overwrite) as draft:
        sections = [
            _opening(plan, title, looks, figures_of(plan, rows, ranked())),
            _overview(routes, figures),
        ]
        sections += [
            _who_gains(plan, routes),
            _poorly_served(plan, routes),
            _key_trips(plan),
            _sweep(plan, routes),
        ]
        for at, route in enumerate(routes):
            progress.advance(at / len(routes))
            sections.append(_route_section(route, at, figures, _same_as(route, routes)))
        sections += [_folded_lines(plan), _closing(plan)]
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _LOADS_NOTHING}),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", title),
            tag("style", Path(__file__).with_name("style.css").read_text(encoding="utf-8")),
        )
        # A translation gives its own language code, from which browsers choose the forms of characters.
        page = tostring(tag("html", head, tag("body", sections), lang=tr("en")), "unicode", "html")
        draft.write_text(f"<!DOCTYPE html>\n{page}\n", encoding="utf-8")
        progress.check()


def _opening(plan: Plan, title: str, routes: Sequence[RouteLook], figures: Figures) -> Content:
    cautions = filter(None, [verdict(plan), caution(plan)])
    starts = range(0, len(routes), _ROUTES_PER_TABLE)
    return [
        tag("h1", title),
        [tag("p", text, class_="caution") for text in cautions],
        tag("h2", tr("Comparison")),
        [_comparison_table(routes, figures, slice(start, start + _ROUTES_PER_TABLE)) for start in starts],
    ]


def _comparison_table(routes: Sequence[RouteLook], figures: Figures, shown: slice) -> Element:
    rows = []
    for section, members in groupby(figures.values(), lambda figure: figure.section):
        heading = tag("th", section, colspan=len(routes[shown]) + 1, class_="text")
        rows.append(tag("tr", heading, class_="group"))
        for figure in members:
            cells = _cells("td", [figure.heading, *(text or "–" for text in figure.texts[shown])], {0})
            style = "headline" if figure.metric.rank is Rank.HEADLINE else ""
            rows.append(tag("tr", cells, class_=style, title=figure.help))
    headings = _cells("th", ["", *map(_heading, routes[shown])], {0})
    return tag("table", tag("thead", tag("tr", headings)), tag("tbody", rows))


def _overview(routes: Sequence[ExportedRoute], figures: Figures) -> Content:
    charts = [
        _bars(routes, figures[strong], figures[pale])
        for strong, pale in (("trips_helped", "riders_day"), ("pois_walk", "pois"))
        if figures.keys() >= {strong, pale}
    ]
    looks = [look for look in looks_of(routes[0].plan.routes) if not look.is_folded]
    shown = [(route, look) for route, look in zip(routes, looks, strict=True) if not look.same_as]
    if len(shown) == 1:
        return tag("div", charts, class_="pair")
    key = [tag("span", _name(route, look.map_label), class_="key") for route, look in shown]
    key += _existing_key(routes[0].plan)
    lines = svg(overview_map([route for route, _ in shown]), tr("Map"), "map")
    drawn = tag("figure", lines, tag("figcaption", key, _map_credit(routes[0])))
    return tag(
        "section", tag("h2", tr("All routes")), drawn, tag("div", charts, class_="pair"), class_="page"
    )


def _who_gains(plan: Plan, routes: Sequence[ExportedRoute]) -> Content:
    if "gains" not in plan.layers:
        return []
    gains, names = plan.layers["gains"], proposal_names(plan.layers)
    shown = list(names)[:_MOST_GAIN_MAPS]
    width, maps = REPORT_WIDTH_PX / min(len(shown), 2), []
    for at in shown:
        own = [route for route in routes if route.figures["proposal_id"] == at][:_MOST_GAIN_MAPS]
        drawn = zone_map(routes, own, gains[gains["proposal_id"] == at], GAINS, width)
        maps.append(tag("figure", tag("h3", plain_text(names[at])), svg(drawn, tr("Map"), "map")))
    return tag(
        "section",
        tag("h2", tr("Who gains")),
        tag("div", maps, class_="pair" if len(maps) > 1 else ""),
        _shading_key(GAINS, routes[0]),
        class_="page",
    )


def _poorly_served(plan: Plan, routes: Sequence[ExportedRoute]) -> Content:
    if "zones" not in plan.layers or plan.layers["zones"][SERVICE.column].isna().all():
        return []
    drawn = svg(zone_map(routes, [], plan.layers["zones"], SERVICE, REPORT_WIDTH_PX), tr("Map"), "map")
    title = tag("h2", tr("Homes that are poorly served today"))
    return tag("section", title, tag("figure", drawn, _shading_key(SERVICE, routes[0])))


def _shading_key(shading: Shading, route: ExportedRoute) -> Element:
    classes = zip(shading.colours, shading.names, strict=True)
    key = [tag("span", _swatch(colour), name, class_="key") for colour, name in classes]
    title = tag("div", str(shading.title))
    return tag("div", title, key, _existing_key(route.plan), _map_credit(route), class_="muted")


def _existing_key(plan: Plan) -> list[Element]:
    key = tag("span", _swatch(EXISTING_COLOUR), tr("Existing service"), class_="key")
    return [key] if "existing_lines" in plan.layers else []


def _key_trips(plan: Plan) -> Content:
    names = {at: plain_text(name) for at, name in proposal_names(plan.layers).items()}
    if not (table := key_trip_table(plan, names)):
        return []
    about = tag("p", tr("Door to door, with walks, waits and transfers."), class_="muted")
    return tag("section", tag("h2", tr("Times between key places")), about, _table(table[0], table[1:], {0}))


def _load_chart(route: ExportedRoute) -> Content:
    if (loads := Loads.of(figures_of(route.plan, route.stops, LOAD_METRICS), route.colour)) is None:
        return []
    axes, title = plot_area(REPORT_WIDTH_PX, 200), tr("Load along the route")
    draw_loads(axes, loads)
    chart = titled(axes, loads.title, tr("Stop. Bars: on (dark) and off (pale)"))
    return tag("figure", tag("h3", title), svg(chart, title, "chart"))


def _bars(routes: Sequence[ExportedRoute], dark: Figure, pale: Figure) -> Element:
    bars = [
        Bars(
            f"{route.route_id} {route.name}",
            route.colour,
            (dark.values[at], pale.values[at]),
            (dark.text(at), pale.text(at)),
        )
        for at, route in enumerate(routes)
    ]
    title = str(dark.metric.group.value)
    caption = tr("Dark: {first}. Pale: {second}.").format(first=dark.heading, second=pale.heading)
    return tag("figure", tag("h3", title), svg(bar_chart(bars), title, "bars"), tag("figcaption", caption))


def _sweep_chart(plan: Plan, sweep: pd.DataFrame, length: Figure, reach: Figure) -> Element:
    looks = {look.route_id: look for look in looks_of(plan.routes)}
    rows = zip(
        [looks[number] for number in sweep["route_id"]],
        length.values,
        reach.values,
        sweep["vehicles"],
        strict=True,
    )
    axes = plot_area(820, 335)
    draw_sweep(axes, [SweepPoint(look.label, look.colour, x, y, int(buses)) for look, x, y, buses in rows])
    return svg(titled(axes, reach.heading, length.heading), reach.heading, "chart")


def _sweep(plan: Plan, routes: Sequence[ExportedRoute]) -> Content:
    sweep = plan.layers.get("sweep", pd.DataFrame())
    if not len(sweep):
        return []
    sweep = sweep.sort_values(["route_id", "budget"], ignore_index=True)
    figures, units = figures_of(plan, sweep, ranked(Rank.MAIN)), units_of(plan)
    steps = sweep.groupby("route_id")[["pois_walk", "length_m"]].diff()
    further = steps["length_m"].where(steps["length_m"] > 100) / units.size(Unit.LONG_M)
    gain = Metric("gain", Text("Places per further {long_unit}"))
    metrics = [budget_metric(plan), *ranked(Rank.MAIN), gain]
    names = [
        f"{number}\N{NO-BREAK SPACE}{plain_text(name)}"
        for number, name in zip(sweep["route_id"], sweep["scheme"], strict=True)
    ]
    headings, *rows = figure_table(
        plan, sweep.assign(gain=steps["pois_walk"] / further), metrics, tr("Route"), names
    )
    key = [
        tag("span", _name(route), class_="key")
        for route in routes
        if route.route_id in set(sweep["route_id"])
    ]
    caption = tag("figcaption", key, tr("The number in each point is the buses needed."))
    return tag(
        "section",
        tag("h2", tr("What does a larger budget buy?")),
        tag("figure", _sweep_chart(plan, sweep, figures["length_m"], figures["pois_walk"]), caption),
        _table(headings, rows, {0}),
    )


def _same_as(route: ExportedRoute, routes: Sequence[ExportedRoute]) -> ExportedRoute | None:
    first = route.figures.get("same_as")
    return next((other for other in routes if pd.notna(first) and other.route_id == first), None)


def _route_section(route: ExportedRoute, at: int, figures: Figures, same_as: ExportedRoute | None) -> Element:
    shown = [figure for figure in figures.values() if figure.metric.rank <= Rank.MAIN and figure.text(at)]
    tiles = [tag("div", tag("b", figure.text(at)), figure.heading) for figure in shown]
    opening = [tag("h2", _name(route)), tag("div", tiles, class_="tiles")]
    if same_as is not None:
        return tag("section", opening, _agreement(route, same_as))
    key = tr(
        "Filled circle: existing stop. Open circle: new stop. Black square: depot. Yellow mark: sharp turn. "
        "Shading and dots: the area and the places within a walk."
    )
    drawn = svg(route_map(route, service_of(route.plan).walk_m), tr("Map"), "map")
    return tag(
        "section",
        opening,
        tag("figure", drawn, tag("figcaption", key, _map_credit(route))),
        _load_chart(route),
        _site_visits(route),
        tag("div", _stop_list(route), _turn_list(route), class_="pair lists"),
        class_="page",
    )


def _agreement(route: ExportedRoute, first: ExportedRoute) -> Content:
    """Each scheme places stops by its own weights, so they may differ along one line."""
    if route.stops.geometry.tolist() == first.stops.geometry.tolist():
        text, stops = tr("This is the same route as {route}, with the same stops."), []
    else:
        text = tr("This is the same route as {route}: see its map and turns. Only the stops differ.")
        stops = [tag("div", _stop_list(route), class_="pair lists")]
    return [tag("p", text.format(route=f"{first.route_id} {first.name}")), stops]


def _site_visits(route: ExportedRoute) -> Content:
    visits = list(zip(route.rows("sharp_turns").get("along_m", ()), sharp_turn_texts(route), strict=True))
    for move in route.rows("illegal_moves").to_dict("records"):
        street = plain_text(move["street"]) or tr("an unnamed road")
        text = tr("Illegal move (×) on {street}: {detail}").format(street=street, detail=move["detail"])
        visits.append((move["along_m"], text))
    units = units_of(route.plan)
    items = [tag("li", f"{units.long(along_m)}: {text}") for along_m, text in sorted(visits)]
    return [tag("h3", tr("To check on site")), tag("ul", items)] if items else []


def _stop_list(route: ExportedRoute) -> Content:
    stops = route.stops.to_dict("records")
    if not stops:
        return []
    names = [plain_text(stop["name"]) + ("" if stop["existing"] else " *") for stop in stops]
    figures = figures_of(route.plan, route.stops, STOP_METRICS).values()
    rows = zip((str(stop["seq"]) for stop in stops), names, *(one.texts for one in figures), strict=True)
    headings = [one.units.name(one.metric.unit) or one.label for one in figures]  # half a page is narrow
    table = _table([tr("No."), tr("Stop"), *headings], rows, {1})
    note = tag("p", tr("* New stop. Each place counts at its nearest stop."), class_="muted")
    return tag("div", tag("h3", tr("Stops of route {route}").format(route=route.route_id)), table, note)


def _turn_list(route: ExportedRoute) -> Content:
    units = units_of(route.plan)
    rows = [
        (units.number(step.along_m, Unit.LONG_M, 2), step.text, units.number(step.length_m, Unit.SHORT_M, 0))
        for step in directions(route)
    ]
    if not rows:
        return []
    table = _table([units.name(Unit.LONG_M), tr("Direction"), units.name(Unit.SHORT_M)], rows, {1})
    return tag("div", tag("h3", tr("Turns of route {route}").format(route=route.route_id)), table)


def _folded_lines(plan: Plan) -> Content:
    looks = looks_of(plan.routes)
    names = [plain_text(look.label) for look in looks if look.is_folded]
    if not names:
        return []
    lines = plan.routes[[look.is_folded for look in looks]]
    headings, *rows = figure_table(plan, lines, line_metrics(), tr("Line"), names)
    return tag("section", tag("h2", tr("Today's lines")), _table(headings, rows, {0}))


def _closing(plan: Plan) -> Content:
    return tag(
        "section",
        tag("h2", tr("Assumptions")),
        tag("ul", [tag("li", sentence) for sentence in assumptions(plan)]),
        tag("h2", tr("Data")),
        tag("ul", [tag("li", source) for source in sources(plan)]),
        tag("p", tr("Made with Cruise Planner {version}.").format(version=__version__), class_="muted"),
        class_="closing",
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[Content]], text: Collection[int]) -> Element:
    body = [tag("tr", _cells("td", row, text)) for row in rows]
    return tag("table", tag("thead", tag("tr", _cells("th", headings, text))), tag("tbody", body))


def _cells(kind: str, cells: Sequence[Content], text: Collection[int]) -> list[Element]:
    """The columns in `text` are set to the left, and the numbers to the right."""
    return [
        tag(kind, cell, class_="text") if at in text else tag(kind, cell) for at, cell in enumerate(cells)
    ]


def _name(route: ExportedRoute, label: str = "") -> Content:
    return [_swatch(route.colour), f"{route.route_id} {plain_text(label) or route.name}"]


def _heading(look: RouteLook) -> Content:
    number = "" if look.is_total else f"{look.route_id} "
    return [_swatch(look.colour), number + plain_text(look.list_label)]


def _swatch(colour: str) -> Element:
    return tag("span", class_="swatch", style=f"background:{colour}")


def _map_credit(route: ExportedRoute) -> Element:
    return tag("div", "; ".join(route.plan.credits))
