"""Turns from one directed road onto the next: their angles and kinds."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints, expand_ranges, group_starts
from cruise_planner.network.permissions import Permissions
from cruise_planner.network.request import Side
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.network.roundabouts import Roundabouts
from cruise_planner.sources.directed import other_way, road_of

HEADING_REACH_M = 15.0
STRAIGHT_DEG = 45.0
U_TURN_DEG = 150.0
# Away from a junction a bus follows the road, unless the road folds back on itself.
SHARPEST_BEND_DEG = 160.0


class TurnKind(IntEnum):
    NONE = 0  # a bend, or the way into and round a roundabout
    STRAIGHT = 1
    NEAR_SIDE = 2
    FAR_SIDE = 3
    U_TURN = 4
    MEDIAN_U_TURN = 5  # the second of two far-side turns, which makes one U-turn of both


@dataclass(frozen=True, eq=False)
class Turns:
    before: Ints
    after: Ints
    kind: Ints
    angle_deg: Floats  # positive to the left

    def __len__(self) -> int:
        return len(self.before)

    def __getitem__(self, rows: Ints | Bools) -> "Turns":
        return Turns(self.before[rows], self.after[rows], self.kind[rows], self.angle_deg[rows])

    @classmethod
    def plain(cls, before: Ints, after: Ints) -> "Turns":
        return cls(before, after, np.full(len(before), TurnKind.NONE), np.zeros(len(before)))

    @classmethod
    def merged(cls, *parts: "Turns") -> "Turns":
        """All the parts, in order of `before`."""
        order = np.argsort(np.concatenate([part.before for part in parts]), kind="stable")
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(column)[order] for column in columns))


class Junctions:
    """How the open roads meet."""

    def __init__(self, arrays: RoadArrays, open_roads: Bools, roundabouts: Roundabouts, side: Side) -> None:
        self.arrays, self.roundabouts, self.side = arrays, roundabouts, side
        leaving = np.flatnonzero(np.repeat(open_roads, 2))
        self.degree = np.bincount(arrays.tail[leaving], minlength=len(arrays.node_ids))
        # Of the two roads leaving a node, the one that does not lead back.
        sums = np.bincount(arrays.tail[leaving], leaving, len(arrays.node_ids)).astype(np.intp)
        onward = sums[arrays.head] - (other_way(np.arange(len(arrays.head))))
        self._onward = np.where(np.repeat(open_roads, 2) & (self.degree[arrays.head] == 2), onward, -1)

    def xy_ahead(self, directed: Ints, distance_m: float) -> Floats:
        """That far on from the start of each directed road, past mere cuts but not past a junction."""
        directed, left_m = directed.copy(), np.full(len(directed), distance_m)
        moving = np.arange(len(directed))
        for _ in range(50):  # bounded, for a ring of roads with no length
            length_m = self.arrays.length_m[road_of(directed[moving])]
            goes_on = (left_m[moving] > length_m) & (self._onward[directed[moving]] >= 0)
            if not len(moving := moving[goes_on]):
                break
            left_m[moving] -= length_m[goes_on]
            directed[moving] = self._onward[directed[moving]]
        return self.arrays.xy_at(directed, left_m)

    def turns(self, before: Ints, after: Ints) -> Turns:
        """The turns between these directed roads, legal or not."""
        ways_out = np.concatenate([other_way(before), after])
        is_used = np.bincount(ways_out) > 0
        roads, index = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[ways_out]
        outward = self.xy_ahead(roads, HEADING_REACH_M) - self.arrays.xy_at(roads, 0.0)
        angle_deg = angle_between(-outward[index[: len(before)]], outward[index[len(before) :]])
        reverses = after == other_way(before)
        angle_deg[reverses] = 180.0
        on_ring = self.roundabouts.ring_of >= 0
        is_bend = (self.degree[self.arrays.head[before]] == 2) & ~reverses
        no_turn = is_bend | on_ring[road_of(before)] | on_ring[road_of(after)]
        return Turns(before, after, np.where(no_turn, TurnKind.NONE, self.kind_of(angle_deg)), angle_deg)

    def kind_of(self, angle_deg: Floats) -> Ints:
        size = np.abs(angle_deg)
        is_near = (angle_deg > 0) == (self.side == "left")
        conditions = [size <= STRAIGHT_DEG, size >= U_TURN_DEG, is_near]
        return np.select(
            conditions, [TurnKind.STRAIGHT, TurnKind.U_TURN, TurnKind.NEAR_SIDE], TurnKind.FAR_SIDE
        )


def possible_turns(junctions: Junctions, permissions: Permissions, sharpest_deg: float) -> Turns:
    """Every turn that the vehicle can make, before any restriction, in order of `before`."""
    arrays = junctions.arrays
    drivable = np.flatnonzero(permissions.drivable(arrays))
    leaving = drivable[np.argsort(arrays.tail[drivable], kind="stable")]
    starts = group_starts(arrays.tail[leaving], len(arrays.node_ids))
    arriving = drivable[permissions.open_nodes[arrays.head[drivable]]]
    owner, position = expand_ranges(starts[arrays.head[arriving]], starts[arrays.head[arriving] + 1])
    turns = junctions.turns(arriving[owner], leaving[position])

    node = arrays.head[turns.before]
    limit_deg = np.where(turns.kind == TurnKind.NONE, max(sharpest_deg, SHARPEST_BEND_DEG), sharpest_deg)
    # Exactly 180 degrees is a reversal, even onto another line drawn over the same street.
    can_steer = np.abs(turns.angle_deg) <= np.minimum(limit_deg, 179.0)
    return turns[can_steer | permissions.turning_places[node]]


def angle_between(heading: Floats, new_heading: Floats) -> Floats:
    cross = heading[:, 0] * new_heading[:, 1] - heading[:, 1] * new_heading[:, 0]
    # Adding zero turns -0.0, from a road with no length, into 0.0, which arctan2 reads as straight on.
    return np.asarray(np.degrees(np.arctan2(cross, (heading * new_heading).sum(axis=1) + 0.0)))


def turn_name(kind: int, side: Side) -> str:
    near, far = ("right", "left") if side == "right" else ("left", "right")
    return ("none", "straight", near, far, "u_turn", "u_turn")[kind]
