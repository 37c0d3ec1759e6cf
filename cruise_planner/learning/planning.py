"""Exact solutions of a process, against which Q-learning is measured."""

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.learning.process import Process
from cruise_planner.progress import UNWATCHED, Progress

_SETTLED = 1e-12


def value_iteration(process: Process, progress: Progress = UNWATCHED) -> Floats:
    """The true Q of each move. Without a discount, every state must be able to reach an end."""
    q = process.reward
    while True:
        progress.check()
        earlier, q = q, process.reward + process.discount * process.values(q)[process.next_state]
        if np.abs(q - earlier).max() <= _SETTLED * np.abs(q).max():
            return q


def agreement(process: Process, q: Floats, true_q: Floats) -> float:
    """The share of states with a choice in which `q` picks a move that is truly best."""
    choosing = np.flatnonzero(np.diff(process.move_starts) > 1)
    loss = process.values(true_q)[choosing] - true_q[process.best_moves(q)[choosing]]
    return float(np.mean(loss <= 1e-9 * np.abs(true_q).max())) if len(choosing) else 1.0
