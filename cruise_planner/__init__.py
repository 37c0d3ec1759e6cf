"""Design bus cruise routes that a real bus can legally drive.

The public names load on first use, so that QGIS can load the plugin even where a package is missing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cruise_planner.errors import CancelledError, InputError, MissingPackageError
from cruise_planner.version import __version__

if TYPE_CHECKING:
    from cruise_planner.jobs.refuel import train_refuelling
    from cruise_planner.learning.settings import LearningChanges
    from cruise_planner.network.edits import Edits
    from cruise_planner.network.vehicle import VEHICLES, Vehicle
    from cruise_planner.operations.refuel.settings import TrainingSettings
    from cruise_planner.operations.refuel.tank import Tank
    from cruise_planner.outputs.geopackage import read_plan, write_plan
    from cruise_planner.outputs.gpx import write_gpx
    from cruise_planner.outputs.gtfs import FeedSettings, write_gtfs
    from cruise_planner.outputs.map_image import write_map
    from cruise_planner.outputs.report import write_report
    from cruise_planner.outputs.spreadsheet import write_spreadsheet
    from cruise_planner.outputs.tank_chart import write_tank_chart
    from cruise_planner.planner import Cache, check, load, path, pickups, plan, refuel, score
    from cruise_planner.progress import Watcher
    from cruise_planner.request.path_request import PathRequest
    from cruise_planner.request.pickups_request import PickupsRequest
    from cruise_planner.request.plan_request import NetworkRequest, PlanRequest
    from cruise_planner.request.record import from_record
    from cruise_planner.request.refuel_request import RefuelRequest
    from cruise_planner.request.score_request import ScoreRequest
    from cruise_planner.results.plan import Plan
    from cruise_planner.rewards.scheme import PlaceRewards, RoadRewards, Scheme, ShapePenalties, TurnRewards
    from cruise_planner.rewards.scheme_file import load_scheme
    from cruise_planner.service.settings import ServiceSettings
    from cruise_planner.sources.bookings import BookingSource
    from cruise_planner.sources.options import NO_FIELD, SAMPLE_TOWN, PlaceSource, RoadSource, Source
    from cruise_planner.sources.stations import StationSource

__all__ = [
    "NO_FIELD", "SAMPLE_TOWN", "VEHICLES", "BookingSource", "Cache", "CancelledError", "Edits",
    "FeedSettings", "InputError", "LearningChanges", "MissingPackageError", "NetworkRequest", "PathRequest",
    "PickupsRequest", "PlaceRewards", "PlaceSource", "Plan", "PlanRequest", "RefuelRequest", "RoadRewards",
    "RoadSource", "Scheme", "ScoreRequest", "ServiceSettings", "ShapePenalties", "Source", "StationSource",
    "Tank", "TrainingSettings", "TurnRewards", "Vehicle", "Watcher", "__version__", "check", "from_record",
    "load", "load_scheme", "path", "pickups", "plan", "read_plan", "refuel", "score", "train_refuelling",
    "write_gpx", "write_gtfs", "write_map", "write_plan", "write_report", "write_spreadsheet",
    "write_tank_chart",
]  # fmt: skip

_LAZY_NAMES = {
    "jobs.refuel": ("train_refuelling",),
    "learning.settings": ("LearningChanges",),
    "network.edits": ("Edits",),
    "network.vehicle": ("VEHICLES", "Vehicle"),
    "operations.refuel.settings": ("TrainingSettings",),
    "operations.refuel.tank": ("Tank",),
    "outputs.geopackage": ("read_plan", "write_plan"),
    "outputs.gpx": ("write_gpx",),
    "outputs.gtfs": ("FeedSettings", "write_gtfs"),
    "outputs.map_image": ("write_map",),
    "outputs.report": ("write_report",),
    "outputs.spreadsheet": ("write_spreadsheet",),
    "outputs.tank_chart": ("write_tank_chart",),
    "planner": ("Cache", "check", "load", "path", "pickups", "plan", "refuel", "score"),
    "progress": ("Watcher",),
    "request.path_request": ("PathRequest",),
    "request.pickups_request": ("PickupsRequest",),
    "request.plan_request": ("NetworkRequest", "PlanRequest"),
    "request.record": ("from_record",),
    "request.refuel_request": ("RefuelRequest",),
    "request.score_request": ("ScoreRequest",),
    "results.plan": ("Plan",),
    "rewards.scheme": ("PlaceRewards", "RoadRewards", "Scheme", "ShapePenalties", "TurnRewards"),
    "rewards.scheme_file": ("load_scheme",),
    "service.settings": ("ServiceSettings",),
    "sources.bookings": ("BookingSource",),
    "sources.options": ("NO_FIELD", "SAMPLE_TOWN", "PlaceSource", "RoadSource", "Source"),
    "sources.stations": ("StationSource",),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY_NAMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)


def classFactory(iface: Any) -> Any:  # noqa: N802 QGIS calls it by this name
    return import_module("cruise_planner.qgis_plugin.plugin").Plugin(iface)
