"""Walks from junction to junction are those that a search over every node finds."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
import shapely

from cruise_planner.network.walking import WalkingNetwork
from cruise_planner.sources.model import Walkways


def winding_paths(rng):
    """Between a few junctions, some twice or back to the same one, and a ring that joins nothing."""
    xy, ends = list(rng.uniform(0, 600, (6, 2))), []
    for start, end in [
        *nx.utils.pairwise(range(6)),
        (0, 1),
        (2, 2),
        *rng.integers(0, 6, (4, 2)),
        (None, None),
    ]:
        if start is None:
            start = end = len(xy)
            xy.append(np.array([900.0, 900.0]))
        bends = np.linspace(xy[start], xy[end], rng.integers(5, 12))[1:-1]
        ends += nx.utils.pairwise([start, *range(len(xy), len(xy) + len(bends)), end])
        xy += list(bends + rng.uniform(-80, 80, bends.shape))
    return Walkways(np.array(xy), np.array(ends))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("limit_m", [250, 5000])
def test_walks_between_any_spots_are_the_shortest(seed, limit_m):
    rng = np.random.default_rng(seed)
    ways = winding_paths(rng)
    graph, spots = nx.Graph(), {}
    for at, (start, end) in enumerate(ways.ends):
        spots["spot", at] = ways.xy[start] + rng.uniform(0.1, 0.9) * (ways.xy[end] - ways.xy[start])
        for node in (start, end):
            graph.add_edge(("spot", at), int(node), weight=np.hypot(*(spots["spot", at] - ways.xy[node])))
    expected = nx.floyd_warshall_numpy(graph, [*spots, *range(len(ways.xy))])[: len(spots), : len(spots)]

    walking = WalkingNetwork(SimpleNamespace(walkways=ways))
    doors = walking.doors(np.array(list(spots.values())))
    found = walking.walks_m(doors, doors, limit_m).toarray()
    assert np.array_equal(found > 0, expected <= limit_m)
    assert found == pytest.approx(np.where(expected <= limit_m, expected, 0), abs=1e-3)


def test_a_door_joins_the_nearest_way_from_near_and_far():
    rng = np.random.default_rng(0)
    ways = winding_paths(rng)
    xy = np.vstack([rng.uniform(0, 900, (300, 2)), rng.uniform(-50_000, 50_000, (20, 2))])
    doors = WalkingNetwork(SimpleNamespace(walkways=ways)).doors(xy)
    assert doors.access_m == pytest.approx(
        shapely.distance(shapely.multilinestrings(ways.xy[ways.ends]), shapely.points(xy))
    )
