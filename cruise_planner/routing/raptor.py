"""Earliest arrivals on a timetable by RAPTOR (Delling, Pajor and Werneck, 2012), for many searches at once.

Each origin and departure is a column of an array of stops by columns, so one NumPy call serves thousands.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges
from cruise_planner.cores import Job
from cruise_planner.progress import Progress

Ticks = NDArray[np.int16]
Batch = tuple[slice, Job[Ticks]]
TICK_S = 6
NEVER = 20_000  # 33 hours: past any window and trip, with room in 16 bits for a walk on top
_CELLS_PER_BATCH = 24_000_000  # of an array of stops by columns
_COLUMNS_PER_WALK = 2048  # so that the rows of a stop's neighbours stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Runs:
    """The runs of vehicles that make the same calls."""

    stops: Ints
    boards: Bools
    alights: Bools
    arrival_s: Floats  # runs by calls
    departure_s: Floats


@dataclass(frozen=True, eq=False)
class Walks:
    """Seconds on foot. Each matrix has an entry, above zero, where the walk is allowed."""

    access_s: csr_array  # origins by stops
    change_s: csr_array  # stops by the stops from which riders may come, itself among them
    egress_s: csr_array  # destinations by stops


def ride_ticks(
    timetable: Sequence[Runs],
    walks: Walks,
    leaves_s: Floats,
    *,
    max_rides: int,
    max_s: float,
    transfer_s: float = 0.0,
) -> list[Batch]:
    """Batches of origins, each with the job that gives its destinations by departures by origins.

    A journey has at least one ride, and each transfer counts as `transfer_s` more. Past `max_s` it is NEVER.
    """
    (origins, stops), destinations = walks.access_s.shape, walks.egress_s.shape[0]
    start_s, limit = float(leaves_s.min()), int(max_s // TICK_S)
    leaves = _ticks(leaves_s - start_s)
    late = int(leaves.max()) + limit + 1  # stands for any later time too
    patterns = [pattern for runs in timetable for pattern in _patterns(runs, start_s, late)]
    # Most walks lead along a line that the rider could as well ride. Leaving those out changes no result.
    on = [(one.stops[one.boards], one.slowest_out[one.boards]) for one in patterns]
    off = [(one.stops[one.alights][::-1], -one.slowest_in[one.alights][::-1]) for one in patterns]
    change_s = _worth_walking(walks.change_s, on).minimum(_worth_walking(walks.change_s.T.tocsr(), off).T)
    egress_s = _worth_walking(walks.egress_s.T.tocsr(), off).T.tocsr()
    batches = np.ceil(origins * len(leaves) * max(stops, destinations) / _CELLS_PER_BATCH)
    size = max(int(np.ceil(origins / max(batches, 1))), 1)

    def search(rows: slice, progress: Progress) -> Ticks:
        access = walks.access_s[rows].tocoo()
        shape = len(leaves), access.shape[0]
        ready = np.full((stops, *shape), late, np.int16)
        ready[access.col, :, access.row] = np.minimum(_ticks(access.data)[:, None] + leaves, late)
        ready = ready.reshape(stops, shape[0] * shape[1])
        arrived, counted = np.full_like(ready, late), np.full_like(ready, late)
        for ride, step in progress.each(range(max_rides)):
            if ride:
                _walk(arrived, change_s.tocsr(), late, ready, step)
            is_ready = ready.min(axis=1) < late
            for pattern in patterns:
                step.check()
                pattern.ride(ready, is_ready, arrived)
            np.add(arrived, np.int16(ride * round(transfer_s / TICK_S)), out=ready)
            np.minimum(counted, ready, out=counted)
        taken = np.empty((destinations, *shape), np.int16)
        _walk(counted, egress_s, late, taken.reshape(destinations, -1), progress)
        taken -= leaves[:, None]
        taken[taken > limit] = NEVER
        return taken

    every = (slice(first, first + size) for first in range(0, origins, size))
    return [(rows, partial(search, rows)) for rows in every]


class _Pattern:
    """Runs that each leave a stop before the next one comes, so a time on board tells which run it is."""

    def __init__(self, runs: Runs, arrival: Ticks, departure: Ticks, late: int) -> None:
        self.stops, self.boards, self.alights = runs.stops, runs.boards, runs.alights
        # From the first call, if each leg took as long as it ever does.
        self.slowest_in, self.slowest_out = (
            np.diff(times, prepend=times[:, :1]).max(axis=0).cumsum() for times in (arrival, departure)
        )
        # One more run, which never arrives, takes those who come too late.
        self._next_arrival = np.vstack([arrival, np.full(len(self.stops), late, np.int16)]).T[1:].copy()
        gaps = np.diff(departure, axis=0, prepend=-1, append=late)
        self._gaps = gaps.T.astype(np.intp, order="C")

    def ride(self, ready: Ticks, is_ready: Bools, arrived: Ticks) -> None:
        time = None
        calls = zip(self.stops.tolist(), self.boards.tolist(), self.alights.tolist(), strict=True)
        for call, (stop, boards, alights) in enumerate(calls):
            if time is not None:
                # Every time is in the table. Of the ways to check that, "wrap" is the quickest.
                time = self._next_arrival[call - 1].repeat(self._gaps[call - 1]).take(time, mode="wrap")
                if alights:
                    np.minimum(arrived[stop], time, out=arrived[stop])
            if boards and is_ready[stop]:
                time = ready[stop] if time is None else np.minimum(time, ready[stop], out=time)


def _patterns(runs: Runs, start_s: float, late: int) -> Iterator[_Pattern]:
    """Of the runs between the start and the `late` tick."""
    arrival, departure = (np.rint((s - start_s) / TICK_S) for s in (runs.arrival_s, runs.departure_s))
    wanted = np.flatnonzero((departure[:, -1] >= 0) & (departure[:, 0] < late))
    chains: list[list[int]] = []
    for run in wanted[np.argsort(departure[wanted, 0], kind="stable")].tolist():
        chain = next((chain for chain in chains if (departure[chain[-1]] < arrival[run]).all()), None)
        if chain is None:
            chains.append(chain := [])
        chain.append(run)
    for chain in chains:
        ticks = [times[chain].clip(-1, late).astype(np.int16) for times in (arrival, departure)]
        yield _Pattern(runs, ticks[0], ticks[1], late)


def _ticks(seconds: Floats) -> Ticks:
    return np.rint(seconds / TICK_S).astype(np.int16)


def _worth_walking(seconds: csr_array, calls: Sequence[tuple[Ints, Ints]]) -> csr_array:
    """Of the walks between stops (rows) and anywhere, those that a ride and another walk never match.

    `calls` has each pattern's stops, with a bound on the ticks of the ride to each from the ones before it.
    """
    is_kept = np.zeros(seconds.nnz, dtype=bool)
    for stops, ride in calls:
        call, entry = expand_ranges(seconds.indptr[stops], seconds.indptr[stops + 1])
        others, other = np.unique(seconds.indices[entry], return_inverse=True)
        ticks = np.full((len(stops) + 1, len(others)), np.inf)
        ticks[call + 1, other] = _ticks(seconds.data[entry]) - ride[call]
        is_kept[entry[ticks[call + 1, other] < np.minimum.accumulate(ticks)[call, other]]] = True
    walks = seconds.tocoo()
    return csr_array((walks.data[is_kept], (walks.row[is_kept], walks.col[is_kept])), shape=walks.shape)


def _walk(times: Ticks, seconds: csr_array, late: int, out: Ticks, progress: Progress) -> None:
    """For each row of `seconds`, the earliest of its stops' times with the walk from there."""
    reached = np.flatnonzero(times.min(axis=1) < late)
    seconds = seconds[:, reached]
    stops, ticks = seconds.indices.astype(np.intp), _ticks(seconds.data)[:, None]
    rows = [(stops[first:last], ticks[first:last]) for first, last in pairwise(seconds.indptr.tolist())]
    for first in range(0, times.shape[1], _COLUMNS_PER_WALK):
        progress.check()
        columns = slice(first, first + _COLUMNS_PER_WALK)
        some = times[reached, columns]
        for earliest, (near, walk) in zip(out[:, columns], rows, strict=True):
            onward = some.take(near, axis=0)
            onward += walk
            np.minimum.reduce(onward, axis=0, out=earliest, initial=late)
