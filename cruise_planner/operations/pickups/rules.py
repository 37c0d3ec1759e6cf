"""The rules of the decision process, for many states at once.

An action is a way out of the depot and where to go next: `way_out * (calls + 1)` is the depot, and the
numbers after it are the calls. With one way out and one call each, 0 is the depot and i is booking i.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.operations.pickups.problem import Problem, Tour


@dataclass(frozen=True, eq=False)
class States:
    call: Ints  # 0 at the depot
    way_out: Ints  # that the tour must come back to; 0 at the depot, where all are open
    seats_left: Ints
    served: Bools  # by state and booking

    def __len__(self) -> int:
        return len(self.call)

    def __getitem__(self, rows: Ints | Bools | slice) -> "States":
        return States(self.call[rows], self.way_out[rows], self.seats_left[rows], self.served[rows])


class Rules:
    def __init__(self, problem: Problem) -> None:
        self.problem, ways = problem, problem.ways_out
        self.stride = len(problem.booking_of) - ways + 1
        self.action_count = ways * self.stride
        self._way, self._call = np.divmod(np.arange(self.action_count), self.stride)
        position = np.where(self._call, ways + self._call - 1, self._way)
        self._booking = problem.booking_of[position]
        self._boarding = np.where(self._call, problem.passengers[self._booking], 0)
        # By the action that led to a state, which is its way out and its call, and the next action.
        here = np.where(self._call[:, None], position[:, None], self._way)
        self._distance_m = problem.distance_m[here, position]
        is_out = self._call[:, None] > 0
        keeps_way = np.where(is_out, self._way[:, None] == self._way, self._call > 0)
        gets_home = (self._call == 0) | np.isfinite(problem.distance_m[position, self._way])
        self._can_drive = np.isfinite(self._distance_m) & keeps_way & gets_home

    def start(self) -> States:
        zero, served = np.zeros(1, dtype=np.intp), np.zeros((1, len(self.problem.passengers)), dtype=bool)
        return States(zero, zero, zero + self.problem.seats, served)

    def allowed(self, states: States) -> Bools:
        """By state and action. None is left once all are served and the bus is back."""
        waiting = ~states.served[:, self._booking] | (self._call == 0)
        fits = self._boarding <= states.seats_left[:, None]
        return np.asarray(self._can_drive[self._place(states)] & waiting & fits)

    def step(self, states: States, actions: Ints) -> tuple[States, Floats]:
        """The states after one allowed action each, and the metres driven."""
        call, served = self._call[actions], states.served.copy()
        out = np.flatnonzero(call)
        served[out, self._booking[actions[out]]] = True
        seats_left = np.where(call, states.seats_left - self._boarding[actions], self.problem.seats)
        after = States(call, np.where(call, self._way[actions], 0), seats_left, served)
        return after, self._distance_m[self._place(states), actions]

    def tours(self, actions: Iterable[int]) -> list[Tour]:
        """Those that a run of actions has completed."""
        tours: list[Tour] = []
        calls: list[int] = []
        for way_out, call in (divmod(int(action), self.stride) for action in actions):
            if call:
                calls.append(self.problem.ways_out + call - 1)
            else:
                tours.append(Tour(way_out, tuple(calls)))
                calls = []
        return tours

    def _place(self, states: States) -> Ints:
        return states.way_out * self.stride + states.call
