"""The project inside a plan's GeoPackage, as QGIS opens it without the plugin."""

from dataclasses import replace

import pytest
from qgis.core import QgsCoordinateTransform, QgsMapRendererSequentialJob, QgsMapSettings
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtTest import QSignalSpy

import cruise_planner as cp
from cruise_planner.qgis_plugin.print_layout import Sheet, add_layout
from tests.sources.osm.builder import Osm
from tests.transit.served_builder import ring, served_plan

NAME = "<b>[% 6 * 7 %] 环线 & co"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    made = served_plan(ring(), tmp_path_factory.mktemp("town"), "a b c d a", "w a b", scheme=["ring", "line"])
    depot = made.layers["stops"].loc[:0, ["name", "geometry"]]
    return replace(made, layers=made.layers | {"depot": depot})


def address(path, name="Cruise Planner"):
    return f"geopackage:{path}?projectName={name}"


def shown(project):
    return [
        layer.name().replace("\N{ZERO WIDTH SPACE}", "") for layer in project.layerTreeRoot().checkedLayers()
    ]


def test_the_project_shows_the_proposal_and_its_depot_under_another_file_name(plan, project, tmp_path):
    cp.write_plan(cp.propose(plan, "ring", NAME), tmp_path / "方案 1.gpkg")
    renamed = (tmp_path / "方案 1.gpkg").rename(tmp_path / "方案 1 (2).gpkg")
    cp.write_plan(
        replace(plan, layers=plan.layers | {"depot": plan.layers["depot"][:0]}), tmp_path / "方案 1.gpkg"
    )
    warnings = QSignalSpy(project.loadingLayerMessageReceived)
    assert project.read(address(renamed))
    assert len(warnings) == 0
    assert all(layer.isValid() and layer.readOnly() for layer in project.mapLayers().values())
    assert shown(project)[:3] == ["Stops", "Depot", NAME]
    assert not [layer for layer in project.mapLayers().values() if "[%" in layer.name()]
    alternatives = project.layerTreeRoot().findGroup("Alternatives considered")
    assert (alternatives.isVisible(), len(alternatives.findLayers())) == (False, 1)

    view, (depot,) = project.viewSettings().defaultViewExtent(), project.mapLayersByName("Depot")
    assert (project.crs().authid()[:8], view.width()) == ("EPSG:326", pytest.approx(1100, abs=60))
    canvas = QgsMapSettings()
    canvas.setDestinationCrs(project.crs())
    canvas.setExtent(view)
    canvas.setOutputSize(QSize(600, 600))
    canvas.setLayers([layer for layer in project.layerTreeRoot().checkedLayers() if layer.isSpatial()])
    job = QgsMapRendererSequentialJob(canvas)
    job.start()
    job.waitForFinished()
    spot = next(depot.getFeatures()).geometry().asPoint()
    at = canvas.mapToPixel().transform(
        QgsCoordinateTransform(depot.crs(), project.crs(), project).transform(spot)
    )
    corner = round(2.7 * canvas.outputDpi() / 25.4)
    assert job.renderedImage().pixelColor(round(at.x()) - corner, round(at.y()) + corner).name() == "#222222"


def test_overwriting_follows_the_choice_and_keeps_a_project_that_a_user_saved(plan, project, tmp_path):
    path = tmp_path / "plan.gpkg"
    cp.write_plan(cp.propose(plan, "ring"), path)
    cp.write_plan(cp.propose(plan, "line", "Link"), path, overwrite=True)
    assert project.read(address(path))
    assert shown(project)[2] == "Link"
    project.setTitle("Mine")
    assert project.write()
    project.clear()
    cp.write_plan(cp.propose(plan, "ring", "Circle"), path, overwrite=True)
    for name, title in (("Cruise Planner", "Mine"), ("Cruise Planner 2", "Circle")):
        assert project.read(address(path, name))
        assert project.title() == title
        assert [layer.featureCount() for layer in project.mapLayersByName("Depot")] == [1]


def test_routes_that_start_together_show_one_first_stop(project, tmp_path):
    made = served_plan(ring(), tmp_path, "a b c d a", "a d c b a", "a b c", "c d a")
    cp.write_plan(made, tmp_path / "plan.gpkg")
    assert project.read(address(tmp_path / "plan.gpkg"))
    stops = list(project.mapLayersByName("Stops")[0].getFeatures())
    assert [stop["route_id"] for stop in stops if stop["seq"] == 1] == [1, 4]
    assert len(stops) == len(made.layers["stops"]) - 2


def test_the_same_map_in_a_layout_ends_above_the_scale_bar(project, tmp_path):
    town = Osm(a=(0, 0), b=(0, 3000))
    town.way("a b", "highway=residential")
    made = served_plan(town, tmp_path, "a b")
    cp.write_plan(made, tmp_path / "plan.gpkg")
    layout = add_layout(
        project, tmp_path / "plan.gpkg", project.layerTreeRoot().addGroup(""), Sheet.of(made), ""
    )
    item, bar = layout.itemById("map"), layout.itemById("scale")
    south = made.routes.to_crs(item.crs().toWkt()).total_bounds[1]
    clear_mm = (south - item.extent().yMinimum()) / item.scale() * 1000
    assert clear_mm > item.sceneBoundingRect().bottom() - bar.pos().y() + 4
