import json
from dataclasses import replace
from threading import Event

import geopandas as gpd
import numpy as np
import pytest
import shapely

import cruise_planner as cp
from cruise_planner import Cache, load, read_plan, write_plan, write_report
from cruise_planner.design.schemes.scheme_file import load_scheme
from cruise_planner.design.search import SEARCH_PLANS
from cruise_planner.errors import CancelledError, InputError
from cruise_planner.learning.settings import LearningChanges
from cruise_planner.network.edits import Edits
from cruise_planner.outputs.geopackage.record import from_record, to_record
from cruise_planner.sources.options import PlaceSource, RoadSource, Source
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.metrics import sweep_metric
from cruise_planner.transit.settings import ServiceSettings
from tests.sources.osm.builder import Osm

pytestmark = pytest.mark.usefixtures("brief_search")

UTM = "EPSG:32632"
ORIGIN = np.array([500_000, 5_600_000])


def layer(shapes, **columns):
    return gpd.GeoDataFrame(columns, geometry=shapely.transform(shapes, lambda xy: xy + ORIGIN), crs=UTM)


def spot(x, y):
    return layer([shapely.Point(x, y)]).to_crs(4326).geometry[0].coords[0]


def in_metres(routes):
    return shapely.transform(routes.to_crs(UTM).geometry.to_numpy(), lambda xy: xy - ORIGIN)


def grid(size=5, x=0):
    ticks = [400 * i for i in range(size)]
    across = [[(x + t, y) for t in ticks] for y in ticks]
    return [shapely.LineString(xy) for xy in across + [[(x + t, y) for y in ticks] for t in ticks]]


PLACES = layer(shapely.points(np.random.default_rng(1).uniform(0, 1600, (150, 2))))
ROADS, CACHE = RoadSource(layer(grid())), Cache()


def plan(request, **options):
    """The usual town is read once."""
    return cp.plan(request, cache=CACHE if request.roads is ROADS else None, **options)


def request(lines=None, depot=(200, 0), **changes):
    settings = {"max_km": 4, "schemes": ["demand"], "effort": "quick", "places": [PlaceSource(PLACES)]}
    settings |= {"roads": RoadSource(layer(lines)) if lines else ROADS} | changes
    return PlanRequest(depot=spot(*depot), **settings)


def refusal(*arguments, **changes):
    with pytest.raises(InputError) as caught:
        plan(request(*arguments, **changes))
    return str(caught.value)


def test_a_plan_has_its_layers_and_its_steps_add_up_to_its_routes():
    made = plan(request(schemes=()))
    routes, steps = made.routes.set_index("route_id"), made.layers["route_steps"].groupby("route_id")
    assert list(routes["scheme"]) == ["express", "arterial", "demand", "riders"]
    assert {"learned_routes", "segments", "convergence", "depot", "stops"} <= made.layers.keys()
    assert list(routes["learned_score"]) == list(made.layers["learned_routes"]["score"])
    assert np.allclose(steps["length_m"].sum(), routes["length_m"], atol=0.1)
    parts = routes.filter(like="score_")
    assert np.allclose(steps["poi_reward"].sum()[:3], parts["score_pois"][:3])
    assert np.allclose(parts[:3].sum(axis=1), routes["score"][:3])
    assert parts.iloc[3].isna().all()  # the score of riders is minutes, and has no parts
    assert list(steps["turn"].agg(lambda turns: (turns == "left").sum())) == list(routes["left_turns"])
    assert list(routes["pois"]) == [PLACES.dwithin(line, 200).sum() for line in routes.geometry]


def test_segments_count_the_places_in_each_band():
    segments = plan(request()).layers["segments"]
    for band_m in (30, 100, 200):
        assert list(segments[f"pois_{band_m}m"]) == [
            PLACES.dwithin(s, band_m).sum() for s in segments.geometry
        ]


@pytest.mark.parametrize("crs", [4326, 3857, "+proj=utm +zone=32 +datum=WGS84 +units=us-ft"])
def test_any_crs_gives_the_same_route_in_that_crs(crs):
    expected = plan(request()).routes
    roads, places = RoadSource(layer(grid()).to_crs(crs)), [PlaceSource(PLACES.to_crs(3035))]
    routes = plan(request(roads=roads, places=places)).routes
    assert routes.crs == crs
    assert shapely.equals_exact(in_metres(routes), in_metres(expected), 0.02).all()
    assert routes["length_m"][0] == pytest.approx(routes.to_crs(UTM).length[0] / 0.9996, rel=1e-4)


def test_the_stored_settings_repeat_the_run(tmp_path):
    layer(grid()).to_file(tmp_path / "roads.gpkg")
    PLACES.to_file(tmp_path / "places.gpkg")
    files = {"roads": RoadSource(tmp_path / "roads.gpkg"), "places": [PlaceSource(tmp_path / "places.gpkg")]}
    first = plan(request(**files, seed=3, via=[spot(800, 600)], edits=Edits(closed=(spot(400, 200),))))
    again = plan(from_record(json.loads(json.dumps(first.settings)), PlanRequest))
    assert again.routes.equals(first.routes)


def test_a_depot_in_a_cul_de_sac_moves_to_the_nearest_loop_unless_the_bus_can_turn_there():
    lines = [*grid(), shapely.LineString([(400, 0), (400, -300)])]
    for can_turn, start in ((False, (400, 0)), (True, (400, -250))):
        made = plan(request(lines, (400, -250), turn_at_depot=can_turn))
        line = in_metres(made.routes)[0]
        assert line.coords[0] == line.coords[-1] == pytest.approx(start, abs=0.1)
        assert made.layers["depot"]["snap_m"][0] == pytest.approx(start[1] + 250, abs=0.3)


def test_every_way_out_of_a_junction_is_considered():
    for corner in ((0, 0), (1600, 0), (0, 1600), (1600, 1600)):
        places = [PlaceSource(layer([shapely.Point(np.add(corner, (800, 800)) / 2)]))]
        assert plan(request(depot=(800, 800), max_km=1.7, places=places)).routes["pois"][0] == 1


def test_a_depot_on_a_smaller_island_gets_a_loop_there():
    routes = plan(request(grid() + grid(2, x=1900), depot=(1900, 200))).routes
    assert in_metres(routes)[0].bounds[0] == pytest.approx(1900, abs=0.1)


def test_a_far_depot_is_refused_with_its_distance_and_the_limit_can_be_raised():
    assert "700 m from the nearest road" in refusal(depot=(200, -700))
    assert plan(request(depot=(200, -700), max_snap_m=800)).routes["closed"].all()


@pytest.mark.parametrize(("depot", "cause"), [(spot(200, 0)[::-1], "swapped"), (tuple(ORIGIN), "in degrees")])
def test_a_depot_in_the_wrong_form_names_the_cause(depot, cause):
    with pytest.raises(InputError, match=cause):
        plan(replace(request(), depot=depot))


def test_roads_in_the_wrong_utm_zone_name_that_cause():
    assert "another UTM zone" in refusal(roads=RoadSource(layer(grid()).set_crs(32633, allow_override=True)))


def test_a_budget_below_the_shortest_loop_gives_a_length_that_is_enough():
    assert "is 1.61 km: 0.61 km over" in refusal(max_km=1)
    assert plan(request(max_km=1.61)).routes["closed"].all()


def test_roads_with_no_loop_are_refused():
    assert "leave and come back" in refusal([shapely.LineString([(0, 0), (900, 0)])])


def test_a_plan_without_places_says_so():
    assert any("no places" in note for note in plan(request(places=())).notes)


@pytest.mark.parametrize("method", ["learned", "best"])
@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.whole_search
def test_must_visit_points_are_passed(method, in_order):
    points = [(1600, 1400), (400, 200), (1000, 1600), (1200, 200)]
    made = plan(request(via=[spot(*p) for p in points], via_in_order=in_order, max_km=13, method=method))
    passed = iter(np.round(in_metres(made.routes)[0].coords).tolist())
    if not in_order:
        passed = list(passed)
    assert all(list(point) in passed for point in points)  # an iterator is used up as it is searched
    assert made.routes["length_m"][0] <= 13_000


def test_the_point_that_breaks_the_budget_is_named():
    message = refusal(via=[spot(400, 200), spot(1600, 1400)])
    assert "6.41 km: 2.41 km over" in message
    assert "Point 2 adds the most: without it, the route is 1.61 km" in message


def test_an_area_is_avoided_and_is_named_when_it_breaks_the_budget():
    area = shapely.box(300, 100, 500, 700)
    avoid = Source(layer([area]))
    assert not in_metres(plan(request(avoid=avoid, max_km=6)).routes)[0].intersects(area)
    assert "With nothing to avoid it is 1.61 km" in refusal(avoid=avoid, max_km=2)


@pytest.mark.parametrize("method", ["learned", "best", "exact"])
def test_a_line_runs_between_its_terminals(method):
    routes = plan(request(grid(3), end=spot(800, 700), method=method, max_km=2.5)).routes
    line = in_metres(routes)[0]
    assert (*line.coords[0], *line.coords[-1]) == pytest.approx((200, 0, 800, 700), abs=0.1)
    assert not routes["closed"][0]
    assert line.length <= 2500


@pytest.mark.parametrize("speed", [None, 18.0])
@pytest.mark.whole_search
def test_a_budget_in_minutes_or_buses_is_kept(speed):
    service = ServiceSettings(commercial_speed_kmh=speed, headway_min=10)
    assert 12 < plan(request(max_km=None, max_minutes=18, service=service)).routes["run_min"][0] <= 18
    assert plan(request(max_km=None, buses=2, service=service)).routes["vehicles"][0] == 2


@pytest.mark.whole_search
def test_a_second_route_reaches_what_the_first_leaves():
    made = plan(request(routes=2, max_km=5))
    first, second = (PLACES.dwithin(line, 200) for line in made.routes.geometry)
    assert (second & ~first).sum() > (~first).sum() / 2


def test_places_that_existing_service_covers_count_for_less():
    places = [PlaceSource(layer(shapely.points([(x, 810) for x in (90, 100, 110, 1490, 1500)])))]
    settings = {"depot": (800, 790), "places": places, "max_km": 2.5}
    existing = Source(layer([shapely.LineString([(0, 0), (0, 1600)])]))
    assert in_metres(plan(request(**settings)).routes)[0].centroid.x < 800
    assert in_metres(plan(request(**settings, existing_service=existing)).routes)[0].centroid.x > 800


def test_the_opposite_direction_and_todays_line_join_the_comparison():
    today = Source(layer([shapely.LineString([(0, 0), (400, 0), (400, 400), (0, 400), (0, 0)])]))
    routes = plan(request(both_directions=True, today=today)).routes
    designed, opposite, _ = in_metres(routes)
    assert list(routes["method"]) == ["best", "opposite", "matched"]
    assert opposite.equals_exact(designed.reverse(), 0.01)
    assert (
        routes["newly_served"][0] - routes["no_longer_served"][0]
        == routes["pois_walk"][0] - routes["pois_walk"][2]
    )


@pytest.mark.whole_search
def test_a_sweep_counts_the_buses_of_both_directions_and_speaks_its_units():
    made = plan(request(sweep=[0.16], both_directions=True, service=ServiceSettings(units="imperial")))
    assert len(made.routes) == 2
    assert made.layers["sweep"]["vehicles"].item() == made.routes["vehicles"].sum()
    assert sweep_metric(made.settings, False).key == "pois_walk"
    assert sweep_metric(to_record(request(schemes=["riders"])), False).key == "minutes_saved"
    assert any("leaves out the budget 0.09942 mi" in note for note in made.notes)


def test_a_sweep_holds_the_route_of_each_budget_that_has_one():
    made = plan(request(sweep=[1, 2, 6]))
    sweep = made.layers["sweep"]
    assert list(sweep["budget"]) == [2, 4, 6]
    assert sweep["pois"].is_monotonic_increasing
    assert sweep.geometry[2].equals(plan(request(max_km=6)).routes.geometry[0])
    assert any("leaves out the budget 1" in note for note in made.notes)


def test_the_exact_method_reports_its_bound_and_refuses_a_large_area(monkeypatch):
    monkeypatch.setitem(SEARCH_PLANS, "thorough", SEARCH_PLANS["quick"])  # only the solver needs the time
    routes = plan(request(grid(3), method="exact", max_km=2.5, effort="thorough")).routes
    assert routes["score_bound"][0] == pytest.approx(routes["score"][0], abs=1e-5)
    assert "exact method takes up to" in refusal(grid(20), method="exact", max_km=40)


def test_the_papers_method_needs_no_budget_and_says_when_a_walk_does_not_close():
    plans = [plan(request(method="paper", max_km=None, schemes=(), depot=(x, 0))) for x in (200, 600, 1000)]
    assert list(plans[0].routes["scheme"]) == ["paper-1", "paper-2", "paper-3"]
    for made in plans:
        assert sum("before it got back" in note for note in made.notes) == (~made.routes["closed"]).sum()


def test_learning_that_is_cut_short_says_so():
    made = plan(request(method="learned", learning=LearningChanges(episodes_per_check=5, max_episodes=10)))
    assert list(made.layers["convergence"]["episode"]) == [5, 10]
    assert any("episode limit" in note for note in made.notes)


@pytest.mark.whole_search
def test_routes_are_shown_as_they_improve_and_progress_only_grows():
    shown, fractions = [], []

    class Watcher:
        def show(self, fraction, stage):
            fractions.append(round(fraction, 9))

        def is_cancelled(self):
            return False

    asked = request(schemes=["demand", "riders"])  # the second has the town's trips read late
    made = cp.plan(asked, watcher=Watcher(), on_routes=lambda routes: shown.append(routes["score"][0]))
    assert shown == sorted(shown)
    assert shown[-1] == made.routes["score"][0]
    assert fractions == sorted(fractions)
    assert {round(4 * fraction) for fraction in fractions} == {0, 1, 2, 3, 4}


def test_a_stopped_search_gives_the_routes_that_were_shown_as_a_whole_plan(tmp_path):
    shown, stop = [], Event()
    stop.set()
    kept = plan(request(schemes=["riders", "demand"], sweep=[2]), on_plan=shown.append, stop=stop)
    assert [list(one.routes["scheme"]) for one in shown] == [["demand"], ["riders", "demand"]]
    for layer in ("routes", "stops"):
        assert kept.layers[layer].equals(shown[-1].layers[layer])
    assert kept.layers.keys() - shown[-1].layers.keys() >= {"walksheds", "backdrop", "zones"}
    assert any("stopped early" in note for note in kept.notes)
    write_plan(kept, tmp_path / "plan.gpkg")
    write_report(read_plan(tmp_path / "plan.gpkg"), tmp_path / "report.html")
    assert "riders" in (tmp_path / "report.html").read_text("utf-8")


def test_a_preset_has_the_same_colour_whichever_schemes_run_beside_it():
    one, other = (
        plan(request(schemes=schemes, method="learned")).routes.set_index("scheme")["colour"]
        for schemes in (["demand", "reach"], ["express", "demand"])
    )
    assert one["demand"] == other["demand"]
    assert one.is_unique
    assert other.is_unique


def test_cancelling_stops_the_search():
    shown = []

    class Watcher:
        def show(self, fraction, stage):
            pass

        def is_cancelled(self):
            return bool(shown)

    with pytest.raises(CancelledError):
        plan(request(), watcher=Watcher(), on_routes=shown.append)


def test_the_cache_keeps_the_network_until_the_file_or_the_edits_change(tmp_path):
    path, cache = tmp_path / "roads.geojson", Cache()
    layer(grid()).to_file(path)
    first = load(request(roads=RoadSource(path)), cache=cache)
    assert (
        load(request(roads=RoadSource(path), depot=(0, 200), max_km=9), cache=cache).network is first.network
    )
    edited = load(request(roads=RoadSource(path), edits=Edits(closed=(spot(0, 200),))), cache=cache)
    assert edited.road_map is first.road_map
    assert not edited.road_at(spot(0, 200)).is_open
    layer(grid(3)).to_file(path)
    assert len(load(request(roads=RoadSource(path)), cache=cache).roads_layer()) == 12


def test_a_turn_picked_on_the_map_can_be_banned():
    turns = load(request()).turns_at(spot(403, 398))
    left = next(turn for turn in turns if turn.kind == "left")
    after = load(request(edits=Edits(banned_turns=(left.line,)))).turns_at(spot(403, 398))
    assert len(turns) == 12
    assert after == [turn for turn in turns if turn != left]


@pytest.mark.parametrize(
    "change",
    [
        {"max_km": 0},
        {"max_km": 201},
        {"max_km": np.nan},
        {"max_km": None},
        {"max_minutes": 30},
        {"seed": -1},
        {"method": "fast"},
        {"routes": 1.5},
        {"via": [(0, 0)] * 13},
    ],
)
def test_a_setting_out_of_range_is_refused_at_once(change):
    with pytest.raises(InputError):
        request(**change)


def test_a_learning_setting_out_of_range_is_refused_at_once():
    with pytest.raises(InputError, match="Discount must be a number from 0 to 1"):
        LearningChanges(discount=2)


def test_places_from_openstreetmap_bring_their_credit(tmp_path):
    osm = Osm(spot(800, 800), a=(0, 0), b=(100, 0))
    osm.way("a b")
    osm.node("s", 20, 20, "amenity=school")
    assert plan(request()).credits == ()
    (credit,) = plan(request(places=[PlaceSource(osm.write(tmp_path / "places.osm"))])).credits
    assert "OpenStreetMap contributors" in credit


def test_a_scheme_gets_the_same_route_beside_others_as_alone_and_agreement_is_said():
    twin = replace(load_scheme("demand"), name="twin")
    made, alone = plan(request(schemes=["demand", twin])), cp.plan(request(schemes=[twin]))
    last = made.routes.iloc[1]
    assert last.geometry.equals_exact(alone.routes.geometry[0], 0)
    assert last[["score", "pois_walk"]].tolist() == alone.routes.loc[0, ["score", "pois_walk"]].tolist()
    assert made.routes["same_as"].fillna(0).tolist() == [0, 1]
    assert "Route 2 (twin) is the same as route 1 (demand), and is drawn once." in made.notes
