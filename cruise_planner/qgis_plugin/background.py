"""Work on Python's own threads. This is the one place that keeps pyproj off Qt's pooled ones."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, current_thread, main_thread
from time import monotonic
from typing import TypeVar

from qgis.PyQt.QtCore import QCoreApplication, QEventLoop, QObject, Qt, pyqtSignal

ResultT = TypeVar("ResultT")
_PAINT_S = 0.02
_TURN_S, _MOST_WAIT_S = 0.03, 0.2


class _RightOfWay(QObject):
    """The main thread waits for the GIL at each of its calls into Python, and one repaint makes many."""

    _asked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._is_answered, self._ask_at = Event(), 0.0
        self._is_answered.set()
        self._asked.connect(self._is_answered.set, Qt.ConnectionType.QueuedConnection)

    def give(self) -> None:
        """A worker waits here until the main thread is back in its event loop; only once if it never is."""
        if (
            monotonic() > self._ask_at
            and self._is_answered.is_set()
            and current_thread() is not main_thread()
        ):
            self._is_answered.clear()
            self._asked.emit()
            self._is_answered.wait(_MOST_WAIT_S)
            self._ask_at = monotonic() + _TURN_S


give_way = _RightOfWay().give


def run_on_python_thread(function: Callable[[], ResultT]) -> ResultT:
    """Call from a task or an algorithm. Waits for `function`, and returns or raises as it does.

    pyproj keeps a context per thread and frees it with Python's state for that thread. On a thread that Qt
    made, that state ends with every call into Python, so the next task finds a freed context and crashes
    QGIS. Anything that touches pyproj, or a GeoDataFrame with a CRS, belongs inside `function`.
    """
    with ThreadPoolExecutor(max_workers=1, thread_name_prefix="cruise-planner") as pool:
        return pool.submit(function).result()


def wait_while_painting(function: Callable[[], ResultT]) -> ResultT:
    """Call from the main thread. QGIS goes on drawing meanwhile, and keeps clicks for afterwards."""
    with ThreadPoolExecutor(max_workers=1, thread_name_prefix="cruise-planner") as pool:
        outcome = pool.submit(function)
        while not wait([outcome], timeout=_PAINT_S).done:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return outcome.result()
