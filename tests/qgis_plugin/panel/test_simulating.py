from pathlib import Path

import pytest
from qgis.core import (
    QgsDateTimeRange,
    QgsExpressionContextUtils,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProject,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QSize

from cruise_planner import read_plan
from cruise_planner.outputs.styles.simulation import MODE_COLOURS
from cruise_planner.qgis_plugin.panel.results.runs import nodes_in, plan_groups
from cruise_planner.qgis_plugin.plan_layers import SIMULATED_LINE
from tests.qgis_plugin.panel.user import column, wait_until

STORED = Path(__file__).parents[2] / "stored"


def simulate(user, button):
    user.press(button)
    wait_until(lambda: not user.panel.simulating.is_adding)
    user.wait()
    return plan_groups(QgsProject.instance(), SIMULATED_LINE)


def colour_at(layer, point, moment):
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setOutputSize(QSize(41, 41))
    settings.setExtent(QgsRectangle(point.x - 5e-4, point.y - 5e-4, point.x + 5e-4, point.y + 5e-4))
    settings.setIsTemporal(True)
    settings.setTemporalRange(QgsDateTimeRange(moment, moment.addSecs(20)))
    context = settings.expressionContext()
    context.appendScope(QgsExpressionContextUtils.mapSettingsScope(settings))
    settings.setExpressionContext(context)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage().pixelColor(20, 20).name()


@pytest.mark.usefixtures("run")
def test_a_button_simulates_the_route_and_the_map_plays_the_day(user, tmp_path):
    simulating, page = user.panel.simulating, user.panel.simulating.page
    page.rows["days"].setValue(1)
    page.rows["days_only"].setChecked(True)
    page.rows["requests_per_hour"].setValue(3)
    ((path, group),) = simulate(user, simulating.button).items()
    assert (user.panel.tabs.currentWidget(), user.message) == (page, "")
    assert "48 requests a day" in page.findings.text()
    stored = read_plan(path).layers
    assert (
        column(page.figures, 3)[page.figures.keys.index("mean_wait_min")]
        == f"{stored['modes']['mean_wait_min'][2]:.1f}"
    )
    assert not any(plan.isVisible() for plan in plan_groups(QgsProject.instance()).values())

    user.choose(page.mode, "On demand")
    (buses,) = (node.layer() for node in nodes_in(group, "simulated moves") if node.isVisible())
    user.press(page.play)
    user.press(page.play)
    move = stored["moves"].query("mode == 'on-demand' and load > 0 and arrive_s - leave_s > 60").iloc[0]
    begins = user.canvas.temporalController().temporalExtents().begin()
    assert begins.time().hour() == 6
    halfway = begins.addSecs(round((move.leave_s + move.arrive_s) / 2) - 6 * 3600)
    assert (
        colour_at(buses, move.geometry.interpolate(0.5, normalized=True), halfway)
        == MODE_COLOURS["on-demand"]
    )
    assert colour_at(buses, move.geometry.interpolate(0), halfway) == "#ffffff"

    page.rows["buses"].setValue(2)
    assert len(groups := simulate(user, page.run)) == 1
    assert "a fleet of 2" in page.findings.text()
    user.panel.tabs.setCurrentWidget(user.compare)
    assert [one.isVisible() for one in (*groups.values(), *plan_groups(QgsProject.instance()).values())] == [
        False,
        True,
    ]

    user.pick(user.panel.runs.export.menu(), "Report")
    user.confirm()
    user.name_file(tmp_path / "report.html")
    assert "with a fleet of 2" in (tmp_path / "report.html").read_text(encoding="utf-8")

    QgsProject.instance().clear()
    user.wait()
    assert not user.panel.tabs.isTabVisible(user.panel.tabs.indexOf(page))
    user.panel.tabs.setCurrentWidget(user.compare)
    user.press(user.panel.runs.open)
    user.name_file(STORED / "simulation-v2.gpkg")
    wait_until(lambda: user.panel.tabs.currentWidget() is page)
    assert "20 requests a day" in page.findings.text()
    user.choose(page.charted, "Served")
    assert page.chart.curves.title == "Served (%)"
    assert column(page.studies[0], 0) == ["Fixed route", "Cruise", "On demand"]


@pytest.mark.usefixtures("run")
def test_bookings_without_times_are_named_in_the_tab(user, tmp_path):
    (tmp_path / "bookings.csv").write_text("lon,lat\n-71.097,42.372\n")
    page = user.panel.simulating.page
    page.bookings.choose({"data": str(tmp_path / "bookings.csv")})
    assert simulate(user, user.panel.simulating.button) == {}
    assert page.alert.isVisible()
    assert "no pickup time: line 2" in page.alert.text()
