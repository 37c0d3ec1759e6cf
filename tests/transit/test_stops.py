from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from scipy.sparse import csr_array

from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.progress import UNWATCHED
from cruise_planner.transit.stops.spacing import Choice, choose_stops
from tests.sources.osm.builder import Osm
from tests.transit.served_builder import ring, served_plan, street


def stops_of(*arguments, **settings):
    return served_plan(*arguments, **settings).layers["stops"]


def test_a_bare_street_gets_even_stops_from_terminal_to_terminal(tmp_path):
    stops = stops_of(street(), tmp_path, "a b")
    assert stops["along_m"].tolist() == pytest.approx([0, 400, 800, 1200], abs=1)
    assert stops["dwell_s"].tolist() == [0, 20, 20, 0]
    drive_min = 0.4 / 17 * 60
    expected = [0, drive_min, 2 * drive_min + 1 / 3, 3 * drive_min + 2 / 3]
    assert stops["time_min"].tolist() == pytest.approx(expected, abs=0.01)


def test_a_stop_moves_to_where_it_reaches_the_most(tmp_path):
    osm = street()
    for number in range(5):
        osm.node(f"shop{number}", 525, 80 + number, "shop=bakery")
    plan = served_plan(osm, tmp_path, "a b", walk_m=100)
    assert plan.routes["pois_walk"][0] == 5
    assert plan.layers["stops"]["along_m"][1] == pytest.approx(525, abs=15)


@pytest.mark.parametrize("seed", range(5))
def test_the_choice_of_stops_matches_a_search_of_every_choice(seed):
    rng, position = np.random.default_rng(seed), np.linspace(0, 4, 17)
    worth = rng.random(30) / 4 * (np.abs(position[:, None] - rng.uniform(0, 4, 30)) < 0.4)
    choice = Choice(csr_array(worth), 0.4 * (rng.random(17) < 0.2), position, position)

    def total(stops):
        return worth[list(stops)].max(axis=0).sum() + sum(choice.bonus(*pair) for pair in pairwise(stops))

    best = max(total((0, *some, 16)) for count in range(4) for some in combinations(range(1, 16), count))
    assert total(choose_stops(choice, 3, UNWATCHED)) == pytest.approx(best)


@pytest.mark.parametrize(("side", "name", "sign"), [("right", "South", -1), ("left", "North", 1)])
def test_stops_stand_on_the_kerb_side_and_reuse_only_those_there(tmp_path, side, name, sign):
    osm = street()
    osm.node("south", 470, -6, "highway=bus_stop name=South")
    osm.node("north", 340, 6, "highway=bus_stop name=North")
    stops = stops_of(osm, tmp_path, "a b", side=side)
    assert stops.loc[stops["existing"], "name"].tolist() == [name]
    assert (sign * (stops.geometry.y - osm.origin[1]) > 2e-5).all()


def test_a_stop_on_the_next_street_is_not_borrowed(tmp_path):
    osm = street()
    osm.node("c", 0, -25)
    osm.node("d", 1200, -25)
    osm.way("c d")
    osm.node("stop", 400, -20, "highway=bus_stop name=Other")
    assert not stops_of(osm, tmp_path, "a b")["existing"].any()


@pytest.mark.parametrize(
    "tags", ["highway=motorway", "highway=primary tunnel=yes", "highway=primary junction=roundabout"]
)
def test_no_stop_lies_on_a_motorway_in_a_tunnel_or_on_a_roundabout(tmp_path, tags):
    osm = ring(east=tags)
    osm.node("stop", 806, 400, "highway=bus_stop")
    along_m = stops_of(osm, tmp_path, "a b c d a")["along_m"]
    assert len(along_m) >= 6
    assert not along_m.between(801, 1599).any()


@pytest.mark.parametrize(
    ("tags", "is_fast"),
    [("oneway=yes maxspeed=80", True), ("oneway=yes maxspeed=60", False), ("maxspeed=80", False)],
)
def test_a_fast_dual_carriageway_gets_no_new_stop(tmp_path, tags, is_fast):
    along_m = stops_of(ring(east=f"highway=trunk {tags}"), tmp_path, "a b c d a")["along_m"]
    assert along_m.between(801, 1599).any() != is_fast


@pytest.mark.parametrize(("one_way", "has_stops"), [("yes", False), ("no", True)])
def test_a_one_way_slip_road_gets_no_new_stop(tmp_path, one_way, has_stops):
    along_m = stops_of(ring(east=f"highway=primary_link oneway={one_way}"), tmp_path, "a b c d a")["along_m"]
    assert along_m.between(801, 1599).any() == has_stops


def test_stops_keep_clear_of_junctions_even_at_the_depot(tmp_path):
    osm = Osm(a=(0, 0), b=(400, 0), c=(800, 0), n=(400, 99), m=(0, 99), w=(-99, 0))
    osm.way("w a b c", "highway=residential name=Long")
    osm.way("b n", "highway=residential name=Cross")
    osm.way("a m")
    osm.node("stop", 403, -4, "highway=bus_stop")
    stops = stops_of(osm, tmp_path, "a b c")
    assert stops["along_m"][0] == 20
    assert abs(stops["along_m"][1] - 400) >= 19.9
    assert stops["name"].tolist() == ["Long", "Long / Cross", "Long (2)"]


def test_a_route_with_no_possible_stop_says_so_and_can_be_stored(tmp_path):
    plan = served_plan(street(tags="highway=motorway"), tmp_path, "a b")
    write_plan(plan, tmp_path / "plan.gpkg")
    stored = read_plan(tmp_path / "plan.gpkg")
    assert stored.routes.loc[0, ["stops", "pois_walk", "vehicles"]].tolist() == [0, 0, 1]
    assert stored.layers["stops"].empty
    assert any("has no stop" in note for note in stored.notes)


def test_a_route_against_a_one_way_street_is_described_too(tmp_path):
    assert len(stops_of(street(tags="highway=residential oneway=yes"), tmp_path, "b a")) == 4


def across_the_river(bridge):
    """A shop on the far bank, 150 m from the first stop by the bridge."""
    osm = Osm(a=(0, 0), b=(300, 0), c=(0, 100), d=(300, 100))
    osm.way("a b")
    osm.way("c d")
    osm.way("a c", bridge)
    osm.node("shop", 40, 110, "shop=bakery")
    return osm


@pytest.mark.parametrize(
    ("bridge", "is_open"),
    [
        ("highway=footway", True),
        ("highway=steps", True),
        ("highway=service access=private foot=yes", True),
        ("highway=footway access=private", False),
        ("highway=cycleway foot=no", False),
        ("highway=motorway", False),
        ("highway=construction", False),
    ],
)
def test_a_walk_follows_only_walkable_ways(tmp_path, bridge, is_open):
    plan = served_plan(across_the_river(bridge), tmp_path, "a b")
    (place,) = plan.layers["route_places"].to_dict("records")
    assert (place["along_line"], place["within_walk"]) == (True, is_open)
    assert plan.routes["pois_walk"][0] == is_open
    assert not is_open or place["walk_m"] == pytest.approx(150 + plan.layers["stops"]["along_m"][0], abs=0.5)


@pytest.mark.parametrize(("bridge", "reached"), [("highway=footway", 0), ("highway=residential", 1)])
def test_with_only_road_lines_walks_follow_them_and_the_notes_say_so(tmp_path, bridge, reached):
    def roads_only(road_map):
        return replace(road_map, walkways=None)

    plan = served_plan(across_the_river(bridge), tmp_path, "a b", change_map=roads_only)
    assert plan.routes["pois_walk"][0] == reached
    assert any("Only road lines" in note for note in plan.notes)


def test_a_stray_path_beside_a_place_does_not_cut_it_off(tmp_path):
    osm = street()
    osm.node("shop", 400, 40, "shop=bakery")
    osm.node("p", 390, 42)
    osm.node("q", 410, 42)
    osm.way("p q", "highway=footway")
    assert served_plan(osm, tmp_path, "a b").routes["pois_walk"][0] == 1


def test_an_area_is_reached_at_its_edge_and_counts_once(tmp_path):
    osm = street()
    for name, xy in {"p": (-500, 50), "q": (1700, 50), "r": (1700, 2000), "s": (-500, 2000)}.items():
        osm.node(name, *xy)
    osm.way("p q r s p", "amenity=hospital")
    plan = served_plan(osm, tmp_path, "a b")
    assert plan.routes.loc[0, ["pois_walk", "hospitals_walk"]].tolist() == [1, 1]
    assert plan.layers["stops"]["pois_walk"].sum() == 1


def test_own_weights_add_up_to_people(tmp_path):
    def peopled(road_map):
        table = road_map.places.table.assign(weight=[120.0, 35.0])
        return replace(road_map, places=replace(road_map.places, table=table))

    assert served_plan(ring(), tmp_path, "a b c d a", change_map=peopled).routes["weight_walk"][0] == 155


def test_the_walkshed_holds_the_stops_and_not_the_middle_of_the_ring(tmp_path):
    osm = ring()
    layers = served_plan(osm, tmp_path, "a b c d a").layers
    walkshed = layers["walksheds"].geometry[0]
    assert layers["stops"].within(walkshed).all()
    assert not walkshed.contains(shapely.Point(osm.lonlat(400, 400)))


def test_a_hairpin_is_flagged_once_and_a_right_angle_is_not(tmp_path):
    osm = Osm(a=(0, 0), b=(500, 0), h=(500, 500), c=(300, 300))
    osm.way("a b")
    osm.way("b h c", "highway=residential name=Hill")
    (turn,) = served_plan(osm, tmp_path, "a b c").layers["sharp_turns"].to_dict("records")
    assert (turn["turn"], turn["angle_deg"], turn["to_name"]) == ("left", 135, "Hill")
    assert turn["along_m"] == pytest.approx(1000, abs=1)


@pytest.mark.parametrize("tags", ["highway=service", "highway=service foot=no"])
def test_a_short_line_on_closed_roads_has_a_stop_at_each_end(tmp_path, tags):
    assert stops_of(street(90, tags), tmp_path, "a b")["along_m"].tolist() == pytest.approx([0, 90], abs=0.1)
