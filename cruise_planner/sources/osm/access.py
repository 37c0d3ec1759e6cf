"""Whether a bus, or a person on foot, may pass: access tags, size limits and barriers."""

import json
import math
from functools import lru_cache
from typing import NamedTuple

from cruise_planner.sources.model import Access, Size
from cruise_planner.sources.osm.values import (
    BUS_MODES,
    DIMENSIONS,
    WEIGHTS,
    Tags,
    names_size,
    size_limit,
    values_in_force,
    words,
)

DIRECTIONS = ("forward", "backward")
ACCESS_KEYS = (*BUS_MODES, "motor_vehicle", "vehicle", "access")
OPEN_VALUES = frozenset({"yes", "designated", "official", "permissive", "destination"})
OWNER_ONLY_VALUES = frozenset({"private", "permit", "delivery", "customers"})
CLOSED_VALUES = OWNER_ONLY_VALUES | {"no", "emergency", "military", "agricultural", "forestry"}
SIZE_KEYS = tuple(f"max{dimension}" for dimension in DIMENSIONS)
TURNING_PLACES = frozenset({"turning_circle", "turning_loop", "mini_roundabout"})

_GATES = {"gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam"}
# Any other barrier blocks. A kerb on a road's node belongs to the footway that crosses there.
_PASSABLE = {
    *("bus_trap", "sump_buster", "cattle_grid", "toll_booth", "border_control"),
    *("entrance", "sally_port", "arch", "kerb", "no"),
}
_NOT_FOR_WALKING = {"motorway", "motorway_link", "busway", "bus_guideway", "raceway", "via_ferrata"}
_NOT_THERE = {"construction", "proposed", "planned", "abandoned", "disused", "razed", "no"}
_CLOSED_TO_WALKERS = CLOSED_VALUES - {"customers", "agricultural", "forestry"}
_NO_LIMITS = (math.inf,) * len(SIZE_KEYS)


class Permission(NamedTuple):
    """The access tag that decides for a bus; an empty key where there is none."""

    key: str = ""
    value: str = ""

    @property
    def opens(self) -> bool:
        if self.value == "permit":  # a line's operator is who such permits are for
            return self.key.partition(":")[0] == "bus"
        listed = words(self.value)
        # access=bus is a common way to write "buses only".
        return bool(listed & {*OPEN_VALUES, *BUS_MODES}) and not listed & {"no", "private"}

    @property
    def closes(self) -> bool:
        return bool(self.key) and not self.opens

    @property
    def names_buses(self) -> bool:
        return self.key.partition(":")[0] in BUS_MODES and self.opens

    @property
    def unknown(self) -> list[str]:
        is_unknown = self.closes and not words(self.value) & CLOSED_VALUES
        return [f"{self.key}={self.value}"] if is_unknown else []


class NodeRules(NamedTuple):
    access: Access
    turning_place: bool
    limits: tuple[float, ...]
    unknown: tuple[str, ...]  # tags whose value could not be read, and which therefore block
    size_tags: str


def permission(tags: Tags, direction: str = "", size: Size | None = None) -> Permission:
    """The most specific access tag decides. A part-time ban is always on, a part-time permission never."""
    for mode in ACCESS_KEYS:
        for key in (f"{mode}:{direction}", mode) if direction else (mode,):
            full_time, part_time = values_in_force(tags, key, size)
            for value in part_time:
                if value in CLOSED_VALUES and Permission(key, value).closes:
                    return Permission(key, value)
            # psv=lane and psv=opposite_lane describe a lane, and neither grant nor forbid.
            if full_time and full_time != "lane" and not full_time.startswith("opposite"):
                return Permission(key, full_time)
    return Permission()


def size_tags(tags: Tags) -> str:
    """The tags as JSON, if their meaning depends on the vehicle in a way that plain limits cannot say."""
    depends = any(
        (key.endswith(":conditional") and names_size(value))
        or (key.startswith(SIZE_KEYS) and not set(DIRECTIONS).isdisjoint(key.split(":")))
        for key, value in tags.items()
    )
    return json.dumps(dict(tags), sort_keys=True) if depends else ""


def is_walkable(tags: Tags) -> bool:
    """For a way with a `highway` tag. With foot=use_sidepath, the street stands for the path beside it."""
    if tags["highway"] in _NOT_THERE:
        return False
    if foot := tags.get("foot"):
        return foot.lower() not in _CLOSED_TO_WALKERS
    is_for_motors = tags["highway"] in _NOT_FOR_WALKING or tags.get("motorroad") == "yes"
    return not is_for_motors and tags.get("access", "").lower() not in _CLOSED_TO_WALKERS


def size_limits(
    tags: Tags, direction: str = "", size: Size | None = None
) -> tuple[tuple[float, ...], list[str]]:
    """The limits that bind a bus, and the tags that could not be read."""
    if not any(key.startswith(SIZE_KEYS) for key in tags):
        return _NO_LIMITS, []
    limits, unknown = [], []
    for base, dimension in zip(SIZE_KEYS, DIMENSIONS, strict=True):
        signs = [base, "maxweightrating"] if base == "maxweight" else [base]
        stated = [
            limit
            for sign in signs
            for way in ([direction] if direction else DIRECTIONS)
            for limit in _signed_limits(tags, sign, way, size)
        ]
        if (physical := f"{base}:physical") in tags:
            stated.append((physical, tags[physical]))
        read = {tag: size_limit(tag[1], is_weight=dimension in WEIGHTS) for tag in stated}
        limits.append(min((limit for limit in read.values() if limit is not None), default=math.inf))
        unknown += ["=".join(tag) for tag, limit in read.items() if limit is None]
    return tuple(limits), unknown


def _signed_limits(tags: Tags, base: str, direction: str, size: Size | None) -> list[tuple[str, str]]:
    """The most specific full-time limit, and the part-time ones down to it."""
    stated = []
    for stem in (*(f"{base}:{mode}" for mode in BUS_MODES), base):
        for key in (f"{stem}:{direction}", stem):
            full_time, part_time = values_in_force(tags, key, size)
            stated += [(f"{key}:conditional", value) for value in part_time]
            if full_time:
                return [*stated, (key, full_time)]
    return stated


def read_node(tags: Tags, size: Size | None = None) -> NodeRules | None:
    """None for a node that neither hinders a bus nor lets it turn."""
    if tags.get("highway") not in TURNING_PLACES and not any(map(may_hinder, tags)):
        return None
    limits, unknown = size_limits(tags, size=size)
    access = Access.CLOSED if unknown else Access.OPEN
    if access is Access.OPEN and (barrier := tags.get("barrier", "").strip().lower()):
        allowed = permission(tags, size=size)
        if barrier == "bus_trap" and allowed.key not in BUS_MODES:
            allowed = Permission()  # its access tags are meant for the cars that it traps
        if barrier == "height_restrictor":  # whoever is allowed in must still fit under it
            passes = allowed.names_buses or any(key.startswith("maxheight") for key in tags)
        else:
            passes = allowed.opens or barrier in _PASSABLE
        if allowed.closes or not passes:
            access = Access.YARD if barrier in _GATES else Access.CLOSED
        unknown = allowed.unknown
    turning_place, by_size = tags.get("highway") in TURNING_PLACES, size_tags(tags)
    if access is Access.OPEN and not turning_place and limits == _NO_LIMITS and not by_size:
        return None
    return NodeRules(access, turning_place, limits, tuple(unknown), by_size)


@lru_cache(maxsize=4096)
def may_hinder(key: str) -> bool:
    return key == "barrier" or key.startswith(SIZE_KEYS) or key.endswith(":conditional")
