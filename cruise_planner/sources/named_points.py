"""Points with ids, from a layer or a table."""

import re

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import PointSource
from cruise_planner.sources.tables.cells import Texts, column_texts
from cruise_planner.sources.tables.columns import choose_column
from cruise_planner.sources.tables.layers import check_count
from cruise_planner.sources.tables.points import read_points
from cruise_planner.sources.tables.times import row_name

_IDS = ("id", "point_id", "zone_id", "zone", "taz", "geoid", "code", "ref", "编号", "代码")
_NAMES = ("name", "名称", "nom", "nombre", "nome", "fid", "objectid")
_MOST_LISTED = 10


def read_named_points(
    source: PointSource, road_map: RoadMap, limit: int, notes: list[str], progress: Progress
) -> tuple[Texts, Floats]:
    """The ids and positions of those by the roads. An area or a line stands for a point on it."""
    points = read_points(source, road_map.frame, road_map.roads.total_bounds, notes, progress)
    table, located = points.fields, points.has_position
    if not located.any():
        message = tr("{file} holds no point with a position. Choose another file.")
        raise InputError(message.format(file=source.label), setting="points")
    check_count(source, int(points.is_near.sum()), limit)
    like_ids = [name for name in table if re.search(r"(?i)[ _]id$|^id[ _]", str(name))]
    if column := choose_column(table, source, "id_field", (*_IDS, *like_ids, *_NAMES)):
        ids = column_texts(table, column)
        notes.append(tr('The ids are those of the field "{field}".').format(field=column))
    else:
        ids = np.arange(1, len(table) + 1).astype(str).astype(object)
        notes.append(tr("With no id field, the points are numbered from 1 in their order."))
    is_unclear = np.zeros(len(table), dtype=bool)
    is_unclear[located] = (ids[located] == "") | pd.Index(ids[located]).duplicated()
    if is_unclear.any():
        message = tr(
            '{file}, {row}: "{column}" is blank or repeats an id. Correct it, or choose another id field.'
        )
        text = message.format(file=source.label, row=row_name(table, int(is_unclear.argmax())), column=column)
        raise InputError(text, setting="id_field")
    note = tr("Points with no position, or far from the roads, are left out ({count}): {ids}.")
    notes += listing(note, ids[~points.is_near & (ids != "")])
    return ids[points.is_near], shapely.get_coordinates(_middles(points.shapes[points.is_near]))


def listing(note: str, ids: Texts) -> list[str]:
    """The note with the ids' count and the first of them, if there are any."""
    listed = ", ".join([*ids[:_MOST_LISTED], *["…"] * (len(ids) > _MOST_LISTED)])
    return [note.format(count=len(ids), ids=listed)] if len(ids) else []


def _middles(shapes: Geometries) -> Geometries:
    centres = shapely.centroid(shapes)
    return np.asarray(
        np.where(shapely.intersects(shapes, centres), centres, shapely.point_on_surface(shapes))
    )
