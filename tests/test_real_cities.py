from itertools import pairwise

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from benchmarks.referee import faults
from benchmarks.soak import CITIES, City, soak
from cruise_planner import (
    BookingSource,
    Cache,
    Editor,
    PickupsRequest,
    ScoreRequest,
    Source,
    pickups,
    plan,
    score,
    write_plan,
)
from cruise_planner.cli import main
from cruise_planner.sources.options import PlaceSource, RoadSource
from cruise_planner.tools.plan.request import PlanRequest


@pytest.fixture(scope="module", params=sorted(CITIES))
def city(request, shared):
    """Read once for all of its tests."""
    return City(shared, request.param)


def first_case(shared, name):
    case = pd.read_csv(shared / "cities/cases.csv").query("city == @name").iloc[0]
    return {"depot": (case.lon, case.lat), "max_km": case.max_km}


def test_each_city_gives_different_loops_that_the_referee_passes(city, shared):
    case = first_case(shared, city.name)
    # In Yizhuang, arterial's loop is within 3% of the best for express, and a quick search may stop there.
    effort = "normal" if city.name == "yizhuang" else "quick"
    made = plan(PlanRequest(roads=city.roads, effort=effort, **case), cache=city.cache)
    assert len(made.routes) == 4
    # Riders may take another scheme's loop. Within Helsinki's 3 km, arterial and demand agree.
    assert made.routes.geometry[:3].to_wkb().nunique() == (2 if city.name == "helsinki" else 3)
    both = pd.concat([made.routes, made.layers["learned_routes"]], ignore_index=True)
    assert faults(city.osm, both, **case) == []


@pytest.mark.usefixtures("brief_search")
def test_a_slice_of_the_soak_has_no_fault(city):
    routes, _, found = soak(city, range(5))
    assert routes
    assert found == []


def test_the_driving_side_is_read_from_the_roads(city):
    side = "left" if city.name == "malta" else "right"
    assert (city.loaded.drive_on, city.loaded.drive_on_is_assumed) == (side, False)


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("city", ["helsinki"], indirect=True)
def test_the_file_that_the_command_line_writes_passes_the_referee(city, shared, tmp_path):
    case, roads, path = first_case(shared, city.name), city.osm, tmp_path / "plan.gpkg"
    options = ["--depot={},{}".format(*case["depot"]), "--max-km", str(case["max_km"]), "--effort", "quick"]
    assert main(["plan", str(roads), *options, "-o", str(path)]) == 0
    for layer in ("routes", "learned_routes"):
        assert faults(roads, gpd.read_file(path, layer=layer), **case) == []


@pytest.mark.parametrize("city", ["aachen"], indirect=True)
def test_two_hundred_bookings_pass_the_referee(city, shared, tmp_path):
    pytest.importorskip("pyvrp")
    pois, depot = pd.read_csv(shared / "cities/aachen.pois.csv"), (6.0910374, 50.7687790)
    bookings = BookingSource(pois.sample(200, random_state=1)[["lon", "lat"]].assign(passengers=2))
    request = PickupsRequest(roads=city.roads, bookings=bookings, depot=depot, seats=50, effort="quick")
    write_plan(made := pickups(request, cache=city.cache), tmp_path / "tours.gpkg")
    assert faults(city.osm, gpd.read_file(tmp_path / "tours.gpkg", layer="routes")) == []
    assert len(made.layers["calls"]) >= 195


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("city", ["aachen"], indirect=True)
def test_constrained_routes_and_yards_pass_the_referee(city):
    variants = [
        ({"max_minutes": 35, "via": [(6.0786, 50.7805), (6.1010, 50.7750)], "both_directions": True}, {}),
        ({"max_km": 7, "end": (6.0480, 50.7759), "routes": 2}, {"is_open": True}),
        ({"max_km": 9, "depot": (6.1258, 50.7842), "turn_at_depot": True}, {"turn_at_depot": True}),
    ]
    usual = {"roads": city.roads, "depot": (6.0910, 50.7685), "schemes": ["demand"], "effort": "quick"}
    for changes, options in variants:
        made = plan(PlanRequest(**usual | changes), cache=city.cache)
        assert faults(city.osm, made.routes, **options) == []


# The one-way field with its codes for forward only and backward only, and the field that marks a bridge.
LAYERS = {
    "cambridge-ma/TRANS_Centerlines.geojson": ((-71.1040, 42.3655), "Direction", "1", "-1", None),
    "ottawacentre.gpkg": ((-75.6970, 45.4170), "DIRECTION", "Positive", "Negative", None),
    "malta-shapefile/gis.osm_roads_free_1.shp": ((14.4900, 35.8850), "oneway", "F", "T", "bridge"),
}


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("name", LAYERS)
def test_routes_on_real_layers_keep_to_one_ways_and_stay_on_bridges(name, shared):
    depot, one_way, forward, backward, bridge = LAYERS[name]
    source = gpd.read_file(shared / "layers" / name).explode(ignore_index=True)
    source = source.to_crs(source.estimate_utm_crs())
    places = source.sample(min(len(source), 3000), random_state=0).representative_point().to_frame("geometry")
    request = PlanRequest(
        roads=RoadSource(shared / "layers" / name),
        places=[PlaceSource(places)],
        depot=depot,
        max_km=9,
        effort="quick",
    )
    made = plan(request)
    lines, codes = source.geometry.to_numpy(), source[one_way].to_numpy()
    for route in pd.concat([made.routes, made.layers["learned_routes"]]).to_crs(source.crs).geometry:
        xy = shapely.get_coordinates(shapely.remove_repeated_points(route, 1.0))
        under = []
        for start, end in pairwise(xy):
            probes = shapely.points([start + (end - start) * share for share in (0.4, 0.6)])
            rows = np.intersect1d(*(source.sindex.query(probe, "dwithin", distance=0.55) for probe in probes))
            ahead = shapely.line_locate_point(lines[rows], probes[1]) > shapely.line_locate_point(
                lines[rows], probes[0]
            )
            rows = rows[codes[rows] != np.where(ahead, backward, forward)]
            assert len(rows), f"off the roads or against a one-way at {start}"
            under.append(set(rows))
        for corner, before, after in zip(xy[1:], under, under[1:], strict=False):
            for left, joined in ((before, after), (after, before)) if bridge and not before & after else ():
                if all(source[bridge][row] == "T" for row in left) and all(
                    source[bridge][row] != "T" for row in joined
                ):
                    assert (
                        shapely.distance(shapely.boundary(lines[list(left)]), shapely.Point(corner)).min()
                        < 1.5
                    )


def test_legal_copies_of_newports_lines_pass_the_referee(shared):
    """JF1 leaves the roads, and others pass barriers and limits."""
    roads, cache = shared / "newport/newport.osm.pbf", Cache()
    request = ScoreRequest(roads=RoadSource(roads), lines=Source(shared / "newport/gtfs.zip"))
    editor = Editor(score(request, cache=cache), request, cache)
    copies = [editor.copy(number) for number, line in editor.lines.items() if line.fit.illegal_moves]
    assert len(copies) > 4
    shapes = [editor.lines[number].route.line for number in copies]
    assert faults(roads, editor.area.frame.layer({"route_id": copies}, shapes), is_open=True) == []
