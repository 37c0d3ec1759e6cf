"""The Plan and Refine tabs: their sections, top to bottom."""

from collections.abc import Sequence
from typing import Any

from qgis.gui import QgsScrollArea
from qgis.PyQt.QtCore import Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QAbstractSpinBox, QFrame, QVBoxLayout, QWidget

from cruise_planner.errors import InputError, MissingPackageError
from cruise_planner.qgis_plugin.panel.form.alternatives_section import AlternativesSection
from cruise_planner.qgis_plugin.panel.form.demand_section import DemandSection
from cruise_planner.qgis_plugin.panel.form.depot_section import DepotSection
from cruise_planner.qgis_plugin.panel.form.edits_section import EditsSection
from cruise_planner.qgis_plugin.panel.form.folded_sections import SearchSection, ServiceSection
from cruise_planner.qgis_plugin.panel.form.place_options import shifted
from cruise_planner.qgis_plugin.panel.form.places_section import PlacesSection
from cruise_planner.qgis_plugin.panel.form.roads_section import RoadsSection
from cruise_planner.qgis_plugin.panel.form.schemes_section import SchemesSection
from cruise_planner.qgis_plugin.panel.form.section import Section, Values
from cruise_planner.qgis_plugin.panel.form.source_picker import SourcePicker
from cruise_planner.qgis_plugin.panel.form.travellers_section import TravellersSection
from cruise_planner.qgis_plugin.panel.form.trip_section import TripSection
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay
from cruise_planner.qgis_plugin.panel.widgets import chain_focus

_REFINEMENTS = (
    "via",
    "end",
    "avoid",
    "keep",
    "both_directions",
    "sweep",
    "existing_service",
    "today",
    "homes",
    "jobs",
    "trips",
)


class Page(QgsScrollArea):
    def lay_out(self, sections: Sequence[Section]) -> None:
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        for section in sections:
            layout.addWidget(section)
        layout.addStretch()
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalOnly(True)
        chain_focus(body)


class PlanForm(Page):
    """The page with all that a first plan needs. `refine` is the page with the rest."""

    changed = pyqtSignal()
    filled = pyqtSignal()  # by `show_values`
    fault_shown = pyqtSignal(QWidget)  # its page

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._is_filling = False
        self.roads = RoadsSection()
        self.places = PlacesSection(overlay)
        self.depot = DepotSection()
        self.schemes = SchemesSection()
        self.edits = EditsSection(overlay)
        self.trip = TripSection(lambda clicks: shifted(clicks, self.depot.datum.value()))
        self.alternatives = AlternativesSection(self.depot.budget)
        self.travellers = TravellersSection()
        self.demand = DemandSection()
        self.service = ServiceSection()
        first = [self.roads, self.places, self.depot, self.schemes, self.edits]
        further = [self.trip, self.alternatives, self.travellers, self.demand, self.service]
        self.search = SearchSection({key for section in (*first, *further) for key in section.values()})
        first.append(self.search)
        self.sections: list[Section] = [*first, *further]
        self.refine = Page()
        self.lay_out(first)
        self.refine.lay_out(further)
        for section in self.sections:
            section.changed.connect(self._pass_on_change)
        self.schemes.method.currentIndexChanged.connect(
            lambda: self.search.follow_method(self.schemes.method.value())
        )
        headways = self.depot.budget.headway, self.service.boxes["headway_min"]
        for box, twin in (headways, headways[::-1]):
            box.valueChanged.connect(lambda value, twin=twin: twin.value() == value or twin.setValue(value))
        headways[0].setValue(headways[1].value())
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
        self.filled.emit()

    def show_units(self) -> None:
        self.depot.budget.show_units()
        self.alternatives.show_units()
        for rows in (self.service.boxes, *(section.rows for section in self.sections)):
            rows.show_units()

    def refinement_count(self) -> int:
        """Of the settings on the second page that change which routes a run has."""
        values = self.values()
        count: int = (values["routes"] > 1) + (values["period"] != "all-day")
        return count + sum(bool(values[key]) for key in _REFINEMENTS)

    def list_layers(self) -> None:
        self.roads.list_layers()
        for picker in self.refine.findChildren(SourcePicker):
            picker.list_layers()

    def start_run(self) -> None:
        """Takes a number that is still being typed, and drops the last run's complaint."""
        for page in (self, self.refine):
            for box in page.findChildren(QAbstractSpinBox):
                box.interpretText()
        if self._at_fault not in (self.roads, self.places):
            self._at_fault.alert.say("")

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
        self.fault_shown.emit(self._page_at_fault())
        self._scroll_soon.start()  # once the message has its size
        return True

    def _page_at_fault(self) -> Page:
        return self if self.isAncestorOf(self._at_fault) else self.refine

    def _scroll_to_fault(self) -> None:
        self._page_at_fault().ensureWidgetVisible(self._at_fault.alert, 0, 10)

    def _pass_on_change(self) -> None:
        if not self._is_filling:
            self.changed.emit()
