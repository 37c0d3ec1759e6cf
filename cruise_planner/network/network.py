"""The network that one vehicle may drive: segments and the legal turns between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from cruise_planner.arrays import Bools, Geometries, Ints
from cruise_planner.language import tr
from cruise_planner.network.drawn_bans import match_ban
from cruise_planner.network.driving_side import DrivingSide, infer_side
from cruise_planner.network.edits import NO_EDITS, Edits
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.network.manoeuvres import find_manoeuvres
from cruise_planner.network.permissions import Permissions, find_permissions
from cruise_planner.network.request import Side
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.roundabouts import find_roundabouts
from cruise_planner.network.segments import make_segments
from cruise_planner.network.tips import with_tips
from cruise_planner.network.turns import Junctions, Turns, possible_turns, turn_name
from cruise_planner.network.vehicle import VEHICLES, Vehicle
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import RoadClass, RoadMap
from cruise_planner.sources.osm.road_tags import for_vehicle
from cruise_planner.units import shown_units

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Network:
    arrays: RoadArrays
    permissions: Permissions
    driving_side: DrivingSide
    segment_road: Ints  # the directed road of each segment
    is_copy: Bools  # segments that remember the way there
    turns: Turns  # between segments, in order of `before`
    findings: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        """Worded when asked for, as a cached network outlives a choice of units."""
        if (avoided_m := self.permissions.avoided_m) is None:
            return self.findings
        return (
            *self.findings,
            tr("Roads avoided: {length}.").format(length=shown_units().long(avoided_m, 1)),
        )

    @cached_property
    def graph(self) -> csr_array:
        """A turn costs the length of the segment that it leads onto."""
        length_m = self.arrays.length_m[road_of(self.segment_road[self.turns.after])]
        return weighted_graph(self.turns.before, self.turns.after, length_m, len(self.segment_road))

    @cached_property
    def on_a_loop(self) -> Bools:
        """The segments that a bus can leave and come back to."""
        before, after, count = self.turns.before, self.turns.after, len(self.segment_road)
        links = weighted_graph(before, after, np.ones(len(before)), count)  # `graph` would stay in memory
        _, component = connected_components(links, connection="strong")
        on_a_loop = np.zeros(count, dtype=bool)
        on_a_loop[before[component[before] == component[after]]] = True
        return on_a_loop

    @cached_property
    def plain_segments(self) -> Ints:
        """For each directed road, its segment that remembers nothing."""
        segments = np.flatnonzero(~self.is_copy)
        return segments[np.argsort(self.segment_road[segments], kind="stable")]

    @cached_property
    def drivable(self) -> Bools:
        """Per segment."""
        return self.permissions.drivable(self.arrays)[self.segment_road]

    def roads_under(self, segments: Bools | Ints) -> Bools:
        return np.bincount(road_of(self.segment_road[segments]), minlength=len(self.arrays.lines)) > 0

    def to_networkx(self) -> "nx.DiGraph":
        """Segments as nodes and legal turns as edges; any path in it is one that the bus may drive."""
        import networkx as nx

        arrays, graph = self.arrays, nx.DiGraph()
        segments = np.union1d(self.turns.before, self.turns.after)
        directed = self.segment_road[segments]
        columns = {
            name: arrays.column(name)[road_of(directed)].tolist() for name in ("source_id", "name")
        } | {
            "road_class": [RoadClass(c).name.lower() for c in arrays.column("road_class")[road_of(directed)]],
            "length_m": arrays.length_m[road_of(directed)].tolist(),
            "geometry": list(arrays.join(directed, np.arange(len(directed)))),
        }
        for segment, *values in zip(segments.tolist(), *columns.values(), strict=True):
            graph.add_node(segment, **dict(zip(columns, values, strict=True)))
        for before, after, kind, angle_deg in zip(
            *(c.tolist() for c in vars(self.turns).values()), strict=True
        ):
            turn = turn_name(kind, self.driving_side.side)
            graph.add_edge(
                before, after, turn=turn, angle_deg=angle_deg, length_m=graph.nodes[after]["length_m"]
            )
        return graph


def build_network(
    road_map: RoadMap,
    *,
    vehicle: Vehicle = VEHICLES["standard"],
    drive_on: Side | None = None,
    edits: Edits = NO_EDITS,
    banned_turns: Sequence[shapely.LineString] = (),
    avoid: Geometries | None = None,
    yard: shapely.Point | None = None,
    progress: Progress = UNWATCHED,
) -> Network:
    road_map = for_vehicle(road_map, vehicle.size)
    arrays = RoadArrays.of(road_map.roads)
    permissions = find_permissions(road_map, arrays, vehicle, edits, avoid, yard)
    roundabouts = find_roundabouts(arrays, permissions.drivable(arrays))
    side = (
        DrivingSide(drive_on, "given")
        if drive_on
        else infer_side(arrays, permissions.open_roads, roundabouts)
    )
    progress.advance(0.3)
    junctions = Junctions(arrays, permissions.open_roads, roundabouts, side.side)
    turns = possible_turns(junctions, permissions, vehicle.sharpest_turn_deg)
    turns = with_tips(junctions, turns, permissions, vehicle)
    progress.advance(0.6)

    drawn = [
        *banned_turns,
        *(shapely.LineString(map(road_map.frame.point, line)) for line in edits.banned_turns),
    ]
    bans = []
    for line in drawn:
        progress.check()
        if ban := match_ban(junctions, permissions.open_roads, line):
            bans.append(ban)
    notes = [side.note, *permissions.notes]
    if drawn:
        note = tr(
            "Banned turns of your own: {applied} applied, {stray} skipped as they join no two open roads."
        )
        notes.append(note.format(applied=len(bans), stray=len(drawn) - len(bans)))

    manoeuvres = find_manoeuvres(junctions, turns, [*road_map.restrictions, *bans], vehicle)
    progress.advance(0.8)
    segment_road, turns = make_segments(turns, manoeuvres, len(arrays.tail))
    is_copy = np.arange(len(segment_road)) >= len(arrays.tail)
    return Network(arrays, permissions, side, segment_road, is_copy, turns, tuple(notes))
