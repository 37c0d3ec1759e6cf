"""The time of day, the service that runs already, and today's line."""

from typing import Any

from qgis.PyQt.QtCore import pyqtSignal

from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.section import Section, Values
from cruise_planner.qgis_plugin.panel.source_picker import LinePicker
from cruise_planner.qgis_plugin.panel.widgets import Choice, Number, button
from cruise_planner.request.plan_request import DemandRequest


class DemandSection(Section):
    score_wanted = pyqtSignal()

    def __init__(self) -> None:
        super().__init__(tr("Demand and today's service"))
        periods = {
            "all-day": tr("All day"),
            "peak": tr("Peak"),
            "midday": tr("Midday"),
            "evening": tr("Evening"),
            "weekend": tr("Weekend"),
        }
        self.period = Choice(periods, tr("Each kind of place counts for more or less at this time."))
        self.existing = LinePicker(
            tr("Existing service"), tr("Lines that stay. Places near them count for less.")
        )
        self.discount = Number(0, 100, 5, 2, tr("How much of its weight a place loses if it is served."))
        self.discount.setSuffix(" %")
        self.today = LinePicker(tr("Today's line"), tr("A line to show beside the new routes."))
        self.score = button(
            tr("Score this line"), tr("Give it the same figures, without planning."), self.score_wanted.emit
        )
        self.pickers = {"existing_service": self.existing, "today": self.today}
        self.form.addRow(tr("Time of day"), self.period)
        self.form.addRow(tr("Existing service"), self.existing)
        self.form.addRow(tr("Its discount"), self.discount)
        self.form.addRow(tr("Today's line"), self.today)
        self.form.addRow("", self.score)
        self.watch(self.period.currentIndexChanged, self.discount.valueChanged)
        self.watch(self.existing.changed, self.today.changed)
        self.changed.connect(self._show_rows)

    def values(self) -> dict[str, Any]:
        sources = {setting: picker.source for setting, picker in self.pickers.items()}
        discount = round(self.discount.value() / 100, 6)
        return {"period": self.period.value(), "existing_discount": discount, **sources}

    def show_values(self, values: Values) -> None:
        self.period.set_value(values.get("period", DemandRequest.period))
        self.discount.setValue(100 * values.get("existing_discount", DemandRequest.existing_discount))
        for setting, picker in self.pickers.items():
            picker.show_source(values.get(setting))

    def owns(self, setting: str) -> bool:
        return setting == "lines" or super().owns(setting)

    def _show_rows(self) -> None:
        self.show_row(self.discount, self.existing.source is not None)
        self.score.setVisible(self.today.source is not None)
