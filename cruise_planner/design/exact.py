"""The best route as a mixed-integer programme, for small areas and as the oracle of the searches.

Variables: how often each turn is taken; the budget left on those occasions, summed; whether each segment is
driven; and whether each item of the objective is covered. The budget flows out from the source, so no ring
can stand apart from the route.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array, eye_array, hstack
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats
from cruise_planner.design.objective import Objective
from cruise_planner.errors import InputError
from cruise_planner.highs import PRESOLVE_IS_SOUND
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.search_graph import SearchGraph, Walk

MAX_TURNS = 3000
SECONDS_BY_EFFORT = {"quick": 10.0, "normal": 60.0, "thorough": 600.0}


@dataclass(frozen=True, eq=False)
class Model:
    """Maximise `gain @ x` with `low <= matrix @ x <= high` and `0 <= x <= most`. The turns come first."""

    gain: Floats
    matrix: csr_array
    low: Floats
    high: Floats
    most: Floats
    is_whole: np.ndarray


@dataclass(frozen=True)
class Solution:
    walk: Walk | None
    bound: float  # no route scores more


def check_exact_size(graph: SearchGraph) -> None:
    if len(graph.turns) > MAX_TURNS:
        message = tr(
            "The exact method takes up to {limit:,} turns, and this budget reaches {count:,}. "
            "Lower the budget or choose another method."
        )
        raise InputError(message.format(limit=MAX_TURNS, count=len(graph.turns)), setting="method")


def solve_exactly(objective: Objective, seconds: float, progress: Progress = UNWATCHED) -> Solution:
    """Must-visit points are taken in any order."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    model = build_model(objective)
    result = progress.wait_for(
        lambda: milp(
            -model.gain,
            constraints=LinearConstraint(model.matrix, model.low, model.high),
            bounds=Bounds(0, model.most),
            integrality=model.is_whole,
            options={"time_limit": seconds, "mip_rel_gap": 1e-6, "presolve": PRESOLVE_IS_SOUND},
        )
    )
    graph = objective.search_graph
    walk = None if result.x is None else walk_of(graph, result.x)
    if walk is not None and graph.use_of(walk) > graph.budget.limit:
        walk = None  # within the solver's tolerance is not within the budget
    return Solution(walk, np.inf if result.mip_dual_bound is None else -result.mip_dual_bound)


def build_model(objective: Objective) -> Model:
    graph, turns = objective.search_graph, objective.search_graph.turns
    count, limit, use = len(turns), graph.budget.limit, graph.turn_use
    sources, sinks = graph.sources, graph.sinks
    spent = dijkstra(graph.matrix, indices=sources, min_only=True)[turns.before].round(6)
    needed = use + dijkstra(graph.matrix.T.tocsr(), indices=sinks, min_only=True)[turns.after].round(6)
    # A route may come round to a turn again, but a road of no length only as often as one of a metre.
    most_times = np.floor(np.maximum(limit - spent - needed, 0) / np.maximum(use, 1.0)) + 1
    out, into = (
        csr_array((np.ones(count), (ends, np.arange(count))), (graph.size, count))
        for ends in (turns.before, turns.after)
    )
    real = slice(graph.road_count)

    covers = hstack([objective.places.items, objective.shape.items], format="csr").astype(float)
    value = np.concatenate([objective.places.value, objective.shape.value])
    # Counting only the turns that come near an item, not those that stay there, tightens the bound.
    entered = hstack([objective.places_entered, objective.shape.entered(turns)], format="csr")
    entries = (entered + diags_array(1.0 * np.isin(turns.before, sources)) @ covers[turns.before]).T.tocsr()
    item = eye_array(len(value), format="csr")
    segment = eye_array(graph.size, format="csr")
    is_shape = np.arange(len(value)) >= len(objective.places.value)
    charged = covers.T.tocsr()[value < 0].tocoo()
    passes = into + diags_array(1.0 * np.isin(np.arange(graph.size), sources)) @ out
    visits = [csr_array(into[segments].sum(axis=0)[None]) for segments in graph.via_segments]
    # Only shapes need to know which segments are driven; without any, those variables are held at zero.
    tracked = np.flatnonzero(np.diff(objective.shape.items.indptr))

    rows = [  # blocks over (times taken, budget left, segment driven, item covered), and their limits
        ([csr_array(out[sources].sum(axis=0)[None]), None, None, None], 1, 1),
        ([out[sources] - into[sinks], None, None, None], 0, 0),
        ([out[real] - into[real], None, None, None], 0, 0),
        ([into[real] @ diags_array(use), out[real] - into[real], None, None], 0, 0),
        ([diags_array(limit - spent), -eye_array(count), None, None], 0, np.inf),
        ([diags_array(needed), -eye_array(count), None, None], -np.inf, 0),
        ([passes[tracked], None, -segment[tracked], None], 0, np.inf),
        ([passes[tracked], None, -(diags_array(passes @ most_times) @ segment)[tracked], None], -np.inf, 0),
        ([entries[value > 0], None, None, -item[value > 0]], 0, np.inf),
        ([None, None, covers.T.tocsr()[is_shape & (value > 0)], -item[is_shape & (value > 0)]], 0, np.inf),
        ([None, None, segment[charged.col], -item[value < 0][charged.row]], -np.inf, 0),
        *(([visit, None, None, None], 1, np.inf) for visit in visits),
    ]
    sizes = [next(block.shape[0] for block in blocks if block is not None) for blocks, _, _ in rows]
    return Model(
        gain=np.concatenate([objective.turn_gain, np.zeros(count + graph.size), value]),
        matrix=block_array([blocks for blocks, _, _ in rows], format="csr"),
        low=np.repeat([float(low) for _, low, _ in rows], sizes),
        high=np.repeat([float(high) for _, _, high in rows], sizes),
        most=np.concatenate(
            [most_times, most_times * limit, np.isin(np.arange(graph.size), tracked), np.ones(len(value))]
        ),
        is_whole=np.repeat([1, 0, 1, 0], [count, count, graph.size, len(value)]),
    )


def walk_of(graph: SearchGraph, solution: Floats) -> Walk:
    import networkx as nx

    taken = graph.turns[
        np.repeat(np.arange(len(graph.turns)), solution[: len(graph.turns)].round().astype(int))
    ]
    driven = nx.MultiDiGraph(zip(taken.before.tolist(), taken.after.tolist(), strict=True))
    source = int(taken.before[-1])
    driven = driven.subgraph(nx.descendants(driven, source) | {source})  # a ring of no length may stand apart
    return [source, *(after for _, after in nx.eulerian_path(driven, source))]
