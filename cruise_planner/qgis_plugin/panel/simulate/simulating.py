"""Simulates the selected route, and keeps the Simulate tab in step with the project's simulations."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsLayerTreeGroup, QgsProject
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.operations.simulation.modes import MODES
from cruise_planner.outputs.exported_routes import plain_text, service_of
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.file import read_plan
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin import playback
from cruise_planner.qgis_plugin.panel.edit.form_link import FormLink
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay
from cruise_planner.qgis_plugin.panel.project_store import new_file
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.run_keeper import RunKeeper
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run, nodes_in, plan_groups, remove_group
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.simulate.page import SimulationPage
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import button
from cruise_planner.qgis_plugin.plan_layers import MODE, SIMULATED_LINE, Adding
from cruise_planner.sources.options import Source
from cruise_planner.tools.runner import run_tool
from cruise_planner.tools.simulate.request import (
    DEMAND_SOURCES,
    MAX_REQUESTS_PER_HOUR,
    ROAD_SOURCES,
    SimulateRequest,
)
from cruise_planner.tools.simulate.tool import TOOL

_JOB, _READING = "simulate", "read a simulation"
_USUAL_PER_BUS_HOUR = 5.0  # where the plan has no estimate of riders
_CLOCK_MS = 200
_MAP_ONLY = ("rides", "routes", "waits", "backdrop", "virtual_stops")


class Simulating(QObject):
    """The tab shows the simulation that is highest in the layer tree, wherever it was made."""

    wanted = pyqtSignal()  # its tab, in front
    changed = pyqtSignal()  # whether it has anything to show

    def __init__(
        self,
        form: PlanForm,
        compare: ComparePage,
        runs: RunKeeper,
        loader: RoadLoader,
        runner: Runner,
        overlay: Overlay,
    ) -> None:
        super().__init__(compare)
        self._form, self._compare, self._loader, self._runner = form, compare, loader, runner
        self._project, self._canvas = QgsProject.instance(), overlay.canvas
        self._path: Path | None = None
        self._adding: Adding | None = None
        self._suggested: float | None = None
        self._so_far: list[Plan] = []  # filled by the worker
        self._shown_so_far: Plan | None = None
        self._clock = QTimer(self, interval=_CLOCK_MS, timeout=self._show_time)
        self.result: Plan | None = None
        self.page = SimulationPage()
        tip = tr("Loop or dial-a-ride? Run a day of requests on the selected route, and on demand.")
        self.button = button(tr("Simulate"), tip, self.start)
        runs.buttons.insertWidget(runs.buttons.indexOf(runs.export), self.button, 1)
        compare.run_changed.connect(self._enable)
        runs.simulation_opened.connect(self._open)
        runner.progressed.connect(self._show_so_far)
        runner.queue_changed.connect(self._follow_queue)
        self.page.run.clicked.connect(self.start)
        self.page.mode.currentIndexChanged.connect(self._show_mode)
        self.page.play.toggled.connect(self._play)
        self._enable()

    @property
    def is_adding(self) -> bool:
        return self._adding is not None and not self._adding.is_done

    @property
    def is_in_use(self) -> bool:
        return self.result is not None or self._runner.has(_JOB) or bool(self.page.alert.text())

    def start(self) -> None:
        if (run := self._compare.run) is None:
            return
        route, page = self._compare.route_of(run), self.page
        page.alert.say("")
        if page.arguments()["requests_per_hour"] in (None, self._suggested):  # else the planner chose it
            self._suggested = _likely_requests(run, route)
            page.rows["requests_per_hour"].setValue(self._suggested)
        try:
            make_town = FormLink(self._form, self._loader.requests, run.plan, is_newest=False).request()
            read_bookings = page.bookings.source and self._loader.requests.source(
                page.bookings.source, "bookings"
            )
            path = new_file(self._project, "simulation")
        except InputError as error:
            self._refuse(error)
            return
        asked: dict[str, Any] = page.arguments() | {
            "plan": Source(run.path),
            "route": abs(int(route["route_id"])) or None,
        }
        cache, self._so_far = self._loader.cache, []
        tool = replace(TOOL, compute=partial(TOOL.compute, on_day=self._so_far.append))

        def work(progress: Progress) -> tuple[Path, Plan]:
            town = make_town(progress.part(0, 0.02))
            layers: dict[str, Any] = {
                name: getattr(town, name)
                for name in (*ROAD_SOURCES, *DEMAND_SOURCES)
                if _is_a_layer(getattr(town, name))
            }
            bookings = read_bookings(progress.part(0.02, 0.03)) if read_bookings else None
            request = SimulateRequest(roads=town.roads, bookings=bookings, **asked, **layers)
            return path, run_tool(tool, request, path, progress.part(0.03, 1), cache=cache).plan

        self._runner.start(Job(_JOB, tr("Simulating the days"), work, self._add, self._refuse))
        self.wanted.emit()

    def follow_layers(self) -> None:
        if self.is_adding or (path := next(iter(self._groups()), None)) == self._path:
            return
        self._show(path, None)
        if path is not None:
            self._runner.start(
                Job(
                    _READING,
                    tr("Reading the plan"),
                    lambda _: read_plan(path, without=_MAP_ONLY),
                    partial(self._show, path),
                )
            )

    def show_units(self) -> None:
        self.page.rows.show_units()
        self.page.show_result(self.result and self.result.shown_in(project_units().system))

    def show_on_map(self, is_shown: bool) -> None:
        """In place of the plan's routes."""
        groups = self._groups()
        if not is_shown and any(group.isVisible() for group in groups.values()):
            self._compare.show_current()
        for path, group in groups.items():
            group.setItemVisibilityChecked(is_shown and path == self._path)
            group.setExpanded(group.itemVisibilityChecked())
        if is_shown and self.result is not None:
            self._compare.hide_routes()
            self._show_mode()
        else:
            self.page.play.setChecked(False)

    def shut_down(self) -> None:
        self.page.play.setChecked(False)
        if self._adding is not None:
            self._adding.finish()

    def _groups(self) -> dict[Path, QgsLayerTreeGroup]:
        return plan_groups(self._project, SIMULATED_LINE)

    def _enable(self) -> None:
        run = self._compare.run
        for widget in (self.button, self.page.run):
            widget.setEnabled(run is not None and run.plan.command in LINE_TOOLS)

    def _show_so_far(self) -> None:
        if self._so_far and self._so_far[-1] is not self._shown_so_far and self._runner.has(_JOB):
            self._shown_so_far = self._so_far[-1]
            self.page.play.setChecked(False)
            self.page.show_result(self._shown_so_far.shown_in(project_units().system), is_whole=False)

    def _follow_queue(self) -> None:
        """After a cancel, the earlier result comes back."""
        if self._shown_so_far is not None and not self._runner.has(_JOB):
            self._shown_so_far = None
            self.show_units()
            self.changed.emit()

    def _open(self, path: Path) -> None:
        self._runner.start(
            Job(_JOB, tr("Reading the plan"), lambda _: (path, read_plan(path, without=_MAP_ONLY)), self._add)
        )

    def _add(self, outcome: tuple[Path, Plan]) -> None:
        """It takes the place of the one that is shown, if that is of the same route."""
        path, plan = outcome
        is_again = self.result is not None and all(
            self.result.settings[key] == plan.settings[key] for key in ("plan", "route")
        )
        if is_again and self._path and (earlier := self._groups().get(self._path)) is not None:
            remove_group(self._project, earlier)
        self.shut_down()
        self._adding = Adding(path, self._project)
        name = plain_text(plan.layers["line"]["name"].iloc[0])
        self._adding.group.setName(tr("Simulation: {route}").format(route=name))
        self._adding.ended.connect(self.wanted)
        self._show(path.resolve(), plan)

    def _show(self, path: Path | None, plan: Plan | None) -> None:
        self._runner.cancel(_READING)
        self._path = path
        self.result = plan and replace(
            plan, layers={name: own for name, own in plan.layers.items() if name not in _MAP_ONLY}
        )
        self.page.play.setChecked(False)
        self.show_units()
        self.changed.emit()

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.page.alert.say(str(error))
            self.wanted.emit()
        else:
            self._runner.failed.emit(error)

    def _show_mode(self) -> None:
        group = self._groups().get(self._path) if self._path else None
        for own in group.findGroups(True) if group is not None else ():
            if own.customProperty(MODE) in MODES:
                own.setItemVisibilityChecked(own.customProperty(MODE) == self.page.mode.value())
                own.setExpanded(own.itemVisibilityChecked())

    def _play(self, is_on: bool) -> None:
        """The shading would hide the buses, so it is off meanwhile."""
        group = self._groups().get(self._path) if self._path else None
        for role in ("simulated waits", "simulated refusals") if group is not None else ():
            for node in nodes_in(group, role):
                node.setItemVisibilityChecked(not is_on)
        self.page.play.setText(tr("Play the day"))
        if is_on and self.result is not None:
            moves = self.result.layers["moves"]
            playback.play(self._canvas, self._project, moves["from_s"].min(), moves["arrive_s"].max())
            self._clock.start()
        else:
            self._clock.stop()
            playback.pause(self._canvas)

    def _show_time(self) -> None:
        if (time := playback.time_playing(self._canvas)) is None:  # it has ended, or was stopped elsewhere
            self.page.play.setChecked(False)
        else:
            self.page.play.setText(tr("{time}: pause").format(time=time))


def _likely_requests(run: Run, route: Route) -> float:
    """An hour: the plan's own estimate of the riders of the route, in both its directions."""
    routes, at = run.plan.routes, abs(route["route_id"]) or run.plan.routes["route_id"].iloc[0]
    table = routes.reindex(columns=["route_id", "opposite_of", "riders_day", "vehicles"]).astype(float)
    first = table["opposite_of"].fillna(table["route_id"])
    own = table[first == first[table["route_id"] == at].iloc[0]]
    rate = (
        own["riders_day"].sum() / service_of(run.plan).day.hours
        or _USUAL_PER_BUS_HOUR * own["vehicles"].sum()
    )
    return float(min(max(round(rate), 1), MAX_REQUESTS_PER_HOUR))


def _is_a_layer(sources: Any) -> bool:
    """A plan finds its files again by itself."""
    listed = sources if isinstance(sources, list | tuple) else [sources]
    return any(source is not None and source.path is None for source in listed)
