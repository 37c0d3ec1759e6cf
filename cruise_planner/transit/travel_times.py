"""Minutes from door to door, on the walking network and the timetable, with waits and transfers."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array

from cruise_planner.arrays import Floats, by_strips
from cruise_planner.cores import Job, on_cores
from cruise_planner.network.walking import Doors, WalkingNetwork
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.raptor import NEVER, TICK_S, Batch, Runs, Ticks, Walks, ride_ticks
from cruise_planner.sources.bus_lines.line import BusLine
from cruise_planner.transit.schedules import Schedule, schedules_of
from cruise_planner.transit.service_week import DayType
from cruise_planner.transit.settings import (
    JourneySettings,
    ServiceSettings,
)
from cruise_planner.transit.zone_times import TRANSFER_MIN, Minutes

LEAST_CHANGE_S = 60.0
_DEPARTURES_A_DAY = 11
_BATCHES_PER_STEP = 12  # of the progress bar, which hears nothing from other cores


def transit_minutes(
    walking: WalkingNetwork,
    service: ServiceSettings,
    lines: Sequence[BusLine],
    xy: Floats,
    progress: Progress = UNWATCHED,
) -> Minutes:
    """From each point to each, by at least one ride: the mean over the service hours, or inf past the limit.

    A transfer counts for TRANSFER_MIN more, and a departure with no journey for the limit.
    """
    settings = JourneySettings()
    leaves_s = spread_over(service.day, _DEPARTURES_A_DAY)
    doors, limit = walking.doors(xy, progress), round(settings.max_trip_min * 60 / TICK_S)
    minutes = np.empty((len(xy), len(xy)), np.float32)
    schedules = schedules_of(lines, service)
    batches = journeys(
        walking, schedules, doors, doors, leaves_s, settings, TRANSFER_MIN, progress.part(0, 0.2)
    )
    for (origins, search), part in progress.part(0.2, 1).each(batches):
        mean = np.minimum(search(part), limit).mean(axis=1, dtype=np.float32).T
        minutes[origins] = np.where(mean < limit, mean * (TICK_S / 60), np.inf)
    return minutes


def median_minutes(
    walking: WalkingNetwork,
    schedules: Sequence[Schedule],
    origins: Doors,
    destinations: Doors,
    leaves_s: Floats,
    settings: JourneySettings,
    progress: Progress = UNWATCHED,
) -> Minutes:
    """Origins by destinations, on foot or by the timetable: the median over the departures, or inf."""
    minutes = np.empty((len(origins), len(destinations)), np.float32)
    order = by_strips(origins.xy)  # neighbours share their first lines
    origins = origins[order]
    batches = journeys(
        walking, schedules, origins, destinations, leaves_s, settings, 0, progress.part(0, 0.1)
    )

    def least(rows: slice, search: Job[Ticks], part: Progress) -> Minutes:
        middle = _median(search(part.part(0, 0.8))).T
        own = np.where(middle < NEVER, middle * (TICK_S / 60), np.inf).astype(np.float32)
        walks = _walks_m(
            walking, origins[rows], destinations, settings.whole_walk_m, part.part(0.8, 1)
        ).tocoo()
        pairs = walks.row, walks.col
        own[pairs] = np.minimum(own[pairs], walks.data * settings.walk_s_per_m / 60)
        return own

    for first, part in progress.part(0.1, 1).each(range(0, len(batches), _BATCHES_PER_STEP)):
        some = batches[first : first + _BATCHES_PER_STEP]
        for (rows, _), own in zip(some, on_cores([partial(least, *one) for one in some], part), strict=True):
            minutes[order[rows]] = own
    return minutes


def spread_departures(start_s: float, end_s: float, count: int) -> Floats:
    """At even gaps. A prime `count` meets every part of a round headway, unless the gap is round too."""
    if end_s == start_s:
        return np.array([start_s], dtype=float)
    if count > 1 and (end_s - start_s) / count % 900 == 0:
        count += 2
    return np.asarray(start_s + (np.arange(count) + 0.5) * (end_s - start_s) / count)


def spread_over(day: DayType, count: int) -> Floats:
    """At even gaps through its service hours."""
    starts_s, ends_s, _ = np.transpose(day.periods)
    so_far_s = np.cumsum(ends_s - starts_s)
    leaves_s = spread_departures(0, so_far_s[-1], count)
    return np.asarray(leaves_s + (ends_s - so_far_s)[np.searchsorted(so_far_s, leaves_s)])


def journeys(
    walking: WalkingNetwork,
    schedules: Sequence[Schedule],
    origins: Doors,
    destinations: Doors,
    leaves_s: Floats,
    settings: JourneySettings,
    transfer_min: float,
    progress: Progress,
) -> list[Batch]:
    """As `ride_ticks` gives them."""
    max_s = settings.max_trip_min * 60
    stops, timetable = _on_network(walking, schedules, leaves_s.min(), leaves_s.max() + max_s, settings)

    def to_stops(doors: Doors, part: Progress) -> csr_array:
        return _walks_m(walking, doors, stops, settings.stop_walk_m, part) * settings.walk_s_per_m

    access_s = to_stops(origins, progress.part(0, 0.25))
    egress_s = access_s if destinations is origins else to_stops(destinations, progress.part(0.25, 0.5))
    change_s = csr_array(eye_array(len(stops)))
    if settings.max_rides > 1:
        change_s = change_s + to_stops(stops, progress.part(0.5, 1))
        change_s.setdiag(LEAST_CHANGE_S)
        change_s.data = np.maximum(change_s.data, LEAST_CHANGE_S)
    return ride_ticks(
        timetable,
        Walks(access_s, change_s, egress_s),
        leaves_s,
        max_rides=settings.max_rides,
        max_s=max_s,
        transfer_s=transfer_min * 60,
    )


def _median(ticks: Ticks) -> Ticks:
    """Along the middle axis; of two, the later. Found bit by bit, which is quicker than a sort."""
    median = np.zeros_like(ticks[:, 0])
    for bit in reversed(range(NEVER.bit_length())):
        trial = median | np.int16(1 << bit)
        below = (ticks < trial[:, None]).view(np.uint8).sum(axis=1, dtype=np.uint8)
        median = np.where(below <= ticks.shape[1] // 2, trial, median)
    return median


def _walks_m(
    walking: WalkingNetwork, doors: Doors, others: Doors, limit_m: float, progress: Progress
) -> csr_array:
    """A walk is as long either way, so the search starts from the fewer."""
    if len(others) < len(doors):
        return _walks_m(walking, others, doors, limit_m, progress).T.tocsr()
    order = by_strips(doors.xy)
    return walking.walks_m(doors[order], others, limit_m, progress)[np.argsort(order)]


def _on_network(
    walking: WalkingNetwork,
    schedules: Sequence[Schedule],
    start_s: float,
    end_s: float,
    settings: JourneySettings,
) -> tuple[Doors, list[Runs]]:
    """The stops within a walk of the ways, and the calls there of what runs between the two times."""
    running = [one for one in schedules if one.runs_between(start_s, end_s)]
    xy, stop = np.unique(
        np.vstack([np.empty((0, 2)), *(one.xy for one in running)]), axis=0, return_inverse=True
    )
    doors = walking.doors(xy)
    kept = by_strips(xy)
    kept = kept[doors.access_m[kept] <= settings.stop_walk_m]
    number = np.full(len(xy), -1)
    number[kept] = np.arange(len(kept))
    timetable = []
    for one, stops in zip(
        running, np.split(number[stop.ravel()], np.cumsum([len(one.xy) for one in running])), strict=False
    ):
        if len(calls := np.flatnonzero(stops >= 0)) > 1:
            times_s = one.arrival_s[:, calls], one.departure_s[:, calls]
            timetable.append(Runs(stops[calls], one.boards[calls], one.alights[calls], *times_s))
    return doors[kept], timetable
