import datetime

import geopandas as gpd
import numpy as np
import pytest
import shapely

from cruise_planner.errors import InputError
from cruise_planner.sources.bookings import read_bookings
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.model import RoadMap, road_table
from cruise_planner.sources.options import NO_FIELD, BookingSource
from cruise_planner.sources.tables.times import parse_moment, parse_window


def town(lon=6.0, lat=50.0):
    return RoadMap(
        Frame.centred_on(lon, lat), road_table([shapely.LineString([(0, 0), (900, 900)])], [1], [2])
    )


@pytest.fixture
def read(tmp_path):
    def read(text, road_map=None, **options):
        (tmp_path / "bookings.csv").write_text(text, encoding="utf-8")
        return read_bookings(BookingSource(tmp_path / "bookings.csv", **options), road_map or town())

    return read


@pytest.mark.parametrize(
    "text",
    [
        *(
            "19:30",
            "19:30:00",
            "19.30",
            "19,30",
            "19h30",
            "1930",
            "7:30 PM",
            "7.30p.m.",
            "19:30 Uhr",
            "0.8125",
            "46095.8125",
        ),
        *(
            "１９：３０",
            "19点30分",
            "晚上7:30",
            "2026-03-01T19:30:00+01:00",
            "3/1/2026 7:30 pm",
            "01.03.2026 19:30",
        ),
        *("1899/12/30 19:30:00", "1 Mar 2026 19:30", "March 1, 2026 7:30 PM", "2026年3月1日 19:30", "'19:30"),
    ],
)
def test_half_past_seven_in_the_evening_is_read_however_it_is_typed(text):
    assert parse_moment(text).seconds == 19.5 * 3600


@pytest.mark.parametrize(
    ("text", "hours"), [("730", 7.5), ("7", 7), ("12", 12), ("12 am", 0), ("12:30pm", 12.5), ("25:30", 25.5)]
)
def test_short_and_midnight_times_are_read(text, hours):
    assert parse_moment(text).seconds == hours * 3600


@pytest.mark.parametrize(
    "text", ["7.5", "7:75", "0.25", "31:00", "soon", "2026-03-01", "15:00 am", "12.03.26"]
)
def test_what_is_no_clear_time_is_not_guessed(text):
    assert parse_moment(text) is None


@pytest.mark.parametrize("text", ["14:00-15:00", "14:00 – 15:00", "2-3 pm", "2pm to 3pm", "下午2点至3点"])
def test_a_range_in_one_cell_is_a_window(text):
    assert [moment.seconds / 3600 for moment in parse_window(text)] == [14, 15]


def test_a_table_as_a_spreadsheet_saves_it_is_read(read):
    rows = (
        "Monday\n\nName;Longitude;Latitude;Pax;From;To\nA;6,001;50,001;2;7.30;7.45\nB;6,002;50,002;3;;8:00\n"
    )
    bookings = read(rows + "Total;;;5;;\n")
    assert (bookings.names.tolist(), bookings.rows.tolist()) == (["A", "B"], ["line 4", "line 5"])
    assert bookings.passengers.tolist() == [2, 3]
    assert (bookings.earliest_s.tolist(), bookings.latest_s.tolist()) == ([27000, -np.inf], [27900, 28800])


@pytest.mark.parametrize(
    ("ending", "names"),
    [
        ("C,,,2\n", "ABC"),
        ("3,,,2\n", "AB3"),
        (",,,2\n", "AB"),
        ("合计,,,2\nPrinted on Monday,,,\n", "AB"),
        ("Subtotal,,,2\nC,6.003,50.001,4\nSubtotal,,,4\nTotal passengers,,,6\n", "ABC"),
    ],
)
def test_a_row_is_no_sum_just_because_it_adds_up(read, ending, names):
    bookings = read("name,lon,lat,passengers\nA,6.001,50.001,1\nB,6.002,50.002,1\n" + ending)
    assert bookings.names.tolist() == list(names)


def test_a_last_row_that_may_be_either_is_refused(read):
    with pytest.raises(InputError, match="line 4: this row may be the sum"):
        read("lon,lat,passengers\n6.001,50.001,1\n6.002,50.002,1\n,,2\n")


def test_times_under_an_unknown_name_are_pointed_out_and_can_be_chosen(read):
    text = "lon,lat,passengers,deadline\n6.001,50.001,1,8:00\n"
    assert '"deadline" holds times but was not used' in read(text).notes[0]
    assert read(text, latest_field="deadline").latest_s.tolist() == [28800]


def test_from_and_to_may_name_places(read):
    assert read("lon,lat,passengers,from,to\n6.001,50.001,1,Home,Work\n").latest_s.tolist() == [np.inf]


@pytest.mark.parametrize(("cell", "window"), [("7:30", [27000, 27600]), ("23:50-0:10", [85800, 87000])])
def test_a_lone_time_allows_ten_minutes_and_a_window_may_span_midnight(read, cell, window):
    bookings = read(f"lon,lat,passengers,time\n6.001,50.001,1,{cell}\n")
    assert [*bookings.earliest_s, *bookings.latest_s] == window


def test_a_layer_in_another_crs_with_time_fields_is_read():
    fields = {"riders": [4], "latest": [datetime.datetime(2026, 3, 1, 8)], "earliest": [datetime.time(7)]}
    layer = gpd.GeoDataFrame(fields, geometry=[shapely.MultiPoint([(6, 50)])], crs=4326).to_crs(3857)
    bookings = read_bookings(BookingSource(layer), town())
    assert bookings.points[0].distance(shapely.Point(0, 0)) < 0.1
    assert [*bookings.passengers, *bookings.earliest_s, *bookings.latest_s] == [4, 25200, 28800]


def test_passengers_under_an_unknown_name_are_never_taken_for_one(read):
    text = "lon,lat,heads\n6.001,50.001,4\n"
    with pytest.raises(InputError, match="Choose the passengers field from: heads"):
        read(text)
    assert read(text, passengers_field="Heads").passengers.tolist() == [4]
    assert read(text, passengers_field=NO_FIELD).passengers.tolist() == [1]
    assert read("lon,lat,name\n6.001,50.001,A\n").passengers.tolist() == [1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("6.001,50.001,,,", "line 2.*whole number"),
        ("6.001,50.001,1.5,,", "line 2.*whole number"),
        ("6.001,50.001,-1,,", "line 2.*below 0"),
        ("6.001,50.001,1,soon,", 'line 2: "soon".*not a clear time'),
        ("6.001,50.001,1,9:00,8:00", "line 2.*ends before"),
        ("6.001,50.001,1,1.3.2026 9:00,\n6.001,50.001,1,2.3.2026 9:00,", "line 2 and line 3 differ"),
        ("50.001,6.001,1,,", "swapped"),
        ("", "no booking"),
        ("6.001,50.001,1,,\n" * 1001, "limit of 1,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(f"lon,lat,passengers,earliest,latest\n{rows}\n")


def test_a_table_in_china_needs_its_datum(read):
    text, beijing = "经度,纬度,人数\n116.505,39.805,2\n", town(116.5, 39.8)
    with pytest.raises(InputError, match="Set the datum"):
        read(text, beijing)
    gps, amap = (read(text, beijing, datum=datum).points[0] for datum in ("wgs84", "gcj02"))
    assert 400 < gps.distance(amap) < 700


def ends_of(bookings):
    return shapely.get_coordinates([bookings.points[0], bookings.dropoffs[0]]).round().tolist()


ENDS = [[72, 111], [358, 445]]  # of 6.001, 50.001 and 6.005, 50.004


@pytest.mark.parametrize(
    "header",
    [
        "lon,lat,dropoff_lon,dropoff_lat",
        "Pick-up Longitude,Pick-up Latitude,Drop-off Longitude,Drop-off Latitude",
        "from_lon,from_lat,to_lon,to_lat",
        "originLng,originLat,destLng,destLat",
        "X,Y,x_dest,y_dest",
        "lon1,lat1,lon2,lat2",
        "上车经度,上车纬度,下车经度,下车纬度",
    ],
)
def test_drop_offs_are_read_under_their_usual_names(read, header):
    assert ends_of(read(f"{header}\n6.001,50.001,6.005,50.004\n")) == ENDS


@pytest.mark.parametrize(
    "text",
    [
        'pickup_coordinates,dropoff\n"6.001,50.001","6.005,50.004"',
        "lon,lat,destination_latlon\n6.001,50.001,50.004 6.005",
        "wkt,dropoff_wkt\nPOINT (6.001 50.001),POINT (6.005 50.004)",
        'wkt\n"LINESTRING (6.001 50.001, 6 50, 6.005 50.004)"',
    ],
)
def test_a_drop_off_may_be_in_one_cell_or_end_a_line(read, text):
    assert ends_of(read(text + "\n")) == ENDS


def test_a_layer_in_metres_has_its_drop_offs_in_degrees_or_in_its_own_crs():
    points = gpd.GeoSeries.from_xy([6.001, 6.005], [50.001, 50.004], crs=4326).to_crs(25832)
    for fields in ({"to_lon": 6.005, "to_lat": 50.004}, {"to_x": points.x[1], "to_y": points.y[1]}):
        layer = gpd.GeoDataFrame([fields], geometry=points[:1])
        assert ends_of(read_bookings(BookingSource(layer), town())) == ENDS


def test_a_blank_drop_off_is_none_and_a_broken_one_is_no_position(read):
    rows = "".join(f"6.001,50.001,{cells}\n" for cells in ("6.005,50.004", ",", "6.005,", "0,0"))
    bookings = read("lon,lat,to_lon,to_lat\n" + rows)
    assert shapely.is_missing(bookings.dropoffs).tolist() == [False, True, True, True]
    assert bookings.has_position.tolist() == [True, True, False, False]


def test_half_a_pair_of_columns_is_refused(read):
    with pytest.raises(InputError, match=r'has "Drop Lat" but not the other.*"dropoff_lon"'):
        read("lon,lat,passengers,Drop Lat\n6.001,50.001,1,50.004\n")


@pytest.mark.parametrize("column", ["destination,Clinic", "dropoff_address,1 High Street", "schoolLon,6.005"])
def test_what_may_be_a_drop_off_is_never_passed_over_in_silence(read, column):
    name, cell = column.split(",")
    assert f"Not read as drop-offs: {name}." in read(f"lon,lat,pax,{name}\n6.001,50.001,1,{cell}\n").notes[0]


def test_a_time_to_arrive_is_kept_apart_from_the_pickup_window(read):
    bookings = read("lon,lat,pickup_time,Arrive by\n6.001,50.001,7:30,8:00\n")
    assert [*bookings.latest_s, *bookings.dropoff_earliest_s, *bookings.dropoff_latest_s] == [
        27600,
        -np.inf,
        28800,
    ]
