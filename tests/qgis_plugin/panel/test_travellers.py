"""Homes and trips in the panel."""

import geopandas as gpd
import pytest
from shapely import Point

from tests.grid_town import junction, spot
from tests.qgis_plugin.panel.user import figure, saved_layer


@pytest.fixture
def travellers(user, grid_town):
    user.set_up_grid_town(grid_town)
    user.panel.tabs.setCurrentWidget(user.form.refine)
    assert user.form.travellers.isCollapsed()
    user.form.travellers.setCollapsed(False)
    return user.form.travellers


def test_a_layer_of_homes_asks_for_its_field_and_gives_residents(user, travellers, tmp_path):
    census = gpd.GeoDataFrame({"P1": [120], "P2": [45]}, geometry=[Point(junction(0, 0))], crs=4326)
    saved_layer(census, tmp_path, "census")
    user.form.list_layers()
    user.choose(travellers.pickers["homes"].list, "census")
    user.plan()
    assert "choose the field that holds the count from: P1, P2" in travellers.alert.text()
    user.press(travellers.pickers["homes"].options)
    user.choose(user.dialog.field, "P2")
    user.confirm()
    user.plan()
    assert figure(user, "Residents within a 400 m walk") == ["45"]


def test_trips_bring_up_their_zones_and_are_restored(user, travellers, tmp_path):
    trips, zones = tmp_path / "trips.csv", tmp_path / "zones.csv"
    trips.write_text("Survey of 2030\norigin,destination,am,pm\n1,2,30,70\n")
    zones.write_text(f"zone,lon,lat\n1,{spot(0, 0)}\n2,{spot(4, 4)}\n")
    assert not travellers.pickers["zones"].isVisible()
    for name, path in (("trips", trips), ("zones", zones)):
        user.press(travellers.pickers[name].open)
        user.name_file(path)
    user.press(travellers.pickers["trips"].options)
    user.dialog.field.setEditText("pm")
    user.confirm()
    run = user.plan()
    assert any("70 of its 70" in note for note in run.plan.notes)
    user.form.show_values({})
    assert not any(travellers.values().values())
    user.form.show_values(run.plan.settings)
    assert travellers.values()["trips"]["count_field"] == "pm"
    assert travellers.pickers["zones"].list.currentText() == "zones.csv"
