"""Any table or layer of places with fields, on the roads' plane. Says why when they miss the roads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS, Transformer

from cruise_planner.arrays import Bools, Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.options import Datum, Source
from cruise_planner.sources.tables.cells import batches
from cruise_planner.sources.tables.coordinates import check_same_world
from cruise_planner.sources.tables.datum import in_mainland_china, to_wgs84
from cruise_planner.sources.tables.positions import Layer, open_layer

_NEAR_ROADS_M = 3000  # from their bounding box; further than any walk plus any datum's shift


@dataclass(frozen=True, eq=False)
class Points:
    """Every row of a source, in its order. A map layer may also give lines and areas."""

    fields: pd.DataFrame  # indexed by line or by feature
    shapes: Geometries  # in the frame's metres; None where there is no position on that plane
    has_position: Bools
    is_near: Bools  # the area of the roads
    in_china: bool = False
    may_be_shifted: bool = False  # they are degrees in China, and nothing says of which datum


def read_points(source: Source, frame: Frame, bounds: Floats, notes: list[str], progress: Progress) -> Points:
    """`bounds` are those of the roads, in the frame's metres. What was assumed is added to `notes`."""
    layer = open_layer(source, frame, notes, progress.part(0, 0.75))
    return place_layer(layer, source, frame, bounds, notes, progress.part(0.75, 1))


def place_layer(
    layer: Layer,
    source: Source,
    frame: Frame,
    bounds: Floats,
    notes: list[str],
    progress: Progress,
    *,
    one_near_is_enough: bool = False,
) -> Points:
    """Uses the layer up: its geometries become the projected ones, so that a million are not held twice.

    The source's `datum`, if it has that setting, holds unless the layer states its own.
    """
    datum: Datum | None = getattr(source, "datum", None)
    check_same_world(layer.crs, frame, source.label)
    if layer.datum and datum not in (None, layer.datum):
        note = tr("It states its own datum, {datum}, which was used.")
        notes.append(note.format(datum=layer.datum.upper()))
    datum = layer.datum or datum
    shapes = layer.geometries
    has_position = np.isfinite(shapely.bounds(shapes)).all(axis=1)
    rows, is_near, shapes[~has_position] = np.flatnonzero(has_position), np.zeros_like(has_position), None
    if not len(rows):
        return Points(layer.fields, shapes, has_position, is_near)

    sample_xy = shapely.bounds(shapes[rows[:: 1 + len(rows) // 5000]])[:, :2]
    for batch in batches(len(rows), progress):
        progress.advance(batch.start / len(rows))
        projected = _project(shapes[rows[batch]], layer.crs, datum or "wgs84", frame)
        boxes = shapely.bounds(projected)
        is_finite = np.isfinite(boxes).all(axis=1)
        projected[~is_finite] = None
        shapes[rows[batch]], is_near[rows[batch]] = projected, is_finite & _is_near(boxes, bounds)
    if not (one_near_is_enough and is_near.any()):
        _check_overlap(sample_xy, layer.crs, is_near[has_position], frame, bounds, source.label)
    in_china = _lies_in_china(shapes[is_near], frame)
    may_be_shifted = in_china and datum is None and layer.crs.is_geographic
    if may_be_shifted and layer.is_table:
        raise datum_needed(source.label)
    if datum not in (None, "wgs84"):
        notes.append(tr("Positions were converted from {datum}.").format(datum=str(datum).upper()))
    return Points(layer.fields, shapes, has_position, is_near, in_china, may_be_shifted)


def datum_needed(label: str) -> InputError:
    message = tr(
        "{file} gives longitudes and latitudes in mainland China, where web maps are shifted by a few "
        "blocks. Set the datum: GCJ-02 if they come from Amap or Tencent, BD-09 if from Baidu, or WGS 84 "
        "if from GPS or OpenStreetMap."
    )
    return InputError(message.format(file=label), setting="datum")


def _project(geometries: Geometries, crs: CRS, datum: Datum, frame: Frame) -> Geometries:
    if datum == "wgs84" or frame.is_local_grid:
        return frame.project(geometries, crs)
    return frame.project(shapely.transform(geometries, lambda xy: _unshift(xy, crs, datum)), LONLAT)


def _unshift(xy: Floats, crs: CRS, datum: Datum) -> Floats:
    lon, lat = Transformer.from_crs(crs, LONLAT, always_xy=True).transform(xy[:, 0], xy[:, 1])
    return np.column_stack(to_wgs84(lon, lat, datum))


def _is_near(boxes: Floats, bounds: Floats) -> Bools:
    area = bounds + _NEAR_ROADS_M * np.array([-1, -1, 1, 1])
    near: Bools = ((boxes[:, :2] <= area[2:]) & (boxes[:, 2:] >= area[:2])).all(axis=1)
    return near


def _lies_in_china(geometries: Geometries, frame: Frame) -> bool:
    if frame.is_local_grid:
        return False
    sample = shapely.bounds(geometries[:: 1 + len(geometries) // 1000])[:, :2]
    lon, lat = frame.restore_xy(sample, LONLAT).T
    return bool(in_mainland_china(lon, lat).mean() >= 0.5)


def _check_overlap(xy: Floats, crs: CRS, near: Bools, frame: Frame, bounds: Floats, label: str) -> None:
    """`xy` are a sample, in `crs`. A few near the roads are enough, unless a swap brings far more."""
    if near.mean() >= 0.5:
        return

    def fits(other_xy: Floats, other_crs: CRS) -> bool:
        share = _is_near(np.tile(frame.project_xy(other_xy, other_crs), 2), bounds).mean()
        return bool(share > 10 * near.mean())

    setting = "crs"
    if fits(xy[:, ::-1], crs):
        cause = tr("Latitude and longitude, or x and y, seem to be swapped in one of them. Swap them back.")
    elif near.any():
        return
    elif crs.is_geographic and (fits(xy * [-1, 1], crs) or fits(xy * [1, -1], crs) or fits(-xy, crs)):
        cause = tr("A minus sign seems to be missing or wrong. West and south are negative.")
    elif crs.utm_zone and fits(xy, zone := _utm_zone(frame, bounds)):
        cause = tr(
            "The UTM zone of one of them is probably wrong: the places say {stated} but fit {fitting}."
        )
        cause = cause.format(stated=crs.utm_zone, fitting=zone.utm_zone)
    elif frame.source_crs.is_projected and fits(xy, frame.source_crs):
        cause = tr("The places fit the CRS of the roads, {crs}. Set that as their CRS.")
        cause = cause.format(crs=frame.source_crs.name)
    elif crs.is_projected or frame.source_crs.is_projected:
        cause = tr(
            "One of them may have a wrong CRS or UTM zone, or they are of different areas. Check both."
        )
    else:
        cause, setting = tr("They seem to be of different areas. Choose places in the area of the roads."), ""
    message = tr("{file} and the roads do not overlap: its places lie around {x:.8g}, {y:.8g}. {cause}")
    x, y = np.median(xy, axis=0)
    raise InputError(message.format(file=label, x=x, y=y, cause=cause), setting=setting or None)


def _utm_zone(frame: Frame, bounds: Floats) -> CRS:
    lon, lat = frame.location(shapely.box(*bounds).centroid)
    return CRS.from_epsg((32601 if lat >= 0 else 32701) + int((lon + 180) // 6) % 60)
