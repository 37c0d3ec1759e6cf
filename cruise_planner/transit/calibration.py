"""Fits run times to a feed's timetable, and tests the fit on lines that it did not see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.arrays import Bools, Floats, Ints, within_bounds
from cruise_planner.routing.matching.match import Match
from cruise_planner.sources.bus_lines.line import OFF_ROAD_STOP_M, BusLine
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.run_times import USUAL_KMH, road_seconds, turn_seconds
from cruise_planner.transit.settings import RUNNING_KMH_RANGE, ServiceSettings

MOST_LINES = 24
_LEAST_STRETCH_M = 1000.0
_MOST_BEYOND_SHARE = 0.05
_PLAUSIBLE_KMH = (4.0, 80.0)
# How hard each factor is held to the others, which keeps a class that few lines use from going wild.
_STIFFNESS = 0.4
_OUTLIER_SHARE = 0.1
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


def lines_to_fit(lines: Sequence[BusLine], bounds: Floats) -> list[BusLine]:
    """Matching takes time, so a large feed gives an even sample."""
    timed = [
        line
        for line in lines
        if line.is_bus
        and line.timetable is not None
        and within_bounds(line.stops, bounds, OFF_ROAD_STOP_M).sum() > 1
    ]
    rows = np.linspace(0, len(timed) - 1, min(len(timed), MOST_LINES)).round().astype(int)
    return [timed[row] for row in rows]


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
        modelled_s[is_left_out] = model.seconds(model.fit(~is_left_out))[is_left_out]
    table = {
        "name": np.array([stretch.match.line.name for stretch in stretches], dtype=object),
        "length_m": [round(stretch.driven_m.sum()) for stretch in stretches],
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
    """From a line's first stop on these roads to its last."""

    match: Match
    driven_m: Floats  # of each of the route's roads
    dwells: float
    timetable_s: float


def _stretch(match: Match) -> _Stretch | None:
    calls, along_m = match.calls
    if match.line.timetable is None or len(calls) < 2:
        return None
    arrival_s, departure_s = match.line.timetable.call_times_s
    length_m, seconds = along_m[-1] - along_m[0], arrival_s[calls[-1]] - departure_s[calls[0]]
    is_plausible = seconds > 0 and _PLAUSIBLE_KMH[0] <= 3.6 * length_m / seconds <= _PLAUSIBLE_KMH[1]
    if not is_plausible or length_m < _LEAST_STRETCH_M or match.beyond_m > _MOST_BEYOND_SHARE * length_m:
        return None
    driven_m = np.diff(np.clip(np.cumsum(np.append(0, match.route.lengths_m)), along_m[0], along_m[-1]))
    # Stops are counted as for a designed route, which is what the fit is for.
    boardable_m = driven_m @ match.route.arrays.column("boardable")[road_of(match.route.roads)]
    return _Stretch(match, driven_m, max(boardable_m / ServiceSettings.stop_spacing_m - 1, 0), float(seconds))


class _Model:
    """Five factors on the usual times, as logarithms: one per road class, and one for turns and stops."""

    def __init__(self, stretches: Sequence[_Stretch], dwell_s: float) -> None:
        routes = [stretch.match.route for stretch in stretches]
        self._layout, self._dwell_s = routes[0].arrays, dwell_s
        self._roads: Ints = np.concatenate([road_of(route.roads) for route in routes])
        self._stretch = np.repeat(np.arange(len(routes)), [len(route.roads) for route in routes])
        driven_m = np.concatenate([stretch.driven_m for stretch in stretches])
        self._share = driven_m / np.maximum(self._layout.length_m[self._roads], 1e-9)
        turns_s = turn_seconds(ServiceSettings())[np.concatenate([route.turn_kind for route in routes])]
        self._turns_s = np.bincount(self._stretch, turns_s * (driven_m > 0))
        self._dwells = np.array([stretch.dwells for stretch in stretches])
        self.timetable_s = np.array([stretch.timetable_s for stretch in stretches])

    def values(self, logs: Floats) -> tuple[Floats, float, float]:
        """The speeds, the factor on turns and the dwell. A dwell that the planner chose stays."""
        factor = min(float(np.exp(logs[-1])), _MOST_DELAY_FACTOR)
        dwell_s = self._dwell_s * (factor if self._dwell_s == ServiceSettings.dwell_s else 1)
        return np.clip(USUAL_KMH / np.exp(logs[:-1]), RUNNING_KMH_RANGE[0], _MOST_KMH), factor, dwell_s

    def seconds(self, logs: Floats) -> Floats:
        speeds_kmh, factor, dwell_s = self.values(logs)
        driving_s = np.bincount(
            self._stretch, self._share * road_seconds(self._layout, self._roads, speeds_kmh)
        )
        return np.asarray(driving_s + factor * self._turns_s + dwell_s * self._dwells)

    def fit(self, is_used: Bools) -> Floats:
        from scipy.optimize import least_squares

        def misfits(logs: Floats) -> Floats:
            errors = np.log(self.seconds(logs) / self.timetable_s)[is_used]
            return np.concatenate([errors, _STIFFNESS * (logs - logs.mean())])

        start = np.zeros(len(USUAL_KMH) + 1)
        return np.asarray(least_squares(misfits, start, loss="soft_l1", f_scale=_OUTLIER_SHARE, ftol=1e-4).x)
