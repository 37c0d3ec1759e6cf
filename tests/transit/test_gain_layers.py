"""6,000 residents at 150 m and 2,000 at 4,150 m along a street all go to a hospital at 2,150 m."""

from dataclasses import replace

import geopandas as gpd
import pandas as pd
import pytest
from shapely import LineString, Point

import cruise_planner as cp
from cruise_planner.outputs.summary import summary_tables, verdict
from tests.town import FRAME, Town, at
from tests.transit.test_gains import WALKS, near, shuttle

SAVED_MIN = 25 - 5 - 5 - WALKS


def layer(shapes, **fields):
    return gpd.GeoDataFrame(fields, geometry=shapes, crs=FRAME.crs).to_crs(4326)


def town(category="hospital", **settings):
    roads = Town()
    roads.street((-500, 0), (4500, 0), (4500, 500), (-500, 500), (-500, 0))
    hospital = layer([Point(2150, 0)], name=["<Infirmary>"], category=[category])
    request = cp.AreaRequest(
        roads=roads.source(),
        drive_on="right",
        places=[cp.PlaceSource(hospital)],
        homes=cp.HomeSource(layer([Point(150, 0), Point(4150, 0)], population=[6000, 2000])),
        service=cp.ServiceSettings(
            commercial_speed_kmh=24, headway_min=10, layover_share=0, start_hour=0, end_hour=24
        ),
        **settings,
    )
    return cp.StudyArea(request)


def plan_of(area, *lines):
    layers = cp.line_layers(cp.evaluate(area, lines))
    layers["routes"] = layers["routes"].assign(scheme="west", method="best")
    return cp.Plan(layers, {"format_version": 2})


@pytest.fixture(scope="module")
def plan():
    area = town()
    return plan_of(area, *(shuttle(area, 150, end, proposal="west") for end in (2150, 1150)))


def test_only_zones_whose_trips_get_quicker_gain(plan):
    assert plan.layers["zones"][["residents", "trips"]].to_numpy() == near([[6000, 15_000], [2000, 5000]])
    (gain,) = plan.layers["gains"].itertuples()
    assert [gain.residents, gain.saved_per_trip_min] == near([6000, SAVED_MIN])
    assert gain.geometry.buffer(1e-6).contains(Point(at(150, 0)))


def test_a_proposal_counts_each_person_and_bus_once(plan):
    (total,) = plan.layers["proposals"].itertuples()
    assert plan.routes["residents_walk"].tolist() == [6000, 6000]
    assert (total.lines, total.residents_walk, total.vehicles) == (2, 6000, 2)
    assert [total.trips_helped, total.minutes_saved] == near([15_000, 15_000 * SAVED_MIN])


def test_key_trips_go_both_ways_from_door_to_door(plan):
    trips = plan.layers["key_trips"].set_index(["from_name", "to_name"])
    for pair in (("150", "2150"), ("2150", "150")):
        assert trips.loc[pair, ["walk_min", "today_min", "proposal_min"]].tolist() == near([25, 25, 10])


def test_a_busy_stop_far_from_the_key_places_joins_them():
    area = town()
    line = shuttle(area, 150, 2150, 4150)
    trips = plan_of(area, cp.Line(line.route, line.stops)).layers["key_trips"]
    assert trips["from_name"].unique().tolist() == ["150", "<Infirmary>", "4150"]
    assert trips["proposal_min"][:2].tolist() == near([10, 15])


def test_key_trips_name_a_station_as_one_and_a_stop_as_the_planner_did():
    area = town("station")
    line = shuttle(area, 150, 2150, 4150)
    renamed = replace(line.stops, names=("Square", *line.stops.names[1:]), set_by_hand=(0,))
    trips = plan_of(area, cp.Line(line.route, line.stops), cp.Line(line.route, renamed)).layers["key_trips"]
    assert trips["from_name"].unique().tolist()[:2] == ["Square", "<Infirmary> station"]


def test_the_total_leads_the_comparison_and_a_useless_line_is_named(plan):
    rows = {row[0]: row[1:] for row in summary_tables(plan)[0]}
    assert rows["Route"] == ["west, in all", "west 1", "west 2"]
    assert rows["Trips helped a day"] == ["15,000", "15,000", "0"]
    assert rows["Helps hardly anyone"] == ["", "", "yes"]
    assert verdict(plan).startswith("Hardly anyone gains from west 2:")


def test_the_spreadsheet_and_the_report_show_totals_and_gains(plan, tmp_path):
    cp.write_plan(plan, tmp_path / "plan.gpkg")
    stored = cp.read_plan(tmp_path / "plan.gpkg")
    cp.write_spreadsheet(stored, tmp_path / "plan.csv")
    total = pd.read_csv(tmp_path / "plan.csv").iloc[-1]
    assert (total["Name"], total["Buses"]) == ("west, in all", 2)
    assert total["Riders a day, low"] < total["Riders a day, middle estimate"] < total["Riders a day, high"]
    cp.write_report(stored, tmp_path / "plan.html")
    page = (tmp_path / "plan.html").read_text(encoding="utf-8")
    for text in (
        "It has 2 routes",
        "Hardly anyone",
        "Who gains",
        "Load along",
        "Times between key places",
        "No count backs this",
    ):
        assert text in page


def test_homes_away_from_the_existing_service_are_poorly_served():
    area = town(existing_service=cp.Source(layer([LineString([(2150, 0), (4150, 0)])], name=["East"])))
    served = plan_of(area, shuttle(area, 150, 4150))
    assert served.layers["zones"]["buses_per_hour_today"].tolist() == [0, 6]
    assert served.routes.loc[0, ["residents_walk", "poorly_served_walk"]].tolist() == [8000, 6000]
    assert served.layers["existing_lines"]["name"].tolist() == ["East"]


def test_lines_that_are_all_of_the_existing_service_have_no_trip_figures():
    area = town(existing_service=cp.Source(layer([LineString([(150, 0), (2150, 0)])], name=["West"])))
    figures = cp.evaluate(area, [shuttle(area, 150, 2150, role=cp.Role.TODAY)]).figures
    assert figures[["trips_helped", "minutes_saved", "riders_day"]].isna().all(axis=None)
    assert not figures["helps_few"].any()
