"""The tabs below the list of routes."""

from collections.abc import Sequence

import shapely
from qgis.core import QgsProject
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QPlainTextEdit, QTableWidget, QTabWidget, QVBoxLayout, QWidget

from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel import figures
from cruise_planner.qgis_plugin.panel.chart import ConvergenceChart
from cruise_planner.qgis_plugin.panel.figures import Figure, Route
from cruise_planner.qgis_plugin.panel.overlay import Mark, Overlay, from_shapely
from cruise_planner.qgis_plugin.panel.runs import Run
from cruise_planner.qgis_plugin.panel.units import Units, digits
from cruise_planner.qgis_plugin.panel.widgets import Note, cell, plain_tip, swatch, table

STEP_MARKS = "step"
_NAMES_IN_TIP = 12


class Details(QTabWidget):
    route_clicked = pyqtSignal(int)  # its position in the run

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay = overlay
        self._run: Run | None = None
        self._instructions: list[figures.Instruction] = []
        self.comparison, self.score = table([""]), table([""])
        self.turns = table([tr("Street"), tr("Turn"), tr("Length")])
        self.turns.horizontalHeader().moveSection(1, 0)
        self.turns.setToolTip(tr("Click a row to zoom to it."))
        self.chart = ConvergenceChart()
        self.score_note, self.turns_note, self.chart_note = Note(), Note(), Note()
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.setDocumentMode(True)
        self._add_page(tr("Figures"), self.comparison)
        self._add_page(tr("Score"), self.score_note, self.score)
        self._add_page(tr("Turns"), self.turns_note, self.turns)
        self._add_page(tr("Learning"), self.chart_note, self.chart)
        self._add_page(tr("Notes"), self.notes)
        self.comparison.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        self.comparison.cellClicked.connect(lambda _, column: self._click(column))
        self.comparison.horizontalHeader().sectionClicked.connect(self._click)
        self.turns.itemSelectionChanged.connect(self._zoom_to_step)

    def show_route(self, run: Run, route: Route) -> None:
        units = Units.of(QgsProject.instance())
        self._run = run
        self._show_comparison(run, units)
        self._show_score(run, route, units)
        self._show_turns(run, route, units)
        self._show_learning(run, route)
        self.notes.setPlainText("\n\n".join([*run.plan.notes, *run.plan.credits, str(run.path)]))

    def _add_page(self, title: str, *widgets: QWidget) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 4, 0, 0)
        for widget in widgets:
            layout.addWidget(widget)
        self.addTab(page, title)

    def _click(self, column: int) -> None:
        if column > 0:
            self.route_clicked.emit(column - 1)

    def _show_comparison(self, run: Run, units: Units) -> None:
        titles = [route["label"] for route in run.routes]
        shown = _fill(self.comparison, figures.comparison_figures(units), run.routes, titles)
        for column, route in enumerate(run.routes, 1):
            self.comparison.horizontalHeaderItem(column).setIcon(swatch(route["colour"]))
            missed = run.places(route, reached=False)
            for at, figure in enumerate(shown):
                if figure.column in figures.key_place_titles():
                    names = missed["name"][missed["key_place"] == figure.column].fillna("")
                    self.comparison.item(at, column).setToolTip(_missed_tip(list(names)))

    def _show_score(self, run: Run, route: Route, units: Units) -> None:
        learned = run.rows("learned_routes", "route_id", route["route_id"]).to_dict("records")
        rows = [*figures.score_figures(), *figures.comparison_figures(units)[:2]]
        _fill(self.score, rows, [route, *learned], [tr("This route"), tr("Learned route")])
        note = tr("{scheme}: the parts of the score. Scores compare only within one scheme and one budget.")
        self.score_note.say(note.format(scheme=route["label"]))

    def _show_turns(self, run: Run, route: Route, units: Units) -> None:
        steps, titles = run.rows("route_steps", "route_id", route["route_id"]), figures.turn_titles()
        self.turns.setRowCount(0)
        self._instructions = figures.instructions(steps) if len(steps) else []
        self.turns.setRowCount(len(self._instructions))
        for at, step in enumerate(self._instructions):
            self.turns.setItem(at, 0, cell(step.street))
            self.turns.setItem(at, 1, cell(titles.get(step.turn, step.turn)))
            self.turns.setItem(at, 2, cell(units.short(step.length_m), is_number=True))
        self.turns_note.say(
            tr("{scheme}: turn by turn. Click a row to zoom to it.").format(scheme=route["label"])
        )

    def _show_learning(self, run: Run, route: Route) -> None:
        rows = run.rows("convergence", "scheme", route["scheme"]).dropna()
        if rows.empty:
            self.chart.show_curve((), 1.0, "")
            self.chart_note.say(tr("This route has no learning curve."))
            return
        curve, threshold = list(zip(rows["episode"], rows["r2"], strict=True)), rows["threshold"].iloc[-1]
        self.chart.show_curve(curve, threshold, route["colour"])
        if curve[-1][1] >= threshold:
            note = tr("{scheme}: the Q-table settled by episode {episode}.")
        else:
            note = tr("{scheme}: the Q-table had not settled by episode {episode}. Raise the episode limit.")
        about = tr(
            "R² shows how well each table agrees with the one before. "
            "It is about the learned route, before any search."
        )
        self.chart_note.say(f"{note.format(scheme=route['label'], episode=digits(curve[-1][0]))} {about}")

    def _zoom_to_step(self) -> None:
        rows = self.turns.selectionModel().selectedRows()
        if not rows or self._run is None:
            self._overlay.draw(STEP_MARKS)
            return
        step = from_shapely(shapely.MultiLineString(self._instructions[rows[0].row()].lines))
        self._overlay.draw(STEP_MARKS, [Mark(step, "#78ffc800", 18, self._run.crs)])
        self._overlay.zoom_to(step.boundingBox(), self._run.crs)


def _fill(
    widget: QTableWidget, rows: Sequence[Figure], routes: Sequence[Route], titles: list[str]
) -> list[Figure]:
    shown = [figure for figure in rows if any(map(figure.of, routes))]
    widget.clear()
    widget.setRowCount(len(shown))
    widget.setColumnCount(1 + len(routes))
    widget.setHorizontalHeaderLabels(["", *titles])
    header = widget.horizontalHeader()
    header.setSectionResizeMode(header.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(
        0, header.ResizeMode.Stretch if len(routes) <= 3 else header.ResizeMode.ResizeToContents
    )
    for at, figure in enumerate(shown):
        widget.setItem(at, 0, cell(figure.title, tip=figure.tip or figure.title))
        for column, route in enumerate(routes, 1):
            widget.setItem(at, column, cell(figure.of(route), is_number=True))
    return shown


def _missed_tip(names: list[str]) -> str:
    named = sorted({name for name in names if name})
    lines = [tr("Missed: {count}").format(count=len(names)), *named[:_NAMES_IN_TIP]]
    return plain_tip("\n".join(lines + ["…"] * (len(named) > _NAMES_IN_TIP)))
