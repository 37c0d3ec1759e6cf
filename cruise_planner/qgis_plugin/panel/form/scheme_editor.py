"""The dialog in which a planner says what a route should do."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from qgis.PyQt.QtWidgets import QFormLayout, QLineEdit, QTabWidget, QWidget

from cruise_planner.design.schemes.scheme import (
    MAX_BANDS,
    PlaceRewards,
    RoadRewards,
    Scheme,
    ShapePenalties,
    TripRewards,
    TurnRewards,
)
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.form.rows import Rows, shown_title
from cruise_planner.qgis_plugin.panel.widgets import (
    Dialog,
    Note,
    Number,
    button,
    cell,
    form_layout,
    row,
    table,
)
from cruise_planner.settings import Kind, settings_of
from cruise_planner.transit.demand.categories import default_weights


class SchemeEditor(Dialog):
    def __init__(
        self, scheme: Scheme, taken: Collection[str], categories: Iterable[str], parent: QWidget
    ) -> None:
        """`taken` are the names of other schemes, and `categories` those that the data holds."""
        super().__init__(tr("Edit scheme"), parent)
        self._taken = {name.casefold() for name in taken}
        self.name = QLineEdit(scheme.name)
        self.tabs = QTabWidget()
        self.form.addRow(tr("Name"), self.name)
        self.form.addRow(self.tabs)
        self._add_places(scheme.places)
        self._add_categories(scheme.categories, categories)
        page = self._page(
            tr("Roads"),
            tr("The reward by length, on the first pass. Below zero, a route avoids the road."),
        )
        self.roads = _explained_rows(page, scheme.roads)
        page = self._page(
            tr("Turns"),
            tr("A turn of -50 takes away what that length of road with a reward of 1 would earn."),
        )
        self.turns = _explained_rows(page, scheme.turns)
        page = self._page(tr("Shape"), tr("Higher penalties give one plain loop that riders can read."))
        self.shape = _explained_rows(page, scheme.shape)
        page = self._page(
            tr("Trips"),
            tr("A scheme for trips seeks to save time. Its places and shape guide only learning."),
        )
        self.trips = _explained_rows(page, scheme.trips)
        self.buttons.button(self.buttons.StandardButton.Ok).setText(tr("Save"))
        self.resize(560, 480)

    def read(self) -> Scheme:
        name = self.name.text().strip()
        if name.casefold() in self._taken:
            raise InputError(
                tr("There is already a scheme called {name}. Choose another name.").format(name=name)
            )
        bands = sorted(tuple(band.arguments().values()) for band in self._bands)
        if any(near[0] == far[0] or near[1] < far[1] for near, far in pairwise(bands)):
            raise InputError(
                tr("Give each buffer its own distance, and a wider one no more value than a narrower.")
            )
        bands_m, values = zip(*bands, strict=True)
        places = PlaceRewards(bands_m=bands_m, band_values=values, **self._places.arguments())
        defaults = default_weights()
        weights = {
            key: box.number() for key, box in self.categories.items() if box.number() != defaults.get(key, 1)
        }
        roads, turns = RoadRewards(**self.roads.arguments()), TurnRewards(**self.turns.arguments())
        shape, trips = ShapePenalties(**self.shape.arguments()), TripRewards(**self.trips.arguments())
        return Scheme(name, places, roads, turns, shape, weights, trips)

    def _page(self, title: str, explanation: str) -> QFormLayout:
        page = QWidget()
        form = form_layout(page)
        form.addRow(Note(explanation))
        self.tabs.addTab(page, title)
        return form

    def _add_places(self, places: PlaceRewards) -> None:
        page = self._page(
            tr("Places"),
            tr("A place counts once, at the value of the narrowest buffer around the route that holds it."),
        )
        declared = settings_of(PlaceRewards)
        self._places, self._bands = Rows(), list[Rows]()
        self._band_settings = [
            replace(declared[name], kind=Kind.NUMBER, default=None) for name in ("bands_m", "band_values")
        ]
        self.weight = self._places.add(declared["weight"], page).widget
        self.bands = table(list(map(shown_title, self._band_settings)))
        self.bands.horizontalHeader().setSectionResizeMode(self.bands.horizontalHeader().ResizeMode.Stretch)
        self.bands.verticalHeader().setDefaultSectionSize(self.weight.sizeHint().height())
        self.add_band = button(tr("Add a buffer"), "", self._add_wider_band)
        self.remove_band = button(
            tr("Remove the last"), "", lambda: self._count_bands(self.bands.rowCount() - 1)
        )
        for band_m, value in zip(places.bands_m, places.band_values, strict=True):
            self._add_band(band_m, value)
        page.addRow(self.bands)
        page.addRow(row(self.add_band, self.remove_band))
        self.boarding_only = self._places.add(declared["boarding_only"], page).widget
        self.by_category = self._places.add(declared["by_category"]).widget  # on the next page
        self._places.show_object(places)

    def _add_wider_band(self) -> None:
        band_m, value = self._bands[-1].arguments().values()
        self._add_band(band_m + 100, value)

    def _add_band(self, band_m: float, value: float) -> None:
        at = self.bands.rowCount()
        self._count_bands(at + 1)
        self._bands.append(band := Rows(self._band_settings))
        band.show_values({"bands_m": band_m, "band_values": value})
        for column, name in enumerate(band):
            self.bands.setCellWidget(at, column, band[name])

    def _count_bands(self, count: int) -> None:
        del self._bands[count:]
        self.bands.setRowCount(count)
        self.add_band.setEnabled(count < MAX_BANDS)
        self.remove_band.setEnabled(count > 1)

    def _add_categories(self, changes: Mapping[str, float], in_data: Iterable[str]) -> None:
        page = self._page(
            tr("Categories"),
            tr(
                "What one place is worth, against an ordinary shop's 1. "
                "A category that is not listed is worth 1."
            ),
        )
        self.categories: dict[str, Number] = {}
        self._weights = table([tr("Category"), tr("Weight")])
        self._weights.verticalHeader().setDefaultSectionSize(self.weight.sizeHint().height())
        weights = dict.fromkeys(in_data, 1.0) | default_weights() | dict(changes)
        for category in sorted(weights, key=lambda category: (-weights[category], category)):
            self._add_category(category, weights[category])
        self.new_category = QLineEdit(placeholderText=tr("Another category"))
        self.add_category = button(tr("Add"), "", self._add_typed_category)
        self._weights.setEnabled(self.by_category.isChecked())
        self.by_category.toggled.connect(self._weights.setEnabled)
        page.addRow(self.by_category)
        page.addRow(self._weights)
        page.addRow(row(self.new_category, self.add_category))

    def _add_typed_category(self) -> None:
        category = self.new_category.text().strip().lower()
        if not category:
            return
        if category not in self.categories:
            self._add_category(category, 1.0)
        self._weights.setCurrentCell(list(self.categories).index(category), 1)
        self.new_category.clear()

    def _add_category(self, category: str, weight: float) -> None:
        at = len(self.categories)
        self.categories[category] = Number(0, 1_000_000, 0.5, 4)
        self.categories[category].setValue(weight)
        self._weights.setRowCount(at + 1)
        self._weights.setItem(at, 0, cell(category))
        self._weights.setCellWidget(at, 1, self.categories[category])


def _explained_rows(page: QFormLayout, part: Any) -> Rows:
    """The numbers of one part of a scheme, each with its help beside it."""
    rows = Rows()
    for setting in settings_of(type(part)).values():
        box = rows.add(setting).widget
        box.setFixedWidth(6 * box.fontMetrics().height())
        page.addRow(shown_title(setting), row(box, Note(str(setting.help or ""))))
    rows.show_object(part)
    return rows
