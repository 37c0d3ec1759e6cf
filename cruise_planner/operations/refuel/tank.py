"""A vehicle's tank or battery, and the limits that its level must keep."""

from dataclasses import dataclass
from typing import Literal, get_args

from cruise_planner.checks import check_choice, check_number
from cruise_planner.language import tr

Unit = Literal["l", "kWh"]
UNITS: tuple[Unit, ...] = get_args(Unit)
RESERVE_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Tank:
    """Every amount is in `unit`."""

    size: float
    unit: Unit = "l"
    use_per_km: float | None = None  # not needed with a table of uses
    start_level: float | None = None  # None: full
    reserve: float | None = None  # None: a tenth of the size
    final_level: float = 0.0  # the reserve holds at the end too
    min_purchase: float = 0.0

    def __post_init__(self) -> None:
        check_choice(self.unit, UNITS, name=tr("The unit"), setting="unit")
        check_number(self.size, 0.1, 100_000, name=tr("The tank size"), setting="size")
        if self.use_per_km is not None:
            check_number(self.use_per_km, 0.001, 100, name=tr("The use per km"), setting="use_per_km")
        for setting, name, amount in (
            ("start_level", tr("The start level"), self.first_level),
            ("reserve", tr("The reserve"), self.least_level),
            ("final_level", tr("The final level"), self.final_level),
            ("min_purchase", tr("The minimum purchase"), self.min_purchase),
        ):
            check_number(amount, 0, self.size, name=name, setting=setting)

    @property
    def first_level(self) -> float:
        return self.size if self.start_level is None else self.start_level

    @property
    def least_level(self) -> float:
        return RESERVE_SHARE * self.size if self.reserve is None else self.reserve

    @property
    def last_level(self) -> float:
        return max(self.final_level, self.least_level)

    @property
    def tolerance(self) -> float:
        """Amounts that differ by less are the same but for rounding."""
        return 1e-7 * self.size

    @property
    def least_shortfall(self) -> float:
        """Well above `tolerance`, so that a level which the solvers accept is never reported."""
        return 10 * self.tolerance
