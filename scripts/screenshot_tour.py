"""Runs inside desktop QGIS for screenshots.py: follows the tutorial and saves its pictures."""

import os
import traceback
from pathlib import Path

from qgis.core import QgsLayoutExporter, QgsProject
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QDialog, QDockWidget, QLabel, QLineEdit
from qgis.utils import iface, plugins

from cruise_planner.qgis_plugin.panel.map.overlay import points
from cruise_planner.tools.edit.editor import Editor

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PERIODS = "Mon-Fri 06:00-22:00 every 15; Sat 08:00-18:00 every 30"
LANTERN_HOSPITAL, CANDLE_STATION = (-39.9709, 35.0002), (-40.0062, 34.9966)
FRIARS_WALK, STATION, HOSPITAL = (-2.99445, 51.58768), (-3.0003, 51.5888), (-2.99659, 51.57926)


class Tour:
    def __init__(self):
        self.window, self.canvas = iface.mainWindow(), iface.mapCanvas()
        self.window.showNormal()
        self.window.setGeometry(0, 0, 1366, 768)
        self.window.findChild(QDockWidget, "Browser").hide()
        QTest.qWait(500)
        plugins["cruise_planner"].action.trigger()
        self.panel = plugins["cruise_planner"].panel
        self.form, self.compare = self.panel.form, self.panel.compare

    def three_clicks(self):
        self.press(self.form.roads.sample)
        self.press(self.panel.run_bar.plan)
        self.take("routes")

    def tutorial(self):
        self.three_clicks()
        for step in (self.refine, self.compare_for_riders, self.edit, self.simulate, self.hand_in):
            step()

    def newport(self):
        self.form.roads.open.click()
        self.name_file(Path(os.environ["CRUISE_PLANNER_TEST_DATA"], "newport", "newport.osm.pbf"))
        QTest.mouseClick(self.canvas.viewport(), LEFT, pos=self.pixel(FRIARS_WALK))
        self.set_fleet(4)
        for spot in (STATION, HOSPITAL):
            self.form.trip.add_via(spot)
        for express_or_arterial in (0, 1):
            self.form.schemes.list.item(express_or_arterial).setCheckState(Qt.CheckState.Unchecked)
        self.press(self.panel.run_bar.plan)
        self.window.findChild(QDockWidget, "Layers").hide()
        self.select("riders")
        self.compare.zoom()
        self.settle()
        credit = QLabel(" © OpenStreetMap contributors ", self.canvas, styleSheet="background: white")
        credit.adjustSize()
        credit.show()
        credit.move(self.canvas.rect().bottomRight() - credit.rect().bottomRight())
        self.take("newport")

    def refine(self):
        self.set_fleet(4)
        self.panel.tabs.setCurrentWidget(self.form.refine)
        self.press(self.form.trip.pin)
        QTest.mouseClick(self.canvas.viewport(), LEFT, pos=self.pixel(LANTERN_HOSPITAL))
        service = self.form.service
        service.setCollapsed(False)
        service.boxes.show_values({"headways": PERIODS, "cost_per_hour": 60, "currency": "€"})
        self.settle()
        self.form.refine.ensureWidgetVisible(service.reset)
        self.take("refine")
        self.press(self.panel.run_bar.plan)

    def compare_for_riders(self):
        self.select("riders")
        self.press(self.compare.switches["gains"])
        self.compare.zoom()
        self.take("compare")
        self.press(self.compare.switches["gains"])

    def edit(self):
        self.press(self.panel.editing.button)
        session, view = self.panel.editing.session, self.canvas.viewport()
        frame, line = session.editor.area.frame, session.line.route.line
        grab = line.interpolate(line.project(frame.point(CANDLE_STATION)))
        start, end = self.pixel(frame.location(grab)), self.pixel(CANDLE_STATION)
        QTest.mousePress(view, LEFT, pos=start)
        move = QMouseEvent(QEvent.Type.MouseMove, QPointF(end), Qt.MouseButton.NoButton, LEFT, NO_KEY)
        QCoreApplication.sendEvent(view, move)
        QTest.mouseRelease(view, LEFT, pos=end)
        QTest.qWait(2000)  # the trip figures start once the mouse rests
        self.take("edit")
        self.press(self.panel.editing.page.undo)
        session.apply(Editor.rename_stop, 0, "Market Square")
        self.press(self.panel.editing.page.done)

    def simulate(self):
        self.press(self.panel.simulating.button)
        self.take("simulate")
        self.panel.tabs.setCurrentWidget(self.compare)

    def hand_in(self):
        self.export("Choose the proposal")
        self.dialog().name.setText("Town loop")
        self.accept()
        self.export("Report")
        self.accept()
        self.name_file(Path("report.html").resolve())
        self.export("Print layout")
        (layout,) = QgsProject.instance().layoutManager().printLayouts()
        QgsLayoutExporter(layout).renderPageToImage(0, dpi=100).save("layout.png")

    def set_fleet(self, buses):
        self.form.depot.budget.kind.set_value("buses")
        self.form.depot.budget.buses.setValue(buses)
        self.settle()

    def select(self, scheme):
        routes = self.compare.run.routes
        at = next(at for at, one in enumerate(routes) if (one["scheme"], one["role"]) == (scheme, "main"))
        current = self.compare.routes.currentItem()
        self.compare.routes.setCurrentItem((current.parent() or current).child(at))
        self.settle()

    def export(self, entry):
        menu = self.panel.runs.export.menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if entry in action.text()).trigger()
        self.settle()

    def dialog(self):
        return next(dialog for dialog in self.panel.findChildren(QDialog) if dialog.isVisible())

    def accept(self):
        self.dialog().accept()
        self.settle()

    def name_file(self, path):
        self.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.accept()

    def pixel(self, location):
        on_map = self.panel.overlay.on_map(points([location])).asMultiPoint()[0]
        point = self.canvas.getCoordinateTransform().transform(on_map)
        return QPoint(round(point.x()), round(point.y()))

    def press(self, button):
        if not (button.isVisible() and button.isEnabled()):
            raise RuntimeError(f"{button.text()} cannot be pressed")
        button.click()
        self.settle()

    def settle(self):
        panel = self.panel
        QTest.qWait(600)
        while (
            panel.runner.is_busy
            or panel.runs.is_adding
            or panel.simulating.is_adding
            or self.canvas.isDrawing()
        ):
            QTest.qWait(600)
        for message in iface.messageBar().items():
            os.write(2, f"{message.title()}: {message.text()}\n".encode())
        iface.messageBar().clearWidgets()

    def take(self, name):
        self.settle()
        self.settle()  # the map is drawn again once the message bar has gone
        self.window.grab().save(f"{name}.png")


def run():
    # A plain exit would wait for the answer to "Save the project?".
    try:
        getattr(Tour(), os.environ["TOUR"])()
    except Exception:
        os.write(2, traceback.format_exc().encode())
        iface.mainWindow().grab().save("failure.png")
        os._exit(1)
    os._exit(0)


QTimer.singleShot(2000, run)
