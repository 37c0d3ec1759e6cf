"""The `cruiseplanner` provider."""

from qgis.core import QgsProcessingProvider, QgsProject
from qgis.PyQt.QtGui import QIcon

from cruise_planner.qgis_plugin.caches import forget_algorithm_cache
from cruise_planner.qgis_plugin.processing.algorithm import ICON, ToolAlgorithm
from cruise_planner.qgis_plugin.processing.layout_algorithm import LayoutAlgorithm
from cruise_planner.tools.toolbox import TOOLS
from cruise_planner.version import __version__

# The registry holds only a provider's C++ half. Once Python collects the other, no algorithm can start.
_registered: set["Provider"] = set()


class Provider(QgsProcessingProvider):
    def load(self) -> bool:
        _registered.add(self)
        self._forgetting = QgsProject.instance().cleared.connect(forget_algorithm_cache)
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        _registered.discard(self)
        self.disconnect(self._forgetting)
        forget_algorithm_cache()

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
        for tool in TOOLS:
            self.addAlgorithm(ToolAlgorithm(tool))
        self.addAlgorithm(LayoutAlgorithm())
