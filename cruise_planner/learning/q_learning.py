"""Tabular Q-learning, with the episodes between two checks played side by side."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.learning.process import Process
from cruise_planner.learning.settings import LearningSettings
from cruise_planner.progress import UNWATCHED, Progress

_DECAY_PER_CHECK = 0.1


@dataclass(frozen=True, eq=False)
class Learning:
    q: Floats  # one value per move
    curve: list[tuple[int, float]]  # (episode, R²) at each check
    converged: bool


def learn_q(
    process: Process,
    settings: LearningSettings,
    rng: np.random.Generator,
    *,
    greedy_for: Literal["q", "reward"] = "q",
    starts: Ints | None = None,
    final_greedy: float | None = None,
    progress: Progress = UNWATCHED,
) -> Learning:
    """Learns until the table correlates with that of the check before. `process` holds the discount.

    With `final_greedy`, exploration decays: each check takes the greedy share a tenth of the way there.
    """
    table = _QTable(process, settings, greedy_for)
    starts = process.live_states if starts is None else starts
    curve: list[tuple[int, float]] = []
    episode, greedy = 0, settings.greedy
    while episode < settings.max_episodes:
        earlier = table.q
        count = min(settings.episodes_per_check, settings.max_episodes - episode)
        table.play(rng.choice(starts, count), greedy, rng, progress)
        episode += count
        if final_greedy is not None:
            greedy += _DECAY_PER_CHECK * (final_greedy - greedy)
        curve.append((episode, r_squared(earlier, table.q)))
        # The end is not known ahead, so the bar nears it ever more slowly.
        progress.advance(max(episode / settings.max_episodes, len(curve) / (len(curve) + 10)))
        if curve[-1][1] > settings.r2_threshold:
            return Learning(table.q, curve, converged=True)
    return Learning(table.q, curve, converged=False)


def r_squared(earlier: Floats, later: Floats) -> float:
    if np.ptp(earlier) == 0 or np.ptp(later) == 0:
        return float(np.array_equal(earlier, later))
    earlier, later = earlier - earlier.mean(), later - later.mean()
    return min(float((earlier * later).sum() ** 2 / ((earlier**2).sum() * (later**2).sum())), 1.0)


class _QTable:
    """Q as one row per state, padded with minus infinity so that only real moves are ever best."""

    def __init__(self, process: Process, settings: LearningSettings, greedy_for: str) -> None:
        self._process, self._settings = process, settings
        self._move_count = np.diff(process.move_starts)
        self._rows = np.full((process.size, self._move_count.max()), -np.inf)
        slot = np.arange(len(process.state)) - process.move_starts[process.state]
        self._cell = process.state * self._rows.shape[1] + slot  # of each move
        self._rows.put(self._cell, 0.0)
        self._value = np.zeros(process.size)
        self._goes_on = ~process.is_goal & (self._move_count > 0)
        self._follows_q = greedy_for == "q"
        self._best_slot = slot[process.best_moves(self.q if self._follows_q else process.reward)]

    @property
    def q(self) -> Floats:
        return np.asarray(self._rows.take(self._cell))

    def play(self, states: Ints, greedy: float, rng: np.random.Generator, progress: Progress) -> None:
        """`take` is far quicker than indexing, and this is where learning spends its time."""
        process, settings, rows, cells = self._process, self._settings, self._rows, self._rows.ravel()
        for _ in range(settings.max_steps):
            progress.check()
            luck, pick = rng.random((2, len(states)))
            random_slot = (pick * self._move_count.take(states)).astype(np.intp)
            slots = np.where(luck < greedy, self._best_slot.take(states), random_slot)
            moves, first = process.move_starts.take(states) + slots, states * rows.shape[1]
            after, own = process.next_state.take(moves), first + slots
            target = process.reward.take(moves) + process.discount.take(moves) * self._value.take(after)
            known = cells.take(own)
            cells[own] = known + settings.learning_rate * (target - known)
            best = rows.take(states, 0).argmax(axis=1)
            self._value[states] = cells.take(first + best)
            if self._follows_q:
                self._best_slot[states] = best
            states = after[self._goes_on.take(after)]
            if not len(states):
                return
