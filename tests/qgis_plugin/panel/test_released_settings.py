from pathlib import Path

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
