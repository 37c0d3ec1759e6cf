import zipfile
from pathlib import Path

import processing
import pytest
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsVectorLayer,
)

from cruise_planner import read_plan
from tests.grid_town import DEPOT_TEXT, QUICK_PARAMETERS, junction, spot, write_extras

pytestmark = pytest.mark.usefixtures("provider")


@pytest.fixture(scope="module")
def extras(tmp_path_factory):
    return write_extras(tmp_path_factory.mktemp("extras"))


@pytest.fixture
def run(grid_town, project, tmp_path, monkeypatch):
    """Gives the plan, and the names of the layers that are switched on."""
    monkeypatch.setattr("processing.gui.Postprocessing.iface", None)

    def run(name, **given):
        given = {"ROADS": str(grid_town.osm), "OUTPUT": str(tmp_path / "out.gpkg")} | given
        results = processing.runAndLoadResults(f"cruiseplanner:{name}", given)
        nodes = project.layerTreeRoot().findGroup("out").findLayers()
        assert all(node.layer().isValid() for node in nodes)
        return read_plan(results["OUTPUT"]), {node.name() for node in nodes if node.isVisible()}

    return run


def test_times_takes_a_layer_of_points_and_its_id_field(grid_town, extras, project, tmp_path):
    points = QgsVectorLayer("Point?crs=EPSG:4326&field=key:string", "zones", "memory")
    for key, column in (("01", 0), ("02", 4)):
        feature = QgsFeature(points.fields())
        feature.setAttributes([key])
        feature.setGeometry(QgsGeometry.fromWkt("POINT({} {})".format(*junction(column, 0))))
        points.dataProvider().addFeature(feature)
    given = {"ROADS": str(grid_town.osm), "POINTS": points, "ID_FIELD": "key", "WINDOW": "7:00-9:00"}
    given |= {"EXISTING_SERVICE": str(extras.lines), "HEADWAY_MIN": 4, "OUTPUT": "TEMPORARY_OUTPUT"}
    text = Path(processing.run("cruiseplanner:times", given)["OUTPUT"]).read_text()
    minutes = dict(row.rsplit(",", 1) for row in text.splitlines()[1:])
    # 990 m takes 12.4 min on foot. The ring runs one way round.
    assert 4 < float(minutes["01,02"]) < 8
    assert float(minutes["02,01"]) > 10


def test_every_algorithm_has_help_and_the_learners_are_advanced():
    algorithms = {
        a.name(): a for a in QgsApplication.processingRegistry().providerById("cruiseplanner").algorithms()
    }
    assert algorithms.keys() == {
        "plan",
        "check",
        "score",
        "simulate",
        "path",
        "pickups",
        "refuel",
        "times",
        "export",
        "layout",
    }
    assert all(len(algorithm.shortHelpString()) > 100 for algorithm in algorithms.values())
    for name in ("pickups", "refuel"):
        assert algorithms[name].parameterDefinition("METHOD").flags() & Qgis.ProcessingParameterFlag.Advanced


def test_a_line_by_way_of_a_layers_points_is_compared_with_today(run, project, extras, tmp_path):
    pins, pin = project.addMapLayer(QgsVectorLayer("Point?crs=EPSG:4326", "pins", "memory")), QgsFeature()
    pin.setGeometry(QgsGeometry.fromWkt("POINT({} {})".format(*junction(3, 0.5))))
    pins.dataProvider().addFeature(pin)
    plan, shown = run(
        "plan",
        **QUICK_PARAMETERS,
        END=spot(3.5, 4),
        VIA_LAYER=pins.id(),
        VIA=spot(1, 3.5),
        TODAY=str(extras.lines),
        TODAY_LINE="ring",
        BOTH_DIRECTIONS=True,
        SWEEP="4",
        GTFS=str(tmp_path / "feed.zip"),
        AGENCY_NAME="Town Buses",
    )
    assert plan.settings["via"] == [list(junction(3, 0.5)), list(junction(1, 3.5))]
    assert shown >= {"demand (best)", "demand, opposite", "ring (today)", "Terminal", "Must-visit points"}
    assert b"Town Buses" in zipfile.ZipFile(tmp_path / "feed.zip").read("agency.txt")


def test_score_shows_each_line_and_its_illegal_moves(run, extras):
    plan, shown = run("score", LINES=str(extras.lines))
    assert list(plan.routes["illegal_moves"]) == [0, 1]
    assert shown >= {"ring", "wrong", "Illegal moves"}


def test_simulate_shows_one_mode_and_makes_two_layers_play(run, project):
    stored = Path(__file__).parents[2] / "stored/plan-v2.gpkg"
    result, shown = run("simulate", PLAN=str(stored), REQUESTS_PER_HOUR=8, DAYS=1, DAYS_ONLY=True, SEATS=8)
    assert (result.layers["modes"]["requests"].tolist(), result.settings["seats"]) == ([16] * 3, 8)
    assert shown >= {"Route", "Mean wait (min)", "Buses, as the day plays"}
    nodes = project.layerTreeRoot().findLayers()
    assert sum(node.isVisible() and node.layer().temporalProperties().isActive() for node in nodes) == 2


def test_a_file_loaded_without_a_layers_name_is_read(run, project, extras):
    lines = project.addMapLayer(QgsVectorLayer(str(extras.lines), "drawn"))
    plan, _ = run("score", LINES=lines.id())
    assert plan.settings["lines"]["layer"] is None


def test_score_asks_for_its_lines(run):
    with pytest.raises(QgsProcessingException, match="Lines to score: the value is missing"):
        run("score")


def test_path_shows_its_ends(run):
    plan, shown = run("path", FROM=spot(3, 2.5), TO=spot(2, 2.5))
    assert plan.routes["length_m"].item() == pytest.approx(469, abs=3)
    assert shown == {"Path", "Start and end", "Streets"}


def test_pickups_from_a_loaded_table_show_each_tour(run, project, extras):
    bookings = project.addMapLayer(QgsVectorLayer(str(extras.bookings), "booked"))
    plan, shown = run("pickups", BOOKINGS=bookings.id(), DEPOT=DEPOT_TEXT, SEATS=4)
    assert list(plan.routes["passengers"]) == [3, 3]
    assert shown == {"Depot", "Calls", "Bookings", "Tour 1", "Tour 2", "Streets"}


def test_refuel_from_a_plain_table_adds_its_tables(run, extras):
    plan, shown = run("refuel", STATIONS=str(extras.uses), TANK_SIZE=60)
    assert plan.layers["refuelling"]["cost"].item() == pytest.approx(54)
    assert "Purchases" in shown


def test_a_model_plans_then_scores_refuels_joins_and_exports(grid_town, extras, tmp_path):
    model, source = QgsProcessingModelAlgorithm("day"), QgsProcessingModelChildParameterSource
    roads, routes = {"ROADS": str(grid_town.osm)}, source.fromChildOutput("plan", "ROUTES")
    tank = {"TANK_SIZE": 20, "USE_PER_KM": 1, "LAPS": 12, "MAX_DISTANCE_M": 900}
    steps = {
        "plan": QUICK_PARAMETERS | roads,
        "score": roads | {"LINES": routes},
        "path": roads | {"FROM": spot(4, 3.5), "ROUTE": routes},
        "refuel": tank | {"STATIONS": str(extras.stations), "ROUTE": routes},
        "export": {"PLAN": source.fromChildOutput("plan", "OUTPUT")},
    }
    for name, inputs in steps.items():
        child = QgsProcessingModelChildAlgorithm(f"cruiseplanner:{name}")
        child.setChildId(name)
        for key, value in inputs.items():
            child.addParameterSources(
                key, [value if isinstance(value, source) else source.fromStaticValue(value)]
            )
        model.addChildAlgorithm(child)
    for name, key in (("export", "REPORT"), ("refuel", "CHART")):
        output = QgsProcessingModelOutput(key)
        output.setChildId(name)
        output.setChildOutputName(key)
        model.childAlgorithm(name).setModelOutputs({key: output})
    model.updateDestinationParameters()
    report, chart = tmp_path / "report.html", tmp_path / "tank.png"
    results = processing.run(model, {"export:REPORT": str(report), "refuel:CHART": str(chart)})[
        "CHILD_RESULTS"
    ]
    planned, scored, joined = (
        read_plan(results[name]["OUTPUT"]).routes for name in ("plan", "score", "path")
    )
    assert scored["pois_walk"].item() == planned["pois_walk"].item()
    assert list(joined["kind"]) == ["pull_out", "pull_in"]
    assert "demand" in report.read_text(encoding="utf-8")
    assert chart.read_bytes().startswith(b"\x89PNG")
