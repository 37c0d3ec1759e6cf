import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from cruise_planner.progress import UNWATCHED
from cruise_planner.routing import raptor
from cruise_planner.routing.raptor import NEVER, TICK_S, Runs, Walks, ride_ticks

STOPS, POINTS = 12, 5


def random_runs(rng):
    """They overtake, tie, dwell, call twice at a stop and forbid boarding or alighting."""
    calls, count = rng.integers(2, 8), rng.integers(1, 9)
    steps = rng.integers(0, rng.choice([3, 40]), (count, calls, 2)) * [1, rng.integers(2)]
    times = (rng.integers(-60, 300, (count, 1)) + steps.reshape(count, -1).cumsum(axis=1)) * float(TICK_S)
    boards, alights = rng.random((2, calls)) < 0.85
    return Runs(rng.integers(STOPS, size=calls), boards, alights, times[:, ::2], times[:, 1::2])


def random_walks(rng, rows):
    return TICK_S * rng.integers(1, 60, (rows, STOPS)) * (rng.random((rows, STOPS)) < 0.3)


def plain_search(timetable, access, change, egress, leaves_s, max_rides, transfer_s):
    """Tries every run from every call to every later one."""
    ready = {stop: leaves_s + walk for stop, walk in enumerate(access) if walk}
    best = [math.inf] * POINTS
    for ride in range(max_rides):
        arrived = [math.inf] * STOPS
        for runs in timetable:
            for arrival, departure in zip(runs.arrival_s, runs.departure_s, strict=True):
                for on, off in itertools.combinations(range(len(runs.stops)), 2):
                    is_caught = ready.get(runs.stops[on], math.inf) <= departure[on]
                    if is_caught and runs.boards[on] and runs.alights[off]:
                        arrived[runs.stops[off]] = min(arrived[runs.stops[off]], arrival[off])
        for point, stop in np.argwhere(egress):
            best[point] = min(best[point], arrived[stop] + egress[point, stop] - leaves_s + ride * transfer_s)
        ready = {}
        for stop, source in np.argwhere(change):
            ready[stop] = min(ready.get(stop, math.inf), arrived[source] + change[stop, source])
    return best


@pytest.mark.parametrize("seed", range(40))
def test_the_router_equals_a_plain_search(seed, monkeypatch):
    monkeypatch.setattr(raptor, "_CELLS_PER_BATCH", 100)
    monkeypatch.setattr(raptor, "_COLUMNS_PER_WALK", 4)
    rng = np.random.default_rng(seed)
    timetable = [random_runs(rng) for _ in range(8)]
    access, change, egress = (random_walks(rng, rows) for rows in (POINTS, STOPS, POINTS))
    np.fill_diagonal(change, TICK_S)
    leaves_s = TICK_S * rng.integers(0, 120, 3).astype(float)
    max_rides, transfer_s, max_s = seed % 4 + 1, 60 * (seed % 3), rng.choice([900, 7200])

    walks = Walks(*(csr_array(walk.astype(float)) for walk in (access, change, egress)))
    batches = ride_ticks(timetable, walks, leaves_s, max_rides=max_rides, max_s=max_s, transfer_s=transfer_s)
    ticks = np.concatenate([search(UNWATCHED) for _, search in batches], axis=2).T

    plain_s = np.array(
        [
            [plain_search(timetable, own, change, egress, at_s, max_rides, transfer_s) for at_s in leaves_s]
            for own in access
        ]
    )
    assert (plain_s <= max_s).any()
    np.testing.assert_array_equal(ticks, np.where(plain_s <= max_s, plain_s / TICK_S, NEVER))
