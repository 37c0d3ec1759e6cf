import json
import subprocess
import sys
from dataclasses import replace

import geopandas as gpd
import pytest
import shapely

from cruise_planner.errors import InputError, MissingPackageError
from cruise_planner.operations.refuel.settings import TrainingSettings
from cruise_planner.operations.refuel.tank import Tank
from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.outputs.geopackage.record import from_record, to_record
from cruise_planner.sources.options import Source, StationSource
from cruise_planner.tools.refuel.request import RefuelRequest
from cruise_planner.tools.refuel.steps import plan_refuelling, train_refuelling
from tests.operations.refuel.builder import in_table, on_grid

EAST, STEM, DEPOT = ("East", 2030, 1000, 1.5), ("Stem", 20, -500, 2.0), ("Depot", 0, -1020, 1.0)
TABLE = "station,use,price\nA,40,2\nB,35,1\nC,50,3\n"


def rows(plan, layer, *columns):
    return list(plan.layers[layer][list(columns)].itertuples(index=False, name=None))


def visits(plan):
    return rows(plan, "tank_levels", "name", "lap", "km")[1:-1]


def test_the_cheapest_station_sells_all_that_the_laps_need():
    plan = plan_refuelling(on_grid([EAST, STEM], laps=4))
    assert plan.command == "refuel"
    assert rows(plan, "purchases", "name", "lap", "km", "amount", "cost") == [("East", 2, 14, 25, 37.5)]
    assert plan.layers["purchases"].geometry[0] == shapely.Point(2030, 1000)
    assert rows(plan, "fuel_stations", "status", "distance_m") == [("used", 30), ("passed", 20)]
    assert plan.layers["shortfalls"].empty


def test_a_station_passed_twice_in_a_lap_counts_twice():
    plan = plan_refuelling(on_grid([STEM], laps=2))
    assert visits(plan) == [("Stem", 1, 0.5), ("Stem", 1, 9.5), ("Stem", 2, 10.5), ("Stem", 2, 19.5)]


def test_a_station_at_the_depot_counts_at_the_start_between_laps_and_at_the_end():
    plan = plan_refuelling(on_grid([DEPOT], laps=2, tank={"final_level": 50}))
    assert [km for *_, km in visits(plan)] == [0, 10, 20]
    assert rows(plan, "refuelling", "end_level", "shortfall") == [(50, 0)]


def test_more_vertices_make_no_more_passes():
    dense = shapely.segmentize(on_grid([EAST]).route.data.geometry[0], 7).coords
    stations = [EAST, STEM, DEPOT, ("Corner", 1990, 10, 1)]
    plans = [plan_refuelling(request) for request in (on_grid(stations), on_grid(stations, dense))]
    assert [name for name, *_ in visits(plans[0])] == ["Depot", "Stem", "Corner", "East", "Stem", "Depot"]
    assert [name for name, *_ in visits(plans[1])] == [name for name, *_ in visits(plans[0])]


def test_stations_that_cannot_be_used_are_named():
    plan = plan_refuelling(on_grid([EAST, ("Far", 1000, 1000, 0.1), ("Shut", 1000, 0, None)], laps=3))
    assert rows(plan, "fuel_stations", "status") == [("used",), ("too_far",), ("no_price",)]
    assert "Stations too far from the route: Far (1,000 m)." in plan.notes
    assert "Nothing is bought where there is no price: Shut." in plan.notes


def test_with_no_station_in_reach_the_nearest_is_named():
    with pytest.raises(InputError, match="The nearest, Far, is 1,000 m away"):
        plan_refuelling(on_grid([("Far", 1000, 1000, 1)]))


def test_a_shortfall_says_where_and_by_how_much():
    plan = plan_refuelling(on_grid([EAST], laps=2, tank={"size": 12, "start_level": 12}))
    columns = ("name", "lap", "from_km", "to_km", "limit", "shortfall")
    assert rows(plan, "shortfalls", *columns) == [("East", 2, 11, 14, "reserve", 3)]
    assert plan.layers["shortfalls"].geometry[0] == shapely.Point(2000, 1000)
    assert 'The worst is 3 l short, at "East" in lap 2.' in plan.notes[-1]


def test_the_end_can_miss_both_the_reserve_and_the_final_level(tmp_path):
    plan = plan_refuelling(in_table(tmp_path, "use,price\n95,1\n", {"final_level": 30}))
    assert rows(plan, "shortfalls", "limit", "shortfall") == [("reserve", 5), ("final_level", 25)]


@pytest.mark.parametrize(
    ("tank", "message"),
    [
        ({"size": 8, "start_level": 8}, 'between "East" and "East": that takes 10.0 l, 2 more'),
        ({"start_level": 3, "unit": "kWh"}, "before the first station .* 4.0 kWh"),
        ({"size": 12, "start_level": 12, "min_purchase": 11}, "Lower the minimum purchase"),
    ],
)
def test_a_tank_that_would_run_dry_is_refused(tank, message):
    with pytest.raises(InputError, match=message):
        plan_refuelling(on_grid([EAST], laps=2, tank=tank))


def test_a_dry_tank_names_the_stations_that_were_skipped():
    with pytest.raises(InputError, match=r"run dry.*no price: Shut"):
        plan_refuelling(on_grid([EAST, ("Shut", 0, 0, None)], tank={"start_level": 3}))


def test_an_open_line_is_driven_once_only():
    request = on_grid([("A", 500, 0, 1)], [(0, 0), (20_000, 0)])
    assert rows(plan_refuelling(request), "purchases", "amount") == [(5,)]
    with pytest.raises(InputError, match="does not end where it starts"):
        plan_refuelling(replace(request, laps=2))


def test_too_many_visits_are_refused():
    with pytest.raises(InputError, match="1,200 times; the limit is 1,000"):
        plan_refuelling(on_grid([STEM], laps=600))


def test_a_table_of_uses_and_prices_needs_no_route(tmp_path):
    plan = plan_refuelling(in_table(tmp_path, TABLE))
    assert rows(plan, "purchases", "name", "amount") == [("A", 20), ("B", 85)]
    assert rows(plan, "tank_levels", "level_before") == [(30,), (30,), (10,), (60,), (10,)]


def test_a_table_may_give_km_and_start_away_from_a_station(tmp_path):
    request = in_table(tmp_path, "name,km_to_next,price\nGarage,20,\nA,80,2\n", {"use_per_km": 0.5}, laps=2)
    assert visits(plan_refuelling(request)) == [("A", 1, 20), ("A", 2, 120)]
    assert rows(plan_refuelling(request), "refuelling", "amount") == [(80,)]


def test_assumed_levels_are_stated(tmp_path):
    plan = plan_refuelling(replace(in_table(tmp_path, TABLE), tank=Tank(size=200)))
    assert plan.notes[1:] == (
        "The tank was taken to be full at the start.",
        "The reserve was taken as 20 l.",
        "Nothing needs to be bought.",
    )


@pytest.mark.parametrize("start_level", [20, 50])
def test_a_plan_survives_its_geopackage(tmp_path, start_level):
    for name, request in (("map", on_grid([EAST], laps=3)), ("table", in_table(tmp_path, TABLE))):
        plan = plan_refuelling(replace(request, tank=replace(request.tank, start_level=start_level)))
        write_plan(plan, tmp_path / f"{name}.gpkg")
        again = read_plan(tmp_path / f"{name}.gpkg")
        assert (again.command, list(again.layers)) == ("refuel", list(plan.layers))
        assert rows(again, "purchases", "name", "amount") == rows(plan, "purchases", "name", "amount")


def test_the_result_is_the_same_in_any_crs(tmp_path):
    request = on_grid([EAST, STEM], laps=4)
    route, stations = (
        gpd.GeoDataFrame(layer, geometry=layer.translate(500_000, 5_600_000), crs=32632)
        for layer in (request.route.data, request.stations.data)
    )
    moved = replace(request, route=Source(route.to_crs(3857)), stations=StationSource(stations.to_crs(4326)))
    purchases = plan_refuelling(moved).layers["purchases"]
    assert (purchases.crs, purchases["amount"].sum()) == (3857, pytest.approx(25, abs=0.04))


def test_a_request_round_trips_through_its_record(tmp_path):
    request = RefuelRequest(
        route=Source(tmp_path / "plan.gpkg", layer="routes"),
        route_id=2,
        stations=StationSource(tmp_path / "s.csv", price_field="diesel", datum="gcj02"),
        tank=Tank(size=300, unit="kWh", use_per_km=1.2, min_purchase=20),
        laps=12,
        method="learned",
        weights=Source(tmp_path / "w.npz"),
    )
    again = from_record(json.loads(json.dumps(to_record(request))), RefuelRequest)
    assert to_record(again) == to_record(request)
    assert (again.tank, again.weights.path, type(again.stations)) == (
        request.tank,
        tmp_path / "w.npz",
        StationSource,
    )


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"tank": {"reserve": 51}}, "reserve"),
        ({"tank": {"start_level": float("nan")}}, "start_level"),
        ({"tank": {"use_per_km": None}}, "use_per_km"),
        ({"tank": {"unit": "gal"}}, "unit"),
        ({"laps": 0}, "laps"),
        ({"method": "learned"}, "weights"),
    ],
)
def test_a_wrong_setting_is_named(options, setting):
    with pytest.raises(InputError) as caught:
        on_grid([EAST], **options)
    assert caught.value.setting == setting


def test_the_exact_method_imports_neither_torch_nor_gymnasium():
    script = (
        "import sys; sys.modules.update(torch=None, gymnasium=None)\n"
        "from cruise_planner.tools.refuel.steps import plan_refuelling\n"
        "from tests.operations.refuel.builder import on_grid\n"
        "print(plan_refuelling(on_grid([('A', 0, 0, 2)], laps=2)).layers['refuelling'].cost[0])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "10.0\n"


def test_without_torch_the_learner_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingPackageError, match="torch"):
        plan_refuelling(in_table(tmp_path, TABLE, method="learned", weights=Source(tmp_path / "w.npz")))
    with pytest.raises(MissingPackageError, match="torch"):
        train_refuelling(TrainingSettings(), tmp_path / "w.npz")


def test_training_refuses_to_replace_a_file_before_it_starts(tmp_path):
    (tmp_path / "w.npz").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        train_refuelling(TrainingSettings(), tmp_path / "w.npz")
