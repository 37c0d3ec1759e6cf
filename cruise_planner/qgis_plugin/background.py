"""The one place that keeps pyproj off Qt's pooled threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

ResultT = TypeVar("ResultT")


def run_on_python_thread(function: Callable[[], ResultT]) -> ResultT:
    """Call from a task or an algorithm. Waits for `function`, and returns or raises as it does.

    pyproj keeps a context per thread and frees it with Python's state for that thread. On a thread that Qt
    made, that state ends with every call into Python, so the next task finds a freed context and crashes
    QGIS. Anything that touches pyproj, or a GeoDataFrame with a CRS, belongs inside `function`.
    """
    with ThreadPoolExecutor(max_workers=1, thread_name_prefix="cruise-planner") as pool:
        return pool.submit(function).result()
