"""How many of the trips that a line makes quicker might ride it. docs/trips.md gives the assumptions."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from cruise_planner.arrays import Floats
from cruise_planner.transit.settings import WALK_KMH, ServiceSettings
from cruise_planner.transit.zone_times import Minutes

# From ActivitySim's MTC model, for work trips.
UTILITY_PER_MIN = -0.022
OFF_BOARD_WEIGHT = 2.0  # a minute of walking, waiting or changing, in minutes of riding
# Assumed.
DRIVE_KMH = 25.0
PARKING_MIN = 5.0  # with the walks to the car and from it
ON_BOARD_TODAY = 0.5  # of the time of a trip by the existing service
EVEN_SHARE = 0.05  # who take the bus where it is as good as the other way
SPREAD = 3.0  # the low and the high estimate have odds this many times less and more
CALIBRATED_SPREAD = 1.5
_LIKELY_CONSTANTS = (-30.0, 30.0)


@dataclass(frozen=True)
class ModeChoice:
    """A logit between the bus and the better of walking and driving."""

    constant: float = float(logit(EVEN_SHARE))
    spread: float = SPREAD

    @classmethod
    def fitted(cls, trips: Floats, utility: Floats, riders: float) -> "ModeChoice | None":
        """So that this many of the trips ride. None where they are too few."""

        from scipy.optimize import brentq

        def surplus(constant: float) -> float:
            return float(trips @ expit(utility + constant)) - riders

        if surplus(_LIKELY_CONSTANTS[0]) * surplus(_LIKELY_CONSTANTS[1]) >= 0:
            return None
        return cls(brentq(surplus, *_LIKELY_CONSTANTS, xtol=1e-7), CALIBRATED_SPREAD)

    def shares(self, utility: Floats) -> Floats:
        """Who takes the bus: a row each for the low, the middle and the high estimate."""
        return np.asarray(expit(utility + self.constant + np.log(self.spread) * np.array([[-1], [0], [1]])))


def bus_utility(on_foot_min: Minutes, by_bus_min: Minutes, riding_min: Minutes) -> Floats:
    """Of the bus over the other way, but for the constant."""
    walk_min = on_foot_min.astype(float)
    by_bus = OFF_BOARD_WEIGHT * (by_bus_min - riding_min) + riding_min
    by_car = OFF_BOARD_WEIGHT * PARKING_MIN + walk_min * WALK_KMH / DRIVE_KMH
    return np.asarray(UTILITY_PER_MIN * (by_bus - np.minimum(by_car, OFF_BOARD_WEIGHT * walk_min)))


def share_in_service(service: ServiceSettings) -> float:
    """Of a day's trips, those that start within the service hours."""
    return sum(service.day.shares)


def full_days_a_week(service: ServiceSettings) -> float:
    """A day counts by the share of trips within its hours, against the day that the figures are for."""
    return sum(len(kind.days) * sum(kind.shares) for kind in service.week()) / share_in_service(service)
