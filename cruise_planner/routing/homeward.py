"""How much of the budget it takes to finish, from anywhere on a course."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Floats
from cruise_planner.network.course import Course, Gate, OverBudgetError, Walk
from cruise_planner.network.graphs import costs_to


@dataclass(frozen=True, eq=False)
class Homeward:
    """The ways to one gate's sink. A walk's stage is the number of via points that it has passed."""

    course: Course
    gate: Gate
    via_order: list[int]
    remaining: list[Floats]  # by stage and segment

    @property
    def shortest(self) -> float:
        return float(self.remaining[0][self.gate.source])

    def stage_after(self, stage: int, segment: int) -> int:
        is_next_via = (
            stage < len(self.via_order) and segment in self.course.via_segments[self.via_order[stage]]
        )
        return stage + is_next_via

    def next_turn(self, segment: int, stage: int) -> int:
        """The turn that starts the shortest way to finish."""
        course = self.course
        rows = np.arange(course.turn_starts[segment], course.turn_starts[segment + 1])
        return int(rows[np.argmin(course.turn_use[rows] + self.remaining[stage][course.turns.after[rows]])])

    def shortest_walk(self) -> Walk:
        walk, stage = [self.gate.source], 0
        while walk[-1] != self.gate.sink:
            walk.append(int(self.course.turns.after[self.next_turn(walk[-1], stage)]))
            stage = self.stage_after(stage, walk[-1])
        return walk


def find_ways_home(course: Course) -> list[Homeward]:
    """One for each gate through which the trip fits the budget, the shortest first."""
    homes = [way_home(course, gate, _via_order(course, gate)) for gate in course.gates]
    homes.sort(key=lambda home: home.shortest)
    if not np.isfinite(homes[0].shortest) or homes[0].shortest > course.budget.limit:
        raise OverBudgetError
    return [home for home in homes if np.isfinite(home.shortest) and home.shortest <= course.budget.limit]


def way_home(course: Course, gate: Gate, order: list[int]) -> Homeward:
    remaining = [costs_to(course.graph, np.array([gate.sink]), np.zeros(1))]
    for via in reversed(order):
        segments = course.via_segments[via]
        remaining.insert(0, costs_to(course.graph, segments, remaining[0][segments]))
    return Homeward(course, gate, order, remaining)


def _via_order(course: Course, gate: Gate) -> list[int]:
    """A free order is the one that makes the shortest trip, by dynamic programming over subsets."""
    count = len(course.via_segments)
    if course.trip.in_order or count < 2 or not all(map(len, course.via_segments)):
        return list(range(count))
    segments = np.concatenate(course.via_segments)
    via = np.repeat(np.arange(count), [len(group) for group in course.via_segments])
    targets = np.append(segments, gate.sink)
    between = np.array([dijkstra(course.graph, indices=start)[targets] for start in (*segments, gate.source)])
    # finish[left, i]: from segment i (or, last, the source) through the via points in `left` to the sink.
    finish = np.empty((1 << count, len(targets)))
    finish[0] = between[:, -1]

    def through(left: int) -> Floats:
        onward = np.where(left >> via & 1, finish[left & ~(1 << via), np.arange(len(via))], np.inf)
        return np.asarray(between[:, :-1] + onward)

    for left in range(1, 1 << count):
        finish[left] = through(left).min(axis=1)
    if not np.isfinite(finish[-1, -1]):
        return list(range(count))
    order, left, at = [], (1 << count) - 1, -1
    while left:
        at = int(through(left)[at].argmin())
        order.append(int(via[at]))
        left &= ~(1 << order[-1])
    return order
