import sys

import pytest
from qgis.core import QgsApplication, QgsCoordinateReferenceSystem, QgsSettings
from qgis.PyQt.QtCore import Qt

from cruise_planner import classFactory
from tests.qgis_plugin.panel.user import User, flush


@pytest.fixture(autouse=True)
def profile(tmp_path, monkeypatch):
    """A profile folder and settings that end with the test."""
    folder = tmp_path / "profile"
    monkeypatch.setattr(QgsApplication, "qgisSettingsDirPath", lambda: str(folder))
    yield folder
    QgsSettings().remove("cruise_planner")


@pytest.fixture(autouse=True)
def no_error_in_slots(monkeypatch):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: errors.append(error))
    yield
    if errors:
        raise errors[0]


@pytest.fixture
def plugin(qgis_iface, project):
    plugin = classFactory(qgis_iface)
    plugin.initGui()
    yield plugin
    plugin.unload()
    flush()


@pytest.fixture
def user(plugin, qgis_iface):
    """Has just clicked the toolbar icon."""
    window, canvas = qgis_iface.mainWindow(), qgis_iface.mapCanvas()
    window.setCentralWidget(canvas)
    canvas.setDestinationCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    canvas.setRenderFlag(False)
    plugin.action.trigger()
    window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, plugin.panel)  # pytest-qgis docks nothing
    window.resize(1366, 768)
    window.show()
    user = User(plugin.panel, qgis_iface)
    user.wait()
    yield user
    window.hide()
    canvas.setRenderFlag(True)
