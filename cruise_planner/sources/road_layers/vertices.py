"""A layer's geometries as plain lines in metres, all in one array of vertices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from pyproj import CRS, Transformer

from cruise_planner import limits
from cruise_planner.arrays import Bools, Floats, Geometries, Ints, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.tables.cells import batches
from cruise_planner.units import Unit, shown_units

_LINE_TYPES = (shapely.GeometryType.LINESTRING, shapely.GeometryType.LINEARRING)


def spot_keys(xy: Floats) -> Ints:
    """One integer for each distinct position, to the centimetre."""
    cm = np.round(xy * 100).astype(np.intp)
    return cm[:, 0] * 2**31 + cm[:, 1]


def distances(a: Floats, b: Floats) -> Floats:
    lengths: Floats = np.hypot(*(a - b).T)
    return lengths


def is_among(values: Ints, in_order: Ints) -> Bools:
    """As np.isin, without sorting again at each call."""
    return np.asarray(np.searchsorted(in_order, values, side="right") > np.searchsorted(in_order, values))


def is_first(groups: Ints) -> Bools:
    """Whether each entry starts a run of equal values."""
    first = np.ones(len(groups), dtype=bool)
    first[1:] = groups[1:] != groups[:-1]
    return first


@dataclass(frozen=True, eq=False)
class Vertices:
    """Sorted by line, then along it. Lines are numbered from 0 and each has a vertex or more."""

    xy: Floats
    line: Ints

    @classmethod
    def without_repeats(cls, xy: Floats, line: Ints) -> "Vertices":
        keep = is_first(line) | is_first(spot_keys(xy))
        return cls(xy[keep], line[keep])

    @cached_property
    def starts(self) -> Ints:
        return group_starts(self.line, int(self.line[-1]) + 1 if len(self.line) else 0)

    @property
    def first(self) -> Ints:
        return self.starts[:-1]

    @property
    def last(self) -> Ints:
        return self.starts[1:] - 1

    @cached_property
    def is_end(self) -> Bools:
        is_end = np.zeros(len(self.line), dtype=bool)
        is_end[self.first] = is_end[self.last] = True
        return is_end

    @cached_property
    def spot(self) -> Ints:
        """Equal for vertices at one position, and numbered from 0."""
        return np.unique(spot_keys(self.xy), return_inverse=True)[1]

    @cached_property
    def arms(self) -> Ints:
        """For each spot, how many ways lead away from it."""
        return np.bincount(self.spot) * 2 - np.bincount(self.spot, self.is_end).astype(np.intp)

    @cached_property
    def along_m(self) -> Floats:
        """Distance from the first line's start, rising through all lines."""
        steps = np.where(np.diff(self.line) > 0, 1.0, distances(self.xy[1:], self.xy[:-1]))
        return np.concatenate([[0.0], np.cumsum(steps)])

    def select(self, lines: Bools) -> "Vertices":
        keep = lines[self.line]
        return Vertices(self.xy[keep], (np.cumsum(lines) - 1)[self.line[keep]])

    def with_vertices(
        self, xy: Floats, line: Ints, along_m: Floats, *, moved: Floats | None = None
    ) -> "Vertices":
        """With new vertices in the lines' middles, and the old ones at `moved`, if given."""
        old = self.xy if moved is None else moved
        after = np.clip(np.searchsorted(self.along_m, along_m), self.first[line] + 1, self.last[line])
        order = np.lexsort((along_m, after))
        return Vertices.without_repeats(
            np.insert(old, after[order], xy[order], axis=0), np.insert(self.line, after[order], line[order])
        )

    def geometries(self, progress: Progress) -> Geometries:
        """None for a line that has shrunk to a point."""
        lines = np.full(len(self.first), None, dtype=object)
        has_length = self.last > self.first
        for batch in batches(len(lines), progress):
            own = np.arange(self.starts[batch.start], self.starts[batch.stop])
            own = own[has_length[self.line[own]]]
            if len(own):
                shapely.linestrings(self.xy[own], indices=self.line[own] - batch.start, out=lines[batch])
        return lines


def line_parts(geometries: Geometries, progress: Progress) -> tuple[Geometries, Ints, Bools]:
    """Each single line, the row that it came from, and which rows hold only points or areas."""
    parts, rows = geometries, np.arange(len(geometries))
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        found = [
            (*shapely.get_parts(parts[batch], return_index=True), rows[batch])
            for batch in batches(len(parts), progress)
        ]
        parts = np.concatenate([own for own, _, _ in found])
        rows = np.concatenate([own_rows[index] for _, index, own_rows in found])
    is_drawn = shapely.get_num_coordinates(parts) > 0
    is_line = is_drawn & np.isin(shapely.get_type_id(parts), _LINE_TYPES)
    is_other = np.zeros(len(geometries), dtype=bool)
    is_other[rows[is_drawn]] = True
    is_other[rows[is_line]] = False
    return parts[is_line], rows[is_line], is_other


def project_lines(lines: Geometries, crs: CRS, label: str, progress: Progress) -> tuple[Frame, Vertices]:
    xy = np.concatenate([shapely.get_coordinates(lines[batch]) for batch in batches(len(lines), progress)])
    line = np.repeat(np.arange(len(lines)), shapely.get_num_coordinates(lines))
    frame = Frame(crs, crs) if crs.is_engineering else _frame_around(xy[is_first(line)], crs, progress)
    xy = np.concatenate([frame.project_xy(xy[batch], crs) for batch in batches(len(xy), progress, 200_000)])
    is_lost = ~np.isfinite(xy).all(axis=1)
    if is_lost.any() or np.ptp(xy, axis=0).max() > limits.MAX_EXTENT_KM * 1000:
        message = tr(
            "The roads in {file} spread over more than the limit of {limit}. Clip them to the area "
            "of the plan, remove stray lines, or check the coordinate system."
        )
        raise InputError(
            message.format(file=label, limit=shown_units().text(limits.MAX_EXTENT_KM, Unit.KM, 0))
        )
    return frame, Vertices.without_repeats(xy, line)


def _frame_around(xy: Floats, crs: CRS, progress: Progress) -> Frame:
    to_lonlat = Transformer.from_crs(crs, LONLAT, always_xy=True)
    found = [to_lonlat.transform(*xy[batch].T) for batch in batches(len(xy), progress, 200_000)]
    lon, lat = np.nan_to_num(np.concatenate(found, axis=1), posinf=0, neginf=0)
    lon = lon[0] + (lon - lon[0] + 180) % 360 - 180  # in one piece across the date line
    centre_lon, centre_lat = (lon.min() + lon.max()) / 2, (lat.min() + lat.max()) / 2
    return Frame.centred_on((centre_lon + 180) % 360 - 180, float(np.clip(centre_lat, -90, 90)), crs)
