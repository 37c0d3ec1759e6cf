"""Finds room for the names on a map: clear of each other and of its marks, and wholly on the sheet."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.outputs.lettering import width_of

_STRAIGHT_PX = 3.0
_BESIDE_PX = 13.0
_EDGE_PX = 3.0
_LEVEL = np.array([1.0, 0.0])
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))

Spot = tuple[float, float, float]  # the centre of a text, and its turn in degrees


class Room:
    """In pixels that count downwards. Each spot that it finds is taken from then on."""

    def __init__(self, sheet: shapely.Polygon, taken: Iterable[shapely.Geometry]) -> None:
        self._sheet, self._taken = sheet.buffer(-_EDGE_PX), np.array([*taken], dtype=object)
        shapely.prepare(self._taken)

    @property
    def last(self) -> shapely.Polygon:
        """The box of the spot that was last found."""
        return self._taken[-1]

    def along(self, lines: shapely.Geometry, text: str, size: float) -> Spot | None:
        width = width_of(text, size)
        return self._first_free(_positions(lines, width), width, size)

    def over(self, point: shapely.Point, text: str, size: float) -> Spot | None:
        centres = np.add(point.coords[0], np.outer((0, -1, 1, -2, 2), (0, size)))
        return self._first_free(((centre, _LEVEL) for centre in centres), width_of(text, size), size)

    def beside(self, point: shapely.Point, text: str, size: float, gaps: Iterable[float]) -> Spot | None:
        width, middle = width_of(text, size), np.array(point.coords[0])
        centres = (
            middle + np.multiply(side, (width / 2 + gap, size / 2 + gap)) for gap in gaps for side in _SIDES
        )
        return self._first_free(((centre, _LEVEL) for centre in centres), width, size)

    def _first_free(self, tries: Iterable[tuple[Floats, Floats]], width: float, size: float) -> Spot | None:
        if not (spots := list(tries)):
            return None
        centres, headings = np.transpose(spots, (1, 0, 2))
        ahead, up = headings * width / 2, headings[:, ::-1] * (0.6 * size, -0.6 * size)
        boxes = shapely.polygons(
            centres[:, None] + np.stack([ahead + up, ahead - up, -ahead - up, up - ahead], 1)
        )
        is_free = shapely.contains(self._sheet, boxes) & ~shapely.intersects(self._taken[:, None], boxes).any(
            0
        )
        if not is_free.any():
            return None
        at = is_free.argmax()
        self._taken = np.append(self._taken, boxes[at])
        (x, y), (dx, dy) = centres[at], headings[at]
        return x, y, (90 - math.degrees(math.atan2(dy, dx))) % 180 - 90


def _positions(lines: shapely.Geometry, width: float) -> Iterator[tuple[Floats, Floats]]:
    """(centre, direction): on the longest stretches first, and beside them for a street under a route."""
    xy, part = shapely.get_coordinates(shapely.get_parts(lines.simplify(_STRAIGHT_PX)), return_index=True)
    spans = np.diff(xy, axis=0)
    lengths = np.hypot(*spans.T) * (np.diff(part) == 0)
    for stretch in np.argsort(-lengths, kind="stable")[:4]:
        if lengths[stretch] < 0.6 * width:
            return
        heading = spans[stretch] / lengths[stretch]
        for share in (0.5, 0.3, 0.7) if lengths[stretch] > 1.3 * width else (0.5,):
            for beside in (0, _BESIDE_PX, -_BESIDE_PX):
                yield xy[stretch] + spans[stretch] * share + heading[::-1] * (beside, -beside), heading
