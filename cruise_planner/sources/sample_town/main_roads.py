"""The part of the town that no seed changes: the river, the main roads and the expressway."""

from typing import Any

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.sources.model import RoadClass
from cruise_planner.sources.sample_town.streets import Streets, curve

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
