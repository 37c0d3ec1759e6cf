"""The main job: from a request to a plan with routes for each scheme."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Event

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Ints
from cruise_planner.errors import CancelledError
from cruise_planner.language import tr
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.match import Match
from cruise_planner.routing.opposite import CORRIDOR_M
from cruise_planner.routing.search_graph import OverBudgetError, SearchGraph
from cruise_planner.tools.plan.design import Design
from cruise_planner.tools.plan.problem import Anchored, RouteProblem, anchor, set_out
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.plan.shortfall import explain_shortfall
from cruise_planner.tools.plan.stages import OnPlan, Stage, Stages
from cruise_planner.tools.score.steps import match_compared, matched_roads
from cruise_planner.tools.scored_routes import (
    Evaluator,
    rewards_for,
    routes_layer,
)
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line_layers import Layers
from cruise_planner.transit.metrics import budget_unit
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import in_own_units, shown_units

OnRoutes = Callable[[gpd.GeoDataFrame], None]
_OF_ONE_DIRECTION = ("length_m", "stops", "headway_min", "departures_day")


@in_own_units
def plan_cruise(
    request: PlanRequest,
    cache: Cache,
    progress: Progress,
    on_routes: OnRoutes | None = None,
    on_plan: OnPlan | None = None,
    stop: Event | None = None,
) -> Plan:
    request = replace(request, schemes=request.loaded_schemes())
    area = StudyArea(
        request, cache, progress.part(0, 0.14), ("today", request.today) if request.today else None
    )
    anchored = anchor(request, area)
    area, notes = anchored.area, list[str]()
    matches = match_compared(
        area, anchored.network, request.turn_at_depot, notes, area.progress.part(0.8, 0.8)
    )
    if matches:
        anchored = anchored.on(matches[0].network)
    problems = _problems(request, anchored)
    swept = _swept_problems(request, anchored, notes, progress)

    graphs = [some[0].search_graph for some in (problems, *swept.values())]  # the first has the most buses
    roads = [graph.roads for graph in graphs] + matched_roads(matches)
    if request.both_directions or (
        request.buses and any(one.trips.weight for one in request.loaded_schemes())
    ):
        roads += map(_roads_for_opposites, graphs)
    arrays = anchored.network.arrays
    rewards = rewards_for(request, area, arrays, np.unique(np.concatenate(roads)), progress.part(0.14, 0.18))
    split = 0.18 + 0.75 / (1 + len(swept))
    show = on_routes and (lambda routes: on_routes(routes_layer(area, routes)))
    design = Design(request, anchored, problems, rewards, show)
    stages = Stages(design, matches, notes, progress.watcher, on_plan, stop)
    searching = replace(progress, watcher=stages)
    try:
        design.run(searching.part(0.18, split), stages.take if on_plan or stop else None)
        stages.take(searching.part(split, split), is_last=True)
        sweep = _sweep(design, swept, matches, searching.part(split, 0.95)) if request.sweep else {}
    except CancelledError:
        if not stages.is_stopped:
            raise
        note = tr("The search was stopped early. With these settings, a whole one may find better routes.")
        return stages.plan(progress.part(0.95, 1), {}, [note])
    return stages.plan(progress.part(0.95, 1), sweep, ())


def _problems(request: PlanRequest, anchored: Anchored) -> list[RouteProblem]:
    try:
        return set_out(request, anchored)
    except OverBudgetError:
        raise explain_shortfall(request, anchored) from None


def _swept_problems(
    request: PlanRequest, anchored: Anchored, notes: list[str], progress: Progress
) -> dict[float, list[RouteProblem]]:
    problems = {}
    for budget in sorted(set(request.sweep) - {request.budget}):
        progress.check()
        try:
            problems[budget] = set_out(request.with_budget(budget), anchored)
        except OverBudgetError:
            note = tr("The sweep leaves out the budget {budget}, as no route is that short.")
            unit = budget_unit({request.budget_setting: budget})
            notes.append(note.format(budget=shown_units().text(budget, unit)))
    return problems


def _sweep(
    main: Design,
    swept: dict[float, list[RouteProblem]],
    today: Sequence[Match],
    progress: Progress,
) -> Layers:
    """A row for each route and budget. Its fleet, cost, reach and trips include its opposite direction."""
    request, anchored = main.request, main.anchored
    designs = {request.budget: main} if request.sweep and request.budget is not None else {}
    for budget, part in progress.each(list(swept)):
        designs[budget] = Design(request.with_budget(budget), anchored, swept[budget], main.rewards).run(part)
    layers = []
    for budget, design in sorted(designs.items(), key=lambda pair: pair[0]):
        # A count of riders is matched on today's lines.
        routes = Stage(design.routes).routes(today if request.service.observed_riders else [])
        evaluation = Evaluator(anchored.area, anchored.calls).evaluate(routes, progress.part(1, 1))
        layer = routes_layer(anchored.area, routes, evaluation.figures)[: len(design.routes)].copy()
        reversible = (row for row, one in enumerate(design.routes) if one.opposite)
        for opposite, row in enumerate(reversible, len(design.routes)):
            for key, value in evaluation.together([row, opposite]).items():
                if key in layer and key not in _OF_ONE_DIRECTION:
                    layer.loc[row, key] = value
        layers.append(layer.assign(budget=float(budget)))
    return {"sweep": pd.concat(layers, ignore_index=True)} if layers else {}


def _roads_for_opposites(search_graph: SearchGraph) -> Ints:
    """The way back may need roads that the budget does not reach."""
    arrays, margin_m = search_graph.network.arrays, 2 * CORRIDOR_M
    bounds = shapely.total_bounds(arrays.lines[search_graph.roads]) + margin_m * np.array([-1, -1, 1, 1])
    roads: Ints = arrays.tree.query(shapely.box(*bounds))
    return roads[search_graph.network.permissions.open_roads[roads]]
