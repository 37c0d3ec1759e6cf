"""A street plan under construction, in metres from the town centre."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from scipy.interpolate import CubicSpline

from cruise_planner.arrays import Floats

Spot = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Road:
    xy: Floats
    columns: dict[str, Any]  # of the road table

    @property
    def ends(self) -> tuple[Spot, Spot]:
        return spot(self.xy[0]), spot(self.xy[-1])


def spot(xy: Floats) -> Spot:
    return float(xy[0]), float(xy[1])


def curve(through: Any, *, step_m: float = 60.0) -> Floats:
    """A smooth line through the points; a smooth ring if the last repeats the first."""
    xy = np.asarray(through, dtype=float)
    along = _distances(xy)
    spline = CubicSpline(along, xy, bc_type="periodic" if (xy[0] == xy[-1]).all() else "natural")
    line: Floats = spline(np.linspace(0, along[-1], int(along[-1] / step_m) + 2))
    line[[0, -1]] = xy[[0, -1]]
    return line


def _distances(xy: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(xy, axis=0).T))])


def _cut(xy: Floats, at_m: float) -> tuple[Floats, Floats]:
    along = _distances(xy)
    point = np.round([np.interp(at_m, along, xy[:, 0]), np.interp(at_m, along, xy[:, 1])], 2)
    return np.vstack([xy[along < at_m - 1], point]), np.vstack([point, xy[along > at_m + 1]])


class Streets:
    """Roads meet only where they share an end, so two that merely cross are a bridge."""

    def __init__(self) -> None:
        self.lines: dict[Road, shapely.LineString] = {}
        self.junctions: dict[Spot, list[Road]] = {}

    def add(self, xy: Floats, **columns: Any) -> None:
        self._insert(Road(np.round(xy, 2), columns))

    def nearest_road(self, xy: Floats) -> Road:
        return list(self.lines)[int(shapely.distance(list(self.lines.values()), shapely.Point(xy)).argmin())]

    def make_junction(self, xy: Floats) -> Floats:
        """Split the nearest road at its closest point, and return that point."""
        road = self.nearest_road(xy)
        before, after = _cut(road.xy, self.lines[road].project(shapely.Point(xy)))
        self._remove(road)
        self._insert(replace(road, xy=before))
        self._insert(replace(road, xy=after))
        return np.array(after[0])

    def make_roundabout(self, near: Spot, radius_m: float, **columns: Any) -> None:
        centre = min(self.junctions, key=lambda junction: float(np.hypot(*np.subtract(junction, near))))
        entries = []
        for road in list(self.junctions[centre]):
            leaves = road.ends[0] == centre
            _, rest = _cut(road.xy if leaves else road.xy[::-1], radius_m)
            self._remove(road)
            self._insert(replace(road, xy=rest if leaves else rest[::-1]))
            entries.append(complex(*(rest[0] - centre)))
        del self.junctions[centre]
        entries.sort(key=lambda entry: float(np.angle(entry)))  # anticlockwise, for right-hand traffic
        for start, end in zip(entries, entries[1:] + entries[:1], strict=True):
            arc = start * np.exp(1j * np.linspace(0, np.angle(end / start) % (2 * np.pi), 7))
            arc[-1] = end
            self.add(
                np.column_stack([arc.real, arc.imag]) + centre, roundabout=True, backward=False, **columns
            )

    def headings(self, junction: Spot) -> list[complex]:
        """The direction in which each of its roads leaves the junction."""
        return [
            complex(*(road.xy[1 if road.ends[0] == junction else -2] - junction))
            for road in self.junctions[junction]
        ]

    def _insert(self, road: Road) -> None:
        self.lines[road] = shapely.linestrings(road.xy)
        for end in road.ends:
            self.junctions.setdefault(end, []).append(road)

    def _remove(self, road: Road) -> None:
        del self.lines[road]
        for end in road.ends:
            self.junctions[end].remove(road)
