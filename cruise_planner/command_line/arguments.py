"""Arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cruise_planner.flat_settings import Kind, Setting, network_request
from cruise_planner.learning.settings import LearningChanges
from cruise_planner.network.edits import Edits
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.request.plan_request import NetworkRequest, PlanRequest
from cruise_planner.rewards.scheme_file import PAPER_PRESETS, PLANNING_PRESETS, PRESETS
from cruise_planner.sources.options import PlaceSource, RoadSource

_HEADINGS: dict[type, str] = {
    PlanRequest: "routes",
    PlaceSource: "reading the POIs (applies to every --pois)",
    RoadSource: "reading the roads",
    NetworkRequest: "the bus",
    Vehicle: "the bus",
    Edits: "local knowledge",
    LearningChanges: "Q-learning (the defaults depend on the method)",
}


def add_output(parser: ArgumentParser, example: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=example, help="The file to write")
    parser.add_argument("--overwrite", action="store_true", help="Replace outputs that exist")


def add_roads(parser: ArgumentParser) -> None:
    parser.add_argument("roads", metavar="ROADS", help="An OSM file, a line layer or GraphML")
    parser.add_argument("--banned-turns", metavar="FILE", help="Lines, each drawn along a turn to ban")


def add_plan_choices(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheme",
        action="append",
        default=[],
        metavar="NAME|FILE",
        help=f"One of {', '.join(PRESETS)}, or a scheme file; repeat for more "
        f"(default: {', '.join(PLANNING_PRESETS)}; with --method paper: {', '.join(PAPER_PRESETS)})",
    )
    parser.add_argument("--map", type=Path, metavar="MAP.png", help="Also draw the routes as an image")


def add_settings(parser: ArgumentParser, settings: Iterable[Setting]) -> None:
    """Unset options stay None, which leaves their defaults to the request."""
    groups = {heading: parser.add_argument_group(heading) for heading in dict.fromkeys(_HEADINGS.values())}
    for setting in settings:
        text = setting.label + ("; repeat for more" if setting.kind is Kind.ENTRIES else "")
        if setting.default is not None and setting.kind is not Kind.SWITCH:
            text += f" (default: {setting.default})"
        flag = "--" + setting.key.replace("_", "-")
        groups[_HEADINGS[setting.owner]].add_argument(flag, help=text, **_reading(setting))


def source_fields(text: str) -> dict[str, Any]:
    """A file, or one layer of it as QGIS writes that: city.gpkg|layername=roads."""
    path, _, layer = text.partition("|layername=")
    return {"data": path, "layer": layer or None}


def network_from(options: Namespace) -> NetworkRequest:
    banned_turns = source_fields(options.banned_turns) if options.banned_turns else None
    return network_request(vars(options), source_fields(options.roads), banned_turns)


def _reading(setting: Setting) -> dict[str, Any]:
    readings: dict[Kind, dict[str, Any]] = {
        Kind.NUMBER: {"type": float, "metavar": "NUMBER"},
        Kind.COUNT: {"type": int, "metavar": "N"},
        Kind.SWITCH: {"action": "store_const", "const": True},
        Kind.CHOICE: {"type": str.lower, "choices": setting.choices},
        Kind.TEXT: {"metavar": setting.example},
        Kind.FIELD: {"metavar": "FIELD"},
        Kind.ENTRIES: {"action": "append", "metavar": setting.example},
    }
    return readings[setting.kind]
