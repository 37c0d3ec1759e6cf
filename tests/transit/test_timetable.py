import geopandas as gpd
import numpy as np
import pytest
import shapely

import cruise_planner as cp
from cruise_planner import ServiceSettings
from cruise_planner.outputs.exported_routes import exported_routes
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.operation import RoundTrip
from cruise_planner.transit.service_week import clock
from cruise_planner.transit.timetable import timing_points
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import at, grid


def lap(headways, run_min, own_headway_min=None):
    return RoundTrip([run_min], 1000, ServiceSettings(headways=headways, layover_share=0), own_headway_min)


def test_peak_buses_leave_service_between_the_peaks_and_are_not_paid_for_there():
    trip = lap("Mon 06:00-18:00 every 30, 07:00-08:00, 16:00-17:00 every 15", 28)
    day, operation = trip.timetable().day, trip.operation(28, 1000)
    assert list(map(clock, day.leaves_s[day.bus == 2])) == ["07:15", "07:45", "16:15", "16:45"]
    assert day.onward[day.bus == 2].tolist() == [5, -1, 25, -1]
    assert (day.hours, operation.vehicles, operation.headway_min, operation.peak_headway_min) == (
        14,
        2,
        30,
        15,
    )


def test_no_gap_between_two_periods_is_shorter_or_longer_than_both_headways():
    day = lap("06:00-07:00 every 25, 07:00-08:00 every 20", 10).timetable().day
    assert list(map(clock, day.leaves_s)) == ["06:00", "06:25", "06:50", "07:10", "07:30", "07:50"]
    assert list(map(str, day.periods)) == ["06:00–06:50 every 25 min", "07:10–07:50 every 20 min"]


def test_buses_that_are_still_out_after_midnight_count_in_the_fleet():
    assert lap("Sun 23:00-24:00 every 10; Mon 00:00-01:00 every 10", 100).operation(100, 1).vehicles == 10


def test_a_short_service_needs_no_more_buses_than_it_has_trips():
    assert lap("07:00-08:00 every 30", 100).operation(100, 1).vehicles == 2


def test_a_line_whose_buses_cannot_keep_the_peak_runs_as_often_as_they_can():
    trip = lap("6-9 every 30; 7-8 every 10", 24, own_headway_min=12)
    assert [period.headway_min for period in trip.timetable().day.periods] == [30, 12, 30]
    assert trip.operation(24, 1).vehicles == 2


def test_riders_meet_each_period_by_its_share_of_trips_and_spare_buses_change_none():
    service = ServiceSettings(headways="7-8 every 10; 8-9 every 30", layover_share=0)
    assert Fleet.of(9, service).mean_timing(18, True) == pytest.approx((21.25, 25.625))  # 7 trips to 9


@pytest.mark.parametrize("seed", range(40))
def test_a_fleet_is_enough_for_any_periods_and_no_bus_makes_two_trips_at_once(seed):
    rng = np.random.default_rng(seed)
    hours = [0, *np.sort(rng.choice(np.arange(1, 24), 3, replace=False)), 24]
    periods = [f"{hours[at]}:00-{hours[at + 1]}:00 every {rng.integers(4, 70)}" for at in range(4)]
    service, buses = ServiceSettings(headways="; ".join(periods[seed % 2 :])), int(rng.integers(1, 9))
    run_min = Fleet.of(buses, service).longest_run_min(True) * rng.choice([1, rng.uniform(0.3, 1)])
    trip = RoundTrip([run_min], 1, service)
    day = trip.timetable().day
    assert day.buses <= trip.operation(run_min, 1).vehicles <= buses
    assert (day.until_s - day.leaves_s >= 66 * run_min - 1e-3).all()
    for bus in range(1, day.buses + 1):
        assert (day.leaves_s[day.bus == bus][1:] >= day.until_s[day.bus == bus][:-1] - 1e-3).all()


def test_timing_points_are_the_terminals_and_the_busiest_stop_of_each_stretch():
    time_min, riders = np.arange(16.0), np.array([0, 9, 0, 0, 0, 0, 3, 0, 9, 0, 0, 0, 0, 0, 0, 0])
    assert np.flatnonzero(timing_points(time_min, riders, 15, is_loop=False)).tolist() == [0, 6, 10, 15]
    pinned = np.where(time_min == 7, np.inf, riders)  # far from both the fifth minute and the tenth
    assert np.flatnonzero(timing_points(time_min, pinned, 15, is_loop=False)).tolist() == [0, 7, 10, 15]


@pytest.mark.parametrize(
    ("date", "departures", "headway_min", "days"),
    [("2030-01-12", 4, 60, "Sat"), ("2030-01-09", 48, 15, "Mon–Fri"), ("2030-01-13", 48, 15, "Mon–Fri")],
)
def test_a_days_figures_are_for_the_date_if_buses_run_on_it(tmp_path, date, departures, headway_min, days):
    tables = timetable([trip("a 9:10, b 9:14")], {"a": (100, 0), "b": (700, 0)})
    tables["calendar.txt"] = tables["calendar.txt"].replace("week,1,1,1,1,1,0,0", "week,1,1,1,1,1,1,1")
    loop = shapely.LineString(
        [at(*xy) for xy in [(100, 0), (800, 0), (800, 800), (0, 800), (0, 0), (100, 0)]]
    )
    request = cp.ScoreRequest(
        roads=grid(3, 400).source(),
        lines=cp.Source(gpd.GeoDataFrame(geometry=[loop], crs=4326)),
        existing_service=[cp.Source(write_feed(tmp_path / "today.zip", tables))],
        date=date,
        service=ServiceSettings(headways="Mon-Fri 06:00-18:00 every 15; Sat 08:00-12:00 every 60"),
    )
    plan = cp.score(request)
    assert plan.routes[["departures_day", "headway_min"]].to_numpy().tolist() == [[departures, headway_min]]
    assert f"figures are for {days}," in " ".join(plan.notes)
    assert len(exported_routes(plan)[0].timetable.day) == departures
    assert "weekday" not in plan.settings["service"]
