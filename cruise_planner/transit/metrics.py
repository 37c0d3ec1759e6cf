"""Each figure of a route, declared once.

The panel, the terminal, the report, the spreadsheet, the map image and the print layout draw on `METRICS`.
To add a figure, compute a column of the `routes` layer and declare it there.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any

from cruise_planner.language import Text
from cruise_planner.units import Unit

ROAD_CLASS_TITLES = {
    "expressway": Text("Expressway"),
    "arterial": Text("Arterial"),
    "secondary": Text("Secondary"),
    "local": Text("Local"),
}
KEY_PLACE_TITLES = {"hospitals": Text("Hospitals"), "schools": Text("Schools"), "stations": Text("Stations")}


class Group(Enum):
    TRIPS = Text("Trips")
    REACH = Text("Reach")
    ROUTE = Text("Route")
    OPERATION = Text("Operation")
    ROADS = Text("Length by road class")
    SCORE = Text("Score")  # compares only within a scheme, so the report leaves it out


class Rank(IntEnum):
    HEADLINE = auto()  # also in the panel's list of routes and above a map: there is room for three
    MAIN = auto()  # leads each comparison, and is in the report's tiles, the layout and tables of lines
    DETAIL = auto()  # under its group in the comparisons


@dataclass(frozen=True)
class Metric:
    """Its texts may name the plan's {walk} and {long_unit}, and the {margin} of run times."""

    key: str  # its column
    label: Text  # with no unit
    group: Group = Group.ROUTE
    unit: Unit = Unit.NONE
    decimals: int | None = 0  # None: as many as it has
    rank: Rank = Rank.DETAIL
    help: Text | None = None
    short: Text | None = None  # above a narrow column
    share_of: str = ""  # the column that it is divided by
    out_of: tuple[str, ...] = ()  # the columns that add up to the 5 of "3 of 5"
    words: tuple[Text | str, Text] | None = None  # for false and true; left out if all rows have an empty one
    up_to: str = ""  # the column that ends the range which this one begins
    as_share: Text | None = None  # its label in a plan with no head count


def _key_places(kind: str, label: Text) -> Metric:
    about = Text("Of all that the budget could reach.")
    return Metric(f"{kind}_walk", label, Group.REACH, help=about, out_of=(kind, f"{kind}_missed"))


YES_OR_NO = (Text("no"), Text("yes"))

METRICS = [
    Metric(
        "helps_few",
        Text("Helps hardly anyone"),
        Group.TRIPS,
        rank=Rank.MAIN,
        help=Text("Under one rider a departure or, without a head count, under 20 of 10,000 trips helped."),
        words=("", Text("yes")),
    ),
    Metric(
        "minutes_saved",
        Text("Minutes saved a day"),
        Group.TRIPS,
        rank=Rank.HEADLINE,
        help=Text(
            "Door to door, against walking or the service that stays, if every trip took the quickest."
        ),
        short=Text("Min saved"),
        as_share=Text("Minutes saved per 10,000 trips"),
    ),
    Metric(
        "trips_helped",
        Text("Trips helped a day"),
        Group.TRIPS,
        rank=Rank.MAIN,
        help=Text("Trips by all modes that get at least a minute quicker, each once. Only some would ride."),
        as_share=Text("Trips helped per 10,000"),
    ),
    Metric(
        "riders_day_low",
        Text("Riders a day"),
        Group.TRIPS,
        rank=Rank.MAIN,
        help=Text("A rough estimate, from low to high. A count of today's riders narrows it."),
        up_to="riders_day_high",
    ),
    Metric("riders_day", Text("Riders a day, middle estimate"), Group.TRIPS),
    Metric("saved_per_trip_min", Text("Saved per trip helped"), Group.TRIPS, Unit.MINUTES, 1),
    Metric(
        "cost_per_rider",
        Text("Cost per rider"),
        Group.TRIPS,
        Unit.MONEY,
        decimals=2,
        rank=Rank.MAIN,
        help=Text("By the middle estimate."),
    ),
    Metric(
        "residents_walk",
        Text("Residents within a {walk} walk"),
        Group.REACH,
        rank=Rank.MAIN,
        help=Text(
            "Within a walk of {walk} from a stop. The notes say whether they were counted or estimated."
        ),
        short=Text("Residents"),
    ),
    Metric(
        "homes_share_walk",
        Text("Share of homes within a walk"),
        Group.REACH,
        Unit.SHARE,
        decimals=1,
        rank=Rank.MAIN,
        help=Text("Of all the homes in the area of the roads."),
        short=Text("Homes"),
    ),
    Metric(
        "poorly_served_walk",
        Text("Residents poorly served today"),
        Group.REACH,
        help=Text("Of those within a walk: today they have under four buses an hour, both ways together."),
    ),
    Metric("jobs_walk", Text("Jobs within a walk"), Group.REACH, rank=Rank.MAIN, short=Text("Jobs")),
    Metric(
        "pois_walk",
        Text("Places within a {walk} walk"),
        Group.REACH,
        rank=Rank.HEADLINE,
        help=Text("Within a walk of {walk} from a stop, each once. Reach is not a ridership forecast."),
        short=Text("Places"),
    ),
    Metric(
        "weight_walk",
        Text("Weight within a walk"),
        Group.REACH,
        rank=Rank.MAIN,
        help=Text("The weights of those places added up."),
        short=Text("Weight"),
    ),
    Metric(
        "newly_served",
        Text("Places newly served"),
        Group.REACH,
        rank=Rank.MAIN,
        help=Text("Places that today's line does not serve."),
    ),
    Metric(
        "no_longer_served",
        Text("Places no longer served"),
        Group.REACH,
        rank=Rank.MAIN,
        help=Text("Places that only today's line serves."),
    ),
    _key_places("hospitals", Text("Hospitals within a walk")),
    _key_places("schools", Text("Schools within a walk")),
    _key_places("stations", Text("Stations within a walk")),
    Metric(
        "pois",
        Text("Places along the line"),
        Group.REACH,
        help=Text("Within the scheme's widest buffer, each once."),
    ),
    Metric("length_m", Text("Length"), Group.ROUTE, Unit.LONG_M, 2, Rank.MAIN),
    Metric("stops", Text("Stops")),
    Metric("existing_stops", Text("Existing stops reused")),
    Metric(
        "overlap_share",
        Text("Overlap with today"),
        unit=Unit.SHARE,
        help=Text("The share of the route on streets that today's line drives."),
    ),
    Metric("closed", Text("Returns to its start"), words=YES_OR_NO),
    Metric(
        "repeated_m",
        Text("Repeated length"),
        unit=Unit.LONG_M,
        decimals=2,
        help=Text("Driven again, in either direction."),
    ),
    Metric("left_turns", Text("Left turns")),
    Metric("right_turns", Text("Right turns")),
    Metric("u_turns", Text("U-turns")),
    Metric("sharp_turns", Text("Sharp turns")),
    Metric("self_crossings", Text("Self-crossings")),
    Metric(
        "run_min",
        Text("Run time"),
        Group.OPERATION,
        Unit.MINUTES,
        decimals=1,
        rank=Rank.MAIN,
        help=Text("One lap or one way, with stops."),
    ),
    Metric(
        "vehicles",
        Text("Buses"),
        Group.OPERATION,
        rank=Rank.HEADLINE,
        help=Text("The most in service at once. For a line from a feed, the most on the road."),
    ),
    Metric("headway_min", Text("Headway"), Group.OPERATION, Unit.MINUTES, None, Rank.MAIN),
    Metric("peak_headway_min", Text("Peak headway"), Group.OPERATION, Unit.MINUTES, None, Rank.MAIN),
    Metric("departures_day", Text("Departures a day"), Group.OPERATION),
    Metric("cost_year", Text("Cost a year"), Group.OPERATION, Unit.MONEY, rank=Rank.MAIN),
    Metric("illegal_moves", Text("Illegal moves"), rank=Rank.MAIN),
    Metric("timetabled", Text("Times from"), Group.OPERATION, words=(Text("model"), Text("timetable"))),
    Metric("speed_kmh", Text("Speed with stops"), Group.OPERATION, Unit.KMH, 1),
    Metric("layover_min", Text("Layover"), Group.OPERATION, Unit.MINUTES, 1),
    Metric(
        "cycle_min",
        Text("Cycle"),
        Group.OPERATION,
        Unit.MINUTES,
        decimals=1,
        help=Text("Until the same bus sets out again, with its layover."),
    ),
    Metric("vehicles_faster", Text("Buses if runs take {margin} less"), Group.OPERATION),
    Metric("vehicles_slower", Text("Buses if runs take {margin} more"), Group.OPERATION),
    Metric("revenue_hours_year", Text("Revenue hours a year"), Group.OPERATION),
    Metric("revenue_km_year", Text("Distance a year"), Group.OPERATION, Unit.KM),
    *(
        Metric(f"{name}_m", title, Group.ROADS, Unit.SHARE, share_of="length_m")
        for name, title in ROAD_CLASS_TITLES.items()
    ),
    Metric("score_pois", Text("Score for places"), Group.SCORE, decimals=3),
    Metric("score_roads", Text("Score for roads"), Group.SCORE, decimals=3),
    Metric("score_turns", Text("Score for turns"), Group.SCORE, decimals=3),
    Metric("score_repeat", Text("Score for repeated length"), Group.SCORE, decimals=3),
    Metric("score_loops", Text("Score for extra loops"), Group.SCORE, decimals=3),
    Metric("score", Text("Score"), Group.SCORE, decimals=3),
    Metric("score_bound", Text("Upper bound on the score"), Group.SCORE, decimals=3),
    Metric("learned_score", Text("Score of the learned route"), Group.SCORE, decimals=3),
]

# Of a row of the `stops` layer.
STOP_METRICS = (
    Metric("along_m", Text("Distance"), unit=Unit.LONG_M, decimals=2),
    Metric("time_min", Text("Time"), unit=Unit.MINUTES, decimals=1),
    Metric("pois_walk", Text("Places")),
)
LOAD_METRICS = (
    Metric("boardings", Text("Boardings a day"), as_share=Text("Boardings (%)")),
    Metric("alightings", Text("Alightings a day"), as_share=Text("Alightings (%)")),
    Metric("load", Text("Riders on board, in a day"), as_share=Text("On board (% of riders)")),
)


def budget_unit(settings: Mapping[str, Any]) -> Unit:
    """Of a stored request's budget, and so of those in its sweep."""
    if settings.get("buses") is not None:
        return Unit.NONE
    return Unit.KM if settings.get("max_minutes") is None else Unit.MINUTES


def sweep_metric(settings: Mapping[str, Any], has_weights: bool) -> Metric:
    """What a larger budget buys: minutes where a stored request designs for riders, and else places."""
    if any(scheme.get("trips", {}).get("weight") for scheme in settings.get("schemes", ())):
        return named("minutes_saved")[0]
    return named("weight_walk" if has_weights else "pois_walk")[0]


def ranked(down_to: Rank = Rank.DETAIL, *, with_score: bool = False) -> list[Metric]:
    """The figures that decide, and then the others group by group."""
    chosen = [one for one in METRICS if one.rank <= down_to and (with_score or one.group is not Group.SCORE)]
    return sorted(chosen, key=lambda one: list(Group).index(one.group) if one.rank is Rank.DETAIL else -1)


def named(*keys: str, among: Iterable[Metric] = METRICS) -> list[Metric]:
    by_key = {metric.key: metric for metric in among}
    return [by_key[key] for key in keys]
