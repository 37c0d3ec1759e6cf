"""The tests' own process has QGIS and threads in it, so each of these runs a program of its own."""

import os
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest

from cruise_planner.cores import can_fork

needs_forks = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="forks only on several cores of Linux"
)


def printed_by(program):
    return subprocess.run(
        [sys.executable, "-c", dedent(program)], capture_output=True, text=True, check=True
    ).stdout.split()


def test_nothing_forks_inside_qgis(monkeypatch):
    monkeypatch.setitem(sys.modules, "qgis.core", sys)
    assert not can_fork()


@needs_forks
def test_results_keep_their_order_and_a_failure_leaves_no_process():
    assert printed_by("""
        import multiprocessing, os, time
        from cruise_planner.cores import can_fork, in_forks
        from cruise_planner.progress import UNWATCHED
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        parent, meeting = os.getpid(), multiprocessing.Barrier(2)
        def job(number):  # the first two meet, so each process has one of them
            number > 1 or meeting.wait(60)
            return number, os.getpid()
        jobs = [lambda _, n=n: job(n) for n in range(5)]
        numbers, processes = zip(*in_forks(jobs, UNWATCHED, lambda _: print("meanwhile", flush=True)))
        print(can_fork(), *numbers, len(set(processes)), parent in processes)
        def either(here, there):
            if os.getpid() == parent:
                print(can_fork(), flush=True)
            meeting.wait(60)
            return here() if os.getpid() == parent else there()
        for pair in ((lambda: 1 / 0, lambda: time.sleep(600)), (int, lambda: 1 / 0)):
            meeting = multiprocessing.Barrier(2)  # a process that is killed as it leaves one jams it
            try:
                in_forks([lambda _: either(*pair)] * 2, UNWATCHED, id)
            except ZeroDivisionError:
                print(multiprocessing.active_children())
    """) == ["meanwhile", "True", *"01234", "2", "True", *["False", "[]"] * 2]


@needs_forks
def test_routes_are_the_same_on_several_cores_on_one_and_when_watched():
    several, one, watched = printed_by("""
        import hashlib, os
        import cruise_planner as cp
        from tests.grid_town import quick_request
        request = quick_request(schemes=["express", "demand", "riders"])
        forks, cache = [], cp.Cache()
        os.register_at_fork(after_in_parent=lambda: forks.append(1))
        def show(**options):
            forks.clear()
            routes = cp.plan(request, cache=cache, **options).routes
            print(len(forks), hashlib.sha256(routes.to_wkt().to_csv().encode()).hexdigest(), sep=":")
        show()
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        show()
        show(on_plan=id)
    """)
    assert (several[:2], one[:2]) == (f"{min(len(os.sched_getaffinity(0)) - 1, 2)}:", "0:")
    assert several[2:] == one[2:] == watched[2:]


@needs_forks
def test_a_simulation_is_the_same_on_several_cores_and_on_one():
    several, one = printed_by("""
        import hashlib, os
        from cruise_planner.operations.simulation import idle, simulation
        from dataclasses import replace
        from tests.tools.simulate.simulated import Scored
        from tests.town import grid
        simulation._STUDY_REQUESTS, idle._LEARNING = 1, replace(idle._LEARNING, max_episodes=10)
        ring, forks = Scored(grid(3, 800), [(0, 0), (1600, 0), (1600, 800), (0, 800), (0, 0)]), []
        os.register_at_fork(after_in_parent=lambda: forks.append(1))
        for _ in range(2):
            layers = ring.simulate(requests_per_hour=4, days=2, days_only=False).layers
            text = "".join(layer.to_csv() for layer in layers.values())
            print(len(forks) > 0, hashlib.sha256(text.encode()).hexdigest(), sep=":")
            forks.clear()
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    """)
    assert several.split(":") == ["True", one.removeprefix("False:")]


def test_routes_are_the_same_without_the_processors_vector_instructions(shared, monkeypatch):
    """NumPy's sorts use them, and then order equal values differently."""
    if not (found := np.show_config("dicts")["SIMD Extensions"].get("found")):
        pytest.skip("this processor has none that NumPy uses")
    program = f"""
        import cruise_planner as cp
        roads = cp.RoadSource({str(shared / "cities/malta.osm.pbf")!r})
        request = cp.PlanRequest(
            roads=roads, depot=(14.489, 35.901), max_km=18, effort="quick", schemes=["express", "arterial"]
        )
        print(*cp.plan(request).routes["length_m"])
    """
    usual = printed_by(program)
    monkeypatch.setenv("NPY_DISABLE_CPU_FEATURES", " ".join(found))
    assert len(usual) == 2
    assert printed_by(program) == usual
