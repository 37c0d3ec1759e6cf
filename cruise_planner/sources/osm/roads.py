"""Ways cut into roads that meet only at their ends, and the ways on which a person may walk."""

from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges
from cruise_planner.progress import Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import SIZE_LIMITS, Walkways, node_table, road_table
from cruise_planner.sources.osm.elements import Elements, Shapes
from cruise_planner.sources.osm.road_tags import RoadRules
from cruise_planner.sources.tables.cells import batches


@dataclass(frozen=True)
class Cuts:
    """The vertices of all ways end to end, and the run of them that each road takes."""

    ways: Ints  # ids, ascending
    owner: Ints  # of each vertex, as a position in `ways`
    nodes: Ints
    lonlat: Floats
    first: Ints
    last: Ints
    clipped_ways: int


def cut_ways(elements: Elements, shapes: Shapes) -> Cuts:
    ways = np.array(sorted(elements.roads), dtype=np.int64)
    owner, nodes = shapes.nodes(ways)
    is_new = ~(_same_as_previous(owner) & _same_as_previous(nodes))
    owner, nodes = owner[is_new], nodes[is_new]
    lonlat = shapes.lonlat(nodes)
    present = ~np.isnan(lonlat[:, 0])
    clipped_ways = len(np.unique(owner[~present]))

    arrives = _same_as_previous(owner) & present & np.roll(present, 1)
    leaves = np.roll(arrives, -1)
    used = arrives | leaves
    owner, nodes, lonlat = owner[used], nodes[used], lonlat[used]
    arrives, leaves = arrives[used], leaves[used]

    _, which, uses = np.unique(nodes, return_inverse=True, return_counts=True)
    vias = [node for relation in elements.restrictions.values() for node in relation.refs("n", "via")]
    is_end = (uses[which] > 1) | ~arrives | ~leaves | np.isin(nodes, [*elements.node_rules, *vias])
    first, last = np.flatnonzero(is_end & leaves), np.flatnonzero(is_end & arrives)
    # A ring is halved, so that each of a road's two ends is a node of its own.
    is_end[((first + last) // 2)[nodes[first] == nodes[last]]] = True
    first, last = np.flatnonzero(is_end & leaves), np.flatnonzero(is_end & arrives)
    elements.check_road_count(len(first))
    return Cuts(ways, owner, nodes, lonlat, first, last, clipped_ways)


def build_roads(elements: Elements, cuts: Cuts, xy: Floats, progress: Progress) -> gpd.GeoDataFrame:
    lines = np.empty(len(cuts.first), dtype=object)
    for batch in batches(len(lines), progress):
        progress.advance(batch.start / len(lines))
        road, vertices = expand_ranges(cuts.first[batch], cuts.last[batch] + 1)
        lines[batch] = shapely.linestrings(xy[vertices], indices=road)

    way_of_road = cuts.owner[cuts.first]
    rules, names = zip(*(elements.roads[way] for way in cuts.ways.tolist()), strict=True)
    distinct: dict[RoadRules, int] = {}
    rule_of_road = np.array([distinct.setdefault(rule, len(distinct)) for rule in rules])[way_of_road]
    fields: dict[str, Any] = dict(zip(RoadRules._fields, zip(*distinct, strict=True), strict=True))
    del fields["unknown"]
    fields.update(zip(SIZE_LIMITS, np.array(fields.pop("limits")).T, strict=True))
    return road_table(
        lines,
        cuts.nodes[cuts.first],
        cuts.nodes[cuts.last],
        source_id=cuts.ways[way_of_road],
        name=np.array(names, dtype=object)[way_of_road],
        on_bus_line=np.isin(cuts.ways, list(elements.bus_line_ways))[way_of_road],
        **{column: pd.Series(values).to_numpy()[rule_of_road] for column, values in fields.items()},
    )


def build_nodes(elements: Elements, cuts: Cuts) -> pd.DataFrame:
    nodes = np.unique(cuts.nodes[np.isin(cuts.nodes, list(elements.node_rules))])
    if not len(nodes):
        return node_table()
    rules = [elements.node_rules[node] for node in nodes.tolist()]
    return node_table(
        nodes,
        access=[int(rule.access) for rule in rules],
        turning_place=[rule.turning_place for rule in rules],
        size_tags=[rule.size_tags for rule in rules],
        **dict(zip(SIZE_LIMITS, np.array([rule.limits for rule in rules]).T, strict=True)),
    )


def build_walkways(elements: Elements, shapes: Shapes, frame: Frame) -> Walkways:
    owner, nodes = shapes.nodes(np.unique(np.asarray(elements.walkable_ways)))
    ids, node = np.unique(nodes, return_inverse=True)
    xy = frame.project_xy(shapes.lonlat(ids), LONLAT)
    located = np.isfinite(xy[node, 0])
    is_piece = (np.diff(owner) == 0) & (np.diff(node) != 0) & located[:-1] & located[1:]
    return Walkways(xy, np.column_stack([node[:-1][is_piece], node[1:][is_piece]]).astype(np.int32))


def _same_as_previous(values: Ints) -> Bools:
    same = np.zeros(len(values), dtype=bool)
    same[1:] = values[1:] == values[:-1]
    return same
