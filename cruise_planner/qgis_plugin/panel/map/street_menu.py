"""What a right-click on the map offers."""

from functools import partial
from typing import Any

from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtWidgets import QMenu

from cruise_planner.language import tr
from cruise_planner.outputs.directions import TURN_TITLES, street_name
from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.form.edits_section import Edit, EditsSection
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, line
from cruise_planner.qgis_plugin.panel.widgets import menu_text

_MARKS = "menu"


class StreetMenu(QObject):
    edited = pyqtSignal(str)

    def __init__(self, edits: EditsSection, overlay: Overlay) -> None:
        super().__init__(edits)
        self._edits, self._overlay = edits, overlay

    def fill(self, menu: QMenu, roads: Any, location: Location) -> None:
        menu.aboutToHide.connect(lambda: self._overlay.draw(_MARKS))
        if road := roads.road_at(location):
            self._add_road(menu, road)
        if turns := roads.turns_at(location):
            submenu = menu.addMenu(tr("Ban a turn"))
            for turn in turns:
                self._add_turn(submenu, turn)
        else:
            menu.addAction(tr("To ban a turn, zoom in and right-click its junction")).setEnabled(False)

    def _add_road(self, menu: QMenu, road: Any) -> None:
        name = street_name(road.name)
        if earlier := self._edits.edit_on(line(road.line)):
            action = menu.addAction(menu_text(tr("Undo the edit of {street}").format(street=name)))
            action.triggered.connect(partial(self._undo, earlier))
        else:
            title = tr("Close {street} to buses") if road.is_open else tr("Open {street} to buses")
            action = menu.addAction(menu_text(title.format(street=name)))
            edit = Edit("closed" if road.is_open else "opened", road.location, name, road.line)
            action.triggered.connect(partial(self._apply, edit))
        action.hovered.connect(partial(self._preview, road.line))
        self._preview(road.line)

    def _add_turn(self, menu: QMenu, turn: Any) -> None:
        kind = TURN_TITLES.get(str(turn.kind), str(turn.kind))
        name = f"{street_name(turn.from_name)} → {street_name(turn.to_name)} ({kind})"
        action = menu.addAction(menu_text(name))
        action.hovered.connect(partial(self._preview, turn.line))
        action.triggered.connect(partial(self._apply, Edit("banned_turns", turn.line, name)))

    def _preview(self, locations: Any) -> None:
        self._overlay.draw(_MARKS, [Mark(line(locations), "#c8ffc800", 9)])

    def _apply(self, edit: Edit, *_: Any) -> None:
        self._edits.add(edit)
        self.edited.emit(edit.title())

    def _undo(self, edit: Edit, *_: Any) -> None:
        self._edits.remove(edit)
        self.edited.emit(tr("The edit is undone."))
