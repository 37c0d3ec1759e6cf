"""What each leg earns and covers, in the form that annealing prices."""

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.arrays import Ints
from cruise_planner.design.bits import WORD, Bits, Words
from cruise_planner.design.legs import Legs
from cruise_planner.design.objective import Cover

# As shares of a good route's worth.
_SHAPE_GRAIN = 0.01
_VIA_VALUE = 10.0  # so much that no route gives one up
_MOST_BITS_OF_A_VIA = 16_384


class LegValues:
    """A route is worth the `gain` of its legs, plus the value of the OR of their bits."""

    def __init__(self, legs: Legs, place_words: int, worth: float) -> None:
        self.legs, objective = legs, legs.objective
        graph, starts, segments = objective.search_graph, legs.hop_starts, legs.hop_segments

        is_used = np.bincount(segments, minlength=graph.size) > 0
        near = objective.places.items[is_used.nonzero()[0]]
        value = objective.places.value * (np.bincount(near.indices, minlength=near.shape[1]) > 0)
        self.places = Bits.of(value, np.abs(value).sum() / (WORD * place_words) + 1e-12)
        on_hops = _along(self.places.rows(near), (is_used.cumsum() - 1)[segments], starts)
        self.place_bits = legs.joined(np.bitwise_or, on_hops)

        drives = csr_array(
            (np.ones(len(segments), dtype=bool), segments, starts), (len(starts) - 1, graph.size)
        )
        via_values = np.full(len(graph.via_segments), _VIA_VALUE * (worth + 1))
        shape = Cover.merged(drives @ objective.shape_and_vias, np.append(objective.shape.value, via_values))
        least_grain = via_values.max(initial=0) / _MOST_BITS_OF_A_VIA  # for a town with nothing to earn
        self.shape = Bits.of(shape.value, max(_SHAPE_GRAIN * worth + 1e-6, least_grain))
        on_hops = self.shape.rows(shape.items)
        self.shape_bits = legs.joined(np.bitwise_or, on_hops)
        self.shape_gain = legs.joined(np.add, self.shape.value(on_hops).astype(float))

        # The gain makes up for the rounding of the shape bits, which so touches only what is driven twice.
        exact = legs.joined(np.add, legs.hop_totals(objective.turn_gain) + shape.per_segment)
        self.gain = exact - self.shape_gain
        self.hope = exact + self.places.value(self.place_bits)  # the most that a leg adds to any route


def _along(rows: Words, steps: Ints, starts: Ints) -> Words:
    """For each hop, the OR of the rows of its steps. Longest first, the hops still under way are a prefix."""
    lengths = np.diff(starts)
    order = np.argsort(-lengths, kind="stable")
    firsts, joined = starts[order], np.zeros((len(order), rows.shape[1]), dtype=rows.dtype)
    for step, count in enumerate(np.searchsorted(-lengths[order], -np.arange(lengths.max())).tolist()):
        joined[:count] |= rows.take(steps.take(firsts[:count] + step), 0)
    return joined.take(np.argsort(order), 0)
