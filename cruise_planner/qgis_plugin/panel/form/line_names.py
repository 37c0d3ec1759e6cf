"""Reads in the background which bus lines a chosen file holds, so that they can be picked by name."""

import re
from functools import partial
from pathlib import Path

from qgis.PyQt.QtCore import QObject

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.layer_data import OSM_SUFFIXES
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.source_picker import LinePicker
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.sources.bus_lines import lines_in_area
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import Source
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.today import blame, load_lines


class LineNames(QObject):
    def __init__(self, form: PlanForm, loader: RoadLoader, runner: Runner) -> None:
        super().__init__(form)
        self._form, self._loader, self._runner = form, loader, runner
        loader.update_soon.timeout.connect(self._update)

    def _update(self) -> None:
        roads, roads_file = self._loader.roads, (self._form.roads.source or {}).get("data") or ""
        offered = roads_file if roads_file.lower().endswith(OSM_SUFFIXES) else None
        for at, (setting, picker) in enumerate([("keep", self._form.trip.keep), *self._form.demand.pickers]):
            if picker.roads_file != offered:
                picker.roads_file = offered
                picker.list_layers()
            if roads is not None and picker.file is not None and picker.file != picker.listed_file:
                picker.listed_file = picker.file
                work = partial(_names, picker.file, setting, roads.road_map, self._loader.cache)
                show = partial(_show, picker, picker.file)
                fail = partial(self._fail, picker, picker.file)
                self._runner.start(Job(f"lines {at}", tr("Reading the lines"), work, show, fail))

    def _fail(self, picker: LinePicker, file: str, error: Exception) -> None:
        if picker.file == file and not (isinstance(error, InputError) and self._form.show_error(error)):
            self._runner.failed.emit(error)


def _show(picker: LinePicker, file: str, names: list[str]) -> None:
    if picker.file == file:
        picker.show_lines(file, names)


def _names(file: str, setting: str, road_map: RoadMap, cache: Cache, progress: Progress) -> list[str]:
    source = Source(Path(file))
    with blame(setting):
        lines = load_lines(source, "", road_map, cache, progress).lines
        names = {line.name for line in lines_in_area(lines, road_map.roads.total_bounds, source)}
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name))
