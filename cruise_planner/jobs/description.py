"""Everything that a plan says about its routes, whether they were designed or only scored."""

from collections.abc import Sequence

import pandas as pd

from cruise_planner.network.driving_side import Side
from cruise_planner.progress import Progress
from cruise_planner.request.plan_request import DemandRequest
from cruise_planner.results.route_layers import (
    ScoredRoute,
    places_layer,
    route_places_table,
    routes_layer,
    steps_layer,
)
from cruise_planner.sources.model import RoadMap


def survey_reach_m(request: DemandRequest) -> float:
    """How far from the roads places must be known for `describe_routes`."""
    return max(scheme.places.bands_m[-1] for scheme in request.loaded_schemes())


def describe_routes(
    routes: Sequence[ScoredRoute], request: DemandRequest, road_map: RoadMap, side: Side, progress: Progress
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Layers and notes. All the routes share one `Surroundings`."""
    frame = road_map.frame
    layers = {
        "routes": routes_layer(routes, side, frame),
        "route_steps": steps_layer(routes, side, frame),
        "places": places_layer(routes[0].rewards.surroundings, frame),
        "route_places": route_places_table(routes),
    }
    return layers, []
