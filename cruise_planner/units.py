"""What figures and settings are measured in, and how they are written for people.

Values are always held in the unit that their name ends in. Miles and feet exist only where a value is shown.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import wraps
from typing import Any, Literal, TypeVar

from cruise_planner.language import Text

T = TypeVar("T")
UnitSystem = Literal["metric", "imperial"]
DAY_S = 86_400
_LEADING_SIGNS = tuple("$£¥€₹₩")  # £5, but 5 EUR and 5 元
_MILE_M, _FOOT_M = 1609.344, 0.3048


class Unit(Enum):
    NONE = auto()  # a count or a plain number
    SHORT_M = auto()  # metres, shown as m or ft
    LONG_M = auto()  # metres, shown as km or mi
    KM = auto()  # shown as km or mi
    KM2 = auto()
    KMH = auto()
    PER_KM = auto()  # shown per km or per mi
    SECONDS = auto()
    MINUTES = auto()
    HOURS = auto()
    TONNES = auto()
    SHARE = auto()  # of 1, shown as a percentage
    MONEY = auto()


# The name of the unit that is shown, and its size in the unit that is held.
_METRIC: dict[Unit, tuple[Text | str, float]] = {
    Unit.NONE: ("", 1),
    Unit.SHORT_M: (Text("m"), 1),
    Unit.LONG_M: (Text("km"), 1000),
    Unit.KM: (Text("km"), 1),
    Unit.KM2: (Text("km²"), 1),
    Unit.KMH: (Text("km/h"), 1),
    Unit.PER_KM: (Text("per km"), 1),
    Unit.SECONDS: (Text("s"), 1),
    Unit.MINUTES: (Text("min"), 1),
    Unit.HOURS: (Text("h"), 1),
    Unit.TONNES: (Text("t"), 1),
    Unit.SHARE: ("%", 0.01),
    Unit.MONEY: ("", 1),
}
_IMPERIAL = _METRIC | {
    Unit.SHORT_M: (Text("ft"), _FOOT_M),
    Unit.LONG_M: (Text("mi"), _MILE_M),
    Unit.KM: (Text("mi"), _MILE_M / 1000),
    Unit.KM2: (Text("sq mi"), (_MILE_M / 1000) ** 2),
    Unit.KMH: (Text("mph"), _MILE_M / 1000),
    Unit.PER_KM: (Text("per mi"), 1000 / _MILE_M),
}
_SHOWN = {"metric": _METRIC, "imperial": _IMPERIAL}


def _in_english(value: float, decimals: int) -> str:
    return f"{value:,.{decimals}f}"


_write_number: Callable[[float, int], str] = _in_english


def use_number_format(write: Callable[[float, int], str] = _in_english) -> None:
    """Write all numbers with `write(value, decimals)`; with no argument, go back to 1,234.5."""
    global _write_number
    _write_number = write


def digits(value: float, decimals: int = 0) -> str:
    return _write_number(round(float(value), decimals) + 0.0, decimals)  # no "-0"


@dataclass(frozen=True)
class Units:
    system: UnitSystem = "metric"
    currency: str = ""

    def name(self, unit: Unit) -> str:
        return self.currency if unit is Unit.MONEY else str(_SHOWN[self.system][unit][0])

    def size(self, unit: Unit) -> float:
        """Divide a value by this to show it."""
        return _SHOWN[self.system][unit][1]

    def heading(self, label: str, unit: Unit) -> str:
        return f"{label} ({name})" if (name := self.name(unit)) else label

    def number(self, value: float, unit: Unit, decimals: int | None = None) -> str:
        """Without `decimals`, as a setting would be typed: 8 and 2.55, or 4.971 once converted."""
        shown = value / self.size(unit)
        if decimals is None:
            significant = 6 if self.size(unit) == 1 else 4
            typed = format(Decimal(f"{shown:.{significant}g}"), "f")
            decimals = len(typed.partition(".")[2])
        return digits(shown, decimals)

    def text(self, value: float, unit: Unit, decimals: int | None = None) -> str:
        if unit is Unit.MONEY and self.currency.endswith(_LEADING_SIGNS):
            return self.currency + self.number(value, unit, decimals)
        gap = "" if unit is Unit.SHARE else " "
        return f"{self.number(value, unit, decimals)}{gap}{self.name(unit)}".rstrip()

    def long(self, length_m: float, decimals: int = 2) -> str:
        return self.text(length_m, Unit.LONG_M, decimals)

    def short(self, length_m: float) -> str:
        return self.text(length_m, Unit.SHORT_M, 0)

    def scale_bar(self, most_m: float) -> tuple[float, str]:
        """The longest round length that fits, in metres, and its label."""
        unit = Unit.LONG_M if most_m >= self.size(Unit.LONG_M) else Unit.SHORT_M
        power_m = 10 ** math.floor(math.log10(most_m / self.size(unit))) * self.size(unit)
        length_m = float(power_m * next((step for step in (5, 2) if step * power_m <= most_m), 1))
        return length_m, self.text(length_m, unit)


_chosen: ContextVar[UnitSystem] = ContextVar("units", default="metric")


def shown_units() -> Units:
    """For notes and refusals: the units of the work in hand, however deep within it they are written."""
    return Units(_chosen.get())


@contextmanager
def showing(system: UnitSystem) -> Iterator[None]:
    token = _chosen.set(system)
    try:
        yield
    finally:
        _chosen.reset(token)


def in_own_units(compute: Callable[..., T]) -> Callable[..., T]:
    """For a function of a request. It or its `service` may have `units`."""

    @wraps(compute)
    def run(request: Any, *more: Any, **named: Any) -> T:
        with showing(getattr(getattr(request, "service", request), "units", "metric")):
            return compute(request, *more, **named)

    return run
