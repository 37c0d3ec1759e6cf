"""Fits run times to a feed's town lines, and tests the fit on lines that it did not see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.routing.matching.match import Match
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, BusLine
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.run_times import USUAL_KMH, road_seconds, turn_seconds
from cruise_planner.transit.settings import RUNNING_KMH_RANGE, ServiceSettings

MOST_LINES = 24
_STOPPING_M = 800.0  # the longest mean gap between a stopping line's stops
_TOWN_KMH = 25.0  # a line with fewer stops that is quicker than this is a coach or an express
_STAYING_SHARE = 0.75
_LONGEST_TOWN_LINE_M = 20_000.0
_LEAST_STRETCH_M = 1000.0
_MOST_BEYOND_SHARE = 0.05
_PLAUSIBLE_KMH = (4.0, 80.0)
# How hard the steps in speed between the classes are held back, so that only clear evidence makes one.
_STIFFNESS = 0.4
_LEAST_SEEN_SHARE = 0.1  # of the lines' length, on each side of a step, for it to be fitted
_OUTLIER_SHARE = 0.1
_PIECE_M = 1000.0
_MOST_DELAY_FACTOR = 5.0
# By road class. Where limits hold the lines back, the fit knows nothing of roads with no limit mapped.
_MOST_KMH = np.array([80.0, 50.0, 50.0, 40.0])


@dataclass(frozen=True, eq=False)
class Calibration:
    fitted: dict[str, Any]  # fields of ServiceSettings
    # A row per line: name, length_m, timetable_min, and the modelled_min and error_share of a fit without it.
    lines: pd.DataFrame


def needs_calibration(settings: ServiceSettings) -> bool:
    return settings.commercial_speed_kmh is None and not len(settings.running_kmh)


def town_lines(lines: Sequence[BusLine], arrays: RoadArrays) -> list[BusLine]:
    """Those most like a designed route: they stop often, stay on these roads, and are short.

    A line to other towns is quicker on the same streets. As it keeps to main roads, a fit that saw it would
    put its pace down to them, and the search would then seek them out.
    """
    rows = [(line, *kind) for line in lines if (kind := _kind_of(line, arrays))]
    if not rows:
        return []
    table = pd.DataFrame(rows, columns=["line", "is_stopping", "staying_share", "is_short"])
    # Each test yields to the best that the feed has: on a small extract, no line stays.
    table = table[table["is_stopping"] == table["is_stopping"].max()]
    table = table[table["staying_share"] >= _STAYING_SHARE * table["staying_share"].max()]
    return list(table["line"][table["is_short"] == table["is_short"].max()])


def even_sample(lines: Sequence[BusLine]) -> list[BusLine]:
    """Matching takes time, so a large feed gives only some of its lines."""
    return [lines[round(row)] for row in np.linspace(0, len(lines) - 1, min(len(lines), MOST_LINES))]


def _kind_of(line: BusLine, arrays: RoadArrays) -> tuple[bool, float, bool] | None:
    """Whether it stops often, its share of time on the roads, and whether it is short. None if of no use."""
    if not line.is_bus or line.timetable is None:
        return None
    is_on = np.zeros(len(line.stops), dtype=bool)
    is_on[arrays.tree.query(shapely.points(line.stops), "dwithin", OFF_ROAD_STOP_M)[0]] = True
    stays, arrival_s = is_on[:-1] & is_on[1:], line.timetable.call_times_s[0]
    length_m, run_s = line.timetable.lengths_m[0], arrival_s[-1] - arrival_s[0]
    staying_m = stays @ np.hypot(*np.diff(line.stops, axis=0).T)
    if staying_m < _LEAST_STRETCH_M or not _is_plausible(length_m, run_s):
        return None
    is_stopping = bool(length_m <= _STOPPING_M * (line.is_served.sum() - 1))
    if not is_stopping and 3.6 * length_m / run_s > _TOWN_KMH:
        return None
    return is_stopping, float(stays @ np.diff(arrival_s) / run_s), length_m <= _LONGEST_TOWN_LINE_M


def _is_plausible(length_m: float, seconds: float) -> bool:
    return seconds > 0 and _PLAUSIBLE_KMH[0] <= 3.6 * length_m / seconds <= _PLAUSIBLE_KMH[1]


def calibrate(matches: Sequence[Match], dwell_s: float) -> Calibration | None:
    """None where no line can be used. The matches share one network."""
    stretches = [stretch for match in matches if (stretch := _stretch(match))]
    if not stretches:
        return None
    model = _Model(stretches, dwell_s)
    numbers = np.array([stretch.match.line.keys[0] for stretch in stretches])
    fit = model.fit(np.ones(len(stretches), dtype=bool))
    modelled_s = np.full(len(stretches), np.nan)
    for number in np.unique(numbers) if len(set(numbers)) > 1 else ():
        # Both directions are left out together, as they share their streets.
        is_left_out = numbers == number
        modelled_s[is_left_out] = model.seconds(model.fit(~is_left_out))[0][is_left_out]
    table = {
        "name": np.array([stretch.match.line.name for stretch in stretches], dtype=object),
        "length_m": [round(np.ptp(stretch.cuts_m)) for stretch in stretches],
        "timetable_min": (model.timetable_s / 60).round(1),
        "modelled_min": (modelled_s / 60).round(1),
        "error_share": (modelled_s / model.timetable_s - 1).round(3),
    }
    speeds_kmh, delay_factor, dwell_s = model.values(fit)
    fitted = {
        "running_kmh": speeds_kmh.round(1).tolist(),
        "turn_delay_factor": round(delay_factor, 2),
        "dwell_s": round(dwell_s, 1),
    }
    return Calibration(fitted, pd.DataFrame(table))


@dataclass(frozen=True, eq=False)
class _Stretch:
    """From a line's first stop on these roads to its last, cut into pieces at some of its stops."""

    match: Match
    cuts_m: Floats  # along the route
    pieces_s: Floats  # by the timetable
    dwells: float

    @property
    def driven_m(self) -> Floats:
        """Of each of the route's roads."""
        return np.diff(np.clip(self.match.route.starts_m, self.cuts_m[0], self.cuts_m[-1]))


def _stretch(match: Match) -> _Stretch | None:
    calls, along_m = match.calls
    if match.line.timetable is None or len(calls) < 2:
        return None
    arrival_s, departure_s = match.line.timetable.call_times_s
    at_s, length_m = np.append(departure_s[calls[0]], arrival_s[calls[1:]]), along_m[-1] - along_m[0]
    is_whole = length_m >= _LEAST_STRETCH_M and match.beyond_m <= _MOST_BEYOND_SHARE * length_m
    if not (is_whole and _is_plausible(length_m, at_s[-1] - at_s[0])):
        return None
    cuts = [0]
    for call in np.flatnonzero((along_m <= along_m[-1] - _PIECE_M / 2) & (at_s < at_s[-1])):
        if along_m[call] >= along_m[cuts[-1]] + _PIECE_M and at_s[call] > at_s[cuts[-1]]:
            cuts.append(int(call))
    stretch = _Stretch(match, along_m[[*cuts, -1]], np.diff(at_s[[*cuts, -1]]), 0)
    # Where stops are closer than a designed route's, a bus passes many of them.
    spaced = max(stretch.driven_m @ match.route.column("boardable") / ServiceSettings.stop_spacing_m - 1, 0)
    return replace(stretch, dwells=min(spaced, int(match.line.is_served[calls[1:-1]].sum())))


class _Model:
    """Four logarithms: a factor on all the usual times, and the step in pace down to each smaller class.

    Town timetables show main roads to be no quicker than the side streets that buses use, so a step is
    taken to be nothing until the lines show one. It is never negative.
    """

    def __init__(self, stretches: Sequence[_Stretch], dwell_s: float) -> None:
        routes = [stretch.match.route for stretch in stretches]
        self._layout, self._dwell_s = routes[0].arrays, dwell_s
        self._roads: Ints = np.concatenate([road_of(route.roads) for route in routes])
        self._turns_s = turn_seconds(ServiceSettings())[np.concatenate([route.turn_kind for route in routes])]
        # The routes are laid end to end.
        self._along_m = np.cumsum(np.append(0, self._layout.length_m[self._roads]))
        offsets_m = np.cumsum([0, *(route.length_m for route in routes[:-1])])
        cuts_m = [offset_m + one.cuts_m for offset_m, one in zip(offsets_m, stretches, strict=True)]
        self._ends_m = np.concatenate([np.column_stack([cuts[:-1], cuts[1:]]) for cuts in cuts_m])
        self._stretch = np.repeat(np.arange(len(routes)), [len(one.pieces_s) for one in stretches])
        self._dwells = np.concatenate(
            [one.dwells * np.diff(one.cuts_m) / np.ptp(one.cuts_m) for one in stretches]
        )
        self._pieces_s = np.concatenate([one.pieces_s for one in stretches])
        self._by_class_m = np.array(
            [
                np.bincount(one.match.route.column("road_class"), one.driven_m, len(RoadClass))
                for one in stretches
            ]
        )
        self.timetable_s = np.bincount(self._stretch, self._pieces_s)

    def values(self, logs: Floats) -> tuple[Floats, float, float]:
        """The speeds, the factor on turns and the dwell. A dwell that the planner chose stays."""
        factor = min(float(np.exp(logs[0])), _MOST_DELAY_FACTOR)
        dwell_s = self._dwell_s * (factor if self._dwell_s == ServiceSettings.dwell_s else 1)
        steps = np.cumsum(np.append(0, logs[1:]))
        speeds_kmh = USUAL_KMH[RoadClass.SECONDARY] / np.exp(logs[0] + steps - steps[RoadClass.SECONDARY])
        return np.clip(speeds_kmh, RUNNING_KMH_RANGE[0], _MOST_KMH), factor, dwell_s

    def seconds(self, logs: Floats) -> tuple[Floats, Floats]:
        """Of each stretch, and of each piece."""
        speeds_kmh, factor, dwell_s = self.values(logs)
        spent_s = np.cumsum(
            np.append(0, road_seconds(self._layout, self._roads, speeds_kmh) + factor * self._turns_s)
        )
        pieces_s = np.ptp(np.interp(self._ends_m, self._along_m, spent_s), axis=1) + dwell_s * self._dwells
        return np.bincount(self._stretch, pieces_s), pieces_s

    def fit(self, is_used: Bools) -> Floats:
        from scipy.optimize import least_squares

        by_class_m = self._by_class_m[is_used].sum(axis=0)
        larger_share = np.cumsum(by_class_m)[:-1] / by_class_m.sum()
        is_seen = np.minimum(larger_share, 1 - larger_share) >= _LEAST_SEEN_SHARE
        is_free = np.append(True, is_seen)
        # Of classes that the lines hardly drive, larger ones are no quicker and smaller ones slower as usual.
        logs = np.append(0, np.where(larger_share > 0.5, -np.diff(np.log(USUAL_KMH)), 0))

        def misfits(free: Floats) -> Floats:
            logs[is_free] = free
            whole_s, pieces_s = self.seconds(logs)
            errors = np.log(whole_s / self.timetable_s)
            # A true step shows within a line too. One that only tells quick lines from slow ones does not.
            within = np.log(pieces_s / self._pieces_s) - errors[self._stretch]
            return np.concatenate([errors[is_used], within[is_used[self._stretch]], _STIFFNESS * free[1:]])

        start, least = np.full(is_free.sum(), 0.1), np.append(-np.inf, np.zeros(is_seen.sum()))
        logs[is_free] = least_squares(
            misfits, start, bounds=(least, np.inf), loss="soft_l1", f_scale=_OUTLIER_SHARE, ftol=1e-5
        ).x
        return logs
