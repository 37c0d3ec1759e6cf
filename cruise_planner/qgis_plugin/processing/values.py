"""The values of Processing parameters, as a tool's form takes them. Main thread only."""

import os
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsPointXY,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProperty,
    QgsVectorLayer,
)

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.parsing import Location, parse_locations
from cruise_planner.qgis_plugin.layer_data import LayerSnapshot
from cruise_planner.settings import Kind, Setting
from cruise_planner.sources.options import SAMPLE_TOWN
from cruise_planner.tools.form import SOURCE_KINDS, PendingSource

Parameters = dict[str, Any]


def value_of(
    setting: Setting, algorithm: QgsProcessingAlgorithm, parameters: Parameters, context: QgsProcessingContext
) -> Any:
    """None if it is unset."""
    name = setting.key.upper()
    at = (parameters, name, context)
    if setting.kind in SOURCE_KINDS:
        return _sources(setting, parameters, context)
    match setting.kind:
        case Kind.SCHEMES:
            is_chosen = bool(parameters.get("SCHEMES"))
            presets = algorithm.parameterAsEnumStrings(parameters, "SCHEMES", context) if is_chosen else []
            return [*presets, *_lines_of(algorithm.parameterAsString(parameters, "SCHEME_FILES", context))]
        case Kind.POINT:
            if not parameters.get(name):
                return None
            return _location_of(algorithm.parameterAsPoint(*at), algorithm.parameterAsPointCrs(*at), context)
        case Kind.POINTS:
            typed = parse_locations(_lines_of(algorithm.parameterAsString(*at)))
            return [*_layer_points(setting, algorithm, parameters, context), *typed]
        case Kind.OUTPUT:
            path = algorithm.parameterAsFileOutput(*at)
            return Path(path).absolute() if path else None
    text = algorithm.parameterAsString(*at)
    if not text:
        return None
    match setting.kind:
        case Kind.NUMBER:
            return algorithm.parameterAsDouble(*at)
        case Kind.COUNT:
            return algorithm.parameterAsInt(*at)
        case Kind.SWITCH:
            return algorithm.parameterAsBoolean(*at)
        case Kind.CHOICE:
            return algorithm.parameterAsEnumString(*at)
        case Kind.ENTRIES | Kind.NUMBERS:
            return _lines_of(text) or None
    return text


def _sources(setting: Setting, parameters: Parameters, context: QgsProcessingContext) -> list[PendingSource]:
    given = [parameters.get(key.upper()) for key in (setting.key, setting.file_key) if key]
    if setting.repeats:
        given += _lines_of(parameters.get(f"{setting.key.upper()}_MORE") or "")
    sources = _pending_sources(given, setting.title(), context)
    if setting.key == "roads" and len(sources) != 1:
        raise InputError(tr("Choose either a roads layer or an OSM file."))
    if len(sources) > 1 and not setting.takes_several:
        raise InputError(tr("{input}: choose either a layer or a file.").format(input=setting.title()))
    return sources


def _layer_points(
    setting: Setting, algorithm: QgsProcessingAlgorithm, parameters: Parameters, context: QgsProcessingContext
) -> list[Location]:
    """In the order of the features' ids."""
    name = f"{setting.key.upper()}_LAYER"
    source = algorithm.parameterAsSource(parameters, name, context)
    if source is None:
        if parameters.get(name):
            message = tr("{input}: the layer cannot be opened. Check its source.")
            raise InputError(message.format(input=setting.title()))
        return []
    features = sorted(source.getFeatures(), key=lambda feature: feature.id())
    points = [QgsPointXY(vertex) for feature in features for vertex in feature.geometry().vertices()]
    return [_location_of(point, source.sourceCrs(), context) for point in points]


def _lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _pending_sources(value: Any, label: str, context: QgsProcessingContext) -> list[PendingSource]:
    """One for each layer or file in a parameter's value. `label` is what messages call the parameter."""
    value = _evaluated(value, context)
    if isinstance(value, list | tuple):
        return [source for entry in value for source in _pending_sources(entry, label, context)]
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        part = {"expression": value.filterExpression, "limit": value.featureLimit}
        if value.selectedFeaturesOnly or value.filterExpression or value.featureLimit >= 0:
            layer = _layer(_evaluated(value.source, context), label, context)
            return [LayerSnapshot(layer, value.selectedFeaturesOnly, **part).source_fields]
        return _pending_sources(value.source, label, context)
    if not isinstance(value, QgsVectorLayer) and not value:
        return []
    if isinstance(value, str | Path) and not _loaded_layer(str(value), context):
        path, _, layer_name = str(value).partition("|layername=")
        if "|" not in layer_name and (path == SAMPLE_TOWN or os.path.exists(path)):  # noqa: PTH110 never raises
            return [lambda _: {"data": path, "layer": layer_name or None}]
    return [LayerSnapshot(_layer(value, label, context)).source_fields]


def _location_of(
    point: QgsPointXY, crs: QgsCoordinateReferenceSystem, context: QgsProcessingContext
) -> Location:
    """A point without a CRS, or on a local grid, is taken as it stands."""
    if crs.isValid() and crs.type() != Qgis.CrsType.Engineering:
        lonlat = QgsCoordinateReferenceSystem("EPSG:4326")
        try:
            point = QgsCoordinateTransform(crs, lonlat, context.transformContext()).transform(point)
        except QgsCsException as error:
            message = tr("The point {point} lies outside its CRS, {crs}. Pick it on the map again.")
            raise InputError(message.format(point=point.toString(), crs=crs.authid())) from error
    return point.x(), point.y()


def _evaluated(value: Any, context: QgsProcessingContext) -> Any:
    if isinstance(value, QgsProcessingOutputLayerDefinition):  # from an earlier step of a model
        value = value.sink
    return value.value(context.expressionContext())[0] if isinstance(value, QgsProperty) else value


def _loaded_layer(text: str, context: QgsProcessingContext) -> QgsVectorLayer | None:
    return QgsProcessingUtils.mapLayerFromString(text, context, False, QgsProcessingUtils.LayerHint.Vector)


def _layer(value: Any, label: str, context: QgsProcessingContext) -> QgsVectorLayer:
    if isinstance(value, QgsVectorLayer):
        return value
    layer = QgsProcessingUtils.mapLayerFromString(
        str(value), context, True, QgsProcessingUtils.LayerHint.Vector
    )
    if layer is not None:
        return layer
    if "=" in str(value) or "://" in str(value):  # a connection, which may hold a password
        raise InputError(tr("{input}: the layer cannot be opened. Check its source.").format(input=label))
    raise InputError(tr("{file} does not exist. Check the path.").format(file=value))
