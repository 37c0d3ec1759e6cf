"""Column names, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

# The columns that a table must have: what each is for, and its names, the most telling first.
Layout = Mapping[str, Sequence[str]]


def plain(name: str) -> str:
    """Without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(columns: Iterable[str], aliases: Iterable[str]) -> str | None:
    """The column with the first of the aliases that is present. A unit in brackets may follow it."""
    return _first(_spellings(columns), aliases)


def match_layout(columns: Iterable[str], layouts: Sequence[Layout]) -> tuple[int, dict[str, str]] | None:
    """The position of the first layout that is complete, and the column for each of its purposes."""
    spellings = _spellings(columns)
    for position, layout in enumerate(layouts):
        found = {purpose: name for purpose, aliases in layout.items() if (name := _first(spellings, aliases))}
        if len(found) == len(layout):
            return position, found
    return None


def _spellings(columns: Iterable[str]) -> dict[str, str]:
    names = list(columns)[::-1]  # so that the leftmost of two wins
    without_units = {plain(re.sub(r"[(\[（].*", "", name)): name for name in names}
    return without_units | {plain(name): name for name in names}


def _first(spellings: dict[str, str], aliases: Iterable[str]) -> str | None:
    return next((spellings[key] for key in map(plain, aliases) if key in spellings), None)
