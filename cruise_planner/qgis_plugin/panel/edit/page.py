"""The Edit tab: the route in hand, what the mouse does, and the figures as they change."""

from collections.abc import Mapping
from enum import Enum

import numpy as np
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QKeySequence
from qgis.PyQt.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cruise_planner.language import Text, tr
from cruise_planner.outputs.figures import Figure
from cruise_planner.qgis_plugin.panel.widgets import (
    Alert,
    Note,
    cell,
    fill_table,
    icon_button,
    row,
    swatch,
    table,
    theme_icon,
)

WARNING_COLOUR = "#d7191c"
NOW, BEFORE, FIRST = range(3)  # the rows behind each figure


class Mode(Enum):
    """What the mouse does: a title, an icon and a hint."""

    SHAPE = (
        Text("Shape"),
        "mActionVertexTool",
        Text(
            "Drag the route onto another street. Click it to add a waypoint; double-click one to delete it."
        ),
    )
    STOPS = (
        Text("Stops"),
        "mActionAddMarker",
        Text("Click the route to add a stop. Drag a stop to move it; right-click to rename or delete it."),
    )
    LOCK = (
        Text("Lock"),
        "locked",
        Text("Click where a stretch that must stay begins, then where it ends, in driving order."),
    )
    DRAW = (
        Text("Draw"),
        "mActionCaptureLine",
        Text(
            "Click the streets to pass. Click the first point to close a loop, or right-click to end a line."
        ),
    )


class EditPage(QWidget):
    mode_chosen = pyqtSignal(Mode)
    route_chosen = pyqtSignal(int)
    undo_wanted = pyqtSignal()
    redo_wanted = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.routes = QComboBox(accessibleName=tr("Route"), minimumContentsLength=10)
        self.routes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.routes.activated.connect(lambda: self.route_chosen.emit(self.routes.currentData()))
        self.menu = QMenu(self)
        more = QToolButton(text=tr("Route"), popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setToolTip(tr("Name, recolour, copy or delete a route."))
        more.setMenu(self.menu)
        keys = QKeySequence.StandardKey
        self.undo = icon_button("mActionUndo", _with_key(tr("Undo"), keys.Undo), self.undo_wanted.emit)
        self.redo = icon_button("mActionRedo", _with_key(tr("Redo"), keys.Redo), self.redo_wanted.emit)
        self.modes = {mode: self._mode_button(mode) for mode in Mode}
        self._one_mode = QButtonGroup(self)
        for widget in self.modes.values():
            self._one_mode.addButton(widget)
        self.hint, self.alert, self.status = Note(), Alert(), Note()
        self.hint.setMinimumHeight(2 * self.fontMetrics().height())  # or the figures would jump
        self.figures = table(["", tr("Now"), tr("Last edit"), tr("All edits")])
        self.figures.setWordWrap(True)
        header = self.figures.verticalHeader()
        header.setSectionResizeMode(header.ResizeMode.ResizeToContents)
        self.improve = QPushButton(tr("Improve"))
        self.improve.setToolTip(tr("Search on from this route, within the budget. Locked stretches stay."))
        self.smallest = QPushButton(tr("Smallest change"))
        self.smallest.setToolTip(
            tr("Change this route as little as it takes to pass the must-visit points within the budget.")
        )
        self.done = QPushButton(tr("Done"))
        self.done.setToolTip(tr("Compare and export the edited routes. The plan that you began with stays."))
        modes = row()
        for widget in self.modes.values():
            modes.addWidget(widget, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        layout.addLayout(row(self.routes, more, self.undo, self.redo))
        layout.addLayout(modes)
        layout.addWidget(self.hint)
        layout.addWidget(self.figures, 1)
        layout.addWidget(self.alert)
        layout.addWidget(self.status)
        layout.addLayout(row(self.improve, self.smallest, self.done))

    def show_routes(self, looks: Mapping[int, tuple[str, str]], chosen: int | None) -> None:
        """`looks` are names and colours."""
        self.routes.clear()
        for route, (name, colour) in looks.items():
            self.routes.addItem(swatch(colour), name, route)
        self.routes.setCurrentIndex(self.routes.findData(chosen))
        for mode, widget in self.modes.items():
            widget.setEnabled(chosen is not None or mode is Mode.DRAW)

    def show_mode(self, mode: Mode | None) -> None:
        """None while another map tool is in use."""
        self._one_mode.setExclusive(False)
        for other, widget in self.modes.items():
            widget.setChecked(other is mode)
        self._one_mode.setExclusive(True)
        self.hint.say(str(mode.value[2]) if mode else tr("Press one of these buttons to go on editing."))

    def show_figures(self, figures: Mapping[str, Figure], at_fault: str = "", unknown: str = "") -> None:
        """`at_fault` is the key of the figure that is past the budget."""
        rows = []
        for key, figure in figures.items():
            texts = figure.text(NOW) or unknown, _change(figure, BEFORE), _change(figure, FIRST)
            cells = [cell(figure.heading, tip=figure.help), *(cell(text, is_number=True) for text in texts)]
            for column, item in enumerate(cells):
                font = item.font()
                font.setBold(column == 1 or key == at_fault)
                item.setFont(font)
                if key == at_fault:
                    item.setForeground(QColor(WARNING_COLOUR))
            rows.append(cells)
        fill_table(self.figures, rows)

    def _mode_button(self, mode: Mode) -> QToolButton:
        title, icon, hint = mode.value
        widget = QToolButton(text=str(title), icon=theme_icon(icon), checkable=True, toolTip=str(hint))
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        widget.clicked.connect(lambda: self.mode_chosen.emit(mode))
        return widget


def _with_key(title: str, key: QKeySequence.StandardKey) -> str:
    return f"{title} ({QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)})"


def _change(figure: Figure, since: int) -> str:
    """Empty if it is unknown, too small to show, or of a range."""
    metric, change = figure.metric, figure.held[NOW] - figure.held[since]
    if np.isnan(change) or metric.up_to:
        return ""
    size, nothing = (figure.units.number(value, metric.unit, metric.decimals) for value in (abs(change), 0))
    return "" if size == nothing else ("+" if change > 0 else "\N{MINUS SIGN}") + size
