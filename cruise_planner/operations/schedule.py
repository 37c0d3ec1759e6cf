"""Rides, and a bus's schedule of calls with the promises that it must keep.

A position is a number for a spot together with the direction that the bus faces, so no bus reverses.
A day builds some 10,000 schedules, so the loops here compare where `min` and `max` would be slower.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from operator import gt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ROUNDING_S = 1e-6
NOWHERE = -1  # the position after the last call of an open schedule

Line = Sequence[float]  # a row or column of a matrix
_Span = tuple[int, int, float]  # two calls, and the most seconds from the beginning of one to the other's
# The drive after a call, as a plain tuple, which is the quickest to make and to read:
#   here, there   its positions
#   leave_s       at the earliest
#   free          seats
#   room_s        the longest that it may take, detours included
#   ends_s        when the call there begins
#   due_s         and when at the latest
#   cost          without a detour
#   behind        the passengers who alight there or later
#   holds_s       from when on getting there delays them all
Gap = tuple[int, int, float, int, float, float, float, float, int, float]


class Travel:
    """Square matrices from position to position, infinite where there is no way."""

    def __init__(self, seconds: NDArray[Any], cost: NDArray[Any] | None = None) -> None:
        self.seconds, self.seconds_from, self.seconds_to = own = _with_lines(seconds)
        self.cost, self.cost_from, self.cost_to = own if cost is None else _with_lines(cost)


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
        positions, opens_s, closes_s, dwells_s, rides, boardings = zip(*calls, strict=True)
        seconds, self._positions, self._boardings = travel.seconds_from, positions, boardings
        self._legs_s = legs_s = [
            dwell_s + seconds[here][there]
            for dwell_s, here, there in zip(dwells_s, positions, positions[1:], strict=False)
        ]
        self.non_stop_s = non_stop_s = list(accumulate(legs_s, initial=0.0))
        spans, on_board, staying = _spans(rides, boardings, longest_s)
        times_s, self._closes_s = list(opens_s), list(closes_s)
        for _, earliest_s, latest_s, _ in staying:
            if earliest_s > times_s[-1]:
                times_s[-1] = earliest_s
            if latest_s < self._closes_s[-1]:
                self._closes_s[-1] = latest_s
        self._spans = [span for span in spans if non_stop_s[span[1]] - non_stop_s[span[0]] <= span[2]]
        self.loads = list(accumulate(boardings, initial=on_board))[1:]  # after each
        self.times_s = _settle(times_s, legs_s, self._spans)
        self.is_feasible = (
            len(self._spans) == len(spans)
            and non_stop_s[-1] < inf
            and max(self.loads) <= seats
            and not any(map(gt, times_s, map(ROUNDING_S.__add__, self._closes_s)))
        )

    @cached_property
    def cost(self) -> float:
        cost = self.travel.cost_from
        return sum([cost[here][there] for here, there in pairwise(self._positions)])

    @property
    def arrivals_s(self) -> float:
        """The sum over all passengers of the time at which they alight."""
        timed = zip(self._boardings, self.times_s, strict=True)
        return -sum([boarding * time_s for boarding, time_s in timed if boarding < 0])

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
        left = list(self.calls[made + 1 :])
        due_s = {
            ride: began_s + dwell_s + ride.longest_s
            for (_, _, _, dwell_s, ride, boarding), began_s in zip(
                self.calls[: made + 1], self.times_s, strict=False
            )
            if ride and boarding > 0
        }
        for index, call in enumerate(left) if due_s else ():
            if call.ride in due_s and due_s[call.ride] < call.latest_s:
                left[index] = call._replace(latest_s=due_s[call.ride])
        return self.with_calls([Call(position, time_s), *left])

    @cached_property
    def gaps(self) -> list[Gap]:
        """Where a call may go. Whatever does not fit a gap breaks a promise, but not the other way round."""
        non_stop_s, latest_s, times_s = self.non_stop_s, self.latest_s, self.times_s
        spares_s = [inf] * len(times_s)  # the longest detours that the rides and the longest tour allow
        limits = [(most_s - non_stop_s[b] + non_stop_s[a], a, b) for a, b, most_s in self._spans]
        for spare_s, first, last in sorted(limits, reverse=True):
            spares_s[first:last] = [spare_s] * (last - first)
        seconds, cost, loads = self.travel.seconds_from, self.travel.cost_from, self.loads
        gaps, there, ends_s, due_s, behind, holds_s = [], NOWHERE, inf, inf, 0, inf
        unhindered_s = times_s[-1] - non_stop_s[-1]
        for index in range(len(times_s) - 1, -1, -1):
            here, _, _, dwell_s, _, boarding = self.calls[index]
            leave_s, room_s = times_s[index] + dwell_s, seconds[here][there] + spares_s[index]
            if due_s - leave_s < room_s:
                room_s = due_s - leave_s
            free, room_s = self.seats - loads[index], room_s + ROUNDING_S
            gaps.append(
                (here, there, leave_s, free, room_s, ends_s, due_s, cost[here][there], behind, holds_s)
            )
            there, ends_s, due_s = here, times_s[index], latest_s[index] + ROUNDING_S
            holds_s = unhindered_s + non_stop_s[index]
            if boarding < 0:
                behind -= boarding
        return gaps[self.closed :][::-1]


def direct_s(ride: Ride, travel: Travel) -> float:
    """The quickest drive from the pickup to the drop-off; 0 if that has no positions."""
    seconds, ends = travel.seconds_from, ride.dropoff.positions
    return min([seconds[a][b] for a in ride.pickup.positions for b in ends]) if ends else 0.0


def _spans(
    rides: Sequence[Ride | None], boardings: Sequence[int], longest_s: float
) -> tuple[list[_Span], int, list[End]]:
    """The limits of the rides and of the whole, the passengers at the start, and the drop-offs at the end."""
    boarded: dict[Ride, int] = {}
    spans, last, on_board = [], len(rides) - 1, 0
    for index, ride in enumerate(rides):
        if ride is None:
            continue
        if boardings[index] > 0:
            boarded[ride] = index
        elif ride in boarded:
            spans.append((boarded.pop(ride), index, ride.pickup.dwell_s + ride.longest_s))
        else:
            on_board -= boardings[index]
    for ride, index in boarded.items():
        spans.append((index, last, ride.pickup.dwell_s + ride.longest_s))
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
            if times_s[last] - most_s > times_s[first] + ROUNDING_S:
                times_s[first], start = times_s[last] - most_s, min(start, first)
    return times_s


def _with_lines(matrix: NDArray[Any]) -> tuple[NDArray[Any], list[Line], list[Line]]:
    """A copy, its rows and its columns. Each row ends with a 0, for the drive to `NOWHERE`.

    A memoryview gives one number several times as fast as an array does.
    """
    padded = np.pad(matrix, ((0, 0), (0, 1)))
    return padded[:, :-1], [row.data for row in padded], [column.data for column in padded.T]
