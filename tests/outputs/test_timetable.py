"""The exported timetable and feed, read as an operator would, against the plan's own figures."""

import zipfile
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import openpyxl
import pandas as pd
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.timetable import timetables
from cruise_planner.outputs.timetable import write_timetable
from cruise_planner.transit.line_layers import line_layers
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import at, grid

SERVICE = cp.ServiceSettings(
    headways="Mon-Fri 06:00-00:30 every 30, 07:00-09:00, 16:00-18:00 every 8; "
    "Sat 08:00-12:00, 14:00-18:00 every 20",
    cost_per_hour=60,
    cost_per_km=1.5,
)
NAME = '=HYPERLINK("x")<b>&</b>'
WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAYS = {"Mon–Fri": 5, "Sat": 1}
# A loop, a line that has no way back, and a line with a longer way back.
WAYS = (
    [(100, 0), (1600, 0), (1600, 1600), (0, 1600), (0, 0), (100, 0)],
    [(100, 800), (1500, 800)],
    [(800, 100), (800, 1500)],
    [(800, 1500), (800, 800), (0, 800), (0, 0), (700, 0)],
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timetable")
    grid(3, 800).layer().to_file(folder / "roads.gpkg")
    return folder


@pytest.fixture(scope="module")
def plan(folder):
    shapes = gpd.GeoDataFrame(
        geometry=[shapely.LineString([at(*xy) for xy in way]) for way in WAYS], crs=4326
    )
    roads = cp.RoadSource(folder / "roads.gpkg")
    request = cp.ScoreRequest(roads=roads, lines=cp.Source(shapes), service=SERVICE, drive_on="right")
    scored, area = cp.score(request), cp.StudyArea(request)
    lines = [
        replace(line, name=NAME, number=number)
        for line, number in zip(cp.read_lines(area, scored.layers), "ABCC", strict=True)
    ]
    layers = line_layers(cp.evaluate(area, lines))
    layers["routes"]["scheme"], layers["stops"]["name"] = "demand", NAME
    cp.write_plan(replace(scored, layers=layers), folder / "plan.gpkg")
    plan = cp.read_plan(folder / "plan.gpkg")
    for name in ("times.csv", "times.xlsx"):
        write_timetable(plan, folder / name)
    return plan


def feed_of(plan, path):
    cp.write_gtfs(plan, path, overwrite=True)
    with zipfile.ZipFile(path) as archive:
        return {name[:-4]: pd.read_csv(archive.open(name)) for name in archive.namelist()}


@pytest.fixture(scope="module")
def feed(plan, folder):
    return feed_of(plan, folder / "feed.zip")


@pytest.fixture(scope="module")
def trips(feed):
    calls = feed["stop_times"].groupby("trip_id", sort=False)
    days = feed["calendar"].set_index("service_id")[WEEK].sum(axis=1)
    return feed["trips"].assign(
        leaves=pd.to_timedelta(calls["departure_time"].first()).dt.total_seconds().to_numpy() / 60,
        arrives=pd.to_timedelta(calls["arrival_time"].last()).dt.total_seconds().to_numpy() / 60,
        km=calls["shape_dist_traveled"].last().to_numpy() / 1000,
        days=feed["trips"]["service_id"].map(days),
    )


def test_the_timetable_and_the_feed_have_the_same_trips_times_and_buses(plan, folder, feed, trips):
    table, calls = pd.read_csv(folder / "times.csv"), feed["stop_times"].groupby("trip_id")
    assert feed["calendar"][WEEK].to_numpy().tolist() == [[1, 1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 0, 1, 0]]
    for (_, row), one in zip(table.iterrows(), trips.itertuples(), strict=True):
        assert (row["Route"], DAYS[row["Days"]], str(row["Bus"])) == (
            one.route_id,
            one.days,
            one.block_id[-1],
        )
        assert (
            row.iloc[6:].dropna().tolist() == calls.get_group(one.trip_id)["departure_time"].str[:5].tolist()
        )
    assert (
        trips.query("days == 5").groupby("route_id").size().tolist() == plan.routes["departures_day"].tolist()
    )
    assert trips.query("route_id == 1")["leaves"].max() == 24 * 60


@pytest.mark.parametrize("route_ids", [[1], [2], [3, 4]])
def test_fleet_hours_distance_and_cost_follow_from_the_exported_files(plan, folder, trips, route_ids):
    ways = 2 if route_ids == [2] else 1
    table = pd.read_csv(folder / "times.csv")
    own = trips.assign(layover=table["Layover (min)"]).query("route_id in @route_ids").sort_values("leaves")
    driving = (own["arrives"] - own["leaves"]) * ways
    assert (own["layover"] >= 0.1 * driving - 0.03).all()
    idle = (own.groupby("block_id")["leaves"].shift(-1) - own["leaves"] - driving - own["layover"]).dropna()
    assert ((idle.abs() < 0.03) | (idle > 60)).all()  # a bus goes on at once, or rests until a later period
    hours = ((driving + own["layover"]) * own["days"]).sum() / 60 * 365 / 7
    km = (own["km"] * ways * own["days"]).sum() * 365 / 7
    for figures in plan.routes.query("route_id in @route_ids").itertuples():
        assert figures.vehicles == own.groupby("service_id")["block_id"].nunique().max() > 1
        assert (figures.revenue_hours_year, figures.revenue_km_year) == pytest.approx((hours, km), rel=1e-3)
        assert figures.cost_year == pytest.approx(60 * hours + 1.5 * km, rel=1e-3)
    spells = pd.read_excel(folder / "times.xlsx", "Buses", header=1, dtype={"Route": str})
    spells = spells[spells["Route"] == " + ".join(map(str, route_ids))]
    assert (spells["Revenue hours"] @ spells["Days"].map(DAYS)) * 365 / 7 == pytest.approx(hours, rel=1e-3)


def test_the_two_directions_of_a_line_take_turns_on_one_bus(trips):
    for _, block in trips.query("route_id >= 3").sort_values("leaves").groupby("block_id"):
        assert block["route_id"].tolist() == [3, 4] * (len(block) // 2)


def test_two_directions_that_store_no_timetable_share_their_buses(plan, trips, tmp_path):
    layers = {name: layer for name, layer in plan.layers.items() if name != "departures"}
    layers["routes"] = plan.routes.assign(opposite_of=[None, None, None, 3], headway_min=8, cycle_min=80)
    old = feed_of(cp.Plan(layers, plan.settings), tmp_path / "feed.zip")["trips"].query("route_id >= 3")
    assert old["block_id"].tolist() == trips.query("route_id >= 3")["block_id"].tolist()


def test_the_workbook_shows_the_feeds_timing_points_and_holds_every_stop(plan, folder, feed):
    sheet = openpyxl.load_workbook(folder / "times.xlsx")["Route 1 Sat"]
    calls = feed["stop_times"].query("trip_id == '1-Sa-1'")
    cells = sheet[4][2:-1]
    assert [cell.value for cell in cells] == calls["departure_time"].str[:5].tolist()
    assert [not sheet.column_dimensions[cell.column_letter].hidden for cell in cells] == calls[
        "timepoint"
    ].tolist()
    assert 2 < calls["timepoint"].sum() < len(calls) / 2
    assert sheet["A2"].value == "Sat: 08:00–11:40 every 20 min, 14:00–17:40 every 20 min"


def test_the_report_has_each_periods_first_and_last_trip_at_the_feeds_timing_points(plan, feed):
    section = next(timetables(Proposal.of(plan)))
    rows = [[cell.text for cell in row] for row in section.iter("tr")]
    calls = feed["stop_times"].query("timepoint == 1").groupby("trip_id")["departure_time"]
    first, last = (calls.get_group(f"1-Sa-{seq}").str[:5].tolist() for seq in (1, 12))
    assert rows[rows.index(["Sat"]) + 1 :][:3] == [first, ["then every 20 min until"], last]
    assert rows[2][1:5] == ["Sat", "08:00", "17:40", "24"]
    assert [NAME] * len(first) in rows


def test_names_stay_text(plan, folder):
    cells = [cell for sheet in openpyxl.load_workbook(folder / "times.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if NAME in str(cell.value)} == {"s"}
    assert {NAME, f"2. {NAME}"} <= {cell.value for cell in cells}
    table = pd.read_csv(folder / "times.csv", header=None, dtype=str)
    assert not table.stack().dropna().str.match("[=+@-]").any()
    assert table.iloc[1, 1].startswith(f"'{NAME}")


def test_timing_points_may_be_chosen_in_the_layer_but_departures_may_not_be_moved(plan, tmp_path):
    stops = plan.layers["stops"].assign(timing_point=lambda stops: stops["seq"] == 3)
    calls = feed_of(replace(plan, layers=plan.layers | {"stops": stops}), tmp_path / "feed.zip")["stop_times"]
    calls = calls.query("trip_id == '1-Sa-1'")
    assert calls.query("timepoint == 1")["stop_sequence"].tolist() == [1, 3, len(calls)]
    moved = plan.layers["departures"].assign(leaves_s=lambda rows: rows["leaves_s"] + 60)
    with pytest.raises(cp.InputError, match="departures"):
        write_timetable(replace(plan, layers=plan.layers | {"departures": moved}), tmp_path / "times.csv")


def test_a_line_from_a_feed_runs_only_on_the_days_that_have_its_departures(folder, tmp_path):
    tables = timetable([trip("a 7:10, b 7:14"), trip("a 24:30, b 24:34")], {"a": (100, 0), "b": (1500, 0)})
    lines = cp.Source(write_feed(tmp_path / "today.zip", tables))
    plan = cp.score(cp.ScoreRequest(roads=cp.RoadSource(folder / "roads.gpkg"), lines=lines, service=SERVICE))
    feed = feed_of(plan, tmp_path / "feed.zip")
    assert feed["calendar"][WEEK].to_numpy().tolist() == [[1, 1, 1, 1, 1, 0, 0]]
    assert feed["trips"]["block_id"].isna().all()
    write_timetable(plan, tmp_path / "times.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "times.xlsx").active.values)
    assert rows[3:] == [(1, "07:10", "07:14"), (2, "24:30", "24:34")]


def test_a_plan_that_stores_no_timetable_exports_the_one_that_its_figures_count(tmp_path):
    plan = cp.read_plan(Path(__file__).parents[1] / "stored" / "plan-v1.gpkg")
    write_timetable(plan, tmp_path / "times.xlsx", route_ids=[1])
    table, route = pd.read_excel(tmp_path / "times.xlsx", header=2), plan.routes.iloc[0]
    assert (len(table), table["Bus"].max()) == (16 * 60 / route["headway_min"], route["vehicles"])
    hours = (table["Layover (min)"] + route["run_min"]).sum() / 60 * 365
    assert hours == pytest.approx(route["revenue_hours_year"], rel=0.005)
