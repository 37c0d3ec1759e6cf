"""What follows from an edit at once: a line's headway, and the figures that need no trips."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.tools.edit.draft_plan import DraftPlan, is_over_budget
from cruise_planner.transit.demand.catchments import Catchments
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.line import Line, Pair, pairs_of
from cruise_planner.transit.settings import ServiceSettings


def retimed(line: Line, buses: int | None, service: ServiceSettings) -> Line:
    """As often as its own buses can run. Where that is too seldom, at the plan's headway with more."""
    if buses is None:
        return line
    headway_min, _ = Fleet.of(buses, service).timing(line.times_s(service)[2] / 60, line.route.closed)
    return replace(line, headway_min=headway_min if headway_min <= service.peak_headway_min else None)


def quick_figures(plan: DraftPlan, line: Line) -> dict[str, Any]:
    area, request = plan.area, plan.request
    lines = [entry.line for entry in plan.entries]
    pairs = dict(zip(lines, pairs_of(lines), strict=True))
    operation = line.operation(area.service, pairs[line])
    pieces, homes = (_within_walk(plan, one, line) for one in (area.catchments, area.homes.catchments))
    fleet, buses = _fleet(pairs, line, area.service), getattr(request, "buses", None)
    return {
        "length_m": round(line.route.length_m, 2),
        "stops": len(line.stops),
        **asdict(operation),
        "pois_walk": len(area.pieces.places_of(pieces)),
        "weight_walk": round(float(area.pieces.plain_weights[pieces].sum()), 2),
        "residents_walk": area.homes.head_count(homes),
        "homes_share_walk": area.homes.share(homes),
        "fleet": fleet,
        "over_budget": not line.fit and is_over_budget(request, line.route.length_m, operation.run_min),
        "over_fleet": not line.fit and fleet > (buses or np.inf),
    }


def _within_walk(plan: DraftPlan, catchments: Catchments, line: Line) -> Ints:
    """The pieces. Only the walks from stops that are new to the history are worked out."""
    doors, walk_m, reached = line.stops.door_xy, plan.area.service.walk_m, plan.reached
    keys = [(catchments, walk_m, *xy) for xy in doors.tolist()]
    if new := [at for at, key in enumerate(keys) if key not in reached]:
        walks = catchments.walks_m(doors[new], walk_m)
        reached.update(
            zip((keys[at] for at in new), np.split(walks.indices, walks.indptr[1:-1]), strict=True)
        )
    return np.unique(np.concatenate([np.empty(0, np.intp), *map(reached.__getitem__, keys)]))


def _fleet(pairs: Mapping[Line, Pair], line: Line, service: ServiceSettings) -> int:
    """Of its whole proposal. The two directions of a line between terminals share their buses."""
    own = [line] if line.fit else [one for one in pairs if not one.fit and one.proposal == line.proposal]
    return sum({pairs[one] or one: one.operation(service, pairs[one]).vehicles for one in own}.values())
