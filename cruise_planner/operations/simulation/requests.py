"""A day of requests: drawn from a town's trips, or replayed from real ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from cruise_planner.arrays import Floats, Ints, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.bookings import Bookings
from cruise_planner.transit.demand.categories import default_weights
from cruise_planner.transit.demand.travel_demand import TripEnds
from cruise_planner.transit.line import Line
from cruise_planner.transit.service_week import TRIPS_BY_HOUR
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import DAY_S

_LEAST_TRIP_M = 600.0  # as the crow flies: a shorter trip is a walk of under ten minutes
_DOORS_PER_ZONE = 6
_SHIFT_S = 1800.0  # of a booking that is drawn again


@dataclass(frozen=True)
class Hours:
    """Of service, in seconds from midnight. A day with a break has several spans."""

    spans: tuple[tuple[float, float], ...]

    @property
    def start_s(self) -> float:
        return self.spans[0][0]

    @property
    def end_s(self) -> float:
        return self.spans[-1][1]

    @property
    def length_s(self) -> float:
        return sum(end_s - start_s for start_s, end_s in self.spans)

    def resumes_s(self, time_s: float) -> float:
        """That time if it is in service, and else the next that is."""
        for start_s, end_s in self.spans:
            if time_s < end_s:
                return max(start_s, time_s)
        return np.inf

    def holds(self, time_s: float) -> bool:
        return self.resumes_s(time_s) == time_s


@dataclass(frozen=True, eq=False)
class Requests:
    """In the order that they are made. Their ends are rows of the demand's `door_xy`."""

    number: Ints  # from 1; of a booking, its place in the table
    asked_s: Floats  # when the rider sets out from the door
    origin: Ints
    destination: Ints
    passengers: Ints
    board_by_s: Floats  # infinite unless a booking says
    arrive_by_s: Floats

    def __len__(self) -> int:
        return len(self.number)

    def __getitem__(self, rows: Ints | slice) -> "Requests":
        return Requests(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True, eq=False)
class DrawnDemand:
    """The trips that start and end near some lines."""

    door_xy: Floats  # the same number for each zone in turn
    shares: Floats  # of the trips, from zone to zone

    @classmethod
    def near(cls, area: StudyArea, lines: Sequence[Line], zone_m: float) -> "DrawnDemand":
        demand, routes = area.demand, shapely.multilinestrings([line.route.line for line in lines])
        shapely.prepare(routes)
        zones = np.flatnonzero(shapely.dwithin(routes, shapely.points(demand.xy), zone_m))
        trips = demand.trips[np.ix_(zones, zones)].astype(float)
        longer = trips * (cdist(demand.xy[zones], demand.xy[zones]) >= _LEAST_TRIP_M)
        trips = longer if longer.any() else trips
        if not trips.any():
            message = tr("None of the town's trips starts and ends near this route. Widen the area served.")
            raise InputError(message, setting="zone_m")
        places = TripEnds.of(area.pieces.xy, area.pieces.weights(default_weights(), area.settings.period))
        ends = area.homes.ends.scaled_to(1) + places.scaled_to(1)
        return cls(_doors(ends, demand.zones_of(ends.xy), zones, demand.xy), trips / trips.sum())

    @property
    def starts(self) -> Floats:
        """The share of the requests that each door makes."""
        return np.repeat(self.shares.sum(axis=1), _DOORS_PER_ZONE) / _DOORS_PER_ZONE

    def day(self, count: int, hours: Hours, rng: np.random.Generator) -> Requests:
        seconds = np.concatenate([np.arange(*np.ceil(span)) for span in hours.spans])
        weights = np.take(TRIPS_BY_HOUR, (seconds // 3600).astype(int), mode="wrap")
        asked_s = np.sort(rng.choice(seconds, count, p=weights / weights.sum()))
        zones = np.divmod(rng.choice(self.shares.size, count, p=self.shares.ravel()), len(self.shares))
        origin, destination = np.multiply(zones, _DOORS_PER_ZONE) + rng.integers(
            _DOORS_PER_ZONE, size=(2, count)
        )
        never = np.full(count, np.inf)
        return Requests(
            np.arange(count) + 1, asked_s, origin, destination, np.ones(count, np.intp), never, never
        )


@dataclass(frozen=True, eq=False)
class ReplayedDemand:
    door_xy: Floats  # NaN where a booking has no position
    booked: Requests

    @classmethod
    def of(cls, bookings: Bookings, depot_xy: Floats, hours: Hours, most_wait_s: float) -> "ReplayedDemand":
        """A booking that names no drop-off goes to the depot."""
        asked_s = np.where(
            np.isfinite(bookings.earliest_s), bookings.earliest_s, bookings.latest_s - most_wait_s
        )
        if len(untimed := np.flatnonzero(~np.isfinite(asked_s) & bookings.has_position)):
            message = tr('A booking has no pickup time: {row}. Give each one, in a field such as "time".')
            raise InputError(message.format(row=bookings.rows[untimed[0]]), setting="bookings")
        asked_s = np.where(np.isfinite(asked_s), asked_s, hours.start_s)
        night_s = DAY_S * (asked_s + DAY_S <= hours.end_s)
        dropoffs = np.where(shapely.is_missing(bookings.dropoffs), shapely.Point(depot_xy), bookings.dropoffs)
        ends = np.concatenate([bookings.points, dropoffs])
        ends[np.tile(~bookings.has_position, 2)] = None
        spots, door = np.unique(shapely.get_x(ends) + 1j * shapely.get_y(ends), return_inverse=True)
        origin, destination = door.reshape(2, -1)
        requests = Requests(
            np.arange(len(asked_s)) + 1,
            asked_s + night_s,
            origin,
            destination,
            bookings.passengers,
            bookings.latest_s + night_s,
            bookings.dropoff_latest_s + night_s,
        )
        order = np.argsort(requests.asked_s, kind="stable")
        if not (has_riders := requests.passengers[order] > 0).any():
            raise InputError(tr("No booking has a passenger."), setting="bookings")
        return cls(np.column_stack([spots.real, spots.imag]), requests[order[has_riders]])

    @property
    def starts(self) -> Floats:
        return np.bincount(self.booked.origin, minlength=len(self.door_xy)) / len(self.booked)

    def day(self, count: int, hours: Hours, rng: np.random.Generator) -> Requests:
        """Another day like it: its bookings drawn again, each at about its time."""
        drawn = self.booked[rng.integers(len(self.booked), size=count)]
        shift_s = rng.uniform(-_SHIFT_S, _SHIFT_S, count).round()
        shift_s *= list(map(hours.holds, drawn.asked_s + shift_s))
        times = {name: getattr(drawn, name) + shift_s for name in ("asked_s", "board_by_s", "arrive_by_s")}
        return replace(drawn, **times)[np.argsort(times["asked_s"], kind="stable")]


def _doors(ends: TripEnds, zone_of_end: Ints, zones: Ints, zone_xy: Floats) -> Floats:
    """Each stands for an equal share of its zone's homes and places. A zone with none has its centre."""
    order = np.argsort(zone_of_end, kind="stable")
    starts = group_starts(zone_of_end[order], len(zone_xy))
    so_far = np.cumsum(np.append(0, ends.weight[order]))
    first, stop = starts[zones, None], starts[zones + 1, None]
    shares = (np.arange(_DOORS_PER_ZONE) + 0.5) / _DOORS_PER_ZONE
    rows = np.searchsorted(so_far, so_far[first] + shares * (so_far[stop] - so_far[first])) - 1
    return np.where((stop > first)[..., None], ends.xy[order[rows]], zone_xy[zones, None]).reshape(-1, 2)
