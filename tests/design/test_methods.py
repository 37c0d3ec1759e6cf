from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from cruise_planner.design.cost_to_go import find_costs_to_go
from cruise_planner.design.exact import solve_exactly
from cruise_planner.design.learned import learn_route
from cruise_planner.design.paper import learn_as_published, paper_rewards
from cruise_planner.design.schemes.scheme import PlaceRewards, RoadRewards, Scheme, TurnRewards
from cruise_planner.design.search import SEARCH_PLANS, search
from cruise_planner.learning.dynamic_programming import agreement, value_iteration
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING
from cruise_planner.routing.search_graph import build_search_graph
from tests.design.walks import all_walks, objective_for
from tests.town import Town, random_town

SCHEMES = ["express", "arterial", "demand", "reach"]


def learn(objective, seed=0):
    return learn_route(
        objective, find_costs_to_go(objective.search_graph), ROUTE_LEARNING, np.random.default_rng(seed)
    )


def improve(objective, starts, seed=0):
    costs_to_go = find_costs_to_go(objective.search_graph)
    return search(objective, costs_to_go, starts, SEARCH_PLANS["quick"], np.random.default_rng(seed))


def faults_of(town, route):
    """Judged from the town's own description, over two laps."""
    name_at = {tuple(np.round(xy, 6)): name for name, xy in town.nodes.items()}
    lap = "".join(name_at.get(tuple(np.round(xy, 6)), "") for xy in route.line.coords[:-1])
    way, faults = lap * 2, []
    one_way = {b + a for (a, b), columns in town.roads.items() if not columns["backward"]}
    faults += [pair for pair in map("".join, pairwise(way)) if pair in one_way]
    turning = set(town.marks)
    faults += [
        way[i : i + 3] for i in range(len(way) - 2) if way[i] == way[i + 2] and way[i + 1] not in turning
    ]
    driven = town.directed(way)
    for rule in town.restrictions:
        banned = [*rule.approach, *rule.exits]
        for start in (i for i in range(len(driven) - len(banned)) if driven[i] == banned[0]):
            if (driven[start : start + len(banned)] == banned) != rule.only:
                faults.append(rule)
    return faults


@pytest.mark.parametrize("seed", range(16))
def test_learned_and_best_routes_close_obey_every_rule_and_keep_the_budget(seed):
    town, rng = random_town(seed), np.random.default_rng(seed)
    budget_m = rng.uniform(5500, 9000)
    depot = list(town.nodes.values())[seed] if seed % 2 else rng.uniform(0, 1200, 2)
    objective = objective_for(town.road_map(), depot, budget_m, SCHEMES[seed % 4])
    learned = learn(objective, seed).walk
    best = improve(objective, [learned], seed)
    for route in map(objective.search_graph.route, (learned, best)):
        assert route.closed
        assert route.line.is_closed
        assert route.line.length <= budget_m
        assert faults_of(town, route) == []
    assert objective.score(best) >= objective.score(learned)


@pytest.mark.parametrize("seed", range(6))
def test_q_learning_approaches_value_iteration(seed):
    result = learn(
        objective_for(random_town(seed, size=8).road_map(), (430, 0), 9000, SCHEMES[seed % 4]), seed
    )
    true_q = value_iteration(result.process)
    assert result.learning.converged
    assert np.abs(result.learning.q - true_q).mean() < 0.03 * np.abs(true_q).mean()
    assert agreement(result.process, result.learning.q, true_q) >= 0.95


@pytest.mark.parametrize("seed", range(8))
def test_the_exact_model_agrees_with_brute_force(seed):
    objective = objective_for(random_town(seed, size=3).road_map(), (130, 0), 3200, SCHEMES[seed % 4])
    best = max(map(objective.score, all_walks(objective.search_graph)))
    solution = solve_exactly(objective, seconds=600)
    assert (objective.score(solution.walk), solution.bound) == pytest.approx((best, best), abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_the_optimum_of_a_small_town(seed):
    objective = objective_for(random_town(seed, size=4).road_map(), (430, 0), 3600, SCHEMES[seed % 4])
    optimum = max(map(objective.score, all_walks(objective.search_graph)))
    assert objective.score(improve(objective, [], seed)) == pytest.approx(optimum, abs=2e-3)


def test_the_papers_reward_adds_turn_class_and_the_share_of_places():
    town = Town(s=(0, -500), o=(0, 0), n=(0, 500), e=(500, 0), x=(500, -500), y=(500, 500))
    town.street("xso", one_way=True).street("oex", one_way=True, road_class=1).street("onye", one_way=True)
    town.place(300, 10).place(310, 10).place(320, 10).place(10, 300)
    scheme = Scheme(
        "p", PlaceRewards(8, (30,), (1,)), RoadRewards(arterial=3, local=1), TurnRewards(200, 500)
    )
    objective = objective_for(town.road_map(), (250, -500), np.inf, scheme)
    search_graph, rewards = objective.search_graph, paper_rewards(objective)
    at_junction = np.isin(
        search_graph.turns.before, np.flatnonzero(search_graph.last_road == town.directed("so")[0])
    )
    assert sorted(rewards.total[at_junction]) == [2 + 1 + 8 * 1 / 4, 5 + 3 + 8 * 3 / 4]


@pytest.mark.parametrize("seed", range(6))
def test_the_papers_walk_stops_by_correlation_and_never_enters_a_segment_again(seed):
    objective = objective_for(random_town(seed, size=8).road_map(), (430, 0), np.inf, "paper-1")
    result = learn_as_published(
        objective, objective.search_graph.depot_exits[0], PAPER_LEARNING, np.random.default_rng(seed)
    )
    episodes, r2 = zip(*result.learning.curve, strict=True)
    assert episodes == tuple(range(50, 50 * len(r2) + 1, 50))
    assert max(r2[:-1]) <= 0.95 < r2[-1]
    route = objective.search_graph.route(result.walk)
    assert len(set(route.roads)) == len(route.roads)
    assert route.closed == route.line.is_closed


@pytest.mark.parametrize(("shops", "length_m"), [(2, 5800), (9, 6100)])
def test_a_dog_leg_must_earn_clearly_more_than_its_turns_cost(shops, length_m):
    """Most of this loop is one segment, too."""
    ring = {"a": (0, 0), "p": (900, 0), "q": (1100, 0), "b": (2000, 0), "c": (2000, 900), "d": (0, 900)}
    town = Town(**ring, x=(900, -150), y=(1100, -150))
    town.street("apqbcda", one_way=True).street("pxyq", one_way=True)
    for number in range(shops):
        town.place(990 + number, -160)
    for number in range(600):
        town.place(300 + 2 * number, 910)
    scheme = Scheme("shops", PlaceRewards(1, (30,), (1,)), turns=TurnRewards(near_side_m=-1, far_side_m=-1))
    objective = objective_for(town.road_map(), (0, 400), 7000, scheme)
    graph = objective.search_graph
    assert graph.route(max(all_walks(graph), key=objective.score)).length_m == pytest.approx(6100)
    assert graph.route(improve(objective, [])).length_m == pytest.approx(length_m)


@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_with_must_visit_points_the_search_finds_the_best_that_passes_them(seed, in_order):
    objective = objective_for(random_town(seed, size=3).road_map(), (130, 0), 4400, SCHEMES[seed % 4])
    graph, rng = objective.search_graph, np.random.default_rng(seed)
    longest = max(all_walks(graph), key=len)
    nodes = list(dict.fromkeys(graph.network.arrays.head[graph.last_road[longest[1:-2]]].tolist()))
    vias = tuple(nodes[at] for at in np.sort(rng.choice(len(nodes), 3, replace=False)))
    graph = build_search_graph(
        graph.network, replace(graph.constraints, vias=vias, in_order=in_order), graph.budget
    )
    objective = replace(objective, search_graph=graph)
    walk = improve(objective, [], seed)
    assert graph.passes_vias(walk)
    best = max(map(objective.score, filter(graph.passes_vias, all_walks(graph))))
    assert objective.score(walk) == pytest.approx(best, abs=5e-3)
