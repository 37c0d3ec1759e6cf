"""Array types and the ragged-array steps that NumPy lacks."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Geometries = NDArray[np.object_]


def group_starts(sorted_groups: Ints, count: int) -> Ints:
    """Where each of `count` groups begins in a sorted array, with its length as a last entry."""
    return np.searchsorted(sorted_groups, np.arange(count + 1))


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every position in the ranges, as (which range, position)."""
    sizes = stops - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner]


def within_bounds(xy: Floats, bounds: Floats, margin: float) -> Bools:
    """`bounds` are west, south, east and north."""
    return np.asarray(((xy >= bounds[:2] - margin) & (xy <= bounds[2:] + margin)).all(axis=1))


def least_of_each(groups: Ints, values: Floats) -> Ints:
    """The row with the least value in each group, in order of group. Of equals, the first."""
    order = np.argsort(groups, kind="stable")
    starts, values = np.flatnonzero(np.diff(groups[order], prepend=-1)), values[order]
    least = np.repeat(np.fmin.reduceat(values, starts), np.diff(starts, append=len(order)))
    rows = np.flatnonzero((values == least) | np.isnan(least))
    return order[rows[np.searchsorted(rows, starts)]]


def distinct(values: Ints) -> Ints:
    """As `np.unique`, which since NumPy 2.3 hashes, and is then many times slower on long arrays."""
    values = np.sort(values, axis=None)
    return np.append(values[:1], values[1:][values[1:] != values[:-1]])


def by_strips(xy: Floats) -> Ints:
    """An order that keeps neighbours together: in strips 500 m wide, each from south to north."""
    x, y = xy.T
    return np.lexsort((x, y, x // 500))
