from dataclasses import replace

import networkx as nx
import pytest

from benchmarks.paths import SEVEN_CITIES, pairs_learned
from cruise_planner.errors import InputError
from cruise_planner.learning.settings import PATH_LEARNING
from cruise_planner.routing.shortest import Learner
from cruise_planner.routing.shortest_graph import shortest_path

BOTH = pytest.mark.parametrize("learner", [None, Learner()], ids=["dijkstra", "q-learning"])


def weighted(edges, kind=nx.DiGraph):
    graph = kind()
    graph.add_weighted_edges_from(edges)
    return graph


@BOTH
def test_new_york_to_phoenix_is_3160(learner):
    path = shortest_path(weighted(SEVEN_CITIES, nx.Graph), "New York", "Phoenix", learner=learner)
    assert (path.nodes, path.length) == (["New York", "Chicago", "Dallas", "Houston", "Phoenix"], 3160)


@BOTH
def test_a_dead_end_is_no_short_cut_and_the_shorter_of_two_edges_counts(learner):
    graph = weighted([("a", "trap", 1), ("a", "b", 70), ("a", "b", 50), ("b", "c", 0)], nx.MultiDiGraph)
    path = shortest_path(graph, "a", "c", learner=learner)
    assert (path.nodes, path.length) == (["a", "b", "c"], 50)


@BOTH
def test_a_node_is_no_distance_from_itself(learner):
    assert shortest_path(weighted([("a", "b", 1)]), "a", "a", learner=learner).length == 0


@BOTH
def test_an_unreachable_node_has_no_route(learner):
    with pytest.raises(InputError, match="no route from b to a"):
        shortest_path(weighted([("a", "b", 1)]), "b", "a", learner=learner)


def test_unknown_nodes_and_negative_weights_are_refused():
    with pytest.raises(InputError, match="no node 'z'"):
        shortest_path(weighted([("a", "b", 1)]), "a", "z")
    with pytest.raises(InputError, match="weight of an edge"):
        shortest_path(weighted([("a", "b", -1)]), "a", "b")


def test_a_discount_misleads_the_learner_and_the_gap_shows_it():
    graph = weighted([("a", "c", 100), ("a", "b", 10), ("b", "c", 110)])
    path = shortest_path(graph, "a", "c", learner=Learner(replace(PATH_LEARNING, discount=0.5)))
    assert (path.length, path.gap) == (120, pytest.approx(0.2))


def test_a_table_that_has_learned_nothing_still_gives_a_real_path():
    graph = nx.grid_2d_graph(8, 8)
    path = shortest_path(
        graph, (3, 3), (7, 7), learner=Learner(replace(PATH_LEARNING, max_episodes=1, max_steps=1))
    )
    assert nx.is_simple_path(graph, path.nodes)
    assert path.gap == pytest.approx(path.length / 8 - 1)


def test_the_learner_matches_dijkstra_in_the_sample_town():
    assert pairs_learned(10) == 10
