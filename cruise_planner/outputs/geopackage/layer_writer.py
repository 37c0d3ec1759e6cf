"""Writes layers into a GeoPackage (OGC 12-128).

GDAL sets up the file, each CRS and whatever is unusual. Plain layers follow as SQL, five times as fast.
"""

import sqlite3
import struct
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

from cruise_planner.arrays import Geometries
from cruise_planner.outputs.geopackage import tables
from cruise_planner.outputs.geopackage.tables import EMPTY_SHAPES, quoted
from cruise_planner.progress import Progress

_BATCH_ROWS = 4_000  # GDAL holds the GIL for a whole call
_INDEXED_ROWS = 100_000  # fewer draw quickly enough without a spatial index
_FIELD_TYPES = {
    **dict.fromkeys(("bool", "boolean"), "BOOLEAN"),
    **dict.fromkeys(("int64", "Int64"), "INTEGER"),
    **dict.fromkeys(("float64", "Float64"), "REAL"),
    **dict.fromkeys(("object", "str", "string"), "TEXT"),
    "int32": "MEDIUMINT",
    "float32": "FLOAT",
}
_SRS_OF = "SELECT srs_id FROM gpkg_contents WHERE table_name = ?"
_LIST_TABLE = (
    "INSERT INTO gpkg_contents (table_name, identifier, data_type, srs_id, min_x, min_y, max_x, max_y) "
    "VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
)
_LIST_SHAPES = "INSERT INTO gpkg_geometry_columns VALUES (?, ?, ?, ?, 0, 0)"
_INSERT = "INSERT INTO {table} VALUES ({marks})"


def write_layers(layers: Mapping[str, pd.DataFrame], path: Path, progress: Progress) -> None:
    done, total = 0, sum(map(len, layers.values())) or 1

    def part_for(layer: pd.DataFrame) -> Progress:
        nonlocal done
        done += len(layer)
        return progress.part((done - len(layer)) / total, done / total)

    first_in: dict[Any, str] = {}  # the layer that brought each CRS
    plain = {}
    for name, layer in layers.items():
        like = first_in.setdefault(layer.crs, name) if isinstance(layer, gpd.GeoDataFrame) else None
        if like != name and path.exists() and _is_plain(layer):
            plain[name] = like
        else:
            _by_gdal(layer, name, path, part_for(layer))
    with tables.connect(path) as database:
        database.execute("BEGIN")
        for name, like in plain.items():
            _by_sql(layers[name], name, like, database, part_for(layers[name]))


def _is_plain(layer: pd.DataFrame) -> bool:
    if isinstance(layer, gpd.GeoDataFrame):
        shapes = _shapes(layer)
        is_odd = shapely.is_missing(shapes) | shapely.is_empty(shapes) | shapely.has_z(shapes)
        if len(layer) >= _INDEXED_ROWS or is_odd.any() or np.diff(shapely.get_type_id(shapes)).any():
            return False
    return all(
        column.dtype.name in _FIELD_TYPES
        and (column.dtype != object or pd.api.types.infer_dtype(column.dropna()) in ("string", "empty"))
        for column in _fields(layer).values()
    )


def _by_gdal(layer: pd.DataFrame, name: str, path: Path, progress: Progress) -> None:
    key, geometry = _own_columns(layer)
    options = {
        "FID": key,
        "GEOMETRY_NAME": geometry,
        "SPATIAL_INDEX": "YES" if len(layer) >= _INDEXED_ROWS else "NO",
    }
    shape = _geometry_type(layer, name) if isinstance(layer, gpd.GeoDataFrame) else None
    for start in range(0, max(len(layer), 1), _BATCH_ROWS):
        progress.advance(start / max(len(layer), 1))
        pyogrio.write_dataframe(
            layer.iloc[start : start + _BATCH_ROWS],
            path,
            name,
            "GPKG",
            geometry_type=shape,
            promote_to_multi=shape is not None and shape.startswith("Multi"),
            append=start > 0,
            layer_options=options,
        )


def _by_sql(
    layer: pd.DataFrame, name: str, like: str | None, database: sqlite3.Connection, progress: Progress
) -> None:
    """`like` is a layer of the file with the same CRS; None for a table with no shapes."""
    fields, (key, geometry) = _fields(layer), _own_columns(layer)
    declared = [f"{quoted(field)} {_FIELD_TYPES[column.dtype.name]}" for field, column in fields.items()]
    srs_id, bounds = 0, [None] * 4
    if like is not None:
        (srs_id,) = database.execute(_SRS_OF, [like]).fetchone()
        shape = (_geometry_type(layer, name) or "GEOMETRY").upper()
        declared.insert(0, f"{quoted(geometry)} {shape}")
        bounds = layer.total_bounds.tolist() if len(layer) else bounds
    declared.insert(0, f"{quoted(key)} INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL")
    database.execute(f"CREATE TABLE {quoted(name)} ({', '.join(declared)})")
    database.execute(_LIST_TABLE, [name, name, "attributes" if like is None else "features", srs_id, *bounds])
    if like is not None:
        database.execute(_LIST_SHAPES, [name, geometry, shape, srs_id])
    for start in range(0, len(layer), _BATCH_ROWS):
        progress.advance(start / len(layer))
        rows = slice(start, start + _BATCH_ROWS)
        shapes = [] if like is None else [_blobs(_shapes(layer)[rows], srs_id)]
        numbers = range(1, len(layer) + 1)[rows]
        values = [column.array[rows].to_numpy(object, na_value=None).tolist() for column in fields.values()]
        columns = [numbers, *shapes, *values]
        statement = _INSERT.format(table=quoted(name), marks=", ".join("?" * len(columns)))
        database.executemany(statement, zip(*columns, strict=True))


def _blobs(shapes: Geometries, srs_id: int) -> list[bytes]:
    """Each is "GP", the version, flags, the CRS, a box unless it is a point, and its WKB."""
    if shapes[0].geom_type == "Point":
        start, boxes = struct.pack("<2sBBi", b"GP", 0, 0b01, srs_id), [b""] * len(shapes)
    else:
        start = struct.pack("<2sBBi", b"GP", 0, 0b11, srs_id)
        corners = np.ascontiguousarray(shapely.bounds(shapes)[:, [0, 2, 1, 3]], "<f8")
        boxes = corners.view("V32").ravel().tolist()
    return [start + box + wkb for box, wkb in zip(boxes, shapely.to_wkb(shapes), strict=True)]


def _shapes(layer: gpd.GeoDataFrame) -> Geometries:
    return np.asarray(layer.geometry.array)


def _fields(layer: pd.DataFrame) -> dict[str, pd.Series]:
    geometry = layer.geometry.name if isinstance(layer, gpd.GeoDataFrame) else None
    return {str(name): column for name, column in pd.DataFrame(layer, copy=False).items() if name != geometry}


def _own_columns(layer: pd.DataFrame) -> tuple[str, str]:
    """For the row's key and its shape."""
    taken = {str(column).lower() for column in layer.columns}
    return _free_name("fid", taken), _free_name("geom", taken)


def _geometry_type(layer: gpd.GeoDataFrame, name: str) -> str | None:
    """Of the whole layer, since one batch may hold only some of its shapes."""
    kinds, firsts = np.unique(shapely.get_type_id(_shapes(layer)), return_index=True)
    shapes: set[str] = {shape.geom_type for shape in _shapes(layer)[firsts[kinds >= 0]]}
    if not shapes:
        return EMPTY_SHAPES.get(name)
    shapes -= {shape.removeprefix("Multi") for shape in shapes if shape.startswith("Multi")}
    return shapes.pop() if len(shapes) == 1 else "Unknown"


def _free_name(name: str, taken: Collection[str]) -> str:
    """GDAL would take a column called fid for the row's key, and merge rows that share a value."""
    return _free_name(f"{name}_", taken) if name in taken else name
