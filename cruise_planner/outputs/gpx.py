"""Routes as GPX 1.1, for a driver's navigator."""

from collections.abc import Collection
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree  # nosec B405

import shapely

from cruise_planner.arrays import Floats
from cruise_planner.outputs.directions import directions, sharp_turn_texts
from cruise_planner.outputs.exported_routes import ExportedRoute, exported_routes, plain_text, units_of
from cruise_planner.outputs.exports import GPX
from cruise_planner.outputs.markup import tag
from cruise_planner.outputs.plan import Plan


def write_gpx(
    plan: Plan, path: str | Path, *, overwrite: bool = False, route_ids: Collection[int] | None = None
) -> None:
    """Each route is a track, since a navigator would find its own way between the points of a GPX route."""
    routes = exported_routes(plan, plan.to_export(route_ids))
    with GPX.draft(plan, path, overwrite=overwrite) as draft:
        document = tag(
            "gpx",
            tag("metadata", tag("desc", plain_text("; ".join(plan.credits)))),
            map(_waypoints, routes),
            map(_track, routes),
            version="1.1",
            creator="Cruise Planner",
            xmlns="http://www.topografix.com/GPX/1/1",
        )
        ElementTree(document).write(draft, encoding="UTF-8", xml_declaration=True)


def _waypoints(route: ExportedRoute) -> list[Element]:
    halts = {"stop": route.stops}
    if len(calls := route.rows("calls")):  # of a tour
        halts |= dict(list(calls.groupby("kind"))) if "kind" in calls else {"pickup": calls}
    kinds = {
        kind: (
            [f"{route.route_id}.{s['seq']} {plain_text(s['name'])}" for s in rows.to_dict("records")],
            rows,
        )
        for kind, rows in halts.items()
    }
    kinds["sharp_turn"] = sharp_turn_texts(route), route.rows("sharp_turns")
    return [
        _point("wpt", position, tag("name", name), tag("type", kind))
        for kind, (names, rows) in kinds.items()
        for name, position in zip(names, route.lonlat(route.flat(rows)), strict=True)
    ]


def _track(route: ExportedRoute) -> Element:
    units = units_of(route.plan)
    turns = "\n".join(f"{units.long(step.along_m)}: {step.text}" for step in directions(route))
    points = [
        _point("trkpt", position) for position in route.lonlat(shapely.remove_repeated_points(route.line))
    ]
    return tag(
        "trk", tag("name", f"{route.route_id} {route.name}"), tag("desc", turns), tag("trkseg", points)
    )


def _point(kind: str, lonlat: Floats, *content: Element) -> Element:
    return tag(kind, content, lat=f"{lonlat[1]:.7f}", lon=f"{lonlat[0]:.7f}")
