"""Stops where they save trips the most time."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from cruise_planner.design.riders.market import Market
from cruise_planner.network.route import Route
from cruise_planner.progress import Progress
from cruise_planner.transit.fleet import Fleet
from cruise_planner.transit.run_times import driving_seconds
from cruise_planner.transit.stops.calls import Call
from cruise_planner.transit.stops.placing import StopChoice, Stops
from cruise_planner.transit.stops.spacing import USUAL_GAPS
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.zone_times import ZoneTimes

_EXISTING_STOP_WORTH = 0.15  # of what an average stop saves
_SPOTS_TRIED = 10


def stops_for_trips(
    area: StudyArea,
    times: ZoneTimes,
    route: Route,
    fleet: Fleet,
    calls: Sequence[Call],
    progress: Progress,
    *,
    is_final: bool,
) -> Stops:
    """First where gaining trips begin and end. On a final route, each then moves to where it saves most."""
    choice, service = StopChoice.of(area, route, calls), area.service
    spots = choice.spots
    if len(spots) < 2:
        return choice.stops(np.arange(len(spots)))
    driving_min = driving_seconds(route, service, np.append(spots.along_m, route.length_m)) / 60
    access = times.access(spots.road_xy, progress.part(0, 0.4))
    dwells = route.length_m / service.stop_spacing_m
    headway_min, cycle_min = fleet.mean_timing(
        driving_min[-1] + dwells * service.added_dwell_s / 60, route.closed
    )
    market, both_ways = Market.of(times, access, headway_min / 2), fleet.both_ways or not route.closed

    def gains(chosen: np.ndarray, dwell_min: float) -> tuple[np.ndarray, np.ndarray]:
        time_min = driving_min[chosen] + dwell_min * np.arange(len(chosen))
        pairs, gain_min = market.gains(chosen, time_min, headway_min, cycle_min, both_ways=both_ways)
        return pairs, gain_min * market.trips[pairs]

    every = np.arange(0, len(spots), 4)
    pairs, saved_min = gains(every, dwells * service.added_dwell_s / 60 / len(every))
    ends = np.concatenate([market.origin[pairs], market.destination[pairs]])
    weights = np.bincount(ends, np.tile(saved_min, 2), len(market.xy)).astype(float)
    doors = area.walking.doors(spots.road_xy), area.walking.doors(market.xy)
    chosen = choice.best(
        csr_array(area.walking.walks_m(*doors, service.walk_m)), weights, progress.part(0.4, 0.6)
    )
    if not is_final:
        return choice.stops(chosen)

    def value(stops: np.ndarray) -> float:
        return float(gains(stops, service.added_dwell_s / 60)[1].sum())

    bonus = _EXISTING_STOP_WORTH * value(chosen) / len(chosen) * (spots.existing >= 0)
    along_m = np.append(spots.along_m, spots.along_m[0] + route.length_m)
    least_m, most_m = np.multiply(USUAL_GAPS, service.stop_spacing_m)
    for at in range(1, len(chosen) - (not route.closed)):
        progress.check()
        before, after = chosen[at - 1], chosen[at + 1] if at + 1 < len(chosen) else len(spots)
        options = np.arange(before + 1, after)
        gaps_m = np.stack([along_m[options] - along_m[before], along_m[after] - along_m[options]])
        options = options[((gaps_m >= least_m) & (gaps_m <= most_m)).all(axis=0)]
        is_tried = (np.arange(len(options)) % (len(options) // _SPOTS_TRIED + 1) == 0) | (bonus[options] > 0)
        if chosen[at] not in choice.required:
            chosen[at] = max(
                [chosen[at], *options[is_tried]],
                key=lambda spot: value(np.concatenate([chosen[:at], [spot], chosen[at + 1 :]])) + bonus[spot],
            )
    return choice.stops(chosen)
