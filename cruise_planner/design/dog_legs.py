"""Takes out the dog-legs that only just pay for their turns, as a planner would."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cruise_planner.design.objective import Objective
from cruise_planner.network.graphs import walk_back, weighted_graph
from cruise_planner.routing.search_graph import Walk

LONGEST_M = 1200.0


def straightened(objective: Objective, walk: Walk, least_score: float) -> Walk:
    """The dog-legs that earn least go first, for as long as the route keeps `least_score`."""
    while (plainer := max(short_cuts(objective, walk), key=objective.score, default=None)) is not None:
        if objective.score(plainer) < least_score:
            break
        walk = plainer
    return walk


def short_cuts(objective: Objective, walk: Walk) -> Iterator[Walk]:
    """The walk without one dog-leg: a short stretch for which a way no longer has two turns fewer."""
    graph, is_turn = objective.search_graph, objective.turn_reward_m < 0
    rows = graph.turn_rows(walk)
    turns, along_m = np.flatnonzero(is_turn[rows]).tolist(), np.cumsum(graph.length_m[walk])
    stretches = [
        (one, other) for one, other in combinations(turns, 2) if along_m[other] - along_m[one] <= LONGEST_M
    ]
    cost_m = graph.length_m[graph.turns.after] + is_turn * LONGEST_M / 4
    costs, trees = weighted_graph(graph.turns.before, graph.turns.after, cost_m, graph.size), {}
    for first, last in stretches:
        if first not in trees:
            trees[first] = dijkstra(
                costs, indices=walk[first], limit=4 * LONGEST_M, return_predecessors=True
            )[1]
        way = walk_back(trees[first], walk[last + 1])
        old, new = rows[first : last + 1], graph.turn_rows(way)
        is_plainer = len(new) and is_turn[new].sum() <= is_turn[old].sum() - 2
        if is_plainer and graph.turn_use[new].sum() <= graph.turn_use[old].sum():
            plainer = walk[:first] + way + walk[last + 2 :]
            if graph.passes_vias(plainer):
                yield plainer
