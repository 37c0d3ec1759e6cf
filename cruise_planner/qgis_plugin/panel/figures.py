"""The rows of the comparison, the parts of the score and the turn list, from a plan's tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.units import Units, digits

Route = Mapping[str, Any]  # a row of `routes`
_TURNS = ("start", "left", "right", "u_turn")


@dataclass(frozen=True)
class Figure:
    """One row of the comparison. It is left out where no route has a value in its column."""

    column: str
    title: str
    text: Callable[[Route], str] | None = None  # by default, the column as a count
    tip: str = ""

    def of(self, route: Route) -> str:
        if pd.isna(route.get(self.column)):
            return ""
        return self.text(route) if self.text else digits(route[self.column])


def comparison_figures(units: Units) -> list[Figure]:
    served = tr("Served, of all that the budget could reach. Point at a figure to see which are missed.")
    share = tr("Share of the route's length.")
    return [
        Figure("length_m", tr("Length"), lambda route: units.long(route["length_m"])),
        Figure("pois", tr("Places along the line"), tip=tr("Within the scheme's widest buffer, each once.")),
        *(Figure(kind, title, partial(_served, kind), served) for kind, title in key_place_titles().items()),
        Figure("left_turns", tr("Left turns")),
        Figure("right_turns", tr("Right turns")),
        Figure("u_turns", tr("U-turns")),
        *(
            Figure(f"{name}_m", title, partial(_share, f"{name}_m"), share)
            for name, title in class_titles().items()
        ),
        Figure(
            "repeated_m",
            tr("Repeated length"),
            lambda route: units.long(route["repeated_m"]),
            tr("Driven again, in either direction."),
        ),
        Figure("self_crossings", tr("Self-crossings")),
    ]


def score_figures() -> list[Figure]:
    titles = {
        "score_pois": tr("Places"),
        "score_roads": tr("Roads"),
        "score_turns": tr("Turns"),
        "score_repeat": tr("Repeated length"),
        "score_loops": tr("Extra loops"),
        "score": tr("Score"),
    }
    return [Figure(column, title, partial(_score, column)) for column, title in titles.items()]


def key_place_titles() -> dict[str, str]:
    return {"hospitals": tr("Hospitals"), "schools": tr("Schools"), "stations": tr("Stations")}


def class_titles() -> dict[str, str]:
    return {
        "expressway": tr("Expressway"),
        "arterial": tr("Arterial"),
        "secondary": tr("Secondary"),
        "local": tr("Local"),
    }


def turn_titles() -> dict[str, str]:
    return {
        "start": tr("Start"),
        "none": tr("Continue"),
        "straight": tr("Straight on"),
        "left": tr("Turn left"),
        "right": tr("Turn right"),
        "u_turn": tr("U-turn"),
    }


def street_name(name: Any) -> str:
    return name if isinstance(name, str) and name else tr("unnamed road")


def turn_count(route: Route) -> str:
    total = sum(route.get(column) or 0 for column in ("left_turns", "right_turns", "u_turns"))
    return "" if pd.isna(total) else digits(total)


@dataclass
class Instruction:
    turn: str
    street: str
    length_m: float = 0.0
    lines: list[Any] = field(default_factory=list)


def instructions(steps: pd.DataFrame) -> list[Instruction]:
    """A new one wherever the bus turns or the street's name changes."""
    found: list[Instruction] = []
    for step in steps.sort_values("seq").itertuples():
        street = street_name(step.name)
        if not found or step.turn in _TURNS or street != found[-1].street:
            found.append(Instruction(step.turn, street))
        found[-1].length_m += step.length_m
        found[-1].lines.append(step.geometry)
    return found


def _served(kind: str, route: Route) -> str:
    total = route[kind] + route[f"{kind}_missed"]
    return tr("{served} of {total}").format(served=digits(route[kind]), total=digits(total))


def _share(column: str, route: Route) -> str:
    return f"{digits(100 * route[column] / max(route['length_m'], 1e-9))}%"


def _score(column: str, route: Route) -> str:
    return digits(route[column], 3)
