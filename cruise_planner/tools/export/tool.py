"""The tool `export`."""

from dataclasses import dataclass

from cruise_planner.language import Text
from cruise_planner.packages import deferred
from cruise_planner.settings import REQUIRED, Kind, Settings, setting
from cruise_planner.sources.options import Source
from cruise_planner.tools.tool import Tool

_read_plan = deferred("outputs.geopackage.file:read_plan")


@dataclass(frozen=True)
class ExportRequest(Settings):
    plan: Source = setting(REQUIRED, Text("Saved plan"), kind=Kind.FILE, suffixes=(".gpkg",), is_common=True)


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
    compute=lambda request, *_: _read_plan(request.plan.path or request.plan.label, without=["segments"]),
    layers=None,
)
