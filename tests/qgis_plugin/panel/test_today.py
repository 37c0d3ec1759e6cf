"""Feeds in the panel."""

import numpy as np
import pytest
from qgis.PyQt.QtCore import QDate

from cruise_planner.sources.frame import LONLAT
from tests.grid_town import junction
from tests.qgis_plugin.panel.user import figure
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import FRAME


@pytest.fixture
def feed(tmp_path):
    """A line along each of five streets, of which the first also runs on Saturdays."""
    stops = {
        f"{x}-{y}": FRAME.project_xy(np.array([junction(x, y)]), LONLAT)[0] for x in (0, 4) for y in range(5)
    }
    trips = [trip(f"0-{y} 7:00, 4-{y} 7:05", route=f"{y + 1}") for y in range(5)]
    trips += [trip(f"0-0 {hour}:00, 4-0 {hour}:05", route="1", service="saturday") for hour in (8, 9)]
    return write_feed(tmp_path / "feed.zip", timetable(trips, stops))


@pytest.fixture
def demand(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.panel.tabs.setCurrentWidget(user.form.refine)
    return user.form.demand


@pytest.mark.watched
def test_a_whole_feed_is_one_column_and_one_layer(user, demand, feed, project):
    user.press(demand.today.open)
    user.name_file(feed)
    run = user.plan()
    assert [route["label"] for route in run.routes] == ["All 5 lines (today)", "demand"]
    assert figure(user, "Departures a day") == ["5", "64"]
    assert [layer.featureCount() for layer in project.mapLayersByName("Today's lines")] == [5]
    assert not [layer for layer in project.mapLayers().values() if "(today)" in layer.name()]
    user.select_route(0)
    assert user.bands()


def test_the_day_shows_with_a_feed_and_picks_its_service(user, demand, feed):
    assert not demand.date.isVisible()
    user.press(demand.today.open)
    user.name_file(feed)
    assert demand.date.isVisible()
    demand.date.setDate(QDate(2030, 6, 1))
    user.press(demand.score)
    assert [(route["name"], route["departures_day"]) for route in user.compare.run.routes] == [("1 Park", 2)]


def test_each_existing_service_brings_a_row_for_the_next(user, demand, feed):
    for at, line in enumerate("12"):
        user.press(demand.existing[at].open)
        user.name_file(feed)
        user.choose(demand.existing[at].lines, f"{line} Park")
    assert [source["layer"] for source in user.plan().plan.settings["existing_service"]] == [
        "1 Park",
        "2 Park",
    ]
