"""A line's stops: its own, or those that serve a route best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.network.route import Route
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.matching.match import Match
from cruise_planner.transit.run_times import most_dwells
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.stops.calls import REUSE_M, Call
from cruise_planner.transit.stops.kerb import Spots, find_spots, passes_m
from cruise_planner.transit.stops.names import name_stops
from cruise_planner.transit.stops.spacing import EXISTING_STOP_WORTH, Choice, choose_stops
from cruise_planner.transit.study_area import StudyArea

_SPOTS_PER_SPACING = 16
_LONGEST_STEP_M = 100.0
_NEEDLESS_M = 150.0
_FULL_WALK_LOSS = 0.2  # of a place's worth, so that the shorter of two walks wins


@dataclass(frozen=True, eq=False)
class Stops:
    """In driving order. A loop's first stop is listed once."""

    along_m: Floats
    xy: Floats  # on the kerb
    door_xy: Floats  # where walks begin: on the centre line, or at a stand that lies off it
    is_existing: Bools
    names: tuple[str, ...]
    # Of a line with a timetable: the arrival, from leaving its first stop, and the wait.
    time_s: Floats | None = None
    dwell_s: Floats | None = None
    set_by_hand: tuple[int, ...] = ()  # the rows that the planner placed or named, which no edit moves

    def __len__(self) -> int:
        return len(self.along_m)


@dataclass(frozen=True, eq=False)
class StopChoice:
    """The spots along a route at which it may stop, from its first terminal on."""

    area: StudyArea
    route: Route
    spots: Spots
    required: tuple[int, ...]

    @classmethod
    def of(cls, area: StudyArea, route: Route, calls: Sequence[Call]) -> "StopChoice":
        step_m = min(area.service.stop_spacing_m / _SPOTS_PER_SPACING, _LONGEST_STEP_M)
        spots = find_spots(route, area.road_map.stops, area.side, step_m, calls)
        spots = _from_terminal_to_terminal(spots, route, calls)
        if len(spots) < 2:
            return cls(area, route, spots, ())
        spots = _without_needless(spots, route, _required(route, spots, calls), area.service)
        return cls(area, route, spots, _required(route, spots, calls))

    @property
    def most_between(self) -> int:
        usual = usual_between(self.route.stopping_m.sum(), self.area.service)
        return min(int(usual), most_dwells(self.route, self.area.service))

    def best(self, worth: csr_array, own_worth: Floats, progress: Progress) -> Ints:
        """The spots that are worth most together. `worth` is spots by what they serve."""
        route, spots = self.route, self.spots
        if len(spots) < 2:
            return np.arange(len(spots))
        rows, along_m = np.arange(len(spots)), spots.along_m
        if route.closed:
            rows, along_m = np.append(rows, 0), np.append(along_m, along_m[0] + route.length_m)
        spacings = in_spacings(route, along_m, self.area.service)
        choice = Choice(worth[rows], own_worth[rows], *spacings, self.required)
        chosen = choose_stops(choice, self.most_between, progress)
        return chosen[:-1] if route.closed else chosen

    def stops(self, chosen: Ints) -> Stops:
        spots = self.spots[chosen]
        names = name_stops(self.route, spots, self.area.road_map, self.area.pieces)
        return Stops(spots.along_m, spots.xy, spots.road_xy, spots.existing >= 0, tuple(names))


def place_stops(
    area: StudyArea, route: Route, weights: Floats, calls: Sequence[Call] = (), progress: Progress = UNWATCHED
) -> Stops:
    """`weights` are those of the area's pieces."""
    choice = StopChoice.of(area, route, calls)
    walks_m = area.catchments.walks_m(choice.spots.road_xy, area.service.walk_m, progress.part(0, 0.6))
    worth = worth_of_spots(walks_m, weights, choice.most_between + 1, area.service)
    return choice.stops(
        choice.best(
            worth, np.where(choice.spots.existing >= 0, EXISTING_STOP_WORTH, 0), progress.part(0.6, 1)
        )
    )


def usual_between(stopping_m: Floats | float, settings: ServiceSettings) -> Floats:
    """How many stops lie between the terminals, given the length of road that takes them."""
    return np.asarray(np.maximum(np.round(stopping_m / settings.stop_spacing_m) - 1, 1))


def in_spacings(route: Route, along_m: Floats, settings: ServiceSettings) -> tuple[Floats, Floats]:
    """How far spots lie along a route or its next lap, and the same without the roads where nobody boards."""
    driven_m, boarded_m = (
        np.cumsum(np.append(0, np.tile(by_road_m, 2))) for by_road_m in (route.lengths_m, route.stopping_m)
    )
    return along_m / settings.stop_spacing_m, np.interp(
        along_m, driven_m, boarded_m
    ) / settings.stop_spacing_m


def worth_of_spots(walks_m: csr_array, weights: Floats, stops: int, settings: ServiceSettings) -> csr_array:
    """Spots by what they reach, as a share of what each of so many stops would reach."""
    reached = np.unique(walks_m.indices)  # few of the town's
    worth, weights = walks_m[:, reached], weights[reached]
    per_stop = weights.sum() / stops or 1.0
    worth.data = weights[worth.indices] * (1 - _FULL_WALK_LOSS * worth.data / settings.walk_m) / per_stop
    return worth


def own_stops(match: Match) -> Stops | None:
    """Those at which a line from a feed calls on these roads, if any."""
    line, (calls, along_m) = match.line, match.calls
    is_kept = line.is_served[calls]
    if match.route.closed and is_kept.sum() > 1 and (line.stops[calls[0]] == line.stops[calls[-1]]).all():
        is_kept[-1] = False
    if not len(calls := calls[is_kept]):
        return None
    xy, names = line.stops[calls], tuple(line.stop_names[call] for call in calls)
    stops = Stops(along_m[is_kept], xy, xy, np.ones(len(calls), dtype=bool), names)
    if line.timetable is None:
        return stops
    arrival_s, departure_s = line.timetable.call_times_s
    arrival_s = np.maximum(arrival_s, 0)  # the wait at a terminal is layover
    return replace(
        stops, time_s=arrival_s[calls], dwell_s=np.append((departure_s - arrival_s)[:-1], 0)[calls]
    )


def _from_terminal_to_terminal(spots: Spots, route: Route, calls: Sequence[Call]) -> Spots:
    """The terminals are the allowed spots nearest to the route's ends, or existing stops close to those."""
    if not len(spots):
        return spots
    start, end = route.arrays.tail[route.roads[0]], route.arrays.head[route.roads[-1]]
    called = {call.node: call.stop for call in reversed(calls)}
    left_m = route.length_m - spots.along_m
    is_just_behind = route.closed & (spots.existing >= 0) & (left_m <= REUSE_M)
    first = _nearest(
        spots,
        np.where(is_just_behind, np.minimum(left_m, spots.along_m), spots.along_m),
        called.get(start, -1),
    )
    if is_just_behind[first] and left_m[first] < spots.along_m[first]:
        spots = spots[np.append(first, np.arange(first))]
        spots.along_m[0], spots.road[0] = 0.0, 0
        return spots
    spots = spots[np.arange(first, len(spots))]
    if route.closed or len(spots) == 1:
        return spots
    last = 1 + _nearest(spots[np.arange(1, len(spots))], left_m[first + 1 :], called.get(end, -1))
    return spots[np.arange(last + 1)]


def _required(route: Route, spots: Spots, calls: Sequence[Call]) -> tuple[int, ...]:
    """The spots of the must-visit points, but for those that a terminal serves."""
    ends = route.arrays.tail[route.roads[0]], route.arrays.head[route.roads[-1]]
    required = set()
    for call in calls:
        if call.node not in ends and len(at_m := passes_m(route, call.node, call.approach)):
            required.add(_nearest(spots, np.abs(spots.along_m[:, None] - at_m).min(axis=1), call.stop))
    return tuple(sorted(required - {0, 0 if route.closed else len(spots) - 1}))


def _without_needless(
    spots: Spots, route: Route, required: tuple[int, ...], settings: ServiceSettings
) -> Spots:
    """Nobody builds a stop a few doors from another, or on a fast road, unless the planner asks for it."""
    is_kept = spots.existing >= 0
    standing_m = np.concatenate([[-np.inf], spots.along_m[is_kept], [np.inf]])
    ahead = np.searchsorted(standing_m, spots.along_m)
    gap_m = np.minimum(standing_m[ahead] - spots.along_m, spots.along_m - standing_m[ahead - 1])
    is_kept |= (gap_m > min(settings.stop_spacing_m / 4, _NEEDLESS_M)) & (route.stopping_m[spots.road] > 0)
    is_kept[[0, *required, 0 if route.closed else -1]] = True
    return spots[is_kept]


def _nearest(spots: Spots, gaps_m: Floats, wanted: int) -> int:
    """Among those that are about as near as any: the stop that is wanted, else another existing one."""
    is_reused = (gaps_m <= gaps_m.min() + REUSE_M) & (spots.existing >= 0)
    return int(np.lexsort((gaps_m, ~is_reused, ~(is_reused & (spots.existing == wanted))))[0])
