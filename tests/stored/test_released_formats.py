"""The files beside this one were stored by a release. They must open for ever, so never rewrite them."""

from dataclasses import replace
from pathlib import Path

import cruise_planner as cp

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


def test_a_plan_of_format_2_opens_with_its_edits(tmp_path):
    plan = cp.read_plan(STORED / "plan-v2.gpkg")
    assert cp.from_record(plan.settings, cp.PlanRequest).max_km == 3
    assert plan.routes.loc[0, ["name", "colour"]].tolist() == ["Market loop", "#aa3377"]
    assert plan.layers["lines"].loc[0, ["locked_m", "set_stops"]].tolist() == ["[[0.0, 500.0]]", "[1]"]
    cp.write_report(plan, tmp_path / "report.html")
    assert "Library" in (tmp_path / "report.html").read_text(encoding="utf-8")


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
