"""The bus lines that an OpenStreetMap file holds as route relations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from cruise_planner.arrays import Floats, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.bus_lines.line import BusLine, join_parts, pick_lines
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.options import Source
from cruise_planner.sources.osm.elements import BUS_ROUTES, Elements, Member, Relation, Shapes
from cruise_planner.sources.osm.reader import CREDIT, read_elements
from cruise_planner.sources.osm.values import Tags

_DRIVEN_ROLES = ("", "forward", "backward", "route", "hail_and_ride")


class _LineElements(Elements):
    def clear(self) -> None:
        super().clear()
        self.lines: dict[int, Relation] = {}

    def add_relation(self, relation: int, tags: Tags, members: Sequence[Member]) -> None:
        if tags.get("route") in BUS_ROUTES:
            self.lines[relation] = Relation(tags, members)


def read_osm_lines(path: Path, frame: Frame, progress: Progress, picked: str | None = None) -> list[BusLine]:
    """Those that are not `picked` by name or number may be left out, as joining a city's takes seconds."""
    elements = _LineElements(str(path))
    _, shapes = read_elements(path, progress.part(0, 0.8), elements)
    relations = {_template(*pair): pair[1] for pair in sorted(elements.lines.items())}

    def joined(templates: list[BusLine]) -> list[BusLine]:
        return [
            line
            for template, _ in progress.part(0.8, 1).each(templates)
            for line in _lines_of(template, relations[template], elements, shapes, frame)
        ]

    with suppress(InputError):  # it may name a part of a line, and a refusal lists them all
        lines = joined(pick_lines(list(relations), source := Source(path, picked)))
        return pick_lines(lines, source)
    return joined(list(relations))


def _template(number: int, relation: Relation) -> BusLine:
    ref = relation.tags.get("ref", "")
    name = relation.tags.get("name") or ref or str(number)
    return BusLine(name, shapely.LineString(), keys=(ref or name, str(number)), credit=CREDIT)


def _lines_of(
    template: BusLine, relation: Relation, elements: Elements, shapes: Shapes, frame: Frame
) -> list[BusLine]:
    ways = [member for member in relation.members if member.kind == "w" and member.role in _DRIVEN_ROLES]
    owner, nodes = shapes.nodes([way.ref for way in ways])
    stops = _stops_lonlat(relation, shapes)
    xy = frame.project_xy(np.concatenate([shapes.lonlat(nodes), stops]), LONLAT)
    way_shapes = np.split(xy[: len(nodes)], group_starts(owner, len(ways))[1:-1])

    parts: list[Floats] = []
    one_way: list[bool] = []
    is_whole = True
    for way, shape in zip(ways, way_shapes, strict=False):
        missing = np.flatnonzero(~np.isfinite(shape[:, 0]))
        is_whole &= len(shape) > 1 and not len(missing)
        rules = elements.roads[way.ref][0] if way.ref in elements.roads else None
        pieces = [piece[np.isfinite(piece[:, 0])] for piece in np.split(shape, missing)]
        if way.role == "backward" or (rules is not None and not rules.forward):
            pieces = [piece[::-1] for piece in reversed(pieces)]
        parts += [piece for piece in pieces if len(piece) > 1]
        one_way += [rules is not None and rules.forward != rules.backward] * (len(parts) - len(one_way))
    if not parts:
        return []

    clipped = tr("{name}: the file holds only a part of this line.").format(name=template.name)
    template = replace(
        template, stops=xy[len(nodes) :], is_whole=is_whole, notes=() if is_whole else (clipped,)
    )
    return join_parts(template, parts, one_way)


def _stops_lonlat(relation: Relation, shapes: Shapes) -> Floats:
    """Old relations give their stops no role; a platform that is a way counts by its first node."""
    nodes = [member.ref for member in relation.members if member.kind == "n"]
    platforms = [m.ref for m in relation.members if m.kind == "w" and m.role.startswith("platform")]
    owner, corners = shapes.nodes(platforms)
    lonlat = shapes.lonlat([*nodes, *corners[np.diff(owner, prepend=-1) > 0].tolist()])
    return lonlat[np.isfinite(lonlat[:, 0])]
