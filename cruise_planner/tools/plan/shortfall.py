"""When a trip does not fit its budget: which constraint fails, and by how much."""

from dataclasses import replace

import numpy as np

from cruise_planner.design.cost_to_go import CostToGo, cost_to_go, find_costs_to_go
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.routing.search_graph import OverBudgetError, build_search_graph
from cruise_planner.tools.plan.problem import Anchored, anchor, budget_of, unlimited
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.units import Unit, Units


def explain_shortfall(request: PlanRequest, anchored: Anchored) -> InputError:
    limit = budget_of(request, anchored, request.fleets(anchored.area.service)[-1]).limit
    to_go = _shortest(request, anchored)
    unkept = replace(anchored, trip=replace(anchored.trip, kept=()))
    free_of_stretches = _shortest(request, unkept) if anchored.trip.kept else None
    if to_go is None and free_of_stretches:
        message = tr(
            "No legal route from the depot drives the stretches to keep and gets to its end, whatever the "
            "budget. Check that a bus can reach each one, and drive on from it."
        )
        return InputError(message, setting="keep")
    if to_go is None:
        message = tr(
            "No legal route joins the depot, the must-visit points and the terminal, whatever the budget. "
            "Move one of them, or check the one-way streets and closed roads between them."
        )
        return InputError(message, setting="via" if request.via else "end")

    units = Units(request.service.units)

    def amount(use: float) -> str:
        # Rounded up, so that a budget of the figure shown is enough.
        if request.max_km is not None:
            step_m = units.size(Unit.LONG_M) / 100
            return units.long(np.ceil(round(use / step_m, 6)) * step_m)
        return units.text(np.ceil(round(use / 6, 6)) / 10, Unit.MINUTES, 1)

    if anchored.trip.kept:
        opening = tr(
            "The shortest route that drives the stretches to keep is {needed}: {over} over the budget."
        )
    elif anchored.trip.vias:
        opening = tr("The shortest route through the must-visit points is {needed}: {over} over the budget.")
    elif anchored.trip.is_loop:
        opening = tr(
            "The shortest loop that a bus can drive from this depot is {needed}: {over} over the budget."
        )
    else:
        opening = tr("The shortest way from the depot to the terminal is {needed}: {over} over the budget.")
    sentences = [opening.format(needed=amount(to_go.shortest), over=amount(to_go.shortest - limit))]
    if request.buses and request.service.headways:
        text = tr("The buses must keep the shortest headway of the periods, {headway:g} min.")
        sentences.append(text.format(headway=request.service.peak_headway_min))

    if free_of_stretches:
        sentences.append(tr("Without them it is {needed}.").format(needed=amount(free_of_stretches.shortest)))
    elif anchored.trip.vias:
        without = [
            cost_to_go(to_go.search_graph, to_go.depot_exit, [v for v in to_go.via_order if v != via])
            for via in to_go.via_order
        ]
        via, rest = min(zip(to_go.via_order, without, strict=True), key=lambda pair: pair[1].shortest)
        text = tr("Point {number} adds the most: without it, the route is {needed}.")
        sentences.append(text.format(number=anchored.via_numbers[via], needed=amount(rest.shortest)))
    if anchored.trip.in_order:
        free = _shortest(request, replace(anchored, trip=replace(anchored.trip, in_order=False)))
        if free is not None and free.shortest <= limit:
            sentences.append(tr("In a free order it is {needed}.").format(needed=amount(free.shortest)))
    if request.avoid is not None:
        unavoided = replace(request, avoid=None)
        free = _shortest(request, anchor(unavoided, replace(anchored.area, request=unavoided)))
        if free is not None and free.shortest < to_go.shortest - 1:
            sentences.append(tr("With nothing to avoid it is {needed}.").format(needed=amount(free.shortest)))
    sentences.append(
        tr("Raise the budget, or keep less.")
        if anchored.trip.kept
        else tr("Raise the budget or move the points.")
    )
    return InputError(" ".join(sentences), setting=request.budget_setting)


def _shortest(request: PlanRequest, anchored: Anchored) -> CostToGo | None:
    try:
        budget = unlimited(budget_of(request, anchored, request.fleets(anchored.area.service)[-1]))
        return find_costs_to_go(build_search_graph(anchored.network, anchored.trip, budget))[0]
    except OverBudgetError:
        return None
