"""The discount on places that existing service covers."""

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.request.plan_request import DemandRequest
from cruise_planner.rewards.surroundings import Surroundings
from cruise_planner.service.existing import covered_places
from cruise_planner.sources.model import RoadMap


def share_left(
    request: DemandRequest, surroundings: Surroundings, road_map: RoadMap, progress: Progress
) -> tuple[Floats, list[str]]:
    """How much of each place's weight is left to be won, as `Rewards.place_share` takes it, and notes."""
    source, places, walk_m = request.existing_service, surroundings.places, request.service.walk_m
    if source is None:
        return np.ones(len(places)), []
    progress = progress.part(0, 1, tr("Reading the existing service"))
    try:
        covered = covered_places(
            source, places, road_map.frame, walk_m, progress, road_bounds=road_map.roads.total_bounds
        )
    except InputError as error:
        error.setting = "existing_service"
        raise
    note = tr(
        "Places within {walk_m:.0f} m of existing service, which lose {discount:.0%} of their weight: "
        "{count} of {total}."
    ).format(walk_m=walk_m, discount=request.existing_discount, count=covered.sum(), total=len(places))
    return 1.0 - request.existing_discount * covered, [note]
