"""How a route is to be run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ServiceSettings:
    stop_spacing_m: float = 400.0
    walk_m: float = 400.0
    dwell_s: float = 20.0
    commercial_speed_kmh: float | None = None  # observed, stops included; None: from the road classes
    headway_min: float = 15.0
    layover_share: float = 0.1
