import networkx as nx
import pyogrio
import pytest
import shapely

from cruise_planner.errors import InputError
from cruise_planner.sources.options import SAMPLE_TOWN
from tests.sources.line_builder import directions, drivable, ends_agree, read

OSM = """<osm version="0.6"><node id="1" lon="6" lat="50"/><node id="2" lon="6.01" lat="50"/>
<way id="9"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="oneway" v="yes"/></way></osm>"""
MALTA = "malta-shapefile/gis.osm_roads_free_1.shp"


def test_the_sample_town_is_a_source():
    assert len(read(SAMPLE_TOWN).places.table) == 10_000


def test_an_osm_file_is_read_by_its_tags_and_refuses_another_field(tmp_path):
    path = tmp_path / "a.osm"
    path.write_text(OSM)
    assert directions(read(path, oneway_field="oneway")) == ">"
    with pytest.raises(InputError, match='"Direction"') as caught:
        read(path, oneway_field="Direction")
    assert caught.value.setting == "oneway_field"


@pytest.mark.parametrize(
    ("name", "field", "forward", "backward", "connected"),
    [
        ("cambridge-ma/TRANS_Centerlines.geojson", "Direction", "1", "-1", 0.98),
        ("ottawacentre.gpkg", "DIRECTION", "Positive", "Negative", 0.75),  # clipped one-way streets
        (MALTA, "oneway", "F", "T", 0.85),  # the rest is Gozo
    ],
)
def test_real_layers_need_no_settings(shared, name, field, forward, backward, connected):
    table = pyogrio.read_dataframe(shared / "layers" / name)
    road_map = read(shared / "layers" / name)
    roads = road_map.roads[road_map.roads.access == 0]
    graph = drivable(road_map)
    assert max(map(len, nx.strongly_connected_components(graph))) > connected * len(graph)
    assert ends_agree(road_map)

    codes = table[field].to_numpy()[roads.source_id]
    assert (roads.forward[codes == forward]).all()
    assert (roads.backward[codes == backward]).all()
    # A one-way line is two-way only where the layer draws the opposite direction on top of it.
    lines = road_map.frame.project(table.geometry.to_numpy(), table.crs)
    lifted = roads[((codes == forward) | (codes == backward)) & roads.forward & roads.backward]
    for middle in lifted.interpolate(0.5, normalized=True):
        assert shapely.dwithin(lines, middle, 0.5).sum() > 1


def test_no_bridge_of_malta_is_cut_though_a_street_touches_one(shared):
    table = pyogrio.read_dataframe(shared / "layers" / MALTA)
    roads = read(shared / "layers" / MALTA).roads
    bridges = table[table.bridge == "T"]
    middles = {point for line in bridges.geometry for point in line.coords[1:-1]}
    streets = table[(table.bridge == "F") & (table.fclass == "residential")]
    assert any(middles.intersection(line.coords) for line in streets.geometry)
    assert roads.source_id[roads.source_id.isin(bridges.index)].is_unique
