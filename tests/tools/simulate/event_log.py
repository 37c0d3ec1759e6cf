"""Checks a simulation's stored layers against its town. It uses nothing of the product."""

import math
from itertools import pairwise

import numpy as np
import shapely

WALK_M_PER_S = 4.8 / 3.6
SLACK_S, SLACK_M = 0.01, 0.05


def faults_of(layers, crs, streets, banned, *, kmh, seats, wait_min):
    """`streets` are the straight ones that a bus may drive, as (from, to), and `banned` rows of points."""
    rides, moves, routes = (layers[name].to_crs(crs) for name in ("rides", "moves", "routes"))
    faults = []
    for route in routes.itertuples():
        own = moves[(moves["mode"] == route.mode) & (moves["vehicle"] == route.vehicle)].sort_values("from_s")
        riders = rides[(rides["mode"] == route.mode) & (rides["vehicle"] == route.vehicle).fillna(False)]
        found = [
            *road_faults(route.geometry, streets, banned),
            *move_faults(own, route.geometry, kmh),
            *rider_faults(riders, own, seats, wait_min),
        ]
        faults += [f"{route.mode}, bus {route.vehicle}: {fault}" for fault in found]
    if (
        (rides["reason"].notna() == rides["boarded_s"].notna())
        | (rides["reason"].notna() == rides["vehicle"].notna())
    ).any():
        faults.append("a request is both served and refused, or neither")
    return faults


def road_faults(line, streets, banned):
    xy = shapely.get_coordinates(shapely.remove_repeated_points(line, 3 * SLACK_M))
    start, end = np.array(streets, dtype=float).transpose(1, 0, 2)
    steps, rows = np.unique(np.hstack([xy[:-1], xy[1:]]), axis=0, return_inverse=True)
    off_m = sum(
        np.hypot(*(point[:, None] - start).T)
        + np.hypot(*(point[:, None] - end).T)
        - np.hypot(*(end - start).T)[:, None]
        for point in (steps[:, :2], steps[:, 2:])
    )
    off_m[(end - start) @ (steps[:, 2:] - steps[:, :2]).T <= 0] = np.inf
    if off_m.min(axis=0).max() > SLACK_M:
        return ["leaves the roads, or drives one the wrong way"]
    under = off_m.argmin(axis=0)[rows.ravel()]
    driven = [streets[at] for at in under[np.diff(under, prepend=-1) != 0]]
    nodes = [driven[0][0], *(to for _, to in driven)]
    return [
        *("jumps" for a, b in pairwise(driven) if a[1] != b[0]),
        *("reverses" for a, b in pairwise(driven) if a[0] == b[1]),
        *(
            "makes a banned turn"
            for way in banned
            for at in range(len(nodes))
            if nodes[at : at + len(way)] == way
        ),
    ]


def move_faults(moves, line, kmh):
    lines = moves.geometry.to_numpy()
    if (
        shapely.distance(shapely.get_point(lines[:-1], -1), shapely.get_point(lines[1:], 0)).max(initial=0)
        > SLACK_M
    ):
        yield "jumps between two moves"
    if not math.isclose(shapely.length(lines).sum(), line.length, rel_tol=1e-6):
        yield "its moves are not its drive"
    if (np.diff(moves[["from_s", "leave_s", "arrive_s"]].to_numpy().ravel()) < -SLACK_S).any():
        yield "is in two places at once"
    if (shapely.length(lines) * 3.6 / kmh > moves["arrive_s"] - moves["leave_s"] + SLACK_S).any():
        yield "drives too fast"


def rider_faults(riders, moves, seats, wait_min):
    on_board = 0
    events = [
        (s, sign * n)
        for n, *own in riders[["passengers", "boarded_s", "alighted_s"]].to_numpy()
        for s, sign in zip(own, (1, -1), strict=True)
    ]
    for _, change in sorted(events):
        if (on_board := on_board + change) > seats:
            yield "has more riders than seats"
    lines = moves.geometry.to_numpy()
    halts = np.append(shapely.get_point(lines, 0), shapely.get_point(lines[-1], -1))
    from_s, until_s = np.append(-np.inf, moves["arrive_s"]), np.append(moves["leave_s"], np.inf)
    for ride in riders.itertuples():
        if not -SLACK_S <= ride.boarded_s - ride.ready_s <= 60 * wait_min + SLACK_S:
            yield f"request {ride.request_id} boards too early or too late"
        if not 0 < ride.alighted_s - ride.boarded_s <= 60 * ride.max_ride_min + 10 * SLACK_S:
            yield f"request {ride.request_id} rides too long"
        walk_on_s = ride.ready_s - ride.asked_s
        ends = (ride.boarded_s, walk_on_s, 0), (ride.alighted_s, 60 * ride.walk_min - walk_on_s, -1)
        for time_s, walk_s, end in ends:
            there = halts[(from_s - SLACK_S <= time_s) & (time_s <= until_s + SLACK_S)]
            if not shapely.dwithin(
                there, shapely.get_point(ride.geometry, end), walk_s * WALK_M_PER_S + 0.5
            ).any():
                yield f"request {ride.request_id} gets on or off where the bus does not stand"
