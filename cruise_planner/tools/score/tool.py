"""The tool `score`."""

from collections.abc import Callable

from cruise_planner.language import Text
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress, Watcher
from cruise_planner.tools.score.request import ScoreRequest
from cruise_planner.tools.tool import MATCH_LAYERS, SERVICE_LAYERS, Tool
from cruise_planner.transit.cache import Cache

_score_lines: Callable[..., Plan] = deferred("tools.score.steps:score_lines")


def score(request: ScoreRequest, *, watcher: Watcher | None = None, cache: Cache | None = None) -> Plan:
    """Match lines to the roads, and give them the figures of a designed route."""
    return _score_lines(request, cache or Cache(), Progress(watcher))


TOOL = Tool(
    name="score",
    title=Text("Score bus lines"),
    tags=Text("bus,line,score,GTFS,match,illegal"),
    help=[
        Text("Gives any bus line the figures of a designed route, and marks each illegal move on it."),
        Text(
            "The lines may be drawn, or come from a saved plan, a GTFS feed or the bus routes of an OSM "
            "file. Pick some by name or number, with commas between them, or score them all."
        ),
    ],
    request=ScoreRequest,
    compute=_score_lines,
    layers=lambda _: SERVICE_LAYERS | MATCH_LAYERS | {"calibration"},
)
