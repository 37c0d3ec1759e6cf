"""Background work, one job at a time since all share one cache, and the bar that shows its progress."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any

from qgis.core import QgsApplication, QgsTask
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QProgressBar, QPushButton, QWidget

from cruise_planner.errors import CancelledError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.background import give_way, run_on_python_thread
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import button, row, theme_icon
from cruise_planner.units import showing

_POLL_MS = 100
_SHUT_DOWN_WAIT_MS = 3000
_STEPS = 1000


@dataclass(eq=False)
class Job:
    """`work` runs on a worker and must touch no layer or widget. The rest runs on the main thread."""

    kind: str  # a new job replaces an unfinished one of its kind
    stage: str
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], object]
    on_error: Callable[[Exception], object] | None = None
    fraction: float = 0.0
    cancelled: Event = field(default_factory=Event)

    def show(self, fraction: float, stage: str) -> None:
        self.fraction, self.stage = fraction, stage or self.stage

    def is_cancelled(self) -> bool:
        give_way()
        return self.cancelled.is_set()


@dataclass(frozen=True)
class Share:
    """A watcher for a call that makes up only part of a job."""

    progress: Progress

    def show(self, fraction: float, stage: str) -> None:
        replace(self.progress, stage=stage).advance(fraction)

    def is_cancelled(self) -> bool:
        return self.progress.watcher is not None and self.progress.watcher.is_cancelled()


class _Task(QgsTask):
    def __init__(self, job: Job, on_end: Callable[["_Task"], None]) -> None:
        flags = QgsTask.Flag.CanCancel | QgsTask.Flag.CancelWithoutPrompt | QgsTask.Flag.Silent
        super().__init__(f"Cruise Planner: {job.stage}", flags)
        self.job = job
        self.outcome: Any = None
        self.error: Exception | None = None
        self._on_end = on_end
        self._work = showing(project_units().system)(job.work)

    def run(self) -> bool:
        try:
            self.outcome = run_on_python_thread(lambda: self._work(Progress(self.job)))
        except Exception as error:  # reported on the main thread
            self.error = error
        return True

    def cancel(self) -> None:
        self.job.cancelled.set()
        super().cancel()

    def finished(self, _: bool) -> None:
        self._on_end(self)


class Runner(QObject):
    progressed = pyqtSignal(float, str)
    queue_changed = pyqtSignal()
    failed = pyqtSignal(Exception)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: _Task | None = None
        self._waiting: list[Job] = []
        self._timer = QTimer(self, interval=_POLL_MS, timeout=self._report)

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def has(self, kind: str) -> bool:
        return any(job.kind == kind and not job.is_cancelled() for job in self._jobs())

    def start(self, job: Job) -> None:
        self.cancel(job.kind)
        self._waiting.append(job)
        self._advance()

    def cancel(self, kind: str | None = None) -> None:
        for job in self._jobs():
            if kind in (None, job.kind):
                job.cancelled.set()
        self._waiting = [job for job in self._waiting if not job.is_cancelled()]

    def shut_down(self) -> None:
        self.cancel()
        self._timer.stop()
        task, self._task = self._task, None
        if task is not None:
            task.cancel()
            task.waitForFinished(_SHUT_DOWN_WAIT_MS)

    def _jobs(self) -> list[Job]:
        return ([self._task.job] if self._task else []) + self._waiting

    def _advance(self) -> None:
        if self._task is None and self._waiting:
            self._task = _Task(self._waiting.pop(0), self._end)
            QgsApplication.taskManager().addTask(self._task)
            self._timer.start()
            self._report()
        elif self._task is None:
            self._timer.stop()
        self.queue_changed.emit()

    def _report(self) -> None:
        if self._task is not None:
            self._task.setProgress(min(99.0, 100 * self._task.job.fraction))
            self.progressed.emit(self._task.job.fraction, self._task.job.stage)

    def _end(self, task: _Task) -> None:
        if task is not self._task:  # the panel has gone
            return
        job = task.job
        try:
            if job.is_cancelled() or isinstance(task.error, CancelledError):
                return
            if task.error is not None:
                (job.on_error or self.failed.emit)(task.error)
            else:
                job.on_done(task.outcome)
        except Exception as error:
            self.failed.emit(error)
        finally:
            self._task = None
            self._advance()


class RunBar(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.plan = QPushButton(theme_icon("mActionStart"), tr("Plan routes"))
        self.plan.setToolTip(tr("Design one route for each ticked scheme."))
        self.plan.setStyleSheet("QPushButton { font-weight: bold; }")
        self.plan.setMinimumHeight(2 * self.fontMetrics().height() - 4)
        self.progress = QProgressBar(maximum=_STEPS, accessibleName=tr("Progress"))
        self.cancel = button(tr("Cancel"), tr("Stop the work."), self._cancel)
        self.keep = QPushButton(tr("Keep these"), visible=False)
        self.keep.setToolTip(tr("End the search, and keep the routes as they are now."))
        layout = row(self.progress, self.keep, self.cancel, self.plan)
        layout.setContentsMargins(4, 0, 4, 4)
        for at, stretch in enumerate((4, 0, 0, 1)):
            layout.setStretch(at, stretch)
        self.setLayout(layout)
        self.setMinimumHeight(self.plan.minimumHeight() + 4)
        runner.progressed.connect(self._show_progress)
        runner.queue_changed.connect(self._show_state)
        self._show_state()

    def _cancel(self) -> None:
        self._runner.cancel()
        self.cancel.setEnabled(False)

    def _show_progress(self, fraction: float, stage: str) -> None:
        self.progress.setValue(round(fraction * _STEPS))
        self.progress.setFormat(stage.replace("%", "%\N{ZERO WIDTH SPACE}"))  # a scheme's name is no format

    def _show_state(self) -> None:
        self.progress.setVisible(self._runner.is_busy)
        self.cancel.setVisible(self._runner.is_busy)
        self.cancel.setEnabled(True)
        self.plan.setVisible(not self._runner.has("plan"))
