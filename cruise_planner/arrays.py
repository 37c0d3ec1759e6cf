"""Array types, and the steps that NumPy and pandas lack or take slowly."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Geometries = NDArray[np.object_]

_ROWS = 2**26  # of squares in a column: more than any plane has, and still exact in a float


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


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """As `to_dict("records")`, which makes a Series of each column and so is slow on wide tables."""
    names, rows = table.columns.tolist(), table.to_numpy(object).tolist()
    return [
        {name: None if cell is pd.NA else cell for name, cell in zip(names, row, strict=True)} for row in rows
    ]


def by_strips(xy: Floats) -> Ints:
    """An order that keeps neighbours together: in strips 500 m wide, each from south to north."""
    x, y = xy.T
    return np.lexsort((x, y, x // 500))


def squares_of(xy: Floats, side_m: float) -> Floats:
    """One number for each square of a grid. They rise column by column, each from south to north."""
    column, row = (xy // side_m).T
    return np.asarray(column * _ROWS + row)


def corners_of(squares: Floats, side_m: float) -> Floats:
    """The south-west corners."""
    column = np.round(squares / _ROWS)
    return np.column_stack([column, squares - column * _ROWS]) * side_m


def nearest_on_edges(offset: Floats, step: Floats) -> tuple[Floats, Floats]:
    """The share of each straight edge at which it comes nearest to a point, and how near.

    `offset` leads from the edge's start to the point, and `step` to its end. Their first axis is x and y.
    """
    (x, y), (dx, dy) = offset, step
    share = np.clip((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-18), 0, 1)
    return share, np.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2)
