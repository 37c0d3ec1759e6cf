"""Which road or which spot of a route a pointer means, and why a bus cannot go there."""

from dataclasses import dataclass

import numpy as np
import shapely

from cruise_planner.arrays import Ints, nearest_on_edges
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import Network
from cruise_planner.network.request import Side
from cruise_planner.network.route import Route
from cruise_planner.network.snapping import JUNCTION_M, Position
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.sources.model import SIZE_LIMITS, Access
from cruise_planner.units import Unit, shown_units

_ON_THE_ROAD_M = 10.0
_DRIVEWAY_M = 40.0  # a service road this near a street is passed over, or a drag would catch on each
_AS_NEAR_M = 12.0  # as the two halves of a dual carriageway may be
_FURTHEST_M = 500.0
_MOST_ROADS = 4
_MOST_BLOCKS = 30


@dataclass(frozen=True)
class Preview:
    """What an edit would give. Shapes are in the area's frame."""

    shape: shapely.LineString | None  # the whole route; None where there is no legal way
    reason: str = ""  # why there is none
    spot: shapely.Point | None = None  # where the route would pass, or what is in its way
    road: shapely.LineString | None = None  # a closed road that `Editor.open_road` could open


class NoWayError(InputError):
    def __init__(
        self, reason: str, spot: shapely.Point | None, road: shapely.LineString | None = None
    ) -> None:
        super().__init__(reason)
        self.preview = Preview(None, reason, spot, road)


def aim(network: Network, vehicle: Vehicle, point: shapely.Point) -> list[Position]:
    """The roads that it may mean, the nearest first. Between streets, those that a bus can leave again."""
    arrays = network.arrays
    roads = np.sort(arrays.tree.query(point, "dwithin", _FURTHEST_M))
    away_m = shapely.distance(arrays.lines[roads], point)
    order = np.argsort(away_m, kind="stable")
    roads, away_m = roads[order], away_m[order]
    is_drivable = network.roads_under(network.drivable)[roads]
    if len(roads) and away_m[0] <= _ON_THE_ROAD_M:
        is_driveway = arrays.column("access")[roads[0]] == Access.YARD and not is_drivable[0]
        is_meant = is_drivable & (away_m <= away_m[0] + (_DRIVEWAY_M if is_driveway else _AS_NEAR_M))
        if not is_meant.any():
            raise _closed(network, vehicle, int(roads[0]), point)
    else:
        is_meant = network.roads_under(network.on_a_loop if network.on_a_loop.any() else network.drivable)[
            roads
        ]
        if not is_meant.any():
            raise NoWayError(tr("No road that a bus can use lies near here."), point)
        is_meant &= away_m <= away_m[is_meant][0] + _AS_NEAR_M
    return [_position(network, int(road), point) for road in roads[is_meant][:_MOST_ROADS]]


def aim_along(route: Route, side: Side, point: shapely.Point) -> float:
    """How far along it. Where it runs both ways along a street, the pass that has the point at its doors."""
    xy = shapely.get_coordinates(route.line)
    step, offset = np.diff(xy, axis=0), shapely.get_coordinates(point) - xy[:-1]
    step_m, (share, away_m) = np.hypot(*step.T), nearest_on_edges(offset.T, step.T)
    if away_m.min() > _FURTHEST_M:
        raise NoWayError(tr("Point at the route."), point)
    is_left = step[:, 0] * offset[:, 1] > step[:, 1] * offset[:, 0]
    at = np.argmin(away_m + 1e-3 * (is_left != (side == "left")))
    return float(step_m[:at].sum() + share[at] * step_m[at])


def no_way(network: Network, vehicle: Vehicle, position: Position) -> NoWayError:
    """For an open road that no legal way passes."""
    arrays, permissions, spot = network.arrays, network.permissions, position.point
    name, looping = _name(network, position.road), network.roads_under(network.on_a_loop)
    if looping[position.road]:
        reason = tr("{street}: one-way streets and banned turns leave no legal way through here.")
        return NoWayError(reason.format(street=name), spot)
    ends = arrays.tail.reshape(-1, 2)
    pocket, bordering = _pocket(ends, permissions.open_roads & ~looping, position.road)
    nodes = np.unique(ends[pocket])
    if len(barriers := nodes[~permissions.open_nodes[nodes]]):
        directed = np.flatnonzero((arrays.tail == barriers[0]) & np.isin(np.arange(ends.size) // 2, pocket))[
            :1
        ]
        reason = tr("{street}: a barrier, or a size limit, stops this vehicle.").format(street=name)
        return NoWayError(
            reason, shapely.Point(arrays.xy_at(directed, 0.0)[0]), arrays.lines[directed[0] // 2]
        )
    closed = bordering[
        ~permissions.open_roads[bordering] & (arrays.column("access")[bordering] != Access.YARD)
    ]
    if len(closed):
        return _closed(
            network, vehicle, int(closed[np.argmin(shapely.distance(arrays.lines[closed], spot))]), spot
        )
    if not (arrays.column("forward") & arrays.column("backward"))[position.road]:
        reason = tr("{street} is one-way, with no legal way both in and out.")
    elif len(np.intersect1d(nodes, ends[bordering[looping[bordering]]])) > 1:
        reason = tr("{street}: the turns into it or out of it are banned, or too sharp for this vehicle.")
    else:
        reason = tr("{street} is a dead end, with no place for a bus to turn.")
    return NoWayError(reason.format(street=name), spot)


def _pocket(ends: Ints, is_trapped: np.ndarray, road: int) -> tuple[Ints, Ints]:
    """The trapped roads that hang together with this one, and the other roads that touch them."""
    pocket = np.array([road])
    for _ in range(_MOST_BLOCKS):
        touching = np.flatnonzero(np.isin(ends, ends[pocket]).any(axis=1))
        if is_trapped[touching].sum() <= len(pocket):
            break
        pocket = touching[is_trapped[touching]]
    return pocket, touching[~is_trapped[touching]]


def _closed(network: Network, vehicle: Vehicle, road: int, point: shapely.Point) -> NoWayError:
    arrays, line = network.arrays, network.arrays.lines[road]
    limits = {
        "max_length_m": tr("{street} is for vehicles up to {size} long."),
        "max_width_m": tr("{street} is too narrow: the limit is {size}."),
        "max_height_m": tr("{street} is too low: the limit is {size}."),
        "max_weight_t": tr("{street} is too weak: the limit is {limit:g} t."),
        "max_axle_load_t": tr("{street} is too weak: the limit is {limit:g} t an axle."),
    }
    reason = {
        Access.OPEN: tr("{street} is closed or avoided in this plan."),
        Access.YARD: tr("{street} is a service road, with no permission for buses."),
        Access.CLOSED: tr("{street} is closed to buses."),
    }[Access(arrays.column("access")[road])]
    limit = 0.0
    for column, size in zip(SIZE_LIMITS, vehicle.size, strict=True):
        if arrays.column(column)[road] < size:
            reason, limit = limits[column], round(arrays.column(column)[road], 2)
    shown = shown_units().text(limit, Unit.SHORT_M)
    reason = reason.format(street=_name(network, road), limit=limit, size=shown)
    return NoWayError(reason, line.interpolate(line.project(point)), line)


def _name(network: Network, road: int) -> str:
    return str(network.arrays.column("name")[road] or tr("This road"))


def _position(network: Network, road: int, point: shapely.Point) -> Position:
    line = network.arrays.lines[road]
    offset_m = line.project(point)
    if min(offset_m, line.length - offset_m) < JUNCTION_M:
        offset_m = 0.0 if offset_m < line.length / 2 else line.length
    return Position(road, offset_m, line.interpolate(offset_m), distance_m=line.distance(point))
