"""The way back: a route followed in the other direction, as closely as the law allows."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats
from cruise_planner.network.budget import Budget
from cruise_planner.network.graphs import costs_to, weighted_graph
from cruise_planner.network.network import Network
from cruise_planner.network.route import Route, drive
from cruise_planner.network.turns import TurnKind
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.search_graph import (
    DepotExit,
    OverBudgetError,
    RouteConstraints,
    SearchGraph,
    Walk,
    build_search_graph,
)
from cruise_planner.sources.directed import is_backward, other_way, road_of

# A street further off than this no longer serves the same riders.
FOLLOWING_M = 300.0
CORRIDOR_M = 1000.0
# Costs are in metres of other streets driven.
_MISSED_PER_M = 4.0
_SAME_STREET_PER_M = 0.25
_TURN_M = 30.0
_LEAST_SPACING_M = 50.0
_MOST_CHECKPOINTS = 200


def opposite_route(
    network: Network, route: Route, trip: RouteConstraints, progress: Progress = UNWATCHED
) -> Route | None:
    """From the trip's end to its start through its via nodes, on the network whose layout the route has.

    None where no legal route follows at least half of it the other way, or where that is the route itself,
    as for one that runs out and back.
    """
    backward = other_way(route.roads[::-1])
    mirror, is_missing = drive(network, backward, closed=route.closed, can_turn=trip.can_turn)
    is_legal = not is_missing.any() and network.permissions.drivable(network.arrays)[backward].all()
    opposite = mirror if is_legal else _nearest_legal(network, mirror, trip, progress)
    return None if opposite is None or np.isin(opposite.roads, route.roads).all() else opposite


def _nearest_legal(
    network: Network, mirror: Route, trip: RouteConstraints, progress: Progress
) -> Route | None:
    """Passes checkpoints along the mirror in order, and pays for each by how far off it passes."""
    arrays = network.arrays
    count = int(np.clip(mirror.length_m / _LEAST_SPACING_M, 4, _MOST_CHECKPOINTS))
    spacing_m = mirror.length_m / count
    along_m = (np.arange(count) + 0.5) * spacing_m
    points = shapely.line_interpolate_point(mirror.line, along_m)
    in_corridor = np.zeros(len(arrays.lines), dtype=bool)
    in_corridor[arrays.tree.query(shapely.buffer(points, CORRIDOR_M + spacing_m, quad_segs=1))[1]] = True
    budget = replace(Budget.of_length(network, 1e9), per_road=np.where(in_corridor, arrays.length_m, np.inf))
    try:
        search_graph = build_search_graph(
            network, replace(trip, start=trip.end, end=trip.start, vias=trip.vias[::-1], kept=()), budget
        )
    except OverBudgetError:
        return None

    distances_m = _distances_m(search_graph, mirror.line, along_m, progress)
    stages = [
        (at_m, _MISSED_PER_M * spacing_m * np.sqrt(d / FOLLOWING_M))
        for at_m, d in zip(along_m, distances_m, strict=True)
    ]
    stages = sorted([*stages, *_via_stages(search_graph, mirror)], key=lambda stage: stage[0])
    graph = _graph(search_graph, mirror)
    walks = [
        cheapest_walk(graph, depot_exit, [cost for _, cost in stages], progress)
        for depot_exit in search_graph.depot_exits
    ]
    cost, walk = min(walks)
    if not np.isfinite(cost):
        return None
    followed = np.mean([distance_m[walk].min() < FOLLOWING_M for distance_m in distances_m])
    return search_graph.route(walk) if followed >= 0.5 else None


def _distances_m(
    search_graph: SearchGraph, line: shapely.LineString, along_m: Floats, progress: Progress
) -> list[Floats]:
    """From each checkpoint to each segment that passes it heading the same way, up to FOLLOWING_M."""
    arrays, parts = search_graph.network.arrays, search_graph.parts
    distances_m = []
    for at_m in along_m:
        progress.check()
        behind, point, ahead = shapely.line_interpolate_point(
            line, np.maximum(at_m + np.array([-1, 0, 1]), 0)
        )
        near = np.flatnonzero(np.isin(road_of(parts.after), arrays.tree.query(point, "dwithin", FOLLOWING_M)))
        directed = parts.after[near]
        offset_m = shapely.line_locate_point(arrays.lines[road_of(directed)], point)
        offset_m = np.where(is_backward(directed), arrays.length_m[road_of(directed)] - offset_m, offset_m)
        heading = arrays.xy_at(directed, offset_m + 1) - arrays.xy_at(directed, np.maximum(offset_m - 1, 0))
        wanted = np.array([ahead.x - behind.x, ahead.y - behind.y])
        agrees = heading @ wanted > 0.5 * np.hypot(*heading.T) * np.hypot(*wanted)
        distance_m = np.full(search_graph.size, FOLLOWING_M)
        np.minimum.at(
            distance_m,
            parts.before[near[agrees]],
            shapely.distance(arrays.lines[road_of(directed[agrees])], point),
        )
        distances_m.append(distance_m)
    return distances_m


def _via_stages(search_graph: SearchGraph, mirror: Route) -> list[tuple[float, Floats]]:
    """A via node is a checkpoint that cannot be missed, met where the route itself meets it."""
    heads, stages, position = mirror.arrays.head[mirror.roads], [], 0
    for node, segments in zip(search_graph.constraints.vias, search_graph.via_segments, strict=True):
        if node not in (search_graph.constraints.start, search_graph.constraints.end):
            earliest = position if search_graph.constraints.in_order else 0
            position = earliest + int(np.argmax(heads[earliest:] == node))
            cost = np.full(search_graph.size, np.inf)
            cost[segments] = 0.0
            stages.append((float(mirror.lengths_m[: position + 1].sum()), cost))
    return stages


def _graph(search_graph: SearchGraph, mirror: Route) -> csr_array:
    directed, turns = search_graph.parts.after, search_graph.turns
    per_m = np.where(np.isin(directed, mirror.roads), _SAME_STREET_PER_M, 1.0)
    cost = search_graph.total(per_m * search_graph.network.arrays.length_m[road_of(directed)])[turns.after]
    # No turn is free, so that a walk down the costs cannot circle.
    cost += 0.01 + _TURN_M * (turns.kind > TurnKind.STRAIGHT)
    return weighted_graph(turns.before, turns.after, cost, search_graph.size)


def cheapest_walk(
    graph: csr_array, depot_exit: DepotExit, stages: list[Floats], progress: Progress
) -> tuple[float, Walk]:
    """Each stage is paid for on one segment, in order."""
    segments, backward = np.arange(graph.shape[0]), graph.T.tocsr()
    payable = [*stages, np.where(segments == depot_exit.sink, 0.0, np.inf)]
    remaining = [np.zeros(len(segments))]
    for cost in reversed(payable):
        progress.check()
        remaining.insert(0, costs_to(backward, segments, cost + remaining[0]))
    walk, total = [depot_exit.source], float(remaining[0][depot_exit.source])
    for cost, now, later in zip(payable, remaining, remaining[1:], strict=False):
        while np.isfinite(total) and cost[walk[-1]] + later[walk[-1]] > now[walk[-1]] + 1e-6:
            row = slice(graph.indptr[walk[-1]], graph.indptr[walk[-1] + 1])
            walk.append(int(graph.indices[row][np.argmin(graph.data[row] + now[graph.indices[row]])]))
    return total, walk
