"""Shortens booked tours by taking some rides out and inserting them again, under simulated annealing."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import permutations
from operator import itemgetter

import numpy as np

from cruise_planner.language import tr
from cruise_planner.operations.dispatcher import Dispatcher
from cruise_planner.operations.pickups.problem import Tour
from cruise_planner.operations.pickups.rides import Rides, tour_of
from cruise_planner.operations.schedule import Ride, Schedule
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.units import shown_units

_MOST_REMOVED = 14
_STEPS_PER_PAIR = 4  # of rides: a small problem is settled in few steps
_USUAL_CALLS = 30  # of a tour
_FIRST_HEAT, _LAST_HEAT = 0.45, 0.03  # as shares of the mean cost of a ride
# A ride gets a tour of its own unless another takes it for this share of that tour's cost. At 1, no tour is
# begun until the others are full, so each roams the whole town. The first tours are the best of these.
_OWN_TOUR_SHARES = (1.0, 0.5, 0.3, 0.2)
_CHANCE_OF_A_LOW_SHARE = 0.1  # in a step
_LONGEST_STAND_S = 3600


def reinsert(
    rides: Rides, start: Sequence[Tour], steps: int, seed: int, progress: Progress = UNWATCHED
) -> list[Tour]:
    """Tours that keep every limit, made from those of `start`, which need not, in up to `steps` steps.

    They leave a ride out only if it cannot be served alone, or for want of tours.
    """
    search = _Search(rides, [rides.schedule(tour) for tour in start], seed, progress)
    best, least = list(search.tours), search.cost
    if steps and search.tour_of:
        progress = shortening(search.as_driven(_used(best)), progress)
        steps, done = min(steps, _STEPS_PER_PAIR * len(rides.rides) ** 2), 0.0
        scale = sum(tour.cost for tour in best) / len(search.tour_of)
        while done < steps:
            progress.advance(done / steps)
            search.step(scale * _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** (done / steps))
            done += search.step_size
            if search.cost < least:
                best, least = list(search.tours), search.cost
    return list(map(tour_of, search.as_driven(_joined(_used(best), search.cost_of))))


def shortening(first: Sequence[Schedule], progress: Progress) -> Progress:
    """The stage of a search, which tells what the first tours come to."""
    text = tr("Shortening the tours. So far: {count}, of {distance} in all")
    distance = shown_units().long(sum(tour.cost for tour in first), 1)
    return progress.part(0, 1, text.format(count=len(first), distance=distance))


class _Search:
    def __init__(self, rides: Rides, start: Sequence[Schedule], seed: int, progress: Progress) -> None:
        self._rides, self._rng = rides, np.random.default_rng(seed)
        self._alone = {ride: alone for ride, alone in zip(rides.rides, rides.alone, strict=True) if alone}
        self._all = list(self._alone)
        self._penalty = sum(alone.cost for alone in self._alone.values()) + 1  # for a ride left out
        self._nearest = self._by_likeness()
        self._before: dict[int, Schedule] = {}  # of the tours that this step changed
        self._costs: dict[Schedule, float] = {}  # of the tours, as last summed
        start, built = list(map(self._mended, start)), []
        for share in _OWN_TOUR_SHARES:
            self._resume(start)
            for ride in sorted(self._left_out(), key=self._urgency):
                progress.check()
                self._insert(ride, share)
            built.append((self._total(), self.tours))
        self._resume(min(built, key=itemgetter(0))[1])

    def _resume(self, tours: Sequence[Schedule]) -> None:
        self._dispatcher = Dispatcher(self._rides.travel, tours)
        self.tours = self._dispatcher.schedules
        self.tour_of = {ride: at for at, tour in enumerate(tours) for ride in _riding(tour)}
        self.cost = self._total()

    def _urgency(self, ride: Ride) -> tuple[float, float]:
        """The earliest first, and else the furthest."""
        return self._alone[ride].schedule.latest_s[0], -self._alone[ride].cost

    def as_driven(self, tours: list[Schedule]) -> list[Schedule]:
        """Split at their breaks, unless tours are limited."""
        return tours if self._rides.problem.max_tours else [part for one in tours for part in _split(one)]

    def cost_of(self, tour: Schedule) -> float:
        """As driven."""
        breaks = () if self._rides.problem.max_tours else _breaks(tour)
        return tour.cost + sum(_by_depot(tour, at - 1, tour, at) for at in breaks)

    @property
    def step_size(self) -> float:
        """As how many steps the last one counts: long tours make it dearer."""
        calls = [len(tour.calls) for tour in self._before.values()]
        return max(sum(calls) / (_USUAL_CALLS * len(calls)), 1) ** 2 if calls else 1

    def step(self, heat: float) -> None:
        self._before, tour_of = {}, dict(self.tour_of)
        self._remove(self._chosen())
        self._refill(tour_of)
        for at in self._before:
            self.tours[at] = self._by_best_way(self.tours[at])
        if (cost := self._total()) < self.cost - heat * math.log(1 - self._rng.random()):
            self.cost = cost
            return
        self.tour_of = tour_of
        for at, tour in self._before.items():
            self.tours[at] = tour

    def _refill(self, served: Collection[Ride]) -> None:
        """Those `served` were so before the step."""
        rng, waiting = self._rng, self._left_out()
        # Of those that were left out before, which may be many, only a few get another try.
        tried = [
            waiting[at]
            for at in rng.permutation(len(waiting)).tolist()
            if waiting[at] in served or rng.random() * len(waiting) < 2 * _MOST_REMOVED
        ]
        if (kind := rng.random()) < 0.3:  # the hardest to place go first, or else any
            tried.sort(key=lambda ride: -ride.passengers)
        elif kind < 0.6:
            tried.sort(key=lambda ride: -self._alone[ride].cost)
        share = rng.uniform(_OWN_TOUR_SHARES[-1], 1) if rng.random() < _CHANCE_OF_A_LOW_SHARE else 1.0
        for ride in tried:
            self._insert(ride, share)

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

    def _insert(self, ride: Ride, share: float) -> None:
        """See `_OWN_TOUR_SHARES`."""
        alone, tours = self._alone[ride], self.tours
        free = next((at for at, tour in enumerate(tours) if len(tour.calls) == 2), len(tours))
        may_add = free < (self._rides.problem.max_tours or math.inf)
        found = self._dispatcher.cheapest(ride, below=share * alone.cost if may_add else math.inf)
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
        known, left_out = self._costs, len(self._all) - len(self.tour_of)
        self._costs = {tour: known.get(tour) or self.cost_of(tour) for tour in self.tours}
        return sum(self._costs.values()) + self._penalty * left_out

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


def _used(tours: Sequence[Schedule]) -> list[Schedule]:
    return [tour for tour in tours if len(tour.calls) > 2]


def _riding(tour: Schedule) -> list[Ride]:
    """In the order that they board."""
    return [call.ride for call in tour.calls if call.ride and call.boarding > 0]


def _joined(tours: Sequence[Schedule], cost_of: Callable[[Schedule], float]) -> list[Schedule]:
    """A bus that ends empty drives straight on to another tour. The greatest savings come first."""
    joined, ends = dict(enumerate(tours)), {at: at for at in range(len(tours))}  # by the first, and the last
    pairs = [
        (a, b)
        for a, b in permutations(joined, 2)
        if not tours[a].loads[-1] and tours[a].times_s[-2] <= tours[b].latest_s[1]
    ]
    for a, b in sorted(
        pairs, key=lambda pair: _by_depot(tours[pair[0]], -2, tours[pair[1]], 1), reverse=True
    ):
        if b in joined and (head := ends.get(a, b)) != b:
            before, after = joined[head], joined[b]
            both = before.with_calls([*before.calls[:-1], *after.calls[1:-1], before.calls[-1]])
            if both.is_feasible and cost_of(both) < cost_of(before) + cost_of(after):
                joined[head] = both
                del joined[b], ends[a]
                ends = {last: head if first == b else first for last, first in ends.items()}
    return list(joined.values())


def _breaks(tour: Schedule) -> list[int]:
    """The calls before which the bus would have to stand empty for long."""
    times_s, non_stop_s = tour.times_s, tour.non_stop_s
    return [
        at
        for at in range(2, len(times_s) - 1)
        if not tour.loads[at - 1]
        and times_s[at] - tour.latest_s[at - 1] - non_stop_s[at] + non_stop_s[at - 1] > _LONGEST_STAND_S
    ]


def _split(tour: Schedule) -> list[Schedule]:
    """At each break, the bus goes back to the depot."""
    start, *_, end = calls = tour.calls
    for at in _breaks(tour):
        before, after = tour.with_calls([*calls[:at], end]), tour.with_calls([start, *calls[at:]])
        if before.is_feasible and after.is_feasible:
            return [before, *_split(after)]
    return [tour]


def _by_depot(before: Schedule, last: int, after: Schedule, first: int) -> float:
    """What it adds to go from one call to the other by way of the depot."""
    cost, here, there = before.travel.cost_from, before.calls[last].position, after.calls[first].position
    return cost[here][before.calls[-1].position] + cost[after.calls[0].position][there] - cost[here][there]
