"""Reads layers of a GeoPackage (OGC 12-128).

GDAL reads each CRS and whatever is unusual. Plain layers come as SQL, which is quicker, and needs no new
opening of the file for each. Both give the same table.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd
import pyogrio
import shapely
from numpy.typing import NDArray

from cruise_planner.outputs.geopackage import tables
from cruise_planner.sources.frame import with_shapes

_BATCH_ROWS = 4_000  # GDAL holds the GIL for a whole call
# The type of a field's values, its dtype, and its dtype with gaps.
_FIELD_TYPES: dict[str, tuple[type, str, str]] = {
    "BOOLEAN": (int, "bool", "float64"),
    "MEDIUMINT": (int, "int32", "float64"),
    "INTEGER": (int, "int64", "float64"),
    "FLOAT": (float, "float32", "float32"),
    "REAL": (float, "float64", "float64"),
    "TEXT": (str, "object", "object"),
}
_SHAPES = {f"{multi}{shape}" for multi in ("", "MULTI") for shape in ("POINT", "LINESTRING", "POLYGON")}
_HEADER_BYTES = {b"GP\0\x01": 8, b"GP\0\x03": 40}  # before a flat shape's WKB, without and with a box


def read_layers(path: Path, database: sqlite3.Connection, names: Iterable[str]) -> dict[str, pd.DataFrame]:
    """`database` is the file at `path`."""
    srs_ids = {row["table_name"]: row["srs_id"] for row in tables.rows_of(database, "gpkg_geometry_columns")}
    layers, crs_of = {}, dict[int | None, Any]({None: None})
    for name in names:
        srs_id = srs_ids.get(name)
        layer = _by_sql(database, name, crs_of[srs_id]) if srs_id in crs_of else None
        layers[name] = layer = _by_gdal(path, name) if layer is None else layer
        if srs_id not in crs_of:
            crs_of[srs_id] = layer.crs
    return layers


def _by_gdal(path: Path, name: str) -> pd.DataFrame:
    # pyogrio takes a plain path for an address, and would cut it at these signs.
    source = f'GPKG:"{path}"' if set("!;") & set(str(path)) else path
    read = partial(pyogrio.read_dataframe, source, layer=name, max_features=_BATCH_ROWS)
    batches = [read()]
    while len(batches[-1]) == _BATCH_ROWS and len(more := read(skip_features=_BATCH_ROWS * len(batches))):
        batches.append(more)
    return pd.concat(batches, ignore_index=True) if len(batches) > 1 else batches[0]


def _by_sql(database: sqlite3.Connection, name: str, crs: Any) -> pd.DataFrame | None:
    """None unless the layer is plain."""
    if not (fields := tables.fields_of(database, name)):
        return None
    parts = {field["name"]: list[NDArray[Any]]() for field in fields if not field["pk"]}
    with closing(tables.select_all(database, name)) as rows:
        for _ in range(0, max(tables.count_rows(database, name), 1), _BATCH_ROWS):
            cells = list(zip(*rows.fetchmany(_BATCH_ROWS), strict=True)) or [()] * len(fields)
            for field, values in zip(fields, cells, strict=True):
                if field["pk"]:
                    continue
                if (column := _column(field["type"], values)) is None:
                    return None
                parts[field["name"]].append(column)
    columns = {field: np.concatenate(own) for field, own in parts.items()}
    shapes = next((columns.pop(field["name"]) for field in fields if field["type"] in _SHAPES), None)
    return pd.DataFrame(columns) if shapes is None else with_shapes(columns, shapes, crs)


def _column(declared: str, values: Sequence[Any]) -> NDArray[Any] | None:
    found = set(map(type, values))
    if declared in _SHAPES and found <= {bytes} and all(blob[:4] in _HEADER_BYTES for blob in values):
        return np.asarray(
            shapely.from_wkb(np.array([blob[_HEADER_BYTES[blob[:4]] :] for blob in values], object))
        )
    if declared in _FIELD_TYPES and found <= {_FIELD_TYPES[declared][0], NoneType}:
        return np.array(values, _FIELD_TYPES[declared][2 if NoneType in found else 1])
    return None
