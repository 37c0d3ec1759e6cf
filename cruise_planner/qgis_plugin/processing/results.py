"""What an algorithm shows when it is done: the figures in the log, and the plan's layer group."""

from html import escape
from pathlib import Path

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProject,
)
from qgis.PyQt import sip

from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project


def log_table(rows: list[list[str]], feedback: QgsProcessingFeedback) -> None:
    html = "".join(
        f"<tr><td>{escape(name)}</td>{''.join(f'<td align=right>{escape(cell)}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    text = "\n".join(f"{name}: {' | '.join(cells)}" for name, *cells in rows)
    feedback.pushFormattedMessage(f'<table cellpadding="3">{html}</table>', text)


def add_group_on_completion(path: Path, main_layer: str, context: QgsProcessingContext) -> None:
    """Leaves the choice to the caller, as for any result: the toolbox loads it, `processing.run` does not."""
    details = QgsProcessingContext.LayerDetails(path.stem, context.project(), "OUTPUT")
    details.setPostProcessor(_GroupLoader(path, context.project()))
    context.addLayerToLoadOnCompletion(main_layer, details)


class _GroupLoader(QgsProcessingLayerPostProcessorInterface):
    """Processing can only load single layers, so this swaps the one that it loaded for the whole group."""

    def __init__(self, path: Path, project: QgsProject) -> None:
        super().__init__()
        self.path, self.project = path, project
        _loaders[:] = [*(loader for loader in _loaders if not sip.isdeleted(loader)), self]

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        group = add_plan_to_project(self.path, self.project)
        if self.path.stem == "OUTPUT":  # what Processing calls every temporary file
            group.setName("Cruise Planner")
        self.project.removeMapLayer(layer.id())


_loaders: list[_GroupLoader] = []  # QGIS holds only their C++ half
