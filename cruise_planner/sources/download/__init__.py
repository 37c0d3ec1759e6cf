"""OpenStreetMap data from an Overpass server, and the bounds of a named place."""

from cruise_planner.sources.download.overpass import Bounds, Patience, area_km2, download_area
from cruise_planner.sources.download.place_names import find_place
from cruise_planner.sources.options import DEFAULT_PLACE_SERVER, DEFAULT_SERVER

__all__ = [
    "DEFAULT_PLACE_SERVER",
    "DEFAULT_SERVER",
    "Bounds",
    "Patience",
    "area_km2",
    "download_area",
    "find_place",
]
