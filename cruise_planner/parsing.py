"""Points, numbers and pairs, as users type them."""

import re
from collections.abc import Iterable

from cruise_planner.errors import InputError
from cruise_planner.language import tr

# Longitude and latitude on WGS 84; x and y where the roads are on a local grid.
Location = tuple[float, float]


def parse_location(text: str) -> Location:
    numbers = parse_numbers(text)
    if len(numbers) != 2:
        message = tr('"{text}" is not a point. Give longitude, then latitude, such as 6.091,50.768.')
        raise InputError(message.format(text=text))
    return numbers[0], numbers[1]


def parse_numbers(text: str) -> list[float]:
    """Empty unless all of it is numbers, as copied from a map: in brackets, spaced, or with a true minus."""
    try:
        return [float(part) for part in re.split(r"[,，;\s]+", text.replace("−", "-").strip("()[] \t"))]
    except ValueError:
        return []


def _parse_turn(text: str) -> tuple[Location, ...]:
    numbers = parse_numbers(text)
    if len(numbers) < 4 or len(numbers) % 2:
        message = tr('"{text}" is not a turn. Give longitude and latitude of points before, at and after it.')
        raise InputError(message.format(text=text))
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _parse_meaning(text: str) -> tuple[str, str]:
    value, sign, meaning = text.rpartition("=")
    if not sign:
        raise InputError(
            tr('"{text}" lacks an equals sign. Write it like this: Collector=secondary').format(text=text)
        )
    return value.strip(), meaning.strip().lower()


def parse_locations(texts: Iterable[str]) -> tuple[Location, ...]:
    return tuple(map(parse_location, texts))


def parse_turns(texts: Iterable[str]) -> tuple[tuple[Location, ...], ...]:
    return tuple(map(_parse_turn, texts))


def parse_meanings(texts: Iterable[str]) -> dict[str, str]:
    return dict(map(_parse_meaning, texts))


def parse_number_lists(texts: Iterable[str]) -> tuple[float, ...]:
    """Whole numbers come as int, so that they can serve as counts and ids."""
    numbers: list[float] = []
    for text in texts:
        if not (more := parse_numbers(text)):
            raise InputError(tr('"{text}" is not a list of numbers, such as 4,6,8.').format(text=text))
        numbers += [int(number) if number.is_integer() else number for number in more]
    return tuple(numbers)
