import gzip
import json
import random
import re
import sys

import pandas as pd
import pytest

from cruise_planner import limits
from cruise_planner.errors import CancelledError, InputError
from cruise_planner.progress import Progress
from cruise_planner.sources.osm import is_osm_file, read_osm
from cruise_planner.sources.osm.reader import read_elements
from tests.overpass_server import timed_out
from tests.sources.osm.builder import FORMATS, Osm, assert_same, small_town

every_format = pytest.mark.parametrize("suffix", FORMATS)


@every_format
def test_every_format_gives_the_same_map_in_any_order_under_any_name(tmp_path, suffix):
    osm = small_town()
    expected = osm.read(tmp_path)
    osm.elements.reverse()
    path = osm.write(tmp_path / f"x{suffix}").rename(tmp_path / f"亦庄 map{suffix.upper()}")
    assert is_osm_file(path)
    assert_same(read_osm(path), expected)
    assert expected.roads["name"][0] == "长安街 <b>"
    assert list(expected.places.table["name"]) == ["Bread", "Green"]
    assert "OpenStreetMap contributors" in expected.credit


@every_format
def test_an_element_repeated_without_its_tags_keeps_them(tmp_path, suffix):
    osm = small_town()
    expected = osm.read(tmp_path)
    osm.elements += [element | {"tags": {}} for element in osm.elements]
    assert_same(osm.read(tmp_path, suffix), expected)


@every_format
def test_negative_ids_are_read(tmp_path, suffix):
    osm = Osm(a=(0, 0))
    osm.ids["new"] = -5
    osm.node("new", 100, 0)
    osm.way("a new")
    osm.elements[-1]["id"] = -7
    assert osm.read(tmp_path, suffix).roads[["to_node", "source_id"]].to_numpy().tolist() == [[-5, -7]]


def test_what_an_editor_marked_as_deleted_is_left_out(tmp_path):
    osm = Osm(a=(0, 0), b=(100, 0), c=(200, 0))
    osm.way("b c", "highway=primary oneway=yes")
    osm.elements[-1]["action"] = "delete"
    osm.way("a b")
    assert osm.road_names(osm.read(tmp_path)) == ["ab", "ba"]


def test_positions_given_inside_ways_are_read(tmp_path):
    geometry = [{"lon": 6.1, "lat": 50.8}, {"lon": 6.1, "lat": 50.801}]
    way = {"type": "way", "id": 1, "nodes": [1, 2], "geometry": geometry, "tags": {"highway": "primary"}}
    (tmp_path / "a.json").write_text(json.dumps({"elements": [way]}))
    assert read_osm(tmp_path / "a.json").roads.length[0] == pytest.approx(111.2, abs=0.1)


def test_a_file_that_a_browser_unpacked_is_read_under_its_old_name(tmp_path):
    (tmp_path / "a.osm.gz").write_bytes(small_town().xml())
    assert_same(read_osm(tmp_path / "a.osm.gz"), small_town().read(tmp_path))


@every_format
@pytest.mark.parametrize("kept", [0, 0.1, 0.5, 0.9, 0.999])
def test_a_cut_off_file_is_refused(tmp_path, suffix, kept):
    path = small_town().write(tmp_path / f"town{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InputError, match=r"town.*cut off"):
        read_osm(path)


@every_format
def test_a_corrupt_file_is_refused(tmp_path, suffix):
    path = small_town().write(tmp_path / f"town{suffix}")
    content = path.read_bytes()
    path.write_bytes(content[:-40] + bytes(10) + content[-30:])
    with pytest.raises(InputError, match="damaged"):
        read_osm(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<!DOCTYPE osm [<!ENTITY a "b">]><osm>&a;</osm>', "entities"),
        (b"<gpx/>", "instead of osm"),
        (b'<osm><node id="1" lat="500" lon="6"/></osm>', "outside the range"),
        (b'<osm><node id="1" lat="50"/></osm>', "incomplete"),
        (b'{"type": "FeatureCollection", "features": []}', "no list of elements"),
        (timed_out(small_town().xml()).body, "gave up.*timed out"),
        (b'{"elements": [], "remark": "runtime error: Query ran out of memory"}', "gave up"),
        (
            b'<osm><way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way></osm>',
            "positions",
        ),
        (b'<osm><way id="1"><tag k="highway" v="footway"/></way></osm>', "no roads"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, cause):
    (tmp_path / "a.osm").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_osm(tmp_path / "a.osm")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"lost\.osm cannot be opened"):
        read_osm(tmp_path / "lost.osm")


def test_geojson_is_not_taken_for_osm(tmp_path):
    (tmp_path / "a.json").write_text('{"type": "FeatureCollection", "features": []}')
    assert not is_osm_file(tmp_path / "a.json")
    assert not is_osm_file(tmp_path / "a.gpkg")


@every_format
@pytest.mark.parametrize("limit", ["MAX_ROADS", "MAX_PLACES", "MAX_UNPACKED_BYTES", "MAX_EXTENT_KM"])
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, suffix, limit):
    monkeypatch.setattr(limits, limit, 0.5)
    with pytest.raises(InputError, match="Use an extract"):
        small_town().read(tmp_path, suffix)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    (tmp_path / "a.osm.gz").write_bytes(gzip.compress(small_town().xml() + b" " * 200_000))
    with pytest.raises(InputError, match="GB unpacked"):
        read_osm(tmp_path / "a.osm.gz")


def as_pbf(osm, path, options):
    import osmium

    with osmium.SimpleWriter(osmium.io.File(str(path), f"pbf,{options}")) as writer:
        osmium.apply(osmium.io.FileBuffer(osm.xml(), "osm"), writer)
    return path


@pytest.mark.parametrize(
    "options", ["pbf_dense_nodes=false", "pbf_compression=none", "pbf_compression=lz4", "add_metadata=false"]
)
def test_every_kind_of_pbf_is_read_with_no_package(tmp_path, monkeypatch, options):
    path = as_pbf(small_town(), tmp_path / "a.osm.pbf", options)
    monkeypatch.setitem(sys.modules, "osmium", None)
    assert_same(read_osm(path), small_town().read(tmp_path))


def test_any_wrong_byte_in_an_unpacked_pbf_is_refused_or_harmless(tmp_path):
    path = as_pbf(small_town(), tmp_path / "a.osm.pbf", "pbf_compression=none")
    content, rng, causes = path.read_bytes(), random.Random(0), []
    for _ in range(150):
        at = rng.randrange(20, len(content))
        path.write_bytes(content[:at] + rng.randbytes(1) + content[at + 1 :])
        try:
            read_elements(path, Progress())
        except InputError as error:
            causes.append(str(error).rpartition(" (")[2])
    assert len(causes) > 20
    assert not re.search(r"index|array|[\x00-\x1f]", " ".join(causes))


@every_format
def test_reading_can_be_cancelled_part_way(tmp_path, suffix):
    class Watcher:
        fraction = 0

        def show(self, fraction, stage):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0

    with pytest.raises(CancelledError):
        read_osm(small_town().write(tmp_path / f"a{suffix}"), Progress(Watcher()))


def test_a_real_city_reads_the_same_as_pbf_and_xml(shared, tmp_path):
    import osmium

    path = shared / "cities" / "helsinki.osm.pbf"
    with osmium.SimpleWriter(str(tmp_path / "a.osm")) as writer:
        osmium.apply(str(path), writer)
    road_map = read_osm(path)
    assert_same(read_osm(tmp_path / "a.osm"), road_map)
    assert "Roads cut where the file lacks their nodes: 65." in road_map.notes


@pytest.mark.parametrize("city", ["aachen", "yizhuang"])
def test_a_real_city_has_its_places_and_connected_restrictions(shared, city):
    road_map = read_osm(shared / "cities" / f"{city}.osm.pbf")
    listed = pd.read_csv(shared / "cities" / f"{city}.pois.csv")
    assert len(road_map.places.table) == pytest.approx(len(listed), rel=0.01)
    tails = road_map.roads[["from_node", "to_node"]].to_numpy().ravel()
    assert len(road_map.restrictions) > 20
    for restriction in road_map.restrictions:
        assert {tails[road] for road in restriction.exits} <= {tails[restriction.approach[-1] ^ 1]}
