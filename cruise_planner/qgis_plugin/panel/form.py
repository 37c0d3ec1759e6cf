"""The Plan tab: its sections, top to bottom."""

from typing import Any

from qgis.gui import QgsScrollArea
from qgis.PyQt.QtCore import Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QFrame, QVBoxLayout, QWidget

from cruise_planner.errors import InputError, MissingPackageError
from cruise_planner.qgis_plugin.panel.depot_section import DepotSection
from cruise_planner.qgis_plugin.panel.edits_section import EditsSection
from cruise_planner.qgis_plugin.panel.overlay import Overlay
from cruise_planner.qgis_plugin.panel.places_section import PlacesSection
from cruise_planner.qgis_plugin.panel.roads_section import RoadsSection
from cruise_planner.qgis_plugin.panel.schemes_section import SchemesSection
from cruise_planner.qgis_plugin.panel.search_section import SearchSection
from cruise_planner.qgis_plugin.panel.section import Section, Values
from cruise_planner.qgis_plugin.panel.widgets import chain_focus


class PlanForm(QgsScrollArea):
    changed = pyqtSignal()

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._is_filling = False
        self.roads = RoadsSection()
        self.places = PlacesSection(overlay)
        self.depot = DepotSection()
        self.schemes = SchemesSection()
        self.edits = EditsSection(overlay)
        self.search = SearchSection()
        self.sections: list[Section] = [
            self.roads,
            self.places,
            self.depot,
            self.schemes,
            self.edits,
            self.search,
        ]
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        for section in self.sections:
            layout.addWidget(section)
            section.changed.connect(self._pass_on_change)
        layout.addStretch()
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalOnly(True)
        chain_focus(body)
        self.schemes.method.currentIndexChanged.connect(
            lambda: self.search.follow_method(self.schemes.method.value())
        )
        self._at_fault: Section = self.roads
        self._scroll_soon = QTimer(self, singleShot=True, interval=50, timeout=self._scroll_to_fault)

    def values(self) -> dict[str, Any]:
        return {key: value for section in self.sections for key, value in section.values().items()}

    def show_values(self, values: Values) -> None:
        """Does not signal a change."""
        self._is_filling = True
        try:
            for section in self.sections:
                section.show_values(values)
        finally:
            self._is_filling = False

    def show_error(self, error: InputError, fallback: Section | None = None) -> bool:
        """False if the error is about no setting of this form."""
        section = next((section for section in self.sections if section.owns(error.setting or "")), fallback)
        if section is None or isinstance(error, MissingPackageError):
            return False
        if section is self.roads:
            self.roads.setting_at_fault = error.setting
        section.setCollapsed(False)
        section.alert.say(str(error))
        self._at_fault = section
        self._scroll_soon.start()  # once the message has its size
        return True

    def _scroll_to_fault(self) -> None:
        self.ensureWidgetVisible(self._at_fault.alert, 0, 10)

    def _pass_on_change(self) -> None:
        if not self._is_filling:
            self.changed.emit()
