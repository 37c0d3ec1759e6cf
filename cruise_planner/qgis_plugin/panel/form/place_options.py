"""How to read a layer of places: a first look at it, its fields, and the shifted web maps of China."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from qgis.core import QgsCoordinateReferenceSystem, QgsDistanceArea, QgsGeometry, QgsPointXY, QgsProject
from qgis.PyQt.QtWidgets import QWidget

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.parsing import Location
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.form.source_values import (
    SourceOptions,
    field_choice,
    layer_of,
    source_title,
)
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, points
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Choice, Dialog, Note
from cruise_planner.sources.frame import LONLAT
from cruise_planner.sources.model import Places, RoadMap
from cruise_planner.sources.options import NO_FIELD, Datum, PlaceSource
from cruise_planner.sources.places.reader import read_source
from cruise_planner.sources.tables.datum import from_wgs84, in_mainland_china, to_wgs84
from cruise_planner.tools.gazetteer import PLACE, Names

SHIFT_MARKS = "datum"
_SAMPLE_SIZE = 1500
_MOST_CATEGORIES = 60


def datum_titles() -> dict[Datum, str]:
    return {
        "wgs84": tr("GPS or OpenStreetMap (WGS 84)"),
        "gcj02": tr("Amap or Tencent (GCJ-02)"),
        "bd09": tr("Baidu (BD-09)"),
    }


def in_china(locations: Sequence[Location]) -> bool:
    return bool(locations) and bool(in_mainland_china(*np.array(locations).T).mean() >= 0.5)


def shifted(locations: Sequence[Location], datum: Datum | None) -> list[Location]:
    """Where they truly are."""
    if datum is None or datum == "wgs84" or not locations:
        return list(locations)
    xy = np.array(locations)
    lon, lat = to_wgs84(xy[:, 0], xy[:, 1], datum)
    return list(zip(lon.tolist(), lat.tolist(), strict=True))


@dataclass(frozen=True)
class PlaceSurvey:
    count: int = 0
    fields: Sequence[str] = ()
    categories: Sequence[str] = ()
    sample: Sequence[Location] = ()  # as the source gives them, before any shift of datum
    error: InputError | None = None
    names: Names | None = None


def survey_places(source: PlaceSource, road_map: RoadMap, progress: Progress) -> PlaceSurvey:
    try:
        found = read_source(source, road_map, progress)
    except InputError as error:
        # Read past what the user can mend in the options, which need the fields and positions.
        plain = replace(source, datum=source.datum or "wgs84", weight_field=NO_FIELD)
        if error.setting not in ("datum", "weight_field") or (
            source.datum and source.weight_field == NO_FIELD
        ):
            return PlaceSurvey(error=error)
        return replace(survey_places(plain, road_map, progress), error=error)
    sample: list[Location] = []
    if len(found.table) and not road_map.frame.is_local_grid:
        shapes = found.table.geometry.to_numpy()[:: 1 + len(found.table) // _SAMPLE_SIZE]
        lon, lat = road_map.frame.restore_xy(shapely.get_coordinates(shapely.centroid(shapes)), LONLAT).T
        sample = [(x, y) for x, y in np.transpose(from_wgs84(lon, lat, source.datum or "wgs84")).tolist()]
    fields = [str(column) for column in found.fields.columns]
    categories, names = common_categories(Places(found.table)), Names(PLACE, found.table)
    return PlaceSurvey(len(found.table), fields, categories, sample, names=names)


def common_categories(places: Places) -> list[str]:
    return [name for name in places.table["category"].value_counts().index[:_MOST_CATEGORIES] if name]


class PlaceOptions(Dialog):
    def __init__(self, source: Values, survey: PlaceSurvey, overlay: Overlay, parent: QWidget) -> None:
        super().__init__(tr("Places: {name}").format(name=source_title(source)), parent)
        self._source, self._survey, self._overlay = source, survey, overlay
        self._must_say_datum = survey.error is not None and survey.error.setting == "datum"
        layer = layer_of(source)
        names = layer.fields().names() if layer is not None else survey.fields
        self.category = field_choice(
            names, source.get("category_field"), tr("Automatic"), tr("Such as hospital or school.")
        )
        self.weight = field_choice(
            names,
            source.get("weight_field"),
            tr("Automatic"),
            tr(
                "A number for each place, such as its residents. "
                "Automatic takes a field named weight, or else goes by category."
            ),
        )
        self.datum = Choice({None: tr("Not stated"), **datum_titles()})
        self.datum.set_value(source.get("datum"))
        self.shift_note = Note()
        if in_china(survey.sample) or self._must_say_datum or source.get("datum"):
            self.form.addRow(
                Note(
                    tr("Where do these positions come from? Web maps of mainland China lie a few blocks off.")
                )
            )
            self.form.addRow(tr("Datum"), self.datum)
            self.form.addRow(self.shift_note)
            self.datum.currentIndexChanged.connect(self._preview)
            self.finished.connect(lambda: overlay.draw(SHIFT_MARKS))
            self._preview()
        self.form.addRow(tr("Category field"), self.category)
        self.form.addRow(tr("Weight field"), self.weight)
        self.options = SourceOptions(source, self.form)

    def read(self) -> dict[str, Any]:
        if self._must_say_datum and self.datum.value() is None:
            raise InputError(tr("Choose the datum. With the right one, the places line up with the streets."))
        fields = {"category_field": self.category.value(), "weight_field": self.weight.value()}
        return {**self._source, **fields, "datum": self.datum.value(), **self.options.read()}

    def _preview(self) -> None:
        given = self._survey.sample
        if not given:
            return
        true = shifted(given, self.datum.value())
        pairs = [[QgsPointXY(*old), QgsPointXY(*new)] for old, new in zip(given, true, strict=True)]
        trails = QgsGeometry.fromMultiPolylineXY(pairs)
        self._overlay.draw(SHIFT_MARKS, [Mark(trails, "#64808080", 1), Mark(points(true), "#d55e00", 7)])
        ruler = QgsDistanceArea()
        ruler.setSourceCrs(
            QgsCoordinateReferenceSystem("EPSG:4326"), QgsProject.instance().transformContext()
        )
        ruler.setEllipsoid("EPSG:7030")
        shift = project_units().short(ruler.measureLength(trails) / len(given))
        self.shift_note.say(
            tr("The orange dots on the map show the places, moved by {shift}.").format(shift=shift)
        )
