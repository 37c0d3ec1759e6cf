"""When buses run in a week, and how often: kinds of day, each with its periods."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from operator import or_
from typing import TYPE_CHECKING, NamedTuple

from cruise_planner.language import Text, tr

if TYPE_CHECKING:
    from cruise_planner.arrays import Bools, Floats

DAY_NAMES = (Text("Mon"), Text("Tue"), Text("Wed"), Text("Thu"), Text("Fri"), Text("Sat"), Text("Sun"))
# Percent of a day's trips that start in each hour from midnight: an assumed weekday with two peaks.
TRIPS_BY_HOUR = (0.3, 0.2, 0.1, 0.1, 0.3, 1, 3, 7, 9, 5.5, 5.5, 6, 6, 6, 6, 9, 8, 8, 6, 4.5, 3, 2.5, 2, 1)

Days = tuple[int, ...]  # Monday is 0


class Period(NamedTuple):
    start_s: float  # from the midnight that begins its day, so 01:00 in the night after is 25:00
    end_s: float
    headway_min: float

    @property
    def share(self) -> float:
        """Of a day's trips, those that start within it."""
        start, end = self.start_s / 3600, self.end_s / 3600
        hours = range(int(start), math.ceil(end))
        within = sum(TRIPS_BY_HOUR[hour % 24] * (min(end, hour + 1) - max(start, hour)) for hour in hours)
        return within / sum(TRIPS_BY_HOUR)

    def __str__(self) -> str:
        if self.start_s == self.end_s:
            return clock(self.start_s)
        text = tr("{start}–{end} every {headway:g} min")
        return text.format(start=clock(self.start_s), end=clock(self.end_s), headway=self.headway_min)


@dataclass(frozen=True)
class DayType:
    """Days of the week that have the same service."""

    days: Days
    periods: tuple[Period, ...]  # in order, and none overlaps another

    @cached_property
    def shares(self) -> list[float]:
        return [period.share for period in self.periods]

    @property
    def hours(self) -> float:
        return sum(period.end_s - period.start_s for period in self.periods) / 3600

    @property
    def usual_headway_min(self) -> float:
        """The one that holds longest."""
        return max(
            sorted(period.headway_min for period in self.periods),
            key=lambda headway: sum(p.end_s - p.start_s for p in self.periods if p.headway_min == headway),
        )

    def holds(self, times_s: "Floats") -> "Bools":
        return reduce(or_, ((start <= times_s) & (times_s < end) for start, end, _ in self.periods))

    def at_most_every(self, headway_min: float) -> "DayType":
        periods = (one._replace(headway_min=max(one.headway_min, headway_min)) for one in self.periods)
        return replace(self, periods=joined(periods))


def joined(periods: Iterable[Period]) -> tuple[Period, ...]:
    """One that goes on as the last ended becomes part of that."""
    whole: list[Period] = []
    for period in periods:
        if whole and (whole[-1].end_s, whole[-1].headway_min) == (period.start_s, period.headway_min):
            period = period._replace(start_s=whole.pop().start_s)
        whole.append(period)
    return tuple(whole)


def main_of(kinds: Sequence[Days], weekday: int | None) -> int:
    """Which kind of day a day's figures are for: that weekday's, else that with most of Monday to Friday."""
    return max(range(len(kinds)), key=lambda at: (weekday in kinds[at], sum(day < 5 for day in kinds[at])))


def days_name(days: Collection[int]) -> str:
    if len(days) == len(DAY_NAMES):
        return tr("Daily")
    names: list[str] = []
    for _, run in groupby(enumerate(sorted(days)), lambda pair: pair[1] - pair[0]):
        first, *rest = (str(DAY_NAMES[day]) for _, day in run)
        names.append(f"{first}–{rest[-1]}" if rest else first)
    return ", ".join(names)


def week_lines(week: Sequence[DayType], between: str = ", ") -> list[str]:
    """In words, for each kind of day and for the days with no buses. `between` parts the periods."""
    lines = [(kind.days, between.join(map(str, kind.periods))) for kind in week]
    if idle := tuple(set(range(len(DAY_NAMES))).difference(*(kind.days for kind in week))):
        lines.append((idle, tr("no buses")))
    return [f"{days_name(days)} {service}" for days, service in lines]


def clock(seconds: float) -> str:
    """Rounded down, so that no bus leaves before its time. 24:10 is ten past midnight."""
    hour, minute = divmod(round(seconds) // 60, 60)
    return f"{hour:02}:{minute:02}"
