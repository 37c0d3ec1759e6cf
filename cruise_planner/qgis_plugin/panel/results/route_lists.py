"""A route as lists that zoom: its turns, stops, sharp turns and illegal moves."""

from typing import Any

import shapely
from qgis.PyQt.QtWidgets import QVBoxLayout, QWidget

from cruise_planner.language import tr
from cruise_planner.outputs.directions import TURN_TITLES, directions_from, street_name
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, from_shapely
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Choice, Note, cell, fill_table, row, table
from cruise_planner.transit.metrics import STOP_METRICS, named
from cruise_planner.units import digits

STEP_MARKS = "step"
_Rows = list[tuple[Any, ...]]  # a shape, then the three cells


class RouteLists(QWidget):
    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay = overlay
        self._shown: tuple[Run, Route] | None = None
        self._rows: _Rows = []
        counted = named("stops", "sharp_turns", "illegal_moves")  # each has a layer of the same name
        self.titles = {"route_steps": tr("Turn by turn")} | {one.key: str(one.label) for one in counted}
        self.kind = Choice(self.titles, tr("What to list for this route."))
        self.note = Note()
        self.table = table(["", "", ""])
        self.table.setToolTip(tr("Click a row to zoom to it."))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addLayout(row(self.kind, self.note))
        layout.addWidget(self.table)
        self.kind.currentIndexChanged.connect(self._fill)
        self.table.itemSelectionChanged.connect(self._zoom)

    def show_route(self, run: Run, route: Route) -> None:
        self._shown = run, route
        self._fill()

    def _fill(self) -> None:
        if self._shown is None:
            return
        (run, route), kind = self._shown, self.kind.value()
        self.table.setRowCount(0)
        headers, self._rows = _listed(kind, run.rows(kind, "route_id", route["route_id"]), run)
        self.table.setHorizontalHeaderLabels(headers)
        cells = [
            [cell(name, tip=name), cell(what, is_number=kind == "stops"), cell(amount, is_number=True)]
            for _, name, what, amount in self._rows
        ]
        fill_table(self.table, cells)
        self.note.say(route["label"] if self._rows else tr("{route}: none").format(route=route["label"]))

    def _zoom(self) -> None:
        rows = self.table.selectionModel().selectedRows()
        if not rows or self._shown is None:
            self._overlay.draw(STEP_MARKS)
            return
        shape, crs = from_shapely(self._rows[rows[0].row()][0]), self._shown[0].crs
        self._overlay.draw(STEP_MARKS, [Mark(shape, "#78ffc800", 18 if shape.length() > 0 else 32, crs)])
        self._overlay.zoom_to(shape.boundingBox(), crs)


def _listed(kind: str, found: Any, run: Run) -> tuple[list[str], _Rows]:
    turns = {turn: str(title) for turn, title in TURN_TITLES.items()}
    units, rows = project_units(), list(found.itertuples())
    if kind == "route_steps":
        return [tr("Street"), tr("Turn"), tr("Length")], [
            (shapely.MultiLineString(s.lines), street_name(s.street), turns[s.turn], units.short(s.length_m))
            for s in directions_from(found)
        ]
    if kind == "stops":
        figures = run.figures(found, STOP_METRICS[1:]).values()  # there is no room for the distance
        return [tr("Stop"), *(figure.heading for figure in figures)], [
            (stop.geometry, _stop_title(stop), *(figure.text(at) for figure in figures))
            for at, stop in enumerate(rows)
        ]
    if kind == "sharp_turns":
        return [tr("Street"), tr("Turn"), tr("Angle")], [
            (
                turn.geometry,
                f"{street_name(turn.from_name)} → {street_name(turn.to_name)}",
                turns[turn.turn],
                f"{digits(turn.angle_deg)}°",
            )
            for turn in rows
        ]
    return [tr("Illegal move"), tr("Street"), tr("After")], [
        (move.geometry, move.detail, street_name(move.street), units.long(move.along_m)) for move in rows
    ]


def _stop_title(stop: Any) -> str:
    title = f"{stop.seq}. {street_name(stop.name)}"
    return tr("{stop} (existing)").format(stop=title) if stop.existing else title
