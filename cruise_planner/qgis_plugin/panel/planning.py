"""Runs the planner and the check in the background, and draws the routes while they improve."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.PyQt.QtCore import QObject, pyqtSignal

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form.depot_section import SideDialog
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, from_shapely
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

PREVIEW_MARKS = "routes so far"
_PREVIEW_WIDTHS = 4


class Planning(QObject):
    previewing = pyqtSignal(bool)
    planned = pyqtSignal(Run)
    checked = pyqtSignal(object, QgsCoordinateReferenceSystem)  # the table of problems
    failed = pyqtSignal(Exception)

    def __init__(self, form: PlanForm, loader: RoadLoader, runner: Runner, overlay: Overlay) -> None:
        super().__init__(form)
        self._form, self._loader, self._runner, self._overlay = form, loader, runner, overlay
        self._fresh_routes: list[tuple[list[tuple[str, Any]], str]] = []  # filled by the worker
        runner.progressed.connect(self._draw_fresh_routes)
        runner.queue_changed.connect(self._end_preview)

    def plan(self) -> None:
        self._fresh_routes = fresh_routes = []

        def on_routes(routes: Any) -> None:
            colours = (look.colour for look in looks_of(routes))
            fresh_routes.append((list(zip(colours, routes.geometry, strict=True)), routes.crs.to_wkt()))

        previewing = replace(PLAN, compute=partial(PLAN.compute, on_routes=on_routes))
        self._start(previewing, self._form.values(), tr("Planning routes"), self.plan)

    def score(self) -> None:
        """By the first ticked scheme, as today's line is in a plan."""
        values = self._form.values()
        values |= {"lines": values["today"], "schemes": values["schemes"][:1]}
        self._fresh_routes = []
        if values["lines"]:
            self._start(SCORE, values, tr("Reading the lines"), self.score)

    def _start(self, tool: Tool, values: Values, stage: str, again: Callable[[], None]) -> None:
        try:
            make_request = self._loader.requests.prepare(values, tool.request)
            path = new_file(QgsProject.instance(), "plan")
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

        def work(progress: Progress) -> tuple[Any, str]:
            request = make_request(progress.part(0, 0.05))
            problems = run_tool(CHECK, request, path, progress.part(0.05, 1)).plan.layers["problems"]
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

    def _draw_fresh_routes(self) -> None:
        if not self._fresh_routes or not self._runner.has("plan"):
            return
        routes, crs_wkt = self._fresh_routes.pop()
        self._fresh_routes.clear()
        if not self._overlay.marks(PREVIEW_MARKS):
            self.previewing.emit(True)
        crs, widest = QgsCoordinateReferenceSystem.fromWkt(crs_wkt), min(len(routes), _PREVIEW_WIDTHS)
        # Each is narrower than the one below, so that shared streets show them all.
        marks = [
            Mark(from_shapely(shape), colour, 2 * (widest - at % widest), crs)
            for at, (colour, shape) in enumerate(routes)
        ]
        self._overlay.draw(PREVIEW_MARKS, marks)

    def _end_preview(self) -> None:
        if self._overlay.marks(PREVIEW_MARKS) and not self._runner.has("plan"):
            self._overlay.draw(PREVIEW_MARKS)
            self.previewing.emit(False)
