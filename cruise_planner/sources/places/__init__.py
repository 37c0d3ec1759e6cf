"""Places from layers, tables and OpenStreetMap files. docs/inputs.md gives the rules."""

from cruise_planner.sources.places.reader import read_places

__all__ = ["read_places"]
