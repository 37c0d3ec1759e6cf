"""Runs the planner and the check in the background, and passes on the routes while they improve."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form.depot_section import SideDialog
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.project_store import new_file
from cruise_planner.qgis_plugin.panel.results.runs import Run, plan_groups, remove_group
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project
from cruise_planner.tools.check.tool import TOOL as CHECK
from cruise_planner.tools.plan.tool import TOOL as PLAN
from cruise_planner.tools.previews import load
from cruise_planner.tools.runner import run_tool
from cruise_planner.tools.score.tool import TOOL as SCORE
from cruise_planner.tools.tool import Tool

_PAINT_MS, _MOST_WAIT_S = 20, 0.5


class Planning(QObject):
    advanced = pyqtSignal(object)  # the run so far; None when there is no search
    planned = pyqtSignal(Run)
    checked = pyqtSignal(object, QgsCoordinateReferenceSystem)  # the table of problems
    failed = pyqtSignal(Exception)

    def __init__(self, form: PlanForm, loader: RoadLoader, runner: Runner) -> None:
        super().__init__(form)
        self._form, self._loader, self._runner = form, loader, runner
        self._so_far, self._stop = deque[Run](), Event()  # shared with the worker
        self._is_shown = Event()
        self._resume_soon = QTimer(self, singleShot=True, interval=_PAINT_MS, timeout=self._is_shown.set)
        runner.progressed.connect(self._pass_on_so_far)
        runner.queue_changed.connect(self._pass_on_so_far)

    def plan(self) -> None:
        self._so_far, self._stop = so_far, stop = deque[Run](maxlen=1), Event()

        def tool(path: Path) -> Tool:
            def on_plan(plan: Plan) -> None:
                self._is_shown.clear()
                so_far.append(replace(Run.of(path, plan), is_saved=False))
                self._is_shown.wait(_MOST_WAIT_S)  # a busy worker would double the freeze

            return replace(PLAN, compute=partial(PLAN.compute, on_plan=on_plan, stop=stop))

        self._start(tool, self._form.values(), tr("Planning routes"), self.plan)

    def keep(self) -> None:
        """Ends the search. The routes so far become the run."""
        self._stop.set()

    def score(self) -> None:
        """By the first ticked scheme, as today's line is in a plan."""
        values = self._form.values()
        values |= {"lines": values["today"], "schemes": values["schemes"][:1]}
        self._so_far = deque()
        if values["lines"]:
            self._start(lambda _: SCORE, values, tr("Reading the lines"), self.score)

    def _start(
        self, tool_for: Callable[[Path], Tool], values: Values, stage: str, again: Callable[[], None]
    ) -> None:
        try:
            tool = tool_for(path := new_file(QgsProject.instance(), "plan"))
            make_request = self._loader.requests.prepare(values, tool.request)
        except InputError as error:
            self.failed.emit(error)
            return
        cache = self._loader.cache

        def work(progress: Progress) -> Run | None:
            request = make_request(progress.part(0, 0.02))
            roads = load(request, watcher=Share(progress.part(0.02, 0.05)), cache=cache)
            if roads.drive_on_is_assumed:
                return None
            return Run.of(path, run_tool(tool, request, path, progress.part(0.05, 1), cache=cache).plan)

        self._runner.start(Job("plan", stage, work, partial(self._finish_plan, again), self.failed.emit))

    def check(self) -> None:
        try:
            make_request = self._loader.requests.prepare(self._form.values(), NetworkRequest)
            path = new_file(QgsProject.instance(), "problems")
        except InputError as error:
            self.failed.emit(error)
            return
        cache = self._loader.cache

        def work(progress: Progress) -> tuple[Any, str]:
            request = make_request(progress.part(0, 0.05))
            outcome = run_tool(CHECK, request, path, progress.part(0.05, 1), cache=cache)
            problems = outcome.plan.layers["problems"]
            if not len(problems):
                path.unlink()
            return problems, problems.crs.to_wkt()

        self._runner.start(
            Job("check", tr("Checking the roads"), work, partial(self._finish_check, path), self.failed.emit)
        )

    def _finish_plan(self, again: Callable[[], None], run: Run | None) -> None:
        if run is None:
            SideDialog(self._form).ask(partial(self._go_on, again))
        else:
            self.planned.emit(run)

    def _go_on(self, again: Callable[[], None], side: str) -> None:
        self._form.depot.side.set_value(side)
        again()

    def _finish_check(self, path: Path, found: tuple[Any, str]) -> None:
        project, (problems, crs_wkt) = QgsProject.instance(), found
        for group in plan_groups(project, "problems").values():
            remove_group(project, group)
        if len(problems):
            add_plan_to_project(path, project).setName(tr("Road check"))
        self.checked.emit(problems, QgsCoordinateReferenceSystem.fromWkt(crs_wkt))

    def _pass_on_so_far(self) -> None:
        is_planning = self._runner.has("plan")
        if self._so_far or not is_planning:
            self.advanced.emit(self._so_far.pop() if is_planning else None)
            self._resume_soon.start()
