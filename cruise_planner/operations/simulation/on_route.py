"""The modes `fixed` and `cruise`, whose buses make the runs of the route's timetable."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, pairwise

import numpy as np

from cruise_planner.operations.simulation.calls import Calls, Choice, Way, choices_of
from cruise_planner.operations.simulation.day import Day, Drive, Reason, Rules
from cruise_planner.operations.simulation.requests import Requests
from cruise_planner.operations.simulation.runs import Blocks, Run
from cruise_planner.operations.simulation.zone import Zone
from cruise_planner.progress import Progress

_ROUNDING_S = 1e-6
_HALTS_PER_REQUEST = 3  # that a run keeps slack for: two, and half as many again in a peak
_MOST_RUNS_TRIED = 4  # for one choice of a rider's, when cruising
_REQUESTS_PER_CHECK = 200


def run_fixed(
    zone: Zone, calls: Sequence[Calls], blocks: Blocks, requests: Requests, rules: Rules, progress: Progress
) -> Day:
    """Riders get on in the order that the buses reach them. One who finds no seat waits for the next."""
    service = _Service(zone, calls, blocks, requests, rules)
    tries = [service.in_turn(request) for request in range(len(requests))]
    queue: list[tuple[float, float, int, _Trip, Choice]] = []

    def wait_on(request: int) -> None:
        if found := next(tries[request], None):
            trip, choice = found
            heappush(
                queue, (trip.boards_s(choice.on), service.ready_s(request, choice), request, trip, choice)
            )

    for request in range(len(requests)):
        wait_on(request)
    while queue:
        progress.check()
        *_, request, trip, choice = heappop(queue)
        if not service.take(request, trip, choice):
            wait_on(request)
    return service.finished()


def run_cruise(
    zone: Zone, calls: Sequence[Calls], blocks: Blocks, requests: Requests, rules: Rules, progress: Progress
) -> Day:
    """Each request is answered as it is made, in the way best for it that a bus has the slack for."""
    service = _Service(zone, calls, blocks, requests, rules)
    for request in range(len(requests)):
        if request % _REQUESTS_PER_CHECK == 0:
            progress.advance(request / len(requests))
        for trip, choice in service.best_first(request):
            if service.take(request, trip, choice):
                break
    return service.finished()


class _Trip:
    """A run under way, slot by slot."""

    def __init__(self, run: Run, bus: int, calls: Calls) -> None:
        self.run, self.bus = run, bus
        self.onward: _Trip | None = None  # the bus's next
        self.begins_s = run.leave_s + calls.slots_s
        self.spare_s = np.full(len(calls.slots_s), np.inf)  # by which each may still begin later
        self.spare_s[-1] = run.due_s - self.begins_s[-1]
        self.load = np.zeros(len(calls.slots_s), dtype=np.intp)  # as each ends
        self.way: list[Way | None] = [None] * len(calls.slots_s)  # that takes up each
        self.stops_made = 0
        self.begin_s: Sequence[float] = self.begins_s.data  # which gives one number several times as fast

    def boards_s(self, way: Way) -> float:
        return self.begin_s[way.slot] + way.leave_s

    def delay_s(self, way: Way) -> float:
        """That calling adds: none where the bus does so already, and infinite where it goes another way."""
        if taken := self.way[way.slot]:
            return 0.0 if taken == way else np.inf
        return np.inf if any(self.way[way.slot : way.end]) else way.extra_s

    def call(self, way: Way, delay_s: float, spare_s: float) -> None:
        self.way[way.slot : way.end] = [way] * (way.end - way.slot)
        self.spare_s[way.slot] = min(self.spare_s[way.slot], spare_s)
        if delay_s:
            self.begins_s[way.end :] += delay_s
            self.spare_s[way.end :] -= delay_s


class _Service:
    def __init__(
        self, zone: Zone, calls: Sequence[Calls], blocks: Blocks, requests: Requests, rules: Rules
    ) -> None:
        self._zone, self._calls, self._rules = zone, calls, rules
        self._day = day = Day(requests, zone, rules, blocks.bus_hours)
        self._by_bus = [
            [_Trip(run, bus, calls[run.course]) for run in block] for bus, block in enumerate(blocks.by_bus)
        ]
        for own in self._by_bus:
            for trip, onward in pairwise(own):
                trip.onward = onward
        trips = sorted((trip for own in self._by_bus for trip in own), key=lambda trip: trip.run.leave_s)
        self._trips = [[trip for trip in trips if trip.run.course == at] for at in range(len(calls))]
        self._leave_s = [[trip.run.leave_s for trip in own] for own in self._trips]
        self._slack_s = [max((float(trip.spare_s[-1]) for trip in own), default=0.0) for own in self._trips]
        layovers_s = [
            min(
                (t.onward.run.leave_s - t.begins_s[-1] for t in own if t.onward),
                default=0.0 if own else np.nan,
            )
            for own in self._trips
        ]
        self._choices, can_walk = choices_of(requests, day.promises, calls, layovers_s)
        self._reasons = [
            Reason.WAIT if own else Reason.RIDE if walks else Reason.WALK
            for own, walks in zip(self._choices, can_walk, strict=True)
        ]
        self._asked_s: list[float] = requests.asked_s.tolist()
        self._board_by_s: list[float] = requests.board_by_s.tolist()
        terms = day.promises.ride_s, day.promises.trip_s, requests.arrive_by_s, requests.passengers
        self._terms = list(zip(*(column.tolist() for column in terms), strict=True))
        self._halts = _HALTS_PER_REQUEST * len(requests) / len(trips)
        self._stop_slots = [set((2 * np.flatnonzero(one.is_stop)).tolist()) for one in zone.courses]
        self._taken: dict[int, tuple[_Trip, _Trip, Choice]] = {}

    def ready_s(self, request: int, choice: Choice) -> float:
        return self._asked_s[request] + choice.walk_on_s

    def in_turn(self, request: int) -> Iterator[tuple[_Trip, Choice]]:
        """The runs that come in time, for one choice after the other."""
        return (
            (trip, choice) for choice in self._choices[request] for trip in self._in_time(request, choice)
        )

    def best_first(self, request: int) -> Iterator[tuple[_Trip, Choice]]:
        """By a choice's cost and its wait. A run is looked for only once that choice may be the best."""
        choices = self._choices[request]
        runs = [islice(self._in_time(request, choice), _MOST_RUNS_TRIED) for choice in choices]
        queue: list[tuple[float, int, _Trip | None]] = [
            (one.cost, at, None) for at, one in enumerate(choices)
        ]
        while queue:
            _, at, trip = heappop(queue)
            choice = choices[at]
            if trip:
                yield trip, choice
            if trip := next(runs[at], None):
                heappush(
                    queue, (choice.cost + trip.boards_s(choice.on) - self.ready_s(request, choice), at, trip)
                )

    def take(self, request: int, trip: _Trip, choice: Choice) -> bool:
        """Books the ride, if it keeps the seats, the timetable, and all promises made."""
        on, off = choice.on, choice.off
        if (last := trip if on.end <= off.slot else trip.onward) is None:
            return False
        on_s, off_s = trip.delay_s(on), last.delay_s(off)
        carried_s = on_s if last is trip else 0.0
        if (on_s and not self._allows(request, trip, on, on_s)) or (
            off_s and not self._allows(request, last, off, carried_s + off_s)
        ):
            return self._fails(request, Reason.SLACK)
        boards_s, (ride_s, trip_s, arrive_by_s, passengers) = trip.boards_s(on), self._terms[request]
        ride_s = min(ride_s, trip_s - choice.walk_on_s - choice.walk_off_s)
        spare_s = min(boards_s + ride_s, arrive_by_s - choice.walk_off_s)
        spare_s -= last.begin_s[off.slot] + carried_s + off.arrive_s
        if spare_s < 0:
            return self._fails(request, Reason.RIDE)
        loads = (
            [trip.load[on.slot : off.slot]] if last is trip else [trip.load[on.slot :], last.load[: off.slot]]
        )
        for load in loads:
            if len(load) and load.item(load.argmax()) + passengers > self._rules.seats:
                return self._fails(request, Reason.FULL)
        for load in loads:
            load += passengers
        for own, way, delay_s in ((trip, on, on_s), (last, off, off_s)):
            own.stops_made += bool(delay_s) and way.slot in self._stop_slots[own.run.course]
        trip.call(on, on_s, self._last_s(request, choice) - boards_s)
        last.call(off, off_s, spare_s)
        self._taken[request] = trip, last, choice
        return True

    def finished(self) -> Day:
        day = self._day
        for request, choices in enumerate(self._choices):
            if request in self._taken:
                trip, last, choice = self._taken[request]
                day.bus[request], day.walk_s[request] = trip.bus, choice.walk_on_s + choice.walk_off_s
                day.ready_s[request] += choice.walk_on_s
                day.boarded_s[request] = trip.boards_s(choice.on)
                day.alighted_s[request] = last.begin_s[choice.off.slot] + choice.off.arrive_s
            else:
                day.ready_s[request] += choices[0].walk_on_s if choices else 0
                reason = self._reasons[request]
                if reason is Reason.SLACK and any(map(self._is_between_stops, choices)):
                    reason = Reason.WAIT  # no bus could take them at a stop either
                day.refuse(request, reason)
        for own in self._by_bus:
            kerbs, leave_s = map(np.concatenate, zip(*map(self._drive, own), strict=True))
            day.drives.append(Drive(kerbs, leave_s[:-1]))
        return day

    def _in_time(self, request: int, choice: Choice) -> Iterator[_Trip]:
        ready_s, last_s = self.ready_s(request, choice), self._last_s(request, choice)
        course, on = choice.course, choice.on
        least_s = self._calls[course].slots_s.item(on.slot) + on.leave_s
        first = bisect_left(self._leave_s[course], ready_s - least_s - self._slack_s[course] - _ROUNDING_S)
        # A bus can be told to halt or turn off only before it gets there.
        if on.extra_s or on.slot % 2:
            ready_s = max(ready_s, self._asked_s[request] + on.leave_s)
        for trip in self._trips[course][first : bisect_right(self._leave_s[course], last_s - least_s)]:
            if ready_s <= trip.boards_s(on) <= last_s:
                yield trip

    def _fails(self, request: int, reason: Reason) -> bool:
        """A full bus is the reason that stands, as all else was in order."""
        if self._reasons[request] is not Reason.FULL:
            self._reasons[request] = reason
        return False

    def _allows(self, request: int, trip: _Trip, way: Way, delay_s: float) -> bool:
        """Away from the stops, it must leave the slack that those who may yet come to them will need."""
        stop_slots = self._stop_slots[trip.run.course]
        if way.slot not in stop_slots:
            ahead = (trip.run.due_s - self._asked_s[request]) / (trip.run.due_s - trip.run.leave_s)
            halts = max(min(self._halts, len(stop_slots)) - trip.stops_made, 1) * min(ahead, 1)
            delay_s += halts * self._zone.dwell_s
        delay_s, spare_s = delay_s - _ROUNDING_S, trip.spare_s[way.end :]
        # NumPy's `min` takes several times as long as `argmin`.
        return bool(spare_s.item(-1) >= delay_s and spare_s.item(spare_s.argmin()) >= delay_s)

    def _is_between_stops(self, choice: Choice) -> bool:
        return {choice.on.slot, choice.off.slot} <= self._stop_slots[choice.course]

    def _last_s(self, request: int, choice: Choice) -> float:
        return min(self.ready_s(request, choice) + self._rules.wait_s, self._board_by_s[request])

    def _drive(self, trip: _Trip) -> Drive:
        """With a time for the last kerb too, at which it sets off for its next run."""
        kerbs, leave_s = self._zone.courses[trip.run.course].kerbs, trip.begins_s[1::2]
        detours = [way for way in dict.fromkeys(trip.way[1::2]) if way]
        for way in reversed(detours):
            before, after = slice(way.slot // 2 + 1), slice(way.end // 2, None)
            kerbs = np.concatenate([kerbs[before], [way.kerb], kerbs[after]])
            leave_s = np.concatenate([leave_s[before], [trip.boards_s(way)], leave_s[after]])
        return Drive(kerbs, leave_s)
