"""A pickup problem as matrices, and its tours.

A position is a spot together with the direction that the bus faces. The first positions are the ways out of
the depot; a tour returns to the one that it left by, so the bus never has to turn round there. The rest are
calls. A booking may have several to board at, of which the tours make one, and likewise to alight at. One
with no drop-off rides to the depot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cruise_planner.arrays import Floats, Ints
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
    # Per booking. A window is the earliest and latest second after midnight, infinite where open.
    dwell_s: Floats
    pickup_s: Floats
    dropoff_s: Floats
    longest_ride_s: Floats
    max_tour_s: float = np.inf

    def at(self, positions: Ints, bookings: Ints) -> "Timing":
        own = (self.dwell_s, self.pickup_s, self.dropoff_s, self.longest_ride_s)
        dwell_s, pickup_s, dropoff_s, longest_ride_s = (values[bookings] for values in own)
        drive_s = self.drive_s[np.ix_(positions, positions)]
        return Timing(drive_s, dwell_s, pickup_s, dropoff_s, longest_ride_s, self.max_tour_s)


@dataclass(frozen=True, eq=False)
class Problem:
    distance_m: Floats  # from position to position; infinite where there is no way
    booking_of: Ints  # per position; -1 at the depot
    passengers: Ints  # per booking
    seats: int
    timing: Timing | None = None
    dropoffs: int = 0  # so many positions, the last ones, are to alight at
    max_tours: int | None = None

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
        if not (fits := (counts >= 1) & (counts <= seats) & np.isfinite(problem.lone_tour_m[0, 1:])).all():
            message = tr("Booking {booking} is empty, larger than the bus or out of reach. Leave it out.")
            raise InputError(message.format(booking=fits.argmin() + 1))
        return problem

    @cached_property
    def ways_out(self) -> int:
        return int((self.booking_of < 0).sum())

    @property
    def is_timed(self) -> bool:
        """Whether there are windows for the pickups, or a longest tour."""
        timing = self.timing
        return timing is not None and bool(np.isfinite(timing.pickup_s).any() or timing.max_tour_s < np.inf)

    @property
    def only_collects(self) -> bool:
        """Whether any number of tours bring everybody to the depot, at any time."""
        has_arrivals = self.timing is not None and np.isfinite(self.timing.dropoff_s).any()
        return not (self.dropoffs or self.max_tours or has_arrivals)

    @cached_property
    def lone_tour_m(self) -> Floats:
        """By way out and position, the tour that calls only there; infinite where there is no way."""
        return self.distance_m[: self.ways_out] + self.distance_m[:, : self.ways_out].T

    def at(self, positions: Ints) -> "Problem":
        """With only these positions, in their order, and the bookings that they serve numbered afresh."""
        booking_of = self.booking_of[positions]
        kept = np.unique(booking_of[booking_of >= 0])
        return Problem(
            self.distance_m[np.ix_(positions, positions)],
            np.where(booking_of < 0, -1, np.searchsorted(kept, booking_of)),
            self.passengers[kept],
            self.seats,
            self.timing and self.timing.at(positions, kept),
            int((positions >= len(self.booking_of) - self.dropoffs).sum()),
            self.max_tours,
        )

    def length_m(self, tours: Sequence[Tour]) -> float:
        return float(sum(self.distance_m[tour.positions[:-1], tour.positions[1:]].sum() for tour in tours))
