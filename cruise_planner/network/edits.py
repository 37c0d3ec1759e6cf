"""What the planner knows and the data doesn't. Edits are spots on the map, so they outlive a reload."""

from dataclasses import dataclass

from cruise_planner.language import Text
from cruise_planner.parsing import Location, parse_locations, parse_turns
from cruise_planner.settings import Kind, Settings, setting


@dataclass(frozen=True)
class Edits(Settings):
    closed: tuple[Location, ...] = setting(
        (),
        Text("Close the road at this point"),
        key="close_road",
        kind=Kind.ENTRIES,
        example="LON,LAT",
        parse=parse_locations,
    )
    # Whatever its access, limits and barriers.
    opened: tuple[Location, ...] = setting(
        (),
        Text("Open the road at this point"),
        key="open_road",
        kind=Kind.ENTRIES,
        example="LON,LAT",
        parse=parse_locations,
    )
    # Each is a line from the road before to the road after.
    banned_turns: tuple[tuple[Location, ...], ...] = setting(
        (),
        Text("Ban the turn along these points"),
        key="ban_turn",
        kind=Kind.ENTRIES,
        example="LON,LAT,LON,LAT,...",
        parse=parse_turns,
    )


NO_EDITS = Edits()
