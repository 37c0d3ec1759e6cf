"""What all the algorithms share: roads in, the work on a safe thread, a GeoPackage out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
)
from qgis.PyQt.QtGui import QIcon

from cruise_planner.errors import CancelledError, InputError
from cruise_planner.flat_settings import Setting, network_request
from cruise_planner.language import tr
from cruise_planner.outputs.geopackage import check_output, write_plan
from cruise_planner.outputs.summary import summary_rows
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.background import run_on_python_thread
from cruise_planner.qgis_plugin.plan_layers import check_not_loaded
from cruise_planner.qgis_plugin.processing.inputs import PendingSource, pending_sources
from cruise_planner.qgis_plugin.processing.parameters import Parameters, advanced, parameter_for, value_of
from cruise_planner.qgis_plugin.processing.results import add_group_on_completion, log_table
from cruise_planner.qgis_plugin.translator import BUNDLE
from cruise_planner.request.plan_request import NetworkRequest

ICON = BUNDLE / "resources" / "icon.svg"
_LAYER_TYPES = ("source", "multilayer", "file")


@dataclass
class _Watcher:
    feedback: QgsProcessingFeedback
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
        return bool(self.feedback.isCanceled())


class RoadsAlgorithm(QgsProcessingAlgorithm):
    """A subclass names its settings, the planner's function and the layer that is its main result."""

    main_layer: str
    settings: Callable[[], list[Setting]]
    compute: Callable[..., Any]

    def add_own_parameters(self) -> None:
        """Those that are not flat settings. They follow the roads."""

    def take_own_inputs(self, parameters: Parameters, context: QgsProcessingContext) -> None:
        """On the main thread, where layers may be touched."""

    def request(self, network: NetworkRequest, progress: Progress) -> NetworkRequest:
        """On the worker."""
        return network

    def createInstance(self) -> "RoadsAlgorithm":
        return type(self)()

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def svgIconPath(self) -> str:
        return str(ICON)

    def initAlgorithm(self, configuration: Any = None) -> None:
        lines = [Qgis.ProcessingSourceType.VectorLine]
        osm_files = f"{tr('OSM files')} (*.osm *.pbf *.bz2 *.gz *.json);;{tr('All files')} (*)"
        self.addParameter(QgsProcessingParameterFeatureSource("ROADS", tr("Roads"), lines, optional=True))
        self.addParameter(
            QgsProcessingParameterFile(
                "OSM_FILE", tr("OSM file, in place of a roads layer"), optional=True, fileFilter=osm_files
            )
        )
        self.add_own_parameters()
        for setting in self.settings():
            self.addParameter(parameter_for(setting))
        banned = QgsProcessingParameterFeatureSource("BANNED_TURNS", tr("Banned turns"), lines, optional=True)
        self.addParameter(advanced(banned))
        self.addParameter(
            advanced(QgsProcessingParameterBoolean("ADD_LAYERS", tr("Add the layers to the project"), True))
        )
        self.addParameter(
            QgsProcessingParameterBoolean("OVERWRITE", tr("Overwrite an earlier result in the file"), False)
        )
        self.addParameter(
            QgsProcessingParameterFileDestination("OUTPUT", tr("GeoPackage"), "GeoPackage (*.gpkg)")
        )
        self.addOutput(QgsProcessingOutputVectorLayer(self.main_layer.upper(), self.main_layer))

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
        try:
            self._take_inputs(parameters, context)
        except InputError as error:
            self._refusal = str(error)  # raised from here, it would reach scripts without its cause
        return True

    def processAlgorithm(
        self, parameters: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        failure = self._refusal or run_on_python_thread(lambda: self._work(feedback))
        if failure:
            vars(self).clear()  # QGIS never frees this exception's frames, so let go of the layers' data
            raise QgsProcessingException(failure)
        main_layer = f"{self._output}|layername={self.main_layer}"
        if context.project() is not None and self.parameterAsBoolean(parameters, "ADD_LAYERS", context):
            add_group_on_completion(self._output, main_layer, context)
        return {"OUTPUT": str(self._output), self.main_layer.upper(): main_layer}

    def sources(
        self, name: str, parameters: Parameters, context: QgsProcessingContext
    ) -> list[PendingSource]:
        return pending_sources(parameters.get(name), self.parameterDefinition(name).description(), context)

    def _take_inputs(self, parameters: Parameters, context: QgsProcessingContext) -> None:
        self.values = {s.key: value_of(s, self, parameters, context) for s in self.settings()}
        self._overwrite = self.parameterAsBoolean(parameters, "OVERWRITE", context)
        self._output = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context)).absolute()
        if context.project() is not None:
            check_not_loaded(self._output, context.project())
        self._roads = [s for name in ("ROADS", "OSM_FILE") for s in self.sources(name, parameters, context)]
        if len(self._roads) != 1:
            raise InputError(tr("Choose either a roads layer or an OSM file."))
        self._banned_turns = self.sources("BANNED_TURNS", parameters, context)
        self.take_own_inputs(parameters, context)

    def _work(self, feedback: QgsProcessingFeedback) -> str:
        """Why it failed, if it did. Only text leaves this thread, as a traceback would carry CRSs along."""
        progress = Progress(_Watcher(feedback))
        try:
            check_output(self._output, overwrite=self._overwrite)
            reading = progress.part(0, 0, tr("Reading the layers"))
            banned_turns = self._banned_turns[0](reading) if self._banned_turns else None
            request = self.request(
                network_request(self.values, self._roads[0](reading), banned_turns), reading
            )
            check_output(self._output, overwrite=self._overwrite, request=request)
            plan = self.compute(request, watcher=progress.watcher)
            write_plan(
                plan, self._output, overwrite=self._overwrite, progress=progress.part(1, 1, tr("Saving"))
            )
        except InputError as error:
            return str(error)
        except CancelledError:
            return tr("Cancelled. Nothing was written.")
        log_table(summary_rows(plan), feedback)
        for note in (*plan.notes, *plan.credits):
            feedback.pushInfo(note)
        return ""
