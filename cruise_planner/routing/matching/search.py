"""The cheapest way along the roads past a line's samples, where breaking a rule has a price.

One shortest path decides it. The graph has three kinds of node for each sample: the bus is *at* the sample
on a segment, it is *past* the sample at the end of a segment, or it is *off* the road. Costs are in metres.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges
from cruise_planner.network.carriageways import pair_carriageways
from cruise_planner.network.graphs import walk_back, weighted_graph
from cruise_planner.network.network import Network
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.samples import Samples
from cruise_planner.sources.directed import is_backward, other_way, road_of

# A metre of line costs (its distance from the road / SLOPPINESS_M) squared.
SLOPPINESS_M = 20.0
# So a lawful road is preferred up to about 25 m away, and the other half of a dual carriageway up to 45 m.
UNLAWFUL_PER_M = 1.5
WRONG_CARRIAGEWAY_PER_M = 5.0
# Less than a drive round the smallest block, so that no detour hides a fault.
FAULT_M = 150.0
OFF_ROAD_PER_M = 9.0

_MOST_STRAY_PER_M = 6.0
# Where a line is traced, a few metres more or less than it shows outweigh any fault.
_TRACED_PER_M = 50.0
_BACKWARD_PER_M = 8.0
_JUMP_PER_M = 15.0  # so that a line leaves the roads where it is still near them
_GAP_FAULT_FACTOR = 8.0  # a gap is no evidence of a fault
_SEAM_SAMPLES = 20


@dataclass
class Run:
    """A stretch on the roads. It ends where the line does, leaves them, or turns round between junctions."""

    roads: list[int]  # directed
    first_sample: int
    start_m: float  # along the first road
    last_sample: int
    end_m: float  # along the last road


def find_runs(
    network: Network, samples: Samples, *, is_loop: bool, can_turn: bool, progress: Progress
) -> list[Run]:
    search = _Search(network, samples, progress)
    starts = ends = np.ones(len(search.sample), dtype=bool)
    if is_loop:
        # A lap must end where it began, so the stretch around the seam first settles where that is.
        size = min(_SEAM_SAMPLES, len(samples) - 1)
        seam = _Search(network, samples[np.arange(-size, size) % (len(samples) - 1)], progress)
        anywhere = np.ones(len(seam.sample), dtype=bool)
        path = seam.path(anywhere, anywhere)
        at = [node for node in path if node < len(seam.sample) and seam.sample[node] == size]
        if at and can_turn:
            starts = ends = road_of(search.directed) == road_of(seam.directed[at[0]])
        elif at:
            starts, ends = search.segment == seam.segment[at[0]], search.directed == seam.directed[at[0]]
    return search.runs(search.path(starts, ends))


def _matches(keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Every pair of (position in `wanted`, position in `keys`) with the same value."""
    order = np.argsort(keys, kind="stable")
    counts = np.bincount(keys, minlength=wanted.max(initial=0) + 1)
    stops = np.cumsum(counts)[wanted]
    owner, position = expand_ranges(stops - counts[wanted], stops)
    return owner, order[position]


class _Search:
    """The arrays have an entry for each pair of a sample and a segment within its reach."""

    def __init__(self, network: Network, samples: Samples, progress: Progress) -> None:
        self.network, self.samples, self.progress = network, samples, progress
        arrays, points = network.arrays, shapely.points(samples.xy)
        reach_m = samples.reach_m[:, None]
        sample, road = arrays.tree.query(shapely.box(*(samples.xy - reach_m).T, *(samples.xy + reach_m).T))
        progress.check()
        distance_m = shapely.distance(arrays.lines[road], points[sample])
        is_near = distance_m <= reach_m[sample, 0]
        sample, road, distance_m = sample[is_near], road[is_near], distance_m[is_near]
        offset_m = shapely.line_locate_point(arrays.lines[road], points[sample])
        near, segment = _matches(road_of(network.segment_road), road)
        order = np.lexsort((segment, sample[near]))
        near, self.segment = near[order], segment[order]
        self.sample, self.distance_m = sample[near], distance_m[near]
        self.directed = network.segment_road[self.segment]
        self.length_m = arrays.length_m[road[near]]
        self.offset_m = np.where(is_backward(self.directed), self.length_m - offset_m[near], offset_m[near])
        self.is_at = self.distance_m <= samples.outlier_m[self.sample]
        self._keys = self.sample * len(network.segment_road) + self.segment
        self._drivable = network.permissions.drivable(arrays)
        self._plain = network.plain_segments
        progress.check()
        self._stray = self._stray_costs()
        self._edges = self._all_edges()

    def path(self, starts: Bools, ends: Bools) -> list[int]:
        """Nodes count through the pairs (at), the pairs again (past) and then the samples (off)."""
        off, last = 2 * len(self.sample), len(self.samples) - 1
        source = off + last + 1
        first = np.flatnonzero(starts & self.is_at & (self.sample == 0))
        entries = (
            np.full(len(first) + 1, source),
            np.append(first, off),
            np.append(self._stray[first], FAULT_M),
        )
        before, after, cost = map(np.concatenate, zip(*self._edges, entries, strict=True))
        self.progress.check()
        graph = weighted_graph(before, after, cost, source + 1)
        costs, previous = dijkstra(graph, indices=source, return_predecessors=True)
        costs[off + last] += FAULT_M
        exits = np.append(np.flatnonzero(ends & self.is_at & (self.sample == last)), off + last)
        return walk_back(previous, exits[costs[exits].argmin()])[1:]

    def runs(self, path: list[int]) -> list[Run]:
        runs: list[Run] = []
        size = len(self.sample)
        for before, node in zip([2 * size, *path], path, strict=False):
            if node >= 2 * size:
                continue
            pair = node % size
            road = int(self.directed[pair])
            sample = int(self.sample[pair])
            offset_m = float(self.offset_m[pair])
            if before >= 2 * size or (before < size and road != runs[-1].roads[-1]):
                runs.append(Run([road], sample, offset_m, sample, offset_m))
            elif before >= size:
                runs[-1].roads.append(road)
            if node < size:
                runs[-1].last_sample, runs[-1].end_m = sample, offset_m
        return runs

    def _all_edges(self) -> list[tuple[Ints, Ints, Floats]]:
        samples, sample, size = self.samples, self.sample, len(self.sample)
        lawful_per_m = np.where(samples.is_traced_step[sample], _TRACED_PER_M, 1.0)
        unlawful_per_m = self._unlawful_per_m()
        step_m, in_gap = samples.step_m[sample], samples.before_gap[sample]
        fault_m = FAULT_M * np.where(in_gap, _GAP_FAULT_FACTOR, 1)

        def drive(start: Ints, on: Ints, metres: Floats) -> Floats:
            """Driving further than the line goes is a detour, unless the line has a gap there."""
            detour_m = np.maximum(metres - step_m[start] - 10, 0) * ~in_gap[start]
            per_m = lawful_per_m[start] + unlawful_per_m[on] * np.where(in_gap[start], 3, 1)
            per_m = np.where(metres < 0, -_BACKWARD_PER_M * lawful_per_m[start], per_m)
            return np.asarray(metres * per_m + 2 * detour_m)

        at = np.flatnonzero(self.is_at)
        edges = [(at, size + at, drive(at, at, self.length_m[at] - self.offset_m[at]))]
        start, end = self._onto(at, self.segment[at], samples_on=1)
        edges.append(
            (start, end, drive(start, end, self.offset_m[end] - self.offset_m[start]) + self._stray[end])
        )
        start, end = self._onto(at, self._plain[other_way(self.directed[at])], samples_on=0)
        usable = self.is_at[end]
        # A little dearer than turning round at a junction, which is the likelier reading.
        edges.append((start[usable], end[usable], fault_m[start[usable]] + 1))

        move_from, move_onto, is_fault = self._moves()
        pair, move = _matches(move_from, self.segment)
        self.progress.check()
        penalty = is_fault[move] * fault_m[pair]
        row, end = self._onto(np.arange(len(pair)), move_onto[move], samples_on=1, pairs=pair)
        cost = penalty[row] + drive(pair[row], end, self.offset_m[end]) + self._stray[end]
        edges.append((size + pair[row], end, cost))
        row, end = self._onto(np.arange(len(pair)), move_onto[move], samples_on=0, pairs=pair)
        unseen_m = self.length_m[end] * ~(in_gap | samples.is_traced[sample])[end]
        edges.append(
            (size + pair[row], size + end, penalty[row] + drive(end, end, self.length_m[end]) + unseen_m)
        )
        return edges + self._off_road_edges(at)

    def _off_road_edges(self, at: Ints) -> list[tuple[Ints, Ints, Floats]]:
        off, last = 2 * len(self.sample), len(self.samples) - 1
        step_cost = (OFF_ROAD_PER_M + _TRACED_PER_M * self.samples.is_traced_step) * self.samples.step_m
        # Across a gap, only where no road leads there at any reasonable length.
        step_cost += self.samples.before_gap * 3 * _GAP_FAULT_FACTOR * FAULT_M
        jump = FAULT_M + _JUMP_PER_M * self.distance_m
        leaves, returns = at[self.sample[at] < last], at[self.sample[at] > 0]
        steps = np.arange(last)
        return [
            (off + steps, off + steps + 1, step_cost[:-1]),
            (leaves, off + self.sample[leaves] + 1, jump[leaves] + step_cost[self.sample[leaves]]),
            (off + self.sample[returns], returns, jump[returns] + self._stray[returns]),
        ]

    def _onto(
        self, rows: Ints, segments: Ints, *, samples_on: int, pairs: Ints | None = None
    ) -> tuple[Ints, Ints]:
        """The rows whose segment pairs with the same or the next sample, and that pair."""
        wanted = (self.sample[rows if pairs is None else pairs] + samples_on) * len(self.network.segment_road)
        found = np.minimum(np.searchsorted(self._keys, wanted + segments), len(self._keys) - 1)
        exists = (self._keys[found] == wanted + segments) & (self.is_at[found] | (samples_on == 0))
        return rows[exists], found[exists]

    def _stray_costs(self) -> Floats:
        samples, sample, distance_m = self.samples, self.sample, self.distance_m
        sloppiness_m = SLOPPINESS_M + np.minimum(0.1 * samples.from_vertex_m[sample], SLOPPINESS_M / 2)
        per_m = np.minimum((distance_m / sloppiness_m) ** 2, _MOST_STRAY_PER_M)
        per_m[distance_m > samples.radius_m[sample]] = OFF_ROAD_PER_M + 1
        traced = 3 * _TRACED_PER_M * distance_m  # more than cutting the corner by that much saves
        return np.asarray(np.where(samples.is_traced[sample], traced, per_m * samples.span_m[sample]))

    def _unlawful_per_m(self) -> Floats:
        """What a metre on each pair's segment costs on top, if the bus may not drive it."""
        arrays, roads = self.network.arrays, np.unique(road_of(self.directed[self.is_at]))
        is_carriageway = arrays.column("roundabout").astype(bool)
        if len(roads := roads[self.network.permissions.open_roads[roads]]):
            carriageways = pair_carriageways(arrays, roads)
            is_carriageway[carriageways.first] = is_carriageway[carriageways.second] = True
        unlawful = np.where(is_carriageway[road_of(self.directed)], WRONG_CARRIAGEWAY_PER_M, UNLAWFUL_PER_M)
        return np.asarray(unlawful * ~self._drivable[self.directed])

    def _moves(self) -> tuple[Ints, Ints, Bools]:
        """From each segment onto each road at its end, lawful or not, and whether that begins a fault."""
        network, arrays = self.network, self.network.arrays
        segments, roads = np.unique(self.segment), np.unique(self.directed)
        lawful = network.turns[np.isin(network.turns.before, segments)]
        row, onto = _matches(arrays.tail[roads], arrays.head[network.segment_road[segments]])
        before, after = segments[row], roads[onto]
        taken = lawful.before * len(arrays.tail) + network.segment_road[lawful.after]
        is_unlawful = ~np.isin(before * len(arrays.tail) + after, taken, assume_unique=True)
        before, after = before[is_unlawful], after[is_unlawful]
        came_by = network.segment_road[before]
        return (
            np.concatenate([lawful.before, before]),
            np.concatenate([lawful.after, self._plain[after]]),
            np.concatenate(
                [np.zeros(len(lawful), dtype=bool), self._drivable[came_by] | (after == other_way(came_by))]
            ),
        )
