"""The forms of the other tools start from the panel, and their results outlive QGIS's temporary files."""

import shutil
from pathlib import Path

import processing
import pytest
from processing.gui.AlgorithmDialog import AlgorithmDialog
from qgis.core import QgsApplication
from qgis.PyQt import sip

from cruise_planner import read_plan
from cruise_planner.qgis_plugin.panel.results.runs import plan_groups
from tests.grid_town import DEPOT_TEXT, junction, spot, write_extras


@pytest.fixture(scope="module")
def extras(tmp_path_factory):
    return write_extras(tmp_path_factory.mktemp("extras"))


@pytest.fixture
def untouched_form(qgis_processing, qgis_iface, monkeypatch):
    """What a real form holds as it opens, with what must still be typed."""
    for module in ("Postprocessing", "ParametersPanel"):  # they do without the desktop
        monkeypatch.setattr(f"processing.gui.{module}.iface", None)

    def values(name, **typed):
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"cruiseplanner:{name}")
        assert algorithm.createCustomParametersWidget(qgis_iface.mainWindow()) is None
        dialog = AlgorithmDialog(algorithm, parent=qgis_iface.mainWindow())
        dialog.setParameters(typed)
        given = dialog.createProcessingParameters()
        sip.delete(dialog)  # before its algorithm
        return given

    return values


def test_pickups_and_path_start_from_the_panels_roads_bus_depot_and_closures(
    user, grid_town, extras, untouched_form
):
    depot, closed = [float(part) for part in DEPOT_TEXT.split(",")], list(junction(3, 2.5))
    given = {"roads": {"data": str(grid_town.osm)}, "depot": depot, "edits": {"closed": [closed]}}
    user.form.show_values(user.form.values() | given | {"edit_list": [{"kind": "closed", "at": closed}]})
    user.form.depot.vehicle.set_value("minibus")
    user.wait()
    for name, point, typed in (
        ("pickups", "depot", {"BOOKINGS": str(extras.bookings), "SEATS": 4}),
        ("path", "start", {"TO": f"{spot(2, 2.5)} [EPSG:4326]"}),
    ):
        made = read_plan(processing.run(f"cruiseplanner:{name}", untouched_form(name, **typed))["OUTPUT"])
        assert made.settings[point] == pytest.approx(depot, abs=1e-6)
        assert (made.settings["edits"]["closed"], made.settings["vehicle"]["length_m"]) == ([closed], 7.5)


def test_refuel_starts_from_the_chosen_route_and_has_its_streets(run, extras, untouched_form):
    typed = {"STATIONS": str(extras.stations), "TANK_SIZE": 20, "USE_PER_KM": 1, "MAX_DISTANCE_M": 900}
    made = read_plan(processing.run("cruiseplanner:refuel", untouched_form("refuel", **typed))["OUTPUT"])
    assert made.routes["length_m"].item() == pytest.approx(run.plan.routes["length_m"][0], abs=1)
    assert len(made.layers["backdrop"]) == len(read_plan(run.path).layers["backdrop"]) > 0


@pytest.mark.usefixtures("untouched_form")
def test_a_temporary_result_is_whole_when_the_project_is_opened_again(
    user, project, grid_town, extras, tmp_path
):
    project.write(str(tmp_path / "day.qgz"))
    given = {"ROADS": str(grid_town.osm), "BOOKINGS": str(extras.bookings), "DEPOT": DEPOT_TEXT, "SEATS": 4}
    results = processing.runAndLoadResults("cruiseplanner:pickups", given | {"OUTPUT": "TEMPORARY_OUTPUT"})
    user.wait()
    project.write()
    project.clear()
    shutil.rmtree(Path(results["OUTPUT"]).parent)  # as QGIS does on closing
    project.read(str(tmp_path / "day.qgz"))
    user.wait()
    [(path, group)] = plan_groups(project).items()
    whole = {node.name() for node in group.findLayers() if node.layer().featureCount() > 0}
    assert whole == {"Depot", "Calls", "Bookings", "Tour 1", "Tour 2", "Streets and turns", "Streets"}
    assert read_plan(path).settings["bookings"]["data"] == str(extras.bookings)
    assert not user.message
