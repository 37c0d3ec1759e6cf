"""The refuelling problem: visits to stations in order, with the use between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from cruise_planner.arrays import Floats, Geometries, Ints, nearest_on_edges
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.operations.refuel.tank import Tank
from cruise_planner.progress import UNWATCHED, Progress

MAX_STATIONS = 100_000
MAX_VISITS = 1_000  # passes of a station, over all laps


@dataclass(frozen=True, eq=False)
class FuelRun:
    """Arrays over arrivals have one entry per visit and a last one for the end of the run."""

    tank: Tank
    uses: Floats  # on the way to each arrival
    prices: Floats  # per visit

    @cached_property
    def wanted(self) -> Floats:
        """The least level that the limits ask for at each arrival."""
        return np.append(np.full(len(self.prices), float(self.tank.least_level)), self.tank.last_level)

    @cached_property
    def highest(self) -> Floats:
        """The level at each arrival after leaving the visit before it with a full tank."""
        departures: Floats = np.append(self.tank.first_level, np.full(len(self.prices), self.tank.size))
        return departures - self.uses

    @cached_property
    def floors(self) -> Floats:
        """`wanted`, lowered where even a full tank cannot keep it."""
        return np.minimum(self.wanted, self.highest)

    @cached_property
    def relative_prices(self) -> Floats:
        """As multiples of the lowest that is not free."""
        paid = self.prices[self.prices > 0]
        return self.prices / (float(paid.min()) if len(paid) else 1.0)

    def floors_kept_by(self, amounts: Floats) -> Floats:
        return np.minimum(self.wanted, self.arrivals(amounts))

    def arrivals(self, amounts: Floats) -> Floats:
        """The level at each arrival, given the amount bought at each visit."""
        levels: Floats = np.cumsum(np.append(self.tank.first_level, amounts) - self.uses)
        return levels

    def shortfalls(self, amounts: Floats) -> Floats:
        missing = self.wanted - self.arrivals(amounts)
        return np.where(missing > self.tank.least_shortfall, missing, 0.0)

    def cost(self, amounts: Floats) -> float:
        return float(self.prices @ amounts)


@dataclass(frozen=True, eq=False)
class Visits:
    """In driving order. Positions count from the start of the run, in whatever measures a lap."""

    station: Ints
    lap: Ints  # from 1
    position: Floats
    end: float


@dataclass(frozen=True, eq=False)
class Lap:
    """One lap's passes of stations."""

    length: float
    station: Ints  # per pass
    position: Floats
    # A station where a loop starts and ends is one pass between two laps, but a pass at each end of the run.
    only_in: Ints  # per pass: 1 for the first lap, -1 for the last, 0 for all

    def repeated(self, laps: int, prices: Floats) -> Visits:
        count = int(np.where(self.only_in, 1, laps).sum())
        if count > MAX_VISITS:
            message = tr(
                "The run passes a station {count:,} times; the limit is {limit:,}. "
                "Use fewer laps or stations."
            )
            raise InputError(message.format(count=count, limit=MAX_VISITS), setting="laps")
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
        shares, away_m = nearest_on_edges((point - starts).T, steps.T)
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
