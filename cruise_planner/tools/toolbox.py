"""The list of tools, and the form of each."""

from collections.abc import Sequence
from dataclasses import replace

from cruise_planner.language import Text
from cruise_planner.outputs.exporter import LINE_TOOLS, Exporter, ProposalChoice
from cruise_planner.outputs.exports import EXPORTERS, exporters_for
from cruise_planner.settings import Kind, Setting
from cruise_planner.tools.check.tool import TOOL as CHECK
from cruise_planner.tools.export.tool import TOOL as EXPORT
from cruise_planner.tools.form import form_of
from cruise_planner.tools.path.tool import TOOL as PATH
from cruise_planner.tools.pickups.tool import TOOL as PICKUPS
from cruise_planner.tools.plan.tool import TOOL as PLAN
from cruise_planner.tools.refuel.tool import TOOL as REFUEL
from cruise_planner.tools.score.tool import TOOL as SCORE
from cruise_planner.tools.simulate.tool import TOOL as SIMULATE
from cruise_planner.tools.times.tool import TOOL as TIMES
from cruise_planner.tools.tool import Tool

# The command line and Processing offer these, in this order.
TOOLS = [PLAN, SCORE, SIMULATE, PATH, PICKUPS, REFUEL, TIMES, CHECK, EXPORT]


_FILES = Setting(Text("Files to write"), kind=Kind.GROUP)
_FILE = Setting(Text("GeoPackage"), kind=Kind.OUTPUT, is_common=True, group=_FILES)
OUTPUT = replace(
    _FILE, key="output", name="output", suffixes=(".gpkg",), example="RESULT.gpkg", is_required=True
)
OVERWRITE = replace(_FILE, label=Text("Overwrite earlier results"), kind=Kind.SWITCH, key="overwrite")


def tool_form(tool: Tool) -> list[Setting]:
    """The settings of its request, then those of the files to write."""
    exporters = exporters_of(tool)
    files = [
        replace(
            _FILE,
            label=each.title,
            key=each.key,
            suffixes=each.suffixes,
            example=f"FILE{each.suffixes[0]}",
            is_required=each is tool.result,
        )
        for each in exporters
    ]
    details = [replace(s, group=_FILES) for owner in settings_classes(tool) for s in form_of(owner)]
    output = [] if tool.result else [replace(OUTPUT, is_required=bool(tool.layers))]
    return [*form_of(tool.request), *output, OVERWRITE, *files, *details]


def exporters_of(tool: Tool) -> Sequence[Exporter]:
    if tool.result:
        return [tool.result]
    return exporters_for(tool.name) if tool.layers else EXPORTERS


def settings_classes(tool: Tool) -> list[type]:
    """Of what is written."""
    choice: list[type] = [ProposalChoice] if tool.name in LINE_TOOLS or tool is EXPORT else []
    return choice + list(dict.fromkeys(owner for each in exporters_of(tool) for owner in each.settings))
