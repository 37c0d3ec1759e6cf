import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import cruise_planner as cp
from cruise_planner.language import Text
from cruise_planner.outputs.geopackage.record import from_values, stored_values
from cruise_planner.settings import Kind, Settings, setting, settings_of, stored_names
from cruise_planner.tools.form import filled, form_of
from cruise_planner.tools.toolbox import TOOLS, tool_form
from cruise_planner.units import Unit

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    ("values", "name", "message"),
    [
        (
            {"layover_share": 10},
            "layover_share",
            r"Layover \(share of 1\) must be a number from 0 to 1, not 10",
        ),
        ({"days_per_week": 2.5}, "days_per_week", "Days a week must be a whole number"),
        ({"units": "nautical"}, "units", "must be one of metric, imperial"),
        ({"running_kmh": [30, 24, 21, 1]}, "running_kmh", "from 3 to 100, not 1"),
        ({"headway_min": None}, "headway_min", "not None"),
    ],
)
def test_a_value_is_checked_against_its_declaration(values, name, message):
    with pytest.raises(cp.InputError, match=message) as raised:
        cp.ServiceSettings(**values)
    assert raised.value.setting == name


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_no_two_settings_of_a_tool_share_a_key_or_a_title(tool):
    form = tool_form(tool)
    assert len({s.key for s in form}) == len({s.title() for s in form}) == len(form)


def test_a_preset_can_be_changed_in_part():
    given = {"roads": [lambda _: {"data": "roads.shp"}], "vehicle": "minibus", "vehicle_height_m": 3.0}
    assert filled(cp.NetworkRequest, given).vehicle == replace(cp.VEHICLES["minibus"], height_m=3.0)


def test_a_renamed_field_keeps_its_option_and_its_stored_value():
    @dataclass(frozen=True)
    class Before(Settings):
        dwell_s: float = setting(20.0, Text("Dwell"), Unit.SECONDS)

    @dataclass(frozen=True)
    class After(Settings):
        stop_time_s: float = setting(20.0, Text("Dwell"), Unit.SECONDS, key="dwell_s", stored="dwell_s")

    stored = stored_values(Before(35.0))
    assert from_values(stored, After) == filled(After, {"dwell_s": 35.0}) == After(35.0)
    assert stored_values(After(35.0)) == stored
    assert [s.key for s in form_of(After)] == ["dwell_s"]


def test_a_plan_of_format_1_opens_after_a_field_is_renamed():
    @dataclass(frozen=True)
    class Bus(Settings):
        length_m: float = setting(1.0, Text("Length"))
        width_m: float = setting(1.0, Text("Width"))
        height_m: float = setting(1.0, Text("Height"))
        mass_t: float = setting(1.0, Text("Mass"), stored="weight_t")
        sharpest_turn_deg: float = setting(1.0, Text("Turn"))
        axle_load_t: float | None = setting(None, Text("Axle load"))

    assert from_values(cp.read_plan(STORED / "plan-v1.gpkg").settings["vehicle"], Bus).mass_t == 18


def test_every_name_that_was_ever_stored_is_still_read():
    """After renaming a field, give it `stored=` with its old name. Never take a name out of the file."""
    for owner, names in json.loads((STORED / "setting-names.json").read_text()).items():
        assert set(names.split()) <= set(stored_names(getattr(cp, owner)).values()), owner


def test_the_kind_of_a_setting_follows_from_its_type():
    kinds = {name: s.kind for name, s in settings_of(cp.PlanRequest).items()}
    expected = {"max_km": Kind.NUMBER, "buses": Kind.COUNT, "via": Kind.POINTS, "service": Kind.GROUP}
    assert expected.items() <= kinds.items()
