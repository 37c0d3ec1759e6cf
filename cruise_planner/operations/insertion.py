"""Rides, a bus's schedule of calls, and the cheapest way to add a ride that keeps every promise.

A position is a number for a spot together with the direction that the bus faces, so no bus reverses. Every
schedule given back is checked in full. The pruning only assumes that a detour is never a short cut.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import accumulate, pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cruise_planner.arrays import Floats

_ROUNDING_S = 1e-6
_FEW_BUSES = 8  # up to here, trying each is quicker than bounding all
_NOWHERE = -1  # the position after the last call of an open schedule

_Line = Sequence[float]  # a row or column of a matrix
# A bound on the cost, the travel added, and the index and position of each end. Index 0 is yet to be chosen.
_Option = tuple[float, float, int, int, int, int]
_Span = tuple[int, int, float]  # two calls, and the most seconds from the beginning of one to the other's


class Travel:
    """Square matrices from position to position, infinite where there is no way. Neither is copied."""

    def __init__(self, seconds: NDArray[Any], cost: NDArray[Any] | None = None) -> None:
        self.seconds, self.cost = seconds, seconds if cost is None else cost
        # A memoryview gives one number several times as fast as an array does.
        nothing = np.zeros(len(seconds))
        self.seconds_from, self.cost_from = _lines(self.seconds), _lines(self.cost)
        self.seconds_to, self.cost_to = _lines([*self.seconds.T, nothing]), _lines([*self.cost.T, nothing])


class End(NamedTuple):
    """One end of a ride: the positions to choose from, and when the call may begin."""

    positions: tuple[int, ...]
    earliest_s: float = -inf
    latest_s: float = inf
    dwell_s: float = 0.0


@dataclass(frozen=True, eq=False, slots=True)
class Ride:
    number: int  # the caller's own
    pickup: End
    dropoff: End  # with no positions, it is at the last call of a closed schedule
    passengers: int = 1
    longest_s: float = inf  # from the end of the pickup's dwell to the beginning of the drop-off


class Call(NamedTuple):
    """Without a ride it is the bus's start, its depot or a timing point."""

    position: int
    earliest_s: float = -inf
    latest_s: float = inf
    dwell_s: float = 0.0
    ride: Ride | None = None
    boarding: int = 0  # below zero at a drop-off


class Insertion(NamedTuple):
    cost: float  # that the ride adds
    schedule: "Schedule"  # with the ride
    bus: int = 0


class _Gap(NamedTuple):
    """The drive after a call."""

    here: int
    there: int
    leave_s: float  # at the earliest
    due_s: float  # there, at the latest
    free_seats: int
    spare_s: float  # the longest detour that the riders on board and the longest tour allow
    drive_s: float
    cost: float


class Schedule:
    """A bus's calls, which never change. The first is where it starts, and nothing comes before it.

    Nothing comes after the last call of a `closed` one, and `longest_s` limits the time from first to last.
    A drop-off without its pickup is of a rider on board. `times_s` says when each call begins at the
    earliest: the bus waits where it is early, and before a pickup that would make a ride too long.
    """

    def __init__(
        self,
        travel: Travel,
        seats: int,
        calls: Iterable[Call],
        *,
        closed: bool = False,
        longest_s: float = inf,
    ) -> None:
        self.travel, self.seats, self.closed, self.longest_s = travel, seats, closed, longest_s
        self.calls = calls = tuple(calls)
        seconds = travel.seconds_from
        self._legs_s = [a.dwell_s + seconds[a.position][b.position] for a, b in pairwise(calls)]
        self.non_stop_s = non_stop_s = list(accumulate(self._legs_s, initial=0.0))
        spans, on_board, staying = _spans(calls, longest_s)
        opens_s, self._closes_s = [call.earliest_s for call in calls], [call.latest_s for call in calls]
        for end in staying:
            opens_s[-1], self._closes_s[-1] = (
                max(opens_s[-1], end.earliest_s),
                min(self._closes_s[-1], end.latest_s),
            )
        self._spans = [(a, b, most) for a, b, most in spans if non_stop_s[b] - non_stop_s[a] <= most]
        self.loads = list(accumulate([call.boarding for call in calls], initial=on_board))[1:]  # after each
        self.times_s = _settle(opens_s, self._legs_s, self._spans)
        self.is_feasible = (
            len(self._spans) == len(spans)
            and non_stop_s[-1] < inf
            and max(self.loads) <= seats
            and all(
                t <= close_s + _ROUNDING_S for t, close_s in zip(self.times_s, self._closes_s, strict=True)
            )
        )

    @cached_property
    def cost(self) -> float:
        return sum(self.travel.cost_from[a.position][b.position] for a, b in pairwise(self.calls))

    @cached_property
    def latest_s(self) -> list[float]:
        """When each call begins at the latest, if every promise is to be kept."""
        last = len(self.calls) - 1
        spans = [(last - b, last - a, most) for a, b, most in self._spans]
        mirrored = _settle([-close_s for close_s in reversed(self._closes_s)], self._legs_s[::-1], spans)
        return [-time_s for time_s in reversed(mirrored)]

    def with_calls(self, calls: Iterable[Call]) -> "Schedule":
        return Schedule(self.travel, self.seats, calls, closed=self.closed, longest_s=self.longest_s)

    def without(self, rides: Collection[Ride]) -> "Schedule":
        return self.with_calls(call for call in self.calls if call.ride not in rides)

    def after(self, made: int, position: int, time_s: float) -> "Schedule":
        """What is left once `calls[made]` and all before it are made, at `times_s`.

        The bus can next change its way at `position`, at `time_s`. Rides under way keep their limits.
        """
        due_s = {
            call.ride: began_s + call.dwell_s + call.ride.longest_s
            for call, began_s in zip(self.calls[: made + 1], self.times_s, strict=False)
            if call.ride and call.boarding > 0
        }
        left = [
            call._replace(latest_s=min(call.latest_s, due_s[call.ride])) if call.ride in due_s else call
            for call in self.calls[made + 1 :]
        ]
        return self.with_calls([Call(position, time_s), *left])

    def cheapest(self, ride: Ride, rider_weight: float = 0.0, below: float = inf) -> Insertion | None:
        """The cheapest insertion, if one costs less than `below`. See `Dispatcher` for the weight."""
        return self._cheapest(ride, _narrowed(ride, self.travel), rider_weight, below)

    def _cheapest(self, ride: Ride, narrowed: Ride, weight: float, below: float) -> Insertion | None:
        """Best first, so that few pickups get their drop-offs, and few of those the full check."""
        best, options = None, list(self._pickups(narrowed, weight, below))
        heapify(options)
        while options and options[0][0] < below:
            _, cost, first, pickup, second, dropoff = heappop(options)
            if not second:
                for option in self._dropoffs(narrowed, weight, cost, first, pickup):
                    heappush(options, option)
                continue
            calls = list(self.calls)
            if dropoff != _NOWHERE:
                calls.insert(second, Call(dropoff, *ride.dropoff[1:], ride, -ride.passengers))
            calls.insert(first, Call(pickup, *ride.pickup[1:], ride, ride.passengers))
            tried = self.with_calls(calls)
            if weight:
                later_s = tried._arrivals_s - self._arrivals_s - ride.passengers * ride.pickup.earliest_s
                cost += weight * later_s
            if tried.is_feasible and cost < below:
                best, below = Insertion(cost, tried), cost
        return best

    def _pickups(self, ride: Ride, weight: float, below: float) -> Iterator[_Option]:
        travel, gaps, passengers = self.travel, self._gaps, ride.passengers
        pickups, ready_s, by_s, dwell_s = ride.pickup
        for index in range(bisect_left(self.latest_s, ready_s, 1), len(gaps) + 1):
            here, there, leave_s, due_s, free, spare_s, drive_s, cost = gaps[index - 1]
            if leave_s > by_s:
                break
            for pickup in pickups if free >= passengers else ():
                reach_s = travel.seconds_from[here][pickup]
                rest_s = dwell_s + travel.seconds_to[there][pickup]
                begin_s = max(leave_s + reach_s, ready_s)
                if begin_s <= by_s and begin_s + rest_s <= due_s and reach_s + rest_s - drive_s <= spare_s:
                    added = travel.cost_from[here][pickup] + travel.cost_to[there][pickup] - cost
                    bound = added + weight * passengers * (begin_s - ready_s) if weight else added
                    if bound < below:
                        yield bound, added, index, pickup, 0, _NOWHERE

    def _dropoffs(
        self, ride: Ride, weight: float, added: float, first: int, pickup: int
    ) -> Iterator[_Option]:
        """Follows the bus from the pickup, for as long as the ride can last."""
        travel, gaps, passengers = self.travel, self._gaps, ride.passengers
        _, ready_s, _, board_s = ride.pickup
        dropoffs, open_s, by_s, dwell_s = ride.dropoff
        here, there, leave_s, due_s, _, spare_s, _, _ = gaps[first - 1]
        leave_s = max(leave_s + travel.seconds_from[here][pickup], ready_s) + board_s
        here, drive_s, cost = pickup, travel.seconds_to[there][pickup], travel.cost_to[there][pickup]
        left_s = ride.longest_s + _ROUNDING_S
        for index in range(first, len(gaps) + 1):
            for dropoff in dropoffs:
                reach_s = travel.seconds_from[here][dropoff]
                rest_s = dwell_s + travel.seconds_to[there][dropoff]
                begin_s = max(leave_s + reach_s, open_s)
                is_in_time = begin_s <= by_s and begin_s + rest_s <= due_s
                if is_in_time and reach_s <= left_s and reach_s + rest_s - drive_s <= spare_s:
                    both = added + travel.cost_from[here][dropoff] + travel.cost_to[there][dropoff] - cost
                    bound = both + weight * passengers * (begin_s - ready_s) if weight else both
                    yield bound, both, first, pickup, index, dropoff
            if index < len(gaps):
                passed_s = drive_s + self.calls[index].dwell_s
                here, there, planned_s, due_s, free, spare_s, drive_s, cost = gaps[index]
                leave_s, left_s = max(leave_s + passed_s, planned_s), left_s - passed_s
                if free < passengers or leave_s > by_s or left_s < 0:
                    return
        if not dropoffs and drive_s <= left_s and leave_s + drive_s <= by_s:
            yield added, added, first, pickup, len(gaps), _NOWHERE

    @cached_property
    def _arrivals_s(self) -> float:
        """The sum over all passengers of the time at which they alight."""
        timed = zip(self.calls, self.times_s, strict=True)
        return -sum(call.boarding * time_s for call, time_s in timed if call.boarding < 0)

    @cached_property
    def _gaps(self) -> list[_Gap]:
        calls, non_stop_s, travel = self.calls, self.non_stop_s, self.travel
        spares_s = [inf] * len(calls)
        for first, last, most_s in self._spans:
            spare_s = most_s - non_stop_s[last] + non_stop_s[first] + _ROUNDING_S
            for index in range(first, last):
                if spare_s < spares_s[index]:
                    spares_s[index] = spare_s
        ahead = [call.position for call in calls[1:]] + [_NOWHERE] * (not self.closed)
        return [
            _Gap(
                call.position,
                there,
                time_s + call.dwell_s,
                due_s + _ROUNDING_S,
                self.seats - load,
                spare_s,
                travel.seconds_to[there][call.position],
                travel.cost_to[there][call.position],
            )
            for call, there, time_s, due_s, load, spare_s in zip(
                calls, ahead, self.times_s, [*self.latest_s[1:], inf], self.loads, spares_s, strict=False
            )
        ]


class Dispatcher:
    """The schedules of a fleet, by bus. Assign to `dispatcher[bus]` to take an insertion or move a bus.

    An insertion costs the travel that it adds, plus `rider_weight` for each second by which a passenger
    alights later. The new ones count from their earliest pickup, which must then be finite.
    """

    def __init__(self, travel: Travel, schedules: Iterable[Schedule], rider_weight: float = 0.0) -> None:
        self.travel, self.rider_weight, self._schedules = travel, rider_weight, list(schedules)
        self._changed = set(range(len(self._schedules)))
        # By bus and gap: a `_Gap`, and when the call that ends it begins.
        self._table = np.zeros((len(self._schedules), 0, len(_Gap._fields) + 1))

    def __len__(self) -> int:
        return len(self._schedules)

    def __iter__(self) -> Iterator[Schedule]:
        return iter(self._schedules)

    def __getitem__(self, bus: int) -> Schedule:
        return self._schedules[bus]

    def __setitem__(self, bus: int, schedule: Schedule) -> None:
        if schedule is not self._schedules[bus]:
            self._schedules[bus] = schedule
            self._changed.add(bus)

    def append(self, schedule: Schedule) -> None:
        """One more bus."""
        self._changed.add(len(self))
        self._schedules.append(schedule)
        self._table = np.pad(self._table, ((0, 1), (0, 0), (0, 0)))

    def cheapest(
        self,
        ride: Ride,
        now_s: float = -inf,
        catch_up: Callable[[int], Schedule] | None = None,
        below: float = inf,
    ) -> Insertion | None:
        """The cheapest insertion into any bus, which is not yet made.

        On a day under way, `catch_up(bus)` gives that bus's schedule as of `now_s`: see `Schedule.after`.
        It is asked only of buses that may win. The others may be out of date, as long as each has kept to
        its schedule and then stood still.
        """
        best, narrowed = None, _narrowed(ride, self.travel)
        for bound, bus in self._candidates(narrowed, now_s):
            if bound >= below:
                break
            if catch_up:
                self[bus] = catch_up(bus)
            if found := self._schedules[bus]._cheapest(ride, narrowed, self.rider_weight, below):
                best, below = Insertion(found.cost, found.schedule, bus), found.cost
        return best

    def _candidates(self, ride: Ride, now_s: float) -> Iterable[tuple[float, int]]:
        """Buses, in order of the least that the ride can cost in them."""
        if len(self) <= _FEW_BUSES:
            return [(-inf, bus) for bus in range(len(self))]
        self._refresh()
        bounds, begins_s = self._least_detours(ride.pickup, ride.passengers, now_s)
        if ride.dropoff.positions:
            detours, alights_s = self._least_detours(ride.dropoff, ride.passengers, now_s)
            bounds = np.maximum(bounds, detours)
            if self.rider_weight:
                begins_s = np.maximum(begins_s + ride.pickup.dwell_s + direct_s(ride, self.travel), alights_s)
                bounds += self.rider_weight * ride.passengers * (begins_s - ride.pickup.earliest_s)
        order = np.argsort(bounds, kind="stable")
        return zip(bounds[order].tolist(), order.tolist(), strict=True)

    def _least_detours(self, end: End, passengers: int, now_s: float) -> tuple[Floats, Floats]:
        """By bus: the least cost of calling at this end alone, and the earliest time."""
        _, _, leave_s, due_s, free, _, _, _, ends_s = self._table.transpose(2, 0, 1)
        is_open = (free >= passengers) & (leave_s <= end.latest_s) & (due_s >= end.earliest_s)
        bus, gap = np.nonzero(is_open & (ends_s >= now_s))
        start, following, leave_s, due_s, _, spare_s, drive_s, cost, _ = self._table[bus, gap].T
        here, there, via = start.astype(np.intp), following.astype(np.intp), np.array(end.positions)[:, None]
        is_last, seconds = there == _NOWHERE, self.travel.seconds
        reach_s, onward_s = seconds[here, via], end.dwell_s + np.where(is_last, 0, seconds[via, there])
        leave_s = np.where(is_last, np.maximum(leave_s, now_s), leave_s)
        begin_s = np.maximum(leave_s + reach_s, end.earliest_s)
        fits = (begin_s <= end.latest_s) & (begin_s + onward_s <= due_s)
        fits &= reach_s + onward_s - drive_s <= spare_s
        detour = self.travel.cost[here, via] + np.where(is_last, 0, self.travel.cost[via, there]) - cost
        least, owner = np.full((2, len(self)), inf), bus[fits.nonzero()[1]]
        np.minimum.at(least[0], owner, detour[fits])
        np.minimum.at(least[1], owner, begin_s[fits])
        return least[0], least[1]

    def _refresh(self) -> None:
        for bus in self._changed:
            schedule = self._schedules[bus]
            gaps = schedule._gaps
            if (lacking := len(gaps) - self._table.shape[1]) > 0:
                self._table = np.pad(self._table, ((0, 0), (0, lacking), (0, 0)))
            self._table[bus] = 0  # with no free seat, the rest of the row takes no ride
            ends_s = [*schedule.times_s[1:], inf]
            self._table[bus, : len(gaps)] = [(*gap, end_s) for gap, end_s in zip(gaps, ends_s, strict=False)]
        self._changed.clear()


def direct_s(ride: Ride, travel: Travel) -> float:
    """The quickest drive from the pickup to the drop-off; 0 if that has no positions."""
    return min(
        (travel.seconds_from[a][b] for a in ride.pickup.positions for b in ride.dropoff.positions),
        default=0.0,
    )


def _narrowed(ride: Ride, travel: Travel) -> Ride:
    """With each window cut to what the other implies, so that fewer gaps are tried."""
    pickup, dropoff = ride.pickup, ride.dropoff
    if (least_s := pickup.dwell_s + direct_s(ride, travel)) == inf:
        return ride
    most_s = pickup.dwell_s + ride.longest_s
    board_s = (
        max(pickup.earliest_s, dropoff.earliest_s - most_s),
        min(pickup.latest_s, dropoff.latest_s - least_s),
    )
    alight_s = (
        max(dropoff.earliest_s, pickup.earliest_s + least_s),
        min(dropoff.latest_s, pickup.latest_s + most_s),
    )
    return replace(
        ride,
        pickup=End(pickup.positions, board_s[0], board_s[1] + _ROUNDING_S, pickup.dwell_s),
        dropoff=End(dropoff.positions, alight_s[0], alight_s[1] + _ROUNDING_S, dropoff.dwell_s),
    )


def _spans(calls: Sequence[Call], longest_s: float) -> tuple[list[_Span], int, list[End]]:
    """The limits of the rides and of the whole, the passengers at the start, and the drop-offs at the end."""
    boarded: dict[Ride, int] = {}
    rides, last, on_board = [], len(calls) - 1, 0
    for index, (_, _, _, _, ride, boarding) in enumerate(calls):
        if ride is None:
            continue
        if boarding > 0:
            boarded[ride] = index
        elif ride in boarded:
            rides.append((boarded.pop(ride), index, ride))
        else:
            on_board -= boarding
    rides += [(index, last, ride) for ride, index in boarded.items()]
    spans = [(a, b, calls[a].dwell_s + ride.longest_s) for a, b, ride in rides if ride.longest_s < inf]
    if longest_s < inf:
        spans.append((0, last, longest_s))
    return spans, on_board, [ride.dropoff for ride in boarded]


def _settle(times_s: list[float], legs_s: Sequence[float], spans: Sequence[_Span]) -> list[float]:
    """Raises the times by the least that keeps the legs and spans. It ends, as each span fits non-stop."""
    start = 0
    while start < len(legs_s):
        time_s = times_s[start]
        for index in range(start + 1, len(times_s)):
            time_s += legs_s[index - 1]
            if time_s > times_s[index]:
                times_s[index] = time_s
            else:
                time_s = times_s[index]
        start = len(legs_s)
        for first, last, most_s in spans:
            if times_s[last] - most_s > times_s[first] + _ROUNDING_S:
                times_s[first], start = times_s[last] - most_s, min(start, first)
    return times_s


def _lines(rows: Iterable[NDArray[Any]]) -> list[_Line]:
    return [row.data for row in rows]
