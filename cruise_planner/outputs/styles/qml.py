"""QGIS's style format, written without QGIS. Sizes are in millimetres and colours are #rrggbb."""

from collections.abc import Iterable, Sequence
from typing import Literal
from xml.etree.ElementTree import Element, tostring  # nosec B405

from cruise_planner.outputs.markup import tag

Symbol = tuple[str, Sequence[Element]]  # "line", "marker" or "fill", and its symbol layers from the bottom up

Place = Literal["along", "beside", "near", "over"]

VERSION = "3.40.0"  # the oldest QGIS that reads it
_PIECES = 16
_BY_TWO_FIELDS = 2  # a mode of a layer's temporal properties
_USUAL_WEIGHT = -1  # Qt5 and Qt6 number weights differently, and none at all gives the thinnest
_PLACEMENTS: dict[Place, dict[str, float]] = {
    # Curved, and to either side of the line, which leaves room for a route on it.
    "along": {
        "placement": 3,
        "placementFlags": 14,
        "dist": 1.2,
        "maxCurvedCharAngleIn": 25,
        "maxCurvedCharAngleOut": -25,
        "allowDuplicateRemoval": 1,  # from QGIS 3.44: one name for both carriageways
        "minDistanceToDuplicates": 40,
    },
    "beside": {"placement": 6, "dist": 1.4},
    # From the symbol's edge, and with a line to it if it must move away.
    "near": {"placement": 6, "offsetType": 1, "dist": 0.4, "maximumDistance": 10},
    "over": {"placement": 1, "quadOffset": 4},
}


def literal(text: str) -> str:
    """Text inside a QGIS expression."""
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def inert(text: str) -> str:
    """Labels and legends run what stands between [% and %], and fill in $CURRENT_DATE."""
    gap = "\N{ZERO WIDTH SPACE}"
    return text.replace("[%", f"[{gap}%").replace("$CURRENT_DATE", f"${gap}CURRENT_DATE")


def stroke(colour: str, width: float, *, offset: float | str = 0.0, dashes: str = "") -> Element:
    """`dashes` are the lengths of dash and gap, as in "2;1". The offset may be an expression."""
    return _layer(
        "SimpleLine",
        *[_defined(offset=offset)] if isinstance(offset, str) else [],
        line_color=_rgba(colour),
        line_width=width,
        offset=0 if isinstance(offset, str) else offset,
        joinstyle="round",
        capstyle="flat" if dashes else "round",
        use_custom_dash=int(bool(dashes)),
        customdash=dashes or "2;1",
    )


def tint(colour: str) -> Element:
    return _layer("SimpleFill", color=_rgba(colour, 40), outline_color=_rgba(colour, 140), outline_width=0.15)


def wash(colour: str) -> Element:
    return _layer("SimpleFill", color=_rgba(colour, 170), outline_style="no")


def fill(colour: str) -> Element:
    return _layer("SimpleFill", color=_rgba(colour), outline_style="no")


def in_pieces(line: Element) -> Element:
    """QGIS drops parts of an offset line that closes or nears itself, so this draws overlapping pieces."""
    piece = f"length($geometry) / {_PIECES}"
    cut = f"line_substring($geometry, @element * {piece}, (@element + 1.1) * {piece})"
    pieces = f"collect_geometries(array_foreach(generate_series(0, {_PIECES - 1}), {cut}))"
    return _layer(
        "GeometryGenerator", _symbol("@pieces", ("line", [line])), SymbolType="Line", geometryModifier=pieces
    )


def marker(
    shape: str,
    colour: str,
    size: float,
    *,
    outline: str = "#ffffff",
    outline_width: float = 0.3,
    angle: float = 0,
    offset: tuple[float, float] | str = (0, 0),
) -> Element:
    """The offset turns with the marker. It may be an expression."""
    return _layer(
        "SimpleMarker",
        *[_defined(offset=offset)] if isinstance(offset, str) else [],
        name=shape,
        color=_rgba(colour),
        size=size,
        outline_color=_rgba(outline),
        outline_width=outline_width,
        joinstyle="round",
        angle=angle,
        offset="0,0" if isinstance(offset, str) else f"{offset[0]},{offset[1]}",
    )


def marker_at(expression: str, mark: Element) -> Element:
    """At the point that an expression gives, and nowhere if that is NULL."""
    return _layer(
        "GeometryGenerator",
        _symbol("@at", ("marker", [mark])),
        SymbolType="Marker",
        geometryModifier=expression,
    )


def number(field: str, colour: str, size: float) -> Element:
    """A marker that is the field's value. Unlike a label, it is always drawn."""
    # QGIS warns of any named font that a system lacks.
    look = {"font": "", "color": _rgba(colour), "size": size}
    look |= {"outline_color": _rgba(colour), "outline_width": size / 30}  # in place of bold
    return _layer("FontMarker", _defined(char=f'"{field}"'), chr="1", offset=f"0,{-0.14 * size:.2f}", **look)


def markers_along(mark: Element, *, interval: float, start: float) -> Element:
    return _layer(
        "MarkerLine",
        _symbol("@along", ("marker", [mark])),
        placements="Interval",
        interval=interval,
        offset_along_line=start,
        rotate=1,
        average_angle_length=3,
    )


def single(symbol: Symbol) -> Element:
    return _renderer("singleSymbol", [symbol])


def kept_apart(renderer: Element, distance: float) -> Element:
    """Points that lie closer than that step aside."""
    unseen = _symbol("centerSymbol", ("marker", [_layer("SimpleMarker", size=0, outline_style="no")]))
    look = {
        "tolerance": distance,
        "toleranceUnit": "MM",
        "circleColor": _rgba("#000000", 0),
        "circleRadiusAddition": -0.8,
    }
    return tag("renderer-v2", renderer, unseen, type="pointDisplacement", placement=0, **look)


def no_symbols() -> Element:
    """For a layer that only has labels."""
    return tag("renderer-v2", type="nullSymbol")


def categorized(
    expression: str, classes: Sequence[tuple[object, str, Symbol]], unticked: Sequence[object] = ()
) -> Element:
    """Each class is a value, its label and its symbol. The value "" takes all that is left."""
    entries = (
        tag(
            "category",
            value=value,
            label=label,
            symbol=at,
            render="false" if value in unticked else "true",
            type="string",
        )
        for at, (value, label, _) in enumerate(classes)
    )
    symbols = [symbol for *_, symbol in classes]
    return _renderer("categorizedSymbol", symbols, tag("categories", entries), attr=expression)


def graduated(
    expression: str, classes: Sequence[tuple[float, float, Symbol]], names: Sequence[str] = ()
) -> Element:
    names = names or [f"{_short(low)} … {_short(high)}" for low, high, _ in classes]
    entries = (
        tag("range", lower=low, upper=high, label=names[at], symbol=at, render="true")
        for at, (low, high, _) in enumerate(classes)
    )
    symbols = [symbol for *_, symbol in classes]
    return _renderer("graduatedSymbol", symbols, tag("ranges", entries), attr=expression)


def labels(
    field: str, *, size_pt: float, distance: float, largest_scale: int = 0, is_expression: bool = False
) -> Element:
    halo = tag("text-buffer", bufferDraw=1, bufferSize=0.8, bufferColor=_rgba("#ffffff"))
    settings = tag(
        "settings",
        tag(
            "text-style",
            halo,
            fieldName=field,
            isExpression=int(is_expression),
            fontSize=size_pt,
            fontWeight=_USUAL_WEIGHT,
            allowHtml=0,
            textColor=_rgba("#222222"),
        ),
        tag("placement", placement=6, dist=distance, distUnits="MM"),
        tag("rendering", drawLabels=1, scaleVisibility=int(largest_scale > 0), scaleMax=largest_scale),
    )
    return tag("labeling", settings, type="simple")


def obstacles() -> Element:
    """In place of labels, for a layer whose symbols the labels of others must not cover."""
    rendering = tag("rendering", drawLabels=0, obstacle=1, obstacleFactor=2)
    return tag("labeling", tag("settings", tag("text-style", fieldName=""), rendering), type="simple")


def quiet_labels(
    expression: str, colour: str, size_pt: float, *, place: Place, priority: int, is_italic: bool = False
) -> Element:
    """For a map's background. They give way to labels of a higher priority; a plan's have 5."""
    halo = tag("text-buffer", bufferDraw=1, bufferSize=0.6, bufferColor=_rgba("#ffffff"), bufferOpacity=0.8)
    look = {"fontSize": size_pt, "fontItalic": int(is_italic), "textColor": _rgba(colour), "allowHtml": 0}
    settings = tag(
        "settings",
        tag("text-style", halo, fieldName=expression, isExpression=1, fontWeight=_USUAL_WEIGHT, **look),
        tag("text-format", autoWrapLength=0 if place == "along" else 18, useMaxLineLengthForAutoWrap=1),
        tag("placement", priority=priority, distUnits="MM", **_PLACEMENTS[place]),
        tag("rendering", drawLabels=1, mergeLines=1, obstacle=int(place == "near")),
        tag("callout", _options(enabled=int(place == "near"), minLength=2.5), type="simple"),
        calloutType="simple",
    )
    return tag("labeling", settings, type="simple")


def document(
    renderer: Element, *labeling: Element, largest_scale: int = 0, plays: tuple[str, str] | None = None
) -> str:
    """With `largest_scale`, the layer hides when zoomed out beyond 1 to that number.

    It `plays` in the Temporal Controller by the fields at which each feature begins and ends.
    """
    temporal = (
        [tag("temporal", enabled=1, mode=_BY_TWO_FIELDS, startField=plays[0], endField=plays[1])]
        if plays
        else []
    )
    root = tag(
        "qgis",
        renderer,
        labeling,
        temporal,
        version=VERSION,
        styleCategories="Symbology|Labeling|Rendering" + "|Temporal" * bool(plays),
        labelsEnabled=int(bool(labeling)),
        hasScaleBasedVisibilityFlag=int(largest_scale > 0),
        minScale=largest_scale,
        maxScale=0,
    )
    return f"<!DOCTYPE qgis>{tostring(root, encoding='unicode')}"


def _renderer(kind: str, symbols: Iterable[Symbol], *children: Element, **attributes: object) -> Element:
    listed = tag("symbols", *(_symbol(str(at), symbol) for at, symbol in enumerate(symbols)))
    return tag("renderer-v2", *children, listed, type=kind, **attributes)


def _symbol(name: str, symbol: Symbol) -> Element:
    # Clipping first would move the arrows and dashes whenever the map is panned.
    return tag("symbol", symbol[1], name=name, type=symbol[0], alpha=1, clip_to_extent=0)


def _layer(kind: str, *children: Element, **options: object) -> Element:
    return tag("layer", _options(**options), *children, enabled=1, class_=kind)


def _defined(**expressions: str) -> Element:
    """Properties of a symbol layer that depend on the feature. Its legend shows the fixed ones."""

    def source(expression: str) -> list[Element]:
        entries = {"active": ("bool", "true"), "expression": ("QString", expression), "type": ("int", 3)}
        return [tag("Option", name=key, type=kind, value=value) for key, (kind, value) in entries.items()]

    listed = [tag("Option", source(one), name=key, type="Map") for key, one in expressions.items()]
    properties = tag("Option", listed, name="properties", type="Map")
    return tag("data_defined_properties", tag("Option", properties, type="Map"))


def _options(**options: object) -> Element:
    entries = (tag("Option", name=key, value=value, type="QString") for key, value in options.items())
    return tag("Option", entries, type="Map")


def _rgba(colour: str, opacity: int = 255) -> str:
    return ",".join(map(str, [*bytes.fromhex(colour[1:]), opacity]))


def _short(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"
