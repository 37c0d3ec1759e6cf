import networkx as nx
import numpy as np
import pytest
import shapely

from cruise_planner.sources.model import RoadClass
from cruise_planner.sources.options import SAMPLE_DEPOT
from cruise_planner.sources.sample_town import sample_town
from cruise_planner.transit.demand.categories import KEY_PLACES, default_weights


@pytest.fixture(scope="module")
def towns():
    return [sample_town(seed) for seed in range(3)]


@pytest.fixture(params=range(3))
def town(request, towns):
    return towns[request.param]


def directed_roads(town):
    """Directed road -> (start node, end node, heading on leaving, heading on arriving)."""
    found = {}
    for row, road in enumerate(town.roads.itertuples()):
        line = road.geometry
        a, b, c, d = (complex(*line.interpolate(m).coords[0]) for m in (0, 15, -15, line.length))
        if road.forward:
            found[2 * row] = (road.from_node, road.to_node, b - a, d - c)
        if road.backward:
            found[2 * row + 1] = (road.to_node, road.from_node, c - d, a - b)
    return found


def test_it_has_the_size_of_the_published_network(town):
    ends = np.concatenate([town.roads.from_node, town.roads.to_node])
    west, south, east, north = town.roads.total_bounds
    assert (len(town.roads), len(set(ends)), len(town.places.table)) == (531, 317, 10_000)
    assert np.bincount(ends).min() >= 3
    assert (east - west, north - south) == pytest.approx((11_000, 7_000), rel=0.02)


def test_every_road_lies_on_a_legal_loop(town):
    roads = directed_roads(town)
    banned = {(ban.approach[0], onto) for ban in town.restrictions for onto in ban.exits}
    turns = nx.DiGraph(
        (a, b)
        for a, (_, end, _, arriving) in roads.items()
        for b, (start, _, leaving, _) in roads.items()
        if start == end and abs(np.angle(leaving / arriving, deg=True)) <= 135 and (a, b) not in banned
    )
    on_loop = max(nx.strongly_connected_components(turns), key=len)
    assert {road // 2 for road in on_loop} == set(range(531))


def test_the_banned_turns_are_left_turns(town):
    roads = directed_roads(town)
    assert len(town.restrictions) >= 3
    for ban in town.restrictions:
        before, after = roads[ban.approach[0]], roads[min(ban.exits)]
        assert before[1] == after[0]
        assert 45 < np.angle(after[2] / before[3], deg=True) < 135


def test_roads_at_one_junction_end_on_one_spot(town):
    lines = town.roads.geometry.to_numpy()
    spots = np.concatenate([shapely.get_point(lines, 0), shapely.get_point(lines, -1)])
    assert len(set(spots)) == 317


def test_only_the_expressway_crosses_a_road_without_a_junction(town):
    streets = town.roads[town.roads.road_class != RoadClass.EXPRESSWAY]
    assert streets.sindex.query(streets.geometry, predicate="crosses").size == 0


def test_roundabouts_run_anticlockwise(town):
    rings = shapely.line_merge(shapely.union_all(town.roads[town.roads.roundabout].geometry), directed=True)
    assert [shapely.is_ccw(ring) for ring in rings.geoms] == [True] * 3


def test_the_river_has_five_bridges_and_nothing_stands_in_it(town):
    water = town.scenery.geometry[0]
    assert town.roads.intersects(water).sum() == 5
    assert not town.places.table.within(water).any()
    assert not town.stops.within(water).any()


def test_the_depot_is_on_market_street(town):
    distances_m = town.roads.distance(town.frame.point(SAMPLE_DEPOT))
    assert distances_m.min() < 10
    assert town.roads.name[distances_m.idxmin()] == "Market Street"


def test_its_places_have_weighted_categories_and_include_key_places(town):
    categories = set(town.places.table.category)
    assert categories <= set(default_weights())
    assert all(categories & key for key in KEY_PLACES.values())


def test_the_seed_decides_the_town(towns):
    first, again, other = towns[1], sample_town(1), towns[2]
    assert first.roads.equals(again.roads)
    assert first.places.table.equals(again.places.table)
    assert not first.roads.equals(other.roads)
