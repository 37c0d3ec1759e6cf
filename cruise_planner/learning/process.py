"""A finite decision process in which every move has one outcome."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints, group_starts


@dataclass(frozen=True, eq=False)
class Process:
    """One entry per real move, in order of `state`. A state with no move is worth nothing."""

    state: Ints
    next_state: Ints
    reward: Floats
    discount: Floats
    is_goal: Bools  # per state: an episode ends on entering it

    @property
    def size(self) -> int:
        return len(self.is_goal)

    @cached_property
    def move_starts(self) -> Ints:
        return group_starts(self.state, self.size)

    @cached_property
    def live_states(self) -> Ints:
        return np.flatnonzero(np.diff(self.move_starts))

    def values(self, q: Floats) -> Floats:
        values = np.zeros(self.size)
        values[self.live_states] = np.maximum.reduceat(q, self.move_starts[self.live_states])
        return values

    def backed_up(self, q: Floats) -> Floats:
        """Q with one more move of foresight."""
        return self.reward + self.discount * self.values(q)[self.next_state]

    def best_moves(self, q: Floats) -> Ints:
        """For each state, its first move of the highest value, or -1 where it has none."""
        tops = np.flatnonzero(q >= self.values(q)[self.state])[::-1]
        best = np.full(self.size, -1)
        best[self.state[tops]] = tops
        return best
