"""Plans and scores beside a timetable."""

import datetime as dt
import zipfile

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.outputs.exported_routes import service_of
from cruise_planner.outputs.route_looks import side_by_side
from cruise_planner.sources.frame import LONLAT
from cruise_planner.transit import today
from tests.sources.feed_builder import STOPS, hourly, timetable, trip, write_feed
from tests.town import FRAME, grid

pytestmark = pytest.mark.usefixtures("brief_search")

ROADS = cp.RoadSource(grid(size=11).road_map().roads[["geometry"]].set_crs(FRAME.crs))
PLACES = [cp.PlaceSource(gpd.GeoDataFrame(geometry=shapely.points([(0, 40), (1900, 1810)]), crs=FRAME.crs))]
DEPOT = tuple(FRAME.restore_xy(shapely.get_coordinates(shapely.Point(300, 200)), LONLAT)[0])
WEEKS = 365 / 7


@pytest.fixture
def feed(tmp_path):
    def feed(trips, name="feed.zip", **more):
        return cp.Source(write_feed(tmp_path / name, timetable(trips, **more)))

    return feed


def score(lines, **settings):
    return cp.score(cp.ScoreRequest(roads=ROADS, places=PLACES, lines=lines, **settings))


def plan(cache=None, **settings):
    quick = {"schemes": ["demand"], "method": "learned", "max_km": 2, "depot": DEPOT}
    return cp.plan(cp.PlanRequest(roads=ROADS, places=PLACES, **quick | settings), cache=cache)


def across(minutes):
    """A stopping line along each of the first streets, 2 km long and timed at its ends."""
    stops = {f"{x}/{at}": (x, 200 * at - 5) for at in range(len(minutes)) for x in range(0, 2001, 400)}
    calls = "0/{0} 7:00, 400/{0}, 800/{0}, 1200/{0}, 1600/{0}, 2000/{0} 7:{1:02}"
    trips = [trip(calls.format(at, run), route=f"{at + 1}") for at, run in enumerate(minutes)]
    return {"trips": trips, "stops": stops}


def test_a_line_keeps_its_own_stops_times_hours_and_cost(feed):
    service = cp.ServiceSettings(cost_per_hour=60, layover_share=0)
    scored = score(feed(hourly(7, 8, 12) + hourly(9, service="saturday")), service=service)
    (line,) = scored.routes.itertuples()
    assert (line.name, line.run_min, line.departures_day, line.vehicles) == ("5 Park", 6, 3, 1)
    assert line.timetabled
    assert line.revenue_hours_year == pytest.approx((5 * 3 + 1) * 0.1 * WEEKS, abs=0.05)
    assert line.cost_year == pytest.approx((5 * 3 + 1) * 6 * WEEKS, abs=0.01)
    stops = scored.layers["stops"]
    assert stops[["name", "time_min"]].to_numpy().tolist() == [["Stop 007", 0], ["Stop NA", 4], ["Stop c", 6]]


def test_a_stop_with_no_boarding_is_none_of_the_lines(feed):
    assert score(feed([trip("007 7:00, NA 7:04 1, c 7:06")])).routes["stops"].tolist() == [2]


def test_a_line_that_leaves_the_roads_is_legal_and_keeps_its_whole_run_time(feed):
    scored = score(feed([trip("007 7:00, NA 7:04, far 7:50")], stops=STOPS | {"far": (400, 30_000)}))
    (line,) = scored.routes.itertuples()
    assert (line.illegal_moves, line.run_min, line.stops) == (0, 50, 2)
    assert line.beyond_m > 27_000


def test_a_line_without_a_timetable_is_called_modelled():
    drawn = gpd.GeoDataFrame(geometry=[shapely.LineString([(0, 0), (1000, 0)])], crs=FRAME.crs)
    scored = score(cp.Source(drawn))
    assert scored.routes["timetabled"].tolist() == [False]
    assert any("are modelled" in note for note in scored.notes)
    assert scored.layers["places"]["buses_per_hour_today"].isna().all()


@pytest.mark.parametrize("date", ["2030-06-01", "2030/6/1", "20300601", dt.date(2030, 6, 1)])
def test_a_date_picks_the_day(feed, date):
    scored = score(feed(hourly(7, 8) + hourly(9, service="saturday")), date=date)
    assert (scored.routes["departures_day"][0], scored.settings["date"]) == (1, "2030-06-01")


@pytest.mark.parametrize(
    ("date", "cause"), [("01/06/2030", "year-month-day"), ("2030-06-02", "no line runs")]
)
def test_a_date_that_will_not_do_is_refused(feed, date, cause):
    with pytest.raises(cp.InputError, match=cause) as refusal:
        score(feed(hourly(7)), date=date)
    assert refusal.value.setting == "date"


def test_several_feeds_add_up_and_one_given_twice_counts_once(feed):
    first, second = feed(hourly(7, 8)), feed(hourly(9, 10, 11, 12, route="9"), "other.zip")
    places = plan(existing_service=[first, second, first], today=first).layers["places"]
    assert places["buses_per_hour_today"].tolist() == [6 / 16]


@pytest.mark.parametrize(("headway_s", "share_left"), [(57_600, 1 - 0.75 / 64), (900, 0.25), (300, 0.25)])
def test_a_place_loses_weight_by_how_often_its_bus_comes(feed, headway_s, share_left):
    frequencies = ["trip_id,start_time,end_time,headway_secs", f"0,06:00:00,22:00:00,{headway_s}"]
    service = feed(hourly(0), frequencies=frequencies)
    area = cp.StudyArea(cp.AreaRequest(roads=ROADS, places=PLACES, existing_service=service))
    assert area.share_left.tolist() == pytest.approx([share_left, 1])


def test_a_feed_is_read_once_for_every_setting_and_run(feed, monkeypatch):
    reads, read, cache, source = [], today.read_feed_of, cp.Cache(), feed(hourly(7))
    monkeypatch.setattr(today, "read_feed_of", lambda *args: reads.append(1) or read(*args))
    for km in (2, 3):
        plan(cache, existing_service=source, today=source, max_km=km)
    assert len(reads) == 1


def test_a_designed_route_reuses_a_feeds_stops(feed):
    stops = {"Bank": (300, 195), "Mill": (300, 205), "c": (1500, 195)}
    planned = plan(existing_service=feed([trip("Bank 7:00, c 7:05"), trip("c 8:00, Mill 8:05")], stops=stops))
    assert planned.layers["stops"]["name"][0] in ("Stop Bank", "Stop Mill")


@pytest.mark.parametrize("minutes", [5, 20])
def test_run_times_follow_the_timetable(feed, minutes):
    planned = plan(existing_service=feed(**across([minutes] * 3)))
    assert planned.routes["speed_kmh"][0] == pytest.approx(2 / minutes * 60, rel=0.2)
    assert planned.layers["calibration"]["error_share"].abs().max() < 0.05
    assert service_of(planned).running_kmh
    assert not cp.from_record(planned.settings, cp.PlanRequest).service.running_kmh


def test_the_error_is_that_of_a_fit_without_the_line(feed):
    errors = score(feed(**across([10, 10, 20]))).layers["calibration"]["error_share"]
    assert errors[2] == pytest.approx(-0.5, abs=0.02)


def test_a_speed_that_the_planner_gives_is_kept(feed):
    service = cp.ServiceSettings(commercial_speed_kmh=12)
    planned = plan(existing_service=feed(**across([5, 5])), service=service)
    assert planned.routes["speed_kmh"][0] == pytest.approx(12, abs=0.05)
    assert "calibration" not in planned.layers


def test_both_directions_add_up_and_share_their_buses(feed):
    planned = plan(today=feed([*hourly(7, 8), trip("c 7:10, NA 7:12, 007 7:16", headsign="Town")]))
    rows, looks = side_by_side(planned)
    assert [look.label for look in looks] == ["demand", "5 Park", "5 Town", "All 2 lines"]
    together = rows.iloc[-1]
    assert (together.departures_day, together.vehicles, together.stops, together.pois_walk) == (3, 1, 3, 1)
    assert together.revenue_hours_year == pytest.approx(rows["revenue_hours_year"][1:3].sum())


def test_many_lines_are_compared_as_one(feed, tmp_path):
    planned = plan(today=feed(**across([8] * 6)))
    assert [look.label for look in side_by_side(planned)[1]] == ["demand", "All 6 lines"]
    cp.write_report(planned, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (page.count("Stops: "), page.count("6 Park")) == (1, 1)


def test_an_exported_line_keeps_its_departures(feed, tmp_path):
    cp.write_gtfs(score(feed(hourly(7, 12))), tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        times = pd.read_csv(archive.open("stop_times.txt"))["arrival_time"]
        assert "frequencies.txt" not in archive.namelist()
    assert times.str[:5].tolist() == ["07:00", "07:04", "07:06", "12:00", "12:04", "12:06"]
