"""Design bus cruise routes that a real bus can legally drive.

The public names load on first use, so that QGIS can load the plugin even where a package is missing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cruise_planner.errors import CancelledError, InputError, MissingPackageError
from cruise_planner.version import __version__

if TYPE_CHECKING:
    from cruise_planner.learning.settings import LearningChanges
    from cruise_planner.network.edits import Edits
    from cruise_planner.network.vehicle import VEHICLES, Vehicle
    from cruise_planner.outputs.geopackage import read_plan, write_plan
    from cruise_planner.outputs.map_image import write_map
    from cruise_planner.planner import Cache, check, load, plan
    from cruise_planner.progress import Watcher
    from cruise_planner.request.plan_request import NetworkRequest, PlanRequest
    from cruise_planner.request.record import from_record
    from cruise_planner.results.plan import Plan
    from cruise_planner.rewards.scheme import PlaceRewards, RoadRewards, Scheme, ShapePenalties, TurnRewards
    from cruise_planner.rewards.scheme_file import load_scheme
    from cruise_planner.sources.options import SAMPLE_TOWN, PlaceSource, RoadSource, Source

__all__ = [
    "SAMPLE_TOWN", "VEHICLES", "Cache", "CancelledError", "Edits", "InputError", "LearningChanges",
    "MissingPackageError", "NetworkRequest", "PlaceRewards", "PlaceSource", "Plan", "PlanRequest",
    "RoadRewards", "RoadSource", "Scheme", "ShapePenalties", "Source", "TurnRewards", "Vehicle", "Watcher",
    "__version__", "check", "from_record", "load", "load_scheme", "plan", "read_plan",
    "write_map", "write_plan",
]  # fmt: skip

_LAZY_NAMES = {
    "learning.settings": ("LearningChanges",),
    "network.edits": ("Edits",),
    "network.vehicle": ("VEHICLES", "Vehicle"),
    "outputs.geopackage": ("read_plan", "write_plan"),
    "outputs.map_image": ("write_map",),
    "planner": ("Cache", "check", "load", "plan"),
    "progress": ("Watcher",),
    "request.plan_request": ("NetworkRequest", "PlanRequest"),
    "request.record": ("from_record",),
    "results.plan": ("Plan",),
    "rewards.scheme": ("PlaceRewards", "RoadRewards", "Scheme", "ShapePenalties", "TurnRewards"),
    "rewards.scheme_file": ("load_scheme",),
    "sources.options": ("SAMPLE_TOWN", "PlaceSource", "RoadSource", "Source"),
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
