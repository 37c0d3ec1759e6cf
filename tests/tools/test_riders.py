"""The scheme for trips, and the one fleet."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.network.route import drive
from cruise_planner.routing.opposite import opposite_route
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import FRAME, at, grid, in_metres

pytestmark = pytest.mark.usefixtures("brief_search")

ROADS = grid(size=9, block_m=400).source()
# Many shops round the depot, where walking is quicker.
SHOPS = gpd.GeoDataFrame(
    geometry=shapely.points(np.random.default_rng(0).uniform(0, 1200, (80, 2))), crs=FRAME.crs
)
EAST, NORTH, DEPOT = (3200, 200), (200, 3200), (200, 0)


def trips(*pairs):
    rows = [(*at(*one), *at(*other), count) for a, b, count in pairs for one, other in ((a, b), (b, a))]
    return cp.TripSource(pd.DataFrame(rows, columns=["from_lon", "from_lat", "to_lon", "to_lat", "trips"]))


@pytest.fixture(scope="module")
def cache():
    return cp.Cache()


@pytest.fixture
def plan(cache):
    usual = {
        "schemes": ["riders"],
        "trips": trips((DEPOT, EAST, 100)),
        "effort": "quick",
        "drive_on": "right",
    }

    def plan(**settings):
        request = cp.PlanRequest(
            roads=ROADS, places=[cp.PlaceSource(SHOPS)], depot=at(*DEPOT), **usual | settings
        )
        return cp.plan(request, cache=cache)

    return plan


def distance_m(planned, spot, rows=slice(None)):
    return in_metres(planned.routes)[rows].distance(shapely.Point(spot)).min()


def test_riders_goes_where_the_trips_go_and_saves_more_than_a_scheme_for_places(plan):
    planned = plan(buses=3, schemes=["riders", "demand"])
    saved = planned.routes.groupby("scheme", sort=False)["minutes_saved"].sum()
    assert saved.index.tolist() == ["riders", "demand"]
    assert saved["riders"] > 2 * saved["demand"]
    assert planned.routes["score"][0] == pytest.approx(saved["riders"], abs=1)
    assert planned.routes["score"][0] >= planned.routes["learned_score"][0]
    assert (
        planned.layers["stops"].query("route_id == 1").to_crs(FRAME.crs).distance(shapely.Point(EAST)).min()
        < 250
    )


def test_a_fleet_keeps_the_peak_and_an_editor_says_when_new_periods_need_more(plan, cache):
    service = cp.ServiceSettings(headways="Mon-Fri 6-20 every 30, 7-9 every 10")
    planned = plan(buses=3, service=service)
    assert planned.routes["vehicles"].sum() == 3
    assert set(planned.layers["departures"].query("route_id == 1")["headway_min"]) == {10, 30}
    assert planned.routes["score"][0] == pytest.approx(planned.routes["minutes_saved"].sum(), abs=1)
    request = cp.PlanRequest(
        roads=ROADS,
        places=[cp.PlaceSource(SHOPS)],
        depot=at(*DEPOT),
        buses=3,
        service=service,
        drive_on="right",
    )
    editor = cp.Editor(planned, request, cache)
    editor.change(service=cp.ServiceSettings(headways="Mon-Fri 6-20 every 30, 7-9 every 5"))
    edited = editor.plan()
    assert edited.routes["peak_headway_min"][0] == 5
    assert f"riders needs {edited.routes['vehicles'].sum()} buses" in " ".join(edited.notes)


def test_a_fleet_too_small_for_the_peak_is_refused(plan):
    with pytest.raises(cp.InputError, match="shortest headway of the periods, 2 min"):
        plan(buses=1, service=cp.ServiceSettings(headways="daily; Sun 7-9 every 2"))


@pytest.mark.parametrize("end", [None, at(1400, 1200)])
def test_an_opposite_direction_keeps_the_peak_too(plan, end):
    service = cp.ServiceSettings(headways="Mon-Fri 6-20 every 30, 7-9 every 10")
    planned = plan(max_km=4, end=end, both_directions=True, service=service, schemes=["demand"])
    assert planned.routes["peak_headway_min"].tolist() == [10, 10]


def test_spare_buses_shorten_the_headway(plan):
    routes = plan(buses=6).routes
    assert routes["vehicles"].sum() <= 6
    assert routes["headway_min"].max() <= 12


@pytest.mark.parametrize(
    ("budget", "column", "most"), [({"max_km": 7}, "length_m", 7000), ({"max_minutes": 30}, "run_min", 30)]
)
def test_other_budgets_hold_and_keep_the_headway(plan, budget, column, most):
    (route,) = plan(**budget).routes.to_dict("records")
    assert (route[column] <= most, route["headway_min"], route["minutes_saved"] > 0) == (True, 15, True)


@pytest.mark.parametrize("in_order", [False, True])
def test_it_keeps_to_pins_and_a_terminal(plan, in_order):
    pins = [(1800, 800), (600, 400)]
    planned = plan(max_km=9, via=[at(*pin) for pin in pins], via_in_order=in_order, end=at(3200, 1000))
    line = in_metres(planned.routes)[0]
    assert max(line.distance(shapely.Point(pin)) for pin in pins) < 1
    assert shapely.get_point(line, -1).distance(shapely.Point(3200, 1000)) < 1


def test_learning_is_rewarded_along_the_trips(plan):
    segments = plan(buses=3, method="learned").layers["segments"].to_crs(FRAME.crs)
    best = segments.nlargest(5, "road_reward")
    assert (best.centroid.y < 900).all()
    assert best["road_reward"].min() > 0


def test_it_leaves_to_todays_buses_the_trips_that_they_serve(plan, tmp_path):
    wanted = trips((DEPOT, EAST, 100), (DEPOT, NORTH, 60))
    often = ["trip_id,start_time,end_time,headway_secs", "0,06:00:00,22:00:00,300", "1,06:00:00,22:00:00,300"]
    tables = timetable(
        [trip("a 6:00, b 6:10"), trip("b 6:00, a 6:10")], {"a": DEPOT, "b": EAST}, frequencies=often
    )
    feed, speed = (
        cp.Source(write_feed(tmp_path / "feed.zip", tables)),
        cp.ServiceSettings(commercial_speed_kmh=18),
    )
    alone, beside = (plan(buses=2, trips=wanted, service=speed, existing_service=one) for one in (None, feed))
    assert distance_m(alone, EAST) < 700 < distance_m(alone, NORTH)
    assert distance_m(beside, NORTH) < 700 < distance_m(beside, EAST)


def test_two_routes_serve_different_trips(plan):
    planned = plan(buses=6, routes=2, trips=trips((DEPOT, EAST, 100), (DEPOT, NORTH, 90)))
    assert max(distance_m(planned, EAST), distance_m(planned, NORTH)) < 900
    assert (planned.routes["minutes_saved"] > 0).all()


@pytest.mark.parametrize("scheme", ["demand", "riders"])
@pytest.mark.parametrize(
    "settings", [{"buses": 3, "routes": 3}, {"buses": 3, "both_directions": True}, {"buses": 5, "routes": 2}]
)
def test_the_fleet_is_the_total_of_a_scheme(plan, scheme, settings):
    routes = plan(schemes=[scheme], **settings).routes
    assert routes["vehicles"].sum() <= settings["buses"]
    assert (routes["role"] == "designed").sum() == settings.get("routes", 1)


def test_too_few_buses_for_the_routes_are_refused(plan):
    with pytest.raises(cp.InputError, match="4 in all") as refusal:
        plan(buses=3, routes=2, both_directions=True)
    assert refusal.value.setting == "buses"


def test_a_stored_fleet_for_each_route_keeps_its_meaning():
    stored = {
        "format_version": 1,
        "roads": {"data": None},
        "depot": [0, 0],
        "buses": 3,
        "routes": 2,
        "sweep": [2],
    }
    request = cp.from_record(stored | {"both_directions": True}, cp.PlanRequest)
    assert (request.buses, request.sweep) == (12, (8,))
    assert [fleet.each_way for fleet in request.fleets(request.service)] == [3, 3]


def test_a_budget_too_short_to_help_anybody_says_so(plan):
    assert any("saves anybody time" in note for note in plan(max_km=1.7).notes)


def test_a_source_of_the_wrong_kind_is_refused_by_name(plan):
    with pytest.raises(cp.InputError, match="trips must be a TripSource"):
        plan(max_km=7, trips=cp.Source("trips.csv"))


def test_a_drawn_line_scores_its_minutes(cache):
    line = gpd.GeoDataFrame(geometry=[shapely.LineString([(0, 0), (3200, 0)])], crs=FRAME.crs)
    request = cp.ScoreRequest(
        roads=ROADS, lines=cp.Source(line), schemes=["riders"], trips=trips((DEPOT, EAST, 100))
    )
    (route,) = cp.score(request, cache=cache).routes.to_dict("records")
    assert route["score"] == route["minutes_saved"] > 0


def test_a_slow_way_back_gets_a_longer_headway_and_no_further_bus(plan, monkeypatch):
    def twice_round(*args):
        back = opposite_route(*args)
        return back and drive(args[0], np.tile(back.roads, 2), closed=True, can_turn=False)[0]

    monkeypatch.setattr("cruise_planner.design.riders.route.opposite_route", twice_round)
    routes = plan(buses=6, both_directions=True).routes
    assert routes["vehicles"].tolist() == [3, 3]
    assert routes["headway_min"][1] > 15 >= routes["headway_min"][0]
