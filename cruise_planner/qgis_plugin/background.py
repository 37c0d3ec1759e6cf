"""Work on Python's own threads. This is the one place that keeps pyproj off Qt's pooled ones."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from qgis.PyQt.QtCore import QCoreApplication, QEventLoop

ResultT = TypeVar("ResultT")
_PAINT_S = 0.02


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
