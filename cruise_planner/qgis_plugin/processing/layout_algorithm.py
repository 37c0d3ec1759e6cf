"""The print layout as an algorithm. Layouts and layers belong to the main thread, so it runs there."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    Qgis,
    QgsLayoutExporter,
    QgsPrintLayout,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputString,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterString,
    QgsProject,
)
from qgis.PyQt.QtCore import QEventLoop
from qgis.PyQt.QtGui import QIcon

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import drafted, publish, write_failed
from cruise_planner.outputs.exporter import ProposalChoice, check_export
from cruise_planner.outputs.plan import OF_LEARNING
from cruise_planner.qgis_plugin.background import wait_while_painting
from cruise_planner.qgis_plugin.processing.algorithm import ICON
from cruise_planner.qgis_plugin.processing.parameters import parameters_for
from cruise_planner.qgis_plugin.processing.values import Parameters, value_of
from cruise_planner.qgis_plugin.stock_packages import stock_problem
from cruise_planner.tools.form import filled, form_of

if TYPE_CHECKING:
    from cruise_planner.qgis_plugin.print_layout import Sheet


class LayoutAlgorithm(QgsProcessingAlgorithm):
    def createInstance(self) -> "LayoutAlgorithm":
        return LayoutAlgorithm()

    def name(self) -> str:
        return "layout"

    def displayName(self) -> str:
        return tr("Make a print layout")

    def shortHelpString(self) -> str:
        return tr(
            "Lays out a saved plan's proposal on A4, with its map, stops, main figures and credits. "
            "The layout joins the project under Project > Layouts, and the plan's layers join it too."
        )

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def flags(self) -> Any:
        return super().flags() | Qgis.ProcessingAlgorithmFlag.NoThreading

    def initAlgorithm(self, configuration: Any = None) -> None:
        self.addParameter(QgsProcessingParameterFile("PLAN", tr("Saved plan"), extension="gpkg"))
        self.addParameter(QgsProcessingParameterString("TITLE", tr("Title"), optional=True))
        for parameter in (one for setting in form_of(ProposalChoice) for one in parameters_for(setting)):
            self.addParameter(parameter)
        pdf = QgsProcessingParameterFileDestination("PDF", "PDF", "PDF (*.pdf)", None, True, False)
        self.addParameter(pdf)
        self.addParameter(
            QgsProcessingParameterBoolean("OVERWRITE", tr("Replace the PDF if it exists"), False)
        )
        self.addOutput(QgsProcessingOutputString("LAYOUT", tr("Layout")))

    def processAlgorithm(
        self, parameters: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        if problem := wait_while_painting(stock_problem):
            raise QgsProcessingException(problem)
        path = Path(self.parameterAsFile(parameters, "PLAN", context)).resolve()
        title = self.parameterAsString(parameters, "TITLE", context)
        pdf = self.parameterAsFileOutput(parameters, "PDF", context)
        project = context.project() or QgsProject()
        try:
            if pdf:
                check_export(pdf, ".pdf", overwrite=self.parameterAsBoolean(parameters, "OVERWRITE", context))
            choice = filled(
                ProposalChoice,
                {s.key: value_of(s, self, parameters, context) for s in form_of(ProposalChoice)},
            )
            layout = _add_layout(project, path, wait_while_painting(lambda: _read_sheet(path, choice)), title)
            if pdf:
                _write_pdf(layout, Path(pdf))
        except InputError as error:
            raise QgsProcessingException(str(error)) from None
        return {"LAYOUT": layout.name(), "PDF": pdf}


def _read_sheet(path: Path, choice: ProposalChoice) -> "Sheet":
    from cruise_planner.outputs.geopackage.file import read_plan
    from cruise_planner.qgis_plugin.print_layout import Sheet

    return Sheet.of(choice.applied_to(read_plan(path, without=OF_LEARNING)))


def _add_layout(project: QgsProject, path: Path, sheet: "Sheet", title: str) -> QgsPrintLayout:
    from cruise_planner.qgis_plugin.plan_layers import PLAN_FILE, Adding
    from cruise_planner.qgis_plugin.print_layout import add_layout

    groups = project.layerTreeRoot().findGroups(True)
    group = next((group for group in groups if group.customProperty(PLAN_FILE) == str(path)), None)
    if group is None:
        loop, adding = QEventLoop(), Adding(path, project)
        group = adding.group
        while not adding.is_done:
            loop.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return add_layout(project, path, group, sheet, title)


def _write_pdf(layout: QgsPrintLayout, path: Path) -> None:
    exporter = QgsLayoutExporter(layout)
    with drafted(path) as draft:
        outcome = exporter.exportToPdf(str(draft), QgsLayoutExporter.PdfExportSettings())
        if outcome != QgsLayoutExporter.ExportResult.Success:
            raise write_failed(path, exporter.errorMessage())
        publish(draft, path)
