"""The ways in which a bus on a route can call for a rider, and those that each rider would choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.operations.simulation.day import Promises
from cruise_planner.operations.simulation.requests import Requests
from cruise_planner.operations.simulation.zone import Course, Walks, Zone
from cruise_planner.transit.ridership import OFF_BOARD_WEIGHT

_MOST_SKIPPED = 6  # points of the route, between leaving it and rejoining it
_ANOTHER_PASS = 10  # points further on, a route may come by the same virtual stop again
_DELAY_WEIGHT = 0.25  # a second by which the run gets later, in seconds of the rider's own ride
_REQUESTS_AT_ONCE = 1000


class Way(NamedTuple):
    """A run is cut into slots: 2p is the halt at its point p, and 2p + 1 the drive on from there."""

    slot: int
    end: int  # the first slot after it
    kerb: int
    arrive_s: float  # at the kerb, from the beginning of the slot
    leave_s: float
    extra_s: float  # by which it makes the run later


class Choice(NamedTuple):
    cost: float
    course: int
    on: Way
    off: Way
    walk_on_s: float
    walk_off_s: float


@dataclass(frozen=True, eq=False)
class Calls:
    """Along one course. The first ways are the halts at its points."""

    slots_s: Floats  # when each begins, on a run that nobody delays
    ways: list[Way]
    kinds: list[Walks]  # from the doors to the ways: to the stops, say, and to the virtual stops
    is_loop: bool

    @classmethod
    def at_stops(cls, course: Course) -> "Calls":
        halts = enumerate(
            zip(course.kerbs.tolist(), (course.leave_s - course.arrive_s).tolist(), strict=True)
        )
        ways = [Way(2 * at, 2 * at + 1, kerb, 0.0, halt_s, 0.0) for at, (kerb, halt_s) in halts]
        slots_s = np.column_stack([course.arrive_s, course.leave_s]).ravel()
        return cls(slots_s, ways, [course.stop_walks], course.is_loop)

    @classmethod
    def anywhere(cls, course: Course, zone: Zone) -> "Calls":
        """At a stop or a hail, or on a detour to the rider's virtual stop."""
        halts_s = [0.0, *[zone.dwell_s] * (len(course.kerbs) - 2), 0.0]
        halts = enumerate(zip(course.kerbs.tolist(), halts_s, strict=True))
        ways = [Way(2 * at, 2 * at + 1, kerb, 0.0, halt_s, halt_s) for at, (kerb, halt_s) in halts]
        detours = list(_detours(course, zone))
        each = len(detours) // len(zone.site_xy)
        way = len(ways) + zone.site_walks.spot + len(zone.site_xy) * np.arange(each)
        booked = Walks(way, np.repeat(zone.site_walks.seconds, each, axis=1))
        kinds = [course.stop_walks, course.hail_walks, booked]
        return cls(np.repeat(course.drive_s, 2), ways + detours, kinds, course.is_loop)

    @cached_property
    def alightings(self) -> list[Way]:
        """The ways, but that a rider gets to a loop's first stop at the end of the lap."""
        return [self.ways[len(self.slots_s) // 2 - 1 if self.is_loop else 0], *self.ways[1:]]

    @cached_property
    def tables(self) -> tuple[Floats, Floats]:
        """Of the ways and the alightings."""
        return np.array(self.ways), np.array(self.alightings)


def _detours(course: Course, zone: Zone) -> Iterator[Way]:
    """The shortest to each site, and the shortest from another part of the route; for each of its kerbs."""
    seconds, points = zone.legs.seconds, np.arange(len(course.kerbs) - 1)
    backs = np.minimum(points + 1 + np.arange(_MOST_SKIPPED)[:, None], len(points))
    for kerbs in zone.site_kerbs.T:
        out_s = seconds[np.ix_(course.kerbs[points], kerbs)].T
        onward_s = seconds[kerbs[:, None, None], course.kerbs[backs]] - (
            course.drive_s[backs] - course.drive_s[points]
        )
        extra_s = zone.dwell_s + np.maximum(out_s + onward_s.min(axis=1), 0)
        # Of detours that take no longer, such as those along the route itself, the last leaves it least.
        ranked_s, sites = extra_s + 1e-3 * out_s, np.arange(len(kerbs))
        first = ranked_s.argmin(axis=1)
        second = np.where(np.abs(points - first[:, None]) < _ANOTHER_PASS, np.inf, ranked_s).argmin(axis=1)
        for at in (first, second):
            back = backs[onward_s[sites, :, at].round(3).argmin(axis=1), at]
            arrive_s = out_s[sites, at]
            columns = 2 * at + 1, 2 * back, kerbs, arrive_s, arrive_s + zone.dwell_s, extra_s[sites, at]
            yield from map(Way, *(column.tolist() for column in columns))


def choices_of(
    requests: Requests, promises: Promises, calls: Sequence[Calls], layovers_s: Sequence[float]
) -> tuple[list[list[Choice]], Bools]:
    """For each request the best of each kind, in the order that it prefers; and whether it can walk to any.

    `layovers_s` are those of each course. One that does not run has NaN.
    """
    choices, can_walk = [list[Choice]() for _ in range(len(requests))], np.zeros(len(requests), dtype=bool)
    for course, (own, layover_s) in enumerate(zip(calls, layovers_s, strict=True)):
        if np.isnan(layover_s):
            continue
        way, walk_s = (np.hstack([getattr(kind, name) for kind in own.kinds]) for name in ("spot", "seconds"))
        can_walk |= np.isfinite(
            walk_s[requests.origin].min(axis=1) + walk_s[requests.destination].min(axis=1)
        )
        ons, offs = own.tables
        kinds = list(pairwise(np.cumsum([0, *(kind.spot.shape[1] for kind in own.kinds)]).tolist()))
        for first in range(0, len(requests), _REQUESTS_AT_ONCE):
            rows = slice(first, first + _REQUESTS_AT_ONCE)
            start, end = requests.origin[rows], requests.destination[rows]
            walks_s = walk_s[start, :, None] + walk_s[end, None, :]
            ride_s, extra_s = _rides_s(own, ons[way[start], None], offs[way[end]][:, None], layover_s)
            is_kept = (ride_s <= promises.ride_s[rows, None, None]) & (
                ride_s + walks_s <= promises.trip_s[rows, None, None]
            )
            cost = np.where(is_kept, OFF_BOARD_WEIGHT * walks_s + ride_s + _DELAY_WEIGHT * extra_s, np.inf)
            for row, least, on, off in _least_of_each_kind(cost, kinds):
                found = zip(
                    least.tolist(),
                    repeat(course),
                    map(own.ways.__getitem__, way[start[row], on].tolist()),
                    map(own.alightings.__getitem__, way[end[row], off].tolist()),
                    walk_s[start[row], on].tolist(),
                    walk_s[end[row], off].tolist(),
                )
                for at, choice in zip((first + row).tolist(), map(Choice._make, found), strict=True):
                    choices[at].append(choice)
    return [sorted(own_choices) for own_choices in choices], can_walk


def _rides_s(calls: Calls, ons: Floats, offs: Floats, layover_s: float) -> tuple[Floats, Floats]:
    """Between ways, whose fields are the last axis: the ride if nobody else delays it, and its own delay."""
    slot, end, kerb, _, leave_s, extra_s = np.moveaxis(ons, -1, 0)
    off_slot, _, off_kerb, arrive_s, _, off_extra_s = np.moveaxis(offs, -1, 0)
    ride_s = calls.slots_s[off_slot.astype(int)] + arrive_s - (calls.slots_s[slot.astype(int)] + leave_s)
    next_lap_s = calls.slots_s[-1] + layover_s if calls.is_loop else np.inf
    ride_s += np.where(end <= off_slot, extra_s, next_lap_s)
    return np.where(kerb == off_kerb, np.inf, ride_s), extra_s + off_extra_s


def _least_of_each_kind(
    cost: Floats, kinds: Sequence[tuple[int, int]]
) -> Iterator[tuple[Ints, Floats, Ints, Ints]]:
    """For each kind of boarding and of alighting: the requests that have one, its cost and its columns."""
    for on in kinds:
        for off in kinds:
            block = cost[:, slice(*on), slice(*off)].reshape(len(cost), -1)
            least, (row,) = block.min(axis=1), np.nonzero(np.isfinite(block).any(axis=1))
            first, second = np.divmod(block[row].argmin(axis=1), off[1] - off[0])
            yield row, least[row], on[0] + first, off[0] + second
