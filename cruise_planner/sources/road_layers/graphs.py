"""OSMnx and networkx graphs, GraphML files and the edge layers that OSMnx saves."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import RoadSource
from cruise_planner.sources.road_layers import guess_fields, read_lines
from cruise_planner.sources.road_layers.codes import directions
from cruise_planner.sources.road_layers.values import as_code, convert
from cruise_planner.sources.tables.cells import batches
from cruise_planner.sources.tables.files import check_size, missing
from cruise_planner.sources.tables.layers import check_count, damaged, read_layer

_COORDINATE_KEYS = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"))


def is_graph(source: RoadSource) -> bool:
    if source.path is not None:
        return source.path.suffix.lower() == ".graphml"
    return hasattr(type(source.data), "is_multigraph")  # which spares loading networkx


def read_graph(source: RoadSource, progress: Progress, *, survey: bool = False) -> RoadMap:
    """In a directed graph each edge is one direction of travel."""
    graph = source.data if source.path is None else _read_graphml(source, source.path, progress)
    check_count(source, graph.number_of_edges(), limits.MAX_ROADS)
    edges = _edge_table(graph, source, progress)
    as_layer = replace(source, data=edges, title=source.label, crs=source.crs or graph.graph.get("crs"))
    layer = read_layer(as_layer, kind="lines", limit=limits.MAX_ROADS)
    return read_lines(
        layer,
        source,
        progress.part(0.4, 1),
        survey=survey,
        node_fields=("u", "v"),
        directed=graph.is_directed(),
    )


def with_edge_ids(source: RoadSource) -> RoadSource:
    """OSMnx keeps the nodes of an edge in the index of its table."""
    if isinstance(source.data, gpd.GeoDataFrame) and {"u", "v"} <= set(source.data.index.names) - set(
        source.data
    ):
        return replace(source, data=source.data.reset_index())
    return source


def node_fields(layer: gpd.GeoDataFrame) -> tuple[str, str] | None:
    """The fields with the ids of each line's first and last node, if the layer is a graph's edges."""
    if not {"u", "v", "key"} <= set(layer.columns):
        return None
    return ("from", "to") if {"from", "to"} <= set(layer.columns) else ("u", "v")


def _read_graphml(source: RoadSource, path: Path, progress: Progress) -> Any:
    import networkx as nx

    if not path.is_file():
        raise missing(source.label)
    check_size(source.label, path.stat().st_size)
    try:
        return progress.wait_for(lambda: nx.read_graphml(path, force_multigraph=True))
    except (SyntaxError, ValueError, KeyError, OSError, nx.NetworkXError) as error:
        raise damaged(source, error) from error


def _edge_table(graph: Any, source: RoadSource, progress: Progress) -> gpd.GeoDataFrame:
    number = {node: at for at, node in enumerate(graph)}
    xy = np.array([_position(node, data, source) for node, data in graph.nodes(data=True)]).reshape(-1, 2)
    edges = list(graph.edges(data=True))
    tables = []
    for batch in batches(len(edges), progress):
        pairs = [_ends(u, v, data, graph.is_directed()) for u, v, data in edges[batch]]
        ends = np.array([(number[u], number[v]) for u, v in pairs], dtype=np.intp).reshape(-1, 2)
        table = pd.DataFrame([data for _, _, data in edges[batch]], index=range(len(ends)))
        drawn = table.pop("geometry") if "geometry" in table else [None] * len(ends)
        lines = np.array([_line(shape, source) for shape in drawn], dtype=object)
        is_straight = shapely.is_missing(lines)
        lines[is_straight] = shapely.linestrings(xy[ends[is_straight]])
        start = shapely.get_point(lines, 0)
        is_reversed = shapely.distance(start, shapely.points(xy[ends[:, 0]])) > shapely.distance(
            start, shapely.points(xy[ends[:, 1]])
        )
        if graph.is_directed():
            lines[is_reversed] = shapely.reverse(lines[is_reversed])
        else:  # only the drawing says which way a one-way edge runs
            ends[is_reversed] = ends[is_reversed, ::-1]
            is_oriented = ~is_straight | np.array(["from" in data for _, _, data in edges[batch]], dtype=bool)
            _check_oriented(table[~is_oriented], source)
        tables.append(gpd.GeoDataFrame(table.assign(u=ends[:, 0], v=ends[:, 1]), geometry=lines))
    return pd.concat(tables, ignore_index=True)


def _ends(u: Any, v: Any, data: dict[str, Any], directed: bool) -> tuple[Any, Any]:
    """OSMnx records the original direction when it makes a graph undirected."""
    return (v, u) if not directed and str(data.get("from")) == str(v) else (u, v)


def _check_oriented(edges: pd.DataFrame, source: RoadSource) -> None:
    name = guess_fields(edges.columns)["oneway_field"] if source.oneway_field is None else source.oneway_field
    if name not in edges:
        return
    meanings = directions(set(convert(edges[name], as_code)), name, None)
    if not {"forward", "backward"}.isdisjoint(meanings.values()):
        message = tr("{file} is undirected, so its one-way edges have no direction. Use a directed graph.")
        raise InputError(message.format(file=source.label))


def _line(shape: Any, source: RoadSource) -> Any:
    if not isinstance(shape, str):
        return shape if isinstance(shape, shapely.LineString) and not shape.is_empty else None
    try:
        return shapely.from_wkt(shape) if shape else None
    except shapely.errors.GEOSException as error:
        raise damaged(source, error) from error


def _position(node: Any, data: dict[str, Any], source: RoadSource) -> tuple[float, float]:
    pair = next(
        ((data[x], data[y]) for x, y in _COORDINATE_KEYS if x in data and y in data), data.get("pos", node)
    )
    try:
        x, y, *_ = pair.split(",") if isinstance(pair, str) else pair
        return float(x), float(y)
    except (TypeError, ValueError) as error:
        message = tr('Node {node} of {file} has no position. Give every node the attributes "x" and "y".')
        raise InputError(message.format(node=node, file=source.label)) from error
