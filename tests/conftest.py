import os
from pathlib import Path

import pyogrio
import pyproj
import pytest


@pytest.fixture(autouse=True)
def process_wide_settings():
    """No test may leave PROJ free to fetch grids, or pass on what QGIS does to the writing of shapefiles."""
    yield
    pyproj.network.set_network_enabled(False)
    pyogrio.set_gdal_config_options({"SHAPE_ENCODING": None})


@pytest.fixture(scope="session")
def shared():
    """The folder of real cities, which is not part of the project."""
    folder = os.environ.get("CRUISE_PLANNER_TEST_DATA")
    if not folder:
        pytest.skip("CRUISE_PLANNER_TEST_DATA names no folder of real cities")
    return Path(folder).resolve()
