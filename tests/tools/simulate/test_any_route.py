"""Every kind of route that a plan can hold."""

from pathlib import Path

import geopandas as gpd
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.cli import main
from tests import grid_town
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.tools.simulate.simulated import SERVICE, of_mode
from tests.town import at, grid, in_metres

STORED = Path(__file__).parents[2] / "stored"
QUICK = {"requests_per_hour": 10, "days": 1, "days_only": True}


def simulated(plan, roads, **settings):
    result = cp.simulate(cp.SimulateRequest(roads=roads, plan=cp.Source(plan), **QUICK | settings))
    assert (result.layers["modes"]["served"] > 0).all()
    return result


def planned(town, **settings):
    quick = {"effort": "quick", "schemes": ["demand"], "service": cp.ServiceSettings(**SERVICE)}
    shops = [shapely.Point(at(x, y)) for x in (0, 1200) for y in (0, 1200)]
    places = [cp.PlaceSource(gpd.GeoDataFrame({"category": ["shop"] * 4}, geometry=shops, crs=4326))]
    request = cp.PlanRequest(roads=town.source(), places=places, max_km=6, **quick | settings)
    return cp.plan(request), request


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("end", [None, at(1200, 800)], ids=["loop", "line"])
def test_both_directions_run_whichever_is_chosen(end):
    plan, request = planned(grid(4, 400), depot=at(200, 0), end=end, both_directions=True)
    result = simulated(plan, request.roads, route=2)
    assert len(result.layers["line"]) == 2
    laps_km = (plan.routes["departures_day"] * plan.routes["length_m"]).sum() / 1000
    km = of_mode(result, "modes", "fixed")["km"].item()
    assert km == pytest.approx(laps_km, rel=1e-3) if end is None else laps_km * 0.9 < km < laps_km * 2
    assert "places that the plan holds" in " ".join(result.notes)


@pytest.mark.usefixtures("brief_search")
def test_a_bus_turns_in_its_yard():
    plan, request = planned(grid(4, 400).street((0, 0), (-300, 0)), depot=at(-250, 0), turn_at_depot=True)
    result = simulated(plan, request.roads)
    route = plan.routes.iloc[0]
    km = of_mode(result, "modes", "fixed")["km"].item()
    assert km == pytest.approx(route["departures_day"] * route["length_m"] / 1000, rel=1e-3)


def test_a_line_of_today_keeps_its_timetable_and_goes_round_what_is_illegal(tmp_path):
    town = grid(4, 400)
    town[(400, 0), (800, 0)].update(backward=False)
    stops = {"A": (100, 0), "B": (600, 0), "C": (1100, 0)}
    trips = [trip(f"C {hour}:10, B {hour}:18, A {hour}:20") for hour in (7, 8)]
    trips += [trip(f"A {hour}:40, B {hour}:45, C {hour}:47") for hour in (7, 8)]
    write_feed(tmp_path / "feed.zip", timetable(trips, stops))
    roads, service = town.source(), cp.ServiceSettings(**SERVICE)
    plan = cp.score(cp.ScoreRequest(roads=roads, service=service, lines=cp.Source(tmp_path / "feed.zip")))
    result = simulated(plan, roads)
    moves = of_mode(result, "moves", "fixed")
    assert {7 * 3600 + 600, 7 * 3600 + 2400, 8 * 3600 + 2700} <= set(moves["leave_s"].round())
    assert len(result.layers["line"]) == 2
    assert result.layers["modes"]["vehicles"].tolist() == [1] * 3
    for line in in_metres(result.layers["routes"]):
        (x0, y0), (x1, y1) = shapely.get_coordinates(line)[:-1].T, shapely.get_coordinates(line)[1:].T
        assert not ((abs(y0) + abs(y1) < 1) & (x0 < 801) & (x1 > 399) & (x1 < x0 - 1)).any()


def test_a_plan_of_0_1_0_on_its_own_streets():
    plan = cp.read_plan(STORED / "plan-v1.gpkg")
    result = simulated(plan, cp.RoadSource(plan.layers["backdrop"], split_crossings=True))
    assert result.layers["modes"]["vehicles"].tolist() == [plan.routes["vehicles"].item()] * 3
    with pytest.raises(cp.InputError, match="outside these roads"):
        simulated(plan, grid().source())


def test_an_edited_plan_from_the_command_line(tmp_path, capsys):
    town = grid_town.write_town(tmp_path)
    arguments = [
        "simulate",
        town.osm,
        STORED / "plan-v2.gpkg",
        "--requests-per-hour",
        8,
        "--days",
        1,
        "--days-only",
    ]
    assert main([*map(str, arguments), "-o", str(tmp_path / "day.gpkg")]) == 0
    assert "is the quickest from door to door" in capsys.readouterr().out
    result = cp.read_plan(tmp_path / "day.gpkg")
    assert result.layers["modes"]["requests"].tolist() == [16] * 3
    assert cp.from_record(result.settings, cp.SimulateRequest).seats == 40


def test_the_report_holds_a_simulation_of_its_own_plan_only(tmp_path, capsys):
    def export(plan):
        arguments = ["export", STORED / plan, "--simulation", STORED / "simulation-v2.gpkg"]
        return main([*map(str, arguments), "--report", str(tmp_path / "report.html")])

    assert export("plan-v1.gpkg") == 2
    assert "no simulation of a route as this plan has it" in capsys.readouterr().err
    assert export("plan-v2.gpkg") == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    days = cp.read_plan(STORED / "simulation-v2.gpkg").layers["days"]
    fixed = days[days["mode"] == "fixed"].mean(numeric_only=True)
    assert '"Market loop", with a fleet of 2' in page
    assert (
        f"Fixed route: {fixed['served_share']:.0%} served, a wait of {fixed['mean_wait_min']:.1f} min" in page
    )
    assert 'aria-label="Door to door, all requests (min)"' in page
