from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cruise_planner import Cache, Editor, Edits, InputError, PlanRequest, TripSource, redesign
from tests.grid_town import DEPOT, junction, quick_request
from tests.tools.test_keep import drives, steps
from tests.town import at, grid

RING = [(0.5, 0), (2, 0), (2, 1), (0, 1), (0, 0), (0.5, 0)]


def editing(**changes):
    editor = Editor(None, quick_request(**changes), Cache())
    editor.draw([DEPOT, junction(2, 0.5), junction(1.5, 1), junction(0, 0.5)])
    assert drives(shape(editor), RING)
    return editor


def shape(editor, line=None):
    return (
        editor.area.frame.layer({"id": [1]}, [(line or editor.lines[1]).route.line]).to_crs(4326).geometry[0]
    )


@pytest.mark.parametrize(
    "changes", [{}, {"max_km": None, "max_minutes": 14}, {"max_km": None, "buses": 1, "schemes": ["riders"]}]
)
def test_the_rest_is_redesigned_around_a_lock_past_the_depot_and_a_set_stop(changes):
    editor = editing(**changes)
    editor.lock(1, junction(0, 0.5), junction(1.5, 0))
    editor.rename_stop(1, editor.add_stop(1, junction(1.7, 1)), "Mine")
    editor.rename(1, "Blue")
    old, before = editor.lines[1], editor.quick_figures(1)
    editor.improve(1)
    new, after = editor.lines[1], editor.quick_figures(1)
    assert after["pois_walk"] > before["pois_walk"] or "buses" in changes  # everyone can walk in this town
    assert not after["over_budget"]
    assert not after["over_fleet"]
    assert drives(shape(editor), [(0, 0.5), (0, 0), (1.5, 0)])
    assert np.diff(new.locked_m).sum() == pytest.approx(np.diff(old.locked_m).sum(), abs=0.2)
    spots = [line.route.xy_at(line.stops.along_m)[line.stops.names.index("Mine")] for line in (old, new)]
    assert spots[1] == pytest.approx(spots[0], abs=0.1)
    assert (new.name, new.colour) == ("Blue", old.colour)


def test_a_route_for_riders_is_improved_to_save_more_minutes(brief_search):
    depot, east = at(200, 0), at(2400, 200)
    trips = pd.DataFrame(
        [(*depot, *east, 100)], columns=["from_lon", "from_lat", "to_lon", "to_lat", "trips"]
    )
    request = PlanRequest(
        roads=grid(size=7, block_m=400).source(),
        trips=TripSource(trips),
        depot=depot,
        buses=3,
        schemes=["riders"],
        effort="quick",
        drive_on="right",
    )
    editor = Editor(None, request)
    editor.draw([depot, at(2400, 2200), at(2400, 200)])
    before = editor.trip_figures()[1]["minutes_saved"]
    editor.improve(1)
    assert editor.trip_figures()[1]["minutes_saved"] > before + 100


def test_a_line_that_meets_the_request_or_is_locked_whole_comes_back_itself():
    editor = editing(max_km=1.5)
    line = editor.lines[1]
    assert redesign(editor.request, line, smallest_change=True) is line
    locked = replace(line, locked_m=((0, line.route.length_m),))
    assert redesign(editor.request, locked) is locked


def test_the_smallest_change_takes_up_a_pin_and_leaves_the_rest():
    editor = editing()
    editor.change(via=[junction(3, 0.5)])
    editor.improve(1, smallest_change=True)
    assert drives(shape(editor), [(0.5, 0), (3, 0), (3, 1), (0, 1), (0, 0), (0.5, 0)])
    pin = editor.area.frame.point(junction(3, 0.5)).coords[0]
    assert np.hypot(*(editor.lines[1].stops.door_xy - pin).T).min() <= 50


def test_the_smallest_change_goes_round_a_closure_but_not_one_in_a_lock():
    editor = editing()
    line, request = editor.lines[1], replace(editor.request, edits=Edits(closed=(junction(2, 0.5),)))
    changed = shape(editor, redesign(request, line, smallest_change=True))
    assert (16, 4) not in steps(changed)
    assert drives(changed, [(1, 1), (0, 1), (0, 0), (1, 0)])
    with pytest.raises(InputError, match="locked stretch"):
        redesign(request, replace(line, locked_m=((300, 600),)), smallest_change=True)


def test_a_line_over_the_budget_is_cut_short_unless_its_locks_forbid():
    editor = editing(max_km=1.2)
    line = editor.lines[1]
    assert drives(
        shape(editor, redesign(editor.request, line, smallest_change=True)), [(1, 0), (1, 1), (0, 1), (0, 0)]
    )
    with pytest.raises(InputError, match="Raise the budget"):
        redesign(editor.request, replace(line, locked_m=((400, 500),)), smallest_change=True)
