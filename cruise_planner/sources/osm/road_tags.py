"""What the tags of a way mean for a bus."""

from functools import lru_cache
from typing import NamedTuple

from cruise_planner.sources.model import Access, RoadClass
from cruise_planner.sources.osm.access import (
    ACCESS_KEYS,
    BUS_MODES,
    OWNER_ONLY_VALUES,
    SIZE_KEYS,
    Permission,
    permission,
    size_limits,
)
from cruise_planner.sources.osm.values import Tags, conditional_values, count, speed_kmh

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
    *("oneway", "lanes", "busway", "tunnel", "motorroad"),
}


class RoadRules(NamedTuple):
    """Up to `limits`, the fields are columns of the road table."""

    road_class: int
    access: int
    forward: bool
    backward: bool
    roundabout: bool
    boardable: bool
    speed_limit_kmh: float
    lanes_forward: float
    lanes_backward: float
    bus_lane_forward: bool
    bus_lane_backward: bool
    limits: tuple[float, ...]
    unknown: tuple[str, ...]  # tags whose value could not be read, and which therefore close the road


def read_road(tags: Tags) -> RoadRules | None:
    """None for a way that no bus could use. A city has few distinct sets of the tags that matter."""
    return _read(tuple([tag for tag in tags.items() if _matters(tag[0])]))


@lru_cache(maxsize=4096)
def _matters(key: str) -> bool:
    return key.partition(":")[0] in _KEY_STEMS


@lru_cache(maxsize=16384)
def _read(pairs: tuple[tuple[str, str], ...]) -> RoadRules | None:
    tags = {key: value.strip().lower() for key, value in pairs}
    kind = tags["highway"]
    allowed = permission(tags)
    if kind in _NEVER_KINDS or tags.get("public_transport") == "platform":
        return None
    is_street = (kind in _OPEN_KINDS or kind in _CLOSED_KINDS) and tags.get("area") != "yes"
    if not is_street and not allowed.names_buses:
        return None

    roundabout = tags.get("junction") in {"roundabout", "circular"}
    oneway = tags.get("oneway") or ("yes" if roundabout or kind == "motorway" else "no")
    traffic = _ONE_WAY.get(oneway, (True, True))
    bus_key = next((key for key in ("oneway:bus", "oneway:psv") if tags.get(key)), None)
    bus_oneway = tags[bus_key] if bus_key else oneway
    forward, backward = _ONE_WAY.get(bus_oneway, (True, True))
    if not bus_key:
        forward, backward = _directions(tags, traffic)
    if not allowed.closes:
        forward &= not permission(tags, "forward").closes
        backward &= not permission(tags, "backward").closes

    limits, unknown = size_limits(tags)
    if bus_oneway not in _ONE_WAY and bus_oneway != "reversible":
        unknown.append(f"{bus_key or 'oneway'}={bus_oneway}")
    is_usable = not unknown and bus_oneway in _ONE_WAY and (forward or backward)
    bus_lanes = _bus_lanes(tags, traffic)
    parent = kind.removesuffix("_link")
    in_tunnel = tags.get("tunnel", "no") not in {"no", "building_passage"}
    speeds = ";".join(tags.get(key, "") for key in ("maxspeed", "maxspeed:forward", "maxspeed:backward"))
    return RoadRules(
        int(_CLASSES.get(parent, RoadClass.LOCAL)),
        int(_access(kind, allowed) if is_usable else Access.CLOSED),
        forward,
        backward,
        roundabout,
        not (parent == "motorway" or tags.get("motorroad") == "yes" or in_tunnel),
        speed_kmh(tags.get("maxspeed:bus", speeds)),
        *_lanes(tags, traffic),
        forward and (bus_lanes[0] or kind == "busway"),
        backward and (bus_lanes[1] or kind == "busway"),
        limits,
        (*allowed.unknown, *unknown),
    )


def _access(kind: str, allowed: Permission) -> Access:
    if allowed.names_buses or (kind in _OPEN_KINDS and not allowed.closes):
        return Access.OPEN
    if kind == "service" and (not allowed.closes or allowed.value in OWNER_ONLY_VALUES):
        return Access.YARD
    return Access.CLOSED


def _directions(tags: Tags, traffic: tuple[bool, bool]) -> tuple[bool, bool]:
    """The directions of general traffic, narrowed by part-time rules and widened by contraflow lanes."""
    if _has_opposite_busway(tags):
        return True, True
    forward, backward = traffic
    further = [value for value, _ in conditional_values(tags.get("oneway:conditional", ""))]
    for value in (*further, tags.get("oneway:motor_vehicle", ""), tags.get("oneway:vehicle", "")):
        also = _ONE_WAY.get(value, (True, True))
        forward, backward = forward and also[0], backward and also[1]
    named_backward = any(tags.get(f"{mode}:backward") in {"yes", "designated"} for mode in BUS_MODES)
    return forward, backward or named_backward or _bus_lane_count(tags, ":backward") > 0


def _has_opposite_busway(tags: Tags) -> bool:
    return any(tags.get(key, "").startswith("opposite") for key in _BUSWAY_KEYS)


def _bus_lane_count(tags: Tags, suffix: str) -> float:
    counts = [count(tags.get(f"lanes:{mode}{suffix}", "")) or 0.0 for mode in BUS_MODES]
    listed = [tags.get(f"{mode}:lanes{suffix}", "").split("|").count("designated") for mode in BUS_MODES]
    return max(*counts, *listed)


def _bus_lanes(tags: Tags, traffic: tuple[bool, bool]) -> tuple[bool, bool]:
    forward, backward = _bus_lane_count(tags, ":forward"), _bus_lane_count(tags, ":backward")
    sides = {key for key in _BUSWAY_KEYS if tags.get(key) == "lane"}
    if all(traffic) and len(sides) == 1 and sides < {"busway:left", "busway:right"}:
        # Which direction one side serves depends on the driving side; most of the world keeps right.
        forward, backward = forward + ("busway:right" in sides), backward + ("busway:left" in sides)
        sides = set()
    with_traffic = bool(sides) or _bus_lane_count(tags, "") > forward + backward
    against_traffic = _has_opposite_busway(tags)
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
