"""Bus lines from a line layer, a GTFS feed or the bus relations of an OpenStreetMap file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyogrio
import shapely
from pyogrio.errors import DataSourceError

from cruise_planner import limits
from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, BusLine, join_parts, no_overlap, pick_lines
from cruise_planner.sources.bus_lines.osm import read_osm_lines
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.gtfs.feed import Feed, read_feed
from cruise_planner.sources.gtfs.files import is_feed
from cruise_planner.sources.gtfs.timetable import ServiceDay
from cruise_planner.sources.options import Source
from cruise_planner.sources.osm import is_osm_file
from cruise_planner.sources.tables import find_column
from cruise_planner.sources.tables.cells import texts
from cruise_planner.sources.tables.coordinates import check_same_world
from cruise_planner.sources.tables.layers import read_side_layer

_NAME_FIELDS = ("name", "route_name", "line_name", "route_long_name", "线路名称", "名称", "scheme")
_KEY_FIELDS = ("ref", "route_short_name", "route", "line", "线路", "route_id", "line_id", "shape_id", "id")
# The layers of a plan's GeoPackage, and of a GPX file, that hold whole lines.
_USUAL_LAYERS = ("routes", "tracks")


def read_feed_of(source: Source, frame: Frame, progress: Progress = UNWATCHED) -> Feed | None:
    """None where the source is no GTFS feed."""
    if source.path is None or not is_feed(source.path):
        return None
    check_same_world(LONLAT, frame, source.label)
    return read_feed(source.path, source.encoding, frame, progress)


def running_lines(lines: Sequence[BusLine], day: ServiceDay, source: Source) -> list[BusLine]:
    """Those of a feed's lines that the source's `layer` picks and that run on the day. There may be none."""
    lines = pick_lines(lines, source)
    running = [line for line in lines if line.runs and line.line.length > 0]
    if source.layer and (idle := {line.keys[0] for line in lines} - {line.keys[0] for line in running}):
        message = tr("{file}: line {name} does not run on {date}. Choose another date.")
        raise InputError(message.format(file=source.label, name=min(idle), date=day.date), setting="date")
    return running


def read_bus_lines(source: Source, frame: Frame, progress: Progress = UNWATCHED) -> list[BusLine]:
    """The source's `layer` is a layer of the file if it has one of that name, and else picks lines."""
    path = source.path
    if path is not None and path.is_file() and is_osm_file(path):
        check_same_world(LONLAT, frame, source.label)
        lines = read_osm_lines(path, frame, progress, source.layer)
    else:
        layer, picked = _layer_and_pick(source)
        lines = _drawn_lines(replace(source, layer=layer), frame, progress)
        source = replace(source, layer=picked)
    lines = [line for line in lines if line.line.length > 0]
    if not lines:
        message = tr(
            "{file} holds no bus line. Choose a line layer, a GTFS feed, or an OSM file with bus routes."
        )
        raise InputError(message.format(file=source.label))
    return pick_lines(lines, source)


def lines_in_area(lines: Sequence[BusLine], bounds: Floats, source: Source) -> list[BusLine]:
    """Those that touch the box around the roads. Refuses a source with none."""
    area = shapely.box(*bounds)
    inside = [line for line in lines if area.dwithin(line.line, OFF_ROAD_STOP_M)]
    if not inside:
        raise no_overlap(source.label)
    return inside


def _layer_and_pick(source: Source) -> tuple[str | None, str | None]:
    try:
        names = [str(name) for name, _ in pyogrio.list_layers(source.path)] if source.path else []
    except DataSourceError:
        names = []  # `read_layer` says what is wrong
    if source.layer and source.layer.strip().casefold() in map(str.casefold, names):
        return source.layer, None
    usual = (name for name in _USUAL_LAYERS if name in names)
    layer = next((name for name in usual if pyogrio.read_info(source.path, layer=name)["features"]), None)
    if layer is None and len(names) > 1:
        return source.layer, None
    return layer, source.layer


def _drawn_lines(source: Source, frame: Frame, progress: Progress) -> list[BusLine]:
    layer = read_side_layer(
        source, frame, kind="lines", limit=limits.MAX_ROADS, progress=progress.part(0, 0.5)
    )
    names, keys = (_texts(layer, fields) for fields in (_NAME_FIELDS, _KEY_FIELDS))
    lines, skipped = [], 0
    for row, geometry in enumerate(frame.project(layer.geometry.to_numpy(), layer.crs)):
        progress.advance(0.5 + 0.5 * row / len(layer))
        shapes = [part for part in shapely.get_parts(geometry) if shapely.get_dimensions(part) == 1]
        parts = [shapely.get_coordinates(shape) for shape in shapes if 0 < shape.length < np.inf]
        name = next(iter(names[row] + keys[row]), tr("Line {number}").format(number=row + 1))
        if parts:
            lines += join_parts(BusLine(name, shapely.LineString(), keys=(*keys[row], *names[row])), parts)
        skipped += not parts
    notes = layer.attrs["notes"]
    if skipped:
        note = tr("{file}: features skipped as they hold no line: {count}.")
        notes = (*notes, note.format(file=source.label, count=skipped))
    return [replace(line, notes=(*notes, *line.notes)) for line in lines]


def _texts(layer: pd.DataFrame, fields: Sequence[str]) -> list[list[str]]:
    """Each row's values in those fields, without the blanks."""
    columns = [column for field in fields if (column := find_column(layer.columns, [field]))]
    cells = [texts(layer[column]) for column in columns]
    return [[own[row] for own in cells if own[row]] for row in range(len(layer))]
