"""What the user says about a source. Fields left at None are guessed, and the plan's notes say how."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cruise_planner.language import Text
from cruise_planner.parsing import Location, parse_meanings
from cruise_planner.redaction import redact
from cruise_planner.settings import Kind, Setting, Settings, same_as, setting
from cruise_planner.units import Unit

Datum = Literal["wgs84", "gcj02", "bd09"]

SAMPLE_TOWN = "sample-town"
SAMPLE_DEPOT: Location = (-40.0004, 35.0)  # on Market Street, by the central crossroads
SAMPLE_BUDGET_KM = 15.0
DEFAULT_SERVER = "https://overpass-api.de/api/interpreter"
DEFAULT_PLACE_SERVER = "https://nominatim.openstreetmap.org/"
NO_FIELD = ""  # in place of a field's name: there is none, so do not guess
_ROAD_FIELD: dict[str, Any] = {"kind": Kind.FIELD, "subject": Text("Road field"), "unset": Text("guessed")}
_BARE = Text("The unit of bare numbers.")


@dataclass(frozen=True, eq=False)
class Source(Settings):
    data: Any  # a path, a GeoDataFrame, SAMPLE_TOWN or, for roads, a networkx graph
    layer: str | None = setting(None, Text("layer of the file"), example="NAME")
    crs: str | None = setting(
        None, Text("CRS, if missing or wrong"), example="CRS", help=Text("An EPSG code, or local.")
    )
    encoding: str | None = setting(None, Text("text encoding"), example="NAME")
    title: str | None = None  # what messages call data that is not a file
    origin: str | None = None  # where such data came from, for the plan's record

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.title:  # a layer's name can be its whole address, password included
            object.__setattr__(self, "title", redact(self.title))

    @property
    def path(self) -> Path | None:
        is_file = isinstance(self.data, Path) or (isinstance(self.data, str) and self.data != SAMPLE_TOWN)
        return Path(self.data) if is_file else None

    @property
    def label(self) -> str:
        name = str(self.data) if isinstance(self.data, str | Path) else type(self.data).__name__
        return redact(self.title or name)


@dataclass(frozen=True, eq=False)
class RoadSource(Source):
    class_field: str | None = setting(
        None,
        Text("Road class"),
        help=Text("Without it, every road is a local one."),
        is_common=True,
        **_ROAD_FIELD,
    )
    oneway_field: str | None = setting(
        None, Text("One-way"), help=Text("Without it, every road is two-way."), is_common=True, **_ROAD_FIELD
    )
    name_field: str | None = setting(None, Text("Name"), help=Text("For the turn list."), **_ROAD_FIELD)
    speed_field: str | None = setting(None, Text("Speed limit"), **_ROAD_FIELD)
    lanes_field: str | None = setting(None, Text("Lanes"), **_ROAD_FIELD)
    access_field: str | None = setting(
        None, Text("Bus access"), help=Text("Closes or opens a road to buses."), **_ROAD_FIELD
    )
    width_field: str | None = setting(
        None, Text("Width"), help=Text("Roads narrower than the vehicle are closed."), **_ROAD_FIELD
    )
    level_field: str | None = setting(
        None,
        Text("Bridge level"),
        help=Text("Lines on different levels pass over each other."),
        **_ROAD_FIELD,
    )
    classes: Mapping[str, str] = setting(
        dict,
        Text("Class of a value: motorway, expressway, arterial, secondary, local or closed"),
        key="road_class",
        kind=Kind.ENTRIES,
        example="VALUE=CLASS",
        parse=parse_meanings,
    )
    oneway_codes: Mapping[str, str] = setting(
        dict,
        Text("Meaning of a one-way code: forward, backward, both or closed"),
        key="oneway_code",
        kind=Kind.ENTRIES,
        example="VALUE=MEANING",
        parse=parse_meanings,
    )
    speed_unit: Literal["kmh", "mph"] | None = setting(
        None, Text("Unit of the speed field"), choices={"kmh": Text("km/h"), "mph": Text("mph")}, help=_BARE
    )
    width_unit: Literal["m", "ft"] | None = setting(
        None, Text("Unit of the width field"), choices={"m": Text("metres"), "ft": Text("feet")}, help=_BARE
    )
    join_tolerance_m: float = setting(
        0.5,
        Text("Joining tolerance"),
        Unit.SHORT_M,
        within=(0, 25),
        step=0.5,
        help=Text("Road ends this near each other are joined."),
    )
    split_crossings: bool = setting(
        False,
        Text("Join lines that cross without a junction"),
        help=Text("Only for data that has no bridges, or marks them all."),
    )


@dataclass(frozen=True, eq=False)
class PlaceSource(Source):
    weight_field: str | None = setting(
        None, Text("Weight field of the places"), kind=Kind.FIELD, key="poi_weight_field"
    )
    category_field: str | None = setting(
        None, Text("Category field of the places"), kind=Kind.FIELD, key="poi_category_field"
    )
    datum: Datum | None = setting(None, Text("datum"), help=Text("Amap uses gcj02, and Baidu bd09."))


@dataclass(frozen=True, eq=False)
class CountSource(Source):
    count_field: str | None = None  # None finds it by its name; NO_FIELD says that there is none
    datum: Datum | None = same_as(PlaceSource, "datum")


def _count_field(label: Text, key: str, without: Text, without_key: str) -> Any:
    """The setting that names the field, with a switch that says that there is none."""
    switch = Setting(
        without, key=without_key, kind=Kind.SWITCH, parse=lambda is_on: NO_FIELD if is_on else None
    )
    return setting(None, label, kind=Kind.FIELD, key=key, unset=Text("guessed"), alternative=switch)


@dataclass(frozen=True, eq=False)
class HomeSource(CountSource):
    count_field: str | None = _count_field(
        Text("Residents field"),
        "homes_field",
        Text("The homes have no count of residents"),
        "homes_uncounted",
    )


@dataclass(frozen=True, eq=False)
class JobSource(CountSource):
    count_field: str | None = _count_field(
        Text("Jobs field"), "jobs_field", Text("The workplaces have no count of jobs"), "jobs_uncounted"
    )


@dataclass(frozen=True, eq=False)
class TripSource(CountSource):
    count_field: str | None = _count_field(
        Text("Trips field"), "trips_field", Text("Each row is one trip"), "one_trip_each"
    )


@dataclass(frozen=True, eq=False)
class ZoneSource(Source):
    id_field: str | None = setting(
        None, Text("Zone number field"), kind=Kind.FIELD, key="zones_field", unset=Text("guessed")
    )
    datum: Datum | None = same_as(PlaceSource, "datum")


@dataclass(frozen=True, eq=False)
class PointSource(Source):
    id_field: str | None = setting(None, Text("Id field of the points"), kind=Kind.FIELD)
    datum: Datum | None = same_as(PlaceSource, "datum")


@dataclass(frozen=True, eq=False)
class StationSource(Source):
    price_field: str | None = setting(None, Text("Price field"), kind=Kind.FIELD)
    datum: Datum | None = same_as(PlaceSource, "datum")


@dataclass(frozen=True, eq=False)
class BookingSource(Source):
    """A field left at None is found by its name; NO_FIELD says that there is none."""

    passengers_field: str | None = _count_field(
        Text("Passenger count field"),
        "passengers_field",
        Text("Every booking is for one passenger"),
        "one_passenger_each",
    )
    name_field: str | None = setting(
        None, Text("Booking name field"), kind=Kind.FIELD, key="booking_name_field"
    )
    earliest_field: str | None = setting(None, Text("Earliest time field"), kind=Kind.FIELD)
    latest_field: str | None = setting(None, Text("Latest time field"), kind=Kind.FIELD)
    # Both times in one cell, or a lone pickup time.
    window_field: str | None = setting(None, Text("Time window field"), kind=Kind.FIELD)
    datum: Datum | None = same_as(PlaceSource, "datum")
