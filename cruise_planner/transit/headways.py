"""Reads periods as a planner types them: "Mon-Fri 06:00-22:00 every 15, 07:00-09:00 every 10; Sun none"."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.transit.service_week import Days, DayType, Period, clock, days_name, joined
from cruise_planner.units import DAY_S

EXAMPLE = "Mon-Fri 06:00-22:00 every 15, 07:00-09:00 every 10; Sat 08:00-18:00 every 30"
HEADWAY_RANGE_MIN = (1, 240)
_MOST_LETTERS = 2000
_NO_BUSES = math.inf

_DAYS = (
    r"mo(?:n(?:days?)?)?|(?:周|星期)一",
    r"tu(?:e(?:s(?:days?)?)?)?|(?:周|星期)二",
    r"we(?:d(?:s|nesdays?)?)?|(?:周|星期)三",
    r"th(?:u(?:r(?:s(?:days?)?)?)?)?|(?:周|星期)四",
    r"fr(?:i(?:days?)?)?|(?:周|星期)五",
    r"sa(?:t(?:urdays?)?)?|(?:周|星期)六",
    r"su(?:n(?:days?)?)?|(?:周|星期)[日天]",
)
_GROUPS = {"daily|every ?day|每[天日]": range(7), "weekdays?|工作日": range(5), "weekends?|周末": range(5, 7)}
_DAY = rf"(?:{'|'.join([*_GROUPS, *_DAYS])})(?![a-z])"
_DAY_RANGE = re.compile(rf"({_DAY})\.?(?: ?(?:[-–—~至到]|to) ?({_DAY})\.?)?[ :]*")
_HOW_OFTEN = re.compile(
    r"(?:(?:every|每隔?) ?(?P<number>\d+(?:\.\d+)?) ?"
    r"(?:(?P<hours>h|hrs?|hours?|小时)|m|mins?|minutes?|分钟?)?"
    r"|(?P<hourly>hourly|every hour|每小时)|none|no buses|no service|停运|无车)(?:一班)?\.?$"
)
_LIST = re.compile(r"[,、&/+]|\band\b|和")


@dataclass(frozen=True)
class _Stated:
    text: str
    days: Days
    hours_s: tuple[float, float] | None
    headway_min: float | None


@lru_cache(maxsize=64)
def read_week(text: str, days: Days, usual: Period) -> tuple[DayType, ...]:
    """What a period leaves out is as on those days and in the usual period. No text gives just these."""
    if len(text) > _MOST_LETTERS:
        raise _fault(tr("The periods are longer than {limit:,} characters."), limit=_MOST_LETTERS)
    stated = list(_in_full(text, days, usual.headway_min)) or [_Stated("", days, None, usual.headway_min)]
    by_day = [_periods_of([one for one in stated if day in one.days], usual) for day in range(7)]
    kinds: dict[tuple[Period, ...], Days] = {}
    for day, (periods, following) in enumerate(pairwise([*by_day, by_day[0]])):
        if periods and following and periods[-1].end_s - DAY_S > following[0].start_s:
            raise _fault(
                tr("{day}'s service lasts until {end}, but the next day's begins at {start}. Shorten one."),
                day=days_name([day]),
                end=clock(periods[-1].end_s - DAY_S),
                start=clock(following[0].start_s),
            )
        if periods:
            kinds[periods] = (*kinds.get(periods, ()), day)
    if not kinds:
        raise _fault(tr("These periods leave no bus running. Write them like this: {example}"))
    return tuple(DayType(days, periods) for periods, days in kinds.items())


def _in_full(text: str, days: Days, headway_min: float) -> Iterator[_Stated]:
    """One that names no days goes on with those before it, and into their night."""
    last_s = None
    for clause in re.split(r"[;\n。]", unicodedata.normalize("NFKC", text)):
        for one in _listed(clause):
            hours_s = one.hours_s
            if (
                hours_s
                and last_s
                and not one.days
                and hours_s[0] < last_s[0] <= hours_s[0] + DAY_S <= last_s[1]
            ):
                hours_s = hours_s[0] + DAY_S, hours_s[1] + DAY_S
            days, last_s = one.days or days, hours_s
            yield _Stated(one.text, days, hours_s, one.headway_min or headway_min)


def _listed(clause: str) -> list[_Stated]:
    """In "Sat, Sun 07:00-09:00, 16:00-18:00 every 10", the days share the hours, and those the headway."""
    listed: list[_Stated] = []
    for one in reversed([_read(piece) for piece in _LIST.split(clause) if piece.strip()]):
        after = listed[0] if listed and one.headway_min is None else None
        if after and not one.hours_s:
            if set(one.days) & set(after.days):
                raise _unclear(clause)
            listed[0] = replace(after, days=one.days + after.days)
        elif after and one.hours_s and after.hours_s and not after.days:
            if one.hours_s[0] <= after.hours_s[0] < one.hours_s[1]:
                raise _unclear(clause)
            listed.insert(0, replace(one, headway_min=after.headway_min))
        else:
            listed.insert(0, one)
    return listed


def _read(piece: str) -> _Stated:
    rest, days, headway_min = " ".join(piece.casefold().strip("\"' ").split()), list[int](), None
    while named := _DAY_RANGE.match(rest):
        first, last = _days_of(named[1]), _days_of(named[2] or named[1])
        days += [(first[0] + step) % 7 for step in range((last[-1] - first[0]) % 7 + 1)]
        rest = rest[named.end() :]
    if often := _HOW_OFTEN.search(rest):
        rest = rest[: often.start()].strip(" :")
        headway_min = 60.0 if often["hourly"] else _NO_BUSES
        if often["number"]:
            headway_min = float(often["number"]) * (60 if often["hours"] else 1)
            low, high = HEADWAY_RANGE_MIN
            if not low <= headway_min <= high:
                message = tr('In "{text}", give a headway from {low} to {high} minutes.')
                raise _fault(message, text=piece.strip(), low=low, high=high)
    if not (days or rest or often):
        raise _unclear(piece)
    return _Stated(piece.strip(), tuple(days), _hours_s(rest, piece) if rest else None, headway_min)


def _days_of(word: str) -> Sequence[int]:
    words = {**_GROUPS, **{spellings: range(day, day + 1) for day, spellings in enumerate(_DAYS)}}
    return next(days for spellings, days in words.items() if re.fullmatch(spellings, word))


def _hours_s(text: str, piece: str) -> tuple[float, float]:
    from cruise_planner.sources.tables.times import parse_moment, parse_window  # settings load without pandas

    text = text.removeprefix("from ")
    if parse_moment(text) or (window := parse_window(text)) is None:
        raise _unclear(piece)
    start_s, end_s = (moment.seconds for moment in window)
    if end_s <= start_s:
        if start_s <= DAY_S / 2 and re.fullmatch(r"\d\d?\D{1,4}\d\d?", text):  # 9-5 may end in the afternoon
            raise _unclear(piece)
        end_s += DAY_S
    if not 0 < end_s - start_s <= DAY_S:
        raise _unclear(piece)
    return start_s, end_s


def _periods_of(stated: Sequence[_Stated], usual: Period) -> tuple[Period, ...]:
    """Of one day. Where periods overlap, that holds which lies within the other or names fewer days."""
    spans: list[tuple[Period, _Stated]] = []
    for one in sorted(stated, key=lambda one: -len(set(one.days))):
        headway_min = one.headway_min or usual.headway_min
        wider = [span for span in spans if set(span[1].days) > set(one.days)]
        if wider and not one.hours_s:  # "Sun every 30" keeps the hours that "daily" gave to Sunday
            spans = [span for span in spans if span not in wider]
            spans += [(period._replace(headway_min=headway_min), one) for period, _ in wider]
        else:
            spans.append((Period(*(one.hours_s or usual[:2]), headway_min), one))
    periods = []
    for start_s, end_s in pairwise(sorted({at_s for period, _ in spans for at_s in period[:2]})):
        if over := [span for span in spans if span[0].start_s <= start_s < span[0].end_s]:
            inner, own = min(over, key=lambda span: (span[0].end_s - span[0].start_s, len(span[1].days)))
            for outer, other in over:
                is_within = outer.start_s <= inner.start_s and inner.end_s <= outer.end_s
                is_narrower = inner[:2] != outer[:2] or set(own.days) < set(other.days)
                if inner.headway_min != outer.headway_min and not (is_within and is_narrower):
                    message = tr(
                        '"{first}" and "{second}" overlap. Keep them apart, or one within the other.'
                    )
                    raise _fault(message, first=own.text, second=other.text)
            periods.append(Period(start_s, end_s, inner.headway_min))
    return joined(period for period in periods if period.headway_min != _NO_BUSES)


def _unclear(text: str) -> InputError:
    message = tr('"{text}" is not a clear period. Give days, hours and a headway, like this: {example}')
    return _fault(message, text=text.strip()[:80])


def _fault(message: str, **values: object) -> InputError:
    return InputError(message.format(example=EXAMPLE, **values), setting="headways")
