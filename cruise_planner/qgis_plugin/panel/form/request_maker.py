"""From the form's values to the request that the core takes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import shapely

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.geopackage.record import FORMAT_VERSION, from_record, to_record
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.layer_data import LayerSnapshot
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.form.source_values import layer_of, source_title
from cruise_planner.qgis_plugin.panel.form.travellers_section import TRAVEL_SOURCES
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.settings import stored_names
from cruise_planner.sources.options import BookingSource, PlaceSource, RoadSource, Source
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.units import showing

RequestT = TypeVar("RequestT", bound=NetworkRequest)
_SOURCE_KINDS: dict[str, type[Source]] = {
    "roads": RoadSource,
    "places": PlaceSource,
    "bookings": BookingSource,
    **dict.fromkeys(("banned_turns", "avoid", "keep", "existing_service", "today", "lines"), Source),
    **{name: setting.type for name, setting in TRAVEL_SOURCES.items()},
}


class RequestMaker:
    """Layers are read afresh each time, as a database may have changed. The cache knows a table by its
    identity, so one that turns out the same as last time is handed over as the same object."""

    def __init__(self) -> None:
        self._tables: dict[str, pd.DataFrame] = {}

    def prepare(self, values: Values, kind: type[RequestT]) -> Callable[[Progress], RequestT]:
        """Checks the settings now, on the main thread. Call the result on the worker."""
        if not values["roads"]:
            raise InputError(tr("Choose the roads first, or try the sample town."), setting="roads")
        record = {key: values[key] for key in stored_names(kind).values() if key in values}
        if issubclass(kind, PlanRequest):
            _check_plan(record)
        pending = {key: self.source(record.pop(key), key) for key in _SOURCE_KINDS if record.get(key)}
        unread: Values = {key: {"data": None} for key in ("roads", "lines") if key in pending}
        with showing(project_units().system):
            request = from_record({**_as_json(record), "format_version": FORMAT_VERSION, **unread}, kind)
        reads = {name: pending[key] for name, key in stored_names(kind).items() if key in pending}
        return lambda progress: replace(request, **{name: read(progress) for name, read in reads.items()})

    def source(self, values: Any, setting: str, slot: int = 0) -> Callable[[Progress], Any]:
        if isinstance(values, list):
            reads = [self.source(entry, setting, at) for at, entry in enumerate(values)]
            return lambda progress: [read(progress) for read in reads]
        kind = _SOURCE_KINDS[setting]
        options = {name: values[key] for name, key in stored_names(kind).items() if key in values}
        if values.get("data"):
            return lambda _: kind(**options)
        snapshot = _snapshot(values, setting)

        def read(progress: Progress) -> Source:
            found = snapshot.source_fields(progress.part(0, 1, tr("Reading the layers")))
            if isinstance(found["data"], pd.DataFrame):
                found["data"] = self._kept(f"{setting} {slot}", found["data"])
            return kind(**options | {"layer": None, "title": snapshot.title, "origin": None} | found)

        return read

    def _kept(self, slot: str, table: pd.DataFrame) -> pd.DataFrame:
        if slot not in self._tables or not _is_same(self._tables[slot], table):
            self._tables[slot] = table
        return self._tables[slot]


def settings_left_out(record: Values, values: Values) -> list[str]:
    """Those that a plan changed from their defaults, but that the form's values do not hold."""
    plain = to_record(PlanRequest(roads=RoadSource(None), depot=(0, 0), max_km=1))
    return [
        key for key, default in plain.items() if key not in values and record.get(key, default) != default
    ]


def _check_plan(record: Values) -> None:
    if record["depot"] is None:
        raise InputError(tr("Click the map to place the depot."), setting="depot")
    if not record["schemes"]:
        raise InputError(tr("Tick at least one scheme."), setting="schemes")
    if record["sweep"] is None:
        raise InputError(tr("Give the other budgets as numbers, such as 8; 10; 12."), setting="sweep")


def _snapshot(values: Values, setting: str) -> LayerSnapshot:
    layer = layer_of(values)
    if layer is None:
        message = tr("The layer {layer} is not in this project. Add it, and choose it again.")
        raise InputError(message.format(layer=source_title(values)), setting=setting)
    try:
        return LayerSnapshot(layer, values.get("selected_only", False))
    except InputError as error:
        raise InputError(str(error), setting=setting) from error


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(entry) for key, entry in value.items()}
    return [_as_json(entry) for entry in value] if isinstance(value, list | tuple) else value


def _is_same(old: pd.DataFrame, new: pd.DataFrame) -> bool:
    if type(old) is not type(new) or not hasattr(new, "crs"):
        return bool(old.equals(new))
    if old.crs != new.crs or not old.drop(columns="geometry").equals(new.drop(columns="geometry")):
        return False
    before, after = old.geometry.to_numpy(), new.geometry.to_numpy()
    return bool(
        (shapely.equals_exact(before, after) | (shapely.is_missing(before) & shapely.is_missing(after))).all()
    )
