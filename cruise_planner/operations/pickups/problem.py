"""A pickup problem as matrices, and its tours.

A position is a spot together with the direction that the bus faces. The first positions are the ways out of
the depot; a tour returns to the one that it left by, so the bus never has to turn round there. The rest are
calls. A booking may have several, of which the tours make one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr


@dataclass(frozen=True)
class Tour:
    way_out: int
    calls: tuple[int, ...]  # positions

    @property
    def positions(self) -> Ints:
        return np.array([self.way_out, *self.calls, self.way_out])


@dataclass(frozen=True, eq=False)
class Timing:
    drive_s: Floats  # from position to position
    dwell_s: float
    # Per booking, in seconds after midnight; infinite where open.
    earliest_s: Floats
    latest_s: Floats
    max_tour_s: float = np.inf

    @property
    def has_windows(self) -> bool:
        return bool(np.isfinite([self.earliest_s, self.latest_s]).any())


@dataclass(frozen=True, eq=False)
class Problem:
    distance_m: Floats  # from position to position; infinite where there is no way
    booking_of: Ints  # per position; -1 at the depot
    passengers: Ints  # per booking
    seats: int
    timing: Timing | None = None

    @classmethod
    def from_distances(cls, distances: ArrayLike, passengers: ArrayLike, seats: int) -> "Problem":
        """The textbook form: row 0 is the depot, and row i the booking with `passengers[i - 1]`."""
        matrix, counts = np.asarray(distances, dtype=float), np.asarray(passengers, dtype=np.intp)
        if not counts.size or matrix.shape != (counts.size + 1,) * 2 or not (matrix >= 0).all():
            message = tr(
                "Give distances of 0 or more, with a row and a column for the depot and each booking."
            )
            raise InputError(message)
        problem = cls(matrix, np.arange(-1, len(counts)), counts, seats)
        if not (fits := (counts >= 1) & (counts <= seats) & problem.is_in_reach[1:]).all():
            message = tr("Booking {booking} is empty, larger than the bus or out of reach. Leave it out.")
            raise InputError(message.format(booking=fits.argmin() + 1))
        return problem

    @cached_property
    def ways_out(self) -> int:
        return int((self.booking_of < 0).sum())

    @property
    def is_timed(self) -> bool:
        """Whether the clock rules out any tour."""
        return self.timing is not None and (self.timing.has_windows or self.timing.max_tour_s < np.inf)

    @cached_property
    def lone_tour_m(self) -> Floats:
        """By way out and position, the tour that calls only there; infinite where it cannot be driven."""
        ways = self.ways_out
        length_m = self.distance_m[:ways] + self.distance_m[:, :ways].T
        if timing := self.timing:
            time_s = timing.drive_s[:ways] + timing.dwell_s + timing.drive_s[:, :ways].T
            length_m[time_s > timing.max_tour_s] = np.inf
        return length_m

    @property
    def is_in_reach(self) -> Bools:
        return np.asarray(np.isfinite(self.lone_tour_m).any(axis=0))

    def at(self, positions: Ints) -> "Problem":
        """With only these positions, and the bookings that they serve numbered afresh."""
        booking_of, between = self.booking_of[positions], np.ix_(positions, positions)
        kept = np.unique(booking_of[booking_of >= 0])
        timing = self.timing and replace(
            self.timing,
            drive_s=self.timing.drive_s[between],
            earliest_s=self.timing.earliest_s[kept],
            latest_s=self.timing.latest_s[kept],
        )
        booking_of = np.where(booking_of < 0, -1, np.searchsorted(kept, booking_of))
        return Problem(self.distance_m[between], booking_of, self.passengers[kept], self.seats, timing)

    def length_m(self, tours: Sequence[Tour]) -> float:
        return float(sum(self.distance_m[tour.positions[:-1], tour.positions[1:]].sum() for tour in tours))


def timetable(tour: Tour, booking_of: Ints, timing: Timing) -> tuple[Floats, bool]:
    """When the bus leaves, begins each call and is back, and whether these are times of day.

    It leaves as early as it can without having to wait, or else as late as the windows allow.
    """
    positions, bookings = tour.positions, booking_of[list(tour.calls)]
    legs_s = timing.drive_s[positions[:-1], positions[1:]]
    legs_s[1:] += timing.dwell_s
    non_stop_s = np.concatenate([[0.0], np.cumsum(legs_s)])
    not_before = timing.earliest_s[bookings] - non_stop_s[1:-1]
    not_after = timing.latest_s[bookings] - non_stop_s[1:-1]
    bounds = [bound for bound in (not_before.max(), not_after.min()) if np.isfinite(bound)]
    starts_s = np.maximum.accumulate([min(bounds, default=0.0), *not_before, -np.inf])
    return non_stop_s + starts_s, bool(bounds)
