"""What refuelling reads: a route, and stations with prices, either on the map or as a table in order."""

import re
import unicodedata
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner import limits
from cruise_planner.arrays import Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.options import Source, StationSource
from cruise_planner.sources.places.fields import read_names
from cruise_planner.sources.road_layers.vertices import line_parts, project_lines
from cruise_planner.sources.tables import Layout, find_column, is_table_file, parse_numbers, read_table
from cruise_planner.sources.tables.cells import Texts, texts
from cruise_planner.sources.tables.columns import require_column
from cruise_planner.sources.tables.layers import read_layer
from cruise_planner.sources.tables.points import place_layer
from cruise_planner.sources.tables.positions import numbered, open_layer
from cruise_planner.sources.tables.sums import find_sums

_PRICE = (
    *("price", "unit_price", "fuel_price", "price_per_l", "price_per_litre", "price_per_liter"),
    *("price_per_kwh", "价格", "单价", "油价", "电价", "preis", "prix", "precio", "prezzo", "preço"),
)
_USE = ("use", "use_to_next", "consumption", "消耗", "油耗", "电耗", "verbrauch")
_KM = ("km_to_next",)
_NAME = ("station", "station_name", "站名", "加油站", "充电站", "tankstelle")
_MONEY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₱฿]|[A-Z]{3}|元|zł|kr"
_CURRENCY = re.compile(rf"^(?:{_MONEY})\s*(?=\d)|(?<=\d)\s*(?:{_MONEY})(?:\s*/\s*\w+)?$")
_JOIN_M = 50.0  # a hand-drawn line's parts, and its two ends, may miss each other by this much


@dataclass(frozen=True, eq=False)
class RouteLine:
    route_id: int
    scheme: str
    line: shapely.LineString  # in the frame's metres; closed if it is a loop
    frame: Frame


@dataclass(frozen=True, eq=False)
class Stations:
    names: Texts
    prices: Floats  # NaN where there is none
    notes: tuple[str, ...]
    points: Geometries | None = None  # on the map: in the frame's metres, None where a row has no position
    legs: Floats | None = None  # in a table: from each row to the next
    legs_in_km: bool = False  # else they are uses


def read_route(source: Source, route_id: int | None, progress: Progress) -> RouteLine:
    """Routes go by the field `route_id` or, in a layer without it, are numbered from 1."""
    layer = _route_layer(source, progress)
    id_column, scheme_column = find_column(layer, ["route_id"]), find_column(layer, ["scheme"])
    ids = texts(layer[id_column] if id_column else pd.Series(range(1, len(layer) + 1)))
    rows = np.arange(len(layer)) if route_id is None else np.flatnonzero(ids == str(route_id))
    if len(layer) and len(set(ids[rows])) != 1:
        message = tr("{file} holds these routes: {ids}. Give the id of one.")
        listed = ", ".join(list(dict.fromkeys(ids))[:30])
        raise InputError(message.format(file=source.label, ids=listed), setting="route_id")
    parts = line_parts(layer.geometry.to_numpy()[rows], progress)[0]
    if not shapely.length(parts).sum():
        message = tr("{file} holds no line to drive. Choose a plan or a line layer.")
        raise InputError(message.format(file=source.label), setting="route")
    frame = project_lines(parts, layer.crs, source.label, progress)[0]
    line = _joined(frame.project(parts, layer.crs), source.label)
    scheme = texts(layer[scheme_column])[rows[0]] if scheme_column else ""
    return RouteLine(int(ids[rows[0]]) if ids[rows[0]].isdecimal() else 1, scheme, line, frame)


def read_stations(source: StationSource, route: RouteLine, limit: int, progress: Progress) -> Stations:
    notes: list[str] = []
    layer = open_layer(source, route.frame, notes, progress)
    _check_count(len(layer.fields), limit, source.label)
    # A list of the whole country's stations has few by the route.
    bounds = np.array(route.line.bounds)
    found = place_layer(layer, source, route.frame, bounds, notes, progress, one_near_is_enough=True)
    if not found.has_position.any():
        message = tr("No station with a position was found in {file}. Choose other stations.")
        raise InputError(message.format(file=source.label), setting="stations")
    points = shapely.centroid(found.shapes)
    return Stations(_names(found.fields), _prices(found.fields, source), tuple(notes), points=points)


def read_station_table(source: StationSource, limit: int, progress: Progress) -> Stations:
    """One row per station in driving order, with the use or the km from it to the next row, or to the end."""
    price = [source.price_field] if source.price_field else _PRICE
    # A price alone is enough of a header to say what else is missing.
    layouts: list[Layout] = [{"leg": _USE, "price": price}, {"leg": _KM, "price": price}, {"price": price}]
    if source.path is not None and is_table_file(source.path):
        table = read_table(
            source.path,
            expected=layouts,
            encoding=source.encoding,
            sheet=source.layer,
            limit=limit,
            progress=progress,
        )
    else:
        table = numbered(source.data) if isinstance(source.data, pd.DataFrame) else pd.DataFrame()
    column = find_column(table, _USE + _KM)
    if column is None:
        message = tr(
            "{file} is no table with the columns use and price. For stations on a map, give a route."
        )
        raise InputError(message.format(file=source.label), setting="route")
    _check_count(len(table), limit, source.label)
    legs = parse_numbers(table, column, source.label, minimum=0)
    prices = _prices(table, source)
    # A station called Total has a price of its own.
    adds_up = np.isclose(prices, np.nancumsum(prices) - prices, rtol=0.001) & (np.arange(len(table)) > 1)
    lacks_price = np.isnan(prices) | adds_up
    is_sum = find_sums(table, legs, _given_names(table), lacks_price, source.label)
    table, legs, prices = table[~is_sum], legs[~is_sum], prices[~is_sum]
    if np.isnan(legs[:-1]).any():
        message = tr(
            '{file}, line {line}: "{column}" is empty. Each row gives what it takes to get from its station '
            "to the next row's, and only the last may be empty."
        )
        line = table.index[np.isnan(legs).argmax()]
        raise InputError(message.format(file=source.label, line=line, column=column), setting="stations")
    if not np.nansum(legs):
        message = tr("{file} has no row with a use above 0. Choose another file.")
        raise InputError(message.format(file=source.label), setting="stations")
    note = tr('"{column}" was read as leading from each row to the next.').format(column=column)
    notes, in_km = (*table.attrs.get("notes", ()), note), find_column(table, _USE) is None
    return Stations(_names(table), prices, notes, legs=np.nan_to_num(legs), legs_in_km=in_km)


def _route_layer(source: Source, progress: Progress) -> gpd.GeoDataFrame:
    try:
        return read_layer(source, kind="lines", limit=limits.MAX_ROADS, progress=progress)
    except InputError as error:
        if error.setting != "layer" or source.layer:
            raise
        try:  # a plan has several line layers
            return _route_layer(replace(source, layer="routes"), progress)
        except InputError:
            raise error from None


def _joined(parts: Geometries, label: str) -> shapely.LineString:
    gaps_m = shapely.distance(shapely.get_point(parts[:-1], -1), shapely.get_point(parts[1:], 0))
    if (gaps_m > _JOIN_M).any():
        parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(parts), directed=True))
        if len(parts) > 1:
            message = tr(
                "The route in {file} is in pieces. Join them into one line, in the order of driving."
            )
            raise InputError(message.format(file=label), setting="route")
    xy = shapely.get_coordinates(parts)
    is_loop = np.hypot(*(xy[-1] - xy[0])) <= min(_JOIN_M, shapely.length(parts).sum() / 10)
    return shapely.remove_repeated_points(shapely.LineString([*xy, xy[0]] if is_loop else xy))


def _check_count(count: int, limit: int, label: str) -> None:
    if count > limit:
        message = tr("{file} has more than the limit of {limit:,} rows. Keep only those that you need.")
        raise InputError(message.format(file=label, limit=limit), setting="stations")


def _given_names(fields: pd.DataFrame) -> Texts:
    names, column = read_names(fields), find_column(fields, _NAME)
    return texts(fields[column]) if column and not any(names) else names


def _names(fields: pd.DataFrame) -> Texts:
    names, unnamed = _given_names(fields), tr("Station {number}")
    return np.array([name or unnamed.format(number=at + 1) for at, name in enumerate(names)], dtype=object)


def _prices(fields: pd.DataFrame, source: StationSource) -> Floats:
    name = source.price_field or find_column(fields, _PRICE) or "price"
    column = require_column(fields, name, source.label, setting="price_field")
    if not pd.api.types.is_numeric_dtype(fields[column]):
        cells = [unicodedata.normalize("NFKC", cell) for cell in texts(fields[column])]
        marks = {found[0].strip() for found in map(_CURRENCY.search, cells) if found}
        if len(marks) > 1:
            message = tr("{file} gives prices in several units: {units}. Convert them to one.")
            units = ", ".join(sorted(marks))
            raise InputError(message.format(file=source.label, units=units), setting="price_field")
        fields = fields.assign(**{column: [_CURRENCY.sub("", cell) for cell in cells]})
    return parse_numbers(fields, column, source.label, minimum=0, setting="price_field")
