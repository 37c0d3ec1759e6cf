"""Gives lines that exist already, or that someone drew, the same figures as a designed route."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from cruise_planner.arrays import Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.budget import Budget
from cruise_planner.network.network import Network
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.match import Match, match_all
from cruise_planner.routing.search_graph import OverBudgetError, RouteConstraints, build_search_graph
from cruise_planner.sources.bus_lines import lines_in_area
from cruise_planner.sources.directed import road_of
from cruise_planner.tools.area_plan import plan_of
from cruise_planner.tools.score.request import ScoreRequest
from cruise_planner.tools.scored_routes import Evaluator, ScoredRoute, rewards_for, scored_layers
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line import Role
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.today import blame
from cruise_planner.units import in_own_units

METHOD = "matched"
MAX_LINES = 1000


@in_own_units
def score_lines(request: ScoreRequest, cache: Cache, progress: Progress) -> Plan:
    request.loaded_schemes()  # a faulty scheme is found before anything is read
    area = StudyArea(request, cache, progress.part(0, 0.35), ("lines", request.lines))
    can_turn, notes = request.turn_at_depot, list[str]()
    if can_turn:
        area = replace(area, yard=shapely.get_point(area.today.compared[0].line, 0))
    matches = match_compared(area.load(), area.network, can_turn, notes, progress.part(0.35, 0.6))
    scopes = [_roads_in_reach(match, can_turn, progress) for match in matches]
    roads = np.unique(np.concatenate(scopes))
    by_scheme = rewards_for(request, area, matches[0].network.arrays, roads, progress.part(0.6, 0.7))
    if not len(by_scheme[0].place_index.places):
        notes.append(tr("No places lie near these lines, so none count in their figures."))
    routes = []
    for (match, scope), rewards in product(zip(matches, scopes, strict=True), by_scheme):
        role = Role.TODAY if match.line.timetable else Role.DRAWN
        routes.append(
            ScoredRoute(METHOD, match.route, replace(rewards, scope=scope), np.inf, role=role, match=match)
        )
    evaluation = Evaluator(area).evaluate(routes, progress.part(0.7, 0.9))
    layers, route_notes = scored_layers(evaluation, routes, progress.part(0.9, 1))
    return plan_of("score", area, layers, [*notes, *route_notes])


def matched_roads(matches: Sequence[Match]) -> list[Ints]:
    return [road_of(match.route.roads) for match in matches]


def match_compared(
    area: StudyArea, network: Network, can_turn: bool, notes: list[str], progress: Progress
) -> list[Match]:
    """The area's lines to score or compare with, all on one network that is cut at their ends."""
    if area.compared is None:
        return []
    (setting, source), lines = area.compared, area.today.compared
    with blame(setting):
        inside = lines_in_area(lines, network.arrays.bounds, source)
    buses = [line for line in inside if line.is_bus]
    if len(buses) > MAX_LINES:
        message = tr(
            "{file} holds {count:,} lines here; the limit is {limit:,}. Pick some by name or number."
        )
        raise InputError(
            message.format(file=source.label, count=len(buses), limit=MAX_LINES), setting=setting
        )
    progress = progress.part(0, 1, tr("Matching the lines to the roads"))
    matches = match_all(network, buses, progress, vehicle=area.request.vehicle, can_turn=can_turn)
    if not matches:
        message = tr(
            "No bus line in {file} follows the roads. Choose other lines, or draw them along the roads."
        )
        raise InputError(message.format(file=source.label), setting=setting)

    notes += [note for match in matches for note in match.line.notes]
    counted = {
        tr("Lines skipped as they are not bus lines: {count}."): len(inside) - len(buses),
        tr("Lines skipped as they follow none of these roads: {count}."): (
            len(lines) - len(inside) + len(buses) - len(matches)
        ),
        tr(
            "Lines that run on beyond the roads: {count}. Their lengths, stops and places are those on the "
            "roads, while figures from a timetable are those of the whole line."
        ): sum(match.off_ends_m > 0 for match in matches),
        tr(
            "Lines with no timetable: {count}. Their times, buses and cost are modelled, at the plan's own "
            "headway and hours."
        ): sum(match.line.timetable is None for match in matches),
        tr("Lines with illegal moves, which are marked on the map: {count}."): sum(
            bool(match.illegal_moves) for match in matches
        ),
    }
    notes += [note.format(count=count) for note, count in counted.items() if count]
    return matches


def _roads_in_reach(match: Match, can_turn: bool, progress: Progress) -> Ints:
    """What a route of the same length between the same ends could reach, as the score's place term needs."""
    progress.check()
    network, route = match.network, match.route
    start, end = int(route.arrays.tail[route.roads[0]]), int(route.arrays.head[route.roads[-1]])
    budget = Budget.of_length(network, route.length_m + 0.01)
    try:
        search_graph = build_search_graph(network, RouteConstraints(start, end, can_turn=can_turn), budget)
    except OverBudgetError:  # only its illegal moves make the line that short
        return np.unique(road_of(route.roads))
    return np.union1d(road_of(route.roads), search_graph.roads)
