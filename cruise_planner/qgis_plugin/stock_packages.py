"""The packages that QGIS's own installers bring, and what to say where a system lacks one."""

import sys
from importlib.util import find_spec
from pathlib import Path

from cruise_planner.language import tr

STOCK_MODULES = (
    "numpy",
    "scipy",
    "shapely",
    "pandas",
    "geopandas",
    "pyogrio",
    "pyproj",
    "networkx",
    "matplotlib",
    "requests",
    "charset_normalizer",
)


def missing_stock_message() -> str | None:
    missing = [module.replace("_", "-") for module in STOCK_MODULES if find_spec(module) is None]
    if not missing:
        return None
    message = tr("These Python packages are missing: {packages}. {remedy} Then restart QGIS.")
    return message.format(packages=", ".join(missing), remedy=_remedy(missing))


def _remedy(missing: list[str]) -> str:
    system_names = " ".join(f"python3-{name}" for name in missing)
    if (Path(sys.prefix) / "conda-meta").is_dir():
        return tr("Run: {command}").format(command=f"conda install -c conda-forge {' '.join(missing)}")
    if sys.platform == "win32":
        return tr("In OSGeo4W Setup, select: {packages}.").format(packages=system_names)
    if sys.platform == "darwin":
        return tr("Install the current QGIS for macOS, which brings them.")
    return tr("Install these with your system's package manager: {packages}.").format(packages=system_names)
