import pytest

from tests.sources.osm.builder import Osm


def block():
    """A street, and the corners of a square of 100 m."""
    osm = Osm(a=(0, -20), b=(100, -20), p=(0, 0), q=(100, 0), r=(100, 100), s=(0, 100))
    osm.way("a b")
    return osm


def test_destinations_get_their_category_and_street_furniture_is_left_out(tmp_path):
    osm = block()
    kept = ["shop=bakery", "office=lawyer", "amenity=hospital", "railway=station", "amenity=bench shop=kiosk"]
    for number, tags in enumerate([*kept, "amenity=bench", "amenity=parking", "shop=vacant"]):
        osm.node(str(number), number, 0, tags)
    assert list(osm.read(tmp_path).places.table["category"]) == [
        "shop",
        "office",
        "hospital",
        "station",
        "shop",
    ]


@pytest.mark.parametrize(
    ("x", "tags", "count"),
    [
        (50, "amenity=school name=elm", 1),
        (100, "amenity=school name=Elm", 1),
        (150, "amenity=school name=Elm", 2),
        (50, "amenity=school name=Oak", 2),
        (50, "amenity=library name=Elm", 2),
    ],
)
def test_a_node_inside_an_area_of_its_kind_and_name_is_the_same_place(tmp_path, x, tags, count):
    osm = block()
    osm.way("p q r s p", "amenity=school name=Elm")
    osm.node("inside", x, 50, tags)
    places = osm.read(tmp_path).places.table
    assert len(places) == count
    assert places.area.max() == pytest.approx(10_000, rel=0.001)


def test_a_multipolygon_is_one_place_with_its_hole(tmp_path):
    osm = block()
    for name, xy in {"x": (10, 10), "y": (30, 10), "z": (10, 30)}.items():
        osm.node(name, *xy)
    members = [
        ("outer", osm.way("p q r", "")),
        ("inner", osm.way("x y z x", "")),
        ("outer", osm.way("p s r", "")),
    ]
    osm.relation("type=multipolygon leisure=park", *members)
    assert list(osm.read(tmp_path).places.table.area) == pytest.approx([9800], rel=0.001)


def test_a_relation_and_its_outline_with_the_same_tags_are_one_place(tmp_path):
    osm = block()
    osm.relation("type=multipolygon leisure=park", ("outer", osm.way("p q r s p", "leisure=park")))
    assert len(osm.read(tmp_path).places.table) == 1


def test_a_clipped_area_keeps_its_known_corners_and_a_lost_one_is_counted(tmp_path):
    osm = block()
    osm.way("p q lost s p", "leisure=park")
    osm.relation("type=multipolygon amenity=school", ("outer", 99))
    places = osm.read(tmp_path).places
    assert [len(place.geoms) for place in places.table.geometry] == [3]
    assert places.notes == ("Places skipped for lack of a position: 1.",)


def test_a_stop_mapped_three_ways_is_one_stop(tmp_path):
    osm = block()
    osm.node("pole", 10, -15, "highway=bus_stop name=Market")
    osm.node("opposite", 10, -25, "public_transport=platform bus=yes name=Market")
    osm.node("halt", 10, -20, "public_transport=stop_position bus=yes name=Twice")
    osm.way("p q", "public_transport=platform bus=yes name=Thrice")
    osm.node("alone", 500, -20, "public_transport=stop_position bus=yes name=Mill")
    osm.node("tram", 900, -20, "public_transport=platform tram=yes name=Tram")
    assert list(osm.read(tmp_path).stops["name"]) == ["Market", "Market", "Mill"]
