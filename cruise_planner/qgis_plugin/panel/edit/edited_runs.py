"""Adds edited plans to the runs: when editing is done, or when a project that closed before then opens."""

from functools import partial
from pathlib import Path

from qgis.core import QgsProject

from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.messages import Messages
from cruise_planner.qgis_plugin.panel.project_store import note_unfinished, unfinished
from cruise_planner.qgis_plugin.panel.results.run_keeper import RunKeeper
from cruise_planner.qgis_plugin.panel.results.runs import Run, plan_groups, remove_group

_IS_EDITED = "cruise_planner/is_edited"  # on a run's group


class EditedRuns:
    def __init__(self, runs: RunKeeper, runner: Runner, messages: Messages) -> None:
        self._runs, self._runner, self._messages = runs, runner, messages
        self._project = QgsProject.instance()

    def add(self, run: Run, source: Run | None) -> None:
        """`source` is the run that the editing began with."""
        group = plan_groups(self._project).get(source.path) if source else None
        title = tr("{run}, edited").format(run=group.name()) if group is not None else tr("Drawn routes")
        if group is not None and group.customProperty(_IS_EDITED):  # one edited run for each plan is enough
            title = group.name()
            remove_group(self._project, group)
        self._add(run, title)

    def recover(self) -> None:
        path, is_in_project = unfinished(self._project)
        if path is None or path in plan_groups(self._project):
            return
        if is_in_project:
            self._reopen(path)
        else:
            message = tr("Routes were being edited when this project was closed. The edits were saved.")
            self._messages.inform(message, {tr("Open them"): partial(self._reopen, path)})

    def _add(self, run: Run, title: str) -> None:
        self._runs.add(run, title).setCustomProperty(_IS_EDITED, True)

    def _reopen(self, path: Path) -> None:
        def finish(run: Run) -> None:
            note_unfinished(self._project, None)
            self._add(run, tr("Edited routes"))
            self._runs.opened.emit(run)

        self._messages.clear()
        self._runner.start(Job("open", tr("Reading the plan"), lambda _: Run.read(path), finish))
