"""Routes as a GTFS feed. docs/exports.md describes its tables."""

import csv
import io
import zipfile
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import (
    ExportedRoute,
    exported_routes,
    plain_text,
    runnable,
    timetable_notes,
)
from cruise_planner.outputs.exports import GTFS
from cruise_planner.outputs.gtfs_settings import (
    PLACEHOLDER_URL,
    FeedSettings,
    suggest_language,
    suggest_timezone,
)
from cruise_planner.outputs.plan import Plan
from cruise_planner.sources.gtfs.calendar import WEEK
from cruise_planner.transit.service_week import Days, clock

__all__ = ["FeedSettings", "suggest_timezone", "write_gtfs"]

_BUS = 3
_LEAST_STEP_M = 0.2  # between shape points, so that rounding never makes two alike

_Row = dict[str, object]


def write_gtfs(
    plan: Plan,
    path: str | Path,
    *,
    overwrite: bool = False,
    feed: FeedSettings | None = None,
    route_ids: Collection[int] | None = None,
) -> list[str]:
    """Returns notes on what was assumed or left out, which the caller must show to the user."""
    feed, notes = feed or FeedSettings(), list[str]()
    routes = runnable(exported_routes(plan, plan.to_export(route_ids)), notes)
    notes += _service_notes(routes)
    tables = _agency_tables(plan, routes, feed, notes)
    stop_ids: dict[tuple[str, ...], int] = {}
    for route in routes:
        for name, rows in _route_tables(route, feed, stop_ids).items():
            tables.setdefault(name, []).extend(rows)
    tables["stops"] = [
        {"stop_id": number, "stop_name": name, "stop_lon": lon, "stop_lat": lat}
        for (name, lon, lat), number in stop_ids.items()
    ]
    with (
        GTFS.draft(plan, path, overwrite=overwrite) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, rows in tables.items():
            text = io.StringIO()
            writer = csv.DictWriter(text, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
            archive.writestr(f"{name}.txt", text.getvalue())
    return notes


def _service_notes(routes: list[ExportedRoute]) -> list[str]:
    notes = []
    if len({plain_text(route.figures.get("scheme")) for route in routes}) > 1:
        notes.append(tr("The feed runs several schemes at once. To test one alternative, export it alone."))
    return notes + timetable_notes(routes)


def _agency_tables(
    plan: Plan, routes: list[ExportedRoute], feed: FeedSettings, notes: list[str]
) -> dict[str, list[_Row]]:
    if not (zone := feed.zone()):
        zone = suggest_timezone(*routes[0].lonlat(routes[0].line)[0])
        note = tr("The feed's time zone, {zone}, is a guess from the route's position. Check it, or set it.")
        notes.append(note.format(zone=zone))
    name, url = plain_text(feed.agency_name) or tr("Proposed service"), feed.agency_url or PLACEHOLDER_URL
    if not (plain_text(feed.agency_name) and feed.agency_url):
        note = tr("The feed's agency is {name} ({url}). Set its name and web address before you publish it.")
        notes.append(note.format(name=name, url=url))
    if not (language := feed.language):
        language = suggest_language(map(plain_text, plan.layers["stops"]["name"]))
        note = tr("The feed's language, {language}, is a guess. Check it, or set it.")
        notes.append(note.format(language=language))
    first = feed.first_day()
    start, end = f"{first:%Y%m%d}", f"{first + timedelta(feed.days - 1):%Y%m%d}"
    kinds = sorted({kind.days for route in routes for kind in route.timetable.kinds})
    publisher = {"feed_publisher_name": name, "feed_publisher_url": url, "feed_contact_url": url}
    tables: dict[str, list[_Row]] = {
        "agency": [{"agency_id": 1, "agency_name": name, "agency_url": url, "agency_timezone": zone}],
        "calendar": [
            {
                "service_id": _service_id(days),
                **{name: int(day in days) for day, name in enumerate(WEEK)},
                "start_date": start,
                "end_date": end,
            }
            for days in kinds
        ],
        "feed_info": [
            {
                **publisher,
                "feed_lang": language,
                "feed_start_date": start,
                "feed_end_date": end,
                "feed_version": start,
            }
        ],
    }
    if plan.credits:
        tables["attributions"] = [
            {"organization_name": plain_text(c), "is_producer": 1} for c in plan.credits
        ]
    return tables


def _route_tables(
    route: ExportedRoute, feed: FeedSettings, stop_ids: dict[tuple[str, ...], int]
) -> dict[str, list[_Row]]:
    number, stops = route.route_id, route.calls.to_dict("records")
    for stop, (lon, lat) in zip(stops, route.lonlat(route.flat(route.calls)), strict=True):
        key = (plain_text(stop["name"]), f"{lon:.7f}", f"{lat:.7f}")
        stop["stop_id"] = stop_ids.setdefault(key, len(stop_ids) + 1)
    first_m = stops[0]["along_m"]

    trips, starts_s, headsign, bus_of = list[_Row](), list[int](), _headsign(route), route.bus_of
    for kind in route.timetable.kinds:
        service = _service_id(kind.days)
        starts_s += map(round, kind.leaves_s.tolist())
        trips += [
            {
                "route_id": number,
                "service_id": service,
                "trip_id": f"{number}-{service}-{seq}",
                "shape_id": number,
                "trip_headsign": headsign,
                # Trips that share a block let riders stay on past the depot.
                "block_id": "" if np.isnan(bus) else f"{bus_of}-{service}-bus-{bus:.0f}",
            }
            for seq, bus in enumerate(kind.bus, 1)
        ]

    calls = []
    for seq, stop in enumerate(stops, 1):
        row: _Row = {
            "stop_id": stop["stop_id"],
            "stop_sequence": seq,
            "shape_dist_traveled": f"{stop['along_m'] - first_m:.2f}",
            "timepoint": int(stop["timing_point"]),
        }
        if feed.hail_and_ride:  # 0 allows it up to the next stop
            row |= dict.fromkeys(("continuous_pickup", "continuous_drop_off"), 0 if stop["can_hail"] else 1)
        calls.append(row)

    names = {"route_short_name": number, "route_long_name": route.name}
    colours = {"route_color": route.colour[1:].upper(), "route_text_color": _text_colour(route.colour)}
    return {
        "routes": [{"route_id": number, "agency_id": 1, **names, "route_type": _BUS, **colours}],
        "trips": trips,
        "stop_times": [
            {
                "trip_id": each["trip_id"],
                "arrival_time": _clock(leaves_s + stop["arrival_s"]),
                "departure_time": _clock(leaves_s + stop["departure_s"]),
                **call,
            }
            for each, leaves_s in zip(trips, starts_s, strict=True)
            for call, stop in zip(calls, stops, strict=True)
        ],
        "shapes": _shape(route, first_m, stops[-1]["along_m"]),
    }


def _service_id(days: Days) -> str:
    return "".join(WEEK[day][:2].title() for day in days)


def _headsign(route: ExportedRoute) -> str:
    """A loop ends where it starts, so its sign names the stop that lies furthest away."""
    names, points = route.stops["name"], route.flat(route.stops)
    if not route.closed:
        return plain_text(names.iloc[-1])
    furthest = names.iloc[np.argmax(shapely.distance(points[0], points))]
    return tr("Loop via {stop}").format(stop=plain_text(furthest))


def _shape(route: ExportedRoute, first_m: float, last_m: float) -> list[_Row]:
    """From the first stop to the last, which on a loop may lie a little into the next lap."""
    xy = shapely.get_coordinates(route.line)
    xy = np.concatenate([xy, xy[1:]]) if route.closed else xy
    along_m: Floats = np.cumsum(np.append(0.0, np.hypot(*np.diff(xy, axis=0).T)))
    along_m *= route.figures["length_m"] / route.line.length  # the stops were measured on the plan's plane
    inner = (along_m > first_m + _LEAST_STEP_M) & (along_m < last_m - _LEAST_STEP_M)
    inner &= np.diff(along_m, prepend=-np.inf) > _LEAST_STEP_M
    kept_m = np.concatenate([[first_m], along_m[inner], [last_m]])
    points = shapely.points(*(np.interp(kept_m, along_m, axis) for axis in xy.T))
    return [
        {
            "shape_id": route.route_id,
            "shape_pt_lat": f"{lat:.7f}",
            "shape_pt_lon": f"{lon:.7f}",
            "shape_pt_sequence": seq,
            "shape_dist_traveled": f"{distance_m - first_m:.2f}",
        }
        for seq, ((lon, lat), distance_m) in enumerate(zip(route.lonlat(points), kept_m, strict=True), 1)
    ]


def _clock(seconds: int) -> str:
    return f"{clock(seconds)}:{seconds % 60:02}"


def _text_colour(colour: str) -> str:
    brightness = np.dot(list(bytes.fromhex(colour[1:])), [0.3, 0.59, 0.11])
    return "000000" if brightness > 140 else "FFFFFF"
