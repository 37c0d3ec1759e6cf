"""How much of the budget it takes to finish, from anywhere on a search graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats
from cruise_planner.network.graphs import costs_to
from cruise_planner.routing.search_graph import DepotExit, OverBudgetError, SearchGraph, Walk


@dataclass(frozen=True, eq=False)
class CostToGo:
    """The ways to one depot exit's sink. A walk's stage is the number of via points that it has passed."""

    search_graph: SearchGraph
    depot_exit: DepotExit
    via_order: list[int]
    remaining: list[Floats]  # by stage and segment

    @property
    def shortest(self) -> float:
        return float(self.remaining[0][self.depot_exit.source])

    def stage_after(self, stage: int, segment: int) -> int:
        is_next_via = (
            stage < len(self.via_order) and segment in self.search_graph.via_segments[self.via_order[stage]]
        )
        return stage + is_next_via

    def next_turn(self, segment: int, stage: int) -> int:
        """The turn that starts the shortest way to finish."""
        graph = self.search_graph
        rows = graph.turns_from(segment)
        return int(rows[np.argmin(graph.turn_use[rows] + self.remaining[stage][graph.turns.after[rows]])])

    def shortest_walk(self) -> Walk:
        walk, stage = [self.depot_exit.source], 0
        while walk[-1] != self.depot_exit.sink:
            walk.append(int(self.search_graph.turns.after[self.next_turn(walk[-1], stage)]))
            stage = self.stage_after(stage, walk[-1])
        return walk


def find_costs_to_go(graph: SearchGraph, order: list[int] | None = None) -> list[CostToGo]:
    """One for each depot exit through which a route fits the budget, the shortest first."""
    found = [cost_to_go(graph, each, order or _via_order(graph, each)) for each in graph.depot_exits]
    fitting = [
        to_go for to_go in found if np.isfinite(to_go.shortest) and to_go.shortest <= graph.budget.limit
    ]
    if not fitting:
        raise OverBudgetError
    return sorted(fitting, key=lambda to_go: to_go.shortest)


def cost_to_go(graph: SearchGraph, depot_exit: DepotExit, order: list[int]) -> CostToGo:
    backward = graph.matrix.T.tocsr()
    remaining = [costs_to(backward, np.array([depot_exit.sink]), np.zeros(1))]
    for via in reversed(order):
        segments = graph.via_segments[via]
        remaining.insert(0, costs_to(backward, segments, remaining[0][segments]))
    return CostToGo(graph, depot_exit, order, remaining)


def _via_order(graph: SearchGraph, depot_exit: DepotExit) -> list[int]:
    """A free order is the one that makes the shortest route, by dynamic programming over subsets."""
    count = len(graph.via_segments)
    ordered = len(graph.constraints.vias) * graph.constraints.in_order
    if count == ordered or count < 2 or not all(map(len, graph.via_segments)):
        return list(range(count))
    segments = np.concatenate(graph.via_segments)
    via = np.repeat(np.arange(count), [len(group) for group in graph.via_segments])
    targets = np.append(segments, depot_exit.sink)
    between = np.array(
        [dijkstra(graph.matrix, indices=start)[targets] for start in (*segments, depot_exit.source)]
    )
    # finish[left, i]: from segment i (or, last, the source) through the via points in `left` to the sink.
    finish = np.empty((1 << count, len(targets)))
    finish[0] = between[:, -1]

    def through(left: int) -> Floats:
        must_wait = (via < ordered) & (left & ((1 << via) - 1) > 0)
        onward = np.where(
            left >> via & 1 & ~must_wait, finish[left & ~(1 << via), np.arange(len(via))], np.inf
        )
        return np.asarray(between[:, :-1] + onward)

    for left in range(1, 1 << count):
        finish[left] = through(left).min(axis=1)
    if not np.isfinite(finish[-1, -1]):
        return list(range(count))
    order, left, at = [], (1 << count) - 1, -1
    while left:
        at = int(through(left)[at].argmin())
        order.append(int(via[at]))
        left &= ~(1 << order[-1])
    return order
