"""Which lines of a feed set the pace of a designed route."""

import geopandas as gpd
import numpy as np
import pytest
import shapely

import cruise_planner as cp
from cruise_planner.sources.frame import LONLAT
from cruise_planner.transit.line import Line
from tests.sources.feed_builder import timetable, trip, write_feed
from tests.town import FRAME

LENGTH_M = 4000
MAIN, OTHER_MAIN, SIDE, OTHER_SIDE = 0, 300, 600, 900  # streets that run east, by their y
STREETS = {MAIN: "primary", OTHER_MAIN: "primary", SIDE: "residential", OTHER_SIDE: "residential"}


def roads(beyond_m=0):
    """The main road may go on out of town."""
    ways = [([(0, y), (LENGTH_M, y)], kind) for y, kind in STREETS.items()]
    ways += [([(x, y), (x, y + 300)], "residential") for x in (0, LENGTH_M) for y in (0, 300, 600)]
    ways += [([(LENGTH_M, MAIN), (LENGTH_M + beyond_m, MAIN)], "primary")] if beyond_m else []
    points, kinds = zip(*ways, strict=True)
    return cp.RoadSource(
        gpd.GeoDataFrame({"highway": kinds}, geometry=shapely.linestrings(points), crs=FRAME.crs)
    )


def bus(y, kmh, every_m=400, to_m=LENGTH_M):
    return [((x, y - 5), x * 3.6 / kmh) for x in range(0, to_m + 1, every_m)]


@pytest.fixture
def town(tmp_path):
    def town(*buses, beyond_m=0):
        stops = {f"{x}/{y}": (x, y) for calls in buses for (x, y), _ in calls}
        trips = [
            trip(", ".join(f"{x}/{y} {clock(at_s)}" for (x, y), at_s in calls), route=str(number))
            for number, calls in enumerate(buses)
        ]
        feed = cp.Source(write_feed(tmp_path / "feed.zip", timetable(trips, stops)))
        return cp.StudyArea(cp.AreaRequest(roads=roads(beyond_m), existing_service=feed))

    return town


def clock(seconds):
    minutes, seconds = divmod(round(seconds), 60)
    return f"{7 + minutes // 60}:{minutes % 60:02}:{seconds:02}"


def designed_kmh(area, y):
    ends = FRAME.restore_xy(np.array([(10.0, y), (LENGTH_M - 10, y)]), LONLAT)
    line = Line.through(area, [area.locate(tuple(end)) for end in ends], closed=False)
    return 3.6 * line.route.length_m / line.times_s(area.service)[2]


@pytest.mark.parametrize(
    ("quick", "beyond_m"),
    [
        pytest.param(bus(MAIN, 45, every_m=2000), 0, id="a coach"),
        pytest.param(bus(MAIN, 24, every_m=2000), 0, id="a limited-stop bus"),
        pytest.param(bus(MAIN, 30, to_m=12_000), 0, id="a stopping bus that leaves the map"),
        pytest.param(bus(MAIN, 30, to_m=24_000), 20_000, id="a stopping bus to another town on the map"),
    ],
)
def test_quick_lines_on_the_main_road_do_not_speed_up_a_town_route(town, quick, beyond_m):
    area = town(bus(SIDE, 16), bus(OTHER_SIDE, 16), quick, quick, quick, beyond_m=beyond_m)
    assert [designed_kmh(area, y) for y in (MAIN, SIDE)] == pytest.approx([16, 16], rel=0.03)
    assert area.today.calibration.lines["name"].tolist() == ["0 Park", "1 Park"]


def test_a_main_road_is_quicker_where_town_lines_show_it(town):
    area = town(bus(SIDE, 13), bus(OTHER_SIDE, 13), bus(MAIN, 22), bus(OTHER_MAIN, 22))
    assert [designed_kmh(area, y) for y in (MAIN, SIDE)] == pytest.approx([22, 13], rel=0.07)


def test_a_pace_that_a_line_keeps_on_every_street_is_not_put_down_to_main_roads(town):
    def round_the_end(kmh, main_m):
        """Along the main road and back along a side street, 4 km in all."""
        out = [((x, OTHER_MAIN - 5), x - LENGTH_M + main_m) for x in range(LENGTH_M - main_m, LENGTH_M, 400)]
        back = [((LENGTH_M - x, SIDE + 5), main_m + 300 + x) for x in range(100, 3701 - main_m, 400)]
        return [(xy, along_m * 3.6 / kmh) for xy, along_m in out + back]

    area = town(*[round_the_end(16, 1200)] * 3, *[round_the_end(26, 2800)] * 2)
    assert designed_kmh(area, MAIN) == pytest.approx(designed_kmh(area, SIDE), rel=0.1)


def test_a_side_street_is_never_quicker_than_a_main_road(town):
    area = town(bus(SIDE, 20), bus(MAIN, 16))
    assert 16 < designed_kmh(area, SIDE) <= designed_kmh(area, MAIN) * 1.01 < 20


def test_smaller_streets_than_any_line_drives_are_slower_as_usual(town):
    area = town(bus(MAIN, 20), bus(OTHER_MAIN, 20))
    assert designed_kmh(area, MAIN) == pytest.approx(20, rel=0.03)
    _, arterial, _, local = area.service.running_kmh
    assert local / arterial == pytest.approx(17 / 24, abs=0.01)


def test_where_every_line_leaves_the_map_those_that_stay_longest_count(town):
    area = town(bus(SIDE, 16, to_m=8000), bus(MAIN, 30, to_m=18_000))
    assert designed_kmh(area, MAIN) == pytest.approx(16, rel=0.03)


def test_stops_that_a_line_does_not_make_are_added_to_its_time(town):
    area = town(bus(MAIN, 20, every_m=LENGTH_M))
    lap_s = 3.6 * LENGTH_M / 20 + 9 * area.service.dwell_s
    assert designed_kmh(area, MAIN) == pytest.approx(3.6 * LENGTH_M / lap_s, rel=0.03)


def test_coaches_alone_leave_the_usual_speeds(town):
    area = town(bus(MAIN, 45, every_m=2000))
    assert not area.service.running_kmh
    assert any("usual speeds" in note for note in area.notes)


def test_other_lines_stand_in_for_one_that_cannot_be_followed(town):
    # Its stops are by the roads, but no bus could drive from each to the next in the time.
    zigzag = [((2000, y - 5), at * 30) for at, y in enumerate([MAIN, OTHER_MAIN, SIDE, OTHER_SIDE, SIDE])]
    area = town(zigzag, bus(SIDE, 16, to_m=8000))
    assert area.today.calibration.lines["name"].tolist() == ["1 Park"]
