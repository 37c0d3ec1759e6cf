"""Minutes from zone to zone, today and with new lines. docs/trips.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cruise_planner.arrays import Floats, Ints, by_strips
from cruise_planner.network.walking import Doors, WalkingNetwork, in_reach
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.transit.demand.travel_demand import TravelDemand
from cruise_planner.transit.settings import LONGEST_MIN, MOST_WALK_M, WALK_KMH

Minutes = NDArray[np.float32]

TRANSFER_MIN = 5.0  # what riders mind a transfer, on top of the time that it takes
MIN_PER_M = 0.06 / WALK_KMH
_SPREAD = 0.38  # of a square's side: how far its trips begin from its centre, on average
_HOP_ZONES = 4.0  # walks are strung together from hops this many zones long
_ZONES_IN_CACHE = 64


@dataclass(frozen=True, eq=False)
class Run:
    """A line in one direction, as riders meet it."""

    xy: Floats  # where the walk to each stop ends
    time_min: Floats
    headway_min: float
    cycle_min: float | None = None  # of a loop: riders may stay on through the layover

    def back(self) -> "Run":
        """As long and as slow the other way."""
        return replace(self, xy=self.xy[::-1], time_min=self.time_min[-1:] - self.time_min[::-1])


@dataclass(frozen=True, eq=False)
class Access:
    """Stops by zones: the minutes to get from each zone to each stop, and on from the stop to the zone."""

    to_stop: Minutes
    from_stop: Minutes


@dataclass(frozen=True, eq=False)
class ZoneTimes:
    demand: TravelDemand
    walking: WalkingNetwork
    doors: Doors
    walk_min: Minutes
    minutes: Minutes  # the quickest way so far, on foot or by bus

    @classmethod
    def on_foot(
        cls, demand: TravelDemand, walking: WalkingNetwork, progress: Progress = UNWATCHED
    ) -> "ZoneTimes":
        doors = walking.doors(demand.xy, progress)
        walk_min = np.empty((len(doors), len(doors)), np.float32)
        for rows, walk_m in walking.long_walks_m(
            doors, _HOP_ZONES * demand.zone_m, LONGEST_MIN / MIN_PER_M, progress
        ):
            walk_min[rows] = np.minimum(walk_m * MIN_PER_M, LONGEST_MIN)
        np.fill_diagonal(walk_min, 0)
        return cls(demand, walking, doors, walk_min, walk_min)

    def or_else(self, minutes: Minutes) -> "ZoneTimes":
        return replace(self, minutes=np.minimum(self.minutes, minutes))

    def or_else_between(self, origins: Ints, ends: Ints, minutes: Minutes) -> "ZoneTimes":
        least, block = self.minutes.copy(), np.ix_(origins, ends)
        least[block] = np.minimum(least[block], minutes)
        return replace(self, minutes=least)

    def with_runs(self, runs: Sequence[Run]) -> "ZoneTimes":
        """A trip may change from any of them to any other."""
        times = self
        walks = [self.walks_to(run.xy) for run in runs]
        for at in there_and_back(len(runs)):
            times = times.or_else_between(*times.by(runs[at], times.access_by(walks[at])))
        return times

    def saved_since(self, before: "ZoneTimes") -> float:
        """The minutes that a day's trips take less."""
        return float(np.sum((before.minutes - self.minutes) * self.demand.trips, dtype=float))

    def walks_to(self, xy: Floats, progress: Progress = UNWATCHED) -> Minutes:
        """Stops by zones. Infinite past the longest walk to a stop."""
        walk_min = np.full((len(xy), len(self.doors)), np.inf, dtype=np.float32)
        stops = self.walking.doors(xy)
        zones = np.flatnonzero(in_reach(self.doors.xy, xy, MOST_WALK_M)) if len(xy) else np.empty(0, np.intp)
        # A walk is as long either way, so it is searched from whichever are fewer.
        if len(zones) < len(xy):
            zones = zones[by_strips(self.doors.xy[zones])]
            walks = self.walking.walks_m(self.doors[zones], stops, MOST_WALK_M, progress).T.tocoo()
        else:
            walks = self.walking.walks_m(stops, self.doors[zones], MOST_WALK_M, progress).tocoo()
        walk_min[walks.row, zones[walks.col]] = np.hypot(walks.data, _SPREAD * self.demand.zone_m) * MIN_PER_M
        return walk_min

    def access(self, stop_xy: Floats, progress: Progress = UNWATCHED) -> Access:
        return self.access_by(self.walks_to(stop_xy, progress))

    def access_by(self, walk_min: Minutes) -> Access:
        """On foot, or by the buses so far as far as the stop's own zone, with a transfer."""
        if self._ridden is None:
            return Access(walk_min, walk_min)
        zone = walk_min.argmin(axis=1)
        # The times so far hold the walk to the zone's centre, which a rider who changes need not make.
        change_min = np.maximum(walk_min.min(axis=1) - self.demand.zone_m / 2 * MIN_PER_M, 0)[:, None]
        to_stop, from_stop = self._ridden.T[zone] + change_min, self._ridden[zone] + change_min
        return Access(np.minimum(walk_min, to_stop), np.minimum(walk_min, from_stop))

    def by(self, run: Run, access: Access) -> tuple[Ints, Ints, Minutes]:
        """The origins and ends of trips that ride it, and the minutes with a wait of half the headway."""
        if len(run.xy) < 2:
            return np.empty(0, np.intp), np.empty(0, np.intp), self.minutes[:0, :0]
        arrive = (
            arrivals(access.to_stop, run.time_min.astype(np.float32), run.cycle_min) + run.headway_min / 2
        )
        origins = np.flatnonzero(np.isfinite(arrive).any(axis=0))
        ends = np.flatnonzero(np.isfinite(access.from_stop).any(axis=0))
        least = np.full((len(origins), len(ends)), np.inf, np.float32)
        arrive, from_stop = arrive[:, origins], np.ascontiguousarray(access.from_stop[:, ends])
        for first in range(0, len(origins), _ZONES_IN_CACHE):
            rows = slice(first, first + _ZONES_IN_CACHE)
            for at_stop, onward in zip(arrive[:, rows], from_stop, strict=True):
                np.minimum(least[rows], at_stop[:, None] + onward, out=least[rows])
        return origins, ends, least

    @cached_property
    def _ridden(self) -> Minutes | None:
        if self.minutes is self.walk_min:
            return None
        is_ridden = self.minutes < self.walk_min
        return (
            np.where(is_ridden, self.minutes + np.float32(TRANSFER_MIN), np.float32(np.inf))
            if is_ridden.any()
            else None
        )


def there_and_back(count: int) -> list[int]:
    """An order of runs in which each comes after every other at least once."""
    return [*range(count), *range(count - 2, -1, -1)]


def arrivals(to_stop: Minutes, time_min: Minutes, cycle_min: float | None) -> Minutes:
    """Stops by zones: how soon a rider from each zone gets to each stop on board, but for the wait."""
    ahead = to_stop - time_min[:, None]
    boarded = np.empty_like(ahead)
    boarded[0] = np.inf if cycle_min is None else ahead.min(axis=0) + np.float32(cycle_min)
    for stop in range(1, len(ahead)):
        np.minimum(boarded[stop - 1], ahead[stop - 1], out=boarded[stop])
    return boarded + time_min[:, None]
