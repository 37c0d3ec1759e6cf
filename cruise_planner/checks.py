"""Checks that settings run on themselves."""

import math
from collections.abc import Collection
from numbers import Real

from cruise_planner.errors import InputError
from cruise_planner.language import tr


def check_number(value: object, low: float, high: float, *, name: str, setting: str | None = None) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not low <= float(str(value)) <= high:
        message = tr("{name} must be a number from {low:.10g} to {high:.10g}, not {value}.")
        shown = value if is_number else repr(value)
        raise InputError(message.format(name=name, low=low, high=high, value=shown), setting=setting)


def check_count(value: object, low: int, high: int, *, name: str, setting: str | None = None) -> None:
    if isinstance(value, float):
        message = tr("{name} must be a whole number, not {value}.")
        raise InputError(message.format(name=name, value=value), setting=setting)
    check_number(value, low, high, name=name, setting=setting)


def check_choice(value: object, choices: Collection[str], *, name: str, setting: str | None = None) -> None:
    if value not in choices:
        message = tr("{name} must be one of {choices}, not {value!r}.")
        raise InputError(message.format(name=name, choices=", ".join(choices), value=value), setting=setting)
