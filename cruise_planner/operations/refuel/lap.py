"""One lap's passes of stations, repeated into the visits of a whole trip."""

from dataclasses import dataclass

import numpy as np
import shapely

from cruise_planner.arrays import Floats, Geometries, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.operations.refuel import limits
from cruise_planner.progress import UNWATCHED, Progress


@dataclass(frozen=True, eq=False)
class Visits:
    """In driving order. Positions count from the start of the trip, in whatever measures a lap."""

    station: Ints
    lap: Ints  # from 1
    position: Floats
    end: float


@dataclass(frozen=True, eq=False)
class Lap:
    length: float
    station: Ints  # per pass
    position: Floats
    # A station where a loop starts and ends is one pass between two laps, but a pass at each end of the trip.
    only_in: Ints  # per pass: 1 for the first lap, -1 for the last, 0 for all

    def repeated(self, laps: int, prices: Floats) -> Visits:
        count = int(np.where(self.only_in, 1, laps).sum())
        if count > limits.MAX_VISITS:
            message = tr(
                "The trip passes a station {count:,} times; the limit is {limit:,}. "
                "Use fewer laps or stations."
            )
            raise InputError(message.format(count=count, limit=limits.MAX_VISITS), setting="laps")
        is_in = np.tile(self.only_in == 0, (laps, 1))
        is_in[0] |= self.only_in == 1
        is_in[-1] |= self.only_in == -1
        lap, passes = np.nonzero(is_in)
        station, position = self.station[passes], lap * self.length + self.position[passes]
        order = np.lexsort((prices[station], position))  # of two stations at one spot, the cheaper first
        return Visits(station[order], lap[order] + 1, position[order], laps * self.length)


def lap_along(
    line: shapely.LineString, points: Geometries, usable: Ints, reach_m: float, progress: Progress = UNWATCHED
) -> Lap:
    """A pass is the nearest spot of each unbroken stretch of the line that is within reach of a station."""
    xy = shapely.get_coordinates(line)
    starts, steps = xy[:-1], np.diff(xy, axis=0)
    lengths_m = np.hypot(*steps.T)
    along_m = np.append(0, np.cumsum(lengths_m))
    passes: list[tuple[int, float, int]] = []
    for station in usable.tolist():
        progress.check()
        point = shapely.get_coordinates(points[station])[0]
        shares = np.clip(((point - starts) * steps).sum(axis=1) / np.maximum(lengths_m**2, 1e-12), 0, 1)
        away_m = np.hypot(*(starts + shares[:, None] * steps - point).T)
        is_left = np.hypot(*(xy - point).T) > reach_m  # per vertex
        near = np.flatnonzero(away_m <= reach_m + 1e-6)
        stretches = np.split(near, np.flatnonzero(np.diff(np.cumsum(is_left)[near])) + 1) if len(near) else []
        nearest = [stretch[away_m[stretch].argmin()] for stretch in stretches]
        only_in = [0] * len(nearest)
        if line.is_closed and not is_left[0] and len(nearest) > 1:
            if away_m[nearest[0]] <= away_m[nearest[-1]]:
                only_in[-1] = -1
            else:
                only_in[0] = 1
        spots_m = along_m[nearest] + shares[nearest] * lengths_m[nearest]
        passes += [(station, spot_m, only) for spot_m, only in zip(spots_m, only_in, strict=True)]
    table = np.array(passes).reshape(-1, 3)
    return Lap(float(along_m[-1]), table[:, 0].astype(np.intp), table[:, 1], table[:, 2].astype(np.intp))


def lap_of_table(legs: Floats, usable: Ints) -> Lap:
    """`legs` lead from each row to the next."""
    positions = np.append(0, np.cumsum(legs))
    return Lap(float(positions[-1]), usable, positions[usable], np.zeros(len(usable), dtype=np.intp))
