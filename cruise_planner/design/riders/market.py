"""The trips that a new line could shorten, in a form that prices a line in half a millisecond."""

from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.transit.zone_times import Access, Minutes, ZoneTimes, arrivals

_PAIRS = 12_000
_BEST_BUS_M_PER_MIN = 400.0  # as the crow flies, stops included


@dataclass(frozen=True, eq=False)
class Market:
    """A sample of the pairs of zones, and the access of those zones to some possible stops."""

    xy: Floats  # of the zones
    access: Access
    origin: Ints
    destination: Ints
    trips: Minutes  # that each pair stands for
    today_min: Minutes
    spare_min: Minutes  # today's time less the quickest ride there could be
    promise: Floats  # the most minutes that its trips could save

    @classmethod
    def of(cls, times: ZoneTimes, access: Access, least_wait_min: float) -> "Market":
        """A pair is the likelier to be drawn, the more it has to gain."""
        xy, trips = times.demand.xy.astype(np.float32), times.demand.trips
        to_stop, from_stop = (some.min(axis=0, initial=np.inf) for some in (access.to_stop, access.from_stop))
        apart_m = np.hypot(xy[:, None, 0] - xy[:, 0], xy[:, None, 1] - xy[:, 1])
        # A trip that goes on by today's buses rides the new line for only a part of its way.
        is_fed = access.to_stop is not access.from_stop
        spare_min = times.minutes - (0 if is_fed else apart_m / _BEST_BUS_M_PER_MIN)
        promise = trips * np.maximum(spare_min - least_wait_min - to_stop[:, None] - from_stop, 0)
        pairs = np.flatnonzero(promise)
        drawn, chance = _draw(promise.ravel()[pairs].astype(float), _PAIRS)
        pairs = pairs[drawn]
        return cls(
            times.demand.xy,
            access,
            *np.divmod(pairs, max(len(xy), 1)),
            (trips.ravel()[pairs] / chance).astype(np.float32),
            times.minutes.ravel()[pairs],
            spare_min.ravel()[pairs].astype(np.float32),
            promise.ravel()[pairs] / chance,
        ).sample(_PAIRS)

    def sample(self, count: int) -> "Market":
        """About so many of its pairs, and only their zones."""
        pairs, chance = _draw(self.promise, count)
        zones, ends = np.unique(np.append(self.origin[pairs], self.destination[pairs]), return_inverse=True)
        return Market(
            self.xy[zones],
            Access(self.access.to_stop.take(zones, 1), self.access.from_stop.take(zones, 1)),
            ends[: len(pairs)],
            ends[len(pairs) :],
            (self.trips[pairs] / chance).astype(np.float32),
            self.today_min[pairs],
            self.spare_min[pairs],
            self.promise[pairs] / chance,
        )

    def saved_min(
        self, stops: Ints, time_min: Floats, headway_min: float, cycle_min: float | None, *, both_ways: bool
    ) -> float:
        pairs, gain_min = self.gains(stops, time_min, headway_min, cycle_min, both_ways=both_ways)
        return float(gain_min @ self.trips[pairs])

    def gains(
        self, stops: Ints, time_min: Floats, headway_min: float, cycle_min: float | None, *, both_ways: bool
    ) -> tuple[Ints, Minutes]:
        """Of the pairs that may gain. The way back is taken to be the same line, mirrored."""
        if len(stops) < 2 or not len(self.origin):
            return self.origin[:0], self.trips[:0]
        to_stop, from_stop = self.access.to_stop[stops], self.access.from_stop[stops]
        wait_min, along_min = np.float32(headway_min / 2), time_min.astype(np.float32)
        least_min = (to_stop.min(axis=0) + wait_min).take(self.origin) + from_stop.min(axis=0).take(
            self.destination
        )
        pairs = np.flatnonzero(least_min < self.spare_min)
        arrive = arrivals(to_stop, along_min, cycle_min)
        if both_ways:
            back = arrivals(to_stop[::-1], along_min[-1] - along_min[::-1], cycle_min)
            np.minimum(arrive, back[::-1], out=arrive)
        minutes = arrive.take(self.origin[pairs], axis=1)
        minutes += from_stop.take(self.destination[pairs], axis=1)
        return pairs, np.maximum(self.today_min[pairs] - wait_min - minutes.min(axis=0), 0)


def _draw(promise: Floats, count: int) -> tuple[Ints, Floats]:
    """At even steps, and the chance that each had."""
    chance = np.ones(len(promise))
    if len(promise) > count:
        chance = np.minimum(promise * count / promise.sum(), 1)
    drawn = np.flatnonzero(np.diff(np.floor(np.cumsum(chance) + 0.5), prepend=0))
    return drawn, chance[drawn]
