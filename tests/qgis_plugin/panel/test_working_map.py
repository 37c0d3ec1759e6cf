from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
from qgis.core import (
    Qgis,
    QgsExpressionContext,
    QgsExpressionContextUtils,
    QgsLocator,
    QgsLocatorContext,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsPointXY,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest

from cruise_planner import read_plan, write_plan
from cruise_planner.outputs.styles.backdrop import landmark_style
from cruise_planner.qgis_plugin.panel.map.overlay import points
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project, apply_style
from tests.grid_town import junction
from tests.qgis_plugin.panel.user import LEFT, add_layer, column, flush
from tests.sources.osm.builder import small_town


@pytest.fixture
def riverside(tmp_path):
    osm = small_town()
    osm.node("ward", 300, 200, "amenity=hospital name='Hôpital Nord'")
    osm.node("centre", 200, 320, "place=suburb name=Pill")
    osm.way("p q r p", "natural=water")
    osm.way("d b", "railway=rail")
    return osm.write(tmp_path / "riverside.osm")


@pytest.fixture
def locate(plugin, user):
    locator = QgsLocator()
    locator.registerFilter(plugin.name_filter.clone())

    def locate(text):
        results = []
        connection = locator.foundResult.connect(lambda result: results.append(type(result)(result)))
        locator.fetchResults(text, QgsLocatorContext())
        flush()
        locator.foundResult.disconnect(connection)
        return results

    yield locate
    locator.cancel()


def labels(user, project, scale):
    user.canvas.zoomScale(scale)
    settings = QgsMapSettings(user.canvas.mapSettings())
    settings.setLayers(project.layerTreeRoot().layerOrder())
    settings.setExpressionContext(
        QgsExpressionContext([QgsExpressionContextUtils.mapSettingsScope(settings)])
    )
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    results = job.takeLabelingResults()
    return {label.labelText for label in results.allLabels()}


def test_the_map_has_the_layers_that_the_file_fills_and_more_names_the_closer_one_looks(
    user, project, riverside
):
    user.open_roads(riverside)
    names = [layer.name() for layer in project.layerTreeRoot().layerOrder()]
    assert names == ["Districts", "Places", "Roads", "Railways", "Water"]
    near = labels(user, project, 5_000)
    assert near == {"长安街 <b>", "Hôpital Nord", "PILL"}
    assert labels(user, project, 100_000) == {"PILL"}
    user.canvas.setCenter(
        QgsPointXY(user.panel.overlay.on_map(points([small_town().lonlat(200, 20)])).vertexAt(0))
    )
    assert "Bread" in labels(user, project, 1_900)


def test_a_layer_of_roads_gets_the_street_names_that_its_filter_leaves(user, project, grid_town):
    layer = add_layer(grid_town.package, "roads")
    user.wait()
    user.open_roads(grid_town.package)
    assert {"大街 3", "1. Straße"} <= labels(user, project, 8_000)
    layer.setSubsetString("name <> '大街 3'")
    user.wait()
    assert {"大街 3", "1. Straße"} & labels(user, project, 8_000) == {"1. Straße"}
    assert len(project.mapLayers()) == 2


def test_a_plan_lists_no_empty_layer_or_group(project, stored_plan, tmp_path):
    plan = stored_plan[1]
    emptied = {name: plan.layers[name].iloc[:0] for name in ("sharp_turns", "segments")}
    write_plan(replace(plan, layers=plan.layers | emptied), tmp_path / "plan.gpkg")
    group = add_plan_to_project(tmp_path / "plan.gpkg", project)
    assert min(node.layer().featureCount() for node in group.findLayers()) > 0
    assert all(child.children() for child in group.findGroups())


def test_the_locator_finds_a_street_and_zooms_to_it(user, grid_town, locate):
    assert not locate("strasse")
    user.open_roads(grid_town.osm)
    assert len(locate("STRASSE")) == 5
    (result,) = locate("大街 3")
    assert (result.displayString, result.description) == ("大街 3", "Street")
    result.filter.triggerResult(result)
    assert user.panel.overlay.location_at(user.canvas.center()) == pytest.approx(junction(3, 2), abs=1e-5)
    assert user.panel.overlay.marks("found")


def test_the_locator_finds_added_places_and_the_stops_of_the_run(user, run, grid_town, locate, tmp_path):
    (tmp_path / "own.csv").write_text("name,lon,lat\nCafé Été,{},{}\n".format(*junction(1, 1)), "utf-8")
    user.panel.tabs.setCurrentWidget(user.form)
    user.open_roads(grid_town.osm)
    user.add_places_file(tmp_path / "own.csv")
    assert [(one.displayString, one.description) for one in locate("cafe ete")] == [("Café Été", "Place")]
    name = run.plan.layers["stops"]["name"].iloc[1]
    assert (name, "Stop") in [(one.displayString, one.description) for one in locate(name)]


@pytest.mark.parametrize("scale", [50_000, 3_000, 20])
def test_the_selected_route_has_arrows_in_view_that_point_its_way_at_any_zoom(user, run, scale):
    user.select_route(0)
    mark = user.panel.overlay.marks("highlight")[2]
    line = shapely.from_wkt(user.panel.overlay.on_map(mark.geometry, mark.crs).asWkt())
    user.canvas.setCenter(QgsPointXY(*line.interpolate(0.31, normalized=True).coords[0]))
    user.canvas.zoomScale(scale)
    (band,) = (band for band in user.bands() if band.asGeometry().type() == Qgis.GeometryType.Polygon)
    assert user.canvas.extent().intersects(band.asGeometry().boundingBox())
    pixel, forward = user.canvas.mapUnitsPerPixel(), []
    for arrow in shapely.get_parts(shapely.from_wkt(band.asGeometry().asWkt())):
        tip, *tail = shapely.get_coordinates(arrow)[:3]
        assert np.hypot(*(tip - np.mean(tail, axis=0))) == pytest.approx(16 * pixel, rel=0.01)
        forward.append(line.project(shapely.Point(tip)) > line.project(shapely.Point(np.mean(tail, axis=0))))
    assert np.mean(forward) > 0.7  # all but those on a street that is driven both ways


def test_a_landmarks_name_has_a_line_to_its_mark(qgis_app):
    layer = QgsVectorLayer("Point?field=place_id:int", "places", "memory")
    apply_style(layer, landmark_style({1: "Hospital"}))
    settings = layer.labeling().settings()
    assert settings.callout().enabled()


def show_routes(user, run, names):
    plan = read_plan(run.path)
    rows = [plan.routes.assign(route_id=at, scheme=name) for at, name in enumerate(names, 1)]
    plan = replace(plan, layers=plan.layers | {"routes": pd.concat(rows, ignore_index=True)})
    user.panel.widen()
    user.compare.show_runs({Run.of(run.path, plan): "Run"})
    flush()
    return user.compare.details.comparison


def test_four_schemes_fit_the_dock_and_twelve_scroll_beside_their_names(user, run):
    table = show_routes(user, run, ["express", "arterial", "demand", "riders"])
    assert user.panel.width() <= user.panel.fontMetrics().horizontalAdvance("0" * 60)
    assert not table.isColumnHidden(0)
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert not user.compare.routes.horizontalScrollBar().maximum()
    table = show_routes(user, run, ["demand"] * 12)
    assert table.horizontalHeader().length() > table.viewport().width()
    assert table.verticalHeader().isVisible()


def test_details_are_folded_until_their_group_is_opened_and_stay_open(user, run):
    table = user.compare.details.comparison

    def shown():
        return {title for row, title in enumerate(column(table, 0)) if not table.isRowHidden(row)}

    assert shown() & {"Length (km)", "Route", "Left turns"} == {"Length (km)", "Route"}
    title = table.item(column(table, 0).index("Route"), 0)
    table.scrollToItem(title)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(title).center())
    assert shown() & {"Left turns", "Layover (min)"} == {"Left turns"}
    user.select_route(0)
    assert "Left turns" in shown()
    table.setCurrentCell(column(table, 0).index("Route"), 0)
    QTest.keyClick(table, Qt.Key.Key_Space)
    assert "Left turns" not in shown()
