"""Works the panel through its widgets, as a person would."""

import time

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsPointXY,
    QgsProject,
    QgsVectorLayer,
)
from qgis.gui import QgsMapMouseEvent, QgsRubberBand
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu, QPushButton

from tests import grid_town

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def flush(flags=QEventLoop.ProcessEventsFlag.AllEvents):
    QCoreApplication.processEvents(flags)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, limit_s=60):
    end, heartbeat = time.monotonic() + limit_s, QTimer(interval=20)  # some conditions bring no event
    heartbeat.start()
    while not condition():
        assert time.monotonic() < end, "it never happened"
        flush(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def add_layer(path, name):
    return QgsProject.instance().addMapLayer(QgsVectorLayer(f"{path}|layername={name}", name, "ogr"))


def saved_layer(table, folder, name):
    table.to_file(folder / f"{name}.gpkg", layer=name)
    return add_layer(folder / f"{name}.gpkg", name)


def column(table, at):
    return [table.item(row, at).text() for row in range(table.rowCount())]


class User:
    def __init__(self, panel, iface):
        self.panel, self.form, self.compare = panel, panel.form, panel.compare
        self.canvas, self.bar = iface.mapCanvas(), iface.messageBar()
        owners = (panel, panel.form, panel.loader, panel.runs)
        self._timers = [child for owner in owners for child in owner.children() if isinstance(child, QTimer)]

    @property
    def is_busy(self):
        return self.panel.runner.is_busy or self.panel.runs.is_adding

    def timers(self):
        return self._timers

    def wait(self):
        """Until all is done. With nothing else to do, the next timer need not be sat out."""

        def is_done():
            flush()
            if self.is_busy:
                return False
            if timer := min(filter(QTimer.isActive, self.timers()), key=QTimer.remainingTime, default=None):
                timer.stop()
                QTimer.singleShot(0, timer.timeout)
            return timer is None

        wait_until(is_done)

    def press(self, button, wait=True):
        assert isinstance(button, QAbstractButton)
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        if wait:
            self.wait()

    def choose(self, combo, text):
        at = combo.findText(text, Qt.MatchFlag.MatchContains)
        assert at >= 0, f"{text} is not offered"
        combo.setCurrentIndex(at)
        combo.activated.emit(at)
        self.wait()

    def pick(self, menu, text, wait=True):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if text in action.text()).trigger()
        if wait:
            self.wait()

    def dialogs(self):
        return [one for one in QApplication.topLevelWidgets() if isinstance(one, QDialog) and one.isVisible()]

    @property
    def dialog(self):
        (dialog,) = self.dialogs()
        return dialog

    def confirm(self):
        buttons = self.dialog.buttons
        self.press(buttons.button(buttons.StandardButton.Ok))

    def name_file(self, path):
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.wait()

    @property
    def message(self):
        item = self.bar.currentItem()
        return item.text() if item else ""

    def press_in_message(self, text):
        next(b for b in self.bar.currentItem().findChildren(QPushButton) if b.text() == text).click()

    def pixel(self, location):
        lonlat = QgsCoordinateReferenceSystem("EPSG:4326")
        to_map = QgsCoordinateTransform(
            lonlat, self.canvas.mapSettings().destinationCrs(), QgsProject.instance()
        )
        point = self.canvas.getCoordinateTransform().transform(to_map.transform(QgsPointXY(*location)))
        return QPoint(round(point.x()), round(point.y()))

    def click_map(self, location):
        QTest.mouseClick(self.canvas.viewport(), LEFT, pos=self.pixel(location))
        self.wait()

    def drag_map(self, start, end):
        view, first, last = self.canvas.viewport(), self.pixel(start), self.pixel(end)
        QTest.mousePress(view, LEFT, pos=first)
        move = QMouseEvent(QEvent.Type.MouseMove, QPointF(last), Qt.MouseButton.NoButton, LEFT, NO_KEY)
        QCoreApplication.sendEvent(view, move)
        QTest.mouseRelease(view, LEFT, pos=last)
        self.wait()

    def map_menu(self, location):
        """The menu of a right-click, without the event loop that showing it would start."""
        menu, right = QMenu(), Qt.MouseButton.RightButton
        event = QgsMapMouseEvent(self.canvas, QEvent.Type.MouseButtonPress, self.pixel(location), right)
        self.canvas.contextMenuAboutToShow.emit(menu, event)
        return menu

    def bands(self):
        return [item for item in self.canvas.scene().items() if isinstance(item, QgsRubberBand)]

    def open_roads(self, path):
        self.press(self.form.roads.open)
        self.name_file(path)

    def add_places_file(self, path):
        self.pick(self.form.places.add.menu(), "file")
        self.name_file(path)

    def tick_only(self, *names):
        schemes = self.form.schemes.list
        for item in map(schemes.item, range(schemes.count())):
            is_wanted = item.data(Qt.ItemDataRole.UserRole) in names
            item.setCheckState(Qt.CheckState.Checked if is_wanted else Qt.CheckState.Unchecked)

    def take_grid_town(self, town):
        """With quick settings, for tests that are not about choosing roads."""
        self.form.roads.choose({"data": str(town.osm)})
        self.choose_quick_settings()

    def set_up_quick_plan(self):
        self.click_map(grid_town.DEPOT)
        self.choose_quick_settings()

    def choose_quick_settings(self):
        self.form.depot.budget.length.setValue(3)
        self.tick_only("demand")
        self.form.search.learning["episodes_per_check"].setValue(50)
        self.form.search.learning["max_episodes"].setValue(100)
        self.form.search.rows["effort"].set_value("quick")
        self.choose(self.form.depot.side, "Keeps right")

    def set_up_grid_town(self, town):
        self.take_grid_town(town)
        self.click_map(grid_town.DEPOT)

    def plan(self):
        self.press(self.panel.run_bar.plan)
        return self.compare.run

    def plan_grid_town(self, town):
        self.set_up_grid_town(town)
        return self.plan()

    def run_titles(self):
        routes = self.compare.routes
        return [routes.topLevelItem(at).text(0) for at in range(routes.topLevelItemCount())]

    def select_route(self, position, run=0):
        routes = self.compare.routes
        spot = routes.visualItemRect(routes.topLevelItem(run).child(position)).center()
        QTest.mouseClick(routes.viewport(), LEFT, pos=spot)
        self.wait()


def figure(user, title):
    table = user.compare.details.comparison
    at = column(table, 0).index(title)
    return [table.item(at, route).text() for route in range(1, table.columnCount())]
