"""Days in each mode, and what they show: the switch between modes, the least fleet, and the idle policies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cruise_planner.operations.simulation.calls import Calls
from cruise_planner.operations.simulation.day import Day, Reason, Rules
from cruise_planner.operations.simulation.idle import Policy, along_the_route, by_q_table, waiting
from cruise_planner.operations.simulation.modes import (
    CRUISE,
    FIXED,
    IDLE_POLICIES,
    MODES,
    MOST_BUSES,
    ON_DEMAND,
)
from cruise_planner.operations.simulation.on_demand import run_on_demand
from cruise_planner.operations.simulation.on_route import run_cruise, run_fixed
from cruise_planner.operations.simulation.requests import DrawnDemand, ReplayedDemand, Requests
from cruise_planner.operations.simulation.runs import Blocks
from cruise_planner.operations.simulation.zone import Zone
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.transit.operation import cost_of
from cruise_planner.transit.settings import ServiceSettings

Figures = dict[str, float]

_MOST_TURNED_AWAY = 0.05  # by a fleet that is large enough, of the requests that a bus could have taken
_STUDY_REQUESTS = 400  # a study takes as many days as give this many
_MOST_STUDY_DAYS = 10
_PER_BUS_HOUR = (1.0, 50.0)  # the requests that the chart against demand spans
_LEAST_LEVELS = 4
_MOST_REQUESTS_A_DAY = 50_000
_MOST_FLEET_FACTOR = 8


@dataclass(frozen=True, eq=False)
class Simulation:
    zone: Zone
    demand: DrawnDemand | ReplayedDemand
    service: ServiceSettings
    blocks: Blocks  # whose buses every mode gets
    rules: Rules
    count: int  # of a day's requests
    idle: str
    seed: int
    _figures: dict[tuple[object, ...], Figures] = field(default_factory=dict)

    @property
    def buses(self) -> int:
        return len(self.blocks.by_bus)

    @property
    def hours(self) -> float:
        return self.rules.hours.length_s / 3600

    def day(
        self,
        mode: str,
        number: int = 0,
        progress: Progress = UNWATCHED,
        *,
        count: int = 0,
        buses: int = 0,
        policy: str = "",
    ) -> Day:
        """The same seed, number and count give the same requests in every mode."""
        count, buses, policy = count or self.count, buses or self.buses, policy or self.idle
        requests, zone, rules = self._requests(number, count), self.zone, self.rules
        if mode == ON_DEMAND:
            rng = np.random.default_rng([self.seed, number])
            day = run_on_demand(zone, buses, self._policy(policy), requests, rules, rng, progress)
        else:
            blocks = (
                self.blocks if buses == self.buses else Blocks.even(zone, self.service, buses, rules.hours)
            )
            run = run_fixed if mode == FIXED else run_cruise
            day = run(zone, self._calls[mode], blocks, requests, rules, progress)
        figures = day.figures(zone.legs)
        figures["cost"] = cost_of(figures["bus_hours"], figures["km"], self.service)
        figures["cost_per_rider"] = figures["cost"] / (figures["riders"] or np.nan)
        self._figures[mode, number, count, buses, policy] = figures
        return day

    def figures(
        self, mode: str, days: int, progress: Progress, *, count: int = 0, buses: int = 0, policy: str = ""
    ) -> pd.DataFrame:
        """A row for each day. One that has been run is not run again."""
        count, buses, policy = count or self.count, buses or self.buses, policy or self.idle
        for number, part in progress.each(range(days)):
            if (mode, number, count, buses, policy) not in self._figures:
                self.day(mode, number, part, count=count, buses=buses, policy=policy)
        return pd.DataFrame([self._figures[mode, number, count, buses, policy] for number in range(days)])

    def against_demand(self, days: int, progress: Progress) -> pd.DataFrame:
        """At the demand asked for and its halves and doubles, as far as the fixed route is the quicker."""
        low, high = (rate * self.buses * self.hours for rate in _PER_BUS_HOUR)
        doublings = range(
            min(math.ceil(math.log2(low / self.count)), -1), max(int(math.log2(high / self.count)), 0) + 1
        )
        counts = sorted({min(max(round(self.count * 2.0**at), 1), _MOST_REQUESTS_A_DAY) for at in doublings})
        rows = []
        for count, part in progress.each(counts):
            own_days = days if count == self.count else _study_days(count)
            means = {
                mode: self.figures(mode, own_days, share, count=count).mean()
                for mode, share in part.each(MODES)
            }
            rows += [{"mode": mode, "requests_per_hour": count / self.hours, **means[mode]} for mode in MODES]
            has_won = means[FIXED]["door_min"] <= means[ON_DEMAND]["door_min"]
            if has_won and count > self.count and len(rows) >= _LEAST_LEVELS * len(MODES):
                break
        return pd.DataFrame(rows)

    def least_fleets(self, wait_min: float, days: int, progress: Progress) -> pd.DataFrame:
        """A row for each mode. Its `vehicles` are null if no fleet that was tried will do."""
        days = min(days, _study_days(self.count))
        most = min(_MOST_FLEET_FACTOR * max(self.buses, 4), MOST_BUSES)
        rows = []
        for mode, part in progress.each(MODES):

            def means(buses: int, mode: str = mode, part: Progress = part) -> pd.Series:
                return self.figures(mode, days, part, buses=buses).mean()

            def is_enough(buses: int) -> bool:
                own = means(buses)
                turned_away = own[f"refused_{Reason.WAIT}"] + own[f"refused_{Reason.FULL}"]
                is_open = turned_away <= _MOST_TURNED_AWAY * (turned_away + own["served"])
                return bool(is_open and own["mean_wait_min"] <= wait_min)

            least = _least(is_enough, self.buses, most)
            rows.append({"mode": mode, "wanted_wait_min": wait_min, **(means(least) if least else {})})
        return pd.DataFrame(rows).reindex(
            columns=["mode", "wanted_wait_min", *next(iter(self._figures.values()))]
        )

    def idle_policies(self, days: int, progress: Progress) -> pd.DataFrame:
        days = min(days, _study_days(self.count))
        return pd.DataFrame(
            {"idle": policy, **self.figures(ON_DEMAND, days, part, policy=policy).mean()}
            for policy, part in progress.each(IDLE_POLICIES)
        )

    def _requests(self, number: int, count: int) -> Requests:
        if isinstance(self.demand, ReplayedDemand) and (number, count) == (0, self.count):
            return self.demand.booked
        return self.demand.day(count, self.rules.hours, np.random.default_rng([self.seed, number, count]))

    def _policy(self, name: str) -> Policy:
        if name == "learned":
            return self._learned
        return along_the_route(self.zone) if name == "loop" else waiting

    @cached_property
    def _learned(self) -> Policy:
        return by_q_table(self.zone, self.demand.starts, np.random.default_rng(self.seed), UNWATCHED)

    @cached_property
    def _calls(self) -> dict[str, Sequence[Calls]]:
        courses = self.zone.courses
        return {
            FIXED: list(map(Calls.at_stops, courses)),
            CRUISE: [Calls.anywhere(one, self.zone) for one in courses],
        }


def _study_days(count: int) -> int:
    return min(math.ceil(_STUDY_REQUESTS / count), _MOST_STUDY_DAYS)


def _least(is_enough: Callable[[int], bool], guess: int, most: int) -> int | None:
    """More is taken to be no worse."""
    low, high = 0, guess
    while not is_enough(high):
        if high >= most:
            return None
        low, high = high, min(high + max(high // 2, 1), most)
    while high - low > 1:
        middle = (low + high + 1) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
