"""How a proposal's buses are shared out, and the headway that they can keep."""

import math
from dataclasses import dataclass, replace

from cruise_planner.transit.service_week import DayType
from cruise_planner.transit.settings import ServiceSettings

_LEAST_HEADWAY_MIN = 2


def share_out(buses: int, routes: int, directions: int) -> list[int]:
    """The buses of each route, the larger shares first. Both directions of a route get as many."""
    each, spare = divmod(buses // directions, routes)
    shares = [directions * (each + (route < spare)) for route in range(routes)]
    shares[-1] += buses - sum(shares)
    return shares


def least_cycle_min(driving_min: float, layover_share: float) -> float:
    """Until the same bus can set out again."""
    return driving_min * (1 + layover_share)


def cycle_min(least_min: float, headway_min: float) -> float:
    """The layover fills it up to whole headways."""
    return max(math.ceil(least_min / headway_min - 1e-9), 1) * headway_min


@dataclass(frozen=True)
class Fleet:
    """The buses of one route. With none given, it gets as many as the headway takes."""

    buses: int | None
    headway_min: float  # the longest allowed, at the week's busiest
    layover_share: float
    both_ways: bool = False  # round a loop; a line between terminals always comes back
    day: DayType | None = None  # with periods that the planner stated, which spare buses do not change

    @classmethod
    def of(cls, buses: int | None, service: ServiceSettings, *, both_ways: bool = False) -> "Fleet":
        day = service.day if service.headways else None
        return cls(buses, service.peak_headway_min, service.layover_share, both_ways, day)

    @property
    def each_way(self) -> int | None:
        return self.buses and self.buses // (2 if self.both_ways else 1)

    def way_back(self) -> "Fleet":
        """An odd bus goes there, as one-way streets make it the longer."""
        return replace(self, buses=self.buses + 1) if self.buses and self.both_ways else self

    def longest_run_min(self, is_loop: bool) -> float:
        return (self.each_way or math.inf) * self.headway_min / self._least_min(1, is_loop)

    def timing(self, run_min: float, is_loop: bool) -> tuple[float, float | None]:
        """The shortest headway in whole minutes, and for a loop its cycle."""
        least_min, headway_min = self._least_min(run_min, is_loop), self.headway_min
        if self.each_way:
            needed_min = least_min / self.each_way - 1e-9
            whole_min = max(math.ceil(needed_min), _LEAST_HEADWAY_MIN)
            headway_min = whole_min if needed_min > headway_min else min(whole_min, headway_min)
        return headway_min, cycle_min(least_min, headway_min) if is_loop else None

    def mean_timing(self, run_min: float, is_loop: bool) -> tuple[float, float | None]:
        """As the day's riders meet them: each period counts by the trips that start in it."""
        timing = self.timing(run_min, is_loop)
        if self.day is None:
            return timing
        least_min, headway_min, lap_min = self._least_min(run_min, is_loop), 0.0, 0.0
        for period, share in zip(self.day.periods, self.day.shares, strict=True):
            kept_min, weight = max(period.headway_min, timing[0]), share / sum(self.day.shares)
            headway_min += weight * kept_min
            lap_min += weight * cycle_min(least_min, kept_min)
        return headway_min, lap_min if is_loop else None

    def _least_min(self, run_min: float, is_loop: bool) -> float:
        return least_cycle_min(run_min * (1 if is_loop else 2), self.layover_share)
