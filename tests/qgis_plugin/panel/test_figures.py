"""A figure is declared once, and reads the same wherever it is shown."""

import html
from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.axes import Axes
from qgis.core import Qgis
from qgis.PyQt.QtCore import QLocale

from cruise_planner import read_plan, write_map, write_report, write_spreadsheet
from cruise_planner.language import Text
from cruise_planner.outputs.summary import summary_tables
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.qgis_plugin.print_layout import Sheet
from cruise_planner.transit import metrics
from cruise_planner.transit.metrics import Group, Metric, Rank
from cruise_planner.units import Unit
from tests.qgis_plugin.panel.user import column, figure


@pytest.fixture
def german_numbers():
    before, german = QLocale(), QLocale("de_DE")
    german.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)  # as QGIS does by default
    QLocale.setDefault(german)
    yield
    QLocale.setDefault(before)


@pytest.mark.parametrize(
    ("system", "distance_unit", "unit", "number", "cell"),
    [
        ("metric", Qgis.DistanceUnit.Meters, "km", "3.218,7", 3218.69),
        ("imperial", Qgis.DistanceUnit.Miles, "mi", "2.000,0", 2000),
    ],
)
def test_one_declaration_shows_a_new_figure_everywhere(
    user, run, project, german_numbers, monkeypatch, tmp_path, system, distance_unit, unit, number, cell
):
    declared = Metric("empty_m", Text("Empty running"), Group.OPERATION, Unit.LONG_M, 1, Rank.HEADLINE)
    monkeypatch.setattr(metrics, "METRICS", [*metrics.METRICS, declared])
    plan = read_plan(run.path).shown_in(system)
    plan = replace(plan, layers=plan.layers | {"routes": plan.routes.assign(empty_m=3_218_688.0)})
    heading = f"Empty running ({unit})"

    project.setDistanceUnits(distance_unit)
    page = ComparePage(user.panel.overlay)
    page.show_runs({Run.of(run.path, plan): "Run"})
    table = page.details.comparison
    assert dict(zip(column(table, 0), column(table, 1), strict=True))[heading] == number
    last = page.routes.columnCount() - 1
    assert page.routes.headerItem().text(last) == "Empty running"
    assert page.routes.topLevelItem(0).child(0).text(last) == f"{number} {unit}"

    assert [heading, number] in summary_tables(plan)[0]
    assert (heading, number) in zip(*Sheet.of(plan).table, strict=True)

    write_report(plan, tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert f"<b>{number}</b>{heading}" in report

    write_spreadsheet(plan, tmp_path / "table.csv")
    assert pd.read_csv(tmp_path / "table.csv")[heading].tolist() == [cell]

    written = []
    monkeypatch.setattr(Axes, "annotate", lambda _, text, **__: written.append(text))
    write_map(plan, tmp_path / "map.png")
    assert any(f"Empty running: {number} {unit}" in text for text in written)


def test_exports_follow_a_project_that_changes_to_miles(user, run, project, tmp_path):
    project.setDistanceUnits(Qgis.DistanceUnit.Miles)
    user.wait()
    miles = f"{run.routes[0]['length_m'] / 1609.344:.2f}"
    assert figure(user, "Length (mi)") == [miles]

    user.pick(user.panel.runs.export.menu(), "Report")
    user.confirm()
    user.name_file(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"<b>{miles}</b>Length (mi)" in report
    assert not any(metric in report for metric in ("(km)", ">km<", ">m<", "km/h", " km<", "400 m"))

    user.pick(user.panel.runs.export.menu(), "Print layout")
    (layout,) = project.layoutManager().layouts()
    assert layout.itemById("scale").unitLabel() in ("ft", "mi")
    assert miles in [cell.content() for cell in layout.multiFrames()[0].tableContents()[1]]


def test_the_comparison_leads_with_the_figures_that_decide(user, run):
    titles = column(user.compare.details.comparison, 0)
    assert titles[: titles.index("Reach")] == [
        "Helps hardly anyone",
        "Minutes saved per 10,000 trips",
        "Trips helped per 10,000",
        "Share of homes within a walk (%)",
        "Places within a 400 m walk",
        "Length (km)",
        "Run time (min)",
        "Buses",
        "Headway (min)",
    ]
    assert user.compare.verdict.text().startswith("Hardly anyone gains from demand")
