"""A bus line as someone drew or published it, before it is matched to the roads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import shapely

from cruise_planner.arrays import Bools, Floats, Geometries, nearest_on_edges
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.gtfs.timetable import Timetable
from cruise_planner.sources.options import Source
from cruise_planner.units import shown_units

OFF_ROAD_STOP_M = 120.0  # a bus station's stands may lie well off the roads
_MOST_LISTED = 80
_SPAN_COST = 0.002  # per metre, so that of two readings that fit alike the shorter wins

# The way across a longer gap would be a guess.
MAX_GAP_M = 500.0
_TOUCH_M = 1.0
_REVERSAL_M = 0.001  # breaks ties in favour of the direction drawn


@dataclass(frozen=True, eq=False)
class BusLine:
    """In the frame's metres and in driving order."""

    name: str
    line: shapely.LineString
    stops: Floats = field(default_factory=lambda: np.empty((0, 2)))  # x and y, where the source has them
    # Only a feed gives the next three. Its stops are then the calls of one trip, in order.
    stop_names: tuple[str, ...] = ()
    is_served: Bools = field(default_factory=lambda: np.empty(0, dtype=bool))  # riders may get on or off
    timetable: Timetable | None = None
    runs: bool = True  # on the chosen day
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


def locate_in_order(line_xy: Floats, points: Floats) -> tuple[Floats, Floats]:
    """How far along a line, and how far from it, points lie that it passes in this order."""
    start, edge = line_xy[:-1], np.diff(line_xy, axis=0)
    length_m = np.hypot(*edge.T)
    offset = np.subtract(points.T[:, :, None], start.T[:, None], order="C")
    share, apart_m = nearest_on_edges(offset, edge.T.copy())
    along_m = np.cumsum(length_m) - length_m * (1 - share)
    costs = [apart_m[0] - _SPAN_COST * along_m[0]]
    stays = [np.zeros(len(edge), dtype=bool)]
    for at in range(1, len(points)):
        from_earlier = np.append(np.inf, np.minimum.accumulate(costs[-1])[:-1])
        on_same = costs[-1] + np.maximum(along_m[at - 1] - along_m[at], 0)
        costs.append(apart_m[at] + np.minimum(from_earlier, on_same))
        stays.append(on_same <= from_earlier)
    chosen = [int((costs[-1] + _SPAN_COST * along_m[-1]).argmin())]
    for at in range(len(points) - 1, 0, -1):
        last = chosen[-1]
        chosen.append(last if stays[at][last] else int(costs[at - 1][:last].argmin()))
    rows = np.arange(len(points)), chosen[::-1]
    in_order_m = np.maximum.accumulate(along_m[rows])
    return in_order_m, np.hypot(apart_m[rows], in_order_m - along_m[rows])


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


def no_overlap(label: str) -> InputError:
    message = tr(
        "{file} and the roads do not overlap. Choose lines of the same area, and check their coordinate "
        "system and that latitude and longitude are not swapped."
    )
    return InputError(message.format(file=label))


def _plain(name: str) -> str:
    """Line "N 1" is typed as n1."""
    return "".join(name.casefold().split())


def join_parts(template: BusLine, parts: Sequence[Floats], one_way: Sequence[bool] = ()) -> list[BusLine]:
    """The template with the parts as its line; several lines where the parts lie too far apart."""
    ordered = _oriented(_without_spare_arcs(parts))
    if _gaps_m(ordered).max(initial=0) > _TOUCH_M:
        ordered = _reordered(parts, one_way or [True] * len(parts)) or ordered
    breaks = [0, *(np.flatnonzero(_gaps_m(ordered) > MAX_GAP_M) + 1).tolist(), len(ordered)]
    lines = [_joined(template, ordered[start:end]) for start, end in pairwise(breaks)]
    if len(lines) == 1:
        return lines
    note = tr("{name} has gaps of over {gap}, so it was read in parts: {count}.").format(
        name=template.name, gap=shown_units().short(MAX_GAP_M), count=len(lines)
    )
    return [
        replace(
            line,
            name=tr("{name} (part {number})").format(name=line.name, number=number),
            keys=(*line.keys, line.name),
            is_whole=False,
            notes=(*line.notes, note),
        )
        for number, line in enumerate(lines, start=1)
    ]


def _joined(template: BusLine, parts: list[Floats]) -> BusLine:
    ends = np.cumsum([len(part) for part in parts])[:-1] - 1
    gaps = tuple(ends[_gaps_m(parts) > _TOUCH_M].tolist())
    note = tr("{name}: gaps in the line that were closed along the roads: {count}.")
    notes = (note.format(name=template.name, count=len(gaps)),) if gaps else ()
    line = shapely.LineString(np.concatenate(parts))
    return replace(template, line=line, gaps=gaps, notes=(*template.notes, *notes))


def _gaps_m(parts: Sequence[Floats]) -> Floats:
    return np.array([np.hypot(*(after[0] - before[-1])) for before, after in pairwise(parts)])


def _without_spare_arcs(parts: Sequence[Floats]) -> list[Floats]:
    """A roundabout is often listed whole, though the bus drives only from one arm to another."""
    trimmed = list(parts)
    for index, ring in enumerate(parts):
        if 0 < index < len(parts) - 1 and (ring[0] == ring[-1]).all():
            apart = [
                np.linalg.norm(ring[:-1, None] - arm[[0, -1]], axis=2).min(axis=1)
                for arm in (parts[index - 1], parts[index + 1])
            ]
            if max(distances.min() for distances in apart) <= _TOUCH_M:
                way_in, way_out = (int(distances.argmin()) for distances in apart)
                size = len(ring) - 1
                trimmed[index] = ring[(way_in + np.arange((way_out - way_in - 1) % size + 2)) % size]
    return trimmed


def _oriented(parts: list[Floats]) -> list[Floats]:
    """In the order given, each facing the way that leaves the least gaps in all."""
    own = np.array([0, _REVERSAL_M])
    total, choices = own, []
    for before, after in pairwise(parts):
        through = total[:, None] + np.linalg.norm(before[[-1, 0], None] - after[[0, -1]], axis=2)
        choices.append(through.argmin(axis=0))
        total = through.min(axis=0) + own
    backward = [int(total.argmin())]
    for choice in reversed(choices):
        backward.append(int(choice[backward[-1]]))
    return [part[::-1] if back else part for part, back in zip(parts, reversed(backward), strict=True)]


def _reordered(parts: Sequence[Floats], one_way: Sequence[bool]) -> list[Floats] | None:
    """An order with no gap at all, for parts that were listed anyhow."""
    import networkx as nx

    for graph in (nx.MultiDiGraph(), nx.MultiGraph()):
        graph.add_edges_from((tuple(part[0]), tuple(part[-1]), row, {}) for row, part in enumerate(parts))
        if nx.has_eulerian_path(graph):
            path = [
                (row, start == tuple(parts[row][0])) for start, _, row in nx.eulerian_path(graph, keys=True)
            ]
            ordered = [parts[row] if forward else parts[row][::-1] for row, forward in path]
            votes = sum(1 if forward else -1 for row, forward in path if one_way[row])
            return ordered if votes >= 0 else [part[::-1] for part in reversed(ordered)]
    return None
