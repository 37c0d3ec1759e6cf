"""A route's clock timetable: when it leaves on each kind of day, and which bus makes each trip.

Fleet, hours and cost are counted from it, and every export lists it. docs/service.md has the rules.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.transit.fleet import cycle_min
from cruise_planner.transit.service_week import Days, DayType, Period, main_of
from cruise_planner.units import DAY_S

_SLACK_S = 1e-6
_TIMING_GAP_MIN = 5.0
_MOST_TIMING_GAPS = 8
_COLUMNS = ("leaves_s", "headway_min", "bus", "back_s", "until_s")


@dataclass(frozen=True, eq=False)
class Departures:
    """From a route's first stop on one kind of day, in order. What a feed's line does not tell is NaN."""

    days: Days
    leaves_s: Floats
    headway_min: Floats  # of the period that each is in
    bus: Floats  # from 1
    back_s: Floats  # when the bus leaves the far terminal, where no route is its way back; else NaN
    until_s: Floats  # the end of its last layover: it then makes its next trip, or goes out of service

    @classmethod
    def given(cls, days: Sequence[int], leaves_s: Floats) -> "Departures":
        return cls(tuple(days), leaves_s, *np.full((4, len(leaves_s)), np.nan))

    def __len__(self) -> int:
        return len(self.leaves_s)

    @property
    def buses(self) -> int:
        return int(np.nan_to_num(self.bus).max(initial=0))

    @property
    def hours(self) -> float:
        """In service, with the layovers."""
        return float((self.until_s - self.leaves_s).sum()) / 3600

    @cached_property
    def onward(self) -> Ints:
        """The departure that each bus goes on with as its layover ends, or -1."""
        at = np.minimum(np.searchsorted(self.leaves_s, self.until_s - _SLACK_S), len(self) - 1)
        goes_on = (np.abs(self.leaves_s[at] - self.until_s) <= _SLACK_S) & (self.bus[at] == self.bus)
        return np.where(goes_on, at, -1)

    @property
    def periods(self) -> list[Period]:
        """Each from its first departure to its last. A feed's line has none."""
        if np.isnan(self.headway_min).any():
            return []
        is_even = np.abs(np.diff(self.leaves_s) - 60 * self.headway_min[1:]) <= 1
        firsts = np.flatnonzero(np.append(True, ~is_even | (np.diff(self.headway_min) != 0)))
        lasts = np.append(firsts[1:], len(self)) - 1
        return list(map(Period, self.leaves_s[firsts], self.leaves_s[lasts], self.headway_min[firsts]))


@dataclass(frozen=True, eq=False)
class ClockTimetable:
    kinds: tuple[Departures, ...]  # of day, in the order of the week
    weekday: int | None = None  # that a day's figures are asked for

    @classmethod
    def planned(
        cls, week: Sequence[DayType], least_cycle_min: float, weekday: int | None = None
    ) -> "ClockTimetable":
        """With the fewest buses, each of which needs that long from one departure to its next."""
        kinds = (_with_buses(kind.days, *_leaving(kind, week), least_cycle_min) for kind in week)
        return cls(tuple(kinds), weekday)

    @classmethod
    def from_rows(cls, rows: pd.DataFrame, weekday: int | None) -> "ClockTimetable":
        kinds = (
            Departures(
                tuple(int(digit) - 1 for digit in days),
                *(own[name].to_numpy(float, na_value=np.nan) for name in _COLUMNS),
            )
            for days, own in rows.sort_values("leaves_s", kind="stable").groupby(
                rows["days"].astype(int).astype(str)
            )
        )
        return cls(tuple(kinds), weekday)

    def rows(self) -> pd.DataFrame:
        """Of the `departures` table, in whole seconds. Its `days` are digits, with 1 for Monday."""
        days = [int("".join(str(day + 1) for day in kind.days)) for kind in self.kinds]
        columns = {"days": np.repeat(days, list(map(len, self.kinds)))}
        for name in _COLUMNS:
            values = np.concatenate([getattr(kind, name) for kind in self.kinds])
            columns[name] = values if name == "headway_min" else pd.array(values.round(), dtype="Int64")
        return pd.DataFrame(columns)

    @property
    def day(self) -> Departures:
        """The one that a day's figures are for."""
        return self.kinds[main_of([kind.days for kind in self.kinds], self.weekday)]

    def on(self, weekday: int) -> Departures | None:
        return next((kind for kind in self.kinds if weekday % 7 in kind.days), None)

    def buses_for(self, least_cycle_min: float) -> int:
        """The most that are busy at once in the week, with those still out from the day before."""
        leaves_s = np.sort(
            np.concatenate([kind.leaves_s + DAY_S * day for day in range(-1, 7) if (kind := self.on(day))])
        )
        free = np.searchsorted(leaves_s + 60 * least_cycle_min, leaves_s + _SLACK_S, "right")
        return max(int((np.arange(1, len(leaves_s) + 1) - free).max()), 1)

    def turning(self, there_min: float, back_min: float) -> "ClockTimetable":
        """For a line between terminals, given the least time of each way with its layover.

        Buses leave the far terminal on a whole minute, where the cycle has room for that.
        """
        room_s = min((kind.until_s - kind.leaves_s).min() for kind in self.kinds) - 60 * back_min
        whole_s = 60 * math.ceil(there_min - 1e-9)
        after_s = whole_s if whole_s <= room_s else 60 * there_min
        return replace(
            self, kinds=tuple(replace(kind, back_s=kind.leaves_s + after_s) for kind in self.kinds)
        )

    def each_way(self) -> tuple["ClockTimetable", "ClockTimetable"]:
        """Of a line between terminals whose way back is a route of its own."""
        there, back = [], []
        for kind in self.kinds:
            one_way = replace(kind, back_s=np.full(len(kind), np.nan))
            there.append(replace(one_way, until_s=kind.back_s))
            back.append(replace(one_way, leaves_s=kind.back_s))
        return replace(self, kinds=tuple(there)), replace(self, kinds=tuple(back))


def timing_points(time_min: Floats, weights: Floats, run_min: float, *, is_loop: bool) -> Bools:
    """The terminals, and the stop of most weight in about every five minutes of the run.

    One of infinite weight is taken wherever in those minutes it lies.
    """
    is_timed, count = np.zeros(len(time_min), dtype=bool), round(run_min / _TIMING_GAP_MIN)
    is_timed[:1] = True
    is_timed[-1:] |= not is_loop
    gaps = min(max(count, 2), _MOST_TIMING_GAPS)
    for at in range(1, gaps):
        off = np.abs(time_min * gaps - at * run_min)
        if len(near := np.flatnonzero(off < np.where(np.isinf(weights), 0.5, 0.35) * run_min)):
            is_timed[near[np.lexsort((off[near], -weights[near]))[0]]] = True
    return is_timed


def _leaving(kind: DayType, week: Sequence[DayType]) -> tuple[Floats, Floats]:
    """The times and headways. Between periods, buses come no closer than in the busier of the two."""
    leaves_s, headways_min = list[float](), list[float]()
    for start_s, end_s, headway_min in kind.periods:
        first_s = (
            max(start_s, leaves_s[-1] + 60 * min(headways_min[-1], headway_min)) if leaves_s else start_s
        )
        times_s = np.arange(first_s, end_s - _SLACK_S, 60 * headway_min).tolist()
        leaves_s += times_s
        headways_min += [headway_min] * len(times_s)
    for other in week:
        if any((day + 1) % 7 in other.days for day in kind.days):
            start_s, _, headway_min = other.periods[0]
            least_s = 60 * min(headways_min[-1], headway_min) - _SLACK_S
            if len(leaves_s) > 1 and start_s + DAY_S - leaves_s[-1] < least_s:
                del leaves_s[-1], headways_min[-1]
    return np.array(leaves_s), np.array(headways_min)


def _with_buses(days: Days, leaves_s: Floats, headways_min: Floats, least_min: float) -> Departures:
    """Of the buses that are free, the last to come in goes out, so that spare ones can leave service."""
    until_s = leaves_s + [60 * cycle_min(least_min, headway_min) for headway_min in headways_min]
    free_s, bus, waiting, come_in, count = leaves_s + 60 * least_min, np.empty(len(leaves_s)), [], 0, 0
    for trip, at_s in enumerate(leaves_s):
        while come_in < trip and free_s[come_in] <= at_s + _SLACK_S:
            waiting.append(come_in)
            come_in += 1
        if not waiting:
            bus[trip] = count = count + 1
            continue
        before = waiting.pop()
        bus[trip] = bus[before]
        if at_s - free_s[before] < 60 * max(headways_min[before], headways_min[trip]):
            until_s[before] = at_s
    return Departures(days, leaves_s, headways_min, bus, np.full(len(bus), np.nan), until_s)
