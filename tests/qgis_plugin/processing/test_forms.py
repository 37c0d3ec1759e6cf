"""The toolbox and batch mode send a value for every parameter, even for those left alone."""

import processing
import pytest
from qgis.core import QgsApplication, QgsProcessingContext
from qgis.gui import QgsGui, QgsProcessingGui

from cruise_planner import read_plan
from tests.grid_town import DEPOT_TEXT, QUICK_PARAMETERS, spot, write_extras

pytestmark = pytest.mark.usefixtures("provider")


@pytest.mark.parametrize("name", ["plan", "score", "path", "pickups", "refuel"])
def test_untouched_widgets_keep_the_defaults(name, grid_town, project, tmp_path):
    extras = write_extras(tmp_path)
    given = {
        "plan": QUICK_PARAMETERS,
        "score": {"LINES": str(extras.lines)},
        "path": {"FROM": spot(3, 2.5), "TO": spot(2, 2.5)},
        "pickups": {"BOOKINGS": str(extras.bookings), "DEPOT": DEPOT_TEXT, "SEATS": 4},
        "refuel": {"STATIONS": str(extras.uses), "TANK_SIZE": 60},
    }[name] | {"OSM_FILE": str(grid_town.osm)}
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"cruiseplanner:{name}")
    context = QgsProcessingContext()

    def untouched(form):
        values = {}
        for definition in algorithm.parameterDefinitions():
            wrapper = QgsGui.processingGuiRegistry().createParameterWidgetWrapper(definition, form)
            widget = wrapper.createWrappedWidget(context)
            values[definition.name()] = wrapper.parameterValue() if widget else ""  # an empty output cell
        return values

    def settings(parameters, file):
        output = processing.run(algorithm.id(), parameters | {"OUTPUT": str(tmp_path / file)})["OUTPUT"]
        return read_plan(output).settings

    scripted = settings(given, "script.gpkg")
    assert settings(untouched(QgsProcessingGui.WidgetType.Standard) | given, "form.gpkg") == scripted
    assert settings(untouched(QgsProcessingGui.WidgetType.Batch) | given, "batch.gpkg") == scripted
