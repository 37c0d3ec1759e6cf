"""A route as a driver would be told it."""

from dataclasses import dataclass, field

import pandas as pd
import shapely

from cruise_planner.arrays import records
from cruise_planner.language import Text, tr
from cruise_planner.outputs.exported_routes import ExportedRoute, plain_text

TURN_TITLES = {
    "start": Text("Start"),
    "none": Text("Continue"),
    "straight": Text("Straight on"),
    "left": Text("Turn left"),
    "right": Text("Turn right"),
    "u_turn": Text("U-turn"),
}
_REAL_TURNS = ("left", "right", "u_turn")


@dataclass
class Direction:
    turn: str  # start, left, right, u_turn or none. A lap that begins with a turn has that for its start.
    street: str
    along_m: float
    length_m: float = 0.0
    lines: list[shapely.LineString] = field(default_factory=list)

    @property
    def text(self) -> str:
        wording = {
            "start": tr("Start on {street}"),
            "left": tr("Left into {street}"),
            "right": tr("Right into {street}"),
            "u_turn": tr("U-turn into {street}"),
        }.get(self.turn, tr("Continue on {street}"))
        return wording.format(street=self.street or tr("an unnamed road"))


def street_name(name: object) -> str:
    return plain_text(name) or tr("unnamed road")


def directions(route: ExportedRoute) -> list[Direction]:
    return directions_from(route.rows("route_steps"))


def directions_from(steps: pd.DataFrame) -> list[Direction]:
    """From one route's `route_steps`. A new one begins at each turn, and where the street is renamed."""
    found: list[Direction] = []
    along_m = 0.0
    for step in sorted(records(steps), key=lambda step: step["seq"]):
        street, turn = plain_text(step.get("name")), step.get("turn", "")
        if turn in _REAL_TURNS:
            found.append(Direction(turn, street, along_m))
        elif not found or (street and street != found[-1].street):
            found.append(Direction("none" if found else "start", street, along_m))
        found[-1].length_m += step["length_m"]
        found[-1].lines.append(step["geometry"])
        along_m += step["length_m"]
    return found


def sharp_turn_texts(route: ExportedRoute) -> list[str]:
    """One for each of the route's rows of `sharp_turns`."""
    return [
        tr("Sharp turn of {angle:.0f}° from {before} into {after}").format(
            angle=turn["angle_deg"],
            before=plain_text(turn["from_name"]) or tr("an unnamed road"),
            after=plain_text(turn["to_name"]) or tr("an unnamed road"),
        )
        for turn in route.rows("sharp_turns").to_dict("records")
    ]
