"""What the learner sees at a visit. Amounts are shares of the tank, and prices multiples of the lowest."""

import numpy as np
from numpy.typing import NDArray

from cruise_planner.operations.refuel.actions import Actions

Observation = NDArray[np.float32]

HORIZON = 100  # visits ahead
TANK_FIGURES, ADDED_FIGURES = 5, 4
SIZE = 2 * HORIZON + TANK_FIGURES + ADDED_FIGURES
LARGEST = 5.0  # every entry lies within this of zero


class Observer:
    def __init__(self, actions: Actions) -> None:
        trip = actions.trip
        self._tank, count = trip.tank, len(trip.prices)
        self.prices = np.minimum(trip.relative_prices, LARGEST)
        self._ahead = np.zeros((2, count + HORIZON), dtype=np.float32)
        self._ahead[:, :count] = trip.uses[1:] / self._tank.size, self.prices

        used, visits = np.cumsum(trip.uses), np.arange(count)
        # The level on leaving a visit (row) that just reaches an arrival (column).
        needed = (used + actions.floors - used[:-1, None]) / self._tank.size
        is_later = np.arange(count + 1) > visits[:, None]
        prices = np.append(self.prices, -1.0)  # nothing is bought for beyond the end
        cheaper = (is_later & (prices <= self.prices[:, None])).argmax(axis=1)
        in_range = (is_later & (needed <= 1))[:, :-1]
        self._to_cheaper = np.append(needed[visits, cheaper], 0)
        self._to_end = np.append(needed[:, -1], 0)
        self._lowest_in_range = np.where(in_range, self.prices, LARGEST).min(axis=1, initial=LARGEST)

    def at(self, visit: int, level: float) -> Observation:
        tank, share = self._tank, level / self._tank.size
        seen = np.zeros(SIZE, dtype=np.float32)
        seen[: 2 * HORIZON] = self._ahead[:, visit : visit + HORIZON].ravel()
        limits = (tank.least_level / tank.size, tank.last_level / tank.size, tank.min_purchase / tank.size)
        seen[2 * HORIZON : -ADDED_FIGURES] = (share, 1 - share, *limits)
        if visit < len(self.prices):
            cheaper = self._to_cheaper[visit] - share
            seen[-ADDED_FIGURES:] = (
                min(cheaper, 1.0),
                min(max(cheaper / max(1 - share, 0.01), 0.0), 1.0),
                min(self._to_end[visit] - share, 1.5),
                min(self._lowest_in_range[visit] - self.prices[visit], 1.0),
            )
        return seen
