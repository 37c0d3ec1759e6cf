"""Roads as arrays, with a row for each road."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import geopandas as gpd
import numpy as np
import shapely
from shapely.ops import substring

from cruise_planner.arrays import Bools, Floats, Geometries, Ints, distinct, expand_ranges
from cruise_planner.sources.directed import directed_road, is_backward, other_way, road_of

_FAST_KMH = 80


@dataclass(frozen=True, eq=False)
class RoadArrays:
    lines: Geometries
    # Those of the road table, and for each road the `uncut` one that it is part of, from `uncut_m` on.
    columns: Mapping[str, np.ndarray]

    @classmethod
    def of(cls, roads: gpd.GeoDataFrame) -> "RoadArrays":
        columns = {name: roads[name].to_numpy() for name in roads if name != roads.geometry.name}
        whole = {"uncut": np.arange(len(roads)), "uncut_m": np.zeros(len(roads))}
        return cls(np.asarray(roads.geometry.array), columns | whole)

    def __getitem__(self, roads: Ints) -> "RoadArrays":
        return RoadArrays(self.lines[roads], {name: column[roads] for name, column in self.columns.items()})

    def __add__(self, more: "RoadArrays") -> "RoadArrays":
        columns = {name: np.append(column, more.columns[name]) for name, column in self.columns.items()}
        return RoadArrays(np.append(self.lines, more.lines), columns)

    def with_road(self, line: shapely.LineString, like: int, **values: Any) -> "RoadArrays":
        """The new road comes last."""
        columns = {name: [values.get(name, column[like])] for name, column in self.columns.items()}
        return self + RoadArrays(np.array([line]), {name: np.array(one) for name, one in columns.items()})

    def cut(self, road: int, offset_m: float) -> "RoadArrays":
        """The road keeps its first part. The rest of it, and the new node, come last."""
        line, node_id = self.lines[road], self.node_ids[-1] + 1
        rest = substring(line, offset_m, line.length)
        cut = self.with_road(rest, road, from_node=node_id, uncut_m=self.column("uncut_m")[road] + offset_m)
        cut.lines[road], cut.column("to_node")[road] = substring(line, 0, offset_m), node_id
        return cut

    def pieces_of(self, whole: "RoadArrays", directed: Ints) -> tuple[Ints, Ints]:
        """Directed roads of the arrays that these were cut from, as (position in `directed`, piece)."""
        starts_at, ends_at = self.column("from_node"), self.column("to_node")
        owner, found = [], []
        for position, one in enumerate(directed.tolist()):
            chain = [road_of(one)]
            while ends_at[chain[-1]] != whole.column("to_node")[chain[0]]:
                # The first road to leave a new node is the half that the cut made.
                chain.append(int(np.argmax(starts_at == ends_at[chain[-1]])))
            found += [
                directed_road(piece, is_backward(one)) for piece in chain[:: -1 if is_backward(one) else 1]
            ]
            owner += [position] * len(chain)
        return np.array(owner, dtype=np.intp), np.array(found, dtype=np.intp)

    def forget(self) -> None:
        """Frees all that was worked out from the lines and columns. It is made again when needed."""
        for name in vars(self).keys() - {"lines", "columns"}:
            vars(self).pop(name, None)

    @cached_property
    def bounds(self) -> Floats:
        return np.asarray(shapely.total_bounds(self.lines))

    @cached_property
    def length_m(self) -> Floats:
        return np.asarray(shapely.length(self.lines))

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.lines)

    @cached_property
    def node_ids(self) -> Ints:
        """The source's number for each node."""
        return distinct(self.both_ways("from_node", "to_node"))

    @cached_property
    def tail(self) -> Ints:
        """The node that each directed road leaves."""
        return np.searchsorted(self.node_ids, self.both_ways("from_node", "to_node"))

    @cached_property
    def head(self) -> Ints:
        return np.asarray(self.tail[other_way(np.arange(len(self.tail)))])

    def both_ways(self, forward: str, backward: str) -> np.ndarray:
        """Two columns as one value per directed road."""
        return np.column_stack([self.column(forward), self.column(backward)]).ravel()

    def column(self, name: str) -> np.ndarray:
        return self.columns[name]

    @cached_property
    def takes_new_stops(self) -> Bools:
        """On a slip road or a fast dual carriageway, a stop would need a lay-by and a crossing."""
        is_one_way = self.column("forward") != self.column("backward")
        is_unsafe = self.column("slip_road") | (self.column("speed_limit_kmh") >= _FAST_KMH)
        return np.asarray(self.column("boardable") & ~(is_one_way & is_unsafe))

    def along_m(self, directed: Ints, points: Geometries | shapely.Point) -> Floats:
        """How far along directed roads they come nearest to points."""
        offset_m = shapely.line_locate_point(self.lines[road_of(directed)], points)
        return np.asarray(
            np.where(is_backward(directed), self.length_m[road_of(directed)] - offset_m, offset_m)
        )

    def left_of_m(self, directed: Ints, along_m: Floats | float, xy: Floats) -> Floats:
        """How far points lie to the left of directed roads, seen from that far along them."""
        behind = self.xy_at(directed, np.maximum(along_m - 0.5, 0))
        ahead = self.xy_at(directed, along_m + 0.5)
        (dx, dy), (px, py) = (ahead - behind).T, (xy - behind).T
        return np.asarray((dx * py - dy * px) / np.maximum(np.hypot(dx, dy), 1e-9))

    def xy_at(self, directed: Ints, distance_m: Floats | float) -> Floats:
        """The points that far along directed roads, or their ends if they are shorter."""
        xy, starts, along = self.vertices
        length_m = self.length_m[road_of(directed)]
        driven_m = np.minimum(distance_m, length_m)
        position = along[starts[road_of(directed)]] + np.where(
            is_backward(directed), length_m - driven_m, driven_m
        )
        return np.column_stack([np.interp(position, along, xy[:, 0]), np.interp(position, along, xy[:, 1])])

    def join(self, directed: Ints, groups: Ints | None = None) -> Geometries:
        """Directed roads joined end to end, one line per group; `groups` counts up from 0."""
        xy, starts, _ = self.vertices
        groups = np.zeros_like(directed) if groups is None else groups
        first, stop = starts[road_of(directed)], starts[road_of(directed) + 1]
        owner, vertex = expand_ranges(first, stop)
        rank = vertex - first[owner]
        vertex = np.where(is_backward(directed[owner]), stop[owner] - 1 - rank, vertex)
        keep = (rank > 0) | (np.diff(groups, prepend=-1) > 0)[owner]
        return np.asarray(shapely.linestrings(xy[vertex[keep]], indices=groups[owner[keep]]))

    @cached_property
    def vertices(self) -> tuple[Floats, Ints, Floats]:
        """All vertices, where each road's begin, and a distance that grows along them."""
        xy = np.asfortranarray(shapely.get_coordinates(self.lines))  # else `np.interp` copies each axis
        starts = np.append(0, np.cumsum(shapely.get_num_coordinates(self.lines), dtype=np.intp))
        steps = np.append(0.0, np.hypot(*np.diff(xy, axis=0).T))
        steps[starts[1:-1]] = 1.0
        return xy, starts, np.cumsum(steps)
