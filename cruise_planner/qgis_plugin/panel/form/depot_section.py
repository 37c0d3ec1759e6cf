"""Where the bus starts, how far it may go, and what it is."""

from typing import Any

from qgis.PyQt.QtWidgets import QPushButton, QRadioButton, QWidget

from cruise_planner.language import tr
from cruise_planner.network.vehicle import VEHICLES, Vehicle
from cruise_planner.outputs.geopackage.record import from_values, stored_values
from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.form.budget_row import BudgetRow
from cruise_planner.qgis_plugin.panel.form.place_options import datum_titles, in_china, shifted
from cruise_planner.qgis_plugin.panel.form.rows import Rows
from cruise_planner.qgis_plugin.panel.form.section import Section, Values
from cruise_planner.qgis_plugin.panel.widgets import Choice, Dialog, Note, icon_button, row, theme_icon
from cruise_planner.settings import settings_of
from cruise_planner.tools.plan.request import PlanRequest


class DepotSection(Section):
    def __init__(self) -> None:
        super().__init__(tr("Depot and budget"))
        self.clicked_at: Location | None = None  # before any shift of datum
        self._vehicle = Vehicle()
        self.pick = QPushButton(theme_icon("cursors/mCapturePoint"), tr("Place the depot"))
        self.pick.setToolTip(tr("Click the map where the bus starts. Drag the depot to move it."))
        self.snap_note = Note()
        self.datum = Choice(
            datum_titles(),
            tr("Amap, Tencent and Baidu maps lie a few blocks off. Say which one you clicked on."),
        )
        self.can_turn = self.add_setting("turn_at_depot", is_placed=False)
        self.budget = BudgetRow()
        vehicle = settings_of(PlanRequest)["vehicle"]
        presets = {name: str(title) for name, title in vehicle.choices.items()}
        self.vehicle = Choice({**presets, None: tr("Own size")}, str(vehicle.help))
        self.edit_vehicle = icon_button(
            "mActionOptions", tr("Set the size and the sharpest turn"), self._edit_vehicle
        )
        self.form.addRow(row(self.pick, self.can_turn))
        self.form.addRow(self.snap_note)
        self.form.addRow(tr("Base map"), self.datum)
        self.form.addRow(tr("Budget"), self.budget)
        self.form.addRow(vehicle.title(), row(self.vehicle, self.edit_vehicle))
        self.side = self.add_setting("drive_on")
        self.watch(self.budget.changed)
        self.vehicle.currentIndexChanged.connect(self._read_vehicle)
        self.vehicle.activated.connect(self._ask_own_size)
        self.watch(self.datum.currentIndexChanged)

    def values(self) -> dict[str, Any]:
        return {
            "depot": self.depot(),
            "depot_clicked_at": self.clicked_at,
            "depot_datum": self.datum.value(),
            **super().values(),
            **self.budget.values(),
            "vehicle": stored_values(self._vehicle),
        }

    def show_values(self, values: Values) -> None:
        self.datum.set_value(values.get("depot_datum", "wgs84"))
        self.place(values.get("depot_clicked_at") or values.get("depot"))
        super().show_values(values)
        self.budget.show_values(values)
        self._set_vehicle(from_values(values.get("vehicle", {}), Vehicle))

    def owns(self, setting: str) -> bool:
        return setting in settings_of(Vehicle) or super().owns(setting)

    def depot(self) -> Location | None:
        return None if self.clicked_at is None else shifted([self.clicked_at], self.datum.value())[0]

    def place(self, location: Location | None) -> None:
        self.clicked_at = None if location is None else (location[0], location[1])
        may_be_shifted = location is not None and in_china([location])
        if not may_be_shifted:
            self.datum.set_value("wgs84")
        self.show_row(self.datum, may_be_shifted)
        self.changed.emit()

    def show_side_found(self, side: str | None) -> None:
        found = {"right": tr("Keeps right, as the roads show"), "left": tr("Keeps left, as the roads show")}
        self.side.setItemText(0, found.get(side or "", tr("As the roads show")))

    def _read_vehicle(self) -> None:
        self._vehicle = VEHICLES.get(self.vehicle.value(), self._vehicle)
        self.changed.emit()

    def _ask_own_size(self) -> None:
        if self.vehicle.value() is None:
            self._edit_vehicle()

    def _edit_vehicle(self) -> None:
        VehicleDialog(self._vehicle, self).ask(self._set_vehicle)

    def _set_vehicle(self, vehicle: Vehicle) -> None:
        self._vehicle = vehicle
        self.vehicle.set_value(next((name for name, preset in VEHICLES.items() if preset == vehicle), None))
        self.changed.emit()


class VehicleDialog(Dialog):
    """The size of a bus that is none of the presets."""

    def __init__(self, vehicle: Vehicle, parent: QWidget) -> None:
        super().__init__(tr("Vehicle"), parent)
        self.form.addRow(Note(str(settings_of(PlanRequest)["vehicle"].help)))
        self.boxes = Rows(settings_of(Vehicle).values(), self.form)
        self.boxes.show_object(vehicle)

    def read(self) -> Vehicle:
        return Vehicle(**self.boxes.arguments())


class SideDialog(Dialog):
    """The question for roads that do not show the driving side."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("Driving side"), parent)
        self.right, self.left = QRadioButton(tr("Keeps right")), QRadioButton(tr("Keeps left"))
        self.right.setChecked(True)
        question = tr(
            "These roads do not show which side traffic keeps to. "
            "It decides the kerb side, and which turns cross oncoming traffic."
        )
        for widget in (Note(question), self.right, self.left):
            self.form.addRow(widget)

    def read(self) -> str:
        return "left" if self.left.isChecked() else "right"
