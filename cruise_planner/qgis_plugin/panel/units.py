"""Lengths in the project's own units."""

from dataclasses import dataclass

from qgis.core import Qgis, QgsProject
from qgis.PyQt.QtCore import QLocale

from cruise_planner.language import tr

_MILE_M, _FOOT_M = 1609.344, 0.3048


@dataclass(frozen=True)
class Units:
    is_imperial: bool

    @classmethod
    def of(cls, project: QgsProject) -> "Units":
        unit = Qgis.DistanceUnit
        imperial = (unit.Miles, unit.Feet, unit.Yards, unit.Inches, unit.FeetUSSurvey, unit.MilesUSSurvey)
        return cls(project.distanceUnits() in imperial)

    @property
    def long_m(self) -> float:
        return _MILE_M if self.is_imperial else 1000.0

    @property
    def long_name(self) -> str:
        return tr("mi") if self.is_imperial else tr("km")

    def long(self, length_m: float, decimals: int = 2) -> str:
        return f"{digits(length_m / self.long_m, decimals)} {self.long_name}"

    def short(self, length_m: float) -> str:
        if self.is_imperial:
            return tr("{length} ft").format(length=digits(length_m / _FOOT_M))
        return tr("{length} m").format(length=digits(length_m))


def digits(value: float, decimals: int = 0) -> str:
    text: str = QLocale().toString(round(float(value), decimals) + 0.0, "f", decimals)  # no "-0"
    return text
