"""A GTFS feed as a timetable: its stops, and its trips gathered into patterns."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner import limits
from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.gtfs.calendar import Calendar, read_calendar
from cruise_planner.sources.gtfs.files import FeedFiles, Table, open_feed
from cruise_planner.units import DAY_S

# Bus and trolleybus, and among the extended types coach, bus and trolleybus.
_BUS_TYPES = (3, 11, *range(200, 300), *range(700, 900))
# For special needs, for registered disabled riders, and for schools alone.
_CLOSED_TYPES = (708, 709, 712)
_NOT_ALLOWED = 1  # of pickup_type and drop_off_type


@dataclass(frozen=True, eq=False)
class Pattern:
    """The trips of one route that make the same calls. A trip by frequency has a row for each run."""

    route: int
    direction: str
    headsign: str
    shape_id: str
    stops: Ints
    boards: Bools
    alights: Bools
    # Runs by calls, from the start of the service day; NaN where the feed gives no times.
    arrival_s: np.ndarray
    departure_s: np.ndarray
    service: Ints  # of each run

    @property
    def run_s(self) -> Floats:
        return np.asarray(self.arrival_s[:, -1] - self.departure_s[:, 0], dtype=float)


@dataclass(frozen=True, eq=False)
class Feed:
    label: str
    stop_xy: Floats  # in the frame's metres
    stop_names: np.ndarray
    routes: pd.DataFrame  # route_id, short_name, long_name, agency, is_bus, is_public
    patterns: list[Pattern]
    shapes: dict[str, Floats]
    calendar: Calendar
    credit: str
    notes: tuple[str, ...]

    @cached_property
    def usual_weekday(self) -> dt.date | None:
        """None for a feed with no calendar."""
        if not self.patterns:
            return None
        route = np.repeat([p.route for p in self.patterns], [len(p.service) for p in self.patterns])
        return self.calendar.usual_weekday(route, np.concatenate([p.service for p in self.patterns]))


def read_feed(path: Path, encoding: str | None, frame: Frame, progress: Progress = UNWATCHED) -> Feed:
    with open_feed(path, encoding) as files:
        agencies = _agencies(files)
        routes = _routes(files, agencies)
        stops = _first_of_each(
            files.table("stops.txt", ("stop_id", "stop_lat", "stop_lon"), ("stop_name",)), "stop_id"
        )
        stop_xy = _positions(stops, "stop", frame)
        optional = ("service_id", "shape_id", "direction_id", "trip_headsign")
        trips = _first_of_each(files.table("trips.txt", ("trip_id", "route_id"), optional), "trip_id")
        trip_ids = pd.Index(trips.texts("trip_id"))
        service, service_ids = pd.factorize(trips.texts("service_id"))
        calls = _calls(files, trip_ids, pd.Index(stops.texts("stop_id")), stop_xy, progress.part(0.05, 0.6))
        starts = _frequency_starts(files, trip_ids, np.bincount(calls["trip"], minlength=len(trip_ids)))
        route = trips.rows_in("route_id", pd.Index(routes["route_id"]))
        credit = tr("GTFS feed: {agencies}").format(agencies=", ".join(dict.fromkeys(agencies.values())))
        return Feed(
            str(path),
            stop_xy,
            stops.texts("stop_name"),
            routes,
            _patterns(trips, route, service, calls, starts, progress.part(0.6, 0.8)),
            _shapes(files, frame, progress.part(0.8, 1)),
            read_calendar(files, pd.Index(service_ids)),
            credit if agencies else "",
            tuple(files.notes),
        )


def _first_of_each(table: Table, column: str) -> Table:
    return table[~pd.Index(table.texts(column)).duplicated()]


def _agencies(files: FeedFiles) -> dict[str, str]:
    if not files.has("agency.txt"):
        return {}
    table = files.table("agency.txt", ("agency_name",), ("agency_id",))
    return dict(zip(table.texts("agency_id"), table.texts("agency_name"), strict=True))


def _routes(files: FeedFiles, agencies: dict[str, str]) -> pd.DataFrame:
    optional = ("route_short_name", "route_long_name", "route_type", "agency_id")
    table = _first_of_each(files.table("routes.txt", ("route_id",), optional), "route_id")
    kind = table.numbers("route_type")
    return pd.DataFrame(
        {
            "route_id": table.texts("route_id"),
            "short_name": table.texts("route_short_name"),
            "long_name": table.texts("route_long_name"),
            "agency": [agencies.get(agency, agency) for agency in table.texts("agency_id")],
            "is_bus": np.isnan(kind) | np.isin(kind, _BUS_TYPES),
            "is_public": ~np.isin(kind, _CLOSED_TYPES),
        }
    )


def _positions(table: Table, prefix: str, frame: Frame) -> Floats:
    """NaN where a position is blank, or is the 0,0 that stands for a blank in many feeds."""
    lonlat = np.column_stack([table.numbers(f"{prefix}_{axis}") for axis in ("lon", "lat")])
    for axis, degrees, limit in zip(("lon", "lat"), lonlat.T, (180, 90), strict=True):
        table.refuse(np.abs(degrees) > limit, f"{prefix}_{axis}", tr("is not in degrees"))
    xy = frame.project_xy(lonlat, LONLAT)
    xy[~lonlat.any(axis=1) | ~np.isfinite(xy).all(axis=1)] = np.nan
    return xy


def _sequence(table: Table, column: str) -> Floats:
    numbers = table.numbers(column)
    table.refuse(np.isnan(numbers), column, tr("is blank, so the order is not known"))
    return numbers


def _shapes(files: FeedFiles, frame: Frame, progress: Progress) -> dict[str, Floats]:
    if not files.has("shapes.txt"):
        return {}
    parts = defaultdict(list)
    columns = ("shape_id", "shape_pt_lat", "shape_pt_lon", "shape_pt_sequence")
    for batch in files.batches("shapes.txt", columns, (), progress):
        points = np.column_stack(
            [_sequence(batch, "shape_pt_sequence"), _positions(batch, "shape_pt", frame)]
        )
        for shape_id, rows in pd.Series(points[:, 0]).groupby(batch.texts("shape_id")).indices.items():
            parts[shape_id].append(points[rows[~np.isnan(points[rows, 1])]])
    shapes = {shape_id: np.concatenate(pieces) for shape_id, pieces in parts.items()}
    return {name: xy[np.argsort(xy[:, 0], kind="stable"), 1:] for name, xy in shapes.items() if len(xy) > 1}


def _calls(
    files: FeedFiles, trip_ids: pd.Index, stop_ids: pd.Index, stop_xy: Floats, progress: Progress
) -> dict[str, np.ndarray]:
    """Columns of all the calls, in order of trip and along it, with the blank times filled in."""
    required = ("stop_id", "trip_id", "stop_sequence")
    optional = ("arrival_time", "departure_time", "pickup_type", "drop_off_type")
    batches = []
    for table in files.batches("stop_times.txt", required, optional, progress):
        trip, stop = table.rows_in("trip_id", trip_ids), table.rows_in("stop_id", stop_ids)
        table.refuse((stop < 0) & (trip >= 0), "stop_id", tr("is not in stops.txt"))
        kept = (trip >= 0) & ~np.isnan(np.append(stop_xy[:, 0], np.nan)[stop])
        table = table[kept]
        batches.append(
            {
                "trip": trip[kept].astype(np.int32),
                "stop": stop[kept].astype(np.int32),
                "sequence": _sequence(table, "stop_sequence"),
                "arrival_s": table.seconds("arrival_time").astype(np.float32),
                "departure_s": table.seconds("departure_time").astype(np.float32),
                "boards": table.numbers("pickup_type") != _NOT_ALLOWED,
                "alights": table.numbers("drop_off_type") != _NOT_ALLOWED,
            }
        )
    calls = {name: np.concatenate([batch.pop(name) for batch in batches]) for name in list(batches[0])}
    order = np.lexsort((calls.pop("sequence"), calls["trip"]))
    calls = {name: column[order] for name, column in calls.items()}
    _fill_times(calls, stop_xy)
    return calls


def _fill_times(calls: dict[str, np.ndarray], stop_xy: Floats) -> None:
    """Between two timed calls, by the distance from stop to stop. A trip with fewer than two has no times."""
    trip = calls["trip"]
    arrival = np.where(np.isnan(calls["arrival_s"]), calls["departure_s"], calls["arrival_s"])
    dwell = np.nan_to_num(calls["departure_s"] - arrival)
    dwell = np.maximum(np.where(dwell < -DAY_S / 2, dwell + DAY_S, dwell), 0)
    timed = np.flatnonzero(~np.isnan(arrival))
    # Some feeds write 00:10 for 24:10.
    is_next_day = (np.diff(arrival[timed], prepend=0) < -DAY_S / 2) & (np.diff(trip[timed], prepend=-1) == 0)
    arrival[timed] += DAY_S * pd.Series(is_next_day).groupby(trip[timed]).cumsum().to_numpy()
    if 0 < len(timed) < len(trip):
        along_m = np.cumsum(np.hypot(*np.diff(stop_xy[calls["stop"]], axis=0, prepend=[[0, 0]]).T) + 1)
        blank = np.flatnonzero(np.isnan(arrival))
        position = np.searchsorted(timed, blank)
        before, after = timed[np.maximum(position - 1, 0)], timed[np.minimum(position, len(timed) - 1)]
        before = np.where(trip[before] == trip[blank], before, after)
        after = np.where(trip[after] == trip[blank], after, before)
        share = (along_m[blank] - along_m[before]) / np.maximum(along_m[after] - along_m[before], 1)
        left = arrival[before] + dwell[before] * (before < blank)
        arrival[blank] = np.round(left + (before != after) * share * (arrival[after] - left))
        arrival[np.bincount(trip[timed], minlength=trip.max() + 1)[trip] < 2] = np.nan
    calls["arrival_s"], calls["departure_s"] = arrival, arrival + dwell


def _frequency_starts(files: FeedFiles, trip_ids: pd.Index, call_counts: Ints) -> dict[int, Floats]:
    """When each run leaves, for the trips that stand for many."""
    if not files.has("frequencies.txt"):
        return {}
    table = files.table("frequencies.txt", ("trip_id", "start_time", "end_time", "headway_secs"))
    table = table[table.rows_in("trip_id", trip_ids) >= 0]
    trip, headway_s = table.rows_in("trip_id", trip_ids), table.numbers("headway_secs")
    start_s, end_s = table.seconds("start_time"), table.seconds("end_time")
    table.refuse(~(headway_s >= 1), "headway_secs", tr("is not a time between buses"))
    table.refuse(np.isnan(start_s), "start_time", tr("is not a time such as 25:10:00"))
    table.refuse(np.isnan(end_s), "end_time", tr("is not a time such as 25:10:00"))
    counts = np.maximum(np.ceil((end_s + DAY_S * (end_s < start_s) - start_s) / headway_s), 1).astype(np.intp)
    if (counts * call_counts[trip]).sum() > limits.MAX_CALLS:
        message = tr("{file} makes more than the limit of {limit:,} calls at stops. Use one city's feed.")
        raise InputError(message.format(file=table.label, limit=limits.MAX_CALLS))
    row, run = expand_ranges(np.zeros_like(counts), counts)
    leaves_s = pd.Series(start_s[row] + run * headway_s[row])
    return {int(at): np.unique(times) for at, times in leaves_s.groupby(trip[row])}


def _patterns(
    trips: Table,
    route: Ints,
    service: Ints,
    calls: dict[str, np.ndarray],
    frequency_starts: dict[int, Floats],
    progress: Progress,
) -> list[Pattern]:
    first = group_starts(calls["trip"], len(trips))
    code = 4 * calls["stop"].astype(np.int64) + 2 * calls["boards"] + calls["alights"]
    texts = (trips.texts(column) for column in ("direction_id", "trip_headsign", "shape_id"))
    alike: dict[tuple[Any, bytes], list[int]] = defaultdict(list)
    for trip, key in enumerate(zip(route.tolist(), *texts, strict=True)):
        if not trip % 10_000:
            progress.advance(trip / len(trips))
        if first[trip + 1] - first[trip] > 1 and route[trip] >= 0:
            alike[key, code[first[trip] : first[trip + 1]].tobytes()].append(trip)

    patterns = []
    for ((number, direction, headsign, shape_id), _), members in alike.items():
        along = np.arange(first[members[0] + 1] - first[members[0]])
        leaves = [frequency_starts.get(t, calls["departure_s"][first[t]][None]) for t in members]
        runs = np.repeat(members, [len(times) for times in leaves])
        rows = first[runs, None] + along
        shift_s = (np.concatenate(leaves) - calls["departure_s"][first[runs]])[:, None].astype(np.float32)
        # Nobody rides from the last stop or to the first.
        boards = calls["boards"][rows[0]] & (along < along[-1])
        alights = calls["alights"][rows[0]] & (along > 0)
        arrival_s, departure_s = (calls[column][rows] + shift_s for column in ("arrival_s", "departure_s"))
        patterns.append(
            Pattern(
                number,
                direction,
                headsign,
                shape_id,
                calls["stop"][rows[0]],
                boards,
                alights,
                arrival_s,
                departure_s,
                service[runs],
            )
        )
    return patterns
