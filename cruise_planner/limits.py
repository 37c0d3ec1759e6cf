"""Sizes past which input is refused. docs/inputs.md lists them."""

MAX_ROADS = 3_000_000
MAX_PLACES = 2_000_000
MAX_CALLS = 100_000_000  # that a feed's frequencies may stand for
MAX_BUDGET_KM = 200.0
MAX_BUDGET_MIN = 600.0
MAX_ROUTES = 10
MAX_SWEEP = 20
MAX_VIAS = 12
# docs/refuel.md lists these limits.
MAX_LAPS = 1_000
MAX_DOWNLOAD_KM2 = 900.0
MAX_BUILDINGS_KM2 = 250.0  # a larger download comes without them, as the server would give up
MAX_TRIP_PAIRS = 2_000_000
MAX_UNPACKED_BYTES = 4 * 2**30
# One flat projection keeps lengths within 0.1% only this far across.
MAX_EXTENT_KM = 500.0
