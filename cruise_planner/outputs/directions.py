"""A route as a driver would be told it."""

from dataclasses import dataclass

from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute, plain_text

_REAL_TURNS = ("left", "right", "u_turn")


@dataclass
class Direction:
    turn: str  # as in `route_steps`
    street: str
    along_m: float
    length_m: float

    @property
    def text(self) -> str:
        wording = {
            "start": tr("Start on {street}"),
            "left": tr("Left into {street}"),
            "right": tr("Right into {street}"),
            "u_turn": tr("U-turn into {street}"),
        }.get(self.turn, tr("Continue on {street}"))
        return wording.format(street=self.street or tr("an unnamed road"))


def directions(route: ExportedRoute) -> list[Direction]:
    """A new direction begins at each turn, and where the street takes another name."""
    found: list[Direction] = []
    along_m = 0.0
    for step in route.rows("route_steps").to_dict("records"):
        street, turn = plain_text(step.get("name")), step.get("turn", "") if found else "start"
        if not found or turn in _REAL_TURNS or (street and street != found[-1].street):
            found.append(Direction(turn, street, along_m, 0.0))
        found[-1].length_m += step["length_m"]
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
