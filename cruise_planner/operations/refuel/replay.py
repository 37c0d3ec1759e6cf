"""The latest steps of play, to learn from again."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cruise_planner.arrays import Bools
from cruise_planner.operations.refuel import observation
from cruise_planner.operations.refuel.actions import SHARES
from cruise_planner.operations.refuel.observation import Observation


class Batch(NamedTuple):
    seen: Observation
    action: NDArray[np.int64]
    reward: NDArray[np.float32]
    next_seen: Observation
    next_safe: Bools
    goes_on: Bools


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self._columns = Batch(
            np.zeros((capacity, observation.SIZE), np.float32),
            np.zeros(capacity, np.int64),
            np.zeros(capacity, np.float32),
            np.zeros((capacity, observation.SIZE), np.float32),
            np.zeros((capacity, len(SHARES)), bool),
            np.zeros(capacity, bool),
        )
        self._capacity, self._added = capacity, 0

    def add(self, *step: ArrayLike) -> None:
        """One value for each field of `Batch`. A full buffer forgets its oldest step."""
        for column, value in zip(self._columns, step, strict=True):
            np.asarray(column)[self._added % self._capacity] = value
        self._added += 1

    def sample(self, count: int, rng: np.random.Generator) -> Batch:
        rows = rng.integers(min(self._added, self._capacity), size=count)
        return Batch._make(column[rows] for column in self._columns)
