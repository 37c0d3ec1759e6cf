"""Where a bus halts for a spot that the planner pointed at: the depot, a must-visit point or the terminal."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from cruise_planner.arrays import Ints
from cruise_planner.network.network import Network
from cruise_planner.network.snapping import JUNCTION_M, Position, junction_at
from cruise_planner.sources.directed import other_way, road_of
from cruise_planner.sources.model import RoadMap
from cruise_planner.transit.demand.place_index import STOP_REACH_M, kerb_roads
from cruise_planner.transit.stops.stations import find_bays, station_at

REUSE_M = 50.0  # an existing stop this near is taken
_AT_THE_STOP_M = 20.0
_CARRIAGEWAY_M = 3.0  # a click this near the centre line is on neither side
_SAME_STREET_M = 10.0
_MOST_TRIES = 12

Snapper = Callable[[shapely.Point], Position | None]


@dataclass(frozen=True)
class Call:
    snap: Position
    stop: int = -1  # the row of the existing stop that it takes
    is_stand: bool = False  # served from the lane in either direction, however near a junction
    kerb: shapely.Point | None = None  # what the doors should open towards
    is_firm: bool = False  # the planner pointed at that very stop
    # Known once the network is cut:
    node: int = -1
    approach: int | None = None  # the directed road that arrives with `kerb` at the doors


def find_call(
    network: Network, road_map: RoadMap, click: shapely.Point, plain: Position, snap: Snapper, *, is_via: bool
) -> Call:
    """`plain` is where `snap` puts the click itself."""
    station, arrays = station_at(road_map, click), network.arrays
    stands = station.stands if station else np.empty(0, dtype=np.intp)
    rows = np.union1d(stands, road_map.stops.sindex.query(click, "dwithin", distance=REUSE_M))
    poles = shapely.centroid(np.asarray(road_map.stops.geometry.array)[rows])
    is_aside = plain.distance_m > _CARRIAGEWAY_M and arrays.lines[plain.road].distance(click) > _CARRIAGEWAY_M
    gaps_m = shapely.distance(poles, click)
    is_across = np.array(
        [is_aside and shapely.LineString([click, pole]).crosses(arrays.lines[plain.road]) for pole in poles],
        bool,
    )
    is_stand = np.isin(rows, stands)
    is_at_stop = (gaps_m <= _AT_THE_STOP_M) & ~is_across
    if station is None and _is_junction(network, plain):
        is_at_stop &= gaps_m < plain.distance_m
        if plain.distance_m < JUNCTION_M and not is_at_stop.any():
            return Call(plain)

    calls = []
    for at in np.lexsort((gaps_m, is_across & ~is_stand, ~(is_at_stop | is_stand)))[:_MOST_TRIES]:
        call = _call_at(network, road_map, int(rows[at]), poles[at], snap, in_station=is_stand[at])
        if call and (is_stand[at] or is_at_stop[at] or _is_same_street(network, click, plain, call.snap)):
            moved = replace(call.snap, distance_m=call.snap.point.distance(click))
            calls.append(replace(call, snap=moved, is_firm=bool(is_stand[at] or is_at_stop[at])))
            if call.is_stand:
                break
    if not calls:
        return Call(plain, is_stand=station is not None, kerb=click if is_via and is_aside else None)
    first = calls[0]
    names_a_side = is_aside and (first.is_firm or is_via)
    if not names_a_side and any(_face_each_other(network, first, other) for other in calls[1:]):
        return replace(first, kerb=None, is_firm=False)
    return first


def locate_call(call: Call, network: Network) -> Call:
    """Finds its approach, on a network that will be cut no further."""
    arrays = network.arrays
    arriving = _arriving(network, call.node)
    if call.kerb is None or len(arriving) != 2 or not network.permissions.drivable(arrays)[arriving].all():
        return call
    here = arrays.xy_at(other_way(arriving[:1]), 0.0)[0]
    behind = arrays.xy_at(other_way(arriving[:1]), 1.0)[0]
    (dx, dy), (kx, ky) = here - behind, shapely.get_coordinates(call.kerb)[0] - here
    is_on_left = dx * ky - dy * kx > 0
    approach = arriving[0 if is_on_left == (network.driving_side.side == "left") else 1]
    return replace(call, approach=int(approach))


def _call_at(
    network: Network, road_map: RoadMap, stop: int, pole: shapely.Point, snap: Snapper, *, in_station: bool
) -> Call | None:
    """None where the bus cannot have the stop at its doors."""
    arrays, nearest = network.arrays, snap(pole)
    if len(bay := find_bays(arrays, np.array([pole]))[1]):
        # A bus reverses out of a bay, so the line passes its mouth unless there is room to turn.
        if nearest is not None and nearest.road == road_of(bay[0]):
            return Call(nearest, stop, is_stand=True)
        mouth = snap(shapely.Point(arrays.xy_at(other_way(bay), 0.0)[0]))
        if mouth is not None and mouth.distance_m < JUNCTION_M:
            return Call(mouth, stop, is_stand=True)
    if nearest is None or nearest.distance_m > STOP_REACH_M:
        return None
    roads = arrays.tree.query(pole, "dwithin", STOP_REACH_M)
    roads = np.sort(roads[network.permissions.open_roads[roads]])
    served = kerb_roads(arrays, roads, road_map.stops.iloc[[stop]], network.driving_side.side)[1]
    served = served[network.permissions.drivable(arrays)[served]]
    is_beside = (shapely.distance(arrays.lines[road_of(served)], nearest.point) < 0.01).any()
    if is_beside and not _is_junction(network, nearest):
        return Call(nearest, stop, kerb=pole if len(served) == 1 else None)
    return Call(nearest, stop, is_stand=True) if in_station else None


def _arriving(network: Network, node: int) -> Ints:
    arriving = np.flatnonzero(network.arrays.head == node)
    return arriving[network.permissions.open_roads[road_of(arriving)]]


def _is_junction(network: Network, snap: Position) -> bool:
    node = junction_at(network, snap)
    return node is not None and len(_arriving(network, node)) > 2


def _is_same_street(network: Network, click: shapely.Point, one: Position, other: Position) -> bool:
    lines, names = network.arrays.lines, network.arrays.column("name")
    carries_on = names[one.road] == names[other.road] != "" and lines[one.road].touches(lines[other.road])
    return bool(carries_on or lines[other.road].distance(click) <= one.distance_m + _SAME_STREET_M)


def _face_each_other(network: Network, one: Call, other: Call) -> bool:
    if one.kerb is None or other.kerb is None:
        return False
    sides = [
        np.subtract(kerb.coords[0], at.point.coords[0])
        for kerb, at in ((one.kerb, one.snap), (other.kerb, other.snap))
    ]
    return bool(sides[0] @ sides[1] < 0) and _is_same_street(network, one.snap.point, one.snap, other.snap)
