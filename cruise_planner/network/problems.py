"""Faults that show only once the roads are joined up."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cruise_planner.arrays import Bools, Ints
from cruise_planner.language import tr
from cruise_planner.network.layout import Layout
from cruise_planner.network.network import Network
from cruise_planner.sources.model import Problem, ProblemKind


def find_problems(network: Network) -> list[Problem]:
    layout, permissions = network.layout, network.permissions
    drivable = permissions.drivable(layout)
    is_open = drivable.reshape(-1, 2).any(axis=1)
    closed_line = layout.column("on_bus_line") & ~is_open
    closed_detail = tr(
        "A bus line uses this road, but the data closes it to this vehicle. Open it if buses do fit."
    )
    return [
        *_islands(layout, drivable, is_open),
        *_traps(layout, drivable, is_open),
        *_one_per_group(
            layout, closed_line, layout.column("source_id"), ProblemKind.CLOSED_BUS_ROAD, closed_detail
        ),
    ]


def _components(layout: Layout, directed: Bools, connection: str) -> Ints:
    size = len(layout.node_ids)
    graph = coo_array((np.ones(directed.sum()), (layout.tail[directed], layout.head[directed])), (size, size))
    return np.asarray(connected_components(graph.tocsr(), connection=connection)[1])


def _largest(layout: Layout, roads: Bools, group: Ints) -> int:
    return int(np.bincount(group[roads], layout.length_m[roads], minlength=1).argmax())


def _islands(layout: Layout, drivable: Bools, is_open: Bools) -> Iterator[Problem]:
    part = _components(layout, drivable, "weak")[layout.tail[::2]]
    detail = tr("{length_m:,.0f} m of road with no link to the main network.")
    return _one_per_group(
        layout, is_open & (part != _largest(layout, is_open, part)), part, ProblemKind.ISLAND, detail
    )


def _traps(layout: Layout, drivable: Bools, is_open: Bools) -> Iterator[Problem]:
    """One-way roads with no way back from their end to their start."""
    strong = _components(layout, drivable, "strong")
    trapped = is_open & (strong[layout.tail[::2]] != strong[layout.head[::2]])
    run = _components(layout, np.repeat(trapped, 2), "weak")[layout.tail[::2]]
    detail = tr("{length_m:,.0f} m of one-way road with no way in or no way out.")
    return _one_per_group(layout, trapped, run, ProblemKind.ONE_WAY_TRAP, detail)


def _one_per_group(
    layout: Layout, chosen: Bools, group: Ints, kind: ProblemKind, detail: str
) -> Iterator[Problem]:
    """Marks each group's longest road."""
    roads = np.flatnonzero(chosen)
    roads = roads[np.argsort(-layout.length_m[roads], kind="stable")]
    _, first, member = np.unique(group[roads], return_index=True, return_inverse=True)
    for road, length_m in zip(roads[first], np.bincount(member, layout.length_m[roads]), strict=True):
        text, name = detail.format(length_m=length_m), layout.column("name")[road]
        yield Problem(
            kind, layout.lines[road].interpolate(0.5, normalized=True), f"{name}: {text}" if name else text
        )
