"""The editor: from what the planner points at to a revision of the plan, and the history of those."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec

import numpy as np
import shapely

from cruise_planner.arrays import records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.snapping import Position
from cruise_planner.outputs.exported_routes import plain_text
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import HEX_COLOUR
from cruise_planner.parsing import Location
from cruise_planner.progress import Progress, Watcher
from cruise_planner.sources.bus_lines.line import locate_in_order
from cruise_planner.tools.edit import revisions, shaping
from cruise_planner.tools.edit.aiming import NoWayError, Preview, aim, aim_along, no_way
from cruise_planner.tools.edit.course import Course
from cruise_planner.tools.edit.draft_plan import DRAWN, EDITED, DraftPlan, Entry
from cruise_planner.tools.edit.figures import quick_figures
from cruise_planner.tools.edit.redesign import redesign
from cruise_planner.tools.edit.shaping import SAME_WAYPOINT_M, Draft, Drag, Dragged
from cruise_planner.tools.edit.stops import (
    Stop,
    gathered,
    has_own_name,
    listed,
    stop_at,
    with_set_stops,
)
from cruise_planner.tools.edit.streets import Streets
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.line import Line, Role
from cruise_planner.transit.pointing import in_frame
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.stops.placing import StopChoice
from cruise_planner.transit.study_area import StudyArea

Grab = int | Location  # a waypoint's number, or a point on the route
_P = ParamSpec("_P")


class Editor:
    """Edits the routes of a plan, or draws them where `plan` is None. Every edit leaves them legal.

    Routes are numbered from 1, as in `plan()`; waypoints and stops from 0, in driving order.
    An edit that cannot be made raises InputError and changes nothing.
    """

    def __init__(
        self,
        plan: Plan | None,
        request: AreaRequest,
        cache: Cache | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        # The roads may have changed since it was planned.
        self._now = revisions.mended(DraftPlan.of(plan, request, cache or Cache(), Progress(watcher)))
        self._past: tuple[DraftPlan, ...] = ()
        self._future: tuple[DraftPlan, ...] = ()
        self._held: tuple[object, Drag] | None = None
        if route := next(filter(self.can_reshape, self.lines), None):
            # Builds the indexes here, and not at the first release of the mouse.
            draft = self._now.draft(route)
            StopChoice.of(self.area, self._streets.route(draft.course, draft.closed), ())

    @property
    def lines(self) -> Mapping[int, Line]:
        return {number: entry.line for number, entry in enumerate(self._now.entries, 1)}

    @property
    def area(self) -> StudyArea:
        return self._now.area

    @property
    def request(self) -> AreaRequest:
        return self._now.request

    @property
    def notes(self) -> tuple[str, ...]:
        """What the last edit did, or could not do, besides what it was asked."""
        return self._now.notes

    def label(self, route: int) -> str:
        return self._now.label(route)

    # The way

    def can_reshape(self, route: int) -> bool:
        """A line that was matched to the roads is a record of what runs, so only a copy can be changed."""
        return self._now.entry(route).line.fit is None

    def is_implied(self, route: int) -> list[bool]:
        """For each waypoint, whether it only holds a designed route in shape, and so gives way to a drag."""
        entry = self._now.entry(route)
        return [at_m in entry.implied_m for at_m in entry.line.waypoints_m]

    def preview(self, route: int, grab: Grab, to: Location) -> Preview:
        """What `drag` would give. It changes nothing."""
        try:
            found = self._dragged(self._hold(route, grab), self._aim(to))
        except NoWayError as error:
            return error.preview
        return Preview(found.draft.course.shape, spot=found.spot)

    def drag(self, route: int, grab: Grab, to: Location) -> None:
        """Moves a waypoint, or makes one. The route changes only between the anchors on either side."""
        drag, positions = self._hold(route, grab), self._aim(to)
        found = self._dragged(drag, positions)
        backs = {
            at: shaping.mirrored(self._streets, self._now.draft(at), drag, found.changed, positions)
            for at in self._now.opposites(route)
        }
        self._revise(revisions.reshaped, route, found.draft, backs)

    def add_waypoint(self, route: int, at: Location) -> int:
        """On the route, which stays as it is. Returns its number."""
        draft, along_m = self._now.draft(route), self._along_m(route, at)
        implied_m = [at_m for at_m in draft.implied_m if abs(at_m - along_m) > SAME_WAYPOINT_M]
        draft = draft.with_waypoints([*draft.waypoints_m, along_m], implied_m)
        self._revise(revisions.reshaped, route, draft, {})
        return int(np.argmin(np.abs(np.subtract(draft.waypoints_m, along_m))))

    def delete_waypoint(self, route: int, number: int) -> None:
        """The route then takes the plainest way between the anchors on either side."""
        draft, streets = self._now.draft(route), self._streets
        along_m = draft.waypoints_m[_checked(number, draft.waypoints_m)]
        if along_m in (0, draft.course.length_m):
            raise InputError(tr("A terminal cannot be deleted. Drag it instead."))
        if draft.closed and len(draft.waypoints_m) == 2:
            raise InputError(tr("A loop needs a waypoint besides its start."))
        stretch = draft.around(along_m)
        if (new := shaping.straightened(streets, draft, stretch, along_m)) is None:
            raise InputError(tr("No legal way joins the waypoints on either side."))
        backs = {}
        for at in self._now.opposites(route):
            own = shaping.facing(self._now.draft(at), draft.course, stretch)
            backs[at] = own and shaping.straightened(streets, self._now.draft(at), own)
        self._revise(revisions.reshaped, route, new, backs)

    def lock(self, route: int, start: Grab, end: Grab) -> None:
        """From `start` on to `end` in driving order, which on a loop may lead past its start."""
        draft = self._now.draft(route)
        start_m, end_m = self._grabbed_m(route, start), self._grabbed_m(route, end)
        if abs(start_m - end_m) <= SAME_WAYPOINT_M:
            raise InputError(tr("Point at two different spots of the route."))
        if start_m > end_m and draft.closed:
            new = [(start_m, draft.course.length_m), (0.0, end_m)]
        else:
            new = [(min(start_m, end_m), max(start_m, end_m))]
        self._revise(revisions.restyled, route, locked_m=_merged([*draft.locked_m, *new]))

    def unlock(self, route: int) -> None:
        self._revise(revisions.restyled, route, locked_m=())

    def improve(self, route: int, watcher: Watcher | None = None, *, smallest_change: bool = False) -> None:
        """Redesigns what is not locked. The `smallest_change` only takes up new pins and the budget."""
        if not isinstance(request := self.request, PlanRequest):
            raise InputError(
                tr("Give one budget: a length, a run time or a number of buses."), setting="max_km"
            )
        line = self._now.own_line(route)
        others = [
            one
            for one in self.lines.values()
            if one is not line and not one.fit and one.proposal == line.proposal
        ]
        if own := [one for one in request.loaded_schemes() if one.name == self._now.entry(route).scheme]:
            request = replace(request, schemes=own)
        found = redesign(
            request, line, self.area.cache, watcher, smallest_change=smallest_change, others=others
        )
        if not Course.of(found.route, self._streets.arrays).is_same(self._now.draft(route).course):
            self.replace(route, found)
        elif found is not line:
            self._revise(
                revisions.edited,
                {route: self._now.entry(route).with_line(stops=found.stops, headway_min=found.headway_min)},
            )

    def replace(self, route: int, line: Line) -> None:
        """With a line that a search found. It keeps its name, colour and set stops; its opposite follows."""
        old, before, streets = self._now.entry(route), self._now.draft(route), self._streets
        draft, stops = Draft.of(line, streets), old.line.stops
        if streets.faults(draft.course, draft.closed):
            raise InputError(tr("That line is not legal on these roads."))
        if draft.course.is_same(before.course):
            return
        found_m = [next(iter(before.found_on(draft.course, at_m)), np.nan) for at_m in stops.along_m]
        fixed = [stop for stop in listed(stops, np.array(found_m)) if stop.is_set]
        new = old.marked_as(shaping.with_implied_waypoints(streets, draft)).with_line(
            route=streets.route(draft.course, draft.closed),
            stops=with_set_stops(line.stops, fixed),
            headway_min=line.headway_min,
        )
        backs = {
            at: shaping.reversed_along(streets, self._now.draft(at), draft)
            for at in self._now.opposites(route)
        }
        self._revise(revisions.edited_both_ways, route, new, backs)

    # Routes

    def preview_drawing(self, points: Sequence[Location], closed: bool = True) -> Preview:
        """What `draw` would give. It changes nothing."""
        try:
            course, positions = self._drawn(points, closed)
        except NoWayError as error:
            return error.preview
        return Preview(course.shape, spot=positions[-1].point)

    def draw(self, points: Sequence[Location], closed: bool = True) -> int:
        """A new route by the plainest legal way through the points. Returns its number."""
        course, positions = self._drawn(points, closed)
        route = self._streets.route(course, closed)
        xy = shapely.get_coordinates([one.point for one in positions])
        line = Line.along(self.area, route)
        along_m = locate_in_order(shapely.get_coordinates(route.line), xy)[0][1 : len(xy) - (not closed)]
        waypoints_m = Draft.of(line, self._streets).with_waypoints(along_m).waypoints_m
        return self._add(Entry(replace(line, waypoints_m=waypoints_m)), tr("New route"))

    def copy(self, route: int) -> int:
        """As a proposal of its own. A matched line's copy is made legal, and runs at the plan's headway."""
        old, streets, notes = self._now.entry(route), self._streets, []
        line = replace(old.line, role=Role.DRAWN, number="", timetable=None, fit=None)
        entry = Entry(line, source=old.source, implied_m=old.implied_m)
        if old.line.fit:
            before = entry.draft(streets)
            draft = shaping.with_implied_waypoints(streets, shaping.made_legal(streets, before))
            entry = revisions.laid(self._now, entry.with_line(stops=gathered(listed(line.stops))), draft)
            if not draft.course.is_same(before.course):
                notes.append(tr("The copy goes round the roads and turns that are closed to this vehicle."))
        elif old.method != DRAWN:
            entry = replace(entry, scheme=old.scheme, method=EDITED, buses=old.buses)
        return self._add(entry, tr("{route}, copy").format(route=self.label(route)), notes)

    def delete(self, route: int) -> None:
        """Later routes move up by one. Its opposite direction stays, as a route of its own."""
        self._revise(revisions.without, route)

    def rename(self, route: int, name: str) -> None:
        name = _name(name)
        if any(self.label(other) == name for other in self.lines if other != route):
            raise InputError(tr("Another route is called {name}.").format(name=name))
        self._revise(revisions.restyled, route, name=name)

    def recolour(self, route: int, colour: str) -> None:
        if not HEX_COLOUR.fullmatch(colour):
            raise InputError(tr("Give the colour as #rrggbb, such as #0072b2."))
        self._revise(revisions.restyled, route, colour=colour.lower())

    # Stops

    def add_stop(self, route: int, at: Location) -> int:
        """Returns its number."""
        line = self._now.own_line(route)
        stops = listed(line.stops)
        return self._restop(route, stops, stop_at(self.area, line.route, self._point(at), stops))

    def move_stop(self, route: int, number: int, to: Location) -> int:
        """Returns its new number. A name that the planner gave goes with it."""
        line = self._now.own_line(route)
        stops = listed(line.stops)
        old = stops.pop(_checked(number, stops))
        new = stop_at(self.area, line.route, self._point(to), stops)
        return self._restop(
            route, stops, replace(new, name=old.name) if has_own_name(self.area, line.route, old) else new
        )

    def rename_stop(self, route: int, number: int, name: str) -> None:
        stops = listed(self._now.own_line(route).stops)
        old = stops.pop(_checked(number, stops))
        stops.append(replace(old, name=_name(name), is_set=True))
        self._revise(revisions.restyled, route, stops=gathered(stops))

    def delete_stop(self, route: int, number: int) -> None:
        stops = listed(self._now.own_line(route).stops)
        del stops[_checked(number, stops)]
        if len(stops) < 2:
            raise InputError(tr("A route needs two stops."))
        self._revise(revisions.edited, {route: self._now.entry(route).with_line(stops=gathered(stops))})

    # Settings

    def change(self, **fields: Any) -> None:
        """Gives fields of the request new values, and mends the routes that a closure or a ban then cuts."""
        self._revise(revisions.with_settings, fields)

    def open_road(self, road: shapely.LineString) -> None:
        """The closed road of a preview."""
        frame, edits, arrays = self.area.frame, self.request.edits, self.area.network.arrays
        closed = tuple(
            spot
            for spot in edits.closed
            if not arrays.lines[arrays.tree.nearest(frame.point(spot))].equals(road)
        )
        opened = (frame.location(road.interpolate(0.5, normalized=True)),) * (
            len(closed) == len(edits.closed)
        )
        self.change(edits=replace(edits, closed=closed, opened=(*edits.opened, *opened)))

    # History

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._past:
            self._past, self._now, self._future = self._past[:-1], self._past[-1], (self._now, *self._future)

    def redo(self) -> None:
        if self._future:
            self._past, self._now, self._future = (*self._past, self._now), self._future[0], self._future[1:]

    def snapshot(self) -> "Editor":
        """An editor of its own in the same state, for a worker thread. It costs nothing."""
        return copy.copy(self)

    # Figures

    def quick_figures(self, route: int) -> dict[str, Any]:
        """The columns of `routes` that need no trips, and `over_budget` and `over_fleet`."""
        return quick_figures(self._now, self._now.entry(route).line)

    def trip_figures(self, watcher: Watcher | None = None) -> dict[int, dict[str, Any]]:
        """Every figure of every route, as in `plan().routes`, without the work of drawing the layers."""
        now = self._with_routes()
        return {row["route_id"]: row for row in records(now.evaluation(Progress(watcher)).figures)}

    def plan(self, watcher: Watcher | None = None) -> Plan:
        """Every layer and figure, for `write_plan` and the exports."""
        return self._with_routes().plan(Progress(watcher))

    @property
    def _streets(self) -> Streets:
        return self._now.streets

    def _with_routes(self) -> DraftPlan:
        if not (now := self._now).entries:
            raise InputError(tr("There is no route. Draw one, or undo the deletion."))
        return now

    def _point(self, location: Location) -> shapely.Point:
        if (point := in_frame(location, self.area.frame)) is None:
            raise NoWayError(tr("Give a point as longitude and latitude, in degrees."), None)
        return point

    def _aim(self, location: Location) -> list[Position]:
        return aim(self.area.network, self.request.vehicle, self._point(location))

    def _along_m(self, route: int, location: Location) -> float:
        return aim_along(self._now.own_line(route).route, self.area.side, self._point(location))

    def _grabbed_m(self, route: int, grab: Grab) -> float:
        draft = self._now.draft(route)
        if isinstance(grab, int | np.integer):
            return draft.waypoints_m[_checked(grab, draft.waypoints_m)]
        along_m = self._along_m(route, grab)
        if draft.closed and along_m >= draft.course.length_m - SAME_WAYPOINT_M:
            return 0.0
        return next((at_m for at_m in draft.waypoints_m if abs(at_m - along_m) <= SAME_WAYPOINT_M), along_m)

    def _hold(self, route: int, grab: Grab) -> Drag:
        key = self._now, route, tuple(np.ravel(grab))
        if self._held is None or self._held[0] != key:
            self._held = key, Drag(self._streets, self._now.draft(route), self._grabbed_m(route, grab))
        return self._held[1]

    def _dragged(self, drag: Drag, positions: Sequence[Position]) -> Dragged:
        if (found := drag.to(positions)) is None:
            raise no_way(self.area.network, self.request.vehicle, positions[0])
        return found

    def _drawn(self, points: Sequence[Location], closed: bool) -> tuple[Course, list[Position]]:
        if len(points) < 2:
            raise NoWayError(tr("A route needs two points or more."), None)
        network = self.area.network
        looping = network.roads_under(network.on_a_loop)
        positions = [max(self._aim(point), key=lambda one: looping[one.road]) for point in points]
        if (route := self._streets.path(positions, closed=closed)) is None:
            passed = positions if closed else [*positions[1:-1], positions[-1], positions[0]]
            raise no_way(network, self.request.vehicle, min(passed, key=lambda one: looping[one.road]))
        return Course.of(route, self._streets.arrays), positions

    def _restop(self, route: int, others: list[Stop], stop: Stop) -> int:
        self._revise(
            revisions.edited, {route: self._now.entry(route).with_line(stops=gathered([*others, stop]))}
        )
        return sum(other.along_m <= stop.along_m for other in others)

    def _add(self, entry: Entry, name: str, notes: Iterable[str] = ()) -> int:
        self._revise(revisions.added, entry, name, notes)
        return len(self._now.entries)

    def _revise(
        self, revision: Callable[Concatenate[DraftPlan, _P], DraftPlan], *args: _P.args, **kwargs: _P.kwargs
    ) -> None:
        if (new := revision(self._now, *args, **kwargs)) is not self._now:
            self._past, self._now, self._future = (*self._past, self._now), new, ()


def _checked(number: int, rows: Sequence[object]) -> int:
    if number not in range(len(rows)):
        raise InputError(tr("Give a number from 0 to {last}.").format(last=len(rows) - 1))
    return number


def _name(text: str) -> str:
    if not (name := plain_text(text)):
        raise InputError(tr("Give a name."))
    return name


def _merged(stretches: Iterable[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
    merged: list[tuple[float, float]] = []
    for start_m, end_m in sorted(stretches):
        if merged and start_m <= merged[-1][1] + SAME_WAYPOINT_M:
            merged[-1] = merged[-1][0], max(merged[-1][1], end_m)
        elif end_m - start_m > SAME_WAYPOINT_M:
            merged.append((start_m, end_m))
    return tuple(merged)
