"""Puts the result of an algorithm in the project. Processing itself can only load single layers."""

import logging
from pathlib import Path
from threading import current_thread, main_thread

from qgis.core import (
    QgsApplication,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsProject,
    QgsTask,
)
from qgis.PyQt import sip

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.qgis_plugin.background import run_on_python_thread

log = logging.getLogger(__name__)

_alive: list[object] = []  # QGIS holds only their C++ half


def add_group_on_completion(tool: str, path: Path, main_layer: str, context: QgsProcessingContext) -> None:
    """Leaves the choice to the caller, as for any result: the toolbox loads it, `processing.run` does not."""
    details = QgsProcessingContext.LayerDetails(path.stem, context.project(), "OUTPUT")
    details.setPostProcessor(loader := _GroupLoader(tool, path, context.project()))
    _keep_alive(loader)
    context.addLayerToLoadOnCompletion(main_layer, details)


class _GroupLoader(QgsProcessingLayerPostProcessorInterface):
    """Swaps the one layer that Processing loaded for the whole group."""

    def __init__(self, tool: str, path: Path, project: QgsProject) -> None:
        super().__init__()
        self.tool, self.path, self.project = tool, path, project
        # A script that runs the algorithm on the main thread goes on to use its layers.
        self.is_awaited = current_thread() is main_thread()

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        from cruise_planner.qgis_plugin.panel.project_store import new_file

        self.project.removeMapLayer(layer.id())
        if not self.path.is_relative_to(QgsProcessingUtils.tempFolder(context)):
            self._add(self.path)
            return
        # QGIS deletes its temporary files on closing, so the project gets a copy among the panel's plans.
        try:
            (kept := new_file(self.project, self.tool)).touch()  # which holds the name meanwhile
        except (InputError, OSError) as error:
            feedback.reportError(str(error))
            self._add(self.path)
            return
        if self.is_awaited:
            self._add(_copied(self.path, kept))
            return
        task = QgsTask.fromFunction(
            tr("Saving the plan"),
            lambda _: run_on_python_thread(lambda: _copied(self.path, kept)),
            on_finished=lambda _, path=self.path: self._add(path),
            flags=QgsTask.Flag.Silent,
        )
        _keep_alive(task)
        QgsApplication.taskManager().addTask(task)

    def _add(self, path: Path) -> None:
        from cruise_planner.qgis_plugin.plan_layers import Adding

        adding = Adding(path, self.project)
        if self.is_awaited:
            adding.finish()


def _copied(source: Path, path: Path) -> Path:
    """The copy, or the source if there can be none."""
    from cruise_planner.outputs.geopackage.file import read_plan, write_plan

    try:
        write_plan(read_plan(source), path, overwrite=True)  # it names its inputs by relative paths
    except InputError as error:
        log.error(str(error))
        path.unlink()
        return source
    return path


def _keep_alive(new: object) -> None:
    _alive[:] = [*(one for one in _alive if not sip.isdeleted(one)), new]
