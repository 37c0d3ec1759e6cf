"""What an on-demand bus does while it has no call to make: each policy gives the kerbs to drive to."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.learning.process import Process
from cruise_planner.learning.q_learning import learn_q
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING
from cruise_planner.operations.simulation.runs import circuits_of
from cruise_planner.operations.simulation.zone import Zone
from cruise_planner.progress import Progress

Policy = Callable[[int, np.random.Generator], Iterator[int]]  # from the kerb at which the bus fell idle

_MOVES = 6  # from a kerb, to the nearest others
_NEAR_S = 180.0  # a request this far off counts 1/e
_DISCOUNT_S = 20.0  # in which a bus drives some 100 m, as the routes' discount is for
_LEARNING = replace(ROUTE_LEARNING, max_episodes=50_000)


def waiting(kerb: int, rng: np.random.Generator) -> Iterator[int]:
    return iter(())


def along_the_route(zone: Zone) -> Policy:
    """From its nearest point on."""
    laps = [
        np.concatenate([zone.courses[at].kerbs for at in circuit]) for circuit in circuits_of(zone.courses)
    ]

    def policy(kerb: int, _: np.random.Generator) -> Iterator[int]:
        lap = min(laps, key=lambda lap: zone.legs.seconds[kerb, lap].min())
        return cycle(np.roll(lap, -zone.legs.seconds[kerb, lap].argmin()).tolist())

    return policy


def by_q_table(zone: Zone, starts: Floats, rng: np.random.Generator, progress: Progress) -> Policy:
    """A move earns the requests near the kerb that it leads to. `starts` is each door's share of them."""
    kerbs = np.unique(np.concatenate([zone.site_kerbs.ravel(), *(course.kerbs for course in zone.courses)]))
    seconds = zone.legs.seconds[np.ix_(kerbs, kerbs)]
    has_site = np.isfinite(zone.site_walks.seconds[:, 0])
    shares = np.bincount(zone.site_walks.spot[:, 0], starts * has_site, len(zone.site_xy))
    near = np.exp(-zone.legs.seconds[kerbs][:, zone.site_kerbs].min(axis=2) / _NEAR_S) @ shares
    # Kerbs at one spot would let a bus go round for ever in no time.
    nearest = np.argsort(np.where(seconds < 1, np.inf, seconds), axis=1, kind="stable")
    onward = nearest[:, : min(_MOVES, len(kerbs) - 1)]
    state, after = np.repeat(np.arange(len(kerbs)), onward.shape[1]), onward.ravel()
    discount = _LEARNING.discount ** (seconds[state, after] / _DISCOUNT_S)
    process = Process(state, after, near[after] * (1 - discount), discount, np.zeros(len(kerbs), dtype=bool))
    best = after[process.best_moves(learn_q(process, _LEARNING, rng, progress=progress).q)]
    moves = dict(zip(kerbs.tolist(), np.column_stack([kerbs[best], kerbs[onward]]).tolist(), strict=True))

    def policy(kerb: int, rng: np.random.Generator) -> Iterator[int]:
        kerb = kerb if kerb in moves else int(kerbs[zone.legs.seconds[kerb, kerbs].argmin()])
        while True:
            yield kerb
            is_greedy = rng.random() < PAPER_LEARNING.greedy
            kerb = moves[kerb][0 if is_greedy else 1 + int(rng.random() * onward.shape[1])]

    return policy
