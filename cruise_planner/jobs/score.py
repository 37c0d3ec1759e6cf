"""Gives lines that exist already, or that someone drew, the same figures as a designed route."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from cruise_planner.arrays import Ints
from cruise_planner.errors import InputError
from cruise_planner.jobs.cache import Cache
from cruise_planner.jobs.description import describe_routes, survey_reach_m
from cruise_planner.jobs.existing_service import share_left
from cruise_planner.jobs.loading import load_network, load_places, load_road_map
from cruise_planner.language import tr
from cruise_planner.network.course import Budget, OverBudgetError, Trip, cut_course
from cruise_planner.network.network import Network
from cruise_planner.network.vehicle import VEHICLES, Vehicle
from cruise_planner.progress import Progress
from cruise_planner.request.record import to_record
from cruise_planner.request.score_request import ScoreRequest
from cruise_planner.results.comparison import illegal_moves_layer, line_columns
from cruise_planner.results.plan import Plan
from cruise_planner.results.route_layers import ScoredRoute
from cruise_planner.rewards.rewards import Rewards
from cruise_planner.rewards.surroundings import survey_surroundings
from cruise_planner.routing.matching import Match, match_all
from cruise_planner.sources.bus_lines import BusLine, lines_in_area, read_bus_lines
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.options import Source

METHOD = "matched"
MAX_LINES = 1000


@dataclass(frozen=True, eq=False)
class MatchedLines:
    matches: list[Match]  # at least one
    notes: tuple[str, ...]

    @property
    def network(self) -> Network:
        """Cut at the ends of all the lines."""
        return self.matches[0].network

    @property
    def roads(self) -> Ints:
        return np.unique(np.concatenate([match.route.roads // 2 for match in self.matches]))

    @property
    def credits(self) -> list[str]:
        return [match.line.credit for match in self.matches if match.line.credit]


def match_lines(
    source: Source,
    network: Network,
    frame: Frame,
    progress: Progress,
    *,
    vehicle: Vehicle = VEHICLES["standard"],
    can_turn: bool = False,
    setting: str = "lines",
) -> MatchedLines:
    """`vehicle` is the one that the network was built for; `setting` is the source's field name."""
    lines = _read(source, frame, progress.part(0, 0.3), setting)
    return _match(lines, source, network, progress.part(0.3, 1), vehicle, can_turn, setting)


def score_lines(request: ScoreRequest, cache: Cache, progress: Progress) -> Plan:
    schemes = request.loaded_schemes()
    road_map = load_road_map(request, cache, progress.part(0, 0.15))
    frame, source = road_map.frame, request.lines
    lines = _read(source, frame, progress.part(0.15, 0.3), "lines")
    yard = shapely.get_point(lines[0].line, 0) if request.turn_at_depot else None
    network = load_network(request, road_map, cache, progress.part(0.3, 0.35), yard)
    matching = progress.part(0.35, 0.6)
    matched = _match(lines, source, network, matching, request.vehicle, request.turn_at_depot, "lines")

    side = network.driving_side.side
    places = load_places(request.places, road_map, cache, progress.part(0.6, 0.63))
    scopes = [_roads_in_reach(match, request.turn_at_depot, progress) for match in matched.matches]
    surroundings = survey_surroundings(
        matched.network.layout,
        np.unique(np.concatenate(scopes)),
        places=places.table,
        stops=road_map.stops,
        side=side,
        reach_m=survey_reach_m(request),
        progress=progress.part(0.63, 0.7, tr("Working out the rewards")),
    )
    share, share_notes = share_left(request, surroundings, road_map, progress.part(0.7, 0.75))
    routes: list[ScoredRoute] = []
    matches: dict[int, Match] = {}
    for (match, scope), scheme in product(zip(matched.matches, scopes, strict=True), schemes):
        rewards = Rewards(scheme, surroundings, request.period, scope=scope, place_share=share)
        routes.append(ScoredRoute(len(routes) + 1, METHOD, match.route, rewards, np.inf))
        matches[len(routes)] = match
    layers, route_notes = describe_routes(routes, request, road_map, side, progress.part(0.75, 1))
    layers["routes"] = layers["routes"].join(line_columns(matches), on="route_id")
    layers["illegal_moves"] = illegal_moves_layer(matches, frame)

    notes = [*road_map.notes, *network.notes, *places.notes, *matched.notes, *share_notes, *route_notes]
    if not len(surroundings.places):
        notes.append(tr("No places lie near these lines, so none count in their figures."))
    credited = dict.fromkeys(filter(None, [road_map.credit, places.credit, *matched.credits]))
    return Plan(
        layers, to_record(request, side), tuple(dict.fromkeys(notes)), tuple(credited), command="score"
    )


def _read(source: Source, frame: Frame, progress: Progress, setting: str) -> list[BusLine]:
    try:
        return read_bus_lines(source, frame, progress.part(0, 1, tr("Reading the lines")))
    except InputError as error:
        error.setting = setting
        raise


def _match(
    lines: Sequence[BusLine],
    source: Source,
    network: Network,
    progress: Progress,
    vehicle: Vehicle,
    can_turn: bool,
    setting: str,
) -> MatchedLines:
    try:
        inside = lines_in_area(lines, network.layout.roads.total_bounds, source)
    except InputError as error:
        error.setting = setting
        raise
    buses = [line for line in inside if line.is_bus]
    if len(buses) > MAX_LINES:
        message = tr(
            "{file} holds {count:,} lines here; the limit is {limit:,}. Pick some by name or number."
        )
        raise InputError(
            message.format(file=source.label, count=len(buses), limit=MAX_LINES), setting=setting
        )
    progress = progress.part(0, 1, tr("Matching the lines to the roads"))
    matches = match_all(network, buses, progress, vehicle=vehicle, can_turn=can_turn)
    if not matches:
        message = tr(
            "No bus line in {file} follows the roads. Choose other lines, or draw them along the roads."
        )
        raise InputError(message.format(file=source.label), setting=setting)

    notes = [note for match in matches for note in match.line.notes]
    if skipped := len(inside) - len(buses):
        notes.append(tr("Lines skipped as they are not bus lines: {count}.").format(count=skipped))
    if skipped := len(lines) - len(inside) + len(buses) - len(matches):
        notes.append(tr("Lines skipped as they follow none of these roads: {count}.").format(count=skipped))
    for match in matches:
        if match.off_ends_m:
            note = tr("{name} runs on beyond the roads. Its figures leave out those {length_m:,.0f} m.")
            notes.append(note.format(name=match.line.name, length_m=match.off_ends_m))
    if count := sum(bool(match.illegal_moves) for match in matches):
        notes.append(
            tr("Lines with illegal moves, which are marked on the map: {count}.").format(count=count)
        )
    return MatchedLines(matches, tuple(dict.fromkeys(notes)))


def _roads_in_reach(match: Match, can_turn: bool, progress: Progress) -> Ints:
    """What a route of the same length between the same ends could reach, as the score's place term needs."""
    progress.check()
    network, route = match.network, match.route
    start, end = int(route.layout.tail[route.roads[0]]), int(route.layout.head[route.roads[-1]])
    budget = Budget.of_length(network, route.length_m + 0.01)
    try:
        course = cut_course(network, Trip(start, end, can_turn=can_turn), budget)
    except OverBudgetError:  # only its illegal moves make the line that short
        return np.unique(route.roads // 2)
    return np.union1d(route.roads // 2, course.roads)
