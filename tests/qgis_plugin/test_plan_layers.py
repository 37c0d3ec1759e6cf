from dataclasses import replace

import numpy as np
import pytest
from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import QSize
from shapely import LineString, Point

from cruise_planner.errors import InputError
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.outputs.route_looks import COLOURS
from cruise_planner.qgis_plugin.layer_data import check_not_loaded
from cruise_planner.qgis_plugin.plan_layers import ROLE, add_plan_to_project
from tests.outputs.plan_builder import SQUARE, X, Y, layer, small_plan

AWKWARD_NAMES = ["O'Brien", '<b>"快线" & co', "a\\n|layername=depot", "x' OR '1'='1"]


def saved(plan, folder):
    write_plan(plan, folder / "线路 plan.gpkg")
    return folder / "线路 plan.gpkg"


def with_role(group, role):
    return [node.layer() for node in group.findLayers() if node.layer().customProperty(ROLE) == role]


def rendered(layers):
    """Colours by row and column, of the square with a margin."""
    settings = QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(layers[0].crs())
    settings.setOutputSize(QSize(400, 400))
    settings.setOutputDpi(96)
    settings.setExtent(QgsRectangle(X - 100, Y - 100, X + 1100, Y + 1100))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    return np.frombuffer(image.bits().asstring(400 * 400 * 4), np.uint32).reshape(400, 400) & 0xFFFFFF


def pixels_of(colour, image):
    return np.argwhere(image == int(colour[1:], 16))


def test_the_routes_and_depot_are_on_and_the_learned_routes_and_maps_are_off(project, tmp_path):
    group = add_plan_to_project(saved(small_plan(), tmp_path), project)
    shown = {node.name(): node.isVisible() for node in group.findLayers()}
    on = {"Depot", "Stops", "express (best)", "demand (best)", "Streets"}
    assert {name for name in shown if shown[name]} == on
    assert shown.keys() >= {"express (learned)", "demand: reward", "demand: Q-value", "Places"}


def test_a_paper_walk_that_does_not_return_says_so(project, tmp_path):
    plan = small_plan(["paper-1"], routes=small_plan(["paper-1"]).routes.assign(method="paper", closed=False))
    [walk] = with_role(add_plan_to_project(saved(plan, tmp_path), project), "routes")
    assert walk.name() == "paper-1 (paper), does not return"


@pytest.mark.parametrize("is_opposed", [False, True])
def test_routes_on_one_street_lie_side_by_side_without_the_plugin(tmp_path, is_opposed):
    plan = small_plan(AWKWARD_NAMES)
    if is_opposed:
        plan.routes.loc[2:, "geometry"] = LineString(SQUARE[::-1])
    image = rendered([QgsVectorLayer(f"{saved(plan, tmp_path)}|layername=routes")])
    for colour in COLOURS[:4]:
        rows, columns = pixels_of(colour, image).T
        assert len(set(columns[rows > 340])) > 280  # nearly all the way along the south side


def test_every_map_layer_of_the_file_has_a_style_of_ours_that_draws(tmp_path):
    plan = small_plan(problems=layer([Point(X, Y), Point(X, Y + 500)], kind=["island", "brand_new"]))
    path = saved(plan, tmp_path)
    for name in plan.layers.keys() - {"convergence"}:
        loaded = QgsVectorLayer(f"{path}|layername={name}")
        assert (loaded.renderer().type() == "categorizedSymbol") == (name != "depot"), name
        assert (rendered([loaded]) != 0xFFFFFF).sum() > 20, name


def test_awkward_scheme_names_stay_text_after_the_project_is_reopened(project, tmp_path):
    add_plan_to_project(saved(small_plan(AWKWARD_NAMES), tmp_path), project)
    project.write(str(tmp_path / "project.qgz"))
    project.clear()
    project.read(str(tmp_path / "project.qgz"))
    group = project.layerTreeRoot()
    assert [[row["scheme"] for row in each.getFeatures()] for each in with_role(group, "routes")] == [
        [name] for name in AWKWARD_NAMES
    ]
    for values in with_role(group, "reward") + with_role(group, "q_value"):
        assert (rendered([values]) != 0xFFFFFF).sum() > 1000, values.name()


def test_a_check_shows_its_problems_by_kind(project, tmp_path):
    problems = layer([Point(X, Y), Point(X, Y + 500)], kind=["island", "near_miss"])
    plan = replace(small_plan(), layers={"problems": problems}, command="check")
    [node] = add_plan_to_project(saved(plan, tmp_path), project).findLayers()
    assert [category.label() for category in node.layer().renderer().categories()] == ["Near miss", "Island"]


def test_a_loaded_file_is_refused_as_an_output(project, tmp_path):
    path = saved(small_plan(), tmp_path)
    check_not_loaded(path, project)
    add_plan_to_project(path, project)
    with pytest.raises(InputError, match="is loaded as the layer"):
        check_not_loaded(path, project)


@pytest.mark.parametrize("schemes", [["demand"] * 3, [None] * 3])
def test_routes_of_one_scheme_or_of_none_are_told_apart(project, tmp_path, schemes):
    plan = replace(small_plan(), layers={"routes": small_plan(schemes).routes})
    layers = with_role(add_plan_to_project(saved(plan, tmp_path), project), "routes")
    assert len({each.name() for each in layers}) == 3
    assert [each.featureCount() for each in layers] == [1, 1, 1]
    image = rendered(layers)
    assert all(len(pixels_of(colour, image)) > 1000 for colour in COLOURS[:3])


def test_a_route_lies_on_the_driving_side_that_the_run_found(tmp_path):
    def width_px(side):
        plan = small_plan(["demand"])
        write_plan(replace(plan, settings=plan.settings | {"driving_side": side}), tmp_path / f"{side}.gpkg")
        image = rendered([QgsVectorLayer(f"{tmp_path / side}.gpkg|layername=routes")])
        return np.ptp(pixels_of(COLOURS[0], image)[:, 1])

    assert width_px("right") > width_px("left") + 4  # anticlockwise, the right side is the outer one


def test_each_budget_of_a_sweep_is_drawn(project, tmp_path):
    sweep = small_plan(["demand"] * 2).routes.assign(route_id=1, budget=[4.0, 6.5])
    group = add_plan_to_project(saved(small_plan(["demand"], sweep=sweep), tmp_path), project)
    [swept] = with_role(group, "sweep")
    colours = {
        each.label(): each.symbol().symbolLayer(1).color().name() for each in swept.renderer().categories()
    }
    assert list(colours) == ["4 km", "6.5 km"]
    assert all(len(pixels_of(colour, rendered([swept]))) > 1000 for colour in colours.values())
