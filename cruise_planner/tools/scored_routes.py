"""Routes with the scheme that judges them, as `plan` and `score` show them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from cruise_planner.arrays import Ints
from cruise_planner.design.request import DemandRequest
from cruise_planner.design.score import Rewards, Score, score_route
from cruise_planner.language import tr
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.route import Route
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.match import Match
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.demand.place_index import index_places
from cruise_planner.transit.evaluation import Evaluation, Reach, evaluate, route_figures
from cruise_planner.transit.line import Line, Role
from cruise_planner.transit.line_layers import Layers, figure_layers, line_layers
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.study_area import StudyArea


@dataclass(frozen=True, eq=False)
class ScoredRoute:
    method: str
    route: Route
    rewards: Rewards
    budget_m: float
    learned_score: float = np.nan
    role: Role = Role.DESIGNED
    match: Match | None = None  # of a line that was not designed here
    line: Line | None = None  # where its stops are placed already
    number: str = ""  # that it shares with its opposite direction
    saved_min: float | None = None  # under a scheme for trips, which is then its score

    @cached_property
    def score(self) -> Score:
        return score_route(self.route, self.rewards, self.budget_m)

    def reach(self, walk_m: float = 0.0) -> Reach:
        """By the scheme's furthest band, and the roads that the budget allows."""
        index, scope, roads = self.rewards.place_index, self.rewards.scope, road_of(self.route.roads)
        along = np.unique(self.rewards.bands[roads].indices % max(len(index.places), 1))
        allowed = np.union1d(index.roads if scope is None else scope, roads)
        possible = index.near(allowed, max(walk_m, self.rewards.scheme.places.bands_m[-1]))
        return Reach(*(index.pieces.places_of(index.places[some]) for some in (along, possible)))

    def as_line(self, area: StudyArea, calls: Sequence[Call], progress: Progress) -> Line:
        """Its stops go where they reach the most by its own rewards."""
        if self.line:
            return self.line
        weights = np.zeros(len(area.pieces))
        weights[self.rewards.place_index.places] = self.rewards.place_weight
        if self.match:
            return Line.matched(area, self.match, self.role, weights, progress)
        return Line.along(area, self.route, weights, calls, progress, role=self.role)


def rewards_for(
    request: DemandRequest, area: StudyArea, arrays: RoadArrays, roads: Ints, progress: Progress
) -> list[Rewards]:
    """One for each scheme, on those of the arrays' roads."""
    schemes = request.loaded_schemes()
    band_m = max(scheme.places.bands_m[-1] for scheme in schemes)
    index = index_places(
        arrays,
        roads,
        pieces=area.pieces,
        stops=area.road_map.stops,
        side=area.side,
        reach_m=max(request.service.walk_m, band_m),
        band_m=band_m,
        progress=progress.part(0, 1, tr("Working out the rewards")),
    )
    return [
        Rewards(scheme, index, request.period, place_share=area.share_left[index.places])
        for scheme in schemes
    ]


class Evaluator:
    """Places the stops of routes and works out their figures. What it has seen before costs nothing."""

    def __init__(self, area: StudyArea, calls: Sequence[Call] = ()) -> None:
        self._area, self._calls = area, calls
        self._lines: dict[object, Line] = {}
        self._latest: Evaluation | None = None

    def evaluate(self, routes: Sequence[ScoredRoute], progress: Progress) -> Evaluation:
        placing = progress.part(0, 0.8, tr("Placing the stops"))
        lines = [self._line(scored, part) for scored, part in placing.each(routes)]
        reaches = [scored.reach(self._area.service.walk_m) for scored in routes]
        self._latest = evaluate(self._area, lines, reaches, progress.part(0.8, 1), self._latest)
        return self._latest

    def _line(self, scored: ScoredRoute, progress: Progress) -> Line:
        name, rewards = scored.rewards.scheme.name, scored.rewards
        stopping = scored.line or (scored.match, scored.route.roads.tobytes(), rewards.place_weight.tobytes())
        if (key := (stopping, scored.role, name, scored.number)) not in self._lines:
            line = scored.as_line(self._area, self._calls, progress)
            self._lines[key] = line if line.fit else replace(line, proposal=name, number=scored.number)
        return self._lines[key]


def routes_layer(
    area: StudyArea, routes: Sequence[ScoredRoute], figures: pd.DataFrame | None = None
) -> gpd.GeoDataFrame:
    """Without `figures`, only those that need no stops."""
    if figures is None:
        figures = pd.DataFrame([route_figures(area, scored.route, scored.reach()) for scored in routes])
    else:
        routes = [
            replace(scored, saved_min=saved_min)
            if scored.rewards.scheme.trips.weight and scored.saved_min is None
            else scored
            for scored, saved_min in zip(routes, figures["minutes_saved"], strict=True)
        ]
    names = pd.DataFrame(
        [(at, scored.rewards.scheme.name, scored.method) for at, scored in enumerate(routes, 1)],
        columns=["route_id", "scheme", "method"],
    )
    parts = [
        names,
        figures.drop(columns="route_id", errors="ignore"),
        pd.DataFrame(map(_score_figures, routes)),
    ]
    return area.frame.layer(pd.concat(parts, axis=1), [scored.route.line for scored in routes])


def scored_layers(
    evaluation: Evaluation, routes: Sequence[ScoredRoute], progress: Progress, *, has_maps: bool = True
) -> tuple[Layers, list[str]]:
    """The layers of the routes as lines, with their scores, and notes."""
    area, progress = evaluation.area, progress.part(0, 1, tr("Drawing the routes"))
    layers = line_layers(evaluation, progress) if has_maps else figure_layers(evaluation)
    layers["routes"] = routes_layer(area, routes, evaluation.figures)
    for column, part in {"turn_reward": "turns", "road_reward": "roads", "poi_reward": "places"}.items():
        by_step = [np.bincount(scored.route.step, getattr(scored.score, part)) for scored in routes]
        layers["route_steps"][column] = np.concatenate(by_step)
    names = [scored.rewards.scheme.name for scored in routes]
    note = tr("Route {number} ({scheme}) is the same as route {first} ({first_scheme}), and is drawn once.")
    notes = [
        note.format(number=at + 1, scheme=names[at], first=first, first_scheme=names[first - 1])
        for at, first in evaluation.figures["same_as"].dropna().items()
        if routes[at].role == Role.DESIGNED
    ]
    return layers | area.today.layers(), [*notes, *evaluation.notes]


def _score_figures(scored: ScoredRoute) -> dict[str, Any]:
    if scored.saved_min is not None:
        return {"score": scored.saved_min, "learned_score": scored.learned_score}
    score = scored.score
    return {
        "score": score.total,
        "learned_score": scored.learned_score,
        "score_pois": score.places.sum(),
        "score_roads": score.roads.sum(),
        "score_repeat": score.repeat.sum(),
        "score_turns": score.turns.sum(),
        "score_loops": score.loops,
    }
