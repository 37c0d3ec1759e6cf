"""Where the search for riders starts and puts its waypoints, and what makes a leg plain."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.spatial import KDTree

from cruise_planner.arrays import Floats, Ints
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.objective import Objective
from cruise_planner.design.riders.market import Market
from cruise_planner.design.riders.pricing import Drives, Pricing
from cruise_planner.design.waypoint_sampler import WaypointSampler
from cruise_planner.network.graphs import walk_back
from cruise_planner.routing.search_graph import SearchGraph, Walk

_ZONE_REACH_M = 500.0
_SEED_USE = (0.15, 1.02)  # in budgets
_MOST_SEEDS, _SEEDS_AT_ONCE = 800, 100
_SEEDS_APART = 0.04  # as a share of the budget


class TripSampler(WaypointSampler):
    """`trip_values` is what the trips add to the value of some routes."""

    def __init__(
        self,
        objective: Objective,
        costs_to_go: Sequence[CostToGo],
        pricing: Pricing,
        market: Market,
        trip_values: Callable[[Drives], Floats],
    ) -> None:
        super().__init__(objective, costs_to_go)
        self._pricing, self._market, self._trip_values = pricing, market, trip_values
        self._seeds = self._best_seeds()

    def seed_routes(self, count: int, rng: np.random.Generator) -> list[tuple[Walk, int]]:
        """The next best of the routes that go out to one segment and back."""
        return [] if self._objective.search_graph.via_segments else list(islice(self._seeds, count))

    def _best_seeds(self) -> Iterator[tuple[Walk, int]]:
        """Good routes often turn at the very limit of the budget, at a spot that no sample would hit."""
        graph, size = self._objective.search_graph, self._objective.search_graph.size
        out, back = np.array([way[1:] for way in self._ways]).swapaxes(0, 1)
        there, home = _Tree(graph, out, is_outward=True), _Tree(graph, back, is_outward=False)
        use = (there.totals(graph.turn_use) + home.totals(graph.turn_use)) / graph.budget.limit
        shape = (there.totals(self._shape_m) + home.totals(self._shape_m)) / self._objective.scale_m
        fits = (use > _SEED_USE[0]) & (use < _SEED_USE[1]) & (np.minimum(out, back).ravel() >= 0)
        ends = np.flatnonzero(fits & (np.arange(len(use)) % size < graph.road_count))
        # Ends that cost the same give the same route.
        cost = (there.totals(self._leg_cost) + home.totals(self._leg_cost)) / graph.budget.limit
        ends = ends[np.unique(cost[ends].round(11), return_index=True)[1]]
        ends = ends[np.argsort(-shape[ends] / use[ends], kind="stable")[:_MOST_SEEDS]]
        if not len(ends):
            return
        values = shape[ends]
        for some in np.array_split(np.arange(len(ends)), len(ends) // _SEEDS_AT_ONCE + 1):
            turns = np.hstack([there.turns(ends[some])[:, ::-1], home.turns(ends[some])])
            starts = np.append(0, (turns >= 0).sum(axis=1).cumsum())
            values[some] += self._trip_values(Drives(turns[turns >= 0], starts))
        way, target = np.divmod(ends[np.argsort(-values, kind="stable")], size)
        while len(way):
            first = int(target[0])
            yield walk_back(out[way[0]], first) + walk_back(back[way[0]], first)[-2::-1], first
            is_apart = (
                np.hypot(*(self.xy[target] - self.xy[first]).T) > _SEEDS_APART * self._objective.scale_m
            )
            way, target = way[is_apart], target[is_apart]

    @cached_property
    def _chance(self) -> Floats:
        """By the minutes at stake in the zone, on the roads that the scheme likes."""
        graph, market = self._objective.search_graph, self._market
        length_m, stake = np.maximum(graph.length_m[: graph.road_count], 1), np.zeros(graph.road_count)
        liking = np.exp(12 * np.clip(self._objective.road_reward_m[: graph.road_count] / length_m, -0.3, 0))
        if len(market.xy):
            apart_m, zone = KDTree(market.xy).query(self.xy)
            stake = np.sqrt(
                market.stakes()[zone] / np.bincount(zone)[zone] * np.exp(-apart_m / _ZONE_REACH_M)
            )
        return np.asarray((stake + 0.1 * stake.mean() + 1e-12) * liking * np.sqrt(length_m))

    @cached_property
    def _shape_m(self) -> Floats:
        """Of each turn, and the segment after it."""
        objective = self._objective
        return objective.turn_reward_m + objective.road_reward_m[objective.search_graph.turns.after]

    def _plain_cost(self) -> Floats:
        """The time, and more for turns and side streets."""
        graph, turn_min = self._objective.search_graph, self._pricing.turn_min
        min_per_m = turn_min.sum() / max(graph.length_m[graph.turns.after].sum(), 1)
        cost_min = turn_min + min_per_m * np.maximum(-self._shape_m, 0)
        return np.asarray(cost_min * graph.turn_use.sum() / (cost_min.sum() + 1e-30))


class _Tree:
    """The ways between each depot exit and every segment, numbered exit by exit."""

    def __init__(self, graph: SearchGraph, nearer: Ints, *, is_outward: bool) -> None:
        way, segment = np.nonzero(nearer >= 0)
        step, at = nearer[way, segment], way * graph.size + segment
        self._nearer, self._turn = np.arange(nearer.size), np.full(nearer.size, -1)
        self._nearer[at] = way * graph.size + step
        self._turn[at] = (
            graph.turn_between(step, segment) if is_outward else graph.turn_between(segment, step)
        )

    def totals(self, of_turn: Floats) -> Floats:
        totals, nearer = np.append(of_turn, 0)[self._turn], self._nearer
        while (self._turn[nearer] >= 0).any():  # each round doubles how far a segment sees
            totals, nearer = totals + totals[nearer], nearer[nearer]
        return np.asarray(totals)

    def turns(self, ends: Ints) -> Ints:
        """A row for each end, from there to the depot, filled up with -1."""
        steps = []
        while (turns := self._turn[ends]).max() >= 0:
            steps.append(turns)
            ends = self._nearer[ends]
        return np.array(steps).T
