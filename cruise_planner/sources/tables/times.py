"""Times of day and time windows, in the spellings that people type."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.tables import is_blank
from cruise_planner.units import DAY_S

# A lone pickup time is kept if the bus comes no earlier and at most this much later.
LONE_TIME_MIN = 10
_LONGEST_OVER_MIDNIGHT_S = 4 * 3600

_DATE = re.compile(
    r"(?:[a-z]{2,9}\.?,? )?(?:\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}日?"
    r"|\d{1,2}\.?[ -][a-zä]{3,9}\.?[ -]\d{2,4}"
    r"|[a-z]{3,9}\.? \d{1,2},? \d{4})(?:t|,? |(?<=日))\s*(?=\S)"
)
_ZONE = re.compile(r"(?<=:\d\d)(?:\.\d+)? ?(z|utc|[+-]\d\d(?::?\d\d)?)$")
_CLOCK = re.compile(
    r"(?P<before>上午|早上|下午|晚上)? ?(?P<hour>\d{1,2}?)"
    r"(?:(?: ?[:.,h点时] ?)?(?P<minute>[0-5]\d)分?(?::(?P<second>[0-5]\d)(?:\.\d+)?)?)?"
    r" ?(?:(?P<after>[ap])\.? ?(?:m\.?)?|h|hrs?|uhr|[点时])?"
)
_RANGE = re.compile(r"\s*(?:[-–—~〜至到]|\bto\b|\bbis\b)\s*")
_AFTERNOON = ("p", "下午", "晚上")


class Moment(NamedTuple):
    seconds: float  # after midnight
    day: str = ""  # as written, where the cell has one
    zone: str = ""


def parse_moment(text: str) -> Moment | None:
    text, day, zone = _plain(text), "", ""
    if date := _DATE.match(text):
        day = " ".join(word.lstrip("0") for word in re.findall(r"\d+|[a-z]{3}", date[0]))
        text = text[date.end() :]
        if offset := _ZONE.search(text):
            zone, text = offset[1], text[: offset.start()]
    # A spreadsheet counts in days, from midnight or from 1900; but 0.25 could as well be 00:25.
    if serial := re.fullmatch(r"(0|\d{5})[.,](\d+)", text):
        seconds = round(float(f"0.{serial[2]}") * DAY_S)
        return None if len(text) == len("0.25") else Moment(seconds, serial[1].lstrip("0"))
    clock = _CLOCK.fullmatch(text)
    if clock is None:
        return None
    hour, half = int(clock["hour"]), clock["before"] or clock["after"]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    elif hour >= 30 or (half and half not in _AFTERNOON):  # timetables write 25:10 for the night after
        return None
    return Moment(3600 * hour + 60 * int(clock["minute"] or 0) + int(clock["second"] or 0), day, zone)


def parse_window(text: str) -> tuple[Moment, Moment] | None:
    """One cell: a range such as 7:30-7:45, or a lone time."""
    text = _plain(text)
    for dash in _RANGE.finditer(text):
        first, last = text[: dash.start()], text[dash.end() :]
        start, end = parse_moment(first), parse_moment(last)
        if start and end and not (start.day and dash[0] == "-" and end.seconds < start.seconds):
            # In "2-3 pm" and "下午2点-3点", one half of the day is named for both.
            if (
                last.rstrip(". m").endswith("p")
                and first[-1].isdigit()
                and start.seconds + 43_200 <= end.seconds
            ):
                start = start._replace(seconds=start.seconds + 43_200)
            if first.startswith(_AFTERNOON) and end.seconds < start.seconds <= end.seconds + 43_200:
                end = end._replace(seconds=end.seconds + 43_200)
            return start, end
    lone = parse_moment(text)
    return (lone, lone._replace(seconds=lone.seconds + 60 * LONE_TIME_MIN)) if lone else None


def read_windows(
    fields: pd.DataFrame, columns: dict[str, str], label: str, *, is_lone_open: bool = False
) -> tuple[Floats, Floats]:
    """Earliest and latest seconds, infinite where open. `columns` has earliest and latest, or window."""
    bounds = np.tile([-np.inf, np.inf], (len(fields), 1))
    days: dict[int, Moment] = {}
    for purpose, column in columns.items():
        for row in np.flatnonzero(~is_blank(fields[column].astype(object))).tolist():
            cell = fields[column].iloc[row]
            text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
            if purpose == "window" and (window := parse_window(text)):
                bounds[row], days[row] = (window[0].seconds, window[1].seconds), window[0]
                if is_lone_open and parse_moment(text):
                    bounds[row, 1] = np.inf
            elif purpose != "window" and (moment := parse_moment(text)):
                bounds[row, int(purpose == "latest")] = moment.seconds
                days.setdefault(row, moment)
            else:
                message = tr(
                    '{file}, {row}: "{value}" in "{column}" is not a clear time. Write it like 07:30.'
                )
                where = row_name(fields, row)
                raise InputError(message.format(file=label, row=where, value=text[:60], column=column))
    _check_one_day(fields, days, label)
    earliest, latest = bounds.T
    latest[(latest < earliest) & (latest + DAY_S - earliest <= _LONGEST_OVER_MIDNIGHT_S)] += DAY_S
    if (wrong := latest < earliest).any():
        message = tr("{file}, {row}: the time window ends before it begins. Correct it.")
        raise InputError(message.format(file=label, row=row_name(fields, int(wrong.argmax()))))
    return earliest, latest


def row_name(fields: pd.DataFrame, row: int) -> str:
    name = tr("line {number}") if fields.index.name == "line" else tr("feature {number}")
    return name.format(number=fields.index[row])


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().strip("'=\" ").split())


def _check_one_day(fields: pd.DataFrame, moments: dict[int, Moment], label: str) -> None:
    first_rows = {moment[1:]: row for row, moment in sorted(moments.items(), reverse=True) if moment.day}
    if len(first_rows) > 1:
        first, second = (row_name(fields, row) for row in sorted(first_rows.values())[:2])
        message = tr(
            "{file}: {first} and {second} differ in their date or time zone. Plan one day at a time, and "
            "write its date one way."
        )
        raise InputError(message.format(file=label, first=first, second=second))
