"""Restriction relations resolved to directed roads."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.directed import directed_road, is_backward, other_way, road_of
from cruise_planner.sources.model import Restriction
from cruise_planner.sources.osm.access import ACCESS_KEYS
from cruise_planner.sources.osm.elements import Elements, Relation, Shapes
from cruise_planner.sources.osm.values import (
    BUS_MODES,
    Holds,
    Tags,
    conditional_values,
    has_passed,
    holds,
    words,
)

_KEYS = (
    "restriction:bus",
    "restriction:psv",
    "restriction",
    "restriction:motor_vehicle",
    "restriction:vehicle",
)
_NOT_BANS = {"none", "no", "give_way", "stop"}
_TURN_DEGREES = {"only_straight_on": 0, "only_left_turn": 90, "only_right_turn": -90, "only_u_turn": 180}
_MAX_CHAIN_STEPS = 10_000


class _BrokenError(Exception):
    """Says why a relation cannot be applied."""


def resolve_restrictions(
    elements: Elements, shapes: Shapes, roads: gpd.GeoDataFrame, progress: Progress
) -> tuple[tuple[Restriction, ...], dict[int, str]]:
    """The restrictions, and the reason for each relation that is broken."""
    members = {
        m.ref for relation in elements.restrictions.values() for m in relation.members if m.kind == "w"
    }
    resolver = _Resolver(shapes, roads, list(members))
    restrictions: list[Restriction] = []
    broken = {}
    for relation_id, relation in sorted(elements.restrictions.items()):
        progress.check()
        try:
            for kind, condition in _kinds(relation.tags):
                rules = resolver.resolve(relation, kind)
                restrictions += [replace(rule, condition=condition) for rule in rules]
        except _BrokenError as error:
            broken[relation_id] = str(error)
    restrictions += _overlap_reversals(elements, roads)
    return tuple(dict.fromkeys(restrictions)), broken


def _overlap_reversals(elements: Elements, roads: gpd.GeoDataFrame) -> Iterator[Restriction]:
    """Where a street is drawn twice, going back along its double is still reversing in the street."""
    ends = roads[["from_node", "to_node"]].to_numpy()
    straight = np.flatnonzero(shapely.get_num_coordinates(roads.geometry.to_numpy()) == 2)
    pairs = pd.DataFrame(np.sort(ends[straight], axis=1))
    between = defaultdict(list)
    for row in straight[pairs.duplicated(keep=False)].tolist():
        start, end = ends[row].tolist()
        between[start, end].append(directed_road(row))
        between[end, start].append(directed_road(row, backward=True))
    for (start, end), approaches in between.items():
        if not (end in elements.node_rules and elements.node_rules[end].turning_place):
            for road in approaches:
                yield Restriction((road,), frozenset(between[end, start]) - {other_way(road)})


def _kinds(tags: Tags) -> list[tuple[str, str]]:
    """What binds a bus: the most specific full-time rule, and the part-time ones down to it.

    Each comes with its condition, if that depends on the vehicle's size.
    """
    if words(tags.get("except", "")) & set(BUS_MODES) or has_passed(tags.get("date_off", "").lower()):
        return []
    if tags.get("type") == "restriction" and not any(key.startswith("restriction") for key in tags):
        raise _BrokenError(tr("it does not say what is banned"))
    is_for_others = tags.get("type", "").partition(":")[2] not in ("", "conditional", *ACCESS_KEYS)
    stated: list[tuple[str, str]] = []
    for key in _KEYS[: len(BUS_MODES)] if is_for_others else _KEYS:
        stated += conditional_values(tags.get(f"{key}:conditional", ""))
        if key in tags:
            stated += conditional_values(tags[key]) or [(tags[key].lower().split(";")[0].strip(), "")]
            break
    kinds = set()
    for kind, condition in stated:
        extent = holds(condition, None) if condition else Holds.ALWAYS
        if extent is not Holds.NEVER and kind not in _NOT_BANS and not kind.endswith("_on_red"):
            kinds.add((kind, condition if extent is Holds.BY_SIZE else ""))
    return sorted(kinds)


class _Resolver:
    def __init__(self, shapes: Shapes, roads: gpd.GeoDataFrame, members: list[int]) -> None:
        self._nodes: dict[int, set[int]] = {way: set() for way in members}
        for row, node in zip(*(column.tolist() for column in shapes.nodes(members)), strict=True):
            self._nodes[members[row]].add(node)
        self._ways = roads["source_id"].to_numpy()
        self._lines = roads.geometry.to_numpy()
        # Indexed by directed road.
        self._tails = roads[["from_node", "to_node"]].to_numpy().ravel()
        self._drivable = roads[["forward", "backward"]].to_numpy().ravel()

    def resolve(self, relation: Relation, kind: str) -> list[Restriction]:
        if not kind.startswith(("no_", "only_")):
            raise _BrokenError(tr("its kind, {kind}, is unknown").format(kind=kind))
        sources, targets = relation.refs("w", "from"), relation.refs("w", "to")
        via_nodes, via_ways = relation.refs("n", "via"), relation.refs("w", "via")
        if not sources or not targets or not (via_nodes or via_ways):
            raise _BrokenError(tr("it lacks a from, via or to member"))
        only = kind.startswith("only_")
        if len(via_nodes) + bool(via_ways) > 1 or (only and len(targets) > 1):
            raise _BrokenError(tr("it has too many members"))

        via = set(via_nodes).union(*map(self._nodes_of, via_ways))
        if not all(map(self._nodes_of, via_ways)):
            raise _BrokenError(tr("one of its ways is not in the file"))
        sources, targets = self._touching(sources, via), self._touching(targets, via)
        if via_ways:
            return self._via_ways(sources, via_ways, targets, only)
        found = (
            self._via_node(other_way(road), targets, kind)
            for road in self._leaving(sources, via_nodes[0])
            if self._drivable[other_way(road)]
        )
        return [restriction for restriction in found if restriction.exits or only]

    def _nodes_of(self, way: int) -> set[int]:
        return self._nodes[way]

    def _touching(self, ways: list[int], via: set[int]) -> list[int]:
        """One sound member among several keeps its ban."""
        nodes = [self._nodes_of(way) for way in ways]
        if touching := [way for way, own in zip(ways, nodes, strict=True) if own & via]:
            return touching
        if all(nodes):
            raise _BrokenError(tr("its members do not meet"))
        raise _BrokenError(tr("one of its ways is not in the file"))

    def _directed(self, ways: list[int]) -> Iterator[int]:
        for way in ways:
            yield from range(2 * self._ways.searchsorted(way), 2 * self._ways.searchsorted(way, "right"))

    def _leaving(self, ways: list[int], node: int) -> list[int]:
        return [road for road in self._directed(ways) if self._tails[road] == node]

    def _via_node(self, approach: int, targets: list[int], kind: str) -> Restriction:
        """A way that passes through the node is bound on both sides of it, as nothing says which is meant."""
        only = kind.startswith("only_")
        reversal = other_way(approach)
        exits = self._leaving(targets, self._tails[reversal])
        if targets == [self._ways[road_of(approach)]]:
            if kind.endswith("_u_turn"):
                exits = [reversal]
            elif only:
                exits.remove(reversal)
                if not exits:
                    raise _BrokenError(tr("it leads from a way back onto the same way"))
        if only and kind in _TURN_DEGREES and len(drivable := [e for e in exits if self._drivable[e]]) > 1:
            # The members leave two exits, of which the sign allows one.
            wanted = self._heading(reversal) + math.pi + math.radians(_TURN_DEGREES[kind])
            exits = [max(drivable, key=lambda road: math.cos(self._heading(road) - wanted))]
        return Restriction((approach,), frozenset(exits), only)

    def _heading(self, road: int) -> float:
        xy = shapely.get_coordinates(self._lines[road_of(road)])
        dx, dy = xy[-2] - xy[-1] if is_backward(road) else xy[1] - xy[0]
        return math.atan2(dy, dx)

    def _via_ways(
        self, sources: list[int], via: list[int], targets: list[int], only: bool
    ) -> list[Restriction]:
        if not all(any(True for _ in self._directed([way])) for way in via):
            return []  # no bus gets through
        chains = list(self._chains(sources, via, targets))
        if not chains and [*self._directed(sources)] and [*self._directed(targets)]:
            raise _BrokenError(tr("its members do not meet"))
        exits: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for chain in [chain for chain in chains if self._drivable[list(chain)].all()] or chains:
            # A mandatory route binds at every junction along it; a ban only at the last.
            for length in range(1 if only else len(chain) - 1, len(chain)):
                exits[chain[:length]].add(chain[length])
        return [Restriction(approach, frozenset(roads), only) for approach, roads in sorted(exits.items())]

    def _chains(self, sources: list[int], via: list[int], targets: list[int]) -> Iterator[tuple[int, ...]]:
        """Every drive from a source along all the via ways, listed in any order, onto a target."""
        onward = defaultdict(list)
        for road in self._directed(via):
            onward[self._tails[road]].append(road)
        pending: list[tuple[int, ...]] = [
            (r,) for r in self._directed(sources) if self._tails[other_way(r)] in onward
        ]
        for _ in range(_MAX_CHAIN_STEPS):
            if not pending:
                return
            chain = pending.pop()
            node = self._tails[other_way(chain[-1])]
            if len({self._ways[road_of(road)] for road in chain[1:]}) == len(via):
                yield from (
                    (*chain, road) for road in self._leaving(targets, node) if road != other_way(chain[-1])
                )
            pending += [
                (*chain, road) for road in onward[node] if road not in chain and other_way(road) not in chain
            ]
        raise _BrokenError(tr("its via ways do not form one line"))
