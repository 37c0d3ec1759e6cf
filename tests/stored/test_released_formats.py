"""The files beside this one were stored by a release. They must open for ever, so never rewrite them."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyogrio
import pytest

import cruise_planner as cp
from tests import grid_town

STORED = Path(__file__).parent


def test_a_plan_of_format_1_opens_and_exports(tmp_path):
    plan = cp.read_plan(STORED / "plan-v1.gpkg")
    request = cp.from_record(plan.settings, cp.PlanRequest)
    assert (request.max_km, len(request.via), request.schemes[0].name) == (2.5, 1, "demand")
    assert list(plan.routes["closed"]) == [True]
    assert {"route_steps", "segments", "stops", "vias"} <= plan.layers.keys()
    cp.write_report(plan, tmp_path / "report.html")
    assert "demand" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_scheme_of_format_1_opens():
    scheme = cp.load_scheme(STORED / "scheme-v1.toml")
    assert replace(scheme, shape=cp.ShapePenalties()) == cp.Scheme(
        "night",
        cp.PlaceRewards(1.5, (30, 100, 200), (1, 0.9, 0.7)),
        cp.RoadRewards(expressway=-0.1, local=-0.1),
        cp.TurnRewards(0, -50, -80, -250),
        categories={"bar": 4},
    )
    assert scheme.shape == cp.ShapePenalties(0.3, 600)


def test_a_plan_of_format_2_opens_with_its_edits_timetable_and_proposal(tmp_path):
    plan = cp.read_plan(STORED / "plan-v2.gpkg")
    request = cp.from_record(plan.settings, cp.PlanRequest)
    assert (request.max_km, [scheme.name for scheme in request.schemes]) == (3, ["demand", "riders"])
    assert request.service.headways.endswith("Sat 09:00-11:00 every 30")
    assert (plan.proposed, plan.proposal_name) == ((1,), "Market loop")
    assert plan.routes.loc[0, ["name", "colour", "method"]].tolist() == ["Market loop", "#aa3377", "edited"]
    assert plan.layers["lines"].loc[0, ["locked_m", "set_stops"]].tolist() == ["[[49.42, 456.79]]", "[1]"]
    cp.write_timetable(plan, tmp_path / "times.csv")
    times = pd.read_csv(tmp_path / "times.csv")
    weekday = ["07:00", "07:15", "07:30", "07:45", *(f"08:{tens}0" for tens in range(6))]
    assert times.filter(like="1.1 ").iloc[:, 0].tolist() == [*weekday, "09:00", "09:30", "10:00", "10:30"]
    cp.write_report(plan, tmp_path / "report.html")
    assert "Library" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_plan_of_format_2_can_be_edited_further(tmp_path):
    plan = cp.read_plan(STORED / "plan-v2.gpkg")
    roads = cp.RoadSource(grid_town.write_town(tmp_path).osm)
    request = replace(cp.from_record(plan.settings, cp.PlanRequest), roads=roads)
    editor = cp.Editor(plan, request)
    editor.rename_stop(1, 2, "Clinic")
    edited = editor.plan()
    assert edited.proposed == (1,)
    assert edited.layers["stops"]["name"][1:3].tolist() == ["Library", "Clinic"]
    assert edited.routes["length_m"].tolist() == pytest.approx(plan.routes["length_m"].tolist(), abs=0.1)


def test_tours_of_format_2_open_with_their_drop_offs(tmp_path):
    tours = cp.read_plan(STORED / "pickups-v2.gpkg")
    assert cp.from_record(tours.settings, cp.PickupsRequest).max_ride_minutes == 25
    assert tours.layers["calls"]["kind"].tolist() == ["pickup", "pickup", "dropoff"]
    cp.write_gpx(tours, tmp_path / "tours.gpx")
    waypoints = pyogrio.read_dataframe(tmp_path / "tours.gpx", layer="waypoints")
    calls = {"1.1 Clinic": "pickup", "1.2 Library": "pickup", "1.3 Clinic": "dropoff"}
    assert dict(waypoints[["name", "type"]].to_numpy()) == calls


def test_a_scheme_of_format_2_opens():
    scheme = cp.load_scheme(STORED / "scheme-v2.toml")
    assert (scheme.name, scheme.trips.weight, scheme.turns.u_turn_m) == ("commuters", 1, -120)


def test_a_simulation_of_format_2_opens(tmp_path):
    result = cp.read_plan(STORED / "simulation-v2.gpkg")
    assert cp.from_record(result.settings, cp.SimulateRequest).requests_per_hour == 10
    assert result.layers["modes"]["requests"].tolist() == [20] * 3
    assert result.layers["rides"]["boarded_s"].count() == result.layers["modes"]["served"].sum()
    assert {"routes", "moves", "waits", "fleets", "idle"} <= result.layers.keys()
    cp.write_demand_chart(result, tmp_path / "demand.png")
    assert (tmp_path / "demand.png").read_bytes().startswith(b"\x89PNG")
