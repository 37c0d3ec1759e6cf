"""The town's street plan, in metres from its centre: the river, the main roads and the side streets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.sources.model import RoadClass

Spot = tuple[float, float]

# Courses are x y pairs, in kilometres from the centre.
_RIVER = "-5.7 -2, -4.3 -1.2, -2.8 -1.65, -1.4 -1.3, -.2 -.85, 1 -1.1, 2.1 -1.8, 3.4 -1.6, 4.5 -.95, 5.7 -1.3"
_EXPRESSWAY = "-5.25 .55, -4.5 1.15, -2.8 1.6, 0 2.25, 2.8 2.25, 4.5 1.5, 5.2 .3"
_ARTERIALS = {
    "Market Street": "-5.6 .6, -4.2 .3, -2.8 .3, -1.3 .05, 0 0, 1.4 .15, 2.8 -.1, 4.2 .05, 5.6 .4",
    "Bridge Street": ".5 3.6, .25 2.3, -.05 1.1, 0 0, -.1 -.9, -.35 -2, -.2 -3.6",
    "Rampart Avenue": "-1.3 -2.6, -1.2 -1.9, -1.45 -.9, -1.4 .2, -.9 1, .1 1.25, 1.1 .95, 1.6 0, 1.55 -1, "
    "1.15 -1.9, 1 -2.7",
    "Quarry Road": "-.85 .8, -1.6 1.15, -2.05 1.75, -2.3 2.4",
    "Foundry Road": "1.05 .8, 1.9 1.3, 2.35 2.1, 2.75 3.2",
    "Vineyard Avenue": "-3.9 -2.3, -2.6 -2.55, -1.3 -2.2, -.3 -2, 1.1 -2.25, 2.3 -2.5, 3.6 -2.15",
    "Mill Road": "-3.6 1.2, -3.35 .3, -3.35 -.7, -3.6 -1.5, -3.65 -2.5",
    "Harbour Road": "3.95 1.65, 3.25 .5, 3.05 -.6, 3.25 -1.6, 3.4 -2.75",
}
_OUTSKIRTS = {
    "Heath Road": "-1.2 2.45, -.7 3.05, .4 3.3, 1.5 3.5, 2.4 3.3, 2.8 2.75",
    "Orchard Road": "-3.1 -2.4, -2.7 -3.2, -1.7 -3.5, -.8 -3.15, .1 -2.95, .7 -2.6, .8 -2.1",
    "Marsh Road": "-5.45 .75, -5.5 0, -5.15 -.7, -4.75 -1.3",
    "Ferry Road": "5.45 .55, 5.5 -.1, 5.15 -.6, 5 -.95",
}
_INTERCHANGES = ("Quarry Road", "Bridge Street", "Foundry Road")
_ROUNDABOUTS = ((-3350.0, 300.0), (3100.0, -100.0), (-350.0, -2000.0))
_BUS_LANES_WITHIN_M = 1400

_MIN_JUNCTION_GAP_M = 65
_MIN_ANGLE = np.radians(55)  # between two streets, so that a bus can turn from either into the other
_ONE_WAY_WITHIN_M = 800
_SECONDARY_FROM_M = 1150

# x, y, radius and strength of each built-up area: the old town first.
DISTRICTS = np.array(
    [
        (0, 100, 650, 9.0),
        (0, 0, 1900, 1.6),
        (-2900, 100, 550, 2.2),
        (2800, 300, 550, 2.2),
        (-900, -2400, 600, 2.2),
        (900, 2950, 600, 1.2),
    ]
)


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
    from scipy.interpolate import CubicSpline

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


def _course(text: str) -> shapely.LineString:
    return shapely.LineString(curve(1000 * np.array([pair.split() for pair in text.split(",")], dtype=float)))


def river() -> shapely.Polygon:
    return _course(_RIVER).buffer(75, cap_style="flat")


def lay_main_roads() -> tuple[Streets, list[shapely.Polygon]]:
    """The main roads, and the blocks between them that can be built on."""
    water, expressway = _course(_RIVER), _course(_EXPRESSWAY)
    courses = {name: _course(text) for name, text in (_ARTERIALS | _OUTSKIRTS).items()} | {
        "North Quay": water.offset_curve(170),
        "South Quay": water.offset_curve(-170),
        "Boundary Road": expressway.offset_curve(-330),
        "Ridge Road": expressway.offset_curve(330).intersection(shapely.box(-2700, 0, 3000, 4000)),
    }
    # Courses overshoot each other; keeping only the blocks' outlines trims the loose ends.
    blocks = shapely.get_parts(shapely.polygonize([shapely.union_all(list(courses.values()))]))
    streets = Streets()
    for line in shapely.get_parts(shapely.line_merge(shapely.union_all(shapely.boundary(blocks)))):
        middle = line.interpolate(0.5, normalized=True)
        name = list(courses)[int(shapely.distance(list(courses.values()), middle).argmin())]
        streets.add(shapely.get_coordinates(line), **_main_road(name, middle))
    for centre in _ROUNDABOUTS:
        streets.make_roundabout(centre, 32, road_class=RoadClass.ARTERIAL, lanes_forward=2.0)
    _lay_expressway(streets, expressway, [courses[name] for name in _INTERCHANGES])
    return streets, list(blocks[~shapely.intersects(blocks, water | expressway)])


def _main_road(name: str, middle: shapely.Point) -> dict[str, Any]:
    if name not in _ARTERIALS:
        return {"name": name, "road_class": RoadClass.SECONDARY, "speed_limit_kmh": 50.0}
    bus_lane = (
        name in ("Market Street", "Bridge Street") and np.hypot(middle.x, middle.y) < _BUS_LANES_WITHIN_M
    )
    return {
        "name": name,
        "road_class": RoadClass.ARTERIAL,
        "speed_limit_kmh": 50.0,
        "lanes_forward": 2.0,
        "lanes_backward": 2.0,
        "bus_lane_forward": bus_lane,
        "bus_lane_backward": bus_lane,
    }


def _lay_expressway(streets: Streets, axis: shapely.LineString, crossing: list[shapely.LineString]) -> None:
    """Two carriageways that end on Market Street, with a diamond interchange at each crossing road."""

    def at(line: shapely.LineString, along_m: float) -> Floats:
        return np.array(line.interpolate(along_m).coords[0])

    columns = {"road_class": RoadClass.EXPRESSWAY, "backward": False, "boardable": False}
    west, east = (streets.make_junction(at(axis, along_m)) for along_m in (0, axis.length))
    for course, start, end in ((axis, west, east), (axis.reverse(), east, west)):
        carriageway = course.offset_curve(-16)  # to the right
        xy = np.vstack([start, shapely.get_coordinates(carriageway)[3:-3], end])
        streets.add(xy, name="Northern Expressway", speed_limit_kmh=90.0, lanes_forward=3.0, **columns)
        bulge = course.offset_curve(-45)
        for road in crossing:
            terminal = streets.make_junction(shapely.get_coordinates(road & course.offset_curve(-130))[0])
            crossed = road & course
            for side in (-1, 1):  # the exit, then the entry
                fork = streets.make_junction(at(carriageway, carriageway.project(crossed) + side * 420))
                ramp = curve([fork, at(bulge, bulge.project(crossed) + side * 240), terminal])
                streets.add(ramp[::-side], speed_limit_kmh=60.0, **columns)


def density(xy: Floats) -> Floats:
    """How built-up each spot is, in no unit."""
    distance_m = np.linalg.norm(xy[:, None] - DISTRICTS[:, :2], axis=2)
    built_up: Floats = np.exp(-0.5 * (distance_m / DISTRICTS[:, 2]) ** 2) @ DISTRICTS[:, 3] + 0.2
    return built_up


def add_side_streets(
    streets: Streets,
    blocks: list[shapely.Polygon],
    names: Iterator[str],
    rng: np.random.Generator,
    *,
    roads: int,
    junctions: int,
) -> None:
    """Cuts the busiest block in two until the town has exactly so many roads and junctions."""
    need = {block: _need(block) for block in blocks}
    # A street adds one road more than it adds junctions, so the number of streets is known.
    streets_left = (roads - junctions) - (len(streets.lines) - len(streets.junctions))
    while streets_left:
        block = max(need, key=need.__getitem__)
        junctions_left = junctions - len(streets.junctions)
        # Ends are drawn to existing junctions from further off when new ones are running out.
        reach = float(np.clip(0.2 + 0.8 * (1.45 - junctions_left / streets_left), 0.05, 0.4))
        xy, is_new = _propose(streets, block, reach, rng)
        can_finish = streets_left - 1 <= junctions_left - sum(is_new) <= 2 * (streets_left - 1)
        halves = _halves(block, xy) if can_finish and _fits(streets, block, xy, is_new) else []
        if len(halves) != 2:
            need[block] *= 0.93
            continue
        for end in (0, -1):
            if is_new[end]:
                xy[end] = streets.make_junction(xy[end])
        streets.add(xy, name=next(names), **_side_street(xy, rng))
        del need[block]
        need |= {half: _need(half) for half in halves}
        streets_left -= 1


def _need(block: shapely.Polygon) -> float:
    return float(block.area * density(shapely.get_coordinates(block.centroid))[0])


def _propose(
    streets: Streets, block: shapely.Polygon, reach: float, rng: np.random.Generator
) -> tuple[Floats, list[bool]]:
    """A gently bent line across the block's short way, and whether each end needs a new junction."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(block.convex_hull))
    short, long = sorted(corners[1:3] - corners[:2], key=lambda side: float(np.hypot(*side)))
    if long[0] < 0:
        long = -long
    through = shapely.get_coordinates(block.centroid)[0] + long * rng.uniform(-0.15, 0.15)
    across = short + long * rng.normal(0, 0.04) * np.hypot(*short) / np.hypot(*long)
    hits = shapely.get_coordinates(block.exterior & shapely.linestrings([through - across, through + across]))
    ends = hits[np.lexsort(hits.T[::-1])][[0, -1]]
    known = np.array(list(streets.junctions))
    is_new = []
    for end in ends:
        gaps_m = np.hypot(*(known - end).T)
        is_new.append(bool(gaps_m.min() > max(_MIN_JUNCTION_GAP_M, 0.6 * reach * np.hypot(*long))))
        if not is_new[-1]:
            end[:] = known[gaps_m.argmin()]
    chord, along = ends[1] - ends[0], np.linspace(0, 1, 9)[:, None]
    bend = rng.normal(0, 0.035) * np.sin(np.pi * along) + rng.normal(0, 0.01) * np.sin(2 * np.pi * along)
    xy = ends[0] + along * chord + bend * [-chord[1], chord[0]]
    xy[-1] = ends[1]
    return xy, is_new


def _fits(streets: Streets, block: shapely.Polygon, xy: Floats, is_new: list[bool]) -> bool:
    if np.hypot(*(xy[-1] - xy[0])) < 2 * _MIN_JUNCTION_GAP_M or not block.contains(
        shapely.linestrings(xy[1:-1])
    ):
        return False
    for end, inward, new in ((xy[0], xy[1], is_new[0]), (xy[-1], xy[-2], is_new[1])):
        outline, point = block.exterior, shapely.Point(end)
        if new:
            along_m = (outline.project(point) + np.array([-15, 15])) % outline.length
            others = [
                complex(*(near - end)) for near in shapely.get_coordinates(outline.interpolate(along_m))
            ]
        else:
            meeting = streets.junctions[spot(end)]
            is_special = any(road.columns.get("roundabout") or "name" not in road.columns for road in meeting)
            if len(meeting) > 3 or is_special or outline.distance(point) > 1:
                return False
            others = streets.headings(spot(end))
        if np.abs(np.angle(np.array(others) / complex(*(inward - end)))).min() < _MIN_ANGLE:
            return False
    return True


def _halves(block: shapely.Polygon, xy: Floats) -> list[shapely.Polygon]:
    overshoot = 2 * (xy[[0, -1]] - xy[[1, -2]]) / np.hypot(*(xy[1] - xy[0]))
    street = shapely.linestrings(np.vstack([xy[0] + overshoot[0], xy[1:-1], xy[-1] + overshoot[1]]))
    return list(shapely.get_parts(block - street.buffer(0.05, quad_segs=1)))


def _side_street(xy: Floats, rng: np.random.Generator) -> dict[str, Any]:
    length_m = np.hypot(*(xy[-1] - xy[0]))
    if length_m > _SECONDARY_FROM_M:
        return {"road_class": RoadClass.SECONDARY, "speed_limit_kmh": 50.0}
    columns: dict[str, Any] = {"road_class": RoadClass.LOCAL, "speed_limit_kmh": 30.0}
    if np.hypot(*xy.mean(axis=0)) < _ONE_WAY_WITHIN_M and length_m < 700 and rng.random() < 0.7:
        columns["forward" if rng.random() < 0.5 else "backward"] = False
    return columns
