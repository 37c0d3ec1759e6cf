import csv

import geopandas as gpd
import pytest
import shapely

from cruise_planner import (
    AreaRequest,
    InputError,
    PointSource,
    RoadSource,
    ScoreRequest,
    ServiceSettings,
    Source,
    StudyArea,
    TimesRequest,
    read_plan,
    score,
    times,
    write_plan,
)
from cruise_planner.cli import main
from cruise_planner.outputs.exported_routes import exported_routes
from cruise_planner.progress import UNWATCHED
from cruise_planner.tools.times import steps
from cruise_planner.tools.times.isochrones import find_isochrones
from cruise_planner.tools.times.request import window_s
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import FRAME, at, grid

CORNERS = {"007": (0, 0), "NA": (1600, 0), "1e3": (1600, 1600), "-4": (0, 1600)}
POINTS = "id,lon,lat\n" + "".join("{},{},{}\n".format(name, *at(*xy)) for name, xy in CORNERS.items())
RING = [*CORNERS.values(), (0, 0)]


@pytest.fixture
def town(tmp_path):
    grid(3, 800).layer().to_file(tmp_path / "roads.gpkg")
    (tmp_path / "points.csv").write_text(POINTS)
    trips = [trip("007 7:10, NA 7:14"), trip("007 7:30, NA 7:34"), trip("NA 7:16, 1e3 7:20", route="6")]
    write_feed(tmp_path / "feed.zip", timetable(trips, CORNERS))
    return tmp_path


def run(town, *more, points="points.csv"):
    arguments = [
        "times",
        town / "roads.gpkg",
        town / points,
        "--window",
        "7:05",
        "-o",
        town / "out.csv",
        *more,
    ]
    return main(list(map(str, arguments)))


def written(town):
    with (town / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["from_id"], row["to_id"]): float(row["minutes"]) for row in csv.DictReader(file)}


def save_plan(town, *ways, headways="every 10", **options):
    """Lines at 24 km/h, which is 4 min a side. The plan's own headway is not that of its routes."""
    lines = gpd.GeoDataFrame(geometry=[shapely.LineString([at(*xy) for xy in way]) for way in ways], crs=4326)
    service = ServiceSettings(commercial_speed_kmh=24, headway_min=60, stop_spacing_m=800, headways=headways)
    roads = RoadSource(town / "roads.gpkg")
    plan = score(ScoreRequest(roads=roads, lines=Source(lines), service=service, drive_on="right", **options))
    write_plan(plan, town / "plan.gpkg")
    return town / "plan.gpkg"


def test_each_pair_takes_the_quicker_of_the_timetable_and_the_walk_and_ids_stay_as_written(town, capsys):
    assert run(town, "--existing-service", town / "feed.zip") == 0
    assert "weight" not in capsys.readouterr().out
    minutes = written(town)
    assert [minutes["007", to] for to in CORNERS] == [0, 9, 15, 20]
    assert [minutes[start, "007"] for start in CORNERS] == [0, 20, 40, 20]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (["--max-rides", 1], [9, 40, 20]),
        (["--max-walk-m", 1000], [9, 15, None]),
        (["--walk-kmh", 3.2], [9, 15, 30]),
        (["--max-trip-min", 12], [9, None, None]),
        (["--date", "2030-01-05"], [20, 40, 20]),
        (["--window", "7:10-7:40", "--departures", 3], [19, 40, 20]),
    ],
)
def test_the_settings_of_a_journey(town, more, expected):
    assert run(town, "--existing-service", town / "feed.zip", *more) == 0
    assert [written(town).get(("007", to)) for to in list(CORNERS)[1:]] == expected


def test_a_plans_loop_runs_at_its_own_headway_and_riders_stay_on_past_the_depot(town):
    plan = save_plan(town, RING)
    stops = read_plan(plan).layers["stops"]
    stops[["geometry"]].assign(id=range(len(stops))).to_file(town / "stops.gpkg")
    assert run(town, "--plan", plan, "--max-walk-m", 300, "--max-rides", 1, points="stops.gpkg") == 0
    minutes, time_min, last = written(town), stops["time_min"].tolist(), str(len(stops) - 1)
    wait_min = (time_min[-1] - 5) % 10
    assert minutes["0", "3"] == pytest.approx(5 + time_min[3], abs=0.2)
    assert minutes[last, "0"] == pytest.approx(wait_min + 16 - time_min[-1], abs=0.2)
    assert minutes[last, "3"] == pytest.approx(wait_min + 20 - time_min[-1] + time_min[3], abs=0.2)


def test_a_plans_line_runs_back_unless_its_opposite_is_there(town):
    plan = save_plan(town, RING[:3], RING[2::-1], schemes=["demand"])
    assert run(town, "--plan", plan, "--route", 1) == 0
    assert written(town)["1e3", "007"] == pytest.approx(4 + 8, abs=0.3)  # 8 min there and a layover: 7:09
    area = StudyArea(AreaRequest(roads=RoadSource(town / "roads.gpkg")))
    assert len(steps.planned_schedules(exported_routes(read_plan(plan)), area)) == 2


def test_only_the_first_of_a_plans_schemes_runs_and_the_notes_say_so(town, capsys):
    assert run(town, "--plan", save_plan(town, RING, schemes=["express", "demand"])) == 0
    said = capsys.readouterr().out
    assert "its first scheme" in said
    assert "express" in said
    assert "demand" not in said


def test_a_plan_for_weekdays_does_not_run_on_a_saturday(town):
    assert run(town, "--plan", save_plan(town, RING, headways="Mon-Fri"), "--date", "2030-01-05") == 0
    assert written(town)["007", "1e3"] == 40


def test_a_date_takes_its_own_kind_of_day_and_the_night_before(town):
    plan = save_plan(town, RING, headways="Mon-Fri every 10; Sat 23:00-08:00 every 30; Sun 9-17")
    assert run(town, "--plan", plan, "--date", "2030-01-06") == 0
    assert written(town)["007", "1e3"] == pytest.approx(25 + 8, abs=1)  # the 31:30 of Saturday


def test_ids_that_a_spreadsheet_would_run_or_split_stay_text(town):
    names = ["=1+1", '"a,""b"""', "东"]
    rows = ["{},{},{}".format(name, *at(x, 0)) for name, x in zip(names, (0, 80, 160), strict=True)]
    (town / "points.csv").write_text("\n".join(["name,lon,lat", *rows]), encoding="utf-8")
    assert run(town) == 0
    assert written(town)["'=1+1", "东"] == 2
    assert written(town)['a,"b"', "东"] == 1


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_times(town):
    run(town)
    clean = written(town)
    rows = POINTS.replace(",", ";").replace(".", ",").replace("id;lon;lat", " Hex ID ;Longitude;Latitude")
    (town / "saved.csv").write_text(f"Zones\n{rows};;\n".replace("\n", "\r\n"), encoding="utf-16")
    assert run(town, "--overwrite", points="saved.csv") == 0
    assert written(town) == clean


def test_zones_stand_for_their_middles_and_far_ones_are_named(town):
    zones = [shapely.Point(x, 0).buffer(100) for x in (0, 800, 9000)]
    layer = FRAME.layer({"zone": [11, 12, 13]}, zones)
    found = times(
        TimesRequest(roads=RoadSource(town / "roads.gpkg"), points=PointSource(layer), window="7:00")
    )
    assert found.layers["times"].to_numpy().tolist() == [
        ["11", "11", 0],
        ["11", "12", 10],
        ["12", "11", 10],
        ["12", "12", 0],
    ]
    assert any(note.endswith("(1): 13.") for note in found.notes)


@pytest.mark.parametrize(
    ("points", "more", "cause"),
    [
        (POINTS.replace("NA", "007"), [], "repeats an id"),
        (POINTS.replace("NA", ""), [], "is blank"),
        (POINTS.replace("lon,lat", "lat,lon"), [], "swapped"),
        (POINTS + "more,6.1,50.8\n", [], "the limit is 4"),
        (POINTS, ["--id-field", "code"], "code"),
        (POINTS, ["--window", "soon"], "not a window"),
        (POINTS, ["--window", "16:00-14:00"], "must end after"),
        (POINTS, ["--route", 1], "none is given"),
        (POINTS, ["-o", "times.gpkg"], ".csv"),
    ],
)
def test_bad_input_is_refused_with_its_cause(town, points, more, cause, capsys, monkeypatch):
    monkeypatch.setattr(steps, "MAX_POINTS", 4)
    (town / "points.csv").write_text(points)
    assert run(town, *more) == 2
    assert cause in capsys.readouterr().err
    assert not (town / "out.csv").exists()


def test_the_points_are_never_overwritten(town):
    assert run(town, "--overwrite", "-o", town / "points.csv") == 2
    assert (town / "points.csv").read_text() == POINTS


def test_a_window_may_cross_midnight_or_take_the_whole_day():
    assert window_s("23:00-01:00") == window_s("23:00-25:00") == (23 * 3600, 25 * 3600)
    assert window_s("0:00-24:00") == (0, 24 * 3600)
    with pytest.raises(InputError):
        window_s("0:00-25:00")


def test_an_isochrone_follows_the_ways_and_a_route_widens_it(town):
    area = StudyArea(AreaRequest(roads=RoadSource(town / "roads.gpkg")))
    routes = exported_routes(read_plan(save_plan(town, RING)))
    found = find_isochrones(area, at(0, 0), (7 * 3600 - 60,) * 2, routes, UNWATCHED)

    def bands(isochrones, *xy):
        return [one.shape.contains(shapely.Point(at(*xy))) for one in isochrones]

    assert bands(found.today, 1100, 0) == [True, True, True]
    assert bands(found.today, 1300, 0) == [False, True, True]
    assert bands(found.today, 1600, 1500) == [False, False, True]
    assert bands(found.today, 400, 400) == [False, False, False]
    assert bands(found.proposed, 1600, 1500) == [True, True, True]
