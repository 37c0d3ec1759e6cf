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


def costs_to(backward: csr_array, targets: Ints, cost_after: Floats) -> Floats:
    """From each node, the least cost of reaching a target plus its `cost_after`, given the graph reversed."""
    size, finite = backward.shape[0], np.isfinite(cost_after)
    costs = np.append(backward.data, np.maximum(cost_after[finite], LEAST_COST))
    tails = np.append(backward.indices, targets[finite]).astype(np.int32)
    starts = np.append(backward.indptr, len(tails)).astype(np.int32)
    return np.asarray(dijkstra(csr_array((costs, tails, starts), (size + 1, size + 1)), indices=size)[:size])


def walk_back(predecessors: Ints, target: int) -> list[int]:
    """The path from the source of a SciPy search to `target`; `target` alone if it was not reached."""
    path = [int(target)]
    while (before := int(predecessors[path[-1]])) >= 0:
        path.append(before)
    return path[::-1]
