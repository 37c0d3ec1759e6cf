"""How long the panel and Processing freeze QGIS, how soon routes show, and how soon Cancel answers.

    QT_QPA_PLATFORM=offscreen python benchmarks/panel_response.py milan.osm.pbf 9.2047 45.4846

A freeze is the gap between two ticks of a 10 ms timer. On an idle machine, go by the clock. On a busy one, go
by the CPU time that all threads spent in the gap, of which the main thread's own is given too.
"""

import argparse
import os
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
)
from qgis.gui import QgsLayerTreeMapCanvasBridge, QgsMapCanvas, QgsMessageBar
from qgis.PyQt.QtCore import QEventLoop, Qt, QTimer
from qgis.PyQt.QtWidgets import QMainWindow

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from cruise_planner.outputs.exports import exporters_for
from cruise_planner.qgis_plugin.panel.dock import Panel
from cruise_planner.qgis_plugin.panel.form.edits_section import Edit
from cruise_planner.qgis_plugin.plan_layers import Adding
from cruise_planner.qgis_plugin.processing.provider import Provider
from cruise_planner.tools.edit.editor import Editor

CANCEL_AT = (0.1, 0.35, 0.6)  # shares of the time that the whole job took
SETTLED_S = 0.8  # longer than any of the panel's pauses
NEXT_DEPOT = np.array([0.012, -0.008])  # in degrees


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time(), time.thread_time()])


def position(thread: threading.Thread) -> str | None:
    frame = sys._current_frames().get(thread.ident)
    own = (f.f_code for f, _ in traceback.walk_stack(frame) if "cruise_planner/" in f.f_code.co_filename)
    code = next(own, None) if frame else None
    return code and f"{code.co_filename.rpartition('cruise_planner/')[2]}:{code.co_name}"


@dataclass
class Seen:
    took: np.ndarray = field(default_factory=lambda: np.zeros(3))  # by each of the clocks
    first_routes: np.ndarray | None = None
    freezes: list[tuple[np.ndarray, str]] = field(default_factory=list)
    cancel_s: float | None = None


def is_adding() -> bool:
    return any(not one.is_done for one in QgsProject.instance().findChildren(Adding))


def watch(panel: Panel, act: Callable[[], object], cancel_after_s: float = np.inf) -> Seen:
    """Runs the event loop until the work is done and the map has settled."""
    loop, seen, in_main, is_over = QEventLoop(), Seen(), Counter(), threading.Event()
    start = last = clocks()

    def sample() -> None:
        while not is_over.wait(0.04):
            in_main[position(threading.main_thread()) or "QGIS"] += 1

    def tick() -> None:
        nonlocal last
        now = clocks()
        if (gap := now - last)[0] > 0.03:
            # Just after a freeze, a worker is still at or next to the call that caused it.
            workers = (one for one in threading.enumerate() if one.name.startswith("cruise-planner"))
            where = next(filter(None, map(position, workers)), "") if gap[2] < gap[1] / 2 else ""
            seen.freezes.append((gap, where or max(in_main.copy(), key=in_main.get, default="QGIS")))
        last = now
        in_main.clear()
        if seen.first_routes is None and (run := panel.compare.shown) and not run.is_saved:
            seen.first_routes = now - start
        if panel.runner.is_busy or QgsApplication.taskManager().countActiveTasks() or is_adding():
            seen.took = now - start
            if seen.took[0] >= cancel_after_s:
                seen.cancel_s = seen.took[0] - cancel_after_s  # a click waits out a freeze too
                panel.run_bar.cancel.click()
        elif (now - start - seen.took)[0] > SETTLED_S:
            loop.quit()

    threading.Thread(target=sample).start()
    timer = QTimer(interval=10, timeout=tick)
    timer.start()
    QTimer.singleShot(0, act)
    loop.exec()
    timer.stop()
    is_over.set()
    return seen


def report(panel: Panel, title: str, act: Callable[[], object]) -> Seen:
    seen = watch(panel, act)
    longest = ", ".join(
        "{:.0f} / {:.0f} / {:.0f} ms ({})".format(*1000 * gap, where)
        for gap, where in sorted(seen.freezes, key=lambda freeze: -freeze[0][1])[:2]
    )
    print("{}: {:.1f} / {:.1f} s; {}".format(title, *seen.took[:2], longest or "under 30 ms"), flush=True)
    if seen.first_routes is not None:
        print("  First complete routes: {:.1f} / {:.1f} s".format(*seen.first_routes[:2]))
    return seen


def measure_planning(panel: Panel, roads: Path, depot: np.ndarray, max_km: float, *, cancels: bool) -> None:
    def load() -> None:
        panel.loader.reset()
        panel.form.roads.choose({"data": str(roads)})

    step, plan = partial(report, panel), panel.run_bar.plan.click
    loading = step("Load the roads", load)
    step("Place the depot", lambda: panel.form.depot.place((depot + NEXT_DEPOT).tolist()))
    panel.form.depot.budget.set_length(max_km)
    keep = panel.planning.advanced.connect(lambda run: run and panel.run_bar.keep.click())
    step("Plan, and keep the first routes", plan)
    panel.planning.advanced.disconnect(keep)
    panel.form.depot.place(depot.tolist())
    planning = step("Plan from a new depot", plan)
    if panel.compare.run is None:
        raise SystemExit("No routes were planned. Check the depot and the budget.")
    for title, act, seen in (("planning", plan, planning), ("loading", load, loading)) if cancels else ():
        answers = [watch(panel, act, share * seen.took[0]).cancel_s for share in CANCEL_AT]
        print(f"Cancel while {title}: " + ", ".join(f"{1000 * one:.0f} ms" for one in answers if one))


def measure_results(panel: Panel, folder: Path) -> None:
    step, run, exports = partial(report, panel), panel.compare.run, panel.runs.export.menu()
    step("Select a route", lambda: panel.compare.details.route_clicked.emit(2))
    step("How far one gets", lambda: panel.reach.start_from(panel.form.depot.depot()))
    panel.reach.clear()
    for each in exporters_for("plan"):
        step(
            str(each.title), partial(exports._write, each, run, [], folder / f"{each.key}{each.suffixes[0]}")
        )
    step("Print layout", exports._make_layout)
    step("Check the roads", panel.planning.check)


def measure_editing(panel: Panel) -> None:
    step, editing = partial(report, panel), panel.editing
    step("Edit", editing.button.click)

    def spot(share: float, aside_m: float = 0) -> tuple[float, float]:
        point = editing.session.line.route.line.interpolate(share, normalized=True)
        return editing.session.editor.area.frame.location(shapely.Point(point.x + aside_m, point.y))

    step("Release a drag", lambda: editing.tool.attempt(Editor.drag, spot(0.3), spot(0.3, 300)))
    step("Close a road", lambda: panel.form.edits.add(Edit("closed", spot(0.6))))
    step("Undo", editing.page.undo.click)
    step("Improve", editing.page.improve.click)
    step("Done", editing.page.done.click)


def measure_processing(panel: Panel, roads: Path, depot: np.ndarray, max_km: float, folder: Path) -> None:
    """As the toolbox runs an algorithm: in a task, and then with its layers added."""
    from processing.gui.Postprocessing import handleAlgorithmResults

    here, there = ("{},{} [EPSG:4326]".format(*one) for one in (depot, depot + NEXT_DEPOT))
    for name, given in {
        "plan": {"DEPOT": here, "MAX_KM": max_km, "EFFORT": "quick", "METHOD": "learned"},
        "score": {"LINES": f"{folder / 'plan.gpkg'}|layername=routes"},
        "path": {"FROM": here, "TO": there},
    }.items():
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"cruiseplanner:{name}")
        context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
        context.setProject(QgsProject.instance())
        parameters = given | {"ROADS": str(roads), "OUTPUT": str(folder / f"{name}.gpkg")}

        def start(arguments: tuple = (algorithm, parameters, context, feedback)) -> None:
            task = QgsProcessingAlgRunnerTask(*arguments)
            task.executed.connect(lambda *_: handleAlgorithmResults(arguments[0], *arguments[2:]))
            QgsApplication.taskManager().addTask(task)

        report(panel, f"Processing: {name}", start)
        if not Path(parameters["OUTPUT"]).exists():
            raise SystemExit(feedback.textLog())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("roads", type=Path)
    parser.add_argument("depot", type=float, nargs=2, metavar="LON_LAT")
    parser.add_argument("--max-km", type=float, default=12)
    parser.add_argument("--cancel", action="store_true", help="also time Cancel, which takes as long again")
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
        sys.path.append(f"{application.pkgDataPath()}/python/plugins")
        application.processingRegistry().addProvider(provider := Provider())
        town = arguments.roads.resolve(), np.array(arguments.depot), arguments.max_km
        print("Step: clock / CPU; its longest freezes: clock / CPU / main thread's CPU")
        measure_planning(panel, *town, cancels=arguments.cancel)
        measure_results(panel, Path(profile))
        measure_editing(panel)
        measure_processing(panel, *town, Path(profile))
        print(f"Cores: {os.cpu_count()}; load average: {os.getloadavg()[0]:.1f}")
        panel.shut_down()
        application.processingRegistry().removeProvider(provider)
        QgsProject.instance().clear()
    sys.stdout.flush()
    os._exit(0)  # outside the desktop, Python frees QGIS's objects in an order that crashes


if __name__ == "__main__":
    main()
