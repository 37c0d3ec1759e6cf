"""The part of any request that says where a bus may drive."""

from dataclasses import dataclass
from typing import Literal

from cruise_planner.language import Text
from cruise_planner.network.edits import Edits
from cruise_planner.network.vehicle import VEHICLES, Vehicle
from cruise_planner.settings import REQUIRED, Kind, Settings, setting
from cruise_planner.sources.options import RoadSource, Source

Side = Literal["right", "left"]


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkRequest(Settings):
    """The roads, and all that decides where a bus may drive on them."""

    roads: RoadSource = setting(
        REQUIRED,
        Text("Roads"),
        kind=Kind.LAYER,
        has_lines=True,
        file_key="osm_file",
        prefix="",
        layer_key="layer",
        is_common=True,
    )
    vehicle: Vehicle = setting(
        Vehicle,
        Text("Vehicle"),
        presets=VEHICLES,
        choices={
            "minibus": Text("Minibus"),
            "standard": Text("Standard bus"),
            "articulated": Text("Articulated bus"),
        },
        unset=Text("standard"),
        help=Text("Routes keep off roads whose limits the vehicle exceeds."),
        is_common=True,
    )
    drive_on: Side | None = setting(
        None,
        Text("Driving side"),
        choices={"right": Text("Keeps right"), "left": Text("Keeps left")},
        unset=Text("as the roads show"),
        help=Text("The side of the road that traffic keeps to."),
        is_common=True,
    )
    banned_turns: Source | None = setting(None, Text("Banned turns"), kind=Kind.LAYER, has_lines=True)
    avoid: Source | None = setting(
        None,
        Text("Avoid"),
        kind=Kind.LAYER,
        help=Text("Areas, lines along streets or points on them, which the bus keeps out of."),
        is_common=True,
    )
    edits: Edits = setting(Edits, Text("Local knowledge"))
