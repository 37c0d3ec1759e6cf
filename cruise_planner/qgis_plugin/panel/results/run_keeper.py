"""Keeps the Compare tab in step with the layer tree, and opens, exports and removes runs."""

from functools import partial
from pathlib import Path

from qgis.core import QgsLayerTreeGroup, QgsProject
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QPushButton

from cruise_planner.language import tr
from cruise_planner.outputs.geopackage.file import opened_plan
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.files import ask_old_file
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.messages import Messages
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.exports import ExportMenu
from cruise_planner.qgis_plugin.panel.results.runs import Run, plan_groups, remove_group
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import icon_button, row
from cruise_planner.qgis_plugin.plan_layers import PLAN_FILE, Adding

_NUMBER = "cruise_planner/run_number"


class RunKeeper(QObject):
    reused = pyqtSignal(Run)
    opened = pyqtSignal(Run)
    simulation_opened = pyqtSignal(Path)
    added = pyqtSignal()  # the run is now the current one

    def __init__(self, page: ComparePage, runner: Runner, messages: Messages) -> None:
        super().__init__(page)
        self._page, self._runner, self._messages = page, runner, messages
        self._project = QgsProject.instance()
        self._runs: dict[Path, Run | None] = {}  # None: its file cannot be read
        self._shown: dict[Run, str] = {}
        self._newest: Run | None = None
        self._route_id: int | None = None  # to select in the newest
        self._adding: Adding | None = None
        self._so_far: Run | None = None
        self.sync_soon = QTimer(self, singleShot=True, interval=0, timeout=self._sync)
        self.open = icon_button("mActionFileOpen", tr("Open a saved plan"), self._ask_plan)
        self.remove = icon_button(
            "mActionRemoveLayer", tr("Remove this run from the project; its file stays"), self._remove
        )
        self.reuse = icon_button(
            "mActionEditPaste",
            tr("Fill in the Plan tab as for this run, to repeat or vary it."),
            lambda: self.reused.emit(page.run),
        )
        self.export = QPushButton(tr("Export"))
        self.export.setToolTip(tr("Save this run under a name of your own."))
        menu = ExportMenu(page, runner, messages)
        menu.proposed.connect(self._replace)
        self.export.setMenu(menu)
        self.buttons = row(self.open, self.remove, self.reuse, self.export)
        page.layout().addLayout(self.buttons)
        page.run_changed.connect(self._enable_buttons)
        self._enable_buttons()

    @property
    def is_adding(self) -> bool:
        return self._adding is not None and not self._adding.is_done

    def add(self, run: Run, title: str | None = None) -> QgsLayerTreeGroup:
        self.finish_adding()
        groups = plan_groups(self._project)
        if (group := groups.get(run.path)) is None:
            number = 1 + max((int(one.customProperty(_NUMBER, 0)) for one in groups.values()), default=0)
            self._adding = Adding(run.path, self._project)
            self._adding.ended.connect(self.sync_soon.start)
            group = self._adding.group
            group.setCustomProperty(_NUMBER, number)
            group.setName(title or self._title(run, number))
        self._runs[run.path] = self._newest = run
        self._route_id = None
        self.sync_soon.start()
        return group

    def select_soon(self, route_id: int | None) -> None:
        """Of the run that was just added, so that Simulate and Export go on with the route in hand."""
        self._route_id = route_id

    def finish_adding(self) -> None:
        if self._adding is not None:
            self._adding.finish()

    def show_so_far(self, run: Run | None) -> None:
        """The routes of a search that is still at work, above the runs. None takes them away."""
        if run is not self._so_far:
            if self._newest is self._so_far:  # it is the first to be shown
                self._newest = run
            self._so_far = run
            self.sync_soon.start()

    def refresh(self) -> None:
        self._page.show_runs(self._shown)

    def _replace(self, old: Run, new: Run) -> None:
        group = self.add(new)
        if (before := plan_groups(self._project).get(old.path)) is not None:
            group.setName(before.name())
            for key in set(before.customProperties()) - {PLAN_FILE}:
                group.setCustomProperty(key, before.customProperty(key))
            remove_group(self._project, before)
        self.select_soon(new.plan.proposed[0])

    def _title(self, run: Run, number: int) -> str:
        title, settings = tr("Run {number}").format(number=number), run.plan.settings
        if run.plan.command == "score":
            return f"{title}: {tr('scored lines')}"
        if settings.get("max_minutes"):
            return f"{title}: {settings['max_minutes']:g} {tr('min')}"
        if settings.get("buses"):
            return f"{title}: {tr('fleet of {buses}').format(buses=settings['buses'])}"
        max_km = settings.get("max_km")
        return f"{title}: {project_units().long(1000 * max_km, 1)}" if max_km else title

    def _sync(self) -> None:
        if self.is_adding:
            return
        groups = plan_groups(self._project)
        self._runs = {path: run for path, run in self._runs.items() if path in groups}
        shown = {run: group.name() for path, group in groups.items() if (run := self._runs.get(path))}
        shown = {self._so_far: tr("Best so far")} | shown if self._so_far else shown
        chosen, self._newest = self._newest if self._newest in shown else None, None
        if chosen is not None or list(shown.items()) != list(self._shown.items()):
            self._shown = shown
            self._page.show_runs(shown, chosen)
        if chosen is not None:
            route_id, self._route_id = self._route_id, None
            self._page.select(route_id)
            self.added.emit()
        if path := next((path for path in groups if path not in self._runs), None):
            work, fail = lambda _: Run.read(path), partial(self._skip, path)
            self._runner.start(Job("runs", tr("Reading the plan"), work, self._keep, fail))

    def _keep(self, run: Run) -> None:
        self._runs[run.path] = run
        self.sync_soon.start()

    def _skip(self, path: Path, error: Exception) -> None:
        self._runs[path] = None
        self._messages.report(error)
        self.sync_soon.start()

    def _enable_buttons(self) -> None:
        for widget in (self.remove, self.export):
            widget.setEnabled(self._page.run is not None)
        self.reuse.setEnabled(self._page.run is not None and self._page.run.plan.command == "plan")

    def _ask_plan(self) -> None:
        ask_old_file(self._page, tr("Open a saved plan"), tr("GeoPackage (*.gpkg)"), self._open)

    def _open(self, path: Path) -> None:
        def read(progress: Progress) -> Run | None:
            with opened_plan(path) as (_, stored):
                is_simulation = stored.command == "simulate"
            return None if is_simulation else Run.read(path)

        def finish(run: Run | None) -> None:
            if run is None:
                self.simulation_opened.emit(path)
            else:
                self.add(run, path.stem)
                self.opened.emit(run)

        self._runner.start(Job("open", tr("Reading the plan"), read, finish))

    def _remove(self) -> None:
        group = plan_groups(self._project).get(self._page.run.path) if self._page.run else None
        if group is not None:
            remove_group(self._project, group)
        self._sync()
        self._page.show_current()
