"""Who travels from where to where in a day."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from cruise_planner.arrays import Floats, Ints, corners_of, squares_of
from cruise_planner.language import tr

ZONE_M = 300.0
MOST_ZONES = 2000  # past this, zones grow
TRIPS_WITHOUT_A_HEAD_COUNT = 10_000
TRIPS_PER_RESIDENT = 2.5  # a day, by all modes: travel surveys find 2 to 3
DECAY_M = 2500.0  # a destination this much further off draws 1/e of the trips
DETOUR = 1.3  # a walk against the straight line
_ZONE_GROWTH_M = 50.0
_ZONES_AT_ONCE = 64

Trips = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class TravelDemand:
    """Between zones: the squares of a grid that hold homes or destinations."""

    xy: Floats  # the centre of each zone's trip ends, with neighbours next to each other
    corner_xy: Floats  # the south-west corner of its square
    zone_m: float  # the side of the squares
    residents: Floats  # by `StudyArea.homes`; where that has no head count, shares that add up to 1
    _trips: Trips | Callable[[], Trips]  # an estimate waits until the search has given back its memory
    # Of the trips, as a table of trips has too; else they add up to TRIPS_WITHOUT_A_HEAD_COUNT.
    has_head_count: bool
    notes: tuple[str, ...] = ()  # what it rests on

    @cached_property
    def trips(self) -> Trips:
        """Origins by destinations, by all modes; none within a zone."""
        return self._trips() if callable(self._trips) else self._trips

    def zones_of(self, xy: Floats) -> Ints:
        """-1 for a point in none."""
        squares = squares_of(self.corner_xy + self.zone_m / 2, self.zone_m)
        return np.asarray(pd.Index(squares).get_indexer(squares_of(xy, self.zone_m)))


@dataclass(frozen=True, eq=False)
class TripEnds:
    """Points at which trips start or end, each with a weight above 0."""

    xy: Floats
    weight: Floats

    @classmethod
    def of(cls, xy: Floats, weight: Floats) -> "TripEnds":
        counts = weight > 0
        return cls(xy, weight) if counts.all() else cls(xy[counts], weight[counts])

    def __len__(self) -> int:
        return len(self.weight)

    def __add__(self, other: "TripEnds") -> "TripEnds":
        return TripEnds(np.vstack([self.xy, other.xy]), np.append(self.weight, other.weight))

    def scaled_to(self, total: float) -> "TripEnds":
        return TripEnds(self.xy, scaled_to(self.weight, total))


@dataclass(frozen=True, eq=False)
class Grid:
    """The squares that hold some trip ends, in strips from west to east."""

    side_m: float
    squares: Floats

    @classmethod
    def over(cls, xy: Floats) -> "Grid":
        side_m = ZONE_M
        while len(squares := np.unique(squares_of(xy, side_m))) > MOST_ZONES:
            wanted_m = side_m * np.sqrt(len(squares) / MOST_ZONES)
            side_m = float(np.ceil(wanted_m / _ZONE_GROWTH_M) * _ZONE_GROWTH_M)
        return cls(side_m, squares)

    @property
    def corner_xy(self) -> Floats:
        return corners_of(self.squares, self.side_m)

    def zones_of(self, xy: Floats) -> Ints:
        return np.searchsorted(self.squares, squares_of(xy, self.side_m))

    def totals(self, ends: TripEnds) -> Floats:
        return np.bincount(self.zones_of(ends.xy), ends.weight, len(self.squares)).astype(float)

    def centres(self, ends: TripEnds) -> Floats:
        zone, count = self.zones_of(ends.xy), len(self.squares)
        moments = [np.bincount(zone, ends.weight * axis, count) for axis in ends.xy.T]
        return np.asarray(np.column_stack(moments) / np.bincount(zone, ends.weight, count)[:, None])


def share_mapped(places: int, homes: TripEnds) -> float:
    """A map that shows its town's places has at least one for each zone with homes."""
    return min(places / max(len(np.unique(squares_of(homes.xy, ZONE_M))), 1), 1)


def draw_of(homes: TripEnds, places: TripEnds, jobs: TripEnds | None, mapped: float) -> TripEnds:
    """Jobs and places draw half of the trips each. Jobs, or else homes, stand in for places not mapped."""
    share = mapped if jobs is None else mapped / 2
    both = places.scaled_to(share) + (homes if jobs is None else jobs).scaled_to(1 - share)
    return TripEnds.of(both.xy, both.weight)


def gravity_demand(
    homes: TripEnds, destinations: TripEnds, *, has_head_count: bool, mapped: float = 1
) -> TravelDemand:
    """Each home's trips are shared among destinations by weight and nearness. Half are the way back."""
    ends = homes.scaled_to(1) + destinations.scaled_to(1)
    grid = Grid.over(ends.xy)
    xy, residents = grid.centres(ends), grid.totals(homes if has_head_count else homes.scaled_to(1))
    trips = partial(_gravity_trips, xy, residents, grid.totals(destinations), has_head_count)
    note = tr("Trips are estimated: from homes to the places and any jobs, the nearer the more, and back.")
    if has_head_count:
        basis = tr("Each resident makes {trips:g} a day.").format(trips=TRIPS_PER_RESIDENT)
    else:
        basis = tr("With no head count, their figures are per {trips:,} trips.").format(
            trips=TRIPS_WITHOUT_A_HEAD_COUNT
        )
    if mapped < 1:
        basis += " " + tr("The map shows few places, so trips also go to the jobs, or else to other homes.")
    return TravelDemand(
        xy, grid.corner_xy, grid.side_m, residents, trips, has_head_count, (f"{note} {basis}",)
    )


def _gravity_trips(xy: Floats, residents: Floats, draw: Floats, has_head_count: bool) -> Trips:
    trips = np.empty((len(xy), len(xy)), np.float32)
    total = np.empty(len(xy))
    batches = [slice(first, first + _ZONES_AT_ONCE) for first in range(0, len(xy), _ZONES_AT_ONCE)]
    for rows in batches:
        trips[rows] = nearness = np.exp(cdist(xy[rows], xy) * (-DETOUR / DECAY_M))
        total[rows] = nearness @ draw
    share = np.divide(residents * TRIPS_PER_RESIDENT / 2, total, out=np.zeros_like(total), where=total > 0)
    if not has_head_count:
        share *= TRIPS_WITHOUT_A_HEAD_COUNT / (2 * share @ (total - draw) or 1)  # none stays within its zone
    for rows in batches:
        trips[rows] *= np.outer(share[rows], draw) + np.outer(draw[rows], share)
    np.fill_diagonal(trips, 0)
    return trips


def scaled_to(values: Floats, total: float) -> Floats:
    """Zeros stay zeros."""
    return values * (total / (values.sum() or 1))
