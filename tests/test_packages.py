import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from cruise_planner.errors import MissingPackageError
from cruise_planner.packages import install_advice, require


@pytest.fixture
def inside_qgis(monkeypatch, tmp_path):
    pytest.importorskip("qgis.core")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "exec_prefix", str(tmp_path))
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
    advice = install_advice("socks")
    assert hint in advice
    assert advice.endswith("-m pip install --user PySocks")
    assert "qgis-bin" not in advice


@pytest.mark.usefixtures("inside_qgis")
def test_a_package_that_qgis_should_bring_never_comes_from_pip(monkeypatch):
    for platform, hint in (("win32", "python3-scipy"), ("darwin", "qgis.org"), ("linux", "python3-scipy")):
        monkeypatch.setattr(sys, "platform", platform)
        assert hint in install_advice("scipy", is_stock=True)


@pytest.mark.usefixtures("inside_qgis")
def test_advice_on_macos_names_the_python_in_the_bundle(monkeypatch, tmp_path):
    (tmp_path / "python").touch()
    monkeypatch.setattr(sys, "platform", "darwin")
    assert f"{tmp_path / 'python'} -m pip" in install_advice("socks")


def test_advice_under_conda_uses_condas_name_and_keeps_what_is_installed(monkeypatch, tmp_path):
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert install_advice("socks").endswith(f"--freeze-installed -c conda-forge -p {tmp_path} pysocks")


def test_advice_outside_qgis_names_the_running_python(monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, "qgis.core", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    assert install_advice("socks").endswith("'/my tools/python' -m pip install PySocks")


def test_all_that_loads_before_the_version_check_suits_python_3_9(pytestconfig):
    pytest.importorskip("qgis.core")
    script = (
        "import sys, cruise_planner.qgis_plugin.plugin\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('cruise_planner'): print(module.__file__)"
    )
    command = [sys.executable, "-c", script]
    files = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)
    assert "stock_packages" in files.stdout
    for file in files.stdout.splitlines():
        source = Path(file).read_text(encoding="utf-8")
        tree = ast.parse(source, feature_version=(3, 9))
        hints = [getattr(node, key, None) for node in ast.walk(tree) for key in ("annotation", "returns")]
        if any("|" in ast.unparse(hint) for hint in hints if hint):
            assert "from __future__ import annotations" in source, file
        imports = [ast.unparse(node).split()[1] for node in tree.body if "Import" in type(node).__name__]
        allowed = sys.stdlib_module_names - {"tomllib"} | {"cruise_planner", "qgis"}
        assert {name.partition(".")[0] for name in imports} <= allowed, file
