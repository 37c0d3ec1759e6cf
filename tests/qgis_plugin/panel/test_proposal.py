"""The Refine tab, and what it adds to the comparison."""

import geopandas as gpd
import pytest
import shapely
from qgis.core import Qgis
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest

from cruise_planner.qgis_plugin.panel.form.rows import parse_list
from tests import grid_town as town
from tests.grid_town import junction
from tests.qgis_plugin.panel.user import LEFT, add_layer, column, figure, saved_layer

NEAR = 1e-4  # in degrees: two pixels or so


@pytest.fixture
def form(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.panel.tabs.setCurrentWidget(user.form.refine)
    return user.form


@pytest.fixture
def lines(tmp_path):
    return town.write_extras(tmp_path).lines


@pytest.mark.watched
def test_pins_are_placed_dragged_ordered_and_removed_and_the_line_keeps_to_them(user, form):
    trip = form.trip
    user.press(trip.pin)
    for spot in ((1.5, 1), (2.5, 3), (0, 3.5)):
        user.click_map(junction(*spot))
    user.drag_map(junction(1.5, 1), junction(3.5, 1))
    user.pick(user.map_menu(junction(0, 3.5)), "Remove this point")
    trip.list.setCurrentRow(1)
    user.press(trip.earlier)
    user.press(trip.in_order)
    user.press(trip.pick_end)
    user.click_map(junction(4, 3.5))
    titles = [trip.list.item(at).text() for at in range(trip.list.count())]
    assert titles == ["1: 3. Straße", "2: 1. Straße", "Terminal: 大街 4"]
    assert user.panel.tabs.tabText(1) == "Refine (2)"

    run = user.plan()
    line, pins = run.routes[0]["geometry"], shapely.points([junction(2.5, 3), junction(3.5, 1)])
    assert run.plan.settings["via_in_order"]
    assert max(shapely.distance(line, pins)) < NEAR
    assert line.coords[-1] == pytest.approx(junction(4, 3.5), abs=NEAR)
    assert not trip.pick_end.isChecked()
    assert not form.depot.pick.isChecked()


def test_drawn_areas_are_kept_out_of(user, form):
    areas = []
    for x, y in ((2.5, 1), (1.5, 3)):
        corners = [
            junction(x + dx, y + dy) for dx, dy in ((-0.3, -1.2), (0.3, -1.2), (0.3, 0.3), (-0.3, 0.3))
        ]
        areas.append(shapely.Polygon(corners))
        user.press(form.trip.draw)
        for corner in corners:
            user.click_map(corner)
        QTest.mouseClick(user.canvas.viewport(), Qt.MouseButton.RightButton, pos=user.pixel(corners[0]))
        user.wait()
    run = user.plan()
    assert len(gpd.read_file(run.plan.settings["avoid"]["data"])) == 2
    assert not shapely.intersects(run.routes[0]["geometry"], areas).any()


def test_selected_streets_are_avoided_and_their_layer_is_not_drawn_into(user, form, grid_town):
    roads = add_layer(grid_town.package, "roads")
    roads.selectByExpression("name = '4. Straße'")
    user.wait()
    user.choose(form.trip.avoid.list, "roads")
    user.press(form.trip.avoid.selected_only)
    assert not form.trip.draw.isEnabled()
    assert user.plan().routes[0]["geometry"].bounds[3] < junction(0, 3.5)[1]


def test_a_budget_in_buses_shares_its_headway_with_the_timetable(user, form):
    budget = form.depot.budget
    user.choose(budget.kind, "Buses")
    budget.buses.setValue(2)
    budget.headway.setValue(6)
    form.service.boxes["cost_per_hour"].setValue(100)
    route = user.plan().routes[0]
    assert form.service.boxes["headway_min"].value() == 6
    assert user.run_titles() == ["Run 1: fleet of 2"]
    assert (figure(user, "Buses"), figure(user, "Cycle (min)")) == (["2"], ["12.0"])
    assert figure(user, "Cost a year")[0].replace(",", "") == f"{route['cost_year']:.0f}"
    assert figure(user, "Headway (min)") == ["6"]
    assert "Weight within a walk" not in column(user.compare.details.comparison, 0)


def test_periods_are_read_back_as_they_are_typed(form):
    box = form.service.boxes["headways"]
    QTest.keyClicks(box, "weekdays 7-9 ev")
    assert "not a clear period" in form.service.week.text()
    QTest.keyClicks(box, "ery 10")
    assert form.service.week.text() == "Mon–Fri 07:00–09:00 every 10 min\nSat–Sun no buses"
    assert form.values()["service"]["headways"] == "weekdays 7-9 every 10"


def test_each_refusal_stands_beside_its_field_on_its_own_tab(user, form):
    form.service.boxes["end_hour"].setValue(5)
    user.plan()
    assert form.service.alert.isVisible()
    assert "must end after it starts" in form.service.alert.text()
    form.service.boxes["end_hour"].setValue(20)
    user.choose(form.depot.budget.kind, "Run time")
    form.depot.budget.minutes.setValue(5)
    user.pick(user.map_menu(junction(3.5, 4)), "must pass")
    user.plan()
    assert form.depot.alert.isVisible()
    assert "over the budget" in form.depot.alert.text()


@pytest.mark.watched
def test_todays_line_comes_first_and_its_illegal_move_can_be_zoomed_to(user, form, lines):
    user.press(form.demand.today.open)
    user.name_file(lines)
    names = form.demand.today.lines
    assert [names.itemText(at) for at in range(names.count())] == ["ring", "wrong"]
    user.choose(names, "wrong")
    user.press(form.alternatives.opposite)
    form.alternatives.routes.setValue(2)
    run = user.plan()
    labels = [route["label"] for route in run.routes]
    assert labels[:5] == ["wrong (today)", "demand, in all", "demand 1", "demand 2", "demand 1, opposite"]
    assert figure(user, "Places newly served")[:3] == ["", "", f"{run.routes[2]['newly_served']:.0f}"]
    user.press_in_message("List them")
    table = user.compare.details.lists.table
    assert table.isVisible()
    assert column(table, 1)[0] == "2. Straße"
    table.selectRow(0)
    (mark,) = user.panel.overlay.marks("step")
    assert user.canvas.center().distance(user.panel.overlay.on_map(mark.geometry, mark.crs).asPoint()) < 1


def test_a_line_layer_is_scored_without_planning(user, form, lines, tmp_path):
    saved_layer(gpd.read_file(lines).iloc[:1], tmp_path, "mine")
    user.wait()
    user.choose(form.demand.today.list, "mine")
    user.press(form.demand.score)
    (route,) = user.compare.run.routes
    assert (route["label"], route["method"], figure(user, "Illegal moves")) == ("ring", "matched", ["0"])
    user.choose(user.compare.details.lists.kind, "Stops")
    assert user.compare.details.lists.table.rowCount() == route["stops"] > 0


def test_a_file_without_bus_lines_is_named_beside_its_field(user, form):
    user.choose(form.demand.existing[0].list, "town.osm")
    assert "bus" in form.demand.alert.text()
    assert form.demand.alert.isVisible()


@pytest.mark.watched
def test_a_click_on_the_sweep_shows_that_budgets_route(user, form):
    user.press(form.alternatives.sweep)
    QTest.keyClicks(form.alternatives.budgets, "two")
    user.plan()
    assert "as numbers" in form.alternatives.alert.text()
    form.alternatives.budgets.clear()
    QTest.keyClicks(form.alternatives.budgets, "1.5")
    run, details = user.plan(), user.compare.details
    details.setCurrentWidget(details.sweep)
    user.wait()
    chart = details.sweep.chart
    assert not chart.grab().isNull()
    QTest.mouseClick(chart, LEFT, pos=chart.spot(chart.points[0].length, chart.points[0].reach).toPoint())
    shortest = run.rows("sweep", "budget", 1.5).geometry.iloc[0]
    assert user.panel.overlay.marks("sweep")[0].geometry.length() == pytest.approx(shortest.length)
    details.setCurrentIndex(0)
    assert not user.panel.overlay.marks("sweep")


def test_typed_budgets_follow_the_projects_miles(user, form, project):
    project.setDistanceUnits(Qgis.DistanceUnit.Miles)
    user.press(form.alternatives.sweep)
    QTest.keyClicks(form.alternatives.budgets, "2")
    assert form.values()["sweep"] == [pytest.approx(3.218688)]


@pytest.mark.parametrize(
    ("text", "has_comma", "budgets"),
    [
        ("5,10, 12.5", False, [5, 10, 12.5]),
        ("7,5; 10;", False, [7.5, 10]),
        ("7,5, 10", True, [7.5, 10]),
        ("5，10、15", False, [5, 10, 15]),
        ("5,10,15", True, None),
        ("nan", False, None),
    ],
)
def test_budgets_are_read_as_people_type_them(text, has_comma, budgets):
    assert parse_list(text, has_decimal_comma=has_comma) == budgets


@pytest.mark.watched
def test_the_exact_method_shows_its_bound(user, form):
    form.depot.budget.length.setValue(1.2)
    user.choose(form.schemes.method, "Exact")
    route, score = user.plan().routes[0], user.compare.details.score
    at = column(score, 0).index("Upper bound on the score")
    assert column(score, 1)[at] == f"{route['score_bound']:.3f}"


def test_every_setting_comes_back_from_the_project_and_from_the_plan(user, form, lines, project, tmp_path):
    user.pick(user.map_menu(junction(2.5, 1)), "must pass")
    user.pick(user.map_menu(junction(3.5, 3)), "End the line")
    for _, picker in form.demand.pickers:
        picker.choose({"data": str(lines), "layer": "ring"})
    user.choose(form.demand.period, "Peak")
    form.demand.discount.setValue(35)
    user.choose(form.depot.budget.kind, "Run time")
    form.depot.budget.minutes.setValue(9)
    form.alternatives.sweep.setChecked(True)
    QTest.keyClicks(form.alternatives.budgets, "8")
    for key, value in {"layover_share": 12, "commercial_speed_kmh": 14, "days_per_week": 5}.items():
        form.service.boxes[key].setValue(value)
    form.service.boxes["currency"].setText("元")
    run = user.plan()
    assert (run.plan.settings["period"], run.plan.settings["service"]["layover_share"]) == ("peak", 0.12)

    project.write(str(tmp_path / "saved.qgz"))
    project.read(str(tmp_path / "saved.qgz"))
    user.wait()
    assert user.plan().plan.settings == run.plan.settings
    project.clear()
    assert not user.bands()
    user.panel.tabs.setCurrentWidget(user.compare)
    user.press(user.panel.runs.open)
    user.name_file(run.path)
    assert user.plan().plan.settings == run.plan.settings


def test_a_population_grid_heads_the_comparison_with_its_weight(user, form, tmp_path):
    cells = town.poi_layer().iloc[:6]
    cells = gpd.GeoDataFrame(
        {"folk": [1000] * 6}, geometry=shapely.buffer(cells.geometry.array, 2e-4), crs=4326
    )
    saved_layer(cells, tmp_path, "grid")
    user.panel.tabs.setCurrentWidget(form)
    user.pick(form.places.add.menu(), "grid")
    user.press(form.places.options)
    user.choose(user.dialog.weight, "folk")
    user.confirm()
    reached = user.plan().routes[0]["pois_walk"]
    assert figure(user, "Weight within a walk")[0].replace(",", "") == str(1000 * reached) != "0"


def test_a_feed_is_scored_by_its_lines_name_and_is_never_exported_over(user, form, tmp_path):
    def export_feed():
        user.pick(user.panel.runs.export.menu(), "GTFS")
        user.confirm()
        user.dialog.setOption(user.dialog.Option.DontConfirmOverwrite)
        user.name_file(tmp_path / "feed.zip")

    planned = user.plan().routes[0]
    export_feed()
    user.panel.tabs.setCurrentWidget(form.refine)
    user.press(form.demand.today.open)
    user.name_file(tmp_path / "feed.zip")
    user.choose(form.demand.today.lines, "1 Loop via")
    user.press(form.demand.score)
    assert user.compare.run.routes[0]["length_m"] == pytest.approx(planned["length_m"], rel=0.01)
    export_feed()
    assert "is also an input" in user.message
