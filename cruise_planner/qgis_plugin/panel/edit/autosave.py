"""Saves the edited plan after every edit, and finds it again if QGIS closed before editing was done."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock

from qgis.core import QgsProject
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from cruise_planner.language import tr
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner, Share
from cruise_planner.qgis_plugin.panel.project_store import new_file, note_unfinished
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.tools.edit.editor import Editor

_JOB = "save edits"
_PAUSE_MS = 600


class Autosave(QObject):
    """The file is in no layer until editing is done, because Windows could not replace it then."""

    saved = pyqtSignal()

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._runner, self._project = runner, QgsProject.instance()
        self._path: Path | None = None
        self._unsaved: Editor | None = None
        self._run: Run | None = None
        self._writing = Lock()
        self.save_soon = QTimer(self, singleShot=True, interval=_PAUSE_MS, timeout=self.save)

    @property
    def is_behind(self) -> bool:
        return self._unsaved is not None

    def keep(self, snapshot: Editor) -> None:
        self._runner.cancel(_JOB)
        self._unsaved, self._run = snapshot if snapshot.lines else None, None
        self._path = self._path or new_file(self._project, "edited")
        note_unfinished(self._project, self._path if snapshot.lines else None)
        self.save_soon.start()

    def put_off(self) -> None:
        """While the mouse is at work, since a busy worker would slow each preview."""
        if self.is_behind:
            self._runner.cancel(_JOB)
            self.save_soon.start()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self.save_soon.stop()
        if self._unsaved is None or self._path is None:
            then()
        else:
            work = partial(self._write, self._unsaved, self._path)
            self._runner.start(Job(_JOB, tr("Saving the edits"), work, partial(self._take, then)))

    def hand_over(self) -> Run | None:
        """The saved plan, which the project is to hold from now on; None if nothing was edited."""
        if self._path is not None:
            note_unfinished(self._project, None)
        run, self._run, self._path = self._run, None, None
        return run

    def close(self) -> None:
        """Saves on this thread, as no job would get its turn."""
        self.save_soon.stop()
        self._runner.cancel(_JOB)
        snapshot, path = self._unsaved, self._path
        self._unsaved = self._run = self._path = None
        if snapshot is not None and path is not None:
            self._write(snapshot, path, UNWATCHED)

    def _write(self, snapshot: Editor, path: Path, progress: Progress) -> Run:
        with self._writing:
            plan = snapshot.plan(Share(progress.part(0, 0.6)))
            write_plan(plan, path, overwrite=True, progress=progress.part(0.6, 1))
        return Run.of(path, plan)

    def _take(self, then: Callable[[], object], run: Run) -> None:
        self._unsaved, self._run = None, run
        self.saved.emit()
        then()
