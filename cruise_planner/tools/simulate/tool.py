"""The tool `simulate`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.simulate.request import SimulateRequest
from cruise_planner.tools.tool import Tool
from cruise_planner.transit.cache import Cache

_simulate_day: Callable[..., Plan] = deferred("tools.simulate.steps:simulate_day")
_OF_THE_DAYS = {"modes", "days", "rides", "routes", "moves", "waits", "line", "virtual_stops", "backdrop"}
_OF_THE_STUDIES = {"demand", "fleets", "idle"}


def simulate(request: SimulateRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Run the same requests and buses on a plan's route, cruising along it, and on demand."""
    return _simulate_day(request, cache or Cache(), Progress(watcher))


TOOL = Tool(
    name="simulate",
    title=Text("Simulate a day"),
    tags=Text("bus,simulation,on demand,dial-a-ride,DRT,wait,fleet"),
    help=[
        Text(
            "Runs the same requests and buses in three modes: on a plan's route with its stops, cruising "
            "along it with hails and detours, and on demand. It compares their waits, times and costs."
        ),
        Text(
            "Give the requests an hour, or a table of bookings with a pickup, a drop-off and a time. The "
            "result also shows at what demand the fixed route wins, and the least fleet for a wanted wait."
        ),
    ],
    request=SimulateRequest,
    compute=_simulate_day,
    layers=lambda request: _OF_THE_DAYS | (set() if request.days_only else _OF_THE_STUDIES),
)
