"""What a tool declares. Each has a `TOOL` in tools/NAME/tool.py and a line in `runner.TOOLS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cruise_planner.language import Text
from cruise_planner.outputs.exporter import Exporter
from cruise_planner.outputs.plan import Plan

# Layers that several tools write.
DRIVE_LAYERS = {"routes", "route_steps"}
SERVICE_LAYERS = DRIVE_LAYERS | {
    "lines",
    "stops",
    "departures",
    "walksheds",
    "sharp_turns",
    "proposals",
    "zones",
    "gains",
    "key_trips",
    "existing_lines",
    "places",
    "route_places",
    "backdrop",
    "backdrop_water",
    "backdrop_lines",
    "backdrop_districts",
}
MATCH_LAYERS = {"illegal_moves", "today"}


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str  # of its command and its algorithm
    title: Text
    tags: Text  # for the toolbox's search, with commas between them
    help: Sequence[Text]  # paragraphs
    request: type[Any]  # a dataclass of settings
    compute: Callable[..., Plan]  # from a request, a Cache and a Progress
    # Those that a request may write, so that the user's layers of these names are guarded before the work.
    # None: the tool makes no plan of its own. Its `compute` gets `is_copied` if a GeoPackage is wanted.
    layers: Callable[[Any], set[str]] | None
    result: Exporter | None = None  # the one file of a tool that has no `layers`; its key is "output"
    main_layer: str = "routes"  # which a Processing model can pass on
    most_routes: Callable[[Any], int | None] = lambda _: None  # if that is known before the work
