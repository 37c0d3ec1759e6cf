"""The score, restated on a search graph in the form that searches can update quickly.

A walk scores what its turns gain, plus the value of each item that it covers, once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from cruise_planner.arrays import Floats, Ints, expand_ranges
from cruise_planner.design.score import Rewards
from cruise_planner.network.turns import TurnKind, Turns
from cruise_planner.routing.search_graph import SearchGraph
from cruise_planner.sources.directed import other_way, road_of

_TURNS_PER_BATCH = 5000


@dataclass(frozen=True, eq=False)
class Cover:
    items: csr_array  # segments by items
    value: Floats

    @classmethod
    def merged(cls, items: csr_array, value: Floats) -> "Cover":
        """Drops items that cannot matter, and makes one of those that the same segments cover."""
        fingerprint = np.random.default_rng(0).integers(1, 2**62, items.shape[0], dtype=np.uint64) @ items
        useful = np.flatnonzero((fingerprint != 0) & (value != 0))
        _, first, group = np.unique(fingerprint[useful], return_index=True, return_inverse=True)
        order = np.argsort(first)
        merged_value = np.bincount(group, value[useful], len(first))[order]
        return cls(items[:, useful[first[order]]], merged_value.astype(float))

    @cached_property
    def per_segment(self) -> Floats:
        return np.asarray(self.items @ self.value)

    def won_by(self, walk: Sequence[int]) -> float:
        starts, segments = self.items.indptr, np.asarray(walk)
        is_won = np.zeros(len(self.value), dtype=bool)
        is_won[self.items.indices[expand_ranges(starts[segments], starts[segments + 1])[1]]] = True
        return float(self.value[is_won].sum())

    def entered(self, turns: Turns) -> csr_array:
        """Turns by items: those that the segment after covers and the segment before does not."""
        batches = [
            turns[rows] for rows in np.array_split(np.arange(len(turns)), len(turns) // _TURNS_PER_BATCH + 1)
        ]
        return vstack([self.items[batch.after] > self.items[batch.before] for batch in batches], format="csr")


@dataclass(frozen=True, eq=False)
class Objective:
    search_graph: SearchGraph
    rewards: Rewards

    @cached_property
    def scale_m(self) -> float:
        return self.search_graph.budget.length_m

    @cached_property
    def segment_roads(self) -> csr_array:
        graph, parts = self.search_graph, self.search_graph.parts
        return _incidence(parts.before, road_of(parts.after), (graph.size, len(graph.network.arrays.lines)))

    @property
    def segment_bands(self) -> csr_array:
        return self.segment_roads @ self.rewards.bands

    @cached_property
    def places(self) -> Cover:
        return Cover.merged(self.segment_bands, self.rewards.band_score)

    @cached_property
    def road_reward_m(self) -> Floats:
        """What each segment earns on a first pass."""
        directed, rewards = self.search_graph.parts.after, self.rewards
        by_class_m = (
            rewards.class_reward[road_of(directed)]
            * self.search_graph.network.arrays.length_m[road_of(directed)]
        )
        return self.search_graph.total(by_class_m + rewards.direction_reward_m[directed])

    @cached_property
    def turn_reward_m(self) -> Floats:
        """Of each turn, with the junctions passed along the segment after it."""
        graph, by_kind = self.search_graph, self.rewards.turn_reward_m
        return np.asarray(
            by_kind[graph.turns.kind] + graph.total(by_kind[graph.parts.kind])[graph.turns.after]
        )

    @cached_property
    def turn_gain(self) -> Floats:
        """Every metre is charged as a repeat here; `shape` pays the charge back on the first pass."""
        graph, turns, penalties = self.search_graph, self.search_graph.turns, self.rewards.scheme.shape
        no_roads = np.full(2 * len(graph.depot_exits), -1)
        first_road, last_road = np.append(graph.first_road, no_roads), np.append(graph.last_road, no_roads)
        # The last turn of a lap leads onto its first road.
        first_road[graph.sinks] = first_road[turns.after[graph.turn_starts[graph.sources]]]
        reverses = (turns.kind == TurnKind.U_TURN) & (
            first_road[turns.after] == other_way(last_road[turns.before])
        )
        leaves = turns.before >= graph.road_count
        loops = reverses + leaves * (0.0 if graph.constraints.is_loop else 1.0)
        charge_m = (
            penalties.repeat_penalty * graph.length_m[turns.after] + penalties.extra_loop_penalty_m * loops
        )
        return np.asarray((self.turn_reward_m - charge_m) / self.scale_m)

    @cached_property
    def shape(self) -> Cover:
        """First-pass rewards. Loops are counted as roads less nodes, so roads pay and nodes refund."""
        graph, rewards, arrays = self.search_graph, self.rewards, self.search_graph.network.arrays
        carriageways, loop_m = rewards.place_index.carriageways, rewards.scheme.shape.extra_loop_penalty_m
        per_metre = rewards.class_reward + rewards.scheme.shape.repeat_penalty
        pair = np.tile(np.arange(len(carriageways.first)), 2)
        paired_roads = np.concatenate([carriageways.first, carriageways.second])
        own_m = arrays.length_m - np.bincount(paired_roads, carriageways.overlap_m[pair], len(arrays.lines))
        sources = graph.sources
        visitors = np.concatenate([graph.parts.before, sources])
        nodes = np.concatenate(
            [arrays.head[graph.parts.after], np.full(len(sources), graph.constraints.start)]
        )
        blocks = [
            (self.segment_roads, per_metre * own_m - loop_m),
            (
                self.segment_roads
                @ _incidence(paired_roads, pair, (len(arrays.lines), len(carriageways.first))),
                per_metre[carriageways.first] * carriageways.overlap_m,
            ),
            (
                _incidence(visitors, nodes, (graph.size, len(arrays.node_ids))),
                np.full(len(arrays.node_ids), loop_m),
            ),
            (
                _incidence(graph.parts.before, graph.parts.after, (graph.size, len(arrays.tail))),
                rewards.direction_reward_m,
            ),
        ]
        items = hstack([items for items, _ in blocks], format="csr")
        return Cover.merged(items, np.concatenate([value_m for _, value_m in blocks]) / self.scale_m)

    @cached_property
    def shape_and_vias(self) -> csr_array:
        """The items of `shape`, and then one for each via point."""
        graph = self.search_graph
        via = np.repeat(np.arange(len(graph.via_segments)), [len(some) for some in graph.via_segments])
        segments = np.concatenate([via[:0], *graph.via_segments])
        vias = _incidence(segments, via, (graph.size, len(graph.via_segments)))
        return hstack([self.shape.items, vias], format="csr")

    @cached_property
    def places_entered(self) -> csr_array:
        return self.places.entered(self.search_graph.turns)

    def score(self, walk: Sequence[int]) -> float:
        """The same as `score_route` gives, but far quicker."""
        gain = self.turn_gain[self.search_graph.turn_rows(walk)].sum()
        return float(gain + self.places.won_by(walk) + self.shape.won_by(walk))


def _incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    return csr_array(
        (np.ones(len(rows), dtype=bool), (rows.astype(np.int32), columns.astype(np.int32))), shape
    )
