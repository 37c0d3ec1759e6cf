"""The method: what a report's figures rest on, in sentences."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from cruise_planner.language import tr
from cruise_planner.network.turns import TurnKind
from cruise_planner.outputs.exported_routes import service_of, units_of
from cruise_planner.outputs.geopackage.recorded_sources import input_names
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import remark, section
from cruise_planner.transit import ridership
from cruise_planner.transit.gains import HELPED_MIN
from cruise_planner.transit.metrics import ROAD_CLASS_TITLES
from cruise_planner.transit.run_times import MOTORWAY_KMH, running_kmh, turn_seconds
from cruise_planner.transit.settings import LONGEST_MIN, MOST_WALK_M, WALK_KMH, ServiceSettings
from cruise_planner.transit.zone_times import TRANSFER_MIN
from cruise_planner.units import Unit, Units, digits
from cruise_planner.version import __version__


def method(proposal: Proposal) -> Iterator[Content]:
    plan = proposal.plan
    parts = {
        tr("Assumptions"): _assumptions(plan),
        tr("Notes"): [_without_folders(note, plan) for note in plan.notes],
        tr("Data"): _sources(plan),
    }
    lists = [
        [tag("h3", title), tag("ul", [tag("li", text) for text in texts])]
        for title, texts in parts.items()
        if texts
    ]
    yield section(
        tr("Method"), lists, remark(tr("Made with Cruise Planner {version}.").format(version=__version__))
    )


def _assumptions(plan: Plan) -> list[str]:
    settings, units, sentences = plan.settings, units_of(plan), []
    budgets = {
        "max_km": (tr("The budget is {budget}."), Unit.KM),
        "max_minutes": (tr("The budget is a run of {budget}."), Unit.MINUTES),
        "buses": (tr("The budget, in buses, is {budget}."), Unit.NONE),
    }
    for key, (text, unit) in budgets.items():
        if settings.get(key):
            sentences.append(text.format(budget=units.text(settings[key], unit)))
    if vehicle := settings.get("vehicle"):
        sizes = {
            size: units.text(vehicle[f"{size}_m"], Unit.SHORT_M) for size in ("length", "width", "height")
        }
        text = tr("The bus is {length} long, {width} wide and {height} high, at {weight}.")
        sentences.append(text.format(**sizes, weight=units.text(vehicle["weight_t"], Unit.TONNES)))
    if "run_min" in plan.routes:
        sentences += _service_sentences(service_of(plan), units, has_weights=plan.has_weights)
    if "trips_helped" in plan.routes:
        sentences += _trip_sentences(service_of(plan), units)
    if plan.has_head_count:
        sentences += _rider_sentences(service_of(plan), units)
    return sentences


def _sources(plan: Plan) -> list[str]:
    names = ", ".join(dict.fromkeys(_without_folders(name, plan) for name in input_names(plan.settings)))
    return [*([tr("Inputs: {names}").format(names=names)] if names else []), *plan.credits]


def _without_folders(text: str, plan: Plan) -> str:
    """A report is handed on, and its author's folders are nobody's business."""
    for name in input_names(plan.settings):
        text = text.replace(name, PureWindowsPath(name).name)  # splits at either kind of slash
    return text


def _service_sentences(service: ServiceSettings, units: Units, *, has_weights: bool) -> list[str]:
    weighted = tr(
        "The weight within a walk adds up the weights of those places: their own, or else their category's. "
        "An area with a count, such as a census tract, adds the part of it that lies within the walk."
    )
    stops = tr("Stops lie about {spacing} apart, on the kerb side. New ones need a check on site.")
    reach = tr(
        "A place is reached if it is within a {walk} walk of a stop, and counts once. "
        "The count along the line takes the scheme's own straight-line distance, and ignores stops."
    )
    timetable = tr(
        "Layover is at least {layover} of the run, and fills the cycle up to whole headways. "
        "Revenue hours include layover, and leave out trips to and from the garage."
    ).format(layover=units.text(service.layover_share, Unit.SHARE))
    return [
        _pace_sentence(service, units),
        stops.format(spacing=units.short(service.stop_spacing_m)),
        reach.format(walk=units.short(service.walk_m)),
        *[weighted] * has_weights,
        timetable,
        *_rate_sentences(service, units),
    ]


def _trip_sentences(service: ServiceSettings, units: Units) -> list[str]:
    times = tr(
        "Each trip takes the quickest way from zone to zone, on foot at {speed} or by bus: up to {walk} to a "
        "stop, a wait of half the headway, and {transfer} more for a transfer. No trip counts as longer than "
        "{longest}. Minutes saved are against walking or the service that stays, and not against the car."
    ).format(
        speed=units.text(WALK_KMH, Unit.KMH, 1),
        walk=units.short(MOST_WALK_M),
        transfer=units.text(TRANSFER_MIN, Unit.MINUTES),
        longest=units.text(LONGEST_MIN, Unit.MINUTES),
    )
    counts = tr(
        "A trip is helped if it gets at least {least} quicker. In a proposal it counts once, for the line "
        "that gives it its time. By an assumed daily pattern, {share} of a day's trips fall in the service "
        "hours, and only those count."
    ).format(
        least=units.text(HELPED_MIN, Unit.MINUTES),
        share=units.text(ridership.share_in_service(service), Unit.SHARE, 0),
    )
    return [times, counts]


def _rider_sentences(service: ServiceSettings, units: Units) -> list[str]:
    choice = tr(
        "Riders are a share of the trips helped, by a logit between the bus and the better of walking and "
        "driving. A minute of riding counts {utility}, and one of walking, waiting or changing {weight} "
        "times that, as in ActivitySim's MTC model. A car does {speed} and takes {parking} to park and walk. "
        "On the existing service, {on_board} of a trip is spent on board."
    ).format(
        utility=digits(ridership.UTILITY_PER_MIN, 3),
        weight=digits(ridership.OFF_BOARD_WEIGHT),
        speed=units.text(ridership.DRIVE_KMH, Unit.KMH, 0),
        parking=units.text(ridership.PARKING_MIN, Unit.MINUTES),
        on_board=units.text(ridership.ON_BOARD_TODAY, Unit.SHARE),
    )
    if service.observed_riders:
        level = tr("The logit is fitted to a count of {riders} riders a day today.")
        level, spread = level.format(riders=digits(service.observed_riders)), ridership.CALIBRATED_SPREAD
    else:
        level = tr(
            "Where the bus is as good as the other way, {share} are assumed to take it. No count backs this."
        )
        level, spread = level.format(share=units.text(ridership.EVEN_SHARE, Unit.SHARE)), ridership.SPREAD
    limits = tr(
        "The range takes odds {spread} times lower and higher. Riders include those who leave other buses. "
        "Fares, seats and trips that the line makes no quicker are left out."
    )
    return [choice, f"{level} {limits.format(spread=units.number(spread, Unit.NONE))}"]


def _rate_sentences(service: ServiceSettings, units: Units) -> Iterator[str]:
    if service.cost_per_hour is not None:
        yield tr("Cost per revenue hour: {cost}").format(
            cost=units.text(service.cost_per_hour, Unit.MONEY, 2)
        )
    if service.cost_per_km is not None:
        cost = units.text(service.cost_per_km * units.size(Unit.KM), Unit.MONEY, 2)
        yield tr("Cost per revenue {unit}: {cost}").format(unit=units.name(Unit.KM), cost=cost)


def _pace_sentence(service: ServiceSettings, units: Units) -> str:
    if service.commercial_speed_kmh is not None:
        text = tr("Run times follow the observed commercial speed of {speed}, which includes stops.")
        return text.format(speed=units.text(service.commercial_speed_kmh, Unit.KMH))
    speeds = dict(zip(ROAD_CLASS_TITLES, running_kmh(service), strict=True)) | {"motorway": MOTORWAY_KMH}
    turns = turn_seconds(service)
    delays = {"near": turns[TurnKind.NEAR_SIDE], "far": turns[TurnKind.FAR_SIDE], "dwell": service.dwell_s}
    return tr(
        "Run times are estimates: {local} on local streets, {secondary} on secondary roads, "
        "{arterial} on arterials, {expressway} on expressways and {motorway} on motorways, never above "
        "the limit; {near} for a near-side turn, {far} for a far-side turn and {dwell} at each stop."
    ).format(
        **{name: units.text(kmh, Unit.KMH, 1) for name, kmh in speeds.items()},
        **{name: units.text(seconds, Unit.SECONDS) for name, seconds in delays.items()},
    )
