import shutil
from dataclasses import replace

import pytest

from cruise_planner import PlanRequest, plan, read_plan, write_plan
from cruise_planner.outputs.geopackage.record import from_record
from cruise_planner.outputs.geopackage.tables import STYLES, connect, count_rows
from cruise_planner.qgis_plugin.panel.project_store import KEY, SCOPE
from cruise_planner.qgis_plugin.panel.results.runs import nodes_in, plan_groups, remove_group
from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project
from tests.grid_town import junction
from tests.qgis_plugin.panel.user import column, wait_until


def test_selecting_a_route_highlights_it_and_the_places_it_reaches(user, run):
    assert not user.panel.overlay.marks("highlight")
    user.select_route(0)
    places, _, line, stops, _ = user.panel.overlay.marks("highlight")
    assert line.geometry.length() == pytest.approx(run.routes[0]["geometry"].length)
    assert len(places.geometry.asMultiPoint()) == run.routes[0]["pois_walk"] > 0
    assert len(stops.geometry.asMultiPoint()) == len(run.plan.layers["stops"]) > 0


def test_the_details_show_the_score_the_curve_and_the_notes(user, run):
    details, route = user.compare.details, run.routes[0]
    at = column(details.score, 0).index("Score")
    assert column(details.score, 1)[at] == f"{route['score']:.3f}"
    assert column(details.score, 2)[at] == f"{route['learned_score']:.3f}"
    assert sum(map(float, column(details.score, 1)[:at])) == pytest.approx(route["score"], abs=0.003)
    curve = run.plan.layers["convergence"].dropna()
    assert [r2 for _, r2 in details.chart.curve] == list(curve["r2"])
    assert details.chart.threshold == curve["threshold"].iloc[0]
    assert not details.chart.grab().isNull()
    assert run.plan.notes[0] in details.notes.toPlainText()


def test_the_turn_list_holds_every_turn_and_zooms_to_a_row(user, run):
    turns, route = user.compare.details.lists.table, run.routes[0]
    assert column(turns, 1).count("Turn left") == route["left_turns"]
    assert sum(int(text[:-2].replace(",", "")) for text in column(turns, 2)) == pytest.approx(
        route["length_m"], abs=10
    )
    whole = user.canvas.extent()
    turns.selectRow(0)
    (step,) = user.panel.overlay.marks("step")
    assert user.canvas.extent() != whole
    assert user.canvas.extent().contains(user.panel.overlay.on_map(step.geometry, step.crs).boundingBox())


def test_the_reward_and_q_value_maps_are_shown_one_at_a_time(user, run, project):
    def visible():
        group = plan_groups(project)[run.path]
        return [
            role for role in user.compare.switches if any(node.isVisible() for node in nodes_in(group, role))
        ]

    assert visible() == []
    user.compare.details.setCurrentWidget(user.compare.details.learning)
    user.press(user.compare.switches["reward"])
    assert visible() == ["reward"]
    user.press(user.compare.switches["q_value"])
    user.press(user.compare.switches["learned_routes"])
    assert visible() == ["q_value", "learned_routes"]


def test_removing_a_run_takes_its_layers_and_leaves_its_file(user, run, project):
    user.select_route(0)
    user.press(user.panel.runs.remove)
    assert not user.run_titles()
    assert not any(run.path.name in layer.source() for layer in project.mapLayers().values())
    assert not user.panel.overlay.marks("highlight")
    assert run.path.exists()


def test_the_list_of_runs_follows_the_layer_tree(user, run, project):
    plan_groups(project)[run.path].setName("<b>Mine")
    user.wait()
    assert user.run_titles() == ["<b>Mine"]
    remove_group(project, plan_groups(project)[run.path])
    user.wait()
    assert not user.run_titles()
    add_plan_to_project(run.path, project)  # as Processing does
    user.wait()
    assert user.run_titles() == [run.path.stem]


def test_an_export_holds_the_routes_and_their_styles(user, run, tmp_path):
    user.pick(user.panel.runs.export.menu(), "GeoPackage")
    user.name_file(tmp_path / "方案")
    assert read_plan(tmp_path / "方案.gpkg").routes.geometry[0].equals(run.routes[0]["geometry"])
    with connect(tmp_path / "方案.gpkg") as database:
        assert count_rows(database, STYLES) > 0


def test_settings_edits_and_runs_survive_moving_and_reopening_the_project(user, project, grid_town, tmp_path):
    (old := tmp_path / "old").mkdir()
    project.write(str(old / "town.qgz"))
    user.open_roads(shutil.copy(grid_town.osm, old))
    user.set_up_quick_plan()
    user.pick(user.map_menu(junction(2.5, 3)), "Close")
    line = user.plan().routes[0]["geometry"]
    project.write()
    project.clear()
    user.wait()
    new = old.rename(tmp_path / "new")

    assert project.read(str(new / "town.qgz"))
    user.wait()
    assert not project.isDirty()
    assert user.run_titles() == ["Run 1: 3.0 km"]
    assert user.compare.run.path.parent == new / "town_plans"
    assert user.form.edits.list.item(0).text() == "Closed: 3. Straße"
    assert user.plan().routes[0]["geometry"].equals(line)


def test_a_saved_plan_opens_in_an_empty_project_and_repeats(user, grid_town, project):
    run = user.plan_grid_town(grid_town)
    project.clear()
    user.panel.tabs.setCurrentWidget(user.compare)
    user.press(user.panel.runs.open)
    user.name_file(run.path)
    again = user.plan()
    assert again.path != run.path
    assert again.plan.settings == run.plan.settings
    assert again.routes[0]["geometry"].equals(run.routes[0]["geometry"])


@pytest.mark.watched
def test_the_panel_plans_as_the_python_api_does(user, grid_town):
    run = user.plan_grid_town(grid_town)
    request = from_record(read_plan(run.path).settings, PlanRequest)
    assert plan(request).routes.geometry[0].equals(run.routes[0]["geometry"])


def test_a_setting_that_the_panel_lacks_is_not_dropped_in_silence(user, run, tmp_path, monkeypatch):
    others = {key: value for key, value in user.form.search.values().items() if key != "seed"}
    monkeypatch.setattr(user.form.search, "values", lambda: others)
    saved = read_plan(run.path)
    write_plan(replace(saved, settings={**saved.settings, "seed": 7}), tmp_path / "other.gpkg")
    user.press(user.panel.runs.open)
    user.name_file(tmp_path / "other.gpkg")
    user.press(user.panel.runs.reuse)
    assert user.message.endswith("leaves them out: seed.")


def test_a_file_that_is_no_plan_is_refused(user, grid_town):
    user.panel.tabs.setCurrentWidget(user.compare)
    user.press(user.panel.runs.open)
    user.name_file(grid_town.package)
    assert "holds no plan" in user.message


def test_settings_of_a_later_format_are_refused_and_left_whole(user, project, tmp_path):
    later = '{"format_version": 99, "values": {}}'
    project.writeEntry(SCOPE, KEY, later)
    project.write(str(tmp_path / "later.qgs"))
    project.read(str(tmp_path / "later.qgs"))
    user.wait()
    assert "format version 99" in user.message
    project.write()
    assert project.readEntry(SCOPE, KEY)[0] == later


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_runs_layers_come_one_at_a_time_and_closing_the_project_stops_them(user, run, project, is_closed):
    whole = len(plan_groups(project)[run.path].findLayers())
    project.clear()
    user.panel.runs.add(run)
    wait_until(project.count)
    assert project.count() < whole
    if is_closed:
        project.clear()
    user.wait()
    assert project.count() == (0 if is_closed else whole)
