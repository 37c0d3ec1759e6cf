"""Wires the plugin into QGIS, and undoes all of it on unloading."""

from __future__ import annotations

import logging
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from typing import Any

from qgis import processing
from qgis.core import Qgis, QgsApplication, QgsMessageLog
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QLocale, Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction
from qgis.utils import plugins

from cruise_planner.language import tr
from cruise_planner.logs import logged_to
from cruise_planner.qgis_plugin.background import wait_while_painting
from cruise_planner.qgis_plugin.stock_packages import python_problem, stock_problem
from cruise_planner.qgis_plugin.translator import BUNDLE, translated

log = logging.getLogger(__name__)

TITLE = "Cruise Planner"
_MENU_ALGORITHMS = ("score", "simulate", "path", "pickups", "refuel", "times", "check")


class _QgisLog(logging.Handler):
    """View > Panels > Log Messages. QGIS takes messages from any thread."""

    def emit(self, record: logging.LogRecord) -> None:
        levels = {logging.INFO: Qgis.MessageLevel.Info, logging.WARNING: Qgis.MessageLevel.Warning}
        level = levels.get(record.levelno, Qgis.MessageLevel.Critical)
        QgsMessageLog.logMessage(
            self.format(record), TITLE, level, notifyUser=record.levelno >= logging.ERROR
        )


def _in_locale(value: float, decimals: int) -> str:
    """Thousands are grouped even where QGIS leaves that out, as it does by default: a cost has 7 digits."""
    locale = QLocale()
    locale.setNumberOptions(QLocale.NumberOption.DefaultNumberOptions)
    return str(locale.toString(value, "f", decimals))


def load_libraries() -> str | None:
    """This takes seconds. Returns what is wrong with them, if anything."""
    if not (problem := stock_problem()):
        import_module("cruise_planner.qgis_plugin.panel.dock")
    return problem


class Plugin:
    """Whatever needs a stock package is imported at first use, so QGIS starts quickly and without it."""

    def __init__(self, interface: Any) -> None:
        self.iface = interface
        self.panel: Any = None
        self.algorithm_actions: list[QAction] = []
        self._has_processing = False
        self._undo = ExitStack()
        self._undo.enter_context(translated())
        self._undo.enter_context(logged_to(_QgisLog()))

    def initProcessing(self) -> None:
        if self._has_processing:
            return
        self._has_processing = True
        if message := python_problem():
            log.warning(message)
            return
        from cruise_planner.qgis_plugin.processing.provider import Provider
        from cruise_planner.units import use_number_format

        use_number_format(_in_locale)
        self._undo.callback(use_number_format)
        provider = Provider()
        QgsApplication.processingRegistry().addProvider(provider)
        self._undo.callback(QgsApplication.processingRegistry().removeProvider, provider.id())

    def initGui(self) -> None:
        self.initProcessing()
        self.action = QAction(QIcon(str(BUNDLE / "resources" / "icon.svg")), TITLE, self.iface.mainWindow())
        self.action.setObjectName("cruisePlannerAction")
        self.action.setToolTip(tr("Cruise Planner: design bus routes"))
        self.action.setCheckable(True)
        self.action.triggered.connect(self.show_panel)
        self._add_to_menu(self.action)
        self.iface.addToolBarIcon(self.action)
        self._undo.callback(self.iface.removeToolBarIcon, self.action)
        for name in _MENU_ALGORITHMS:
            if algorithm := QgsApplication.processingRegistry().algorithmById(f"cruiseplanner:{name}"):
                action = QAction(f"{algorithm.displayName()}…", self.iface.mainWindow())
                action.setObjectName(f"cruisePlanner_{name}")
                action.triggered.connect(partial(self._open_algorithm, algorithm.id()))
                self._add_to_menu(action)
                self.algorithm_actions.append(action)
        self._undo.callback(self.algorithm_actions.clear)

    def show_panel(self, is_shown: bool = True) -> None:
        if self.panel is None and (message := wait_while_painting(load_libraries)):
            self.action.setChecked(False)
            self.iface.messageBar().pushMessage(TITLE, message, Qgis.MessageLevel.Warning, 0)
            return
        if self.panel is None:
            from cruise_planner.qgis_plugin.panel.dock import Panel
            from cruise_planner.qgis_plugin.panel.map.locator import NameFilter, NameSearch

            self.panel = Panel(self.iface.mainWindow(), self.iface.mapCanvas(), self.iface.messageBar())
            self.iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.panel)
            self.panel.openedStateChanged.connect(self.action.setChecked)
            self._undo.callback(self._remove_panel)
            panel = self.panel
            self.name_filter = NameFilter(NameSearch(panel.loader, lambda: panel.compare.run, panel.overlay))
            self.iface.registerLocatorFilter(self.name_filter)
            self._undo.callback(self.iface.deregisterLocatorFilter, self.name_filter)
            self.panel.show()
            self.panel.widen()
        self.panel.setUserVisible(is_shown)

    def unload(self) -> None:
        self._undo.close()
        self._has_processing = False

    def _add_to_menu(self, action: QAction) -> None:
        self._undo.callback(action.deleteLater)
        self.iface.addPluginToMenu(TITLE, action)
        self._undo.callback(self.iface.removePluginMenu, TITLE, action)

    def _open_algorithm(self, algorithm_id: str, *_: Any) -> None:
        if "processing" not in plugins:
            message = tr(
                "This needs QGIS's Processing plugin. Tick it in Plugins > Manage and Install Plugins."
            )
            self.iface.messageBar().pushMessage(TITLE, message, Qgis.MessageLevel.Warning, 0)
            return
        dialog = processing.createAlgorithmDialog(algorithm_id)
        self._undo.callback(lambda: sip.isdeleted(dialog) or dialog.close())
        dialog.show()

    def _remove_panel(self) -> None:
        self.panel.shut_down()
        self.iface.removeDockWidget(self.panel)
        self.panel.deleteLater()
        self.panel = None
