"""Banned turns that the user draws as lines, from the road before the junction to the road after it."""

from collections.abc import Iterable

import numpy as np
import shapely

from cruise_planner.arrays import Bools
from cruise_planner.network.permissions import EDIT_REACH_M
from cruise_planner.network.turns import Junctions, TurnKind
from cruise_planner.sources.directed import directed_road, other_way, road_of
from cruise_planner.sources.model import Restriction

# A drawn line may cut the corner.
_SEARCH_M = 100.0


def match_ban(junctions: Junctions, open_roads: Bools, line: shapely.LineString) -> Restriction | None:
    """The restriction that a line stands for, or None if it does not lead from one road onto another."""
    arrays = junctions.arrays
    near = np.sort(arrays.tree.query(line, "dwithin", _SEARCH_M))
    near = near[open_roads[near]]
    if not len(near):
        return None
    # A little way in, so that a line drawn from junction to junction starts on the right road.
    inset_m = min(1.0, line.length / 4)
    gaps = [shapely.distance(arrays.lines[near], line.interpolate(at)) for at in (inset_m, -inset_m)]
    if max(gap.min() for gap in gaps) > EDIT_REACH_M:
        return None
    first, last = (int(near[gap.argmin()]) for gap in gaps)
    path = (
        _reversal(junctions, first, line)
        if first == last
        else _path(junctions, near.tolist(), first, last, line)
    )
    if path is None:
        return None
    # The ban holds for whoever reaches the turn, not only for those who came from the line's start.
    kinds = junctions.turns(np.array(path[:-1]), np.array(path[1:])).kind
    sharp = np.flatnonzero(kinds > TurnKind.STRAIGHT)
    turning = sharp if len(sharp) else np.flatnonzero(kinds == TurnKind.STRAIGHT)
    if len(turning):
        path = path[turning[0] : turning[-1] + 2]
    return Restriction(tuple(path[:-1]), frozenset(path[-1:]))


def _reversal(junctions: Junctions, road: int, line: shapely.LineString) -> list[int] | None:
    """A line that runs to the end of a road and comes back."""
    directed = np.array([directed_road(road), directed_road(road, backward=True)])
    ends = shapely.points(junctions.arrays.xy_at(other_way(directed), 0.0))
    gaps = shapely.distance(ends, line.interpolate(0.5, normalized=True))
    folds_back = shapely.get_point(line, 0).distance(shapely.get_point(line, -1)) < line.length / 2
    out = int(directed[gaps.argmin()])
    return [out, other_way(out)] if folds_back and gaps.min() <= EDIT_REACH_M else None


def _path(
    junctions: Junctions, roads: Iterable[int], first: int, last: int, line: shapely.LineString
) -> list[int] | None:
    import networkx as nx

    arrays = junctions.arrays
    graph = nx.DiGraph()
    for directed in (directed_road(road, back) for road in roads for back in (0, 1)):
        road = road_of(directed)
        tail = "from" if road == first else arrays.tail[directed]
        head = "to" if road == last else arrays.head[directed]
        # Each node costs its distance from the line, which picks the junction that was drawn through.
        end = shapely.Point(arrays.xy_at(np.array([other_way(directed)]), 0.0)[0])
        weight = (0 if road in (first, last) else arrays.length_m[road]) + (road != last) * end.distance(line)
        if weight < graph.get_edge_data(tail, head, {"weight": np.inf})["weight"]:
            graph.add_edge(tail, head, directed=directed, weight=weight)
    if not nx.has_path(graph, "from", "to"):
        return None
    nodes = nx.shortest_path(graph, "from", "to", weight="weight")
    return [graph.edges[edge]["directed"] for edge in nx.utils.pairwise(nodes)]
