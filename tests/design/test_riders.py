import numpy as np
import pytest

from cruise_planner.design.riders.market import Market, Offers
from cruise_planner.design.riders.sites import Sites
from cruise_planner.network.walking import WalkingNetwork
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.demand.travel_demand import TravelDemand
from cruise_planner.transit.zone_times import Run, ZoneTimes, arrivals
from tests.design.walks import objective_for
from tests.town import grid, street


def times_in(town, xy, trips, zone_m=300.0):
    xy = np.array(xy, dtype=float)
    demand = TravelDemand(
        xy, xy - zone_m / 2, zone_m, np.ones(len(xy)), np.float32(trips), has_head_count=True
    )
    return ZoneTimes.on_foot(demand, WalkingNetwork(town.road_map()))


def run(*x, minutes, headway_min=10):
    return Run(np.array([(one, 0.0) for one in x]), np.array(minutes, dtype=float), headway_min)


def test_walks_between_many_zones_are_close_to_the_true_ones_even_across_a_gap():
    xy = np.unique(np.random.default_rng(0).integers(0, 16, (400, 2)) * 200, axis=0)
    xy = xy[(xy[:, 0] < 1000) | (xy[:, 0] > 2200)]
    walk_min, true_min = (
        times_in(grid(size=16), xy, [[0]], 150).walk_min,
        np.abs(xy[:, None] - xy).sum(axis=2) / 80,
    )
    assert len(xy) > 100
    assert walk_min == pytest.approx(true_min, abs=400 / 80)  # a block there and back
    assert np.mean(np.abs(walk_min - true_min) > 0.1 * true_min + 0.01) < 0.05
    assert walk_min.sum() == pytest.approx(true_min.sum(), rel=0.01)


def test_a_ride_is_two_walks_half_a_headway_and_the_run():
    times = times_in(street(*((x, 0) for x in range(0, 4001, 100))), [(0, 0), (4000, 0)], [[0, 10], [10, 0]])
    line, walk_min = run(0, 4000, minutes=[0, 12]), 0.38 * 300 / 80
    assert times.with_runs([line]).minutes.ravel().tolist() == pytest.approx(
        [0, 17 + 2 * walk_min, 50, 0], abs=0.01
    )
    assert times.with_runs([line, line.back()]).saved_since(times) == pytest.approx(
        20 * (33 - 2 * walk_min), rel=1e-3
    )


def test_a_trip_changes_between_two_new_lines_in_whichever_order_they_come():
    town = street(*((x, 0) for x in range(0, 8001, 100)))
    times = times_in(town, [(0, 0), (4000, 0), (8000, 0)], np.zeros((3, 3)))
    first, second = run(0, 4000, minutes=[0, 12]), run(4000, 8000, minutes=[0, 12])
    for runs in ([first, second], [second, first]):
        assert times.with_runs(runs).minutes[0, 2] == pytest.approx(
            17 + 5 + 17 + 3 * 0.38 * 300 / 80, abs=0.01
        )


def test_riding_past_the_depot_sits_out_the_layover():
    to_stop = np.float32([[np.inf], [np.inf], [1]])
    assert arrivals(to_stop, np.float32([0, 5, 12]), 30).ravel().tolist() == [19, 24, 31]
    assert np.isinf(arrivals(to_stop, np.float32([0, 5, 12]), None)).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_prices_a_line_as_all_the_trips_do(seed):
    rng = np.random.default_rng(seed)
    xy = np.array([(x, y) for x in range(0, 4500, 300) for y in range(0, 4500, 300)])
    times = times_in(grid(size=15, block_m=300), xy, rng.exponential(size=(len(xy), len(xy))))
    stop_xy = np.cumsum(rng.permutation([(300.0, 0), (0, 300.0)] * 12), axis=0)
    line, market = Run(stop_xy, 1.2 * np.arange(24), 8), Market.of(times, times.access(stop_xy), 4, 12_000)
    (priced,) = market.saved_min(offers([np.arange(24)], [line.time_min], 4, None, both_ways=True))
    assert len(market.origin) < np.count_nonzero(times.demand.trips) / 2
    assert priced == pytest.approx(times.with_runs([line, line.back()]).saved_since(times), rel=0.03)


def offers(stops, time_min, wait_min, cycle_min, *, both_ways=False):
    cycle_min = None if cycle_min is None else np.array(cycle_min, dtype=float)
    stops, time_min = np.array(stops)[..., None], np.array(time_min, dtype=float)[..., None]
    return Offers(stops, time_min, np.full(len(stops), float(wait_min)), cycle_min, both_ways)


@pytest.mark.parametrize("is_fed", [False, True])
def test_loops_priced_together_save_what_each_saves_alone(is_fed):
    rng = np.random.default_rng(1)
    xy = np.array([(x, y) for x in range(0, 4200, 600) for y in range(0, 4200, 600)], dtype=float)
    times = times_in(grid(size=8, block_m=600), xy, rng.exponential(size=(len(xy), len(xy))))
    if is_fed:
        times = times.with_runs([run(0, 1800, 3600, minutes=[0, 3, 6])])
    stops = np.array([rng.choice(len(xy), 6, replace=False) for _ in range(5)])
    time_min = np.cumsum(rng.uniform(6, 8, stops.shape), axis=1).round(1)
    cycle_min = time_min[:, -1] + 8
    market = Market.of(times, times.access(xy), 2, 10_000)
    alone = [
        times.with_runs([Run(xy[some], at_min, 4, lap_min)]).saved_since(times)
        for some, at_min, lap_min in zip(stops, time_min, cycle_min, strict=True)
    ]
    assert min(alone) > 0
    assert market.saved_min(offers(stops, time_min, 2, cycle_min)) == pytest.approx(alone, rel=0.01)


def test_a_stop_is_worth_what_trips_save_by_it_and_the_load_lies_between_their_stops():
    town = street(*((x, 0) for x in range(0, 4001, 100)))
    times = times_in(town, [(0, 0), (4000, 0)], [[0, 10], [0, 0]], zone_m=0.1)
    stop_xy = np.array([(0.0, 0), (400, 0), (2000, 0), (4000, 0)])
    market = Market.of(times, times.access(stop_xy), 5, 100)
    worth_min, load = market.worth_of_stops(offers([np.arange(4)], [[0, 1, 6, 12]], 5, None))
    boarding, alighting = worth_min.T
    assert boarding == pytest.approx([330, 290, 0, 0], abs=1)  # of 50 min on foot
    assert alighting == pytest.approx([0, 0, 0, 330], abs=1)
    assert load.tolist() == [10, 10, 10, 0]


def test_walks_to_stops_are_the_same_from_whichever_side_they_are_searched():
    times = times_in(grid(size=8), [(100, 0), (600, 450), (1400, 1400)], np.zeros((3, 3)))
    stop_xy = np.random.default_rng(0).uniform(0, 1400, (9, 2))
    one_by_one = np.vstack([times.walks_to(xy[None]) for xy in stop_xy])
    assert np.isfinite(one_by_one).any()
    assert times.walks_to(stop_xy) == pytest.approx(one_by_one)


def sites_of(town):
    road_map = town.road_map()
    return Sites.of(objective_for(road_map, (0, 0), 10_000).search_graph, road_map.stops).xy


def test_a_stop_on_a_main_road_is_not_priced_as_one_on_the_side_street_beside_it():
    town = street((0, 0), (0, 5), (0, 35), (0, 400), (2000, 400), (2000, 35), (2000, 5), (2000, 0))
    town.street((0, 5), (2000, 5), road_class=RoadClass.ARTERIAL).street((0, 35), (2000, 35))
    x, y = sites_of(town.street((0, 0), (0, -400), (2000, -400), (2000, 0))).T
    between = (x > 100) & (x < 1900) & (np.abs(y) < 100)
    assert between.sum() > 20
    assert y[between] == pytest.approx(5)


def test_a_fast_road_is_priced_with_the_stops_that_it_has_and_no_others():
    town = street((2000, 400), (2000, 0), (0, 0), (0, 400))
    town.street((0, 400), (2000, 400), one_way=True, speed_limit_kmh=110.0)
    town.stops.append((1000, 395))
    x, y = sites_of(town).T
    along = x[(y == 400) & (x > 0) & (x < 2000)]
    assert len(along)
    assert along == pytest.approx(1000, abs=50)
