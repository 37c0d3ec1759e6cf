"""Reads each source of places, and joins them into one table that has each place once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner import limits
from cruise_planner.arrays import Bools, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import Places, RoadMap, place_table
from cruise_planner.sources.options import NO_FIELD, PlaceSource
from cruise_planner.sources.osm import is_osm_file, read_osm_places
from cruise_planner.sources.osm.reader import CREDIT
from cruise_planner.sources.places import amap, overture
from cruise_planner.sources.places.fields import read_categories, read_names, read_weights
from cruise_planner.sources.places.vocabulary import is_spread
from cruise_planner.sources.tables import is_table_file
from cruise_planner.sources.tables.cells import note_count, texts
from cruise_planner.sources.tables.columns import named_column, plain, require_column
from cruise_planner.sources.tables.coordinates import check_same_world
from cruise_planner.sources.tables.points import Points, datum_needed, place_layer
from cruise_planner.sources.tables.positions import Layer, open_layer

# A file's own row number, which QGIS shows as a field and GDAL does not.
_ROW_NUMBERS = frozenset({"fid", "ogcfid"})


@dataclass(frozen=True, eq=False)
class SourcePlaces:
    table: gpd.GeoDataFrame
    fields: pd.DataFrame  # the source's own, row for row
    notes: list[str]
    credit: str = ""


def read_places(sources: Sequence[PlaceSource], road_map: RoadMap, progress: Progress = UNWATCHED) -> Places:
    """The places of all sources, in the frame's metres; with no source, those that came with the roads."""
    if not sources:
        return road_map.places
    parts: list[SourcePlaces] = []
    for number, source in enumerate(sources):
        share = progress.part(number / len(sources), (number + 1) / len(sources))
        parts.append(read_source(source, road_map, share))
        if sum(len(part.table) for part in parts) > limits.MAX_PLACES:
            message = tr("With {file} there are more than the limit of {limit:,} places. Use fewer.")
            raise InputError(message.format(file=source.label, limit=limits.MAX_PLACES))
    filled = [part for part in parts if len(part.table)]
    if not filled:
        message = tr("No place with a position was found in {files}. Choose other places.")
        raise InputError(message.format(files=", ".join(source.label for source in sources)))
    for setting in ("weight_field", "category_field"):
        _check_field(sources, parts, setting)

    table = pd.concat([part.table for part in filled], ignore_index=True)
    progress.check()
    repeated = _repeats(table, filled, progress)
    notes = [
        tr("{file}: {note}").format(file=source.title or Path(source.label).name, note=note)
        for source, part in zip(sources, parts, strict=True)
        for note in part.notes
    ]
    note_count(notes, tr("Duplicate places skipped: {count}."), repeated.sum())
    note = tr("Shapes with a count, taken as evenly spread and counted by the part reached: {count}.")
    note_count(notes, note, is_spread(table).sum())
    credit = next((part.credit for part in filled if part.credit), "")
    return Places(table[~repeated].reset_index(drop=True), tuple(dict.fromkeys(notes)), credit)


def _check_field(sources: Sequence[PlaceSource], parts: list[SourcePlaces], setting: str) -> None:
    """A field that is named for several sources need only exist in one of them."""
    for name in dict.fromkeys(getattr(source, setting) for source in sources):
        named = [pair for pair in zip(sources, parts, strict=True) if getattr(pair[0], setting) == name]
        if name and not any(named_column(part.fields, name) for _, part in named):
            columns = dict.fromkeys(column for _, part in named for column in part.fields)
            require_column(columns, name, ", ".join(source.label for source, _ in named), setting=setting)


def _repeats(table: pd.DataFrame, parts: list[SourcePlaces], progress: Progress) -> Bools:
    """The same in shape and in every field. Rows with a weight add up, however alike they are."""
    geometries = table.geometry.to_numpy()
    corners = pd.Series(shapely.bounds(geometries)[:, :2] @ np.array([1, 1j]))
    may_repeat = corners.duplicated(keep=False).to_numpy() & table["weight"].isna().to_numpy()
    details, start = [], 0
    for part in parts:
        rows = np.flatnonzero(may_repeat[start : start + len(part.table)])
        cells = {"": shapely.to_wkb(shapely.normalize(geometries[start + rows]))}
        cells[" "] = table["category"].to_numpy(dtype=object)[start + rows]  # it may come from a file's name
        for column in part.fields:
            progress.check()
            if plain(column) not in _ROW_NUMBERS:
                key = column.casefold()
                cells[f"{key}#{len(cells)}" if key in cells else key] = texts(part.fields[column].iloc[rows])
        details.append(pd.DataFrame(cells, index=start + rows, dtype=object))
        start += len(part.table)
    repeated = np.zeros(len(table), dtype=bool)
    repeated[may_repeat] = pd.concat(details).fillna("").duplicated().to_numpy()
    return repeated


def read_source(source: PlaceSource, road_map: RoadMap, progress: Progress) -> SourcePlaces:
    notes: list[str] = []
    is_osm = source.path is not None and not is_table_file(source.path) and is_osm_file(source.path)
    frame, bounds = road_map.frame, road_map.roads.total_bounds
    if source.path is not None and is_osm:
        layer = _osm_layer(source.path, source.label, frame, notes, progress.part(0, 0.6))
    else:
        layer = open_layer(source, frame, notes, progress.part(0, 0.6))
    points = place_layer(layer, source, frame, bounds, notes, progress.part(0.6, 0.8))
    fields, geometries = _near_roads(points, notes)
    is_closed = overture.is_closed(fields)
    note_count(notes, tr("Places that have closed for good skipped: {count}."), is_closed.sum())
    fields, geometries = overture.flatten(fields[~is_closed]), geometries[~is_closed]
    if not len(fields):
        notes.append(tr("It holds no places."))
        return SourcePlaces(place_table(), fields, notes)

    types = amap.read_types(fields, in_china=points.in_china)
    if points.may_be_shifted and types is not None:
        raise datum_needed(source.label)

    progress.check()
    names = read_names(fields)
    progress.check()
    weights = read_weights(fields, source, notes, progress)
    keep = np.ones(len(fields), dtype=bool)
    if types is not None:
        whole = amap.find_wholes(fields, names, types, geometries, progress)
        geometries, keep = amap.join_parts(geometries, whole), whole == np.arange(len(whole))
        weights = np.bincount(whole, weights, len(whole))
        note_count(
            notes, tr("Gates, departments and repeats counted with their place: {count}."), (~keep).sum()
        )
        fixtures = keep & np.isin(types, [amap.FIXTURE, amap.INSIDE]) & np.isnan(weights)
        note_count(
            notes, tr("Car parks, bus stops, addresses and the like skipped: {count}."), fixtures.sum()
        )
        keep &= ~fixtures
    own_column = named_column(fields, source.category_field)
    if (
        types is None
        or source.category_field == NO_FIELD
        or (own_column and "code" not in own_column.lower())
    ):
        types = read_categories(fields, source, [] if is_osm else notes)
    progress.advance(1.0)
    table = place_table(geometries[keep], name=names[keep], category=types[keep], weight=weights[keep])
    return SourcePlaces(table, fields[keep], notes, CREDIT if is_osm else "")


def _osm_layer(path: Path, label: str, frame: Frame, notes: list[str], progress: Progress) -> Layer:
    check_same_world(LONLAT, frame, label)
    places = read_osm_places(path, frame, progress)
    notes += places.notes
    fields = pd.DataFrame(places.table[["name", "category"]])
    return Layer(fields, places.table.geometry.to_numpy(copy=True), frame.crs, datum="wgs84")


def _near_roads(points: Points, notes: list[str]) -> tuple[pd.DataFrame, Geometries]:
    note_count(notes, tr("Rows without a position skipped: {count}."), (~points.has_position).sum())
    is_far = points.has_position & ~points.is_near
    note_count(notes, tr("Places far outside the area of the roads skipped: {count}."), is_far.sum())
    geometries = points.shapes[points.is_near]
    invalid = ~shapely.is_valid(geometries)
    note_count(notes, tr("Invalid outlines repaired: {count}."), invalid.sum())
    geometries[invalid] = shapely.make_valid(geometries[invalid])
    return points.fields[points.is_near], geometries
