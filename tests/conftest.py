import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of real cities, which is not part of the project."""
    folder = os.environ.get("CRUISE_PLANNER_TEST_DATA")
    if not folder:
        pytest.skip("CRUISE_PLANNER_TEST_DATA names no folder of real cities")
    return Path(folder).resolve()
