import math
from dataclasses import replace

import numpy as np
import pytest

from cruise_planner import SAMPLE_TOWN, AreaRequest, Line, RoadSource, StudyArea, evaluate
from cruise_planner.design.cost_to_go import find_costs_to_go
from cruise_planner.errors import InputError
from cruise_planner.routing.search_graph import RouteConstraints, build_search_graph
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.operation import RoundTrip
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.settings import ServiceSettings
from tests.transit.served_builder import served_plan, street

DEFAULTS = ServiceSettings()


def operate(run_min, length_m, settings, is_loop):
    ways = 1 if is_loop else 2
    return RoundTrip([run_min] * ways, ways * length_m, settings).operation(run_min, length_m)


def test_a_65_minute_run_needs_5_buses_on_a_75_minute_cycle():
    run = operate(65, 16_000, DEFAULTS, is_loop=True)
    assert (run.vehicles, run.cycle_min, run.layover_min) == (5, 75, 10)
    assert (run.vehicles_faster, run.vehicles_slower) == (5, 6)
    assert math.isnan(run.cost_year)


def test_a_year_of_a_line_counts_both_directions_at_the_users_rates():
    settings = ServiceSettings(start_hour=7, end_hour=19, headway_min=30, cost_per_hour=80, cost_per_km=2)
    run = operate(25, 6000, settings, is_loop=False)
    assert run.vehicles == 2
    assert (run.revenue_hours_year, run.revenue_km_year) == (2 * 12 * 365, 24 * 12 * 365)
    assert run.cost_year == 80 * 8760 + 2 * 105_120


@pytest.mark.parametrize("is_loop", [True, False])
@pytest.mark.parametrize("buses", [1, 2, 7])
def test_the_longest_run_for_a_fleet_needs_just_that_fleet(buses, is_loop):
    run_min = Fleet.of(buses, DEFAULTS).longest_run_min(is_loop)
    assert operate(run_min, 1, DEFAULTS, is_loop=is_loop).vehicles == buses
    assert operate(run_min + 0.01, 1, DEFAULTS, is_loop=is_loop).vehicles == buses + 1


def test_no_dwell_is_added_to_a_commercial_speed(tmp_path):
    plan = served_plan(street(3000), tmp_path, "a b", commercial_speed_kmh=12, dwell_s=60)
    assert plan.routes["run_min"][0] == pytest.approx(15, abs=0.02)


@pytest.mark.parametrize(("limit", "speed_kmh"), [(10, 10), (100, 24)])
def test_a_speed_limit_is_only_a_cap(tmp_path, limit, speed_kmh):
    plan = served_plan(street(tags=f"highway=primary maxspeed={limit}"), tmp_path, "a b", dwell_s=0)
    assert plan.routes["speed_kmh"][0] == pytest.approx(speed_kmh)


@pytest.fixture(scope="module")
def town():
    return StudyArea(AreaRequest(roads=RoadSource(SAMPLE_TOWN)))


@pytest.mark.parametrize(
    "settings",
    [DEFAULTS, ServiceSettings(stop_spacing_m=150, dwell_s=45), ServiceSettings(commercial_speed_kmh=13)],
)
def test_a_route_never_runs_longer_than_it_uses_of_the_time_budget(town, settings):
    area = replace(town, request=replace(town.request, service=settings))
    network, rng = area.network, np.random.default_rng(0)
    start = int(network.arrays.tail[network.segment_road[np.flatnonzero(network.on_a_loop)[0]]])
    search_graph = build_search_graph(
        network, RouteConstraints(start, start), time_budget(network, settings, 7200)
    )
    gate = find_costs_to_go(search_graph)[0].depot_exit
    for steps in (1, 3, 10, 40):
        walk = [gate.source]
        for _ in range(steps):
            onward = search_graph.turns.after[search_graph.turns.before == walk[-1]]
            walk.append(rng.choice(onward[onward < search_graph.road_count]))
        used_s = search_graph.turn_use[search_graph.turn_rows(walk)].sum()
        (result,) = evaluate(area, [Line.along(area, search_graph.route(walk))]).results
        assert used_s - 2 * settings.dwell_s - 1e-6 <= result.times_s[2] <= used_s + 1e-6


def test_an_hour_in_town_goes_about_15_km(town):
    assert time_budget(town.network, DEFAULTS, 3600).length_m == pytest.approx(15_000, rel=0.05)


@pytest.mark.parametrize(
    "fault",
    [{"headway_min": 0}, {"walk_m": math.nan}, {"layover_share": 10}, {"end_hour": 5}, {"cost_per_km": "2"}],
)
def test_a_setting_out_of_range_is_refused_by_name(fault):
    with pytest.raises(InputError) as raised:
        ServiceSettings(**fault)
    assert [raised.value.setting] == list(fault)
