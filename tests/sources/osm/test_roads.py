import pytest

from cruise_planner.sources.model import Access, ProblemKind
from tests.sources.osm.builder import Osm


def street():
    return Osm(a=(0, 0), b=(100, 0), c=(200, 0), d=(300, 0), e=(400, 0), n=(200, 100))


def roads(osm, folder):
    return osm.road_names(osm.read(folder))[::2]


def test_ways_are_cut_where_roads_meet_and_keep_every_vertex(tmp_path):
    osm = street()
    osm.way("a b c d e")
    osm.way("c n")
    osm.way("b n", "highway=footway")
    road_map = osm.read(tmp_path)
    assert osm.road_names(road_map)[::2] == ["ac", "ce", "cn"]
    assert [len(line.coords) for line in road_map.roads.geometry] == [3, 3, 2]
    assert list(road_map.roads.length) == pytest.approx([200, 200, 100], abs=0.05)


def test_ways_join_by_node_id_and_not_by_position(tmp_path):
    osm = street()
    osm.node("twin", 200, 0)
    osm.way("a c e")
    osm.way("twin n")
    assert roads(osm, tmp_path) == ["ae", "twinn"]


@pytest.mark.parametrize(
    ("tags", "column", "value"),
    [
        ("barrier=bollard", "access", Access.CLOSED),
        ("barrier=gate", "access", Access.YARD),
        ("barrier=height_restrictor maxheight=2.1", "max_height_m", 2.1),
        ("maxweight=3.5", "max_weight_t", 3.5),
        *(
            (f"highway={k}", "turning_place", True)
            for k in ("turning_circle", "turning_loop", "mini_roundabout")
        ),
    ],
)
def test_a_node_with_a_rule_ends_roads_and_is_listed(tmp_path, tags, column, value):
    osm = street()
    osm.way("a b c")
    osm.tag("b", tags)
    osm.tag("n", tags)
    road_map = osm.read(tmp_path)
    assert osm.road_names(road_map)[::2] == ["ab", "bc"]
    assert road_map.nodes[column].to_dict() == {osm.ids["b"]: value}


def test_a_gap_in_a_clipped_way_is_never_bridged(tmp_path):
    osm = street()
    osm.way("a b lost c gone d e")
    assert roads(osm, tmp_path) == ["ab", "de"]
    assert osm.read(tmp_path).notes == ("Roads cut where the file lacks their nodes: 1.",)


def test_a_road_of_no_length_keeps_two_nodes_connected(tmp_path):
    osm = street()
    osm.node("B", 100, 0)
    for nodes in ("a b", "b B", "B c"):
        osm.way(nodes)
    assert roads(osm, tmp_path) == ["ab", "bB", "Bc"]


def test_repeated_nodes_and_ways_of_one_node_make_no_road(tmp_path):
    osm = street()
    for nodes in ("a a b b c", "b", "d d", ""):
        osm.way(nodes)
    assert roads(osm, tmp_path) == ["ac"]


def test_a_ring_becomes_two_roads(tmp_path):
    osm = street()
    osm.way("b c d n b", "highway=primary junction=roundabout")
    road_map = osm.read(tmp_path)
    assert osm.road_names(road_map)[::2] == ["bd", "db"]
    assert road_map.roads["roundabout"].all()


def test_bus_lines_mark_their_roads_but_not_their_platforms(tmp_path):
    osm = street()
    ways = [osm.way(nodes) for nodes in ("a b", "b c", "c d", "d e")]
    osm.relation("type=route route=bus", ("", ways[0]), ("platform", ways[2]))
    osm.relation("type=route route=trolleybus", ("forward", ways[1]))
    osm.relation("type=route route=bicycle", ("", ways[3]))
    assert list(osm.read(tmp_path).roads["on_bus_line"]) == [True, True, False, False]


def test_unknown_values_are_counted_and_located(tmp_path):
    osm = street()
    osm.way("a b c", "highway=primary oneway=perhaps")
    osm.tag("c", "barrier=gate access=ask")
    road_map = osm.read(tmp_path)
    assert "2 (such as oneway=perhaps, access=ask)" in road_map.notes[0]
    assert {problem.kind for problem in road_map.problems} == {ProblemKind.UNKNOWN_CODE}
    assert [problem.point.x for problem in road_map.problems] == pytest.approx([100, 200], abs=0.05)


def test_a_road_across_the_date_line_has_its_true_length(tmp_path):
    osm = Osm(origin=(179.999, -16.8), a=(0, 0), b=(500, 0))
    osm.way("a b")
    assert osm.read(tmp_path).roads.length[0] == pytest.approx(500, abs=0.05)
