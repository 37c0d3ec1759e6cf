"""The search for riders: the same rounds of annealing, with the minutes saved as a part of the value.

That part is their logarithm, so each turn and side street takes a share off, and a dog-leg must pay its way.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from cruise_planner.arrays import Floats, Ints, least_of_each
from cruise_planner.design.annealing import MOST_OVERRUN, Chains, Worth
from cruise_planner.design.cost_to_go import CostToGo
from cruise_planner.design.leg_values import LegValues
from cruise_planner.design.objective import Objective
from cruise_planner.design.riders.market import Market
from cruise_planner.design.riders.pricing import Drives, Pricing
from cruise_planner.design.riders.sampler import TripSampler
from cruise_planner.design.search import (
    EXPLORE,
    POLISH,
    RESHAPE,
    SEARCH_PLANS,
    Round,
    Search,
    SearchPlan,
    unlike,
)
from cruise_planner.progress import Progress
from cruise_planner.routing.search_graph import Walk
from cruise_planner.transit.fleet import Fleet

_PAIRS_EVERYWHERE, _PAIRS_NEARBY = 2500, 1500  # on which changes are priced
_SLACK_MIN = 4.0  # by which a change may shorten a trip
_WORTH = 3.0  # sets temperatures and fines
_CHOOSING_HEAT, _IDLE_COST = 0.03, 0.5  # for the choice of what to price; the second per unused budget
_ALIKE = 0.8  # finalists share less of their segments
_NEAR_THE_BEST = 0.25  # about that share of the minutes

# Rounds take longer than for places, and routes far apart often save alike: so fewer, and exploring first.
TRIP_PLANS = {"normal": SearchPlan((EXPLORE, RESHAPE, EXPLORE, RESHAPE, POLISH, POLISH), 3, 6)}


class TripSearch(Search):
    """`objective` says what is plain."""

    def __init__(
        self,
        objective: Objective,
        costs_to_go: Sequence[CostToGo],
        pricing: Pricing,
        market: Market,
        effort: str,
        rng: np.random.Generator,
        on_better: Callable[[Walk], None] = lambda _: None,
    ) -> None:
        self._pricing, self._market, self._weight = pricing, market, objective.rewards.scheme.trips.weight
        sampler = TripSampler(objective, costs_to_go, pricing, market, self._rough_values)
        plan = (SEARCH_PLANS | TRIP_PLANS)[effort]
        super().__init__(objective, costs_to_go, plan, rng, on_better, sampler)

    def take_up(self, walks: Sequence[Walk], progress: Progress) -> None:
        """Routes that come after the last round. If one of them is near the best, there is one more."""
        least = self._found[0].value - _NEAR_THE_BEST * self._weight
        if max([self.add(walk) for walk in walks], default=-np.inf) > least:
            self._anneal(RESHAPE, progress)

    def found(self, count: int) -> list[tuple[Walk, Fleet]]:
        """The best few that differ, each with the way to run it."""
        walks = [one.walk for one in unlike(self._found, count, _ALIKE)]
        saved_min = self._pricing.saved_min(self._market, Drives.of(self._pricing.graph, walks))
        return [(walk, self._pricing.fleets[at]) for walk, at in zip(walks, saved_min.argmax(0), strict=True)]

    def flows(self, progress: Progress) -> Floats:
        """For each directed road, the minutes at stake of the trips whose plainest way lies along it."""
        graph, market = self._pricing.graph, self._market
        legs = self._legs(EXPLORE, [self.best], [], progress)
        roads = legs.segments[legs.segments < graph.road_count]
        nearest = KDTree(self._sampler.xy[roads]).query(market.xy)[1]
        leg = np.maximum(legs.between[nearest[market.origin], nearest[market.destination]], 0)
        flow = legs.on_segments(np.bincount(leg, market.promise, len(legs.hops)))
        return np.bincount(graph.parts.after, flow[graph.parts.before], len(graph.network.arrays.tail))

    def _scores(self, walks: Sequence[Walk]) -> list[float]:
        trips = self._trip_values(self._market, Drives.of(self._pricing.graph, walks))
        return [float(one) for one in trips + super()._scores(walks)]

    def _trip_values(self, market: Market, drives: Drives) -> Floats:
        # A route that saves nothing is still told from another by its shape.
        least_min = 1e-6 * self._market.promise.sum() + 1e-30
        return self._weight * np.log1p(self._pricing.saved_min(market, drives).max(axis=0) / least_min)

    def _chains(
        self, values: LegValues, starts: Sequence[Ints], this: Round, walks: Sequence[Walk]
    ) -> Chains:
        market = self._everywhere
        if this.near:
            offers = self._pricing.offers(Drives.of(self._pricing.graph, walks))[0]
            market = self._market.around(offers, _SLACK_MIN, _PAIRS_NEARBY)

        def trip_values(routes: Ints) -> Floats:
            return self._trip_values(market, Drives(*values.legs.turns_of(routes)))

        return _TripChains(values, starts, self._rng, trip_values)

    def _rough_values(self, drives: Drives) -> Floats:
        return self._trip_values(self._everywhere, drives)

    @cached_property
    def _everywhere(self) -> Market:
        return self._market.sample(_PAIRS_EVERYWHERE)

    def _set_scale(self) -> None:
        self._worth = Worth(_WORTH * self._weight, 0.0)

    def _widen(self, walk: Walk) -> None:
        """A logarithm's scale is the same for any route."""


class _TripChains(Chains):
    """Trips cost too much to price for every waypoint, so each chain tries one of the plainer ones."""

    def __init__(
        self,
        values: LegValues,
        starts: Sequence[Ints],
        rng: np.random.Generator,
        trip_values: Callable[[Ints], Floats],
    ) -> None:
        super().__init__(values, starts, rng)
        self._trip_values = trip_values
        self.value += trip_values(self.routes)

    def _step(self, temperature: Floats, fine: float, noise: np.ndarray) -> None:
        values, legs = self._values, self._legs
        opened, gap, start, end, pairs = self._open()
        rest_use, rest_gain, rest_places, rest_shape = self._totals(pairs)
        use = legs.use.take(start, 0) + legs.use.T.take(end, 0) + rest_use[:, None]
        # Unlike the use, the cost tells routes apart on a regular grid too.
        cost = legs.cost.take(start, 0) + legs.cost.T.take(end, 0) + legs.cost.take(pairs).sum(1)[:, None]
        cost_now = legs.cost.take(self._pairs(self.routes)).sum(1)[:, None]
        is_new = np.abs(cost - cost_now) > 1e-11 * cost_now
        row, waypoint = (is_new & (use < np.maximum(self.use, 1 + MOST_OVERRUN)[:, None])).nonzero()
        if not len(row):
            return

        out, back = self._between[start[row], waypoint], self._between[waypoint, end[row]]
        use, value = use[row, waypoint], rest_gain[row] + values.gain[out] + values.gain[back]
        for bits, of_leg, rest in (
            (values.places, values.place_bits, rest_places),
            (values.shape, values.shape_bits, rest_shape),
        ):
            value += bits.value(of_leg.take(out, 0) | of_leg.take(back, 0) | rest.take(row, 0))
        fined = value - fine * np.maximum(use - 1, 0)
        hope = fined + _IDLE_COST * np.minimum(use - 1, 0) + _CHOOSING_HEAT * noise[row, waypoint]

        tried = least_of_each(row, -hope)
        row, waypoint, use, value, fined = row[tried], waypoint[tried], use[tried], value[tried], fined[tried]
        opened[row, gap[row]] = waypoint
        trips = self._trip_values(opened[row])
        won = fined + trips - self._fined(fine)[row] > temperature[row] * self._rng.logistic(size=len(row))
        self._close(opened, gap, row[won], waypoint[won], use[won], (value + trips)[won])
