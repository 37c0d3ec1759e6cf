"""The simulation: its speed in Aachen, the idle policies, and Quadrifoglio and Li's switch.

RIDEPY_PYTHON may name a Python that has RidePy, to time the same day in that.
"""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import networkx as nx
import numpy as np
import shapely

import cruise_planner as cp
from benchmarks.common import print_table, shared_folder, timed
from cruise_planner.operations.simulation.modes import IDLE_POLICIES, MODES, ON_DEMAND
from cruise_planner.operations.simulation.simulation import Simulation
from cruise_planner.progress import UNWATCHED
from cruise_planner.tools.simulate.planned import Planned
from cruise_planner.tools.simulate.steps import set_up, simulate_day
from cruise_planner.transit.run_times import time_budget

DEPOTS = {"cities/aachen.osm.pbf": (6.0910374, 50.7687790), "newport/newport.osm.pbf": (-2.99445, 51.58768)}
RIDEPY_MOST_S = 200
MILE_M = 1609.344
UTM, CORNER = 32632, np.array([500_000, 5_600_000])


def speed() -> None:
    file, depot = next(iter(DEPOTS.items()))
    roads, cache = cp.RoadSource(shared_folder() / file), cp.Cache()
    asked = cp.PlanRequest(roads=roads, depot=depot, max_km=10)
    cp.StudyArea(asked, cache).load()
    plan, plan_s = timed(lambda: cp.plan(asked, cache=cache))
    request = cp.SimulateRequest(roads=roads, plan=cp.Source(plan), route=3, requests_per_hour=125, buses=10)
    planned = Planned.of(request, cache, UNWATCHED)
    (simulation, _), set_up_s = timed(lambda: set_up(request, planned, UNWATCHED))
    rows = [
        ["A default plan", f"{plan_s:.2f}", "", "", ""],
        ["Stops, walks and times", f"{set_up_s:.2f}", "", "", ""],
    ]
    for mode in MODES:
        day, once_s = timed(lambda mode=mode: simulation.day(mode))
        large, tenfold_s = timed(lambda mode=mode: simulation.day(mode, count=20_000, buses=100))
        shares = [f"{np.mean(one.bus >= 0):.0%}" for one in (day, large)]
        rows.append([mode, f"{once_s:.2f}", shares[0], f"{tenfold_s / once_s:.0f} times", shares[1]])
    if python := os.environ.get("RIDEPY_PYTHON"):
        seconds, served = in_ridepy(python, planned, simulation)
        rows.append(["RidePy", f"{seconds:.2f}", f"{served / simulation.count:.0%}", "", ""])
    began, shown = _cpu_s(), []
    simulate_day(request, cache, UNWATCHED, lambda _: shown.append(_cpu_s()))
    for name, seconds in (("its first figures", shown[0]), ("in all", _cpu_s())):
        rows.append([f"A default simulate, {name}", f"{seconds - began:.2f}", "", "", ""])
    print_table("2,000 requests and 10 buses", ["", "Seconds", "Served", "Ten times both", "Served"], rows)


def _cpu_s() -> float:
    """With that of the processes that have shared the work."""
    return sum(os.times()[:4])


def in_ridepy(python: str, planned: Planned, simulation: Simulation) -> tuple[float, int]:
    """Its graph has no directions or turns, and its calls take no time."""
    network, zone, day = planned.area.network, simulation.zone, simulation.day(ON_DEMAND)
    arrays, seconds = network.arrays, time_budget(network, planned.area.service, np.inf).per_road
    near = shapely.intersects(shapely.multipoints(zone.site_xy).convex_hull.buffer(700), arrays.lines)
    roads = np.flatnonzero(network.roads_under(network.on_a_loop) & near)
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        zip(*arrays.tail.reshape(-1, 2)[roads].T.tolist(), seconds[roads].tolist(), strict=True)
    )
    graph = graph.subgraph(max(nx.connected_components(graph), key=len))
    roads = roads[np.isin(arrays.tail[2 * roads], list(graph))]
    node = arrays.tail[2 * roads[shapely.STRtree(arrays.lines[roads]).nearest(shapely.points(zone.door_xy))]]
    asked, last_s = day.requests, day.ready_s + day.rules.wait_s
    requests = [
        {
            "request_id": at,
            "creation_timestamp": asked.asked_s[at],
            "origin": int(node[asked.origin[at]]),
            "destination": int(node[asked.destination[at]]),
            "pickup_timewindow_min": day.ready_s[at],
            "pickup_timewindow_max": last_s[at],
            "delivery_timewindow_min": 0,
            "delivery_timewindow_max": last_s[at] + day.promises.ride_s[at],
        }
        for at in range(len(asked))
    ]
    given = {
        "nodes": list(graph),
        "edges": list(graph.edges),
        "seconds": [w for *_, w in graph.edges(data="weight")],
    }
    given |= {"requests": requests, "buses": simulation.buses, "seats": day.rules.seats}
    command = [python, "-I", str(Path(__file__).with_name("ridepy_day.py"))]
    return tuple(
        json.loads(
            subprocess.check_output(command, input=json.dumps(given), text=True, timeout=RIDEPY_MOST_S)
        )
    )


def idle() -> None:
    rows = []
    for file, depot in DEPOTS.items():
        roads, cache = cp.RoadSource(shared_folder() / file), cp.Cache()
        plan = cp.plan(
            cp.PlanRequest(roads=roads, depot=depot, max_km=10, schemes=["demand"], effort="quick"),
            cache=cache,
        )
        request = cp.SimulateRequest(roads=roads, plan=cp.Source(plan), requests_per_hour=4, buses=4)
        simulation, _ = set_up(request, Planned.of(request, cache, UNWATCHED), UNWATCHED)
        for rate in (4, 8, 16):
            days = {
                policy: simulation.figures(ON_DEMAND, 10, UNWATCHED, count=16 * rate, policy=policy)
                for policy in IDLE_POLICIES
            }
            cells = [
                f"{own['mean_wait_min'].mean():.1f} min, {own['km'].mean():,.0f} km" for own in days.values()
            ]
            error = max((own - days["wait"])["mean_wait_min"].sem() for own in days.values())
            rows.append([Path(file).name.split(".")[0], rate, *cells, f"{error:.2f} min"])
    print_table("Idle policies", ["Town", "Requests an hour", *IDLE_POLICIES, "Standard error"], rows)


def switch() -> None:
    """One bus feeds a terminal at the middle of the short side of a zone of 2 by 0.5 miles."""
    xs, ys = np.linspace(0, 2 * MILE_M, 17), np.linspace(-MILE_M / 4, MILE_M / 4, 5)
    streets = [[(x, y) for x in xs] for y in ys] + [[(x, y) for y in ys] for x in xs]
    streets += [
        [(x, 0), (x + out, 10), (x + 2 * out, 0), (x + out, -10), (x, 0)]
        for x, out in ((0, -10), (xs[-1], 10))
    ]
    roads = cp.RoadSource(_layer(map(shapely.LineString, streets)), split_crossings=True)
    service = cp.ServiceSettings(
        start_hour=6,
        end_hour=15,
        dwell_s=30,
        layover_share=0,
        running_kmh=(32.2,) * 4,
        turn_delay_factor=0,
        headway_min=1,
    )
    line, cache = cp.Source(_layer([shapely.LineString([(0, 0), (xs[-1], 0)])])), cp.Cache()
    plan = cp.score(cp.ScoreRequest(roads=roads, lines=line, service=service, drive_on="right"), cache=cache)
    request = cp.SimulateRequest(
        roads=roads,
        plan=cp.Source(plan),
        requests_per_hour=1,
        buses=1,
        seats=200,
        max_wait_minutes=240,
        max_detour_minutes=240,
        days_only=True,
    )
    rates, rows, minutes = (8, 12, 16, 20, 24, 28, 32, 40), [], []
    for rate in rates:
        rng, count = np.random.default_rng(rate), 8 * rate
        ends = np.stack([rng.uniform((0, ys[0]), (xs[-1], ys[-1]), (count, 2)), np.zeros((count, 2))], axis=1)
        ends[::2] = ends[::2, ::-1]
        times = [f"{6 + at // 60}:{at % 60:02}" for at in rng.integers(480, size=count)]
        bookings = cp.BookingSource(_layer(shapely.linestrings(ends)).assign(time=times))
        modes = cp.simulate(replace(request, requests_per_hour=None, bookings=bookings), cache=cache).layers[
            "modes"
        ]
        minutes.append(
            modes.set_index("mode")
            .loc[["fixed", ON_DEMAND], ["mean_walk_min", "mean_wait_min", "mean_ride_min"]]
            .to_numpy()
        )
        rows.append([rate, *(" / ".join(f"{m:.1f}" for m in own) for own in minutes[-1])])
    print_table("Walk / wait / ride", ["Riders an hour", "fixed", ON_DEMAND], rows)
    rows = []
    for weight in (2, 3, 4, 5):
        fixed, on_demand = (np.array(minutes) @ [weight * 4.8 / 3.22, 1, 2]).T  # at a walk of 2 mph
        rows.append(
            [weight, f"{np.interp(0, np.maximum.accumulate(on_demand - fixed), rates, np.nan, np.nan):.0f}"]
        )
    print_table("The switch", ["Weight of walking", "Riders an hour per square mile"], rows)


def _layer(shapes: object) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame(
        geometry=shapely.transform(np.array(list(shapes)), lambda xy: xy + CORNER), crs=UTM
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("speed", "idle", "switch"):
        {"speed": speed, "idle": idle, "switch": switch}[name]()
