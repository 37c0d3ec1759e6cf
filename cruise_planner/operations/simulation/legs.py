"""The quickest legal drive from each kerb of a zone to each other."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components, dijkstra

from cruise_planner.arrays import Bools, Floats, Geometries, Ints, expand_ranges
from cruise_planner.network.budget import Budget
from cruise_planner.network.graphs import weighted_graph
from cruise_planner.network.network import Network
from cruise_planner.network.turns import TurnKind
from cruise_planner.operations.schedule import Travel
from cruise_planner.progress import Progress
from cruise_planner.routing.router import Passes
from cruise_planner.sources.directed import road_of

_KERBS_PER_SEARCH = 32  # SciPy's Dijkstra holds the GIL
_SAME_SPOT_M = 0.05


class Legs:
    """A kerb is a spot on a segment, so it has a direction. Kerbs go by their rows in the given passes.

    Segments are cut into pieces at the kerbs, and each kerb is a piece of no length. One search from each
    kerb then gives its times, and a tree from which any drive of the day is read.
    """

    def __init__(
        self,
        network: Network,
        time: Budget,
        is_open: Bools,
        kerbs: Passes,
        yard_turns: Sequence[tuple[int, int]],
        progress: Progress,
    ) -> None:
        """`is_open` is by segment. At each of `yard_turns`, a bus turns from one kerb to the other."""
        self._network, count = network, len(kerbs)
        length_m = network.arrays.length_m[road_of(network.segment_road)]
        whole = np.union1d(np.flatnonzero(is_open), kerbs.segment)
        segment = np.concatenate([np.repeat(kerbs.segment, 2), whole])
        to_m = np.concatenate([np.repeat(kerbs.along_m, 2), length_m[whole]])
        order = np.lexsort((np.arange(len(segment)), to_m, segment))
        self._segment, self._to_m = segment, to_m = segment[order], to_m[order]
        self._piece = np.argsort(order)[1 : 2 * count : 2]
        self._kerb = np.full(len(order), -1)
        self._kerb[self._piece] = np.arange(count)
        goes_on = np.flatnonzero(np.diff(segment) == 0)
        self._length_m = to_m.copy()
        self._length_m[goes_on + 1] -= to_m[goes_on]
        seconds = time.per_road[road_of(network.segment_road[segment])] * self._length_m
        seconds /= np.maximum(length_m[segment], 1e-9)

        turns = network.turns[is_open[network.turns.before] & is_open[network.turns.after]]
        turn_from, turn_to = self._piece[np.array(yard_turns, dtype=np.intp).reshape(-1, 2)].T
        before = np.concatenate([goes_on, np.searchsorted(segment, turns.before, "right") - 1, turn_from])
        after = np.concatenate([goes_on + 1, np.searchsorted(segment, turns.after), turn_to])
        kinds = [np.full(len(goes_on), TurnKind.NONE), turns.kind, np.full(len(turn_to), TurnKind.U_TURN)]
        cost = seconds[after] + time.per_turn[np.concatenate(kinds)]
        graph = weighted_graph(before, after, cost, len(segment))

        self.component: Ints = connected_components(graph, connection="strong")[1][self._piece]
        self.seconds, self._trees = np.empty((count, count)), np.empty((count, len(segment)), np.int32)
        for first in range(0, count, _KERBS_PER_SEARCH):
            progress.advance(first / count)
            rows = slice(first, first + _KERBS_PER_SEARCH)
            reached, self._trees[rows] = dijkstra(graph, indices=self._piece[rows], return_predecessors=True)
            self.seconds[rows] = reached[:, self._piece]
        self._metres = np.full((count, count), np.nan)
        self._passed: dict[tuple[int, int], list[int]] = {}

    @cached_property
    def travel(self) -> Travel:
        return Travel(self.seconds)

    def passed(self, start: int, end: int) -> list[int]:
        """The kerbs on the way, and last the end."""
        if (start, end) not in self._passed:
            kerb = self._kerb.data
            self._passed[start, end] = [kerb[piece] for piece in self._pieces(start, end) if kerb[piece] >= 0]
        return self._passed[start, end]

    def metres(self, kerbs: Ints) -> Floats:
        """From each of them to the next."""
        starts, ends, length_m = kerbs[:-1], kerbs[1:], self._length_m.data
        is_new = np.isnan(self._metres[starts, ends])
        for start, end in set(zip(starts[is_new].tolist(), ends[is_new].tolist(), strict=True)):
            self._metres[start, end] = sum(length_m[piece] for piece in self._pieces(start, end))
        return np.asarray(self._metres[starts, ends])

    def shapes(self, kerbs: Ints, groups: Ints) -> Geometries:
        """A drive through the kerbs, as a line for each group of its legs. `groups` counts up from 0."""
        legs = list(map(cache(self._pieces), kerbs[:-1].tolist(), kerbs[1:].tolist()))  # a route repeats them
        pieces, group = np.fromiter(chain(*legs), np.intp), np.repeat(groups, list(map(len, legs)))
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        at = np.searchsorted(group, groups[starts])
        # A line begins with its first kerb, twice, as it may have no length.
        pieces = np.insert(pieces, np.repeat(at, 2), np.repeat(self._piece[kerbs[starts]], 2))
        group = np.insert(group, np.repeat(at, 2), np.repeat(groups[starts], 2))
        xy, first, stop = self._vertices
        owner, vertex = expand_ranges(first[pieces], stop[pieces])
        lines = shapely.linestrings(xy[vertex], indices=group[owner])
        return np.asarray(shapely.remove_repeated_points(lines))

    def _pieces(self, start: int, end: int) -> list[int]:
        before, piece, first = self._trees[start].data, int(self._piece[end]), int(self._piece[start])
        pieces = []
        while piece != first:
            pieces.append(piece)
            piece = before[piece]
        return pieces[::-1]

    @cached_property
    def _vertices(self) -> tuple[Floats, Ints, Ints]:
        """Points, and the range of those that each piece adds to a line: the road's, or the kerb's own."""
        arrays, directed = self._network.arrays, self._network.segment_road
        segments, rank = np.unique(self._segment, return_inverse=True)
        lines = arrays.join(directed[segments], np.arange(len(segments)))
        xy, owner = shapely.get_coordinates(lines, return_index=True)
        steps_m = np.where(np.diff(owner) == 0, np.hypot(*np.diff(xy, axis=0).T), 1.0)
        along_m = np.cumsum(np.append(0.0, steps_m))
        end_m = along_m[np.searchsorted(owner, rank)] + self._to_m + 1e-4
        first, stop = np.searchsorted(along_m, [end_m - self._length_m, end_m])
        first[self._piece] = len(xy) + np.arange(len(self._piece))
        stop[self._piece] = first[self._piece] + 1
        kerbs = arrays.xy_at(directed[self._segment[self._piece]], self._to_m[self._piece])
        return np.vstack([xy, kerbs]), first, stop


def distinct(passes: Passes) -> tuple[Passes, Ints]:
    """The kerbs that these passes are at, and the row of each."""
    along_m = np.floor(passes.along_m / _SAME_SPOT_M) * _SAME_SPOT_M
    spots, row = np.unique(passes.segment + 1j * along_m, return_inverse=True)
    return Passes(spots.real.astype(np.intp), spots.imag), row
