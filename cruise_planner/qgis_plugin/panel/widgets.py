"""Small widgets that the panel and its dialogs share."""

import html
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from qgis.core import QgsApplication
from qgis.gui import QgsDoubleSpinBox
from qgis.PyQt.QtCore import QSignalBlocker, Qt
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cruise_planner.errors import InputError
from cruise_planner.language import tr

VALUE = Qt.ItemDataRole.UserRole


class Note(QLabel):
    """Wrapped plain text that takes no room while it is empty."""

    def __init__(self, text: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # a long path must not widen the dock
        self.say(text)

    def say(self, text: str) -> None:
        self.setText(text)
        if not text or self.parent() is not None:  # without a parent it would open as a window
            self.setVisible(bool(text))


class Alert(Note):
    def __init__(self) -> None:
        super().__init__()
        # A see-through tint reads on light and dark themes alike.
        self.setStyleSheet(
            "QLabel { background: rgba(230, 130, 0, 50); border-left: 3px solid #e68200; padding: 4px; }"
        )


class Choice(QComboBox):
    def __init__(self, titles: Mapping[Any, str], tip: str = "") -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(tip)
        self._values = list(titles)
        self.addItems(list(titles.values()))

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def set_value(self, value: Any) -> None:
        if value not in self._values:
            self._values.append(value)
            self.addItem(str(value))
        self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: Any) -> None:
        """Scrolling past a setting must not change it."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Number(QgsDoubleSpinBox):
    """Shows as many decimals as the value has, and is a whole number if it can have none."""

    def __init__(self, low: float, high: float, step: float = 1, decimals: int = 0, tip: str = "") -> None:
        super().__init__()
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setShowClearButton(False)
        self.setToolTip(tip)

    def number(self) -> Any:
        self.interpretText()
        return self.value() if self.decimals() else round(self.value())

    def textFromValue(self, value: float) -> str:
        text: str = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text


class Dialog(QDialog):
    """A form that stays open, with the message, until `read` raises no InputError."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.form = form_layout()
        self.alert = Alert()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(tr("OK"))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText(tr("Cancel"))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(self.form, 1)
        layout.addWidget(self.alert)
        layout.addWidget(self.buttons)
        self._on_accept: Callable[[Any], object] | None = None

    def ask(self, on_accept: Callable[[Any], object], *, leaves_map_free: bool = False) -> None:
        self._on_accept = on_accept
        if leaves_map_free:
            self.show()
            corner = self.parentWidget().mapToGlobal(self.parentWidget().rect().topRight())
            self.move(corner.x() - self.frameGeometry().width(), corner.y())
        else:
            self.open()
        chain_focus(self)

    def read(self) -> Any:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            if self._on_accept is not None:
                self._on_accept(self.read())
        except InputError as error:
            self.alert.say(str(error))
        else:
            super().accept()


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    form = QFormLayout(parent)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setVerticalSpacing(4)
    return form


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None is empty space."""
    layout = QHBoxLayout()
    layout.setSpacing(4)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, 0 if isinstance(widget, QToolButton) else 1)
    return layout


def stacked(*widgets: QWidget) -> QWidget:
    page = QWidget()
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 4, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return page


def theme_icon(name: str) -> QIcon:
    return QgsApplication.getThemeIcon(f"/{name}.svg")


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(QColor(colour))
    return QIcon(pixmap)


def button(text: str, tip: str, on_click: Callable[[], object], icon: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setAutoDefault(False)
    if icon:
        widget.setIcon(theme_icon(icon))
    widget.clicked.connect(lambda: on_click())
    return widget


def icon_button(icon: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(theme_icon(icon))
    widget.setToolTip(tip)
    widget.setAccessibleName(tip)
    widget.setAutoRaise(True)
    widget.clicked.connect(lambda: on_click())
    return widget


def table(headers: list[str]) -> QTableWidget:
    """Read-only, with a first column that takes the spare width."""
    widget = QTableWidget(0, len(headers))
    widget.setHorizontalHeaderLabels(headers)
    widget.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    widget.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    widget.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    widget.setTabKeyNavigation(False)
    widget.setWordWrap(False)
    widget.verticalHeader().hide()
    widget.verticalHeader().setMinimumSectionSize(1)
    widget.verticalHeader().setDefaultSectionSize(widget.fontMetrics().height() + 5)
    widget.horizontalHeader().setHighlightSections(False)
    widget.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    widget.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return widget


def fill_table(widget: QTableWidget, rows: Sequence[Sequence[QTableWidgetItem]]) -> None:
    """As one change, or a table on show would measure all its cells again after each."""
    widget.setRowCount(len(rows))
    model = widget.model()
    with QSignalBlocker(model):
        for at, items in enumerate(rows):
            for column, item in enumerate(items):
                widget.setItem(at, column, item)
    if rows:
        model.dataChanged.emit(model.index(0, 0), model.index(len(rows) - 1, widget.columnCount() - 1))


def figure_cells(texts: Sequence[str]) -> list[QTableWidgetItem]:
    """A name, and then its numbers."""
    return [cell(text, is_number=column > 0, tip=texts[0]) for column, text in enumerate(texts)]


def cell(text: str, *, is_number: bool = False, tip: str = "") -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(plain_tip(tip))
    if is_number:
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item


def plain_tip(text: str) -> str:
    """Tooltips take markup, and a user's text must stay text."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def chain_focus(root: QWidget) -> None:
    """Make Tab follow the layout, whatever order the widgets were made in."""
    widgets = _laid_out(root.layout())
    for before, after in pairwise(widgets):
        QWidget.setTabOrder(before, after)


def _laid_out(layout: Any) -> list[QWidget]:
    widgets = []
    for index in range(layout.count()):
        item = layout.itemAt(index)
        widget = item.widget()
        if widget is not None and widget.focusPolicy() not in (
            Qt.FocusPolicy.NoFocus,
            Qt.FocusPolicy.ClickFocus,
        ):
            widgets.append(widget)
        if isinstance(widget, QGroupBox):  # its folding button is in no layout
            widgets += [child for child in widget.children() if isinstance(child, QToolButton)]
        if inner := item.layout() or (widget and widget.layout()):
            widgets += _laid_out(inner)
    return widgets
