"""The tool `export`."""

from collections.abc import Callable
from dataclasses import dataclass

from cruise_planner.language import Text
from cruise_planner.outputs.plan import OF_LEARNING, Plan
from cruise_planner.packages import deferred
from cruise_planner.settings import REQUIRED, Kind, Settings, setting
from cruise_planner.sources.options import Source
from cruise_planner.tools.tool import Tool

_read_plan: Callable[..., Plan] = deferred("outputs.geopackage.file:read_plan")
_with_simulation: Callable[..., Plan] = deferred("outputs.simulation:with_simulation")


@dataclass(frozen=True)
class ExportRequest(Settings):
    plan: Source = setting(REQUIRED, Text("Saved plan"), kind=Kind.FILE, suffixes=(".gpkg",), is_common=True)
    simulation: Source | None = setting(
        None,
        Text("Saved simulation"),
        kind=Kind.FILE,
        suffixes=(".gpkg",),
        help=Text("Of one of the plan's routes, for the report."),
        is_common=True,
    )


def _read(request: ExportRequest, *_: object, is_copied: bool = False) -> Plan:
    sources, without = filter(None, [request.plan, request.simulation]), () if is_copied else OF_LEARNING
    plan, *simulation = (_read_plan(source.path or source.label, without=without) for source in sources)
    return _with_simulation(plan, *simulation) if simulation else plan


TOOL = Tool(
    name="export",
    title=Text("Export a plan"),
    tags=Text("bus,export,GTFS,report,spreadsheet,GPX"),
    help=[
        Text(
            "Writes a saved plan as a report, a spreadsheet, a GTFS feed, GPX or a map, without planning "
            "again. Paths and pickups give GPX, and a refuelling plan gives its chart."
        ),
        Text(
            "One option can be chosen and named as the proposal. To keep that choice, write a GeoPackage too."
        ),
    ],
    request=ExportRequest,
    compute=_read,
    layers=None,
)
