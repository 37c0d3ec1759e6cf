import json
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from cruise_planner.errors import InputError
from cruise_planner.jobs.pickups import pickups_problem
from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.outputs.geopackage.record import from_record, to_record
from cruise_planner.outputs.summary import summary_tables
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.bookings import BookingSource
from cruise_planner.sources.options import SAMPLE_TOWN, RoadSource, Source
from cruise_planner.tools.pickups.request import PickupsRequest
from cruise_planner.tools.pickups.steps import plan_pickups
from cruise_planner.transit.cache import Cache
from tests.town import at, corners, grid, in_metres, reverses, street

RING = [(0, 0), (400, 0), (400, 400), (0, 400), (0, 0)]


def request_for(town, spots, columns=None, **settings):
    # An older GEOS makes an empty point of NaN, which has no location.
    table = pd.DataFrame([s if np.isnan(s[0]) else at(*s) for s in spots], columns=["lon", "lat"])
    bookings = BookingSource(table.assign(**{"passengers": 2} | (columns or {})))
    settings = {"depot": at(100, 0), "seats": 6, "effort": "quick", "drive_on": "right"} | settings
    return PickupsRequest(roads=town.source(), bookings=bookings, **settings)


def pickups(*arguments, **settings):
    return plan_pickups(request_for(*arguments, **settings), Cache(), UNWATCHED)


def dropoffs(*spots):
    return dict(
        zip(("to_lon", "to_lat"), np.transpose([at(*s) if s else (np.nan,) * 2 for s in spots]), strict=True)
    )


def scattered(count):
    return np.random.default_rng(0).uniform(0, 600, (count, 2))


@pytest.mark.parametrize(("side", "second_corner"), [("right", (400, 0)), ("left", (0, 0))])
def test_the_bus_comes_with_the_booking_on_its_kerb_side(side, second_corner):
    plan = pickups(street(*RING), [(420, 200)], drive_on=side)
    assert corners(in_metres(plan.routes)[0])[1] == second_corner
    assert plan.layers["calls"][["kerb_side", "walk_m"]].to_numpy().tolist() == [[True, 20]]


def test_bookings_on_both_sides_of_a_ring_need_a_tour_each_way():
    assert len(pickups(street(*RING), [(420, 200), (380, 200)]).routes) == 2


def test_a_booking_on_the_line_is_served_from_either_side():
    assert len(pickups(street(*RING), [(400, 100), (380, 200)]).routes) == 1


def test_a_one_way_street_serves_its_far_side_and_says_so():
    plan = pickups(street(*RING, one_way=True), [(380, 200)])
    assert not plan.layers["calls"]["kerb_side"][0]
    assert any("cross the road" in note for note in plan.notes)


def test_calls_along_one_road_come_in_driving_order_with_load_and_time():
    spots = [(420, 300), (420, 100), (420, 100)]
    plan = pickups(street(*RING), spots, {"passengers": [1, 2, 2]}, speed_kmh=36, dwell_s=30)
    calls = plan.layers["calls"]
    assert (calls["booking_id"].iloc[-1], calls["load"].tolist()) == (1, [2, 4, 5])
    assert calls["distance_m"].tolist() == pytest.approx([400, 400, 600], abs=0.1)
    assert (60 * calls["elapsed_min"]).round().tolist() == [40, 70, 120]
    assert round(60 * plan.routes["duration_min"][0]) == 160 + 90


@pytest.mark.parametrize(("method", "count"), [("best", 7), ("q-learning", 5), ("best", 30)])
def test_tours_keep_the_seats_never_reverse_and_pass_their_calls(method, count):
    plan = pickups(grid(), scattered(count), method=method)
    calls = plan.layers["calls"].assign(point=in_metres(plan.layers["calls"]))
    assert sorted(calls["booking_id"]) == list(range(1, count + 1))
    assert calls["load"].max() == 6
    assert plan.routes["gap_percent"].notna().all() == (method == "q-learning")
    for route_id, line in zip(plan.routes["route_id"], in_metres(plan.routes), strict=True):
        assert line.is_closed
        assert not reverses(corners(line) + corners(line)[1:])
        for call in calls[calls["route_id"] == route_id].itertuples():
            assert line.interpolate(call.distance_m).distance(call.point) < 0.1


def test_a_depot_with_room_to_turn_may_lie_in_a_cul_de_sac():
    town = grid().street((200, 0), (200, -100))
    line = corners(in_metres(pickups(town, [(420, 100)], depot=at(200, -100), turn_at_depot=True).routes)[0])
    assert line[:2] == line[:-3:-1] == [(200, -100), (200, 0)]


def test_bookings_that_cannot_be_served_are_named_and_the_rest_are_served(tmp_path):
    spots = [(420, 100), (420, 300), (2000, 100), (50_000, 0), (np.nan, np.nan), (220, 100)]
    columns = {"name": list("ABCDEF"), "passengers": [2, 7, 1, 1, 1, 0]}
    write_plan(pickups(grid().grid(2, west_m=2000), spots, columns), tmp_path / "tours.gpkg")
    plan = read_plan(tmp_path / "tours.gpkg")
    statuses = ["served", "too_large", "out_of_reach", "out_of_reach", "no_position", "no_passengers"]
    assert plan.layers["bookings"]["status"].tolist() == statuses
    assert [note.split()[2] for note in plan.notes if note.startswith("Not served")] == list("BCDEF")
    assert plan.layers["calls"]["name"].tolist() == ["A"]


def test_when_none_can_be_served_the_message_says_why():
    with pytest.raises(InputError, match=r"no booking can be served.*feature 1 is for 2 passengers"):
        pickups(grid(), [(420, 100)], seats=1)


def test_time_windows_are_kept_and_nobody_waits_for_hours():
    columns = {
        "earliest": ["0:00", "7:00", "7:02", "16:00"] * 3,
        "latest": ["0:01", "7:02", "7:05", "16:10"] * 3,
    }
    plan = pickups(grid(), scattered(12), columns, seats=50)
    calls = plan.layers["calls"].merge(plan.layers["bookings"], on="booking_id")
    assert len(calls) == 12
    assert calls["time"].between(calls["earliest"], calls["latest"]).all()
    assert plan.routes["duration_min"].max() < 30
    with pytest.raises(InputError, match="cannot keep time windows"):
        pickups(grid(), scattered(12), columns, method="value-iteration")


def test_the_longest_tour_is_kept_and_a_booking_beyond_it_is_named():
    spots = [(220, 100), (100, 220), (-20, 100), (620, 500)]
    plan = pickups(grid(), spots, max_minutes=2, speed_kmh=36)
    assert sorted((60 * plan.routes["duration_min"]).round()) == [100, 120]
    assert plan.layers["bookings"]["status"].tolist() == ["served"] * 3 + ["too_far"]


def test_riders_alight_at_their_drop_offs_or_the_depot_and_free_their_seats():
    columns = dropoffs((420, 300), (-20, 300), None) | {"passengers": [2, 2, 1]}
    plan = pickups(street(*RING), [(420, 100), (300, 420), (-20, 100)], columns, seats=2, speed_kmh=36)
    calls, booked = plan.layers["calls"], plan.layers["bookings"]
    assert calls["kind"].tolist() == ["pickup", "dropoff", "pickup", "dropoff", "pickup"]
    assert (calls["load"].tolist(), booked["dropoff_seq"].fillna(0).tolist()) == ([2, 0, 2, 0, 1], [2, 4, 0])
    assert booked["ride_m"].tolist() == pytest.approx([200, 400, 200], abs=0.1)
    assert (60 * booked[["ride_min", "direct_min"]]).round().to_numpy().tolist() == [
        [20, 20],
        [40, 40],
        [20, 20],
    ]
    assert plan.routes[["passengers", "empty_m"]].round().to_numpy().tolist() == [[5, 800]]
    assert summary_tables(plan)[1][1:] == [["Mean", "0.5", "0.5", "0.0"], ["Longest", "0.7", "0.7", "0.0"]]
    with pytest.raises(InputError, match="cannot plan drop-offs"):
        pickups(street(*RING), [(420, 100)], dropoffs((420, 300)), method="q-learning")


@pytest.mark.parametrize(
    ("limits", "tours"),
    [({}, 2), ({"max_ride_minutes": 60}, 1), ({"max_ride_minutes": 60, "max_detour_minutes": 5}, 3)],
)
def test_a_ride_to_the_depot_is_limited_by_default(limits, tours):
    plan = pickups(street(*RING), [(420, 100), (420, 300), (200, 420)], dwell_s=660, **limits)
    assert len(plan.routes) == tours


def test_a_time_to_arrive_is_met_and_not_by_hours():
    columns = {"arrive_by": ["8:00", "8:10", "15:00"]}
    booked = pickups(street(*RING), [(420, 100), (420, 300), (200, 420)], columns).layers["bookings"]
    assert booked["alights"].tolist() == ["07:40:00", "07:40:00", "14:30:00"]
    early = pickups(street(*RING), [(420, 100)], {"latest": "6:00", "arrive_by": "8:00"}).layers["bookings"]
    assert early["boards"].item() == "06:00:00"


def test_a_bus_waits_empty_between_rides_but_goes_home_for_a_long_break():
    columns = dropoffs((420, 150), (420, 250), (420, 350)) | {"time": ["7:00", "7:40", "12:00"]}
    plan = pickups(street(*RING), [(420, 100), (420, 200), (420, 300)], columns, speed_kmh=36)
    assert plan.routes["calls"].tolist() == [4, 2]
    assert plan.routes["standing_min"].tolist() == pytest.approx([29.17, 0], abs=0.01)
    assert plan.layers["bookings"]["wait_min"].tolist() == [10, 0, 0]


def test_each_hindrance_to_a_ride_is_named():
    columns = dropoffs((420, 300), (2000, 0), (420, 50), (420, 300), (-20, 100))
    columns |= {
        "earliest": "7:00",
        "latest": "7:00",
        "arrive_by": ["", "", "", "6:00", ""],
        "name": list("ABCDE"),
    }
    spots = [(420, 100)] * 4 + [(-20, 300)]
    plan = pickups(street(*RING, one_way=True), spots, columns, max_ride_minutes=1, max_tours=1, speed_kmh=36)
    statuses = plan.layers["bookings"]["status"].tolist()
    assert statuses[1:4] == ["dropoff_out_of_reach", "ride_too_long", "times_clash"]
    assert {statuses[0], statuses[4]} == {"served", "no_tour"}
    assert sum(note.startswith("Not served") for note in plan.notes) == 4


def test_notes_and_tables_follow_the_units_of_each_run_on_one_cache():
    avoid = Source(gpd.GeoDataFrame(geometry=[shapely.Point(at(600, 500))], crs=4326))
    request, cache = request_for(grid(), [(420, 100), (5000, 0)], avoid=avoid), Cache()
    assert "Roads avoided: 0.2 km." in plan_pickups(request, cache, UNWATCHED).notes
    plan = plan_pickups(replace(request, units="imperial"), cache, UNWATCHED)
    assert "Roads avoided: 0.1 mi." in plan.notes
    assert any("over 1,640 ft" in note for note in plan.notes)
    assert "Length (mi)" in summary_tables(plan)[0][0]


def test_the_problem_on_the_roads_is_there_for_an_agent():
    request = request_for(street(*RING), [(420, 200), (0, 200)], {"passengers": [2, 9]})
    problem = pickups_problem(request, Cache(), UNWATCHED)
    assert (problem.passengers.tolist(), problem.ways_out) == ([2], 2)
    assert problem.lone_tour_m[:, 2].min() == pytest.approx(1600, abs=0.1)


def test_a_request_comes_back_from_its_record(tmp_path):
    bookings = BookingSource(tmp_path / "b.csv", passengers_field="n", datum="gcj02")
    request = PickupsRequest(roads=RoadSource(SAMPLE_TOWN), bookings=bookings, depot=(1, 2), seats=8)
    record = json.loads(json.dumps(to_record(request)))
    again = from_record(record, PickupsRequest)
    assert (again.bookings.path, again.bookings.datum, again.seats) == (bookings.path, "gcj02", 8)
    assert to_record(again) == record
