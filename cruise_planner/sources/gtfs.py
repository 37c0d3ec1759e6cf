"""The lines of a GTFS feed: one for each shape of a route or, without shapes, each sequence of its stops."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Ints, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.bus_line import BusLine
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.gtfs_files import Feed, open_feed
from cruise_planner.sources.tables import parse_numbers

# Bus and trolleybus, and among the extended types coach, bus and trolleybus.
_BUS_TYPES = frozenset({3, 11, *range(200, 300), *range(700, 900)})

Variant = str | tuple[int, ...]  # a shape's id, or stops in order


def read_gtfs(path: Path, encoding: str | None, frame: Frame, progress: Progress) -> list[BusLine]:
    """Route by route, with the variant that has the most trips first."""
    with open_feed(path, encoding, progress) as feed:
        names = ("route_short_name", "route_long_name", "route_type")
        routes = feed.table("routes.txt", ("route_id",), names, progress.part(0, 0.02))
        types = parse_numbers(routes, "route_type", feed.label("routes.txt"))
        trips = feed.table("trips.txt", ("route_id", "trip_id"), ("shape_id",), progress.part(0.02, 0.1))
        trips = trips.drop_duplicates("trip_id")
        shapes = _shapes(feed, frame, progress.part(0.1, 0.4))
        stop_xy, calls = _calls(feed, pd.Index(trips["trip_id"]), frame, progress.part(0.4, 0.9))
        credit = _credit(feed, progress.part(0.9, 0.9))

    trip_counts: dict[str, Counter[Variant]] = defaultdict(Counter)
    served: dict[tuple[str, Variant], set[int]] = defaultdict(set)
    for route_id, shape_id, stops in zip(trips["route_id"], trips["shape_id"], calls, strict=True):
        progress.check()
        if shape_id in shapes or len(stops) > 1:
            variant = shape_id if shape_id in shapes else tuple(stops.tolist())
            trip_counts[route_id][variant] += 1
            served[route_id, variant].update(stops.tolist())

    lines = []
    for (route_id, short_name, long_name, _), kind in zip(routes.to_numpy(), types, strict=True):
        progress.check()
        title = " ".join(f"{short_name} {long_name}".split()) or route_id
        variants = [variant for variant, _ in trip_counts.pop(route_id, Counter()).most_common()]
        for number, variant in enumerate(variants, start=1):
            has_shape = isinstance(variant, str)
            xy = shapes[variant] if isinstance(variant, str) else stop_xy[list(variant)]
            note = tr("{name} has no shape in the feed, so it takes the shortest way from stop to stop.")
            line = BusLine(
                title if len(variants) == 1 else f"{title} ({variant if has_shape else number})",
                shapely.LineString(xy),
                stop_xy[sorted(served[route_id, variant])],
                gaps=() if has_shape else tuple(range(len(xy) - 1)),
                keys=(short_name or title, route_id, long_name, title, str(variant) * has_shape),
                is_bus=bool(np.isnan(kind)) or kind in _BUS_TYPES,
                notes=() if has_shape else (note.format(name=title),),
                credit=credit,
            )
            lines.append(line)
    return lines


def _positions(table: pd.DataFrame, prefix: str, label: str, frame: Frame, progress: Progress) -> Floats:
    """NaN where a position is blank, or is the 0,0 that stands for a blank in many feeds."""
    columns = [
        parse_numbers(table, f"{prefix}_{axis}", label, below_thousand=True, progress=progress)
        for axis in ("lon", "lat")
    ]
    lonlat = np.column_stack(columns)
    outside = np.flatnonzero((np.abs(lonlat) > (180, 90)).any(axis=1))
    if len(outside):
        message = tr(
            "{file}, line {line}: the position is not a latitude and longitude in degrees. Correct it."
        )
        raise InputError(message.format(file=label, line=table.index[outside[0]]))
    xy = frame.project_xy(lonlat, LONLAT)
    xy[~lonlat.any(axis=1) | ~np.isfinite(xy).all(axis=1)] = np.nan
    return xy


def _shapes(feed: Feed, frame: Frame, progress: Progress) -> dict[str, Floats]:
    if not feed.has("shapes.txt"):
        return {}
    columns = ("shape_id", "shape_pt_lat", "shape_pt_lon", "shape_pt_sequence")
    table, label = feed.table("shapes.txt", columns, (), progress.part(0, 0.6)), feed.label("shapes.txt")
    xy = _positions(table, "shape_pt", label, frame, progress.part(0.6, 0.6))
    sequence = _sequence(table, "shape_pt_sequence", label, progress.part(0.9, 1))
    shape, ids = pd.factorize(table["shape_id"])
    groups = _in_sequence(np.where(np.isnan(xy[:, 0]), -1, shape), sequence, len(ids))
    return {shape_id: xy[rows] for shape_id, rows in zip(ids, groups, strict=True) if len(rows) > 1}


def _calls(feed: Feed, trip_ids: pd.Index, frame: Frame, progress: Progress) -> tuple[Floats, list[Ints]]:
    """Where the stops are, and the ones that each trip calls at."""
    stops = feed.table("stops.txt", ("stop_id", "stop_lat", "stop_lon"), (), progress.part(0, 0.1))
    stops = stops.drop_duplicates("stop_id")
    xy = _positions(stops, "stop", feed.label("stops.txt"), frame, progress.part(0.1, 0.1))
    stop_ids, label = pd.Index(stops["stop_id"]), feed.label("stop_times.txt")
    batches = [(np.empty(0, dtype=np.intp), np.empty(0, dtype=np.intp), np.empty(0))]
    for batch in feed.stop_times(progress.part(0.1, 1)):
        trip, stop = trip_ids.get_indexer(batch["trip_id"]), stop_ids.get_indexer(batch["stop_id"])
        if (unknown := batch["stop_id"][(stop < 0) & (trip >= 0)]).size:
            message = tr('{file}, line {line}: the stop "{stop}" is not in stops.txt. Export the feed again.')
            raise InputError(message.format(file=label, line=unknown.index[0], stop=unknown.iloc[0][:60]))
        batch, stop, trip = batch[trip >= 0], stop[trip >= 0], trip[trip >= 0]
        batches.append(
            (np.where(np.isnan(xy[stop, 0]), -1, trip), stop, _sequence(batch, "stop_sequence", label))
        )
    trip, stop, sequence = map(np.concatenate, zip(*batches, strict=True))
    return xy, [stop[rows] for rows in _in_sequence(trip, sequence, len(trip_ids))]


def _sequence(table: pd.DataFrame, column: str, label: str, progress: Progress = UNWATCHED) -> Floats:
    numbers = parse_numbers(table, column, label, progress=progress)
    if np.isnan(numbers).any():
        message = tr("{file}, line {line}: {column} is blank, so the order is not known. Fill it in.")
        raise InputError(message.format(file=label, line=table.index[np.isnan(numbers)][0], column=column))
    return numbers


def _in_sequence(group: Ints, sequence: Floats, count: int) -> list[Ints]:
    """The rows of each group, in order. A row in group -1 is left out."""
    order = np.lexsort((sequence, group))
    return np.split(order, group_starts(group[order], count))[1:-1]


def _credit(feed: Feed, progress: Progress) -> str:
    if not feed.has("agency.txt"):
        return ""
    agencies = feed.table("agency.txt", ("agency_name",), (), progress)["agency_name"].unique()
    return tr("GTFS feed: {agencies}").format(agencies=", ".join(agencies)) if len(agencies) else ""
