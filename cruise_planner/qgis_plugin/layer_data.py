"""Hands a QGIS layer to the core, which knows nothing of QGIS."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from qgis.core import (
    Qgis,
    QgsDataSourceUri,
    QgsExpressionContext,
    QgsExpressionContextUtils,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import output_error
from cruise_planner.outputs.geopackage.recorded_sources import masked_source
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.redaction import redact

if TYPE_CHECKING:  # they load on the worker, so that a first run does not freeze QGIS
    import geopandas as gpd
    import pandas as pd

OSM_SUFFIXES = (".osm", ".pbf", ".osm.bz2", ".osm.gz")
_SELF_CONTAINED = (".shp", ".gpkg", ".geojson", ".fgb")  # these read the same in QGIS and in the core
_BATCH_ROWS = 2_000


class LayerSnapshot:
    """Made on the main thread; read on a worker, even if the layer has been removed by then."""

    def __init__(
        self, layer: QgsVectorLayer, selected_only: bool = False, *, expression: str = "", limit: int = -1
    ) -> None:
        self.title = redact(layer.name())
        if not layer.isValid():
            message = tr("The layer {layer} cannot be read. Repair its data source or choose another.")
            raise InputError(message.format(layer=self.title))
        if selected_only and not layer.selectedFeatureCount():
            message = tr("Nothing is selected in {layer}. Select features, or use the whole layer.")
            raise InputError(message.format(layer=self.title))
        parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
        self.origin = masked_source(_origin(layer, parts))
        is_whole = not (selected_only or expression or limit >= 0)
        self._file = _file_behind(layer, parts) if is_whole else None
        self._features = QgsVectorLayerFeatureSource(layer)
        self._fields: list[str] = layer.fields().names()
        self._is_spatial: bool = layer.isSpatial()
        self._crs: str = layer.crs().toWkt(Qgis.CrsWktVariant.Preferred)
        self._selected = set(layer.selectedFeatureIds()) if selected_only else None
        self._count: int = layer.selectedFeatureCount() if selected_only else layer.featureCount()
        self._request = QgsFeatureRequest().setLimit(limit)
        if expression:
            scopes = QgsExpressionContextUtils.globalProjectLayerScopes(layer)
            self._request.setFilterExpression(expression).setExpressionContext(QgsExpressionContext(scopes))
        elif selected_only:
            self._request.setFilterFids(layer.selectedFeatureIds())

    def source_fields(self, progress: Progress = UNWATCHED) -> dict[str, Any]:
        """Arguments for a `Source`. A layer that is simply a file goes as that file."""
        if self._file is not None:
            return dict(self._file)
        return {"data": self.read(progress), "title": self.title, "origin": self.origin}

    def read(self, progress: Progress = UNWATCHED) -> "gpd.GeoDataFrame":
        """A layer without geometry gives a plain table. Call it through `run_on_python_thread`."""
        import geopandas as gpd
        import numpy as np
        import pandas as pd

        batches, rows, shapes, ids = [], [], [], []
        for feature in self._features.getFeatures(self._request):
            if self._selected is not None and feature.id() not in self._selected:
                continue
            ids.append(feature.id())
            rows.append([_plain(value) for value in feature.attributes()])
            shapes.append(_flat_wkb(feature.geometry()))
            if len(rows) == _BATCH_ROWS:
                self._check_count(len(ids))
                progress.advance(len(ids) / max(self._count, len(ids)))
                batches.append(self._batch(rows, shapes))
                rows, shapes = [], []
        batches.append(self._batch(rows, shapes))
        # Selections and databases come in any order, and the order of roads breaks ties between routes.
        order = np.argsort(ids, kind="stable")
        table = (
            pd.concat([fields for fields, _ in batches]).iloc[order].reset_index(drop=True).infer_objects()
        )
        if not self._is_spatial:
            return table
        geometries = np.concatenate([geometries for _, geometries in batches])[order]
        table = table.rename(columns={"geometry": "geometry_"})
        return gpd.GeoDataFrame(table, geometry=gpd.GeoSeries(geometries, crs=self._crs or None))

    def _batch(self, rows: list[list[Any]], shapes: list[bytes | None]) -> tuple["pd.DataFrame", Any]:
        import pandas as pd
        import shapely

        geometries = shapely.from_wkb(shapes, on_invalid="ignore")
        return pd.DataFrame(rows, columns=self._fields, dtype=object), geometries

    def _check_count(self, count: int) -> None:
        limit = max(limits.MAX_ROADS, limits.MAX_PLACES)
        if count > limit:
            message = tr("{layer} has more than {limit:,} features. Filter it to the area of the plan.")
            raise InputError(message.format(layer=self.title, limit=limit))


def check_not_loaded(path: str | Path, project: QgsProject) -> None:
    """Replacing a loaded file fails on Windows, and elsewhere leaves its layers showing the old one."""
    if not Path(path).exists():
        return
    for layer in project.mapLayers().values():
        source = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
        if source and os.path.isfile(source) and Path(path).samefile(source):  # noqa: PTH113 never raises
            message = tr("{file} is loaded as the layer {layer}. Remove its layers or choose another name.")
            raise output_error(message, Path(path), layer=layer.name())


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | list):
        return value
    if hasattr(value, "isNull") and value.isNull():  # Qt 5's NULL
        return None
    if isinstance(value, QDateTime | QDate | QTime):  # by default Qt gives "Tue Mar 5 08:30:00 2030"
        return value.toString(Qt.DateFormat.ISODate)
    return value.toString() if hasattr(value, "toString") else str(value)


def _flat_wkb(geometry: QgsGeometry) -> bytes | None:
    if geometry.isNull():
        return None
    kind = geometry.wkbType()
    if QgsWkbTypes.isCurvedType(kind) or QgsWkbTypes.hasZ(kind) or QgsWkbTypes.hasM(kind):
        geometry = QgsGeometry(geometry.constGet().segmentize())
        geometry.get().dropZValue()
        geometry.get().dropMValue()
    return bytes(geometry.asWkb())


def _local_file(parts: dict[str, Any]) -> Path | None:
    path = parts.get("path")
    return Path(path) if path and not parts.get("vsiPrefix") and Path(path).is_file() else None


def _origin(layer: QgsVectorLayer, parts: dict[str, Any]) -> str:
    """Built from parts that are known to be harmless, since a source can hold a password anywhere."""
    if path := _local_file(parts):
        name, subset = parts.get("layerName"), layer.subsetString()
        return (
            str(path.resolve())
            + (f"|layername={name}" if name else "")
            + (f"|subset={subset}" if subset else "")
        )
    if layer.providerType() == "postgres":
        uri = QgsDataSourceUri(layer.source())
        table = layer.name() if uri.table().startswith("(") else f"{uri.schema()}.{uri.table()}"
        return f"postgres: {uri.service() or uri.host()} {uri.database()} {table}"
    host = urlsplit(parts.get("url") or "").hostname
    return f"{layer.providerType()}: {host or layer.name()}"


def _file_behind(layer: QgsVectorLayer, parts: dict[str, Any]) -> dict[str, Any] | None:
    path, provider = _local_file(parts), layer.dataProvider()
    if path is None or layer.subsetString() or layer.isModified():
        return None
    if path.name.lower().endswith(OSM_SUFFIXES):  # QGIS's own reading of it has no turn restrictions
        return {"data": path}
    is_as_stored = layer.fields().names() == provider.fields().names() and layer.crs() == provider.crs()
    name = parts.get("layerName") or None  # QGIS gives NULL for a file opened without a layer's name
    if not layer.isSpatial():
        return {"data": path, "layer": name if path.suffix.lower() != ".csv" else None}
    has_options = any(value for key, value in parts.items() if key not in ("path", "layerName"))
    is_recoded = provider.encoding() not in ("UTF-8", "System")
    if path.suffix.lower() not in _SELF_CONTAINED or has_options or is_recoded or not is_as_stored:
        return None
    return {"data": path, "layer": name}
