"""Whether a bus, or a person on foot, may pass: access tags, size limits and barriers."""

import math
from typing import NamedTuple

from cruise_planner.sources.model import Access
from cruise_planner.sources.osm.values import Tags, conditional_values, size_limit, words

BUS_MODES = ("bus", "psv")
ACCESS_KEYS = (*BUS_MODES, "motor_vehicle", "vehicle", "access")
OPEN_VALUES = frozenset({"yes", "designated", "official", "permissive", "destination"})
OWNER_ONLY_VALUES = frozenset({"private", "permit", "delivery", "customers"})
CLOSED_VALUES = OWNER_ONLY_VALUES | {"no", "emergency", "military", "agricultural", "forestry"}
SIZE_KEYS = ("maxlength", "maxwidth", "maxheight", "maxweight")  # in the order of model.SIZE_LIMITS
TURNING_PLACES = frozenset({"turning_circle", "turning_loop", "mini_roundabout"})

_GATES = {"gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam"}
# Any other barrier blocks. A kerb on a road's node belongs to the footway that crosses there.
_PASSABLE = {
    *("bus_trap", "sump_buster", "cattle_grid", "toll_booth", "border_control"),
    *("entrance", "height_restrictor", "sally_port", "arch", "kerb", "no"),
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
        listed = words(self.value)
        # access=bus is a common way to write "buses only".
        return bool(listed & {*OPEN_VALUES, *BUS_MODES}) and not listed & {"no", "private"}

    @property
    def closes(self) -> bool:
        return bool(self.key) and not self.opens

    @property
    def names_buses(self) -> bool:
        return self.key.partition(":")[0] in BUS_MODES and self.value in OPEN_VALUES

    @property
    def unknown(self) -> list[str]:
        is_unknown = self.closes and not words(self.value) & CLOSED_VALUES
        return [f"{self.key}={self.value}"] if is_unknown else []


class NodeRules(NamedTuple):
    access: Access
    turning_place: bool
    limits: tuple[float, ...]
    unknown: tuple[str, ...]  # tags whose value could not be read, and which therefore block


def permission(tags: Tags, direction: str = "") -> Permission:
    """The most specific access tag decides, and a part-time ban counts as always on."""
    for mode in ACCESS_KEYS:
        for key in (f"{mode}:{direction}", mode) if direction else (mode,):
            for value, _ in conditional_values(tags.get(f"{key}:conditional", "")):
                if value in CLOSED_VALUES:
                    return Permission(key, value)
            value = tags.get(key, "").strip().lower()
            # psv=opposite_lane describes a lane and grants nothing.
            if value and not value.startswith("opposite"):
                return Permission(key, value)
    return Permission()


def is_walkable(tags: Tags) -> bool:
    """For a way with a `highway` tag. With foot=use_sidepath, the street stands for the path beside it."""
    if tags["highway"] in _NOT_THERE:
        return False
    if foot := tags.get("foot"):
        return foot.lower() not in _CLOSED_TO_WALKERS
    is_for_motors = tags["highway"] in _NOT_FOR_WALKING or tags.get("motorroad") == "yes"
    return not is_for_motors and tags.get("access", "").lower() not in _CLOSED_TO_WALKERS


def size_limits(tags: Tags) -> tuple[tuple[float, ...], list[str]]:
    """The limits that bind a bus, and the tags that could not be read."""
    if not any(key.startswith(SIZE_KEYS) for key in tags):
        return _NO_LIMITS, []
    limits, unknown = [], []
    for base in SIZE_KEYS:
        is_weight = base == "maxweight"
        stated = _signed_limits(tags, base)
        if is_weight:
            stated += _signed_limits(tags, "maxweightrating")
        elif (physical := f"{base}:physical") in tags:
            stated.append((physical, tags[physical]))
        read = [(key, size_limit(value, is_weight=is_weight)) for key, value in stated]
        limits.append(min((limit for _, limit in read if limit is not None), default=math.inf))
        unknown += [f"{key}={tags[key]}" for key, limit in read if limit is None]
    return tuple(limits), unknown


def _signed_limits(tags: Tags, base: str) -> list[tuple[str, str]]:
    for mode in BUS_MODES:
        if (key := f"{base}:{mode}") in tags:
            return [(key, tags[key])]
    key = f"{base}:conditional"
    conditionals = conditional_values(tags.get(key, ""))
    if for_buses := [(key, value) for value, when in conditionals if words(when) & set(BUS_MODES)]:
        return for_buses
    plain = [(name, tags[name]) for name in (base, f"{base}:forward", f"{base}:backward") if name in tags]
    return plain + [(key, value) for value, _ in conditionals]


def read_node(tags: Tags) -> NodeRules | None:
    """None for a node that neither hinders a bus nor lets it turn."""
    limits, unknown = size_limits(tags)
    access = Access.CLOSED if unknown else Access.OPEN
    if access is Access.OPEN and (barrier := tags.get("barrier", "").strip().lower()):
        allowed = permission(tags)
        if barrier == "bus_trap" and allowed.key not in BUS_MODES:
            allowed = Permission()  # its access tags are meant for the cars that it traps
        if allowed.closes or not (allowed.opens or barrier in _PASSABLE):
            access = Access.YARD if barrier in _GATES else Access.CLOSED
        unknown = allowed.unknown
    turning_place = tags.get("highway") in TURNING_PLACES
    if access is Access.OPEN and not turning_place and limits == _NO_LIMITS:
        return None
    return NodeRules(access, turning_place, limits, tuple(unknown))
