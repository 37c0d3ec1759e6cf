"""The tool `check`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.tool import Tool
from cruise_planner.transit.cache import Cache

_check_roads: Callable[..., Plan] = deferred("tools.check.steps:check_roads")


def check(request: NetworkRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Find the problems in the roads."""
    return _check_roads(request, cache or Cache(), Progress(watcher))


TOOL = Tool(
    name="check",
    title=Text("Check roads"),
    tags=Text("bus,road,network,topology,one-way"),
    help=[
        Text(
            "Marks the spots where the road data may mislead a plan: near misses, crossings without a "
            "junction, one-way traps, islands, unknown codes, broken turn restrictions, and closed roads "
            "that a bus line uses. Each point says what is wrong. The roads are not changed."
        )
    ],
    request=NetworkRequest,
    compute=_check_roads,
    layers=lambda _: {"problems"},
    main_layer="problems",
)
