"""What editing draws on the map: the routes with their handles, and a note at a spot."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from qgis.core import QgsGeometry
from qgis.gui import QgsMapCanvas, QgsRubberBand
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtWidgets import QFrame, QVBoxLayout
from shapely.ops import substring

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.outputs.route_looks import TODAY_COLOUR
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.qgis_plugin.panel.edit.page import Mode
from cruise_planner.qgis_plugin.panel.edit.session import Session
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, from_shapely
from cruise_planner.qgis_plugin.panel.widgets import Note, button
from cruise_planner.sources.frame import Frame
from cruise_planner.transit.line import Line

LOCK_COLOUR = "#ffc800"
_SAME_STREET_M = 0.5
_NOTE_CHARACTERS = 34  # to a line
_BESIDE_PX = 16


def located(frame: Frame, shape: Any) -> QgsGeometry:
    return from_shapely(shapely.transform(shape, lambda xy: frame.restore_xy(xy, frame.location_crs)))


def waypoints_xy(line: Line) -> Floats:
    return line.route.xy_at(np.array(line.waypoints_m, dtype=float))


def stretch(line: Line, start_m: float, end_m: float) -> Any:
    """In driving order, which on a loop may lead past its start."""
    shape = line.route.line
    if start_m > end_m and line.route.closed:
        return shapely.union(substring(shape, start_m, shape.length), substring(shape, 0, end_m))
    return substring(shape, start_m, end_m)


def beyond(shape: shapely.LineString, other: shapely.LineString) -> Any:
    """The parts that the other does not drive."""
    return shape.difference(other.buffer(_SAME_STREET_M, quad_segs=1))


def route_marks(session: Session, mode: Mode) -> list[Mark]:
    frame, line = session.editor.area.frame, session.line
    marks = [
        Mark(located(frame, other.route.line), f"#90{(other.colour or TODAY_COLOUR)[1:]}", 2)
        for other in session.editor.lines.values()
        if other is not line and other.colour  # a whole feed's lines have none, and would hide the streets
    ]
    if line is None:
        return marks
    colour, shape = line.colour or TODAY_COLOUR, located(frame, line.route.line)
    marks += [Mark(located(frame, stretch(line, *ends)), LOCK_COLOUR, 15) for ends in line.locked_m]
    marks += [Mark(shape, "#ffffff", 8), Mark(shape, colour, 5, has_arrows=True)]
    stops = located(frame, shapely.multipoints(line.stops.xy))
    size = 15 if mode is Mode.STOPS else 11
    marks += [Mark(stops, colour, size), Mark(stops, "#ffffff", size - 5)]
    if mode is Mode.SHAPE and session.route and session.can_reshape:
        xy, box = waypoints_xy(line), QgsRubberBand.IconType.ICON_FULL_BOX
        for some, core in ((xy, "#ffffff"), (xy[~np.array(session.editor.is_implied(session.route))], INK)):
            handles = located(frame, shapely.multipoints(some))
            marks += [Mark(handles, INK, 11, icon=box), Mark(handles, core, 8, icon=box)]
    return marks


class Callout(QFrame):
    """A note beside a spot of the map. It goes when the map moves."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setFrameShape(QFrame.Shape.Box)
        self.setAutoFillBackground(True)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._on_open: Callable[[], object] | None = None
        self.note = Note()
        self.open = button(tr("Open it to buses"), tr("Only if you know that a bus can pass."), self._open)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.addWidget(self.note)
        layout.addWidget(self.open)
        canvas.extentsChanged.connect(self.hide)
        self.hide()

    def say(self, text: str, pixel: QPoint, on_open: Callable[[], object] | None = None) -> None:
        self._on_open = on_open
        self.note.say(text)
        self.open.setVisible(on_open is not None)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, on_open is None)
        font = self.fontMetrics()
        width = min(font.horizontalAdvance(text), font.horizontalAdvance("0" * _NOTE_CHARACTERS)) + 20
        width = max(width, self.open.sizeHint().width() + 20) if on_open else width
        self.layout().activate()
        self.setFixedSize(width, self.layout().totalHeightForWidth(width))
        room = self.parentWidget().size() - self.size()
        x, y = pixel.x() + _BESIDE_PX, pixel.y() + _BESIDE_PX
        y = y if y <= room.height() else pixel.y() - _BESIDE_PX - self.height()
        self.move(max(min(x, room.width()), 0), max(min(y, room.height()), 0))
        self.show()

    def _open(self) -> None:
        self.hide()
        if self._on_open is not None:
            self._on_open()
