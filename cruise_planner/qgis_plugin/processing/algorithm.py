"""A tool as an algorithm: its inputs taken on the main thread, its work done on a safe one."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
)
from qgis.PyQt.QtGui import QIcon

from cruise_planner.errors import CancelledError, InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.background import give_way, run_on_python_thread
from cruise_planner.qgis_plugin.caches import algorithm_cache
from cruise_planner.qgis_plugin.layer_data import check_not_loaded
from cruise_planner.qgis_plugin.processing.group_loader import add_group_on_completion
from cruise_planner.qgis_plugin.processing.parameters import advanced, parameters_for
from cruise_planner.qgis_plugin.processing.values import Parameters, value_of
from cruise_planner.qgis_plugin.stock_packages import stock_problem
from cruise_planner.qgis_plugin.translator import BUNDLE
from cruise_planner.settings import Kind
from cruise_planner.tools.tool import Tool
from cruise_planner.tools.toolbox import tool_form

ICON = BUNDLE / "resources" / "icon.svg"
_LAYER_TYPES = ("source", "multilayer", "file")


@dataclass
class _Watcher:
    feedback: QgsProcessingFeedback
    is_awaited: bool  # by the main thread, which then has nothing else to do
    stage: str = ""
    percent: int = 0

    def show(self, fraction: float, stage: str) -> None:
        if stage != self.stage:
            self.stage = stage
            self.feedback.setProgressText(stage)
        if int(100 * fraction) > self.percent:
            self.percent = int(100 * fraction)
            self.feedback.setProgress(self.percent)

    def is_cancelled(self) -> bool:
        if not self.is_awaited:
            give_way()
        return bool(self.feedback.isCanceled())


class ToolAlgorithm(QgsProcessingAlgorithm):
    def __init__(self, tool: Tool) -> None:
        super().__init__()
        self._tool, self._form = tool, tool_form(tool)
        self._main_layer = tool.main_layer if tool.layers else ""

    def createInstance(self) -> "ToolAlgorithm":
        return ToolAlgorithm(self._tool)

    def name(self) -> str:
        return self._tool.name

    def displayName(self) -> str:
        return str(self._tool.title)

    def tags(self) -> list[str]:
        return str(self._tool.tags).split(",")

    def shortHelpString(self) -> str:
        return "\n".join(map(str, self._tool.help))

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def svgIconPath(self) -> str:
        return str(ICON)

    def initAlgorithm(self, configuration: Any = None) -> None:
        for setting in self._form:
            for parameter in parameters_for(setting):
                self.addParameter(parameter)
        if main_layer := self._main_layer:
            adding = QgsProcessingParameterBoolean("ADD_LAYERS", tr("Add the layers to the project"), True)
            self.addParameter(advanced(adding))
            self.addOutput(QgsProcessingOutputVectorLayer(main_layer.upper(), main_layer))

    def createCustomParametersWidget(self, parent: Any = None) -> None:
        """QGIS asks this before it opens the usual form, and never for a script or a model."""
        if stock_problem():
            return
        from cruise_planner.qgis_plugin.processing.starting_values import starting_values

        for name, value in starting_values(self._form, parent).items():
            if definition := self.parameterDefinition(name):
                definition.setGuiDefaultValueOverride(value)

    def checkParameterValues(self, parameters: Parameters, context: QgsProcessingContext) -> tuple[bool, str]:
        """Layers are checked when they are taken over. QGIS's own check refuses files that only the core
        can read, and quotes a connection with its password."""
        layers = [d.name() for d in self.parameterDefinitions() if d.type() in _LAYER_TYPES]
        for definition in self.parameterDefinitions():
            value = parameters.get(definition.name())
            if definition.name() in layers or definition.type() == "field":
                continue
            if not definition.checkValueIsAcceptable(value, context):
                return False, tr("{input}: the value is missing or not valid.").format(
                    input=f"{definition.description()} ({definition.name()})"
                )
        return True, ""

    def validateInputCrs(self, parameters: Parameters, context: QgsProcessingContext) -> bool:
        return True  # each input may have its own

    def prepareAlgorithm(
        self, parameters: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        self._refusal = ""
        self._given: Parameters = {}
        try:
            self._take_inputs(parameters, context)
        except InputError as error:
            self._refusal = str(error)  # raised from here, it would reach scripts without its cause
        return True

    def processAlgorithm(
        self, parameters: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        watcher = _Watcher(feedback, current_thread() is main_thread())
        failure = self._refusal or run_on_python_thread(lambda: self._work(feedback, Progress(watcher)))
        if failure:
            self._given.clear()  # QGIS never frees this exception's frames, so let go of the layers' data
            raise QgsProcessingException(failure)
        results = {key.upper(): str(path) for key, path in self._files.items()}
        if self._main_layer:
            output = self._files["output"]
            main_layer = results[self._main_layer.upper()] = f"{output}|layername={self._main_layer}"
            if context.project() is not None and self.parameterAsBoolean(parameters, "ADD_LAYERS", context):
                add_group_on_completion(self._tool.name, output, main_layer, context)
        return results

    def _take_inputs(self, parameters: Parameters, context: QgsProcessingContext) -> None:
        self._given = {s.key: value_of(s, self, parameters, context) for s in self._form}
        outputs = (s.key for s in self._form if s.kind is Kind.OUTPUT)
        self._files: dict[str, Path] = {key: self._given[key] for key in outputs if self._given[key]}
        if context.project() is not None:
            for path in self._files.values():
                check_not_loaded(path, context.project())

    def _work(self, feedback: QgsProcessingFeedback, progress: Progress) -> str:
        """Why it failed, if it did. Only text leaves this thread, as a traceback would carry CRSs along."""
        if problem := stock_problem():
            return problem
        from cruise_planner.outputs.summary import summary_tables, verdict
        from cruise_planner.tools.runner import run_form

        try:
            with algorithm_cache() as cache:
                outcome = run_form(self._tool, self._given, progress, cache)
        except InputError as error:
            return str(error)
        except CancelledError:
            return tr("Cancelled. Nothing was written.")
        plan = outcome.plan if outcome.is_new else None
        for table in summary_tables(plan) if plan else ():
            _log_table(table, feedback)
        if plan and (text := verdict(plan)):
            feedback.pushWarning(text)
        for note in (*outcome.notes, *(plan.credits if plan else ())):
            feedback.pushInfo(note)
        return ""


def _log_table(rows: list[list[str]], feedback: QgsProcessingFeedback) -> None:
    html = "".join(
        f"<tr><td>{escape(name)}</td>{''.join(f'<td align=right>{escape(cell)}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    text = "\n".join(f"{name}: {' | '.join(cells)}" for name, *cells in rows)
    feedback.pushFormattedMessage(f'<table cellpadding="3">{html}</table>', text)
