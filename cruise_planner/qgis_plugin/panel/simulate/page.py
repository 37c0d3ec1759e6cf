"""The Simulate tab: a few settings, and what the simulated days came to."""

import textwrap
from collections.abc import Sequence
from typing import Any

from qgis.core import Qgis
from qgis.gui import QgsScrollArea
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from cruise_planner.language import tr
from cruise_planner.operations.simulation.modes import MODE_TITLES
from cruise_planner.outputs.demand_chart import DemandCurves, demand_curves, draw_demand
from cruise_planner.outputs.drawing import Axes
from cruise_planner.outputs.figures import Table
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.simulation import findings, mode_figures, mode_titles, study_tables
from cruise_planner.outputs.styles.simulation import MODE_COLOURS
from cruise_planner.qgis_plugin.panel.form.rows import Rows
from cruise_planner.qgis_plugin.panel.form.section import Section
from cruise_planner.qgis_plugin.panel.form.source_picker import SourcePicker
from cruise_planner.qgis_plugin.panel.results.charts import Chart
from cruise_planner.qgis_plugin.panel.results.figure_table import FigureTable
from cruise_planner.qgis_plugin.panel.widgets import (
    Alert,
    Choice,
    Note,
    figure_cells,
    fill_table,
    form_layout,
    row,
    stacked,
    table,
    theme_icon,
)
from cruise_planner.settings import settings_of
from cruise_planner.tools.simulate.request import SimulateRequest

_IN_SIGHT = ("requests_per_hour", "buses", "cost_per_hour")
_RESULT_LINES = 19  # of text, which the results keep however much is unfolded


class SimulationPage(QgsScrollArea):
    def __init__(self) -> None:
        super().__init__()
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        self._add_settings(layout)
        self.alert, self.findings = Alert(), Note()
        layout.addWidget(self.alert)
        layout.addWidget(self.findings)
        self._add_results(layout)
        layout.addStretch()
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setVerticalOnly(True)
        self.setFrameShape(QgsScrollArea.Shape.NoFrame)
        self.show_result(None)

    def arguments(self) -> dict[str, Any]:
        """Of the request. Bookings take the place of the requests an hour."""
        return self.rows.arguments() | ({"requests_per_hour": None} if self.bookings.source else {})

    def show_result(self, plan: Plan | None, *, is_whole: bool = True) -> None:
        """One that is not whole is of the days so far, and is not on the map yet."""
        self.mode.setEnabled(is_whole)
        self.play.setEnabled(is_whole)
        self.results.setVisible(plan is not None)
        self.findings.say("\n".join(findings(plan)) if plan else "")
        if plan is None:
            return
        self.figures.show_figures(mode_figures(plan), mode_titles(), list(MODE_COLOURS.values()))
        self._curves, chosen = demand_curves(plan), self.charted.currentData()
        self.charted.blockSignals(True)
        self.charted.clear()
        for key, curves in self._curves.items():
            self.charted.addItem(curves.title, key)
        self.charted.setCurrentIndex(max(self.charted.findData(chosen), 0))
        self.charted.blockSignals(False)
        self._show_chart()
        for widget, rows in zip(self.studies, study_tables(plan), strict=False):
            _fill(widget, rows)
        for at in (1, 2):
            self.tabs.setTabVisible(at, bool(self._curves))
        days = tr("Days simulated: {count}. Figures are their mean ± deviation. The map plays the first.")
        self.notes.setPlainText(
            "\n\n".join([days.format(count=plan.layers["days"]["day"].max()), *plan.notes, *plan.credits])
        )

    def _add_settings(self, layout: QVBoxLayout) -> None:
        declared, form = settings_of(SimulateRequest), form_layout()
        self.rows = Rows((declared[name] for name in _IN_SIGHT), form)
        self.more = Section(tr("More settings"))
        kinds = (
            tr("Layers and tables") + " (*.gpkg *.shp *.geojson *.zip *.csv *.tsv *.txt *.xlsx *.xls *.ods)"
        )
        shapes = [Qgis.GeometryType.Point, Qgis.GeometryType.Line, Qgis.GeometryType.Null]
        self.bookings = SourcePicker(
            declared["bookings"].title(), str(declared["bookings"].help), shapes, kinds
        )
        self.more.form.addRow(declared["bookings"].title(), self.bookings)
        for name, setting in declared.items():
            if setting.is_plain and name not in (*_IN_SIGHT, "route"):
                self.rows.add(setting, self.more.form)
        self.more.setCollapsed(True)
        self.bookings.changed.connect(
            lambda: self.rows["requests_per_hour"].setEnabled(self.bookings.source is None)
        )
        self.bookings.choose(None)
        self.run = QPushButton(theme_icon("mActionStart"), tr("Simulate again"))
        self.run.setToolTip(tr("Run these settings on the route that is selected in the Compare tab."))
        layout.addLayout(form)
        layout.addWidget(self.more)
        layout.addWidget(self.run)

    def _add_results(self, layout: QVBoxLayout) -> None:
        self.figures, self.chart = FigureTable(folds=True), DemandChart()
        self.charted = QComboBox(toolTip=tr("The figure to chart against demand."))
        self.charted.currentIndexChanged.connect(self._show_chart)
        self.studies = [table([""] * 5) for _ in range(2)]
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.tabs = QTabWidget(documentMode=True, minimumHeight=_RESULT_LINES * self.fontMetrics().height())
        pages: dict[str, Sequence[QWidget]] = {
            tr("Figures"): [self.figures],
            tr("Demand"): [self.charted, self.chart],
            tr("Fleet"): self.studies,
            tr("Notes"): [self.notes],
        }
        for title, widgets in pages.items():
            self.tabs.addTab(stacked(*widgets), title)
        self.mode = Choice(
            {mode: str(title) for mode, title in MODE_TITLES.items()}, tr("The mode that the map shows.")
        )
        self.play = QPushButton(theme_icon("temporal_navigation/forward"), tr("Play the day"), checkable=True)
        self.play.setToolTip(
            tr("Move the buses on the map. QGIS's Temporal Controller sets the time and speed.")
        )
        self.results = stacked(self.tabs)
        self.results.layout().insertLayout(0, row(self.mode, self.play))
        layout.addWidget(self.results, 1)

    def _show_chart(self) -> None:
        self.chart.show_curves(self._curves.get(self.charted.currentData()))


class DemandChart(Chart):
    def __init__(self) -> None:
        super().__init__(tr("Chart against demand"))
        self.curves: DemandCurves | None = None
        self.title_below = tr("Requests an hour")

    def show_curves(self, curves: DemandCurves | None) -> None:
        self.curves = curves
        self.title_above = (
            tr("The upright line is where the fixed route wins") if curves and curves.crossover else ""
        )
        self.update()

    def shown(self) -> tuple[Any, ...]:
        return (self.curves,) if self.curves else ()

    def draw(self, axes: Axes, ink: str, paper: str) -> None:
        if self.curves:
            draw_demand(axes, self.curves, ink)


def _fill(widget: QTableWidget, rows: Table) -> None:
    headings, *body = rows
    widget.setColumnCount(len(headings))
    wrapped = [
        textwrap.fill(text, 9 if at else 20, break_on_hyphens=False) for at, text in enumerate(headings)
    ]
    widget.setHorizontalHeaderLabels(wrapped)
    fill_table(widget, list(map(figure_cells, body)))
