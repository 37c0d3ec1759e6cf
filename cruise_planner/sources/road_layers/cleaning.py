"""Closes small gaps between lines that are meant to meet, and merges lines that are drawn twice."""

import numpy as np
import pandas as pd
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, nearest_on_edges
from cruise_planner.progress import Progress
from cruise_planner.sources.model import SIZE_LIMITS
from cruise_planner.sources.road_layers.vertices import Vertices, distances, is_among, is_first, spot_keys
from cruise_planner.sources.tables.cells import batches

# Lines that meet within this distance need no second junction, which would make a tiny loop to turn on.
_SAME_JUNCTION_M = 10.0


def join_ends(vertices: Vertices, tolerance_m: float, progress: Progress) -> tuple[Vertices, int]:
    """Moves ends that nearly touch to the busiest of them. Also gives the number of gaps closed."""
    ends, anchors, knot = _ends_and_anchors(vertices, tolerance_m)
    progress.check()
    spots, first_end = np.unique(vertices.spot[ends], return_index=True)
    xy = vertices.xy[ends[first_end]]
    progress.check()
    a, b = KDTree(xy, balanced_tree=False).query_pairs(tolerance_m, output_type="ndarray").T
    progress.check()

    # Ends that a short stretch of road links already have no gap between them.
    size = len(vertices.xy)
    links = np.sort((knot[ends] * size + anchors)[anchors >= 0])
    own, anchor = knot[ends[first_end]], anchors[first_end]
    is_gap = ~is_among(own[a] * size + own[b], links) & ~is_among(own[b] * size + own[a], links)
    is_gap &= (own[a] != own[b]) & ((anchor[a] != anchor[b]) | (anchor[a] < 0))
    cluster = _clusters(a[is_gap], b[is_gap], len(xy))

    order = np.lexsort((ends[first_end], -vertices.arms[spots], cluster))
    leader = order[is_first(cluster[order])][cluster]
    moves = (leader != np.arange(len(xy))) & (distances(xy, xy[leader]) <= 2 * tolerance_m)
    progress.check()
    if not moves.any():
        return vertices, 0
    moved = _moved(vertices, spots[moves], xy[leader[moves]])
    return Vertices.without_repeats(moved, vertices.line), int(moves.sum())


def join_ends_to_middles(vertices: Vertices, tolerance_m: float, progress: Progress) -> tuple[Vertices, int]:
    """Moves each end that nearly touches a line onto it, and gives that line a vertex there."""
    ends, anchors, knot = _ends_and_anchors(vertices, tolerance_m)
    found = zip(
        _other_lines_near(vertices, ends, anchors, knot, tolerance_m, progress),
        _own_line_near(vertices, ends, tolerance_m),
        strict=True,
    )
    end, line, along_m = (np.concatenate(pair) for pair in found)
    if not len(end):
        return vertices, 0
    progress.check()
    xy = _position_at(vertices, along_m, tolerance_m)
    spot = vertices.spot[end]
    order = np.lexsort((line, distances(xy, vertices.xy[end]), spot))
    nearest = order[is_first(spot[order])]
    moved = _moved(vertices, spot[nearest], xy[nearest])
    joined = vertices.with_vertices(moved[end], line, along_m, moved=moved)
    return joined, len(nearest)


def _ends_and_anchors(vertices: Vertices, tolerance_m: float) -> tuple[Ints, Ints, Ints]:
    """Every end vertex; the knot of the next junction or end along its line, if close, else -1; all knots.

    Vertices have the same knot if they share a spot, or if lines too short to be a gap link them already.
    """
    marks = np.flatnonzero(vertices.is_end | (vertices.arms[vertices.spot] > 2))
    is_short = (np.diff(vertices.line[marks]) == 0) & (np.diff(vertices.along_m[marks]) <= tolerance_m)
    linked = vertices.spot[marks[:-1][is_short]], vertices.spot[marks[1:][is_short]]
    knot = _clusters(*linked, len(vertices.arms))[vertices.spot]
    has_length = vertices.last > vertices.first
    first, last = vertices.first[has_length], vertices.last[has_length]
    ends = np.concatenate([first, last])
    nearest = marks[np.concatenate([np.searchsorted(marks, first) + 1, np.searchsorted(marks, last) - 1])]
    gone_m = np.abs(vertices.along_m[nearest] - vertices.along_m[ends])
    return ends, np.where(gone_m <= _SAME_JUNCTION_M + tolerance_m, knot[nearest], -1), knot


def _clusters(a: Ints, b: Ints, count: int) -> Ints:
    links = coo_array((np.ones(len(a)), (a, b)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)


def _other_lines_near(
    vertices: Vertices, ends: Ints, anchors: Ints, knot: Ints, tolerance_m: float, progress: Progress
) -> tuple[Ints, Ints, Floats]:
    lines = vertices.geometries(progress)
    tree = shapely.STRtree(lines)
    order = np.argsort(vertices.spot[ends], kind="stable")
    ends, anchors = ends[order], anchors[order]
    starts = np.append(np.flatnonzero(is_first(vertices.spot[ends])), len(ends))
    size = len(knot) + 1  # leaves room for an anchor of -1
    passed = np.sort(vertices.line * size + knot)
    found = []
    for batch in batches(len(starts) - 1, progress):
        points = shapely.points(vertices.xy[ends[starts[batch]]])
        point, line = tree.query(points, predicate="dwithin", distance=tolerance_m)
        at = point + batch.start
        pair, member = expand_ranges(starts[at], starts[at + 1])
        is_met = is_among(line * size + knot[ends[starts[at]]], passed)
        is_met[pair[is_among(line[pair] * size + anchors[member], passed)]] = True
        point, line, at = point[~is_met], line[~is_met], at[~is_met]
        along_m = vertices.along_m[vertices.first[line]] + shapely.line_locate_point(
            lines[line], points[point]
        )
        found.append((ends[starts[at]], line, along_m))
    end, line, along_m = (np.concatenate(column) for column in zip(*found, strict=True))
    return end, line, along_m


def _own_line_near(vertices: Vertices, ends: Ints, tolerance_m: float) -> tuple[Ints, Ints, Floats]:
    """Loose ends that curl back onto their own line, as the loop at the end of a street does."""
    ends = ends[vertices.arms[vertices.spot[ends]] == 1]
    which, at = expand_ranges(vertices.first[vertices.line[ends]], vertices.last[vertices.line[ends]])
    end = ends[which]
    step, offset = vertices.xy[at + 1] - vertices.xy[at], vertices.xy[end] - vertices.xy[at]
    share, apart_m = nearest_on_edges(offset.T, step.T)
    along_m = vertices.along_m[at] + share * np.hypot(*step.T)
    is_near = apart_m <= tolerance_m
    is_near &= np.abs(along_m - vertices.along_m[end]) > _SAME_JUNCTION_M + 4 * tolerance_m
    end, along_m = end[is_near], along_m[is_near]
    once = is_first(end)
    return end[once], vertices.line[end[once]], along_m[once]


def _position_at(vertices: Vertices, along_m: Floats, tolerance_m: float) -> Floats:
    """A vertex that is there already, within the tolerance, else a new point on the line."""
    after = np.clip(np.searchsorted(vertices.along_m, along_m), 1, len(vertices.xy) - 1)
    nearest = after - (along_m - vertices.along_m[after - 1] < vertices.along_m[after] - along_m)
    is_close = np.abs(vertices.along_m[nearest] - along_m) <= tolerance_m
    between = np.column_stack([np.interp(along_m, vertices.along_m, axis) for axis in vertices.xy.T])
    return np.where(is_close[:, None], vertices.xy[nearest], np.round(between, 2))


def _moved(vertices: Vertices, spots: Ints, targets: Floats) -> Floats:
    xy = np.empty((len(vertices.arms), 2))
    xy[vertices.spot] = vertices.xy
    xy[spots] = targets
    return xy[vertices.spot]


def merge_duplicates(vertices: Vertices, lines: pd.DataFrame) -> tuple[Bools, pd.DataFrame, int]:
    """Which lines to keep, their rows, and how many of the others were more than an opposite direction.

    The copy most open to buses is kept. Opposite one-way copies make a two-way road; a two-way copy never
    lifts a one-way rule or a size limit.
    """
    shape, is_flipped = _shapes(vertices)
    identity = lines[["level"]].assign(shape=shape)
    for start, end in (("from_deck", "to_deck"), ("from_node", "to_node")):
        if start in lines:
            identity[start] = np.where(is_flipped, lines[end], lines[start])
    group = pd.factorize(pd.util.hash_pandas_object(identity, index=False))[0]
    if group.max() + 1 == len(lines):
        return np.ones(len(lines), dtype=bool), lines, 0

    access = lines["access"].to_numpy()
    order = np.lexsort((lines["road_class"].to_numpy(), access, group))
    kept = order[is_first(group[order])][group]
    is_kept = kept == np.arange(len(lines))
    is_opposite = is_flipped != is_flipped[kept]
    forward, backward = lines["forward"].to_numpy(), lines["backward"].to_numpy()
    is_alike = access == access[kept]
    is_one_way = (forward != backward) & is_alike

    merged = lines.copy()
    with_kept, against_kept = (is_one_way & (forward ^ is_opposite == same) for same in (True, False))
    has_rule = np.bincount(kept, is_one_way, len(lines)) > 0
    for direction, copies in (("forward", with_kept), ("backward", against_kept)):
        is_allowed = np.bincount(kept, copies, len(lines)) > 0
        merged[direction] = np.where(has_rule, is_allowed, lines[direction])
        for quantity in ("lanes", "bus_lane"):
            values = lines[f"{quantity}_{direction}"].to_numpy(copy=True)
            own = np.where(forward, lines[f"{quantity}_forward"], lines[f"{quantity}_backward"])
            values[kept[copies]] = own[copies]
            merged[f"{quantity}_{direction}"] = values
    for name in SIZE_LIMITS:
        least = lines[name].to_numpy(copy=True)
        np.minimum.at(least, kept[is_alike], least[is_alike])
        merged[name] = least
    pairs = np.count_nonzero(
        is_kept & has_rule & merged["forward"].to_numpy() & merged["backward"].to_numpy()
    )
    return is_kept, merged[is_kept].reset_index(drop=True), int(np.count_nonzero(~is_kept) - pairs)


def _shapes(vertices: Vertices) -> tuple[np.ndarray, Bools]:
    """A hash of each line that ignores its direction, and which of the two directions it has."""
    spots = pd.util.hash_array(spot_keys(vertices.xy))
    at = np.arange(len(spots))
    ahead, back = (
        np.add.reduceat(pd.util.hash_array(spots + steps.astype(np.uint64)), vertices.first)
        for steps in (at - vertices.first[vertices.line], vertices.last[vertices.line] - at)
    )
    return np.minimum(ahead, back), back < ahead
