"""A bus line as someone drew or published it, before it is matched to the roads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from cruise_planner.arrays import Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.options import Source

_MOST_LISTED = 80


@dataclass(frozen=True, eq=False)
class BusLine:
    """In the frame's metres and in driving order."""

    name: str
    line: shapely.LineString
    stops: Floats = field(default_factory=lambda: np.empty((0, 2)))  # x and y, where the source has them
    gaps: tuple[int, ...] = ()  # the vertices from which the way to the next is not known
    keys: tuple[str, ...] = ()  # what else the line may be picked by: its number first, then ids
    is_bus: bool = True  # a feed also holds trams and trains
    is_whole: bool = True  # false where the source lacks some of it
    notes: tuple[str, ...] = ()
    credit: str = ""

    @property
    def known_parts(self) -> Geometries:
        """The line without its gaps."""
        parts = np.split(shapely.get_coordinates(self.line), np.array(self.gaps, dtype=int) + 1)
        return np.array([shapely.LineString(xy) for xy in parts if len(xy) > 1], dtype=object)


def pick_lines(lines: Sequence[BusLine], source: Source) -> list[BusLine]:
    """Those that the source's `layer` names. It may list several, with commas or semicolons between them."""
    if not source.layer:
        return list(lines)
    known = [{_plain(key) for key in (line.name, *line.keys)} for line in lines]
    wanted = [source.layer.strip()]
    if not any(_plain(wanted[0]) in keys for keys in known):
        wanted = [
            word.strip() for word in source.layer.replace(";", ",").split(",") if word.strip()
        ] or wanted
    for word in wanted:
        if not any(_plain(word) in keys for keys in known):
            numbers = {next(filter(None, line.keys), line.name) for line in lines}
            names = sorted(numbers, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name))
            listed = ", ".join(names[:_MOST_LISTED] + ["…"] * (len(names) > _MOST_LISTED))
            message = tr('{file} has no line called "{name}". Choose one of: {names}.')
            raise InputError(message.format(file=source.label, name=word, names=listed), setting="layer")
    folded = {_plain(word) for word in wanted}
    return [line for line, keys in zip(lines, known, strict=True) if keys & folded]


def _plain(name: str) -> str:
    """Line "N 1" is typed as n1."""
    return "".join(name.casefold().split())
