"""Gives directed roads the memory that manoeuvres need.

A segment is a directed road together with as much of the way there as still matters. Most need none and
keep the directed road's number; the rest are copies. Any walk over the result is legal.
"""

import numpy as np

from cruise_planner.arrays import Ints, group_starts
from cruise_planner.network.manoeuvres import Manoeuvres, RoadSequence
from cruise_planner.network.turns import Turns


def make_segments(turns: Turns, manoeuvres: Manoeuvres, directed_count: int) -> tuple[Ints, Turns]:
    """The directed road of each segment, and the turns between segments."""
    sequences = [*manoeuvres.banned, *manoeuvres.renamed]
    memories = sorted(_beginnings(sequences))
    copy_of = {memory: directed_count + index for index, memory in enumerate(memories)}
    openers = sorted({sequence[0] for sequence in sequences})
    onward = turns[np.isin(turns.before, [*openers, *(memory[-1] for memory in memories)])]
    starts = group_starts(onward.before, directed_count).tolist()
    choices = list(zip(onward.after.tolist(), onward.kind.tolist(), onward.angle_deg.tolist(), strict=True))

    rows = []
    affected: list[tuple[RoadSequence, int]] = [*(((road,), road) for road in openers), *copy_of.items()]
    remembered = {memory for memory, _ in affected}
    for memory, segment in affected:
        tails = [tail for skip in range(len(memory)) if (tail := memory[skip:]) in remembered]
        for road, *plain_label in choices[starts[memory[-1]] : starts[memory[-1] + 1]]:
            endings = [(*tail, road) for tail in tails]
            if manoeuvres.banned.isdisjoint(endings):
                after = next(filter(None, map(copy_of.get, endings)), road)
                label = next(filter(None, map(manoeuvres.renamed.get, endings)), plain_label)
                rows.append((segment, after, *label))

    table = np.array(rows).reshape(-1, 4)
    before, after, kind = table[:, :3].T.astype(np.intp)
    segment_road = np.append(
        np.arange(directed_count), np.array([memory[-1] for memory in memories], np.intp)
    )
    unaffected = turns[~np.isin(turns.before, openers)]
    return segment_road, Turns.merged(unaffected, Turns(before, after, kind, table[:, 3]))


def _beginnings(sequences: list[RoadSequence]) -> set[RoadSequence]:
    """Of two roads or more, short of the whole."""
    found: set[RoadSequence] = set()
    for sequence in sequences:
        while len(sequence := sequence[:-1]) > 1 and sequence not in found:
            found.add(sequence)
    return found
