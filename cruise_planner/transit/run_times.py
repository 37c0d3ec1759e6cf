"""How long a bus takes. The search's budget and the reported run time both come from here."""

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.network.budget import Budget
from cruise_planner.network.network import Network
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.route import Route
from cruise_planner.network.turns import TurnKind
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.settings import ServiceSettings

# Between stops, with traffic and signals. Dwell and turns bring a town route down to about 15 km/h.
USUAL_KMH = np.array([30.0, 24.0, 21.0, 17.0])  # by road class
MOTORWAY_KMH = 55.0  # an expressway on which nobody boards
TURN_DELAY_S = {
    TurnKind.NONE: 0.0,
    TurnKind.STRAIGHT: 2.0,
    TurnKind.NEAR_SIDE: 8.0,
    TurnKind.FAR_SIDE: 15.0,
    TurnKind.U_TURN: 30.0,
    TurnKind.MEDIAN_U_TURN: 15.0,  # on top of the far-side turn before it
}
_USUAL_TURN_DELAY_S_PER_M = 0.025
_AT_JUNCTION_M = 0.02  # stored distances are rounded


def running_kmh(settings: ServiceSettings) -> Floats:
    return np.array(settings.running_kmh, dtype=float) if len(settings.running_kmh) else USUAL_KMH


def time_budget(network: Network, settings: ServiceSettings, seconds: float) -> Budget:
    """Dwell is spread over the roads where riders can board; `most_dwells` keeps the stops within it."""
    arrays = network.arrays
    dwell_s_per_m = settings.added_dwell_s / settings.stop_spacing_m
    per_road = _road_seconds(arrays, np.arange(len(arrays.lines)), settings)
    per_road = per_road + dwell_s_per_m * arrays.length_m * arrays.column("boardable")
    if settings.commercial_speed_kmh is None:
        turns_s_per_m = settings.turn_delay_factor * _USUAL_TURN_DELAY_S_PER_M
        usual_s_per_m = 3.6 / running_kmh(settings)[RoadClass.SECONDARY] + dwell_s_per_m + turns_s_per_m
    else:
        usual_s_per_m = 3.6 / settings.commercial_speed_kmh
    return Budget(seconds, seconds / usual_s_per_m, per_road, turn_seconds(settings))


def most_dwells(route: Route, settings: ServiceSettings) -> int:
    """How many stops between the terminals a time budget has allowed for."""
    boardable_m = route.lengths_m[route.arrays.column("boardable")[road_of(route.roads)]].sum()
    return int(boardable_m / settings.stop_spacing_m + 1e-9)


def driving_seconds(route: Route, settings: ServiceSettings, along_m: Floats) -> Floats:
    """From the start of the route to each distance along it, without dwell.

    A turn's delay is spent at its junction, so that it does not matter where the road after it is cut.
    """
    road_s = np.cumsum(np.append(0.0, _road_seconds(route.arrays, road_of(route.roads), settings)))
    turn_s = np.cumsum(np.append(0.0, turn_seconds(settings)[route.turn_kind]))
    turned = np.searchsorted(
        route.starts_m[:-1], np.where(along_m < route.length_m, along_m - _AT_JUNCTION_M, np.inf)
    )
    return np.asarray(np.interp(along_m, route.starts_m, road_s) + turn_s[turned])


def road_seconds(arrays: RoadArrays, roads: Ints, by_class_kmh: Floats) -> Floats:
    classes = arrays.column("road_class")[roads]
    speed_kmh = by_class_kmh[classes]
    is_motorway = (classes == RoadClass.EXPRESSWAY) & ~arrays.column("boardable")[roads]
    speed_kmh[is_motorway] = np.maximum(speed_kmh[is_motorway], MOTORWAY_KMH)
    limit_kmh = arrays.column("speed_limit_kmh")[roads]
    speed_kmh = np.where(limit_kmh > 0, np.minimum(speed_kmh, limit_kmh), speed_kmh)
    return np.asarray(arrays.length_m[roads] * 3.6 / speed_kmh)


def turn_seconds(settings: ServiceSettings) -> Floats:
    """By kind of turn."""
    factor = settings.turn_delay_factor if settings.commercial_speed_kmh is None else 0.0
    return np.array([TURN_DELAY_S[kind] * factor for kind in TurnKind])


def _road_seconds(arrays: RoadArrays, roads: Ints, settings: ServiceSettings) -> Floats:
    if settings.commercial_speed_kmh is not None:
        return arrays.length_m[roads] * 3.6 / settings.commercial_speed_kmh
    return road_seconds(arrays, roads, running_kmh(settings))
