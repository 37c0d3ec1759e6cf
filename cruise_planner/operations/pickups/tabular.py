"""Every state of a small pickup problem, as a process for the solvers in `learning`."""

from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Floats, Ints
from cruise_planner.learning.process import Process
from cruise_planner.operations.pickups.problem import Problem, Tour
from cruise_planner.operations.pickups.rules import Rules, States
from cruise_planner.progress import UNWATCHED, Progress

MAX_TABULAR_BOOKINGS = 12
MAX_TABULAR_MOVES = 10_000_000
_BATCH_STATES = 20_000


@dataclass(frozen=True, eq=False)
class Table:
    rules: Rules
    process: Process  # state 0 is the start
    action: Ints  # per move

    def tours(self, q: Floats) -> list[Tour]:
        """Follows the highest Q. Every move serves a booking or goes home, so any table gets to the end."""
        process, state, actions = self.process, 0, []
        while not process.is_goal[state]:
            first, stop = process.move_starts[state : state + 2]
            move = first + q[first:stop].argmax()
            actions.append(self.action[move])
            state = process.next_state[move]
        return self.rules.tours(actions)


def tabulate(problem: Problem, progress: Progress = UNWATCHED) -> Table | None:
    """None where the problem is too large. States are numbered in rounds, by the bookings served."""
    bookings = len(problem.passengers)
    if bookings > MAX_TABULAR_BOOKINGS:
        return None
    rules, keys = Rules(problem), _Keys(problem)
    round_keys, first = keys.of(rules.start()), 0
    moves: list[tuple[Ints, Ints, Floats, Ints]] = []
    for served in range(bookings + 1):
        found = []
        for start in range(0, len(round_keys), _BATCH_STATES):
            progress.advance(served / bookings)
            states = keys.states(round_keys[start : start + _BATCH_STATES])
            rows, actions = np.nonzero(rules.allowed(states))
            after, distance_m = rules.step(states[rows], actions)
            found.append((first + start + rows, keys.of(after), -distance_m, actions))
            if sum(len(batch[0]) for batch in (*moves, *found)) > MAX_TABULAR_MOVES:
                return None
        # Going home leads to a state of this round, and a call to one of the next.
        reached = np.unique(np.concatenate([batch[1][batch[3] % rules.stride > 0] for batch in found]))
        next_keys = np.union1d(reached, keys.at_depot(reached))
        progress.check()
        known = np.concatenate([round_keys, next_keys])
        for state, key, reward, actions in found:
            progress.check()
            moves.append((state, first + np.searchsorted(known, key), reward, actions))
        first, round_keys = first + len(round_keys), next_keys
    columns = []
    for column in zip(*moves, strict=True):
        progress.check()
        columns.append(np.concatenate(column))
    state, next_state, reward, action = columns
    progress.check()
    is_goal = np.bincount(state, minlength=first) == 0
    return Table(rules, Process(state, next_state, reward, np.broadcast_to(1.0, len(state)), is_goal), action)


class _Keys:
    """A state as one number, which grows with the count of bookings served."""

    def __init__(self, problem: Problem) -> None:
        self._problem, bookings = problem, len(problem.passengers)
        self._bits = 1 << np.arange(bookings)
        self._sets = (np.arange(1 << bookings)[:, None] & self._bits) > 0
        self._count = self._sets.sum(axis=1)
        self._shape = (
            bookings + 1,
            1 << bookings,
            problem.ways_out,
            len(problem.booking_of),
            problem.seats + 1,
        )
        # Seats that no waiting bookings can fill make no difference, so such states are one.
        loads = self._sets @ problem.passengers
        fillable = np.zeros((len(loads), problem.seats + 1), dtype=np.intp)
        for served, row in enumerate(fillable):
            possible = loads[((np.arange(len(loads)) & served) == 0) & (loads <= problem.seats)]
            row[possible] = possible
        self._useful_seats = np.maximum.accumulate(fillable, axis=1)

    def of(self, states: States) -> Ints:
        return self._key(states.served @ self._bits, states.way_out, states.call, states.seats_left)

    def at_depot(self, keys: Ints) -> Ints:
        served = np.unique(np.unravel_index(keys, self._shape)[1])
        zero = np.zeros_like(served)
        return self._key(served, zero, zero, zero + self._problem.seats)

    def states(self, keys: Ints) -> States:
        _, served, way_out, call, seats_left = np.unravel_index(keys, self._shape)
        return States(call, way_out, seats_left, self._sets[served])

    def _key(self, served: Ints, way_out: Ints, call: Ints, seats_left: Ints) -> Ints:
        parts = (self._count[served], served, way_out, call, self._useful_seats[served, seats_left])
        return np.asarray(np.ravel_multi_index(parts, self._shape))
