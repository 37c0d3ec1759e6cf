"""The two sections that start folded, whose rows all come from the declarations of their settings."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING, LearningChanges, LearningSettings
from cruise_planner.outputs.geopackage.record import stored_values
from cruise_planner.qgis_plugin.panel.form.rows import Rows
from cruise_planner.qgis_plugin.panel.form.section import Section, Values
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Note, button
from cruise_planner.settings import settings_of
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.headways import EXAMPLE
from cruise_planner.transit.service_week import week_lines
from cruise_planner.transit.settings import ServiceSettings

_OF_THE_WEEK = ("headway_min", "start_hour", "end_hour", "days_per_week", "headways")


class _Folded(Section):
    def end_with(self, group: Rows) -> None:
        self.watch(*group.signals)
        self.reset = button(tr("Restore the defaults"), "", lambda: self.show_values({}))
        self.form.addRow(self.reset)
        self.setCollapsed(True)


class ServiceSection(_Folded):
    def __init__(self) -> None:
        super().__init__(tr("Stops, timetable and costs"))
        self.boxes, self.week = Rows(), Note()
        for name, setting in settings_of(ServiceSettings).items():
            if name == "headways":  # too long to stand beside its label
                row = self.boxes.add(setting)
                row.label.setBuddy(row.widget)
                for widget in (row.label, row.widget, self.week):
                    self.form.addRow(widget)
            elif name != "units":
                self.boxes.add(setting, self.form)
        self.end_with(self.boxes)
        self.changed.connect(self._enable_dwell)
        self.changed.connect(self._show_week)
        self._show_week()

    def values(self) -> dict[str, Any]:
        return {"service": self.boxes.values() | {"units": project_units().system}}

    def show_values(self, values: Values) -> None:
        self.boxes.show_values(values.get("service", {}))

    def owns(self, setting: str) -> bool:
        return setting in self.boxes

    def _enable_dwell(self) -> None:
        self.boxes["dwell_s"].setEnabled(not self.boxes["commercial_speed_kmh"].value())

    def _show_week(self) -> None:
        """The periods as they are understood, while they are typed."""
        values = self.boxes.values()
        try:
            week = ServiceSettings(**{name: values[name] for name in _OF_THE_WEEK}).week()
        except InputError as error:
            self.week.say(str(error))
        else:
            example = tr("For example: {example}").format(example=EXAMPLE)
            self.week.say("\n".join(week_lines(week, "\n    ")) if values["headways"] else example)


class SearchSection(_Folded):
    """Settings that most planners leave alone: the learner's, and each plain one that has no other place."""

    def __init__(self, placed: Collection[str]) -> None:
        """`placed` are the stored names of those that other sections show."""
        super().__init__(tr("Search and learning"))
        for name, setting in settings_of(PlanRequest).items():
            if setting.is_plain and setting.stored not in placed:
                self.add_setting(name)
        # Each box shows the method's default in place of "not stated".
        learning = (replace(setting, is_optional=False) for setting in settings_of(LearningChanges).values())
        self.learning = Rows(learning, self.form)
        self._defaults = _as_values(ROUTE_LEARNING)
        self.learning.show_values(self._defaults)
        self.end_with(self.learning)

    def values(self) -> dict[str, Any]:
        return super().values() | {"learning": self._changes()}

    def show_values(self, values: Values) -> None:
        super().show_values(values)
        self.learning.show_values(self._defaults | values.get("learning", {}))

    def owns(self, setting: str) -> bool:
        return setting in self.learning or super().owns(setting)

    def follow_method(self, method: str) -> None:
        """What the user changed stays; the rest moves to this method's defaults."""
        changes = self._changes()
        self._defaults = _as_values(PAPER_LEARNING if method == "paper" else ROUTE_LEARNING)
        self.learning.show_values(self._defaults | changes)
        self.rows["effort"].setEnabled(method in ("best", "exact"))

    def _changes(self) -> dict[str, float]:
        return {
            key: number for key, number in self.learning.values().items() if number != self._defaults[key]
        }


def _as_values(learning: LearningSettings) -> dict[str, Any]:
    return dict(stored_values(LearningChanges(**asdict(learning))))
