"""Chooses a route's stops among the possible spots, by dynamic programming."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats, Ints, expand_ranges, group_starts
from cruise_planner.progress import Progress

# Worth is measured in what an average stop reaches, and gaps in target spacings.
EXISTING_STOP_WORTH = 0.4
USUAL_GAPS = (0.5, 1.5)
_UNUSUAL_GAP_COST = 30.0
_LONGEST_GAP = 2.5
_SPOTS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Choice:
    """The first and the last spot are the terminals; on a loop they are the same spot, a lap apart."""

    worth: csr_array  # spots by places; a place yields its worth at its best stop only
    own_worth: Floats  # of each spot, whatever it reaches
    position: Floats  # along the route
    boardable: Floats  # the same, leaving out the roads on which nobody boards
    required: tuple[int, ...] = ()  # spots between the terminals that must be stops, in order

    def entries(self, spots: Ints) -> tuple[Ints, Ints, Floats]:
        """(row of `spots`, place, worth). SciPy takes longer to cut out so few rows than to use them."""
        row, at = expand_ranges(self.worth.indptr[spots], self.worth.indptr[spots + 1])
        return row, self.worth.indices[at], self.worth.data[at]

    def bonus(self, before: Ints | int, spot: Ints | int) -> Floats:
        """What a stop earns apart from its places. A stretch with no boarding counts as one gap at most."""
        boardable = self.boardable[spot] - self.boardable[before]
        gap = np.minimum(self.position[spot] - self.position[before], boardable + 1)
        unusual = np.abs(gap - np.clip(gap, *USUAL_GAPS))
        cost = (gap - 1) ** 2 + _UNUSUAL_GAP_COST * unusual
        return np.asarray(self.own_worth[spot] - cost)


def choose_stops(choice: Choice, most_between: int, progress: Progress) -> Ints:
    """The terminals and at most so many spots between them, or else just the required ones, in order."""
    most_between, longest_gap = max(most_between, len(choice.required)), _LONGEST_GAP
    # Required stops that crowd together may leave too few for the rest of the way.
    while (stops := _best_chain(choice, most_between, longest_gap, progress)) is None:
        longest_gap *= 2
    _settle(choice, stops, progress)
    return stops


def _best_chain(choice: Choice, most_between: int, longest_gap: float, progress: Progress) -> Ints | None:
    """Exact, if each stop shares places with its neighbours only."""
    count = len(choice.position)
    spots = np.arange(count)
    window = (np.searchsorted(choice.boardable, choice.boardable + longest_gap, "right") - spots).max()
    lags = np.arange(1, min(int(window), count - 1) + 1)
    gain = np.empty((count, len(lags)))
    before = np.maximum(spots[:, None] - lags, 0)
    for first in range(0, count, _SPOTS_AT_ONCE):
        progress.advance(first / count)
        some = spots[first : first + _SPOTS_AT_ONCE]
        gain[some] = _added_worth(choice, some, before[some]) + choice.bonus(before[some], some[:, None])
    gain[spots[:, None] < lags] = -np.inf
    for spot in choice.required:
        gain[(before < spot) & (spots[:, None] > spot)] = -np.inf
    best = np.where(spots == 0, 0.0, -np.inf)
    came_from, totals = [], []
    for _ in range(most_between + 1):
        progress.check()
        options = best[before] + gain
        taken = options.argmax(axis=1)
        best = options[spots, taken]
        came_from.append(before[spots, taken])
        totals.append(best[-1])
    if np.isneginf(max(totals)):
        return None
    chain = [count - 1]
    for step in came_from[int(np.argmax(totals)) :: -1]:
        chain.append(step[chain[-1]])
    return np.array(chain[::-1])


def _added_worth(choice: Choice, spots: Ints, before: Ints) -> Floats:
    """What each of some spots in a row reaches better than each of those `before` it."""
    start, added = before.min(initial=spots[0]), np.empty(before.shape)
    row, places, worth = choice.entries(np.arange(start, spots[-1] + 1))
    is_reached = np.bincount(places, minlength=1) > 0
    column, table = np.cumsum(is_reached)[places] - 1, np.zeros((is_reached.sum(), spots[-1] + 1 - start))
    table[column, row] = worth
    starts = group_starts(row, table.shape[1]).tolist()
    for at, spot in enumerate((spots - start).tolist()):
        own = slice(starts[spot], starts[spot + 1])
        added[at] = np.maximum(worth[own, None] - table[column[own]][:, before[at] - start], 0).sum(axis=0)
    return added


def _settle(choice: Choice, stops: Ints, progress: Progress) -> None:
    """Shifts each stop to its best spot given all the others, for a route that passes a place twice."""
    for at in range(1, len(stops) - 1):
        progress.check()
        if stops[at] in choice.required:
            continue
        before, after = stops[at - 1], stops[at + 1]
        spots = np.arange(before + 1, after)
        taken, (_, places, worth) = np.zeros(choice.worth.shape[1]), choice.entries(np.delete(stops, at))
        np.maximum.at(taken, places, worth)
        row, places, worth = choice.entries(spots)
        added = np.bincount(row, np.maximum(worth - taken[places], 0), len(spots))
        stops[at] = spots[np.argmax(added + choice.bonus(before, spots) + choice.bonus(spots, after))]
