"""The `cruiseplanner` provider."""

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from cruise_planner.qgis_plugin.processing.algorithm import ICON
from cruise_planner.qgis_plugin.processing.check import CheckAlgorithm
from cruise_planner.qgis_plugin.processing.plan import PlanAlgorithm
from cruise_planner.version import __version__


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "cruiseplanner"

    def name(self) -> str:
        return "Cruise Planner"

    def versionInfo(self) -> str:
        return __version__

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def svgIconPath(self) -> str:
        return str(ICON)

    def loadAlgorithms(self) -> None:
        for algorithm in (PlanAlgorithm, CheckAlgorithm):
            self.addAlgorithm(algorithm())
