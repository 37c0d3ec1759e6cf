import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from cruise_planner.errors import InputError
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.options import Source, StationSource
from cruise_planner.sources.stations import read_route, read_station_table, read_stations
from cruise_planner.sources.tables.datum import from_wgs84

EAST = shapely.LineString([(6.0, 50.0), (6.1, 50.0)])
NORTH = shapely.LineString([(6.1, 50.0), (6.1, 50.1)])


def route_of(*lines):
    return read_route(Source(gpd.GeoDataFrame(geometry=list(lines), crs=4326)), None, UNWATCHED)


@pytest.fixture
def saved(tmp_path):
    def save(text, **options):
        (tmp_path / "stations.csv").write_text(text, encoding="utf-8")
        return StationSource(tmp_path / "stations.csv", **options)

    return save


@pytest.fixture
def plan_file(tmp_path):
    routes = gpd.GeoDataFrame({"route_id": [4, 7], "scheme": ["a", "b"]}, geometry=[EAST, NORTH], crs=4326)
    for layer in ("learned_routes", "routes"):
        routes.assign(scheme=routes["scheme"] + layer).to_file(tmp_path / "plan.gpkg", layer=layer)
    return Source(tmp_path / "plan.gpkg")


def test_a_plan_gives_the_route_with_that_id(plan_file):
    route = read_route(plan_file, 7, UNWATCHED)
    assert (route.route_id, route.scheme, route.line.length) == (7, "broutes", pytest.approx(11_123, abs=2))


@pytest.mark.parametrize("route_id", [None, 1])
def test_a_missing_route_id_lists_the_routes(plan_file, route_id):
    with pytest.raises(InputError, match="holds these routes: 4, 7"):
        read_route(plan_file, route_id, UNWATCHED)


@pytest.mark.parametrize("parts", [(EAST, NORTH), (NORTH, EAST)])
def test_the_parts_of_a_route_are_joined_in_driving_order(parts):
    route = route_of(shapely.MultiLineString(parts))
    assert route.frame.restore(route.line).equals_exact(shapely.line_merge(EAST | NORTH), 1e-6)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        (shapely.MultiLineString([EAST, [(6, 50.1), (6, 50.2)]]), "in pieces"),
        (shapely.Point(6, 50), "no line"),
    ],
)
def test_a_route_that_cannot_be_driven_is_refused(shape, message):
    with pytest.raises(InputError, match=message):
        route_of(shape)


@pytest.mark.parametrize(
    "text",
    [
        "name,lon,lat,price\nA,6.05,50.0001,1.659\nB,6.07,50,1.7\n",
        "Diesel in May\n\nStation;Longitude;Latitude;Price (EUR/l)\nA;6,05;50,0001;1,659\n\nB;6,07;50;1,7\n",
        "name;lon;lat;Preis\nA;6,05;50,0001;1,659 €\nB;6,07;50;1,70 €\n",
        "名称,经度,纬度,油价\nA,6.05,50.0001,￥1.659\nB,6.07,50,¥1.7\n",
    ],
)
def test_stations_are_read_as_people_save_them(saved, text):
    route = route_of(EAST)
    stations = read_stations(saved(text), route, 10, UNWATCHED)
    assert (list(stations.names), list(stations.prices)) == (["A", "B"], [1.659, 1.7])
    assert route.frame.location(stations.points[0]) == pytest.approx((6.05, 50.0001), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lon,lat,diesel\n6.05,50,1.5\n", 'no field "price". Choose one of: diesel'),
        ("lon,lat,price\n6.05,50,cheap\n", 'line 2: "cheap"'),
        ("lon,lat,price\n6.05,50,-1\n", "below 0"),
        ("lon,lat,price\n6.05,50,€1.5\n6.06,50,£1.4\n", "several units"),
        ("lon,lat,price\n50,6.05,1.5\n", "swapped"),
        ("lon,lat,price\n", "No station with a position"),
        ("lon,lat,price\n" + "6.05,50,1\n" * 11, "limit of 10 rows"),
    ],
)
def test_faulty_stations_are_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_stations(saved(text), route_of(EAST), 10, UNWATCHED)


def test_the_price_field_can_be_named(saved):
    source = saved("lon,lat,price,Diesel\n6.05,50,9,1.5\n", price_field="diesel")
    assert list(read_stations(source, route_of(EAST), 10, UNWATCHED).prices) == [1.5]


def test_a_table_in_china_needs_its_datum(saved):
    route = route_of(shapely.LineString([(116.5, 39.8), (116.6, 39.8)]))
    text = "lon,lat,price\n{:.7f},{:.7f},7.5\n".format(*from_wgs84(116.55, 39.8, "gcj02"))
    with pytest.raises(InputError, match="Set the datum"):
        read_stations(saved(text), route, 10, UNWATCHED)
    point = read_stations(saved(text, datum="gcj02"), route, 10, UNWATCHED).points[0]
    assert route.frame.location(point) == pytest.approx((116.55, 39.8), abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "use,price\n40.5,1.659\n35,1.7\n",
        "My trip\nStation;Use (l);Price (€/l)\nA;40,5;1,659\n;;\nB;35;1,7\nTotal;75,5;\n",
    ],
)
def test_a_table_of_uses_is_read_as_people_save_it(saved, text):
    table = read_station_table(saved(text), 10, UNWATCHED)
    assert (list(table.legs), list(table.prices)) == ([40.5, 35], [1.659, 1.7])


def test_a_station_called_total_is_no_sum(saved):
    table = read_station_table(saved("name,use,price\nA,20,2\nB,20,3\nTotal,40,1.5\n"), 10, UNWATCHED)
    assert list(table.names) == ["A", "B", "Total"]


def test_an_unlabelled_sum_under_named_stations_is_no_leg(saved):
    table = read_station_table(saved("name,use,price\nA,20,2\nB,30,3\n,50,\n"), 10, UNWATCHED)
    assert list(table.legs) == [20, 30]


def test_a_table_of_uses_may_be_a_data_frame():
    table = read_station_table(
        StationSource(pd.DataFrame({"use": [4, None], "price": [None, 2]})), 10, UNWATCHED
    )
    np.testing.assert_equal((table.legs, table.prices), ([4, 0], [np.nan, 2]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("use,price\n,2\n30,1\n", "line 2: .* only the last may be empty"),
        ("use;price\n30;1.659\n", "may mean 1.659 or 1659"),
        ("use,price\n", "no row with a use"),
        ("lon,lat,price\n6,50,1\n", "give a route"),
    ],
)
def test_a_faulty_table_of_uses_is_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_station_table(saved(text), 10, UNWATCHED)
