"""How each layer of a plan looks in QGIS."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs import qml
from cruise_planner.results.plan import Plan

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
INK = "#222222"
PLACE_COLOUR = "#8c6bb1"
STREET_COLOUR = "#c3c7cc"
STREET_WIDTHS_MM = {"expressway": 0.9, "arterial": 0.65, "secondary": 0.45, "local": 0.22}
ROUTE_WIDTH_MM = 0.9
VALUE_FIELDS = ("reward", "q_value")
# The geometry type of each layer of ours, for when it has no row to tell by.
EMPTY_SHAPES: dict[str, str | None] = {
    **dict.fromkeys(("routes", "learned_routes", "route_steps", "segments"), "LineString"),
    **dict.fromkeys(("depot", "stops", "places", "sharp_turns", "problems"), "Point"),
    "backdrop": "MultiLineString",
    "walksheds": "MultiPolygon",
    **dict.fromkeys(("convergence", "route_places")),
}
_RAMP = ("#e8d94a", "#7ad151", "#22a884", "#2a788e", "#414487", "#440154")  # light to dark, as viridis
_SHAPES = ("circle", "diamond", "triangle", "square", "pentagon", "star", "hexagon")


def scheme_colours(schemes: Iterable[str]) -> dict[str, str]:
    """By order of first appearance, so pass a plan's whole `scheme` column."""
    return dict(zip(dict.fromkeys(schemes), cycle(COLOURS)))


def lane_offset(lane: int, drive_on: str | None = None) -> float:
    """In line widths to the right. All lanes lie on the kerb side, so opposite directions never overlap."""
    return (lane + 0.5) * (-1 if drive_on == "left" else 1)


def route_style(
    schemes: Iterable[str], *, only: str | None = None, learned: bool = False, drive_on: str | None = None
) -> str:
    """For a layer with a `scheme` column or, with `only`, for one that holds just that scheme's routes."""
    symbols = {
        scheme: _route_symbol(colour, lane, learned, drive_on)
        for lane, (scheme, colour) in enumerate(scheme_colours(schemes).items())
    }
    if only is not None:
        return qml.document(qml.single(symbols[only]))
    return qml.document(qml.categorized("scheme", [(name, name, symbol) for name, symbol in symbols.items()]))


def street_style() -> str:
    """For lines with a `road_class` column."""
    names = {
        "expressway": tr("Expressway"),
        "arterial": tr("Arterial"),
        "secondary": tr("Secondary"),
        "local": tr("Local"),
    }
    classes = [
        (name, names[name], ("line", [qml.stroke(STREET_COLOUR, width)]))
        for name, width in STREET_WIDTHS_MM.items()
    ]
    return qml.document(qml.categorized("road_class", classes))


def depot_style() -> str:
    marks = [
        qml.marker("circle", INK, 5.2, outline_width=0.5),
        qml.marker("star", "#ffffff", 3.2, outline_width=0.01),
    ]
    return qml.document(qml.single(("marker", marks)))


def place_style() -> str:
    def key_place(shape: str) -> qml.Symbol:
        return "marker", [qml.marker(shape, "#54278f", 2.8)]

    classes = [
        ("hospitals", tr("Hospitals"), key_place("cross_fill")),
        ("schools", tr("Schools"), key_place("triangle")),
        ("stations", tr("Stations"), key_place("square")),
        ("", tr("Other places"), ("marker", [qml.marker("circle", PLACE_COLOUR, 1.1, outline_width=0.1)])),
    ]
    return qml.document(qml.categorized("key_place", classes))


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


def value_style_name(field: str, scheme: str) -> str:
    return f"{field}: {scheme}"


def layer_styles(plan: Plan) -> dict[str, dict[str, str]]:
    """QML by layer and style name. A layer's first style is its default."""
    return {
        name: {name: style} | (_value_styles(layer, plan.settings) if name == "segments" else {})
        for name, layer in plan.layers.items()
        if hasattr(layer, "geom_type") and (style := _default_style(name, layer, plan))
    }


def _default_style(name: str, layer: pd.DataFrame, plan: Plan) -> str | None:
    routes = plan.layers.get("routes", pd.DataFrame(columns=["route_id", "scheme"]))
    schemes, drive_on = routes["scheme"].fillna("").tolist(), plan.settings.get("drive_on")
    colours = scheme_colours(schemes)
    by_route = list(zip(routes["route_id"], schemes, strict=True))
    match name:
        case "routes" | "learned_routes":
            return route_style(schemes, learned=name == "learned_routes", drive_on=drive_on)
        case "route_steps":
            lanes = {s: lane_offset(lane, drive_on) * ROUTE_WIDTH_MM for lane, s in enumerate(colours)}
            steps = [(at, s, ("line", [qml.stroke(colours[s], 0.3, offset=lanes[s])])) for at, s in by_route]
            return qml.document(qml.categorized("route_id", steps))
        case "stops":
            return _stop_style([(at, scheme, colours[scheme]) for at, scheme in by_route])
        case "walksheds":
            areas = [(at, scheme, ("fill", [qml.tint(colours[scheme])])) for at, scheme in by_route]
            return qml.document(qml.categorized("route_id", areas))
        case "problems":
            return _problem_style(set(layer["kind"]))
        case "sharp_turns":
            return qml.document(qml.single(("marker", [qml.marker("diamond", "#ffd43b", 3.2, outline=INK)])))
        case "segments" | "backdrop":
            return street_style()
        case "depot":
            return depot_style()
        case "places":
            return place_style()
    return _plain_style(layer)


def _route_symbol(colour: str, lane: int, learned: bool, drive_on: str | None) -> qml.Symbol:
    offset = lane_offset(lane, drive_on) * ROUTE_WIDTH_MM
    # The triangle points up, so once it is turned along the line its x axis points to the right.
    size = 2.6 if learned else 3.6
    arrow = qml.marker("equilateral_triangle", colour, size, outline_width=0.2, angle=90, offset=(offset, 0))
    return "line", [
        qml.in_pieces(qml.stroke(colour, 0.5 if learned else ROUTE_WIDTH_MM, offset=offset, dashed=learned)),
        qml.markers_along(arrow, interval=30, start=9 + 7 * lane),
    ]


def _stop_style(routes: Sequence[tuple[int, str, str]]) -> str:
    classes = [
        (
            route_id,
            scheme,
            ("marker", [qml.marker("circle", "#ffffff", 2.2, outline=colour, outline_width=0.5)]),
        )
        for route_id, scheme, colour in routes
    ]
    names = qml.labels("name", size_pt=8, distance=2, largest_scale=6_000)
    return qml.document(qml.categorized("route_id", classes), names, largest_scale=15_000)


def _problem_style(kinds: set[str]) -> str:
    names = problem_names()
    names |= {kind: kind for kind in sorted(kinds - names.keys())}
    classes = [
        (kind, names[kind], ("marker", [qml.marker(shape, colour, 3.4)]))
        for kind, shape, colour in zip(names, cycle(_SHAPES), cycle(COLOURS))
        if kind in kinds or not kinds
    ]
    return qml.document(qml.categorized("kind", classes))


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
            offset = lane_offset(0, settings.get("drive_on")) * 0.5
            classes = [
                (low, high, ("line", [qml.stroke(_RAMP[shade], 0.5, offset=offset)]))
                for (low, high), shade in zip(spans, shades, strict=True)
            ]
            expression = f'if("scheme" = {qml.literal(scheme)}, "{field}", NULL)'
            styles[value_style_name(field, scheme)] = qml.document(qml.graduated(expression, classes))
    return styles
