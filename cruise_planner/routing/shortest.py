"""The cheapest way through a graph, by Dijkstra's method or by Q-learning."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from cruise_planner.arrays import Floats
from cruise_planner.learning.process import Process
from cruise_planner.learning.q_learning import Learning, learn_q
from cruise_planner.learning.settings import PATH_LEARNING, LearningSettings
from cruise_planner.network.graphs import walk_back
from cruise_planner.progress import UNWATCHED, Progress


@dataclass(frozen=True)
class Learner:
    settings: LearningSettings = PATH_LEARNING
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Way:
    nodes: list[int]
    cost: float
    least_cost: float  # Dijkstra's
    learning: Learning | None = None

    @property
    def gap(self) -> float:
        """The share by which it costs more than it need."""
        return max(self.cost / self.least_cost - 1, 0.0) if self.least_cost else 0.0


def find_way(
    graph: csr_array, source: int, target: int, learner: Learner | None = None, progress: Progress = UNWATCHED
) -> Way | None:
    """None where there is no way. With a `learner`, the way is the one that Q-learning finds."""
    costs, before = dijkstra(graph, indices=source, return_predecessors=True)
    least_cost = float(costs[target])
    if not np.isfinite(least_cost):
        return None
    if learner is None or source == target:
        return Way(walk_back(before, target), least_cost, least_cost)
    process = _process(graph, np.isfinite(costs), target, learner.settings.discount)
    # No move leads to the source, so in a city its own moves would hardly ever be tried by chance.
    starts = np.append(process.live_states, np.full(len(process.live_states) // 10, source))
    rng = np.random.default_rng(learner.seed)
    learning = learn_q(process, learner.settings, rng, starts=starts, progress=progress)
    nodes = _read_out(process, learning.q, source, progress)
    return Way(nodes, float(sum(graph[a, b] for a, b in pairwise(nodes))), least_cost, learning)


def _process(graph: csr_array, reachable: np.ndarray, target: int, discount: float) -> Process:
    """Real moves only, and none into a dead end: it would cost nothing more, and so pass for the target."""
    leads_there = np.zeros(graph.shape[0], dtype=bool)
    leads_there[breadth_first_order(graph.T.tocsr(), target, return_predecessors=False)] = True
    moves = graph.tocoo()
    kept = reachable[moves.row] & leads_there[moves.col] & (moves.row != target)
    return Process(
        moves.row[kept].astype(np.intp),
        moves.col[kept].astype(np.intp),
        -moves.data[kept],
        np.full(kept.sum(), discount),
        np.arange(graph.shape[0]) == target,
    )


def _read_out(process: Process, q: Floats, source: int, progress: Progress) -> list[int]:
    """Follows the highest Q to nodes not yet seen. A half-learned table may need to step back."""
    nodes, seen = [source], np.arange(process.size) == source
    while not process.is_goal[nodes[-1]]:
        progress.check()
        moves = range(process.move_starts[nodes[-1]], process.move_starts[nodes[-1] + 1])
        if fresh := [move for move in moves if not seen[process.next_state[move]]]:
            nodes.append(int(process.next_state[max(fresh, key=q.__getitem__)]))
            seen[nodes[-1]] = True
        else:
            nodes.pop()
    return nodes
