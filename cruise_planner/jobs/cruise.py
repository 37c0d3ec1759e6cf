"""The main job: one route per scheme."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import geopandas as gpd
import numpy as np

from cruise_planner.jobs.cache import Cache
from cruise_planner.jobs.description import describe_routes, survey_reach_m
from cruise_planner.jobs.loading import load_network, load_places, load_road_map
from cruise_planner.jobs.setting_out import Setting, set_out
from cruise_planner.jobs.spots import yard_point
from cruise_planner.language import tr
from cruise_planner.network.course import Walk
from cruise_planner.progress import Progress
from cruise_planner.request.plan_request import PlanRequest
from cruise_planner.request.record import to_record
from cruise_planner.results.geography import geo_layer
from cruise_planner.results.learning_layers import convergence_table, segments_layer
from cruise_planner.results.plan import Plan
from cruise_planner.results.route_layers import (
    ScoredRoute,
    routes_layer,
)
from cruise_planner.rewards.objective import Objective
from cruise_planner.rewards.rewards import Rewards
from cruise_planner.rewards.surroundings import survey_surroundings
from cruise_planner.routing.learned import learn_route
from cruise_planner.routing.lesson import Lesson
from cruise_planner.routing.paper import learn_as_published
from cruise_planner.routing.search import SEARCH_PLANS, search
from cruise_planner.sources.frame import Frame

OnRoutes = Callable[[gpd.GeoDataFrame], None]


def plan_cruise(request: PlanRequest, cache: Cache, progress: Progress, on_routes: OnRoutes | None) -> Plan:
    schemes = request.loaded_schemes()
    settings = to_record(replace(request, schemes=schemes))
    road_map = load_road_map(request, cache, progress.part(0, 0.1))
    frame = road_map.frame
    yard = yard_point(frame, request.depot, request.turn_at_depot)
    network = load_network(request, road_map, cache, progress.part(0.1, 0.14), yard)
    setting = set_out(request, network, frame)
    places = load_places(request.places, road_map, cache, progress.part(0.14, 0.16))
    course, side = setting.course, network.driving_side.side
    surroundings = survey_surroundings(
        course.network.layout,
        course.roads,
        places=places.table,
        stops=road_map.stops,
        side=side,
        reach_m=survey_reach_m(request),
        progress=progress.part(0.16, 0.2, tr("Working out the rewards")),
    )
    design = _Design(request, setting, frame, on_routes)
    design.run(
        [Objective(course, Rewards(scheme, surroundings)) for scheme in schemes], progress.part(0.2, 0.97)
    )

    progress.part(0.97, 1, tr("Drawing the routes"))
    routes = list(design.best.values())
    depot = {
        "name": [network.layout.column("name")[setting.depot.road]],
        "snap_m": [round(setting.depot.distance_m, 1)],
    }
    layers, route_notes = describe_routes(routes, request, road_map, side, progress.part(0.97, 1))
    layers |= {
        "learned_routes": routes_layer(design.learned, side, frame),
        "segments": segments_layer(design.lessons, frame),
        "convergence": convergence_table(design.lessons, request.learning_settings().r2_threshold),
        "depot": geo_layer(depot, [setting.depot.point], frame),
    }
    snapped = tr("The depot was moved {distance_m:.0f} m onto the road.").format(
        distance_m=setting.depot.distance_m
    )
    notes = (*road_map.notes, *network.notes, *places.notes, snapped, *design.notes(), *route_notes)
    return Plan(layers, settings, tuple(dict.fromkeys(notes)), tuple(filter(None, [road_map.credit])))


@dataclass
class _Design:
    """Learns every scheme first, so that there is soon something to show, and then improves each."""

    request: PlanRequest
    setting: Setting
    frame: Frame
    on_routes: OnRoutes | None
    lessons: list[tuple[Objective, Lesson]] = field(default_factory=list)
    learned: list[ScoredRoute] = field(default_factory=list)
    best: dict[int, ScoredRoute] = field(default_factory=dict)

    def run(self, objectives: list[Objective], progress: Progress) -> None:
        improves = self.request.method == "best"
        learning, searching = progress.part(0, 0.15 if improves else 1), progress
        share = 1 / len(objectives)
        for index, objective in enumerate(objectives):
            stage = tr("Learning: {scheme}").format(scheme=objective.rewards.scheme.name)
            self._learn(objective, learning.part(index * share, (index + 1) * share, stage))
        for index, objective in enumerate(objectives if improves else []):
            stage = tr("Improving: {scheme}").format(scheme=objective.rewards.scheme.name)
            self._improve(
                index, searching.part(0.15 + 0.85 * index * share, 0.15 + 0.85 * (index + 1) * share, stage)
            )

    def notes(self) -> list[str]:
        notes = []
        for (objective, lesson), scored in zip(self.lessons, self.best.values(), strict=True):
            values = {"scheme": objective.rewards.scheme.name, "km": scored.route.length_m / 1000}
            if not objective.rewards.band_score.any() and objective.rewards.scheme.places.weight:
                notes.append(tr("No places lie near the roads within reach, so none shaped the routes."))
            if not lesson.learning.converged:
                notes.append(
                    tr("{scheme}: learning reached its episode limit before it converged.").format(**values)
                )
            if lesson.walk[-1] < objective.course.road_count:
                notes.append(
                    tr("{scheme}: the paper's walk ran out of new segments before it got home.").format(
                        **values
                    )
                )
            if self.request.method == "paper" and scored.route.length_m > scored.budget_m:
                notes.append(
                    tr("{scheme}: the paper's walk is {km:.1f} km long, past the budget.").format(**values)
                )
        return notes

    def _learn(self, objective: Objective, progress: Progress) -> None:
        request, homes = self.request, self.setting.homes
        settings, rng = request.learning_settings(), np.random.default_rng([request.seed, 0])
        if request.method == "paper":
            lesson = learn_as_published(objective, homes[0].gate, settings, rng, progress)
        else:
            lesson = learn_route(objective, homes, settings, rng, progress)
        method = "paper" if request.method == "paper" else "learned"
        route = objective.course.route(lesson.walk)
        scored = ScoredRoute(len(self.lessons) + 1, method, route, objective.rewards, objective.scale_m)
        self.lessons.append((objective, lesson))
        self.learned.append(replace(scored, learned_score=scored.score.total))
        self._show(self.learned[-1])

    def _improve(self, index: int, progress: Progress) -> None:
        objective, lesson = self.lessons[index]

        def show(walk: Walk) -> None:
            self._show(replace(self.learned[index], method="best", route=objective.course.route(walk)))

        plan, rng = SEARCH_PLANS[self.request.effort], np.random.default_rng([self.request.seed, 1])
        show(
            search(objective, self.setting.homes, [lesson.walk], plan, rng, on_better=show, progress=progress)
        )

    def _show(self, route: ScoredRoute) -> None:
        self.best[route.route_id] = route
        if self.on_routes is not None:
            side = self.setting.course.network.driving_side.side
            self.on_routes(routes_layer(list(self.best.values()), side, self.frame))
