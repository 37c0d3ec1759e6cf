"""Decides which lines meet and cuts them into roads, and finds those that cross or nearly touch."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Geometries, Ints, expand_ranges
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.model import Access, Problem, ProblemKind
from cruise_planner.sources.road_layers.vertices import Vertices, is_among, is_first, spot_keys
from cruise_planner.sources.tables.cells import batches
from cruise_planner.units import Unit, shown_units

_STRAIGHT_ON = -0.5  # cosine: arms more than 120 degrees apart are one road passing through
_IN_LINE = 0.8  # cosine: within 37 degrees, as a slip road is
_SLOPING = -999  # the deck in the middle of a line whose ends are on different decks

_SAMPLE_LINES = 1_000
_NEAR_MISS_M = 5.0


@dataclass(frozen=True, eq=False)
class Pieces:
    """Lines cut at their nodes."""

    vertices: Vertices
    line: Ints
    from_node: Ints
    to_node: Ints
    kept_apart: int = 0  # spots where lines touch but do not meet


def cut_at_junctions(vertices: Vertices, lines: pd.DataFrame, progress: Progress) -> Pieces:
    node = _nodes(vertices, lines, progress)
    cuts = np.flatnonzero(vertices.is_end | (np.bincount(node)[node] > 1))
    on_one_line = vertices.line[cuts[:-1]] == vertices.line[cuts[1:]]
    first, last = cuts[:-1][on_one_line], cuts[1:][on_one_line]
    piece, vertex = expand_ranges(first, last + 1)
    # Numbered in the layer's order, which does not depend on its CRS.
    ends = pd.factorize(np.column_stack([node[first], node[last]]).ravel())[0].reshape(-1, 2)
    kept_apart = np.count_nonzero(np.bincount(vertices.spot[np.unique(node, return_index=True)[1]]) > 1)
    pieces = Vertices(vertices.xy[vertex], piece)
    return Pieces(pieces, vertices.line[first], ends[:, 0], ends[:, 1], int(kept_apart))


def join_by_id(vertices: Vertices, from_id: pd.Series, to_id: pd.Series) -> Pieces | None:
    """Whole lines, joined by their ends' ids. None if the lines do not end where their ids say."""
    ends = np.column_stack([vertices.first, vertices.last]).ravel()
    node = pd.factorize(np.column_stack([from_id, to_id]).ravel())[0]
    if (node < 0).any():
        return None
    node_xy = vertices.xy[ends[np.unique(node, return_index=True)[1]]]
    if np.abs(vertices.xy[ends] - node_xy[node]).max() > 1.0:
        return None
    xy = vertices.xy.copy()
    xy[ends] = node_xy[node]
    return Pieces(Vertices(xy, vertices.line), np.arange(len(from_id)), node[::2], node[1::2])


def _nodes(vertices: Vertices, lines: pd.DataFrame, progress: Progress) -> Ints:
    """Equal for the vertices between which a bus can pass."""
    node = _spots_by_deck(vertices, lines)
    level = lines["level"].to_numpy()[vertices.line]
    freeway = lines["hidden_bridges"].to_numpy()[vertices.line]
    kind = level * 2 + freeway
    some_kind = np.empty(node.max() + 1, dtype=kind.dtype)
    some_kind[node] = kind
    is_mixed = np.bincount(node, kind != some_kind[node]) > 0
    mixed = np.flatnonzero(is_mixed[node])
    mixed = mixed[np.argsort(node[mixed], kind="stable")]
    starts = np.flatnonzero(is_first(node[mixed]))
    arms = _arms(vertices, mixed)
    free = len(is_mixed)
    for start, stop in zip(starts, np.append(starts, len(mixed))[1:], strict=True):
        progress.check()
        here = mixed[start:stop]
        if freeway[here].any():
            groups = _freeway_groups(freeway[here].tolist(), arms[start:stop])
        else:
            groups = _level_groups(level[here].tolist(), arms[start:stop])
        node[here] = free + np.unique(groups, return_inverse=True)[1]
        free += len(here)
    return node


def _spots_by_deck(vertices: Vertices, lines: pd.DataFrame) -> Ints:
    """Navigation data gives each end of a line a level of its own."""
    start, end = lines["from_deck"].to_numpy(), lines["to_deck"].to_numpy()
    if not (start.any() or end.any()):
        return np.array(vertices.spot)
    deck = np.where(start == end, start, _SLOPING)[vertices.line]
    deck[vertices.first], deck[vertices.last] = start, end
    decks, deck = np.unique(deck, return_inverse=True)
    spot: Ints = np.unique(vertices.spot * len(decks) + deck, return_inverse=True)[1]
    return spot


def _arms(vertices: Vertices, at: Ints) -> list[list[complex]]:
    """For each vertex, the unit directions in which its line leads away."""
    line = vertices.line[at]
    before = np.maximum(at - 1, vertices.first[line])
    after = np.minimum(at + 1, vertices.last[line])
    steps: Floats = vertices.xy[np.column_stack([before, after])] - vertices.xy[at, None]
    return [[arm / abs(arm) for arm in pair if arm] for pair in (steps @ [1, 1j]).tolist()]


def _cosine(a: complex, b: complex) -> float:
    return (a * b.conjugate()).real


def _passes_through(arms: list[complex]) -> bool:
    return any(_cosine(a, b) < _STRAIGHT_ON for a, b in combinations(arms, 2))


def _level_groups(levels: list[int], arms: list[list[complex]]) -> list[int]:
    """A bridge or tunnel meets another level only where it ends. Gives each vertex's group."""
    arms_on: dict[int, list[complex]] = defaultdict(list)
    for level, own in zip(levels, arms, strict=True):
        arms_on[level] += own
    uncut = {level for level, own in zip(levels, arms, strict=True) if len(own) == 2}
    through = {level for level, own in arms_on.items() if level in uncut or _passes_through(own)}
    ending = [level for level in arms_on if level not in through]
    group = {level: level for level in arms_on}

    # Two spans that differ only in height are still one bridge over the road below.
    for side in (1, -1):
        spans = [level for level in ending if level * side > 0]
        if 0 in through and _passes_through([arm for level in spans for arm in arms_on[level]]):
            group |= dict.fromkeys(spans, spans[0])
            ending = [level for level in ending if level not in spans]

    if 0 in through or len(ending) > 1:
        group |= dict.fromkeys(ending, 0)
    elif ending:  # a slip road that leaves where two spans meet
        for level in sorted(through - uncut):
            if any(abs(_cosine(a, b)) > _IN_LINE for a in arms_on[ending[0]] for b in arms_on[level]):
                group[ending[0]] = level
    return [group[level] for level in levels]


def _freeway_groups(freeway: list[bool], arms: list[list[complex]]) -> list[int]:
    """No street crosses a freeway on the level, though a layer without bridges may draw it so."""
    main = [arm for is_main, own in zip(freeway, arms, strict=True) if is_main for arm in own]

    def across(own: list[complex]) -> list[complex]:
        return [arm for arm in own if all(abs(_cosine(arm, other)) < _IN_LINE for other in main)]

    if _passes_through(main) and _passes_through([arm for own in arms for arm in across(own)]):
        return [int(bool(across(own))) for own in arms]
    return [0] * len(arms)


@dataclass(frozen=True, eq=False)
class Crossings:
    """Each crossing twice, once from either line, unless only a sample of lines was asked."""

    xy: Floats
    line: Ints
    other: Ints
    along_m: Floats


def find_crossings(vertices: Vertices, lines: pd.DataFrame, progress: Progress, every: int = 1) -> Crossings:
    """Where each `every`-th line crosses one on the same level without a shared vertex."""
    geometries = vertices.geometries(progress)
    tree = shapely.STRtree(geometries)
    heights = lines[["level", "from_deck", "to_deck"]].to_numpy()
    shared = np.sort(spot_keys(vertices.xy[np.bincount(vertices.spot)[vertices.spot] > 1]))
    asked = np.arange(0, len(geometries), every)
    found = []
    for batch in batches(len(asked), progress, size=200):
        line, other = tree.query(geometries[asked[batch]], predicate="crosses")
        line = asked[batch][line]
        on_one_level = (heights[line] == heights[other]).all(axis=1)
        line, other = line[on_one_level], other[on_one_level]
        # In one order from both sides, so that both get the same point.
        points = shapely.intersection(
            geometries[np.minimum(line, other)], geometries[np.maximum(line, other)]
        )
        xy, pair = shapely.get_coordinates(points, return_index=True)
        is_new = ~is_among(spot_keys(xy), shared)
        xy, line, other = np.round(xy[is_new], 2), line[pair[is_new]], other[pair[is_new]]
        along_m = shapely.line_locate_point(geometries[line], shapely.points(xy))
        found.append((xy, line, other, along_m + vertices.along_m[vertices.first[line]]))
    return Crossings(*(np.concatenate(column) for column in zip(*found, strict=True)))


def is_unnoded(drawn: Vertices, joined: Vertices, lines: pd.DataFrame, progress: Progress) -> bool:
    """Whether crossing without a vertex is this layer's usual way to draw a junction.

    `drawn` is the layer before the ends of streets were joined to the middles of others.
    """
    every = -(-len(lines) // _SAMPLE_LINES)
    sample = find_crossings(joined, lines, progress, every)
    is_freeway = lines["motorway"].to_numpy()
    crossings = np.count_nonzero(~is_freeway[sample.line] & ~is_freeway[sample.other]) * every / 2
    junctions, crossroads = np.count_nonzero(drawn.arms > 2), np.count_nonzero(drawn.arms > 3)
    return bool(crossings >= 3 and (crossings > junctions or crossings > max(4 * crossroads, junctions / 4)))


def crossing_problems(crossings: Crossings, lines: pd.DataFrame) -> list[Problem]:
    names = lines["name"].to_numpy()
    once = crossings.line < crossings.other
    message = tr("{road} and {other} cross without a junction, so buses cannot turn here.")
    return [
        Problem(ProblemKind.CROSSING, point, message.format(road=_named(road), other=_named(other)))
        for point, road, other in zip(
            shapely.points(crossings.xy[once]),
            names[crossings.line[once]],
            names[crossings.other[once]],
            strict=True,
        )
    ]


def near_misses(roads: gpd.GeoDataFrame, level: Ints, progress: Progress) -> list[Problem]:
    """Dead ends within a few metres of a road on their level that they do not lead to."""
    geometries: Geometries = roads.geometry.to_numpy()
    nodes = roads[["from_node", "to_node"]].to_numpy()
    is_open = roads["access"].to_numpy() != Access.CLOSED
    names = roads["name"].to_numpy()
    dead_road, dead_side = np.nonzero((np.bincount(nodes.ravel())[nodes] == 1) & is_open[:, None])
    tree = shapely.STRtree(geometries)
    message = tr("{road} ends {distance} from {other} without joining it.")
    problems = []
    for batch in batches(len(dead_road), progress):
        points = shapely.get_point(geometries[dead_road[batch]], -dead_side[batch])
        end, other = tree.query(points, predicate="dwithin", distance=_NEAR_MISS_M)
        road, side = dead_road[batch][end], dead_side[batch][end]
        is_stub = shapely.length(geometries[road]) < 4 * _NEAR_MISS_M
        leads_there = is_stub & (nodes[other] == nodes[road, 1 - side][:, None]).any(axis=1)
        misses = np.flatnonzero(
            is_open[other] & (other != road) & ~leads_there & (level[other] == level[road])
        )
        gap_m = shapely.distance(points[end], geometries[other])
        misses = misses[np.lexsort((gap_m[misses], end[misses]))]
        for miss in misses[is_first(end[misses])]:
            distance = shown_units().text(gap_m[miss], Unit.SHORT_M, 1)
            detail = message.format(
                road=_named(names[road[miss]]), other=_named(names[other[miss]]), distance=distance
            )
            problems.append(Problem(ProblemKind.NEAR_MISS, points[end[miss]], detail))
    return problems


def _named(name: str) -> str:
    return name or tr("(unnamed road)")
