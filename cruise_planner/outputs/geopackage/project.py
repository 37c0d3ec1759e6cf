"""The QGIS project inside a plan's GeoPackage, written without QGIS, for a colleague who has no plugin.

QGIS finds a layer only by its file's name, which changes when the file is sent on, and may then be that of an
older plan. So the project carries a copy of the tables that it shows.
"""

import io
import json
import sqlite3
import zipfile
from collections.abc import Collection, Mapping
from contextlib import closing
from datetime import datetime
from itertools import count
from xml.etree.ElementTree import Element, fromstring, tostring  # nosec B405

from cruise_planner.outputs.exported_routes import plain_text
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.tables import EMPTY_SHAPES, quoted, table_names
from cruise_planner.outputs.lettering import wrapped
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.styles import qml
from cruise_planner.outputs.styles.proposal_map import MapLayer, ProposalMap

NAME = "Cruise Planner"  # of the project, and of its author until somebody saves it
_GEOMETRIES = {"Point": "Point", "LineString": "Line", "Polygon": "Polygon"}
_COPY = "proposal.gpkg"
_REGISTERS = ("gpkg_contents", "gpkg_geometry_columns")
_SELECT, _INSERT = "SELECT * FROM {table}", "INSERT INTO {table} VALUES ({marks})"


def store_project(database: sqlite3.Connection, plan: Plan) -> None:
    """Once the plan's layers are written. Ours is replaced, but not once a user has saved changes to it."""
    if "qgis_projects" in table_names(database):
        database.execute("DELETE FROM qgis_projects WHERE instr(metadata, ?)", [_author(NAME)])
    if plan.command not in LINE_TOOLS or not len(plan.layers.get("routes", ())) or not plan.routes.crs:
        return
    database.execute(
        "CREATE TABLE IF NOT EXISTS qgis_projects (name TEXT PRIMARY KEY, metadata BLOB, content BLOB)"
    )
    taken = {row["name"] for row in database.execute("SELECT name FROM qgis_projects")}
    name = next(name for at in count(1) if (name := NAME if at == 1 else f"{NAME} {at}") not in taken)
    proposal = Proposal.of(plan)
    shown = ProposalMap.of(proposal)
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("project.qgs", f"<!DOCTYPE qgis>{tostring(_project(proposal, shown), 'unicode')}")
        archive.writestr(
            _COPY, _copy(database, {one.table for group in shown.groups for one in group.layers})
        )
    about = {"last_modified_time": datetime.now().isoformat(timespec="seconds"), "last_modified_user": NAME}
    database.execute(
        "INSERT INTO qgis_projects VALUES (?, ?, ?)", [name, json.dumps(about), zipped.getvalue().hex()]
    )


def _author(name: str) -> str:
    return json.dumps({"last_modified_user": name})[1:-1]


def _copy(database: sqlite3.Connection, layers: Collection[str]) -> bytes:
    """A GeoPackage of these alone."""
    with closing(sqlite3.connect(":memory:")) as copy:
        for mark in ("application_id", "user_version"):
            copy.execute(f"PRAGMA {mark} = {database.execute(f'PRAGMA {mark}').fetchone()[0]:d}")
        for table in ("gpkg_spatial_ref_sys", *_REGISTERS, *sorted(layers)):
            copy.execute(
                database.execute("SELECT sql FROM sqlite_master WHERE name = ?", [table]).fetchone()[0]
            )
            rows = database.execute(_SELECT.format(table=quoted(table)))
            copy.executemany(
                _INSERT.format(table=quoted(table), marks=", ".join("?" * len(rows.description))),
                (row for row in rows if table not in _REGISTERS or row["table_name"] in layers),
            )
        copy.commit()
        return copy.serialize()


def _project(proposal: Proposal, shown: ProposalMap) -> Element:
    plan, numbers, groups, layers = proposal.plan, count(1), [], []
    own_wkt = plan.routes.crs.to_wkt()
    for at, group in enumerate(shown.groups):
        nodes = []
        for layer in group.layers:
            names = {"id": f"cruise_planner_{next(numbers)}", "source": layer.source(f"attachment:{_COPY}")}
            nodes.append(
                tag(
                    "layer-tree-layer",
                    **names,
                    providerKey="ogr",
                    **_node(layer.title, layer.is_shown, at == 0),
                )
            )
            layers.append(_layer(plan, layer, own_wkt, names))
        groups.append(
            tag("layer-tree-group", nodes, **_node(group.title, group.is_shown, at == 0 or len(nodes) < 6))
        )
    extent = dict(zip(("xmin", "ymin", "xmax", "ymax"), map(repr, shown.bounds), strict=True))
    title = qml.inert(proposal.option.name)
    return tag(
        "qgis",
        tag("title", title),
        tag("projectCrs", _crs(shown.crs_wkt)),
        tag("layer-tree-group", groups),
        tag(
            "mapcanvas",
            tag("units", "meters"),
            tag("extent", [tag(side, value) for side, value in extent.items()]),
            tag("destinationsrs", _crs(shown.crs_wkt)),
            name="theMapCanvas",
        ),
        tag("projectlayers", layers),
        tag(
            "properties",
            tag("SpatialRefSys", tag("ProjectionsEnabled", "1", type="int")),
            tag("Paths", tag("Absolute", "false", type="bool")),
            tag("PAL", tag("ShowingPartialsLabels", "false", type="bool")),
            _credits(plan),
        ),
        tag("projectMetadata", tag("title", title)),
        tag("ProjectViewSettings", tag("DefaultViewExtent", _crs(shown.crs_wkt), **extent)),
        version=qml.VERSION,
        projectname=title,
    )


def _node(title: str, is_shown: bool, is_open: bool) -> dict[str, object]:
    checked = "Qt::Checked" if is_shown else "Qt::Unchecked"
    return {"name": qml.inert(title), "checked": checked, "expanded": int(is_open)}


def _layer(plan: Plan, layer: MapLayer, crs_wkt: str, names: Mapping[str, str]) -> Element:
    style = fromstring(layer.qml or "<qgis/>")  # nosec B314: we have just written it
    shape = EMPTY_SHAPES.get(layer.table, "").removeprefix("Multi")
    return tag(
        "maplayer",
        tag("id", names["id"]),
        tag("datasource", names["source"]),
        tag("layername", qml.inert(layer.title)),
        tag("srs", _crs(crs_wkt)) if shape else [],
        tag("resourceMetadata", [tag("rights", plain_text(credit)) for credit in plan.credits]),
        tag("provider", "ogr", encoding="UTF-8"),
        list(style),
        **{key: value for key, value in style.attrib.items() if key not in ("version", "styleCategories")},
        readOnly=1,  # an edit would not reach the plan
        type="vector",
        geometry=_GEOMETRIES.get(shape, "No geometry"),
    )


def _credits(plan: Plan) -> Content:
    """QGIS's copyright label, in the corner of the map."""
    label = "\n".join(line for credit in plan.credits for line in wrapped(plain_text(credit), 55, 1, 2))
    entries = {"Enabled": ("bool", "true"), "Label": ("QString", qml.inert(label))}
    entries |= dict.fromkeys(("MarginH", "MarginV"), ("int", "2"))
    return tag("CopyrightLabel", [tag(key, value, type=kind) for key, (kind, value) in entries.items()])


def _crs(wkt: str) -> Element:
    return tag("spatialrefsys", tag("wkt", wkt), nativeFormat="Wkt")
