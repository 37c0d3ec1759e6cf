"""Street names along the straight stretches of a map, clear of each other and of the routes."""

import math
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.outputs.markup import Markup, tag

_FONT_PX = 10.0
_STRAIGHT_PX = 3.0
_BESIDE_PX = 13.0
_MOST_LABELS = 70
_MOST_STREETS = 400


def street_labels(
    streets: Iterable[tuple[str, shapely.Geometry]], taken: shapely.Geometry, sheet: shapely.Polygon
) -> list[Markup]:
    """Streets come in order of importance, in pixels. Each name is written once."""
    labels: dict[str, Markup] = {}
    boxes: list[shapely.Polygon] = []
    shapely.prepare(taken)
    for (name, lines), _ in zip(streets, range(_MOST_STREETS), strict=False):
        if name in labels or len(labels) == _MOST_LABELS:
            continue
        width = _FONT_PX * sum(1.0 if unicodedata.east_asian_width(sign) in "WF" else 0.56 for sign in name)
        for centre, heading in _positions(lines, width):
            text_line = shapely.LineString([centre - heading * width / 2, centre + heading * width / 2])
            box = text_line.buffer(_FONT_PX * 0.55, cap_style="square")
            if sheet.contains(box) and not taken.intersects(box) and not shapely.intersects(boxes, box).any():
                boxes.append(box)
                turned = f"translate({centre[0]:.1f} {centre[1]:.1f}) rotate({_angle_deg(heading):.1f})"
                labels[name] = tag("text", name, y=_FONT_PX * 0.35, transform=turned, font_size=_FONT_PX)
                break
    return list(labels.values())


def _positions(lines: shapely.Geometry, width: float) -> Iterator[tuple[Floats, Floats]]:
    """(centre, direction): on the longest stretches first, and beside them for a street under a route."""
    xy, part = shapely.get_coordinates(shapely.get_parts(lines.simplify(_STRAIGHT_PX)), return_index=True)
    spans = np.diff(xy, axis=0)
    lengths = np.hypot(*spans.T) * (np.diff(part) == 0)
    for stretch in np.argsort(-lengths)[:4]:
        if lengths[stretch] < 0.65 * width:
            return
        heading = spans[stretch] / lengths[stretch]
        for share in (0.5, 0.3, 0.7) if lengths[stretch] > 1.5 * width else (0.5,):
            for beside in (0, _BESIDE_PX, -_BESIDE_PX):
                yield xy[stretch] + spans[stretch] * share + heading[::-1] * (beside, -beside), heading


def _angle_deg(heading: Floats) -> float:
    """Never upside down."""
    return (math.degrees(math.atan2(heading[1], heading[0])) + 90) % 180 - 90
