"""The mode `on-demand`: no route, and each request goes into the schedule where it costs least."""

from collections.abc import Iterator

import numpy as np

from cruise_planner.operations.dispatcher import Dispatcher
from cruise_planner.operations.schedule import Call, End, Ride, Schedule, direct_s
from cruise_planner.operations.simulation.day import Day, Drive, Reason, Rules
from cruise_planner.operations.simulation.idle import Policy
from cruise_planner.operations.simulation.requests import Requests
from cruise_planner.operations.simulation.zone import Zone
from cruise_planner.progress import Progress

_RIDER_WEIGHT = 1.0  # a second of a rider's, in seconds of driving
_REQUESTS_PER_CHECK = 50


def run_on_demand(
    zone: Zone,
    buses: int,
    policy: Policy,
    requests: Requests,
    rules: Rules,
    rng: np.random.Generator,
    progress: Progress,
) -> Day:
    """Buses leave the depot for spots spread along the route, and come back when the day's calls are made."""
    day = Day(requests, zone, rules, buses * rules.hours.length_s / 3600)
    fleet = _Fleet(zone, day, buses, policy, rng)
    for request, ride in enumerate(_rides(zone, day)):
        if request % _REQUESTS_PER_CHECK == 0:
            progress.advance(request / len(requests))
        asked_s = float(requests.asked_s[request])
        if isinstance(ride, Reason):
            day.refuse(request, ride)
        elif rules.hours.resumes_s(asked_s) > ride.pickup.latest_s or not fleet.take(ride, asked_s):
            day.refuse(request, Reason.WAIT)
    day.drives = fleet.drives_home(rules.hours.end_s)
    day.walk_s[day.bus < 0] = np.nan
    return day


def _rides(zone: Zone, day: Day) -> Iterator[Ride | Reason]:
    """Between the virtual stops nearest to each request's doors, at either kerb."""
    requests, rules, walks, dwell_s = day.requests, day.rules, zone.site_walks, zone.dwell_s
    on_s, off_s = walks.seconds[requests.origin, 0], walks.seconds[requests.destination, 0]
    day.ready_s += np.where(np.isfinite(on_s), on_s, 0)
    day.walk_s = on_s + off_s
    kerbs = [tuple(dict.fromkeys(own)) for own in zone.site_kerbs.tolist()]
    columns = (
        walks.spot[requests.origin, 0],
        walks.spot[requests.destination, 0],
        requests.passengers,
        day.ready_s,
        np.minimum(day.ready_s + rules.wait_s, requests.board_by_s),
        requests.arrive_by_s - np.where(np.isfinite(off_s), off_s, 0),
        np.minimum(day.promises.ride_s, day.promises.trip_s - day.walk_s) - dwell_s,
    )
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for number, (start, end, passengers, ready_s, board_by_s, alight_by_s, longest_s) in enumerate(rows):
        pickup = End(kerbs[start], ready_s, board_by_s, dwell_s)
        dropoff = End(kerbs[end], -np.inf, alight_by_s, dwell_s)
        ride = Ride(number, pickup, dropoff, passengers, longest_s)
        if longest_s == -np.inf:
            yield Reason.WALK
        elif start == end or direct_s(ride, zone.legs.travel) > longest_s:
            yield Reason.RIDE
        else:
            yield Reason.FULL if passengers > rules.seats else ride


class _Fleet:
    """A bus is moved up to the present only when a request may go to it. It turns off at the next kerb."""

    def __init__(self, zone: Zone, day: Day, count: int, policy: Policy, rng: np.random.Generator) -> None:
        self._legs, self._day, self._policy, self._rng = zone.legs, day, policy, rng
        self._now_s, self._depot, travel = day.rules.hours.start_s, zone.depot, zone.legs.travel
        parked = Schedule(travel, day.rules.seats, [Call(zone.depot, self._now_s)])
        self._dispatcher = Dispatcher(travel, [parked] * count, _RIDER_WEIGHT)
        self._kerbs = [[zone.depot] for _ in range(count)]
        self._leave_s = [list[float]() for _ in range(count)]
        route = np.concatenate([course.kerbs[1:-1] for course in zone.courses] + [zone.courses[0].kerbs[1:2]])
        spots = route[((np.arange(count) + 0.5) * len(route) / count).astype(int)].tolist()
        # Of each idle bus: where it is heading, and the kerbs after that.
        self._heading: list[int | None] = list(spots)
        self._onward: list[Iterator[int] | None] = [policy(spot, rng) for spot in spots]
        self._roams_from_s = np.full(count, self._now_s)  # infinite while it stands

    def take(self, ride: Ride, now_s: float) -> bool:
        self._now_s, dispatcher = now_s, self._dispatcher
        for bus in np.flatnonzero(self._roams_from_s < now_s).tolist():
            dispatcher.schedules[bus] = self._caught_up(bus)
        if (found := dispatcher.cheapest(ride, now_s, self._caught_up)) is None:
            return False
        dispatcher.schedules[found.bus] = found.schedule
        self._heading[found.bus] = self._onward[found.bus] = None
        self._roams_from_s[found.bus] = found.schedule.times_s[-1]
        return True

    def drives_home(self, end_s: float) -> list[Drive]:
        for bus, schedule in enumerate(self._dispatcher.schedules):
            self._now_s = max(end_s, schedule.times_s[-1] + 1)
            last = self._caught_up(bus).calls[0]
            self._drive(bus, self._depot, last.earliest_s, np.inf)
        return [Drive(*map(np.array, own)) for own in zip(self._kerbs, self._leave_s, strict=True)]

    def _caught_up(self, bus: int) -> Schedule:
        schedule, now_s, day = self._dispatcher.schedules[bus], self._now_s, self._day
        calls, times_s = schedule.calls, schedule.times_s
        made, time_s = 0, times_s[0]
        if time_s >= now_s:
            return schedule
        while made + 1 < len(calls) and times_s[made + 1] <= now_s:
            made += 1
            position, _, _, dwell_s, ride, boarding = calls[made]
            self._drive(bus, position, time_s, np.inf)
            time_s = times_s[made] + dwell_s
            if ride:
                day.bus[ride.number] = bus
                (day.boarded_s if boarding > 0 else day.alighted_s)[ride.number] = times_s[made]
        if made + 1 < len(calls):
            time_s = self._drive(bus, calls[made + 1].position, time_s, now_s)
        else:
            time_s = self._roam(bus, time_s)
        return schedule.after(made, self._kerbs[bus][-1], max(time_s, now_s))

    def _roam(self, bus: int, time_s: float) -> float:
        kerbs, hours = self._kerbs[bus], self._day.rules.hours
        onward = self._onward[bus] = self._onward[bus] or self._policy(kerbs[-1], self._rng)
        heading = self._heading[bus]
        while (leave_s := hours.resumes_s(time_s)) < self._now_s:
            if heading in (None, kerbs[-1]) and (heading := next(onward, None)) is None:
                self._heading[bus], self._roams_from_s[bus] = None, np.inf
                return time_s
            time_s = self._drive(bus, heading or 0, leave_s, self._now_s)
        self._heading[bus], self._roams_from_s[bus] = heading, leave_s
        return time_s

    def _drive(self, bus: int, to: int, leave_s: float, until_s: float) -> float:
        """Towards a kerb, as far as the first that the bus gets to at `until_s` or later. Returns when."""
        here = self._kerbs[bus][-1]
        if here == to or leave_s >= until_s:
            return leave_s
        seconds = self._legs.travel.seconds_from[here]
        if leave_s + seconds[to] > until_s:
            to = next(kerb for kerb in self._legs.passed(here, to) if leave_s + seconds[kerb] >= until_s)
        self._kerbs[bus].append(to)
        self._leave_s[bus].append(leave_s)
        return leave_s + seconds[to]
