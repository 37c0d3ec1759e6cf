"""File dialogs that start where the last one ended."""

from collections.abc import Callable
from pathlib import Path

from qgis.core import QgsProject, QgsSettings
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from cruise_planner.language import tr

_LAST_FOLDER = "cruise_planner/last_folder"
OnFile = Callable[[Path], object]


def ask_old_file(parent: QWidget, title: str, kinds: str, on_file: OnFile) -> None:
    dialog = _dialog(parent, title, f"{kinds};;{tr('All files (*)')}", on_file)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_new_file(parent: QWidget, title: str, kinds: str, name: str, on_file: OnFile) -> None:
    """The dialog asks before it names a file that exists."""
    dialog = _dialog(parent, title, kinds, on_file)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def _dialog(parent: QWidget, title: str, kinds: str, on_file: OnFile) -> QFileDialog:
    def finish() -> None:
        path = Path(dialog.selectedFiles()[0])
        QgsSettings().setValue(_LAST_FOLDER, str(path.parent))
        on_file(path)

    folder = QgsSettings().value(_LAST_FOLDER, "") or QgsProject.instance().homePath() or str(Path.home())
    dialog = QFileDialog(parent, title, folder, kinds)
    dialog.accepted.connect(finish)
    # Not on closing: adding a layer can run an event loop, which would delete the dialog under Qt's feet.
    dialog.finished.connect(dialog.deleteLater)
    return dialog
