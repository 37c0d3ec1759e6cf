"""Puts a spot on the map, such as the depot, on a road."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.sparse.csgraph import breadth_first_order

from cruise_planner.arrays import Bools
from cruise_planner.network.network import Network
from cruise_planner.network.turns import Turns
from cruise_planner.sources.directed import directed_road, is_backward, other_way, road_of

# A click this near a junction means the junction.
JUNCTION_M = 5.0
_MOST_YARD_TRIES = 50


@dataclass(frozen=True)
class Position:
    road: int
    offset_m: float  # along the road's geometry
    point: shapely.Point
    backward: bool | None = None  # which way a bus passes it; None for any, and at a junction by any road
    distance_m: float = 0.0  # from the spot that was pointed at


def locate(
    network: Network,
    point: shapely.Point,
    max_snap_m: float,
    usable: Bools | None = None,
    *,
    can_turn: bool = False,
) -> Position | None:
    """The nearest usable road, however far. Within `max_snap_m`, one where riders can board goes first.

    By default a road is usable if a bus can leave it and come back, facing either way if it `can_turn`.
    """
    arrays = network.arrays
    near = np.sort(arrays.tree.query(point, "dwithin", max_snap_m))
    boardable = near[arrays.column("boardable")[near]]
    if usable is None:
        usable = network.roads_under(network.on_a_loop)
        tries = boardable[network.permissions.open_roads[boardable] & can_turn]
        nearest = np.argsort(shapely.distance(arrays.lines[tries], point), kind="stable")
        for road in tries[nearest[:_MOST_YARD_TRIES]]:
            if usable[road] or _leads_back(network, road):
                usable[road] = True
                break
    choices = (boardable[usable[boardable]], near[usable[near]], np.flatnonzero(usable))
    roads = next((roads for roads in choices if len(roads)), None)
    if roads is None:
        return None
    road = int(roads[np.argmin(shapely.distance(arrays.lines[roads], point))])
    line = arrays.lines[road]
    offset_m = line.project(point)
    if min(offset_m, line.length - offset_m) < JUNCTION_M:
        offset_m = 0.0 if offset_m < line.length / 2 else line.length
    snapped = line.interpolate(offset_m)
    return Position(road, offset_m, snapped, distance_m=snapped.distance(point))


def junction_at(network: Network, position: Position) -> int | None:
    """Its node, where it is at an end of its road."""
    if 0 < position.offset_m < network.arrays.lines[position.road].length:
        return None
    return int(network.arrays.tail[directed_road(position.road, position.offset_m > 0)])


def is_same_spot(network: Network, one: Position, other: Position) -> bool:
    """Two spots on one road are the same if they are as near as a click is to a junction."""
    if (node := junction_at(network, one)) is not None:
        return node == junction_at(network, other)
    return one.road == other.road and abs(one.offset_m - other.offset_m) < JUNCTION_M


def _leads_back(network: Network, road: int) -> bool:
    for segment in np.flatnonzero((road_of(network.segment_road) == road) & ~network.is_copy):
        reached = breadth_first_order(network.graph, segment, return_predecessors=False)
        if (network.segment_road[reached] == other_way(network.segment_road[segment])).any():
            return True
    return False


def node_at(network: Network, position: Position) -> tuple[Network, int]:
    """For a search that needs a node at the position: that node, in a network that is cut there if need be.

    Roads, nodes and segments keep their numbers; new ones come last.
    """
    if (node := junction_at(network, position)) is not None:
        return network, node
    arrays, road = network.arrays, position.road
    new_road = len(arrays.lines)
    # Each segment on the road keeps the half that it drives first, and a new one takes over its turns.
    cut = np.flatnonzero(road_of(network.segment_road) == road)
    backward = is_backward(network.segment_road[cut])
    added = len(network.segment_road) + np.arange(len(cut))
    segment_road = np.concatenate(
        [
            network.segment_road,
            np.where(backward, directed_road(road, backward=True), directed_road(new_road)),
        ]
    )
    segment_road[cut] = np.where(backward, directed_road(new_road, backward=True), directed_road(road))
    successor = np.arange(len(network.segment_road))
    successor[cut] = added
    drivable = network.drivable[cut]
    turns = replace(network.turns, before=successor[network.turns.before])

    permissions = network.permissions
    return replace(
        network,
        arrays=arrays.cut(road, position.offset_m),
        permissions=replace(
            permissions,
            open_roads=np.append(permissions.open_roads, permissions.open_roads[road]),
            open_nodes=np.append(permissions.open_nodes, True),
            turning_places=np.append(permissions.turning_places, False),
        ),
        segment_road=segment_road,
        is_copy=np.concatenate([network.is_copy, network.is_copy[cut]]),
        turns=Turns.merged(turns, Turns.plain(cut[drivable], added[drivable])),
    ), len(arrays.node_ids)
