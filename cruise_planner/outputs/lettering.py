"""Fits text into the room that a map or a page has, in any script and with no font at hand."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, reduce

from cruise_planner.language import tr

BOLD = 1.15  # times as wide
# In ems, a little over those of DejaVu Sans, which is the widest font that a reader is likely to get.
_WIDTHS = {" ijlI.,:;'|/!": 0.33, "frt()[]-": 0.42, "mwMW@%&…—Жжшщ": 1.0}
_WORDS = re.compile(
    r"[(（]?[\u2e80-\uffef][，。；：、）)]?\s*|[^\s\u2e80-\uffef]+\s*"
)  # Chinese has no spaces


def width_of(text: str, size: float) -> float:
    """In the unit of the font's `size`."""
    return size * sum(map(_ems, text))


def letters_of(text: str) -> int:
    """Its width in a terminal or a spreadsheet, where a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in text)


def shortened(text: str, room: float, size: float) -> str:
    if width_of(text, size) <= room:
        return text
    return text[: _fitting(text, room - width_of("…", size), size)].rstrip() + "…"


def wrapped(text: str, room: float, size: float, most_lines: int | None = None) -> list[str]:
    """The last of `most_lines` is cut short."""
    lines = [""]
    for word in _WORDS.findall(text):
        if lines[-1] and width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
        while width_of(last := lines[-1].rstrip(), size) > room and len(last) > 1:  # as a web address
            cut = _fitting(last, room, size)
            lines[-1:] = [lines[-1][:cut], lines[-1][cut:]]
    if most_lines and len(lines) > most_lines:
        lines[most_lines - 1 :] = [shortened("".join(lines[most_lines - 1 :]), room, size)]
    return [line.rstrip() for line in lines if line]


def listed(items: Sequence[str]) -> str:
    """As in a sentence: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    head = reduce(lambda some, item: tr("{list}, {item}").format(list=some, item=item), items[:-1])
    return tr("{list} and {item}").format(list=head, item=items[-1])


def _fitting(text: str, room: float, size: float) -> int:
    """How many of its signs fit, and at least one."""
    for count, sign in enumerate(text):
        room -= size * _ems(sign)
        if room < 0:
            return max(count, 1)
    return len(text)


@cache
def _ems(sign: str) -> float:
    if unicodedata.east_asian_width(sign) in "WF":
        return 1.05
    usual = 0.76 if sign.isupper() or not sign.isalnum() else 0.63
    return next((ems for signs, ems in _WIDTHS.items() if sign in signs), usual)
