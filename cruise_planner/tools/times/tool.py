"""The tool `times`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.exports import TIMES
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.times.request import TimesRequest
from cruise_planner.tools.tool import Tool
from cruise_planner.transit.cache import Cache

_find_times: Callable[..., Plan] = deferred("tools.times.steps:find_times")


def times(request: TimesRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Work out the minutes between all the points. They are in the result's layer `times`."""
    return _find_times(request, cache or Cache(), Progress(watcher))


TOOL = Tool(
    name="times",
    title=Text("Travel times"),
    tags=Text("bus,travel time,matrix,accessibility,GTFS,RAPTOR"),
    help=[
        Text(
            "Writes the minutes from each point to every other, on foot and by the timetable, with waits "
            "and transfers. Each is the median over the departures in a window of time."
        ),
        Text("Run it without and with a saved plan to see what the plan's routes change."),
    ],
    request=TimesRequest,
    compute=_find_times,
    layers=None,
    result=TIMES,
)
