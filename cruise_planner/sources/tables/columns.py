"""Column names, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import pandas as pd

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.options import NO_FIELD, Source

# The columns that a table must have: what each is for, and its names, the most telling first.
Layout = Mapping[str, Sequence[str]]

# Words for the two ends of a trip, and for x and y, which `joined` makes into names.
FROM = ("from", "origin", "o", "orig", "start", "source", "home", "起点", "出发", "von", "origem", "origen")
TO = ("to", "destination", "d", "dest", "end", "target", "work", "终点", "到达", "nach", "destino")
DEGREE_AXES = ("lon", "lng", "long", "longitude", "经度"), ("lat", "latitude", "纬度")
GRID_AXES = ("x", "easting"), ("y", "northing")


def joined(ends: Iterable[str], words: Sequence[str]) -> list[str]:
    """Each end with each word, either way round: from_lon and lon_from."""
    return [name for end in ends for word in words for name in (f"{end}_{word}", f"{word}_{end}")]


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(columns: Iterable[Any], aliases: Iterable[str], *, units: bool = True) -> str | None:
    """The column with the first of the aliases that is present. With `units`, one in brackets may follow."""
    return _first(_spellings(columns, units), aliases)


def named_column(columns: Iterable[Any], name: str | None, *, units: bool = True) -> str | None:
    """The column that the user means by this name: the one spelt most like it."""
    if not name:
        return None
    names = [str(column) for column in columns if column != "geometry"]
    alike = (other for other in names if other.strip().casefold() == name.strip().casefold())
    return name if name in names else next(alike, None) or find_column(names, [name], units=units)


def require_column(columns: Iterable[Any], name: str, label: str, *, setting: str | None = None) -> str:
    """As `named_column`, but refuses a name that is not there. `label` is what messages call the table."""
    names = [str(column) for column in columns if column != "geometry"]
    if found := named_column(names, name):
        return found
    message = tr('{file} has no field "{field}". Choose one of: {fields}.')
    raise InputError(message.format(file=label, field=name, fields=", ".join(names)), setting=setting)


def choose_column(
    table: pd.DataFrame, source: Source, setting: str, aliases: Iterable[str] = ()
) -> str | None:
    """The column for one of a source's field settings: named, guessed from the aliases, or none."""
    name = getattr(source, setting)
    if name is None:
        return find_column(table, aliases)
    return None if name == NO_FIELD else require_column(table, name, source.label, setting=setting)


def match_layout(columns: Iterable[str], layouts: Sequence[Layout]) -> tuple[int, dict[str, str]] | None:
    """The position of the first layout that is complete, and the column for each of its purposes."""
    spellings = _spellings(columns)
    for position, layout in enumerate(layouts):
        found = {purpose: name for purpose, aliases in layout.items() if (name := _first(spellings, aliases))}
        if len(found) == len(layout):
            return position, found
    return None


def _spellings(columns: Iterable[Any], units: bool = True) -> dict[str, str]:
    names = [str(column) for column in columns][::-1]  # so that the leftmost of two wins
    without_units = {plain(re.sub(r"[(\[（].*", "", name)): name for name in names if units}
    return without_units | {plain(name): name for name in names}


def _first(spellings: dict[str, str], aliases: Iterable[str]) -> str | None:
    return next((spellings[key] for key in map(plain, aliases) if key and key in spellings), None)
