"""The tool `path`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.path.request import PathRequest
from cruise_planner.tools.tool import DRIVE_LAYERS, Tool
from cruise_planner.transit.cache import Cache

_find_path: Callable[..., Plan] = deferred("tools.path.steps:find_path")


def path(request: PathRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Find the shortest or quickest legal way from one spot to another, or to a route and back."""
    return _find_path(request, cache or Cache(), Progress(watcher))


def _layers(request: PathRequest) -> set[str]:
    return (
        DRIVE_LAYERS | {"ends", "backdrop"} | ({"convergence"} if request.method == "q-learning" else set())
    )


TOOL = Tool(
    name="path",
    title=Text("Find a path"),
    tags=Text("bus,path,shortest,diversion,garage,Dijkstra"),
    help=[
        Text("Finds the shortest or quickest way from A to B that the bus may legally drive."),
        Text(
            "For a diversion, add the areas or streets to avoid. For the runs between a garage and planned "
            "routes, start at the garage and give the routes in place of an end."
        ),
    ],
    request=PathRequest,
    compute=_find_path,
    layers=_layers,
)
