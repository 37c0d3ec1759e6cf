"""Beam search over partial routes, bucketed by the budget that they have used."""

from heapq import nlargest
from operator import itemgetter
from typing import Any

from cruise_planner.network.course import Walk
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.homeward import Homeward
from cruise_planner.routing.tables import Tables

BUCKETS = 150

# rank, gain so far, budget used, segment, stage, place bits, shape bits, the label before
_Label = tuple[float, float, float, int, int, int, int, Any]


def beam_search(
    tables: Tables, home: Homeward, width: int, price: float, progress: Progress = UNWATCHED
) -> list[Walk]:
    """Finished walks, the best first. `price` is what a unit of budget is thought to be worth."""
    remaining = [memoryview(stage) for stage in home.remaining]
    has_vias, sink, limit, bit_value = bool(home.via_order), home.gate.sink, tables.limit, tables.bit_value
    turns, place_bits, shape = tables.turns, tables.place_bits, _ShapeBits(tables)
    source = home.gate.source
    buckets: dict[int, dict[tuple[int, int], _Label]] = {
        0: {(source, 0): (0.0, 0.0, 0.0, source, 0, 0, shape[source][0], None)}
    }
    finished: list[_Label] = []
    while buckets:
        index = min(buckets)
        progress.advance(index / BUCKETS)
        for label in nlargest(width, buckets.pop(index).values(), key=itemgetter(0)):
            _, gain, spent, segment, stage, places, driven, _ = label
            for after, (use, turn_gain) in turns[segment].items():
                new_spent = spent + use
                if new_spent + remaining[stage][after] > limit:
                    continue
                mask, whole, items = shape[after]
                again = driven & mask
                fresh = sum(value for bit, value in items if not again & bit) if again else whole
                new_gain, new_places = gain + turn_gain + fresh, places | place_bits[after]
                value = new_gain + bit_value * new_places.bit_count()
                if after == sink:
                    finished.append((value, new_gain, new_spent, after, stage, 0, 0, label))
                elif index < 3 * BUCKETS:  # a ring of very short segments must not hold the beam for ever
                    key = after, home.stage_after(stage, after) if has_vias else 0
                    bucket = buckets.setdefault(max(index + 1, int(new_spent / limit * BUCKETS)), {})
                    rank = value - price * new_spent
                    if key not in bucket or rank > bucket[key][0]:
                        bucket[key] = rank, new_gain, new_spent, *key, new_places, driven | mask, label
    return [_walk_to(label) for label in nlargest(width, finished, key=itemgetter(0))]


class _ShapeBits(dict[int, tuple[int, float, list[tuple[int, float]]]]):
    """Each segment's shape items as bits, numbered as they are met so that the integers stay short."""

    def __init__(self, tables: Tables) -> None:
        super().__init__()
        self._tables = tables
        self._position: dict[int, int] = {}

    def __missing__(self, segment: int) -> tuple[int, float, list[tuple[int, float]]]:
        tables, position = self._tables, self._position
        items = [
            (1 << position.setdefault(i, len(position)), tables.shape_value[i])
            for i in tables.shape_items[segment]
        ]
        self[segment] = sum(bit for bit, _ in items), tables.shape_gain[segment], items
        return self[segment]


def _walk_to(label: _Label | None) -> Walk:
    walk = []
    while label is not None:
        walk.append(label[3])
        label = label[-1]
    return walk[::-1]
