"""What makes footpaths quick to search: the part near a walk, chains as edges, and an index of ways."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from cruise_planner.arrays import Floats, Ints, distinct, expand_ranges, least_of_each, nearest_on_edges
from cruise_planner.network.graphs import LEAST_COST, weighted_graph

_CELLS_PER_WALK = 3
_LEAST_SAMPLE_M = 20.0
_FIRST_SAMPLES = 8


@dataclass(frozen=True, eq=False)
class Footpaths:
    xy: Floats  # of each node
    graph: csr_array

    def walk_from(self, xy: Floats, ends: Ints, to_ends_m: Floats, limit_m: float) -> tuple[Ints, Floats]:
        """The nodes nearby, in order, and the walk to each from origins that lead to two `ends` each."""
        nodes = distinct(np.append(self._around(xy, limit_m), ends))
        graph = with_origins(self.graph[nodes][:, nodes], np.searchsorted(nodes, ends), to_ends_m)
        return nodes, dijkstra(graph, indices=len(nodes) + np.arange(len(xy)), limit=limit_m)[:, : len(nodes)]

    def _around(self, origins: Floats, limit_m: float) -> Ints:
        """The nodes within the limit as the crow flies, and some more."""
        (x, y), low, high = self.xy.T, origins.min(axis=0) - limit_m, origins.max(axis=0) + limit_m
        nodes = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
        cell_m = max(limit_m / _CELLS_PER_WALK, (high - low).max() / 256, 1)
        is_near = np.zeros(((high - low) / cell_m).astype(np.intp) + 1, dtype=bool)
        corners = (np.hstack([origins - limit_m - low, origins + limit_m - low]) / cell_m).astype(np.intp)
        for west, south, east, north in corners.tolist():
            is_near[west : east + 1, south : north + 1] = True
        column, row = (
            ((axis[nodes] - edge) / cell_m).astype(np.intp) for axis, edge in zip((x, y), low, strict=True)
        )
        return np.asarray(nodes[is_near[column, row]])


@dataclass(frozen=True, eq=False)
class Chains:
    """Most nodes are only bends, so a search from junction to junction is several times quicker."""

    junctions: Footpaths
    # Of each way:
    chain: Ints
    ends: Ints  # the junctions behind its first node and beyond its second
    beyond_m: Floats  # from those nodes to them

    @classmethod
    def of(cls, xy: Floats, ends: Ints, length_m: Floats) -> "Chains":
        """A step is a way walked towards one of its nodes. `step ^ 1` is the same way back."""
        head, step_m = ends.ravel(), np.repeat(length_m, 2)
        steps = np.arange(len(head), dtype=np.int32)
        arriving = np.bincount(head, steps, len(xy)).astype(np.int32)  # at a bend: the sum of its two steps
        goes_on = np.bincount(head, minlength=len(xy))[head] == 2
        last = np.where(goes_on, (arriving[head] - steps) ^ 1, steps)
        beyond_m, open_steps = np.where(goes_on, step_m[last], 0.0), np.flatnonzero(goes_on)
        for _ in range(len(head).bit_length()):  # each round doubles how far a step sees
            open_steps = open_steps[goes_on[last[open_steps]]]
            beyond_m[open_steps] += beyond_m[last[open_steps]]
            last[open_steps] = last[last[open_steps]]
        # A ring stays as it is, so that a chain's two ends always differ.
        in_ring = goes_on[last] | (head[last] == head[last[steps ^ 1]])
        last[in_ring], beyond_m[in_ring] = steps[in_ring], 0

        is_junction = np.bincount(head[last], minlength=len(xy)) > 0
        nodes, junction = np.flatnonzero(is_junction), (np.cumsum(is_junction) - 1)[head[last]]
        first = np.flatnonzero(last[steps ^ 1] == steps ^ 1)
        start, stop, metres = junction[first ^ 1], junction[first], (step_m + beyond_m)[first]
        least = least_of_each(start * len(nodes) + stop, metres)
        graph = weighted_graph(start[least], stop[least], metres[least], len(nodes))
        chain = last.reshape(-1, 2).min(axis=1)
        return cls(
            Footpaths(np.asfortranarray(xy[nodes]), graph),
            chain,
            junction.reshape(-1, 2).astype(np.int32),
            beyond_m.reshape(-1, 2),
        )


class WayIndex:
    """Points along the ways in a k-d tree. A shape for each way would take ten times the memory."""

    def __init__(self, xy: Floats, ends: Ints, length_m: Floats) -> None:
        self._xy, self._ends, self._length_m = xy, ends, length_m
        self._sample_m = max(_LEAST_SAMPLE_M, length_m.sum() / (2 * len(ends) or 1))  # so at most 3 to a way
        count = np.maximum(np.ceil(length_m / self._sample_m), 1).astype(np.intp)
        way, at = expand_ranges(np.zeros_like(count), count)
        self._way, share, samples = way.astype(np.int32), (at + 0.5) / count[way], np.empty((len(way), 2))
        del way, at
        for axis, of_samples in zip(xy.T, samples.T, strict=True):
            start, end = axis[ends.T]
            of_samples[:] = np.repeat(end - start, count) * share
            of_samples += np.repeat(start, count)
        self._tree = cKDTree(samples, leafsize=64, balanced_tree=False, compact_nodes=False)

    def nearest(self, xy: Floats) -> tuple[Ints, Floats, Floats]:
        """For each point: the way, how far along it the point lies, and how far from it."""
        way, along_m, apart_m = np.zeros(len(xy), np.intp), np.zeros(len(xy)), np.full(len(xy), np.inf)
        rows, count = np.flatnonzero(np.isfinite(xy).all(axis=1)), _FIRST_SAMPLES
        while len(rows):
            sample_m, samples = self._tree.query(xy[rows], range(1, min(count, len(self._way)) + 1))
            ways = self._way[samples]
            along, apart = self._beside(ways, xy[rows])
            best = np.arange(len(rows)), apart.argmin(axis=1)
            way[rows], along_m[rows], apart_m[rows] = ways[best], along[best], apart[best]
            # A nearer way would have a sample within this distance.
            rows = rows[(sample_m[:, -1] < apart[best] + self._sample_m / 2) & (count < len(self._way))]
            count *= 4
        return way, along_m, apart_m

    def _beside(self, ways: Ints, xy: Floats) -> tuple[Floats, Floats]:
        start, end = (np.array([axis[self._ends[ways, at]] for axis in self._xy.T]) for at in (0, 1))
        share, apart_m = nearest_on_edges(xy.T[:, :, None] - start, end - start)
        return share * self._length_m[ways], apart_m


def with_origins(graph: csr_array, ends: Ints, to_ends_m: Floats) -> csr_array:
    """The origins are further nodes, each leading to its two `ends`."""
    size = graph.shape[0] + len(ends)
    starts = np.append(graph.indptr, graph.nnz + 2 * np.arange(1, len(ends) + 1)).astype(np.int32)
    metres = np.append(graph.data, np.maximum(to_ends_m, LEAST_COST))
    return csr_array((metres, np.append(graph.indices, ends).astype(np.int32), starts), shape=(size, size))
