"""Fills the blocks between the main roads by cutting the busiest block in two, again and again."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.sources.model import RoadClass
from cruise_planner.sources.sample_town.streets import Streets, spot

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
    """Add streets until the town has exactly so many roads and junctions."""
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
