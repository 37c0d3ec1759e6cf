"""Where booked rides begin and end: from two pairs of columns, from points with one pair, or from lines."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import Source
from cruise_planner.sources.tables import Layout, find_column, is_blank, match_layout
from cruise_planner.sources.tables.cells import texts
from cruise_planner.sources.tables.columns import DEGREE_AXES, FROM, GRID_AXES, TO, joined
from cruise_planner.sources.tables.points import place_layer
from cruise_planner.sources.tables.positions import Layer, locate_rows, open_layer
from cruise_planner.sources.tables.times import parse_window

DROPOFF = (
    *("dropoff", "drop", "setdown", "alight", "alighting", "delivery", "arrival", "do"),
    *("下车", "下车点", "目的地", "ziel", "ausstieg", "arrivée", *TO, "2"),
)
_PICKUP = (
    *("pickup", "pick", "board", "boarding", "departure", "pu"),
    *("上车", "上车点", "出发地", "einstieg", "abholung", "départ", *FROM, "1"),
)
_IN_ONE_CELL = ("wkt", "geometry", "geom", "coordinates", "coords", "lonlat", "location", "经纬度", "坐标")
_PLACE_NAMES = ("address", "name", "place", "stop", "location", "地址", "地点")
_COORDINATES = re.compile(r"[a-z=\d; ]+\([-\d. ,]+\)|[(\[]?-?\d+[.,]\d+[,;， ]+-?\d+[.,]\d+[)\]]?", re.I)
_AXIS = re.compile(r"(?<![a-z])(?:lon|lng|lat|longitude|latitude)(?![a-z])|经度|纬度", re.I)


def _layouts(ends: tuple[str, ...]) -> list[Layout]:
    """Degrees, a grid, and both coordinates in one cell."""
    pairs: list[Layout] = [{"x": joined(ends, x), "y": joined(ends, y)} for x, y in (DEGREE_AXES, GRID_AXES)]
    return [*pairs, {"one": joined(ends, _IN_ONE_CELL)}, {"lat_first": joined(ends, ("latlon", "latlng"))}]


_PICKUP_LAYOUTS, _DROPOFF_LAYOUTS = _layouts(_PICKUP), _layouts(DROPOFF)


@dataclass(frozen=True, eq=False)
class RideEnds:
    """Every row of a source, in its order. Points are in the frame's metres, or None."""

    fields: pd.DataFrame  # without the coordinates
    pickups: Geometries
    has_pickup: Bools
    dropoffs: Geometries
    names_dropoff: Bools  # though it may be no position, such as half a pair or a geocoder's 0, 0


def read_ride_ends(source: Source, road_map: RoadMap, notes: list[str], progress: Progress) -> RideEnds:
    frame, bounds = road_map.frame, road_map.roads.total_bounds
    layer = open_layer(source, frame, notes, progress.part(0, 0.6), _PICKUP_LAYOUTS)
    starts = place_layer(layer, source, frame, bounds, notes, progress.part(0.6, 0.8))
    fields, pickups = layer.fields, shapely.point_on_surface(starts.shapes)
    dropoffs = np.full(len(fields), None, dtype=object)
    if columns := _dropoff_columns(fields, source.label):
        is_named = np.array([~is_blank(fields[name]) for name in columns.values()]).any(axis=0)
        ends = _dropoff_layer(layer, columns, source, frame, notes, progress)
        placed = place_layer(ends, source, frame, bounds, notes, progress.part(0.8, 1))
        fields, dropoffs = ends.fields, shapely.point_on_surface(placed.shapes)
        notes.append(tr("Drop-offs were read from: {fields}.").format(fields=", ".join(columns.values())))
    elif (is_named := shapely.get_dimensions(starts.shapes) == 1).any():
        lines = starts.shapes[is_named]
        pickups[is_named], dropoffs[is_named] = (
            shapely.get_point(shapely.get_geometry(lines, at), at) for at in (0, -1)
        )
        notes.append(tr("Each line was read as a ride from its first point to its last."))
    else:
        notes += _unused_dropoffs(fields, layer.is_table)
    return RideEnds(fields, pickups, starts.has_position, dropoffs, is_named)


def _dropoff_columns(fields: pd.DataFrame, label: str) -> dict[str, str] | None:
    pairs, cells = _DROPOFF_LAYOUTS[:2], _DROPOFF_LAYOUTS[2:]
    if match := match_layout(fields, pairs):
        return match[1]
    for pair in pairs:
        for axis, other in ("xy", "yx"):
            if half := find_column(fields, pair[axis]):
                message = tr(
                    '{file} has "{field}" but not the other coordinate of the drop-offs. Add it as '
                    '"{lacking}", or remove "{field}".'
                )
                raise InputError(message.format(file=label, field=half, lacking=pair[other][0]))
    # These may as well hold addresses.
    located = [name for name in fields if any(map(_COORDINATES.fullmatch, texts(fields[name])))]
    match = match_layout(located, [*cells, {"one": DROPOFF}])
    return match[1] if match else None


def _dropoff_layer(
    pickups: Layer,
    columns: dict[str, str],
    source: Source,
    frame: Frame,
    notes: list[str],
    progress: Progress,
) -> Layer:
    """In the CRS of the pickups, unless the columns' names say degrees."""
    is_degrees = match_layout(columns.values(), _DROPOFF_LAYOUTS[:1]) or "lat_first" in columns
    crs = LONLAT if is_degrees and not pickups.crs.is_geographic else pickups.crs
    own = {axis: [name] for axis, name in columns.items()}
    layer = locate_rows(pickups.fields, replace(source, crs=crs.to_wkt()), frame, notes, progress, own)
    return replace(layer, is_table=pickups.is_table, datum=pickups.datum)


def _unused_dropoffs(fields: pd.DataFrame, is_table: bool) -> list[str]:
    """Columns that seem to say where the riders go. A map layer's fields may repeat its own points."""
    own = (
        []
        if is_table
        else [*DEGREE_AXES[0], *DEGREE_AXES[1], *_PICKUP_LAYOUTS[0]["x"], *_PICKUP_LAYOUTS[0]["y"]]
    )
    places = [*DROPOFF, *joined(DROPOFF, _PLACE_NAMES)]
    unused = [
        name
        for name in fields
        if (_AXIS.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)) and not find_column([name], own))
        or (find_column([name], places) and any(t and not parse_window(t) for t in texts(fields[name])))
    ]
    note = tr("Not read as drop-offs: {fields}. Those need the columns dropoff_lon and dropoff_lat.")
    return [note.format(fields=", ".join(unused))] if unused else []
