import configparser
import json
import os
import subprocess
import sys
import zipfile

import pytest

import cruise_planner
from tests.grid_town import DEPOT_TEXT, write_town

# Python takes a None in sys.modules for a package that is not installed.
HIDE = "import sys; sys.modules.update(dict.fromkeys({names!r}))"


@pytest.fixture(scope="module")
def plugin_zip(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, pytestconfig.rootpath / "scripts/package.py", folder], check=True)
    return folder / f"cruise_planner-{cruise_planner.__version__}.zip"


@pytest.fixture(scope="module")
def qgis_process(plugin_zip, tmp_path_factory):
    """Runs in a new profile that has the unpacked zip, away from the checkout and without some packages."""
    pytest.importorskip("qgis.core")
    folder = tmp_path_factory.mktemp("qgis")
    profile = folder / "profiles" / "default"
    with zipfile.ZipFile(plugin_zip) as archive:
        archive.extractall(profile / "python" / "plugins")
    (folder / "site").mkdir()
    paths = os.pathsep.join([str(folder / "site"), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"QGIS_CUSTOM_CONFIG_PATH": str(folder), "PYTHONPATH": paths}

    def run(*arguments, without=("osmium", "osmnx")):
        (folder / "site" / "sitecustomize.py").write_text(HIDE.format(names=without))
        command = ["qgis_process", *map(str, arguments)]
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=180
        )

    assert run("plugins", "enable", "cruise_planner").returncode == 0
    return run


def test_the_zip_is_one_folder_with_all_that_qgis_wants(plugin_zip):
    with zipfile.ZipFile(plugin_zip) as archive:
        names = set(archive.namelist())
        metadata = configparser.ConfigParser()
        metadata.read_string(archive.read("cruise_planner/metadata.txt").decode())
    assert {name.split("/")[0] for name in names} == {"cruise_planner"}
    wanted = ("LICENSE", "pyproject.toml", metadata["general"]["icon"], "design/schemes/presets/demand.toml")
    assert names >= {f"cruise_planner/{name}" for name in wanted}
    assert not [name for name in names if name.endswith(".pyc")]
    assert metadata["general"]["version"] == cruise_planner.__version__


def test_the_zip_plans_in_qgis_process_with_stock_packages_only(qgis_process, tmp_path):
    town = write_town(tmp_path)
    plan = ("run", "cruiseplanner:plan", "--json", "--", f"DEPOT={DEPOT_TEXT}", "MAX_KM=3", "EFFORT=quick")
    for name, sources in {
        "osm": [f"ROADS={town.osm}"],
        "layers": [
            f"ROADS={town.package}|layername=roads",
            f"POIS={town.csv}",
            "SCHEMES=demand",
            "SCHEMES=reach",
        ],
    }.items():
        done = qgis_process(*plan, *sources, f"OUTPUT={name}.gpkg")
        assert done.returncode == 0, done.stderr
        routes = cruise_planner.read_plan(json.loads(done.stdout)["results"]["OUTPUT"]).routes
        assert list(routes["closed"]) == [True] * (4 if name == "osm" else 2)
    refused = qgis_process(*plan, f"ROADS={town.osm}", "OUTPUT=none.gpkg", without=("scipy",))
    assert refused.returncode != 0
    assert "missing: scipy" in refused.stderr + refused.stdout
    assert "Traceback" not in refused.stderr + refused.stdout


def test_the_plugin_loads_without_a_stock_package(qgis_process):
    listed = qgis_process("plugins", without=("geopandas", "scipy"))
    assert "* cruise_planner" in listed.stdout
    assert "Traceback" not in listed.stderr


def test_importing_the_package_loads_no_library_and_its_names_need_no_qgis(pytestconfig):
    script = (
        HIDE.format(names=("qgis", "PyQt5", "PyQt6", "osmium", "osmnx"))
        + "; import cruise_planner; assert 'numpy' not in sys.modules"
        + "; from cruise_planner import *; import cruise_planner.cli.commands"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
