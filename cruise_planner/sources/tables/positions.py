"""Where the rows of a source lie: by their geometry, or from coordinate columns, a column of pairs or WKT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from cruise_planner import limits
from cruise_planner.arrays import Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.options import Datum, Source
from cruise_planner.sources.tables import (
    Layout,
    is_blank,
    is_table_file,
    match_layout,
    parse_numbers,
    read_table,
)
from cruise_planner.sources.tables.cells import batches
from cruise_planner.sources.tables.coordinates import checked_crs, stated_crs
from cruise_planner.sources.tables.layers import read_side_layer
from cruise_planner.sources.tables.sums import TOTAL

_LON = ("lon", "lng", "long", "longitude", "经度", "longitud", "längengrad", "lon_dd", "stop_lon")
_LAT = ("lat", "latitude", "纬度", "latitud", "breitengrad", "lat_dd", "stop_lat")
_X = ("x", "easting", "point_x", "x_coord", "coord_x", "x_coordinate", "x坐标", "location_x")
_Y = ("y", "northing", "point_y", "y_coord", "coord_y", "y_coordinate", "y坐标", "location_y")
_WKT = ("WKT", "geometry", "geom", "the_geom", "wkt_geom", "shape")
_PAIR = ("location", "coordinates", "lonlat", "lnglat", "经纬度", "坐标")
_PAIR_LAT_FIRST = ("latlon", "latlng", "latlong")
_DATUM_TAGS: dict[Datum, tuple[str, ...]] = {
    "wgs84": ("wgs84", "wgs"),
    "gcj02": ("gcj02", "gcj", "高德", "火星"),
    "bd09": ("bd09", "bd", "百度"),
}


@dataclass(frozen=True, eq=False)
class Layer:
    """A source's rows, indexed by line or by feature, before they are projected."""

    fields: pd.DataFrame
    geometries: Geometries
    crs: CRS
    is_table: bool = False
    datum: Datum | None = None  # where the names of its columns say so


def _tagged(names: tuple[str, ...], tags: tuple[str, ...]) -> list[str]:
    return [spelling for name in names for tag in tags for spelling in (f"{name}_{tag}", f"{tag}_{name}")]


_DATUM_LAYOUTS: list[Layout] = [
    {"x": _tagged((*_LON[:5], "x"), tags), "y": _tagged((*_LAT[:3], "y"), tags)}
    for tags in _DATUM_TAGS.values()
]
_DEGREES: Layout = {"x": _LON, "y": _LAT}
_GRID: Layout = {"x": _X, "y": _Y}
_ONE_COLUMN: list[Layout] = [{"one": _WKT}, {"one": _PAIR}, {"lat_first": _PAIR_LAT_FIRST}]
_PAIRS = [_DEGREES, _GRID, *_DATUM_LAYOUTS]
_LAYOUTS = [*_PAIRS, *_ONE_COLUMN]


def open_layer(
    source: Source, frame: Frame, notes: list[str], progress: Progress, more: Sequence[Layout] = ()
) -> Layer:
    """A table file, a DataFrame with coordinate columns, or any map layer.

    `more` are further names for the coordinates, for a table that has none of the usual pairs.
    """
    if source.path is not None and is_table_file(source.path):
        table = read_table(
            source.path,
            expected=[*_LAYOUTS, *more],
            encoding=source.encoding,
            sheet=source.layer,
            progress=progress.part(0, 0.6),
        )
        notes += table.attrs["notes"]
    elif type(source.data) is pd.DataFrame:
        table = numbered(source.data)
    else:
        table = read_side_layer(source, frame, kind="any", limit=limits.MAX_PLACES, progress=progress)
        notes += table.attrs["notes"]
        return Layer(numbered(table.drop(columns="geometry")), table.geometry.to_numpy(copy=True), table.crs)
    own = None if match_layout(table, _PAIRS) else match_layout(table, more)
    return locate_rows(table, source, frame, notes, progress, more[own[0]] if own else None)


def numbered(table: pd.DataFrame) -> pd.DataFrame:
    """With rows from 1, as messages name them."""
    return pd.DataFrame(table).rename(columns=str).set_axis(pd.RangeIndex(1, len(table) + 1))


def locate_rows(
    table: pd.DataFrame,
    source: Source,
    frame: Frame,
    notes: list[str],
    progress: Progress,
    own: Layout | None = None,
) -> Layer:
    """`own` names the columns of x and y, where they are none of the usual ones."""
    crs = stated_crs(source, None, frame.location_crs)
    layouts = (
        [*_DATUM_LAYOUTS, _DEGREES, _GRID, *_ONE_COLUMN] if crs.is_geographic else [_GRID, *_ONE_COLUMN[:1]]
    )
    layouts = [own] if own else layouts + _LAYOUTS
    match = match_layout(table, layouts)
    if match is None:
        raise InputError(tr("{file} holds no geometry. Choose a map layer.").format(file=source.label))
    layout, columns = layouts[match[0]], match[1]
    if frame.is_local_grid and not source.crs and layout in (_DEGREES, *_DATUM_LAYOUTS):
        crs = LONLAT
    column = columns.get("one") or columns.get("lat_first")
    if column and any(
        re.match(r"(SRID=\d+;)?[a-z ]+\(", str(cell), re.I) for cell in table[column].iloc[:1000]
    ):
        geometries = _from_wkt(table[column], source.label, progress)
    else:
        pairs = _split_pairs(table[column], source.label) if column else table[[columns["x"], columns["y"]]]
        xy = _coordinates(pairs, source.label, crs, progress)[:, :: -1 if "lat_first" in columns else 1]
        geometries = _points(xy, progress)
    datum = list(_DATUM_TAGS)[_DATUM_LAYOUTS.index(layout)] if layout in _DATUM_LAYOUTS else None
    layer = Layer(table.drop(columns=list(columns.values())), geometries, crs, is_table=True, datum=datum)
    progress.check()
    if crs.is_geographic:
        _clear_total(layer)
        _check_degrees(layer, source)
    return replace(layer, crs=checked_crs(crs, geometries, source.label, notes))


def _from_wkt(cells: pd.Series, label: str, progress: Progress) -> Geometries:
    blank = is_blank(cells)
    texts = np.array([re.sub(r"^SRID=\d+;", "", str(cell)) for cell in cells], dtype=object)
    geometries = np.full(len(cells), None, dtype=object)
    for batch in batches(len(cells), progress):
        geometries[batch] = shapely.force_2d(shapely.from_wkt(texts[batch], on_invalid="ignore"))
    if (broken := shapely.is_missing(geometries) & ~blank).any():
        row = int(broken.argmax())
        message = tr('{file}, line {line}: "{value}" is not a WKT geometry. Correct it or leave it empty.')
        raise InputError(message.format(file=label, line=cells.index[row], value=texts[row][:60]))
    return geometries


def _split_pairs(cells: pd.Series, label: str) -> pd.DataFrame:
    pairs = []
    for line, cell, blank in zip(cells.index, cells, is_blank(cells), strict=True):
        text = "," if blank else str(cell).strip("()[] ")
        parts = re.split(r"\s*;\s*|,?\s+", text)  # first the separators that leave decimal commas whole
        if len(parts) != 2 or not all(part.strip(",") == part for part in parts):
            parts = re.split(r"\s*[,，]\s*", text)
        if len(parts) != 2:
            message = tr(
                '{file}, line {line}: "{value}" in the column "{column}" is not a longitude and a latitude. '
                "Write it like 116.40,39.91, or add the columns lon and lat."
            )
            raise InputError(message.format(file=label, line=line, value=text[:60], column=cells.name))
        pairs.append(tuple(parts))
    return pd.DataFrame(
        pairs, index=cells.index, columns=[f"{cells.name} (x)", f"{cells.name} (y)"], dtype=object
    )


def _coordinates(pairs: pd.DataFrame, label: str, crs: CRS, progress: Progress) -> Floats:
    # A row with only one of the two is a caption, a total or a failed geocoding.
    filled = np.ones(len(pairs), dtype=bool)
    for column in pairs:
        progress.check()
        filled &= ~is_blank(pairs[column])
    xy = np.full((len(pairs), 2), np.nan)
    for axis, column in enumerate(pairs):
        xy[filled, axis] = parse_numbers(
            pairs[filled], column, label, below_thousand=crs.is_geographic, progress=progress
        )
    if not crs.is_engineering:
        xy[(xy == 0).all(axis=1)] = np.nan  # what geocoders write when they find nothing
    return xy


def _points(xy: Floats, progress: Progress) -> Geometries:
    points = np.full(len(xy), None, dtype=object)
    located = np.flatnonzero(np.isfinite(xy).all(axis=1))
    for batch in batches(len(located), progress):
        points[located[batch]] = shapely.points(xy[located[batch]])
    return points


def _clear_total(layer: Layer) -> None:
    """A last row of sums is no place, but a petrol station called Total is one."""
    corners = shapely.bounds(layer.geometries)[:, :2]
    located = np.flatnonzero(np.isfinite(corners).all(axis=1))
    if len(located) > 2 and any(TOTAL.fullmatch(str(cell)) for cell in layer.fields.iloc[located[-1]]):
        above, last = located[:-1], located[-1]
        if np.allclose(corners[last], corners[above].sum(axis=0), rtol=0.01):
            layer.geometries[last] = None


def _check_degrees(layer: Layer, source: Source) -> None:
    """A few impossible rows are typing errors; when most are, the table is in some other system."""
    x, y = shapely.bounds(layer.geometries)[:, :2].T
    impossible = (np.abs(x) > 360) | (np.abs(y) > 90)
    if not impossible.any():
        return
    row = int(impossible.argmax())
    where = {"file": source.label, "line": layer.fields.index[row], "x": x[row], "y": y[row]}
    if impossible.sum() * 2 <= np.isfinite(x).sum():
        message = tr("{file}, line {line}: {x:.10g}, {y:.10g} is not a longitude and a latitude. Correct it.")
        raise InputError(message.format(**where))
    if not source.crs and max(abs(x[row]), abs(y[row])) > 360:
        message = tr(
            "{file} and the roads do not overlap: the table has no coordinate system (CRS), and {x:.10g}, "
            "{y:.10g} on line {line} is not in degrees. Set the CRS of the places."
        )
        raise InputError(message.format(**where), setting="crs")
