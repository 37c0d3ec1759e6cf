"""Small road layers, drawn in metres from a corner in Beijing."""

import geopandas as gpd
import networkx as nx
import numpy as np
import shapely

from cruise_planner.sources.options import RoadSource
from cruise_planner.sources.roads import read_roads

CRS = 32650
CORNER = np.array([450_000.0, 4_420_000.0])


def line(points):
    return shapely.LineString(np.array(points) + CORNER)


def layer(lines, /, **fields):
    shapes = [line(shape) if isinstance(shape, list) else shape for shape in lines]
    return gpd.GeoDataFrame(fields, geometry=shapes, crs=CRS)


def streets(**fields):
    """Separate streets, as many as each field has values."""
    count = len(next(iter(fields.values())))
    return layer([[(0, 50 * row), (100, 50 * row)] for row in range(count)], **fields)


def grid(size, step=100):
    """One line for each side of each block."""
    across = [
        [(x * step, y * step), ((x + 1) * step, y * step)] for y in range(size) for x in range(size - 1)
    ]
    return across + [[point[::-1] for point in side] for side in across]


def read(data, **settings):
    return read_roads(RoadSource(data, **settings))


def meetings(road_map):
    """The pairs of the layer's rows between which a bus can pass."""
    roads = road_map.roads
    rows_at = {}
    for row, *nodes in zip(roads.source_id, roads.from_node, roads.to_node, strict=True):
        for node in nodes:
            rows_at.setdefault(node, set()).add(row)
    return {(a, b) for rows in rows_at.values() for a in rows for b in rows if a < b}


def directions(road_map):
    signs = {(True, True): "=", (True, False): ">", (False, True): "<", (False, False): "x"}
    return "".join(signs[pair] for pair in zip(road_map.roads.forward, road_map.roads.backward, strict=True))


def drivable(road_map):
    graph = nx.MultiDiGraph()
    roads = road_map.roads[road_map.roads.access == 0]
    graph.add_edges_from(roads.loc[roads.forward, ["from_node", "to_node"]].to_numpy().tolist())
    graph.add_edges_from(roads.loc[roads.backward, ["to_node", "from_node"]].to_numpy().tolist())
    return graph


def ends_agree(road_map):
    """Whether roads that share a node end on exactly the same coordinates."""
    roads = road_map.roads
    ends = {(node, shape.coords[0]) for node, shape in zip(roads.from_node, roads.geometry, strict=True)}
    ends |= {(node, shape.coords[-1]) for node, shape in zip(roads.to_node, roads.geometry, strict=True)}
    return len(ends) == len(dict(ends))


def said(road_map):
    return "\n".join(road_map.notes)
