"""The elements of an .osm.pbf file. Only those with tags that matter are looked at one by one."""

from array import array
from pathlib import Path

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints, distinct
from cruise_planner.progress import Progress
from cruise_planner.sources.osm.access import TURNING_PLACES, may_hinder
from cruise_planner.sources.osm.elements import (
    NODE_KEYS,
    OTHER_WAY_KEYS,
    WAY_KEYS,
    Elements,
    IdIndex,
    Member,
    Versions,
    describes_highway,
    is_wanted,
)
from cruise_planner.sources.osm.home_tags import Building, building_of, is_residential_land
from cruise_planner.sources.osm.pbf_blocks import FAULTS, UNITS_PER_DEGREE, Group, Lists, PbfFile, incomplete
from cruise_planner.sources.osm.scenery_tags import SCENERY_WAYS, read_scenery

_READ_WAY_KEYS = WAY_KEYS | {*SCENERY_WAYS, "landuse"}
_NODE_HIGHWAYS = ("bus_stop", *TURNING_PLACES)
_NO_BUILDING = (np.nan,) * len(Building._fields)


def is_pbf(head: bytes) -> bool:
    return b"OSMHeader" in head[:20]


def read_pbf(path: Path, elements: Elements, progress: Progress) -> None:
    """A file whose ids do not rise may hold old versions, and is read again without them."""
    try:
        file, reading = PbfFile(path, elements.source), _Reading(elements)
        if file.is_history or not all(map(reading.take_if_in_order, file.groups(progress.part(0, 0.9)))):
            versions = _versions(file, progress.part(0, 0.2))
            elements.clear()
            reading = _Reading(elements)
            for group in file.groups(progress.part(0.2, 0.9)):
                reading.take(group, versions.all_that_count(group.kind, group.ids, group.history()[0]))
        reading.finish(progress.part(0.9, 1))
    except FAULTS as error:
        raise incomplete() from error


def _versions(file: PbfFile, progress: Progress) -> Versions:
    versions = Versions()
    for group in file.groups(progress):
        versions.note_all(group.kind, group.ids, *group.history())
    versions.settle()
    return versions


class _Reading:
    """Other ways wait until the end, when it is known which of them the relations need, and so do nodes."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._last_ids: dict[str, int] = {}
        self._node_ids, self._lonlat = array("q"), array("i")
        self._tagged_nodes = array("q")
        self._other_ways: list[tuple[Ints, Lists, Floats]] = []  # their ids, nodes and `Building`s

    def take_if_in_order(self, group: Group) -> bool:
        ids = np.append(self._last_ids.get(group.kind, np.iinfo(np.int64).min), group.ids)
        if (ids[1:] <= ids[:-1]).any():
            return False
        self._last_ids[group.kind] = ids[-1]
        self.take(group, np.ones(len(group.ids), dtype=bool))
        return True

    def take(self, group: Group, counts: Bools) -> None:
        if group.lonlat is not None:
            self._take_nodes(group, group.lonlat, counts)
        elif group.kind == "w":
            self._take_ways(group, counts)
        else:
            self._take_relations(group, np.flatnonzero(counts))

    def finish(self, progress: Progress) -> None:
        elements, index = self._elements, IdIndex(np.asarray(self._node_ids))
        units = np.asarray(self._lonlat).reshape(-1, 2)
        tagged = np.array(elements.way_ids)
        members = {way for ways in elements.outlines.values() for way in ways}
        for relation in elements.restrictions.values():
            members.update(relation.refs("w", "from", "via", "to"))
        wanted, tagged_index = IdIndex(np.setdiff1d(np.fromiter(members, np.int64), tagged)), IdIndex(tagged)
        for (ids, nodes, buildings), _ in progress.each(self._other_ways):
            _add_untagged(elements, ids, nodes, np.flatnonzero(wanted.rows(ids) >= 0))
            # Buildings hold most of a town's nodes, so only their measures are kept.
            homes = np.flatnonzero(~np.isnan(buildings[:, 0]) & (tagged_index.rows(ids) < 0))
            outlines = nodes.of(homes)
            rows = index.rows(outlines.values)
            lonlat = np.full((len(rows), 2), np.nan)
            lonlat[rows >= 0] = units[rows[rows >= 0]] / UNITS_PER_DEGREE
            elements.add_footprints(ids[homes], buildings[homes], outlines.owners(), lonlat)

        vias = [m.ref for r in elements.restrictions.values() for m in r.members if m.kind == "n"]
        rows = index.rows(np.concatenate([elements.way_nodes, self._tagged_nodes, np.array(vias, np.int64)]))
        is_used = np.zeros(len(units), dtype=bool)
        is_used[rows[rows >= 0]] = True
        elements.locate_nodes(np.asarray(self._node_ids)[is_used], units[is_used] / UNITS_PER_DEGREE)

    def _take_nodes(self, group: Group, lonlat: Ints, counts: Bools) -> None:
        lon, lat = np.abs(lonlat.T)
        is_placed = counts & (lon <= 180 * UNITS_PER_DEGREE) & (lat <= 90 * UNITS_PER_DEGREE)
        self._node_ids.frombytes(group.ids[is_placed].tobytes())
        self._lonlat.frombytes(lonlat.astype(np.int32)[is_placed].tobytes())
        # Most tagged nodes are mere crossings and signals.
        matters = group.has_any(
            {*NODE_KEYS, *filter(may_hinder, group.strings[distinct(group.keys.values)])} - {"highway"}
        )
        matters |= np.append(np.isin(group.strings, _NODE_HIGHWAYS), False)[group.value_of("highway")]
        rows = np.flatnonzero(counts & matters)
        self._tagged_nodes.frombytes(group.ids[rows].tobytes())
        for node, tags in zip(group.ids[rows].tolist(), group.tags(rows), strict=True):
            self._elements.tag_node(node, tags)

    def _take_ways(self, group: Group, counts: Bools) -> None:
        is_highway = counts & (group.value_of("highway") >= 0) & ~group.has_any(OTHER_WAY_KEYS)
        rows, is_other = np.flatnonzero(is_highway), counts & ~is_highway
        names, numbers = (group.texts_of(key, rows) for key in ("name", "ref"))
        kinds = group.kinds(rows, describes_highway)
        self._elements.add_highways(group.ids[rows], *group.parts[0].of(rows), names, numbers, *kinds)

        rows = np.flatnonzero(is_other & group.has_any(_READ_WAY_KEYS))
        nodes = group.parts[0].of(rows)
        refs = array("q", nodes.values.tobytes())
        for row, way, part, tags in zip(
            rows.tolist(), group.ids[rows].tolist(), nodes.slices(), group.tags(rows), strict=True
        ):
            if not WAY_KEYS.isdisjoint(tags) or is_residential_land(tags) or read_scenery(tags):
                self._elements.add_way(way, refs[part], tags)
                is_other[row] = False
        rows = np.flatnonzero(is_other)
        self._other_ways.append((group.ids[rows], group.parts[0].of(rows), _buildings(group)[rows]))

    def _take_relations(self, group: Group, rows: Ints) -> None:
        refs, kinds, roles = (part.of(rows) for part in group.parts)
        columns = np.array(list("nwr"), dtype=object)[kinds.values], refs.values, group.strings[roles.values]
        for relation, part, tags in zip(
            group.ids[rows].tolist(), refs.slices(), group.tags(rows), strict=True
        ):
            if is_wanted(tags):
                members = list(map(Member, *(column[part].tolist() for column in columns)))
                self._elements.add_relation(relation, tags, members)


def _add_untagged(elements: Elements, ids: Ints, nodes: Lists, rows: Ints) -> None:
    nodes = nodes.of(rows)
    for way, part in zip(ids[rows].tolist(), nodes.slices(), strict=True):
        elements.add_way(way, nodes.values[part].tolist(), {})


def _buildings(group: Group) -> Floats:
    """A `Building` for each way, all NaN where nobody lives. A group has few distinct ones."""
    texts, size = [None, *group.strings.tolist()], (len(group.strings) + 1,) * 3
    values = [group.value_of(key) + 1 for key in ("building", "building:levels", "building:flats")]
    kinds, which = np.unique(np.ravel_multi_index(values, size), return_inverse=True)
    found = [
        building_of(*(texts[at] for at in row)) or _NO_BUILDING
        for row in np.transpose(np.unravel_index(kinds, size)).tolist()
    ]
    return np.asarray(np.array(found, dtype=float)[which])
