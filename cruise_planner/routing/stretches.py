"""Stretches that a route must drive whole, as rows of directed roads."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.network.network import Network
from cruise_planner.network.route import drive
from cruise_planner.network.turns import Turns

Stretch = tuple[int, ...]


def is_legal(network: Network, stretch: Stretch) -> bool:
    roads = np.array(stretch)
    is_missing = drive(network, roads, closed=False, can_turn=False)[1]
    return bool(network.permissions.drivable(network.arrays)[roads].all() and not is_missing.any())


def find_in(roads: Stretch, stretch: Stretch) -> int | None:
    """Where it first begins."""
    starts = (at for at, road in enumerate(roads) if road == stretch[0])
    return next((at for at in starts if roads[at : at + len(stretch)] == stretch), None)


def joined(network: Network, stretches: Sequence[Stretch]) -> tuple[Stretch, ...]:
    """Makes one of any two that overlap, or where a bus can drive on from one into the other."""
    left = list(dict.fromkeys(stretches))
    for union in (_holding, _overlapping, _touching):
        while found := next(
            (
                (one, other, both)
                for one, other in permutations(left, 2)
                if (both := union(network, one, other)) and is_legal(network, both)
            ),
            None,
        ):
            one, other, both = found
            left = list(dict.fromkeys(both if each == one else each for each in left if each != other))
    return tuple(left)


def _holding(_: Network, one: Stretch, other: Stretch) -> Stretch:
    return () if find_in(one, other) is None else one


def _overlapping(network: Network, one: Stretch, other: Stretch) -> Stretch:
    starts = (at for at, road in enumerate(one) if road == other[0] and one[at:] == other[: len(one) - at])
    return next((one[:at] + other for at in starts), _holding(network, one, other))


def _touching(network: Network, one: Stretch, other: Stretch) -> Stretch:
    return one + other if network.arrays.head[one[-1]] == network.arrays.tail[other[0]] else ()


def with_tracks(network: Network, stretches: Sequence[Stretch]) -> tuple[Network, Ints, Ints]:
    """Lays a track beside each stretch: copies of its segments, joined to the rest only at its two ends.

    A walk that is on a track anywhere therefore drives all of it. Also gives, for each segment, the stretch
    whose track it is on or -1, and how many of that stretch's roads come before it.
    """
    count, turns = len(network.segment_road), network.turns
    if not stretches:
        return network, np.full(count, -1), np.zeros(count, dtype=np.intp)
    copied, track, rank = list(range(count)), [-1] * count, [0] * count
    for number, stretch in enumerate(stretches):
        segments = np.flatnonzero(network.segment_road == stretch[0])
        onto, along = turns[np.isin(turns.after, segments)], []
        for at, road in enumerate((*stretch[1:], -1)):
            along.append(replace(onto, after=len(copied) + np.searchsorted(segments, onto.after)))
            if not at:  # now, so that a ring's last road leads onto its first
                turns = Turns.merged(turns, along.pop())
            off = turns[np.isin(turns.before, segments)]
            off = replace(off, before=len(copied) + np.searchsorted(segments, off.before))
            copied += segments.tolist()
            track += [number] * len(segments)
            rank += [at] * len(segments)
            onto = off[off.after < count]
            onto = onto[network.segment_road[onto.after] == road]
            segments = np.unique(onto.after)
        turns = Turns.merged(turns, *along, off)
    laid = replace(
        network, segment_road=network.segment_road[copied], is_copy=network.is_copy[copied], turns=turns
    )
    return laid, np.array(track), np.array(rank)
