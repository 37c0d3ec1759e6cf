"""Joins the parts of a bus line, be they the ways of a relation or the parts of a drawn feature."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.sources.bus_line import BusLine

# The way across a longer gap would be a guess.
MAX_GAP_M = 500.0
_TOUCH_M = 1.0
_REVERSAL_M = 0.001  # breaks ties in favour of the direction drawn


def join_parts(template: BusLine, parts: Sequence[Floats], one_way: Sequence[bool] = ()) -> list[BusLine]:
    """The template with the parts as its line; several lines where the parts lie too far apart."""
    ordered = _oriented(_without_spare_arcs(parts))
    if _gaps_m(ordered).max(initial=0) > _TOUCH_M:
        ordered = _reordered(parts, one_way or [True] * len(parts)) or ordered
    breaks = [0, *(np.flatnonzero(_gaps_m(ordered) > MAX_GAP_M) + 1).tolist(), len(ordered)]
    lines = [_joined(template, ordered[start:end]) for start, end in pairwise(breaks)]
    if len(lines) == 1:
        return lines
    note = tr("{name} has gaps of over {gap_m:.0f} m, so it was read in parts: {count}.").format(
        name=template.name, gap_m=MAX_GAP_M, count=len(lines)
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
