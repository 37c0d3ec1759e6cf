"""The one-row `run` table: what made a plan, and which of the file's layers belong to it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.package_tables import rows_of, table_names
from cruise_planner.results.plan import Plan
from cruise_planner.version import __version__

FORMAT_VERSION = 1
RUN = "run"


@dataclass(frozen=True)
class Run:
    command: str
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    credits: tuple[str, ...]
    layers: tuple[str, ...]


def run_table(plan: Plan) -> pd.DataFrame:
    row = {
        "format_version": FORMAT_VERSION,
        "product_version": __version__,
        "command": plan.command,
        "inputs": json.dumps(list(input_names(plan.settings)), ensure_ascii=False),
        "seed": plan.settings.get("seed"),
        "settings": json.dumps(plan.settings, ensure_ascii=False),
        "notes": "\n".join(" ".join(note.splitlines()) for note in plan.notes),
        "credits": "\n".join(plan.credits),
        "layers": json.dumps(list(plan.layers), ensure_ascii=False),
    }
    return pd.DataFrame([row]).astype({"seed": "Int64"})


def read_run(database: sqlite3.Connection, path: Path) -> Run | None:
    """None for a file that Cruise Planner did not write."""
    rows = rows_of(database, RUN) if RUN in table_names(database) else []
    if not rows or not rows[0].keys() >= {"format_version", "product_version"}:
        return None
    row = rows[0]
    if row["format_version"] != FORMAT_VERSION:
        message = tr("{file} has format version {version}. Update Cruise Planner to use it.")
        raise InputError(message.format(file=path, version=row["format_version"]))
    try:
        notes, credited = (tuple((row[key] or "").splitlines()) for key in ("notes", "credits"))
        return Run(
            row["command"], json.loads(row["settings"]), notes, credited, tuple(json.loads(row["layers"]))
        )
    except (KeyError, TypeError, ValueError):
        return None


def input_names(settings: Any) -> Iterator[str]:
    """The path of each source in a request's record or, for one that was no file, where it came from."""
    if isinstance(settings, Mapping) and settings.keys() >= {"data", "origin"}:
        if name := settings["data"] or settings["origin"] or settings.get("title"):
            yield name
    elif isinstance(settings, Mapping | list | tuple):
        for entry in settings.values() if isinstance(settings, Mapping) else settings:
            yield from input_names(entry)


def input_files(settings: Mapping[str, Any]) -> list[Path]:
    return [Path(name.partition("|")[0]) for name in input_names(settings)]  # QGIS adds |layername=...
