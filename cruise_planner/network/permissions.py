"""Which roads and nodes one vehicle may use."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Geometries, Ints
from cruise_planner.language import tr
from cruise_planner.network.avoidance import avoided_roads
from cruise_planner.network.edits import Edits
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.sources.directed import directed_road, road_of
from cruise_planner.sources.model import SIZE_LIMITS, Access, RoadMap

EDIT_REACH_M = 30.0
YARD_REACH_M = 400.0


@dataclass(frozen=True, eq=False)
class Permissions:
    open_roads: Bools
    open_nodes: Bools
    turning_places: Bools  # per node
    avoided_m: float | None = None  # of the roads that would else be open
    notes: tuple[str, ...] = ()

    def drivable(self, arrays: RoadArrays) -> Bools:
        """Per directed road."""
        return np.asarray(arrays.both_ways("forward", "backward") & np.repeat(self.open_roads, 2))


def find_permissions(
    road_map: RoadMap,
    arrays: RoadArrays,
    vehicle: Vehicle,
    edits: Edits,
    avoid: Geometries | None,
    yard: shapely.Point | None,
) -> Permissions:
    """`yard` is a depot with room to turn, whose own way in and out is then open."""
    nodes = road_map.nodes[road_map.nodes.index.isin(arrays.node_ids)]
    marked = np.searchsorted(arrays.node_ids, nodes.index)
    node_access = np.full(len(arrays.node_ids), Access.OPEN)
    node_access[marked] = _access_for(vehicle, nodes)
    turning_places = np.zeros(len(arrays.node_ids), dtype=bool)
    turning_places[marked] = nodes["turning_place"]
    road_access = _access_for(vehicle, road_map.roads)

    opened = [road_near(arrays, road_map.frame.point(spot)) for spot in edits.opened]
    closed = [road_near(arrays, road_map.frame.point(spot)) for spot in edits.closed]
    _open(arrays, road_access, node_access, [r for pick in opened for r in same_source(arrays, pick)])
    road_access[[road for road in closed if road is not None]] = Access.CLOSED
    notes, avoided_m = [], None
    if avoid is not None:
        avoided = avoided_roads(arrays, avoid)
        avoided_m = arrays.length_m[avoided[road_access[avoided] == Access.OPEN]].sum()
        road_access[avoided] = Access.CLOSED
    if yard is not None:
        _open(arrays, road_access, node_access, driveway(arrays, road_access, node_access, yard))

    if stray := [*opened, *closed].count(None):
        note = tr("Opened or closed spots that lie on no road, and so change nothing: {count}.")
        notes.append(note.format(count=stray))
    return Permissions(
        road_access == Access.OPEN, node_access == Access.OPEN, turning_places, avoided_m, tuple(notes)
    )


def road_near(arrays: RoadArrays, point: shapely.Point) -> int | None:
    nearest = arrays.tree.query_nearest(point, max_distance=EDIT_REACH_M)
    return int(nearest.min()) if len(nearest) else None


def same_source(arrays: RoadArrays, road: int | None) -> list[int]:
    """All the roads cut from one way or line, which a planner sees as one street."""
    if road is None:
        return []
    source_id = arrays.column("source_id")
    return [road] if source_id[road] == -1 else np.flatnonzero(source_id == source_id[road]).tolist()


def _access_for(vehicle: Vehicle, table: pd.DataFrame) -> Ints:
    too_small = (table[list(SIZE_LIMITS)].to_numpy(dtype=float) < vehicle.size).any(axis=1)
    return np.where(too_small, Access.CLOSED, table["access"].to_numpy(dtype=np.intp))


def _open(arrays: RoadArrays, road_access: Ints, node_access: Ints, roads: list[int]) -> None:
    road_access[roads] = Access.OPEN
    node_access[arrays.tail.reshape(-1, 2)[roads]] = Access.OPEN


def driveway(arrays: RoadArrays, road_access: Ints, node_access: Ints, depot: shapely.Point) -> list[int]:
    """The shortest ways out of a yard and back in. Other service roads nearby are someone else's."""
    near = np.sort(arrays.tree.query(depot, "dwithin", YARD_REACH_M))
    near = near[road_access[near] != Access.CLOSED]
    if not len(near):
        return []
    home = int(near[np.argmin(shapely.distance(arrays.lines[near], depot))])
    own = near[road_access[near] == Access.YARD]
    own = own[shapely.hausdorff_distance(arrays.lines[own], depot) < YARD_REACH_M]
    if home not in own:
        return []
    public = set(arrays.tail.reshape(-1, 2)[near[road_access[near] == Access.OPEN]].ravel().tolist())
    import networkx as nx

    allowed = arrays.both_ways("forward", "backward")
    roads = [home]
    for against in (0, 1):  # out with the traffic, then in, by searching against it
        graph = nx.DiGraph()
        for directed in (directed_road(road, back) for road in own.tolist() for back in (0, 1)):
            if allowed[directed ^ against] and node_access[arrays.head[directed]] != Access.CLOSED:
                start = "depot" if road_of(directed) == home else arrays.tail[directed]
                graph.add_edge(
                    start,
                    arrays.head[directed],
                    road=road_of(directed),
                    weight=arrays.length_m[road_of(directed)],
                )
        graph.add_edges_from(((node, "street") for node in public), road=home, weight=0.0)
        if "depot" not in graph or not nx.has_path(graph, "depot", "street"):
            return []
        path = nx.shortest_path(graph, "depot", "street", weight="weight")
        roads += [graph.edges[edge]["road"] for edge in nx.utils.pairwise(path)]
    return roads
