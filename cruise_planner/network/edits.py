"""What the planner knows and the data doesn't. Edits are spots on the map, so they outlive a reload."""

from dataclasses import dataclass

from cruise_planner.sources.frame import Location


@dataclass(frozen=True)
class Edits:
    closed: tuple[Location, ...] = ()  # a point on each road to close
    opened: tuple[
        Location, ...
    ] = ()  # a point on each road to open, whatever its access, limits and barriers
    banned_turns: tuple[tuple[Location, ...], ...] = ()  # each a line from the road before to the road after


NO_EDITS = Edits()
