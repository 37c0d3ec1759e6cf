from bisect import bisect_right
from itertools import combinations_with_replacement, pairwise, product
from math import inf

import numpy as np
import pytest
from scipy.sparse.csgraph import NegativeCycleError, csgraph_from_dense, floyd_warshall

from cruise_planner.operations.dispatcher import Dispatcher
from cruise_planner.operations.schedule import Call, End, Ride, Schedule, Travel

LINE = Travel(60.0 * np.abs(np.arange(10)[:, None] - np.arange(10)))  # a minute from each to the next


def cheapest(schedule, ride, weight=0.0):
    return Dispatcher(schedule.travel, [schedule], weight).cheapest(ride)


def random_travel(rng, size=14):
    return Travel(*(floyd_warshall(rng.integers(20, 400, (size, size)).astype(float)) for _ in "tc"))


def random_ride(rng, number, ready_s, *, to_the_end=False):
    ends = rng.choice(14, 4, replace=False).tolist()
    pickup = End(tuple(ends[:2]), ready_s, ready_s + 300, 10)
    opens_s = ready_s + 500 if rng.random() < 0.3 else -inf
    dropoff = End((), opens_s, ready_s + 600) if to_the_end else End(tuple(ends[2:]), opens_s, inf, 5)
    return Ride(number, pickup, dropoff, int(rng.integers(1, 3)), float(rng.integers(100, 500)))


def can_be_driven(calls, travel, seats, longest_s):
    """As a system of differences between times, which has a solution if it has no negative cycle."""
    zero = len(calls)
    most = np.full((zero + 1, zero + 1), inf)
    most[0, zero - 1] = longest_s
    most[zero, :-1], most[:-1, zero] = [call.latest_s for call in calls], [-call.earliest_s for call in calls]
    for index, call in enumerate(calls):
        if index:
            before = calls[index - 1]
            most[index, index - 1] = -before.dwell_s - travel.seconds[before.position, call.position]
        if call.boarding > 0:
            off = next((k for k in range(index + 1, zero) if calls[k].ride is call.ride), zero - 1)
            most[index, off] = call.dwell_s + call.ride.longest_s
            most[zero, off] = min(most[zero, off], call.ride.dropoff.latest_s)
            most[off, zero] = min(most[off, zero], -call.ride.dropoff.earliest_s)
    try:
        floyd_warshall(csgraph_from_dense(most, null_value=inf))
    except NegativeCycleError:
        return False
    return np.cumsum([call.boarding for call in calls]).max() <= seats


def every_insertion(calls, ride):
    for first, second in combinations_with_replacement(range(1, len(calls)), 2):
        for a, b in product(ride.pickup.positions, ride.dropoff.positions or [None]):
            on = [Call(a, *ride.pickup[1:], ride, ride.passengers)]
            off = [Call(b, *ride.dropoff[1:], ride, -ride.passengers)] if ride.dropoff.positions else []
            yield [*calls[:first], *on, *calls[first:second], *off, *calls[second:]]


@pytest.mark.parametrize("seed", range(8))
def test_the_insertion_is_the_cheapest_of_all_that_can_be_driven(seed):
    rng = np.random.default_rng(seed)
    travel = random_travel(rng)

    def cost(calls):
        return sum(travel.cost[a.position, b.position] for a, b in pairwise(calls))

    schedule = Schedule(travel, 3, [Call(0, 0), Call(0)], closed=True, longest_s=1000)
    for number in range(8):
        ride = random_ride(rng, number, float(rng.integers(900)), to_the_end=number == 3)
        tries = sorted(every_insertion(schedule.calls, ride), key=cost)
        best = next((calls for calls in tries if can_be_driven(calls, travel, 3, 1000)), None)
        found = cheapest(schedule, ride)
        assert (found and found.cost) == (best and cost(best) - schedule.cost)
        schedule = found.schedule if found else schedule
    assert len(schedule.calls) > 4


def test_a_bus_waits_before_a_pickup_to_keep_the_ride_short():
    ride = Ride(0, End((1,), dwell_s=30), End((3,), 3600, 3700), longest_s=300)
    schedule = cheapest(Schedule(LINE, 4, [Call(0, 0)]), ride).schedule
    assert (schedule.times_s, schedule.latest_s) == ([0, 3270, 3600], [3490, 3550, 3700])


def test_a_rider_on_board_keeps_the_seat_and_the_longest_ride():
    first = Ride(0, End((1,)), End((5,)), passengers=2, longest_s=300)
    under_way = cheapest(Schedule(LINE, 3, [Call(0, 0)]), first).schedule.after(1, 2, 120)
    assert (under_way.loads, under_way.calls[1].latest_s) == ([2, 0], 360)

    def calls_with(pickup, passengers):
        found = cheapest(under_way, Ride(1, End((pickup,)), End((4,)), passengers))
        return [call.position for call in found.schedule.calls]

    assert calls_with(3, 1) == [2, 3, 4, 5]
    assert calls_with(3, 2) == [2, 5, 3, 4]
    assert calls_with(1, 1) == [2, 5, 1, 4]


def test_a_ride_with_no_way_is_refused():
    seconds = np.array([[0, 60, inf], [60, 0, inf], [60, 60, 0]], dtype=np.float32)
    travel = Travel(seconds)
    dispatcher = Dispatcher(travel, [Schedule(travel, 4, [Call(0, 0)])] * 10)
    assert dispatcher.cheapest(Ride(0, End((1,)), End((2,)))) is None
    assert dispatcher.cheapest(Ride(0, End((2, 1)), End((0,)))).cost == 120


@pytest.mark.parametrize("weight", [0, 0.5])
def test_pruning_a_fleet_that_is_out_of_date_loses_nothing_and_every_promise_is_kept(weight):
    rng = np.random.default_rng(1)
    travel = random_travel(rng)
    dispatcher = Dispatcher(travel, [Schedule(travel, 3, [Call(bus, 0)]) for bus in range(12)], weight)
    asked, made = [], {}

    def as_of_now(bus):
        """A bus finishes the drive that it is on."""
        schedule = dispatcher.schedules[bus]
        last = min(bisect_right(schedule.times_s, now_s), len(schedule.calls) - 1)
        call = schedule.calls[last]
        return schedule.after(last, call.position, max(now_s, schedule.times_s[last] + call.dwell_s))

    for number, now_s in enumerate(np.sort(rng.integers(0, 2000, 150)).tolist()):
        ride = random_ride(rng, number, now_s)
        costs = [found.cost for bus in range(12) if (found := cheapest(as_of_now(bus), ride, weight))]
        found = dispatcher.cheapest(ride, now_s, lambda bus: asked.append(bus) or as_of_now(bus))
        assert (found and found.cost) == min(costs, default=None)
        if found:
            dispatcher.schedules[found.bus] = schedule = found.schedule
            timed = zip(schedule.calls, schedule.times_s, strict=True)
            made |= {(call.ride, call.boarding > 0): time_s for call, time_s in timed if call.ride}
    assert len(made) > 200
    assert len(asked) < 0.7 * 12 * 150
    for ride in {ride for ride, _ in made}:
        assert ride.pickup.earliest_s <= made[ride, True] <= ride.pickup.latest_s
        assert 0 < made[ride, False] - made[ride, True] - 10 <= ride.longest_s
