"""The one-row `run` table: what made a plan, and which of the file's layers belong to it."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.migration import is_known_version, migrated, newest_version
from cruise_planner.outputs.geopackage.edited_routes import Fingerprints, fingerprints_of
from cruise_planner.outputs.geopackage.record import up_to_date
from cruise_planner.outputs.geopackage.recorded_sources import (
    input_names,
    shareable_notes,
    with_absolute_paths,
    with_relative_paths,
    without_secrets,
)
from cruise_planner.outputs.geopackage.tables import rows_of, table_names
from cruise_planner.outputs.plan import Plan
from cruise_planner.version import __version__

RUN = "run"
Tables = dict[str, pd.DataFrame]


def _to_format_2(tables: Tables) -> Tables:
    """Fingerprints, and all that a line needs to come back. Format 1 kept no waypoints but its ends."""
    tables = tables | {RUN: tables[RUN].assign(fingerprints="{}")}
    if not tables.keys() >= {"routes", "stops", "route_steps"}:
        return tables
    routes, steps = tables["routes"], tables["route_steps"]
    roles = {
        "opposite": "opposite",
        "matched": "today" if tables[RUN]["command"].iloc[0] == "plan" else "drawn",
    }
    ends = zip(routes["closed"], routes["length_m"], strict=True)
    lines = {
        "route_id": routes["route_id"],
        "waypoints_m": [json.dumps([0] if closed else [0, length_m]) for closed, length_m in ends],
        "locked_m": "[]",
        "turns_at_start": routes["route_id"].isin(
            steps["route_id"][(steps["seq"] == 1) & (steps["turn"] != "start")]
        ),
    }
    return tables | {
        "routes": routes.assign(role=[roles.get(method, "designed") for method in routes["method"]]),
        "stops": tables["stops"].assign(off_road=False),
        "lines": pd.DataFrame(lines),
    }


# To rename or reshape a column, add a step. It gets `run` and some or all of the other tables, by name.
# The settings inside `run` have steps of their own, in `request.record`.
MIGRATIONS: list[Callable[[Tables], Tables]] = [_to_format_2]
FORMAT_VERSION = newest_version(MIGRATIONS)


@dataclass(frozen=True)
class Run:
    command: str
    settings: Mapping[str, Any]  # in today's format, with absolute paths
    notes: tuple[str, ...]
    credits: tuple[str, ...]
    layers: tuple[str, ...]  # as the file names them
    fingerprints: Fingerprints
    stored: Mapping[str, Any]  # the row as it is in the file
    proposed: tuple[int, ...]
    proposal_name: str

    def up_to_date(self, tables: Tables) -> Tables:
        """The file's tables as today's format has them."""
        return {name: table for name, table in _migrated(self.stored, tables).items() if name != RUN}


def run_table(plan: Plan, path: Path) -> pd.DataFrame:
    """For the GeoPackage at `path`."""
    settings = with_relative_paths(without_secrets(plan.settings), path.resolve().parent)
    row = {
        "format_version": FORMAT_VERSION,
        "product_version": __version__,
        "command": plan.command,
        "inputs": json.dumps(list(input_names(settings)), ensure_ascii=False),
        "seed": pd.array([settings.get("seed")], "Int64"),
        "settings": json.dumps(settings, ensure_ascii=False),
        "notes": "\n".join(
            " ".join(note.splitlines()) for note in shareable_notes(plan.notes, plan.settings)
        ),
        "credits": "\n".join(plan.credits),
        "layers": json.dumps(list(plan.layers), ensure_ascii=False),
        "fingerprints": json.dumps(fingerprints_of(plan), ensure_ascii=False),
        "proposed": json.dumps(plan.proposed),
        "proposal_name": plan.proposal_name,
    }
    return pd.DataFrame(row)


def read_run(database: sqlite3.Connection, path: Path) -> Run | None:
    """None for a file that Cruise Planner did not write."""
    rows = rows_of(database, RUN) if RUN in table_names(database) else []
    if not rows or not rows[0].keys() >= {"format_version", "product_version"}:
        return None
    stored = rows[0]
    if not is_known_version(stored["format_version"], MIGRATIONS):
        message = tr("{file} has format version {version}. Update Cruise Planner to use it.")
        raise InputError(message.format(file=path, version=stored["format_version"]))
    try:
        row = _migrated(stored, {})[RUN].iloc[0]
        settings = with_absolute_paths(json.loads(row["settings"]), path.resolve().parent)
        notes, credited = (tuple((row[key] or "").splitlines()) for key in ("notes", "credits"))
        layers, fingerprints = tuple(json.loads(stored["layers"])), json.loads(row["fingerprints"])
        proposal = tuple(map(int, json.loads(row.get("proposed") or "[]"))), row.get("proposal_name") or ""
    except (KeyError, TypeError, ValueError):
        return None
    notes = shareable_notes(notes, settings)
    settings = up_to_date(settings) if settings else {}
    return Run(row["command"], settings, notes, credited, layers, fingerprints, stored, *proposal)


def _migrated(row: Mapping[str, Any], tables: Tables) -> Tables:
    return migrated(tables | {RUN: pd.DataFrame([row], dtype=object)}, row["format_version"], MIGRATIONS)
