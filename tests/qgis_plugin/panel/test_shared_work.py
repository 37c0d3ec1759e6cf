"""What the panel and Processing share: the loaded town, and the main thread."""

import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import processing
import pytest
from processing.gui.Postprocessing import handleAlgorithmResults
from qgis.core import QgsApplication, QgsProcessingAlgRunnerTask, QgsProcessingContext, QgsProcessingFeedback
from qgis.PyQt.QtCore import QEventLoop

from cruise_planner import read_plan
from cruise_planner.qgis_plugin import background
from cruise_planner.qgis_plugin.panel.results.runs import plan_groups
from tests.grid_town import DEPOT_TEXT, spot
from tests.qgis_plugin.panel.user import wait_until

PATH = {
    "FROM": f"{DEPOT_TEXT} [EPSG:4326]",
    "TO": f"{spot(3.5, 4)} [EPSG:4326]",
    "OUTPUT": "TEMPORARY_OUTPUT",
}


@pytest.fixture
def reads_roads(caplog):
    """Whether a run of `path` does."""

    def run(roads):
        caplog.clear()
        with caplog.at_level(logging.INFO, "cruise_planner"):
            processing.run("cruiseplanner:path", PATH | {"ROADS": str(roads)})
        return "Reading the roads" in caplog.messages

    return run


def test_an_algorithm_reads_no_town_that_is_loaded(user, project, grid_town, reads_roads, tmp_path):
    other = shutil.copyfile(grid_town.osm, tmp_path / grid_town.osm.name)
    user.panel.form.roads.choose({"data": str(grid_town.osm)})
    user.wait()
    assert [reads_roads(one) for one in (other, other, grid_town.osm, other)] == [True, False, False, True]
    other.write_bytes(other.read_bytes() + b"\n")
    assert reads_roads(other)
    project.clear()
    assert reads_roads(other)


def test_a_temporary_result_of_the_toolbox_is_copied_in_the_background(
    plugin, project, grid_town, profile, monkeypatch
):
    monkeypatch.setattr("processing.gui.Postprocessing.iface", None)
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("cruiseplanner:path")
    context, feedback, loop = QgsProcessingContext(), QgsProcessingFeedback(), QEventLoop()
    context.setProject(project)
    task = QgsProcessingAlgRunnerTask(algorithm, PATH | {"ROADS": str(grid_town.osm)}, context, feedback)
    task.executed.connect(loop.quit)
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    assert handleAlgorithmResults(algorithm, context, feedback)
    assert not project.layerTreeRoot().children()
    del context  # as the toolbox does
    wait_until(lambda: plan_groups(project))
    [path] = plan_groups(project)
    assert path.is_relative_to(profile)
    assert Path(read_plan(path).settings["roads"]["data"]) == grid_town.osm


def test_a_worker_waits_for_a_busy_main_thread(qgis_app, monkeypatch):
    monkeypatch.setattr(background, "_MOST_WAIT_S", 20)
    right_of_way, has_gone_on = background._RightOfWay(), Event()
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: (right_of_way.give(), has_gone_on.set()))
        assert not has_gone_on.wait(0.05)
        while not has_gone_on.wait(0.01):
            qgis_app.processEvents()
