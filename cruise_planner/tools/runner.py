"""The one way in which the panel, Processing and the command line run a tool.

Files are checked before the work, and written only if all of them can be.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import check_route_ids, local_grid_error
from cruise_planner.outputs.exporter import ProposalChoice, RouteChoice, given
from cruise_planner.outputs.exports import Exports
from cruise_planner.outputs.geopackage.file import check_output, write_plan
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.geopackage.recorded_sources import input_files
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import check_option
from cruise_planner.progress import Progress
from cruise_planner.tools.form import Given, filled, missing_value
from cruise_planner.tools.tool import Tool
from cruise_planner.tools.toolbox import OUTPUT, OVERWRITE, exporters_of, settings_classes
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.study_area import StudyArea

_NO_EXPORTS = Exports({})
_SAVING_FROM = 0.95  # of the progress bar


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    is_new: bool  # so its figures are to be shown
    files: dict[str, Path]  # by the key of their setting
    notes: Sequence[str]


def run_tool(
    tool: Tool,
    request: Any,
    output: Path | None,
    progress: Progress,
    exports: Exports = _NO_EXPORTS,
    cache: Cache | None = None,
) -> Outcome:
    """`output` is the plan's GeoPackage; a tool that makes no plan of its own needs none."""
    cache = cache or Cache()
    if output and tool.layers:
        check_output(output, overwrite=exports.overwrite, request=request, layers=tool.layers(request))
    exports.check(input_files(to_record(request)))
    choice, most = given(exports.settings, ProposalChoice), tool.most_routes(request)
    if choice.propose and most:
        check_option(choice.propose, range(1, most + 1), [one.name for one in request.loaded_schemes()])
    if output and tool.layers and any(exporter.needs_lonlat for exporter in exports.files):
        if most:
            check_route_ids(given(exports.settings, RouteChoice).route_ids, range(1, most + 1))
        if StudyArea(request, cache, progress.part(0, 0)).frame.is_local_grid:
            raise local_grid_error()
    saving_from = _SAVING_FROM if tool.layers else 0
    copying = {"is_copied": True} if output and not tool.layers else {}
    plan = choice.applied_to(tool.compute(request, cache, progress.part(0, saving_from), **copying))
    exports.check(input_files(plan.settings))  # a saved plan names its inputs only now
    saving = progress.part(saving_from, 1, tr("Saving"))
    with exports.written(plan, saving.part(0, 0.5)) as notes:
        if output:
            write_plan(plan, output, overwrite=exports.overwrite, progress=saving.part(0.5, 1))
        progress.check()
    notes = list(dict.fromkeys(notes))  # the timetable and the feed share some
    if output is None:
        return Outcome(plan, False, exports.paths, notes)
    files = {OUTPUT.key: output} | exports.paths
    return Outcome(plan, bool(tool.layers), files, [*plan.notes, *notes] if tool.layers else notes)


def run_form(tool: Tool, values: Given, progress: Progress, cache: Cache | None = None) -> Outcome:
    """Runs a tool with the values of its `tool_form`."""
    exporters, output = exporters_of(tool), None if tool.result else values.get(OUTPUT.key)
    exports = Exports(
        {each: path for each in exporters if (path := values.get(each.key))},
        [filled(owner, values) for owner in settings_classes(tool)],
        overwrite=bool(values.get(OVERWRITE.key)),
    )
    if output:
        check_output(output, overwrite=exports.overwrite)  # before layers are read, which may take long
    elif tool.layers:
        raise missing_value(OUTPUT)
    elif not exports.files:
        raise InputError(tr("Name at least one file to write, such as a report or a GTFS feed."))
    request: Any = filled(tool.request, values, progress.part(0, 0, tr("Reading the layers")))
    return run_tool(tool, request, output, progress, exports, cache)
