"""The dock, which ties the panel's parts to each other, to the project and to the map."""

from collections.abc import Callable
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.gui import QgsDockWidget, QgsMapCanvas, QgsMapMouseEvent, QgsMessageBar
from qgis.PyQt.QtCore import QObject, Qt, QTimer
from qgis.PyQt.QtWidgets import QApplication, QDialog, QMenu, QTabWidget, QVBoxLayout, QWidget

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.downloads import Downloads
from cruise_planner.qgis_plugin.panel.edit.editing import Editing
from cruise_planner.qgis_plugin.panel.form.line_names import LineNames
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.request_maker import settings_left_out
from cruise_planner.qgis_plugin.panel.jobs import RunBar, Runner
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay
from cruise_planner.qgis_plugin.panel.map.pins import DepotOnMap, TripOnMap
from cruise_planner.qgis_plugin.panel.map.street_menu import StreetMenu
from cruise_planner.qgis_plugin.panel.messages import TITLE, Messages
from cruise_planner.qgis_plugin.panel.planning import Planning
from cruise_planner.qgis_plugin.panel.project_store import load_settings, save_settings
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.problems import ProblemsPage
from cruise_planner.qgis_plugin.panel.results.reach import ReachSection
from cruise_planner.qgis_plugin.panel.results.run_keeper import RunKeeper
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.simulate.simulating import Simulating
from cruise_planner.sources.options import SAMPLE_BUDGET_KM, SAMPLE_DEPOT, SAMPLE_TOWN

_SETTLE_MS = 25  # longer than between two layers of a plan, so that the lists follow once


class Panel(QgsDockWidget):
    def __init__(self, window: QWidget, canvas: QgsMapCanvas, bar: QgsMessageBar) -> None:
        super().__init__(TITLE, window)
        self.setObjectName("CruisePlannerPanel")
        self._project = QgsProject.instance()
        self.overlay = Overlay(canvas, self)
        self.messages = Messages(bar, self)
        self.runner = Runner(self)
        self.form = PlanForm(self.overlay)
        self.compare = ComparePage(self.overlay)
        self.problems = ProblemsPage(self.overlay)
        self.run_bar = RunBar(self.runner)
        self.loader = RoadLoader(self.form, self.runner, self.overlay)
        self.depot = DepotOnMap(self.form, self.loader, self.overlay)
        self.trip = TripOnMap(self.form.trip, self.loader, self.overlay)
        self._line_names = LineNames(self.form, self.loader, self.runner)
        self.planning = Planning(self.form, self.loader, self.runner)
        self.runs = RunKeeper(self.compare, self.runner, self.messages)
        self.reach = ReachSection(self.form, self.compare, self.loader, self.runner, self.overlay)
        self.editing = Editing(
            self.form, self.compare, self.runs, self.loader, self.runner, self.overlay, self.messages, self
        )
        self.simulating = Simulating(
            self.form, self.compare, self.runs, self.loader, self.runner, self.overlay
        )
        self._tools = (self.depot.tool, *self.trip.tools, self.reach.tool, self.editing.tool)
        self._downloads = Downloads(self.form.roads, self.runner, self.overlay, self.messages)
        self._street_menu = StreetMenu(self.form.edits, self.overlay)
        self._layers_changed = QTimer(self, singleShot=True, interval=_SETTLE_MS, timeout=self._follow_layers)
        self._lay_out()
        self._connect_parts()
        self._connections = self._connect_to_qgis()
        self._read_project()

    def widen(self) -> None:
        """Room for four routes side by side. Call it once the dock is shown."""
        width = self.fontMetrics().horizontalAdvance("0" * 58)
        if self.width() < width:
            self.parentWidget().resizeDocks([self], [width], Qt.Orientation.Horizontal)

    def shut_down(self) -> None:
        for connection in self._connections:
            QObject.disconnect(connection)
        self.editing.shut_down()
        self._stop_work()
        self.runner.shut_down()
        self.runs.finish_adding()
        self.simulating.shut_down()
        self._release_map()
        for tool in self._tools:
            tool.deleteLater()
        self.messages.shut_down()
        self.overlay.shut_down()
        for timer in self.findChildren(QTimer):
            timer.stop()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.addTab(self.form, tr("Plan"))
        self.tabs.addTab(self.form.refine, tr("Refine"))
        self.tabs.addTab(self.compare, tr("Compare"))
        self.tabs.setTabVisible(self.tabs.addTab(self.editing.page, tr("Edit")), False)
        self.tabs.setTabVisible(self.tabs.addTab(self.simulating.page, tr("Simulate")), False)
        self.tabs.addTab(self.problems, tr("Problems"))
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.tabs)
        layout.addWidget(self.run_bar)
        self.setWidget(body)

    def _connect_parts(self) -> None:
        self.form.changed.connect(self._follow_form)
        self.form.fault_shown.connect(self.tabs.setCurrentWidget)
        self.form.demand.score_wanted.connect(lambda: self._start(self.planning.score))
        self.form.roads.chosen.connect(self._take_new_roads)
        self.form.roads.sample_wanted.connect(self._try_sample)
        self.form.roads.check_wanted.connect(self.planning.check)
        self.run_bar.plan.clicked.connect(self._plan)
        self.planning.advanced.connect(self.runs.show_so_far)
        self.planning.advanced.connect(lambda run: self.run_bar.keep.setVisible(run is not None))
        self.run_bar.keep.clicked.connect(self.planning.keep)
        self.editing.keep_wanted.connect(self.planning.keep)
        self.planning.planned.connect(self.runs.add)
        self.runs.added.connect(self._show_new_run)
        self.planning.checked.connect(self._show_problems)
        self.runs.remove.clicked.connect(self.overlay.canvas.refresh)  # QGIS would leave the routes drawn
        self.runs.reused.connect(self._reuse)
        self.reach.changed.connect(lambda: self.tabs.setCurrentWidget(self.compare))
        self.runs.opened.connect(self._adopt_opened)
        self.messages.installed.connect(self.loader.reload)
        self._street_menu.edited.connect(self._offer_new_routes)
        self.editing.pinned.connect(self._offer_new_routes)
        self.editing.switched.connect(self._show_editing)
        self.simulating.wanted.connect(self._show_simulation)
        self.simulating.changed.connect(self._offer_simulation)
        self.tabs.currentChanged.connect(self._follow_tab)
        for part in (self.runner, self.loader, self.planning, self.editing):
            part.failed.connect(self._report)

    def _connect_to_qgis(self) -> list[Any]:
        project, tree = self._project, self._project.layerTreeRoot()
        tree_signals = (tree.addedChildren, tree.removedChildren, tree.nameChanged, project.layersRemoved)
        return [
            project.cleared.connect(self._start_afresh),
            project.readProject.connect(self._read_project),
            project.writeProject.connect(self._store),
            project.distanceUnitsChanged.connect(self._follow_units),
            self.overlay.canvas.contextMenuAboutToShow.connect(self._fill_map_menu),
            self.openedStateChanged.connect(self._follow_opening),
            *(signal.connect(lambda *_: self._layers_changed.start()) for signal in tree_signals),
        ]

    def _stop_work(self) -> None:
        self.runner.cancel()
        self.loader.reset()
        for window in QApplication.topLevelWidgets():  # far fewer than the panel's children
            if isinstance(window, QDialog) and self._owns(window):
                window.reject()

    def _owns(self, widget: QWidget | None) -> bool:
        return widget is not None and (widget is self or self._owns(widget.parentWidget()))

    def _release_map(self) -> None:
        for tool in self._tools:
            tool.use(False)

    def _show_form_state(self) -> None:
        self.depot.show()
        self.trip.show()
        count = self.form.refinement_count()
        title = f"{tr('Refine')} ({count})" if count else tr("Refine")
        self.tabs.setTabText(self.tabs.indexOf(self.form.refine), title)

    def _start_afresh(self) -> None:
        self._stop_work()
        self.messages.clear()
        self.editing.close()
        self._release_map()
        self.reach.clear()
        self.overlay.clear()
        self.overlay.is_local_grid = False
        self.form.show_values({})
        self._is_in_use = False  # a project that never used the panel stays free of its settings
        self.tabs.setCurrentWidget(self.form)
        self.tabs.setTabVisible(self.tabs.indexOf(self.problems), False)
        self._show_form_state()
        self._layers_changed.start()

    def _read_project(self) -> None:
        self._start_afresh()
        try:
            values = load_settings(self._project)
            self.form.show_values(values)
        except InputError as error:
            self.messages.report(error)
        else:
            self._is_in_use = bool(values)
        self._show_form_state()
        self.loader.update_soon.start()
        self.editing.edited_runs.recover()

    def _store(self) -> None:
        if self._is_in_use:
            save_settings(self._project, self.form.values())

    def _follow_form(self) -> None:
        self._is_in_use = True
        self._store()
        self._show_form_state()
        self.loader.update_soon.start()

    def _follow_layers(self) -> None:
        self.form.list_layers()
        self.runs.sync_soon.start()
        self.simulating.page.bookings.list_layers()
        self.simulating.follow_layers()

    def _follow_units(self) -> None:
        self.form.show_units()
        self.depot.show()
        self.runs.refresh()
        self.simulating.show_units()

    def _follow_opening(self, is_open: bool) -> None:
        self.overlay.set_visible(is_open)
        if not is_open:
            self._release_map()

    def _take_new_roads(self) -> None:
        self.runner.cancel("plan")
        self.reach.clear()
        self.loader.expect_new_roads()
        self.form.depot.side.set_value(None)  # the answer for one town says nothing of the next
        self.tabs.setTabVisible(self.tabs.indexOf(self.problems), False)

    def _try_sample(self) -> None:
        self.form.roads.choose({"data": SAMPLE_TOWN})
        for section in (self.form.places, self.form.trip, self.form.travellers, self.form.demand):
            section.show_values({})
        self.form.depot.place(SAMPLE_DEPOT)
        self.form.depot.budget.set_length(SAMPLE_BUDGET_KM)

    def _plan(self) -> None:
        self._start(self.planning.plan)

    def _offer_new_routes(self, change: str) -> None:
        if self.editing.session is None:  # else its routes follow at once
            least = (
                {tr("Smallest change"): self.editing.change_least} if self.editing.can_change_least else {}
            )
            self.messages.inform(change, {**least, tr("Plan again"): self._plan})

    def _show_editing(self, is_on: bool) -> None:
        if is_on or self.tabs.currentWidget() is self.editing.page:
            self.tabs.setCurrentWidget(self.editing.page if is_on else self.compare)
        self.tabs.setTabVisible(self.tabs.indexOf(self.editing.page), is_on)

    def _offer_simulation(self) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(self.simulating.page), self.simulating.is_in_use)

    def _show_simulation(self) -> None:
        self._offer_simulation()
        self.tabs.setCurrentWidget(self.simulating.page)
        self.simulating.show_on_map(True)

    def _follow_tab(self) -> None:
        page = self.tabs.currentWidget()
        if page in (self.compare, self.simulating.page):  # which take only what is done
            self.editing.finish()
        if page is not self.editing.page:
            self.simulating.show_on_map(page is self.simulating.page)

    def _start(self, run: Callable[[], None]) -> None:
        if self.editing.session is not None:
            self.editing.finish(lambda: self._start(run))
            return
        self.messages.clear()
        self.form.start_run()
        if self.loader.roads is None and not self.runner.has("roads"):
            self.loader.reload()  # it was cancelled, or its file may have been mended
        self.loader.update()
        run()

    def _show_new_run(self) -> None:
        self._release_map()  # a stray click on the routes must not move the depot
        self.tabs.setCurrentWidget(self.compare)
        self.compare.bring_into_view()
        if self.compare.run is not None and (
            count := len(self.compare.run.plan.layers.get("illegal_moves", ()))
        ):
            message = tr("Moves on the scored lines that a bus may not make: {count}.").format(count=count)
            self.messages.inform(message, {tr("List them"): self.compare.show_illegal_moves})

    def _adopt_opened(self, run: Run) -> None:
        if self.form.roads.source is None and run.plan.command == "plan":
            self._reuse(run)

    def _reuse(self, run: Run) -> None:
        before = self.form.roads.source or {}
        try:
            self.form.show_values(run.plan.settings)
        except InputError as error:
            self.messages.report(error)
            return
        after = self.form.roads.source or {}
        if any(before.get(key) != after.get(key) for key in ("data", "layer_id")):
            self.loader.expect_new_roads(has_depot=True)
        self._follow_form()
        self.tabs.setCurrentWidget(self.form)
        if left_out := settings_left_out(run.plan.settings, self.form.values()):
            message = tr(
                "The panel has no place for these settings of the plan, and leaves them out: {settings}."
            )
            self.messages.warn(message.format(settings=", ".join(left_out)))
        elif after.get("origin") and not after.get("data"):
            self.messages.inform(
                tr("This plan read its roads from a layer. Check that its filter and selection still hold.")
            )

    def _show_problems(self, problems: Any, crs: QgsCoordinateReferenceSystem) -> None:
        self.problems.show_problems(problems, crs)
        self.tabs.setTabVisible(self.tabs.indexOf(self.problems), bool(len(problems)))
        if len(problems):
            self.tabs.setCurrentWidget(self.problems)
        else:
            self.messages.succeed(tr("The check found no problems in the roads."))

    def _fill_map_menu(self, menu: QMenu, event: QgsMapMouseEvent) -> None:
        location = self.overlay.location_at(event.mapPoint())
        if not self.isHidden() and self.loader.roads is not None and location is not None:
            menu.addSeparator()
            self.editing.fill(menu, event.pos())
            self._street_menu.fill(menu, self.loader.roads, location)
            menu.addAction(tr("Put the depot here"), lambda: self.form.depot.place(location))
            self.trip.fill(menu, event.pos(), location)
            self.reach.fill(menu, location)

    def _report(self, error: Exception) -> None:
        if isinstance(error, InputError) and self.form.show_error(error):
            if error.setting == "depot":
                self.depot.tool.use(True)
        else:
            self.messages.report(error)
