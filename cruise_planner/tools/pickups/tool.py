"""The tool `pickups`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.pickups.request import PickupsRequest
from cruise_planner.tools.tool import DRIVE_LAYERS, Tool
from cruise_planner.transit.cache import Cache

_plan_pickups: Callable[..., Plan] = deferred("tools.pickups.steps:plan_pickups")


def pickups(request: PickupsRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Plan tours that collect booked passengers."""
    return _plan_pickups(request, cache or Cache(), Progress(watcher))


def _layers(request: PickupsRequest) -> set[str]:
    return (
        DRIVE_LAYERS
        | {"calls", "bookings", "depot", "backdrop"}
        | ({"convergence"} if request.method == "q-learning" else set())
    )


TOOL = Tool(
    name="pickups",
    title=Text("Plan booked pickups"),
    tags=Text("bus,booking,pickup,drop-off,tour,on demand,dial-a-ride,VRP"),
    help=[
        Text(
            "Plans the shortest tours that take booked passengers to their drop-offs, or to the depot, "
            "within the seats and the longest ride."
        ),
        Text(
            "Bookings are points, or a table with lon, lat and passengers. They may have dropoff_lon and "
            "dropoff_lat, an earliest and a latest time, and arrive_by. One that cannot be served is named."
        ),
    ],
    request=PickupsRequest,
    compute=_plan_pickups,
    layers=_layers,
)
