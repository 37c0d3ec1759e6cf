"""A plan as a GeoPackage. docs/geopackage.md describes the file."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pyogrio.errors import DataLayerError, DataSourceError

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import (
    check_target,
    drafted,
    in_use,
    output_error,
    publish,
    write_failed,
)
from cruise_planner.outputs.geopackage import tables
from cruise_planner.outputs.geopackage.edited_routes import StoredPlan, check_unedited
from cruise_planner.outputs.geopackage.layer_reader import read_layers
from cruise_planner.outputs.geopackage.layer_writer import write_layers
from cruise_planner.outputs.geopackage.project import store_project
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.geopackage.recorded_sources import input_files
from cruise_planner.outputs.geopackage.run_table import RUN, Run, read_run, run_table
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.styles.layers import layer_styles
from cruise_planner.progress import UNWATCHED, Progress

_FILE_ERRORS = (DataLayerError, DataSourceError, sqlite3.Error)


def check_output(
    path: str | Path, *, overwrite: bool, request: object = None, layers: Collection[str] = ()
) -> None:
    """Call before the search. It also guards the request's inputs, and the user's layers of those names."""
    _check(Path(path), overwrite, to_record(request) if request else {}, layers)


def write_plan(
    plan: Plan, path: str | Path, *, overwrite: bool = False, progress: Progress = UNWATCHED
) -> None:
    """Write whole or not at all. Overwriting replaces the file's earlier plan and keeps its other layers."""
    path = Path(path)
    check_unedited(plan)  # or the copy would vouch for the edits
    layers = {**plan.layers, RUN: run_table(plan, path)}
    is_package = _check(path, overwrite, plan.settings, layers)
    with drafted(path) as draft:
        try:
            kept = _copy_without_plan(path, draft, progress) if is_package else set()
            write_layers(layers, draft, progress)
            with tables.connect(draft) as database:
                for name, styles in layer_styles(plan).items():
                    tables.add_styles(database, name, styles)
                store_project(database, plan)
                is_whole = all(tables.count_rows(database, name) == len(layers[name]) for name in layers)
                if not is_whole or not kept <= tables.table_names(database):
                    raise write_failed(path, tr("rows went missing"))
        except _FILE_ERRORS as error:
            raise write_failed(path, str(error).rpartition("failed: ")[2]) from error
        progress.check()
        _check(path, overwrite, plan.settings, layers)
        for suffix in tables.SIDE_FILES:  # SQLite would replay an orphaned log into the new file
            Path(f"{path.resolve()}{suffix}").unlink(missing_ok=True)
        publish(draft, path)


def read_plan(path: str | Path, *, without: Collection[str] = ()) -> Plan:
    """`without` names layers to leave unread."""
    with opened_plan(Path(path)) as (database, run):
        names = [name for name in run.layers if name not in without]
        layers = run.up_to_date(read_layers(Path(path), database, names))
    return StoredPlan(
        layers,
        run.settings,
        run.notes,
        run.credits,
        run.command,
        run.proposed,
        run.proposal_name,
        run.fingerprints,
    )


@contextmanager
def opened_plan(path: Path) -> Iterator[tuple[sqlite3.Connection, Run]]:
    """For a look at a plan's small tables without loading its layers."""
    try:
        with tables.connect(path) as database:
            run = read_run(database, path)
            if run is None:
                raise InputError(
                    tr("{file} holds no plan. Choose a file that Cruise Planner wrote.").format(file=path)
                )
            yield database, run
    except (*_FILE_ERRORS, OSError) as error:
        message = tr("Cannot read the plan in {file}: {cause}. Check the path, or copy the file again.")
        raise InputError(
            message.format(file=path, cause=getattr(error, "strerror", None) or error)
        ) from error


def _check(path: Path, overwrite: bool, settings: Mapping[str, Any], layers: Collection[str]) -> bool:
    """Whether there is a GeoPackage to build on."""
    if path.suffix.lower() != ".gpkg":
        raise output_error(tr("{file} will be a GeoPackage. End its name in .gpkg."), path)
    check_target(path, overwrite=overwrite, inputs=input_files(settings))
    if not path.exists():
        return False
    try:
        with tables.connect(path) as database:
            tables.take_sole_use(database)
            present, run = tables.table_names(database), read_run(database, path)
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_NOTADB":
            return False
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise in_use(path) from error
        raise _unreadable(path) from error
    if present and "gpkg_contents" not in present:
        raise _unreadable(path)
    foreign = present - {RUN, *run.layers} if run else present
    if taken := sorted(foreign & {RUN, *layers}):
        message = tr("{file} has layers of its own that would be lost: {layers}. Choose another file.")
        raise output_error(message, path, layers=", ".join(taken))
    return bool(present)


def _unreadable(path: Path) -> InputError:
    message = tr("{file} is damaged or no GeoPackage, so its layers cannot be kept. Choose another file.")
    return output_error(message, path)


def _copy_without_plan(path: Path, draft: Path, progress: Progress) -> set[str]:
    with tables.connect(path) as old, closing(sqlite3.connect(draft)) as copy:
        old.backup(copy, pages=2_000, progress=lambda *_: progress.check())
    with tables.connect(draft) as database:
        database.execute("PRAGMA journal_mode = DELETE")  # all of it in the one file that gets published
        database.execute("PRAGMA secure_delete = ON")  # an old plan's password must not stay in free pages
        if run := read_run(database, path):
            tables.drop_layers(database, [*run.layers, RUN])
        return tables.table_names(database)
