"""Shortest paths over arrays of turns."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats, Ints

# SciPy may take a cost of zero for a missing edge.
LEAST_COST = 1e-9


def weighted_graph(before: Ints, after: Ints, cost: Floats, size: int) -> csr_array:
    ends = (before.astype(np.int32), after.astype(np.int32))
    return csr_array((np.maximum(cost, LEAST_COST), ends), shape=(size, size))


def costs_to(graph: csr_array, targets: Ints, cost_after: Floats) -> Floats:
    """From each node, the least cost of reaching a target plus that target's `cost_after`."""
    size, edges, finite = graph.shape[0], graph.tocoo(), np.isfinite(cost_after)
    heads = np.concatenate([edges.col, np.full(finite.sum(), size)])
    tails = np.concatenate([edges.row, targets[finite]])
    backward = weighted_graph(heads, tails, np.concatenate([edges.data, cost_after[finite]]), size + 1)
    return np.asarray(dijkstra(backward, indices=size)[:size])


def walk_back(predecessors: Ints, target: int) -> list[int]:
    """The path from the source of a SciPy search to `target`; `target` alone if it was not reached."""
    path = [int(target)]
    while (before := int(predecessors[path[-1]])) >= 0:
        path.append(before)
    return path[::-1]
