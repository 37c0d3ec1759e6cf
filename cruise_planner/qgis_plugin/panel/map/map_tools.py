"""The map tools: one that places and drags pins, and one that draws an area."""

from typing import Any

from qgis.core import QgsGeometry
from qgis.gui import QgsMapMouseEvent, QgsMapTool
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QAbstractButton, QApplication

from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, line, points

_DRAG_MARKS = "dragged pin"
_AREA_MARKS = "area so far"
_GRIP_PX = 14


class ButtonTool(QgsMapTool):
    """In use while its button is pressed. Letting go brings back the last of QGIS's own tools."""

    def __init__(self, overlay: Overlay, button: QAbstractButton | None = None) -> None:
        super().__init__(overlay.canvas)
        self._overlay = overlay
        self.earlier: QgsMapTool | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)
        if button is not None:
            button.setCheckable(True)
            button.clicked.connect(self.use)
            self.activated.connect(lambda: button.setChecked(True))
            self.deactivated.connect(lambda: button.setChecked(False))

    def use(self, is_on: bool) -> None:
        canvas, current = self.canvas(), self.canvas().mapTool()
        if is_on and current is not self:
            self.earlier = current.earlier if isinstance(current, ButtonTool) else current
            canvas.setMapTool(self)
        elif not is_on and current is self:
            canvas.unsetMapTool(self)
            if self.earlier is not None and not sip.isdeleted(self.earlier):
                canvas.setMapTool(self.earlier)

    def _location(self, event: QgsMapMouseEvent) -> Location | None:
        return self._overlay.location_at(event.mapPoint())


class PinTool(ButtonTool):
    """A click places a pin, a drag from one of `marks` moves it, and any other drag pans the map."""

    picked = pyqtSignal(tuple)
    moved = pyqtSignal(int, tuple)  # the mark's position

    def __init__(self, overlay: Overlay, button: QAbstractButton, marks: str) -> None:
        super().__init__(overlay, button)
        self._marks = marks
        self._pressed_at: QPoint | None = None
        self._gripped: int | None = None
        self._is_panning = False

    def flags(self) -> QgsMapTool.Flags:
        return QgsMapTool.Flags(QgsMapTool.Flag.ShowContextMenu)

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = event.pos()
            self._gripped = self.mark_at(event.pos())

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if self._pressed_at is None:
            is_near = self.mark_at(event.pos()) is not None
            self.canvas().setCursor(Qt.CursorShape.SizeAllCursor if is_near else Qt.CursorShape.CrossCursor)
        elif self._gripped is not None:
            location = self._location(event)
            self._overlay.draw(_DRAG_MARKS, [Mark(points([location] if location else []), "#99222222", 16)])
        elif self._is_panning or (
            (event.pos() - self._pressed_at).manhattanLength() > QApplication.startDragDistance()
        ):
            self._is_panning = True
            self.canvas().panAction(event)

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        if self._pressed_at is None:
            return
        if self._is_panning:
            self.canvas().panActionEnd(event.pos())
        elif (location := self._location(event)) and self._gripped is not None:
            self.moved.emit(self._gripped, location)
        elif location:
            self.picked.emit(location)
        self._let_go()

    def deactivate(self) -> None:
        self._let_go()
        super().deactivate()

    def mark_at(self, pixel: QPoint) -> int | None:
        """The position of the nearest mark within a finger's width."""
        point = points([tuple(self.toMapCoordinates(pixel))])
        reach = _GRIP_PX * self.canvas().mapUnitsPerPixel()
        marks = self._overlay.marks(self._marks)
        gaps = {at: self._overlay.on_map(mark.geometry).distance(point) for at, mark in enumerate(marks)}
        return min((at for at, gap in gaps.items() if 0 <= gap <= reach), key=gaps.__getitem__, default=None)

    def _let_go(self) -> None:
        self._pressed_at = self._gripped = None
        self._is_panning = False
        self._overlay.draw(_DRAG_MARKS)


class AreaTool(ButtonTool):
    """Each click adds a corner, a right-click ends the area, and Esc drops it."""

    drawn = pyqtSignal(list)

    def __init__(self, overlay: Overlay, button: QAbstractButton) -> None:
        super().__init__(overlay, button)
        self._corners: list[Location] = []

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if self._corners and (location := self._location(event)):
            self._outline(line([*self._corners, location, self._corners[0]]))

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            corners = self._corners
            self.use(False)
            if len(set(corners)) >= 3:
                self.drawn.emit(corners)
        elif event.button() == Qt.MouseButton.LeftButton and (location := self._location(event)):
            self._corners.append(location)
            self._outline(line([*self._corners, self._corners[0]]))

    def keyPressEvent(self, event: Any) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.use(False)

    def deactivate(self) -> None:
        self._corners = []
        self._overlay.draw(_AREA_MARKS)
        super().deactivate()

    def _outline(self, ring: QgsGeometry) -> None:
        self._overlay.draw(_AREA_MARKS, [Mark(ring, "#d7191c", 2), Mark(points(self._corners), "#d7191c", 7)])
