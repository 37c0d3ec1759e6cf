from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import cruise_planner as cp
from cruise_planner.operations.simulation.requests import DrawnDemand, Hours
from cruise_planner.operations.simulation.simulation import least_that_does
from cruise_planner.outputs.simulation import crossover, findings
from cruise_planner.progress import UNWATCHED
from cruise_planner.tools.simulate.planned import Planned
from tests.tools.simulate.simulated import SERVICE, Scored, of_mode
from tests.town import at, grid

RING = [(0, 0), (1600, 0), (1600, 800), (0, 800), (0, 0)]
MODES = ["fixed", "cruise", "on-demand"]


@pytest.fixture(scope="module")
def ring():
    return Scored(grid(5, 400), RING)


@pytest.fixture(scope="module")
def studied(ring):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cruise_planner.operations.simulation.simulation._STUDY_REQUESTS", 30)
        return ring.simulate(requests_per_hour=30, days=2, days_only=False, wanted_wait_minutes=4)


def replayed(ring, tmp_path, rows, times="time", **settings):
    table = "".join("{},{},{},{},{},{}\n".format(*at(*start), *at(*end), *rest) for start, end, *rest in rows)
    (tmp_path / "b.csv").write_text(f"from_lon,from_lat,to_lon,to_lat,passengers,{times}\n{table}")
    return ring.simulate(bookings=cp.BookingSource(tmp_path / "b.csv"), **settings)


def test_riders_wait_half_an_even_headway_and_littles_law_holds():
    result = Scored(grid(3, 800), RING, end_hour=13, dwell_s=0, layover_share=0).simulate(
        requests_per_hour=80, buses=3, seats=99
    )
    rides, moves = (
        of_mode(result, "rides", "fixed").dropna(subset="boarded_s"),
        of_mode(result, "moves", "fixed"),
    )
    headway_s = np.diff(moves.groupby("vehicle")["leave_s"].min()).mean()
    waits_s = (rides["boarded_s"] - rides["ready_s"])[
        rides["ready_s"] > 7.5 * 3600
    ]  # once buses are all round
    assert waits_s.mean() == pytest.approx(headway_s / 2, abs=3 * headway_s / np.sqrt(12 * len(waits_s)))
    looks_s = np.random.default_rng(0).uniform(7 * 3600, 13 * 3600, (2000, 1))
    on_board = ((moves["from_s"].to_numpy() <= looks_s) & (looks_s < moves["arrive_s"].to_numpy())) @ moves[
        "load"
    ].to_numpy()
    assert on_board.mean() == pytest.approx(len(rides) / 360 * rides["ride_min"].mean(), rel=0.08)


def test_the_fixed_route_runs_as_planned_and_every_mode_gets_its_fleet_and_requests(ring, studied):
    planned, modes = ring.plan.routes.iloc[0], studied.layers["modes"].set_index("mode")
    assert modes["vehicles"].tolist() == [planned["vehicles"]] * 3
    assert modes["km"]["fixed"] == pytest.approx(
        planned["departures_day"] * planned["length_m"] / 1000, rel=1e-3
    )
    assert modes["cost"].tolist() == pytest.approx([planned["cost_year"] / 365] * 3)
    for mode in MODES:
        rides = of_mode(studied, "rides", mode)
        assert rides["asked_s"].tolist() == of_mode(studied, "rides", "fixed")["asked_s"].tolist()
        assert (len(rides), rides["boarded_s"].count()) == (90, modes["served"][mode])
        assert (rides["boarded_s"] - rides["ready_s"]).mean() / 60 == pytest.approx(
            modes["mean_wait_min"][mode], abs=1e-3
        )
        assert of_mode(studied, "routes", mode)["length_m"].sum() / 1000 == pytest.approx(
            modes["km"][mode], rel=1e-4
        )
        refused = of_mode(studied, "days", mode).filter(like="refused_").sum(axis=1).mean()
        assert of_mode(studied, "waits", mode)["refused_day"].sum() == pytest.approx(refused)
    assert modes["mean_walk_min"].is_monotonic_decreasing


def test_a_refusal_counts_as_slower_than_any_ride(studied):
    rides = studied.layers["rides"]
    served, refused = (
        own.groupby("request_id")["door_min"] for _, own in rides.groupby(rides["reason"].notna())
    )
    assert len(slower_min := (refused.min() - served.max()).dropna()) > 5
    assert (slower_min >= 0).all()


def test_a_seed_repeats_its_day(ring, studied):
    again, other = (ring.simulate(requests_per_hour=30, seed=seed).layers["rides"] for seed in (0, 1))
    pd.testing.assert_frame_equal(again, studied.layers["rides"])
    assert other["asked_s"].tolist() != again["asked_s"].tolist()


def test_requests_follow_the_peaks_and_the_trips():
    demand = DrawnDemand(np.zeros((12, 2)), np.array([[0, 0.25], [0.75, 0]]))
    day = demand.day(20_000, Hours(((7 * 3600, 10 * 3600),)), np.random.default_rng(0))
    by_hour = np.bincount(day.asked_s.astype(int) // 3600)[7:] / len(day)
    assert by_hour == pytest.approx(np.array([7, 9, 5.5]) / 21.5, abs=0.01)
    assert np.mean((day.origin < 6) & (day.destination >= 6)) == pytest.approx(0.25, abs=0.01)


def test_the_fixed_route_wins_from_the_crossover_on(studied):
    door_min = studied.layers["demand"].pivot(index="requests_per_hour", columns="mode", values="door_min")
    wins = door_min["fixed"] < door_min["on-demand"]
    assert 0 < wins.sum() < len(wins)
    assert wins.tolist() == (door_min.index > crossover(studied)).tolist()
    assert f"at about {crossover(studied):.0f} requests" in " ".join(findings(studied))
    for factor, words in ((0.1, "even at"), (10, "still quicker")):
        rows = studied.layers["demand"]
        rows = rows.assign(door_min=rows["door_min"] * np.where(rows["mode"] == "fixed", factor, 1))
        assert words in " ".join(findings(replace(studied, layers={**studied.layers, "demand": rows})))


def test_a_lead_within_the_spread_is_named(studied):
    days = studied.layers["days"]
    for second_day_min, is_named in ((19, True), (23, False)):
        tables = {**studied.layers, "days": days.assign(door_min=[20, 20, 40, 40, 22, second_day_min])}
        assert ("lead over dial-a-ride" in " ".join(findings(replace(studied, layers=tables)))) == is_named


def test_one_bus_fewer_than_the_least_fleet_misses_the_wanted_wait(ring, studied):
    least = studied.layers["fleets"].set_index("mode").loc["on-demand"]
    fewer = of_mode(
        ring.simulate(requests_per_hour=30, buses=int(least["vehicles"]) - 1), "days", "on-demand"
    )
    assert least["mean_wait_min"] <= 4 < fewer["mean_wait_min"].mean()


def test_a_bus_that_cruises_while_empty_drives_further(studied):
    empty_km = studied.layers["idle"].set_index("idle")["empty_km"]
    assert min(empty_km["loop"], empty_km["learned"]) > empty_km["wait"]


def test_each_booking_is_served_or_counted_with_its_reason(ring, tmp_path):
    start, end = (200, 0), (1600, 400)
    rows = [
        (start, end, 2, "8:00"),
        (start, end, 5, "8:30"),
        (start, end, 1, "5:00"),
        (start, (9000, 9000), 1, "9:00"),
        ((1000, 1600), (1400, 1200), 1, "9:20"),
    ]
    result = replayed(ring, tmp_path, rows, seats=4)
    reasons = {mode: of_mode(result, "rides", mode)["reason"].fillna("").tolist() for mode in MODES}
    assert reasons["on-demand"] == ["", "full", "hours", "walk", ""]
    assert reasons["fixed"] == ["", "full", "hours", "walk", "walk"]
    assert result.layers["modes"]["riders"].tolist()[::2] == [2, 3]


def test_a_cruising_bus_turns_off_for_a_booking_only_within_its_slack(tmp_path):
    booking = [((400, 390), (1500, 0), 1, "7:55")]
    for headway_min, walk_min in ((30, 0), (17, 390 / 80)):
        ring = Scored(grid(5, 400), RING, headway_min=headway_min, layover_share=0, dwell_s=5)
        ride = of_mode(replayed(ring, tmp_path, booking), "rides", "cruise").iloc[0]
        assert (ride["ready_s"] - ride["asked_s"]) / 60 == pytest.approx(walk_min, abs=0.8)


def test_a_window_binds_the_pickup_and_a_lone_time_does_not(tmp_path):
    ring = Scored(grid(3, 800), RING, headway_min=30)
    rows = [((0, 0), (1600, 0), 1, time) for time in ("8:05", "8:05-8:20")]
    rides = of_mode(replayed(ring, tmp_path, rows, "pickup_time"), "rides", "fixed")
    assert rides["reason"].fillna("").tolist() == ["", "wait"]


def test_nobody_asks_and_no_bus_is_paid_for_in_a_break():
    result = Scored(grid(3, 800), RING, headways="07:00-09:00, 16:00-18:00 every 10").simulate(
        requests_per_hour=10
    )
    assert set(result.layers["rides"]["asked_s"] // 3600) == {7, 8, 16, 17}
    modes = result.layers["modes"]
    assert (modes["bus_hours"] / modes["vehicles"]).tolist() == pytest.approx([4] * 3)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({}, "either the requests"), ({"requests_per_hour": 5, "route": 2}, "no route 2. Choose one of: 1")],
)
def test_what_is_missing_is_named(ring, settings, words):
    with pytest.raises(cp.InputError, match=words):
        ring.simulate(**settings)


@pytest.mark.usefixtures("brief_search")
def test_the_two_directions_of_a_line_are_known_to_share_their_buses():
    roads, service = grid(3, 400).source(), cp.ServiceSettings(**SERVICE)
    trip = {"depot": at(100, 0), "end": at(700, 0), "max_km": 1, "both_directions": True}
    plan = cp.plan(cp.PlanRequest(roads=roads, service=service, effort="quick", schemes=["express"], **trip))
    quick = {"requests_per_hour": 5, "days": 1, "days_only": True}
    request = cp.SimulateRequest(roads=roads, plan=cp.Source(plan), **quick)
    assert plan.routes["vehicles"].tolist() == [1, 1]
    assert Planned.of(request, cp.Cache(), UNWATCHED).buses == 1


@pytest.mark.parametrize("power", [0.01, 1, 4])
def test_the_least_fleet_is_found_in_few_tries_however_poor_the_guide(power):
    for least, guess in product((1, 2, 37, 400, 401), (1, 40, 400)):
        tried = []

        def lack(buses, tried=tried, least=least):
            tried.append(buses)
            return (least / buses) ** power

        assert least_that_does(lack, guess, 400) == (least if least <= 400 else None)
        assert len(set(tried)) == len(tried) <= (3 if power == 1 else 20)
