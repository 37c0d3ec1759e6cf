"""One spell of editing: the editor, the route in hand, and all that follows an edit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.edit.figures import LiveFigures, Moment, Row
from cruise_planner.qgis_plugin.panel.edit.form_link import FormLink
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.tools.edit.editor import Editor
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.line import Line

_SLOW_EDIT, _TRIPS = "slow edit", "trip figures"
_TYPING_MS, _PAINT_MS = 300, 20
Then = Callable[[], object]


class Session(QObject):
    changed = pyqtSignal()  # the routes, or which is in hand
    edited = pyqtSignal()
    figured = pyqtSignal()  # the trip figures have come
    refused = pyqtSignal(InputError)  # an edit on the worker
    searched = pyqtSignal(bool)  # whether a route changed

    def __init__(self, figures: LiveFigures, link: FormLink, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self.figures, self._link, self._runner = figures, link, runner
        self.editor = figures.now.editor.snapshot()
        self.route: int | None = None
        self.follow_soon = QTimer(self, singleShot=True, interval=_TYPING_MS, timeout=self.follow_form)
        # After the edit is painted, which would take twice as long beside a busy worker.
        self._ask_soon = QTimer(self, singleShot=True, interval=_PAINT_MS, timeout=self.ask_trips)

    @property
    def line(self) -> Line | None:
        return None if self.route is None else self.editor.lines[self.route]

    @property
    def can_reshape(self) -> bool:
        return self.route is not None and self.editor.can_reshape(self.route)

    def can_improve(self, route: int | None) -> bool:
        """A search needs a depot and a budget."""
        is_planned = isinstance(self.editor.request, PlanRequest)
        return is_planned and route is not None and self.editor.can_reshape(route)

    def label(self, route: int) -> str:
        return self.editor.label(route) or tr("Route {number}").format(number=route)

    def choose(self, route: int | None) -> None:
        self.route = route
        self.changed.emit()

    def apply(self, edit: Callable[..., object], *arguments: Any) -> None:
        """Calls a method of `Editor` on the route in hand."""
        edit(self.editor, self.route, *arguments)
        self._announce()

    def add(self, make: Callable[..., int], *arguments: Any) -> None:
        """Calls a method of `Editor` that makes a route, and takes that in hand."""
        self.route = make(self.editor, *arguments)
        self._announce()

    def undo(self) -> None:
        if self._link.is_touched:  # the last edit is a setting that is not yet taken up
            self._runner.cancel(_SLOW_EDIT)
            self._link.show(self.editor.request)
        elif self.editor.can_undo:
            self._travel(self.editor.undo)

    def redo(self) -> None:
        if self.editor.can_redo:
            self._travel(self.editor.redo)

    def follow_form(self, then: Then = lambda: None) -> None:
        self.follow_soon.stop()
        try:
            changes = self._link.changes(self.editor.request)
        except InputError as error:
            self._refuse_form(error)
            return
        if changes is None:
            then()
            return

        def change(editor: Editor, progress: Progress) -> bool:
            if fields := changes(progress):
                editor.change(**fields)
            return bool(fields)

        def finish(_: bool) -> None:
            self._link.settle(self.editor.request)
            then()

        self._work(tr("Taking up the new settings"), change, finish, self._refuse_form)

    def improve(self, routes: Sequence[int], *, smallest_change: bool) -> None:
        def search(editor: Editor, progress: Progress) -> bool:
            before = editor.lines
            for route, part in progress.each(routes):
                editor.improve(route, Share(part), smallest_change=smallest_change)
            return editor.lines != before

        self.follow_form(
            partial(self._work, tr("Improving the route"), search, self.searched.emit, self.refused.emit)
        )

    def meet_form(self) -> None:
        """The form has changed, so what is being worked out from it is out of date."""
        if self._link.is_touched:
            self._runner.cancel(_SLOW_EDIT)
            self.follow_soon.start()

    def pause(self) -> None:
        self._ask_soon.stop()
        self.follow_soon.stop()
        self._runner.cancel(_SLOW_EDIT)
        self._runner.cancel(_TRIPS)

    def ask_trips(self) -> None:
        moment = self.figures.now
        if moment.trips is None and moment.editor.lines:
            self._runner.start(
                Job(
                    _TRIPS,
                    tr("Working out the trips"),
                    lambda progress: moment.editor.trip_figures(Share(progress)),
                    partial(self._take_trips, moment),
                )
            )

    def _work(
        self,
        stage: str,
        edit: Callable[[Editor, Progress], bool],
        then: Callable[[bool], object],
        on_error: Callable[[InputError], object],
    ) -> None:
        """For an edit that takes a while, and says whether it changed anything. A quicker one cancels it."""
        trial = self.editor.snapshot()

        def finish(has_changed: bool) -> None:
            if has_changed:
                self.editor = trial
                self._announce()
            then(has_changed)

        def fail(error: Exception) -> None:
            if isinstance(error, InputError):
                on_error(error)
            else:
                self._runner.failed.emit(error)

        self._runner.start(Job(_SLOW_EDIT, stage, partial(edit, trial), finish, fail))

    def _refuse_form(self, error: InputError) -> None:
        self._link.show(self.editor.request)
        self.refused.emit(error)

    def _travel(self, step: Callable[[], None]) -> None:
        request, lines = self.editor.request, set(self.editor.lines.values())
        step()
        if self.editor.request is not request:
            self._link.show(self.editor.request)
        touched = [route for route, line in self.editor.lines.items() if line not in lines]
        if touched and self.route not in touched:
            self.route = touched[0]
        self._announce()

    def _announce(self) -> None:
        self._runner.cancel(_SLOW_EDIT)
        self.meet_form()
        if self.route not in self.editor.lines:
            self.route = max(self.editor.lines, default=None)
        self.figures.advance(self.editor)
        self.changed.emit()
        self.edited.emit()
        self._ask_soon.start()

    def _take_trips(self, moment: Moment, trips: dict[int, Row]) -> None:
        moment.trips = trips
        self.figured.emit()
