from pathlib import Path

import processing
import pytest
from processing.gui.Postprocessing import handleAlgorithmResults
from pyproj import Transformer
from qgis.core import (
    QgsApplication,
    QgsFeatureRequest,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsVectorLayer,
    QgsVectorLayerExporter,
)
from qgis.PyQt.QtCore import QEventLoop

from cruise_planner import read_plan
from cruise_planner.cli import main
from tests.grid_town import DEPOT, DEPOT_TEXT, QUICK_PARAMETERS, pois, quick_arguments

pytestmark = pytest.mark.usefixtures("provider")
PLAN = "cruiseplanner:plan"


@pytest.fixture
def parameters(grid_town, tmp_path):
    sources = {"ROADS": f"{grid_town.package}|layername=roads", "POIS": [str(grid_town.csv)]}
    return (
        QUICK_PARAMETERS
        | sources
        | {"CLASS_FIELD": "kind", "ONEWAY_FIELD": "dir", "OUTPUT": str(tmp_path / "plan.gpkg")}
    )


@pytest.fixture(scope="module")
def command_line_route(grid_town, tmp_path_factory):
    output = tmp_path_factory.mktemp("command") / "plan.gpkg"
    fields = ("--class-field", "kind", "--oneway-field", "dir", "--pois", grid_town.csv)
    assert main(quick_arguments(grid_town.package, output, *fields)) == 0
    return route_of(output)


@pytest.fixture
def run_and_load(monkeypatch):
    # pytest-qgis's stand-in for the desktop has no layer tree view, and Processing can do without a desktop.
    monkeypatch.setattr("processing.gui.Postprocessing.iface", None)
    return processing.runAndLoadResults


def route_of(path):
    [route] = read_plan(path).routes.to_crs(4326).itertuples()
    return [(round(x, 6), round(y, 6)) for x, y in route.geometry.coords], route.pois, round(route.score, 6)


def planned(parameters, **changes):
    return processing.run(PLAN, parameters | changes)["OUTPUT"]


def in_memory(uri):
    layer = QgsVectorLayer(uri)
    return layer.materialize(QgsFeatureRequest())


def test_the_five_main_parameters_are_enough(grid_town, tmp_path):
    given = {"ROADS": f"{grid_town.package}|layername=roads", "POIS": f"{grid_town.package}|layername=pois"}
    routes = read_plan(planned(given, DEPOT=DEPOT_TEXT, MAX_KM=2, OUTPUT=str(tmp_path / "plan.gpkg"))).routes
    assert list(routes["scheme"]) == ["express", "arterial", "demand", "riders"]
    assert routes["closed"].all()
    assert (routes["length_m"] <= 2000).all()


def test_files_give_the_command_lines_route(parameters, command_line_route):
    assert route_of(planned(parameters)) == command_line_route


def test_memory_layers_with_the_pois_in_two_give_it_too(parameters, grid_town, command_line_route):
    halves = [f"{grid_town.package}|layername=pois|subset=fid {sign} 20" for sign in ("<=", ">")]
    path = planned(parameters, ROADS=in_memory(parameters["ROADS"]), POIS=list(map(in_memory, halves)))
    assert route_of(path) == command_line_route


def test_an_untidy_table_loaded_in_the_project_gives_it_too(
    parameters, project, tmp_path, command_line_route
):
    table = tmp_path / "untidy.csv"
    table.write_text("Places to serve\n\n" + pois().to_csv(sep=";", decimal=",", index=False), "utf-8-sig")
    layer = project.addMapLayer(QgsVectorLayer(str(table), "untidy"))
    assert route_of(planned(parameters, POIS=[layer.id()])) == command_line_route


def test_a_depot_clicked_in_another_crs_gives_it_too(parameters, command_line_route):
    x, y = Transformer.from_crs(4326, 3857, always_xy=True).transform(*DEPOT)
    assert route_of(planned(parameters, DEPOT=f"{x},{y} [EPSG:3857]")) == command_line_route


def test_an_osm_file_is_read_as_on_the_command_line(grid_town, tmp_path):
    assert main(quick_arguments(grid_town.osm, tmp_path / "command.gpkg")) == 0
    expected, layer = route_of(tmp_path / "command.gpkg"), QgsVectorLayer(f"{grid_town.osm}|layername=lines")
    for at, roads in enumerate(
        [{"ROADS": str(grid_town.osm)}, {"OSM_FILE": str(grid_town.osm)}, {"ROADS": layer}]
    ):
        path = planned(QUICK_PARAMETERS | roads, OUTPUT=str(tmp_path / f"{at}.gpkg"))
        assert route_of(path) == expected, roads


@pytest.mark.parametrize("way", ["selection", "filter", "expression"])
def test_only_the_chosen_features_are_driven(parameters, project, way):
    layer, ring = project.addMapLayer(QgsVectorLayer(parameters["ROADS"], "roads")), "kind = 'primary'"
    layer.selectByExpression(ring)
    layer.setSubsetString(ring if way == "filter" else "")
    roads = QgsProcessingFeatureSourceDefinition(layer.id(), way == "selection")
    roads.filterExpression = ring if way == "expression" else ""
    segments = read_plan(planned(parameters, ROADS=roads, MAX_KM=5)).layers["segments"]
    assert set(segments["road_class"]) == {"arterial"}


def test_a_postgis_layer_gives_the_same_route_and_its_password_goes_nowhere(
    parameters, postgis, project, command_line_route
):
    uri = f'{postgis.connection} key=\'fid\' table="public"."roads" (geom)'
    # The project owns the layers: a failed run's frames are never freed, and one in them crashes the exit.
    source = project.addMapLayer(QgsVectorLayer(parameters["ROADS"]))
    assert not QgsVectorLayerExporter.exportLayer(source, uri, "postgres", source.crs())[0]
    feedback = QgsProcessingFeedback()
    loaded = project.addMapLayer(QgsVectorLayer(uri, "roads", "postgres")).id()
    for at, roads in enumerate([loaded, f"postgres://{uri}"]):
        output = parameters["OUTPUT"].replace(".gpkg", f"{at}.gpkg")
        processing.run(PLAN, parameters | {"ROADS": roads, "OUTPUT": output}, feedback=feedback)
        assert route_of(output) == command_line_route
        assert "public.roads" in read_plan(output).settings["roads"]["origin"]
        assert postgis.password.encode() not in Path(output).read_bytes()
    for fault in (
        {"ROADS": f"postgres://{uri.replace('roads', 'gone')}"},
        {"ROADS": loaded, "CLASS_FIELD": "gone"},
    ):
        with pytest.raises(QgsProcessingException, match=r"cannot be opened|no field") as failure:
            processing.run(PLAN, parameters | fault, feedback=feedback)
        assert postgis.password not in str(failure.value) + feedback.textLog()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ROADS": None}, "Choose either"),
        ({"ROADS": "missing.shp"}, "missing.shp does not exist"),
        ({"MAX_KM": None}, "Give .* budget"),
        ({"MAX_KM": 0}, "must be a number from"),
        ({"DEPOT": "here"}, "DEPOT"),
        ({"METHOD": "fastest"}, "METHOD"),
        ({"ONEWAY_FIELD": "gone"}, 'no field "gone"'),
    ],
)
def test_bad_input_gets_one_plain_message_and_no_file(parameters, tmp_path, change, cause):
    with pytest.raises(QgsProcessingException, match=cause) as failure:
        planned(parameters | change)
    assert "Traceback" not in str(failure.value)
    assert not list(tmp_path.iterdir())


def test_advanced_settings_reach_the_plan(parameters):
    changes = {"VEHICLE": "minibus", "VEHICLE_HEIGHT_M": 2.5, "DRIVE_ON": "left", "SEED": 3, "GREEDY": 0}
    settings = read_plan(planned(parameters | changes, ROAD_CLASS="primary=Secondary\n")).settings
    assert (settings["vehicle"]["length_m"], settings["vehicle"]["height_m"]) == (7.5, 2.5)
    assert (settings["drive_on"], settings["seed"], settings["learning"]["greedy"]) == ("left", 3, 0)
    assert settings["roads"]["classes"] == {"primary": "secondary"}


def test_the_group_is_added_on_completion_and_then_guards_its_file(parameters, project, run_and_load):
    run_and_load(PLAN, parameters)
    [group] = project.layerTreeRoot().children()
    assert "demand (best)" in [node.name() for node in group.children()]
    assert len(group.findLayers()) == project.count()
    with pytest.raises(QgsProcessingException, match="is loaded"):
        planned(parameters, OVERWRITE=True)


def test_an_earlier_result_is_replaced_only_on_request(parameters):
    planned(parameters)
    with pytest.raises(QgsProcessingException, match="already exists"):
        planned(parameters, SEED=1)
    assert read_plan(planned(parameters, SEED=1, OVERWRITE=True)).settings["seed"] == 1


def test_cancelling_writes_nothing(parameters, tmp_path):
    class Impatient(QgsProcessingFeedback):
        def setProgressText(self, text):
            if self.progress() > 0:
                self.cancel()

    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run(PLAN, parameters, feedback=Impatient())
    assert not list(tmp_path.iterdir())


def test_check_counts_problems_and_adds_their_layer(parameters, project, run_and_load):
    roads = in_memory(parameters["ROADS"])
    roads.dataProvider().changeAttributeValues({1: {roads.fields().indexOf("dir"): "sideways"}})
    given = {"ROADS": roads, "ONEWAY_FIELD": "dir", "OUTPUT": parameters["OUTPUT"]}
    run_and_load("cruiseplanner:check", given)
    [problems] = project.mapLayersByName("Problems")
    assert "unknown_code" in [row["kind"] for row in problems.getFeatures()]


def test_a_model_feeds_roads_in_and_takes_the_routes_on(parameters, command_line_route):
    model, source = QgsProcessingModelAlgorithm("loop"), QgsProcessingModelChildParameterSource
    steps = {
        "project": ("native:reprojectlayer", {"INPUT": parameters["ROADS"], "TARGET_CRS": "EPSG:32619"}),
        "plan": (PLAN, parameters | {"ROADS": source.fromChildOutput("project", "OUTPUT")}),
        "count": (
            "native:basicstatisticsforfields",
            {"INPUT_LAYER": source.fromChildOutput("plan", "ROUTES"), "FIELD_NAME": "pois"},
        ),
    }
    for name, (algorithm, inputs) in steps.items():
        child = QgsProcessingModelChildAlgorithm(algorithm)
        child.setChildId(name)
        for key, value in inputs.items():
            child.addParameterSources(
                key, [value if isinstance(value, source) else source.fromStaticValue(value)]
            )
        model.addChildAlgorithm(child)
    results = processing.run(model, {})
    assert results["CHILD_RESULTS"]["count"]["SUM"] == command_line_route[1]


def test_after_a_run_in_the_background_the_layers_come_between_events(parameters, project, run_and_load):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(PLAN)
    context, feedback, loop, counts = QgsProcessingContext(), QgsProcessingFeedback(), QEventLoop(), set()
    context.setProject(project)
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
    task.executed.connect(loop.quit)
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    assert handleAlgorithmResults(algorithm, context, feedback)
    (group,) = project.layerTreeRoot().findGroups()
    while not group.isVisible():
        counts.add(len(project.mapLayers()))
        QgsApplication.processEvents()
    assert counts == set(range(len(group.findLayers()) + 1))
    assert len(counts) > 8


def test_thirty_runs_in_a_row_in_real_tasks_do_not_crash(parameters, project, tmp_path, command_line_route):
    roads = project.addMapLayer(in_memory(parameters["ROADS"]))
    outcomes = []
    for at in range(30):
        name = PLAN if at % 10 == 9 else "cruiseplanner:check"  # which calls pyproj too, and is quicker
        algorithm = QgsApplication.processingRegistry().algorithmById(name)
        context, feedback, loop = QgsProcessingContext(), QgsProcessingFeedback(), QEventLoop()
        context.setProject(project)
        given = parameters | {"ROADS": roads.id(), "OUTPUT": str(tmp_path / f"{at}.gpkg")}
        task = QgsProcessingAlgRunnerTask(algorithm, given, context, feedback)
        task.executed.connect(lambda is_done, _: outcomes.append(is_done))
        task.executed.connect(loop.quit)
        QgsApplication.taskManager().addTask(task)
        loop.exec()
    assert outcomes == [True] * 30
    assert route_of(tmp_path / "29.gpkg") == command_line_route
