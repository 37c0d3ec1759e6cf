"""What every source is read into. Geometries are in the frame's metres."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Geometries, Ints, expand_ranges
from cruise_planner.sources.frame import Frame, with_shapes

_STREET_STEP_M = 40.0


class RoadClass(IntEnum):
    EXPRESSWAY = 0
    ARTERIAL = 1
    SECONDARY = 2
    LOCAL = 3


def road_class_names(classes: Ints) -> np.ndarray:
    return np.array([road_class.name.lower() for road_class in RoadClass], dtype=object)[classes]


class Access(IntEnum):
    OPEN = 0
    YARD = 1  # a service road or a gate: open only as part of a depot with room to turn
    CLOSED = 2


SIZE_LIMITS = ("max_length_m", "max_width_m", "max_height_m", "max_weight_t", "max_axle_load_t")
Size = tuple[float, ...]  # of a vehicle, in the same order

# A road runs from one node to the next and meets other roads only there. Closed roads are kept, so that
# the user can open them. Forward is the direction of the geometry.
ROAD_DEFAULTS: dict[str, Any] = {
    "source_id": -1,  # the OSM way or the layer's row
    "name": "",
    "road_class": int(RoadClass.LOCAL),
    "access": int(Access.OPEN),
    "private": False,  # a service road that its tags keep for its owner
    "forward": True,
    "backward": True,
    "roundabout": False,
    "slip_road": False,
    "boardable": True,  # false on motorways and in tunnels
    "on_bus_line": False,  # a mapped bus line uses it today
    "speed_limit_kmh": np.nan,
    "lanes_forward": 1.0,
    "lanes_backward": 1.0,
    "bus_lane_forward": False,
    "bus_lane_backward": False,
    **dict.fromkeys(SIZE_LIMITS, np.inf),
    "size_tags": "",  # OSM tags as JSON, where they must be read again for each vehicle
}

NODE_DEFAULTS: dict[str, Any] = {
    "access": int(Access.OPEN),
    "turning_place": False,
    **dict.fromkeys(SIZE_LIMITS, np.inf),
    "size_tags": "",
}

# `weight` is NaN where the category is to decide.
PLACE_DEFAULTS: dict[str, Any] = {"name": "", "category": "", "weight": np.nan}


def road_table(lines: Geometries, from_node: Any, to_node: Any, **columns: Any) -> gpd.GeoDataFrame:
    """Nodes are any integers; lines that share one end on exactly the same coordinates."""
    return with_shapes({"from_node": from_node, "to_node": to_node} | ROAD_DEFAULTS | columns, lines)


def node_table(nodes: Any = (), **columns: Any) -> pd.DataFrame:
    """Only the nodes with a barrier, a size limit or room to turn."""
    return pd.DataFrame(NODE_DEFAULTS | columns, index=np.asarray(nodes, dtype=np.int64))


def place_table(geometries: Any = (), **columns: Any) -> gpd.GeoDataFrame:
    """One row per place, be it a point, several points or an area."""
    return with_shapes(PLACE_DEFAULTS | columns, geometries)


class Scenery(StrEnum):
    WATER = "water"  # an area
    RIVER = "river"
    SHORE = "shore"
    RAILWAY = "railway"
    DISTRICT = "district"  # a point


def scenery_table(geometries: Any = (), kinds: Any = (), names: Any = ()) -> gpd.GeoDataFrame:
    """What is only there to be seen on a map."""
    columns = {"kind": [str(kind) for kind in kinds], "name": names}
    return with_shapes({key: np.array(texts, dtype=object) for key, texts in columns.items()}, geometries)


@dataclass(frozen=True)
class Restriction:
    """After driving `approach`, a bus must not take any of `exits`, or with `only` must take one of them.

    Both hold directed roads: twice the road's row, plus 1 when it is driven backward. `approach` is the
    last road before the junction, followed by the via roads, if any.
    """

    approach: tuple[int, ...]
    exits: frozenset[int]
    only: bool = False
    condition: str = ""  # in OSM's words, where the rule is for vehicles of some size


class ProblemKind(StrEnum):
    NEAR_MISS = "near_miss"
    CROSSING = "crossing"
    ONE_WAY_TRAP = "one_way_trap"
    ISLAND = "island"
    UNKNOWN_CODE = "unknown_code"
    BROKEN_RESTRICTION = "broken_restriction"
    CLOSED_BUS_ROAD = "closed_bus_road"


@dataclass(frozen=True)
class Problem:
    """A spot in the data that a planner should look at."""

    kind: ProblemKind
    point: shapely.Point
    detail: str


@dataclass(frozen=True, eq=False)
class Places:
    table: gpd.GeoDataFrame = field(default_factory=place_table)
    notes: tuple[str, ...] = ()  # what was skipped, joined or assumed, as sentences for the user
    credit: str = ""


@dataclass(frozen=True, eq=False)
class Walkways:
    """Footways and the streets that people may walk along, as straight pieces between nodes."""

    xy: Floats  # of each node
    ends: Ints  # the two nodes of each piece


@dataclass(frozen=True, eq=False)
class Housing:
    """What a map shows of where people live. Any part may be empty."""

    street_xy: Floats  # points along residential streets
    street_m: Floats  # the length that each stands for
    building_xy: Floats
    residents: Floats  # of each building
    land: Geometries  # residential


def points_along(start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """On straight lines, each with the length that it stands for."""
    length_m = np.hypot(*(end - start).T)
    count = np.ceil(length_m / _STREET_STEP_M).astype(np.intp)
    line, at = expand_ranges(np.zeros_like(count), count)
    share = (at + 0.5) / count[line]
    return start[line] + (end - start)[line] * share[:, None], length_m[line] / count[line]


@dataclass(frozen=True, eq=False)
class People:
    """Residents or jobs, at points or spread over shapes."""

    shapes: Geometries
    counts: Floats  # each above 0
    has_head_count: bool  # else the counts only say where there are more and where fewer
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class RoadMap:
    frame: Frame
    roads: gpd.GeoDataFrame
    nodes: pd.DataFrame = field(default_factory=node_table)
    restrictions: tuple[Restriction, ...] = ()
    places: Places = field(default_factory=Places)  # the destinations that the same file holds
    stops: gpd.GeoDataFrame = field(default_factory=place_table)  # existing bus stops
    notes: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    credit: str = ""
    walkways: Walkways | None = None  # None where only the roads are known
    housing: Housing | None = None  # likewise
    scenery: gpd.GeoDataFrame = field(default_factory=scenery_table)

    @property
    def cached_as(self) -> gpd.GeoDataFrame:
        """To a `Cache` it is the same map, with or without a feed's stops."""
        return self.roads
