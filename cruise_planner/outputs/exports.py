"""The list of exports, and the files that go with a plan's GeoPackage, checked and written together."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cruise_planner.language import Text, tr
from cruise_planner.outputs.atomic_write import drafted, explained, output_error, publish
from cruise_planner.outputs.exporter import LINE_TOOLS, Export, Exporter, RouteChoice
from cruise_planner.outputs.geopackage.recorded_sources import shareable_notes
from cruise_planner.outputs.gtfs_settings import FeedSettings
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress
from cruise_planner.settings import Settings, setting

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReportSettings(Settings):
    report_title: str = setting("", Text("Title of the report"), example="TEXT")


REPORT = Exporter(
    key="report",
    title=Text("Report"),
    suffixes=(".html", ".htm"),
    tools=LINE_TOOLS,
    write=lambda export: deferred("outputs.report:write_report")(
        export.plan, export.path, title=export.given(ReportSettings).report_title, progress=export.progress
    ),
    settings=(ReportSettings,),
    is_for_reading=True,
)
GTFS = Exporter(
    key="gtfs",
    title=Text("GTFS feed"),
    suffixes=(".zip",),
    tools=LINE_TOOLS,
    write=lambda export: deferred("outputs.gtfs:write_gtfs")(
        export.plan,
        export.path,
        feed=export.given(FeedSettings),
        route_ids=export.given(RouteChoice).route_ids,
    ),
    settings=(RouteChoice, FeedSettings),
    needs_lonlat=True,
)
SPREADSHEET = Exporter(
    key="spreadsheet",
    title=Text("Spreadsheet"),
    suffixes=(".xlsx", ".csv"),
    tools=LINE_TOOLS,
    write=lambda export: deferred("outputs.spreadsheet:write_spreadsheet")(export.plan, export.path),
    is_for_reading=True,
)
TIMETABLE = Exporter(
    key="timetable",
    title=Text("Timetable"),
    suffixes=(".xlsx", ".csv"),
    tools=LINE_TOOLS,
    write=lambda export: deferred("outputs.timetable:write_timetable")(
        export.plan, export.path, route_ids=export.given(RouteChoice).route_ids
    ),
    settings=(RouteChoice,),
    is_for_reading=True,
)
GPX = Exporter(
    key="gpx",
    title=Text("GPX for drivers"),
    suffixes=(".gpx",),
    tools=(*LINE_TOOLS, "path", "pickups"),
    write=lambda export: deferred("outputs.gpx:write_gpx")(
        export.plan, export.path, route_ids=export.given(RouteChoice).route_ids
    ),
    settings=(RouteChoice,),
    needs_lonlat=True,
)
MAP = Exporter(
    key="map",
    title=Text("Map as an image"),
    suffixes=(".png",),
    tools=LINE_TOOLS,
    write=lambda export: deferred("outputs.map_image:write_map")(export.plan, export.path),
    is_for_reading=True,
)
TANK_CHART = Exporter(
    key="chart",
    title=Text("Chart of the tank level"),
    suffixes=(".png",),
    tools=("refuel",),
    write=lambda export: deferred("outputs.tank_chart:write_tank_chart")(export.plan, export.path),
    is_for_reading=True,
)
DEMAND_CHART = Exporter(
    key="demand_chart",
    title=Text("Chart against demand"),
    suffixes=(".png",),
    tools=("simulate",),
    write=lambda export: deferred("outputs.demand_chart:write_demand_chart")(export.plan, export.path),
    is_for_reading=True,
)
TIMES = Exporter(
    key="output",
    title=Text("Travel times"),
    suffixes=(".csv",),
    tools=("times",),
    write=deferred("outputs.time_matrix:write_export"),
)

# The command line, Processing and the panel's Export menu offer these, in this order.
EXPORTERS = [
    REPORT,
    SPREADSHEET,
    TIMETABLE,
    GTFS,
    GPX,
    MAP,
    TANK_CHART,
    DEMAND_CHART,
]


def exporters_for(tool: str) -> list[Exporter]:
    return [exporter for exporter in EXPORTERS if tool in exporter.tools]


@dataclass(frozen=True)
class Exports:
    files: Mapping[Exporter, Path]
    settings: Sequence[object] = ()  # of the classes in `Exporter.settings`
    overwrite: bool = False

    @property
    def paths(self) -> dict[str, Path]:
        return {exporter.key: path for exporter, path in self.files.items()}

    def check(self, inputs: Collection[Path] = ()) -> None:
        """Call before the work."""
        for exporter, path in self.files.items():
            exporter.check(path, overwrite=self.overwrite, inputs=inputs)

    @contextmanager
    def written(self, plan: Plan, progress: Progress) -> Iterator[list[str]]:
        """Drafts every file, gives the notes on them, and puts them in place if the block succeeds."""
        plan = replace(plan, notes=shareable_notes(plan.notes, plan.settings))
        with ExitStack() as stack:
            drafts, notes = {}, list[str]()
            for (exporter, path), part in progress.each(list(self.files.items())):
                if plan.command not in exporter.tools:
                    message = tr("{file} cannot be made from the result of {command}. Leave it out.")
                    raise output_error(message, path, command=plan.command)
                drafts[path] = stack.enter_context(drafted(path))
                notes += exporter.write(Export(plan, drafts[path], self.settings, part)) or []
            self.check()  # a file may have appeared during the work
            yield notes
            for path, draft in drafts.items():
                with explained(path):
                    publish(draft, path)
                log.info("Wrote %s", path)
