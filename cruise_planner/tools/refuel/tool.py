"""The tool `refuel`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.refuel.request import RefuelRequest
from cruise_planner.tools.tool import Tool

_plan_refuelling: Callable[..., Plan] = deferred("tools.refuel.steps:plan_refuelling")


def refuel(request: RefuelRequest, *, watcher: Watcher | None = None) -> Plan:
    """Find where to buy fuel or charge along a route, and how much."""
    return _plan_refuelling(request, Progress(watcher))


def _layers(request: RefuelRequest) -> set[str]:
    on_map = {"fuel_stations", "routes", "backdrop"} if request.route else set()
    return {"refuelling", "purchases", "tank_levels", "shortfalls"} | on_map


TOOL = Tool(
    name="refuel",
    title=Text("Plan refuelling"),
    tags=Text("bus,fuel,charging,station,price,tank"),
    help=[
        Text("Finds where to buy fuel or charge along a route, and how much, at the least cost."),
        Text(
            "Give a route, its laps, the use per km and stations with a price field. Or give no route, and a "
            "table of the stations in driving order, with their price and the use to the next one."
        ),
    ],
    request=RefuelRequest,
    compute=lambda request, _, progress: _plan_refuelling(request, progress),
    layers=_layers,
    main_layer="purchases",
)
