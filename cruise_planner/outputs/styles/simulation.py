"""How a simulation looks in QGIS, and how its Temporal Controller plays the day."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element  # nosec B405

import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.operations.simulation.modes import MODE_TITLES, MODES
from cruise_planner.outputs.route_looks import COLOURS
from cruise_planner.outputs.styles import qml
from cruise_planner.outputs.styles.layers import INK, Shading, street_style
from cruise_planner.units import digits

PLAYED_DAY = (
    "2001-01-01"  # the Temporal Controller needs a date; on the first of a month, days are easy to count
)
MODE_COLOURS = dict(zip(MODES, (COLOURS[0], COLOURS[2], COLOURS[1]), strict=True))
WAITS = Shading(
    "mean_wait_min",
    Text("Mean wait (min)"),
    (0, 4, 6, 8, 12),
    ("#f4f0f7", "#dadaeb", "#bcbddc", "#8c86c0", "#54278f"),
)
_WHITE, _AMBER, _RED = "#ffffff", "#ffd43b", "#d7191c"
_REFUSAL_SIZES_MM = (1.4, 2.4, 3.6, 5.0)
# In seconds from midnight. It is taken apart, since QGIS holds it in UTC and the fields in local time.
_NOW = (
    "((day(@map_start_time) - 1) * 86400 + hour(@map_start_time) * 3600"
    " + minute(@map_start_time) * 60 + second(@map_start_time))"
)
_BUS_NOW = (
    f'with_variable(\'now\', {_NOW}, if(@now >= "from_s" AND @now < "arrive_s", '
    'with_variable(\'share\', (@now - "leave_s") / ("arrive_s" - "leave_s"), '
    "if(@share > 0 AND length($geometry) > 0, line_interpolate_point($geometry, length($geometry) * @share), "
    "start_point($geometry))), NULL))"
)
_RIDER_NOW = (
    f'with_variable(\'now\', {_NOW}, if(@now >= "asked_s" AND ("boarded_s" IS NULL OR @now < "boarded_s"), '
    "start_point($geometry), NULL))"
)


def simulation_styles(layers: Mapping[str, pd.DataFrame]) -> dict[str, dict[str, str]]:
    """QML by layer and style name. A layer's first style is its default."""
    drives = [
        (mode, str(MODE_TITLES[mode]), ("line", [qml.stroke(MODE_COLOURS[mode], 0.3)])) for mode in MODES
    ]
    most = float(layers["waits"]["refused_day"].max())
    waits = {f"waits: {mode}": WAITS.style(_of_mode(mode, WAITS.column)) for mode in MODES}
    stop = qml.marker("circle", _WHITE, 1.1, outline=INK, outline_width=0.2)
    return {
        "moves": {"moves": _bus_style(MODES)} | {f"moves: {mode}": _bus_style([mode]) for mode in MODES},
        "rides": {"rides": _rider_style()},
        "routes": {"routes": qml.document(qml.categorized("mode", drives))},
        "waits": waits | {f"refusals: {mode}": _refusal_style(mode, most) for mode in MODES},
        "line": {"line": qml.document(qml.single(("line", [qml.stroke(INK, 0.5)])))},
        "virtual_stops": {"virtual_stops": qml.document(qml.single(("marker", [stop])))},
        "backdrop": {"backdrop": street_style()},
    }


def _bus_style(modes: Sequence[str]) -> str:
    """Each move draws its bus where that is at the frame's time, so it glides at any frame rate."""
    classes = []
    for mode in modes:
        colour, title = MODE_COLOURS[mode], MODE_TITLES[mode]
        with_riders = qml.marker("square", colour, 4.2, outline_width=0.5)
        empty = qml.marker("square", _WHITE, 3.6, outline=colour, outline_width=0.8)
        classes += [
            (f"{mode}1", tr("{mode}: bus with riders").format(mode=title), _at(_BUS_NOW, with_riders)),
            (f"{mode}0", tr("{mode}: empty bus").format(mode=title), _at(_BUS_NOW, empty)),
        ]
    return qml.document(qml.categorized('"mode" || min("load", 1)', classes), plays=("begins", "ends"))


def _rider_style() -> str:
    classes = [
        ("served", tr("Walking or waiting"), _at(_RIDER_NOW, qml.marker("circle", _AMBER, 2.8, outline=INK))),
        (
            "",
            tr("Not served"),
            _at(_RIDER_NOW, qml.marker("cross2", _RED, 2.6, outline=_RED, outline_width=0.7)),
        ),
    ]
    return qml.document(qml.categorized("coalesce(\"reason\", 'served')", classes), plays=("begins", "ends"))


def _refusal_style(mode: str, most: float) -> str:
    """On one scale for all modes."""
    step = max(most, 0.4) / len(_REFUSAL_SIZES_MM)
    classes = [
        (
            at * step + 1e-3,
            (at + 1) * step + 1e-3,
            _at("centroid($geometry)", qml.marker("circle", _RED, size), "fill"),
        )
        for at, size in enumerate(_REFUSAL_SIZES_MM)
    ]
    names = [tr("up to {count}").format(count=digits(high, int(step < 5))) for _, high, _ in classes]
    return qml.document(qml.graduated(_of_mode(mode, "refused_day"), classes, names))


def _at(expression: str, mark: Element, kind: str = "line") -> qml.Symbol:
    return kind, [qml.marker_at(expression, mark)]


def _of_mode(mode: str, column: str) -> str:
    return f'if("mode" = {qml.literal(mode)}, "{column}", NULL)'
