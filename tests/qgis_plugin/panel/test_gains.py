import shutil

import pytest
from shapely import LineString

import cruise_planner as cp
from cruise_planner.qgis_plugin.panel.results.runs import Run, nodes_in, plan_groups
from tests.qgis_plugin.panel.user import column, figure
from tests.transit.test_gain_layers import layer, plan_of, shuttle, town


@pytest.fixture(scope="module")
def proposals(tmp_path_factory):
    """Two lines of the proposal "west", and one of "east" beside the existing service."""
    area = town(existing_service=cp.Source(layer([LineString([(3150, 0), (4150, 0)])], name=["Old"])))
    lines = [shuttle(area, 150, end, proposal="west") for end in (2150, 1150)]
    path = tmp_path_factory.mktemp("proposals") / "plan.gpkg"
    cp.write_plan(plan_of(area, *lines, shuttle(area, 2150, 4150, proposal="east")), path)
    return path


@pytest.fixture
def shown(user, proposals, tmp_path, project):
    path = shutil.copyfile(proposals, tmp_path / "plan.gpkg")
    user.panel.runs.add(Run.of(path, cp.read_plan(path)))
    user.wait()
    return plan_groups(project)[user.compare.run.path]


def test_the_maps_follow_the_switches_and_the_selected_proposal(user, shown):
    def visible(role):
        return [(one.name(), one.layer().featureCount()) for one in nodes_in(shown, role) if one.isVisible()]

    def legends(role):
        return [one.name() for one in nodes_in(shown, role) if one.isExpanded() and one.parent().isExpanded()]

    assert (visible("gains"), visible("zones"), len(visible("existing_lines"))) == ([], [], 1)
    user.compare.switches["gains"].click()
    for position, name in ((0, "west"), (3, "east"), (2, "west")):
        user.select_route(position)
        assert visible("gains") == [(name, 1)]
        assert (legends("gains"), legends("zones")) == ([name], [])
    user.compare.switches["zones"].click()
    assert (visible("gains"), [count for _, count in visible("zones")]) == ([], [2])


def test_the_selected_route_leaves_its_lane_for_the_highlight(user, shown):
    def lanes_mm():
        context, lanes = user.canvas.createExpressionContext(), []
        for route in (node.layer() for node in nodes_in(shown, "routes")):
            context.setFeature(next(route.getFeatures()))
            line = route.renderer().symbol()[0].subSymbol()[0]
            lanes.append(line.dataDefinedProperties().valueAsDouble(line.Property.Offset, context, -1)[0])
        return lanes

    assert lanes_mm() == [0.45, 1.35, 2.25]
    user.select_route(2)
    assert lanes_mm() == [0.45, 0, 2.25]
    user.select_route(0)  # the total of the first two
    assert lanes_mm() == [0, 0, 2.25]


def test_the_dots_of_places_give_way_to_a_map_of_zones(user, shown):
    user.select_route(0)
    counts = [len(user.panel.overlay.marks("highlight"))]
    for _ in range(2):
        user.compare.switches["gains"].click()
        counts.append(len(user.panel.overlay.marks("highlight")))
    assert counts == [5, 4, 5]


def test_the_total_comes_first_and_a_line_has_its_load_and_times(user, shown):
    assert figure(user, "Trips helped a day")[:3] == ["15,000", "15,000", "0"]
    user.select_route(1)
    trips = user.compare.details.trips
    assert trips.chart.loads.on_board[0] == pytest.approx(trips.chart.loads.boardings.sum(), abs=0.2)
    assert [column(trips.times, at)[0] for at in range(3)] == ["150 – 2150", "25 / 25", "10 / 10"]
