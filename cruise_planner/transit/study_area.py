"""A town as lines are planned and judged in it. Each part is read once, when it is first needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from cruise_planner.arrays import Floats, Geometries
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import Network, build_network
from cruise_planner.network.permissions import EDIT_REACH_M
from cruise_planner.network.request import NetworkRequest, Side
from cruise_planner.network.snapping import Position
from cruise_planner.network.walking import WalkingNetwork
from cruise_planner.parsing import Location
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.router import Router
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.homes import estimate_homes, read_people
from cruise_planner.sources.model import Access, Places, RoadMap
from cruise_planner.sources.options import CountSource, Source
from cruise_planner.sources.places import read_places
from cruise_planner.sources.roads import read_roads
from cruise_planner.sources.tables.layers import read_geometries
from cruise_planner.sources.trips import read_trips
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.demand.catchments import Catchments
from cruise_planner.transit.demand.categories import default_weights
from cruise_planner.transit.demand.pieces import Pieces
from cruise_planner.transit.demand.population import Population
from cruise_planner.transit.demand.surveyed import surveyed_demand
from cruise_planner.transit.demand.travel_demand import (
    TravelDemand,
    TripEnds,
    draw_of,
    gravity_demand,
    share_mapped,
)
from cruise_planner.transit.pointing import Spot, in_frame, loop_snapper, snap_spot
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.stops.stations import station_at, station_lanes
from cruise_planner.transit.today import Today, blame, load_today
from cruise_planner.transit.travel_times import transit_minutes
from cruise_planner.transit.zone_times import ZoneTimes

_BEYOND_THE_ROADS_M = 2000.0  # further than any walk or band reaches


@dataclass(frozen=True, eq=False)
class StudyArea:
    """Parts that an earlier area with the same `cache` read from the same inputs are not read again."""

    request: NetworkRequest
    cache: Cache = field(default_factory=Cache)
    progress: Progress = UNWATCHED  # of the reading
    compared: tuple[str, Source] | None = None  # a setting's name, and its lines to score or to compare with
    yard: shapely.Point | None = None  # a depot with room to turn, whose own roads are open
    lanes: tuple[int, ...] = ()  # of bus stations, which are open too

    def halting_at(self, locations: Sequence[Location], *, can_turn: bool = False) -> "StudyArea":
        """With the bus stations at these spots open, and if the bus `can_turn` the yard at the first."""
        points = [in_frame(location, self.frame) for location in locations]
        stations = filter(None, (station_at(self.road_map, point) for point in points if point))
        lanes = {road for station in stations for road in station_lanes(self.road_map, station)}
        return replace(self, yard=points[0] if can_turn else None, lanes=tuple(sorted(lanes)))

    def turning_at(self, location: Location, can_turn: bool) -> "StudyArea":
        return replace(self, yard=in_frame(location, self.frame)) if can_turn else self

    def locate(self, location: Location, max_snap_m: float = 500.0, *, can_turn: bool = False) -> Position:
        """On the nearest road that a bus can leave and come back to."""
        snap = loop_snapper(self.network, max_snap_m, can_turn=can_turn)
        return snap_spot(Spot(location, tr("The point"), "location"), self.frame, max_snap_m, snap)

    def load(self) -> "StudyArea":
        """Reads now all that `evaluate` needs."""
        _ = self.network, self.catchments, self.demand, self.buses_per_hour
        return self

    @property
    def frame(self) -> Frame:
        return self._roads.frame

    @property
    def road_map(self) -> RoadMap:
        """With the stops of any feeds."""
        return self.today.road_map

    @property
    def side(self) -> Side:
        return self.network.driving_side.side

    @cached_property
    def settings(self) -> AreaRequest:
        """The request, with defaults where it names only roads."""
        if isinstance(self.request, AreaRequest):
            return self.request
        return AreaRequest(**road_fields(self.request))

    @cached_property
    def service(self) -> ServiceSettings:
        """As asked for, on the day of the feeds, and with the speeds that their timetables show."""
        return replace(self.settings.service, **self.today.fitted).on(self.settings.date)

    @cached_property
    def today(self) -> Today:
        asked = self.settings
        if not (asked.existing_sources or asked.date or self.compared):
            return Today(self._roads)
        inputs = asked.existing_sources, asked.date, asked.drive_on, asked.service, asked.existing_discount
        return self.cache.get(
            Today,
            (self._roads, self.compared, inputs),
            lambda: load_today(asked, self.compared, self._roads, self.cache, self.progress.part(0.5, 0.7)),
        )

    @cached_property
    def network(self) -> Network:
        asked, is_plain = self.request, self.yard is None and not self.lanes
        inputs = asked.vehicle, asked.drive_on, asked.edits, asked.banned_turns, asked.avoid
        return self.cache.get(
            (Network, is_plain),  # apart, so that a depot's own roads do not push out the town's
            (self._roads, inputs, self.yard, self.lanes),
            lambda: network_for(asked, self._roads, self.progress.part(0.7, 0.8), self.yard, self.lanes),
        )

    @cached_property
    def router(self) -> Router:
        """For the shortest ways."""
        return self.cache.get(Router, (self.network,), lambda: Router(self.network))

    @cached_property
    def places(self) -> Places:
        def read() -> Places:
            return read_places(sources, self._roads, self.progress.part(0.8, 0.85, tr("Reading the places")))

        sources = self.settings.places
        # Apart, so that a look at the roads' own places does not push out those that were given.
        return self.cache.get((Places, bool(sources)), (self._roads, sources), read)

    @cached_property
    def pieces(self) -> Pieces:
        def cut() -> Pieces:
            return Pieces.of(self.places.table, self._surroundings, self.progress.part(0.85, 0.9))

        return self.cache.get((Pieces, bool(self.settings.places)), (self.places,), cut)

    @cached_property
    def walking(self) -> WalkingNetwork:
        def build() -> WalkingNetwork:
            return WalkingNetwork(self._roads, self.progress.part(0.9, 0.95, tr("Joining the footpaths")))

        return self.cache.get(WalkingNetwork, (self._roads,), build)

    @cached_property
    def catchments(self) -> Catchments:
        return self.cache.get(Catchments, (self.pieces,), lambda: Catchments(self.walking, self.pieces))

    @cached_property
    def homes(self) -> Population:
        return self._population("homes", self.settings.homes)

    @cached_property
    def jobs(self) -> Population | None:
        return self._population("jobs", self.settings.jobs) if self.settings.jobs else None

    @cached_property
    def demand(self) -> TravelDemand:
        asked = self.settings

        def work_out() -> TravelDemand:
            homes, weights = self.homes, self.pieces.weights(default_weights(), asked.period)
            living = homes.ends if homes.has_head_count else homes.ends.scaled_to(1)
            places = TripEnds.of(self.pieces.xy, weights)
            mapped = 1 if asked.places else share_mapped(len(self.places.table), living)
            drawing = draw_of(living, places, self.jobs.ends if self.jobs else None, mapped)
            if asked.trips is None:
                return gravity_demand(living, drawing, has_head_count=homes.has_head_count, mapped=mapped)
            with blame("trips"):
                progress = self.progress.part(0.95, 0.95, tr("Reading the trips"))
                table = read_trips(asked.trips, asked.zones, self._roads, progress)
                return surveyed_demand(table, living, drawing, self._roads.roads.total_bounds)

        inputs = self.homes, self.jobs, self.pieces, asked.period, asked.trips, asked.zones
        return self.cache.get(TravelDemand, inputs, work_out)

    @cached_property
    def zone_times(self) -> ZoneTimes:
        """Today: on foot, or by the service that stays."""

        def on_foot() -> ZoneTimes:
            return ZoneTimes.on_foot(self.demand, self.walking, progress)

        def by_bus() -> ZoneTimes:
            staying, xy = self.today.staying, self.demand.xy
            return walks.or_else(transit_minutes(self.walking, self.service, staying, xy, progress))

        progress = self.progress.part(1, 1, tr("Timing today's trips"))
        walks = self.cache.get(ZoneTimes.on_foot, (self.demand,), on_foot)
        return (
            self.cache.get(ZoneTimes, (walks, self.today), by_bus)
            if self.today.staying and len(walks.minutes)
            else walks
        )

    @cached_property
    def buses_per_hour(self) -> tuple[Floats, Floats]:
        """For each piece: of the service that stays, and with today's lines too. NaN where no input tells."""

        def count() -> tuple[Floats, Floats]:
            progress = self.progress.part(0.95, 1, tr("Reading the existing service"))
            return self.today.buses_per_hour(self.catchments, self.service, progress)

        return self.cache.get(Today.buses_per_hour, (self.today, self.catchments), count)

    @cached_property
    def buses_at_homes(self) -> Floats:
        """An hour, within a walk of each piece of the homes today. NaN where no input tells."""

        def count() -> Floats:
            return self.today.buses_per_hour(self.homes.catchments, self.service, self.progress.part(1, 1))[1]

        return self.cache.get((Today.buses_per_hour, Population), (self.today, self.homes), count)

    @property
    def share_left(self) -> Floats:
        """Of each piece's weight, by the service that stays."""
        if not self.today.existing:
            return np.ones(len(self.pieces))  # which needs no footpaths
        cover = np.minimum(np.nan_to_num(self.buses_per_hour[0]) * self.service.headway_min / 60, 1)
        return np.asarray(1 - self.settings.existing_discount * cover)

    @property
    def notes(self) -> list[str]:
        """What was skipped, joined or assumed in the parts read so far."""
        parts = filter(None, map(vars(self).get, ("places", "homes", "jobs", "demand")))
        own = (note for part in parts for note in part.notes)
        return [*self._roads.notes, *self.network.notes, *self.today.notes, *own]

    @property
    def credits(self) -> tuple[str, ...]:
        places = self.places.credit if "places" in vars(self) else ""
        return tuple(dict.fromkeys(filter(None, [self._roads.credit, places, *self.today.credits])))

    def _population(self, setting: str, source: CountSource | None) -> Population:
        def read() -> Population:
            progress = self.progress.part(0.95, 0.95, tr("Reading the homes and jobs"))
            with blame(setting):
                people = read_people(source, self._roads, progress) if source else estimate_homes(self._roads)
            return Population.of(people, self.walking, self._surroundings, progress)

        return self.cache.get((Population, setting), (self.walking, source), read)

    @property
    def _surroundings(self) -> Floats:
        return np.asarray(self._roads.roads.total_bounds + _BEYOND_THE_ROADS_M * np.array([-1, -1, 1, 1]))

    @cached_property
    def _roads(self) -> RoadMap:
        def read() -> RoadMap:
            return read_roads(self.request.roads, self.progress.part(0, 0.5, tr("Reading the roads")))

        return self.cache.get(RoadMap, (self.request.roads,), read)


def road_fields(request: NetworkRequest) -> dict[str, Any]:
    return {one.name: getattr(request, one.name) for one in fields(NetworkRequest)}


def network_for(
    request: NetworkRequest,
    road_map: RoadMap,
    progress: Progress,
    yard: shapely.Point | None = None,
    lanes: Sequence[int] = (),
) -> Network:
    access = road_map.roads["access"].to_numpy(copy=True)
    access[list(lanes)] = Access.OPEN
    return build_network(
        replace(road_map, roads=road_map.roads.assign(access=access)) if lanes else road_map,
        vehicle=request.vehicle,
        drive_on=request.drive_on,
        edits=request.edits,
        banned_turns=_banned_turns(request, road_map),
        avoid=None if request.avoid is None else _side_layer(request.avoid, road_map, "avoid"),
        yard=yard,
        progress=progress.part(0, 1, tr("Finding the legal turns")),
    )


def _side_layer(source: Source, road_map: RoadMap, setting: str) -> Geometries:
    shapes = read_geometries(source, road_map.frame)
    extent = shapely.box(*road_map.roads.total_bounds)
    if len(shapes) and not shapely.dwithin(shapes, extent, EDIT_REACH_M).any():
        message = tr(
            "{source} does not overlap the roads. Check its CRS, and that longitude comes before latitude."
        )
        raise InputError(message.format(source=source.label), setting=setting)
    return shapes


def _banned_turns(request: NetworkRequest, road_map: RoadMap) -> list[shapely.LineString]:
    if request.banned_turns is None:
        return []
    parts = shapely.get_parts(_side_layer(request.banned_turns, road_map, "banned_turns"))
    if (shapely.get_dimensions(parts) != 1).any():
        message = tr(
            "{source}: draw each banned turn as a line, from the road before it to the road after it."
        )
        raise InputError(message.format(source=request.banned_turns.label), setting="banned_turns")
    return list(parts)
