"""How each layer of a plan looks in QGIS."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise
from typing import Any
from xml.etree.ElementTree import Element  # nosec B405

import numpy as np
import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import COLOURS, RouteLook, looks_of, proposal_names
from cruise_planner.outputs.styles import backdrop, qml
from cruise_planner.packages import deferred
from cruise_planner.transit.metrics import KEY_PLACE_TITLES, ROAD_CLASS_TITLES, budget_unit
from cruise_planner.units import Unit, Units

STREET_COLOUR = "#c3c7cc"
STREET_WIDTHS_MM = {"expressway": 0.9, "arterial": 0.65, "secondary": 0.45, "local": 0.22}
ROUTE_WIDTH_MM = 0.9
SELECTED = "cruise_planner_selected"  # a variable of the map: the routes that the panel highlights
VALUE_FIELDS = ("reward", "q_value")
_RAMP = ("#e8d94a", "#7ad151", "#22a884", "#2a788e", "#414487", "#440154")  # light to dark, as viridis
_DASHES = {"main": "", "opposite": "4;1", "today": "0.9;0.6"}
INK = "#222222"
PLACE_COLOUR = "#8c6bb1"
_WHITE, _GREY, _RED, _GREEN = "#ffffff", "#8a9097", "#d7191c", "#009e73"
_SHAPES = ("circle", "diamond", "triangle", "square", "pentagon", "star", "hexagon")
EXISTING_COLOUR = "#7f9bb3"


@dataclass(frozen=True)
class Shading:
    """Classes of a column of zones. Each runs from its own edge up to the next."""

    column: str
    title: Text
    edges: tuple[float, ...]
    colours: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        edges = [Units().number(edge, Unit.NONE) for edge in self.edges]
        return [*(f"{low}–{high}" for low, high in pairwise(edges)), f"{edges[-1]}+"]

    def style(self, expression: str = "") -> str:
        # A class in QGIS holds its upper edge, and the columns have two decimals.
        spans = pairwise([*(edge - 0.001 for edge in self.edges), 1e9])
        classes = [
            (*span, ("fill", [qml.wash(colour)])) for span, colour in zip(spans, self.colours, strict=True)
        ]
        return qml.document(qml.graduated(expression or self.column, classes, self.names))


GAINS = Shading(
    "saved_per_trip_min",
    Text("Minutes saved per trip from or to the zone"),
    (0.1, 0.5, 1, 2, 4),
    ("#d9f0c3", "#addd8e", "#5fbb70", "#238443", "#004529"),
)
SERVICE = Shading(
    "buses_per_hour_today",
    Text("Buses an hour within a walk of home, both ways together"),
    (0, 1, 2, 4, 8),
    ("#e08e86", "#f2b49f", "#fad7b5", "#fdf3dc", "#dce8f2"),
)


def driving_side(settings: Mapping[str, Any]) -> str | None:
    """The side that the run found or, where it recorded none, the one asked for."""
    side: str | None = settings.get("driving_side") or settings.get("drive_on")
    return side


def lane_offset(lane: int, side: str | None = None) -> float:
    """In line widths to the right. All lanes lie on the kerb side, so opposite directions never overlap."""
    return (lane + 0.5) * (-1 if side == "left" else 1)


def route_style(looks: Sequence[RouteLook], side: str | None, *, learned: bool = False) -> str:
    return qml.document(by_route(looks, lambda look: _route_symbol(look, learned, side), draws_folded=True))


def one_route_style(look: RouteLook, side: str | None, *, learned: bool = False) -> str:
    return qml.document(qml.single(_route_symbol(look, learned, side)))


def street_style(*labeling: Element) -> str:
    """For lines with a `road_class` column."""
    classes = [
        (name, str(ROAD_CLASS_TITLES[name]), ("line", [qml.stroke(STREET_COLOUR, width)]))
        for name, width in STREET_WIDTHS_MM.items()
    ]
    return qml.document(qml.categorized("road_class", classes), *labeling)


def existing_style() -> str:
    return qml.document(qml.single(("line", [qml.stroke(EXISTING_COLOUR, 0.35)])))


def value_style_name(field: str, scheme: str) -> str:
    return f"{field}: {scheme}"


def layer_styles(plan: Plan) -> dict[str, dict[str, str]]:
    """QML by layer and style name. A layer's first style is its default."""
    if plan.command == "simulate":
        return dict(deferred("outputs.styles.simulation:simulation_styles")(plan.layers))
    styles = {
        name: {name: style} | (_value_styles(layer, plan.settings) if name == "segments" else {})
        for name, layer in plan.layers.items()
        if hasattr(layer, "geom_type") and (style := _default_style(name, layer, plan))
    }
    return styles | ({"gains": _gain_styles(plan)} if "gains" in styles else {})


def _gain_styles(plan: Plan) -> dict[str, str]:
    """One for each proposal, as they cover the same zones."""
    names = proposal_names(plan.layers)
    return {
        f"gains: {names.get(at, at)}": GAINS.style(f'if("proposal_id" = {at:d}, "{GAINS.column}", NULL)')
        for at in plan.layers["gains"]["proposal_id"].unique()
    }


def _default_style(name: str, layer: pd.DataFrame, plan: Plan) -> str | None:
    if name in _FIXED_STYLES:
        return _FIXED_STYLES[name]()
    looks, side = looks_of(plan.layers.get("routes", pd.DataFrame())), driving_side(plan.settings)
    match name:
        case "routes" | "learned_routes":
            return route_style(looks_of(layer), side, learned=name == "learned_routes")
        case "route_steps":
            return qml.document(by_route(looks, lambda look: _thin_line(look, side)))
        case "walksheds":
            return qml.document(by_route(looks, lambda look: ("fill", [qml.tint(look.colour)])))
        case "sweep":
            return _sweep_style(sorted(set(layer["budget"])), plan.settings)
        case "zones" if layer[SERVICE.column].notna().any():
            return SERVICE.style()
        case "stops":
            return stop_style(looks)
        case "calls":
            return call_style(looks)
        case "problems":
            return problem_style(set(layer["kind"]))
        case "illegal_moves":
            return illegal_move_style(set(layer["kind"]))
    return _plain_style(layer)


def _route_symbol(look: RouteLook, learned: bool, side: str | None, *, swept: bool = False) -> qml.Symbol:
    """A highlighted route leaves its lane and lies under the highlight, or it would show twice."""
    if look.is_folded:
        return "line", [qml.stroke(look.colour, 0.4)]
    colour, lane = look.colour, lane_offset(look.lane, side) * ROUTE_WIDTH_MM
    offset = (
        f"{lane:g}"
        if learned or swept
        else f'if("route_id" IS NULL OR array_contains(@{SELECTED}, "route_id"), 0, {lane:g})'
    )
    width, size, dashes = (0.5, 2.6, "2;1") if learned else (ROUTE_WIDTH_MM, 3.6, _DASHES[look.role])
    # The triangle points up, so once it is turned along the line its x axis points to the right.
    arrow = qml.marker(
        "equilateral_triangle", colour, size, outline_width=0.2, angle=90, offset=f"array({offset}, 0)"
    )
    return "line", [
        qml.in_pieces(qml.stroke(colour, width, offset=offset, dashes=dashes)),
        qml.markers_along(arrow, interval=30, start=9 + 7 * look.lane),
    ]


def _thin_line(look: RouteLook, side: str | None) -> qml.Symbol:
    return "line", [qml.stroke(look.colour, 0.3, offset=lane_offset(look.lane, side) * ROUTE_WIDTH_MM)]


def _sweep_style(budgets: Sequence[float], settings: Mapping[str, Any]) -> str:
    """The larger the budget, the darker its route."""
    units, unit = Units(settings.get("service", {}).get("units", "metric")), budget_unit(settings)
    label = tr("Buses: {budget}") if unit is Unit.NONE else "{budget}"
    shades = np.linspace(0, len(_RAMP) - 1, len(budgets)).round().astype(int)
    classes = []
    for at, (budget, shade) in enumerate(zip(budgets, shades, strict=True)):
        look = RouteLook(
            at, label.format(budget=units.text(budget, unit)), _RAMP[shade], at % len(_RAMP), "main"
        )
        classes.append(
            (f"{budget:.15g}", look.label, _route_symbol(look, False, driving_side(settings), swept=True))
        )
    return qml.document(qml.categorized("budget", classes))


def _plain_style(layer: pd.DataFrame) -> str | None:
    shapes = {shape.removeprefix("Multi") for shape in layer.geom_type.dropna()}
    if shapes == {"Point"}:
        return qml.document(qml.single(("marker", [qml.marker("circle", INK, 2.4)])))
    if shapes == {"LineString"}:
        return qml.document(qml.single(("line", [qml.stroke(INK, 0.4)])))
    if shapes == {"Polygon"}:
        return qml.document(qml.single(("fill", [qml.tint(INK)])))
    return None


def _value_styles(segments: pd.DataFrame, settings: Mapping[str, Any]) -> dict[str, str]:
    """Classes of equal count, with each direction of a road on its own side."""
    styles = {}
    for scheme, rows in segments.groupby("scheme", sort=False):
        for field in VALUE_FIELDS:
            values = rows[field].to_numpy(dtype=float, na_value=np.nan)
            values = values[np.isfinite(values)]
            if not len(values):
                continue
            edges = np.unique(np.quantile(values, np.linspace(0, 1, len(_RAMP) + 1))).tolist()
            spans = list(pairwise(edges)) or [(edges[0], edges[0])]
            shades = np.linspace(0, len(_RAMP) - 1, len(spans)).round().astype(int)
            offset = lane_offset(0, driving_side(settings)) * 0.5
            classes = [
                (low, high, ("line", [qml.stroke(_RAMP[shade], 0.5, offset=offset)]))
                for (low, high), shade in zip(spans, shades, strict=True)
            ]
            expression = f'if("scheme" = {qml.literal(scheme)}, "{field}", NULL)'
            styles[value_style_name(field, scheme)] = qml.document(qml.graduated(expression, classes))
    return styles


def depot_style() -> str:
    return qml.document(qml.single(_badge("star")))


def terminal_style() -> str:
    return qml.document(qml.single(_badge("square", 2.2)))


def via_style() -> str:
    return qml.document(qml.single(_badge("circle", 1.6, size=4.2)), _labels("name"))


def ends_style() -> str:
    classes = [("start", tr("Start"), _badge("star")), ("end", tr("End"), _badge("square", 2.2))]
    return qml.document(qml.categorized("kind", classes))


def sharp_turn_style() -> str:
    return qml.document(qml.single(_mark("diamond", "#ffd43b", 3.2, INK)))


def place_style() -> str:
    shapes = {"hospitals": "cross_fill", "schools": "triangle", "stations": "square"}
    classes = [
        *(
            (kind, str(title), _mark(shapes[kind], "#54278f", 2.8))
            for kind, title in KEY_PLACE_TITLES.items()
        ),
        ("", tr("Other places"), ("marker", [qml.marker("circle", PLACE_COLOUR, 1.1, outline_width=0.1)])),
    ]
    return qml.document(qml.categorized("key_place", classes))


def by_route(
    looks: Sequence[RouteLook], symbol: Callable[[RouteLook], qml.Symbol], *, draws_folded: bool = False
) -> Element:
    """A route that repeats another is in the legend, but unticked. Folded lines share one entry."""
    classes: list[tuple[object, str, qml.Symbol]] = [
        (look.route_id, look.list_label if look.same_as else look.map_label, symbol(look))
        for look in looks
        if not look.is_folded
    ]
    if folded := next((look for look in looks if look.is_folded), None):
        classes.append(("", tr("Today's lines"), symbol(folded)))
    unticked = [*(look.route_id for look in looks if look.same_as), *([] if draws_folded else [""])]
    return qml.categorized("route_id", classes, unticked)


def stop_style(looks: Sequence[RouteLook]) -> str:
    names = qml.labels("name", size_pt=8, distance=2, largest_scale=6_000)
    return qml.document(_rings(looks, 2.2), names, largest_scale=15_000)


def call_style(looks: Sequence[RouteLook]) -> str:
    text = """concat("seq", if("kind" = 'dropoff', '↓', '↑'))"""
    return qml.document(_rings(looks, 2.8), qml.labels(text, size_pt=8, distance=2.2, is_expression=True))


def booking_style() -> str:
    classes = [
        ("served", tr("Served"), _mark("circle", INK, 1.6)),
        ("", tr("Not served"), _mark("diamond", _RED, 4.4)),
    ]
    unserved = qml.labels(
        """if("status" = 'served', NULL, "name")""", size_pt=9, distance=2.5, is_expression=True
    )
    return qml.document(qml.categorized("status", classes), unserved)


def illegal_move_style(kinds: set[str]) -> str:
    names = {
        "wrong_way": tr("Wrong way"),
        "closed_road": tr("Closed road"),
        "too_small": tr("Over a size or weight limit"),
        "barrier": tr("Barrier"),
        "banned_turn": tr("Banned turn"),
        "reversal": tr("No room to turn round"),
        "too_sharp": tr("Turn too sharp"),
        "off_road": tr("Off the road"),
    }
    return _by_kind(names, kinds, [_RED] * len(_SHAPES) + [INK], 4.2)


def problem_names() -> dict[str, str]:
    return {
        "near_miss": tr("Near miss"),
        "crossing": tr("Crossing without a junction"),
        "one_way_trap": tr("One-way trap"),
        "island": tr("Island"),
        "unknown_code": tr("Unknown code"),
        "broken_restriction": tr("Broken restriction"),
        "closed_bus_road": tr("Closed road on a bus line"),
    }


def problem_style(kinds: set[str]) -> str:
    return _by_kind(problem_names(), kinds, COLOURS, 3.4)


def fuel_station_style() -> str:
    classes = [
        ("used", tr("Bought here"), _mark("square", _GREEN, 3.4)),
        ("passed", tr("Passed"), _mark("square", _WHITE, 2.8, INK)),
        ("", tr("Too far, or no price"), _mark("square", _GREY, 2.0)),
    ]
    # A station may have a purchase in every lap, so the label of their sum goes here.
    text = """concat("name", ' @ ' || "price", ': ' || nullif(round("amount", 1), 0))"""
    labels = qml.labels(text, size_pt=9, distance=3.5, is_expression=True)
    return qml.document(qml.categorized("status", classes), labels)


def purchase_style() -> str:
    return qml.document(qml.single(("marker", [qml.marker("circle", _GREEN, 5.4, outline_width=0.5)])))


def shortfall_style() -> str:
    text = """concat('−', round("shortfall", 1), ' ', "unit")"""
    labels = qml.labels(text, size_pt=9, distance=3, is_expression=True)
    return qml.document(qml.single(_mark("triangle", _RED, 4.6)), labels)


def _by_kind(names: dict[str, str], kinds: set[str], colours: Sequence[str], size: float) -> str:
    names = names | {kind: kind for kind in sorted(kinds - names.keys())}
    classes = [
        (kind, names[kind], _mark(shape, colour, size))
        for kind, shape, colour in zip(names, cycle(_SHAPES), cycle(colours))
        if kind in kinds or not kinds
    ]
    return qml.document(qml.categorized("kind", classes))


def _rings(looks: Sequence[RouteLook], size: float) -> Element:
    def ring(colour: str) -> qml.Symbol:
        return "marker", [qml.marker("circle", _WHITE, size, outline=colour, outline_width=0.5)]

    return by_route(looks, lambda look: ring(look.colour))


def _mark(shape: str, colour: str, size: float, outline: str = _WHITE) -> qml.Symbol:
    return "marker", [qml.marker(shape, colour, size, outline=outline)]


def _badge(shape: str, shape_size: float = 3.2, size: float = 5.2) -> qml.Symbol:
    return "marker", [
        qml.marker("circle", INK, size, outline_width=0.5),
        qml.marker(shape, _WHITE, shape_size, outline_width=0.01),
    ]


def _labels(field: str) -> Element:
    return qml.labels(field, size_pt=8, distance=2.2)


_FIXED_STYLES: dict[str, Callable[[], str]] = {
    "segments": street_style,
    "backdrop": street_style,
    "backdrop_water": backdrop.water_style,
    "backdrop_lines": backdrop.line_style,
    "backdrop_districts": backdrop.district_style,
    "existing_lines": existing_style,
    "depot": depot_style,
    "places": place_style,
    "terminal": terminal_style,
    "vias": via_style,
    "ends": ends_style,
    "sharp_turns": sharp_turn_style,
    "bookings": booking_style,
    "fuel_stations": fuel_station_style,
    "purchases": purchase_style,
    "shortfalls": shortfall_style,
}
