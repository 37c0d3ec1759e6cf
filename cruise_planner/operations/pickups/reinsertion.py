"""Shortens booked tours by taking some rides out and inserting them again, under simulated annealing."""

import math
from collections.abc import Sequence

import numpy as np

from cruise_planner.operations.insertion import Dispatcher, Ride, Schedule
from cruise_planner.operations.pickups.problem import Tour
from cruise_planner.operations.pickups.rides import Rides, tour_of
from cruise_planner.progress import UNWATCHED, Progress

_MOST_REMOVED = 14
_STEPS_PER_PAIR = 4  # of rides: a small problem is settled in few steps
_USUAL_CALLS = 30  # of a tour; longer ones make a step dearer, and get fewer
_FIRST_HEAT, _LAST_HEAT = 0.6, 0.04  # as shares of the mean cost of a ride
_LONGEST_STAND_S = 3600


def reinsert(
    rides: Rides, start: Sequence[Tour], steps: int, seed: int, progress: Progress = UNWATCHED
) -> list[Tour]:
    """Tours that keep every limit, made from those of `start`, which need not, in up to `steps` steps.

    They leave a ride out only if it cannot be served alone, or for want of tours.
    """
    search = _Search(rides, [rides.schedule(tour) for tour in start], seed, progress)
    best, least = list(search.tours), search.cost
    if used := [len(tour.calls) for tour in best if len(tour.calls) > 2]:
        steps = min(steps, _STEPS_PER_PAIR * len(rides.rides) ** 2)
        steps = int(steps * min(1, _USUAL_CALLS * len(used) / sum(used)))
        scale = sum(tour.cost for tour in best) / len(search.tour_of)
        for step in range(steps):
            progress.advance(step / steps)
            search.step(scale * _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** (step / steps))
            if search.cost < least:
                best, least = list(search.tours), search.cost
    if not rides.problem.max_tours:
        best = [part for tour in best for part in _split_at_breaks(tour)]
    return [tour_of(tour) for tour in best if len(tour.calls) > 2]


class _Search:
    def __init__(self, rides: Rides, start: Sequence[Schedule], seed: int, progress: Progress) -> None:
        self._rides, self._rng = rides, np.random.default_rng(seed)
        self._alone = {ride: alone for ride, alone in zip(rides.rides, rides.alone, strict=True) if alone}
        self._all = list(self._alone)
        self._penalty = sum(alone.cost for alone in self._alone.values()) + 1  # for a ride left out
        self._nearest = self._by_likeness()
        self.tours = Dispatcher(rides.travel, map(self._mended, start))
        self.tour_of = {ride: at for at, tour in enumerate(self.tours) for ride in _riding(tour)}
        self._before: dict[int, Schedule] = {}  # of the tours that this step changed
        for ride in sorted(self._left_out(), key=lambda ride: self._alone[ride].schedule.latest_s[0]):
            progress.check()
            self._insert(ride)
        self.cost = self._total()

    def step(self, heat: float) -> None:
        self._before, tour_of = {}, dict(self.tour_of)
        self._remove(self._chosen())
        waiting = self._left_out()
        for at in self._rng.permutation(len(waiting)).tolist():
            # Of those that were left out before, which may be many, only a few get another try.
            if waiting[at] in tour_of or self._rng.random() * len(waiting) < 2 * _MOST_REMOVED:
                self._insert(waiting[at])
        for at in self._before:
            self.tours[at] = self._by_best_way(self.tours[at])
        if (cost := self._total()) < self.cost - heat * math.log(1 - self._rng.random()):
            self.cost = cost
            return
        self.tour_of = tour_of
        for at, tour in self._before.items():
            self.tours[at] = tour

    def _chosen(self) -> set[Ride]:
        """Rides that are alike, or runs of calls round them, or any."""
        rng, count = self._rng, int(self._rng.integers(2, _MOST_REMOVED + 1))
        order, kind = self._nearest[rng.integers(len(self._all))], rng.random()
        if kind < 0.2:
            order = rng.permutation(order)
        elif kind < 0.5:
            order = order[np.argsort(np.arange(len(order)) * rng.uniform(1, 3, len(order)))]
        served = (ride for at in order if (ride := self._all[at]) in self.tour_of)
        chosen: set[Ride] = set()
        for ride in served:
            if kind < 0.5:
                chosen.add(ride)
            elif ride not in chosen:
                riding = _riding(self.tours[self.tour_of[ride]])
                length = int(rng.integers(1, min(count - len(chosen), len(riding)) + 1))
                first = min(max(riding.index(ride) - int(rng.integers(length)), 0), len(riding) - length)
                chosen.update(riding[first : first + length])
            if len(chosen) >= count:
                break
        return chosen

    def _remove(self, chosen: set[Ride]) -> None:
        for at in sorted({self.tour_of[ride] for ride in chosen}):
            left = self._mended(self.tours[at].without(chosen))
            for ride in set(_riding(self.tours[at])).difference(_riding(left)):
                del self.tour_of[ride]
            self._change(at, left)

    def _insert(self, ride: Ride) -> None:
        alone, tours = self._alone[ride], self.tours
        free = next((at for at, tour in enumerate(tours) if len(tour.calls) == 2), len(tours))
        may_add = free < (self._rides.problem.max_tours or math.inf)
        found = tours.cheapest(ride, below=alone.cost if may_add else math.inf)
        if found is None and may_add:
            if free == len(tours):
                tours.append(self._rides.empty_tours[0])
            found = alone._replace(bus=free)
        if found:
            self.tour_of[ride] = found.bus
            self._change(found.bus, found.schedule)

    def _change(self, at: int, tour: Schedule) -> None:
        self._before.setdefault(at, self.tours[at])
        self.tours[at] = tour

    def _by_best_way(self, tour: Schedule) -> Schedule:
        cost, first, last = self._rides.travel.cost_from, tour.calls[1].position, tour.calls[-2].position
        way = min(range(len(self._rides.empty_tours)), key=lambda way: cost[way][first] + cost[last][way])
        if way == tour.calls[0].position:
            return tour
        leaves, returns = self._rides.empty_tours[way].calls
        turned = tour.with_calls([leaves, *tour.calls[1:-1], returns])
        return turned if turned.is_feasible else tour

    def _mended(self, tour: Schedule) -> Schedule:
        """Without its first riders, for as long as it breaks a limit."""
        while not tour.is_feasible:
            tour = tour.without(_riding(tour)[:1])
        return tour

    def _left_out(self) -> list[Ride]:
        return [ride for ride in self._all if ride not in self.tour_of]

    def _total(self) -> float:
        return sum(tour.cost for tour in self.tours) + self._penalty * (len(self._all) - len(self.tour_of))

    def _by_likeness(self) -> np.ndarray:
        """For each ride all rides, by the seconds between their pickups, their drop-offs and their times."""
        alone = [self._alone[ride].schedule for ride in self._all]
        apart_s = np.zeros((len(alone), len(alone)))
        for call in (1, -2):
            positions = np.array([tour.calls[call].position for tour in alone], dtype=np.intp)
            drive_s = self._rides.travel.seconds[np.ix_(positions, positions)]
            apart_s += np.minimum(drive_s, drive_s.T)
        opens_s, closes_s = np.reshape([(tour.times_s[1], tour.latest_s[1]) for tour in alone], (-1, 2)).T
        later_s = (opens_s - closes_s[:, None]).clip(0)
        return np.argsort(apart_s + later_s + later_s.T, axis=1, kind="stable")


def _riding(tour: Schedule) -> list[Ride]:
    """In the order that they board."""
    return [call.ride for call in tour.calls if call.ride and call.boarding > 0]


def _split_at_breaks(tour: Schedule) -> list[Schedule]:
    """A bus that would have to stand empty for long goes back to the depot."""
    start, *_, end = calls = tour.calls
    for at in range(2, len(calls) - 1):
        stand_s = tour.times_s[at] - tour.latest_s[at - 1] - tour.non_stop_s[at] + tour.non_stop_s[at - 1]
        if stand_s > _LONGEST_STAND_S and not tour.loads[at - 1]:
            before, after = tour.with_calls([*calls[:at], end]), tour.with_calls([start, *calls[at:]])
            if before.is_feasible and after.is_feasible:
                return [before, *_split_at_breaks(after)]
    return [tour]
