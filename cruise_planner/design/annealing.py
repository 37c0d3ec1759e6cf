"""Simulated annealing of many routes side by side.

In a step, each chain opens a gap in its route, and closes it through whichever waypoint earns most once
Gumbel noise is added. So one expression prices thousands of changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.design.bits import Words
from cruise_planner.design.leg_values import LegValues
from cruise_planner.progress import Progress

# A route may overrun its budget by this share, at a price that rises through the run, steeply at its end.
MOST_OVERRUN = 0.2
_KEENNESS_AT, _KEENNESS = (0.0, 0.8, 1.0), (0.2, 0.8, 5.0)
# Half of the chains start hotter: a few valuable places need more heat than many small ones.
_HEAT = 2.5
_WIDEST_GAP = 0.7  # of the route. Most are far smaller
_PRICED_PER_CHAIN = 16
# Now and then a chain that lags a neighbour by several temperatures takes over its route. Neighbours
# start alike, so that one good route does not crowd out all others.
_STEPS_PER_CULL, _LAG = 4, 2.0


@dataclass(frozen=True)
class Worth:
    """About what a whole budget earns, which sets the scale of temperatures and prices."""

    places: float
    roads: float

    @property
    def scale(self) -> float:
        return self.places + 0.5 * self.roads + 1e-9

    def price(self, keenness: Floats) -> Floats:
        """Of a whole budget. More distance finds ever fewer places, but earns as much for its roads."""
        return keenness * self.places + (0.6 + 0.6 * keenness) * self.roads + 1e-9


@dataclass(frozen=True)
class Schedule:
    """Temperatures are shares of a good route's worth."""

    steps: int
    first_temperature: float
    last_temperature: float


class Chains:
    """A row of `routes` holds the waypoints of one route, and then its sink again to fill the row."""

    def __init__(self, values: LegValues, starts: Sequence[Ints], rng: np.random.Generator) -> None:
        self._values, self._legs, self._rng = values, values.legs, rng
        self._rows, self._count = np.arange(len(starts)), len(values.legs.segments)
        self._between = np.maximum(values.legs.between, 0)
        # Each from a waypoint and to it, so that a step reads whole rows.
        self._use, self._hope = (
            (table.astype(np.float32), table.T.astype(np.float32, order="C"))
            for table in (values.legs.use, values.hope[self._between])
        )
        self.routes = np.repeat([start[-1:] for start in starts], max(map(len, starts)) + 1, axis=1)
        for row, start in zip(self.routes, starts, strict=True):
            row[: len(start)] = start
        while self._simplify():
            pass
        self.use, gain, places, shape = self._totals(self._pairs(self.routes))
        self.value = gain + values.places.value(places) + values.shape.value(shape)

    def anneal(self, schedule: Schedule, worth: Worth, progress: Progress) -> list[Ints]:
        """The best route of each chain that came within the budget: the best first, and each once."""
        steps, rows, rng, size = schedule.steps, self._rows, self._rng, self.routes.shape[0] * self._count
        first = schedule.first_temperature * np.where(rows // 2 % 2, _HEAT, 1)
        temperatures = np.geomspace(first, schedule.last_temperature, steps) * worth.scale
        fines = worth.price(np.exp(np.interp(np.linspace(0, 1, steps), _KEENNESS_AT, np.log(_KEENNESS))))
        noise = -np.log(rng.standard_exponential(2 * size, dtype=np.float32) + 1e-30)
        best, best_routes = np.full(len(rows), -np.inf), list(self.routes)
        for step, (temperature, fine) in enumerate(zip(temperatures, fines.tolist(), strict=True), 1):
            progress.advance(step / steps)
            self._step(temperature, fine, noise[rng.integers(size) :][:size].reshape(len(rows), -1))
            # The start does not count, so that a chain which settles elsewhere adds to the variety.
            if step > steps // 4:
                for row in ((self.value > best) & (self.use <= 1 + 1e-12)).nonzero()[0].tolist():
                    best[row], best_routes[row] = self.value[row], self.routes[row]
            if not step % _STEPS_PER_CULL:
                self._cull(temperature, fine)
        ranked = np.unique(-best.round(6), return_index=True)[1]
        return [best_routes[row] for row in ranked if np.isfinite(best[row])]

    def _step(self, temperature: Floats, fine: float, noise: np.ndarray) -> None:
        """Each test prices more of the truth than the one before, for fewer waypoints."""
        values, rows = self._values, self._rows
        opened, gap, start, end, pairs = self._open()
        rest_use, rest_gain, rest_places, rest_shape = self._totals(pairs)
        rest_gain += values.shape.value(rest_shape)
        to_beat = self._fined(fine) + temperature * self._rng.gumbel(size=len(rows))

        heat, over_rest, over_now, head_start, hope = np.array(
            [temperature, rest_use - 1, self.use - 1, rest_gain - to_beat, values.places.value(rest_places)],
            dtype=np.float32,
        )[:, :, None]
        over = self._use[0].take(start, 0) + self._use[1].take(end, 0) + over_rest
        lead = heat * noise - fine * np.maximum(over, 0) + head_start
        is_open = lead + self._hope[0].take(start, 0) + self._hope[1].take(end, 0) > -hope
        is_open &= (over < np.maximum(over_now, MOST_OVERRUN)) & (np.abs(over - over_now) > 1e-6)
        tried = is_open.ravel().nonzero()[0]
        if len(tried) > (most := _PRICED_PER_CHAIN * len(rows)):
            luck = noise.take(tried)
            tried = tried[luck >= np.sort(luck)[-most]]

        row, waypoint = np.divmod(tried, self._count)
        out, back = self._between[start[row], waypoint], self._between[waypoint, end[row]]
        places = values.place_bits.take(out, 0)
        places |= values.place_bits.take(back, 0)
        places |= rest_places.take(row, 0)
        gain = values.gain[out] + values.gain[back] + values.places.value(places)
        left = (lead.take(tried) + gain + values.shape_gain[out] + values.shape_gain[back] > 0).nonzero()[0]

        row, waypoint = row[left], waypoint[left]
        shape = values.shape_bits.take(out[left], 0)
        shape |= values.shape_bits.take(back[left], 0)
        shape &= (~rest_shape).take(row, 0)
        gain = gain[left] + values.shape.value(shape)
        leads = np.zeros((len(rows), 1 + self._count))  # the first column stands for no change
        leads[row, 1 + waypoint] = lead[row, waypoint] + gain
        won = (leads.argmax(1)[row] == 1 + waypoint).nonzero()[0]

        row, waypoint = row[won], waypoint[won]
        use = rest_use[row] + self._legs.use[start[row], waypoint] + self._legs.use[waypoint, end[row]]
        self._close(opened, gap, row, waypoint, use, rest_gain[row] + gain[won])

    def _close(self, opened: Ints, gap: Ints, row: Ints, waypoint: Ints, use: Floats, value: Floats) -> None:
        """Some of the chains take a waypoint into their gap."""
        opened[row, gap[row]] = waypoint
        keeps = np.zeros(len(self._rows), dtype=bool)
        keeps[row] = self._keeps_order(opened[row])
        self.use[keeps], self.value[keeps] = use[keeps[row]], value[keeps[row]]
        self.routes = np.where(
            keeps[:, None], opened, self.routes.take(np.arange(opened.shape[1]), 1, mode="clip")
        )
        self._simplify()

    def _open(self) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """The routes with a gap anywhere, the column that closes it, its ends, and the legs that are left."""
        legs, rows, routes = self._legs, self._rows, self.routes
        where, size = self._rng.random((2, len(rows)))
        leg = self._between.take(self._pairs(routes))
        hops = legs.hops.take(leg)
        ends = hops.cumsum(1)
        total = ends[:, -1]
        span = (size**3 * (total * _WIDEST_GAP + 3)).astype(np.intp)
        first = (where * (total + span)).astype(np.intp) - span
        cuts = np.array([np.maximum(first, 0), np.minimum(first + span + 1, total)])
        at = np.minimum((ends <= cuts[:, :, None]).sum(2), leg.shape[1] - 1)
        start, end = legs.passes[leg[rows, at], cuts - (ends - hops)[rows, at]]
        column, gap = np.arange(routes.shape[1] + 3), at[0] + 2
        source = column + (column >= gap[:, None]) * (at[1] - gap - 1)[:, None]
        opened = routes.take(np.minimum(source, routes.shape[1] - 1) + rows[:, None] * routes.shape[1])
        opened[rows, gap - 1] = opened[rows, gap] = start
        opened[rows, gap + 1] = end = np.where(cuts[1] < total, end, routes[:, -1])
        pairs = self._pairs(opened)
        pairs[rows, gap] = 0
        return opened, gap, start.astype(np.intp), end, pairs

    def _keeps_order(self, routes: Ints) -> Bools | bool:
        """Of the via points, where they have one."""
        legs, constraints = self._legs, self._legs.objective.search_graph.constraints
        if not constraints.in_order or len(constraints.vias) < 2 or not len(routes):
            return True
        leg = self._between.take(self._pairs(routes))
        is_passed = np.arange(legs.passes.shape[1]) < legs.hops[leg, None]
        via = np.where(is_passed, legs.via_at[legs.passes[leg]], -1).reshape(len(routes), -1)
        is_due = np.ones(via.shape, dtype=bool)
        for number in range(len(constraints.vias)):
            is_due = np.logical_or.accumulate(is_due & (via == number), axis=1)
        return np.asarray(is_due[:, -1])

    def _cull(self, temperature: Floats, fine: float) -> None:
        rows = self._rows
        fined = self._fined(fine)
        rival = np.roll(self._rows, self._rng.choice([-2, -1, 1, 2]))
        lags = fined[rival] - fined > _LAG * temperature * self._rng.standard_exponential(len(rows))
        kept = np.where(lags, rival, rows)
        self.routes, self.value, self.use = self.routes[kept], self.value[kept], self.use[kept]

    def _fined(self, fine: float) -> Floats:
        return np.asarray(self.value - fine * np.maximum(self.use - 1, 0))

    def _pairs(self, routes: Ints) -> Ints:
        """Each leg's place in a flat table from waypoints to waypoints."""
        return routes[:, :-1] * self._count + routes[:, 1:]

    def _totals(self, pairs: Ints) -> tuple[Floats, Floats, Words, Words]:
        values, leg = self._values, self._between.take(pairs.T)
        return (
            self._legs.use.take(pairs).sum(1),
            values.gain.take(leg).sum(0),
            np.bitwise_or.reduce(values.place_bits.take(leg, 0)),
            np.bitwise_or.reduce(values.shape_bits.take(leg, 0)),
        )

    def _simplify(self) -> bool:
        """Drops waypoints that the route would pass anyway, but never two in a row. Says if it did."""
        routes, cost = self.routes, self._legs.cost
        each, direct = cost.take(self._pairs(routes)), cost.take(routes[:, :-2] * self._count + routes[:, 2:])
        is_idle, is_filler = np.zeros(routes.shape, dtype=bool), routes == routes[:, -1:]
        is_idle[:, 1:-1] = (
            np.abs(each[:, :-1] + each[:, 1:] - direct) <= 1e-11 * each[:, :-1] + 1e-11 * each[:, 1:]
        )
        is_idle[:, 1::2] &= ~is_idle[:, :-1:2]
        is_idle[:, 2::2] &= ~is_idle[:, 1:-1:2]
        is_kept = ~(is_idle | is_filler)
        counts = is_kept.sum(1)
        self.routes = routes[:, -1:].repeat(counts.max() + 1, 1)
        self.routes[np.arange(self.routes.shape[1]) < counts[:, None]] = routes[is_kept]
        return bool((is_idle > is_filler).any())
