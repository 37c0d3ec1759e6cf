"""What a feed runs on one day, and the part of that which is one line's."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.sources.gtfs.feed import Feed, Pattern
from cruise_planner.units import DAY_S


@dataclass(frozen=True, eq=False)
class ServiceDay:
    feed: Feed
    date: dt.date | None  # None: the feed has no calendar

    @classmethod
    def of(cls, feed: Feed, date: dt.date | None) -> "ServiceDay":
        if date is not None:
            feed.calendar.check_covers(date, feed.label)
        return cls(feed, date or feed.usual_weekday)

    def runs(self, pattern: Pattern) -> Bools:
        return self._services[0][pattern.service]

    def runs_a_week(self, pattern: Pattern) -> Ints:
        return np.asarray(self.week[:, pattern.service].sum(axis=0))

    def departures_s(self, pattern: Pattern) -> Floats:
        """Runs by calls, on this day's clock: last night's runs after midnight are among them."""
        return self._on_clock(pattern.departure_s, pattern.service)

    def arrivals_s(self, pattern: Pattern) -> Floats:
        return self._on_clock(pattern.arrival_s, pattern.service)

    def _on_clock(self, times_s: Floats, service: Ints) -> Floats:
        return np.concatenate(
            [times_s[runs[service]] + DAY_S * days for days, runs in self._services.items()]
        )

    @cached_property
    def _services(self) -> dict[int, Bools]:
        days = {days: self.date and self.date + dt.timedelta(days) for days in (-1, 0, 1)}
        return {days: self.feed.calendar.runs_on(date) for days, date in days.items()}

    @cached_property
    def week(self) -> Bools:
        return self.feed.calendar.usual_week(self.date)


@dataclass(frozen=True, eq=False)
class Timetable:
    """Of one line, which is one direction of a route."""

    day: ServiceDay
    patterns: tuple[Pattern, ...]  # its variants, the day's commonest first
    lengths_m: tuple[float, ...]  # of each
    route_patterns: tuple[Pattern, ...]  # of both directions, which share their buses

    @property
    def leaves_s(self) -> Floats:
        """The day's departures from the first stop, in order."""
        return np.sort(np.concatenate([p.departure_s[self.day.runs(p), 0] for p in self.patterns]))

    @property
    def days(self) -> list[int]:
        """Its own day of the week, and those that usually have the same departures. Monday is 0."""
        own, leaves_s = self.day.date and self.day.date.weekday(), self.leaves_s
        by_day = ([p.departure_s[runs[p.service], 0] for p in self.patterns] for runs in self.day.week)
        return [
            day
            for day, times_s in enumerate(by_day)
            if day == own or np.array_equal(np.sort(np.concatenate(times_s)), leaves_s)
        ]

    @cached_property
    def call_times_s(self) -> tuple[Floats, Floats]:
        """Arrival and departure at each call of the main variant, on the run that takes the median time."""
        main = self.patterns[0]
        runs = np.flatnonzero(self.day.runs(main))
        run = runs[np.argsort(main.run_s[runs], kind="stable")[len(runs) // 2]]
        start_s = float(main.departure_s[run, 0])
        return main.arrival_s[run].astype(float) - start_s, main.departure_s[run].astype(float) - start_s

    def a_week(self) -> tuple[float, float]:
        """The seconds and metres driven in a usual week, or on the day itself if the line is not in one."""
        counts = [self.day.runs_a_week(pattern) for pattern in self.patterns]
        if not any(count.any() for count in counts):
            counts = [self.day.runs(pattern).astype(np.intp) for pattern in self.patterns]
        seconds = sum(np.nansum(count * p.run_s) for count, p in zip(counts, self.patterns, strict=True))
        return float(seconds), float(np.dot([count.sum() for count in counts], self.lengths_m))
