"""The part of `benchmarks.tools` that runs in QGIS. It loads no library, as first use is timed too.

A freeze is the gap between two ticks of a 10 ms timer.
"""

import json
import os
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
)
from qgis.gui import QgsLayerTreeMapCanvasBridge, QgsMapCanvas, QgsMessageBar
from qgis.PyQt.QtCore import QEventLoop, QObject, Qt, QTimer
from qgis.PyQt.QtWidgets import QMainWindow

from cruise_planner.outputs.exports import exporters_for
from cruise_planner.qgis_plugin.background import wait_while_painting
from cruise_planner.qgis_plugin.plugin import load_libraries
from cruise_planner.qgis_plugin.processing.provider import Provider

SETTLED_S = 0.6  # longer than any of the panel's pauses
Jobs = dict[str, dict[str, Any]]


def position(thread: threading.Thread) -> str | None:
    frame = sys._current_frames().get(thread.ident)
    own = (f.f_code for f, _ in traceback.walk_stack(frame) if "cruise_planner/" in f.f_code.co_filename)
    code = next(own, None) if frame else None
    return code and f"{code.co_filename.rpartition('cruise_planner/')[2]}:{code.co_name}"


def is_at_work() -> bool:
    adding = getattr(sys.modules.get("cruise_planner.qgis_plugin.plan_layers"), "Adding", None)
    return bool(QgsApplication.taskManager().countActiveTasks()) or bool(
        adding and any(not one.is_done for one in QgsProject.instance().findChildren(adding))
    )


def watch(
    clock: Callable[[], float], step: str, act: Callable[[], object], has_first: Callable[[], object] = bool
) -> None:
    """Runs the event loop until the work is done and the map has settled, and prints what it saw."""
    loop, in_main, is_over = QEventLoop(), Counter(), threading.Event()
    seen = {"step": step, "seconds": 0.0, "freeze_s": 0.0, "where": ""}
    start = last = clock()
    busy_at, last_own = time.perf_counter(), time.thread_time()

    def sample() -> None:
        while not is_over.wait(0.04):
            in_main[position(threading.main_thread()) or "QGIS"] += 1

    def note_work() -> None:
        nonlocal busy_at
        seen["seconds"], busy_at = clock() - start, time.perf_counter()

    def tick() -> None:
        nonlocal last, last_own
        if (gap := clock() - last) > seen["freeze_s"]:
            # Just after a freeze, a worker is still at or next to the call that caused it.
            workers = (one for one in threading.enumerate() if one.name.startswith("cruise-planner"))
            is_own = time.thread_time() - last_own > gap / 2
            where = "" if is_own else next(filter(None, map(position, workers)), "")
            seen.update(freeze_s=gap, where=where or max(in_main.copy(), key=in_main.get, default="QGIS"))
        last, last_own = clock(), time.thread_time()
        in_main.clear()
        if "first_s" not in seen and has_first():
            seen["first_s"] = last - start
        if is_at_work():
            note_work()
        elif acted and time.perf_counter() - busy_at > SETTLED_S:
            loop.quit()

    threading.Thread(target=sample).start()
    timer, acted = QTimer(interval=10, timeout=tick), []
    timer.start()
    QTimer.singleShot(0, lambda: (acted.append(act()), note_work()))
    loop.exec()
    timer.stop()
    is_over.set()
    print(json.dumps(seen), flush=True)


def in_panel(step: Callable[..., None], window: QMainWindow, jobs: Jobs, town: dict[str, Any]) -> None:
    def open_panel() -> None:
        wait_while_painting(load_libraries)
        from cruise_planner.qgis_plugin.panel.dock import Panel

        panel = Panel(window, window.centralWidget(), QgsMessageBar(window))
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, panel)
        for part in (panel.runner, panel.loader, panel.planning, panel.editing):
            part.failed.connect(fail)

    def plan(name: str, depot: str) -> None:
        form.depot.place([float(degrees) for degrees in depot.split(",")])
        step(name, panel.run_bar.plan.click, lambda: (run := panel.compare.shown) and not run.is_saved)

    step("Open the panel", open_panel)
    panel = window.findChild(QObject, "CruisePlannerPanel")
    form, exports = panel.form, panel.runs.export.menu()
    step("Load the roads", lambda: form.roads.choose({"data": town["roads"]}))
    form.depot.budget.set_length(town["max_km"])
    keep = panel.planning.advanced.connect(lambda run: run and panel.run_bar.keep.click())
    plan("A first plan, kept at once", town["other"])
    panel.planning.advanced.disconnect(keep)
    if "plan" in jobs:
        plan("plan", town["depot"])
    for each in exporters_for("plan"):
        if job := jobs.get(each.key):
            step(each.key, partial(exports._write, each, panel.compare.run, [], Path(job[each.key])))
    if "layout" in jobs:
        step("layout", exports._make_layout)
    if "times" in jobs:
        step("How far one gets", lambda: panel.reach.start_from(form.depot.depot()))
        panel.reach.clear()
    if "edit" in jobs:
        edit(step, panel)
    if job := jobs.get("simulate"):
        page = panel.simulating.page
        page.rows["requests_per_hour"].setValue(job["requests_per_hour"])
        step("simulate", panel.simulating.start, lambda: panel.simulating._shown_so_far)
    if job := jobs.get("score"):
        form.demand.today.choose({"data": job["lines"]})
        step("score", form.demand.score.click)
    if "check" in jobs:
        step("check", panel.planning.check)
    panel.shut_down()


def edit(step: Callable[..., None], panel: Any) -> None:
    from cruise_planner.qgis_plugin.panel.form.edits_section import Edit
    from cruise_planner.tools.edit.editor import Editor

    def spot(share: float) -> tuple[float, float]:
        point = editing.session.line.route.line.interpolate(share, normalized=True)
        return editing.session.editor.area.frame.location(point)

    editing = panel.editing
    step("Edit", editing.button.click)
    lon, lat = spot(0.3)
    step(
        "Release a drag, and save", lambda: editing.tool.attempt(Editor.drag, (lon, lat), (lon + 0.003, lat))
    )
    step("Close a road, and save", lambda: panel.form.edits.add(Edit("closed", spot(0.6))))
    step("Done", editing.page.done.click)


def in_processing(step: Callable[..., None], window: QMainWindow, jobs: Jobs, town: dict[str, Any]) -> None:
    """As the toolbox runs an algorithm: in a task, and then with its layers added."""
    sys.path.append(f"{QgsApplication.pkgDataPath()}/python/plugins")
    from processing.gui.Postprocessing import handleAlgorithmResults

    def run(tool: str, **given: Any) -> None:
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"cruiseplanner:{tool}")
        context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
        context.setProject(QgsProject.instance())
        parameters = {key.upper(): value for key, value in given.items()}
        if tool == "plan":
            parameters["OUTPUT"] = "TEMPORARY_OUTPUT"  # as the form starts; it is copied when it is loaded

        def finish(is_done: bool, *_: object) -> None:
            if not is_done:
                fail(feedback.textLog())
            handleAlgorithmResults(algorithm, context, feedback)

        if tool == "layout":  # it runs on the main thread
            finish(algorithm.run(parameters, context, feedback)[1])
            return
        task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
        task.executed.connect(finish)
        QgsApplication.taskManager().addTask(task)

    QgsApplication.processingRegistry().addProvider(Provider())
    for name, job in jobs.items():
        if job:
            step(name, partial(run, **job))


def fail(cause: object) -> None:
    traceback.print_exception(cause) if isinstance(cause, BaseException) else print(cause, file=sys.stderr)
    os._exit(1)


def main(interface: str, clock: str, jobs: Jobs, town: dict[str, Any]) -> None:
    sys.excepthook = lambda _, error, __: fail(error)
    with tempfile.TemporaryDirectory() as profile:
        application = QgsApplication([], True, profile)
        application.initQgis()
        window, canvas, project = QMainWindow(), QgsMapCanvas(), QgsProject.instance()
        QgsLayerTreeMapCanvasBridge(project.layerTreeRoot(), canvas, window)
        project.crsChanged.connect(lambda: canvas.setDestinationCrs(project.crs()))
        window.setCentralWidget(canvas)
        window.resize(1366, 768)
        window.show()
        measure = in_panel if interface == "panel" else in_processing
        measure(partial(watch, getattr(time, clock)), window, jobs, town)
        project.clear()
    os._exit(0)  # outside the desktop, Python frees QGIS's objects in an order that crashes


if __name__ == "__main__":
    main(**json.load(sys.stdin))
