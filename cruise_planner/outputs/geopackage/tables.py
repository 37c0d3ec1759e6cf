"""A GeoPackage as the SQLite database that it is: locks, the list of tables, and QGIS's table of styles."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

STYLES = "layer_styles"
SIDE_FILES = ("-wal", "-shm", "-journal")

_STYLE_COLUMNS = """
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT(256), f_table_schema TEXT(256),
    f_table_name TEXT(256), f_geometry_column TEXT(256), styleName TEXT, styleQML TEXT, styleSLD TEXT,
    useAsDefault BOOLEAN, description TEXT, owner TEXT(30), ui TEXT(30),
    update_time DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now'))
"""
# The geometry type of each map layer of ours, for when it has no row to tell by.
EMPTY_SHAPES = {
    **dict.fromkeys(("routes", "learned_routes", "route_steps", "segments", "sweep"), "LineString"),
    **dict.fromkeys(("depot", "terminal", "vias", "ends", "stops", "places", "calls", "bookings"), "Point"),
    **dict.fromkeys(("sharp_turns", "illegal_moves", "problems", "backdrop_districts"), "Point"),
    **dict.fromkeys(("purchases", "shortfalls", "fuel_stations"), "Point"),
    **dict.fromkeys(("backdrop", "backdrop_lines", "existing_lines"), "MultiLineString"),
    **dict.fromkeys(("zones", "gains"), "Polygon"),
    **dict.fromkeys(("walksheds", "backdrop_water"), "MultiPolygon"),
}


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """An existing file only. Changes are committed if the block ends well."""
    path.stat()  # SQLite would create it
    with closing(sqlite3.connect(path, timeout=0.2)) as database, database:
        database.row_factory = sqlite3.Row
        yield database


def take_sole_use(database: sqlite3.Connection) -> None:
    """Fails while another program edits the file. Closing then folds in the log that a crash left behind."""
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.execute("BEGIN EXCLUSIVE")
    database.rollback()


def table_names(database: sqlite3.Connection) -> set[str]:
    """In lower case, since SQLite tells no cases apart."""
    rows = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    return {row["name"].lower() for row in rows}


def rows_of(database: sqlite3.Connection, table: str) -> list[dict[str, Any]]:
    return [dict(row) for row in select_all(database, table)]


def select_all(database: sqlite3.Connection, table: str) -> sqlite3.Cursor:
    return _run(database, "SELECT * FROM {table}", table)


def fields_of(database: sqlite3.Connection, table: str) -> list[sqlite3.Row]:
    """Each has a `name`, a `type`, and `pk` if it is the row's key."""
    return _run(database, "PRAGMA table_info({table})", table).fetchall()


def count_rows(database: sqlite3.Connection, table: str) -> int:
    return int(_run(database, "SELECT count(*) FROM {table}", table).fetchone()[0])


def has_rows(database: sqlite3.Connection, table: str) -> bool:
    return bool(_run(database, "SELECT 1 FROM {table} LIMIT 1", table).fetchall())


def drop_layers(database: sqlite3.Connection, layers: Iterable[str]) -> None:
    """With their spatial indexes, styles and entries in the GeoPackage's registers."""
    tables = table_names(database)
    registers = [
        table
        for table in tables
        if table.startswith("gpkg_") and "table_name" in [one["name"] for one in fields_of(database, table)]
    ]
    for layer in layers:
        if geometry := _geometry_column(database, layer):
            _run(database, "DROP TABLE IF EXISTS {table}", f"rtree_{layer}_{geometry}")
        _run(database, "DROP TABLE IF EXISTS {table}", layer)
        for register in registers:
            _run(database, "DELETE FROM {table} WHERE table_name = ? COLLATE NOCASE", register, layer)
        if STYLES in tables:
            database.execute("DELETE FROM layer_styles WHERE f_table_name = ? COLLATE NOCASE", [layer])


def add_styles(database: sqlite3.Connection, layer: str, styles: Mapping[str, str]) -> None:
    """QML by name. QGIS applies the first when it loads the layer, and offers the others."""
    database.execute(f"CREATE TABLE IF NOT EXISTS layer_styles ({_STYLE_COLUMNS})")
    database.execute(
        "INSERT OR IGNORE INTO gpkg_contents (table_name, data_type, identifier, srs_id) "
        "VALUES ('layer_styles', 'attributes', 'layer_styles', 0)"
    )
    geometry = _geometry_column(database, layer)
    database.executemany(
        "INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column, "
        "styleName, styleQML, styleSLD, useAsDefault, description, owner) "
        "VALUES ('', '', ?, ?, ?, ?, '', ?, ?, '')",
        [(layer, geometry, name, qml, at == 0, name) for at, (name, qml) in enumerate(styles.items())],
    )


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _geometry_column(database: sqlite3.Connection, layer: str) -> str:
    query = "SELECT column_name FROM gpkg_geometry_columns WHERE table_name = ? COLLATE NOCASE"
    row = database.execute(query, [layer]).fetchone()
    return str(row[0]) if row else ""


def _run(database: sqlite3.Connection, statement: str, table: str, *values: object) -> sqlite3.Cursor:
    return database.execute(statement.format(table=quoted(table)), values)
