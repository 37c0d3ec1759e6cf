from dataclasses import replace

import pytest
import shapely
from qgis.core import Qgis

from cruise_planner import read_plan
from cruise_planner.qgis_plugin.panel import planning
from cruise_planner.qgis_plugin.panel.results.compare import SO_FAR_MARKS
from cruise_planner.qgis_plugin.panel.results.runs import nodes_in, plan_groups
from tests.grid_town import DEPOT, junction
from tests.qgis_plugin.panel.user import column, figure, wait_until


@pytest.mark.watched
def test_three_clicks_give_four_compared_routes_on_the_sample_town(user, project):
    user.form.search.rows["effort"].set_value("quick")
    user.press(user.form.roads.sample)
    run = user.plan()

    routes, figures = read_plan(run.path).routes, user.compare.details.comparison
    assert user.compare.isVisible()
    assert list(routes["scheme"]) == ["express", "arterial", "demand", "riders"]
    for at, route in enumerate(routes.itertuples(), 1):
        shown = dict(zip(column(figures, 0), column(figures, at), strict=True))
        assert shown["Length (km)"] == f"{route.length_m / 1000:.2f}"
        assert (
            shown["Schools within a walk"]
            == f"{route.schools_walk} of {route.schools + route.schools_missed}"
        )
        assert shown["Arterial (%)"] == f"{100 * route.arterial_m / route.length_m:.0f}"
    assert len(list(nodes_in(plan_groups(project)[run.path], "routes"))) == routes["same_as"].isna().sum() > 2
    assert not user.panel.overlay.marks(SO_FAR_MARKS)


def test_a_click_snaps_the_depot_and_says_how_far(user, grid_town):
    user.open_roads(grid_town.osm)
    user.click_map((DEPOT[0], DEPOT[1] + 0.0004))
    assert user.form.depot.snap_note.text().startswith("On 0. Straße, 4")
    pin = user.panel.overlay.marks("depot")[-1].geometry.asMultiPoint()[0]
    assert (pin.x(), pin.y()) == pytest.approx(DEPOT, abs=3e-5)


def test_dragging_the_depot_moves_it_and_dragging_elsewhere_pans(user, grid_town):
    user.open_roads(grid_town.osm)
    user.click_map(DEPOT)
    user.drag_map(DEPOT, junction(2.5, 1))
    assert user.form.depot.depot() == pytest.approx(junction(2.5, 1), abs=3e-5)
    centre = user.canvas.center()
    user.drag_map(junction(1, 3), junction(2, 3))
    assert user.form.depot.depot() == pytest.approx(junction(2.5, 1), abs=3e-5)
    assert user.canvas.center().x() < centre.x() - 100


def test_each_missing_setting_is_named_beside_its_field(user, grid_town):
    user.plan()
    assert "Choose the roads" in user.form.roads.alert.text()
    user.open_roads(grid_town.osm)
    assert not user.form.roads.alert.isVisible()
    user.plan()
    assert "place the depot" in user.form.depot.alert.text()
    user.click_map(DEPOT)
    user.tick_only()
    user.plan()
    assert "at least one scheme" in user.form.schemes.alert.text()


def test_too_small_a_budget_is_explained_beside_it(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.form.depot.budget.length.setValue(0.2)
    assert user.plan() is None
    assert "shortest" in user.form.depot.alert.text()


def test_the_driving_side_is_asked_once_where_the_roads_do_not_show_it(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.choose(user.form.depot.side, "As the roads show")
    assert user.plan() is None
    user.press(user.dialog.left)
    user.confirm()
    assert user.compare.run.plan.settings["drive_on"] == "left"
    user.plan()
    assert len(user.run_titles()) == 2


def test_the_budget_follows_the_projects_units(user, project, grid_town):
    user.set_up_grid_town(grid_town)
    project.setDistanceUnits(Qgis.DistanceUnit.Feet)
    assert user.form.depot.budget.length.text() == "1.86 mi"
    user.form.depot.budget.length.setValue(2)
    run = user.plan()
    assert run.plan.settings["max_km"] == pytest.approx(3.218688)
    assert figure(user, "Length (mi)") == [f"{run.routes[0]['length_m'] / 1609.344:.2f}"]


def test_a_vehicle_of_ones_own_reaches_the_plan(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.choose(user.form.depot.vehicle, "Minibus")
    user.press(user.form.depot.edit_vehicle)
    user.dialog.boxes["sharpest_turn_deg"].setValue(100)
    assert user.dialog.read().axle_load_t is None
    user.dialog.boxes["axle_load_t"].setValue(4)
    user.confirm()
    vehicle = user.plan().plan.settings["vehicle"]
    assert (vehicle["length_m"], vehicle["sharpest_turn_deg"], vehicle["axle_load_t"]) == (7.5, 100, 4)
    assert user.form.depot.vehicle.currentText() == "Own size"


def test_a_new_depot_and_budget_reuse_the_network_and_keep_the_earlier_run(user, project, grid_town):
    first = user.plan_grid_town(grid_town)
    network = user.panel.loader.roads.network
    user.pick(user.map_menu(junction(3.5, 4)), "depot")
    user.form.depot.budget.length.setValue(2)
    second = user.plan()
    assert user.run_titles() == ["Run 2: 2.0 km", "Run 1: 3.0 km"]
    groups = plan_groups(project)
    assert (groups[second.path].isVisible(), groups[first.path].isVisible()) == (True, False)
    user.panel.loader.reload()
    user.wait()
    assert user.panel.loader.roads.network is network


def test_a_closed_street_is_left_out_until_the_edit_is_undone(user, grid_town):
    line = user.plan_grid_town(grid_town).routes[0]["geometry"]
    spot = shapely.LineString(line.coords[4:6]).centroid
    user.pick(user.map_menu((spot.x, spot.y)), "Close")
    user.press_in_message("Plan again")
    user.wait()
    assert user.compare.run.routes[0]["geometry"].distance(spot) > 5e-4
    user.pick(user.map_menu((spot.x, spot.y)), "Undo")
    assert user.plan().routes[0]["geometry"].equals(line)


def test_a_banned_turn_is_no_longer_offered(user, grid_town):
    def turns(menu):
        return next(action.menu() for action in menu.actions() if action.text() == "Ban a turn")

    user.open_roads(grid_town.osm)
    menu = user.map_menu(junction(1, 1))
    before = [action.text() for action in turns(menu).actions()]
    user.pick(turns(menu), "Turn left")
    menu = user.map_menu(junction(1, 1))
    assert len(turns(menu).actions()) == len(before) - 1
    assert user.form.edits.list.item(0).text().endswith("(Turn left)")


@pytest.fixture
def endless(user, grid_town, monkeypatch):
    """The real planner waits once it has shown routes, so that the test can act while it is at work."""
    real = planning.PLAN.compute

    def plan_for_ever(request, cache, progress, on_plan, stop):
        def show_and_wait(plan):
            on_plan(plan)
            while not stop.wait(0.01):
                progress.check()

        return real(request, cache, progress, on_plan=show_and_wait, stop=stop)

    monkeypatch.setattr(planning, "PLAN", replace(planning.PLAN, compute=plan_for_ever))

    def start():
        user.set_up_quick_plan()
        user.press(user.panel.run_bar.plan, wait=False)
        wait_until(lambda: user.panel.overlay.marks(SO_FAR_MARKS))

    user.open_roads(grid_town.osm)
    return start


@pytest.mark.parametrize("edits", [False, True])
@pytest.mark.watched
def test_the_routes_so_far_have_figures_and_can_be_kept_or_edited(user, endless, edits):
    endless()
    assert user.compare.isVisible()
    assert user.run_titles() == ["Best so far"]
    assert not user.panel.runs.export.isEnabled()
    so_far = [figure(user, title) for title in ("Length (km)", "Stops", "Buses")]
    user.press(user.panel.editing.button if edits else user.panel.run_bar.keep)
    assert user.run_titles() == ["Run 1: 3.0 km"]
    assert [figure(user, title) for title in ("Length (km)", "Stops", "Buses")] == so_far
    assert not user.panel.overlay.marks(SO_FAR_MARKS)
    assert not user.panel.run_bar.keep.isVisible()
    assert user.panel.editing.page.isVisible() == edits


@pytest.mark.watched
def test_cancel_leaves_no_run_no_file_and_no_preview(user, endless, profile):
    endless()
    user.press(user.panel.run_bar.cancel)
    assert not user.run_titles()
    assert not list(profile.rglob("plan-*"))
    assert not user.panel.overlay.marks(SO_FAR_MARKS)
    assert user.panel.run_bar.plan.isVisible()


@pytest.mark.watched
def test_closing_the_project_during_a_run_leaves_the_new_one_empty(user, endless, project):
    endless()
    project.clear()
    user.wait()
    assert not project.mapLayers()
    assert not user.bands()
    assert user.form.roads.source is None
    assert not project.readEntry("cruise_planner", "settings")[1]


@pytest.mark.watched
def test_unloading_during_a_run_leaves_nothing_behind(user, endless, plugin, qgis_iface, qgis_app):
    endless()
    assert user.bands()
    plugin.unload()
    wait_until(lambda: not qgis_app.taskManager().countActiveTasks())
    assert not user.bands()
    assert user.canvas.mapTool() is None
    assert not user.map_menu(DEPOT).actions()
    assert qgis_app.processingRegistry().providerById("cruiseplanner") is None
    wait_until(lambda: not qgis_iface.mainWindow().findChildren(type(user.panel)), limit_s=10)


def test_closing_the_panel_takes_its_marks_off_the_map(user, grid_town, plugin):
    user.open_roads(grid_town.osm)
    user.click_map(DEPOT)
    user.panel.close()
    assert not user.bands()
    assert not plugin.action.isChecked()
    plugin.action.trigger()
    assert user.bands()
