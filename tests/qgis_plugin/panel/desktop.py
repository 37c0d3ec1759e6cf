"""QGIS's window with the plugin in it."""

from qgis.core import QgsCoordinateReferenceSystem
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar

from cruise_planner import classFactory
from cruise_planner.qgis_plugin.panel.form.section import Section
from tests.qgis_plugin.panel.user import User, flush


class Desktop:
    """Building a panel takes longer than many a test, so one that is as new serves the next project too."""

    def __init__(self, iface):
        self.iface, self.plugin = iface, None
        self._controls, self._as_new = [], None

    def load(self):
        if self.plugin is None:
            self.plugin = classFactory(self.iface)
            self.plugin.initGui()
        return self.plugin

    def unload(self):
        if self.plugin is not None:
            self.iface.mainWindow().hide()
            self.plugin.unload()
            self.plugin = self._as_new = None
            flush()

    def new_user(self):
        """Call it with an empty project."""
        canvas = self.iface.mapCanvas()
        canvas.setDestinationCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
        canvas.setRenderFlag(False)
        if self._as_new is not None:
            user = User(self.plugin.panel, self.iface)
            user.wait()
            if self._state() == self._as_new:
                return user
            self.unload()
        return self._open_panel()

    def _open_panel(self):
        window, plugin = self.iface.mainWindow(), self.load()
        window.setCentralWidget(self.iface.mapCanvas())
        plugin.action.trigger()
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, plugin.panel)  # pytest-qgis docks nothing
        window.resize(1366, 768)
        window.show()
        user = User(plugin.panel, self.iface)
        user.wait()
        kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, Section)
        self._controls = plugin.panel.findChildren(kinds)
        self._controls.remove(plugin.panel.editing.page.routes)  # filled anew whenever it shows
        self._as_new = self._state()
        return user

    def _state(self):
        """What a new project leaves as it was, such as an unfolded section, shows here."""
        panel = self.plugin.panel
        return [
            panel.form.values(),
            panel.width(),
            dict(panel.runs.export.menu()._answers),
            *map(_shown, self._controls),
        ]


def _shown(control):
    if sip.isdeleted(control):
        return None
    values = ("checked", "value", "date", "currentIndex", "collapsed", "visible")
    return [*map(control.property, values), isinstance(control, QLineEdit) and control.text()]
