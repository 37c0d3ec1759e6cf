"""Places as the pieces that a route reaches whole or not at all.

Most places are one piece. A count spread over a shape is cut into many, and a crowd at one spot shares one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats, Geometries, Ints, by_strips, expand_ranges, squares_of
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.places.vocabulary import is_spread
from cruise_planner.transit.demand.categories import KEY_PLACES, default_weights, key_place_kinds
from cruise_planner.transit.demand.periods import Period, period_factors

PIECE_M = 50.0
MOST_PIECES = 300_000  # past this, pieces grow
_LARGE_AREA_M2 = 10e6  # from here on, pieces are twice as wide
_CROWD, _CROWD_M = 32, 5.0  # more than so many in a square this wide share a piece
_CELLS_PER_BATCH = 2000
_PIECES_PER_TREE = 50_000

_Cut = tuple[Geometries, Ints, Floats]  # each piece's point, the shape that it is of, and its size


@dataclass(frozen=True, eq=False)
class Pieces:
    places: gpd.GeoDataFrame  # whole; a place's id in a plan is its row plus 1
    shapes: Geometries  # of the pieces, with neighbours next to each other
    shares: csr_array  # pieces by places
    _trees: dict[int, shapely.STRtree] = field(default_factory=dict)

    @classmethod
    def of(cls, places: gpd.GeoDataFrame, bounds: Floats, progress: Progress = UNWATCHED) -> "Pieces":
        shapes, shares = cut_into_pieces(places, bounds, progress)
        order = by_strips(shapely.bounds(shapes)[:, :2])
        return cls(places, shapes[order], shares[order].sorted_indices())

    def __len__(self) -> int:
        return len(self.shapes)

    def query(self, shapes: Geometries, reach_m: float | None = None) -> tuple[Ints, Ints]:
        """(shape, piece) for each pair within reach or, with none given, whose boxes meet. In order of shape.

        Each band of pieces gets a tree when it is first needed, as a route meets little of a large city.
        """
        margin_m, boxes, found = reach_m or 0, shapely.bounds(shapes), [np.empty((2, 0), np.intp)]
        for first, band in self._bands.items():
            if ((boxes[:, :2] <= band[2:] + margin_m) & (boxes[:, 2:] >= band[:2] - margin_m)).all(1).any():
                if first not in self._trees:
                    self._trees[first] = shapely.STRtree(self.shapes[first : first + _PIECES_PER_TREE])
                pairs = self._trees[first].query(shapes, None if reach_m is None else "dwithin", reach_m)
                found.append(pairs + np.array([[0], [first]]))
        shape, piece = np.hstack(found)
        order = np.argsort(shape, kind="stable")
        return shape[order], piece[order]

    @cached_property
    def _bands(self) -> dict[int, Floats]:
        """The bounds of each, by its first piece."""
        firsts = range(0, len(self), _PIECES_PER_TREE)
        return {at: shapely.total_bounds(self.shapes[at : at + _PIECES_PER_TREE]) for at in firsts}

    @cached_property
    def xy(self) -> Floats:
        """The middle of each piece."""
        points, is_wide = self.shapes.copy(), shapely.get_type_id(self.shapes) != shapely.GeometryType.POINT
        points[is_wide] = shapely.centroid(points[is_wide])
        return np.asarray(shapely.get_coordinates(points))

    @cached_property
    def kinds(self) -> np.ndarray:
        """Of each place: its key in KEY_PLACES, or an empty text."""
        return key_place_kinds(self.places)

    @cached_property
    def plain_weights(self) -> Floats:
        return self.weights(default_weights())

    def weights(self, by_category: Mapping[str, float], period: Period = "all-day") -> Floats:
        """Of each piece. A place's own weight comes before its category's."""
        category, names = pd.factorize(self.places["category"].to_numpy(dtype=object), use_na_sentinel=False)
        usual, factor = (
            np.array([values.get(str(name).lower(), 1.0) for name in names], dtype=float)
            for values in (by_category, period_factors(period))
        )
        own, weight = self.places["weight"].to_numpy(dtype=float), usual[category]
        np.copyto(weight, own, where=~np.isnan(own))
        weight *= factor[category]
        return np.asarray(self.shares @ weight)

    def near(self, shapes: Geometries, reach_m: float) -> Ints:
        return np.unique(self.query(shapes, reach_m)[1])

    def places_of(self, pieces: Ints) -> Ints:
        """The rows of the places that these pieces hold, wholly or in part."""
        return np.unique(self.shares[pieces].indices).astype(np.intp)

    def of_first_places(self, column: str, pieces: Ints) -> np.ndarray:
        """From a place that each of these pieces holds."""
        return np.asarray(
            self.places[column].array[self.shares.indices[self.shares.indptr[pieces]]], dtype=object
        )

    def count_key_places(self, places: Ints, suffix: str = "") -> dict[str, int]:
        return {key + suffix: int((self.kinds[places] == key).sum()) for key in KEY_PLACES}

    def most_by_place(self, values: Floats) -> Floats:
        """From a value for each piece, the highest of each place."""
        held, most = self.shares.tocoo(), np.full(len(self.places), np.nan)
        np.fmax.at(most, held.col, values[held.row])
        return most


def cut_into_pieces(
    places: gpd.GeoDataFrame, bounds: Floats, progress: Progress
) -> tuple[Geometries, csr_array]:
    """The pieces, and the share of each place (column) that each piece (row) holds.

    What lies outside `bounds` may be left out. The others' positions do not depend on the bounds.
    """
    shapes, spread = np.asarray(places.geometry.array), is_spread(places)
    points, owner, share = _cut(shapes[spread], bounds, progress)
    pieces = np.concatenate([shapes[~spread], points])
    place = np.concatenate([np.flatnonzero(~spread), np.flatnonzero(spread)[owner]])
    share = np.concatenate([np.ones((~spread).sum()), share])
    pooled = _pool(pieces, key_place_kinds(places)[place])
    is_kept = pooled == np.arange(len(pieces))
    piece = (np.cumsum(is_kept, dtype=np.int32) - 1)[pooled]
    return pieces[is_kept], csr_array((share, (piece, place.astype(np.int32))), (is_kept.sum(), len(places)))


def _pool(pieces: Geometries, kinds: np.ndarray) -> Ints:
    """The piece that stands for each. Key places keep to their kind, as stops are named for them."""
    boxes, pooled = shapely.bounds(pieces), np.arange(len(pieces))
    _, corner, count = np.unique(squares_of(boxes[:, :2], _CROWD_M), return_inverse=True, return_counts=True)
    own = np.flatnonzero(count[corner] > _CROWD)
    if len(own):
        crowds = pd.Series(own).groupby([*(boxes[own] // _CROWD_M).T, kinds[own]], sort=False)
        pooled[own] = np.where(crowds.transform("size") > _CROWD, crowds.transform("first"), own)
    return pooled


def _cut(shapes: Geometries, bounds: Floats, progress: Progress) -> _Cut:
    """With shares for sizes: by area, else by length, else point by point."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts, nested = shapely.get_parts(parts, return_index=True)
        owner = owner[nested]
    dimensions = shapely.get_dimensions(parts)
    size = np.choose(dimensions, [np.ones(len(parts)), shapely.length(parts), shapely.area(parts)])
    counts = (size > 0) & (dimensions == shapely.get_dimensions(shapes)[owner])
    total = np.bincount(owner[counts], size[counts], len(shapes))
    counts &= shapely.intersects(shapely.envelope(parts), shapely.box(*bounds))
    dots, lines, areas = (np.flatnonzero(counts & (dimensions == each)) for each in range(3))
    on_lines, line, length_m = _cut_lines(parts[lines])
    in_areas, area, area_m2 = _cut_areas(parts[areas], bounds, progress)
    owner = owner[np.concatenate([dots, lines[line], areas[area]])]
    sizes = np.concatenate([size[dots], length_m, area_m2])
    return np.concatenate([parts[dots], on_lines, in_areas]), owner, sizes / total[owner]


def _cut_lines(lines: Geometries) -> _Cut:
    length_m = shapely.length(lines)
    count = np.ceil(length_m / max(PIECE_M, length_m.sum() / MOST_PIECES)).astype(np.intp)
    line, at = expand_ranges(np.zeros_like(count), count)
    step_m = (length_m / count)[line]
    return shapely.line_interpolate_point(lines[line], (at + 0.5) * step_m), line, step_m


def _cut_areas(areas: Geometries, bounds: Floats, progress: Progress) -> _Cut:
    area, boxes = _cells(areas, bounds)
    points, area_m2 = np.empty(len(area), dtype=object), np.zeros(len(area))
    outlines = areas.copy()
    is_cut = np.bincount(area, minlength=len(areas)) > 1
    outlines[is_cut] = shapely.simplify(areas[is_cut], 1.0)
    shapely.prepare(outlines[is_cut])
    for start in range(0, len(area), _CELLS_PER_BATCH):
        progress.check()
        batch = slice(start, start + _CELLS_PER_BATCH)
        cells, outline = shapely.box(*boxes[batch].T), outlines[area[batch]]
        meets = shapely.intersects(outline, cells)
        on_edge = meets & ~shapely.contains_properly(outline, cells)
        cells[on_edge] = shapely.intersection(outline[on_edge], cells[on_edge])
        points[batch], area_m2[batch] = shapely.centroid(cells), shapely.area(cells) * meets
    area_m2 *= (shapely.area(areas) / shapely.area(outlines))[area]  # so that the shares add up to 1
    filled = area_m2 > 0
    return points[filled], area[filled], area_m2[filled]


def _cells(areas: Geometries, bounds: Floats) -> tuple[Ints, Floats]:
    """(area, box) for the cells within the bounds, of a grid that fits each area's own box."""
    corners = shapely.bounds(areas)
    origin, span = corners[:, :2], corners[:, 2:] - corners[:, :2]
    side_m = np.where(shapely.area(areas) < _LARGE_AREA_M2, PIECE_M, 2 * PIECE_M)[:, None]
    while True:
        count = np.maximum(np.round(span / side_m), 1)
        step = span / count
        first = np.clip(np.floor((bounds[:2] - origin) / step), 0, count).astype(np.intp)
        shape = np.clip(np.ceil((bounds[2:] - origin) / step), 0, count).astype(np.intp) - first
        cells = shape.prod(axis=1)
        if cells.sum() <= MOST_PIECES + len(areas):
            break
        side_m = 2 * side_m
    area, at = expand_ranges(np.zeros_like(cells), cells)
    corner = origin[area] + (first[area] + np.column_stack(np.divmod(at, shape[area, 1]))) * step[area]
    return area, np.hstack([corner, corner + step[area]])
