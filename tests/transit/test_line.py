from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cruise_planner as cp
from cruise_planner.network.snapping import locate
from cruise_planner.sources.model import place_table
from tests.sources.feed_builder import hourly, timetable, trip, write_feed
from tests.town import FRAME, at, dual_carriageway, grid

PLACES = [(100, 20), (500, 20), (100, 580), (590, 300)]


def area_of(town, cache=None, **settings):
    table = place_table([FRAME.point(at(*xy)) for xy in PLACES]).set_crs(FRAME.crs)
    request = cp.AreaRequest(
        roads=town.source(), places=[cp.PlaceSource(table)], drive_on="right", **settings
    )
    return cp.StudyArea(request, cache or cp.Cache())


def line(area, *spots, closed=False, **fields):
    return cp.Line.through(area, [area.locate(at(*spot)) for spot in spots], closed=closed, **fields)


def same_figures(area, read, routes):
    figures = cp.evaluate(area, read).figures.drop(columns="same_as")
    columns = figures.columns.intersection(routes.columns).difference(figures.filter(regex="_missed").columns)
    assert {"length_m", "pois_walk", "run_min", "vehicles", "left_turns", "stops"} <= set(columns)
    expected = pd.DataFrame(routes[columns]).astype(figures[columns].dtypes)
    pd.testing.assert_frame_equal(
        figures[columns].fillna({"name": "", "colour": ""}),
        expected.fillna({"name": "", "colour": ""}),
        atol=0.11,
        rtol=1e-4,
    )


def test_a_line_through_some_points_has_stops_and_figures():
    area = area_of(grid())
    loop = line(area, (100, 0), (600, 300), (300, 600), (0, 300), closed=True, headway_min=5)
    (figures,) = cp.evaluate(area, [loop]).figures.itertuples()
    assert (round(figures.length_m), figures.pois_walk, figures.headway_min) == (2400, 4, 5)
    assert [round(m) for m in loop.waypoints_m] == [0, 800, 1400, 2000]


def test_points_with_no_way_between_them_are_refused():
    area = area_of(grid().grid(west_m=2000))
    with pytest.raises(cp.InputError, match="No legal route"):
        line(area, (100, 0), (2100, 0))


def test_overlap_is_the_share_of_a_line_along_any_of_todays():
    area = area_of(grid())
    today = [line(area, *ends, role=cp.Role.TODAY) for ends in (((150, 0), (0, 0)), ((600, 200), (600, 600)))]
    figures = cp.evaluate(area, [line(area, (0, 0), (600, 0), (600, 400)), *today]).figures
    assert figures["overlap_share"][0] == pytest.approx(0.35, abs=1e-3)


def test_the_other_carriageway_overlaps():
    town = dual_carriageway()
    area = area_of(town)
    network, everywhere = area.network, area.network.permissions.open_roads
    east, west = (
        [locate(network, area.frame.point(at(*spot)), 10, everywhere) for spot in ends]
        for ends in (((0, 0), (1200, 0)), ((900, 30), (0, 30)))
    )
    lines = [
        cp.Line.through(area, east, closed=False),
        cp.Line.through(area, west, closed=False, role=cp.Role.TODAY),
    ]
    assert cp.evaluate(area, lines).figures["overlap_share"][0] == pytest.approx(0.75, abs=1e-3)


def test_places_are_won_and_lost_by_the_walk():
    area = area_of(grid(), service=cp.ServiceSettings(walk_m=150))
    lines = [line(area, (100, 0), (500, 0)), line(area, (100, 600), (0, 300), (100, 0), role=cp.Role.TODAY)]
    assert cp.evaluate(area, lines).figures.loc[0, ["newly_served", "no_longer_served"]].tolist() == [1, 1]


def test_a_line_comes_back_whole_from_its_geopackage(tmp_path):
    area = area_of(grid())
    drawn = line(area, (100, 0), (600, 300), closed=True, name="Ring", colour="#123456", headway_min=7.5)
    drawn = replace(
        drawn, locked_m=((100.0, 450.5),), stops=replace(drawn.stops, names=("=Mine", *drawn.stops.names[1:]))
    )
    layers = cp.line_layers(cp.evaluate(area, [drawn]))
    cp.write_plan(cp.Plan(layers, {"format_version": 2}), tmp_path / "plan.gpkg")
    (read,) = cp.read_lines(area_of(grid()), cp.read_plan(tmp_path / "plan.gpkg").layers)
    for field in ("name", "colour", "role", "locked_m", "headway_min", "timetable", "fit"):
        assert getattr(read, field) == getattr(drawn, field)
    assert read.route.line.equals_exact(drawn.route.line, 0.02)
    assert read.waypoints_m == pytest.approx(drawn.waypoints_m, abs=0.01)
    assert read.stops.names == drawn.stops.names
    same_figures(area, [read], layers["routes"])


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("settings", [{}, {"turn_at_depot": True}, {"end": at(600, 500)}])
def test_a_planned_line_and_todays_outlive_their_plan(tmp_path, settings):
    feed = cp.Source(write_feed(tmp_path / "feed.zip", timetable([*hourly(7, 9), trip("c 8:00, 007 8:09")])))
    asked = area_of(grid().restrict((200, 0), (400, 0), (400, 200)), existing_service=feed).request
    request = cp.PlanRequest(
        **vars(asked),
        depot=at(200, 200),
        via=[at(300, 600)],
        max_km=2.5,
        schemes=["demand"],
        method="learned",
        today=feed,
        **settings,
    )
    cp.write_plan(cp.plan(request), tmp_path / "plan.gpkg")
    plan, area = cp.read_plan(tmp_path / "plan.gpkg"), cp.StudyArea(asked)
    designed, *today = lines = cp.read_lines(area, plan.layers)
    assert [one.role for one in lines] == ["designed", "today", "today"]
    assert designed.waypoints[1].point.distance(area.frame.point(at(300, 600))) < 0.1
    assert today[0].timetable.leaves_s.tolist() == [7 * 3600, 9 * 3600]
    same_figures(area, lines, plan.routes)


def test_the_lines_of_a_plan_in_format_1_come_back():
    plan = cp.read_plan(Path(__file__).parents[1] / "stored" / "plan-v1.gpkg")
    roads = cp.RoadSource(plan.layers["backdrop"], split_crossings=True)
    area = cp.StudyArea(cp.NetworkRequest(roads=roads))
    lines = cp.read_lines(area, plan.layers)
    assert [name for one in lines for name in one.stops.names] == plan.layers["stops"]["name"].tolist()
    assert cp.evaluate(area, lines).figures["run_min"].tolist() == pytest.approx(
        plan.routes["run_min"].tolist(), abs=0.02
    )


def test_a_line_is_refused_on_other_roads():
    area = area_of(grid())
    layers = cp.line_layers(cp.evaluate(area, [line(area, (100, 0), (600, 500))]))
    with pytest.raises(cp.InputError, match="does not follow these roads"):
        cp.read_lines(area_of(grid(size=3)), layers)


def test_each_part_of_an_area_is_made_once_for_a_cache():
    first = area_of(grid())
    same = cp.StudyArea(replace(first.request, period="peak"), first.cache)
    smaller = cp.StudyArea(replace(first.request, vehicle=cp.VEHICLES["minibus"]), first.cache)
    assert (same.network, same.catchments) == (first.network, first.catchments)
    assert smaller.walking is first.walking
    assert smaller.network is not first.network
