"""A street map for roads that are not a layer, so that there is something to click on; else their names."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element  # nosec B405

from qgis.core import QgsProject, QgsVectorLayer

from cruise_planner.language import tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.geopackage.file import opened_plan, write_plan
from cruise_planner.outputs.markup import tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.styles import backdrop, qml
from cruise_planner.outputs.styles import layers as styles
from cruise_planner.outputs.styles.backdrop import FAR, NEAR
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.results.runs import plan_groups, remove_group
from cruise_planner.qgis_plugin.plan_layers import ROLE, apply_style
from cruise_planner.sources.model import Scenery
from cruise_planner.tools.previews import LoadedRoads
from cruise_planner.transit.line_layers import Layers
from cruise_planner.transit.metrics import KEY_PLACE_TITLES, ROAD_CLASS_TITLES
from cruise_planner.version import __version__

_BACKDROP = "backdrop"
_PLACE_INK = "#8b7aa8"
_CLOSE = 2_000  # the scale of a block
_IS_MINOR = '"road_class" = \'local\' OR NOT "open"'


def write_backdrop(request: NetworkRequest, loaded: LoadedRoads, folder: Path, progress: Progress) -> Path:
    """Written once for each state of a file."""
    path = request.roads.path
    state = (path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) if path else ()

    def layers() -> Layers:
        return {
            "roads": loaded.roads_layer(),
            "own_places": loaded.places_layer(),
            "districts": loaded.scenery_layer(Scenery.DISTRICT),
            "railways": loaded.scenery_layer(Scenery.RAILWAY),
            "rivers": loaded.scenery_layer(Scenery.RIVER, Scenery.SHORE),
            "water": loaded.scenery_layer(Scenery.WATER),
        }

    return _written((__version__, state, request.vehicle, request.edits), layers, loaded, folder, progress)


def write_street_names(loaded: LoadedRoads, folder: Path, progress: Progress) -> Path | None:
    """For roads that a layer of the project draws. Written once for each state of them."""
    roads = loaded.roads_layer()
    roads = roads.loc[roads["name"] != "", ["name", "road_class", "geometry"]].assign(open=True)
    if roads.empty:
        return None
    state = (
        __version__,
        roads["name"].tolist(),
        roads["road_class"].tolist(),
        roads.bounds.to_numpy().tobytes(),
    )
    return _written(state, lambda: {"street_names": roads}, loaded, folder, progress)


def _written(
    state: object, make: Callable[[], Layers], loaded: LoadedRoads, folder: Path, progress: Progress
) -> Path:
    target = folder / f"map-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}.gpkg"
    if not target.exists():
        layers = {name: layer for name, layer in make().items() if len(layer)}
        plan = Plan(layers, {}, credits=(loaded.road_map.credit,), command=_BACKDROP)
        write_plan(plan, target, progress=progress)
    return target


def remove_backdrop(project: QgsProject) -> None:
    for group in project.layerTreeRoot().findGroups():
        if group.customProperty(ROLE) == _BACKDROP:
            remove_group(project, group)


def show_backdrop(project: QgsProject, path: Path, title: str, credit: str) -> None:
    """Below the plans, above any base map."""
    remove_backdrop(project)
    root = project.layerTreeRoot()
    plans = [*plan_groups(project).values(), *plan_groups(project, "problems").values()]
    group = root.insertGroup(
        1 + max((at for at, node in enumerate(root.children()) if node in plans), default=-1), title
    )
    group.setCustomProperty(ROLE, _BACKDROP)
    group.setExpanded(False)
    options = QgsVectorLayer.LayerOptions(project.transformContext(), False)
    with opened_plan(path) as (_, stored):
        tables = stored.layers
    for table, name, style in (
        ("districts", tr("Districts"), backdrop.district_style),
        ("own_places", tr("Places"), _place_style),
        ("roads", tr("Roads"), _road_style),
        ("street_names", tr("Street names"), _name_style),
        ("railways", tr("Railways"), backdrop.railway_style),
        ("water", tr("Water"), backdrop.water_style),
        ("rivers", tr("Rivers and shores"), backdrop.river_style),
    ):
        if table not in tables:
            continue
        layer = QgsVectorLayer(f"{path}|layername={table}", name, "ogr", options)
        apply_style(layer, style())
        metadata = layer.metadata()
        metadata.setRights([credit])
        layer.setMetadata(metadata)
        layer.setCustomProperty(ROLE, _BACKDROP)
        project.addMapLayer(layer, False)
        group.addLayer(layer).setExpanded(False)


def _road_style() -> str:
    classes = [
        (name, str(title), ("line", [qml.stroke(styles.STREET_COLOUR, styles.STREET_WIDTHS_MM[name])]))
        for name, title in ROAD_CLASS_TITLES.items()
    ]
    classes.append(("closed", tr("Closed to buses"), ("line", [qml.stroke("#e2d5d5", 0.15, dashes="2;1")])))
    roads = qml.categorized("""if("open", "road_class", 'closed')""", classes)
    return qml.document(roads, _street_names())


def _name_style() -> str:
    return qml.document(qml.no_symbols(), _street_names())


def _street_names() -> Element:
    """Under a rule, since QGIS takes longer over a label with no text than over drawing its road."""
    shown = f""""name" > '' AND (@map_scale <= {NEAR} OR NOT ({_IS_MINOR}))"""
    rule = tag("rule", list(backdrop.street_names(_IS_MINOR)), filter=shown, scalemaxdenom=FAR + 1)
    return tag("labeling", tag("rules", rule), type="rule-based")


def _place_style() -> str:
    """Zoomed out, only hospitals and stations show: thousands of dots would drown the routes."""
    shapes = {"hospitals": "cross_fill", "schools": "triangle", "stations": "square"}
    classes = [
        (kind, str(title), ("marker", [qml.marker(shapes[kind], _PLACE_INK, 2.2, outline_width=0.2)]))
        for kind, title in KEY_PLACE_TITLES.items()
    ]
    dot = qml.marker("circle", "#d8cdea", 0.9, outline="#d8cdea", outline_width=0.01)
    classes.append(("other", tr("Other places"), ("marker", [dot])))

    def scale(schools: int, others: int) -> str:
        return f"""CASE WHEN "key_place" = 'schools' THEN {schools} WHEN "key_place" > '' THEN {FAR}
            ELSE {others} END"""

    kind = """if("key_place" > '', "key_place", 'other')"""
    shown = f"if(@map_scale > {scale(2 * NEAR, 2 * NEAR)}, 'far', {kind})"
    names = qml.quiet_labels(
        backdrop.name_within(scale(NEAR, _CLOSE)), _PLACE_INK, 7.5, place="beside", priority=3
    )
    return qml.document(qml.categorized(shown, classes), names)
