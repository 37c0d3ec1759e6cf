"""Quick answers about loaded roads, for a map that the user is pointing at."""

from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Geometries
from cruise_planner.network.network import Network
from cruise_planner.network.permissions import EDIT_REACH_M, road_near, same_source
from cruise_planner.network.request import NetworkRequest, Side
from cruise_planner.network.turns import HEADING_REACH_M, turn_name
from cruise_planner.parsing import Location
from cruise_planner.progress import Progress, Watcher
from cruise_planner.sources.directed import directed_road, other_way, road_of
from cruise_planner.sources.model import RoadMap, Scenery, road_class_names
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.demand.categories import key_place_kinds
from cruise_planner.transit.pointing import call_for, depot_spot, loop_snapper
from cruise_planner.transit.stops.names import is_name, name_call
from cruise_planner.transit.stops.stations import station_at, station_lanes
from cruise_planner.transit.study_area import StudyArea, road_fields
from cruise_planner.units import UnitSystem


@dataclass(frozen=True)
class DepotPick:
    location: Location
    distance_m: float
    name: str  # of its stop, its street or a place nearby
    is_street: bool


@dataclass(frozen=True)
class RoadPick:
    location: Location  # a point on the road, for `Edits`
    name: str
    is_open: bool
    line: list[Location]  # what closing or opening it affects


@dataclass(frozen=True)
class TurnPick:
    from_name: str
    to_name: str
    kind: str
    line: tuple[Location, ...]  # for `Edits.banned_turns`


@dataclass(frozen=True, eq=False)
class LoadedRoads:
    area: StudyArea

    @classmethod
    def of(cls, request: NetworkRequest, cache: Cache, progress: Progress) -> "LoadedRoads":
        """Of any request, only what says where a bus may drive is read."""
        area = StudyArea(NetworkRequest(**road_fields(request)), cache, progress)
        _ = area.network, area.pieces
        return cls(area)

    @property
    def road_map(self) -> RoadMap:
        return self.area.road_map

    @property
    def network(self) -> Network:
        return self.area.network

    @property
    def drive_on(self) -> Side:
        return self.network.driving_side.side

    @property
    def drive_on_is_assumed(self) -> bool:
        return self.network.driving_side.evidence == "none"

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.road_map.notes, *self.network.notes)

    def roads_layer(self) -> gpd.GeoDataFrame:
        """One-way roads are drawn in the direction of their traffic."""
        arrays = self.network.arrays
        forward, backward = arrays.column("forward"), arrays.column("backward")
        columns = {
            "name": arrays.column("name"),
            "road_class": road_class_names(arrays.column("road_class")),
            "open": self.network.permissions.open_roads & (forward | backward),
            "one_way": forward != backward,
        }
        return self.road_map.frame.layer(
            columns, np.where(forward, arrays.lines, shapely.reverse(arrays.lines))
        )

    def places_layer(self) -> gpd.GeoDataFrame:
        places = self.road_map.places.table
        points = shapely.point_on_surface(np.asarray(places.geometry.array))
        columns = places[["name", "category"]].assign(key_place=key_place_kinds(places))
        return self.road_map.frame.layer(columns, points)

    def scenery_layer(self, *kinds: Scenery) -> gpd.GeoDataFrame:
        rows = self.road_map.scenery[self.road_map.scenery["kind"].isin(kinds)]
        return self.road_map.frame.layer(rows[["name", "kind"]], rows.geometry)

    def snap_depot(
        self, location: Location, *, turn_at_depot: bool, max_snap_m: float, units: UnitSystem = "metric"
    ) -> DepotPick:
        road_map, network, click = self.road_map, self.network, self.road_map.frame.point(location)
        snap = loop_snapper(network, max_snap_m, can_turn=turn_at_depot)
        call = call_for(depot_spot(location, units), network, road_map, max_snap_m, snap)
        station, stops = station_at(road_map, click), road_map.stops.geometry
        # A station's lanes are opened only for a plan, so this network may not reach its stands.
        if station and len(station.stands) and station_lanes(road_map, station):
            gaps_m = stops.iloc[station.stands].distance(click)
            stand = int(station.stands[gaps_m.argmin()])
            at_stand = replace(call.snap, point=stops.iloc[stand].centroid, distance_m=gaps_m.min())
            call = replace(call, snap=at_stand, stop=stand)
        street = network.arrays.column("name")[call.snap.road]
        is_street = call.stop < 0 and station is None and is_name(street)
        name = street if is_street else name_call(call, network.arrays, road_map, self.area.pieces)
        return DepotPick(road_map.frame.location(call.snap.point), call.snap.distance_m, name, is_street)

    def road_at(self, location: Location) -> RoadPick | None:
        arrays, permissions, frame = self.network.arrays, self.network.permissions, self.road_map.frame
        road = road_near(arrays, frame.point(location))
        if road is None:
            return None
        is_open = bool(
            permissions.open_roads[road] and permissions.open_nodes[arrays.tail.reshape(-1, 2)[road]].all()
        )
        street = shapely.line_merge(shapely.multilinestrings(arrays.lines[same_source(arrays, road)]))
        line = street if not is_open and isinstance(street, shapely.LineString) else arrays.lines[road]
        middle = frame.location(arrays.lines[road].interpolate(0.5, normalized=True))
        return RoadPick(middle, arrays.column("name")[road], is_open, self._locations(line))

    def turns_at(self, location: Location) -> list[TurnPick]:
        network, arrays = self.network, self.network.arrays
        point = self.road_map.frame.point(location)
        roads = arrays.tree.query(point, "dwithin", EDIT_REACH_M)
        open_ends = arrays.tail.reshape(-1, 2)[network.permissions.open_roads].ravel()
        leaving = np.concatenate([directed_road(roads), directed_road(roads, backward=True)])
        leaving = leaving[np.bincount(open_ends, minlength=len(arrays.node_ids))[arrays.tail[leaving]] > 2]
        gaps_m = shapely.distance(shapely.points(arrays.xy_at(leaving, 0.0)), point)
        if not len(leaving) or gaps_m.min() > EDIT_REACH_M:
            return []
        turns = network.turns
        at_node = arrays.head[network.segment_road[turns.before]] == arrays.tail[leaving[gaps_m.argmin()]]
        turns = turns[at_node & ~network.is_copy[turns.before]]
        picks = []
        for before, after, kind in zip(
            *network.segment_road[[turns.before, turns.after]], turns.kind, strict=True
        ):
            arms = np.array([other_way(before), after, after])
            reach_m = np.minimum(arrays.length_m[road_of(arms)] / 2, HEADING_REACH_M) * [1, 0, 1]
            line = tuple(self._locations(shapely.points(arrays.xy_at(arms, reach_m))))
            from_name, to_name = arrays.column("name")[road_of(arms[:2])]
            picks.append(TurnPick(from_name, to_name, turn_name(kind, self.drive_on), line))
        return picks

    def _locations(self, geometry: shapely.Geometry | Geometries) -> list[Location]:
        frame = self.road_map.frame
        return [
            (x, y)
            for x, y in frame.restore_xy(shapely.get_coordinates(geometry), frame.location_crs).tolist()
        ]


def load(
    request: NetworkRequest, *, watcher: Watcher | None = None, cache: Cache | None = None
) -> LoadedRoads:
    """Read the roads and find their legal turns, to look at them before planning."""
    return LoadedRoads.of(request, cache or Cache(), Progress(watcher))
