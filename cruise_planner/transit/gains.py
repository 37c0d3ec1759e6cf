"""What lines do for the town's trips: which get quicker, by how much, and where their riders board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.transit.demand.travel_demand import TRIPS_WITHOUT_A_HEAD_COUNT
from cruise_planner.transit.line import Line, Role, runs_of
from cruise_planner.transit.operation import WEEKS_A_YEAR
from cruise_planner.transit.ridership import (
    ON_BOARD_TODAY,
    ModeChoice,
    bus_utility,
    full_days_a_week,
    share_in_service,
)
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.zone_times import Access, Minutes, Run, arrivals, there_and_back

HELPED_MIN = 1.0  # a trip is helped if it gets this much quicker
# A line helps hardly anyone below the first or, without a head count, the second.
FEW_RIDERS_A_DEPARTURE, FEW_TRIPS_SHARE = 1, 0.002
_NONE = -1
_ROUNDING_MIN = 1e-3
_TRIPS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class LineGains:
    """A day's, within the service hours. NaN where they cannot be told."""

    has_head_count: bool  # else of the 10,000 trips that stand for the town's
    # Riders at each stop, with those who change. Without a head count, in percent of the boardings.
    boardings: Floats
    alightings: Floats
    load: Floats  # from this stop to the next, both ways if the line's way back is taken as the same
    trips_helped: float = np.nan
    minutes_saved: float = np.nan
    riders: tuple[float, ...] = (np.nan,) * 3  # low, middle, high
    among: int = 1  # the lines that run together, and so share the trips

    @classmethod
    def together(cls, lines: Sequence["LineGains"]) -> "LineGains":
        """Of lines that run together. Loads belong to one line, so it has none."""
        totals = np.sum([(one.trips_helped, one.minutes_saved, *one.riders) for one in lines], axis=0)
        (helped, saved_min, *riders), none = totals.tolist(), np.empty(0)
        return cls(lines[0].has_head_count, none, none, none, helped, saved_min, tuple(riders))

    def figures(self, cost_year: float, departures: int, service: ServiceSettings) -> dict[str, Any]:
        low, riders, high = np.round(self.riders, 1)
        if self.has_head_count:
            helps_few = np.maximum(riders, self.boardings.sum()) < FEW_RIDERS_A_DEPARTURE * max(departures, 1)
        else:
            helps_few = self.trips_helped * self.among < FEW_TRIPS_SHARE * TRIPS_WITHOUT_A_HEAD_COUNT
        return {
            "head_count": self.has_head_count,
            "trips_helped": round(self.trips_helped, 1),
            "minutes_saved": round(self.minutes_saved, 1),
            "saved_per_trip_min": round(self.minutes_saved / self.trips_helped, 1)
            if self.trips_helped
            else np.nan,
            "helps_few": bool(helps_few),
            "riders_day": riders,
            "riders_day_low": low,
            "riders_day_high": high,
            "cost_per_rider": _cost_per_rider(cost_year, riders, service),
        }


@dataclass(frozen=True, eq=False)
class Gains:
    """Of lines that run together."""

    lines: list[Line]
    by_row: dict[int, LineGains]  # among the lines that were evaluated
    # For each zone, the minutes that a day's trips from it and to it take less. None where it cannot be told.
    saved_min: Floats | None = None

    @property
    def id(self) -> int:
        """The `route_id` of its first line."""
        return min(self.by_row) + 1


def _cost_per_rider(cost_year: float, riders_day: float, service: ServiceSettings) -> float:
    riders_year = riders_day * full_days_a_week(service) * WEEKS_A_YEAR
    return round(cost_year / riders_year, 2) if riders_year > 0 else np.nan


def gains_of(
    area: StudyArea, lines: Sequence[Line], progress: Progress = UNWATCHED, known: Sequence[Gains] = ()
) -> list[Gains]:
    """Today's lines run together, as do those of a proposal. Any other stands alone.

    Those `known` from the same area are not worked out again, unless a count of riders ties them together.
    """
    groups: dict[str | int | None, list[int]] = {}
    for row, line in enumerate(lines):
        groups.setdefault(None if line.role == Role.TODAY else line.proposal or row, []).append(row)
    choice, proposals = None, []
    # Today's lines come first, as a count of their riders sets the mode choice for all.
    for key, part in progress.each(sorted(groups, key=lambda key: key is not None)):
        # A line that is scored by several schemes runs once.
        distinct = {_identity(lines[row]): lines[row] for row in groups[key]} if key is None else {}
        own = list(distinct.values()) or [lines[row] for row in groups[key]]
        order = {identity: at for at, identity in enumerate(distinct)}
        rows = {row: order.get(_identity(lines[row]), at) for at, row in enumerate(groups[key])}
        if key is None and area.today.stays_whole:
            unknown = [np.full((3, len(line.stops)), np.nan) for line in own]
            by_line = [LineGains(area.demand.has_head_count, *loads) for loads in unknown]
            proposals.append(Gains(own, {row: by_line[at] for row, at in rows.items()}))
            continue
        same = next((one for one in known if one.lines == own and len(one.by_row) == len(rows)), None)
        if same and area.service.observed_riders is None:
            proposals.append(replace(same, by_row=dict(zip(rows, same.by_row.values(), strict=True))))
            continue
        journeys = _Journeys(area, own, part)
        choice = choice or _mode_choice(area, journeys if key is None else None)
        by_line = journeys.by_line(choice)
        proposals.append(Gains(own, {row: by_line[at] for row, at in rows.items()}, journeys.by_zone()))
    return sorted(proposals, key=lambda one: one.id)


def _identity(line: Line) -> int:
    return id(line.route if line.fit else line)


def _mode_choice(area: StudyArea, of_today: "_Journeys | None") -> ModeChoice:
    observed, times = area.service.observed_riders, area.zone_times
    if observed is None:
        return ModeChoice()
    if not area.demand.has_head_count:
        message = tr("A count of riders needs a head count to go with it. Add homes or trips, or clear it.")
        raise InputError(message, setting="observed_riders")
    if of_today is None:
        origins, ends = np.nonzero(times.minutes <= times.walk_min - HELPED_MIN)
        trips = area.demand.trips[origins, ends] * share_in_service(area.service)
        minutes = times.minutes[origins, ends]
        utility = bus_utility(times.walk_min[origins, ends], minutes, minutes * np.float32(ON_BOARD_TODAY))
    else:
        trips, utility = of_today.helped, of_today.utility
    if choice := ModeChoice.fitted(trips.astype(float), utility, observed):
        return choice
    message = tr(
        "Today's buses help {trips:,.0f} trips a day here, so {riders:,.0f} riders cannot be matched. Give "
        "today's lines or the existing service, and count only their riders within the area."
    )
    raise InputError(message.format(trips=trips.sum(), riders=observed), setting="observed_riders")


class _Journeys:
    """The trips that some lines make quicker, each with the ride that gives it its time."""

    def __init__(self, area: StudyArea, lines: Sequence[Line], progress: Progress) -> None:
        self.lines, self.runs, self.before = lines, runs_of(lines, area.service), area.zone_times
        self.times, self._zones = self.before, len(self.before.minutes)
        # In order, as origin * zones + end. A last one, past all trips, stands for any that is not quicker.
        self._trips = np.array([self._zones**2])
        self._minutes = np.zeros((2, 1), np.float32)  # of each: from door to door, and on board
        # The run of each, its two stops, and the zones where a rider changes to and from it.
        self._used = np.full((5, 1), _NONE, np.int16)
        walks = [self.before.walks_to(run.xy, progress.part(0, 0)) for _, run in self.runs]
        rides = None
        for at, _ in progress.each(there_and_back(len(self.runs))):
            # Only for a further run, as it copies a large matrix.
            self.times = self.times.or_else_between(*rides) if rides else self.times
            rides = self._add(at, self.runs[at][1], walks[at])

        self.origins, self.ends = trip = np.divmod(self._trips[:-1], self._zones)
        trips = area.demand.trips[trip].astype(float) * share_in_service(area.service)
        minutes, on_board_min = self._minutes[:, :-1]
        saved_min = self.before.minutes[trip] - minutes
        self.saved_min, self.helped = trips * saved_min, trips * (saved_min >= HELPED_MIN)
        self.utility = bus_utility(self.before.walk_min[trip], minutes, on_board_min)

    def by_zone(self) -> Floats:
        zones = np.append(self.origins, self.ends)
        return np.bincount(zones, np.tile(self.saved_min, 2), self._zones).astype(float)

    def by_line(self, choice: ModeChoice) -> list[LineGains]:
        has_head_count, riders = self.before.demand.has_head_count, self.helped * choice.shares(self.utility)
        number = {id(line): at for at, line in enumerate(self.lines)}
        line_of_run = np.array([number[id(line)] for line, _ in self.runs])
        credited = line_of_run[self._used[0, :-1]]
        totals = [np.bincount(credited, of, len(self.lines)) for of in (self.helped, self.saved_min, *riders)]
        rides, gains = self._rides(riders[1]), []
        for at, line in enumerate(self.lines):
            helped, saved_min, *ridden = (float(total[at]) for total in totals)
            own = [rides[run] for run in np.flatnonzero(line_of_run == at)]
            loads = _loads(own[0] + sum(back[::-1, ::-1] for back in own[1:]), line.route.closed)
            if not has_head_count:
                loads, ridden = loads * (100 / (loads[0].sum() or 1)), [np.nan] * 3
            on, off, load = loads
            gains.append(
                LineGains(has_head_count, on, off, load, helped, saved_min, tuple(ridden), len(self.lines))
            )
        return gains

    def _add(self, at: int, run: Run, walk_min: Minutes) -> tuple[Ints, Ints, Minutes] | None:
        """Returns its rides, if any is quicker."""
        access = self.times.access_by(walk_min)
        origins, ends, minutes = rides = self.times.by(run, access)
        row, column = np.nonzero(minutes < self.times.minutes[np.ix_(origins, ends)] - _ROUNDING_MIN)
        if not len(row):
            return None
        origins, ends = origins[row], ends[column]
        board, alight, ride_min = _stops_used(run, access, origins, ends)
        changes_on = access.to_stop[board, origins] < walk_min[board, origins]
        changes_off = access.from_stop[alight, ends] < walk_min[alight, ends]
        on, off = walk_min.argmin(axis=1)[[board, alight]]
        on_board_min = (
            changes_on * self._on_board(origins, on) + ride_min + changes_off * self._on_board(off, ends)
        )
        changes = np.where([changes_on, changes_off], [on, off], _NONE)
        used = np.array([np.full_like(board, at), board, alight, *changes], np.int16)
        # Of a trip that is listed already, the new ride comes first and so is kept.
        self._trips, kept = np.unique(np.append(origins * self._zones + ends, self._trips), return_index=True)
        self._minutes = np.hstack(
            [np.array([minutes[row, column], on_board_min], np.float32), self._minutes]
        )[:, kept]
        self._used = np.hstack([used, self._used])[:, kept]
        return rides

    def _rows(self, origins: Ints, ends: Ints) -> Ints:
        """Of trips; -1 for one that is no quicker."""
        trips = origins * self._zones + ends
        rows = np.searchsorted(self._trips, trips)
        return np.where(self._trips[rows] == trips, rows, -1)

    def _on_board(self, origins: Ints, ends: Ints) -> Minutes:
        rows = self._rows(origins, ends)
        today_min = self.before.minutes[origins, ends] * np.float32(ON_BOARD_TODAY)
        return np.where(rows < 0, today_min, self._minutes[1, rows])

    def _rides(self, riders: Floats) -> list[Floats]:
        """For each run, its riders from stop to stop. One who changes rides each run of the trip."""
        counts = np.array([len(line.stops) for line, _ in self.runs])
        starts, zones = np.cumsum([0, *counts**2]), self._zones
        rides, origins, ends = np.zeros(starts[-1]), self.origins, self.ends
        while len(origins):  # each leg is quicker than its trip, so this ends
            run, board, alight, on, off = self._used[:, self._rows(origins, ends)]
            # A loop's last call is at its first stop.
            pair = starts[run] + board % counts[run] * counts[run] + alight % counts[run]
            rides += np.bincount(pair, riders, len(rides))
            origins, ends = np.append(origins, off), np.append(on, ends)
            is_ours = (origins != _NONE) & (ends != _NONE) & (self._rows(origins, ends) >= 0)
            legs, which = np.unique((origins * zones + ends)[is_ours], return_inverse=True)
            (origins, ends), riders = np.divmod(legs, zones), np.bincount(which, np.tile(riders, 2)[is_ours])
        return [rides[start : start + n * n].reshape(n, n) for start, n in zip(starts, counts, strict=False)]


def _stops_used(run: Run, access: Access, origins: Ints, ends: Ints) -> tuple[Ints, Ints, Floats]:
    """Where each trip boards and alights, and the minutes between."""
    time_min = run.time_min.astype(np.float32)
    arrive = np.ascontiguousarray(arrivals(access.to_stop, time_min, run.cycle_min).T)
    to_stop, from_stop = np.ascontiguousarray(access.to_stop.T), np.ascontiguousarray(access.from_stop.T)
    lap_min = np.where(np.tri(len(time_min), k=-1, dtype=bool), 0, run.cycle_min or np.inf)
    rides_min = (time_min[:, None] - time_min + lap_min).astype(np.float32)  # alighting by boarding
    board, alight = np.empty((2, len(origins)), np.intp)
    for first in range(0, len(origins), _TRIPS_AT_ONCE):
        some = slice(first, first + _TRIPS_AT_ONCE)
        alight[some] = (arrive[origins[some]] + from_stop[ends[some]]).argmin(axis=1)
        board[some] = (to_stop[origins[some]] + rides_min[alight[some]]).argmin(axis=1)
    return board, alight, rides_min[alight, board].astype(float)


def _loads(rides: Floats, is_loop: bool) -> Floats:
    """Boardings, alightings and load. A ride to an earlier stop goes round a loop, or is the way back."""
    onward, back = np.triu(rides, 1), np.tril(rides)
    load = np.cumsum(onward.sum(axis=1) - onward.sum(axis=0))
    between = np.cumsum(back.sum(axis=0) - back.sum(axis=1))
    load += back.sum() - between if is_loop else between
    return np.array([rides.sum(axis=1), rides.sum(axis=0), np.maximum(load, 0)])
