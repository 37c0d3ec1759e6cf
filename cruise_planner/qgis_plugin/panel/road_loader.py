"""Keeps the chosen roads and places loaded, so that the map can answer at once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProject, QgsRectangle
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from cruise_planner.errors import InputError, MissingPackageError
from cruise_planner.language import tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.caches import new_panel_cache
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.place_options import PlaceSurvey, common_categories, survey_places
from cruise_planner.qgis_plugin.panel.form.request_maker import RequestMaker
from cruise_planner.qgis_plugin.panel.form.source_values import layer_of, source_title
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.map import backdrop
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay, points
from cruise_planner.qgis_plugin.panel.project_store import work_folder
from cruise_planner.tools.gazetteer import Names, names_in
from cruise_planner.tools.previews import LoadedRoads, load
from cruise_planner.transit.cache import Cache
from cruise_planner.units import digits

_SETTLE_MS = 50


@dataclass(frozen=True)
class _Loading:
    roads: LoadedRoads
    extent: QgsRectangle  # in locations
    open_count: int
    backdrop: Path | None
    names: list[Names]


class RoadLoader(QObject):
    loaded = pyqtSignal(bool)  # True for roads that the user has just chosen
    failed = pyqtSignal(Exception)

    def __init__(self, form: PlanForm, runner: Runner, overlay: Overlay) -> None:
        super().__init__(form)
        self._form, self._runner, self._overlay = form, runner, overlay
        self.cache, self.requests = new_panel_cache(), RequestMaker()
        self.roads: LoadedRoads | None = None
        self.extent = QgsRectangle()
        self.own_names: list[Names] = []  # in the roads' own file
        self.added_names: list[Names] = []  # of the places that the user added
        self._asked: dict[str, Any] = {}  # the values behind the latest job of each kind
        self._is_new = False
        self._has_depot = False
        self._is_first_map = False
        self._backdrop: Path | None = None
        self._watched: list[Any] = []
        self._frame_soon = QTimer(self, singleShot=True, interval=0, timeout=self._frame_roads)
        self.update_soon = QTimer(self, singleShot=True, interval=_SETTLE_MS, timeout=self.update)

    def reset(self) -> None:
        self.cache, self.requests = new_panel_cache(), RequestMaker()
        self._is_new = False
        self._forget()

    def expect_new_roads(self, *, has_depot: bool = False) -> None:
        """`has_depot` is for a saved plan, whose depot and view are to stay."""
        self._is_new, self._has_depot = True, has_depot
        self._forget()
        self.update_soon.start()

    def reload(self) -> None:
        self._asked.clear()
        self.update_soon.start()

    def update(self) -> None:
        values = self._form.values()
        network = {field.name: values[field.name] for field in fields(NetworkRequest) if field.name in values}
        if network != self._asked.get("roads"):
            self._asked = {"roads": network}
            self._load_roads(network)
        elif (
            self.roads is not None
            and not self._runner.has("roads")
            and values["places"] != self._asked.get("places")
        ):
            self._asked["places"] = values["places"]
            self._survey_places(self.roads, values["places"])

    def _forget(self) -> None:
        self.roads, self._asked = None, {}
        self.own_names, self.added_names = [], []
        self._runner.cancel("roads")
        self._runner.cancel("places")
        self._watch(None)
        self._form.roads.status.say("")
        self._form.places.show_own_count(None)
        self._form.depot.show_side_found(None)

    def _watch(self, layer: Any) -> None:
        for connection in self._watched:
            QObject.disconnect(connection)
        self._watched = []
        if layer is not None:
            signals = [
                layer.crsChanged,
                layer.subsetStringChanged,
                layer.afterCommitChanges,
                layer.dataSourceChanged,
                layer.destroyed,
            ]
            signals += (
                [layer.selectionChanged] if (self._form.roads.source or {}).get("selected_only") else []
            )
            self._watched = [signal.connect(self.reload) for signal in signals]

    def _load_roads(self, values: dict[str, Any]) -> None:
        self._runner.cancel("places")
        self._watch(layer := layer_of(values["roads"]))
        if not values["roads"]:
            return
        try:
            make_request = self.requests.prepare(values, NetworkRequest)
            needs_map = self._is_new if layer is None else not layer.labelsEnabled()
            folder = work_folder(QgsProject.instance()) if needs_map else None
        except InputError as error:
            self._fail(error)
            return
        work = partial(_load, make_request, self.cache, folder, layer is not None)
        self._runner.start(Job("roads", tr("Reading the roads"), work, self._show, self._fail))

    def _fail(self, error: Exception) -> None:
        self._runner.cancel("roads")
        self.roads = None
        self._form.roads.status.say("")
        if not (isinstance(error, InputError) and self._form.show_error(error, self._form.roads)):
            self.failed.emit(error)

    def _show(self, loading: _Loading) -> None:
        form, project, road_map = self._form, QgsProject.instance(), loading.roads.road_map
        # A layer's street names follow its filter and its fields.
        has_new_names = self.roads and layer_of(form.roads.source) and loading.backdrop != self._backdrop
        self._backdrop = loading.backdrop
        self.roads, self.extent, self.own_names = loading.roads, loading.extent, loading.names
        self._overlay.is_local_grid = road_map.frame.is_local_grid
        form.roads.alert.say("")
        form.roads.status.say(tr("Roads open to the bus: {count}.").format(count=digits(loading.open_count)))
        form.roads.point_out_doubts(road_map.notes)
        form.places.show_own_count(len(road_map.places.table))
        is_found = form.depot.side.value() is None and not loading.roads.drive_on_is_assumed
        form.depot.show_side_found(loading.roads.drive_on if is_found else None)
        is_new, self._is_new = self._is_new, False
        if (is_new or has_new_names) and loading.backdrop is not None:
            self._is_first_map = not project.mapLayers() and not self._has_depot
            backdrop.show_backdrop(
                project, loading.backdrop, source_title(form.roads.source or {}), road_map.credit
            )
        elif is_new or has_new_names:
            backdrop.remove_backdrop(project)
        if is_new and not self._has_depot:
            self._frame_soon.start()  # after QGIS has set up the map for its first layer
        self.loaded.emit(is_new and not self._has_depot)
        self.update_soon.start()

    def _frame_roads(self) -> None:
        if self.roads is None:
            return
        if self._is_first_map and not self._overlay.is_local_grid:  # degrees would squash the streets
            QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
        self._is_first_map = False
        self._overlay.zoom_to(self.extent, QgsCoordinateReferenceSystem("EPSG:4326"))

    def _survey_places(self, roads: LoadedRoads, sources: list[Any]) -> None:
        self._runner.cancel("places")
        self.added_names = []
        if not sources:
            self._form.schemes.categories = common_categories(roads.road_map.places)
            return
        try:
            read, cache = self.requests.source(sources, "places"), self.cache
        except InputError as error:
            self._form.show_error(error)
            return

        def work(progress: Progress) -> list[PlaceSurvey]:
            return [
                cache.get(
                    f"survey {at}",
                    (roads.road_map, source),
                    partial(survey_places, source, roads.road_map, progress),
                )
                for at, source in enumerate(read(progress.part(0, 0)))
            ]

        self._runner.start(
            Job("places", tr("Reading the places"), work, partial(self._show_surveys, sources))
        )

    def _show_surveys(self, sources: list[Any], surveys: list[PlaceSurvey]) -> None:
        if sources == self._form.places.sources:
            self._form.schemes.categories = {category for survey in surveys for category in survey.categories}
            self._form.places.show_surveys(surveys)
            self.added_names = [survey.names for survey in surveys if survey.names]
            for survey in surveys:
                if isinstance(survey.error, MissingPackageError):
                    self.failed.emit(survey.error)


def _load(
    make_request: Callable[[Progress], NetworkRequest],
    cache: Cache,
    folder: Path | None,
    is_layer: bool,
    progress: Progress,
) -> _Loading:
    request = make_request(progress.part(0, 0.05))
    roads = load(request, watcher=Share(progress.part(0.05, 0.8 if folder else 1)), cache=cache)
    frame = roads.road_map.frame
    corners = frame.restore_xy(roads.road_map.roads.total_bounds.reshape(2, 2), frame.location_crs).tolist()
    # Builds the indexes here, and not on the main thread at the first click.
    roads.turns_at(tuple(corners[0]))
    with suppress(InputError):
        roads.snap_depot(tuple(corners[0]), turn_at_depot=False, max_snap_m=0)
    write = backdrop.write_street_names if is_layer else partial(backdrop.write_backdrop, request)
    path = folder and write(roads, folder, progress.part(0.8, 1, tr("Drawing the streets")))
    names = cache.get("names", (roads.road_map,), partial(names_in, roads.road_map))
    open_count = int(roads.network.permissions.open_roads.sum())
    return _Loading(roads, points(corners).boundingBox(), open_count, path, names)
