import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pyogrio
import pytest
from pyproj import CRS, Geod

from cruise_planner.errors import CancelledError, InputError
from cruise_planner.language import use_translator
from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.outputs.gpx import write_gpx
from cruise_planner.outputs.gtfs import FeedSettings, suggest_timezone, write_gtfs
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.report import write_report
from cruise_planner.outputs.spreadsheet import write_spreadsheet
from cruise_planner.progress import Progress
from tests.transit.served_builder import ring, served_plan, street

STREET = '<b>O\'Brien & "Sons", {x}</b>'
SCHEME = "=SUM(A1);@<i>"
FEED = FeedSettings("Town Buses", "https://buses.example.org", "europe/berlin", "2030-01-07", language="de")
HEADWAYS = "Mon-Fri 21:00-01:00 every 30, 22:00-23:00 every 6; Sat 08:00-10:00"
WRITERS = {
    "zip": write_gtfs,
    "html": write_report,
    "gpx": write_gpx,
    "xlsx": write_spreadsheet,
    "csv": write_spreadsheet,
}


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Read back from its file: a loop, a line, and a loop that drives its stem both ways."""
    folder = tmp_path_factory.mktemp("private-folder")
    osm = ring(STREET, east="highway=primary tunnel=yes")
    drives = ("a b c d a", "w a b", "w a b c d a w")
    write_plan(served_plan(osm, folder, *drives, scheme=SCHEME, headways=HEADWAYS), folder / "plan.gpkg")
    return read_plan(folder / "plan.gpkg")


def feed_tables(plan, folder, **options):
    write_gtfs(plan, folder / "feed.zip", **({"feed": FEED} | options))
    with zipfile.ZipFile(folder / "feed.zip") as archive:
        return {name[:-4]: pd.read_csv(archive.open(name)) for name in archive.namelist()}


def as_planned(plan, **layers):
    """Other layers, as if the planner had made them so."""
    return Plan(plan.layers | layers, plan.settings, plan.notes, plan.credits)


def validator_notices(path):
    pytest.importorskip("gtfs_validator")
    code = "import sys; from gtfs_validator.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "-i", path, "-d", "2030-01-07", "--stdout"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True, cwd=path.parent).stdout)
    return {notice["code"]: notice["severity"] for notice in report["notices"]}


@pytest.mark.parametrize("feed", [FeedSettings(start_date="2030-01-07"), replace(FEED, hail_and_ride=True)])
def test_an_independent_validator_finds_no_error_in_the_feed(plan, tmp_path, feed):
    write_gtfs(plan, tmp_path / "feed.zip", feed=feed)
    notices = validator_notices(tmp_path / "feed.zip")
    assert "ERROR" not in notices.values(), notices
    assert not [code for code in notices if any(word in code for word in ("shape", "block", "lang", "sign"))]


def test_the_validator_does_catch_a_broken_feed(plan, tmp_path):
    backward = plan.layers["stops"].assign(
        along_m=lambda stops: stops["along_m"].where(stops["seq"] != 2, 3000)
    )
    write_gtfs(as_planned(plan, stops=backward), tmp_path / "feed.zip", feed=FEED)
    assert "ERROR" in validator_notices(tmp_path / "feed.zip").values()


def test_a_lap_is_one_trip_that_ends_at_its_first_stop(plan, tmp_path):
    tables, route = feed_tables(plan, tmp_path, route_ids=[1]), plan.routes.iloc[0]
    times, shape = tables["stop_times"].query("trip_id == '1-MoTuWeThFr-1'"), tables["shapes"]
    assert times["stop_id"].tolist() == [*range(1, route["stops"] + 1), 1]
    assert times["shape_dist_traveled"].iloc[-1] == shape["shape_dist_traveled"].iloc[-1] == route["length_m"]
    driven_m = Geod(ellps="WGS84").line_length(shape["shape_pt_lon"], shape["shape_pt_lat"])
    assert driven_m == pytest.approx(route["length_m"], abs=0.5)
    run = pd.to_timedelta(times["arrival_time"].iloc[-1]) - pd.to_timedelta(times["departure_time"][0])
    assert run.total_seconds() == pytest.approx(route["run_min"] * 60, abs=1)


def test_each_bus_of_a_loop_has_a_block_of_laps_that_join_up(tmp_path):
    plan = served_plan(ring("Ring"), tmp_path, "a b c d a", headway_min=4)
    tables, route = feed_tables(plan, tmp_path), plan.routes.iloc[0]
    calls = tables["stop_times"].groupby("trip_id", sort=False)
    laps = tables["trips"].assign(
        leaves=pd.to_timedelta(calls["departure_time"].first()).to_numpy(),
        is_back=pd.to_timedelta(calls["arrival_time"].last()).to_numpy(),
    )
    assert laps["leaves"].tolist() == list(pd.timedelta_range("6h", "21:56:00", freq="4min"))
    assert laps["block_id"].nunique() == route["vehicles"] > 1
    assert set(calls["stop_id"].first()) == set(calls["stop_id"].last()) == {1}
    layovers = (laps.groupby("block_id")["leaves"].shift(-1) - laps["is_back"]).dropna()
    assert layovers.dt.total_seconds().to_numpy() == pytest.approx(route["layover_min"] * 60, abs=1)


def test_a_loop_is_signed_by_its_furthest_stop_and_a_line_by_its_last(plan, tmp_path):
    stops = plan.layers["stops"].assign(name=lambda stops: "Stop " + stops["seq"].astype(str))
    tables = feed_tables(replace(plan, layers=plan.layers | {"stops": stops}), tmp_path)
    signs = tables["trips"].groupby("route_id")["trip_headsign"].first()
    loop = stops[stops["route_id"] == 1].to_crs(25832)
    assert signs[1] == f"Loop via {loop['name'][loop.distance(loop.geometry.iloc[0]).idxmax()]}"
    assert signs[2] == f"Stop {plan.routes['stops'][1]}"


@pytest.mark.parametrize(
    ("name", "language"), [("High St", "en"), ("长安街 G1", "zh"), ("東京ドーム前", "ja"), ("Ομόνοια", "el")]
)
def test_the_feed_has_a_real_language(plan, tmp_path, name, language):
    named = replace(plan, layers=plan.layers | {"stops": plan.layers["stops"].assign(name=name)})
    assert feed_tables(named, tmp_path, feed=FeedSettings())["feed_info"]["feed_lang"][0] == language
    assert feed_tables(named, tmp_path, overwrite=True)["feed_info"]["feed_lang"][0] == "de"


def test_each_stop_lies_at_its_distance_along_the_shape_even_on_a_stem(plan, tmp_path):
    tables = feed_tables(plan, tmp_path, route_ids=[3])
    stops, shape = tables["stop_times"].merge(tables["stops"]), tables["shapes"]
    lon, lat = (
        np.interp(stops["shape_dist_traveled"], shape["shape_dist_traveled"], shape[f"shape_pt_{axis}"])
        for axis in ("lon", "lat")
    )
    assert Geod(ellps="WGS84").inv(lon, lat, stops["stop_lon"], stops["stop_lat"])[2].max() < 4.5


def test_nobody_may_hail_a_bus_in_a_tunnel(plan, tmp_path):
    times = feed_tables(plan, tmp_path, route_ids=[1], feed=replace(FEED, hail_and_ride=True))["stop_times"]
    times = times.query("trip_id == '1-MoTuWeThFr-1'")
    before_tunnel = times.index[times["shape_dist_traveled"] < 1200][-1]
    assert times.index[times["continuous_pickup"] == 1].tolist() == [before_tunnel, len(times) - 1]


def test_a_guessed_time_zone_is_reported_and_a_given_one_is_used(plan, tmp_path):
    notes = write_gtfs(plan, tmp_path / "guessed.zip")
    assert any("Europe/" in note and "guess" in note for note in notes)
    assert write_gtfs(plan, tmp_path / "given.zip", feed=FEED, route_ids=[1]) == []
    assert feed_tables(plan, tmp_path)["agency"]["agency_timezone"][0] == "Europe/Berlin"


@pytest.mark.parametrize(
    ("lon", "lat", "zone"),
    [(116.5, 39.8, "Asia/Shanghai"), (14.5, 35.9, "Europe/Malta"), (-71.1, 42.4, "America/New_York")],
)
def test_the_suggested_time_zone_follows_the_position(lon, lat, zone):
    assert suggest_timezone(lon, lat) == zone


@pytest.mark.parametrize(
    "fault",
    [{"timezone": "Berlin"}, {"start_date": "01/02/2030"}, {"agency_url": "buses"}, {"language": "mul"}],
)
def test_a_feed_setting_that_would_spoil_the_feed_is_refused(fault):
    with pytest.raises(InputError) as raised:
        FeedSettings(**fault)
    assert [raised.value.setting] == list(fault)


def test_an_unknown_route_is_refused(plan, tmp_path):
    with pytest.raises(InputError, match="1, 2, 3"):
        write_gtfs(plan, tmp_path / "feed.zip", route_ids=[9])


def test_names_reach_the_feed_and_the_gpx_unchanged(plan, tmp_path):
    tables = feed_tables(plan, tmp_path)
    assert tables["routes"]["route_long_name"][0] == f"{SCHEME} 1"
    assert STREET in tables["stops"]["stop_name"][0]
    write_gpx(plan, tmp_path / "routes.gpx", route_ids=[1])
    track = pyogrio.read_dataframe(tmp_path / "routes.gpx", layer="tracks").iloc[0]
    assert track["name"] == f"1 {SCHEME} 1"
    assert track.geometry.geoms[0].equals_exact(plan.routes.geometry[0], 3e-7)
    waypoints = pyogrio.read_dataframe(tmp_path / "routes.gpx", layer="waypoints")
    assert len(waypoints) == plan.routes["stops"][0]
    assert STREET in waypoints["name"][0]


def test_the_workbook_holds_numbers_as_numbers_and_no_formula(plan, tmp_path):
    write_spreadsheet(plan, tmp_path / "routes.xlsx")
    book = openpyxl.load_workbook(tmp_path / "routes.xlsx")
    first = dict(zip(*list(book["Comparison"].values)[:2], strict=True))
    assert (first["Name"], first["Places within a 400 m walk"], first["Length (km)"]) == (
        f"{SCHEME} 1",
        2,
        3.2,
    )
    assert book["Stops"].max_row == len(plan.layers["stops"]) + 1
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_the_csv_starts_a_formula(plan, tmp_path, separator):
    write_spreadsheet(plan, tmp_path / "routes.csv")
    text = (tmp_path / "routes.csv").read_text(encoding="utf-8-sig")
    assert "'=SUM(A1)" in text
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


class Page(HTMLParser):
    def __init__(self, plan, folder):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        write_report(plan, folder / "report.html", overwrite=True)
        self.source = (folder / "report.html").read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append((self.tags[-1] if self.tags else "", data))

    def holds(self, text):
        return any(text in data for _, data in self.texts)


def test_the_report_keeps_names_as_text_and_loads_nothing(plan, tmp_path):
    page = Page(plan, tmp_path)
    assert {("text", STREET), ("text", "长安街"), ("td", f"Start on {STREET}")} <= set(page.texts)
    assert page.holds(SCHEME)
    assert "<b>O" not in page.source
    assert "@<i>" not in page.source
    assert not page.attributes & {"src", "href"}
    assert not re.search(r"url\(|@import|<script", page.source)


def test_the_report_says_what_reach_is_and_credits_the_data_without_its_folder(plan, tmp_path):
    page = Page(plan, tmp_path)
    for text in (
        "not a ridership forecast",
        "Places along the line",
        "OpenStreetMap contributors",
        "town.osm",
    ):
        assert page.holds(text)
    assert "private-folder" not in page.source
    assert not page.holds("today's line")


def test_the_report_shows_a_sweep_and_the_comparison_with_today(plan, tmp_path):
    routes = plan.routes.assign(overlap_share=[0.37, None, 0.5], newly_served=pd.array([4321, None, 0]))
    sweep = plan.routes.assign(
        route_id=1, budget=[2.0, 4.0, 6.0], length_m=[2e3, 4e3, 6e3], pois_walk=[1, 247, 249]
    )
    page = Page(replace(plan, layers=plan.layers | {"routes": routes, "sweep": sweep}), tmp_path)
    assert {("td", "37"), ("b", "4,321"), ("td", "123")} <= set(page.texts)
    assert ("text", "Length (km)") in page.texts


def test_the_report_speaks_the_users_language(plan, tmp_path):
    use_translator(lambda text: {"en": "zh-CN", "Method": "方法"}.get(text, text))
    try:
        page = Page(plan, tmp_path)
    finally:
        use_translator()
    assert ("h2", "方法") in page.texts
    assert 'lang="zh-CN"' in page.source


def test_a_cancelled_report_leaves_no_file(plan, tmp_path):
    class Cancelled:
        def is_cancelled(self):
            return True

    with pytest.raises(CancelledError):
        write_report(plan, tmp_path / "report.html", progress=Progress(Cancelled()))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_is_replaced_only_on_request_and_must_have_its_ending(plan, tmp_path, suffix):
    path = tmp_path / f"方案 1!.{suffix}"
    path.write_text("old")
    with pytest.raises(InputError, match="already exists"):
        WRITERS[suffix](plan, path)
    assert path.read_text() == "old"
    WRITERS[suffix](plan, path, overwrite=True)
    assert path.stat().st_size > 300
    with pytest.raises(InputError, match=suffix):
        WRITERS[suffix](plan, tmp_path / "plan.txt")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("is_bare", [False, True])
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_route_without_stops_is_exported_except_as_a_feed(tmp_path, suffix, is_bare):
    plan = served_plan(street(tags="highway=motorway"), tmp_path, "a b")
    if is_bare:  # as a shortest path is
        routes = plan.routes[["route_id", "closed", "length_m", "geometry"]].assign(scheme=None, pois=None)
        plan = replace(plan, layers={"routes": routes}, settings={})
    if suffix == "zip":
        with pytest.raises(InputError, match="two stops"):
            write_gtfs(plan, tmp_path / "feed.zip")
    else:
        WRITERS[suffix](plan, tmp_path / f"plan.{suffix}")
        assert (tmp_path / f"plan.{suffix}").stat().st_size > 20


def test_a_local_grid_gives_a_report_but_no_feed_or_gpx(plan, tmp_path):
    grid = CRS('LOCAL_CS["Site",LOCAL_DATUM["Site",0],UNIT["metre",1],AXIS["X",EAST],AXIS["Y",NORTH]]')
    layers = {
        name: layer.to_crs(25832).set_crs(grid, allow_override=True) if hasattr(layer, "crs") else layer
        for name, layer in plan.layers.items()
    }
    for write, name in ((write_gtfs, "feed.zip"), (write_gpx, "routes.gpx")):
        with pytest.raises(InputError, match="local grid"):
            write(as_planned(plan, **layers), tmp_path / name)
    assert not list(tmp_path.iterdir())
    assert Page(as_planned(plan, **layers), tmp_path).holds("长安街")
