"""What the tags of a way mean for a bus."""

import json
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cruise_planner.sources.model import SIZE_LIMITS, Access, RoadClass, RoadMap, Size
from cruise_planner.sources.osm.access import (
    ACCESS_KEYS,
    DIRECTIONS,
    OWNER_ONLY_VALUES,
    SIZE_KEYS,
    NodeRules,
    Permission,
    permission,
    read_node,
    size_limits,
    size_tags,
)
from cruise_planner.sources.osm.values import BUS_MODES, Holds, Tags, count, holds, speed_kmh, values_in_force

_CLASSES = {
    "motorway": RoadClass.EXPRESSWAY,
    "trunk": RoadClass.EXPRESSWAY,
    "primary": RoadClass.ARTERIAL,
    "secondary": RoadClass.SECONDARY,
    "tertiary": RoadClass.SECONDARY,
}
_OPEN_KINDS = {*_CLASSES, *(f"{kind}_link" for kind in _CLASSES), "unclassified", "residential", "busway"}
# Closed unless buses are named, but wide enough that a planner may open them.
_CLOSED_KINDS = {"service", "living_street", "pedestrian", "track", "road", "bus_guideway"}
# On these, bus=yes does not say that a bus can drive there today.
_NEVER_KINDS = {
    *("construction", "proposed", "platform", "steps"),
    *("planned", "abandoned", "disused", "razed", "no", "bus_stop", "elevator", "services", "rest_area"),
}
_TOO_ROUGH = {"horrible", "very_horrible", "impassable"}
_ONE_WAY = {
    **dict.fromkeys(("yes", "true", "1"), (True, False)),
    **dict.fromkeys(("-1", "reverse"), (False, True)),
    **dict.fromkeys(("no", "false", "0", "alternating"), (True, True)),
}
_BUSWAY_KEYS = ("busway", "busway:both", "busway:left", "busway:right")
_KEY_STEMS = {
    *ACCESS_KEYS,
    *SIZE_KEYS,
    *("maxweightrating", "maxspeed", "highway", "area", "public_transport", "junction"),
    *("oneway", "lanes", "busway", "tunnel", "motorroad", "smoothness", "4wd_only"),
}


class RoadRules(NamedTuple):
    """Up to `limits`, the fields are columns of the road table."""

    road_class: int
    access: int
    private: bool
    forward: bool
    backward: bool
    roundabout: bool
    slip_road: bool
    boardable: bool
    speed_limit_kmh: float
    lanes_forward: float
    lanes_backward: float
    bus_lane_forward: bool
    bus_lane_backward: bool
    size_tags: str
    limits: tuple[float, ...]
    unknown: tuple[str, ...]  # tags whose value could not be read, and which therefore close the road


def read_road(tags: Tags, size: Size | None = None) -> RoadRules | None:
    """None for a way that no bus could use. A city has few distinct sets of the tags that matter."""
    return _read(tuple(compress(tags.items(), map(matters_to_buses, tags))), size)


@lru_cache(maxsize=4096)
def matters_to_buses(key: str) -> bool:
    return key.partition(":")[0] in _KEY_STEMS


@lru_cache(maxsize=16384)
def _read(pairs: tuple[tuple[str, str], ...], size: Size | None) -> RoadRules | None:
    tags = {key: value.strip().lower() for key, value in pairs}
    kind = tags["highway"]
    if kind in _NEVER_KINDS or tags.get("public_transport") == "platform":
        return None
    allowed = [permission(tags, direction, size) for direction in DIRECTIONS]
    is_street = (kind in _OPEN_KINDS or kind in _CLOSED_KINDS) and tags.get("area") != "yes"
    if not (is_street or size or any(way.names_buses for way in allowed)):
        return None

    roundabout = tags.get("junction") in {"roundabout", "circular"}
    oneway = values_in_force(tags, "oneway", size)[0] or ("yes" if roundabout or kind == "motorway" else "no")
    traffic = _ONE_WAY.get(oneway, (True, True))
    directions, (oneway_key, bus_oneway) = _directions(tags, oneway, size)
    is_usable = bus_oneway in _ONE_WAY and tags.get("smoothness") not in _TOO_ROUGH
    is_usable &= tags.get("4wd_only") != "yes"

    accesses, limits, unknown = [], [], []
    for direction, way, runs in zip(DIRECTIONS, allowed, directions, strict=True):
        own_limits, unread = size_limits(tags, direction, size)
        fits = size is None or all(map(operator.le, size, own_limits))
        is_passable = runs and is_usable and fits and not unread and (is_street or way.names_buses)
        accesses.append(_access(kind, way) if is_passable else Access.CLOSED)
        if runs or not any(directions):
            limits.append(own_limits)
            unknown += [*way.unknown, *unread]
    if bus_oneway not in _ONE_WAY and bus_oneway != "reversible":
        unknown.append(f"{oneway_key}={bus_oneway}")
    # A closed road keeps its directions, for the planner who opens it.
    access = min(accesses)
    forward, backward = (runs and own is access for runs, own in zip(directions, accesses, strict=True))

    bus_lanes = _bus_lanes(tags, traffic)
    parent = kind.removesuffix("_link")
    in_tunnel = tags.get("tunnel", "no") not in {"no", "building_passage"}
    speeds = ";".join(tags.get(key, "") for key in ("maxspeed", "maxspeed:forward", "maxspeed:backward"))
    return RoadRules(
        int(_CLASSES.get(parent, RoadClass.LOCAL)),
        int(access),
        access is Access.YARD and any(way.closes for way in allowed),
        forward,
        backward,
        roundabout,
        parent != kind,
        not (parent == "motorway" or tags.get("motorroad") == "yes" or in_tunnel),
        speed_kmh(tags.get("maxspeed:bus", speeds)),
        *_lanes(tags, traffic),
        forward and (bus_lanes[0] or kind == "busway"),
        backward and (bus_lanes[1] or kind == "busway"),
        size_tags(tags),
        tuple(map(max, zip(*limits, strict=True))),
        tuple(dict.fromkeys(unknown)),
    )


def _access(kind: str, allowed: Permission) -> Access:
    if allowed.names_buses or (kind in _OPEN_KINDS and not allowed.closes):
        return Access.OPEN
    if kind == "service" and (not allowed.closes or allowed.value in OWNER_ONLY_VALUES):
        return Access.YARD
    return Access.CLOSED


def _directions(tags: Tags, oneway: str, size: Size | None) -> tuple[tuple[bool, bool], tuple[str, str]]:
    """Whether a bus may run forward and backward, and the one-way tag that this starts from."""
    for_buses: list[str] = []
    for key in ("oneway:bus", "oneway:psv"):
        full_time, part_time = values_in_force(tags, key, size)
        for_buses += part_time
        if full_time:
            return _left_open([full_time, *for_buses]), (key, full_time)
    for_all = [oneway]
    for key in ("oneway", "oneway:motor_vehicle", "oneway:vehicle"):
        full_time, part_time = values_in_force(tags, key, size)
        for_all += [full_time, *part_time]
    forward, backward = (
        own and (general or _has_contraflow(tags, direction))
        for direction, own, general in zip(
            DIRECTIONS, _left_open(for_buses), _left_open(for_all), strict=True
        )
    )
    return (forward, backward), ("oneway", oneway)


def _left_open(one_way_values: list[str]) -> tuple[bool, bool]:
    rules = [_ONE_WAY.get(value, (True, True)) for value in one_way_values]
    return all(rule[0] for rule in rules), all(rule[1] for rule in rules)


def _has_contraflow(tags: Tags, direction: str) -> bool:
    is_named = any(tags.get(f"{mode}:{direction}") in {"yes", "designated"} for mode in BUS_MODES)
    return is_named or _has_opposite_lane(tags) or _bus_lane_count(tags, f":{direction}") > 0


def _has_opposite_lane(tags: Tags) -> bool:
    return any(tags.get(key, "").startswith("opposite") for key in (*_BUSWAY_KEYS, *BUS_MODES))


def _bus_lane_count(tags: Tags, suffix: str) -> float:
    counts = [count(tags.get(f"lanes:{mode}{suffix}", "")) or 0.0 for mode in BUS_MODES]
    listed = [tags.get(f"{mode}:lanes{suffix}", "").split("|").count("designated") for mode in BUS_MODES]
    marked = any(tags.get(mode + suffix) == "lane" for mode in BUS_MODES)
    return max(*counts, *listed, marked)


def _bus_lanes(tags: Tags, traffic: tuple[bool, bool]) -> tuple[bool, bool]:
    forward, backward = _bus_lane_count(tags, ":forward"), _bus_lane_count(tags, ":backward")
    sides = {key for key in _BUSWAY_KEYS if tags.get(key) == "lane"}
    if all(traffic) and len(sides) == 1 and sides < {"busway:left", "busway:right"}:
        # Which direction one side serves depends on the driving side; most of the world keeps right.
        forward, backward = forward + ("busway:right" in sides), backward + ("busway:left" in sides)
        sides = set()
    with_traffic = bool(sides) or _bus_lane_count(tags, "") > forward + backward
    against_traffic = _has_opposite_lane(tags)
    return (
        forward > 0 or (with_traffic if traffic[0] else against_traffic),
        backward > 0 or (with_traffic if traffic[1] else against_traffic),
    )


def _lanes(tags: Tags, traffic: tuple[bool, bool]) -> tuple[float, float]:
    total, forward, backward, shared = (
        count(tags.get(f"lanes{suffix}", "")) or 0.0 for suffix in ("", ":forward", ":backward", ":both_ways")
    )
    rest = total - shared - forward - backward
    unstated = (traffic[0] and not forward, traffic[1] and not backward)
    each = rest / max(sum(unstated), 1)
    return max(each if unstated[0] else forward, 1.0), max(each if unstated[1] else backward, 1.0)


def for_vehicle(road_map: RoadMap, size: Size) -> RoadMap:
    """Applies the rules that can only be read once the vehicle is known, such as "no @ (weight>7.5)"."""
    return replace(
        road_map,
        roads=_read_again(road_map.roads, read_road, size),
        nodes=_read_again(road_map.nodes, read_node, size),
        restrictions=tuple(
            rule
            for rule in road_map.restrictions
            if not rule.condition or holds(rule.condition, size) is not Holds.NEVER
        ),
    )


def _read_again(table: pd.DataFrame, read: Callable[[Tags, Size | None], Any], size: Size) -> Any:
    """Only what the size changes is written, as a layer's own fields may have set the rest."""
    size_tags = table["size_tags"].to_numpy()
    rows = np.flatnonzero(size_tags != "")
    changed: dict[str, np.ndarray] = {}
    for text, group in pd.Series(rows).groupby(size_tags[rows]):
        general, own = (rule_columns(read(json.loads(str(text)), known)) for known in (None, size))
        for name in own.keys() & table.columns:
            if own[name] != general[name] and pd.notna(own[name]):
                if name not in changed:
                    changed[name] = table[name].to_numpy(copy=True)
                changed[name][group.to_numpy()] = own[name]
    return table.assign(**changed) if changed else table


def rule_columns(rules: RoadRules | NodeRules | None) -> dict[str, Any]:
    return rules._asdict() | dict(zip(SIZE_LIMITS, rules.limits, strict=True)) if rules else {}
