"""What an edit does to a line's way: a stretch between two anchors changes, and all else stays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.network.snapping import Position
from cruise_planner.routing.router import Passes
from cruise_planner.tools.edit.aiming import NoWayError
from cruise_planner.tools.edit.course import SAME_SPOT_M, Course
from cruise_planner.tools.edit.streets import Gap, Streets, Stretch
from cruise_planner.transit.line import Line

SAME_WAYPOINT_M = 1.0
_USUAL_LEGS_M = (500.0, 2000.0)
_LEAST_LEGS = 4
_WAYPOINT_CHOICE = 0.6  # an implied waypoint lies at least this far along the plain part of its leg
_SEARCH_MARGIN_M = 4000.0
_COST_PER_M_AWAY = 30.0  # of a road that is not the nearest to the pointer
_MOST_TRIES = 16
_MOST_WIDENINGS = 6
_SAMPLE_M = 15.0
_SAME_STREET_M = 35.0  # as the two halves of a dual carriageway may be
_LEAST_LOOP_M = 100.0
_GIVE_M, _GIVE_PER_M_PULLED = 300.0, 2.0  # how far a drag may push an implied waypoint along the route
_KEPT_GAPS = 6


@dataclass(frozen=True, eq=False)
class Draft:
    """A line's way, and what is fixed along it."""

    course: Course
    closed: bool
    waypoints_m: tuple[float, ...]
    locked_m: tuple[Stretch, ...]
    stops_m: Floats  # for each stop of the line; NaN once the way no longer passes it
    set_stops: tuple[int, ...]
    implied_m: tuple[float, ...] = ()  # those of the waypoints that only hold a designed route in shape

    @classmethod
    def of(cls, line: Line, streets: Streets, implied_m: Iterable[float] = ()) -> "Draft":
        course, stops = Course.of(line.route, streets.arrays), line.stops
        draft = cls(course, line.route.closed, (), line.locked_m, stops.along_m, stops.set_by_hand)
        return draft.with_waypoints(line.waypoints_m, implied_m)

    @property
    def asked_m(self) -> list[float]:
        return [at_m for at_m in self.waypoints_m if at_m not in self.implied_m]

    @property
    def anchors_m(self) -> Floats:
        """What bounds an edit, but for the waypoints: the ends of locks, and the stops that were set."""
        anchors_m = np.append(np.ravel(self.locked_m), self.stops_m[list(self.set_stops)])
        return anchors_m[~np.isnan(anchors_m)]

    def with_waypoints(self, along_m: Iterable[float], implied_m: Iterable[float] = ()) -> "Draft":
        """The terminals are always among them. Those that are also `implied_m` give way to a drag."""
        length_m, between = self.course.length_m, [0.0]
        for at_m in sorted(along_m):
            if between[-1] + SAME_WAYPOINT_M < at_m < length_m - SAME_WAYPOINT_M:
                between.append(float(at_m))
        return replace(
            self,
            waypoints_m=(*between, *([] if self.closed else [length_m])),
            implied_m=tuple(sorted(set(between[1:]).intersection(implied_m))),
        )

    def around(self, along_m: float) -> Stretch:
        """From the anchor before a spot to the one after. A waypoint on the very spot does not count."""
        if any(start + SAME_WAYPOINT_M < along_m < end - SAME_WAYPOINT_M for start, end in self.locked_m):
            spot = shapely.Point(self.course.xy_at(np.array([along_m]))[0])
            raise NoWayError(tr("This stretch is locked. Unlock it to change it."), spot)
        others_m = [at_m for at_m in self.waypoints_m if abs(at_m - along_m) > SAME_WAYPOINT_M]
        anchors_m = np.append(others_m, self.anchors_m)
        start_m = anchors_m[anchors_m <= along_m].max(initial=0)
        end_m = anchors_m[anchors_m > along_m].min(initial=self.course.length_m)
        if entered := [lock for lock in self.locked_m if lock[0] < end_m and start_m < lock[1]]:
            # The spot is at the edge of a lock, so the change goes on its other side.
            lock_start_m, lock_end_m = entered[0]
            if along_m - lock_start_m < lock_end_m - along_m:
                return float(anchors_m[anchors_m < lock_start_m].max(initial=0)), lock_start_m
            return lock_end_m, float(anchors_m[anchors_m > lock_end_m].min(initial=self.course.length_m))
        return float(start_m), float(end_m)

    def spliced(self, parts: Sequence[Course | Stretch], dropped_m: float = np.nan) -> "Draft":
        """New courses and kept stretches, end to end. Where two new ones meet there is a waypoint."""
        courses = [part if isinstance(part, Course) else self.course.part(*part) for part in parts]
        starts_m = np.cumsum([0, *(course.length_m for course in courses)])
        kept = [(*part, at_m) for part, at_m in zip(parts, starts_m, strict=False) if isinstance(part, tuple)]
        course = Course.joined(courses)

        def moved(along_m: Floats) -> Floats:
            new_m = np.full(len(along_m), np.nan)
            for start_m, end_m, at_m in reversed(kept):
                is_in = (start_m - SAME_SPOT_M <= along_m) & (along_m <= end_m + SAME_SPOT_M)
                new_m[is_in] = np.clip(along_m[is_in] - start_m + at_m, 0, course.length_m)
            return new_m

        stops_m = moved(self.stops_m)
        new = [
            (at_m, end_m)
            for part, (at_m, end_m) in zip(parts, pairwise(starts_m), strict=True)
            if isinstance(part, Course)
        ]
        for row in np.flatnonzero(np.isnan(stops_m) & ~np.isnan(self.stops_m)):
            passes_m = self.found_on(course, self.stops_m[row])
            stops_m[row] = next((at_m for at_m in passes_m for a, b in new if a - 1 <= at_m <= b + 1), np.nan)
        locks = [
            (float(max(lock[0], start_m) - start_m + at_m), float(min(lock[1], end_m) - start_m + at_m))
            for start_m, end_m, at_m in kept
            for lock in self.locked_m
            if min(lock[1], end_m) - max(lock[0], start_m) > SAME_WAYPOINT_M
        ]
        waypoints_m, implied_m = (
            moved(np.array([at_m for at_m in some_m if at_m != dropped_m]))
            for some_m in (self.waypoints_m, self.implied_m)
        )
        joins_m = [one[1] for one, other in pairwise(new) if one[1] == other[0]]
        draft = replace(self, course=course, locked_m=tuple(sorted(locks)), stops_m=stops_m)
        return draft.with_waypoints([*waypoints_m[~np.isnan(waypoints_m)], *joins_m], implied_m)

    def found_on(self, other: Course, along_m: float) -> Floats:
        """Each time that another course passes a spot of this one in the same direction."""
        (road,), (offset_m,) = self.course.spots(np.array([along_m]))
        return other.passes_m(road, offset_m) if road >= 0 else np.empty(0)


@dataclass(frozen=True, eq=False)
class Dragged:
    draft: Draft
    spot: shapely.Point  # where it now passes the pointer
    changed: Stretch  # of the way before
    new: Course  # in its place


class Drag:
    """A spot of a line in the planner's hand, and the stretch that may change with it."""

    def __init__(
        self, streets: Streets, draft: Draft, along_m: float, stretch: Stretch | None = None
    ) -> None:
        """Without a `stretch`, the one between the neighbouring anchors; a terminal then moves itself."""
        self._streets, self.draft, self._along_m = streets, draft, along_m
        course, closed = draft.course, draft.closed
        self.moves_start = stretch is None and along_m == 0
        self.moves_end = stretch is None and (self.moves_start if closed else along_m == course.length_m)
        start_m, end_m = stretch or draft.around(along_m)
        if self.moves_start:
            end_m = min([*draft.waypoints_m[1:], *draft.anchors_m, course.length_m])
            start_m = max([*draft.waypoints_m, *draft.anchors_m]) if closed else 0.0
            if closed and end_m > start_m:
                raise NoWayError(
                    tr("Add a waypoint before you move the start."), shapely.get_point(course.shape, 0)
                )
        elif self.moves_end:
            start_m = max([*draft.waypoints_m[:-1], *draft.anchors_m])
        self._stretch, self._gap = (start_m, end_m), lru_cache(_KEPT_GAPS)(self._new_gap)

    def to(self, positions: Sequence[Position]) -> Dragged | None:
        """Through the best of the positions. An implied waypoint gives way, if it would leave a loop."""
        found = self._through(positions, self._stretch)
        for _ in range(_MOST_WIDENINGS):
            if found is None or (wider := self._past_loops(found)) == found.changed:
                break
            other = self._through(positions, wider)
            if other is None or other.draft.course.length_m > found.draft.course.length_m - _SAME_STREET_M:
                break
            found = other
        return found

    def _new_gap(self, start_m: float, end_m: float) -> Gap:
        streets, course, closed = self._streets, self.draft.course, self.draft.closed
        return Gap(
            streets,
            None if self.moves_start and not closed else streets.arrival(course, start_m, closed),
            None if self.moves_end and not closed else streets.departure(course, end_m, closed),
            _search_limit((end_m - start_m) % (course.length_m + 1)),
        )

    def _through(self, positions: Sequence[Position], stretch: Stretch) -> Dragged | None:
        streets, draft, (start_m, end_m) = self._streets, self.draft, stretch
        length_m, pushed_m = draft.course.length_m, set(stretch) - set(self._stretch) - set(draft.asked_m)
        draft = draft.with_waypoints([*draft.waypoints_m, *pushed_m], [*draft.implied_m, *pushed_m])
        passes = [streets.passes(one, sets_off=self.moves_start and not draft.closed) for one in positions]
        away_m = [one.distance_m - positions[0].distance_m for one in positions]
        extra = _COST_PER_M_AWAY * np.repeat(away_m, list(map(len, passes)))
        for there, on in islice(self._gap(*stretch).ways(Passes.joined(passes), extra), _MOST_TRIES):
            parts: list[Course | Stretch]
            if self.moves_start and draft.closed:
                parts, at_m = [on, (end_m, start_m), there], 0.0
            elif self.moves_start:
                parts, at_m = [on, (end_m, length_m)], 0.0
            else:
                rest = [] if self.moves_end else [(end_m, length_m)]
                parts, at_m = [(0.0, start_m), there, on, *rest], start_m + there.length_m
            new = draft.spliced(parts, self._along_m)
            if new.course.length_m > SAME_WAYPOINT_M and not streets.faults(new.course, new.closed):
                spot = shapely.Point(new.course.xy_at(np.array([at_m]))[0])
                return Dragged(new, spot, stretch, Course.joined([there, on]))
        return None

    def _past_loops(self, found: Dragged) -> Stretch:
        """The changed stretch, widened to where the new way comes back to what was kept of the old."""
        draft, course, (start_m, end_m) = self.draft, self.draft.course, found.changed
        held = course.shape if np.isnan(self._along_m) else course.shape.interpolate(self._along_m)
        give_m = _GIVE_M + _GIVE_PER_M_PULLED * found.spot.distance(held)
        firm_m, (first_m, last_m) = np.append(draft.asked_m, draft.anchors_m), self._stretch
        least_m = firm_m[firm_m <= start_m].max(initial=max(first_m - give_m, 0))
        most_m = firm_m[firm_m >= end_m].min(initial=min(last_m + give_m, course.length_m))
        if self.moves_start and draft.closed:  # some of the loop must stay
            least_m, most_m = max(least_m, (start_m + end_m) / 2 + 1), min(most_m, (start_m + end_m) / 2 - 1)
            old = Course.joined([course.part(start_m, course.length_m), course.part(0, end_m)])
        else:
            old = course.part(start_m, end_m)
        # To the middle of a road, so that the next move of the pointer finds the same search done.
        middles_m = (course.starts_m[:-1] + course.starts_m[1:]) / 2
        if back_m := _furthest_return_m(course, start_m, least_m, found.new, old):
            start_m = middles_m[middles_m < start_m - back_m].max(initial=least_m)
        if ahead_m := _furthest_return_m(course, end_m, most_m, found.new, old):
            end_m = middles_m[middles_m > end_m + ahead_m].min(initial=most_m)
        return float(start_m), float(end_m)


def _furthest_return_m(kept: Course, join_m: float, limit_m: float, new: Course, old: Course) -> float:
    """How far from their join a new way meets the kept one again, on roads that the old one did not drive."""
    kept_m, new_m = (np.arange(_SAMPLE_M, to_m, _SAMPLE_M) for to_m in (abs(limit_m - join_m), new.length_m))
    if not len(kept_m) or not len(new_m):
        return 0.0
    along_m = new_m if limit_m < join_m else new.length_m - new_m
    is_new = ~np.isin(new.spots(along_m)[0], old.roads)
    apart = kept.xy_at(join_m + np.sign(limit_m - join_m) * kept_m)[:, None] - new.xy_at(along_m)
    is_loop = is_new & (np.hypot(*apart.T).T < _SAME_STREET_M) & (kept_m[:, None] + new_m > _LEAST_LOOP_M)
    return float(kept_m[is_loop.any(axis=1)].max(initial=0))


def straightened(
    streets: Streets, draft: Draft, stretch: Stretch, dropped_m: float = np.nan, most_faults: int = 0
) -> Draft | None:
    """With the plainest legal way over a stretch."""
    (start_m, end_m), course = stretch, draft.course
    gap = Gap(streets, streets.arrival(course, start_m, draft.closed), None, _search_limit(end_m - start_m))
    for way, _ in islice(gap.ways(streets.departure(course, end_m, draft.closed)), _MOST_TRIES):
        new = draft.spliced([(0.0, start_m), way, (end_m, course.length_m)], dropped_m)
        if (
            new.course.length_m > SAME_WAYPOINT_M
            and len(streets.faults(new.course, new.closed)) <= most_faults
        ):
            return new
    return None


def mended(streets: Streets, draft: Draft) -> Draft:
    """With a legal way round each fault, between the nearest anchors that allow one."""
    while faults := streets.faults(draft.course, draft.closed):
        course, (from_m, to_m) = draft.course, faults[0]
        if to_m == 0:  # the turn from one lap into the next: it is mended on either side of the start
            sides = [(0.0, SAME_SPOT_M), (course.length_m - SAME_SPOT_M, course.length_m)]
        else:
            sides = [(from_m, to_m)]
        anchors_m = _clear_of(faults, np.append(draft.waypoints_m, draft.anchors_m))
        stretches = [
            (before_m[min(step, len(before_m) - 1)], after_m[min(step, len(after_m) - 1)])
            for step in range(_MOST_WIDENINGS)
            for start_m, end_m in sides
            for before_m in [[*anchors_m[anchors_m < start_m][::-1], 0.0]]
            for after_m in [[*anchors_m[anchors_m > end_m], course.length_m]]
        ]
        ways = (
            straightened(streets, draft, one, most_faults=len(faults) - 1) for one in dict.fromkeys(stretches)
        )
        if (new := next(filter(None, ways), None)) is None:
            at_m = np.array([(from_m + to_m) / 2])
            spot = shapely.Point(course.xy_at(at_m)[0]) if course.spots(at_m)[0][0] >= 0 else None
            raise NoWayError(
                tr("No legal way leads round a road or turn that is closed to this vehicle."), spot
            )
        draft = new
    return draft


def made_legal(streets: Streets, draft: Draft) -> Draft:
    """A matched line, mended between its stops. A terminal that a bus cannot use gives way to a stop."""
    if not (faults := streets.faults(draft.course, draft.closed)):
        return draft
    course, on_a_loop = draft.course, streets.network.on_a_loop[streets.network.plain_segments]
    middles_m = (course.starts_m[:-1] + course.starts_m[1:]) / 2
    clear_m = _clear_of(faults, draft.stops_m if len(draft.stops_m) > 2 else middles_m)
    clear_m = clear_m[on_a_loop[course.spots(clear_m)[0]]]
    if len(clear_m) < 2:
        raise NoWayError(tr("Too little of this line is legal for this vehicle to copy it."), None)
    draft, length_m = draft.with_waypoints(clear_m), course.length_m
    start_m = float(clear_m[0]) if faults[0][0] < clear_m[0] else 0.0
    end_m = float(clear_m[-1]) if faults[-1][1] > clear_m[-1] else length_m
    if not draft.closed:
        draft = draft.spliced([(start_m, end_m)])
    elif (start_m, end_m) != (0, length_m):
        draft = draft.spliced([(float(clear_m[0]), length_m), (0.0, float(clear_m[0]))])
    return mended(streets, draft).with_waypoints([])


def with_implied_waypoints(streets: Streets, draft: Draft) -> Draft:
    """Enough that the line is the plainest way between them and no leg is long, so that a drag is local."""
    course, found = draft.course, list(draft.waypoints_m)
    longest_m = np.clip(course.length_m / _LEAST_LEGS, *_USUAL_LEGS_M)
    middles_m, lengths_m = (course.starts_m[:-1] + course.starts_m[1:]) / 2, np.diff(course.starts_m)
    for at_m, end_m in pairwise([*draft.waypoints_m, course.length_m]):
        while end_m - at_m > SAME_WAYPOINT_M:
            # The last leg may be longer, so that no waypoint crowds the next.
            reach_m = end_m if end_m - at_m < 1.25 * longest_m else at_m + longest_m
            plain_m = streets.plain_for_m(course, draft.closed, at_m, reach_m)
            ahead = np.flatnonzero((middles_m > at_m + SAME_WAYPOINT_M) & (middles_m < end_m))
            if plain_m == end_m or not len(ahead):
                break
            choice = ahead[: max(np.searchsorted(middles_m[ahead], plain_m), 1)]
            choice = choice[middles_m[choice] - at_m >= _WAYPOINT_CHOICE * (middles_m[choice[-1]] - at_m)]
            at_m = float(middles_m[choice[np.argmax(lengths_m[choice])]])
            found.append(at_m)
    return draft.with_waypoints(found, [*draft.implied_m, *found[len(draft.waypoints_m) :]])


def mirrored(
    streets: Streets, back: Draft, drag: Drag, changed: Stretch, positions: Sequence[Position]
) -> Draft | None:
    """The opposite direction after the same drag. None where it is fixed there, or has no legal way."""
    length_m = back.course.length_m
    if drag.moves_start or drag.moves_end:
        own = Drag(streets, back, length_m if drag.moves_start and not back.closed else 0.0)
    elif stretch := facing(back, drag.draft.course, changed):
        own = Drag(streets, back, np.nan, stretch)
    else:
        return None
    return found.draft if (found := own.to(positions)) else None


def reversed_along(streets: Streets, back: Draft, there: Draft) -> Draft | None:
    """The opposite direction of a whole new way. None where it is fixed elsewhere, or has no legal way."""
    course = None if back.locked_m else streets.opposite(there.course, there.closed, there.asked_m)
    if course is None or streets.faults(course, there.closed):
        return None
    new = back.spliced([course])
    is_whole = not np.isnan(new.stops_m[list(new.set_stops)]).any()
    return with_implied_waypoints(streets, new) if is_whole else None


def facing(back: Draft, there: Course, stretch: Stretch) -> Stretch | None:
    """The stretch of the opposite direction that runs along this one, if nothing is fixed on it."""
    length_m = back.course.length_m
    along_m = np.linspace(0, length_m, int(length_m / 5) + 2)
    xy, ends_m = back.course.xy_at(along_m), []
    for at_m in reversed(stretch):
        # Of two passes of one spot, the one about as far from its end as the other is from its start.
        out_of_turn_m = np.abs(along_m - length_m * (1 - at_m / there.length_m))
        apart_m = np.hypot(*(xy - there.xy_at(np.array([at_m]))).T)
        ends_m.append(float(along_m[np.argmin(apart_m + 0.1 * out_of_turn_m)]))
    start_m, end_m = ends_m
    is_locked = any(start < end_m and start_m < end for start, end in back.locked_m)
    is_fixed = is_locked or ((start_m < back.anchors_m) & (back.anchors_m < end_m)).any()
    return None if is_fixed or start_m >= end_m else (start_m, end_m)


def _clear_of(faults: Sequence[Stretch], along_m: Floats) -> Floats:
    from_m, to_m = np.transpose(faults)
    is_hit = (from_m - SAME_WAYPOINT_M < along_m[:, None]) & (along_m[:, None] < to_m + SAME_WAYPOINT_M)
    return np.unique(along_m[~is_hit.any(axis=1)])


def _search_limit(stretch_m: float) -> float:
    return 2 * stretch_m + _SEARCH_MARGIN_M
