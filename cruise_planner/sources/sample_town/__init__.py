"""An invented town of the size that the published method was tried on."""

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.parsing import Location
from cruise_planner.sources.directed import directed_road
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.model import (
    ROAD_DEFAULTS,
    Places,
    Restriction,
    RoadClass,
    RoadMap,
    Scenery,
    road_table,
    scenery_table,
)
from cruise_planner.sources.sample_town.destinations import (
    existing_stops,
    scatter_homes,
    scatter_places,
    street_names,
)
from cruise_planner.sources.sample_town.streets import Streets, add_side_streets, lay_main_roads, river

_ROADS, _JUNCTIONS, _PLACES = 531, 317, 10_000
_RESIDENTS = 150_000
_BANNED_TURNS = 6
_RIVER = "Silver River"
_CENTRE: Location = (-40.0, 35.0)  # open ocean, so that nobody takes it for a real town


def sample_town(seed: int = 0) -> RoadMap:
    """The seed decides the side streets and the places; the river and the main roads stay as they are."""
    rng = np.random.default_rng(seed)
    streets, blocks = lay_main_roads()
    add_side_streets(streets, blocks, street_names(rng), rng, roads=_ROADS, junctions=_JUNCTIONS)
    roads, water = _roads(streets), river()
    return RoadMap(
        Frame.centred_on(*_CENTRE),
        roads,
        restrictions=_banned_left_turns(streets),
        places=Places(scatter_places(roads, water, _PLACES, rng)),
        stops=existing_stops(roads, water),
        housing=scatter_homes(roads, water, _RESIDENTS, rng),
        scenery=scenery_table([water], [Scenery.WATER], [_RIVER]),
    )


def _roads(streets: Streets) -> gpd.GeoDataFrame:
    node = {junction: number for number, junction in enumerate(streets.junctions)}
    columns = {
        name: np.array([road.columns.get(name, default) for road in streets.lines])
        for name, default in ROAD_DEFAULTS.items()
    }
    columns["source_id"] = np.arange(len(streets.lines))
    from_node, to_node = np.array([[node[end] for end in road.ends] for road in streets.lines]).T
    return road_table(np.array(list(streets.lines.values())), from_node, to_node, **columns)


def _banned_left_turns(streets: Streets) -> tuple[Restriction, ...]:
    """No left turn off an arterial into a smaller street, at the crossroads nearest to the centre."""
    row = {road: number for number, road in enumerate(streets.lines)}
    bans = []
    for junction in sorted(
        streets.junctions, key=lambda spot: shapely.Point(spot).distance(shapely.Point(0, 0))
    ):
        roads, headings = streets.junctions[junction], np.array(streets.headings(junction))
        arterials = [i for i, road in enumerate(roads) if road.columns["road_class"] == RoadClass.ARTERIAL]
        if len(roads) != 4 or len(arterials) != 2:
            continue
        approach = roads[arterials[0]]
        left = roads[int(np.abs(np.angle(headings / (-1j * headings[arterials[0]]))).argmin())]
        leaves_backward = left.ends[0] != junction
        if left.columns.get("backward" if leaves_backward else "forward", True):
            arrival = directed_road(row[approach], approach.ends[0] == junction)
            bans.append(Restriction((arrival,), frozenset({directed_road(row[left], leaves_backward)})))
        if len(bans) == _BANNED_TURNS:
            break
    return tuple(bans)
