from dataclasses import replace

import numpy as np
import pytest
from shapely import LineString

from cruise_planner.sources.bus_lines.line import BusLine
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.schedules import repeated, schedules_of
from cruise_planner.transit.settings import JourneySettings, ServiceSettings
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.timetable import ClockTimetable
from cruise_planner.transit.travel_times import median_minutes, spread_departures, transit_minutes
from tests.sources.feed_builder import lines_of, timetable, trip, write_feed
from tests.town import grid

# Four corners, too far apart to walk.
CORNERS = {"a": (0, 0), "b": (1600, 0), "c": (1600, 1600), "d": (0, 1600)}
SERVICE = ServiceSettings(start_hour=7, end_hour=8, headway_min=10, commercial_speed_kmh=24)
LEAVES_MIN = spread_departures(0, 3600, 11) / 60


def minutes(lines):
    area = StudyArea(AreaRequest(roads=grid(3, 800).source(), service=SERVICE))
    return transit_minutes(area.walking, area.service, lines, np.array(list(CORNERS.values()), dtype=float))


@pytest.fixture
def lines(tmp_path):
    return lambda *trips: lines_of(write_feed(tmp_path / "feed.zip", timetable(trips, CORNERS)))


def test_a_trip_takes_the_mean_wait_the_ride_and_five_minutes_for_a_transfer(lines):
    found = minutes(lines(trip("a 8:00, b 8:04"), trip("b 8:10, c 8:15", route="6")))
    assert found[0, 1] == pytest.approx(64 - LEAVES_MIN.mean(), abs=0.1)
    assert found[0, 2] == pytest.approx(75 + 5 - LEAVES_MIN.mean(), abs=0.1)
    assert np.isinf(found[[1, 0, 0], [0, 0, 3]]).all()


def test_a_departure_after_the_last_bus_counts_as_two_hours(lines):
    expected = np.where(LEAVES_MIN <= 29, 34 - LEAVES_MIN, 120).mean()
    assert minutes(lines(trip("a 7:29, b 7:34")))[0, 1] == pytest.approx(expected, abs=0.1)


def test_origins_in_many_batches_get_the_times_of_one(lines, monkeypatch):
    walking = StudyArea(AreaRequest(roads=grid(3, 800).source())).walking
    doors = walking.doors(np.random.default_rng(0).uniform(0, 1600, (15, 2)))
    schedules = schedules_of(lines(trip("a 8:00, b 8:04, c 8:08, d 8:12")), SERVICE)
    asked = doors, doors, np.array([7.9 * 3600]), JourneySettings()
    whole = median_minutes(walking, schedules, *asked)
    assert (whole < median_minutes(walking, [], *asked)).any()
    monkeypatch.setattr("cruise_planner.routing.raptor._CELLS_PER_BATCH", 1)
    np.testing.assert_array_equal(median_minutes(walking, schedules, *asked), whole)


def test_a_change_takes_a_minute(lines):
    assert np.isinf(minutes(lines(trip("a 8:00, b 8:04"), trip("b 8:04, c 8:09", route="6")))[0, 2])


def test_nobody_gets_off_where_the_bus_does_not_stop(lines):
    assert np.isfinite(minutes(lines(trip("a 8:00, b 8:04 1, c 8:08")))[0]).tolist() == [0, 0, 1, 0]


def test_last_nights_bus_runs_in_the_morning(lines):
    assert np.isfinite(minutes(lines(trip("a 32:00, b 32:04")))[0, 1])


def test_no_lines_give_no_journeys():
    assert np.isinf(minutes([])).all()


def test_a_line_without_a_timetable_runs_both_ways_unless_its_opposite_is_there():
    line = BusLine("", LineString([(0, 0), (1600, 0)]))
    found = minutes([line])
    assert found[0, 1] == found[1, 0] < np.inf
    assert len(schedules_of([line, replace(line, line=line.line.reverse())], SERVICE)) == 2


def test_a_line_without_a_timetable_calls_at_its_stops_in_driving_order():
    line = BusLine("", LineString([(0, 0), (1600, 0)]), np.array([[1200.0, 9], [400, 9], [800, 900]]))
    there, back = schedules_of([line], SERVICE)
    assert there.xy[:, 0].tolist() == back.xy[::-1, 0].tolist() == [400, 1200]
    assert np.diff(there.arrival_s[1]) == pytest.approx(120)


def test_riders_stay_on_a_loop_while_the_bus_rests_until_its_next_departure():
    times_s = np.array([[0.0, 0], [400, 420], [800, 800]])
    timetable = ClockTimetable.planned(ServiceSettings(headways="00:00-01:00 every 10").week(), 15)
    last, through = repeated(np.zeros((3, 2)), times_s, timetable, is_loop=True)
    assert through.arrival_s[4].tolist() == [0, 400, 800, 1200, 1600, 2000]
    assert through.departure_s[4:8, 0].tolist() == [0, 600, 1200, 1800]
    assert last.departure_s[2:4, 0].tolist() == [2400, 3000]


@pytest.mark.parametrize("hours", [11, 16, 16.5, 18])
@pytest.mark.parametrize("headway_min", [10, 15, 20, 30, 60])
def test_the_sampled_departures_wait_about_half_of_a_round_headway(headway_min, hours):
    waits_min = -spread_departures(6 * 3600, (6 + hours) * 3600, 11) / 60 % headway_min
    assert waits_min.mean() == pytest.approx(headway_min / 2, rel=0.2)
