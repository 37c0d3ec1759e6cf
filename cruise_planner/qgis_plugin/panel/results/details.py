"""The tabs below the list of routes."""

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import (
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from cruise_planner.arrays import records
from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay
from cruise_planner.qgis_plugin.panel.results.charts import ConvergenceChart, SweepPage
from cruise_planner.qgis_plugin.panel.results.figure_table import FigureTable
from cruise_planner.qgis_plugin.panel.results.route_lists import RouteLists
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run
from cruise_planner.qgis_plugin.panel.results.trips import TripsPage
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Note, plain_tip, stacked
from cruise_planner.transit.metrics import KEY_PLACE_TITLES, Group, named, ranked
from cruise_planner.units import digits

_NAMES_IN_TIP = 12
_MOST_COLUMNS = 24  # of a whole feed, only the selected line is shown


class Details(QTabWidget):
    route_clicked = pyqtSignal(int)  # its position in the run

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self.comparison, self.score = FigureTable(folds=True), FigureTable()
        self.lists, self.sweep = RouteLists(overlay), SweepPage(overlay)
        self.chart = ConvergenceChart()
        self.score_note, self.chart_note = Note(), Note()
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.setDocumentMode(True)
        self._add_page(tr("Figures"), self.comparison)
        self.trips = TripsPage()
        self.addTab(self.trips, tr("Trips"))
        self.addTab(self.sweep, tr("Sweep"))
        self.addTab(self.lists, tr("Lists"))
        self._add_page(tr("Score"), self.score_note, self.score)
        self.learning = self._add_page(tr("Learning"), self.chart_note, self.chart)
        self._add_page(tr("Notes"), self.notes)
        self.comparison.cellClicked.connect(self._click_cell)
        self.comparison.horizontalHeader().sectionClicked.connect(self._click)
        self.comparison.cellDoubleClicked.connect(lambda at, _: self.show_list(self.comparison.keys[at]))
        self._first = 0  # the position in the run of the first route that is shown
        self._compared: tuple[object, ...] = ()

    def show_route(self, run: Run, route: Route) -> None:
        self._show_comparison(run, route)
        self._show_score(run, route)
        self.lists.show_route(run, route)
        self.trips.show_route(run, route)
        self.setTabVisible(self.indexOf(self.trips), "proposal_id" in run.plan.routes)
        self.sweep.show_run(run)
        self.setTabVisible(self.indexOf(self.sweep), "sweep" in run.plan.layers)
        self._show_learning(run, route)
        self.setTabVisible(self.indexOf(self.learning), "convergence" in run.plan.layers)
        self.notes.setPlainText(
            "\n\n".join([*run.plan.notes, *run.plan.credits, *[str(run.path)] * run.is_saved])
        )

    def show_list(self, kind: str) -> None:
        if kind in self.lists.titles:
            self.lists.kind.set_value(kind)
            self.setCurrentWidget(self.lists)

    def _add_page(self, title: str, *widgets: QWidget) -> QWidget:
        page = stacked(*widgets)
        self.addTab(page, title)
        return page

    def _click_cell(self, row: int, column: int) -> None:
        if self.comparison.keys[row]:  # else it folds a group
            self._click(column)

    def _click(self, column: int) -> None:
        if column > 0:
            self.route_clicked.emit(self._first + column - 1)

    def _show_comparison(self, run: Run, chosen: Route) -> None:
        is_crowded = len(run.routes) > _MOST_COLUMNS
        routes = [chosen] if is_crowded else run.routes
        self._first = next(at for at, route in enumerate(run.routes) if route is routes[0])
        self.comparison.clearSelection()
        if (compared := (run, self._first, project_units().system)) == self._compared:
            return
        self._compared = compared
        titles, colours = [route["label"] for route in routes], [route["colour"] for route in routes]
        self.comparison.show_figures(run.figures(routes, ranked()), titles, colours, self.lists.titles)
        for column, route in enumerate(routes, 1):
            missed = run.places(route, reached=False)
            for at, key in enumerate(self.comparison.keys):
                if (kind := key.removesuffix("_walk")) in KEY_PLACE_TITLES:
                    names = missed["name"][missed["key_place"] == kind].fillna("")
                    self.comparison.item(at, column).setToolTip(_missed_tip(list(names)))

    def _show_score(self, run: Run, route: Route) -> None:
        learned = records(run.rows("learned_routes", "route_id", route["route_id"]))
        parts = [one for one in ranked(with_score=True) if one.group is Group.SCORE]
        figures = run.figures([route, *learned], [*parts, *named("length_m", "pois")])
        figures.pop("learned_score", None)  # it has a column here
        self.score.show_figures(figures, [tr("This route"), tr("Learned route")][: 1 + len(learned)])
        note = tr("{scheme}: the parts of the score. Scores compare only within one scheme and one budget.")
        self.score_note.say(note.format(scheme=route["label"]))

    def _show_learning(self, run: Run, route: Route) -> None:
        rows = run.rows("convergence", "scheme", route["scheme"]).dropna()
        designed = (
            other for other in run.routes if other["scheme"] == route["scheme"] and other["role"] == "main"
        )
        if rows.empty or route is not next(designed, None):  # a plan keeps one curve per scheme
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


def _missed_tip(names: list[str]) -> str:
    named = sorted({name for name in names if name})
    lines = [tr("Missed: {count}").format(count=len(names)), *named[:_NAMES_IN_TIP]]
    return plain_tip("\n".join(lines + ["…"] * (len(named) > _NAMES_IN_TIP)))
