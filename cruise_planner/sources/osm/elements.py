"""The nodes, ways and relations that every format is read into. Tags are interpreted on arrival."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cruise_planner import limits
from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.model import Scenery
from cruise_planner.sources.osm.access import SIZE_KEYS, NodeRules, is_walkable, read_node
from cruise_planner.sources.osm.home_tags import (
    RESIDENTIAL_STREETS,
    Building,
    is_residential_land,
    read_building,
)
from cruise_planner.sources.osm.place_tags import PLACE_KEYS, Label, read_place, read_stop
from cruise_planner.sources.osm.road_tags import RoadRules, matters_to_buses, read_road
from cruise_planner.sources.osm.scenery_tags import DISTRICTS, SCENERY_WAYS, read_scenery
from cruise_planner.sources.osm.values import Tags

KM_PER_DEGREE = 111.2
BUS_ROUTES = ("bus", "trolleybus")
WAY_KEYS = PLACE_KEYS | {"highway"}
OTHER_WAY_KEYS = PLACE_KEYS | {"building", "landuse", *SCENERY_WAYS}  # than those of a highway
NODE_KEYS = WAY_KEYS | {
    "barrier",
    "place",
    "maxweightrating",
    *(key + suffix for key in SIZE_KEYS for suffix in ("", ":physical", ":conditional", ":bus", ":psv")),
}

# Overpass can give a vertex by its position alone. Its id is then made of that, below any editor's ids.
_LAST_MADE_ID = -(2**60)
NOWHERE = _LAST_MADE_ID  # a vertex with neither id nor position

Key = tuple[str, int]  # "n", "w" or "r", and the id

_GONE = -1


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    ref: int
    role: str


class Relation(NamedTuple):
    tags: Tags
    members: Sequence[Member]

    def refs(self, kind: str, *roles: str) -> list[int]:
        """Each member of that kind and role, once."""
        return list(dict.fromkeys(m.ref for m in self.members if m.kind == kind and m.role in roles))


class _Highway(NamedTuple):
    rules: RoadRules | None
    is_walkable: bool
    is_residential: bool
    has_number: bool  # a service road's ref is no road number, but that of a stand or a gate

    @classmethod
    def of(cls, tags: Tags) -> "_Highway":
        kind = tags["highway"]
        return cls(read_road(tags), is_walkable(tags), kind in RESIDENTIAL_STREETS, kind != "service")


def describes_highway(key: str) -> bool:
    """Whether `_Highway` reads it."""
    return key == "foot" or matters_to_buses(key)


class DamagedError(Exception):
    """The bytes are cut off, corrupt or not OpenStreetMap data."""


class UnfinishedError(DamagedError):
    """The Overpass server that wrote the file gave up part-way, and said so in a remark."""


def check_remark(remark: str) -> None:
    if "error" in remark.lower():
        raise UnfinishedError(remark.strip())


def is_restriction(tags: Tags) -> bool:
    return tags.get("type", "").startswith("restriction") or any(k.startswith("restriction") for k in tags)


def is_wanted(relation_tags: Tags) -> bool:
    is_line = relation_tags.get("route") in BUS_ROUTES
    has_homes = is_residential_land(relation_tags) or read_building(relation_tags) is not None
    is_shown = read_place(relation_tags) is not None or read_scenery(relation_tags) is Scenery.WATER
    return is_line or has_homes or is_restriction(relation_tags) or is_shown


class Elements:
    """Takes elements in any order, and any of them more than once."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.clear()

    def clear(self) -> None:
        self._made_ids: dict[tuple[float, float], int] = {}
        self.centres: dict[Key, tuple[float, float]] = {}  # of ways and relations, as Overpass gives them
        self.node_ids = array("q")
        self.node_lonlat = array("d")
        self.way_ids = array("q")
        self._way_starts = array("q", [0])
        self._way_nodes = array("q")
        self.roads: dict[int, tuple[RoadRules, str]] = {}
        self.walkable_ways = array("q")
        self.node_rules: dict[int, NodeRules] = {}
        self.places: dict[Key, Label] = {}
        self.stops: dict[Key, Label] = {}
        self.scenery: dict[Key, tuple[Scenery, str]] = {}  # with its name
        self.outlines: dict[int, list[int]] = {}  # the ways around each area that is a relation
        self.residential_streets = array("q")
        self.residential_land: set[Key] = set()
        self.buildings: dict[Key, Building] = {}  # those whose outlines are yet to be measured
        self.footprints: list[Floats] = []  # rows of way, longitude, latitude, square metres and `Building`
        self.restrictions: dict[int, Relation] = {}
        self.bus_line_ways: set[int] = set()

    def locate_node(self, node: int, lon: float, lat: float) -> None:
        self.node_ids.append(node)
        self.node_lonlat.extend((lon, lat))

    def locate_nodes(self, nodes: Ints, lonlat: Floats) -> None:
        self.node_ids.frombytes(nodes.tobytes())
        self.node_lonlat.frombytes(lonlat.tobytes())

    def node_at(self, lon: float, lat: float) -> int:
        """An id for a vertex that has none."""
        if (lon, lat) not in self._made_ids:
            self._made_ids[lon, lat] = _LAST_MADE_ID - 1 - len(self._made_ids)
            self.locate_node(self._made_ids[lon, lat], lon, lat)
        return self._made_ids[lon, lat]

    def identify_vertices(self) -> None:
        """A vertex without an id is the node at its position, if the file has one, with that node's tags."""
        if not self._made_ids:
            return
        positions = zip(self.node_lonlat[::2], self.node_lonlat[1::2], strict=True)
        known = {
            self._made_ids[position]: node
            for node, position in zip(self.node_ids, positions, strict=True)
            if node > _LAST_MADE_ID and position in self._made_ids
        }
        self._way_nodes = array("q", (known.get(node, node) for node in self._way_nodes))

    def tag_node(self, node: int, tags: Tags) -> None:
        if NODE_KEYS.isdisjoint(tags):
            return
        if rules := read_node(tags):
            self.node_rules[node] = rules
        self._label(("n", node), tags)
        if tags.get("place") in DISTRICTS and "name" in tags:
            self.scenery["n", node] = Scenery.DISTRICT, tags["name"]

    def add_way(self, way: int, nodes: Iterable[int], tags: Tags) -> None:
        """Untagged ways are kept too, since a relation further on may be made of them."""
        self.way_ids.append(way)
        self._way_nodes.extend(nodes)
        self._way_starts.append(len(self._way_nodes))
        if "highway" in tags:
            self._add_highway(way, _Highway.of(tags), tags.get("name", ""), tags.get("ref", ""))
        if not OTHER_WAY_KEYS.isdisjoint(tags):
            if not PLACE_KEYS.isdisjoint(tags):
                self._label(("w", way), tags)
            self._note_homes(("w", way), tags)
            if kind := read_scenery(tags):
                self.scenery["w", way] = kind, tags.get("name", "")

    def add_highways(
        self,
        ways: Ints,
        starts: Ints,
        nodes: Ints,
        names: Iterable[str],
        refs: Iterable[str],
        kinds: Sequence[Tags],
        kind: Ints,
    ) -> None:
        """Many that have none of OTHER_WAY_KEYS. But for its name and ref, each is one of few `kinds`."""
        self.way_ids.frombytes(ways.tobytes())
        self._way_starts.frombytes((starts[1:] + len(self._way_nodes)).tobytes())
        self._way_nodes.frombytes(nodes.tobytes())
        highways = list(map(_Highway.of, kinds))
        for way, at, name, ref in zip(ways.tolist(), kind.tolist(), names, refs, strict=True):
            self._add_highway(way, highways[at], name, ref)

    def _add_highway(self, way: int, highway: _Highway, name: str, ref: str) -> None:
        if highway.rules:
            self.roads[way] = highway.rules, name or (ref if highway.has_number else "")
            self.check_road_count(len(self.roads))
        if highway.is_walkable:
            self.walkable_ways.append(way)
        if highway.is_residential:
            self.residential_streets.append(way)

    def add_footprints(
        self, ways: Sequence[int] | Ints, buildings: Sequence[Building] | Floats, owner: Ints, lonlat: Floats
    ) -> None:
        """`owner` is the position in `ways` of each vertex. An outline that is clipped is left out."""
        is_edge = np.diff(owner) == 0
        owner, start, end = owner[1:][is_edge], lonlat[:-1][is_edge], lonlat[1:][is_edge]
        edges = np.maximum(np.bincount(owner, minlength=len(ways)), 1)
        centre = np.column_stack([np.bincount(owner, axis, len(ways)) / edges for axis in start.T])
        (x0, y0), (x1, y1) = (start - centre[owner]).T, (end - centre[owner]).T
        area = np.abs(np.bincount(owner, x0 * y1 - x1 * y0, len(ways))) / 2
        area_m2 = area * np.cos(np.radians(centre[:, 1])) * (1000 * KM_PER_DEGREE) ** 2
        rows = np.column_stack([ways, centre, area_m2, np.reshape(buildings, (-1, len(Building._fields)))])
        self.footprints.append(rows[area_m2 > 0])

    def add_relation(self, relation: int, tags: Tags, members: Sequence[Member]) -> None:
        record = Relation(tags, members)
        has_extent = tags.get("type") == "multipolygon" or ("r", relation) in self.centres
        if tags.get("route") in BUS_ROUTES:
            self.bus_line_ways.update(record.refs("w", "", "forward", "backward", "route"))
        elif tags.get("type") != "multipolygon" and is_restriction(tags):
            self.restrictions[relation] = record
        elif has_extent:
            if label := read_place(tags):
                self.places["r", relation] = label
            self._note_homes(("r", relation), tags)
            if read_scenery(tags) is Scenery.WATER:
                self.scenery["r", relation] = Scenery.WATER, tags.get("name", "")
            self.outlines[relation] = record.refs("w", "outer", "inner", "")

    def _note_homes(self, key: Key, tags: Tags) -> None:
        if "building" in tags and (building := read_building(tags)):
            self.buildings[key] = building
        elif is_residential_land(tags):
            self.residential_land.add(key)

    def _label(self, key: Key, tags: Tags) -> None:
        if place := read_place(tags):
            self.places[key] = place
            if len(self.places) > limits.MAX_PLACES:
                message = tr("{file} holds more than {limit:,} places. Use an extract of a smaller area.")
                raise InputError(message.format(file=self.source, limit=limits.MAX_PLACES))
        if stop := read_stop(tags):
            self.stops[key] = stop

    def check_road_count(self, count: int) -> None:
        if count > limits.MAX_ROADS:
            message = tr("{file} holds more than {limit:,} roads. Use an extract of a smaller area.")
            raise InputError(message.format(file=self.source, limit=limits.MAX_ROADS))

    @property
    def way_nodes(self) -> Ints:
        return np.asarray(self._way_nodes)

    @property
    def way_starts(self) -> Ints:
        return np.asarray(self._way_starts)


class Shapes:
    """Looks up the nodes of ways and the positions of nodes, once all elements are in."""

    def __init__(self, elements: Elements) -> None:
        lonlat = np.asarray(elements.node_lonlat).reshape(-1, 2)
        if not (np.abs(lonlat) <= (180, 90)).all():
            raise DamagedError(tr("a node lies outside the range of longitude and latitude"))
        self._lonlat = lonlat
        self._nodes = IdIndex(np.asarray(elements.node_ids))
        self._ways = IdIndex(np.asarray(elements.way_ids))
        self._way_starts = elements.way_starts
        self._way_nodes = elements.way_nodes

    def lonlat(self, nodes: Sequence[int] | Ints) -> Floats:
        """NaN for a node that the file lacks."""
        rows = self._nodes.rows(nodes)
        lonlat = np.full((len(rows), 2), np.nan)
        # OSM's own precision, so that every format gives the same numbers.
        lonlat[rows >= 0] = np.round(self._lonlat[rows[rows >= 0]], 7)
        return lonlat

    def nodes(self, ways: Sequence[int] | Ints) -> tuple[Ints, Ints]:
        """Every node of the ways in order, as (position in `ways`, node). A missing way has none."""
        rows = self._ways.rows(ways)
        starts = self._way_starts[rows]
        owner, positions = expand_ranges(starts, np.where(rows >= 0, self._way_starts[rows + 1], starts))
        return owner, self._way_nodes[positions]


class IdIndex:
    def __init__(self, ids: Ints) -> None:
        self._order = np.argsort(ids, kind="stable") if (ids[1:] < ids[:-1]).any() else None
        self._sorted = ids if self._order is None else ids[self._order]

    def rows(self, ids: Sequence[int] | Ints) -> Ints:
        """The last row with each id, or -1."""
        wanted = np.asarray(ids, dtype=np.int64)
        if not len(self._sorted):
            return np.full(len(wanted), -1)
        at = np.searchsorted(self._sorted, wanted, side="right") - 1
        return np.where(self._sorted[at] == wanted, at if self._order is None else self._order[at], -1)


class Versions:
    """Which copy of an element counts, in a file that holds its history or was merged from several.

    Every copy is noted first. Once settled, only the newest counts, and none if that is deleted.
    """

    def __init__(self) -> None:
        self._ids = {kind: array("q") for kind in "nwr"}
        self._ranks = {kind: array("q") for kind in "nwr"}
        # Only of the elements that have a copy to pass over.
        self.newest: dict[str, dict[int, int]] = {kind: {} for kind in "nwr"}

    def note(self, kind: str, element: int, version: int, is_deleted: bool) -> None:
        if version or is_deleted:
            self._ids[kind].append(element)
            # An editor marks an element as deleted without raising its version.
            self._ranks[kind].append(2 * version + is_deleted)

    def note_all(self, kind: str, elements: Ints, versions: Ints, is_deleted: Bools) -> None:
        ranks = 2 * versions + is_deleted
        self._ids[kind].frombytes(elements[ranks > 0].tobytes())
        self._ranks[kind].frombytes(ranks[ranks > 0].tobytes())

    def settle(self) -> bool:
        """Whether any copy is to be passed over."""
        for kind, newest in self.newest.items():
            ids, ranks = np.array(self._ids[kind], np.int64), np.array(self._ranks[kind], np.int64)
            order = np.lexsort((ranks, ids))
            ids, ranks = ids[order], ranks[order]
            decides = ranks % 2 == 1
            decides[1:] |= (np.diff(ids) == 0) & (np.diff(ranks) > 0)
            versions = np.where(ranks % 2, _GONE, ranks // 2)
            newest.update(zip(ids[decides].tolist(), versions[decides].tolist(), strict=True))
        return any(self.newest.values())

    def counts(self, kind: str, element: int, version: int) -> bool:
        """A copy with no version, such as Overpass's skeleton, stands for the newest."""
        newest = self.newest[kind].get(element)
        return newest is None or (newest != _GONE and version in (0, newest))

    def all_that_count(self, kind: str, elements: Ints, versions: Ints) -> Bools:
        pairs = zip(elements.tolist(), versions.tolist(), strict=True)
        return np.array([self.counts(kind, *pair) for pair in pairs], dtype=bool)
