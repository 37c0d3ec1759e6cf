"""Q-learning on a scheme's own rewards, and a read-out that always gets home."""

from collections.abc import Sequence

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.learning.process import Process
from cruise_planner.learning.q_learning import learn_q
from cruise_planner.learning.settings import LearningSettings
from cruise_planner.network.course import Walk
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.rewards.objective import Objective
from cruise_planner.routing.homeward import Homeward
from cruise_planner.routing.lesson import Lesson, MoveRewards

DISCOUNT_M = 100.0
_TURNS_PER_BATCH = 5000


def learn_route(
    objective: Objective,
    homes: Sequence[Homeward],
    settings: LearningSettings,
    rng: np.random.Generator,
    progress: Progress = UNWATCHED,
) -> Lesson:
    course, turns = objective.course, objective.course.turns
    rewards = move_rewards(objective, progress)
    discount = settings.discount ** (np.maximum(course.length_m[turns.after], 1.0) / DISCOUNT_M)
    process = Process(turns.before, turns.after, rewards.total, discount, np.zeros(course.size, dtype=bool))
    learning = learn_q(process, settings, rng, progress=progress)
    walk = max((read_out(home, learning.q) for home in homes), key=objective.score)
    return Lesson(rewards, process, learning, walk)


def move_rewards(objective: Objective, progress: Progress = UNWATCHED) -> MoveRewards:
    """A move earns the places that it comes near to, less those that the segment before was near already."""
    turns, places = objective.course.turns, objective.places
    gained = places.per_segment[turns.after]
    for start in range(0, len(turns), _TURNS_PER_BATCH):
        progress.check()
        batch = slice(start, start + _TURNS_PER_BATCH)
        gained[batch] -= (
            places.items[turns.before[batch]].multiply(places.items[turns.after[batch]]) @ places.value
        )
    scale_m = objective.scale_m
    return MoveRewards(
        objective.turn_reward_m / scale_m, objective.road_reward_m[turns.after] / scale_m, gained
    )


def read_out(home: Homeward, q: Floats) -> Walk:
    """Follows Q among unused roads that leave enough budget to finish, and heads home while there is none."""
    course = home.course
    walk, stage, spent = [home.gate.source], 0, 0.0
    used: set[int] = set()
    while walk[-1] != home.gate.sink:
        options = [
            row
            for row in range(course.turn_starts[walk[-1]], course.turn_starts[walk[-1] + 1])
            if (after := course.turns.after[row]) < course.road_count
            and course.first_road[after] // 2 not in used
            and spent + course.turn_use[row] + home.remaining[stage][after] <= course.budget.limit
        ]
        row = max(options, key=q.__getitem__) if options else home.next_turn(walk[-1], stage)
        segment = int(course.turns.after[row])
        walk.append(segment)
        spent += course.turn_use[row]
        stage = home.stage_after(stage, segment)
        used.update(
            (course.parts.after[course.part_starts[segment] : course.part_starts[segment + 1]] // 2).tolist()
        )
    return walk
