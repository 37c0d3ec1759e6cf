from dataclasses import replace

import pytest

from cruise_planner import load_scheme
from cruise_planner.design.schemes.scheme_file import PRESETS
from cruise_planner.qgis_plugin.panel.form.scheme_editor import SchemeEditor
from cruise_planner.qgis_plugin.panel.form.scheme_library import known_schemes


@pytest.mark.parametrize("name", PRESETS)
def test_the_editor_gives_back_a_preset_unchanged(name):
    assert SchemeEditor(load_scheme(name), (), ["unlisted"], None).read() == load_scheme(name)


def test_editing_a_preset_saves_a_copy_that_takes_its_place_in_every_project(user, project):
    user.press(user.form.schemes.edit)
    editor = user.dialog
    editor.name.setText("O'Brien/医院")
    editor.turns["u_turn_m"].setValue(-900)
    editor.categories["hospital"].setValue(40)
    user.press(editor.add_band)
    user.confirm()
    assert user.form.schemes.ticked() == ["arterial", "demand", "riders", "O'Brien/医院"]
    project.clear()
    user.tick_only("O'Brien/医院")
    (scheme,) = user.form.values()["schemes"]
    assert (scheme["turns"]["u_turn_m"], scheme["categories"]) == (-900, {"hospital": 40})
    assert scheme["places"]["bands_m"] == (30, 100, 200, 300)


def test_the_editor_stays_open_on_a_taken_name_or_rising_buffers(user):
    user.press(user.form.schemes.duplicate)
    user.dialog.name.setText("Demand")
    user.confirm()
    assert "already a scheme" in user.dialog.alert.text()
    user.dialog.name.setText("mine")
    user.dialog.bands.cellWidget(2, 1).setValue(5)
    user.confirm()
    assert "no more value" in user.dialog.alert.text()


def test_an_exported_scheme_imports_beside_the_original_and_can_be_deleted(user, tmp_path):
    section = user.form.schemes
    user.press(section.export)
    user.name_file(tmp_path / "shared")
    user.press(section.import_)
    user.name_file(tmp_path / "shared.toml")
    assert known_schemes()[0]["express 2"] == replace(load_scheme("express"), name="express 2")
    user.press(section.delete)
    user.press(next(button for button in user.dialog.buttons() if button.text() == "Delete"))
    assert set(known_schemes()[0]) == set(PRESETS)
    assert not section.delete.isEnabled()


def test_a_faulty_scheme_file_is_explained_beside_the_list(user, tmp_path):
    (tmp_path / "bad.toml").write_text("[roads]\narterail = 1\n")
    user.press(user.form.schemes.import_)
    user.name_file(tmp_path / "bad.toml")
    assert "Did you mean roads.arterial" in user.form.schemes.alert.text()


def test_the_published_method_brings_its_own_presets_and_defaults(user):
    learning = user.form.search.learning
    learning["max_steps"].setValue(77)
    user.choose(user.form.schemes.method, "Published")
    assert user.form.schemes.ticked() == ["paper-1", "paper-2", "paper-3"]
    assert (learning["r2_threshold"].value(), learning["max_steps"].value()) == (0.95, 77)
    assert user.form.values()["learning"] == {"max_steps": 77}


def test_the_published_method_plans_without_a_budget(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.choose(user.form.schemes.method, "Published")
    user.form.depot.budget.length.setValue(0)
    run = user.plan()
    assert (run.routes[0]["method"], run.plan.settings["max_km"]) == ("paper", None)
    assert user.run_titles() == ["Run 1"]
