"""Sizes past which refuelling is refused. docs/refuel.md lists them."""

MAX_LAPS = 1_000
MAX_STATIONS = 100_000
MAX_VISITS = 1_000  # passes of a station, over all laps
MAX_SOLVER_S = 60.0
MAX_WEIGHTS_BYTES = 10 * 2**20
