"""From a file to a road map, with notes and spots to zoom to for what was skipped or assumed."""

import math
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner import limits
from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.directed import is_backward, road_of
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import Access, Places, Problem, ProblemKind, RoadMap
from cruise_planner.sources.osm.elements import (
    KM_PER_DEGREE,
    DamagedError,
    Elements,
    Relation,
    Shapes,
    UnfinishedError,
)
from cruise_planner.sources.osm.homes import build_housing
from cruise_planner.sources.osm.pbf import is_pbf, read_pbf
from cruise_planner.sources.osm.places import build_places, build_stops
from cruise_planner.sources.osm.restrictions import resolve_restrictions
from cruise_planner.sources.osm.roads import build_nodes, build_roads, build_walkways, cut_ways
from cruise_planner.sources.osm.scenery import build_scenery
from cruise_planner.sources.osm.text_formats import read_text
from cruise_planner.sources.tables.cells import note_count
from cruise_planner.units import Unit, shown_units

CREDIT = "© OpenStreetMap contributors, ODbL 1.0 (openstreetmap.org/copyright)"

# The brackets are what a browser adds to a second download: map.osm (1).bz2.
_OSM_NAME = re.compile(
    r"\.(os[mhc]|pbf)$|\.(os[mhc]|json)( ?\(\d+\))?\.(bz2|gz)$|\.osm\.(xml|json)$", re.IGNORECASE
)
_OSM_START = re.compile(rb'<osm(Change)?[\s>]|"osm3s"\s*:|"elements"\s*:\s*\[')

_EXAMPLES = 5

Findings = tuple[list[str], list[Problem]]


def is_osm_file(path: Path) -> bool:
    """By name or, where GeoJSON and GML go by the same names, by the first bytes."""
    if _OSM_NAME.search(path.name):
        return True
    if path.suffix.lower() not in {".json", ".xml", ""}:
        return False
    try:
        head = _head(path)
    except OSError:
        return False
    return bool(_OSM_START.search(head)) and b'"FeatureCollection"' not in head


def read_osm(path: Path, progress: Progress = UNWATCHED) -> RoadMap:
    """Read .osm.pbf, OSM XML or Overpass JSON; the last two may be packed with bzip2 or gzip."""
    return _road_map(*read_elements(path, progress.part(0.0, 0.8)), progress.part(0.8, 1.0))


def read_osm_places(path: Path, frame: Frame, progress: Progress = UNWATCHED) -> Places:
    """The places alone, in the frame's metres. The file need hold no roads."""
    places = build_places(*read_elements(path, progress.part(0.0, 0.9)), frame, progress.part(0.9, 1.0))
    return replace(places, credit=CREDIT)


def read_elements(path: Path, progress: Progress, into: Elements | None = None) -> tuple[Elements, Shapes]:
    elements = into or Elements(str(path))
    try:
        read = read_pbf if is_pbf(_head(path)) else read_text
        read(path, elements, progress)
        return elements, Shapes(elements)
    except OSError as error:
        message = tr("{file} cannot be opened ({cause}). Check its name and folder.")
        raise InputError(message.format(file=path, cause=error.strerror)) from error
    except UnfinishedError as error:
        message = tr("{file} is incomplete, because the server gave up ({cause}). Download a smaller area.")
        raise InputError(message.format(file=path, cause=error)) from error
    except DamagedError as error:
        message = tr("{file} is cut off, damaged or not OpenStreetMap data ({cause}). Download it again.")
        raise InputError(message.format(file=path, cause=error)) from error


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(2048)


def _road_map(elements: Elements, shapes: Shapes, progress: Progress) -> RoadMap:
    cuts = cut_ways(elements, shapes)
    if not len(cuts.first):
        raise _no_roads(elements.source, lacks_nodes=cuts.clipped_ways > 0)
    frame = _frame(cuts.lonlat, elements.source)
    roads = build_roads(elements, cuts, frame.project_xy(cuts.lonlat, LONLAT), progress.part(0.2, 0.5))
    restrictions, broken = resolve_restrictions(elements, shapes, roads, progress.part(0.5, 0.7))
    restriction_notes, restriction_problems = _broken_restrictions(broken, elements, shapes, frame)
    value_notes, value_problems = _unknown_values(elements, roads)
    notes = restriction_notes + value_notes
    note_count(notes, tr("Roads cut where the file lacks their nodes: {count}."), cuts.clipped_ways)
    if not (roads["access"] == Access.OPEN).any():
        notes.append(tr("The tags close every road in this file to buses."))
    return RoadMap(
        frame=frame,
        roads=roads,
        nodes=build_nodes(elements, cuts),
        restrictions=restrictions,
        places=build_places(elements, shapes, frame, progress.part(0.7, 0.9)),
        stops=build_stops(elements, shapes, frame, progress.part(0.9, 0.93)),
        notes=tuple(notes),
        problems=(*restriction_problems, *value_problems),
        credit=CREDIT,
        walkways=build_walkways(elements, shapes, frame),
        housing=build_housing(elements, shapes, frame, progress.part(0.93, 0.98)),
        scenery=build_scenery(elements, shapes, frame, roads.total_bounds, progress.part(0.98, 1.0)),
    )


def _no_roads(source: str, *, lacks_nodes: bool) -> InputError:
    if lacks_nodes:
        message = tr(
            "{file} lists roads but not the positions of their nodes. Export it again with the nodes."
        )
    else:
        message = tr("{file} holds no roads that a bus could drive. Use an extract of an area with streets.")
    return InputError(message.format(file=source))


def _frame(lonlat: Floats, source: str) -> Frame:
    lon, lat = lonlat.T
    if np.ptp(lon) > 180:  # across the date line
        lon = lon % 360
    middle_lon, middle_lat = (lon.min() + lon.max()) / 2, (lat.min() + lat.max()) / 2
    extent_km = KM_PER_DEGREE * max(np.ptp(lon) * math.cos(math.radians(middle_lat)), np.ptp(lat))
    if extent_km > limits.MAX_EXTENT_KM:
        message = tr(
            "The roads in {file} span {extent}, and the limit is {limit}. Use an extract of one city or "
            "region."
        )
        extent, limit = (shown_units().text(km, Unit.KM, 0) for km in (extent_km, limits.MAX_EXTENT_KM))
        raise InputError(message.format(file=source, extent=extent, limit=limit))
    return Frame.centred_on((middle_lon + 180) % 360 - 180, middle_lat)


def _broken_restrictions(
    reasons: dict[int, str], elements: Elements, shapes: Shapes, frame: Frame
) -> Findings:
    if not reasons:
        return [], []
    spots = np.array([_spot(elements.restrictions[relation], shapes) for relation in reasons])
    details = [
        tr("Turn restriction {relation} was skipped: {reason}.").format(relation=relation, reason=reason)
        for relation, reason in reasons.items()
    ]
    problems = [
        Problem(ProblemKind.BROKEN_RESTRICTION, shapely.Point(xy), detail)
        for xy, detail in zip(frame.project_xy(spots, LONLAT), details, strict=True)
        if np.isfinite(xy).all()
    ]
    return [tr("Broken turn restrictions skipped: {count}.").format(count=len(reasons))], problems


def _spot(relation: Relation, shapes: Shapes) -> Floats:
    """The via node or, failing that, a node of the most telling member that the file holds."""
    ways = [way for role in ("via", "from", "to") for way in relation.refs("w", role)]
    lonlat = shapes.lonlat([*relation.refs("n", "via"), *shapes.nodes(ways)[1].tolist()])
    return next((spot for spot in lonlat if np.isfinite(spot).all()), np.full(2, np.nan))


def _unknown_values(elements: Elements, roads: gpd.GeoDataFrame) -> Findings:
    problems = []
    tags: Counter[str] = Counter()
    ways = [way for way, (rules, _) in elements.roads.items() if rules.unknown]
    unread = roads[roads["source_id"].isin(ways)].drop_duplicates("source_id")
    for way, line in zip(unread["source_id"], unread.geometry, strict=True):
        unknown = elements.roads[way][0].unknown
        tags.update(unknown)
        detail = tr("Way {way} is taken as closed, because this is not understood: {tags}")
        middle = line.interpolate(0.5, normalized=True)
        problems.append(
            Problem(ProblemKind.UNKNOWN_CODE, middle, detail.format(way=way, tags=", ".join(unknown)))
        )

    ends = roads[["from_node", "to_node"]].to_numpy().ravel()
    at = np.flatnonzero(np.isin(ends, [node for node, rules in elements.node_rules.items() if rules.unknown]))
    for node, end in dict(zip(ends[at].tolist(), at.tolist(), strict=True)).items():
        unknown = elements.node_rules[node].unknown
        tags.update(unknown)
        detail = tr("Node {node} is taken as closed, because this is not understood: {tags}")
        point = shapely.get_point(roads.geometry.iloc[road_of(end)], -is_backward(end))
        problems.append(
            Problem(ProblemKind.UNKNOWN_CODE, point, detail.format(node=node, tags=", ".join(unknown)))
        )
    if not problems:
        return [], []
    note = tr("Roads and barriers taken as closed because a tag is not understood: {count} (such as {tags}).")
    examples = ", ".join(tag for tag, _ in tags.most_common(_EXAMPLES))
    return [note.format(count=len(problems), tags=examples)], problems
