"""The part of a request that makes a study area."""

from collections.abc import Sequence
from dataclasses import dataclass

from cruise_planner.checks import check_date
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.network.request import NetworkRequest
from cruise_planner.settings import Kind, setting
from cruise_planner.sources.options import HomeSource, JobSource, PlaceSource, Source, TripSource, ZoneSource
from cruise_planner.transit.demand.periods import Period
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit


@dataclass(frozen=True, eq=False, kw_only=True)
class AreaRequest(NetworkRequest):
    """The town in which lines are judged, and how they are run."""

    # With none, the destinations in the roads' own file count.
    places: Sequence[PlaceSource] = setting(
        (),
        Text("Places"),
        kind=Kind.LAYERS,
        key="pois",
        prefix="poi_",
        layer_key="poi_layer",
        help=Text("Layers or tables of the places to serve."),
        is_common=True,
    )
    period: Period = setting(
        "all-day",
        Text("Time of day"),
        choices={
            "all-day": Text("All day"),
            "peak": Text("Peak"),
            "midday": Text("Midday"),
            "evening": Text("Evening"),
            "weekend": Text("Weekend"),
        },
        help=Text("Each kind of place counts for more or less at this time."),
    )
    homes: HomeSource | None = setting(
        None,
        Text("Homes"),
        kind=Kind.LAYER,
        prefix="homes_",
        layer_key="homes_layer",
        help=Text("Points or areas with their residents. Without them, homes are estimated from the map."),
    )
    jobs: JobSource | None = setting(
        None,
        Text("Jobs"),
        kind=Kind.LAYER,
        prefix="jobs_",
        layer_key="jobs_layer",
        help=Text("Points or areas with their jobs. They draw trips, as the places do."),
    )
    trips: TripSource | None = setting(
        None,
        Text("Trips"),
        kind=Kind.LAYER,
        prefix="trips_",
        layer_key="trips_layer",
        help=Text(
            "A day's trips: from_lon, from_lat, to_lon, to_lat and trips; or with zones, origin, destination "
            "and trips, or a matrix. Without them, trips are estimated."
        ),
    )
    zones: ZoneSource | None = setting(
        None,
        Text("Zones"),
        kind=Kind.LAYER,
        prefix="zones_",
        layer_key="zones_layer",
        help=Text("The points or areas that the trips name."),
    )
    existing_service: Source | Sequence[Source] | None = setting(
        None,
        Text("Existing service"),
        kind=Kind.LAYER,
        repeats=True,
        has_lines=True,
        file_key="existing_service_file",
        prefix="existing_service_",
        layer_key="existing_line",
        help=Text("Lines that stay. Places near them count for less."),
    )
    # In full where that service comes as often as the new one.
    existing_discount: float = setting(
        0.75,
        Text("Discount if served"),
        Unit.SHARE,
        within=(0, 1),
        step=0.05,
        help=Text("How much of its weight a place loses if it is served."),
    )
    date: str = setting(
        "",
        Text("Day"),
        example="YYYY-MM-DD",
        unset=Text("a usual weekday"),
        help=Text("The day whose service is taken from a GTFS feed."),
    )
    service: ServiceSettings = setting(ServiceSettings, Text("Stops, timetable and costs"))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "date", str(check_date(self.date, setting="date") or ""))
        if self.zones and not self.trips:
            raise InputError(tr("Zones need a table of the trips between them. Add one."), setting="trips")

    @property
    def existing_sources(self) -> Sequence[Source]:
        given = self.existing_service
        return [given] if isinstance(given, Source) else given or []
