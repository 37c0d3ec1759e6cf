"""The map tool that shapes, draws and locks routes, and moves their stops."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import shapely
from qgis.core import QgsCoordinateReferenceSystem
from qgis.gui import QgsMapMouseEvent, QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import QPoint, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QApplication

from cruise_planner.errors import InputError
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.edit import marks
from cruise_planner.qgis_plugin.panel.edit.marks import LOCK_COLOUR, Callout
from cruise_planner.qgis_plugin.panel.edit.page import WARNING_COLOUR, Mode
from cruise_planner.qgis_plugin.panel.edit.session import Session
from cruise_planner.qgis_plugin.panel.map.map_tools import ButtonTool
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, points
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.tools.edit.aiming import NoWayError, Preview
from cruise_planner.tools.edit.editor import Editor

ROUTE_MARKS, PREVIEW_MARKS = "edited routes", "edit preview"
_GRIP_PX = 10
_LEAST_SHARE = 0.3  # of the map's width or height


@dataclass(frozen=True)
class Hit:
    """What lies under the pointer."""

    kind: Literal["waypoint", "stop", "route", "other route"]
    number: int  # of the waypoint, the stop or the route
    location: Location  # of the pointer
    spot: shapely.Point  # in the frame

    @property
    def grab(self) -> int | Location:
        return self.number if self.kind == "waypoint" else self.location


class RouteTool(ButtonTool):
    """A drag that starts on nothing of the route pans the map."""

    mode_changed = pyqtSignal()
    previewing = pyqtSignal()
    rename_wanted = pyqtSignal(int)  # a stop's number
    opening_wanted = pyqtSignal(object, object)  # the closed road, and the edit to try again

    session: Session

    def __init__(self, overlay: Overlay) -> None:
        super().__init__(overlay)
        self.mode = Mode.SHAPE
        self.callout = Callout(overlay.canvas)
        self._clicks: list[Location] = []  # of the route being drawn, or the start of a lock
        self._pointer = QPoint()
        self._pressed_at: QPoint | None = None
        self._held: Hit | None = None
        self._has_moved = self._is_refusing = False
        # Moves that pile up behind a slow preview make only one more.
        self._preview_soon = QTimer(self, singleShot=True, interval=0, timeout=self._preview)

    def flags(self) -> QgsMapTool.Flags:
        return QgsMapTool.Flags() if self._clicks else QgsMapTool.Flags(QgsMapTool.Flag.ShowContextMenu)

    def choose(self, mode: Mode) -> None:
        self.mode = mode
        self.use(True)
        self.show_routes()
        self.canvas().setFocus()
        self.mode_changed.emit()

    def show_routes(self) -> None:
        self.let_go()
        self._overlay.draw(ROUTE_MARKS, marks.route_marks(self.session, self.mode))

    def bring_into_view(self) -> None:
        """Leaves the map alone while it shows some of the route, large enough to work on."""
        if (line := self.session.line) is not None:
            shape = marks.located(self.session.editor.area.frame, line.route.line)
            view = self.canvas().extent()
            on_map = self._overlay.on_map(shape)
            box = on_map.boundingBox()
            share = max(box.width() / view.width(), box.height() / view.height())
            if share < _LEAST_SHARE or not on_map.intersects(view):
                self._overlay.zoom_to(shape.boundingBox(), QgsCoordinateReferenceSystem("EPSG:4326"))

    def let_go(self) -> None:
        self._preview_soon.stop()
        self._pressed_at = self._held = None
        self._clicks = []
        self.callout.hide()
        self._overlay.draw(PREVIEW_MARKS)

    def deactivate(self) -> None:
        self.let_go()
        super().deactivate()

    def hit(self, pixel: QPoint, modes: tuple[Mode, ...] = ()) -> Hit | None:
        """The handles of `modes`, or else of its own mode, come before the lines."""
        here, beside = self._at(pixel), self._at(pixel + QPoint(_GRIP_PX, 0))
        if here is None or beside is None or (line := self.session.line) is None:
            return None
        frame, modes = self.session.editor.area.frame, modes or (self.mode,)
        point = frame.point(here)
        reach_m = point.distance(frame.point(beside))
        handles: dict[Any, Any] = {}
        if Mode.SHAPE in modes and self.session.can_reshape:
            handles["waypoint"] = marks.waypoints_xy(line)
        if Mode.STOPS in modes and self.session.can_reshape:
            handles["stop"] = line.stops.xy
        for kind, xy in handles.items():
            gaps_m = shapely.distance(shapely.points(xy), point)
            if gaps_m.min(initial=np.inf) <= reach_m:
                return Hit(kind, int(gaps_m.argmin()), here, shapely.Point(xy[gaps_m.argmin()]))
        near = [
            (other is not line, gap_m, route, other.route.line)
            for route, other in self.session.editor.lines.items()
            if (other.colour or other is line) and (gap_m := other.route.line.distance(point)) <= reach_m
        ]
        if not near:
            return None
        is_other, _, route, shape = min(near, key=lambda one: one[:3])
        return Hit(
            "other route" if is_other else "route", route, here, shape.interpolate(shape.project(point))
        )

    def attempt(self, edit: Callable[..., object], *arguments: Any) -> None:
        """Calls a method of `Editor` on the route in hand. A refusal is shown on the map."""
        self._try(partial(self.session.apply, edit, *arguments))

    def attempt_new(self, make: Callable[..., int], *arguments: Any) -> None:
        """The same for a method that makes a route, which is then ready to be shaped."""

        def add() -> None:
            self.session.add(make, *arguments)
            self.choose(Mode.SHAPE)

        self._try(add)

    def undo(self) -> None:
        """While a route is being drawn, of its last point."""
        if self._clicks:
            self._clicks.pop()
            self._overlay.draw(PREVIEW_MARKS)
            self.callout.hide()
            self._preview()
        else:
            self.session.undo()

    def take_key(self, key: int) -> bool:
        """False for a key that means nothing now."""
        is_deleting = key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if key == Qt.Key.Key_Escape:
            is_idle = not self._clicks and self._held is None
            self.let_go()
            if is_idle and self.session.line is not None:
                self.choose(Mode.SHAPE)
        elif self._clicks and is_deleting:
            self.undo()
        elif self.mode is Mode.DRAW and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._end_drawing(closed=False)
        elif is_deleting and (hit := self.hit(self._pointer)) and hit.kind in ("waypoint", "stop"):
            self.attempt(Editor.delete_stop if hit.kind == "stop" else Editor.delete_waypoint, hit.number)
        else:
            return False
        return True

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        self._pointer = event.pos()
        if event.button() == Qt.MouseButton.LeftButton:
            self.callout.hide()
            self._pressed_at, self._has_moved = event.pos(), False
            hit = self.hit(event.pos())
            self._held = hit if self._can_drag(hit) else None

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        self._pointer = event.pos()
        if self._pressed_at is not None:
            moved_px = (event.pos() - self._pressed_at).manhattanLength()
            self._has_moved |= moved_px >= QApplication.startDragDistance() / (2 if self._held else 1)
            if not self._has_moved:
                return
            if self._held is None:
                self.canvas().panAction(event)
                return
        self._preview_soon.start()

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        self._pointer = event.pos()
        if event.button() == Qt.MouseButton.RightButton and self._clicks:
            (partial(self._end_drawing, closed=False) if self.mode is Mode.DRAW else self.let_go)()
        if event.button() != Qt.MouseButton.LeftButton or self._pressed_at is None:
            return
        held, location = self._held, self._at(event.pos())
        self._pressed_at = self._held = None
        self._preview_soon.stop()
        if self._has_moved and held is None:
            self.canvas().panActionEnd(event.pos())
        elif location is None:
            self.let_go()
        elif self._has_moved and held is not None and held.kind == "stop":
            self.attempt(Editor.move_stop, held.number, location)
        elif self._has_moved and held is not None:
            self.attempt(Editor.drag, held.grab, location)
        else:
            self._click(location)

    def canvasDoubleClickEvent(self, event: QgsMapMouseEvent) -> None:
        hit = self.hit(event.pos())
        if self.mode is Mode.DRAW:
            self._end_drawing(closed=False)
        elif hit and hit.kind == "waypoint":
            self.attempt(Editor.delete_waypoint, hit.number)
        elif hit and hit.kind == "stop":
            self.rename_wanted.emit(hit.number)

    def _at(self, pixel: QPoint) -> Location | None:
        return self._overlay.location_at(self.toMapCoordinates(pixel))

    def _pixel(self, location: Location) -> QPoint:
        on_map = self._overlay.on_map(points([location]))
        return self._pointer if on_map.isEmpty() else self.toCanvasCoordinates(on_map.asMultiPoint()[0])

    def _can_drag(self, hit: Hit | None) -> bool:
        kinds = {Mode.SHAPE: ("waypoint", "route"), Mode.STOPS: ("stop",)}.get(self.mode, ())
        return hit is not None and hit.kind in kinds

    def _click(self, location: Location) -> None:
        if self.mode is Mode.DRAW:
            self._draw_to(location)
        elif (hit := self.hit(self._pointer)) is None:
            self.let_go()
        elif hit.kind == "other route":
            self.session.choose(hit.number)
        elif self.mode is Mode.LOCK and self._clicks:
            self.attempt(Editor.lock, self._clicks.pop(), location)
        elif self.mode is Mode.LOCK and self.session.can_reshape:
            self._clicks = [location]
            self._preview()
        elif hit.kind == "route":
            self.attempt(Editor.add_stop if self.mode is Mode.STOPS else Editor.add_waypoint, location)

    def _is_closing(self) -> bool:
        if len(self._clicks) < 2:
            return False
        return bool((self._pointer - self._pixel(self._clicks[0])).manhattanLength() <= 1.5 * _GRIP_PX)

    def _draw_to(self, location: Location) -> None:
        if self._is_closing():
            self._end_drawing(closed=True)
            return
        preview = self.session.editor.preview_drawing([*self._clicks, location], closed=False)
        # A lone point has no shape yet; it is refused only if the reason has a spot.
        if preview.shape is None and preview.spot is not None:
            self._show(preview, partial(self._draw_on, list(self._clicks), location))
        else:
            self._clicks.append(location)
            self._show(preview if preview.shape else Preview(None))

    def _draw_on(self, clicks: list[Location], location: Location) -> None:
        self._clicks = clicks
        self._draw_to(location)

    def _end_drawing(self, *, closed: bool) -> None:
        if self._clicks:
            self.attempt_new(Editor.draw, list(self._clicks), closed)

    def _try(self, edit: Callable[[], object]) -> None:
        try:
            edit()
        except InputError as error:
            preview = error.preview if isinstance(error, NoWayError) else Preview(None, str(error))
            self._show(preview, partial(self._try, edit))

    def _preview(self) -> None:
        session, held, location = self.session, self._held, self._at(self._pointer)
        if location is None or (self._is_refusing and self.callout.isVisible()):
            return  # the reason stays until the next click, and the pointer can travel to its offer
        self._is_refusing = False
        if held is not None or self._clicks:
            self.previewing.emit()
        if held is not None and held.kind == "stop":
            self._overlay.draw(PREVIEW_MARKS, [Mark(points([location]), INK, 12)])
        elif held is not None and session.route is not None:
            self._show(session.editor.preview(session.route, held.grab, location))
        elif self.mode is Mode.DRAW and self._clicks:
            is_closing = self._is_closing()
            clicks = self._clicks if is_closing else [*self._clicks, location]
            self._show(session.editor.preview_drawing(clicks, closed=is_closing))
        else:
            self._hover(self.hit(self._pointer) if self.mode is not Mode.DRAW else None)

    def _hover(self, hit: Hit | None) -> None:
        frame, line, cursors = self.session.editor.area.frame, self.session.line, Qt.CursorShape
        is_clickable = cursors.PointingHandCursor if hit else cursors.CrossCursor
        self.canvas().setCursor(cursors.SizeAllCursor if self._can_drag(hit) else is_clickable)
        self.callout.hide()
        drawn = [Mark(points(self._clicks), LOCK_COLOUR, 14)]
        if hit is not None and line is not None:
            if self._clicks and hit.kind == "route":
                ends = frame.point(self._clicks[0]), hit.spot
                locked = marks.stretch(line, *(line.route.line.project(end) for end in ends))
                drawn.append(Mark(marks.located(frame, locked), f"#a0{LOCK_COLOUR[1:]}", 15))
            drawn.append(Mark(marks.located(frame, hit.spot), "#b0222222", 14))
            if hit.kind == "stop":
                self.callout.say(line.stops.names[hit.number], self._pointer)
            elif hit.kind == "other route":
                self.callout.say(self.session.label(hit.number), self._pointer)
        self._overlay.draw(PREVIEW_MARKS, drawn)

    def _show(self, preview: Preview, again: Callable[[], object] | None = None) -> None:
        """With an edit to try `again`, it offers to open the road that is in the way."""
        frame, line = self.session.editor.area.frame, self.session.line
        self._is_refusing = again is not None
        drawn = [Mark(points(self._clicks), INK, 12)]
        if preview.shape is not None:
            shape = preview.shape
            text = project_units().long(shape.length)
            if self.mode is not Mode.DRAW and line is not None:
                change_m = shape.length - line.route.line.length
                sign = "\N{MINUS SIGN}" if round(change_m) < 0 else "+"
                text += f" ({sign}{project_units().long(abs(change_m))})"
                shape, dropped = marks.beyond(shape, line.route.line), marks.beyond(line.route.line, shape)
                drawn.append(Mark(marks.located(frame, dropped), "#b4ffffff", 7))
            drawn += [
                Mark(marks.located(frame, shape), INK, 4),
                Mark(marks.located(frame, preview.spot), INK, 14),
            ]
            self.callout.say(text, self._pointer)
        elif preview.reason:
            pixel, offer = self._pointer, None
            if preview.spot is not None:
                cross = QgsRubberBand.IconType.ICON_X
                drawn.append(Mark(marks.located(frame, preview.spot), WARNING_COLOUR, 16, icon=cross))
                pixel = self._pixel(frame.location(preview.spot))
            if preview.road is not None:
                drawn.append(Mark(marks.located(frame, preview.road), WARNING_COLOUR, 4))
                offer = again and partial(self.opening_wanted.emit, preview.road, again)
            self.callout.say(preview.reason, pixel, offer)
        self._overlay.draw(PREVIEW_MARKS, drawn)
