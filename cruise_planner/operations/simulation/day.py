"""What each request is promised, what happened to it, and the figures of the day."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.operations.simulation.legs import Legs
from cruise_planner.operations.simulation.requests import Hours, Requests
from cruise_planner.operations.simulation.zone import WALK_S_PER_M, Zone
from cruise_planner.transit.demand.travel_demand import DETOUR
from cruise_planner.transit.settings import LONGEST_MIN

_ROUNDING_S = 1e-4


class Reason(StrEnum):
    """Why a request was not served."""

    HOURS = "hours"  # it lies outside the service hours
    WALK = "walk"  # one of its ends has no stop within a walk
    RIDE = "ride"  # any ride would take too long, or go nowhere
    WAIT = "wait"  # no bus can come in time
    SLACK = "slack"  # it needs a hail or a detour, and those that come cannot spare the time
    FULL = "full"  # or they have no seat


@dataclass(frozen=True)
class Rules:
    hours: Hours
    seats: int
    wait_s: float  # the longest, at the kerb
    ride_s: float
    detour_s: float  # the most that a ride may take over the direct drive


@dataclass(frozen=True, eq=False)
class Promises:
    """By request, and alike in every mode."""

    ride_s: Floats
    trip_s: Floats  # the ride with both walks: no more than the longest ride, or than walking all the way

    @classmethod
    def of(cls, requests: Requests, zone: Zone, rules: Rules) -> "Promises":
        start, end = (
            zone.site_kerbs[zone.site_walks.spot[door, 0]] for door in (requests.origin, requests.destination)
        )
        direct_s = zone.legs.seconds[start[:, :, None], end[:, None, :]].min(axis=(1, 2))
        ride_s = np.minimum(direct_s + rules.detour_s, rules.ride_s)
        apart_m = np.hypot(*(zone.door_xy[requests.origin] - zone.door_xy[requests.destination]).T)
        return cls(ride_s, np.maximum(ride_s, np.fmin(apart_m * DETOUR * WALK_S_PER_M, 60 * LONGEST_MIN)))


class Drive(NamedTuple):
    """A bus's day: from each kerb to the next by the quickest way."""

    kerbs: Ints
    leave_s: Floats  # from each but the last


class Day:
    """Of one mode. The arrays are by request, and those of times are NaN where it was not served."""

    def __init__(self, requests: Requests, zone: Zone, rules: Rules, bus_hours: float) -> None:
        self.requests, self.rules, self.bus_hours = requests, rules, bus_hours
        self.promises = Promises.of(requests, zone, rules)
        self.reason = np.full(len(requests), "", dtype=object)
        self.bus = np.full(len(requests), -1)
        self.ready_s = requests.asked_s.copy()  # at the kerb, if there is one to walk to
        self.walk_s: Floats = np.full(len(requests), np.nan)
        self.boarded_s, self.alighted_s = self.walk_s.copy(), self.walk_s.copy()
        self.drives: list[Drive] = []

    def refuse(self, request: int, reason: Reason) -> None:
        is_in_hours = self.rules.hours.holds(self.requests.asked_s[request])
        self.reason[request] = (reason if is_in_hours else Reason.HOURS).value

    @property
    def wait_s(self) -> Floats:
        return self.boarded_s - self.ready_s

    @property
    def door_s(self) -> Floats:
        """Door to door. A refusal counts as the longest wait and trip, so no ride is ever slower."""
        refused_s = self.rules.wait_s + self.promises.trip_s
        return np.where(self.bus >= 0, self.walk_s + self.alighted_s - self.ready_s, refused_s)

    def loads(self, bus: int) -> Ints:
        """The passengers on each leg of its drive."""
        own, leave_s = np.flatnonzero(self.bus == bus), self.drives[bus].leave_s
        change = np.zeros(len(leave_s) + 1, dtype=np.intp)
        for times_s, sign in ((self.boarded_s, 1), (self.alighted_s, -1)):
            np.add.at(
                change,
                np.searchsorted(leave_s, times_s[own] - _ROUNDING_S),
                sign * self.requests.passengers[own],
            )
        return np.cumsum(change[:-1])

    def figures(self, legs: Legs) -> dict[str, float]:
        """The columns of `modes`, but for the costs."""
        is_served = self.bus >= 0
        riders = int(self.requests.passengers[is_served].sum())
        metres = np.concatenate([legs.metres(drive.kerbs) for drive in self.drives])
        loads = np.concatenate([self.loads(bus) for bus in range(len(self.drives))])

        def minutes(seconds: Floats) -> Floats:
            return seconds[is_served] / 60 if riders else np.array([np.nan])

        return {
            "vehicles": len(self.drives),
            "requests": len(self.requests),
            "served": int(is_served.sum()),
            "served_share": float(is_served.mean()),
            "riders": riders,
            "mean_walk_min": float(minutes(self.walk_s).mean()),
            "mean_wait_min": float(minutes(self.wait_s).mean()),
            "p90_wait_min": float(np.percentile(minutes(self.wait_s), 90)),
            "mean_ride_min": float(minutes(self.alighted_s - self.boarded_s).mean()),
            "door_served_min": float(minutes(self.door_s).mean()),
            "door_min": float(self.door_s.mean() / 60),
            "bus_hours": self.bus_hours,
            "riders_per_bus_hour": riders / self.bus_hours,
            "km": float(metres.sum() / 1000),
            "empty_km": float(metres[loads == 0].sum() / 1000),
            "most_on_board": int(loads.max(initial=0)),
            **{f"refused_{reason}": int((self.reason == reason.value).sum()) for reason in Reason},
        }
