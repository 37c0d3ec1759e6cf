"""A plan: the tables that its GeoPackage holds. docs/geopackage.md describes their columns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cruise_planner.units import UnitSystem

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd

OF_LEARNING = ("segments",)  # by far the largest layer, which only a map or a copy needs


@dataclass(frozen=True, eq=False)
class Plan:
    layers: Mapping[str, "pd.DataFrame"]  # by layer name; those with geometry are in the CRS of the roads
    settings: Mapping[str, Any]  # the request, as `request.record` writes it
    notes: tuple[str, ...] = ()  # what was skipped, joined or assumed
    credits: tuple[str, ...] = ()
    command: str = "plan"
    # As `propose` sets them:
    proposed: tuple[int, ...] = ()  # the routes of the chosen option
    proposal_name: str = ""
    # Of its routes, for the report. Each is stored in a file of its own.
    simulations: tuple["Plan", ...] = field(default=(), kw_only=True)

    @property
    def routes(self) -> "gpd.GeoDataFrame":
        return self.layers["routes"]

    @property
    def has_weights(self) -> bool:
        """Whether the places came with weights of their own, such as residents."""
        places = self.layers.get("places", {})
        return "weight" in places and bool(places["weight"].notna().any())

    @property
    def has_head_count(self) -> bool:
        """Whether trip figures are of people. If not, they are of 10,000 trips."""
        routes = self.layers.get("routes", {})
        return "head_count" in routes and bool(routes["head_count"].all())

    def to_export(self, route_ids: Collection[int] | None) -> Collection[int] | None:
        """Those that are asked for, or else the chosen option's. None is all."""
        return (self.proposed or None) if route_ids is None else route_ids

    def shown_in(self, units: UnitSystem) -> "Plan":
        """The same tables, to be shown in other units than those that were asked for when it was made."""
        service = self.settings.get("service", {}) | {"units": units}
        return replace(self, settings={**self.settings, "service": service})
