from dataclasses import replace

import numpy as np
import pytest

from cruise_planner.design.cost_to_go import find_costs_to_go
from cruise_planner.design.learned import ReadOut
from cruise_planner.design.schemes.scheme import (
    PlaceRewards,
    RoadRewards,
    Scheme,
    ShapePenalties,
    TurnRewards,
)
from cruise_planner.design.score import score_route
from tests.design.walks import all_walks, objective_for, with_roads_split
from tests.town import Town, random_town

EVERY_TERM = Scheme(
    "every term",
    PlaceRewards(1.2),
    RoadRewards(0.6, 0.4, 0.2, -0.1, extra_lane=0.1, bus_lane=0.2, existing_stop_m=30),
    TurnRewards(-5, -25, -50, -250),
    ShapePenalties(0.3, 400),
)


def ring(**columns):
    return Town(a=(0, 0), b=(1000, 0), c=(1000, 1000), d=(0, 1000)).street("abcda", one_way=True, **columns)


def shortest_score(town, scheme, budget_m=5000, depot=(500, 0)):
    objective = objective_for(town.road_map(), depot, budget_m, scheme)
    route = objective.search_graph.route(find_costs_to_go(objective.search_graph)[0].shortest_walk())
    return score_route(route, objective.rewards, budget_m), route, objective.rewards


def walks_of(objective):
    """Walks of all sorts: each takes the turns that it happens to like, while the budget lasts."""
    rng, turns = np.random.default_rng(0), len(objective.search_graph.turns)
    walks = []
    for to_go in find_costs_to_go(objective.search_graph):
        for _ in range(15):
            route = ReadOut(objective, to_go)
            route.repeats = route.closes_a_loop = lambda segments: np.zeros(len(segments), dtype=bool)
            walks.append(route.follow(rng.random(turns)).walk)
    return walks


def test_a_place_earns_its_weight_times_its_nearest_band():
    town = ring().place(500, 20, "shop").place(500, 90, "hospital").place(500, 190, "shop").place(500, 300)
    scheme = Scheme("bands", PlaceRewards(band_values=(1, 0.5, 0.25)), categories={"hospital": 10})
    score, route, rewards = shortest_score(town, scheme)
    assert rewards.band_value[np.unique(rewards.bands[route.roads // 2].indices)].sum() == 1 + 5 + 0.25
    assert score.total == pytest.approx(1)


@pytest.mark.parametrize(("scheme", "earns"), [("demand", False), ("reach", True)])
def test_nobody_boards_on_a_motorway_except_in_reach(scheme, earns):
    score, _, _ = shortest_score(ring(boardable=False).place(500, 20), scheme)
    assert score.places.any() == earns


def test_the_time_of_day_changes_the_weights():
    _, _, rewards = shortest_score(ring().place(100, 20, "school").place(900, 20, "bar"), "demand")
    (school, bar), (school_at_night, bar_at_night) = (
        replace(rewards, period=p).place_weight for p in ("peak", "evening")
    )
    assert school > bar
    assert school_at_night < bar_at_night


def test_road_lane_and_stop_rewards_add_up_by_the_metre():
    town = ring(road_class=1, lanes_forward=3.0, bus_lane_forward=True)
    town.stops = [(300, -8), (700, 8)]  # only the first is on the kerb side
    score, _, _ = shortest_score(town, EVERY_TERM)
    assert score.total == pytest.approx((4000 * (0.4 + 2 * 0.1 + 0.2) + 30) / 5000)


def test_without_a_budget_the_route_is_its_own_scale():
    _, route, rewards = shortest_score(ring(road_class=1), EVERY_TERM)
    assert score_route(route, rewards, np.inf).total == pytest.approx(0.4)


def test_a_dual_carriageway_earns_once_and_its_way_back_is_a_repeat():
    town = Town(a=(0, 0), b=(1000, 0), c=(1000, 25), d=(0, 25)).street("abcda", one_way=True, road_class=1)
    roads_only = Scheme("roads", roads=RoadRewards(arterial=1), shape=ShapePenalties(repeat_penalty=1))
    for road_map in (town.road_map(), with_roads_split(town.road_map(), np.random.default_rng(0))):
        objective = objective_for(road_map, (500, 0), 5000, roads_only)
        walk = find_costs_to_go(objective.search_graph)[0].shortest_walk()
        score = score_route(objective.search_graph.route(walk), objective.rewards, 1.0)
        assert (score.roads.sum(), score.repeat.sum()) == pytest.approx((1050, -1000))


def test_a_figure_of_eight_has_one_extra_loop_and_one_crossing():
    town = Town(o=(0, 0), a=(300, 0), b=(300, 300), c=(0, 300), d=(0, -300), e=(-300, -300), f=(-300, 0))
    town.street("oabcodefo", one_way=True).restrict("coa")
    score, route, _ = shortest_score(town, EVERY_TERM, depot=(150, 0))
    assert (route.extra_loops, route.self_crossings, score.loops) == (1, 1, -400 / 5000)


def test_a_loop_on_a_stem_is_one_plain_loop():
    town = Town(s=(0, -500), o=(0, 0), a=(300, 300), b=(-300, 300)).street("so").street("oabo", one_way=True)
    objective = objective_for(town.road_map(), (0, -500), 5000, EVERY_TERM, can_turn=True)
    route = objective.search_graph.route(find_costs_to_go(objective.search_graph)[0].shortest_walk())
    assert (route.closed, route.extra_loops, route.self_crossings) == (True, 0, 0)


@pytest.mark.parametrize("seed", range(8))
def test_the_score_does_not_change_when_roads_are_split(seed):
    road_map = random_town(seed, size=3).road_map()
    versions = (road_map, with_roads_split(road_map, np.random.default_rng(seed)))
    objectives = [objective_for(version, (130, 0), 3200, EVERY_TERM) for version in versions]
    whole, split = (sorted(map(each.score, all_walks(each.search_graph))) for each in objectives)
    assert whole
    assert split == pytest.approx(whole, abs=1e-9)


@pytest.mark.parametrize("can_turn", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_objective_that_searches_use_equals_the_score(seed, can_turn):
    objective = objective_for(random_town(seed).road_map(), (430, 0), 6000, EVERY_TERM, can_turn=can_turn)
    walks = walks_of(objective)
    assert walks
    for walk in walks:
        score = score_route(objective.search_graph.route(walk), objective.rewards, objective.scale_m)
        assert objective.score(walk) == pytest.approx(score.total)
