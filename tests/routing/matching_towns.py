"""Small networks for matching, in plain metres."""

from itertools import pairwise

import numpy as np
import shapely

from cruise_planner.network.network import build_network
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.model import ROAD_DEFAULTS, Restriction, RoadMap, node_table, road_table

FRAME = Frame.centred_on(6.1, 50.8)
ONE_WAY = {"backward": False}


class Town:
    """Roads are known by their ends. `town[a, b]` holds the columns of the road from a to b."""

    def __init__(self):
        self.roads, self.shapes, self.bans, self.nodes = {}, {}, [], {}

    def __getitem__(self, ends):
        return self.roads[ends]

    def street(self, *corners, **columns):
        self.roads |= {ends: dict(columns) for ends in pairwise(corners)}
        return self

    def ban(self, *corners):
        self.bans.append(corners)
        return self

    def road_map(self):
        number = {
            corner: at for at, corner in enumerate(sorted({end for ends in self.roads for end in ends}))
        }
        directed = {
            ends[::way]: 2 * row + (way < 0) for row, ends in enumerate(self.roads) for way in (1, -1)
        }
        lines = np.array([shapely.LineString([a, *self.shapes.get((a, b), ()), b]) for a, b in self.roads])
        columns = {
            key: [road.get(key, value) for road in self.roads.values()]
            for key, value in ROAD_DEFAULTS.items()
        }
        roads = road_table(
            lines, *([number[ends[side]] for ends in self.roads] for side in (0, 1)), **columns
        )
        paths = [[directed[ends] for ends in pairwise(corners)] for corners in self.bans]
        marks = {
            key: [node[key] for node in self.nodes.values()] for key in next(iter(self.nodes.values()), ())
        }
        nodes = node_table([number[corner] for corner in self.nodes], **marks)
        bans = tuple(Restriction(tuple(path[:-1]), frozenset(path[-1:])) for path in paths)
        return RoadMap(FRAME, roads, nodes, bans)

    def network(self):
        return build_network(self.road_map(), drive_on="right")


def grid(size=4, block_m=200):
    """Two-way streets, drawn east and north."""
    town, steps = Town(), range(0, size * block_m, block_m)
    for at in steps:
        town.street(*((x, at) for x in steps), name=f"y{at}").street(*((at, y) for y in steps), name=f"x{at}")
    return town


def dual_carriageway():
    """Eastbound at y = 0 and westbound at y = 30, with a cross street every 300 m."""
    town, steps = Town(), range(0, 1500, 300)
    town.street(*((x, 0) for x in steps), name="Avenue", **ONE_WAY)
    town.street(*((x, 30) for x in reversed(steps)), name="Avenue", **ONE_WAY)
    for x in steps:
        town.street((x, -200), (x, 0), (x, 30), (x, 230))
    return town.street(*((x, 230) for x in steps))
