import geopandas as gpd
import pytest
from shapely import LineString, MultiLineString, Point, box

from cruise_planner.errors import InputError
from cruise_planner.service.existing import covered_places
from cruise_planner.sources.model import place_table
from cruise_planner.sources.options import Source
from tests.routing.matching_towns import FRAME
from tests.sources.feed_builder import SHAPE, write_feed

# By a stop; by the line between stops; by a stop that nothing serves; an area that reaches to a stop.
PLACES = place_table([Point(0, 90), Point(250, 20), Point(0, 600), box(450, 250, 2000, 350)])


def drawn(geometry):
    return Source(gpd.GeoDataFrame(geometry=[geometry], crs=FRAME.crs))


def test_a_feed_covers_the_places_near_the_stops_that_it_serves(tmp_path):
    covered = covered_places(Source(write_feed(tmp_path / "feed.zip")), PLACES, FRAME, 100)
    assert covered.tolist() == [True, False, False, True]


def test_a_line_without_stops_covers_the_places_along_it():
    assert covered_places(drawn(LineString(SHAPE)), PLACES, FRAME, 60).tolist() == [False, True, False, True]


def test_a_gap_in_a_line_covers_nothing():
    line = MultiLineString([[(0, 0), (100, 0)], [(400, 0), (400, 600)]])
    assert covered_places(drawn(line), PLACES, FRAME, 100).tolist() == [True, False, False, True]


def test_service_in_another_town_is_refused():
    with pytest.raises(InputError, match="do not overlap"):
        covered_places(drawn(LineString([(50_000, 0), (51_000, 0)])), PLACES, FRAME, 400)
