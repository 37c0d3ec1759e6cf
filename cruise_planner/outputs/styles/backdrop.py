"""How the town looks behind the routes: street names, water, railways, districts and landmarks."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element  # nosec B405

from cruise_planner.language import tr
from cruise_planner.outputs.styles import qml
from cruise_planner.sources.model import Scenery

WATER_COLOUR, RIVER_INK, RAILWAY_COLOUR = "#c9e0ef", "#5b87a6", "#a3a8ae"
DISTRICT_INK, LANDMARK_INK = "#8a9097", "#54278f"
NEAR, FAR = 10_000, 60_000  # scales of a district and of a town


def name_within(scale: str) -> str:
    return f'if(@map_scale <= {scale}, "name", NULL)'


def street_names(is_minor: str, minor_scale: int = NEAR) -> Element:
    scale = f"if({is_minor}, {minor_scale}, {FAR})"
    return qml.quiet_labels(name_within(scale), "#5f666d", 7.5, place="along", priority=2)


def district_style() -> str:
    names = qml.quiet_labels('upper("name")', DISTRICT_INK, 8, place="over", priority=1)
    return qml.document(qml.no_symbols(), names, largest_scale=3 * FAR)


def railway_style() -> str:
    return qml.document(qml.single(_railway()))


def water_style() -> str:
    return qml.document(qml.single(("fill", [qml.fill(WATER_COLOUR)])))


def river_style() -> str:
    return qml.document(qml.single(_river()), _river_names())


def line_style() -> str:
    """Of railways, rivers and shores in one layer."""
    classes = [(Scenery.RAILWAY, tr("Railways"), _railway()), ("", tr("Rivers and shores"), _river())]
    return qml.document(qml.categorized("kind", classes), _river_names())


def landmark_style(names: Mapping[int, str]) -> str:
    """`names` are by `place_id`."""
    cases = ", ".join(f"'{place:d}', {qml.literal(name)}" for place, name in names.items())
    text = f'map_get(map({cases}), to_string("place_id"))'
    mark = qml.single(("marker", [qml.marker("diamond", LANDMARK_INK, 2.4, outline_width=0.2)]))
    return qml.document(mark, qml.quiet_labels(text, LANDMARK_INK, 7.5, place="near", priority=4))


def _railway() -> qml.Symbol:
    return "line", [qml.stroke(RAILWAY_COLOUR, 0.25, dashes="1.8;0.9")]


def _river() -> qml.Symbol:
    return "line", [qml.stroke(WATER_COLOUR, 0.7)]


def _river_names() -> Element:
    text = f"""if("kind" = '{Scenery.RIVER}', "name", NULL)"""
    return qml.quiet_labels(text, RIVER_INK, 8, place="along", priority=1, is_italic=True)
