"""Open a plan in desktop QGIS, in a profile of its own that has this checkout's plugin."""

import argparse
import shutil
import subprocess
import zipfile
from pathlib import Path

from package import write_zip

SETTINGS = """[PythonPlugins]
cruise_planner=true

[qgis]
checkVersion=false

[core]
httpsfeedqgisorg\\disabled=true
NewsFeed\\httpsfeedqgisorg\\disabled=true

[fonts]
downloadMissingFonts=false

[plugins]
automatically-check-for-updates=false
"""

ON_START = """
from qgis.core import QgsProject
from qgis.PyQt.QtCore import QTimer
from qgis.utils import iface
from cruise_planner.qgis_plugin.plan_layers import ROLE, add_plan_to_project

def show_plan():
    group = add_plan_to_project({plan!r}, QgsProject.instance())
    routes = [node.layer() for node in group.findLayers() if node.layer().customProperty(ROLE) == "routes"]
    extent = routes[0].extent()
    for layer in routes:
        extent.combineExtentWith(layer.extent())
    extent.scale(1.25)
    QgsProject.instance().setCrs(routes[0].crs())
    QTimer.singleShot(500, lambda: iface.mapCanvas().zoomToFeatureExtent(extent))

show_plan()
"""


def make_profile(folder: Path) -> None:
    """`folder` is for QGIS's --profiles-path. QGIS is set to ask the internet for nothing on starting."""
    profile = folder / "profiles" / "default"
    plugins = profile / "python" / "plugins"
    shutil.rmtree(plugins / "cruise_planner", ignore_errors=True)
    with zipfile.ZipFile(write_zip(folder)) as archive:
        archive.extractall(plugins)
    settings = profile / "QGIS" / "QGIS3.ini"
    if not settings.exists():
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(SETTINGS, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path)
    parser.add_argument("profiles", type=Path)
    arguments = parser.parse_args()
    profiles = arguments.profiles.resolve()
    make_profile(profiles)
    script = profiles / "on_start.py"
    script.write_text(ON_START.format(plan=str(arguments.plan.resolve())), encoding="utf-8")
    # Started elsewhere, so that Python finds the installed plugin and not the checkout.
    command = ["qgis", "--noversioncheck", "--profiles-path", profiles, "--code", script]
    raise SystemExit(subprocess.run(command, cwd=profiles, check=False).returncode)
