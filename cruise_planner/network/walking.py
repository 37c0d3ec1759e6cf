"""The ways on which people walk, and the walks along them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import cKDTree

from cruise_planner.arrays import Bools, Floats, Ints, corners_of, distinct, least_of_each, squares_of
from cruise_planner.network.footpaths import Chains, Footpaths, WayIndex, with_origins
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import RoadMap, Walkways

_FRAGMENT_M = 200.0  # paths that join nothing and are shorter than this are slips in the data
_ORIGINS_PER_BATCH = 48
_FEW_DOORS = 100
_EXACT_SEARCHES = 12
_POINTS_PER_QUERY = 2000
_OUTLINE_CELL_M = 20
NO_WALK_M = 1e-6  # a sparse matrix takes a zero for no entry


@dataclass(frozen=True, eq=False)
class Doors:
    """Points, each with where it joins the nearest way."""

    xy: Floats
    way: Ints
    along_m: Floats
    access_m: Floats  # the straight walk to the way

    def __len__(self) -> int:
        return len(self.way)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Doors":
        return Doors(*(column[rows] for column in vars(self).values()))


class WalkingNetwork:
    """Straight ways between nodes. Where a map has no footpaths, its roads serve."""

    def __init__(self, road_map: RoadMap, progress: Progress = UNWATCHED) -> None:
        ways = road_map.walkways or _roads_as_walkways(road_map)
        self._xy = ways.xy
        self._ends: np.ndarray = _without_fragments(ways).astype(np.int32)
        progress.advance(0.3)
        self._length_m = _lengths_m(self._xy, self._ends)
        self._chains = Chains.of(self._xy, self._ends, self._length_m)
        self._index = WayIndex(self._xy, self._ends, self._length_m)

    def doors(self, xy: Floats, progress: Progress = UNWATCHED) -> Doors:
        way, along_m, access_m = np.zeros(len(xy), dtype=np.intp), np.zeros(len(xy)), np.full(len(xy), np.inf)
        for start in range(0, len(xy) if len(self._ends) else 0, _POINTS_PER_QUERY):
            progress.check()
            batch = slice(start, start + _POINTS_PER_QUERY)
            way[batch], along_m[batch], access_m[batch] = self._index.nearest(xy[batch])
        return Doors(xy, way, along_m, access_m)

    def walks_m(
        self, origins: Doors, targets: Doors, limit_m: float, progress: Progress = UNWATCHED
    ) -> csr_array:
        """Origins by targets, with an entry where the walk is within the limit.

        It is quickest where origins that lie together come together.
        """
        found: list[tuple[Floats, Ints, Ints]] = [(np.empty(0), np.empty(0, np.intp), np.empty(0, np.intp))]
        for start in range(0, len(origins) if len(self._ends) else 0, _ORIGINS_PER_BATCH):
            progress.advance(start / len(origins))
            batch = origins[start : start + _ORIGINS_PER_BATCH]
            near = np.flatnonzero(in_reach(targets.xy, batch.xy, limit_m))
            doors, (starts, to_starts_m) = targets[near], self._to_junctions(batch)
            nodes, walked_m = self._chains.junctions.walk_from(
                batch.xy, starts, to_starts_m + batch.access_m[:, None], limit_m
            )
            ends, to_ends_m = self._to_junctions(doors)
            first, second = np.searchsorted(nodes, ends.T).clip(max=len(nodes) - 1)
            on_from_m = np.where(nodes[[first, second]] == ends.T, to_ends_m.T, np.inf)
            walk_m = np.minimum(walked_m[:, first] + on_from_m[0], walked_m[:, second] + on_from_m[1])
            origin, door = np.nonzero(self._chains.chain[batch.way, None] == self._chains.chain[doors.way])
            along_m = batch.access_m[origin] + np.abs(to_starts_m[origin, 0] - to_ends_m[door, 0])
            walk_m[origin, door] = np.minimum(walk_m[origin, door], along_m)
            walk_m += doors.access_m
            origin, door = np.nonzero(walk_m <= limit_m)
            found.append((walk_m[origin, door] + NO_WALK_M, start + origin, near[door]))
        metres, origin, target = map(np.concatenate, zip(*found, strict=True))
        return csr_array((metres, (origin, target)), shape=(len(origins), len(targets)))

    def long_walks_m(
        self, doors: Doors, hop_m: float, limit_m: float, progress: Progress = UNWATCHED
    ) -> Iterator[tuple[Ints, Floats]]:
        """From some doors at a time to each; infinite well past the limit.

        A search from each of many doors over every way would take many seconds. So their walks are strung
        together from exact hops, to the doors within `hop_m` and to the nearest ones beyond any gap.
        """
        count = len(doors)
        if not count or not len(self._ends):
            yield np.arange(count), np.full((count, count), np.inf)
            return
        origin, end = self._xy[self._ends[doors.way].T]
        along = doors.along_m / np.maximum(self._length_m[doors.way], NO_WALK_M)
        joins = Doors(origin + (end - origin) * along[:, None], doors.way, doors.along_m, np.zeros(count))
        hops = self.walks_m(
            joins, joins, limit_m if count <= _FEW_DOORS else hop_m, progress.part(0, 0.6)
        ).tocoo()
        start, stop, metres = (
            np.append(*pair)
            for pair in zip((hops.row, hops.col, hops.data), self._bordering(joins), strict=True)
        )
        # SciPy would search each hop twice if it made the graph undirected itself.
        start, stop, metres = np.append(start, stop), np.append(stop, start), np.tile(metres, 2)
        least = least_of_each(start.astype(np.int64) * count + stop, metres)
        graph = weighted_graph(start[least], stop[least], metres[least], count)
        # Hops go out of their way to pass doors. A few exact searches show by how much.
        rows = np.linspace(0, count - 1, min(count, _EXACT_SEARCHES)).astype(np.intp)
        exact = self.walks_m(joins[rows], joins, limit_m).tocoo()
        strung_m, share = dijkstra(graph, indices=rows, limit=1.2 * limit_m)[exact.row, exact.col], 1.0
        if (is_long := (exact.data > hop_m) & np.isfinite(strung_m)).any():
            share = (exact.data[is_long] - hop_m).sum() / (strung_m[is_long] - hop_m).sum()
        for first in range(0, count, _ORIGINS_PER_BATCH):
            progress.advance(0.6 + 0.4 * first / count)
            rows = np.arange(first, min(first + _ORIGINS_PER_BATCH, count))
            walk_m = dijkstra(graph, indices=rows, limit=1.2 * limit_m)
            walk_m = np.minimum(walk_m, hop_m) + share * np.maximum(walk_m - hop_m, 0)
            yield rows, walk_m + doors.access_m[rows, None] + doors.access_m

    def outline(self, origins: Doors, limit_m: float, progress: Progress = UNWATCHED) -> shapely.MultiPolygon:
        """For the map: a hull round the ways within a walk of each origin. Nothing is counted by it."""
        hulls = list(shapely.points(origins.xy))
        for start in range(0, len(origins) if len(self._ends) else 0, _ORIGINS_PER_BATCH):
            progress.advance(start / len(origins))
            batch = origins[start : start + _ORIGINS_PER_BATCH]
            to_ends_m = self._to_ends_m(batch) + batch.access_m[:, None]
            nodes, walked_m = self._paths.walk_from(batch.xy, self._ends[batch.way], to_ends_m, limit_m)
            onward = self._paths.graph[nodes].tocoo()
            for at, to_node_m in enumerate(walked_m, start):
                steps = np.flatnonzero(to_node_m[onward.row] <= limit_m)
                share = np.minimum((limit_m - to_node_m[onward.row[steps]]) / onward.data[steps], 1)[:, None]
                ends = self._xy[nodes[onward.row[steps]]] * (1 - share) + self._xy[onward.col[steps]] * share
                cells = np.unique(squares_of(np.vstack([ends, origins.xy[at]]), _OUTLINE_CELL_M))
                centres = corners_of(cells, _OUTLINE_CELL_M) + _OUTLINE_CELL_M / 2
                hulls[at] = shapely.concave_hull(shapely.multipoints(centres), 0.4)
        area = shapely.union_all(shapely.buffer(hulls, _OUTLINE_CELL_M, quad_segs=2)).simplify(5)
        return shapely.multipolygons(shapely.get_parts(area))

    @cached_property
    def _paths(self) -> Footpaths:
        return Footpaths(self._xy, self._graph())

    def _graph(self) -> csr_array:
        one_way = weighted_graph(self._ends[:, 0], self._ends[:, 1], self._length_m, len(self._xy))
        return (one_way + one_way.T).tocsr()

    def _bordering(self, doors: Doors) -> tuple[Ints, Ints, Floats]:
        """(door, door, metres) for each way whose two ends are nearest to different doors."""
        size, to_ends_m = len(self._xy), self._to_ends_m(doors) + doors.access_m[:, None]
        sources = size + np.arange(len(doors))
        metres, _, source = dijkstra(
            with_origins(self._graph(), self._ends[doors.way], to_ends_m),
            indices=sources,
            min_only=True,
            return_predecessors=True,
        )
        first, second = self._ends[source[self._ends[:, 0]] != source[self._ends[:, 1]]].T
        between_m = metres[first] + np.hypot(*(self._xy[first] - self._xy[second]).T) + metres[second]
        return source[first] - size, source[second] - size, between_m

    def _to_ends_m(self, doors: Doors) -> Floats:
        """From where each joins its way, to that way's two nodes."""
        return np.column_stack([doors.along_m, self._length_m[doors.way] - doors.along_m])

    def _to_junctions(self, doors: Doors) -> tuple[Ints, Floats]:
        """The ends of the chain that each joins, the lower first, and the metres along it to them."""
        ends, metres = self._chains.ends[doors.way], self._to_ends_m(doors) + self._chains.beyond_m[doors.way]
        is_turned = ends[:, :1] > ends[:, 1:]
        return np.where(is_turned, ends[:, ::-1], ends), np.where(is_turned, metres[:, ::-1], metres)


def in_reach(xy: Floats, origins: Floats, limit_m: float) -> Bools:
    """As the crow flies."""
    (x, y), (west, south), (east, north) = xy.T, origins.min(axis=0) - limit_m, origins.max(axis=0) + limit_m
    is_near: Bools = (x >= west) & (x <= east) & (y >= south) & (y <= north)
    is_near[is_near] = np.isfinite(cKDTree(origins).query(xy[is_near], distance_upper_bound=limit_m + 1)[0])
    return is_near


def _lengths_m(xy: Floats, ends: Ints) -> Floats:
    return np.asarray(np.hypot(*(axis[ends[:, 1]] - axis[ends[:, 0]] for axis in xy.T)))


def _roads_as_walkways(road_map: RoadMap) -> Walkways:
    roads = road_map.roads.loc[road_map.roads["boardable"], ["from_node", "to_node", "geometry"]]
    xy, road = shapely.get_coordinates(np.asarray(roads.geometry.array), return_index=True)
    is_first, is_last = np.diff(road, prepend=-1) > 0, np.diff(road, append=len(roads)) > 0
    # Roads join by their nodes, so that a bridge does not join the street below it.
    end_vertex = np.concatenate([np.flatnonzero(is_first), np.flatnonzero(is_last)])
    end_node = np.concatenate([roads["from_node"], roads["to_node"]])
    _, first, which = np.unique(end_node, return_index=True, return_inverse=True)
    node = np.arange(len(xy))
    node[end_vertex] = end_vertex[first][which]
    return Walkways(xy, np.column_stack([node[~is_last], node[~is_first]]))


def _without_fragments(ways: Walkways) -> Ints:
    """The ends of each way, once."""
    size = max(len(ways.xy), 1)
    low, high = (pick(*ways.ends.T).astype(np.int64) for pick in (np.minimum, np.maximum))
    ends = np.column_stack(np.divmod(distinct((low * size + high)[low != high]), size))
    graph = weighted_graph(ends[:, 0], ends[:, 1], np.ones(len(ends)), size)
    component = connected_components(graph, directed=False)[1][ends[:, 0]]
    total_m = np.bincount(component, _lengths_m(ways.xy, ends))
    return np.asarray(ends[total_m[component] >= min(_FRAGMENT_M, total_m.max(initial=0))])
