"""The budget, as a length, a run time or a number of buses."""

from typing import Any

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from cruise_planner.language import tr
from cruise_planner.limits import MAX_BUDGET_KM
from cruise_planner.qgis_plugin.panel.form.rows import number_box
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Choice, row
from cruise_planner.settings import settings_of
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit

_FIRST_BUDGETS = {"max_km": 10.0, "max_minutes": 45.0, "buses": 3}


class BudgetRow(QWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._max_km: float | None = None  # exact, whatever the box rounds it to
        declared = settings_of(PlanRequest)
        self.length, self.minutes, self.buses = (number_box(declared[name]) for name in _FIRST_BUDGETS)
        self.length.setDecimals(2)
        self.length.setMinimum(0)
        self.length.setSpecialValueText(tr("No budget"))
        self.minutes.setSuffix(f" {tr('min')}")
        self.headway = number_box(settings_of(ServiceSettings)["headway_min"])
        self.headway.setPrefix(f"{tr('every')} ")
        self.headway.setSuffix(f" {tr('min')}")
        self.buses.setMaximumWidth(
            self.fontMetrics().horizontalAdvance("0" * 7)
        )  # the headway needs the room
        kinds = {"max_km": tr("Length"), "max_minutes": tr("Run time"), "buses": tr("Buses")}
        self.kind = Choice(kinds, tr("Give the budget as a length, a run time or a number of buses."))
        self.kind.setMinimumContentsLength(6)
        layout = row(self.kind, self.length, self.minutes, self.buses, self.headway)
        layout.setContentsMargins(0, 0, 0, 0)
        for at in (0, 3):
            layout.setStretch(at, 0)
        self.setLayout(layout)
        self.length.valueChanged.connect(self._read_length)
        self.kind.currentIndexChanged.connect(self._show_kind)
        for signal in (self.kind.currentIndexChanged, self.minutes.valueChanged, self.buses.valueChanged):
            signal.connect(self.changed)
        self._show_kind()

    @property
    def amount(self) -> float | None:
        """In the request's unit."""
        amounts = {"max_minutes": self.minutes.value(), "buses": round(self.buses.value())}
        return amounts.get(self.kind.value(), self._max_km)

    @property
    def scale(self) -> float:
        """The request's units in one of those that are shown."""
        return project_units().size(Unit.KM) if self.kind.value() == "max_km" else 1.0

    def values(self) -> dict[str, Any]:
        return {**dict.fromkeys(_FIRST_BUDGETS), self.kind.value(): self.amount}

    def show_values(self, values: Values) -> None:
        kind = next((kind for kind in ("max_minutes", "buses") if values.get(kind)), "max_km")
        amounts: dict[str, Any] = _FIRST_BUDGETS | {kind: values.get(kind, _FIRST_BUDGETS[kind])}
        self.minutes.setValue(amounts["max_minutes"])
        self.buses.setValue(amounts["buses"])
        self.set_length(amounts["max_km"])
        self.kind.set_value(kind)

    def set_length(self, max_km: float | None) -> None:
        self._max_km = max_km
        self.kind.set_value("max_km")
        self.show_units()
        self.changed.emit()

    def show_units(self) -> None:
        units = project_units()
        self.length.blockSignals(True)
        self.length.setSuffix(f" {units.name(Unit.KM)}")
        self.length.setMaximum(int(MAX_BUDGET_KM / units.size(Unit.KM)))
        self.length.setValue((self._max_km or 0) / units.size(Unit.KM))
        self.length.blockSignals(False)

    def _read_length(self, value: float) -> None:
        self._max_km = value * project_units().size(Unit.KM) or None
        self.changed.emit()

    def _show_kind(self) -> None:
        kind = self.kind.value()
        self.length.setVisible(kind == "max_km")
        self.minutes.setVisible(kind == "max_minutes")
        self.buses.setVisible(kind == "buses")
        self.headway.setVisible(kind == "buses")
