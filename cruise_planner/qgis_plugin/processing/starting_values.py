"""What a tool's form starts from: the roads, bus, depot, closures and route of the panel."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qgis.core import Qgis, QgsProcessingFeatureSourceDefinition, QgsProject
from qgis.PyQt.QtWidgets import QDockWidget, QWidget

from cruise_planner.errors import InputError
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.geopackage.record import stored_values
from cruise_planner.qgis_plugin.panel.form.source_values import layer_of
from cruise_planner.qgis_plugin.panel.project_store import load_settings
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.processing.values import Parameters
from cruise_planner.settings import Kind, Setting, settings_of
from cruise_planner.sources.tables.coordinates import LOCAL_GRID

_SHARED = {*settings_of(NetworkRequest), "depot", "turn_at_depot", "max_snap_m"}


def starting_values(form: Sequence[Setting], window: QWidget | None) -> Parameters:
    """By the names of the parameters. The panel keeps its settings in the project, so it need not be open."""
    try:
        stored = load_settings(QgsProject.instance())
    except InputError:  # the panel says so
        stored = {}
    shared = {name: value for name, value in stored.items() if name in _SHARED}
    shared["start"] = shared.get("depot")
    values: Parameters = {"UNITS": project_units().system}
    for setting in form:
        values |= _parameters(setting, shared)
    keys = {setting.key for setting in form}
    panel = window and window.findChild(QDockWidget, "CruisePlannerPanel")
    # For a path, a route stands in place of the end, so it is left to be chosen.
    if {"route", "route_id"} <= keys and "to" not in keys and panel and (run := panel.compare.run):
        route_id = int(panel.compare.route_of(run)["route_id"])
        values |= {"ROUTE": f"{run.path}|layername=routes", "ROUTE_ID": route_id}
    return values


def _parameters(setting: Setting, shared: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    name, owner = setting.key.upper(), setting.source or setting.group
    held = (shared.get(owner.stored) or {}) if owner else shared
    if owner and owner.presets and held:
        preset = next((key for key, one in owner.presets.items() if stored_values(one) == held), None)
        if preset:  # its name says it all
            yield from [(name, preset)] if setting.presets else []
            return
    value = held.get(setting.stored)
    if value in (None, [], {}):
        return
    match setting.kind:
        case Kind.LAYER if layer_id := value.get("layer_id"):
            is_part = value.get("selected_only")
            yield name, QgsProcessingFeatureSourceDefinition(layer_id, True) if is_part else layer_id
        case Kind.LAYER if setting.file_key:
            yield setting.file_key.upper(), value["data"]
        case Kind.LAYER:
            yield name, "|layername=".join(filter(None, [value["data"], value.get("layer")]))
        case Kind.POINT:
            yield name, _numbers(value) + ("" if _is_local(shared.get("roads") or {}) else " [EPSG:4326]")
        case Kind.ENTRIES if isinstance(value, dict):
            yield name, "\n".join(f"{code}={meaning}" for code, meaning in value.items())
        case Kind.ENTRIES:
            yield name, "\n".join(map(_numbers, value))
        case _:
            yield name, value


def _is_local(roads: Mapping[str, Any]) -> bool:
    layer = layer_of(roads)
    return roads.get("crs") == LOCAL_GRID or (
        layer is not None and layer.crs().type() == Qgis.CrsType.Engineering
    )


def _numbers(value: Any) -> str:
    return ",".join(map(_numbers, value)) if isinstance(value, list) else str(value)
