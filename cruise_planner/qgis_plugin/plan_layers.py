"""Shows a plan's GeoPackage as a group of styled layers. Main thread only."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from qgis.core import Qgis, QgsLayerTreeGroup, QgsProject, QgsVectorLayer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.PyQt.QtXml import QDomDocument

from cruise_planner.arrays import records
from cruise_planner.language import tr
from cruise_planner.operations.simulation.modes import MODE_TITLES, MODES
from cruise_planner.outputs.geopackage.file import opened_plan
from cruise_planner.outputs.geopackage.tables import EMPTY_SHAPES, STYLES, has_rows, rows_of, table_names
from cruise_planner.outputs.route_looks import RouteLook, proposal_names, route_looks
from cruise_planner.outputs.styles import layers as styles
from cruise_planner.outputs.styles.proposal_map import MOST_ROUTE_LAYERS
from cruise_planner.outputs.styles.simulation import WAITS

# Custom properties, saved with the project, by which to find a plan's parts again.
PLAN_FILE = "cruise_planner/plan"  # on the group
ROLE = "cruise_planner/role"  # on layers and subgroups: a layer's name, today, streets, reward or q_value
SCHEME = "cruise_planner/scheme"  # on layers that show one scheme
PROPOSAL_ID = "cruise_planner/proposal_id"  # on layers that show one proposal
MODE = "cruise_planner/mode"  # on a simulation's subgroups
SIMULATED_LINE = "simulated line"  # the role by which a simulation is known

_SMALL_TABLES = {"routes", "learned_routes", "proposals"}
_WITH_LEGEND = ("problems", "illegal_moves", "ends", "bookings", "fuel_stations")


def add_plan_to_project(path: str | Path, project: QgsProject) -> QgsLayerTreeGroup:
    """The group goes on top of the layer tree."""
    adding = Adding(path, project)
    adding.finish()
    return adding.group


class Adding(QObject):
    """Fills a plan's group with one layer for each turn of the event loop: all at once would freeze QGIS."""

    ended = pyqtSignal()

    def __init__(self, path: str | Path, project: QgsProject) -> None:
        shelf = _Shelf(Path(path).resolve(), project)
        super().__init__(project)
        self.is_done = False
        self.group = project.layerTreeRoot().insertGroup(0, shelf.path.stem)
        self.group.setCustomProperty(PLAN_FILE, str(shelf.path))
        self.group.setItemVisibilityChecked(False)  # or the map would be drawn anew for each layer
        self.group.setExpanded(False)
        self._steps = (_fill_simulation if shelf.run.command == "simulate" else _fill)(self.group, shelf)
        self._timer = QTimer(self, interval=1, timeout=self._add_layer)
        self._timer.start()

    def finish(self) -> None:
        while not self.is_done:
            self._add_layer()

    def _add_layer(self) -> None:
        self.is_done = True  # also if it fails
        self._timer.stop()
        if not sip.isdeleted(self.group):  # else it was removed meanwhile, or the project was closed
            for _ in self._steps:
                self.is_done = False
                self._timer.start()
                return
            self.group.setItemVisibilityChecked(True)
            self.group.setExpanded(True)
        self.ended.emit()
        self.deleteLater()


def _fill(group: QgsLayerTreeGroup, shelf: "_Shelf") -> Iterator[None]:
    for name, title in {
        "problems": tr("Problems"),
        "illegal_moves": tr("Illegal moves"),
        "shortfalls": tr("Shortfalls"),
        "depot": tr("Depot"),
        "terminal": tr("Terminal"),
        "vias": tr("Must-visit points"),
        "ends": tr("Start and end"),
        "stops": tr("Stops"),
        "calls": tr("Calls"),
        "bookings": tr("Bookings"),
        "fuel_stations": tr("Fuel stations"),
        "purchases": tr("Purchases"),
    }.items():
        yield from shelf.add(group, name, title, expanded=name in _WITH_LEGEND)
    yield from shelf.add_routes(group, "routes")
    if "sweep" in shelf.present:
        yield from shelf.add_sweep(_hidden_group(group, "sweep", tr("Other budgets")))
    if "learned_routes" in shelf.run.layers:
        yield from shelf.add_routes(
            _hidden_group(group, "learned_routes", tr("Learned routes")), "learned_routes"
        )
    yield from shelf.add(group, "places", tr("Places"), visible=False)
    yield from shelf.add(group, "sharp_turns", tr("Sharp turns to visit"), visible=False)
    yield from shelf.add(group, "walksheds", tr("Within a walk of the stops"), visible=False)
    yield from shelf.add(group, "route_steps", tr("Streets and turns"), visible=False)
    yield from shelf.add(group, "refuelling", tr("Cost of refuelling"))
    yield from shelf.add(group, "tank_levels", tr("Tank levels"))
    for name in shelf.run.layers:
        if name not in EMPTY_SHAPES and (name, name) in shelf.styles:
            yield from shelf.add(
                group, name, name, visible=name in shelf.points
            )  # further lines would hide the routes
    if "segments" in shelf.run.layers and shelf.schemes:
        yield from shelf.add_value_maps(_hidden_group(group, "reward", tr("Reward maps")), "reward")
        yield from shelf.add_value_maps(_hidden_group(group, "q_value", tr("Q-value maps")), "q_value")
    yield from shelf.add(group, "existing_lines", tr("Existing service"))
    if "gains" in shelf.present:
        yield from shelf.add_gains(_hidden_group(group, "gains", str(styles.GAINS.title)))
    if shelf.knows_service:
        yield from shelf.add(group, "zones", str(styles.SERVICE.title), visible=False, expanded=True)
    yield from shelf.add(group, "backdrop", tr("Streets"), role="streets")
    for child in group.findGroups():
        if not child.children():
            group.removeChildNode(child)


def _fill_simulation(group: QgsLayerTreeGroup, shelf: "_Shelf") -> Iterator[None]:
    """A group for each mode, of which one shows at a time."""
    yield from shelf.add(group, "line", tr("Route"), role=SIMULATED_LINE)
    modes = group.addGroup(tr("Modes"))
    for mode in MODES:
        own = modes.addGroup(str(MODE_TITLES[mode]))
        own.setCustomProperty(MODE, mode)
        for table, style, title in (
            ("moves", f"moves: {mode}", tr("Buses, as the day plays")),
            ("rides", "rides", tr("Riders, as the day plays")),
            ("waits", f"refusals: {mode}", tr("Requests refused a day")),
            ("routes", "routes", tr("The day's drives")),
            ("waits", f"waits: {mode}", str(WAITS.title)),
        ):
            role, qml = f"simulated {style.partition(':')[0]}", shelf.styles.get((table, style), "")
            looks: dict[str, Any] = {"visible": table != "routes", "expanded": table == "waits"}
            yield from shelf.add(own, table, title, role=role, mode=mode, qml=qml, **looks)
        own.setExpanded(mode == MODES[0])
    modes.setIsMutuallyExclusive(True, 0)
    yield from shelf.add(group, "virtual_stops", tr("Virtual stops"), visible=False)
    yield from shelf.add(group, "backdrop", tr("Streets"), role="streets")


def apply_style(layer: QgsVectorLayer, qml: str) -> None:
    document = QDomDocument()
    document.setContent(qml)
    layer.importNamedStyle(document)


class _Shelf:
    """What one file has to show."""

    def __init__(self, path: Path, project: QgsProject) -> None:
        self.path, self.project = path, project
        with opened_plan(path) as (database, self.run):
            present = table_names(database)
            self.present = {name for name in present & set(self.run.layers) if has_rows(database, name)}
            shapes = rows_of(database, "gpkg_geometry_columns")
            styled = rows_of(database, STYLES) if STYLES in present else []
            stored = {name: rows_of(database, name) for name in present & _SMALL_TABLES}
            zones = rows_of(database, "zones") if "zones" in self.present else []
        tables = self.run.up_to_date(
            {name: pd.DataFrame(rows, dtype=object) for name, rows in stored.items()}
        )
        self.proposals = proposal_names(tables) if "routes" in tables else {}
        self.knows_service = any(row.get(styles.SERVICE.column) is not None for row in zones)
        self.rows = defaultdict(list, {name: records(table) for name, table in tables.items()})
        self.points = {row["table_name"] for row in shapes if row["geometry_type_name"] == "POINT"}
        self.styles = {(row["f_table_name"], row["styleName"]): row["styleQML"] for row in styled}
        self.schemes: list[str] = list(dict.fromkeys(row.get("scheme") or "" for row in self.rows["routes"]))

    def add_routes(self, group: QgsLayerTreeGroup, table: str) -> Iterator[None]:
        rows, side = self.rows[table], styles.driving_side(self.run.settings)
        looks = route_looks(rows)
        if sum(not look.is_folded for look in looks) > MOST_ROUTE_LAYERS:
            yield from self.add(group, table, tr("Routes"))  # its legend switches each of them
            return
        for row, look in zip(rows, looks, strict=True):
            if look.same_as or look.is_folded:
                continue
            qml = styles.one_route_style(look, side, learned=table == "learned_routes")
            title = self._route_title(row, look)
            yield from self.add(
                group, table, title, scheme=row.get("scheme") or "", route_id=look.route_id, qml=qml
            )
        if folded := next((look for look in looks if look.is_folded), None):
            qml = styles.one_route_style(folded, side)
            yield from self.add(group, table, tr("Today's lines"), role="today", qml=qml)

    def add_sweep(self, group: QgsLayerTreeGroup) -> Iterator[None]:
        for scheme in self.schemes:
            yield from self.add(group, "sweep", scheme, scheme=scheme, expanded=True)
        group.setIsMutuallyExclusive(True, 0)  # their colours stand for the same budgets
        group.setItemVisibilityChecked(False)

    def add_gains(self, group: QgsLayerTreeGroup) -> Iterator[None]:
        for at, name in list(self.proposals.items())[:MOST_ROUTE_LAYERS]:
            yield from self.add(group, "gains", name, proposal_id=at, qml=styles.GAINS.style(), expanded=True)
        group.setIsMutuallyExclusive(True, 0)  # they cover the same zones
        group.setItemVisibilityChecked(False)

    def _route_title(self, row: dict[str, Any], look: RouteLook) -> str:
        if look.role == "today":
            return look.list_label
        if self.run.command != "plan" or look.role == "opposite":
            return look.map_label
        methods = {"best": tr("best"), "learned": tr("learned"), "paper": tr("paper"), "exact": tr("exact")}
        title = f"{look.map_label} ({methods.get(row['method'], row['method'])})"
        if row["method"] == "paper" and not row["closed"] and "terminal" not in self.present:
            return tr("{route}, does not return").format(route=title)
        return title

    def add_value_maps(self, group: QgsLayerTreeGroup, field: str) -> Iterator[None]:
        for scheme in self.schemes:
            if qml := self.styles.get(("segments", styles.value_style_name(field, scheme))):
                title = tr("{scheme}: reward") if field == "reward" else tr("{scheme}: Q-value")
                yield from self.add(
                    group,
                    "segments",
                    title.format(scheme=scheme),
                    role=field,
                    scheme=scheme,
                    qml=qml,
                    expanded=True,
                )
        group.setIsMutuallyExclusive(True, 0)  # they cover the same streets
        group.setItemVisibilityChecked(False)

    def add(
        self,
        group: QgsLayerTreeGroup,
        table: str,
        title: str,
        *,
        role: str = "",
        scheme: str = "",
        route_id: int | None = None,
        proposal_id: int | None = None,
        mode: str = "",
        qml: str = "",
        visible: bool = True,
        expanded: bool = False,
    ) -> Iterator[None]:
        if table not in self.present:
            return
        uri = f"{self.path}|layername={table}"
        if route_id is not None:
            uri += f'|subset="route_id" = {route_id:d}'
        elif proposal_id is not None:
            uri += f'|subset="proposal_id" = {proposal_id:d}'
        elif mode:
            uri += f"""|subset="mode" = '{mode}'"""
        elif role == "today":
            uri += """|subset="method" = 'matched'"""
        elif scheme:
            uri += '|subset="scheme" = \'' + scheme.replace("'", "''") + "'"
        options = QgsVectorLayer.LayerOptions(self.project.transformContext(), False)
        layer = QgsVectorLayer(uri, title, "ogr", options)
        # Asking opens the file once more.
        may_be_empty = route_id is None and layer.subsetString()
        if may_be_empty and layer.hasFeatures() == Qgis.FeatureAvailability.NoFeaturesAvailable:
            return
        apply_style(layer, qml or self.styles.get((table, table), ""))
        layer.setCustomProperty(ROLE, role or table)
        layer.setCustomProperty(SCHEME, scheme)
        if proposal_id is not None:
            layer.setCustomProperty(PROPOSAL_ID, str(proposal_id))
        metadata = layer.metadata()
        metadata.setRights(list(self.run.credits))
        layer.setMetadata(metadata)
        self.project.addMapLayer(layer, False)
        node = group.addLayer(layer)
        node.setItemVisibilityChecked(visible)
        node.setExpanded(expanded)
        yield


def _hidden_group(parent: QgsLayerTreeGroup, role: str, title: str) -> Any:
    group = parent.addGroup(title)
    group.setCustomProperty(ROLE, role)
    group.setItemVisibilityChecked(False)
    group.setExpanded(False)
    return group
