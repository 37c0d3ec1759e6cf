"""A request as one flat list of settings, from which the command line and Processing make their forms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import Any, get_args

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.learning.settings import LearningChanges
from cruise_planner.network.edits import Edits
from cruise_planner.network.vehicle import VEHICLES, Vehicle
from cruise_planner.request.plan_request import EFFORTS, METHODS, SIDES, NetworkRequest, PlanRequest
from cruise_planner.sources.frame import Location
from cruise_planner.sources.options import Datum, PlaceSource, RoadSource, Source

SourceFields = Mapping[str, Any]  # `data` and what else the caller knows about a source


class Kind(Enum):
    NUMBER = auto()
    COUNT = auto()
    SWITCH = auto()
    CHOICE = auto()
    TEXT = auto()
    FIELD = auto()  # of the setting's source
    ENTRIES = auto()  # any number of texts


@dataclass(frozen=True)
class Setting:
    key: str  # max_km is --max-km on the command line and MAX_KM in Processing
    owner: type  # the class that holds it and its default
    field: str
    kind: Kind
    label: str
    choices: Sequence[str] = ()
    example: str = ""  # the shape of a text or an entry
    is_common: bool = False

    @property
    def default(self) -> Any:
        """None where it follows from the data, the method or the vehicle."""
        default = next(field.default for field in fields(self.owner) if field.name == self.field)
        return default if self.owner is not Vehicle and isinstance(default, str | int | float) else None


def network_settings() -> list[Setting]:
    def own(owner: type, field: str, kind: Kind, label: str, key: str = "", **more: Any) -> Setting:
        return Setting(key or field, owner, field, kind, label, **more)

    roads, number, spot = RoadSource, Kind.NUMBER, "LON,LAT"
    return [
        own(roads, "class_field", Kind.FIELD, tr("Road class field (guessed if unset)"), is_common=True),
        own(roads, "oneway_field", Kind.FIELD, tr("One-way field (guessed if unset)"), is_common=True),
        own(
            NetworkRequest,
            "vehicle",
            Kind.CHOICE,
            tr("Vehicle (standard if unset)"),
            choices=tuple(VEHICLES),
            is_common=True,
        ),
        own(
            NetworkRequest,
            "drive_on",
            Kind.CHOICE,
            tr("Driving side (from the roads if unset)"),
            choices=SIDES,
            is_common=True,
        ),
        own(roads, "name_field", Kind.FIELD, tr("Road name field")),
        own(roads, "speed_field", Kind.FIELD, tr("Speed limit field")),
        own(roads, "lanes_field", Kind.FIELD, tr("Lane count field")),
        own(roads, "access_field", Kind.FIELD, tr("Field that closes or opens a road to buses")),
        own(roads, "width_field", Kind.FIELD, tr("Road width field")),
        own(roads, "level_field", Kind.FIELD, tr("Level field, for bridges and tunnels")),
        own(roads, "speed_unit", Kind.CHOICE, tr("Unit of the speed field"), choices=("kmh", "mph")),
        own(roads, "width_unit", Kind.CHOICE, tr("Unit of the width field"), choices=("m", "ft")),
        own(
            roads,
            "oneway_codes",
            Kind.ENTRIES,
            tr("Meaning of a one-way code: forward, backward, both or closed"),
            "oneway_code",
            example="VALUE=MEANING",
        ),
        own(
            roads,
            "classes",
            Kind.ENTRIES,
            tr("Class of a value: expressway, arterial, secondary, local or closed"),
            "road_class",
            example="VALUE=CLASS",
        ),
        own(roads, "layer", Kind.TEXT, tr("Layer of the roads file"), example="NAME"),
        own(
            roads,
            "crs",
            Kind.TEXT,
            tr("CRS of the roads, if missing or wrong (EPSG code or local)"),
            example="CRS",
        ),
        own(roads, "encoding", Kind.TEXT, tr("Text encoding of the roads file"), example="NAME"),
        own(roads, "join_tolerance_m", number, tr("Join road ends within (m)")),
        own(roads, "split_crossings", Kind.SWITCH, tr("Join lines that cross without a junction")),
        own(Vehicle, "length_m", number, tr("Vehicle length (m)"), "vehicle_length_m"),
        own(Vehicle, "width_m", number, tr("Vehicle width (m)"), "vehicle_width_m"),
        own(Vehicle, "height_m", number, tr("Vehicle height (m)"), "vehicle_height_m"),
        own(Vehicle, "weight_t", number, tr("Vehicle weight (t)"), "vehicle_weight_t"),
        own(Vehicle, "sharpest_turn_deg", number, tr("Sharpest turn (degrees)")),
        own(Edits, "closed", Kind.ENTRIES, tr("Close the road at this point"), "close_road", example=spot),
        own(Edits, "opened", Kind.ENTRIES, tr("Open the road at this point"), "open_road", example=spot),
        own(
            Edits,
            "banned_turns",
            Kind.ENTRIES,
            tr("Ban the turn along these points"),
            "ban_turn",
            example="LON,LAT,LON,LAT,...",
        ),
    ]


def plan_settings() -> list[Setting]:
    def plan(field: str, kind: Kind, label: str, **more: Any) -> Setting:
        return Setting(field, PlanRequest, field, kind, label, **more)

    def places(field: str, kind: Kind, label: str, **more: Any) -> Setting:
        return Setting(f"poi_{field}", PlaceSource, field, kind, label, **more)

    def learning(field: str, kind: Kind, label: str) -> Setting:
        return Setting(field, LearningChanges, field, kind, label)

    return [
        plan("max_km", Kind.NUMBER, tr("Budget: the longest route (km)"), is_common=True),
        plan("method", Kind.CHOICE, tr("Method"), choices=METHODS, is_common=True),
        plan("effort", Kind.CHOICE, tr("Search effort"), choices=EFFORTS, is_common=True),
        plan("turn_at_depot", Kind.SWITCH, tr("The bus can turn at the depot"), is_common=True),
        plan("seed", Kind.COUNT, tr("Random seed")),
        plan("max_snap_m", Kind.NUMBER, tr("Furthest distance from the depot to a road (m)")),
        places("weight_field", Kind.FIELD, tr("POI weight field")),
        places("category_field", Kind.FIELD, tr("POI category field")),
        places(
            "datum", Kind.CHOICE, tr("Datum of the POIs (gcj02: Amap, bd09: Baidu)"), choices=get_args(Datum)
        ),
        places("layer", Kind.TEXT, tr("Layer of the POI files"), example="NAME"),
        places("crs", Kind.TEXT, tr("CRS of the POIs, if missing or wrong"), example="CRS"),
        places("encoding", Kind.TEXT, tr("Text encoding of the POI files"), example="NAME"),
        *network_settings(),
        learning("learning_rate", Kind.NUMBER, tr("Learning rate")),
        learning("discount", Kind.NUMBER, tr("Discount")),
        learning("greedy", Kind.NUMBER, tr("Share of greedy moves")),
        learning("episodes_per_check", Kind.COUNT, tr("Episodes between convergence checks")),
        learning("r2_threshold", Kind.NUMBER, tr("R² at which learning stops")),
        learning("max_episodes", Kind.COUNT, tr("Most episodes")),
        learning("max_steps", Kind.COUNT, tr("Most steps in an episode")),
    ]


def network_request(
    values: Mapping[str, Any], roads: SourceFields, banned_turns: SourceFields | None = None
) -> NetworkRequest:
    """`values` are by the settings' keys. One that is missing or None keeps its default."""
    chosen = _chosen(values, NetworkRequest)
    vehicle = VEHICLES[chosen.pop("vehicle")] if "vehicle" in chosen else Vehicle()
    road_fields, edits = _chosen(values, RoadSource), _chosen(values, Edits)
    for field in ("classes", "oneway_codes"):
        road_fields[field] = dict(map(_parse_meaning, road_fields.get(field, ())))
    return NetworkRequest(
        roads=RoadSource(**(road_fields | _known(roads))),
        vehicle=replace(vehicle, **_chosen(values, Vehicle)),
        banned_turns=Source(**banned_turns) if banned_turns else None,
        edits=Edits(
            closed=tuple(map(parse_location, edits.get("closed", ()))),
            opened=tuple(map(parse_location, edits.get("opened", ()))),
            banned_turns=tuple(map(_parse_turn, edits.get("banned_turns", ()))),
        ),
        **chosen,
    )


def plan_request(
    values: Mapping[str, Any],
    network: NetworkRequest,
    *,
    depot: Location,
    places: Sequence[SourceFields],
    schemes: Sequence[str],
) -> PlanRequest:
    place_fields = _chosen(values, PlaceSource)
    if place_fields and not places:
        raise InputError(tr("The POI settings apply to POI layers or files, and none is given. Add one."))
    return PlanRequest(
        **vars(network),
        depot=depot,
        places=[PlaceSource(**(place_fields | _known(source))) for source in places],
        schemes=schemes,
        learning=LearningChanges(**_chosen(values, LearningChanges)),
        **_chosen(values, PlanRequest),
    )


def parse_location(text: str) -> Location:
    numbers = parse_numbers(text)
    if len(numbers) != 2:
        message = tr('"{text}" is not a point. Give longitude, then latitude, such as 6.091,50.768.')
        raise InputError(message.format(text=text))
    return numbers[0], numbers[1]


def parse_numbers(text: str) -> list[float]:
    """Empty unless all of it is numbers, as copied from a map: in brackets, spaced, or with a true minus."""
    try:
        return [float(part) for part in re.split(r"[,，;\s]+", text.replace("−", "-").strip("()[] \t"))]
    except ValueError:
        return []


def _parse_turn(text: str) -> tuple[Location, ...]:
    numbers = parse_numbers(text)
    if len(numbers) < 4 or len(numbers) % 2:
        message = tr('"{text}" is not a turn. Give longitude and latitude of points before, at and after it.')
        raise InputError(message.format(text=text))
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _parse_meaning(text: str) -> tuple[str, str]:
    value, sign, meaning = text.rpartition("=")
    if not sign:
        raise InputError(
            tr('"{text}" lacks an equals sign. Write it like this: Collector=secondary').format(text=text)
        )
    return value.strip(), meaning.strip().lower()


def _chosen(values: Mapping[str, Any], owner: type) -> dict[str, Any]:
    return _known({s.field: values.get(s.key) for s in plan_settings() if s.owner is owner})


def _known(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
