"""Items of unequal value as bits, so that a route's worth is an OR, a count and a dot product."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats, Ints

Words = NDArray[np.uint64]
WORD = 64
_ROWS_AT_ONCE = 4096
_PASSES = 3


def _count_bits(words: Words) -> Words:
    """For NumPy 1, which QGIS 3.40 may bring."""
    ones = np.uint64(0x0101010101010101)
    pairs = words - (words >> np.uint64(1) & ones * np.uint64(0x55))
    fours = (pairs & ones * np.uint64(0x33)) + (pairs >> np.uint64(2) & ones * np.uint64(0x33))
    return np.asarray((fours + (fours >> np.uint64(4)) & ones * np.uint64(0x0F)) * ones >> np.uint64(56))


count_bits = getattr(np, "bitwise_count", _count_bits)


@dataclass(frozen=True, eq=False)
class Bits:
    """All the bits of a word are worth the same, and an item may have bits in several words."""

    of_item: csr_array  # items by words
    worth: NDArray[np.float32]  # of a bit of each word

    @classmethod
    def of(cls, values: Floats, grain: float) -> "Bits":
        """Values are rounded to about `grain`. Each error passes to the next item, so they do not add up."""
        words, worths = list[Ints](), list[float]()
        for sign in (1, -1):
            for items, worth in _words(np.maximum(sign * values, 0), grain):
                words.append(items)
                worths.append(sign * worth)
        if not words:
            words, worths = [np.empty(0, dtype=np.intp)], [0.0]
        word = np.repeat(np.arange(len(words)), [len(items) for items in words])
        bit = np.uint64(1) << (np.arange(len(word)) - np.searchsorted(word, word)).astype(np.uint64)
        of_item = csr_array((bit, (np.concatenate(words), word)), (len(values), len(words)))
        return cls(of_item, np.array(worths, dtype=np.float32))

    def rows(self, items: csr_array) -> Words:
        """No two items share a bit, so their sum is their OR."""
        return np.asarray((items @ self.of_item).toarray())

    def value(self, rows: Words) -> NDArray[np.float32]:
        if len(rows) > _ROWS_AT_ONCE:
            return np.concatenate([self.value(half) for half in np.array_split(rows, 2)])
        return np.asarray(count_bits(rows).astype(np.float32) @ self.worth)


def _words(values: Floats, grain: float) -> Iterator[tuple[Ints, float]]:
    """Items of like value share a word, at the least of their values. The rest goes out in grains."""
    left = values.copy()
    for _ in range(_PASSES):
        order = np.argsort(-left, kind="stable")[: np.count_nonzero(left >= grain)]
        for first in range(0, len(order), WORD):
            items = order[first : first + WORD]
            if len(items) * (worth := float(left[items[-1]])) >= WORD * grain:
                left[items] -= worth
                yield items, worth
    grains = np.diff(np.round(np.cumsum(left) / grain), prepend=0).astype(np.intp)
    small = np.repeat(np.arange(len(left)), grains)
    yield from ((small[first : first + WORD], grain) for first in range(0, len(small), WORD))
