"""What every tool that works in a study area puts in its plan."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.learning.q_learning import Learning
from cruise_planner.network.route import Route
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import Plan
from cruise_planner.transit.backdrop import streets_around
from cruise_planner.transit.evaluation import shape_figures
from cruise_planner.transit.line_layers import Layers, steps_layer
from cruise_planner.transit.study_area import StudyArea


def plan_of(command: str, area: StudyArea, layers: Layers, notes: Iterable[str]) -> Plan:
    record = to_record(area.request, area.side)
    if area.today.fitted:
        record["fitted_service"] = area.today.fitted
    return Plan(layers, record, tuple(dict.fromkeys([*area.notes, *notes])), area.credits, command)


def drive_layers(routes: Sequence[Route], columns: Sequence[Mapping[str, Any]], area: StudyArea) -> Layers:
    """For drives that are no lines, such as paths and tours. What a scheme would fill is left null."""
    side, frame = area.side, area.frame
    unscored = {"scheme": None, "method": None, "score": np.nan, "learned_score": np.nan, "pois": None}
    rows = [
        {"route_id": number, **unscored, **shape_figures(route, side, pairs_carriageways=False), **own}
        for number, (route, own) in enumerate(zip(routes, columns, strict=True), 1)
    ]
    table = pd.DataFrame(rows).astype({"pois": "Int64"})
    return {
        "routes": frame.layer(table, [route.line for route in routes]),
        "route_steps": steps_layer(routes, side, frame),
        "backdrop": streets_around(area, routes),
    }


def convergence_table(learnings: Mapping[str, Learning], threshold: float) -> pd.DataFrame:
    """Its `scheme` column holds the name of what was learned."""
    rows = [(name, *check, threshold) for name, learning in learnings.items() for check in learning.curve]
    return pd.DataFrame(rows, columns=["scheme", "episode", "r2", "threshold"])
