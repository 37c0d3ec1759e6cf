"""Counted trips: between pairs of points, or between zones as a list or a matrix."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from cruise_planner import limits
from cruise_planner.arrays import Bools, Floats, Geometries, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import (
    TripSource,
    ZoneSource,
)
from cruise_planner.sources.tables import Layout, is_table_file, match_layout, parse_numbers, read_table
from cruise_planner.sources.tables.cells import Texts, map_texts, note_count, texts
from cruise_planner.sources.tables.columns import (
    DEGREE_AXES,
    FROM,
    GRID_AXES,
    TO,
    choose_column,
    find_column,
    joined,
)
from cruise_planner.sources.tables.counts import named_notes, read_counts
from cruise_planner.sources.tables.layers import read_fields, read_side_layer
from cruise_planner.sources.tables.points import Points, place_layer, read_points
from cruise_planner.sources.tables.positions import Layer, locate_rows, numbered
from cruise_planner.sources.tables.sums import TOTAL

MAX_MATRIX_ZONES = math.isqrt(limits.MAX_TRIP_PAIRS)

_ZONE = (
    *("zone", "zone_id", "zone_no", "zone_code", "taz", "taz_id", "geoid", "geo_code", "zona", "小区"),
    *("交通小区", "小区编号", "code"),
)
_TRIPS = (
    *("trips", "daily_trips", "trip_count", "total_trips", "n_trips", "journeys", "flow", "volume", "demand"),
    *(
        "all",
        "all_modes",
        "passengers",
        "s000",
        "出行量",
        "od量",
        "客流量",
        "wege",
        "fahrten",
        "viagens",
        "viajes",
    ),
)
_EXAMPLES = 5


_PAIRS: list[Layout] = [
    {
        f"{end}_{axis}": joined(names, words)
        for end, names in (("from", FROM), ("to", TO))
        for axis, words in (("x", xs), ("y", ys))
    }
    for xs, ys in (DEGREE_AXES, GRID_AXES)
]
_ZONE_WORDS = ("zone", "id", "taz", "zone_id", "code", "zona", "小区")
_BETWEEN_ZONES: Layout = {
    "from": ("origin", *joined(FROM, _ZONE_WORDS), *FROM, "geo_code1", "h_geocode"),
    "to": ("destination", *joined(TO, _ZONE_WORDS), *TO, "geo_code2", "w_geocode"),
}


@dataclass(frozen=True, eq=False)
class TripTable:
    """A day's trips between ends, which are zones or exact spots."""

    shapes: Geometries  # in the frame's metres
    end: Ints  # of each shape: a zone may have several
    origin: Ints
    destination: Ints
    trips: Floats
    has_zones: bool
    notes: tuple[str, ...]


def read_trips(
    source: TripSource, zones: ZoneSource | None, road_map: RoadMap, progress: Progress = UNWATCHED
) -> TripTable:
    if zones is None:
        table = _between_spots(source, road_map, progress)
    else:
        table = _between_zones(source, zones, road_map, progress)
    if not table.trips.any():
        raise InputError(tr("{file} holds no trips. Choose another file or field.").format(file=source.label))
    return table


def _between_spots(source: TripSource, road_map: RoadMap, progress: Progress) -> TripTable:
    notes: list[str] = []
    frame, bounds = road_map.frame, road_map.roads.total_bounds
    table = _open(source, [*_PAIRS, _BETWEEN_ZONES], _any_matrix, notes, progress.part(0, 0.4))
    if match := match_layout(table, _PAIRS):
        columns = [{axis: match[1][f"{end}_{axis}"] for axis in "xy"} for end in ("from", "to")]
        layers = [
            locate_rows(table, source, frame, notes, progress, {axis: [name] for axis, name in end.items()})
            for end in columns
        ]
        table = table.drop(columns=list(match[1].values()))
    else:
        layers = _line_ends(source, table, road_map)
    start, end = (place_layer(layer, source, frame, bounds, notes, progress.part(0.4, 1)) for layer in layers)
    is_placed = ~shapely.is_missing(start.shapes) & ~shapely.is_missing(end.shapes)
    note_count(notes, tr("Rows without a position skipped: {count}."), (~is_placed).sum())
    trips = _counts(table, source, is_placed, notes)
    ends = np.arange(2 * len(trips))
    shapes = np.concatenate([start.shapes[is_placed], end.shapes[is_placed]])
    origin, destination = ends.reshape(2, -1)
    return TripTable(shapes, ends, origin, destination, trips, False, named_notes(source, notes))


def _line_ends(source: TripSource, table: pd.DataFrame, road_map: RoadMap) -> list[Layer]:
    """Of desire lines, each drawn from its origin to its destination."""
    if "geometry" in table:
        lines = read_side_layer(source, road_map.frame, kind="any", limit=limits.MAX_TRIP_PAIRS)
        shapes = lines.geometry.to_numpy()
        if (shapely.get_dimensions(shapes) == 1).any():
            return [
                Layer(table, shapely.get_point(shapely.get_geometry(shapes, at), at), lines.crs)
                for at in (0, -1)
            ]
    message = tr(
        "{file} does not say where its trips start and end. Add the zones, or the columns from_lon, "
        "from_lat, to_lon and to_lat."
    )
    raise InputError(message.format(file=source.label))


def _between_zones(source: TripSource, zones: ZoneSource, road_map: RoadMap, progress: Progress) -> TripTable:
    notes: list[str] = []
    zone_notes: list[str] = []
    points = read_points(
        zones, road_map.frame, road_map.roads.total_bounds, zone_notes, progress.part(0, 0.2)
    )
    named = choose_column(points.fields, zones, "id_field")
    ids = {name: _keys(points.fields[name]) for name in ([named] if named else points.fields)}
    known = set().union(*ids.values()) - {""}

    def heads_matrix(cells: list[str]) -> bool:
        heads = [_key(cell) for cell in cells[1:] if cell]
        return _any_matrix(cells) and 2 * len(known.intersection(heads)) > len(heads)

    table = _open(source, [_BETWEEN_ZONES, *_PAIRS], heads_matrix, notes, progress.part(0.2, 0.7))
    if match := match_layout(table, [_BETWEEN_ZONES]):
        ends = np.array([_keys(table[name]) for name in match[1].values()])
        is_sum = _says_total(ends, known).any(axis=0) | (ends == "").all(axis=0)
        note_count(notes, tr("Rows of totals skipped: {count}."), is_sum.sum())
        trips = _counts(table.drop(columns=list(match[1].values())), source, ~is_sum, notes)
        ends = ends[:, ~is_sum]
    elif match_layout(table, _PAIRS):
        message = tr("{file} gives the positions of its trips and names no zones. Leave the zones out.")
        raise InputError(message.format(file=source.label))
    elif heads_matrix(list(table.columns)):
        ends, trips = _from_matrix(table, source, known, notes, progress.part(0.7, 1))
    else:
        message = tr(
            "{file} has neither the columns origin and destination nor, as a matrix would, the zones of "
            "{zones} in its first row. Rename its columns."
        )
        raise InputError(message.format(file=source.label, zones=zones.label))

    codes, used = pd.factorize(ends.ravel())
    zone_of_row = pd.Index(used).get_indexer(_zone_ids(ids, used, points, zones, zone_notes))
    is_placed = ~shapely.is_missing(points.shapes)
    unknown = np.setdiff1d(np.arange(len(used)), zone_of_row[is_placed])
    if len(unknown):
        message = tr(
            "{file} names zones that {zones} lacks or gives no position: {names} ({count} in all). Add them, "
            "remove their trips, or choose another field of the zones."
        )
        names = ", ".join(f'"{name}"' for name in used[unknown[:_EXAMPLES]])
        raise InputError(
            message.format(file=source.label, zones=zones.label, names=names, count=len(unknown))
        )
    # A zone with no trips keeps its ground all the same.
    zone_of_row[zone_of_row < 0] = len(used)
    shapes, (origin, destination) = shapely.make_valid(points.shapes[is_placed]), codes.reshape(2, -1)
    all_notes = named_notes(source, notes) + named_notes(zones, zone_notes)
    return TripTable(shapes, zone_of_row[is_placed], origin, destination, trips, True, all_notes)


def _open(
    source: TripSource,
    layouts: list[Layout],
    heads_matrix: Callable[[list[str]], bool],
    notes: list[str],
    progress: Progress,
) -> pd.DataFrame:
    def is_header(cells: list[str]) -> bool:
        if (is_matrix := heads_matrix(cells)) and sum(
            map(bool, cells)
        ) > MAX_MATRIX_ZONES + 2:  # with corner and total
            message = tr("{file} has more than the limit of {limit:,} zones. Keep only those of the area.")
            raise InputError(message.format(file=source.label, limit=MAX_MATRIX_ZONES))
        return is_matrix

    if source.path is None or not is_table_file(source.path):
        table = read_fields(source, limits.MAX_TRIP_PAIRS, progress)
        has_origins_as_index = table.index.name or set(table.index) == set(table.columns)
        return numbered(table.reset_index() if has_origins_as_index else table)
    table = read_table(
        source.path,
        expected=layouts,
        or_header=is_header,
        encoding=source.encoding,
        sheet=source.layer,
        limit=limits.MAX_TRIP_PAIRS,
        progress=progress,
    )
    notes += table.attrs["notes"]
    return table


def _any_matrix(cells: list[str]) -> bool:
    return sum(map(bool, cells[1:])) > 1


def _counts(table: pd.DataFrame, source: TripSource, rows: Bools, notes: list[str]) -> Floats:
    counts = read_counts(table, source, _TRIPS, rows, notes)
    if counts is None:
        notes.append(tr("With no trips field, each row counts as one trip."))
        return np.ones(rows.sum())
    return counts[rows]


def _from_matrix(
    table: pd.DataFrame, source: TripSource, known: set[str], notes: list[str], progress: Progress
) -> tuple[Texts, Floats]:
    """The two zones of each filled cell, and its trips."""
    if source.count_field:
        message = tr("{file} is a matrix, which has no trips field. Clear that setting.")
        raise InputError(message.format(file=source.label))
    origins, heads = _keys(table.iloc[:, 0]), _keys(pd.Series(table.columns[1:]))
    rows = ~_says_total(origins, known) & (table.iloc[:, 1:] != "").any(axis=1).to_numpy()
    columns = ~_says_total(heads, known)
    if len(set(origins[rows])) < rows.sum():
        message = tr("{file} is a matrix whose first column does not name each zone once. Correct it.")
        raise InputError(message.format(file=source.label))
    body = table[rows]
    cells = np.zeros((rows.sum(), columns.sum()))
    for at, name in enumerate(table.columns[1:][columns]):
        progress.advance(at / len(heads))
        cells[:, at] = parse_numbers(body, name, source.label, minimum=0)
    note = tr("{count:,.0f} in all were read as a matrix, with the origins in its rows.")
    notes.append(note.format(count=np.nansum(cells)))
    origin, destination = np.nonzero(cells > 0)
    return np.array([origins[rows][origin], heads[columns][destination]]), cells[origin, destination]


def _zone_ids(
    ids: dict[str, Texts], used: Texts, points: Points, zones: ZoneSource, notes: list[str]
) -> Texts:
    """From the field that has the most of the zones that the trips name."""
    found = {name: len(set(used).intersection(keys)) for name, keys in ids.items()}
    best = [name for name in ids if found[name] == max(found.values())]
    column = find_column(best, _ZONE) or next(iter(best), None)
    is_doubtful = not find_column(best, _ZONE) and any((ids[name] != ids[best[0]]).any() for name in best)
    if column is None or (is_doubtful and found[column]):
        message = tr("{file}: choose the field that holds the zones' numbers from: {fields}.")
        raise InputError(message.format(file=zones.label, fields=", ".join(points.fields)))
    notes.append(tr('Zones were matched by "{field}".').format(field=column))
    return ids[column]


def _keys(cells: pd.Series) -> Texts:
    return map_texts(texts(cells), _key)


def _key(name: str) -> str:
    """Spreadsheets turn the zone 007 into 7, and databases into 7.0."""
    name = unicodedata.normalize("NFKC", name)
    number = re.fullmatch(r"'?0*(\d+)(?:[.,](?!000$)0+)?", name)  # 7.000 may be 7000
    return number[1] if number else name.casefold()


def _says_total(keys: Texts, known: set[str]) -> Bools:
    totals = [key for key in pd.unique(keys.ravel()) if key not in known and TOTAL.fullmatch(key)]
    return np.asarray(pd.Series(keys.ravel()).isin(totals)).reshape(keys.shape)
