import json
import shutil
from pathlib import Path

import pytest
from qgis.core import QgsProject

STORED = Path(__file__).parents[2] / "stored" / "project-v1.json"


def test_project_settings_of_format_1_open_and_plan(user, project, tmp_path):
    released = QgsProject()
    released.writeEntry("cruise_planner", "settings", STORED.read_text(encoding="utf-8"))
    released.write(str(tmp_path / "old.qgz"))
    assert project.read(str(tmp_path / "old.qgz"))
    user.wait()
    settings = user.plan().plan.settings
    assert (settings["roads"]["data"], settings["max_km"], settings["effort"]) == ("sample-town", 3, "quick")


def test_project_settings_of_format_2_open_with_their_whole_fleet(user, project, tmp_path):
    stored = QgsProject()
    stored.writeEntry(
        "cruise_planner", "settings", STORED.with_stem("project-v2").read_text(encoding="utf-8")
    )
    stored.write(str(tmp_path / "stored.qgz"))
    assert project.read(str(tmp_path / "stored.qgz"))
    user.wait()
    values = user.form.values()
    assert (values["buses"], values["both_directions"], len(values["schemes"])) == (2, True, 1)
    assert values["service"]["headways"] == "Mon-Fri 06:00-22:00 every 15; Sat 08:00-18:00 every 30"


def test_the_project_in_a_plan_of_format_2_opens_on_its_proposal(tmp_path, qgis_app):
    path, stored = shutil.copy(STORED.with_name("plan-v2.gpkg"), tmp_path), QgsProject()
    assert stored.read(f"geopackage:{path}?projectName=Cruise Planner")
    assert stored.title() == "Market loop"
    assert all(layer.isValid() for layer in stored.mapLayers().values())
    proposal = stored.layerTreeRoot().findGroup("Proposal: Market loop").findLayers()
    assert {node.name(): node.layer().featureCount() for node in proposal}["Market loop"] == 1


@pytest.mark.parametrize(
    "change",
    [
        {"vehicle": {"doors": 3}},
        {"edit_list": [{"kind": "closed", "at": [-40, 35], "doors": 3}]},
        {"schemes": [{"format_version": 1, "name": "own", "doors": 3}]},
    ],
)
def test_an_unknown_stored_setting_is_named(user, project, tmp_path, change):
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    stored["values"] |= change
    other = QgsProject()
    other.writeEntry("cruise_planner", "settings", json.dumps(stored))
    other.write(str(tmp_path / "other.qgz"))
    assert project.read(str(tmp_path / "other.qgz"))
    assert "doors" in user.message
