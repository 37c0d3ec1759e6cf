"""Destinations and bus stops as points and areas, each once."""

from itertools import pairwise

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Geometries, Ints, group_starts
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import Places, place_table
from cruise_planner.sources.osm.elements import Elements, Key, Shapes
from cruise_planner.sources.osm.place_tags import Label
from cruise_planner.sources.tables.cells import note_count

# A stop is often mapped up to three times: its pole, its platform and where the bus halts.
_SAME_STOP_M = 30.0
# A place's node is often its door, on the outline, and coordinates are rounded.
_SAME_PLACE_M = 0.05
# Where only an area's centre is known, a namesake this near is taken to lie inside it.
_SAME_SITE_M = 100.0


def build_places(elements: Elements, shapes: Shapes, frame: Frame, progress: Progress) -> Places:
    keys = sorted(elements.places)
    labels = [elements.places[key] for key in keys]
    geometries = locate(keys, elements, shapes, frame, progress)
    unlocated = shapely.is_missing(geometries)
    is_centre = np.array([key in elements.centres for key in keys], bool) & (shapely.area(geometries) == 0)
    repeated = _repeated(geometries, labels, is_centre)
    notes: list[str] = []
    note_count(notes, tr("Places skipped for lack of a position: {count}."), unlocated.sum())
    note_count(notes, tr("Places mapped twice and counted once: {count}."), repeated.sum())
    return Places(_table(geometries, labels, ~unlocated & ~repeated), tuple(notes))


def build_stops(elements: Elements, shapes: Shapes, frame: Frame, progress: Progress) -> gpd.GeoDataFrame:
    keys = sorted(elements.stops)
    labels = [elements.stops[key] for key in keys]
    geometries = locate(keys, elements, shapes, frame, progress)
    keep = ~shapely.is_missing(geometries)
    # Poles rank before platforms drawn as ways, and those before halting positions.
    rank = np.array(
        [2 if elements.stops[key].kind == "stop_position" else key[0] != "n" for key in keys], int
    )
    stop, other = shapely.STRtree(geometries).query(geometries, "dwithin", _SAME_STOP_M)
    keep[stop[rank[other] < rank[stop]]] = False
    return _table(shapely.centroid(geometries), labels, keep)


def _table(geometries: Geometries, labels: list[Label], keep: Bools) -> gpd.GeoDataFrame:
    kept = [labels[row] for row in np.flatnonzero(keep)]
    if not kept:
        return place_table()
    names, categories = [label.name for label in kept], [label.category for label in kept]
    return place_table(geometries[keep], name=names, category=categories)


def locate(
    keys: list[Key], elements: Elements, shapes: Shapes, frame: Frame, progress: Progress
) -> Geometries:
    """None where the file holds neither a node of the element nor its centre."""
    geometries = np.full(len(keys), None, dtype=object)
    node_rows = np.array([row for row, (kind, _) in enumerate(keys) if kind == "n"], dtype=np.intp)
    xy = frame.project_xy(shapes.lonlat([keys[row][1] for row in node_rows]), LONLAT)
    located = np.isfinite(xy).all(axis=1)
    geometries[node_rows[located]] = shapely.points(xy[located])

    outlines = {
        row: [ref] if kind == "w" else elements.outlines[ref]
        for row, (kind, ref) in enumerate(keys)
        if kind != "n"
    }
    ways = [way for outline in outlines.values() for way in outline]
    owner, nodes = shapes.nodes(ways)
    xy = frame.project_xy(shapes.lonlat(nodes), LONLAT)
    starts, at = group_starts(owner, len(ways)), 0
    polygons = _simple_polygons(xy, owner, starts)
    for row, outline in outlines.items():
        if len(outline) == 1 and polygons[at] is not None:
            geometries[row] = polygons[at]
        else:
            progress.advance(row / len(keys))
            geometries[row] = _area(
                [xy[start:end] for start, end in pairwise(starts[at : at + len(outline) + 1])]
            )
        at += len(outline)

    centred = [
        row for row in outlines if keys[row] in elements.centres and not shapely.area(geometries[row]) > 0
    ]
    lonlat = np.array([elements.centres[keys[row]] for row in centred]).reshape(-1, 2)
    xy = frame.project_xy(np.round(lonlat, 7), LONLAT)
    geometries[centred] = np.where(np.isfinite(xy).all(axis=1), shapely.points(xy), None)
    return geometries


def _simple_polygons(xy: Floats, way: Ints, starts: Ints) -> Geometries:
    """For each way that is a whole and valid ring, as most are. None for the others."""
    is_ring = np.diff(starts) > 3
    is_ring[way[~np.isfinite(xy).all(axis=1)]] = False
    is_ring[is_ring] = (xy[starts[:-1][is_ring]] == xy[starts[1:][is_ring] - 1]).all(axis=1)
    rings = np.full(len(is_ring), None, dtype=object)
    if is_ring.any():
        shapely.linearrings(xy[is_ring[way]], indices=way[is_ring[way]], out=rings)
        rings[is_ring] = shapely.polygons(rings[is_ring])
    rings[~shapely.is_valid(rings)] = None
    return rings


def _area(outline: list[Floats]) -> shapely.Geometry | None:
    """An outline that is open or clipped is not guessed at: its known vertices stand for the place."""
    whole = [xy for xy in outline if len(xy) > 1 and np.isfinite(xy).all()]
    if whole and len(whole) == len(outline):
        area = shapely.build_area(shapely.union_all([shapely.linestrings(xy) for xy in whole]))
        if not area.is_empty:
            return area
    vertices = np.concatenate([np.empty((0, 2)), *outline])
    vertices = vertices[np.isfinite(vertices).all(axis=1)]
    return shapely.multipoints(np.unique(vertices, axis=0)) if len(vertices) else None


def _repeated(geometries: Geometries, labels: list[Label], is_centre: Bools) -> Bools:
    """Places that lie within a larger one of the same kind and name."""
    identities: dict[Label, int] = {}
    identity = np.array(
        [identities.setdefault(x._replace(name=x.name.casefold()), len(identities)) for x in labels]
    )
    size = shapely.area(geometries)
    areas = np.flatnonzero(size > 0)
    tree = shapely.STRtree(geometries)
    outer, inner = tree.query(geometries[areas])
    outer = areas[outer]
    is_larger = (size[outer] > size[inner]) | ((size[outer] == size[inner]) & (outer < inner))
    alike = is_larger & (identity[outer] == identity[inner])
    outer, inner = outer[alike], inner[alike]
    within = shapely.dwithin(geometries[outer], shapely.point_on_surface(geometries[inner]), _SAME_PLACE_M)
    repeated = np.zeros(len(geometries), dtype=bool)
    repeated[inner[within]] = True

    centres = np.flatnonzero(is_centre & np.array([bool(label.name) for label in labels], bool))
    outer, inner = tree.query(geometries[centres], "dwithin", _SAME_SITE_M)
    outer = centres[outer]
    is_node = ~is_centre[inner] & (size[inner] == 0)
    repeated[inner[is_node & (identity[outer] == identity[inner])]] = True
    return repeated
