"""Installs an optional package into the user's profile, and never touches QGIS's own packages."""

import importlib
from pathlib import Path

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QObject, QProcess, pyqtSignal

from cruise_planner.packages import find_python

# All else that these need is stock. Pip may resolve nothing, or it could bring in a second NumPy.
REQUIREMENTS = {
    "openpyxl": ("openpyxl", "et-xmlfile"),
    "socks": ("PySocks",),
}


class Installer(QObject):
    ended = pyqtSignal(bool, str)  # whether it worked, and pip's output

    def __init__(self, package: str, parent: QObject) -> None:
        super().__init__(parent)
        options = [
            "--no-deps",
            "--only-binary=:all:",
            "--upgrade",
            "--disable-pip-version-check",
            "--no-input",
        ]
        folder = Path(QgsApplication.qgisSettingsDirPath()) / "python"  # QGIS has it on Python's path
        self._arguments = ["-m", "pip", "install", *options, "--target", str(folder), *REQUIREMENTS[package]]
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._fail_to_start)

    def start(self) -> None:
        self._process.start(str(find_python()), self._arguments)

    def stop(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished(1000)

    def _fail_to_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(False, self._process.errorString())

    def _finish(self, code: int, status: QProcess.ExitStatus) -> None:
        importlib.invalidate_caches()
        has_worked = code == 0 and status == QProcess.ExitStatus.NormalExit
        self.ended.emit(has_worked, bytes(self._process.readAll()).decode(errors="replace"))
