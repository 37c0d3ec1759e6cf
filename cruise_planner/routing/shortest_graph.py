"""Shortest paths on a plain networkx graph."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np

from cruise_planner.checks import check_number
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.shortest import Learner, find_way


@dataclass(frozen=True)
class GraphPath:
    nodes: list[Hashable]
    length: float
    gap: float  # the share by which it is longer than Dijkstra's


def shortest_path(
    graph: nx.Graph,
    source: Hashable,
    target: Hashable,
    *,
    weight: str = "weight",
    learner: Learner | None = None,
    progress: Progress = UNWATCHED,
) -> GraphPath:
    """By Dijkstra's method or, with a `learner`, by Q-learning. An edge without the weight counts 1."""
    for node in (source, target):
        if node not in graph:
            raise InputError(tr("The graph has no node {node!r}. Check its spelling.").format(node=node))
    names = list(graph)
    number = {name: index for index, name in enumerate(names)}
    lengths: dict[tuple[int, int], float] = {}
    name = tr("The weight of an edge")
    for tail, head, length in graph.to_directed(as_view=True).edges(data=weight, default=1):
        check_number(length, 0, 1e15, name=name, setting="weight")
        edge = number[tail], number[head]
        lengths[edge] = min(length, lengths.get(edge, np.inf))
    tails, heads = np.array(list(lengths), dtype=np.intp).reshape(-1, 2).T
    matrix = weighted_graph(tails, heads, np.array(list(lengths.values()), dtype=float), len(names))
    way = find_way(matrix, number[source], number[target], learner, progress)
    if way is None:
        raise InputError(tr("There is no route from {start} to {end}.").format(start=source, end=target))
    total = float(sum(lengths[edge] for edge in pairwise(way.nodes)))
    return GraphPath([names[node] for node in way.nodes], total, way.gap)
