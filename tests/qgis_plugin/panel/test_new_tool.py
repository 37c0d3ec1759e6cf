"""One record and one line in the list are all that a new tool takes."""

import processing
import pytest

from cruise_planner import NetworkRequest, Plan, StudyArea, read_plan
from cruise_planner.cli import main
from cruise_planner.language import Text
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.tools.tool import Tool
from cruise_planner.tools.toolbox import TOOLS


def list_roads(request, cache, progress):
    area = StudyArea(request, cache, progress)
    roads = area.road_map.roads
    layer = area.frame.layer({"name": roads["name"].to_numpy()}, roads.geometry.to_numpy())
    return Plan({"roads": layer}, to_record(request), command="roads")


@pytest.fixture(autouse=True)
def roads_tool():
    """Listed before the plugin loads."""
    TOOLS.append(
        Tool(
            name="roads",
            title=Text("List roads"),
            tags=Text("road,list"),
            help=[Text("Writes the roads as they were read.")],
            request=NetworkRequest,
            compute=list_roads,
            layers=lambda request: {"roads"},
            main_layer="roads",
        )
    )
    yield
    TOOLS.pop()


def test_a_listed_tool_is_a_command_and_an_algorithm(user, grid_town, tmp_path):
    by_command, by_algorithm = tmp_path / "command.gpkg", tmp_path / "algorithm.gpkg"
    assert main(["roads", str(grid_town.osm), "-o", str(by_command)]) == 0
    results = processing.run(
        "cruiseplanner:roads", {"OSM_FILE": str(grid_town.osm), "OUTPUT": str(by_algorithm)}
    )
    first, second = (read_plan(path).layers["roads"] for path in (by_command, by_algorithm))
    assert first["name"].any()
    assert first.equals(second)
    assert results["ROADS"] == f"{by_algorithm}|layername=roads"
