"""Editing from start to finish: ties the Edit tab, the map tool and the saving to the panel."""

from functools import partial
from pathlib import Path

import shapely
from qgis.core import QgsProject
from qgis.PyQt.QtCore import QObject, QPoint, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QMenu, QWidget

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.directions import street_name
from cruise_planner.outputs.geopackage.file import read_plan
from cruise_planner.outputs.geopackage.record import stored_values
from cruise_planner.outputs.route_looks import TODAY_COLOUR
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.edit import marks
from cruise_planner.qgis_plugin.panel.edit.autosave import Autosave
from cruise_planner.qgis_plugin.panel.edit.edited_runs import EditedRuns
from cruise_planner.qgis_plugin.panel.edit.figures import LiveFigures, Moment
from cruise_planner.qgis_plugin.panel.edit.form_link import FormLink, is_same_town
from cruise_planner.qgis_plugin.panel.edit.keys import Keys, MapHistory
from cruise_planner.qgis_plugin.panel.edit.layer_guard import LayerGuard
from cruise_planner.qgis_plugin.panel.edit.menus import Menus
from cruise_planner.qgis_plugin.panel.edit.page import EditPage, Mode
from cruise_planner.qgis_plugin.panel.edit.route_tool import ROUTE_MARKS, RouteTool
from cruise_planner.qgis_plugin.panel.edit.session import Session, Then
from cruise_planner.qgis_plugin.panel.form.depot_section import SideDialog
from cruise_planner.qgis_plugin.panel.form.edits_section import Edit
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.map.overlay import Overlay
from cruise_planner.qgis_plugin.panel.messages import Messages
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.run_keeper import RunKeeper
from cruise_planner.qgis_plugin.panel.results.runs import Run, plan_groups
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.widgets import button
from cruise_planner.tools.edit.editor import Editor
from cruise_planner.transit.line import Role
from cruise_planner.transit.settings import ServiceSettings

_EDITABLE = ("plan", "score")
_TYPING_MS = 500


class Editing(QObject):
    switched = pyqtSignal(bool)  # on or off
    pinned = pyqtSignal(str)  # news of a must-visit point that the newest run lacks
    keep_wanted = pyqtSignal()  # the routes of a search that is still at work
    failed = pyqtSignal(Exception)

    def __init__(
        self,
        form: PlanForm,
        compare: ComparePage,
        runs: RunKeeper,
        loader: RoadLoader,
        runner: Runner,
        overlay: Overlay,
        messages: Messages,
        dock: QWidget,
    ) -> None:
        super().__init__(compare)
        self._form, self._compare, self._runs, self._loader = form, compare, runs, loader
        self._runner, self._overlay, self._messages = runner, overlay, messages
        self._project = QgsProject.instance()
        self.session: Session | None = None
        self._source: Run | None = None  # that the session began with
        self._resting: tuple[Run, Session] | None = None  # whose history Edit takes up again
        self._awaited: Path | None = None  # of the run that is being kept, to be edited
        self.page, self.tool, self.autosave = EditPage(), RouteTool(overlay), Autosave(runner, self)
        self._menus, self._guard = Menus(self.tool, self.page), LayerGuard(self)
        self._keys, self._map_history = Keys(self.tool, dock), MapHistory(form)
        self.edited_runs = EditedRuns(runs, runner, messages)
        self.button = button("", "", self.start, "mActionToggleEditing")
        self._offer_soon = QTimer(self, singleShot=True, interval=_TYPING_MS, timeout=self._offer_service)
        self._offer_pins_soon = QTimer(self, singleShot=True, interval=0, timeout=self._offer_pins)
        runs.buttons.insertWidget(runs.buttons.indexOf(runs.export), self.button, 1)
        self._connect()
        self._title_button()

    @property
    def run(self) -> Run | None:
        """That the Edit button would open."""
        run = self._compare.run
        return run if run is not None and run.plan.command in _EDITABLE else None

    @property
    def newest(self) -> Run | None:
        """That run, if the form's later changes count for it."""
        run = self.run
        if run is None or run.path != next(iter(plan_groups(self._project)), None):
            return None
        return run if is_same_town(run.plan.settings, self._form.values()) else None

    @property
    def can_change_least(self) -> bool:
        return (run := self.newest) is not None and bool(run.plan.settings.get("depot"))

    def start(self, then: Then = lambda: None) -> None:
        if self.session is not None:
            self.session.follow_form(then)
            return
        if (shown := self._compare.shown) is not None and not shown.is_saved:
            self._awaited = shown.path
            self.keep_wanted.emit()
            return
        run, roads = self.run, self._loader.roads
        self._messages.clear()
        self._form.start_run()
        if (
            run is None
            and roads is not None
            and roads.drive_on_is_assumed
            and not self._form.depot.side.value()
        ):
            SideDialog(self._form).ask(self._start_on_side)
        elif self._resting is not None and self._resting[0] is run:
            self._begin(run, then, self._resting[1])
        else:
            try:
                self._open(run, then)
            except InputError as error:
                self.failed.emit(error)

    def change_least(self) -> None:
        """Has every route of the run meet the form's new pins and closures."""

        def search() -> None:
            session = self.tool.session
            routes = [at for at, line in session.editor.lines.items() if line.role != Role.OPPOSITE]
            session.improve(list(filter(session.can_improve, routes)), smallest_change=True)

        self.start(search)

    def finish(self, then: Then = lambda: None) -> None:
        """The edited plan becomes a run."""
        if self.session is not None:
            self._form.start_run()
            self.session.follow_form(partial(self.autosave.save, partial(self._hand_over, then)))

    def close(self) -> None:
        """For a project or a plugin that is going. The edits are saved, for `recover` to find."""
        self._resting = None
        self._offer_soon.stop()
        self._offer_pins_soon.stop()
        try:
            self.autosave.close()
        except InputError as error:
            self.failed.emit(error)
        self._leave()

    def shut_down(self) -> None:
        self.close()
        self._guard.shut_down()
        self._keys.shut_down()
        self.tool.callout.deleteLater()

    def fill(self, menu: QMenu, pixel: QPoint) -> None:
        if self.session is not None:
            self._menus.fill_map_menu(menu, pixel)

    def _step(self, by: int) -> None:
        """Back or on through the history. Past Done, it takes up the editing again."""
        if self.session is not None:
            (self.tool.undo if by < 0 else self.session.redo)()
        elif self._map_history.step(by):
            self._messages.clear()
        elif self._resting is not None and self._resting[0] is self.run:
            editor = self._resting[1].editor
            if editor.can_undo if by < 0 else editor.can_redo:
                self.start(partial(self._step, by))

    def _connect(self) -> None:
        page, tool, keys = self.page, self.tool, self._keys
        self._compare.run_changed.connect(self._title_button)
        self._runs.added.connect(self._start_awaited)
        self._form.changed.connect(self._meet_form)
        self._form.service.changed.connect(self._offer_soon.start)
        self._form.trip.changed.connect(self._offer_pins_soon.start)
        page.mode_chosen.connect(tool.choose)
        page.route_chosen.connect(lambda route: tool.session.choose(route))
        page.route_chosen.connect(tool.bring_into_view)
        for undo, redo in ((page.undo_wanted, page.redo_wanted), (keys.undo_pressed, keys.redo_pressed)):
            undo.connect(partial(self._step, -1))
            redo.connect(partial(self._step, 1))
        self._loader.loaded.connect(lambda is_new: self._map_history.clear() if is_new else None)
        page.menu.aboutToShow.connect(lambda: self._menus.fill_route_menu(page.menu))
        page.improve.clicked.connect(lambda: self._improve(smallest_change=False))
        page.smallest.clicked.connect(lambda: self._improve(smallest_change=True))
        page.done.clicked.connect(lambda: self.finish())
        for signal in (tool.mode_changed, tool.activated):
            signal.connect(lambda: page.show_mode(tool.mode))
        tool.deactivated.connect(lambda: page.show_mode(None))
        tool.previewing.connect(self.autosave.put_off)
        tool.rename_wanted.connect(self._menus.rename_stop)
        tool.opening_wanted.connect(self._open_road)
        self.autosave.saved.connect(self._show_status)
        self._guard.refused.connect(self._explain_refusal)
        self._guard.modified.connect(self._forget_history)

    def _start_awaited(self) -> None:
        path, self._awaited = self._awaited, None
        if self.run is not None and self.run.path == path:
            self.start()

    def _meet_form(self) -> None:
        if self.session is not None:
            self.session.meet_form()

    def _improve(self, *, smallest_change: bool) -> None:
        self._messages.clear()
        self._form.start_run()
        if (route := self.tool.session.route) is not None:
            self.tool.session.improve([route], smallest_change=smallest_change)

    def _tell_of_search(self, has_changed: bool) -> None:
        if not has_changed:
            self._messages.inform(tr("The search found no reason to change the route further."))

    def _offer_pins(self) -> None:
        if self.session is None and self.can_change_least and (run := self.newest) is not None:
            had = {tuple(via) for via in run.plan.settings.get("via", ())}
            if any(tuple(via) not in had for via in self._form.trip.values()["via"]):
                self.pinned.emit(tr("The routes were planned without this point."))

    def _title_button(self) -> None:
        shown = self._compare.shown
        self.button.setText(tr("Edit") if shown and shown.plan.command in _EDITABLE else tr("Draw"))
        self.button.setToolTip(tr("Shape routes and stops by hand. Every edit stays legal for the bus."))

    def _start_on_side(self, side: str) -> None:
        self._form.depot.side.set_value(side)
        self.start()

    def _open(self, run: Run | None, then: Then) -> None:
        groups = plan_groups(self._project)
        for node in groups[run.path].findLayers() if run and run.path in groups else ():
            if node.layer() is not None and node.layer().isModified():
                message = tr("The layer {layer} has unsaved edits. Save or discard them first.")
                raise InputError(message.format(layer=node.name()))
        is_newest = run is not None and run is self.newest
        link = FormLink(self._form, self._loader.requests, run.plan if run else None, is_newest=is_newest)
        make_request, cache = link.request(), self._loader.cache

        def work(progress: Progress) -> LiveFigures:
            request, plan = make_request(progress.part(0, 0.05)), read_plan(run.path) if run else None
            editor = Editor(plan, request, cache, Share(progress.part(0.05, 0.7)))
            trips = editor.trip_figures(Share(progress.part(0.7, 1))) if plan else None
            return LiveFigures(Moment(editor, trips))

        def begin(figures: LiveFigures) -> None:
            session = Session(figures, link, self._runner, self)
            session.changed.connect(self._show)
            session.figured.connect(self._show_figures)
            session.searched.connect(self._tell_of_search)
            session.edited.connect(self._keep)
            session.refused.connect(lambda error: self._messages.warn(str(error)))
            self._begin(run, then, session)

        self._runner.start(Job("edit", tr("Getting ready to edit"), work, begin))

    def _begin(self, run: Run | None, then: Then, session: Session) -> None:
        if self._resting is not None and self._resting[1] is not session:
            self._forget_history()
        self.session = self.tool.session = session
        self._source, self._resting = run, None
        lines = session.editor.lines
        chosen = self._compare.route_of(run)["route_id"] if run and run is self._compare.run else None
        self._compare.hide_routes()
        self._switch(True)
        session.choose(chosen if chosen in lines else next(iter(lines), None))
        self.tool.choose(Mode.SHAPE if lines else Mode.DRAW)
        self.tool.bring_into_view()
        session.ask_trips()
        session.follow_form(then)

    def _forget_history(self) -> None:
        if self._resting is not None:
            self._resting[1].deleteLater()
        self._resting = None

    def _leave(self) -> None:
        if self.session is not None:
            self.session.pause()
            self.session = None
            self.tool.use(False)
            self._overlay.draw(ROUTE_MARKS)
            self._switch(False)

    def _switch(self, is_on: bool) -> None:
        self._keys.is_editing = is_on
        self._map_history.clear()  # the session's history has its steps
        self.switched.emit(is_on)

    def _hand_over(self, then: Then) -> None:
        session, source, run = self.session, self._source, self.autosave.hand_over()
        self._leave()
        if session is not None and (shown := run or source) is not None and session.editor.lines:
            self._resting = shown, session
        if run is None:
            self._compare.show_current()
        else:
            self.edited_runs.add(run, source)
            self._runs.select_soon(session.route if session else None)
        then()

    def _keep(self) -> None:
        editor = self.tool.session.editor
        try:
            self.autosave.keep(editor.snapshot())
        except InputError as error:
            self.failed.emit(error)
        self._show_status()

    def _show(self) -> None:
        session, page = self.tool.session, self.page
        looks = {
            route: (session.label(route), line.colour or TODAY_COLOUR)
            for route, line in session.editor.lines.items()
        }
        page.show_routes(looks, session.route)
        for widget in (page.improve, page.smallest):
            widget.setEnabled(session.can_improve(session.route))
        page.undo.setEnabled(session.editor.can_undo)
        page.redo.setEnabled(session.editor.can_redo)
        if session.route is None:
            self.tool.choose(Mode.DRAW)
        self.tool.show_routes()
        self._show_figures()

    def _show_figures(self) -> None:
        session = self.tool.session
        if session.route is None:
            self.page.show_figures({})
            self.page.alert.say("")
        else:
            at_fault, excess = session.figures.excess(session.route)
            unknown = "…" if session.figures.now.trips is None else ""
            self.page.show_figures(session.figures.of(session.route), at_fault, unknown)
            self.page.alert.say(excess)
        self._show_status()

    def _show_status(self) -> None:
        session = self.tool.session
        notes = list(session.editor.notes)
        if session.route is not None and not session.can_reshape:
            notes.append(
                tr("This line is a record of what runs. Choose Route > Duplicate, and edit the copy.")
            )
        if session.editor.can_undo and session.editor.lines:
            notes.append(tr("Saving the edits…") if self.autosave.is_behind else tr("All edits are saved."))
        self.page.status.say(" ".join(notes))

    def _open_road(self, road: shapely.LineString, again: Then) -> None:
        """Through the form, which lists it with the other street edits."""
        session, edits = self.tool.session, self._form.edits
        frame, arrays = session.editor.area.frame, session.editor.area.network.arrays
        shape, middle = marks.located(frame, road), road.interpolate(0.5, normalized=True)
        if (closure := edits.edit_on(shape)) is not None and closure.kind == "closed":
            edits.remove(closure)
        else:
            name = street_name(arrays.column("name")[arrays.tree.nearest(middle)])
            edits.add(Edit("opened", frame.location(middle), name, [tuple(xy) for xy in shape.asPolyline()]))
        session.follow_form(again)

    def _offer_service(self) -> None:
        if self.session is None and (run := self.newest) is not None:
            asked = self._form.service.values()["service"]
            if asked != stored_values(ServiceSettings()) | run.plan.settings["service"]:
                action = {tr("Update the figures"): partial(self.start, self.finish)}
                self._messages.inform(tr("The routes can stay as they are for the new service."), action)

    def _explain_refusal(self) -> None:
        message = tr(
            "That change is undone: it would leave the roads and the figures behind. Use Edit instead."
        )
        self._messages.warn(message, {tr("Edit"): self.start})
