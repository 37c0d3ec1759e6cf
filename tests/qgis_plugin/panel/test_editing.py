"""Shaping routes by hand, with the real map tool and real mouse and key events."""

import geopandas as gpd
import pytest
import shapely
from qgis.core import QgsGeometry, QgsProject
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QColor, QKeySequence, QMouseEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QShortcut

from cruise_planner import Editor, read_plan
from cruise_planner.qgis_plugin.panel.edit.page import WARNING_COLOUR, Mode
from cruise_planner.qgis_plugin.panel.edit.route_tool import PREVIEW_MARKS, ROUTE_MARKS
from cruise_planner.qgis_plugin.panel.results.runs import nodes_in, plan_groups
from tests import grid_town
from tests.grid_town import junction
from tests.qgis_plugin.panel.user import LEFT, NO_KEY, User, add_layer, column, flush, saved_layer

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
RING = [(0.5, 0), (3, 0.5), (2.5, 3), (0, 2.5)]  # round three blocks by three
TOP, ABOVE = junction(1.5, 3), junction(1.5, 4)


class Hand(User):
    def __init__(self, panel, iface):
        super().__init__(panel, iface)
        self.editing, self.page, self.tool = panel.editing, panel.editing.page, panel.editing.tool
        self._save_soon = self.editing.autosave.save_soon
        self._save_soon.setInterval(600_000)

    def timers(self):
        """But for that of saving: edits are saved on `rest`, and when the project closes."""
        timers = {*super().timers(), *self.editing.findChildren(QTimer), *self.tool.findChildren(QTimer)}
        return timers - {self._save_soon}

    def rest(self):
        assert self._save_soon.isActive()
        self._save_soon.timeout.emit()
        self.wait()
        assert not self.editing.autosave.is_behind

    @property
    def line(self):
        return self.editing.session.line

    def passes(self, location):
        point = self.editing.session.editor.area.frame.point(location)
        return self.line.route.line.distance(point) < 5

    def move(self, location, buttons=Qt.MouseButton.NoButton):
        spot = QPointF(self.pixel(location))
        event = QMouseEvent(QEvent.Type.MouseMove, spot, spot, Qt.MouseButton.NoButton, buttons, NO_KEY)
        QCoreApplication.sendEvent(self.canvas.viewport(), event)
        flush()

    def double_click(self, location):
        QTest.mouseDClick(self.canvas.viewport(), LEFT, pos=self.pixel(location))
        self.wait()

    def key(self, key, modifiers=NO_KEY, on=None):
        QTest.keyClick(on or self.canvas, key, modifiers)
        self.wait()

    def draw_ring(self):
        for spot in [*RING, RING[0]]:
            self.click_map(junction(*spot))

    def shown(self, title):
        table = self.page.figures
        at = next(at for at, text in enumerate(column(table, 0)) if text.startswith(title))
        return [table.item(at, one).text() for one in (1, 2, 3)]

    def stop_location(self, number):
        return self.editing.session.editor.area.frame.location(shapely.Point(self.line.stops.xy[number]))

    def type_name(self, name):
        QTest.keyClicks(self.dialog.name, name)
        self.confirm()


@pytest.fixture
def hand(user, qgis_iface, grid_town):
    """Has the town's roads, and no plan."""
    hand = Hand(user.panel, qgis_iface)
    hand.take_grid_town(grid_town)
    return hand


@pytest.fixture
def ring(hand):
    """Has drawn a loop, with a depot and a budget of 3 km."""
    hand.click_map(grid_town.DEPOT)
    hand.panel.tabs.setCurrentWidget(hand.compare)
    hand.press(hand.editing.button)
    hand.draw_ring()
    return hand


def test_a_planned_route_is_edited_and_joins_the_runs(hand, tmp_path):
    hand.click_map(grid_town.DEPOT)
    first = hand.plan()
    hand.canvas.zoomScale(far := 10 * hand.canvas.scale())
    hand.press(hand.editing.button)
    assert hand.canvas.scale() < far / 5
    assert hand.panel.tabs.currentWidget() is hand.page
    assert hand.canvas.mapTool() is hand.tool
    assert hand.shown("Length") == [f"{first.routes[0]['length_m'] / 1000:.2f}", "", ""]
    hand.press(hand.page.done)
    assert hand.run_titles() == ["Run 1: 3.0 km"]  # looking is no edit

    hand.press(hand.editing.button)
    frame, route = hand.editing.session.editor.area.frame, hand.line.route
    grab = frame.location(route.line.interpolate(0.45, normalized=True))
    streets = [junction(across + 0.5, up) for across in range(4) for up in (1, 3, 4)]
    unused = next(spot for spot in streets if not hand.passes(spot))
    hand.drag_map(grab, unused)
    assert hand.passes(unused)
    hand.rest()
    length_m = hand.line.route.length_m
    hand.pick(hand.page.menu, "Rename")
    hand.type_name("A & <b>")
    hand.panel.tabs.setCurrentWidget(hand.compare)
    hand.wait()
    assert hand.run_titles() == ["Run 1: 3.0 km, edited", "Run 1: 3.0 km"]
    assert not hand.panel.overlay.marks(ROUTE_MARKS)
    assert hand.compare.run.routes[0]["label"] == "A & <b>"
    assert read_plan(first.path).routes["length_m"][0] == first.routes[0]["length_m"]
    assert read_plan(hand.compare.run.path).routes["length_m"][0] == pytest.approx(length_m, abs=0.01)
    hand.pick(hand.panel.runs.export.menu(), "Report")
    hand.confirm()
    hand.name_file(tmp_path / "report.html")
    assert "A &amp; &lt;b&gt;" in (tmp_path / "report.html").read_text(encoding="utf-8")

    hand.press(hand.editing.button)  # the history is still there
    hand.press(hand.page.undo)
    hand.press(hand.page.done)
    assert hand.run_titles() == ["Run 1: 3.0 km, edited", "Run 1: 3.0 km"]
    assert hand.compare.run.routes[0]["label"] == "demand"


@pytest.mark.watched
def test_a_drag_previews_and_the_figures_follow(ring):
    before = ring.line
    assert before.route.closed
    assert ring.shown("Length")[0] == "2.82"
    view = ring.canvas.viewport()
    QTest.mousePress(view, LEFT, pos=ring.pixel(TOP))
    ring.move(ABOVE, LEFT)
    shapes = [mark.geometry for mark in ring.panel.overlay.marks(PREVIEW_MARKS) if mark.geometry.length() > 0]
    assert shapes[-1].distance(QgsGeometry.fromWkt(shapely.Point(ABOVE).wkt)) < 1e-5
    assert ring.tool.callout.note.text() == "3.26 km (+0.44 km)"
    assert ring.line is before

    QTest.mouseRelease(view, LEFT, pos=ring.pixel(ABOVE))
    assert ring.shown("Length") == ["3.26", "+0.44", "+0.44"]  # with no turn of the event loop
    assert ring.page.alert.text() == "0.26 km past the budget of 3 km."
    assert ring.page.figures.item(0, 1).foreground().color() == QColor(WARNING_COLOUR)
    assert ring.shown("Minutes saved")[0] == "…"
    ring.wait()
    assert ring.shown("Minutes saved")[0][0].isdigit()
    assert all(ring.passes(junction(*spot)) for spot in RING)

    ring.key(Qt.Key.Key_Z, CTRL)
    assert ring.line is before
    assert ring.shown("Length") == ["2.82", "\N{MINUS SIGN}0.44", ""]
    assert not ring.page.alert.isVisible()
    ring.key(Qt.Key.Key_Z, CTRL | SHIFT)
    assert ring.passes(ABOVE)
    ring.key(Qt.Key.Key_Z, CTRL, on=ring.page.figures)
    assert ring.line is before
    ring.key(Qt.Key.Key_Y, CTRL)
    assert ring.passes(ABOVE)


def test_saving_waits_while_the_mouse_drags_and_then_catches_up(ring):
    view, autosave = ring.canvas.viewport(), ring.editing.autosave
    ring.editing.session.apply(Editor.rename, "Blue")
    autosave.save()
    QTest.mousePress(view, LEFT, pos=ring.pixel(TOP))
    ring.move(ABOVE, LEFT)
    assert not ring.panel.runner.has("save edits")
    ring.key(Qt.Key.Key_Escape)
    ring.rest()


def test_waypoints_are_added_moved_and_deleted(ring):
    ring.click_map(TOP)
    assert len(ring.line.waypoints_m) == 5
    QTest.mousePress(ring.canvas.viewport(), LEFT, pos=ring.pixel(TOP))
    ring.move(ABOVE, LEFT)
    QTest.keyClick(ring.canvas, Qt.Key.Key_Escape)
    QTest.mouseRelease(ring.canvas.viewport(), LEFT, pos=ring.pixel(ABOVE))
    assert not ring.passes(ABOVE)
    for delete in (
        ring.double_click,
        lambda spot: (ring.move(spot), ring.key(Qt.Key.Key_Delete)),
        lambda spot: ring.pick(ring.map_menu(spot), "Delete this waypoint"),
    ):
        ring.drag_map(TOP, ABOVE)
        assert ring.passes(ABOVE)
        assert len(ring.line.waypoints_m) == 5
        delete(ABOVE)
        assert ring.passes(TOP)
        assert len(ring.line.waypoints_m) == 4
    centre = ring.canvas.center()
    ring.drag_map(junction(1.5, 1.5), junction(2, 1.5))
    assert ring.canvas.center().x() < centre.x()  # a drag beside the route pans


def test_closures_are_edits_and_a_closed_road_can_be_opened_at_the_spot(ring):
    before = ring.line
    ring.pick(ring.map_menu(TOP), "Close")
    assert not ring.passes(TOP)
    ring.key(Qt.Key.Key_Z, CTRL)
    assert ring.line is before
    assert ring.form.edits.edits == []
    ring.key(Qt.Key.Key_Y, CTRL)
    assert [edit.name for edit in ring.form.edits.edits] == ["3. Straße"]
    ring.key(Qt.Key.Key_Z, CTRL)

    ring.pick(ring.map_menu(ABOVE), "Close")
    ring.drag_map(TOP, ABOVE)
    callout = ring.tool.callout
    assert not ring.passes(ABOVE)
    assert callout.note.text().startswith("4. Straße is closed")
    assert (callout.pos() - ring.pixel(ABOVE)).manhattanLength() < 50
    ring.move(junction(2, 3.5))
    ring.press(callout.open)
    assert ring.form.edits.edits == []
    assert ring.passes(ABOVE)


def test_stops_are_added_moved_renamed_and_deleted(ring):
    ring.press(ring.page.modes[Mode.STOPS])
    count, frame = len(ring.line.stops), ring.editing.session.editor.area.frame

    def nearest(location):
        gaps_m = shapely.distance(shapely.points(ring.line.stops.xy), frame.point(location))
        return int(gaps_m.argmin()), gaps_m.min()

    spots = [junction(across + 0.5, 0) for across in range(3)] + [junction(3, up + 0.5) for up in range(3)]
    here, there = sorted(spots, key=lambda spot: nearest(spot)[1])[-2:]
    ring.click_map(here)
    assert ring.shown("Stops")[:2] == [str(count + 1), "+1"]
    ring.double_click(ring.stop_location(nearest(here)[0]))
    ring.type_name("Old Mill")
    ring.drag_map(ring.stop_location(nearest(here)[0]), there)
    assert nearest(there)[1] < 15
    assert ring.line.stops.names[nearest(there)[0]] == "Old Mill"

    ring.press(ring.page.modes[Mode.SHAPE])
    ring.drag_map(junction(1.2, 3), ABOVE)
    assert ring.passes(ABOVE)
    assert ring.line.stops.names[nearest(there)[0]] == "Old Mill"
    ring.pick(ring.map_menu(ring.stop_location(nearest(there)[0])), "Delete this stop")
    assert "Old Mill" not in ring.line.stops.names


def test_a_line_is_drawn_with_no_depot_and_no_plan(hand):
    hand.panel.tabs.setCurrentWidget(hand.compare)
    assert hand.editing.button.text() == "Draw"
    hand.press(hand.editing.button)
    for spot in [(0.5, 0), (3, 0.5), (4, 3.5)]:
        hand.click_map(junction(*spot))
    hand.key(Qt.Key.Key_Backspace)
    hand.click_map(junction(3, 2.5))
    QTest.mouseClick(hand.canvas.viewport(), Qt.MouseButton.RightButton, pos=hand.pixel(junction(3, 2.5)))
    hand.wait()
    assert not hand.line.route.closed
    assert hand.shown("Length")[0] == "1.17"

    hand.pick(hand.page.menu, "Duplicate")
    hand.pick(hand.page.menu, "Colour")
    hand.dialog.colour.setColor(QColor("#123456"))
    hand.confirm()
    hand.choose(hand.page.routes, "New route")
    hand.pick(hand.page.menu, "Delete")
    hand.press(hand.page.done)
    assert hand.run_titles() == ["Drawn routes"]
    (route,) = hand.compare.run.routes
    assert (route["label"], route["colour"]) == ("New route, copy", "#123456")


@pytest.mark.watched
def test_one_of_todays_lines_is_copied_and_edited(hand, tmp_path):
    hand.click_map(grid_town.DEPOT)
    hand.form.demand.today.choose({"data": str(grid_town.write_extras(tmp_path).lines)})
    hand.plan()
    hand.press(hand.editing.button)
    hand.choose(hand.page.routes, "ring")
    hand.drag_map(junction(1.5, 4), junction(1.5, 3))
    assert "Copy it" in hand.tool.callout.note.text()
    hand.page.menu.aboutToShow.emit()
    hand.pick(next(action.menu() for action in hand.page.menu.actions() if action.menu()), "ring")
    hand.drag_map(junction(1.5, 4), junction(1.5, 3))
    assert hand.line.name == "ring, copy"
    assert hand.passes(junction(1.5, 3))
    hand.press(hand.page.done)
    assert hand.compare.has_route
    assert hand.compare.route_of(hand.compare.run)["name"] == "ring, copy"


def test_a_new_service_needs_no_new_plan(ring):
    shape, buses = ring.line.route.line, int(ring.shown("Buses")[0])
    headway = ring.form.service.boxes["headway_min"]
    usual = headway.value()
    headway.setValue(2)
    ring.wait()
    assert int(ring.shown("Buses")[0]) > buses
    ring.key(Qt.Key.Key_Z, CTRL)
    assert headway.value() == usual
    ring.press(ring.page.done)

    headway.setValue(3)
    ring.wait()
    ring.press_in_message("Update the figures")
    ring.wait()
    assert ring.editing.session is None
    assert ring.compare.run.routes[0]["headway_min"] == 3
    assert ring.compare.run.routes[0]["length_m"] == pytest.approx(shape.length, abs=0.1)


@pytest.mark.parametrize("is_saved_after", [True, False])
def test_no_edit_is_lost_when_the_project_closes(hand, tmp_path, is_saved_after):
    project, path = QgsProject.instance(), str(tmp_path / "town.qgz")
    hand.click_map(grid_town.DEPOT)
    assert project.write(path)
    hand.panel.tabs.setCurrentWidget(hand.compare)
    hand.press(hand.editing.button)
    hand.draw_ring()
    hand.rest()
    assert project.isDirty()
    if is_saved_after:
        assert project.write(path)
    QTest.mousePress(hand.canvas.viewport(), LEFT, pos=hand.pixel(TOP))
    hand.move(ABOVE, LEFT)
    QTest.mouseRelease(hand.canvas.viewport(), LEFT, pos=hand.pixel(ABOVE))
    project.clear()  # before the worker has saved that edit
    hand.wait()
    assert hand.editing.session is None
    assert project.read(path)
    hand.wait()
    if not is_saved_after:
        hand.press_in_message("Open them")
        hand.wait()
    assert hand.run_titles() == ["Edited routes"]
    hand.press(hand.editing.button)
    assert hand.passes(ABOVE)
    assert len(hand.line.waypoints_m) == 5


def test_editing_goes_on_after_the_plugin_starts_anew(ring, plugin, qgis_iface, tmp_path):
    project, path = QgsProject.instance(), str(tmp_path / "town.qgz")
    ring.drag_map(TOP, ABOVE)
    ring.rest()
    assert project.write(path)
    plugin.unload()
    project.clear()
    flush()
    assert project.read(path)
    plugin.initGui()
    plugin.action.trigger()
    hand = Hand(plugin.panel, qgis_iface)
    hand.wait()
    hand.press(hand.editing.button)
    assert hand.passes(ABOVE)
    hand.double_click(ABOVE)
    assert hand.passes(TOP)


def test_the_undo_keys_work_from_anywhere_before_and_after_editing(ring, qgis_iface):
    window = qgis_iface.mainWindow()
    ring.drag_map(TOP, ABOVE)
    ring.press(ring.page.done)
    ring.pick(ring.map_menu(junction(4, 3.5)), "Close")
    ring.pick(ring.map_menu(TOP), "must pass here")
    for key, counts in (
        (Qt.Key.Key_Z, (1, 0)),
        (Qt.Key.Key_Y, (1, 1)),
        (Qt.Key.Key_Z, (1, 0)),
        (Qt.Key.Key_Z, (0, 0)),
    ):
        ring.key(key, CTRL)
        assert (len(ring.form.edits.edits), len(ring.form.trip.vias)) == counts
    assert ring.editing.session is None
    ring.key(Qt.Key.Key_Z, CTRL, on=window)
    assert ring.passes(TOP)
    ring.key(Qt.Key.Key_Y, CTRL, on=window)
    assert ring.passes(ABOVE)


def test_a_stretch_to_keep_is_chosen_from_a_layer(hand, tmp_path):
    stretch = shapely.LineString([junction(4, 3), junction(4, 4), junction(3, 4)])
    saved_layer(gpd.GeoDataFrame(geometry=[stretch], crs=4326), tmp_path, "High Street")
    hand.click_map(grid_town.DEPOT)
    hand.form.depot.budget.length.setValue(4)
    hand.choose(hand.form.trip.keep.list, "High Street")
    assert hand.panel.tabs.tabText(1) == "Refine (1)"
    assert hand.plan().plan.routes.to_crs(4326).geometry[0].buffer(1e-6).contains(stretch)


def test_no_edit_is_lost_when_a_run_fails(ring):
    ring.form.depot.budget.length.setValue(0.2)
    ring.plan()
    assert ring.form.depot.alert.text()
    assert ring.run_titles() == ["Drawn routes"]


def test_qgis_own_tools_may_rename_but_not_reshape(ring):
    ring.press(ring.page.done)
    group = plan_groups(QgsProject.instance())[ring.compare.run.path]
    stops = next(nodes_in(group, "stops")).layer()
    stop = next(stops.getFeatures())
    stops.startEditing()
    stops.changeAttributeValue(stop.id(), stops.fields().indexOf("name"), "Old Mill")
    stops.translateFeature(stop.id(), 0.001, 0)
    ring.wait()
    assert "That change is undone" in ring.message
    assert stops.getFeature(stop.id()).geometry().equals(stop.geometry())
    ring.press(ring.editing.button)
    assert "unsaved edits" in ring.message
    assert stops.commitChanges()
    ring.press(ring.editing.button)
    assert "Old Mill" in ring.line.stops.names


def test_a_locked_stretch_stays_while_the_rest_is_redesigned(ring):
    ring.press(ring.page.modes[Mode.LOCK])
    ring.click_map(junction(1.5, 3))
    ring.click_map(junction(0.5, 3))
    ((start_m, end_m),) = ring.line.locked_m
    assert end_m - start_m == pytest.approx(247, abs=10)
    before = ring.line
    ring.form.depot.budget.length.setValue(2)  # too short to reach the stretch
    ring.press(ring.page.improve)
    assert "budget" in ring.message
    assert ring.line.route is before.route
    ring.form.depot.budget.length.setValue(2.6)
    ring.wait()
    assert "past the budget" in ring.page.alert.text()
    ring.press(ring.page.improve)
    assert ring.line.route.length_m <= 2600
    assert all(ring.passes(junction(across, 3)) for across in (0.6, 1.4))
    ring.key(Qt.Key.Key_Z, CTRL)
    assert ring.line.route is before.route
    ring.pick(ring.page.menu, "Unlock")
    assert not ring.line.locked_m


def test_a_new_pin_can_take_the_smallest_change(ring):
    ring.form.depot.budget.length.setValue(4)
    ring.press(ring.page.done)
    ring.pick(ring.map_menu(ABOVE), "must pass here")
    ring.press_in_message("Smallest change")
    ring.wait()
    assert ring.passes(ABOVE)
    assert all(ring.passes(junction(*spot)) for spot in [(0.5, 0), (2.5, 0), (3, 1.5), (0, 1.5)])


def test_a_ban_is_undone_and_the_fleet_is_marked(ring):
    before = ring.line
    menu = ring.map_menu(junction(3, 3))
    turns = next(action.menu() for action in menu.actions() if action.menu())
    ring.pick(turns, "大街 3 → 3. Straße (Turn left")
    assert not ring.line.route.line.equals(before.route.line)
    ring.press(ring.page.undo)
    assert ring.line is before
    assert ring.form.edits.edits == []

    ring.form.depot.budget.show_values({"buses": 1})
    ring.form.service.boxes["headway_min"].setValue(5)
    ring.wait()
    assert ring.page.alert.text().endswith(f"need {ring.shown('Buses')[0]} buses, of 1.")


def test_a_plan_on_a_layer_of_the_project_is_edited(user, qgis_iface, grid_town):
    hand = Hand(user.panel, qgis_iface)
    add_layer(grid_town.package, "roads")
    hand.wait()
    hand.open_roads(grid_town.package)
    hand.add_places_file(grid_town.csv)
    hand.set_up_quick_plan()
    hand.plan()
    hand.form.service.boxes["headway_min"].setValue(4)
    hand.press(hand.editing.button)
    assert hand.shown("Headway")[0] == "4"
    hand.press(hand.page.undo)
    assert hand.shown("Headway")[0] == "15"
    assert hand.form.service.boxes["headway_min"].value() == 15
    assert hand.form.roads.source["layer_id"]


def test_qgis_keeps_its_own_undo_key_except_while_editing(ring, qgis_iface):
    window, pressed = qgis_iface.mainWindow(), []
    shortcut = QShortcut(QKeySequence("Ctrl+Z"), window, lambda: pressed.append(True))
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    ring.drag_map(TOP, ABOVE)
    ring.key(Qt.Key.Key_Z, CTRL)
    assert not ring.passes(ABOVE)
    assert not pressed
    ring.press(ring.page.done)
    ring.key(Qt.Key.Key_Z, CTRL)
    assert pressed
    shortcut.deleteLater()
