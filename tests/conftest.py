import gc
import os
from dataclasses import replace
from pathlib import Path

# Before NumPy loads: on small arrays, and beside other workers, its threads only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pyogrio
import pyproj
import pytest

from cruise_planner.design.annealing import Schedule
from cruise_planner.design.riders.search import TRIP_PLANS
from cruise_planner.design.search import SEARCH_PLANS
from cruise_planner.learning.settings import ROUTE_LEARNING


def pytest_configure():
    """At Python's own threshold, a fiftieth of the run goes on collecting garbage."""
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """Spares every later garbage collection a walk through all that the imports made."""
    gc.freeze()


@pytest.fixture
def qgis_show_map():
    """In place of pytest-qgis's, which makes a folder for every test."""


@pytest.fixture(autouse=True)
def process_wide_settings():
    """No test may leave PROJ free to fetch grids, or pass on what QGIS does to the writing of shapefiles."""
    yield
    pyproj.network.set_network_enabled(False)
    pyogrio.set_gdal_config_options({"SHAPE_ENCODING": None})


@pytest.fixture
def brief_search(request, monkeypatch):
    """Shortens the learning and the search, for tests that need a route but not a good one."""
    if request.node.get_closest_marker("whole_search"):
        return
    learning = replace(ROUTE_LEARNING, episodes_per_check=200, r2_threshold=0.9)
    monkeypatch.setattr("cruise_planner.tools.plan.request.ROUTE_LEARNING", learning)
    quick = SEARCH_PLANS["quick"]
    brief = replace(quick.rounds[0], waypoints=16, chains=8, seed_routes=2, schedule=Schedule(8, 0.02, 0.002))
    for plans in (SEARCH_PLANS, TRIP_PLANS):
        monkeypatch.setitem(plans, "normal", replace(quick, rounds=(brief,), most_rounds=3))
    monkeypatch.setitem(SEARCH_PLANS, "quick", replace(quick, rounds=(brief,), most_rounds=2))


@pytest.fixture(scope="session")
def shared():
    """The folder of real cities, which is not part of the project."""
    folder = os.environ.get("CRUISE_PLANNER_TEST_DATA")
    if not folder:
        pytest.skip("CRUISE_PLANNER_TEST_DATA names no folder of real cities")
    return Path(folder).resolve()
