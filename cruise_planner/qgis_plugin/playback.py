"""Plays a simulated day with QGIS's Temporal Controller. Main thread only."""

from qgis.core import Qgis, QgsDateTimeRange, QgsInterval, QgsProject, QgsTemporalNavigationObject
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from cruise_planner.outputs.styles.simulation import PLAYED_DAY

_FRAME_S, _FRAMES_A_SECOND = 20, 10


def play(canvas: QgsMapCanvas, project: QgsProject, start_s: float, end_s: float) -> None:
    """From the frame at which it was paused, if that is of this day."""
    controller = _controller(canvas)
    midnight = QDateTime(QDate.fromString(PLAYED_DAY, Qt.DateFormat.ISODate), QTime(0, 0), Qt.TimeSpec.UTC)
    day = QgsDateTimeRange(midnight.addSecs(int(start_s)), midnight.addSecs(int(end_s)))
    if (
        controller.temporalExtents() != day
        or controller.navigationMode() != Qgis.TemporalNavigationMode.Animated
    ):
        project.timeSettings().setTemporalRange(day)
        controller.setNavigationMode(Qgis.TemporalNavigationMode.Animated)
        controller.setTemporalExtents(day)
        controller.setFrameDuration(QgsInterval(_FRAME_S, Qgis.TemporalUnit.Seconds))
        controller.setFramesPerSecond(_FRAMES_A_SECOND)
        controller.rewindToStart()
    controller.playForward()


def time_playing(canvas: QgsMapCanvas) -> str | None:
    """On the day's clock."""
    if _controller(canvas).animationState() == Qgis.AnimationState.Idle:
        return None
    return str(canvas.temporalRange().begin().toString("HH:mm"))


def pause(canvas: QgsMapCanvas) -> None:
    if canvas.temporalController() is not None:
        _controller(canvas).pause()


def _controller(canvas: QgsMapCanvas) -> QgsTemporalNavigationObject:
    """The desktop's canvas comes with that of the Temporal Controller panel."""
    if canvas.temporalController() is None:
        canvas.setTemporalController(QgsTemporalNavigationObject(canvas))
    return canvas.temporalController()
