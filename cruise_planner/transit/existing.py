"""Today's service on the ground: where it stops, and how often a bus comes within a walk of each place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import cKDTree

from cruise_planner.arrays import Floats, by_strips, within_bounds
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, BusLine
from cruise_planner.sources.model import RoadMap, place_table
from cruise_planner.transit.demand.catchments import Catchments
from cruise_planner.transit.settings import ServiceSettings

_HAILING_STEP_M = 50.0  # along a line whose stops are not known
_SAME_STOP_M = 25.0


def buses_per_hour(
    lines: Sequence[BusLine],
    catchments: Catchments,
    settings: ServiceSettings,
    progress: Progress = UNWATCHED,
) -> Floats:
    """For each piece. A bus counts once, however many of its stops are near."""
    total = np.zeros(catchments.count)
    variants = [variant for line in lines for variant in _boardings(line, settings)]
    if not variants or not len(total):
        return total
    stop_xy, stop = np.unique(np.concatenate([xy for xy, _ in variants]), axis=0, return_inverse=True)
    near = np.flatnonzero(within_bounds(stop_xy, catchments.bounds, settings.walk_m))
    near = near[by_strips(stop_xy[near])]
    walks_m = catchments.walks_m(stop_xy[near], settings.walk_m, progress)
    row = np.full(len(stop_xy), -1)
    row[near] = np.arange(len(near))
    starts = np.cumsum([len(xy) for xy, _ in variants])[:-1]
    for rows, (_, rate) in zip(np.split(row[stop.ravel()], starts), variants, strict=True):
        progress.check()
        walks = walks_m[rows[rows >= 0]].tocoo()
        place, which = np.unique(walks.col, return_inverse=True)
        most = np.zeros(len(place))
        np.maximum.at(most, which, rate[rows >= 0][walks.row])
        total[place] += most
    return total


def with_feed_stops(road_map: RoadMap, lines: Sequence[BusLine]) -> RoadMap:
    """A stop that the roads' file has too keeps its mapped position, which shows the kerb more surely."""
    called = {
        tuple(xy): name
        for line in lines
        if line.is_bus
        for xy, name, is_served in zip(line.stops, line.stop_names, line.is_served, strict=True)
        if is_served
    }
    xy, names = np.array(list(called)).reshape(-1, 2), np.array(list(called.values()), dtype=object)
    is_new, mapped = within_bounds(xy, road_map.roads.total_bounds, OFF_ROAD_STOP_M), road_map.stops.copy()
    if len(mapped) and len(xy):
        mapped_xy = shapely.get_coordinates(shapely.centroid(np.asarray(mapped.geometry.array)))
        apart_m, nearest = cKDTree(mapped_xy).query(xy)
        is_mutual = cKDTree(xy).query(mapped_xy[nearest])[1] == np.arange(len(xy))
        is_same = is_mutual & (apart_m <= _SAME_STOP_M)
        is_new &= ~is_same
        unnamed = is_same & (mapped["name"].to_numpy()[nearest] == "")
        mapped.loc[mapped.index[nearest[unnamed]], "name"] = names[unnamed]
    new = place_table(shapely.points(xy[is_new]), name=names[is_new])
    return replace(road_map, stops=pd.concat([mapped, new], ignore_index=True) if len(mapped) else new)


def _boardings(line: BusLine, settings: ServiceSettings) -> list[tuple[Floats, Floats]]:
    """For each variant, where the public can board it and how many buses an hour leave from there."""
    if line.timetable is None:
        xy = line.stops if len(line.stops) else _along(line)
        return [(xy, np.full(len(xy), 60 / settings.headway_min))]
    day, boardings = line.timetable.day, []
    for pattern in line.timetable.patterns:
        count = settings.day.holds(day.departures_s(pattern)[:, pattern.boards]).sum(axis=0)
        xy = day.feed.stop_xy[pattern.stops[pattern.boards]]
        boardings.append((xy, count / settings.day.hours))
    return boardings


def _along(line: BusLine) -> Floats:
    return np.asarray(shapely.get_coordinates(shapely.segmentize(line.known_parts, _HAILING_STEP_M)))
