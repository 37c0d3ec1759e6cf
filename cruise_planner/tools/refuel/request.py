"""A request for the cheapest purchases of fuel or charge."""

from dataclasses import dataclass
from typing import Literal

from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.limits import MAX_LAPS
from cruise_planner.operations.refuel.tank import Tank
from cruise_planner.settings import REQUIRED, Kind, Settings, same_as, setting
from cruise_planner.sources.options import Source, StationSource
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit, UnitSystem

RefuelMethod = Literal["exact", "learned"]


@dataclass(frozen=True, eq=False, kw_only=True)
class RefuelRequest(Settings):
    stations: StationSource = setting(
        REQUIRED,
        Text("Stations"),
        kind=Kind.LAYER,
        prefix="stations_",
        help=Text("Points with prices or, without a route, a table of uses and prices."),
        is_common=True,
    )
    tank: Tank = setting(REQUIRED, Text("Tank or battery"))
    route: Source | None = setting(
        None,
        Text("Route"),
        kind=Kind.LAYER,
        has_lines=True,
        prefix="route_",
        help=Text("A plan or any line layer."),
        is_common=True,
    )
    route_id: int | None = setting(
        None, Text("Route number, if there are several"), within=(0, 2**63), is_common=True
    )
    laps: int = setting(1, Text("Laps"), within=(1, MAX_LAPS), is_common=True)
    max_distance_m: float = setting(
        100.0, Text("Furthest distance from the route to a station"), Unit.SHORT_M, within=(1, 5_000)
    )
    method: RefuelMethod = setting("exact", Text("Method"))
    weights: Source | None = setting(
        None, Text("Trained weights, for the learned method"), kind=Kind.FILE, suffixes=(".npz",)
    )
    units: UnitSystem = same_as(ServiceSettings, "units")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.route is not None and self.tank.use_per_km is None:
            raise InputError(tr("Give the vehicle's use per km."), setting="use_per_km")
        if self.method == "learned" and (self.weights is None or self.weights.path is None):
            message = tr(
                "The learned method needs a file of weights. Train the learner, then choose that file."
            )
            raise InputError(message, setting="weights")
