"""A scheme's rewards in an area, and the one scoring function. docs/method.md gives the formula."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.arrays import Floats, Ints
from cruise_planner.design.schemes.scheme import Scheme
from cruise_planner.network.route import Route
from cruise_planner.sources.directed import road_of
from cruise_planner.transit.demand.categories import default_weights
from cruise_planner.transit.demand.periods import Period
from cruise_planner.transit.demand.place_index import PlaceIndex


@dataclass(frozen=True, eq=False)
class Rewards:
    scheme: Scheme
    place_index: PlaceIndex
    period: Period = "all-day"
    scope: Ints | None = None  # the roads that the budget reaches, if not all of the index's
    # How much of each place's weight and each road's reward other services leave to be won.
    place_share: Floats | float = 1.0
    road_share: Floats | float = 1.0
    trip_share: Floats | float = 0.0  # for each directed road: the trips along it, as a share of a full flow

    def left_by(self, route: Route) -> "Rewards":
        """The rewards for a further route, which gains nothing where this one goes already."""
        index, roads = self.place_index, road_of(route.roads)
        place_is_left = np.ones(len(index.places))
        place_is_left[self.bands[roads].indices % max(len(index.places), 1)] = 0
        road_is_left = np.ones(len(index.arrays.lines))
        road_is_left[roads] = 0
        for one, other in permutations((index.carriageways.first, index.carriageways.second)):
            road_is_left[other[np.isin(one, roads)]] = 0
        return replace(
            self, place_share=self.place_share * place_is_left, road_share=self.road_share * road_is_left
        )

    @cached_property
    def place_weight(self) -> Floats:
        """Of each of the index's pieces."""
        index = self.place_index
        weights = default_weights() | dict(self.scheme.categories) if self.scheme.places.by_category else {}
        return np.asarray(index.pieces.weights(weights, self.period)[index.places] * self.place_share)

    @cached_property
    def bands(self) -> csr_array:
        """Roads by bands: column `band * places + place` is set where a road comes that near the place."""
        index, settings = self.place_index, self.scheme.places
        counts = index.arrays.column("boardable")[index.near_road] | (not settings.boarding_only)
        blocks = [np.flatnonzero(counts & (index.near_m <= band_m)) for band_m in settings.bands_m]
        rows = index.near_road[np.concatenate(blocks)].astype(np.int32)
        columns = [index.near_place[pairs] + band * len(index.places) for band, pairs in enumerate(blocks)]
        shape = (len(index.arrays.lines), len(blocks) * len(index.places))
        return csr_array(
            (np.ones(len(rows), dtype=bool), (rows, np.concatenate(columns).astype(np.int32))), shape
        )

    @cached_property
    def band_value(self) -> Floats:
        """What each band adds to the one outside it, so that a place earns its nearest band's value."""
        steps = -np.diff(self.scheme.places.band_values, append=0.0)
        return np.outer(steps, self.place_weight).ravel()

    @cached_property
    def band_score(self) -> Floats:
        """`band_value`, scaled so that all that can be reached adds up to the scheme's place weight."""
        bands = (self.bands if self.scope is None else self.bands[self.scope]).indices
        reachable = self.band_value[np.bincount(bands, minlength=len(self.band_value)) > 0].sum()
        return np.asarray(self.band_value * (self.scheme.places.weight / reachable if reachable else 0.0))

    @cached_property
    def class_reward(self) -> Floats:
        """Per metre of each road."""
        roads = self.scheme.roads
        by_class = np.array([roads.expressway, roads.arterial, roads.secondary, roads.local], dtype=float)
        reward = by_class[self.place_index.arrays.column("road_class")]
        return np.asarray(np.minimum(reward, reward * self.road_share))

    @property
    def lane_reward(self) -> Floats:
        """Per metre of each directed road."""
        arrays, roads = self.place_index.arrays, self.scheme.roads
        extra_lanes = np.maximum(arrays.both_ways("lanes_forward", "lanes_backward") - 1, 0)
        bus_lane = arrays.both_ways("bus_lane_forward", "bus_lane_backward")
        return np.asarray(roads.extra_lane * extra_lanes + roads.bus_lane * bus_lane, dtype=float)

    @cached_property
    def direction_reward_m(self) -> Floats:
        """What each directed road earns for its lanes, trips and stops."""
        per_m = self.lane_reward + self.scheme.trips.weight * self.trip_share
        lanes_m = per_m * np.repeat(self.place_index.arrays.length_m, 2)
        stop_m = self.scheme.roads.existing_stop_m
        return lanes_m + stop_m * self.place_index.kerb_stops if stop_m else lanes_m

    @cached_property
    def turn_reward_m(self) -> Floats:
        """By TurnKind. The second half of a U-turn across a median gives back what the first half cost."""
        turns = self.scheme.turns
        kinds = [0, turns.straight_m, turns.near_side_m, turns.far_side_m, turns.u_turn_m]
        return np.array([*kinds, turns.u_turn_m - turns.far_side_m], dtype=float)


@dataclass(frozen=True, eq=False)
class Score:
    """The arrays hold what each directed road of the route adds, in driving order."""

    places: Floats
    roads: Floats
    repeat: Floats
    turns: Floats
    loops: float

    @property
    def total(self) -> float:
        return float((self.places + self.roads + self.repeat + self.turns).sum() + self.loops)


def score_route(route: Route, rewards: Rewards, budget_m: float) -> Score:
    """With an infinite budget, the route's own length takes its place."""
    scale_m = budget_m if np.isfinite(budget_m) else route.length_m
    roads, shape = road_of(route.roads), rewards.scheme.shape
    reached = rewards.bands[roads].tocoo()
    bands, first = np.unique(reached.col, return_index=True)
    first_m = route.first_pass_m(rewards.place_index.carriageways)
    new_direction = np.zeros(len(roads))
    new_direction[np.unique(route.roads, return_index=True)[1]] = 1
    road_reward_m = (
        rewards.class_reward[roads] * first_m + rewards.direction_reward_m[route.roads] * new_direction
    )
    return Score(
        places=np.bincount(reached.row[first], rewards.band_score[bands], len(roads)).astype(float),
        roads=road_reward_m / scale_m,
        repeat=shape.repeat_penalty * (first_m - route.lengths_m) / scale_m,
        turns=rewards.turn_reward_m[route.counted_turns] / scale_m,
        loops=-shape.extra_loop_penalty_m * route.extra_loops / scale_m,
    )
