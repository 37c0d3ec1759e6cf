"""Stops where they save trips the most time."""

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.arrays import Ints
from cruise_planner.design.riders.market import PAIRS, Market, Offers
from cruise_planner.progress import Progress
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.run_times import driving_seconds
from cruise_planner.transit.stops.placing import StopChoice, Stops
from cruise_planner.transit.zone_times import Minutes, ZoneTimes

_EXISTING_STOP_WORTH = 0.12  # of what an average stop saves
_KEENNESS = 12.0  # a few metres can decide whether a ride beats walking, so even gaps count for less here
_PAIRS, _SLACK_MIN, _SPOTS_PER_SAMPLE = 3000, 0.5, 6


def stops_for_trips(
    choice: StopChoice, times: ZoneTimes, walk_min: Minutes, fleet: Fleet, progress: Progress
) -> Stops:
    """`walk_min` is the choice's spots by zones."""
    route, service = choice.route, choice.area.service
    spots, dwell_min = choice.spots, service.added_dwell_s / 60
    if len(spots) < 2:
        return choice.stops(np.arange(len(spots)))
    driving_min = driving_seconds(route, service, np.append(spots.along_m, route.length_m)) / 60
    time_min = driving_min + np.linspace(0, choice.most_between * dwell_min, len(driving_min))
    headway_min, cycle_min = fleet.mean_timing(time_min[-1], route.closed)

    calls = np.arange(len(spots) + route.closed)  # a loop ends with its first spot again

    def stopping_at(some: Ints) -> Offers:
        return Offers(
            some[None, :, None] % len(spots),
            time_min[None, some, None],
            np.array([headway_min / 2]),
            None if cycle_min is None else np.array([cycle_min]),
            fleet.both_ways or not route.closed,
        )

    market = Market.of(times, times.access_by(walk_min), headway_min / 2, PAIRS)
    market = market.around(stopping_at(np.union1d(calls[::_SPOTS_PER_SAMPLE], calls[-1])), _SLACK_MIN, _PAIRS)
    worth_min, load = market.worth_of_stops(stopping_at(calls))
    if route.closed:
        worth_min[0] = np.maximum(worth_min[0], worth_min[-1])
    worth_min, load = worth_min[: len(spots)], load[: len(spots)]
    # Each trip counts at both its ends.
    average_min = worth_min.max(axis=0, initial=0).sum() / 2 / (choice.most_between + 1) or 1.0
    # A stop holds up those on board, so stops lie further apart where the bus is full.
    own = _EXISTING_STOP_WORTH * (spots.existing >= 0) - dwell_min * (load - load.mean()) / average_min
    worth = csr_array(worth_min * (_KEENNESS / average_min))
    return choice.stops(choice.best(worth, _KEENNESS * own, progress))
