from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
import shapely

from cruise_planner import AreaRequest, Editor, InputError, Line, RoadSource
from cruise_planner.sources.model import Access, RoadClass
from tests.town import Town, at, corners, grid

RING = [(100, 0), (1000, 100), (900, 1000), (0, 900)]
RING_CORNERS = [(100, 0), (1000, 0), (1000, 1000), (0, 1000), (0, 0), (100, 0)]


@pytest.fixture
def town():
    return grid(6)


@pytest.fixture
def ring(town, monkeypatch):
    """Makes an editor whose route 1 runs anticlockwise round the town as it is by then."""

    def make(points=RING, closed=True):
        monkeypatch.setattr("cruise_planner.transit.study_area.read_roads", lambda *_: town.road_map())
        editor = Editor(None, AreaRequest(roads=RoadSource(town.layer()), drive_on="right"))
        editor.draw([at(*xy) for xy in points], closed)
        return editor

    return make


def way(editor, route=1):
    """Its ends, and where it turns."""
    xy = corners(editor.lines[route].route.line)
    heading = np.sign(np.diff(xy, axis=0))
    return [xy[0], *compress(xy[1:], np.diff(heading, axis=0).any(axis=1)), xy[-1]]


def stops(editor, route=1):
    own = editor.lines[route].stops
    return {tuple(xy): name for xy, name in zip(own.xy.round().astype(int).tolist(), own.names, strict=True)}


def closing(editor, *xy):
    editor.change(edits=replace(editor.request.edits, closed=(at(*xy),)))


def test_a_drag_changes_only_the_stretch_between_two_waypoints_as_its_preview_showed(ring):
    editor = ring()
    before, preview = stops(editor), editor.preview(1, at(500, 0), at(500, 200))
    assert way(editor) == RING_CORNERS

    editor.drag(1, at(500, 0), at(500, 200))
    line = editor.lines[1]
    assert line.route.line.hausdorff_distance(preview.shape) < 0.01
    assert way(editor)[-4:] == RING_CORNERS[-4:]
    assert [corners(one.point)[0] for one in line.waypoints] == [RING[0], (500, 200), *RING[1:]]
    elsewhere = {xy: name for xy, name in before.items() if xy[1] > 100}
    assert len(elsewhere) > 4
    assert elsewhere.items() <= stops(editor).items()
    assert any(y == 196 for _, y in stops(editor))  # the new street has a stop, on its right kerb

    editor.delete_waypoint(1, 1)
    assert way(editor) == RING_CORNERS


@pytest.mark.parametrize(("is_asked", "length_m"), [(False, 4000), (True, 4800)])
def test_a_waypoint_that_nobody_asked_for_gives_way_and_leaves_no_loop(ring, is_asked, length_m):
    editor, drawn = ring(RING[:2]), ring().lines[1]
    editor.replace(1, replace(drawn, waypoints_m=(0,)))
    assert (corners(editor.lines[1].waypoints[1].point), editor.is_implied(1)[1]) == ([(700, 0)], True)
    if is_asked:
        editor.add_waypoint(1, at(700, 0))
    editor.drag(1, at(900, 0), at(600, 100))
    line = editor.lines[1]
    assert line.route.line.distance(shapely.Point(600, 100)) < 0.1
    assert (round(line.route.length_m), line.route.line.is_simple) == (length_m, not is_asked)
    assert way(editor)[-4:] == RING_CORNERS[-4:]


def test_a_line_is_shortened_past_the_waypoints_that_nobody_asked_for(ring):
    editor = ring([(100, 0), (700, 0)], closed=False)
    editor.replace(1, ring([(100, 0), (1000, 100), (1000, 900)], closed=False).lines[1])
    editor.delete_waypoint(1, editor.add_waypoint(1, at(1000, 100)))
    assert any(editor.is_implied(1))
    editor.drag(1, len(editor.lines[1].waypoints_m) - 1, at(300, 0))
    assert way(editor) == [(100, 0), (300, 0)]


def test_a_drag_takes_the_main_road_of_two_that_are_as_long(town, ring):
    for x in (200, 800):
        town[(x, 0), (x, 200)]["road_class"] = RoadClass.ARTERIAL
    for x in (200, 400, 600):
        town[(x, 200), (x + 200, 200)]["road_class"] = RoadClass.ARTERIAL
    editor = ring()
    editor.drag(1, at(500, 0), at(500, 200))
    assert way(editor)[:6] == [(100, 0), (200, 0), (200, 200), (800, 200), (800, 0), (1000, 0)]


def test_a_join_obeys_a_restriction_that_begins_in_the_lap_before(town, ring):
    town.restrict((0, 200), (0, 0), (200, 0), (200, 200))
    editor = ring()
    editor.drag(1, at(500, 0), at(200, 100))
    assert editor.lines[1].route.line.distance(shapely.Point(200, 100)) < 0.1
    assert way(editor)[:2] != [(100, 0), (200, 0)]


def test_the_start_of_a_loop_and_both_terminals_of_a_line_can_be_dragged(ring):
    editor = ring()
    editor.drag(1, 0, at(100, 200))
    assert way(editor)[0] == way(editor)[-1] == (100, 200)
    assert editor.lines[1].stops.along_m[0] < 1

    editor = ring([(100, 0), (700, 0)], closed=False)
    editor.drag(1, 1, at(800, 100))
    editor.drag(1, 0, at(0, 100))
    assert way(editor) == [(0, 100), (0, 0), (800, 0), (800, 100)]
    assert {(-4, 100), (804, 100)} <= stops(editor).keys()


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"access": Access.CLOSED}, "y200 is closed to buses."),
        ({"access": Access.YARD}, "y200 is a service road, with no permission for buses."),
        ({"max_height_m": 2.5}, "y200 is too low: the limit is 2.5 m."),
        ({"max_weight_t": 7.5}, "y200 is too weak: the limit is 7.5 t."),
    ],
)
def test_a_closed_road_is_named_with_its_reason_and_can_be_opened(town, ring, columns, reason):
    town[(400, 200), (600, 200)].update(columns)
    editor = ring()
    preview = editor.preview(1, at(500, 0), at(500, 203))
    assert (preview.shape, preview.reason, corners(preview.spot)) == (None, reason, [(500, 200)])
    with pytest.raises(InputError, match=reason):
        editor.drag(1, at(500, 0), at(500, 203))

    editor.open_road(preview.road)
    editor.drag(1, at(500, 0), at(500, 203))
    assert editor.lines[1].route.line.distance(shapely.Point(500, 200)) < 0.1


def test_an_open_road_with_no_way_through_says_why(town, ring):
    town.street((400, 200), (500, 300), name="Close").street(
        (600, 600), (700, 700), name="Trap", one_way=True
    )
    town.street((200, 400), (300, 500), (400, 400), name="Lane").mark((300, 500), access=Access.CLOSED)
    editor = ring()
    close, trap, lane = (editor.preview(1, 1, at(*xy)) for xy in ((460, 260), (660, 660), (250, 450)))
    assert (close.reason, close.road) == ("Close is a dead end, with no place for a bus to turn.", None)
    assert trap.reason == "Trap is one-way, with no legal way both in and out."
    assert (lane.reason[:15], corners(lane.spot)) == ("Lane: a barrier", [(300, 500)])
    editor.open_road(lane.road)
    assert editor.preview(1, 1, at(250, 450)).shape
    assert editor.preview(1, 1, at(9000, 0)).reason == "No road that a bus can use lies near here."
    assert "longitude" in editor.preview(1, 1, (np.nan, 500)).reason


def test_a_stop_snaps_to_one_that_stands_on_the_kerb_at_the_doors(town, ring):
    town.stops += [(1006, 500), (994, 700)]
    editor = ring()
    while len(editor.lines[1].stops) > 2:
        editor.delete_stop(1, 1)
    number = editor.add_stop(1, at(1000, 520))
    assert editor.lines[1].stops.is_existing[number]
    assert (1006, 500) in stops(editor)
    with pytest.raises(InputError, match="already"):
        editor.add_stop(1, at(1000, 490))

    editor.rename_stop(1, number, " Town\nHall ")
    number = editor.move_stop(1, number, at(994, 700))
    assert not editor.lines[1].stops.is_existing[number]
    assert stops(editor)[1004, 700] == "Town Hall"


def test_a_stop_that_was_set_stays_within_a_dragged_stretch_and_a_deleted_one_stays_away(ring):
    editor = ring()
    editor.rename_stop(1, editor.add_stop(1, at(745, -4)), "Depot Gate")
    gone = list(stops(editor))[-2]
    editor.delete_stop(1, len(stops(editor)) - 2)
    editor.drag(1, at(300, 0), at(300, 200))
    assert stops(editor)[745, -4] == "Depot Gate"
    assert gone not in stops(editor)


def test_a_locked_stretch_cannot_be_dragged_and_bounds_a_drag_beside_it(ring):
    editor = ring()
    editor.lock(1, at(0, 100), at(700, 0))
    assert np.round(editor.lines[1].locked_m).tolist() == [[0, 600], [3800, 4000]]
    assert "locked" in editor.preview(1, at(500, 0), at(500, 200)).reason
    editor.drag(1, at(900, 0), at(500, 200))
    assert way(editor)[:2] == [(100, 0), (800, 0)]
    editor.unlock(1)
    assert editor.preview(1, at(300, 0), at(300, 400)).shape


def test_a_closure_is_driven_round_and_undone_with_its_detour(ring):
    editor = ring()
    first = editor.lines[1]
    closing(editor, 1000, 500)
    assert editor.lines[1].route.line.distance(shapely.Point(1000, 500)) > 99
    assert (way(editor)[:2], way(editor)[-3:]) == (RING_CORNERS[:2], RING_CORNERS[-3:])
    assert editor.notes == ("New route now goes another way.",)
    editor.undo()
    assert (editor.lines[1], editor.request.edits.closed) == (first, ())

    with pytest.raises(InputError, match="New route: No legal way"):
        closing(editor, 100, 0)
    assert (editor.lines[1], editor.request.edits.closed, editor.can_redo) == (first, (), True)


@pytest.mark.parametrize("start", [(100, 0), (200, 0)])
def test_a_banned_turn_is_driven_round(ring, start):
    editor, ban = ring([start, *RING[1:]]), (at(100, 0), at(300, 0))
    assert way(editor)[1] == (1000, 0)
    editor.change(edits=replace(editor.request.edits, banned_turns=(ban,)))
    laps = corners(editor.lines[1].route.line)
    laps = [xy for xy in laps + laps[1:] if xy != (100, 0)]
    assert [(0, 0), (200, 0), (400, 0)] not in [laps[row : row + 3] for row in range(len(laps))]


def test_a_line_that_a_search_found_takes_the_name_and_the_set_stops(ring):
    editor = ring()
    editor.rename_stop(1, editor.add_stop(1, at(745, -4)), "Depot Gate")
    spots = [editor.area.locate(at(*xy)) for xy in [*RING[:2], (500, 600), (0, 100)]]
    editor.replace(1, Line.through(editor.area, spots))
    assert (editor.lines[1].name, round(editor.lines[1].route.length_m)) == ("New route", 3200)
    assert stops(editor)[745, -4] == "Depot Gate"


@pytest.mark.parametrize(
    "edit",
    [
        lambda editor: editor.rename(1, " \n"),
        lambda editor: editor.recolour(1, 'red"><x'),
        lambda editor: editor.delete(2),
        lambda editor: editor.delete_waypoint(1, 0),
        lambda editor: editor.delete_stop(1, -1),
        lambda editor: editor.add_stop(1, at(500, 500)),
        lambda editor: editor.draw([at(0, 0)]),
        lambda editor: editor.change(roads=RoadSource(Town().street((0, 0), (9, 9)).layer())),
    ],
)
def test_an_edit_that_cannot_be_made_changes_nothing(ring, edit):
    editor = ring()
    lines = editor.lines
    with pytest.raises(InputError):
        edit(editor)
    assert editor.lines == lines
