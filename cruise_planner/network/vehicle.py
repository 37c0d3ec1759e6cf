"""The size of the bus, which decides where it fits."""

from dataclasses import dataclass

from cruise_planner.checks import check_number
from cruise_planner.language import tr


@dataclass(frozen=True)
class Vehicle:
    length_m: float = 12.0
    width_m: float = 2.55
    height_m: float = 3.2
    weight_t: float = 18.0
    sharpest_turn_deg: float = 140.0  # change of heading at a junction; 180 would be a reversal

    def __post_init__(self) -> None:
        check_number(self.length_m, 1, 40, name=tr("The vehicle's length (m)"), setting="vehicle")
        check_number(self.width_m, 1, 4, name=tr("The vehicle's width (m)"), setting="vehicle")
        check_number(self.height_m, 1, 6, name=tr("The vehicle's height (m)"), setting="vehicle")
        check_number(self.weight_t, 0.5, 60, name=tr("The vehicle's weight (t)"), setting="vehicle")
        check_number(
            self.sharpest_turn_deg, 45, 180, name=tr("The sharpest turn (degrees)"), setting="vehicle"
        )


VEHICLES = {
    "minibus": Vehicle(7.5, 2.1, 2.8, 5.5, 155.0),
    "standard": Vehicle(),
    "articulated": Vehicle(18.0, 2.55, 3.2, 28.0, 130.0),
}
