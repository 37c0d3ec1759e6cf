"""A scheme: what a planner wants from a route, as numbers. docs/schemes.md explains each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import ClassVar

from cruise_planner.checks import check_number
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.settings import setting, settings_of
from cruise_planner.units import Unit

MAX_BANDS = 6
MAX_BAND_M = 1000
_PER_METRE, _METRES = (-1000, 1000), (-100_000, 100_000)


class _Part:
    """One table of a scheme file. Messages name a number as that file does."""

    table: ClassVar[str]

    def __post_init__(self) -> None:
        for name, declared in settings_of(type(self)).items():
            declared.check(getattr(self, name), name=f"{self.table}.{declared.stored}")


@dataclass(frozen=True)
class TripRewards(_Part):
    table = "trips"

    weight: float = setting(
        0.0,
        Text("Weight of trips"),
        within=(0, 1000),
        step=0.1,
        help=Text(
            "Above 0, the route is designed to save riders time. The higher, the less turns and roads count."
        ),
    )


@dataclass(frozen=True)
class PlaceRewards(_Part):
    table = "places"

    weight: float = setting(
        1.0,
        Text("Weight of places"),
        within=(0, 1000),
        step=0.1,
        help=Text("How much places count against roads and turns."),
    )
    bands_m: tuple[float, ...] = setting(
        (30.0, 100.0, 200.0), Text("Buffer"), Unit.SHORT_M, within=(1, MAX_BAND_M), step=10
    )
    band_values: tuple[float, ...] = setting((1.0, 0.9, 0.7), Text("Value"), within=(0, 1000), step=0.1)
    by_category: bool = setting(True, Text("Weigh places by category; otherwise each counts as 1"))
    boarding_only: bool = setting(True, Text("Motorways and tunnels reach no places"))

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.bands_m) == len(self.band_values) <= MAX_BANDS:
            message = tr(
                "places.bands_m and places.band_values need the same number of entries, 1 to {most}."
            )
            raise InputError(message.format(most=MAX_BANDS))
        if any(inner >= outer for inner, outer in pairwise(self.bands_m)):
            raise InputError(tr("places.bands_m must go from the nearest band to the furthest."))
        if any(inner < outer for inner, outer in pairwise(self.band_values)):
            raise InputError(tr("places.band_values must not rise with distance."))


@dataclass(frozen=True)
class RoadRewards(_Part):
    """Per metre driven, on the first pass only."""

    table = "roads"

    expressway: float = setting(
        0.0, Text("Expressway"), within=_PER_METRE, step=0.05, help=Text("Motorways and trunk roads.")
    )
    arterial: float = setting(
        0.0, Text("Arterial"), within=_PER_METRE, step=0.05, help=Text("The main roads through town.")
    )
    secondary: float = setting(
        0.0, Text("Secondary"), within=_PER_METRE, step=0.05, help=Text("Roads that link neighbourhoods.")
    )
    local: float = setting(
        0.0, Text("Local"), within=_PER_METRE, step=0.05, help=Text("Residential and other small streets.")
    )
    extra_lane: float = setting(
        0.0,
        Text("Extra lane"),
        within=_PER_METRE,
        step=0.05,
        help=Text("Added for each lane after the first."),
    )
    bus_lane: float = setting(
        0.0, Text("Bus lane"), within=_PER_METRE, step=0.05, help=Text("Added where there is a bus lane.")
    )
    # For each stop passed on the kerb side, in metres at a reward of 1.
    existing_stop_m: float = setting(
        0.0,
        Text("Existing stop"),
        Unit.SHORT_M,
        within=(-1000, 1000),
        step=25,
        help=Text("The detour that passing one is worth."),
    )


@dataclass(frozen=True)
class TurnRewards(_Part):
    """In metres at a reward of 1; a penalty is negative."""

    table = "turns"

    straight_m: float = setting(
        0.0,
        Text("Straight on"),
        Unit.SHORT_M,
        within=_METRES,
        step=25,
        help=Text("Through a junction without turning."),
    )
    near_side_m: float = setting(
        0.0,
        Text("Near-side turn"),
        Unit.SHORT_M,
        within=_METRES,
        step=25,
        help=Text("To the kerb side: right where traffic keeps right."),
    )
    far_side_m: float = setting(
        0.0,
        Text("Far-side turn"),
        Unit.SHORT_M,
        within=_METRES,
        step=25,
        help=Text("Across oncoming traffic."),
    )
    u_turn_m: float = setting(
        0.0,
        Text("U-turn"),
        Unit.SHORT_M,
        within=_METRES,
        step=25,
        help=Text("Only ever made where it is legal."),
    )


@dataclass(frozen=True)
class ShapePenalties(_Part):
    table = "shape"

    repeat_penalty: float = setting(
        0.0,
        Text("Repeat penalty"),
        within=(0, 1000),
        step=0.05,
        help=Text("Times the length of the streets that are driven again."),
    )
    extra_loop_penalty_m: float = setting(
        0.0,
        Text("Extra loop penalty"),
        Unit.SHORT_M,
        within=(0, 100_000),
        step=25,
        help=Text("For each loop after the first."),
    )


@dataclass(frozen=True)
class Scheme:
    name: str
    places: PlaceRewards = field(default_factory=PlaceRewards)
    roads: RoadRewards = field(default_factory=RoadRewards)
    turns: TurnRewards = field(default_factory=TurnRewards)
    shape: ShapePenalties = field(default_factory=ShapePenalties)
    categories: Mapping[str, float] = field(default_factory=dict)  # changes to the default weights
    trips: TripRewards = field(default_factory=TripRewards)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError(tr("A scheme needs a name."), setting="schemes")
        for category, weight in self.categories.items():
            check_number(weight, 0, 1_000_000, name=f"categories.{category}")
