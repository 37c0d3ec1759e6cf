"""A pickup problem as rides to insert, and its tours as schedules with times."""

from functools import cached_property
from math import inf

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.operations.dispatcher import Dispatcher, Insertion
from cruise_planner.operations.pickups.problem import Problem, Tour
from cruise_planner.operations.schedule import Call, End, Ride, Schedule, Travel
from cruise_planner.units import DAY_S

_DAWN_S = -2.0 * DAY_S  # a bus may have to leave before midnight, and is there long before


class Rides:
    def __init__(self, problem: Problem) -> None:
        self.problem, timing, ways = problem, problem.timing, np.arange(problem.ways_out)
        metres = problem.distance_m.astype(float)
        seconds = timing.drive_s.astype(float) if timing else metres
        metres[ways, ways] = seconds[ways, ways] = 0  # a tour with no calls is not driven
        self.travel, longest_s = Travel(seconds, metres), timing.max_tour_s if timing else inf
        # One for each way out.
        self.empty_tours = [
            Schedule(
                self.travel, problem.seats, [Call(way, _DAWN_S), Call(way)], closed=True, longest_s=longest_s
            )
            for way in ways.tolist()
        ]
        self._first_dropoff = len(problem.booking_of) - problem.dropoffs
        self.rides = [self._ride(booking) for booking in range(len(problem.passengers))]

    @cached_property
    def alone(self) -> list[Insertion | None]:
        """The shortest tour for each ride by itself, if there is one."""
        return list(map(Dispatcher(self.travel, self.empty_tours).cheapest, self.rides))

    def schedule(self, tour: Tour) -> Schedule:
        empty, calls = self.empty_tours[tour.way_out], []
        for position in tour.calls:
            ride = self.rides[self.problem.booking_of[position]]
            end, sign = (ride.pickup, 1) if position < self._first_dropoff else (ride.dropoff, -1)
            calls.append(
                Call(position, end.earliest_s, end.latest_s, end.dwell_s, ride, sign * ride.passengers)
            )
        return empty.with_calls([empty.calls[0], *calls, empty.calls[-1]])

    def _ride(self, booking: int) -> Ride:
        positions, timing = np.flatnonzero(self.problem.booking_of == booking).tolist(), self.problem.timing
        pickups = tuple(position for position in positions if position < self._first_dropoff)
        dropoffs, passengers = tuple(positions[len(pickups) :]), int(self.problem.passengers[booking])
        if timing is None:
            return Ride(booking, End(pickups), End(dropoffs), passengers)
        on, off = (
            End(ends, float(window[booking, 0]), float(window[booking, 1]), float(timing.dwell_s[booking]))
            for ends, window in ((pickups, timing.pickup_s), (dropoffs, timing.dropoff_s))
        )
        return Ride(booking, on, off, passengers, float(timing.longest_ride_s[booking]))


def tour_of(schedule: Schedule) -> Tour:
    return Tour(schedule.calls[0].position, tuple(call.position for call in schedule.calls[1:-1]))


def timetable(schedule: Schedule) -> tuple[Floats, bool]:
    """When the bus leaves, begins each call and is back, and whether these are times of day.

    It leaves as early as it can without having to wait, or else as late as the windows allow. Riders then
    alight as early as they can, and board as late as that allows: the bus waits empty where it may.
    """
    bounds = schedule.times_s[-1] - schedule.non_stop_s[-1], schedule.latest_s[0]
    leaves_s = [bound for bound in bounds if _DAWN_S + 1 < bound < inf]
    start, *rest = schedule.calls
    early = schedule.with_calls([start._replace(earliest_s=min(leaves_s, default=0.0)), *rest])
    late = early.with_calls(
        call._replace(latest_s=time_s) if call.boarding <= 0 else call
        for call, time_s in zip(early.calls, early.times_s, strict=True)
    )
    return np.array(late.latest_s), bool(leaves_s)
