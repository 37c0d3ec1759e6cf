"""Pickups: the default against dial-a-ride optima and CVRPLIB, the learner, and real cities."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyvrp

from benchmarks.common import timed
from cruise_planner import load
from cruise_planner.operations.pickups import Problem
from cruise_planner.operations.pickups.problem import Timing, Tour
from cruise_planner.operations.pickups.rides import Rides, timetable
from cruise_planner.operations.pickups.solving import solve
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.bookings import BookingSource
from cruise_planner.sources.options import RoadSource
from cruise_planner.tools.pickups.request import PickupsRequest
from cruise_planner.tools.pickups.steps import plan_pickups
from cruise_planner.transit.cache import Cache

BOOKINGS = 200
CASES_PER_SIZE = 10


def learner_gaps(bookings: int) -> list[float]:
    """Random points in a square, with 1 to 4 passengers each and 10 seats, as published."""
    gaps = []
    for seed in range(CASES_PER_SIZE):
        rng = np.random.default_rng([bookings, seed])
        xy = rng.uniform(0, 10_000, (bookings + 1, 2))
        distances = np.linalg.norm(xy[:, None] - xy, axis=2)
        problem = Problem.from_distances(distances, rng.integers(1, 5, bookings), 10)
        gaps.append(solve(problem, "q-learning", seed=seed).gap)
    return gaps


def library_row(path: Path) -> str:
    data = pyvrp.read(path, round_func="round")
    passengers, seats = [client.delivery[0] for client in data.clients()], data.vehicle_type(0).capacity[0]
    problem = Problem.from_distances(data.distance_matrix(0), passengers, seats)
    tours, seconds = timed(lambda: solve(problem).tours)
    length, known = problem.length_m(tours), int(path.with_suffix(".sol").read_text().split()[-1])
    return f"| {path.stem} | {length:.0f} | {known} | {length / known - 1:.2%} | {seconds:.1f} |"


def dial_a_ride(path: Path) -> Problem:
    """One of Cordeau's instances. Its minutes stand for seconds, and for metres."""
    buses, count, duration, seats, ride = np.loadtxt(path, max_rows=1).astype(int).tolist()
    rows = np.loadtxt(path, skiprows=1)
    closes, rows = rows[-1 if len(rows) > count + 1 else 0, 6], rows[: count + 1]
    apart = np.linalg.norm(rows[:, None, 1:3] - rows[:, 1:3], axis=2)
    # The depot's hours become part of each window.
    windows = np.column_stack(
        [np.maximum(rows[:, 5], apart[0]), np.minimum(rows[:, 6], closes - rows[:, 3] - apart[0])]
    )
    rides = count // 2
    on, off = slice(1, rides + 1), slice(rides + 1, None)
    timing = Timing(apart, rows[on, 3], windows[on], windows[off], np.full(rides, float(ride)), duration)
    return Problem(
        apart,
        np.array([-1, *range(rides), *range(rides)]),
        rows[on, 4].astype(int),
        seats,
        timing,
        rides,
        buses,
    )


def keeps_limits(problem: Problem, tour: Tour) -> bool:
    """By the tour's timetable, with none of the search's checks."""
    timing, positions, rides = problem.timing, tour.positions, len(problem.passengers)
    times, booking = timetable(Rides(problem).schedule(tour))[0], problem.booking_of[positions[1:-1]]
    dwell, began = np.pad(timing.dwell_s[booking], 1), dict(zip(tour.calls, times[1:-1], strict=True))
    opens, closes = np.concatenate([timing.pickup_s, timing.dropoff_s])[positions[1:-1] - 1].T
    ridden = np.array([began[rides + 1 + one] - began[1 + one] for one in booking]) - dwell[1:-1]
    slack = [
        np.diff(times) - dwell[:-1] - timing.drive_s[positions[:-1], positions[1:]],
        times[1:-1] - opens,
        closes - times[1:-1],
        ridden,
        timing.longest_ride_s[booking] - ridden,
        problem.seats - np.cumsum(problem.passengers[booking] * np.where(positions[1:-1] > rides, -1, 1)),
        [timing.max_tour_s - times[-1] + times[0]],
    ]
    return np.concatenate(slack).min() > -1e-4


def dial_a_ride_table(folder: Path) -> None:
    print("| Instance | Length | Optimum | Gap | All served within the limits | CPU seconds |")
    print("|---|---|---|---|---|---|")
    gaps = []
    for name, optimum in pd.read_csv(folder / "optima.csv").itertuples(index=False):
        problem, began = dial_a_ride(folder / f"{name}.txt"), time.process_time()
        tours = solve(problem).tours
        seconds, length = time.process_time() - began, problem.length_m(tours)
        is_whole = sorted(call for tour in tours for call in tour.calls) == list(
            range(1, len(problem.booking_of))
        )
        is_kept = (
            is_whole and len(tours) <= problem.max_tours and all(keeps_limits(problem, t) for t in tours)
        )
        gaps.append(length / optimum - 1)
        print(
            f"| {name} | {length:.2f} | {optimum} | {gaps[-1]:.2%} | {is_kept} | {seconds:.1f} |", flush=True
        )
    print(f"\nMean gap: {np.mean(gaps):.2%}\n")


def city_row(shared: Path, city: str, *, door_to_door: bool = False) -> str:
    """Bookings at random POIs, for a bus of 20 seats."""
    osm, rng = shared / "cities" / f"{city}.osm.pbf", np.random.default_rng(0)
    depot = pd.read_csv(shared / "cities" / "cases.csv").query("city == @city").iloc[0]
    table = pd.read_csv(shared / "cities" / f"{city}.pois.csv").sample(BOOKINGS, random_state=rng)
    table = table[["lon", "lat"]].assign(passengers=rng.integers(1, 5, BOOKINGS))
    if door_to_door:
        table[["to_lon", "to_lat"]] = rng.permutation(table[["lon", "lat"]].to_numpy())
    bookings = BookingSource(table)
    request = PickupsRequest(roads=RoadSource(osm), bookings=bookings, depot=(depot.lon, depot.lat), seats=20)
    load(request, cache=(cache := Cache()))
    plan, seconds = timed(lambda: plan_pickups(request, cache, UNWATCHED))
    with tempfile.TemporaryDirectory() as folder:
        write_plan(plan, file := Path(folder) / "tours.gpkg")
        command = [sys.executable, shared / "tools" / "referee.py", osm, file]
        reports = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    legal, calls = sum(not json.loads(report)["faults"] for report in reports), plan.layers["calls"]
    name, km = city + ", door to door" * door_to_door, plan.routes.length_m.sum() / 1000
    figures = f"{calls.booking_id.nunique()} | {calls.kerb_side.mean():.0%} | {km:.0f}"
    return f"| {name} | {figures} | {seconds:.1f} | {legal} of {len(plan.routes)} | all |"


def main(shared: Path) -> None:
    dial_a_ride_table(shared / "darp")
    print("| Bookings | Q-learning's mean gap | Largest | Target for the mean |\n|---|---|---|---|")
    for bookings in range(4, 9):
        gaps = learner_gaps(bookings)
        print(f"| {bookings} | {np.mean(gaps):.2%} | {max(gaps):.2%} | 2% |", flush=True)
    print("\n| CVRPLIB | Default method | Best known | Gap | CPU seconds |\n|---|---|---|---|---|")
    for path in sorted((shared / "cvrp").glob("*.vrp")):
        print(library_row(path), flush=True)
    print(f"\n| City | Served of {BOOKINGS} | Kerb side | km | CPU seconds | Legal tours | Target |")
    print("|---|---|---|---|---|---|---|")
    for city in ("aachen", "milan"):
        print(city_row(shared, city), flush=True)
    print(city_row(shared, "aachen", door_to_door=True))


if __name__ == "__main__":
    main(Path(os.environ["CRUISE_PLANNER_TEST_DATA"]))
