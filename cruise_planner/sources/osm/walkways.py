"""The ways on which a person may walk."""

import numpy as np

from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import Walkways
from cruise_planner.sources.osm.elements import Elements, Shapes


def build_walkways(elements: Elements, shapes: Shapes, frame: Frame) -> Walkways:
    owner, nodes = shapes.nodes(np.unique(np.asarray(elements.walkable_ways)))
    ids, node = np.unique(nodes, return_inverse=True)
    xy = frame.project_xy(shapes.lonlat(ids), LONLAT)
    located = np.isfinite(xy[node, 0])
    is_piece = (np.diff(owner) == 0) & (np.diff(node) != 0) & located[:-1] & located[1:]
    return Walkways(xy, np.column_stack([node[:-1][is_piece], node[1:][is_piece]]))
