"""The cheapest way to add a ride to one of a fleet's schedules that keeps every promise.

The search is best first over the whole fleet, so that few pickups get their drop-offs, and few of those the
full check of a new `Schedule`. Its bounds only assume that a detour is never a short cut.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

from cruise_planner.operations.schedule import (
    NOWHERE,
    ROUNDING_S,
    Call,
    Line,
    Ride,
    Schedule,
    Travel,
    direct_s,
)

# A bound on the cost, the travel added, the bus, and the index and position of each end. A drop-off at index
# 0 is yet to be chosen. Last, when the pickup begins.
_Option = tuple[float, float, int, int, int, int, int, float]


class Insertion(NamedTuple):
    cost: float  # that the ride adds
    schedule: Schedule  # with the ride
    bus: int


class Dispatcher:
    """Assign to `schedules[bus]` to take an insertion or move a bus.

    An insertion costs the travel that it adds, plus `rider_weight` for each second by which a passenger
    alights later. The new ones count from their earliest pickup, which must then be finite.
    """

    def __init__(self, travel: Travel, schedules: Iterable[Schedule], rider_weight: float = 0.0) -> None:
        self.travel, self.rider_weight, self.schedules = travel, rider_weight, list(schedules)

    def cheapest(
        self,
        ride: Ride,
        now_s: float = -inf,
        catch_up: Callable[[int], Schedule] | None = None,
        below: float = inf,
    ) -> Insertion | None:
        """The cheapest insertion into any bus, if one costs less than `below`. It is not yet made.

        On a day under way, `catch_up(bus)` gives that bus's schedule as of `now_s`: see `Schedule.after`.
        It is asked only of buses that may win. The others may be out of date, as long as each has kept to
        its schedule and then stood still: whatever a bus can do now, it could have done before for no more.
        """
        search, best = _Search(ride, self.travel, self.rider_weight), None
        options = search.pickups(self.schedules, now_s, below)
        heapify(options)
        earlier: dict[int, Schedule] = {}  # of the buses that have caught up since
        while options and options[0][0] < below - ROUNDING_S:
            _, cost, bus, first, pickup, second, dropoff, _ = option = heappop(options)
            searched = earlier.get(bus) or self.schedules[bus]
            if not second:
                search.add_dropoffs(options, searched, option, below)
                continue
            if catch_up and bus not in earlier:
                earlier[bus], self.schedules[bus] = searched, catch_up(bus)
            schedule = self.schedules[bus]
            if first <= (made := len(searched.calls) - len(schedule.calls)):
                continue
            calls = list(schedule.calls)
            if dropoff != NOWHERE:
                calls.insert(second - made, Call(dropoff, *ride.dropoff[1:], ride, -ride.passengers))
            calls.insert(first - made, Call(pickup, *ride.pickup[1:], ride, ride.passengers))
            if not (tried := schedule.with_calls(calls)).is_feasible:
                continue
            if schedule is not searched:
                cost = tried.cost - schedule.cost
            if self.rider_weight:
                later_s = tried.arrivals_s - schedule.arrivals_s - ride.passengers * ride.pickup.earliest_s
                cost += self.rider_weight * later_s
            if cost < below:
                best, below = Insertion(cost, tried, bus), cost
        return best


class _Search:
    """For one ride. Each of its windows is cut to what the other implies, so that fewer gaps are tried."""

    def __init__(self, ride: Ride, travel: Travel, weight: float) -> None:
        self._ride, self._travel, self._weight = ride, travel, weight
        (_, ready_s, board_by_s, board_s), (_, open_s, by_s, _) = ride.pickup, ride.dropoff
        self._least_s, most_s = board_s + direct_s(ride, travel), board_s + ride.longest_s
        self._ready_s, self._open_s = max(ready_s, open_s - most_s), max(open_s, ready_s + self._least_s)
        self._board_by_s = min(board_by_s, by_s - self._least_s) + ROUNDING_S
        self._by_s = min(by_s, board_by_s + most_s) + ROUNDING_S
        self._dropoffs = self._lines(ride.dropoff.positions)

    def pickups(self, schedules: Iterable[Schedule], now_s: float, below: float) -> list[_Option]:
        options: list[_Option] = []
        if self._least_s == inf:
            return options
        ride, weight, ready_s, by_s = self._ride, self._weight, self._ready_s, self._board_by_s
        positions, asked_s, _, dwell_s = ride.pickup
        ends, passengers, stays_on = self._lines(positions), ride.passengers, not self._dropoffs
        for bus, schedule in enumerate(schedules):
            if stays_on and schedule.loads[-1] + passengers > schedule.seats:
                continue
            index = bisect_left(schedule.latest_s, ready_s, 1) - 1
            for here, there, leave_s, free, room_s, ends_s, due_s, cost, behind, holds_s in schedule.gaps[
                index:
            ]:
                index += 1
                if leave_s > by_s:
                    break
                if free < passengers or ends_s < now_s:
                    continue
                for pickup, seconds_to, seconds_from, cost_to, cost_from in ends:
                    reach_s, rest_s = seconds_to[here], dwell_s + seconds_from[there]
                    if reach_s + rest_s > room_s:
                        continue
                    begin_s = reach_s + (now_s if there == NOWHERE and leave_s < now_s else leave_s)
                    if begin_s < ready_s:
                        begin_s = ready_s
                    if begin_s > by_s or begin_s + rest_s > due_s:
                        continue
                    bound = added = cost_to[here] + cost_from[there] - cost
                    if weight:
                        bound += weight * passengers * (begin_s + self._least_s - asked_s)
                        if begin_s + rest_s > holds_s:
                            bound += weight * behind * (begin_s + rest_s - holds_s)
                    if bound < below:
                        options.append((bound, added, bus, index, pickup, 0, NOWHERE, begin_s))
        return options

    def add_dropoffs(self, options: list[_Option], schedule: Schedule, option: _Option, below: float) -> None:
        """Follows the bus from the pickup, for as long as the ride can last."""
        _, added, bus, first, pickup, _, _, boards_s = option
        ride, travel, weight, gaps = self._ride, self._travel, self._weight, schedule.gaps
        passengers, dwell_s, open_s, by_s = ride.passengers, ride.dropoff.dwell_s, self._open_s, self._by_s
        before, there, _, _, room_s, _, due_s, _, behind, holds_s = gaps[first - 1]
        here, leave_s, cost = pickup, boards_s + ride.pickup.dwell_s, travel.cost_from[pickup][there]
        room_s -= travel.seconds_from[before][pickup] + ride.pickup.dwell_s
        left_s, others_s = ride.longest_s + ROUNDING_S, 0.0  # by which those who have alighted were later
        for index in range(first, len(gaps) + 1):
            for dropoff, seconds_to, seconds_from, cost_to, cost_from in self._dropoffs:
                reach_s, rest_s = seconds_to[here], dwell_s + seconds_from[there]
                if reach_s + rest_s > room_s or reach_s > left_s:
                    continue
                begin_s = leave_s + reach_s if leave_s + reach_s > open_s else open_s
                if begin_s > by_s or begin_s + rest_s > due_s:
                    continue
                bound = both = added + cost_to[here] + cost_from[there] - cost
                if weight:
                    bound += weight * (others_s + passengers * (begin_s - ride.pickup.earliest_s))
                    if begin_s + rest_s > holds_s:
                        bound += weight * behind * (begin_s + rest_s - holds_s)
                if bound < below:
                    heappush(options, (bound, both, bus, first, pickup, index, dropoff, boards_s))
            drive_s = travel.seconds_from[here][there]
            if index == len(gaps):
                break
            passed_s, were_behind = drive_s + schedule.calls[index].dwell_s, behind
            here, there, planned_s, free, room_s, _, due_s, cost, behind, holds_s = gaps[index]
            leave_s, left_s = leave_s + passed_s, left_s - passed_s
            if leave_s < planned_s:
                leave_s = planned_s
            if free < passengers or leave_s > by_s or left_s < 0:
                return
            others_s += (were_behind - behind) * (leave_s - planned_s)
        if not self._dropoffs and drive_s <= left_s and leave_s + drive_s <= by_s:
            heappush(options, (added, added, bus, first, pickup, len(gaps), NOWHERE, boards_s))

    def _lines(self, positions: Iterable[int]) -> list[tuple[int, Line, Line, Line, Line]]:
        own = self._travel
        return [
            (at, own.seconds_to[at], own.seconds_from[at], own.cost_to[at], own.cost_from[at])
            for at in positions
        ]
