"""The days on which each of a feed's services runs."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cruise_planner.arrays import Bools, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.gtfs.files import FeedFiles

WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Fewer of the routes than this are strays that outlast the feed, and no timetable.
_LEAST_SHARE_OF_ROUTES = 1 / 3
# Anything shorter is a holiday.
_LEAST_WEEKDAYS = 10
_WEEKS_EITHER_SIDE = 4
_DAY = np.timedelta64(1, "D")
_YEAR = 366 * _DAY
_MOST_DAYS = 1500  # that are looked at for a usual one


@dataclass(frozen=True, eq=False)
class Calendar:
    """Without rows, every service runs every day."""

    size: int  # the number of services
    service: Ints  # of each row of calendar.txt
    weekdays: Bools  # rows by the seven days
    start: np.ndarray
    end: np.ndarray
    changed_service: Ints  # of each row of calendar_dates.txt
    changed_day: np.ndarray
    is_added: Bools

    @property
    def is_dated(self) -> bool:
        return bool(len(self.service) or self.is_added.any())

    @property
    def span(self) -> tuple[dt.date, dt.date]:
        days = np.concatenate([self.start, self.end, self.changed_day[self.is_added]])
        return days.min().item(), days.max().item()

    def runs_on(self, day: dt.date | np.datetime64 | None) -> Bools:
        if day is None or not self.is_dated:
            return np.ones(self.size, dtype=bool)
        day, runs = np.datetime64(day, "D"), np.zeros(self.size, dtype=bool)
        runs[self.service[self.weekdays[:, _weekday(day)] & (self.start <= day) & (day <= self.end)]] = True
        changes = self.changed_day == day
        runs[self.changed_service[changes]] = self.is_added[changes]
        return runs

    def usual_weekday(self, route: Ints, service: Ints) -> dt.date | None:
        """The commonest weekday of the newest timetable, given the route and service of each trip."""
        if not self.is_dated:
            return None
        changes = self._changes()
        # Nothing new happens between two changes, so a year after each is enough, however far apart they are.
        lengths = np.minimum(np.diff(changes), _YEAR)
        days = np.concatenate([np.arange(day, day + n) for day, n in zip(changes, lengths, strict=False)])
        days = days[-_MOST_DAYS:]
        runs = np.array([self.runs_on(day) for day in days])
        trips = csr_array((np.ones(len(route)), (route, service)), shape=(route.max() + 1, self.size))
        trips_by_route = trips @ runs.T.astype(np.float32)
        routes = (trips_by_route > 0).sum(axis=0)
        if routes[np.is_busday(days)].any():
            routes = routes * np.is_busday(days)
        full = np.flatnonzero(routes >= max(_LEAST_SHARE_OF_ROUTES * routes.max(), 1))
        if not len(full):
            return self.span[0]
        begins = changes[changes <= days[full[max(len(full) - _LEAST_WEEKDAYS, 0)]]].max()
        newest = full[days[full] >= begins]
        counts = Counter(runs[at].tobytes() for at in newest)
        # Between Tuesday and Thursday the nights on both sides are usual ones too.
        ranks = [
            (counts[runs[at].tobytes()], trips_by_route[:, at].sum(), bool(1 <= _weekday(days[at]) <= 3))
            for at in newest
        ]
        best = max(ranks)
        alike = [at for at, rank in zip(newest, ranks, strict=True) if rank == best]
        usual = alike[len(alike) // 2]
        day: dt.date = days[usual].item()
        return day

    def usual_week(self, day: dt.date | None) -> Bools:
        """Weekdays by services: which run in a usual week of the timetable that holds on that day."""
        if day is None or not self.is_dated:
            return np.ones((len(WEEK), self.size), dtype=bool)
        today, changes = np.datetime64(day, "D"), self._changes()
        near = today + _DAY * np.arange(-7 * _WEEKS_EITHER_SIDE, 7 * _WEEKS_EITHER_SIDE + 7)
        near = near[(near >= changes[0]) & (near < changes[-1])]
        timetable = np.searchsorted(changes, near, "right")
        is_same = timetable == np.searchsorted(changes, today, "right")
        week = np.zeros((len(WEEK), self.size), dtype=bool)
        for weekday in range(len(WEEK)):
            days = _weekday(near) == weekday
            days = near[days & is_same] if (days & is_same).any() else near[days]
            kinds = Counter(
                self.runs_on(one).tobytes() for one in days[np.argsort(abs(days - today), kind="stable")]
            )
            if kinds:
                week[weekday] = np.frombuffer(kinds.most_common(1)[0][0], dtype=bool)
        return week

    def check_covers(self, day: dt.date, label: str) -> None:
        if self.is_dated and not self.span[0] <= day <= self.span[1]:
            message = tr("{file} has a timetable from {first} to {last}. Choose a date between them.")
            raise InputError(
                message.format(file=label, first=self.span[0], last=self.span[1]), setting="date"
            )

    def _changes(self) -> np.ndarray:
        """The days on which a service begins, or has just ended."""
        dated = self.is_added & ~np.isin(self.changed_service, self.service)
        spans = pd.Series(self.changed_day[dated].astype(int)).groupby(self.changed_service[dated])
        first, last = (spans.agg(end).to_numpy(dtype=np.int64).astype("M8[D]") for end in ("min", "max"))
        begins, ends = np.array(self.span, dtype="M8[D]")
        return np.unique(
            np.concatenate([[begins, ends + _DAY], self.start, first, self.end + _DAY, last + _DAY])
        )


def read_calendar(files: FeedFiles, service_ids: pd.Index) -> Calendar:
    no_rows, no_days = np.empty(0, dtype=np.intp), np.empty(0, dtype="M8[D]")
    weekly = no_rows, np.empty((0, len(WEEK)), dtype=bool), no_days, no_days
    dated = no_rows, no_days, no_rows > 0
    if files.has("calendar.txt"):
        table = files.table("calendar.txt", ("service_id", *WEEK, "start_date", "end_date"))
        table = table[table.rows_in("service_id", service_ids) >= 0]
        weekdays = np.column_stack([table.numbers(day) == 1 for day in WEEK])
        start, end = table.days("start_date"), table.days("end_date")
        table.refuse(end < start, "end_date", tr("is before the start"))
        last = np.datetime64("9999-01-01")  # leaves room for the days after it
        weekly = table.rows_in("service_id", service_ids), weekdays, start, np.minimum(end, last)
    if files.has("calendar_dates.txt"):
        table = files.table("calendar_dates.txt", ("service_id", "date", "exception_type"))
        table = table[table.rows_in("service_id", service_ids) >= 0]
        dated = (
            table.rows_in("service_id", service_ids),
            table.days("date"),
            table.numbers("exception_type") == 1,
        )
    return Calendar(len(service_ids), *weekly, *dated)


def _weekday(days: np.ndarray | np.datetime64) -> Ints:
    """Monday is 0."""
    return np.asarray((days.astype(np.int64) + 3) % 7)
