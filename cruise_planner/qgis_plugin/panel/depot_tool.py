"""The map tool that places the depot."""

from qgis.gui import QgsMapMouseEvent, QgsMapTool
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QApplication

from cruise_planner.qgis_plugin.panel.overlay import Mark, Overlay, points
from cruise_planner.sources.frame import Location

DEPOT_MARKS = "depot"
_DRAG_MARKS = "dragged depot"
_GRIP_PX = 14


class DepotTool(QgsMapTool):
    """A click places the depot, a drag from it moves it, and any other drag pans the map."""

    picked = pyqtSignal(tuple)

    def __init__(self, overlay: Overlay) -> None:
        super().__init__(overlay.canvas)
        self._overlay = overlay
        self._pressed_at: QPoint | None = None
        self._is_dragging = False
        self._is_panning = False
        self.setCursor(Qt.CursorShape.CrossCursor)

    def flags(self) -> QgsMapTool.Flags:
        return QgsMapTool.Flags(QgsMapTool.Flag.ShowContextMenu)

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = event.pos()
            self._is_dragging = self._is_on_depot(event.pos())

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if self._pressed_at is None:
            is_near = self._is_on_depot(event.pos())
            self.canvas().setCursor(Qt.CursorShape.SizeAllCursor if is_near else Qt.CursorShape.CrossCursor)
        elif self._is_dragging:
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
        elif location := self._location(event):
            self.picked.emit(location)
        self._let_go()

    def deactivate(self) -> None:
        self._let_go()
        super().deactivate()

    def _let_go(self) -> None:
        self._pressed_at = None
        self._is_dragging = self._is_panning = False
        self._overlay.draw(_DRAG_MARKS)

    def _location(self, event: QgsMapMouseEvent) -> Location | None:
        return self._overlay.location_at(event.mapPoint())

    def _is_on_depot(self, pixel: QPoint) -> bool:
        point = points([tuple(self.toMapCoordinates(pixel))])
        reach = _GRIP_PX * self.canvas().mapUnitsPerPixel()
        marks = self._overlay.marks(DEPOT_MARKS)
        return any(0 <= self._overlay.on_map(mark.geometry).distance(point) <= reach for mark in marks)
