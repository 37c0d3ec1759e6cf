import geopandas as gpd
import pandas as pd
import pytest
from shapely import LineString

import cruise_planner as cp
from cruise_planner.errors import InputError
from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.outputs.geopackage.record import from_record
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.options import SAMPLE_DEPOT, SAMPLE_TOWN, PlaceSource, RoadSource, Source
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.score.request import ScoreRequest
from cruise_planner.tools.score.steps import score_lines
from cruise_planner.transit.settings import ServiceSettings
from tests import grid_town
from tests.sources.feed_builder import write_feed
from tests.town import FRAME, grid

pytestmark = pytest.mark.usefixtures("brief_search")

ROADS = RoadSource(grid_town.roads(), oneway_field="dir", class_field="kind")
PLACES = [PlaceSource(grid_town.poi_layer())]
OWN_COLUMNS = "^(method|role|name|colour|learned_score|score.*|.*_missed|direction|geometry)$"


def score(lines, cache=None, **settings):
    request = ScoreRequest(**{"roads": ROADS, "places": PLACES} | settings, lines=lines)
    return score_lines(request, cache or cp.Cache(), UNWATCHED)


def drawn(**lines):
    shapes = [LineString([grid_town.junction(*corner) for corner in corners]) for corners in lines.values()]
    return Source(gpd.GeoDataFrame({"name": list(lines)}, geometry=shapes, crs=4326))


@pytest.fixture(scope="module")
def sample_cache():
    return cp.Cache()


def check_round_trip(folder, roads, cache, *, turn_at_depot=False, **trip):
    request = PlanRequest(
        roads=roads, schemes=["demand"], method="learned", turn_at_depot=turn_at_depot, **trip
    )
    plan = cp.plan(request, cache=cache)
    write_plan(plan, folder / "plan.gpkg")
    scored = score(Source(folder / "plan.gpkg"), cache, roads=roads, places=(), turn_at_depot=turn_at_depot)
    assert scored.routes["illegal_moves"].tolist() == [0]
    same = plan.routes.columns.intersection(scored.routes.columns).difference(
        plan.routes.filter(regex=OWN_COLUMNS).columns
    )
    assert {"closed", "length_m", "pois", "left_turns", "u_turns", "repeated_m", "pois_walk"} <= set(same)
    # The ends of a line are read to the centimetre, which may tip a figure that is rounded to tenths.
    assert scored.routes["minutes_saved"][0] == pytest.approx(plan.routes["minutes_saved"][0], abs=0.11)
    same = same.drop("minutes_saved")
    pd.testing.assert_frame_equal(scored.routes[same], plan.routes[same], atol=0.011, rtol=5e-6)


@pytest.mark.parametrize("trip", [{}, {"turn_at_depot": True}, {"end": (-39.99, 35.005)}])
def test_an_exported_route_scores_back_to_the_same_figures(tmp_path, sample_cache, trip):
    check_round_trip(tmp_path, RoadSource(SAMPLE_TOWN), sample_cache, depot=SAMPLE_DEPOT, max_km=5, **trip)


@pytest.mark.parametrize("city", ["aachen", "yizhuang"])
def test_a_route_through_a_real_city_scores_back_to_the_same_figures(tmp_path, shared, city):
    case = pd.read_csv(shared / "cities" / "cases.csv").query("city == @city").iloc[0]
    roads = RoadSource(shared / "cities" / f"{city}.osm.pbf")
    check_round_trip(tmp_path, roads, cp.Cache(), depot=(case.lon, case.lat), max_km=case.max_km)


def test_each_line_is_a_named_route_with_its_illegal_moves(tmp_path):
    plan = score(drawn(east=[(0, 2), (4, 2)], west=[(4, 2), (0, 2)]))
    assert plan.routes[["name", "scheme", "illegal_moves"]].to_numpy().tolist() == [
        ["east", "demand", 0],
        ["west", "demand", 1],
    ]
    assert plan.routes["learned_score"].isna().all()
    write_plan(plan, tmp_path / "score.gpkg")
    saved = read_plan(tmp_path / "score.gpkg")
    (move,) = saved.layers["illegal_moves"].itertuples()
    assert (saved.command, move.route_id, move.kind, move.street) == ("score", 2, "wrong_way", "2. Straße")
    assert move.geometry.coords[0] == pytest.approx(grid_town.junction(2, 2), abs=1e-6)


def test_a_score_does_not_depend_on_the_other_lines():
    short, long = [(0, 0), (1, 0), (1, 1)], [(0, 4), (4, 4), (4, 0)]
    alone, together = score(drawn(short=short)), score(drawn(short=short, long=long))
    assert alone.routes["score"][0] == pytest.approx(together.routes["score"][0])


def test_each_scheme_gives_a_row():
    plan = score(drawn(east=[(0, 0), (4, 0)]), schemes=["express", "demand"])
    assert plan.routes["scheme"].tolist() == ["express", "demand"]
    assert plan.routes["score"].nunique() == 2


def test_existing_service_lowers_the_score_but_not_the_count():
    line = drawn(diagonal=[(0, 0), (4, 0), (4, 4)])
    plain, discounted = (
        score(line).routes,
        score(
            line, existing_service=line, existing_discount=1.0, service=ServiceSettings(walk_m=1000)
        ).routes,
    )
    assert discounted["score_pois"][0] == 0 < plain["score_pois"][0]
    assert discounted["pois"][0] == plain["pois"][0]


def test_a_feed_is_scored_without_its_trams_and_with_its_credit(tmp_path):
    roads = RoadSource(grid().road_map().roads[["geometry"]].set_crs(FRAME.crs))
    plan = score(Source(write_feed(tmp_path / "feed.zip")), roads=roads, places=())
    assert plan.routes[["name", "length_m"]].round().to_numpy().tolist() == [
        ["5 Markt, Süd", 1000],
        ["6", 1000],
    ]
    assert "Lines skipped as they are not bus lines: 1." in plan.notes
    assert plan.credits == ("GTFS feed: Stadtbus",)
    assert from_record(plan.settings, ScoreRequest).lines.path == tmp_path / "feed.zip"


def test_a_line_off_the_roads_is_skipped_and_counted():
    plan = score(drawn(here=[(0, 0), (4, 0)], away=[(90, 0), (94, 0)]))
    assert plan.routes["name"].tolist() == ["here"]
    assert "Lines skipped as they follow none of these roads: 1." in plan.notes


def test_lines_in_another_town_are_refused():
    with pytest.raises(InputError, match="do not overlap") as refusal:
        score(drawn(away=[(90, 0), (94, 0)]))
    assert refusal.value.setting == "lines"
