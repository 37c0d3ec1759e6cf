"""The keys of editing, and the history that they step through while no route is being edited."""

from typing import Any

from qgis.gui import QgsMapTool
from qgis.PyQt.QtCore import QEvent, QObject, Qt, pyqtSignal
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import QWidget

from cruise_planner.qgis_plugin.panel.edit.route_tool import RouteTool
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm

_CTRL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
_REDO_KEYS = ((Qt.Key.Key_Y, _CTRL), (Qt.Key.Key_Z, _CTRL | _SHIFT))  # each system has only one of them


class Keys(QObject):
    """While editing, the panel and the map take them before QGIS. Else they get what QGIS has no use for."""

    undo_pressed = pyqtSignal()
    redo_pressed = pyqtSignal()

    def __init__(self, tool: RouteTool, dock: QWidget) -> None:
        super().__init__(dock)
        self.is_editing = False
        self._tool, self._dock, self._window = tool, dock, dock.parentWidget()
        self._watched = dock, tool.canvas(), self._window
        for widget in self._watched:
            widget.installEventFilter(self)

    def shut_down(self) -> None:
        for widget in self._watched:
            widget.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress) or self._dock.isHidden():
            return False
        canvas, keys = self._tool.canvas(), QKeySequence.StandardKey
        tool = canvas.mapTool()
        if watched is not self._dock and tool is not None and tool.flags() & QgsMapTool.Flag.EditTool:
            return False
        is_redo = event.matches(keys.Redo) or (event.key(), event.modifiers()) in _REDO_KEYS
        is_step, is_for_tool = is_redo or event.matches(keys.Undo), watched is canvas and tool is self._tool
        if event.type() == QEvent.Type.ShortcutOverride:
            is_deleting = is_for_tool and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
            if is_taken := self.is_editing and watched is not self._window and (is_step or is_deleting):
                event.accept()
            return is_taken
        if is_step:
            (self.redo_pressed if is_redo else self.undo_pressed).emit()
        return is_step or (is_for_tool and self._tool.take_key(event.key()))


class MapHistory(QObject):
    """Of what clicks on the map put in the form: the depot, the pins and the street edits."""

    def __init__(self, form: PlanForm) -> None:
        super().__init__(form)
        self._form, self._is_stepping = form, False
        self.clear()
        form.filled.connect(self.clear)
        form.changed.connect(self._note)

    def clear(self) -> None:
        self._states, self._at = [self._state()], 0

    def step(self, by: int) -> bool:
        """False at the end of the history."""
        if self._at + by not in range(len(self._states)):
            return False
        self._at += by
        (depot, pins, edits), self._is_stepping = self._states[self._at], True
        self._form.depot.place(depot)
        self._form.trip.set_pins(*pins)
        self._form.edits.show_values(edits)
        self._states[self._at], self._is_stepping = self._state(), False
        return True

    def _state(self) -> tuple[Any, ...]:
        form = self._form
        return form.depot.clicked_at, (list(form.trip.vias), form.trip.end), form.edits.values()

    def _note(self) -> None:
        if not self._is_stepping and (state := self._state()) != self._states[self._at]:
            self._at += 1
            self._states[self._at :] = [state]
