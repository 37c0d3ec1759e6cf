"""The tool `plan`."""

from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.tool import MATCH_LAYERS, SERVICE_LAYERS, Tool
from cruise_planner.transit.cache import Cache

if TYPE_CHECKING:
    from cruise_planner.tools.plan.steps import OnRoutes

_plan_cruise: Callable[..., Plan] = deferred("tools.plan.steps:plan_cruise")


def plan(
    request: PlanRequest,
    *,
    watcher: Watcher | None = None,
    cache: Cache | None = None,
    on_routes: "OnRoutes | None" = None,
    on_plan: Callable[[Plan], None] | None = None,
    stop: Event | None = None,
) -> Plan:
    """Design one route per scheme. `on_routes` gets the best routes so far each time that they improve.

    `on_plan` gets them now and then with their stops and figures. Once `stop` is set and every scheme has a
    route, the search ends, and the plan is made of the routes that it last got.
    """
    return _plan_cruise(request, cache or Cache(), Progress(watcher), on_routes, on_plan, stop)


def _layers(request: PlanRequest) -> set[str]:
    asked = {
        "terminal": request.end,
        "vias": len(request.via),
        "sweep": len(request.sweep),
        **dict.fromkeys(MATCH_LAYERS, request.today),
        "calibration": request.today or request.existing_service,
    }
    return SERVICE_LAYERS | {"learned_routes", "segments", "convergence", "depot", *filter(asked.get, asked)}


def _most_routes(request: PlanRequest) -> int | None:
    if request.today is not None:
        return None
    return len(request.loaded_schemes()) * request.routes * (2 if request.both_directions else 1)


TOOL = Tool(
    name="plan",
    title=Text("Plan bus routes"),
    tags=Text("bus,route,loop,transit,cruise,Q-learning"),
    help=[
        Text("Plans one loop per scheme from the depot. Each is legal for a bus, lap after lap."),
        Text(
            "Give a roads layer with layers or tables of places, or an OSM file, which has its own places "
            "and turn restrictions. Set the depot and one budget: a length, a run time or a number of buses. "
            "A far terminal makes it a line. Only the paper method runs without a budget."
        ),
        Text(
            "By default there are four schemes: express prefers fast roads, arterial keeps to main streets, "
            "demand goes where the places are, and riders saves the most time. The log compares the routes "
            "and lists what was assumed about the data."
        ),
    ],
    request=PlanRequest,
    compute=_plan_cruise,
    layers=_layers,
    most_routes=_most_routes,
)
