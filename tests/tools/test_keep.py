import geopandas as gpd
import numpy as np
import pytest
import shapely

from cruise_planner import Cache, InputError, RoadSource, Source, plan, read_plan
from cruise_planner.cli import main
from cruise_planner.design.cost_to_go import find_costs_to_go
from cruise_planner.network.budget import Budget
from cruise_planner.routing.search_graph import RouteConstraints, build_search_graph
from cruise_planner.routing.stretches import find_in, is_legal, joined
from tests.grid_town import junction, quick_arguments, quick_request, write_town
from tests.town import at, grid, random_town

pytestmark = pytest.mark.usefixtures("brief_search")

ZIGZAG = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)]
TOWN, CACHE = quick_request(), Cache()


def drawn(*ways, locate=junction):
    return gpd.GeoDataFrame(
        geometry=[shapely.LineString([locate(*corner) for corner in way]) for way in ways], crs=4326
    )


def keeping(*ways, **changes):
    request = quick_request(roads=TOWN.roads, places=TOWN.places, keep=Source(drawn(*ways)), **changes)
    return plan(request, cache=CACHE).routes


def steps(line):
    """In eighths of a block."""
    xy = (shapely.get_coordinates(line) - junction(0, 0)) / (0.003, 0.002)
    fine = shapely.get_coordinates(shapely.segmentize(shapely.LineString(xy), 0.01))
    marks = np.round(fine * 8).astype(int)
    return tuple(map(tuple, marks[np.append(True, np.diff(marks, axis=0).any(axis=1))].tolist()))


def drives(line, way):
    driven = steps(line)
    laps = driven + driven[1:] if driven[0] == driven[-1] else driven
    return find_in(laps, steps(drawn(way).geometry[0])) is not None


@pytest.mark.parametrize("budget", [{"max_km": 3}, {"max_minutes": 14}, {"buses": 2}])
def test_every_scheme_drives_the_stretch_within_every_kind_of_budget(budget):
    routes = keeping(ZIGZAG, schemes=["express", "riders"], **{"max_km": None} | budget)
    assert [drives(line, ZIGZAG) for line in routes.geometry] == [True, True]
    assert (routes["length_m"] <= 1000 * budget.get("max_km", np.inf)).all()


@pytest.mark.parametrize("can_turn", [False, True])
@pytest.mark.parametrize(
    "way",
    [
        [(0.5, 0), (1, 0), (1, 1)],
        [(1, 1), (1, 0), (0.5, 0)],
        [(0, 1), (0, 0), (1, 0), (1, 1)],
        [(1, 1), (1, 0), (0, 0), (0, 1), (1, 1)],
    ],
    ids=["from", "to", "past", "ring"],
)
def test_a_stretch_at_the_depot_takes_no_second_lap(way, can_turn):
    (line,) = keeping(way, max_km=1, turn_at_depot=can_turn).geometry  # one block is 940 m round
    assert drives(line, way)


@pytest.mark.parametrize("in_order", [False, True])
def test_stretches_go_with_points_on_and_off_them_and_a_terminal(in_order):
    ways, vias = [ZIGZAG, [(3.5, 4), (1.5, 4)]], [(2, 0), (3, 2), (3, 3), (4, 3.5)]
    (first, second) = keeping(
        *ways,
        via=[junction(*via) for via in vias],
        via_in_order=in_order,
        end=junction(0, 3.5),
        max_km=4,
        schemes=["demand", "riders"],
    ).geometry
    for line in (first, second):
        assert all(drives(line, way) for way in ways)
        passes = [steps(line).index((8 * x, 8 * y)) for x, y in vias]
        assert passes == sorted(passes) or not in_order
        assert steps(line)[-1] == (0, 28)


@pytest.mark.parametrize("method", ["learned", "exact"])
def test_other_methods_keep_it_too(method):
    way = [(1, 1), (1, 0)]
    assert drives(keeping(way, method=method, max_km=1).geometry[0], way)


def test_each_of_several_routes_drives_it_and_the_opposites_go_the_other_way():
    way = [(1, 1), (2, 1)]
    routes = keeping(way, routes=2, both_directions=True)
    assert [drives(line, way) for line in routes.geometry[:2]] == [True, True]
    assert drives(routes.geometry[2], way[::-1])


def test_pieces_that_touch_overlap_or_repeat_are_one_stretch():
    town = grid()
    whole = tuple(town.directed((0, 0), (200, 0), (400, 0), (400, 200), (400, 400), (600, 400)))
    back = tuple(town.directed((600, 400), (400, 400)))
    pieces = [whole[4:], whole[1:4], back, whole[2:3], whole[:2], whole[:2]]
    assert set(joined(town.network(), pieces)) == {whole, back}


@pytest.mark.parametrize(
    ("ways", "changes", "cause"),
    [
        ([[(3, 2), (1, 2)]], {}, "against a one-way street.*2. Straße"),
        ([[(1, 1), (2, 1), (1, 1)]], {}, "Turns round"),
        ([ZIGZAG, [(40, 40), (41, 40)]], {}, "Line 2 cannot be kept. It follows no road"),
        ([[(3, 1), (9, 1)]], {}, "beyond the roads"),
        ([ZIGZAG], {"max_km": 2}, r"stretches to keep is 2\.8\d km.*Without them it is 0\.9\d km"),
        ([ZIGZAG], {"method": "paper"}, "cannot keep stretches"),
        ([[(x + 0.25, y), (x + 0.75, y)] for x in range(4) for y in range(4)], {}, "the limit is 12"),
    ],
)
def test_a_stretch_that_cannot_be_kept_is_refused_with_the_cause(ways, changes, cause):
    with pytest.raises(InputError, match=cause):
        keeping(*ways, **changes)


def test_a_stretch_into_a_dead_end_is_refused():
    way = [(600, 200), (900, 200)]
    roads, keep = RoadSource(grid().street(*way).layer()), Source(drawn(way, locate=at))
    with pytest.raises(InputError, match="whatever the budget") as refusal:
        plan(quick_request(roads=roads, places=[], depot=at(100, 0), keep=keep))
    assert refusal.value.setting == "keep"


def test_the_command_line_keeps_a_file_and_refuses_a_wrong_one(tmp_path):
    town, keep, output = write_town(tmp_path), tmp_path / "keep.shp", tmp_path / "plan.gpkg"
    drawn(ZIGZAG[::-1]).to_file(keep)
    assert main(quick_arguments(town.osm, output, "--keep", keep)) == 2
    drawn(ZIGZAG).to_crs(32619).to_file(keep)
    assert main(quick_arguments(town.osm, output, "--keep", keep)) == 0
    assert drives(read_plan(output).routes.geometry[0], ZIGZAG)


@pytest.mark.parametrize("seed", range(20))
def test_a_loop_through_random_stretches_is_legal_lap_after_lap(seed):
    network, rng = random_town(seed).network(), np.random.default_rng(seed)
    turns = network.turns[network.on_a_loop[network.turns.before] & network.on_a_loop[network.turns.after]]
    stretches = []
    for _ in range(3):
        walk = [rng.choice(turns.before)]
        for _ in range(rng.integers(6)):
            walk.append(rng.choice(turns.after[turns.before == walk[-1]]))
        stretches.append(tuple(network.segment_road[walk].tolist()))
    depot = int(network.arrays.tail[stretches[0][-1]])
    trip = RouteConstraints(depot, depot, kept=joined(network, stretches))
    graph = build_search_graph(network, trip, Budget.of_length(network, 1e6))
    for to_go in find_costs_to_go(graph):
        laps = 2 * tuple(graph.route(to_go.shortest_walk()).roads.tolist())
        assert is_legal(network, laps)
        assert all(find_in(laps, stretch) is not None for stretch in stretches)
