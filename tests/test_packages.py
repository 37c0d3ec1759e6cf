import importlib
import json
import sys

import pytest

from cruise_planner.errors import MissingPackageError
from cruise_planner.packages import install_advice, require


@pytest.fixture
def inside_qgis(monkeypatch, tmp_path):
    importlib.import_module("qgis.core")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "qgis-bin"))


def test_an_installed_package_is_returned():
    assert require("json", "reading") is json


def test_a_missing_package_is_named_with_its_purpose_and_a_command():
    with pytest.raises(
        MissingPackageError, match=r"absent is not installed.*for juggling.*install"
    ) as failure:
        require("absent.part", "juggling")
    assert failure.value.package == "absent"


def test_a_package_that_fails_to_load_says_why(tmp_path, monkeypatch):
    (tmp_path / "halfway.py").write_text("import absent")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(MissingPackageError, match=r"halfway does not load.*absent"):
        require("halfway", "juggling")


@pytest.mark.usefixtures("inside_qgis")
@pytest.mark.parametrize(
    ("platform", "hint"), [("win32", "OSGeo4W"), ("darwin", "python3"), ("linux", "python3")]
)
def test_advice_in_qgis_never_runs_qgis_as_python_or_touches_its_packages(monkeypatch, platform, hint):
    monkeypatch.setattr(sys, "platform", platform)
    advice = install_advice("osmnx")
    assert hint in advice
    assert advice.endswith("-m pip install --no-deps --user osmnx")
    assert "qgis-bin" not in advice


@pytest.mark.usefixtures("inside_qgis")
def test_advice_on_macos_names_the_python_in_the_bundle(monkeypatch, tmp_path):
    (tmp_path / "python").touch()
    monkeypatch.setattr(sys, "platform", "darwin")
    assert f"{tmp_path / 'python'} -m pip" in install_advice("osmium")


def test_advice_under_conda_uses_condas_name_and_keeps_what_is_installed(monkeypatch, tmp_path):
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert install_advice("osmium").endswith(f"--freeze-installed -c conda-forge -p {tmp_path} pyosmium")


def test_advice_outside_qgis_names_the_running_python(monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, "qgis.core", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    assert install_advice("osmnx").endswith("'/my tools/python' -m pip install osmnx")
