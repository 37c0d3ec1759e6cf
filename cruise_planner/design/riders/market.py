"""The trips that a new line could shorten, in a form that prices many lines at once."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats, Ints
from cruise_planner.transit.zone_times import Access, Minutes, ZoneTimes, arrivals

# Times are counted in 16 bits, which makes the pricing several times quicker.
Ticks = NDArray[np.int16]
_TICKS_PER_MIN = 20
_NEVER_MIN, _LONGEST_MIN = 200, 600
PAIRS = 30_000  # of zones, on which whole routes are compared
_ELSEWHERE = 0.1  # a sample around some lines keeps this much of the other pairs
_STOPS_ALIKE = 16  # in a row
_BEST_BUS_M_PER_MIN = 400.0  # as the crow flies, stops included


@dataclass(frozen=True, eq=False)
class Offers:
    """Some lines, each in as many sections of as many stops. Nobody rides within one section."""

    stops: Ints  # lines by sections by stops; -1 where nobody boards
    time_min: Floats  # of the same shape
    wait_min: Floats
    cycle_min: Floats | None  # of loops
    both_ways: bool  # the way back is taken to be the same line, mirrored


@dataclass(frozen=True, eq=False)
class Market:
    """A sample of the pairs of zones, and the access of those zones to some possible stops."""

    xy: Floats  # of the zones
    # Stops by zones. The last row stands for no stop.
    to_stop: Ticks
    from_stop: Ticks
    origin: Ints
    destination: Ints
    trips: Minutes  # that each pair stands for
    today: Ticks
    promise: Floats  # the most minutes that its trips could save

    @classmethod
    def of(cls, times: ZoneTimes, access: Access, least_wait_min: float, count: int) -> "Market":
        """A pair is the likelier to be drawn, the more it has to gain."""
        to_min, from_min = (some.min(axis=0, initial=np.inf) for some in (access.to_stop, access.from_stop))
        zones = np.flatnonzero(np.minimum(to_min, from_min) < np.inf)
        xy, block = times.demand.xy[zones], np.ix_(zones, zones)
        trips, today_min = times.demand.trips[block].ravel(), times.minutes[block]
        spare_min = today_min - least_wait_min - to_min[zones, None] - from_min[zones]
        # A trip that goes on by today's buses rides the new line for only a part of its way.
        if access.to_stop is access.from_stop:
            x, y = xy.T.astype(np.float32) - xy[:1].T.astype(np.float32)
            spare_min -= np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2) / _BEST_BUS_M_PER_MIN
        promise = trips * np.maximum(spare_min, 0).ravel()
        pairs = np.flatnonzero(promise)
        to_stop, from_stop = (
            _ticks(np.vstack([some[:, zones], np.full(len(zones), np.inf, np.float32)]), _NEVER_MIN)
            for some in (access.to_stop, access.from_stop)
        )
        ends, today = np.divmod(pairs, max(len(zones), 1)), _ticks(today_min.ravel()[pairs])
        return cls(xy, to_stop, from_stop, *ends, trips[pairs], today, promise[pairs].astype(float)).sample(
            count
        )

    def sample(self, count: int, promise: Floats | None = None) -> "Market":
        """About so many of its pairs, and only their zones."""
        pairs, chance = _draw(self.promise if promise is None else promise, count)
        zones, ends = np.unique(np.append(self.origin[pairs], self.destination[pairs]), return_inverse=True)
        return Market(
            self.xy[zones],
            self.to_stop.take(zones, 1),
            self.from_stop.take(zones, 1),
            ends[: len(pairs)],
            ends[len(pairs) :],
            (self.trips[pairs] / chance).astype(np.float32),
            self.today[pairs],
            self.promise[pairs] / chance,
        )

    def around(self, offers: Offers, slack_min: float, count: int) -> "Market":
        """The pairs that matter to lines like these: those that would gain if each were so much quicker."""
        promise = self.trips[:, None] * self.gains_min(replace(offers, wait_min=offers.wait_min - slack_min))
        shares = (promise / (promise.sum(axis=0) + 1e-30)).mean(axis=1, dtype=float)
        return self.sample(count, shares + _ELSEWHERE * self.promise / (self.promise.sum() + 1e-30))

    def stakes(self) -> Floats:
        """For each zone, the most minutes that trips from it and to it could save."""
        ends = np.append(self.origin, self.destination)
        return np.bincount(ends, np.tile(self.promise, 2), len(self.xy)).astype(float)

    def saved_min(self, offers: Offers) -> Floats:
        return np.asarray(self.trips @ self.gains_min(offers), dtype=float)

    def gains_min(self, offers: Offers) -> Minutes:
        """Pairs by lines."""
        stops, time = offers.stops.transpose(1, 2, 0), _ticks(offers.time_min).transpose(1, 2, 0)
        cycle = None if offers.cycle_min is None else _ticks(offers.cycle_min)
        least = self._ridden(stops, time, cycle)
        if offers.both_ways:
            np.minimum(least, self._ridden(stops[::-1], time[-1, -1] - time[::-1], cycle), out=least)
        gain = self.today[:, None] - least
        gain -= _ticks(offers.wait_min)
        return _minutes(np.maximum(gain, np.zeros_like(gain)))

    def worth_of_stops(self, offers: Offers) -> tuple[Minutes, Floats]:
        """For one line with a stop in each section: stops by groups of trips, and the load after each stop.

        A group boards or alights in one zone, at about the same stop. Its entry is the minutes that it
        saves by a stop, with the best stop at its other end. The load is that of the trips that gain.
        """
        time_min, stops = offers.time_min.ravel().astype(np.float32), offers.stops.ravel()
        cycle_min = None if offers.cycle_min is None else float(offers.cycle_min[0])
        to_min, from_min = _minutes(self.to_stop[stops]), _minutes(self.from_stop[stops])
        spare_min = (_minutes(self.today) - np.float32(offers.wait_min[0]))[:, None]

        def riding(walk_min: Minutes, *, is_onward: bool) -> Minutes:
            """Zones by stops: from the zone until on board at the stop, or onward from there to the zone."""
            there = arrivals(walk_min, time_min, cycle_min)
            back = arrivals(walk_min[::-1], time_min[-1] - time_min[::-1], cycle_min)[::-1]
            return (np.minimum(there, back) if offers.both_ways else back if is_onward else there).T

        boarding_min = to_min.T[self.origin] + riding(from_min, is_onward=True)[self.destination]
        alighting_min = riding(to_min, is_onward=False)[self.origin] + from_min.T[self.destination]
        on, off, blocks = boarding_min.argmin(axis=1), alighting_min.argmin(axis=1), []
        for zone, best, minutes in ((self.origin, on, boarding_min), (self.destination, off, alighting_min)):
            groups, group = np.unique(zone * len(stops) + best // _STOPS_ALIKE, return_inverse=True)
            trips = csr_array((self.trips, (group, np.arange(len(group)))), (len(groups), len(group)))
            blocks.append(trips @ np.maximum(spare_min - minutes, 0))
        if offers.both_ways:
            is_back = off < on if cycle_min is None else (off - on) % len(stops) > len(stops) / 2
            on, off = np.where(is_back, [off, on], [on, off])
        gaining = self.trips * (boarding_min.min(axis=1) < spare_min[:, 0])
        load = np.cumsum(np.bincount(on, gaining, len(stops)) - np.bincount(off, gaining, len(stops)))
        return np.vstack(blocks).T, load + gaining[off < on].sum()

    def _ridden(self, stops: Ints, time: Ticks, cycle: Ticks | None) -> Ticks:
        """Pairs by lines: from door to door, but for the wait."""
        boarding = [
            np.ascontiguousarray((self.to_stop.take(some, 0) - at[:, :, None]).min(axis=0).T)
            for some, at in zip(stops, time, strict=True)
        ]
        never = np.full_like(boarding[0], _NEVER_MIN * _TICKS_PER_MIN)
        boarded = never if cycle is None else np.minimum.reduce(boarding) + cycle
        least = never.take(self.origin, 0)
        for some, at, here in zip(stops, time, boarding, strict=True):
            alighting = np.ascontiguousarray((self.from_stop.take(some, 0) + at[:, :, None]).min(axis=0).T)
            ridden = boarded.take(self.origin, 0)
            ridden += alighting.take(self.destination, 0)
            np.minimum(least, ridden, out=least)
            boarded = np.minimum(boarded, here)
        return least


def _ticks(minutes: Floats | Minutes, most_min: float = _LONGEST_MIN) -> Ticks:
    return np.asarray(np.rint(np.minimum(minutes, most_min) * _TICKS_PER_MIN), dtype=np.int16)


def _minutes(ticks: Ticks) -> Minutes:
    return np.asarray(ticks * np.float32(1 / _TICKS_PER_MIN), dtype=np.float32)


def _draw(promise: Floats, count: int) -> tuple[Ints, Floats]:
    """At even steps, and the chance that each had."""
    chance = (promise > 0).astype(float)
    if chance.sum() > count:
        chance = np.minimum(promise * count / promise.sum(), 1)
    drawn = np.flatnonzero(np.diff(np.floor(np.cumsum(chance) + 0.5), prepend=0))
    return drawn, chance[drawn]
