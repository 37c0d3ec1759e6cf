"""The entries of the Export menu."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cruise_planner.language import tr
from cruise_planner.outputs.geopackage import write_plan
from cruise_planner.progress import Progress
from cruise_planner.results.plan import Plan


@dataclass(frozen=True)
class Export:
    title: str
    kinds: str  # the file dialog's filter
    suffix: str
    write: Callable[[Plan, Path, Progress], object]  # on a worker; the user has agreed to replace the file


def exports() -> list[Export]:
    return [Export(tr("GeoPackage with styles…"), tr("GeoPackage (*.gpkg)"), ".gpkg", _write_geopackage)]


def _write_geopackage(plan: Plan, path: Path, progress: Progress) -> None:
    write_plan(plan, path, overwrite=True, progress=progress)
