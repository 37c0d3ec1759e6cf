"""How long the panel freezes QGIS's main thread, and how soon Cancel answers.

    QT_QPA_PLATFORM=offscreen python benchmarks/panel_response.py milan.osm.pbf 9.2047 45.4846

Run it on an idle machine. A freeze is the gap between two ticks of a 5 ms timer.
"""

import argparse
import os
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsLayerTreeMapCanvasBridge, QgsMapCanvas, QgsMessageBar
from qgis.PyQt.QtCore import QEventLoop, Qt, QTimer
from qgis.PyQt.QtWidgets import QMainWindow

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from cruise_planner.qgis_plugin.panel.dock import Panel

CANCEL_AT = (0.05, 0.15, 0.3, 0.45, 0.6, 0.75)  # shares of the time that the whole job took


def worker_position() -> str:
    """Just after a freeze, the worker is still at or next to the call that caused it."""
    for thread in threading.enumerate():
        if thread.name.startswith("cruise-planner") and (frame := sys._current_frames().get(thread.ident)):
            own = [
                (f.f_code, line)
                for f, line in traceback.walk_stack(frame)
                if "cruise_planner" in f.f_code.co_filename
            ]
            if own:
                return f"{own[0][0].co_filename.rpartition('cruise_planner/')[2]}:{own[0][1]}"
    return "main thread"


def watch(panel: Panel, act: Callable[[], object], cancel_after_s: float | None = None) -> SimpleNamespace:
    """Runs the event loop until the work is done and the map has settled."""
    loop, start = QEventLoop(), time.perf_counter()
    seen = SimpleNamespace(freezes=[], last=start, busy_until=start, cancelled=None)

    def tick() -> None:
        now = time.perf_counter()
        if now - seen.last > 0.03:
            seen.freezes.append((now - seen.last, worker_position()))
        seen.last = now
        if panel.runner.is_busy or panel.runs.is_adding:
            seen.busy_until = now
            if cancel_after_s is not None and seen.cancelled is None and now - start >= cancel_after_s:
                seen.cancelled = start + cancel_after_s  # a click waits out a freeze too
                panel.run_bar.cancel.click()
        elif now - seen.busy_until > 1:
            loop.quit()

    timer = QTimer(interval=5, timeout=tick)
    timer.start()
    QTimer.singleShot(0, act)
    loop.exec()
    timer.stop()
    cancel_s = seen.cancelled and seen.busy_until - seen.cancelled
    return SimpleNamespace(seconds=seen.busy_until - start, freezes=seen.freezes, cancel_s=cancel_s)


def report(title: str, seen: SimpleNamespace) -> None:
    longest = ", ".join(
        f"{1000 * gap:.0f} ms ({where})" for gap, where in sorted(seen.freezes, reverse=True)[:3]
    )
    print(f"{title}: {seen.seconds:.1f} s; longest freezes: {longest or 'under 30 ms'}")


def report_cancel(title: str, panel: Panel, act: Callable[[], object], seconds: float) -> None:
    answers = [watch(panel, act, share * seconds).cancel_s for share in CANCEL_AT]
    print(f"{title}: " + ", ".join(f"{1000 * answer:.0f} ms" for answer in answers if answer))


def measure(panel: Panel, roads: Path, depot: tuple[float, float], max_km: float) -> None:
    def load() -> None:
        panel.loader.reset()
        panel.form.roads.choose({"data": str(roads)})

    loading = watch(panel, load)
    report("Load the roads", loading)
    report("Place the depot", watch(panel, lambda: panel.form.depot.place(depot)))
    panel.form.depot.budget.set_length(max_km)
    planning = watch(panel, panel.run_bar.plan.click)
    if panel.compare.run is None:
        raise SystemExit("No routes were planned. Check the depot and the budget.")
    report("Plan and show the routes", planning)
    report("Select a route", watch(panel, lambda: panel.compare.details.route_clicked.emit(2)))
    report_cancel("Cancel while planning", panel, panel.run_bar.plan.click, planning.seconds)
    report_cancel("Cancel while loading", panel, load, loading.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("roads", type=Path)
    parser.add_argument("depot", type=float, nargs=2, metavar="LON_LAT")
    parser.add_argument("--max-km", type=float, default=12)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as profile:
        application = QgsApplication([], True, profile)
        application.initQgis()
        window, canvas, bar = QMainWindow(), QgsMapCanvas(), QgsMessageBar()
        QgsLayerTreeMapCanvasBridge(QgsProject.instance().layerTreeRoot(), canvas, window)
        QgsProject.instance().crsChanged.connect(
            lambda: canvas.setDestinationCrs(QgsProject.instance().crs())
        )
        panel = Panel(window, canvas, bar)
        window.setCentralWidget(canvas)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, panel)
        window.resize(1366, 768)
        window.show()
        measure(panel, arguments.roads.resolve(), tuple(arguments.depot), arguments.max_km)
        print(f"Cores: {os.cpu_count()}; load average: {os.getloadavg()[0]:.1f}")
        panel.shut_down()
        QgsProject.instance().clear()


if __name__ == "__main__":
    main()
