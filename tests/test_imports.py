"""Declarations load no library, and a plan only those that it uses. docs/development.md gives the rules."""

import os
import subprocess
import sys

import pytest

from tests.grid_town import DEPOT_TEXT, write_town

SELDOM_USED = {"matplotlib", "networkx", "requests", "scipy.interpolate", "scipy.optimize", "scipy.stats"}
LIBRARIES = SELDOM_USED | {"geopandas", "numpy", "pandas", "pyogrio", "pyproj", "scipy", "shapely"}
SCRIPT = """
import os, sys
known = set()
{code}
print(*sys.modules.keys() - known, flush=True)
os._exit(0)
"""
HELP = """
from contextlib import suppress
from cruise_planner.cli import main
for arguments in (["--help"], ["plan", "--help"], ["--version"]):
    with suppress(SystemExit):
        main(arguments)
"""
QGIS_STARTS = """
from qgis.core import QgsApplication
application = QgsApplication([], False)
known = set(sys.modules)  # QGIS's own bindings may load NumPy
import cruise_planner
cruise_planner.classFactory(None).initProcessing()
assert application.processingRegistry().algorithmById("cruiseplanner:plan").parameterDefinition("DEPOT")
"""


@pytest.fixture
def loaded_by(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)

    def run(code):
        script = SCRIPT.format(code=code)
        # A QGIS with no profile leaves its styles in the folder where it runs.
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        modules = set(done.stdout.splitlines()[-1].split())
        assert "cruise_planner.tools.toolbox" in modules
        return modules

    return run


def test_help_loads_no_library(loaded_by):
    assert not loaded_by(HELP) & LIBRARIES


def test_the_plugin_and_its_algorithms_load_no_library(loaded_by):
    pytest.importorskip("qgis.core")
    assert not loaded_by(QGIS_STARTS) & LIBRARIES


def test_a_plan_loads_only_what_it_uses(loaded_by, tmp_path):
    arguments = [
        "plan",
        str(write_town(tmp_path).osm),
        "-o",
        str(tmp_path / "plan.gpkg"),
        "--depot",
        DEPOT_TEXT,
    ]
    arguments += ["--max-km", "2", "--effort", "quick", "--scheme", "demand"]
    assert not loaded_by(f"from cruise_planner.cli import main; assert main({arguments}) == 0") & SELDOM_USED
