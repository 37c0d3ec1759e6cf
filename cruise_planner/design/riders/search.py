"""Anneals a few waypoints, joined by the plainest ways, since good routes for trips are plain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.riders.sites import SAMPLE_M, Sites
from cruise_planner.design.riders.waypoints import (
    MOST_FREE_WAYPOINTS,
    Tour,
    Waypoints,
    even_steps,
)
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import Walk
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.settings import ServiceSettings

_STOPS_PER_SPACING = 1.4  # stops that are placed with care do as well as so many at even steps
_CROSSINGS = 12  # new tours for each chain of a round, each from parts of two
_DRAWN_STARTS, _PRICED_STARTS = 120, 30  # for each chain of the first round
_OVERRUN_COST = 4.0  # per share by which a route is over the budget
_MOST_GAIN = 1.15  # a change that would have to save more than this many times the minutes is not priced
_HEAT = (0.08, 0.004)  # as shares of the value


@dataclass(frozen=True)
class Effort:
    waypoints: int
    # So many chains, of so many steps, priced on so many pairs of zones. Each round takes the best so far.
    rounds: tuple[tuple[int, int, int], ...]


EFFORTS = {
    "quick": Effort(160, ((10, 40, 3000), (2, 120, 6000))),
    "normal": Effort(400, ((24, 40, 4000), (8, 90, 6000), (4, 100, 12_000))),
    "thorough": Effort(600, ((60, 300, 8000), (16, 1000, 12_000), (4, 3000, 12_000))),
}


class Search:
    def __init__(
        self,
        waypoints: Waypoints,
        sites: Sites,
        fleets: Sequence[Fleet],
        costs_to_go: Sequence[CostToGo],
        service: ServiceSettings,
        scale_m: float,
        effort: Effort,
        rng: np.random.Generator,
    ) -> None:
        self.waypoints, self._sites, self._market, self._service = waypoints, sites, waypoints.market, service
        self._fleets, self._costs_to_go, self._effort = fleets, costs_to_go, effort
        self._graph, self._scale_m, self._rng = waypoints.graph, scale_m, rng
        self._via_of = {
            segment: via for via, some in enumerate(self._graph.via_segments) for segment in some.tolist()
        }
        self._saved: dict[tuple[float, float, bool], float] = {}
        self._tours: list[Tour] = []
        self.played, self.rounds = 0, len(effort.rounds)
        self.add(costs_to_go[0].shortest_walk())

    def add(self, walk: Walk) -> None:
        """The next round may start from a route like it."""
        graph = self._graph
        self.waypoints.add(walk)
        kept = set(even_steps(graph, walk)) - self._via_of.keys()
        waypoints, stage, order = [], 0, list(graph.vias_along(walk).values())
        for segment in walk:
            is_due = stage < len(order) and self._via_of.get(segment) == order[stage]
            waypoints += [segment] * (is_due or segment in kept)
            kept.discard(segment)
            stage += is_due
        self._tours += [Tour(graph.sources.index(walk[0]), tuple(waypoints), fleet) for fleet in self._fleets]

    def play(self, progress: Progress) -> None:
        """One round."""
        chains, steps, pairs = self._effort.rounds[self.played]
        self._market, self._saved = self.waypoints.market.sample(pairs), {}
        if self.played:
            ranked = self._distinct(self._tours)
            self.waypoints.add_around(self._walk(ranked[0]), self._effort.waypoints // 6, self._rng)
            self._tours += self._crossed(ranked, _CROSSINGS * chains)
        else:
            self._tours += self._fresh(chains)
        self.waypoints.index()
        heat, starts = _HEAT[0] / 2**self.played, self._distinct(self._tours)[:chains]
        self._tours = [self._anneal(tour, steps, heat, part) for tour, part in progress.each(starts)]
        self.played += 1

    def found(self) -> list[tuple[Walk, Fleet]]:
        """The distinct routes that fit, the best first."""
        return [
            (self._walk(tour), tour.fleet) for tour in self._distinct(self._tours) if self._value(tour)[1]
        ]

    def _rough(self, tour: Tour) -> tuple[float, float]:
        """By what share it overruns, and the share of its minutes that is left after all penalties."""
        totals = self.waypoints.totals(tour)
        if totals is None:
            return np.inf, 0.0
        use, run_s, shape_m = totals
        longest_s = 60 * tour.fleet.longest_run_min(self._graph.constraints.is_loop)
        over = max(use / self._graph.budget.limit, run_s / longest_s) - 1
        return over, math.exp(min(shape_m, 0) / self._scale_m) * max(1 - _OVERRUN_COST * max(over, 0), 0)

    def _saved_min(self, turns: Ints, fleet: Fleet) -> float:
        graph, is_loop = self._graph, self._graph.constraints.is_loop
        segments = graph.turns.after[turns]
        along_m, along_s = np.cumsum(graph.length_m[segments]), np.cumsum(self.waypoints.turn_s[turns])
        if not along_m[-1]:
            return 0.0
        gaps = max(round(along_m[-1] / self._service.stop_spacing_m * _STOPS_PER_SPACING), 2)
        stops_m = np.arange(gaps + (not is_loop)) * (along_m[-1] * (1 - 1e-9) / gaps)
        at = np.searchsorted(along_m, stops_m, "right")
        into_m = stops_m - along_m[at] + graph.length_m[segments[at]]
        sites = self._sites.of_sample[
            self._sites.first_sample[segments[at]] + (into_m / SAMPLE_M + 0.5).astype(np.intp)
        ]
        time_min = np.interp(stops_m, np.append(0, along_m), np.append(0, along_s))[sites >= 0] / 60
        headway_min, cycle_min = fleet.mean_timing(along_s[-1] / 60, is_loop)
        return self._market.saved_min(
            sites[sites >= 0], time_min, headway_min, cycle_min, both_ways=fleet.both_ways or not is_loop
        )

    def _value(self, tour: Tour) -> tuple[float, bool]:
        """The minutes that it saves, less for each turn and side street, and whether it fits."""
        over, share = self._rough(tour)
        # Many tours drive the same route, and the totals tell routes apart.
        if share and (route := (round(over, 9), round(share, 9), tour.fleet.both_ways)) not in self._saved:
            self._saved[route] = self._saved_min(self.waypoints.turns(tour), tour.fleet)
        return (share and self._saved[route] * share) - max(over, 0), over <= 0

    def _walk(self, tour: Tour) -> Walk:
        turns = self.waypoints.turns(tour)
        return [self._graph.depot_exits[tour.way_out].source, *self._graph.turns.after[turns].tolist()]

    def _distinct(self, tours: Sequence[Tour]) -> list[Tour]:
        by_value = {self._value(tour)[::-1]: tour for tour in tours}
        return [by_value[key] for key in sorted(by_value, reverse=True)]

    def _fresh(self, count: int) -> list[Tour]:
        """The best of many that go out to one waypoint, or round by two."""
        graph, rng, free, fresh = self._graph, self._rng, self.waypoints.free, []
        fleets, costs_to_go = self._fleets, self._costs_to_go
        vias = tuple(segment for segment in self._tours[0].waypoints if segment in self._via_of)
        for one, two, pair, at, also, way, fleet in rng.random(
            (_DRAWN_STARTS * count * bool(len(free)), 7)
        ).tolist():
            waypoints = list(vias)
            for which, where in ((one, at), (two, also))[: 1 + (pair < 0.8)]:
                if (segment := int(_pick(free, which))) not in self._via_of:
                    waypoints.insert(int(where * (len(waypoints) + 1)), segment)
            way_out = graph.depot_exits.index(_pick(costs_to_go, way).depot_exit)
            fresh.append(Tour(way_out, tuple(waypoints), _pick(fleets, fleet)))
        # Only the plainest of those that use most of their time are priced.
        rough = {tour: self._rough(tour) for tour in fresh}
        fresh.sort(key=lambda tour: -rough[tour][1] * min(1.2 + rough[tour][0], 1))
        return self._distinct(fresh[: _PRICED_STARTS * count])[: 2 * count : 2]

    def _crossed(self, tours: Sequence[Tour], count: int) -> list[Tour]:
        """The start of one and the end of another, where that passes each must-visit point once."""
        crossed = []
        for first, second, cut, join in (self._rng.random((count, 4)) ** [2, 2, 1, 1]).tolist():
            one, other = tours[int(first * len(tours))], tours[int(second * len(tours))]
            waypoints = (
                one.waypoints[: round(cut * len(one.waypoints))]
                + other.waypoints[round(join * len(other.waypoints)) :]
            )
            vias = [self._via_of[segment] for segment in waypoints if segment in self._via_of]
            if (vias if self._graph.constraints.in_order else sorted(vias)) == list(
                range(len(self._graph.via_segments))
            ):
                crossed.append(Tour(one.way_out, waypoints, one.fleet))
        return self._distinct(crossed)[:2]

    def _anneal(self, tour: Tour, steps: int, heat: float, progress: Progress) -> Tour:
        best, value, share = (self._value(tour)[::-1], tour), self._value(tour)[0], self._rough(tour)[1]
        for step, (draws, luck) in enumerate(
            zip(
                self._rng.random((steps, 4)).tolist(), self._rng.exponential(size=steps).tolist(), strict=True
            )
        ):
            if not step % 100:
                progress.advance(step / steps)
            changed = self._change(tour, *draws)
            least = value - abs(value) * luck * heat * (_HEAT[1] / heat) ** (step / steps)
            new_share = self._rough(changed)[1]
            if value > 0 and new_share * _MOST_GAIN * value < least * share:
                continue
            new, fits = self._value(changed)
            if new >= least:
                tour, value, share = changed, new, new_share
                best = max(best, ((fits, new), tour), key=lambda one: one[0])
        return best[1]

    def _change(self, tour: Tour, kind: float, where: float, which: float, more: float) -> Tour:
        waypoints, way_out, known = list(tour.waypoints), tour.way_out, self.waypoints
        at, free = int(where * len(waypoints)), known.free
        is_free = bool(waypoints) and waypoints[at] not in self._via_of

        def pick(options: Sequence[int] | Ints) -> int:
            return int(_pick(options, which))

        if kind < 0.04 or not len(free):
            way_out = pick(range(len(self._graph.depot_exits)))
        elif kind < 0.12 and waypoints:  # all of it, or a stretch, the other way round
            first, last = (
                (0, len(waypoints)) if kind < 0.07 else (at, at + 1 + int(more * (len(waypoints) - at)))
            )
            stretch = waypoints[first:last]
            if not self._graph.constraints.in_order or sum(one in self._via_of for one in stretch) < 2:
                waypoints[first:last] = [self._turned(segment) for segment in reversed(stretch)]
                way_out = pick(range(len(self._graph.depot_exits))) if kind < 0.07 else way_out
        elif kind < 0.27 and is_free:
            del waypoints[at]
        elif kind < 0.6 and is_free:
            new = pick(known.near[waypoints[at]] if kind < 0.56 else free)
            waypoints[at] = waypoints[at] if new in self._via_of else new
        elif kind < 0.45 and waypoints:
            waypoints[at] = pick(self._graph.via_segments[self._via_of[waypoints[at]]])
        elif len(waypoints) < MOST_FREE_WAYPOINTS + len(self._graph.via_segments):
            # A leg is pulled aside at some point of it, and may give up the waypoint at one of its ends.
            way, at = self._graph.depot_exits[way_out], int(where * (len(waypoints) + 1))
            leg = known.leg(*(way.source, *waypoints, way.sink)[at : at + 2])
            segment = (
                self._graph.size
                if leg is None or not len(leg)
                else self._graph.turns.before[leg[int(more * len(leg))]]
            )
            new = pick(known.near[segment] if segment < self._graph.road_count and kind < 0.93 else free)
            if new not in self._via_of:
                waypoints.insert(at, new)
                dropped = at + (1 if more > 0.5 else -1)
                if kind < 0.72 and 0 <= dropped < len(waypoints) and waypoints[dropped] not in self._via_of:
                    del waypoints[dropped]
        return Tour(way_out, tuple(waypoints), tour.fleet)

    def _turned(self, segment: int) -> int:
        if segment in self._via_of:
            options = self._graph.via_segments[self._via_of[segment]].tolist()
            return int(options[options.index(segment) - 1])
        other = int(self.waypoints.facing[segment])
        return segment if other in self._via_of else other


def _pick(options: Sequence[Any] | Ints, die: float) -> Any:
    return options[int(die * len(options))]
