"""A project that measures in miles has its settings, refusals and notes in miles and feet."""

import re
from dataclasses import replace

import pytest
from qgis.core import Qgis

from cruise_planner import VEHICLES, load_scheme
from cruise_planner.qgis_plugin.panel.form.depot_section import VehicleDialog

METRIC_LENGTH = r"\d k?m\b"


@pytest.fixture
def miles(user, project):
    project.setDistanceUnits(Qgis.DistanceUnit.Miles)
    user.wait()


def test_rows_follow_the_projects_unit_and_keep_their_values(user, project):
    service = user.form.service
    walk, speeds = service.boxes["walk_m"], service.boxes["running_kmh"]
    speeds.setText("30; 24; 21; 17")
    before = service.boxes.values(), user.form.search.values()

    project.setDistanceUnits(Qgis.DistanceUnit.Miles)
    assert (walk.value(), speeds.text()) == (1312, "18.64; 14.91; 13.05; 10.56")
    assert service.form.labelForField(walk).text().endswith("(ft)")
    assert (service.boxes.values(), user.form.search.values()) == before

    walk.setValue(2640)
    service.boxes["commercial_speed_kmh"].setValue(10)
    service.boxes["stop_spacing_m"].setValue(0)
    held = service.boxes.values()
    assert (held["walk_m"], held["commercial_speed_kmh"], held["stop_spacing_m"]) == (804.672, 16.09344, 100)

    project.setDistanceUnits(Qgis.DistanceUnit.Meters)
    assert walk.value() == 804.672
    assert service.form.labelForField(walk).text().endswith("(m)")
    assert service.boxes.values() == held


def test_a_cost_by_distance_is_per_mile(user, miles):
    service = user.form.service
    service.boxes["cost_per_km"].setValue(3.218688)
    assert service.form.labelForField(service.boxes["cost_per_km"]).text() == "Cost (per mi)"
    assert service.boxes.values()["cost_per_km"] == pytest.approx(2)


def test_a_bus_shown_in_feet_is_still_its_preset(user, miles):
    dialog = VehicleDialog(VEHICLES["standard"], user.panel)
    assert dialog.boxes["length_m"].value() == 39.37
    assert dialog.read() == VEHICLES["standard"]


def test_a_schemes_buffers_are_in_feet(user, miles):
    schemes = user.form.schemes
    schemes.list.setCurrentRow(2)
    user.press(schemes.edit)
    assert user.dialog.bands.cellWidget(0, 0).value() == 98.43
    user.dialog.name.setText("mine")
    assert user.dialog.read() == replace(load_scheme("demand"), name="mine")
    user.dialog.reject()


def test_refusals_and_notes_quote_miles_and_feet(user, miles, grid_town):
    notes = user.plan_grid_town(grid_town).plan.notes
    assert any(re.search(r"moved \d+ ft", note) for note in notes)
    assert not re.search(METRIC_LENGTH, " ".join(notes))

    user.form.depot.budget.length.setValue(0.05)
    user.plan()
    assert re.search(r"is \d\.\d\d mi: \d\.\d\d mi over the budget", user.form.depot.alert.text())

    lon, lat = user.form.values()["depot"]
    user.form.depot.show_values({"depot": [lon, lat + 0.1]})
    user.plan()
    assert "the limit is 1,640 ft" in user.form.depot.alert.text()

    user.form.service.boxes["running_kmh"].setText("200; 20; 15; 10")
    user.plan()
    assert re.search(
        r"\(mph\) must be a number from [\d.]+ to [\d.]+, not 200", user.form.service.alert.text()
    )
