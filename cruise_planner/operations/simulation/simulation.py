"""Days in each mode, and what they show: the switch between modes, the least fleet, and the idle policies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product

import numpy as np
import pandas as pd

from cruise_planner.cores import on_cores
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
_GUIDED_TRIES = 2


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
    _drawn: dict[tuple[int, int], Requests] = field(default_factory=dict)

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

    def days(self, numbers: range, progress: Progress) -> dict[str, list[Day]]:
        """By mode. They share the cores."""

        def run(mode: str, number: int, part: Progress) -> tuple[Day, dict[tuple[object, ...], Figures]]:
            return self.day(mode, number, part), self._figures

        keys, days = list(product(MODES, numbers)), {mode: list[Day]() for mode in MODES}
        for (mode, _), (day, figures) in zip(
            keys, on_cores([partial(run, *key) for key in keys], progress), strict=True
        ):
            days[mode].append(day)
            self._figures.update(figures)  # which another process worked out
        return days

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

    def least_fleet(self, mode: str, wait_min: float, days: int, progress: Progress) -> pd.Series:
        """The means with it, which are all null if no fleet that was tried will do."""
        days = min(days, _study_days(self.count))

        def means(buses: int) -> pd.Series:
            return self.figures(mode, days, progress, buses=buses).mean()

        def lack(buses: int) -> float:
            own = means(buses)
            served = own["served"]
            due = (1 - _MOST_TURNED_AWAY) * (
                served + own[f"refused_{Reason.WAIT}"] + own[f"refused_{Reason.FULL}"]
            )
            return max(own["mean_wait_min"] / wait_min, due / served * (due > served)) if served else math.inf

        least = least_that_does(lack, self.buses, min(_MOST_FLEET_FACTOR * max(self.buses, 4), MOST_BUSES))
        return means(least) if least else means(self.buses) * np.nan

    def idle_policies(self, days: int, progress: Progress) -> pd.DataFrame:
        days = min(days, _study_days(self.count))
        return pd.DataFrame(
            {"idle": policy, **self.figures(ON_DEMAND, days, part, policy=policy).mean()}
            for policy, part in progress.each(IDLE_POLICIES)
        )

    def _requests(self, number: int, count: int) -> Requests:
        if isinstance(self.demand, ReplayedDemand) and (number, count) == (0, self.count):
            return self.demand.booked
        if (number, count) not in self._drawn:
            rng = np.random.default_rng([self.seed, number, count])
            self._drawn[number, count] = self.demand.day(count, self.rules.hours, rng)
        return self._drawn[number, count]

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


def least_that_does(lack: Callable[[int], float], guess: int, most: int) -> int | None:
    """The least count that lacks no more than a factor of 1. More is taken to be no worse.

    Each try scales the last by what it lacks. That can be a poor guide, so the steps soon grow regardless.
    """
    low, high, tried, tries = 0, most + 1, guess, 0
    while high - low > 1:
        factor, step = lack(tried), 2 ** max(tries - _GUIDED_TRIES, 0)
        scaled, tries = math.ceil(min(tried * factor, most)), tries + 1
        if factor <= 1:
            high, tried = tried, min(scaled, tried - step)
        else:
            low, tried = tried, min(max(scaled, tried + step), most)
        if not low < tried < high:
            tried = (low + high) // 2
    return high if high <= most else None
