"""The minutes that routes would save, roughly, before they have stops."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cruise_planner.arrays import Floats, Ints, expand_ranges, group_starts
from cruise_planner.design.riders.market import Market, Offers
from cruise_planner.design.riders.sites import Sites
from cruise_planner.routing.search_graph import SearchGraph, Walk
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.run_times import time_budget
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.stops.placing import usual_between

# Stops at the true spacing would make a route's price depend on where they happen to fall. So it is priced
# with more of them, and a longer walk.
_STOPS_PER_SPACING, _ADDED_WALK_MIN = 4.0, 1.0
_STOPS_PER_SECTION, _SECTIONS = 12, (6, 20)
_TIMING_STEP_MIN = 0.02


@dataclass(frozen=True, eq=False)
class Drives:
    """Some routes, as the turns of one after those of another."""

    turns: Ints
    starts: Ints  # of each route, and the end of the last

    @classmethod
    def of(cls, graph: SearchGraph, walks: Sequence[Walk]) -> "Drives":
        turns = [graph.turn_rows(walk) for walk in walks]
        return cls(np.concatenate(turns), np.cumsum([0, *map(len, turns)]))


class Pricing:
    """`fleets` are the ways in which the buses may run. The first keeps its headway within the budget."""

    def __init__(
        self, graph: SearchGraph, sites: Sites, service: ServiceSettings, fleets: Sequence[Fleet]
    ) -> None:
        self.graph, self.fleets, self._sites, self._service = graph, fleets, sites, service
        arrays, self._is_loop = graph.network.arrays, graph.constraints.is_loop
        stopping_m = graph.total((arrays.length_m * arrays.takes_new_stops)[road_of(graph.parts.after)])
        driving_s = graph.use_by(time_budget(graph.network, replace(service, dwell_s=0), np.inf))
        self._turn_m, self._stopping_m = graph.length_m[graph.turns.after], stopping_m[graph.turns.after]
        self.turn_min = (driving_s + service.added_dwell_s * self._stopping_m / service.stop_spacing_m) / 60
        stops = graph.budget.length_m / service.stop_spacing_m * _STOPS_PER_SPACING
        sections = int(np.clip(round(stops / _STOPS_PER_SECTION), *_SECTIONS))
        self._shape = (sections, _STOPS_PER_SECTION)
        self._shares = np.linspace(0, 1 - 1e-9, sections * _STOPS_PER_SECTION)
        self._timings: dict[tuple[int, int], tuple[float, float | None]] = {}

    def offers(self, drives: Drives, fleet: int = 0) -> tuple[Offers, Floats]:
        """And their run times."""
        along_m = np.append(0, self._turn_m.take(drives.turns).cumsum())
        along_min = np.append(0, self.turn_min.take(drives.turns).cumsum())
        ends_m, ends_min = along_m[drives.starts], along_min[drives.starts]
        stops_m = ends_m[:-1, None] + np.diff(ends_m)[:, None] * self._shares
        at = np.minimum(np.searchsorted(along_m, stops_m, "right") - 1, len(drives.turns) - 1)
        turn, into_m = drives.turns.take(at), stops_m - along_m.take(at)
        stops = self._sites.at(self.graph.turns.after.take(turn), into_m)
        time_min = along_min.take(at) + self.turn_min.take(turn) * into_m / (self._turn_m.take(turn) + 1e-9)
        # One dwell can decide the headway, so they are counted as the line will have them.
        service, stopping_m = (
            self._service,
            np.add.reduceat(self._stopping_m.take(drives.turns), drives.starts[:-1]),
        )
        spared = stopping_m / service.stop_spacing_m - usual_between(stopping_m, service)
        run_min = np.diff(ends_min) - spared * service.added_dwell_s / 60
        headway_min, cycle_min = np.array([self._timing(fleet, one) for one in run_min.tolist()], float).T
        return Offers(
            stops.reshape(-1, *self._shape),
            (time_min - ends_min[:-1, None]).reshape(-1, *self._shape),
            headway_min / 2 + _ADDED_WALK_MIN,
            cycle_min if self._is_loop else None,
            self.fleets[fleet].both_ways or not self._is_loop,
        ), run_min

    def saved_min(self, market: Market, drives: Drives) -> Floats:
        """Fleets by routes. Nothing where a further fleet cannot keep its headway."""
        offers, run_min = self.offers(drives)
        saved_min = np.zeros((len(self.fleets), len(run_min)))
        saved_min[0] = market.saved_min(offers)
        for at, fleet in list(enumerate(self.fleets))[1:]:
            if len(fits := np.flatnonzero(run_min <= fleet.longest_run_min(self._is_loop))):
                route, row = expand_ranges(drives.starts[fits], drives.starts[fits + 1])
                some = Drives(drives.turns[row], group_starts(route, len(fits)))
                saved_min[at, fits] = market.saved_min(self.offers(some, at)[0])
        return saved_min

    def _timing(self, fleet: int, run_min: float) -> tuple[float, float | None]:
        if (key := (fleet, int(run_min / _TIMING_STEP_MIN) + 1)) not in self._timings:
            self._timings[key] = self.fleets[fleet].mean_timing(key[1] * _TIMING_STEP_MIN, self._is_loop)
        return self._timings[key]
