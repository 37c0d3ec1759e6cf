"""The Compare tab: every run in the project, and the figures of the chosen one."""

from pathlib import Path

import pandas as pd
import shapely
from qgis.core import QgsGeometry, QgsProject
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from cruise_planner.language import tr
from cruise_planner.outputs.route_looks import ALL_OF_TODAY
from cruise_planner.outputs.styles.layers import SELECTED
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, from_shapely
from cruise_planner.qgis_plugin.panel.results import runs
from cruise_planner.qgis_plugin.panel.results.details import Details
from cruise_planner.qgis_plugin.panel.results.route_lists import STEP_MARKS
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run
from cruise_planner.qgis_plugin.panel.widgets import VALUE, Alert, Note, plain_tip, row, swatch
from cruise_planner.transit.metrics import Rank, ranked

HIGHLIGHT_MARKS, SO_FAR_MARKS = "highlight", "routes so far"
_SO_FAR_WIDTHS = 4
_MOST_LIST_ROWS = 6
_RIVALS = {"reward": "q_value", "q_value": "reward", "gains": "zones", "zones": "gains"}  # cover each other


class ComparePage(QWidget):
    run_changed = pyqtSignal()

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay = overlay
        self._runs: dict[Path, Run] = {}
        self.routes = QTreeWidget(indentation=12, uniformRowHeights=True)
        self._columns = ranked(Rank.HEADLINE)
        self.routes.setHeaderLabels([tr("Route"), *(str(one.short or one.label) for one in self._columns)])
        self.routes.setToolTip(tr("Select a route to highlight it and the places that it reaches."))
        self.routes.header().setStretchLastSection(False)
        self.routes.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.routes.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.details = Details(overlay)
        self.verdict = Alert()
        self.switches = {
            "gains": _switch(
                tr("Who gains"), tr("The minutes that the selected proposal saves, by home zone.")
            ),
            "zones": _switch(
                tr("Poorly served"), tr("Today's buses an hour within a walk of each home zone.")
            ),
            "reward": _switch(tr("Reward map"), tr("What each segment earns under the selected scheme.")),
            "q_value": _switch(tr("Q-value map"), tr("What learning expects from each segment onwards.")),
            "learned_routes": _switch(tr("Learned route"), tr("The Q-table's own route, before any search.")),
        }
        self.empty_note = Note(tr("No routes yet. Plan some, or open a saved plan."))
        self.empty_note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._body.addWidget(self.routes)
        self._body.addWidget(self.details)
        self._body.setStretchFactor(1, 1)
        self._body.setSizes([1, 1000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addWidget(self.empty_note, 1)
        layout.addWidget(self.verdict)
        layout.addWidget(self._body, 1)
        gains, zones, *of_learning = self.switches.values()
        layout.addLayout(row(gains, zones))
        self.details.learning.layout().addLayout(row(*of_learning))
        self.routes.currentItemChanged.connect(self.show_current)
        self.routes.itemDoubleClicked.connect(self.zoom)
        self.details.route_clicked.connect(self._select_route)
        for role, switch in self.switches.items():
            switch.clicked.connect(lambda _, role=role: self._switch_to(role))
        self.show_runs({})

    @property
    def run(self) -> Run | None:
        """The selected one, if it is saved."""
        return self.shown if self.shown is not None and self.shown.is_saved else None

    @property
    def shown(self) -> Run | None:
        item = self.routes.currentItem()
        return self._runs.get(Path((item.parent() or item).data(0, VALUE))) if item else None

    @property
    def has_route(self) -> bool:
        """Whether a route is selected, and not only its run."""
        return self._position() is not None

    def show_runs(self, titled: dict[Run, str], chosen: Run | None = None) -> None:
        """The map is left as it is, unless a run is chosen."""
        before, position = self.shown, self._position()
        self._runs = {run.path: run for run in titled}
        self.routes.blockSignals(True)
        self.routes.clear()
        items = {run: self._add_run(run, title) for run, title in titled.items()}
        if before is not None and (same := self._runs.get(before.path)) and chosen in (None, same):
            is_there = position is not None and position < len(same.routes)
            self.routes.setCurrentItem(items[same].child(position) if is_there else items[same])
        elif items:
            groups = runs.plan_groups(QgsProject.instance())
            on_map = (run for run in items if run.path in groups and groups[run.path].isVisible())
            self.routes.setCurrentItem(items[chosen or next(on_map, next(iter(items)))])
        self.routes.blockSignals(False)
        self._fit_list(sum(1 + len(run.routes) for run in items))
        self.empty_note.setVisible(not items)
        for widget in (self._body, *self.switches.values()):
            widget.setVisible(bool(items))
        if chosen is not None or (before is not None and not before.is_saved):
            self.show_current()
        else:
            self._show_details()

    def show_current(self) -> None:
        self._show_only(self.run)
        self._show_details()
        self._apply_switches()

    def select(self, route_id: int | None) -> None:
        """In the selected run, if it has that route."""
        for at, route in enumerate(self.run.routes if self.run else ()):
            if route["route_id"] == route_id:
                self._select_route(at)

    def hide_routes(self) -> None:
        self._show_only(None)
        for marks in (SO_FAR_MARKS, HIGHLIGHT_MARKS, STEP_MARKS):
            self._overlay.draw(marks)

    def show_illegal_moves(self) -> None:
        for at, route in enumerate(self.run.routes if self.run else ()):
            if pd.notna(count := route.get("illegal_moves")) and count:
                self._select_route(at)
                self.details.show_list("illegal_moves")
                return

    def zoom(self) -> None:
        if (run := self.shown) is not None:
            self._overlay.zoom_to(self._lines(run).boundingBox(), run.crs)

    def bring_into_view(self) -> None:
        """Leaves the map alone while it shows the routes whole and large enough to read."""
        if (run := self.shown) is not None:
            box = self._overlay.on_map(self._lines(run), run.crs).boundingBox()
            view = self._overlay.canvas.extent()
            if not view.contains(box) or max(box.width() / view.width(), box.height() / view.height()) < 0.5:
                self.zoom()

    def _lines(self, run: Run) -> QgsGeometry:
        routes = run.routes if self._position() is None else [self.route_of(run)]
        return from_shapely(shapely.GeometryCollection([route["geometry"] for route in routes]))

    def _add_run(self, run: Run, title: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.routes, [title])
        item.setData(0, VALUE, str(run.path))
        item.setFirstColumnSpanned(True)
        figures = run.figures(run.routes, self._columns)
        for at, route in enumerate(run.routes):
            name = route["list_label"]
            if route.get("method") == "paper" and not route["closed"] and "terminal" not in run.plan.layers:
                name = tr("{route}, does not return").format(route=name)
            child = QTreeWidgetItem(item, [name])
            child.setToolTip(0, plain_tip(name))
            child.setIcon(0, swatch(route["colour"]))
            font = child.font(0)
            font.setBold(abs(route["route_id"]) in run.plan.proposed)
            child.setFont(0, font)
            for column, metric in enumerate(self._columns, 1):
                if figure := figures.get(metric.key):
                    text = figure.text(at, with_unit=True)
                    child.setText(
                        column, tr("{value} /10k").format(value=text) if text and figure.is_share else text
                    )
                    child.setToolTip(column, figure.label)
                child.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setExpanded(True)
        return item

    def _fit_list(self, rows: int) -> None:
        """Rows are taller in some themes and languages."""
        first = self.routes.topLevelItem(0)
        if first is not None:
            row_px = self.routes.visualItemRect(first).height()
            frame_px = self.routes.header().sizeHint().height() + 2 * self.routes.frameWidth() + 4
            self.routes.setMinimumHeight(frame_px + row_px * min(rows, _MOST_LIST_ROWS))

    def _position(self) -> int | None:
        """Of the selected route in its run; None if the run itself is selected."""
        item = self.routes.currentItem()
        return item.parent().indexOfChild(item) if item and item.parent() else None

    def route_of(self, run: Run) -> Route:
        if (position := self._position()) is not None:
            return run.routes[position]
        routes = [route for route in run.routes if route["role"] not in ("today", "total")]
        return next((route for route in routes if route["route_id"] in run.plan.proposed), routes[0])

    def _select_route(self, position: int) -> None:
        item = self.routes.currentItem()
        self.routes.setCurrentItem((item.parent() or item).child(position))

    def _show_only(self, run: Run | None) -> None:
        for path, group in runs.plan_groups(QgsProject.instance()).items():
            is_shown = run is not None and path == run.path
            if group.itemVisibilityChecked() != is_shown:
                group.setItemVisibilityChecked(is_shown)
                group.setExpanded(is_shown)

    def _show_details(self) -> None:
        run, position = self.shown, self._position()
        self._overlay.draw(SO_FAR_MARKS, _so_far(run) if run and not run.is_saved else ())
        self._draw_highlight()
        self._overlay.draw(STEP_MARKS)
        self.verdict.say(run.verdict if run else "")
        if run is not None:
            group = runs.plan_groups(QgsProject.instance()).get(run.path)
            for role, switch in self.switches.items():
                switch.setEnabled(group is not None and any(runs.nodes_in(group, role)))
            self.details.show_route(run, self.route_of(run))
            if position is not None:
                self.details.comparison.selectColumn(position + 1)
        self.run_changed.emit()

    def _draw_highlight(self) -> None:
        """The dots of its places would hide a map of zones."""
        run = self.shown
        marks: list[Mark] = []
        if run is not None and self.has_route:
            dots, *marks = _highlight(run, self.route_of(run))
            if not any(self.switches[role].isChecked() for role in ("gains", "zones")):
                marks.insert(0, dots)
        self._overlay.draw(HIGHLIGHT_MARKS, marks)
        self._take_out_of_lanes(run.route_ids(self.route_of(run)["route_id"]) if run and marks else [])

    def _take_out_of_lanes(self, route_ids: list[int]) -> None:
        variables = self._overlay.canvas.expressionContextScope()
        if (variables.variable(SELECTED) or []) != route_ids:
            variables.setVariable(SELECTED, route_ids)
            for group in runs.plan_groups(QgsProject.instance()).values():
                for node in runs.nodes_in(group, "routes"):
                    node.layer().triggerRepaint()

    def _switch_to(self, role: str) -> None:
        rival = _RIVALS.get(role)
        if rival and self.switches[role].isChecked():
            self.switches[rival].setChecked(False)
        self._apply_switches()
        self._draw_highlight()

    def _apply_switches(self) -> None:
        group = runs.plan_groups(QgsProject.instance()).get(self.run.path) if self.run else None
        if self.run is not None and group is not None:
            for role, switch in self.switches.items():
                runs.switch_map(group, role, self.route_of(self.run), switch.isChecked())


def _switch(title: str, tip: str) -> QCheckBox:
    switch = QCheckBox(title)
    switch.setToolTip(tip)
    return switch


def _so_far(run: Run) -> list[Mark]:
    """Each is narrower than the one below, so that shared streets show all. Opposites would hide them."""
    routes = [route for route in run.routes if route["role"] in ("main", "today")]
    lines, stops, widest = [], [], min(len(routes), _SO_FAR_WIDTHS)
    for at, route in enumerate(routes):
        lines.append(
            Mark(from_shapely(route["geometry"]), route["colour"], 2 * (widest - at % widest), run.crs)
        )
        own = from_shapely(shapely.MultiPoint(run.stops(route)))
        stops += [Mark(own, route["colour"], 8, run.crs), Mark(own, "#ffffff", 4, run.crs)]
    return lines + stops


def _highlight(run: Run, route: Route) -> list[Mark]:
    colour = route["colour"]
    places = shapely.multipoints(shapely.centroid(run.places(route, reached=True)["geometry"].to_numpy()))
    dots = from_shapely(places) if places else QgsGeometry()
    line = from_shapely(route["geometry"])
    stops = from_shapely(shapely.MultiPoint(list(run.stops(route))))
    # The white edge keeps the line readable among thousands of dots.
    return [
        Mark(dots, f"#50{colour[1:]}", 4, run.crs),
        Mark(line, "#ffffff", 8, run.crs),
        Mark(line, colour, 4, run.crs, has_arrows=route["route_id"] != ALL_OF_TODAY),
        Mark(stops, colour, 11, run.crs),
        Mark(stops, "#ffffff", 6, run.crs),
    ]
