"""The one entry point: a request in, a plan out. The panel, Processing and the command line all call it."""

from cruise_planner.jobs.cache import Cache
from cruise_planner.jobs.check import check_roads
from cruise_planner.jobs.cruise import OnRoutes, plan_cruise
from cruise_planner.jobs.loading import load_network, load_road_map
from cruise_planner.jobs.previews import LoadedRoads, RoadPick, TurnPick
from cruise_planner.progress import Progress, Watcher
from cruise_planner.request.plan_request import NetworkRequest, PlanRequest
from cruise_planner.results.plan import Plan

__all__ = ["Cache", "LoadedRoads", "RoadPick", "TurnPick", "check", "load", "plan"]


def plan(
    request: PlanRequest,
    *,
    watcher: Watcher | None = None,
    cache: Cache | None = None,
    on_routes: OnRoutes | None = None,
) -> Plan:
    """Design one route per scheme. `on_routes` gets the best routes so far each time that they improve."""
    return plan_cruise(request, cache or Cache(), Progress(watcher), on_routes)


def check(request: NetworkRequest, *, watcher: Watcher | None = None) -> Plan:
    """Find the problems in the roads."""
    return check_roads(request, Progress(watcher))


def load(
    request: NetworkRequest, *, watcher: Watcher | None = None, cache: Cache | None = None
) -> LoadedRoads:
    """Read the roads and find their legal turns, to look at them before planning."""
    cache, progress = cache or Cache(), Progress(watcher)
    road_map = load_road_map(request, cache, progress.part(0, 0.7))
    return LoadedRoads(road_map, load_network(request, road_map, cache, progress.part(0.7, 1)))
