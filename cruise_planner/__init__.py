"""Design bus cruise routes that a real bus can legally drive.

The public names load on first use, so that QGIS can load the plugin even where a package is missing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cruise_planner.errors import CancelledError, InputError, MissingPackageError
from cruise_planner.version import __version__

if TYPE_CHECKING:  # the same names as in _LAZY_NAMES, for editors and type checkers
    from cruise_planner.design.schemes.scheme import (
        PlaceRewards,
        RoadRewards,
        Scheme,
        ShapePenalties,
        TripRewards,
        TurnRewards,
    )
    from cruise_planner.design.schemes.scheme_file import load_scheme
    from cruise_planner.learning.settings import LearningChanges
    from cruise_planner.network.edits import Edits
    from cruise_planner.network.request import NetworkRequest
    from cruise_planner.network.snapping import Position
    from cruise_planner.network.vehicle import VEHICLES, Vehicle
    from cruise_planner.operations.refuel.settings import TrainingSettings
    from cruise_planner.operations.refuel.tank import Tank
    from cruise_planner.outputs.demand_chart import write_demand_chart
    from cruise_planner.outputs.geopackage.file import read_plan, write_plan
    from cruise_planner.outputs.geopackage.record import from_record
    from cruise_planner.outputs.gpx import write_gpx
    from cruise_planner.outputs.gtfs import FeedSettings, write_gtfs
    from cruise_planner.outputs.map_image import write_map
    from cruise_planner.outputs.plan import Plan
    from cruise_planner.outputs.proposal import propose
    from cruise_planner.outputs.report import write_report
    from cruise_planner.outputs.simulation import with_simulation
    from cruise_planner.outputs.spreadsheet import write_spreadsheet
    from cruise_planner.outputs.tank_chart import write_tank_chart
    from cruise_planner.outputs.time_matrix import write_times
    from cruise_planner.outputs.timetable import write_timetable
    from cruise_planner.progress import Watcher
    from cruise_planner.routing.router import Router
    from cruise_planner.sources.options import (
        NO_FIELD,
        SAMPLE_TOWN,
        BookingSource,
        HomeSource,
        JobSource,
        PlaceSource,
        PointSource,
        RoadSource,
        Source,
        StationSource,
        TripSource,
        ZoneSource,
    )
    from cruise_planner.tools.check.tool import check
    from cruise_planner.tools.edit.editor import Editor
    from cruise_planner.tools.edit.redesign import redesign
    from cruise_planner.tools.path.request import PathRequest
    from cruise_planner.tools.path.tool import path
    from cruise_planner.tools.pickups.request import PickupsRequest
    from cruise_planner.tools.pickups.tool import pickups
    from cruise_planner.tools.plan.request import PlanRequest
    from cruise_planner.tools.plan.tool import plan
    from cruise_planner.tools.previews import load
    from cruise_planner.tools.refuel.request import RefuelRequest
    from cruise_planner.tools.refuel.steps import train_refuelling
    from cruise_planner.tools.refuel.tool import refuel
    from cruise_planner.tools.score.request import ScoreRequest
    from cruise_planner.tools.score.tool import score
    from cruise_planner.tools.simulate.request import SimulateRequest
    from cruise_planner.tools.simulate.tool import simulate
    from cruise_planner.tools.times.request import TimesRequest
    from cruise_planner.tools.times.tool import times
    from cruise_planner.transit.cache import Cache
    from cruise_planner.transit.evaluation import evaluate
    from cruise_planner.transit.line import Line, Role
    from cruise_planner.transit.line_layers import line_layers, read_lines
    from cruise_planner.transit.request import AreaRequest
    from cruise_planner.transit.settings import JourneySettings, ServiceSettings
    from cruise_planner.transit.study_area import StudyArea

_LAZY_NAMES = {
    "design.schemes.scheme": (
        "PlaceRewards",
        "RoadRewards",
        "Scheme",
        "ShapePenalties",
        "TripRewards",
        "TurnRewards",
    ),
    "design.schemes.scheme_file": ("load_scheme",),
    "learning.settings": ("LearningChanges",),
    "network.edits": ("Edits",),
    "network.request": ("NetworkRequest",),
    "network.snapping": ("Position",),
    "network.vehicle": ("VEHICLES", "Vehicle"),
    "operations.refuel.settings": ("TrainingSettings",),
    "operations.refuel.tank": ("Tank",),
    "outputs.demand_chart": ("write_demand_chart",),
    "outputs.geopackage.file": ("read_plan", "write_plan"),
    "outputs.geopackage.record": ("from_record",),
    "outputs.gpx": ("write_gpx",),
    "outputs.gtfs": ("FeedSettings", "write_gtfs"),
    "outputs.map_image": ("write_map",),
    "outputs.plan": ("Plan",),
    "outputs.proposal": ("propose",),
    "outputs.report": ("write_report",),
    "outputs.simulation": ("with_simulation",),
    "outputs.spreadsheet": ("write_spreadsheet",),
    "outputs.tank_chart": ("write_tank_chart",),
    "outputs.time_matrix": ("write_times",),
    "outputs.timetable": ("write_timetable",),
    "progress": ("Watcher",),
    "routing.router": ("Router",),
    "sources.options": (
        "NO_FIELD",
        "SAMPLE_TOWN",
        "PlaceSource",
        "RoadSource",
        "Source",
        "BookingSource",
        "HomeSource",
        "JobSource",
        "PointSource",
        "StationSource",
        "TripSource",
        "ZoneSource",
    ),
    "tools.check.tool": ("check",),
    "tools.edit.editor": ("Editor",),
    "tools.edit.redesign": ("redesign",),
    "tools.path.request": ("PathRequest",),
    "tools.path.tool": ("path",),
    "tools.pickups.request": ("PickupsRequest",),
    "tools.pickups.tool": ("pickups",),
    "tools.plan.request": ("PlanRequest",),
    "tools.plan.tool": ("plan",),
    "tools.previews": ("load",),
    "tools.refuel.request": ("RefuelRequest",),
    "tools.refuel.steps": ("train_refuelling",),
    "tools.refuel.tool": ("refuel",),
    "tools.score.request": ("ScoreRequest",),
    "tools.score.tool": ("score",),
    "tools.simulate.request": ("SimulateRequest",),
    "tools.simulate.tool": ("simulate",),
    "tools.times.request": ("TimesRequest",),
    "tools.times.tool": ("times",),
    "transit.cache": ("Cache",),
    "transit.evaluation": ("evaluate",),
    "transit.line": ("Line", "Role"),
    "transit.line_layers": ("line_layers", "read_lines"),
    "transit.request": ("AreaRequest",),
    "transit.settings": ("JourneySettings", "ServiceSettings"),
    "transit.study_area": ("StudyArea",),
}
__all__ = ["CancelledError", "InputError", "MissingPackageError", "__version__"]
__all__ += [name for names in _LAZY_NAMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY_NAMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)


def classFactory(iface: Any) -> Any:  # noqa: N802 QGIS calls it by this name
    return import_module("cruise_planner.qgis_plugin.plugin").Plugin(iface)
