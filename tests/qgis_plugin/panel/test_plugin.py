import importlib
import logging
import sys
import zipfile
from itertools import pairwise

import pytest
from qgis import processing, utils
from qgis.core import Qgis
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QDialog, QToolButton

from cruise_planner import classFactory
from cruise_planner.errors import MissingPackageError
from cruise_planner.packages import install_advice, require
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin import installer, stock_packages
from tests.qgis_plugin.panel.user import flush, wait_until


def test_processing_starts_without_a_desktop(qgis_app):
    plugin = classFactory(None)
    plugin.initProcessing()
    assert qgis_app.processingRegistry().algorithmById("cruiseplanner:plan") is not None
    plugin.unload()
    assert qgis_app.processingRegistry().providerById("cruiseplanner") is None


def test_stages_and_failures_reach_the_qgis_log_masked_until_the_plugin_is_unloaded(qgis_app):
    heard = []

    def hear(text, tag, level):
        heard.append((text, tag, level))

    qgis_app.messageLog().messageReceived.connect(hear)
    plugin = classFactory(None)
    Progress().part(0, 1, "Reading 100% of it").part(0, 1)
    logging.getLogger("cruise_planner.x").error("Failed", exc_info=ValueError("password=hunter2"))
    plugin.unload()
    Progress().part(0, 1, "Unheard")
    qgis_app.messageLog().messageReceived.disconnect(hear)
    assert set(heard) == {
        ("Reading 100% of it", "Cruise Planner", Qgis.MessageLevel.Info),
        ("Failed\nValueError: password=***", "Cruise Planner", Qgis.MessageLevel.Critical),
    }


def test_a_missing_stock_package_gives_one_message_and_no_failed_load(qgis_iface, monkeypatch):
    monkeypatch.setattr(stock_packages, "minimum_versions", lambda: {"numpy": "1", "not-installed": "1"})
    qgis_iface.messageBar().clear_messages()
    plugin = classFactory(qgis_iface)
    plugin.initGui()
    plugin.action.trigger()
    (message,) = qgis_iface.messageBar().get_messages(Qgis.MessageLevel.Warning)
    assert "missing: not-installed." in message
    assert plugin.panel is None
    plugin.unload()


@pytest.mark.parametrize(
    ("platform", "remedy"), [("linux", "conda create"), ("darwin", "qgis.org"), ("win32", "qgis.org")]
)
def test_old_packages_are_named_and_never_to_be_upgraded_in_place(monkeypatch, tmp_path, platform, remedy):
    """As on Debian 12, which has no pyogrio to install."""
    for name, version in {"shapely": "1.8.5", "geopandas": "0.12.2", "scipy": "1.10.1"}.items():
        monkeypatch.setattr(importlib.import_module(name), "__version__", version)
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "platform", platform)
    message = stock_packages.stock_problem()
    for text in ("shapely 1.8.5 (needs 2.", "geopandas 0.12.2", "scipy 1.10.1", "pyogrio (missing)", remedy):
        assert text in message
    assert "pip" not in message
    assert "python3-" not in message


def test_a_package_that_fails_to_load_is_named(monkeypatch, tmp_path):
    (tmp_path / "misbuilt.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(stock_packages, "minimum_versions", lambda: {"misbuilt": "1"})
    assert "misbuilt (does not load)" in stock_packages.stock_problem()


def test_an_old_python_is_named(monkeypatch, pytestconfig):
    declared = 'requires-python = ">={}.{}"'.format(*stock_packages.OLDEST_PYTHON)
    assert declared in (pytestconfig.rootpath / "pyproject.toml").read_text(encoding="utf-8")
    monkeypatch.setattr(sys, "version_info", (3, 9, 5))
    assert "Python 3.11 or later, and this QGIS has 3.9." in stock_packages.stock_problem()


def test_the_panel_fits_a_small_screen(user):
    size = user.panel.minimumSizeHint()
    assert size.width() <= 420
    assert size.height() <= 500


def test_every_control_of_the_form_has_a_tooltip_and_tab_runs_down_it(user):
    kinds = (QAbstractButton, QComboBox, QAbstractSpinBox)
    widget, controls = (
        user.form.roads.findChild(QToolButton, options=Qt.FindChildOption.FindDirectChildrenOnly),
        [],
    )
    while widget not in controls:
        if user.form.isAncestorOf(widget) and isinstance(widget, kinds) and widget.isVisible():
            is_reached = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            controls += [widget] if is_reached else []
        widget = widget.nextInFocusChain()
    assert len(controls) > 15
    assert [control for control in controls if not control.toolTip()] == []
    rows = [control.mapTo(user.form, control.rect().center()).y() for control in controls]
    assert [(before, after) for before, after in pairwise(rows) if after < before - 8] == []


@pytest.fixture
def offered(user, tmp_path, profile, monkeypatch):
    """The offer to install a package that wants a newer NumPy. Pip sees only a local folder."""
    wheels = tmp_path / "wheels"
    wheels.mkdir()
    for name, version, needs in (("busdemo", "1.0", "Requires-Dist: numpy>=99\n"), ("numpy", "99.0", "")):
        with zipfile.ZipFile(wheels / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            info = f"{name}-{version}.dist-info"
            wheel.writestr(f"{name}/__init__.py", "ANSWER = 42\n")
            wheel.writestr(
                f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}"
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheels))
    monkeypatch.setitem(installer.REQUIREMENTS, "busdemo", ("busdemo",))
    monkeypatch.syspath_prepend(profile / "python")
    with pytest.raises(MissingPackageError) as raised:
        require("busdemo", "a test")
    user.panel.runner.failed.emit(raised.value)
    yield wheels
    sys.modules.pop("busdemo", None)


def test_a_package_is_installed_only_on_consent_and_brings_no_numpy(user, offered, profile):
    assert "busdemo" in user.message
    assert not (profile / "python").exists()
    user.press_in_message("Install")
    wait_until(lambda: "Installing" not in user.message)
    assert user.message == "busdemo is installed."
    assert importlib.import_module("busdemo").ANSWER == 42
    assert not list((profile / "python").glob("numpy*"))


def test_a_failed_install_shows_the_command(user, offered):
    next(offered.glob("busdemo*")).unlink()
    user.press_in_message("Install")
    wait_until(lambda: "Installing" not in user.message)
    assert user.message == f"busdemo could not be installed from here. {install_advice('busdemo')}"


def test_the_menu_opens_each_tool_and_unloading_takes_entries_and_forms(plugin, qgis_iface, monkeypatch):
    opened = {}
    monkeypatch.setitem(utils.plugins, "processing", None)  # the forms need the desktop
    monkeypatch.setattr(
        processing, "createAlgorithmDialog", lambda id_: opened.setdefault(id_, QDialog()), False
    )
    actions = list(plugin.algorithm_actions)
    for action in actions:
        action.trigger()
    assert list(opened) == [
        f"cruiseplanner:{name}"
        for name in ("score", "simulate", "path", "pickups", "refuel", "times", "check")
    ]
    assert all(dialog.isVisible() for dialog in opened.values())
    plugin.unload()
    flush()
    assert not any(dialog.isVisible() for dialog in opened.values())
    assert all(map(sip.isdeleted, actions))
