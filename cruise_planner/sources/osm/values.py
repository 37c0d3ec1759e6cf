"""The values of tags: lists, sizes, speeds, and conditions such as "no @ (Mo-Fr 7:00-9:00 AND weight>7.5)".

A plan has no time of day, so a condition holds always, at times or never.
"""

import math
import re
from collections.abc import Mapping
from datetime import date
from enum import IntEnum
from operator import eq, ge, gt, le, lt

from cruise_planner.sources.model import Size

Tags = Mapping[str, str]

_NUMBER = r"(\d+(?:[.,]\d+)?|[.,]\d+)"
_QUANTITY = re.compile(rf"{_NUMBER}\s*([a-z/]*)\.?")
_FEET_AND_INCHES = re.compile(
    rf"{_NUMBER}\s*(?:'|′|’|ft|feet)[\s-]*(?:{_NUMBER}\s*(?:\"|''|″|”|in|inches)?)?"
)
_THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}\s*(?:kg|lb))")
_NO_LIMIT = {"none", "default", "no", "unsigned", "no_sign", "no_indications", "unlimited"}
_METRES = dict.fromkeys(("", "m", "mt", "meter", "meters", "metre", "metres"), 1.0) | {
    "cm": 0.01,
    "in": 0.0254,
}
_TONNES = dict.fromkeys(("", "t", "to", "ton", "tons", "tonne", "tonnes"), 1.0) | {
    "kg": 0.001,
    "lb": 0.00045359237,
    "lbs": 0.00045359237,
    "st": 0.90718474,
    "lt": 1.0160469,
}
_KMH = dict.fromkeys(("", "km/h", "kmh", "kph"), 1.0) | {"mph": 1.609344, "knots": 1.852}
_ZONE_KMH = {"urban": 50.0, "rural": 80.0, "living_street": 10.0, "walk": 7.0}
_SPEED_ZONE = re.compile(r"[a-z]{2}:zone:?(\d+)")

BUS_MODES = ("bus", "psv")
DIMENSIONS = ("length", "width", "height", "weight", "axleload")  # in the order of model.SIZE_LIMITS
WEIGHTS = ("weight", "axleload")

_NEXT_VALUE = re.compile(r";(?=[^;@()]*@)")
_SIZE = re.compile(rf"(?:max)?({'|'.join(DIMENSIONS)})(?:rating)?\s*(<=|>=|[<>=≤≥])\s*([^;)]*)")
_COMPARISONS = {"<": lt, "<=": le, "≤": le, "=": eq, ">": gt, ">=": ge, "≥": ge}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_TIME = re.compile(
    rf'^[^<>=]*(?:\d\d|\d\s*(?:-|[ap]m)|"|day|night|week|hour|time|season|school|\b{_MONTH}'
    r"|\b(?:mon?|tue?|wed?|thu?|fri?|sat?|sun?|ph|sh|sunrise|sunset|dawn|dusk|easter)\b"
    r"|winter|spring|summer|autumn)"
)
_DAYS_OFF = re.compile(r"[a-z, -]+ off")
_CLOCK = re.compile(r"\d?\d:\d\d(?::\d\d)?(?:\s*-\s*\d?\d:\d\d)?")
_OTHER_DATE_FORMS = tuple(
    map(
        re.compile,
        (
            r"(?P<year>20\d\d)[-/.](?P<month>0[1-9]|1[0-2])[-/.](?P<day>\d\d)",
            r"\b(?P<day>\d?\d)\.(?P<month>0?[1-9]|1[0-2])\.(?P<year>20\d\d)",
            rf"\b(?P<day>\d?\d)\.? (?P<month>{_MONTH}) (?P<year>20\d\d)(?! {_MONTH})",
            rf"(?P<month>{_MONTH}) (?P<day>\d?\d),? (?P<year>20\d\d)(?! {_MONTH})",
            rf"(?P<month>{_MONTH}) (?P<year>20\d\d)(?! {_MONTH})(?P<day>)",
        ),
    )
)
_NO_END = re.compile(r"\+|-\s*$|^(?:from|since|after)\b(?!.*(?:-|to|until))")


def words(value: str) -> set[str]:
    return {word.strip() for word in re.split("[;,]", value.lower())} - {""}


def count(value: str) -> float | None:
    """A number of lanes; the least of several."""
    numbers = [float(word) for word in re.findall(r"(?<![-\d.])\d+(?:\.\d+)?", value)]
    return min(numbers, default=None)


def size_limit(value: str, *, is_weight: bool) -> float | None:
    """Metres or tonnes; the least of several, infinite for no limit and None if unreadable."""
    limits = [_one_limit(part.strip(), is_weight) for part in re.split("[;|]", value.lower()) if part.strip()]
    readable = [limit for limit in limits if limit is not None]
    return min(readable, default=math.inf) if len(readable) == len(limits) else None


def speed_kmh(value: str) -> float:
    """The least of several speeds, or NaN."""
    speeds = [_one_speed(part.strip()) for part in re.split("[;|]", value.lower())]
    return min((speed for speed in speeds if speed), default=math.nan)


def _one_limit(text: str, is_weight: bool) -> float | None:
    if text in _NO_LIMIT:
        return math.inf
    if is_weight:
        tonnes = _quantity(_THOUSANDS.sub("", text), _TONNES)
        # No road is signed for a thousand tonnes: the mapper left out "kg".
        return tonnes / 1000 if tonnes is not None and tonnes >= 1000 else tonnes
    if imperial := _FEET_AND_INCHES.fullmatch(text):
        return _number(imperial[1]) * 0.3048 + _number(imperial[2] or "0") * 0.0254
    return _quantity(text, _METRES)


def _one_speed(text: str) -> float | None:
    if zone := _SPEED_ZONE.fullmatch(text):
        return float(zone[1])
    return _ZONE_KMH.get(text.rpartition(":")[2]) or _quantity(text, _KMH)


def _quantity(text: str, units: Mapping[str, float]) -> float | None:
    match = _QUANTITY.fullmatch(text)
    return _number(match[1]) * units[match[2]] if match and match[2] in units else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))


class Holds(IntEnum):
    NEVER = 0
    BY_SIZE = 1  # while the vehicle is not known
    AT_TIMES = 2
    ALWAYS = 3


def conditional_values(value: str) -> list[tuple[str, str]]:
    """Each "value @ condition" as a pair."""
    if "@" not in value:
        return []
    parts = (part.partition("@") for part in _NEXT_VALUE.split(value.lower()))
    return [(what.strip(), when.strip()) for what, at, when in parts if at]


def values_in_force(tags: Tags, key: str, size: Size | None) -> tuple[str, list[str]]:
    """A tag's full-time value ("" for none) and its part-time ones. A later value overrides an earlier."""
    full_time = tags.get(key, "").strip().lower()
    part_time: list[str] = []
    if conditional := tags.get(f"{key}:conditional"):
        for value, condition in conditional_values(conditional):
            extent = holds(condition, size)
            if extent is Holds.ALWAYS:
                full_time, part_time = value, []
            elif extent is Holds.AT_TIMES:
                part_time.append(value)
    return full_time, part_time


def names_size(value: str) -> bool:
    return bool(_SIZE.search(value.lower()))


def holds(condition: str, size: Size | None) -> Holds:
    return min(_any_holds(terms, size) for terms in re.split(r"\band\b", condition))


def _any_holds(terms: str, size: Size | None) -> Holds:
    first, *others = (term.strip("() ") for term in re.split(r";|\bor\b", terms))
    # "PH off" only takes days away from the rules before it.
    return max(
        _term_holds(term, size) for term in (first, *(t for t in others if not _DAYS_OFF.fullmatch(t)))
    )


def _term_holds(term: str, size: Size | None) -> Holds:
    if test := _SIZE.match(term):
        dimension, sign, value = test.groups()
        threshold = size_limit(value, is_weight=dimension in WEIGHTS)
        if threshold is None:
            return Holds.AT_TIMES  # so that a ban binds and a permission does not
        if size is None:
            return Holds.BY_SIZE
        is_met = _COMPARISONS[sign](size[DIMENSIONS.index(dimension)], threshold)
        return Holds.ALWAYS if is_met else Holds.NEVER
    if words(term) & set(BUS_MODES):
        return Holds.ALWAYS
    is_current = _TIME.search(term) and not has_passed(term)
    return Holds.AT_TIMES if is_current else Holds.NEVER


def has_passed(dates: str) -> bool:
    """Only dates with a year can pass. The last one named is the end."""
    for form in _OTHER_DATE_FORMS:
        dates = form.sub(_year_first, dates)
    dates = _CLOCK.sub("", dates).strip()
    year = month = day = 0
    ends = []
    for word in re.findall(rf"\d+|\b{_MONTH}", re.sub(r"\[.*?\]|week[\d\s,-]+", "", dates)):
        if word.isalpha():
            previous, month, day = month, _MONTHS.index(word[:3]) + 1, 0
            year += bool(year) and month < previous
        elif len(word) == 4 and word.startswith("20"):
            year, month, day = int(word), 0, 0
        elif len(word) <= 2:
            day = int(word) if month else 0
        elif not month:
            return False  # hours without a colon, as in 0700-2000
        ends.append((year, month, day))
    if not year or _NO_END.search(dates):
        return False
    # A year or a month stands for its last day, unless a day of it follows.
    whole = [(y, m or 12, d or 31) for y, m, d in (ends[-1], *(end for end in ends if end[2]))]
    return max(whole) < date.today().timetuple()[:3]


def _year_first(match: re.Match[str]) -> str:
    month = _MONTHS[int(match["month"]) - 1] if match["month"].isdigit() else match["month"]
    return f"{match['year']} {month} {match['day']} "
