"""Edits to designed routes, from the plan that they start with to the files that they end in."""

import zipfile
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.outputs.styles.layers import layer_styles
from tests.grid_town import junction, quick_request, write_extras, write_town

pytestmark = pytest.mark.usefixtures("brief_search")

CACHE = cp.Cache()


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    """Route 1 is designed, 2 is its opposite, and 3 and 4 are today's, of which 4 is not legal."""
    folder = tmp_path_factory.mktemp("town")
    roads, today = cp.RoadSource(write_town(folder).osm), cp.Source(write_extras(folder).lines)
    request = quick_request(roads=roads, places=(), today=today, both_directions=True, method="learned")
    return cp.plan(request, cache=CACHE), request


@pytest.fixture
def editor(planned):
    return cp.Editor(*planned, CACHE)


def drag_aside(editor):
    """The third waypoint of route 1, to the nearest street that is not on the route."""
    line, frame = editor.lines[1], editor.area.frame
    spots = [frame.point(junction(column + 0.5, row)) for column in range(4) for row in (1, 3)]
    spot = min((s for s in spots if s.distance(line.route.line) > 50), key=line.waypoints[2].point.distance)
    editor.drag(1, 2, frame.location(spot))
    return spot


def test_an_unedited_plan_comes_back_with_the_same_figures(planned, editor):
    plan = editor.plan()
    assert plan.layers.keys() == planned[0].layers.keys()
    before, after = planned[0].routes, plan.routes
    columns = before.columns.drop(["name", "colour", "geometry"])
    pd.testing.assert_frame_equal(after[columns], before[columns], check_dtype=False, rtol=1e-5)
    assert [(a.label, a.colour) for a in looks_of(after)] == [(b.label, b.colour) for b in looks_of(before)]


def test_naming_a_stop_leaves_the_route_its_method_and_its_score(planned, editor):
    editor.rename_stop(1, 0, "Square")
    plan, columns = editor.plan(), ["method", "score"]
    assert plan.layers["stops"]["name"][0] == "Square"
    assert plan.routes[columns].equals(planned[0].routes[columns])


def test_a_must_visit_point_after_a_turn_has_the_same_times_and_timing_points_in_the_editor(planned):
    request = replace(planned[1], today=None, both_directions=False, via=[junction(1, 1.2), junction(1.2, 2)])
    plan = cp.plan(request, cache=CACHE)
    before, after = (one.layers["stops"] for one in (plan, cp.Editor(plan, request, CACHE).plan()))
    assert after["time_min"].tolist() == pytest.approx(before["time_min"].tolist(), abs=0.011)
    assert after["timing_point"].tolist() == before["timing_point"].tolist()


def test_a_drag_is_local_is_followed_by_the_opposite_and_ends_the_score(editor):
    old = editor.lines[1]
    assert len(old.waypoints_m) >= 4
    spot = drag_aside(editor)
    new, routes = editor.lines[1].route, editor.plan().routes
    first_m, last_m = (
        np.linspace(0, old.waypoints_m[1]),
        np.linspace(0, old.route.length_m - old.waypoints_m[3]),
    )
    assert new.xy_at(first_m) == pytest.approx(old.route.xy_at(first_m))
    assert new.xy_at(new.length_m - last_m) == pytest.approx(old.route.xy_at(old.route.length_m - last_m))
    assert editor.lines[2].route.line.distance(spot) < 1
    assert list(routes["method"]) == ["edited", "edited", "matched", "matched"]
    assert list(routes["score"].isna()) == [True, True, False, False]
    assert routes["opposite_of"][1] == 1

    quick = editor.quick_figures(1)
    shared = routes.columns.intersection(list(quick))
    assert len(shared) > 12
    assert routes.loc[0, shared].to_dict() == pytest.approx({key: quick[key] for key in shared}, nan_ok=True)
    assert editor.trip_figures()[1]["minutes_saved"] == routes["minutes_saved"][0]


def test_figures_that_build_on_earlier_ones_are_those_of_a_fresh_start(planned, editor):
    fresh = cp.Editor(*planned, CACHE)
    for one in (editor, fresh):
        for edit in (
            lambda one: one.copy(1),
            drag_aside,
            lambda one: one.delete_stop(2, 1),
            lambda one: one.delete(3),
        ):
            editor.trip_figures()
            edit(one)
    pd.testing.assert_frame_equal(editor.plan().routes, fresh.plan().routes)


def test_a_new_rate_or_headway_needs_no_plan_and_the_budget_is_marked(editor):
    before = editor.quick_figures(1)
    editor.change(service=replace(editor.request.service, cost_per_km=2))
    routes = editor.plan().routes
    assert routes["cost_year"][0] == pytest.approx(2 * before["revenue_km_year"], rel=1e-4)
    assert routes["score"].notna().all()

    editor.change(service=replace(editor.request.service, headway_min=3), max_km=None, buses=2)
    after = editor.quick_figures(1)
    assert after["vehicles"] > before["vehicles"]
    assert (before["over_fleet"], after["over_fleet"]) == (False, True)
    editor.change(max_km=1, buses=None)
    assert (before["over_budget"], editor.quick_figures(1)["over_budget"]) == (False, True)


def test_a_line_of_today_is_edited_as_a_legal_copy(editor):
    with pytest.raises(cp.InputError, match="Copy it"):
        editor.drag(3, junction(2.5, 0), junction(2.5, 1))
    ring = editor.copy(3)
    assert editor.lines[ring].stops.names == editor.lines[3].stops.names
    editor.drag(ring, junction(2.5, 0), junction(2.5, 1))
    spot = editor.area.frame.point(junction(2.5, 1))
    assert [editor.lines[number].route.line.distance(spot) < 1 for number in (3, ring)] == [False, True]
    with pytest.raises(cp.InputError, match="Too little of this line is legal"):
        editor.copy(4)


def test_the_copy_of_a_scored_line_goes_round_a_one_way_street():
    way = [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4), (0, 0)]
    lines = gpd.GeoDataFrame(geometry=[shapely.LineString([junction(*at) for at in way])], crs=4326)
    town = quick_request()
    request = cp.ScoreRequest(roads=town.roads, places=town.places, lines=cp.Source(lines))
    editor = cp.Editor(cp.score(request), request)
    copy, wrong_way = editor.copy(1), editor.area.frame.point(junction(3.5, 2))
    assert editor.lines[copy].route.line.distance(wrong_way) > 100
    assert editor.lines[copy].stops.names[:3] == editor.lines[1].stops.names[:3]
    assert "goes round" in editor.notes[0]
    assert list(editor.plan().routes["method"]) == ["matched", "drawn"]


@pytest.mark.parametrize("trip", [{"end": junction(3.5, 4)}, {"turn_at_depot": True}])
def test_both_directions_follow_a_drag_of_any_waypoint_and_come_back_from_the_plan(trip):
    request = quick_request(method="learned", both_directions=True, **trip)
    editor = cp.Editor(cp.plan(request, cache=CACHE), request, CACHE)
    spot = editor.area.frame.point(junction(1, 0.4))
    for number in range(len(editor.lines[1].waypoints_m)):
        editor.drag(1, number, junction(1, 0.4))
        assert [line.route.line.distance(spot) < 0.1 for line in editor.lines.values()] == [True, True]
        if number == 1:
            again = cp.Editor(editor.plan(), request, CACHE)
            assert again.lines[1].route.line.equals_exact(editor.lines[1].route.line, 0.02)
        editor.undo()


def test_the_opposite_follows_a_search_through_a_new_pin_unless_it_is_locked(editor):
    frame = editor.area.frame
    pin = max(
        (junction(at + 0.5, 3) for at in range(4)),
        key=lambda at: frame.point(at).distance(editor.lines[1].route.line),
    )
    assert editor.lines[2].route.line.distance(frame.point(pin)) > 50
    editor.change(via=[pin], max_km=5)
    editor.improve(1, smallest_change=True)
    there, back = (editor.lines[number].route.line for number in (1, 2))
    assert back.distance(frame.point(pin)) < 1
    assert back.hausdorff_distance(there) < 300
    assert not editor.notes

    editor.undo()
    editor.lock(2, 0, 1)
    locked = editor.lines[2]
    editor.improve(1, smallest_change=True)
    assert editor.lines[2] is locked
    assert "could not follow" in editor.notes[0]


def test_a_given_fleet_runs_a_changed_route_as_often_as_it_can():
    service = cp.ServiceSettings(headway_min=30)
    request = quick_request(method="learned", max_km=None, buses=1, service=service, schemes=["riders"])
    editor = cp.Editor(cp.plan(request, cache=CACHE), request, CACHE)
    before = editor.quick_figures(1)
    while len(editor.lines[1].waypoints_m) > 2:
        editor.delete_waypoint(1, 1)
    after = editor.quick_figures(1)
    assert after["run_min"] < after["headway_min"] < before["headway_min"]
    assert (after["vehicles"], after["over_fleet"]) == (1, False)


def test_the_plan_says_where_an_edit_breaks_the_request(editor):
    frame = editor.area.frame
    spots = [frame.point(junction(*at)) for at in [(1.5, 3), (4, 3.5), (2.5, 4)]]
    editor.replace(1, cp.Line.through(editor.area, [editor.area.locate(frame.location(at)) for at in spots]))
    editor.change(max_km=1)
    notes = editor.plan().notes
    assert "Route 1 is over the budget." in notes
    assert any(note.startswith("Route 1 no longer passes the depot") for note in notes)


def test_routes_keep_their_names_and_colours_when_another_is_deleted(editor):
    before = looks_of(editor.plan().routes)
    editor.delete(1)
    after = looks_of(editor.plan().routes)
    assert [(a.label, a.colour) for a in after] == [(b.label, b.colour) for b in before[1:]]


def test_edits_come_back_whole_from_the_file_and_reach_the_exports(editor, tmp_path):
    drag_aside(editor)
    editor.rename(1, "Blue <&> 环线")
    editor.recolour(1, "#12ABCD")
    editor.rename_stop(1, 1, "Town Hall")
    editor.lock(1, 1, 2)
    editor.draw([junction(0.3, 1), junction(3.4, 3)], closed=False)
    editor.change(edits=cp.Edits(closed=(junction(3.5, 4),)))
    cp.write_plan(editor.plan(), tmp_path / "plan.gpkg")

    plan = cp.read_plan(tmp_path / "plan.gpkg")
    again = cp.Editor(plan, cp.from_record(plan.settings, cp.PlanRequest), CACHE)
    assert again.request.edits == editor.request.edits
    assert again.is_implied(1) == editor.is_implied(1)
    assert sum(again.is_implied(1)) == len(again.lines[1].waypoints_m) - 2
    for old, new in zip(editor.lines.values(), again.lines.values(), strict=True):
        assert shapely.equals_exact(new.route.line, old.route.line, 0.02)
        assert (new.name, new.colour, new.role, new.proposal) == (
            old.name,
            old.colour,
            old.role,
            old.proposal,
        )
        assert (new.stops.names, new.stops.set_by_hand) == (old.stops.names, old.stops.set_by_hand)
        assert new.waypoints_m == pytest.approx(old.waypoints_m, abs=0.01)
        assert np.ravel(new.locked_m) == pytest.approx(np.ravel(old.locked_m), abs=0.01)

    cp.write_report(plan, tmp_path / "report.html")
    cp.write_gpx(plan, tmp_path / "routes.gpx")
    cp.write_map(plan, tmp_path / "map.png")
    cp.write_spreadsheet(plan, tmp_path / "routes.xlsx")
    cp.write_gtfs(
        plan, tmp_path / "feed.zip", feed=cp.FeedSettings(timezone="America/New_York"), route_ids=[1]
    )
    texts = {name: (tmp_path / name).read_text("utf-8") for name in ("report.html", "routes.gpx")}
    texts |= {name: "".join(layer_styles(plan)[name].values()) for name in ("routes", "stops")}
    for name in ("feed.zip", "routes.xlsx"):
        with zipfile.ZipFile(tmp_path / name) as archive:
            texts[name] = "".join(archive.read(one).decode() for one in archive.namelist())
    assert [name for name, text in texts.items() if "环线" not in text] == []
    coloured = {name for name, text in texts.items() if "12abcd" in text.lower() or "18,171,205" in text}
    assert coloured >= {"report.html", "feed.zip", "routes", "stops"}
    assert all("Town Hall" in texts[name] for name in ("report.html", "routes.gpx", "feed.zip"))


def test_a_plan_of_format_1_can_be_edited(tmp_path):
    plan = cp.read_plan(Path(__file__).parents[2] / "stored/plan-v1.gpkg")
    request = cp.from_record(plan.settings, cp.PlanRequest)
    with pytest.raises(cp.InputError, match="streets is not stored in the plan"):
        cp.Editor(plan, request)
    # Those layers were never files, but the plan's own segments hold its roads.
    roads = plan.layers["segments"][["name", "geometry"]]
    roads = cp.RoadSource(roads[~roads.normalize().to_wkb().duplicated()])
    editor = cp.Editor(plan, replace(request, roads=roads, places=[cp.PlaceSource(plan.layers["places"])]))
    line, frame = editor.lines[1], editor.area.frame
    editor.drag(1, 2, frame.location(line.route.line.centroid))
    assert editor.lines[1].route.line != line.route.line
    cp.write_plan(editor.plan(), tmp_path / "plan.gpkg")
    assert list(cp.read_plan(tmp_path / "plan.gpkg").routes["method"]) == ["edited"]
