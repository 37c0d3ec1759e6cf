"""The size of the bus, which decides where it fits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cruise_planner.language import Text
from cruise_planner.settings import Settings, setting
from cruise_planner.units import Unit

if TYPE_CHECKING:
    from cruise_planner.sources.model import Size

LONGEST_ON_TWO_AXLES_M = 13.5


@dataclass(frozen=True)
class Vehicle(Settings):
    length_m: float = setting(
        12.0, Text("Vehicle length"), Unit.SHORT_M, within=(1, 40), step=0.5, key="vehicle_length_m"
    )
    width_m: float = setting(
        2.55, Text("Vehicle width"), Unit.SHORT_M, within=(1, 4), step=0.05, key="vehicle_width_m"
    )
    height_m: float = setting(
        3.2, Text("Vehicle height"), Unit.SHORT_M, within=(1, 6), step=0.1, key="vehicle_height_m"
    )
    weight_t: float = setting(
        18.0, Text("Vehicle weight"), Unit.TONNES, within=(0.5, 60), step=0.5, key="vehicle_weight_t"
    )
    sharpest_turn_deg: float = setting(
        140.0,
        Text("Sharpest turn (degrees)"),
        within=(45, 180),
        step=5,
        help=Text("The greatest change of heading at a junction; 90 is a right angle."),
    )
    axle_load_t: float | None = setting(
        None,
        Text("Axle load"),
        Unit.TONNES,
        within=(0.1, 30),
        step=0.5,
        unset=Text("an even share of the weight"),
        key="vehicle_axle_load_t",
    )

    @property
    def size(self) -> "Size":
        axles = 2 if self.length_m <= LONGEST_ON_TWO_AXLES_M else 3
        axle_load_t = self.axle_load_t or self.weight_t / axles
        return self.length_m, self.width_m, self.height_m, self.weight_t, axle_load_t


VEHICLES = {
    "minibus": Vehicle(7.5, 2.1, 2.8, 5.5, 155.0),
    "standard": Vehicle(),
    "articulated": Vehicle(18.0, 2.55, 3.2, 28.0, 130.0),
}
