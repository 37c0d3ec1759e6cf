"""Two schemes that choose one route, and the one turn list, wherever a plan is shown."""

import html
import re
from dataclasses import replace

import pytest
from matplotlib.image import imread

from cruise_planner import plan, write_plan
from cruise_planner.design.schemes.scheme_file import load_scheme
from cruise_planner.outputs.map_image import write_map
from cruise_planner.outputs.report import write_report
from cruise_planner.outputs.summary import summary_tables
from cruise_planner.qgis_plugin.panel.results.route_lists import _listed
from cruise_planner.qgis_plugin.panel.results.runs import Run, nodes_in
from cruise_planner.qgis_plugin.plan_layers import add_plan_to_project
from cruise_planner.qgis_plugin.print_layout import Sheet
from tests.grid_town import quick_request


@pytest.fixture(scope="module")
def agreed():
    return plan(quick_request(schemes=["demand", replace(load_scheme("demand"), name="twin")]))


def report_of(made, folder):
    write_report(made, folder / "report.html")
    return html.unescape((folder / "report.html").read_text(encoding="utf-8"))


def test_qgis_draws_the_route_and_its_stops_once(agreed, project, tmp_path):
    write_plan(agreed, tmp_path / "plan.gpkg")
    group = add_plan_to_project(tmp_path / "plan.gpkg", project)
    assert [node.name() for node in nodes_in(group, "routes")] == ["demand = twin (best)"]
    (stops,) = nodes_in(group, "stops")
    legend = [(entry.label(), entry.renderState()) for entry in stops.layer().renderer().categories()]
    assert legend == [("demand = twin", True), ("twin, same as demand", False)]


def test_the_panel_the_layout_and_the_terminal_say_that_they_agree(agreed, tmp_path):
    labels = ["demand", "twin, same as demand"]
    assert [route["list_label"] for route in Run.of(tmp_path, agreed).routes] == labels
    first, second = (row[0] for row in Sheet.of(agreed).table[1:])
    assert second == f"{first} (2)"
    assert ["Same route as", "", "demand"] in summary_tables(agreed)[0]


def test_the_report_and_the_image_hold_one_map(agreed, tmp_path):
    page = report_of(agreed, tmp_path)
    assert page.count("Stops: ") == 1
    assert re.search(r"Same route as</td><td ?/?>(</td>)?<td>Loop via", page)
    apart = replace(agreed, layers=agreed.layers | {"routes": agreed.routes.drop(columns="same_as")})
    write_map(agreed, tmp_path / "one.png")
    write_map(apart, tmp_path / "two.png")
    one, two = (imread(tmp_path / name).shape[1] for name in ("one.png", "two.png"))
    assert two / one == pytest.approx(2, abs=0.1)


def test_the_panel_and_the_report_list_the_same_turns(agreed, project, tmp_path):
    steps = agreed.layers["route_steps"].query("route_id == 1").head(5)
    steps = steps.assign(
        name=["High", "", "High", "Low", ""], turn=["left", "straight", "none", "straight", "right"]
    )
    page = report_of(replace(agreed, layers=agreed.layers | {"route_steps": steps}), tmp_path)
    in_report = re.findall(r">((?:Start|Continue|Left|Right) (?:on|into) [^<]+)<", page)
    assert in_report == ["Left into High", "Continue on Low", "Right into an unnamed road"]
    in_panel = [row[1:3] for row in _listed("route_steps", steps, Run.of(tmp_path, agreed))[1]]
    assert in_panel == [("High", "Turn left"), ("Low", "Continue"), ("unnamed road", "Turn right")]
