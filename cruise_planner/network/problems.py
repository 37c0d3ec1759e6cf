"""Faults that show only once the roads are joined up."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cruise_planner.arrays import Bools, Ints
from cruise_planner.language import tr
from cruise_planner.network.network import Network
from cruise_planner.network.road_arrays import RoadArrays
from cruise_planner.sources.model import Problem, ProblemKind
from cruise_planner.units import shown_units


def find_problems(network: Network) -> list[Problem]:
    arrays, permissions = network.arrays, network.permissions
    drivable = permissions.drivable(arrays)
    is_open = drivable.reshape(-1, 2).any(axis=1)
    closed_line = arrays.column("on_bus_line") & ~is_open
    closed_detail = tr(
        "A bus line uses this road, but the data closes it to this vehicle. Open it if buses do fit."
    )
    return [
        *_islands(arrays, drivable, is_open),
        *_traps(arrays, drivable, is_open),
        *_one_per_group(
            arrays, closed_line, arrays.column("source_id"), ProblemKind.CLOSED_BUS_ROAD, closed_detail
        ),
    ]


def _components(arrays: RoadArrays, directed: Bools, connection: str) -> Ints:
    size = len(arrays.node_ids)
    graph = coo_array((np.ones(directed.sum()), (arrays.tail[directed], arrays.head[directed])), (size, size))
    return np.asarray(connected_components(graph.tocsr(), connection=connection)[1])


def _largest(arrays: RoadArrays, roads: Bools, group: Ints) -> int:
    return int(np.bincount(group[roads], arrays.length_m[roads], minlength=1).argmax())


def _islands(arrays: RoadArrays, drivable: Bools, is_open: Bools) -> Iterator[Problem]:
    part = _components(arrays, drivable, "weak")[arrays.tail[::2]]
    detail = tr("{length} of road with no link to the main network.")
    return _one_per_group(
        arrays, is_open & (part != _largest(arrays, is_open, part)), part, ProblemKind.ISLAND, detail
    )


def _traps(arrays: RoadArrays, drivable: Bools, is_open: Bools) -> Iterator[Problem]:
    """One-way roads with no way back from their end to their start."""
    strong = _components(arrays, drivable, "strong")
    trapped = is_open & (strong[arrays.tail[::2]] != strong[arrays.head[::2]])
    run = _components(arrays, np.repeat(trapped, 2), "weak")[arrays.tail[::2]]
    detail = tr("{length} of one-way road with no way in or no way out.")
    return _one_per_group(arrays, trapped, run, ProblemKind.ONE_WAY_TRAP, detail)


def _one_per_group(
    arrays: RoadArrays, chosen: Bools, group: Ints, kind: ProblemKind, detail: str
) -> Iterator[Problem]:
    """Marks each group's longest road."""
    roads = np.flatnonzero(chosen)
    roads = roads[np.argsort(-arrays.length_m[roads], kind="stable")]
    _, first, member = np.unique(group[roads], return_index=True, return_inverse=True)
    for road, length_m in zip(roads[first], np.bincount(member, arrays.length_m[roads]), strict=True):
        text, name = detail.format(length=shown_units().short(length_m)), arrays.column("name")[road]
        yield Problem(
            kind, arrays.lines[road].interpolate(0.5, normalized=True), f"{name}: {text}" if name else text
        )
