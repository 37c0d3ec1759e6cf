"""The plans in the project. The layer tree is the one list of them, so the two cannot disagree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsLayerTreeGroup,
    QgsProject,
    QgsProviderRegistry,
)

from cruise_planner.arrays import records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.figures import Figure, figures_of
from cruise_planner.outputs.geopackage.file import read_plan
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import ALL_OF_TODAY, RouteLook, side_by_side
from cruise_planner.outputs.summary import verdict
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.plan_layers import PLAN_FILE, PROPOSAL_ID, ROLE, SCHEME
from cruise_planner.transit.metrics import Metric

Route = Mapping[str, Any]  # a row of `routes`

_MAP_ONLY = (
    *("segments", "walksheds", "zones", "gains", "existing_lines"),
    *("backdrop", "backdrop_water", "backdrop_lines", "backdrop_districts"),
)
_OF_TOTALS = ("route_places", "illegal_moves")


@dataclass(frozen=True, eq=False)
class Run:
    """A plan, as much of it as the comparison shows. Made on a worker."""

    path: Path
    plan: Plan
    routes: list[
        Route
    ]  # today's lines and totals first; each with its `label`, `colour` and `role` on the map
    crs_wkt: str
    verdict: str
    is_saved: bool = True  # else the search is still at work, and it has neither a file nor layers

    @classmethod
    def of(cls, path: Path, plan: Plan) -> "Run":
        small = replace(
            plan, layers={name: layer for name, layer in plan.layers.items() if name not in _MAP_ONLY}
        )
        routes, route_looks = side_by_side(plan)
        routes = routes.assign(scheme=routes["scheme"].fillna(""))
        crs_wkt = routes.crs.to_wkt() if routes.crs else ""
        looks = zip(records(routes), route_looks, strict=True)
        rows: list[Route] = [row | _look(look) for row, look in looks]
        rows.sort(key=lambda row: (row["role"] != "today", row["role"] != "total", abs(row["route_id"])))
        return cls(path.resolve(), small, rows, crs_wkt, verdict(plan))

    @classmethod
    def read(cls, path: Path) -> "Run":
        plan = read_plan(path, without=_MAP_ONLY)
        if "routes" not in plan.layers or plan.routes.empty:
            raise InputError(tr("{file} holds no routes. Choose a plan.").format(file=path))
        return cls.of(path, plan)

    @property
    def crs(self) -> QgsCoordinateReferenceSystem:
        return QgsCoordinateReferenceSystem.fromWkt(self.crs_wkt)

    def figures(self, rows: Sequence[Route] | pd.DataFrame, metrics: Iterable[Metric]) -> dict[str, Figure]:
        """In the units that the project has now."""
        return figures_of(self.plan.shown_in(project_units().system), pd.DataFrame(rows), metrics)

    def rows(self, layer: str, column: str, value: Any) -> pd.DataFrame:
        """Empty if the plan has no such layer or column."""
        table = self.plan.layers.get(layer)
        if column == "route_id" and value <= ALL_OF_TODAY and layer in _OF_TOTALS and table is not None:
            return table[table[column].isin(self.route_ids(value))]
        return pd.DataFrame() if table is None or column not in table else table[table[column] == value]

    def route_ids(self, route_id: int) -> list[int]:
        """Itself, or the lines of a total."""
        routes = self.plan.routes
        if route_id > ALL_OF_TODAY:
            return [int(route_id)]
        is_part = (
            routes["method"] == "matched" if route_id == ALL_OF_TODAY else routes["proposal_id"] == -route_id
        )
        return list(map(int, routes["route_id"][is_part]))

    def stops(self, route: Route) -> list[Any]:
        """The points of a route's stops, or of all its lines' for a proposal's total."""
        ids = [] if route["route_id"] == ALL_OF_TODAY else self.route_ids(route["route_id"])
        return [point for one in ids for point in self.rows("stops", "route_id", one).get("geometry", ())]

    def places(self, route: Route, *, reached: bool) -> pd.DataFrame:
        if not self.plan.layers.keys() >= {"places", "route_places"}:
            return pd.DataFrame(columns=["name", "key_place", "geometry"])
        places = self.plan.layers["places"]
        if not reached and "missed_by" in places and route["route_id"] > ALL_OF_TODAY:
            places = places[places["missed_by"].fillna("") != ""]  # few, as only key places are listed
            return places.loc[[str(route["route_id"]) in ids.split() for ids in places["missed_by"]]]
        rows = self.rows("route_places", "route_id", route["route_id"])
        ids = rows["place_id"][rows["within_walk"].astype(bool)]
        return places[places["place_id"].isin(ids) == reached]


def _look(look: RouteLook) -> dict[str, str]:
    heading = look.label if look.same_as else look.list_label  # a column has no room to name two routes
    return {"label": heading, "list_label": look.list_label, "colour": look.colour, "role": look.role}


def plan_groups(project: QgsProject, role: str = "routes") -> dict[Path, QgsLayerTreeGroup]:
    """By file, from the top of the tree. The path comes from a layer, which follows a project that moves."""
    groups: dict[Path, QgsLayerTreeGroup] = {}
    for group in project.layerTreeRoot().findGroups(True):
        node = next(nodes_in(group, role), None) if group.customProperty(PLAN_FILE) else None
        if node is not None:
            path = QgsProviderRegistry.instance().decodeUri("ogr", node.layer().source())["path"]
            groups.setdefault(Path(path).resolve(), group)
    return groups


def nodes_in(group: QgsLayerTreeGroup, role: str) -> Iterator[Any]:
    return (node for node in group.findLayers() if node.layer() and node.layer().customProperty(ROLE) == role)


def subgroup(group: QgsLayerTreeGroup, role: str) -> QgsLayerTreeGroup | None:
    return next((child for child in group.findGroups() if child.customProperty(ROLE) == role), None)


def switch_map(group: QgsLayerTreeGroup, role: str, route: Route, is_on: bool) -> None:
    """Show or hide a layer, or a subgroup and within it only the route's own, with its legend."""
    key, own = (
        (PROPOSAL_ID, f"{route.get('proposal_id', 0):.0f}") if role == "gains" else (SCHEME, route["scheme"])
    )
    if (maps := subgroup(group, role)) is not None:
        _show(maps, is_on)
        for node in nodes_in(maps, role) if is_on else ():
            _show(node, node.layer().customProperty(key) == own)
    else:
        for node in nodes_in(group, role):
            _show(node, is_on)


def _show(node: Any, is_on: bool) -> None:
    node.setItemVisibilityChecked(is_on)
    node.setExpanded(is_on)


def remove_group(project: QgsProject, group: QgsLayerTreeGroup) -> None:
    """The file stays on disk."""
    project.removeMapLayers(group.findLayerIds())
    group.parent().removeChildNode(group)
