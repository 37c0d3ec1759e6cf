"""Runs the planner and the check in the background, and draws the routes while they improve."""

from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.PyQt.QtCore import QObject, pyqtSignal

from cruise_planner import planner
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.geopackage import check_output, write_plan
from cruise_planner.outputs.styles import scheme_colours
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form import PlanForm
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.overlay import Mark, Overlay, from_shapely
from cruise_planner.qgis_plugin.panel.project_store import new_file
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.runs import Run, plan_groups, remove_group
from cruise_planner.qgis_plugin.panel.side_dialog import SideDialog
from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project
from cruise_planner.request.plan_request import NetworkRequest, PlanRequest

PREVIEW_MARKS = "routes so far"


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
        try:
            make_request = self._loader.requests.prepare(self._form.values(), PlanRequest)
            path = new_file(QgsProject.instance(), "plan")
        except InputError as error:
            self.failed.emit(error)
            return
        self._fresh_routes = []
        cache, fresh_routes = self._loader.cache, self._fresh_routes

        def on_routes(routes: Any) -> None:
            fresh_routes.append(
                (list(zip(routes["scheme"], routes.geometry, strict=True)), routes.crs.to_wkt())
            )

        def work(progress: Progress) -> Run | None:
            check_output(path, overwrite=False)
            request = make_request(progress.part(0, 0.02))
            if planner.load(
                request, watcher=Share(progress.part(0.02, 0.05)), cache=cache
            ).drive_on_is_assumed:
                return None
            plan = planner.plan(
                request, watcher=Share(progress.part(0.05, 0.92)), cache=cache, on_routes=on_routes
            )
            write_plan(plan, path, progress=progress.part(0.92, 1, tr("Saving the plan")))
            return Run.of(path, plan)

        self._runner.start(Job("plan", tr("Planning routes"), work, self._finish_plan, self.failed.emit))

    def check(self) -> None:
        try:
            make_request = self._loader.requests.prepare(self._form.values(), NetworkRequest)
            path = new_file(QgsProject.instance(), "problems")
        except InputError as error:
            self.failed.emit(error)
            return

        def work(progress: Progress) -> tuple[Any, str]:
            plan = planner.check(
                make_request(progress.part(0, 0.05)), watcher=Share(progress.part(0.05, 0.95))
            )
            problems = plan.layers["problems"]
            if len(problems):
                write_plan(plan, path, progress=progress.part(0.95, 1))
            return problems, problems.crs.to_wkt()

        self._runner.start(
            Job("check", tr("Checking the roads"), work, partial(self._finish_check, path), self.failed.emit)
        )

    def _finish_plan(self, run: Run | None) -> None:
        if run is None:
            SideDialog(self._form).ask(self._plan_on_side)
        else:
            self.planned.emit(run)

    def _plan_on_side(self, side: str) -> None:
        self._form.depot.side.set_value(side)
        self.plan()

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
        colours, crs = (
            scheme_colours(scheme for scheme, _ in routes),
            QgsCoordinateReferenceSystem.fromWkt(crs_wkt),
        )
        # Each is narrower than the one below, so that shared streets show them all.
        marks = [
            Mark(from_shapely(shape), colours[scheme], 2 * (len(colours) - at), crs)
            for at, (scheme, shape) in enumerate(routes)
        ]
        self._overlay.draw(PREVIEW_MARKS, marks)

    def _end_preview(self) -> None:
        if self._overlay.marks(PREVIEW_MARKS) and not self._runner.has("plan"):
            self._overlay.draw(PREVIEW_MARKS)
            self.previewing.emit(False)
