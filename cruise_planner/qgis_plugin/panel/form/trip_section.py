"""Where the route must go, where it ends and what it keeps out of."""

from collections.abc import Callable, Sequence
from typing import Any

from qgis.core import Qgis
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QListWidget, QPushButton

from cruise_planner.language import tr
from cruise_planner.limits import MAX_VIAS
from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.form.section import Section, Values
from cruise_planner.qgis_plugin.panel.form.source_picker import LinePicker, SourcePicker
from cruise_planner.qgis_plugin.panel.widgets import Note, icon_button, row, theme_icon
from cruise_planner.settings import settings_of
from cruise_planner.tools.plan.request import PlanRequest

_MOST_ROWS = 4


class TripSection(Section):
    def __init__(self, true_locations: Callable[[Sequence[Location]], Sequence[Location]]) -> None:
        """Pins are held as they were clicked, and `true_locations` undoes the base map's shift."""
        super().__init__(tr("Constraints"))
        self.true_locations = true_locations
        self.vias: list[Location] = []
        self.end: Location | None = None
        self.pin = QPushButton(theme_icon("mActionAddMarker"), tr("Must-visit points"))
        self.pin.setToolTip(tr("Click the map to pin a point. Drag it to move it; right-click to remove it."))
        self.pick_end = QPushButton(theme_icon("cursors/mCapturePoint"), tr("Terminal"))
        self.pick_end.setToolTip(tr("Click the map where the line ends. Without a terminal it is a loop."))
        self.hint = Note()
        self.list = QListWidget(accessibleName=tr("Must-visit points"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.earlier = icon_button("mActionArrowUp", tr("Visit this point earlier"), self._move_earlier)
        self.remove = icon_button(
            "symbologyRemove", tr("Remove this point"), lambda: self.remove_pin(self.list.currentRow())
        )
        self.in_order = self.add_setting("via_in_order", is_placed=False)
        shape, avoid = Qgis.GeometryType, settings_of(PlanRequest)["avoid"]
        self.avoid = SourcePicker(
            avoid.title(),
            str(avoid.help),
            [shape.Polygon, shape.Line, shape.Point],
            tr("Map layers") + " (*.gpkg *.shp *.geojson *.fgb *.kml)",
        )
        self.draw = icon_button("mActionCapturePolygon", tr("Draw an area to avoid"), lambda: None)
        self.avoid.top.addWidget(self.draw)
        keep = settings_of(PlanRequest)["keep"]
        self.keep = LinePicker(keep.title(), str(keep.help))
        self.form.addRow(row(self.pin, self.pick_end))
        self.form.addRow(self.hint)
        self.form.addRow(row(self.list, self.earlier, self.remove))
        self.form.addRow(self.in_order)
        self.form.addRow(avoid.title(), self.avoid)
        self.form.addRow(keep.title(), self.keep)
        self.list.currentRowChanged.connect(lambda at: self.earlier.setEnabled(0 < at < len(self.vias)))
        self.watch(self.avoid.changed, self.keep.changed)

    def values(self) -> dict[str, Any]:
        return {
            "via": list(self.true_locations(self.vias)) if self.vias else [],
            "via_clicked_at": list(self.vias),
            **super().values(),
            "end": self.true_locations([self.end])[0] if self.end else None,
            "end_clicked_at": self.end,
            "avoid": self.avoid.source,
            "keep": self.keep.source,
        }

    def show_values(self, values: Values) -> None:
        super().show_values(values)
        self.avoid.show_source(values.get("avoid"))
        self.keep.show_source(values.get("keep"))
        self.set_pins(
            values.get("via_clicked_at") or values.get("via", ()),
            values.get("end_clicked_at") or values.get("end"),
        )

    @property
    def pins(self) -> list[Location]:
        """The must-visit points, then the terminal."""
        return [*self.vias, *filter(None, [self.end])]

    def set_pins(self, vias: Sequence[Location], end: Location | None) -> None:
        self.vias, self.end = [(x, y) for x, y in vias], end and (end[0], end[1])
        self.changed.emit()

    def add_via(self, location: Location) -> None:
        if len(self.vias) < MAX_VIAS:
            self.set_pins([*self.vias, location], self.end)
        else:
            self.alert.say(tr("A route takes up to {limit} must-visit points.").format(limit=MAX_VIAS))

    def set_end(self, location: Location | None) -> None:
        self.set_pins(self.vias, location)

    def move_pin(self, at: int, location: Location) -> None:
        vias = [location if position == at else via for position, via in enumerate(self.vias)]
        self.set_pins(vias, location if at == len(vias) else self.end)

    def remove_pin(self, at: int) -> None:
        self.set_pins(self.vias[:at] + self.vias[at + 1 :], None if at == len(self.vias) else self.end)

    def show_pins(self, titles: list[str]) -> None:
        current = self.list.currentRow()
        self.list.clear()
        self.list.addItems(titles)
        self.list.setCurrentRow(min(max(current, 0), len(titles) - 1))
        rows = min(max(len(titles), 2), _MOST_ROWS)
        self.list.setFixedHeight(rows * max(self.list.sizeHintForRow(0), 1) + 2 * self.list.frameWidth())
        for widget in (self.list, self.remove):
            widget.setVisible(bool(titles))
        for widget in (self.in_order, self.earlier):
            widget.setVisible(len(self.vias) > 1)

    def _move_earlier(self) -> None:
        at, vias = self.list.currentRow(), list(self.vias)
        vias.insert(at - 1, vias.pop(at))
        self.set_pins(vias, self.end)
        self.list.setCurrentRow(at - 1)
