import shutil
import sys
from dataclasses import replace

import pytest
from qgis.core import QgsApplication, QgsSettings

from cruise_planner import RoadSource, plan, read_plan, write_plan
from cruise_planner.qgis_plugin.panel import planning
from cruise_planner.qgis_plugin.panel.results.runs import Run
from tests.grid_town import quick_request
from tests.qgis_plugin.panel.desktop import Desktop
from tests.qgis_plugin.panel.user import flush, wait_until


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


@pytest.fixture(autouse=True)
def only_the_result(request, monkeypatch):
    """The routes so far cost as much to show as the plan does. The marker `watched` asks for them."""
    if not request.node.get_closest_marker("watched"):
        real = planning.PLAN.compute

        def compute(*arguments, on_plan, stop):
            return real(*arguments, stop=stop)

        monkeypatch.setattr(planning, "PLAN", replace(planning.PLAN, compute=compute))


@pytest.fixture(scope="module")
def desktop(qgis_iface):
    desktop = Desktop(qgis_iface)
    yield desktop
    desktop.unload()
    qgis_iface.mapCanvas().setRenderFlag(True)


@pytest.fixture(autouse=True)
def no_plugin_unasked(request, desktop):
    if "user" not in request.fixturenames or "plugin" in request.fixturenames:
        desktop.unload()


@pytest.fixture
def plugin(desktop, project):
    """Loaded for this test alone, so it may be unloaded."""
    yield desktop.load()
    desktop.unload()


@pytest.fixture
def user(request, desktop, project, qgis_iface):
    """Has the panel open on an empty project. Unless the test is `watched`, only its end is painted."""
    qgis_iface.mainWindow().setUpdatesEnabled(bool(request.node.get_closest_marker("watched")))
    yield desktop.new_user()
    qgis_iface.mainWindow().setUpdatesEnabled(True)
    flush()
    if panel := desktop.plugin and desktop.plugin.panel:
        panel.runner.cancel()
        wait_until(lambda: not panel.runner.is_busy)


@pytest.fixture(scope="session")
def stored_plan(grid_town, tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "plan.gpkg"
    write_plan(plan(quick_request(roads=RoadSource(grid_town.osm), places=())), path)
    return path, read_plan(path)


@pytest.fixture
def run(user, stored_plan, tmp_path_factory):
    """A plan of the grid town on the Compare tab, made once and copied for each test."""
    original, made = stored_plan
    path = shutil.copyfile(original, tmp_path_factory.mktemp("run") / original.name)
    user.panel.runs.add(Run.of(path, made))
    user.wait()
    return user.compare.run
