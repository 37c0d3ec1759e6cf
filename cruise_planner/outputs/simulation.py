"""A simulation's figures, and what they come to. All of it is read from the stored tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.operations.simulation.modes import FIXED, IDLE_TITLES, MODE_TITLES, MODES, ON_DEMAND
from cruise_planner.outputs.exported_routes import plain_text, units_of
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.figures import Figure, Table, figure_table, figures_of
from cruise_planner.outputs.plan import Plan
from cruise_planner.transit.metrics import Group, Metric, Rank, named
from cruise_planner.units import Unit, Units, digits

_SAME_AT_POINTS, _SAME_SHARE = 50, 1e-3  # two lines are the same if that near, as a share of their length
_NAMES = dict(zip(MODES, (Text("the fixed route"), Text("cruising"), Text("dial-a-ride")), strict=True))
_REFUSALS = {
    "walk": Text("Refused: no stop within a walk"),
    "ride": Text("Refused: no ride quick enough"),
    "wait": Text("Refused: no bus in time"),
    "slack": Text("Refused: no slack for a detour"),
    "full": Text("Refused: no seat"),
    "hours": Text("Refused: outside the service hours"),
}
DAY_METRICS = (
    Metric(
        "served_share", Text("Served"), unit=Unit.SHARE, rank=Rank.HEADLINE, help=Text("Of the requests.")
    ),
    Metric(
        "door_min",
        Text("Door to door, all requests"),
        unit=Unit.MINUTES,
        decimals=1,
        rank=Rank.HEADLINE,
        help=Text("A refusal counts as the longest wait and then the walk all the way, or the longest ride."),
    ),
    Metric(
        "mean_wait_min",
        Text("Wait"),
        unit=Unit.MINUTES,
        decimals=1,
        rank=Rank.HEADLINE,
        help=Text("At the kerb, of those served."),
    ),
    Metric("p90_wait_min", Text("Wait, 90th percentile"), unit=Unit.MINUTES, decimals=1, rank=Rank.MAIN),
    Metric("mean_walk_min", Text("Walk, both ends"), unit=Unit.MINUTES, decimals=1, rank=Rank.MAIN),
    Metric("mean_ride_min", Text("Ride"), unit=Unit.MINUTES, decimals=1, rank=Rank.MAIN),
    Metric("cost_per_rider", Text("Cost per rider"), unit=Unit.MONEY, decimals=2, rank=Rank.MAIN),
    Metric("riders_per_bus_hour", Text("Riders per bus hour"), decimals=1, rank=Rank.MAIN),
    Metric("empty_km", Text("Driven empty"), unit=Unit.KM, rank=Rank.MAIN),
    Metric("requests", Text("Requests a day"), Group.TRIPS),
    Metric("door_served_min", Text("Door to door, those served"), Group.TRIPS, Unit.MINUTES, 1),
    *(Metric(f"refused_{reason}", label, Group.TRIPS) for reason, label in _REFUSALS.items()),
    Metric("vehicles", Text("Buses"), Group.OPERATION),
    Metric("bus_hours", Text("Bus hours"), Group.OPERATION, decimals=1),
    Metric("km", Text("Driven in all"), Group.OPERATION, Unit.KM),
    Metric("most_on_board", Text("Most on board"), Group.OPERATION),
    Metric("cost", Text("Cost a day"), Group.OPERATION, Unit.MONEY),
)


@dataclass(frozen=True, eq=False)
class MeanFigure(Figure):
    deviations: Floats  # the standard one, between days

    def text(self, at: int, *, with_unit: bool = False) -> str:
        text = super().text(at, with_unit=with_unit)
        unit = self.metric.unit
        decimals = self.metric.decimals or 0
        is_seen = round(np.nan_to_num(self.deviations[at]) / self.units.size(unit), decimals) > 0
        return f"{text} ±{self.units.number(self.deviations[at], unit, decimals)}" if is_seen else text


def day_metrics(*keys: str) -> list[Metric]:
    return named(*keys, among=DAY_METRICS)


def mode_titles(modes: Iterable[str] = MODES) -> list[str]:
    return [str(MODE_TITLES[mode]) for mode in modes]


def mode_figures(plan: Plan) -> dict[str, Figure]:
    """For each mode, the mean of the days. A reason that nobody was refused for is left out."""
    means, deviations = _means(plan), plan.layers["days"].groupby("mode").std().loc[list(MODES)]
    return {
        key: MeanFigure(**vars(figure), deviations=deviations[key].to_numpy(float))
        for key, figure in figures_of(plan, means, DAY_METRICS).items()
        if not key.startswith("refused_") or figure.held.any()
    }


def mode_table(plan: Plan) -> Table:
    days = int(plan.layers["days"]["day"].max())
    title = tr("Mean of {days} days").format(days=days) if days > 1 else tr("The day")
    return [[title, *mode_titles()], *([one.heading, *one.texts] for one in mode_figures(plan).values())]


def fleet_table(plan: Plan) -> Table:
    """Empty where the least fleets were not sought."""
    if (fleets := plan.layers.get("fleets")) is None:
        return []
    title = tr("Least fleet for a {wait:g} min wait").format(wait=fleets["wanted_wait_min"].iloc[0])
    metrics = day_metrics("vehicles", "served_share", "mean_wait_min", "cost_per_rider")
    return figure_table(plan, fleets, metrics, title, mode_titles(fleets["mode"]))


def idle_table(plan: Plan) -> Table:
    if (idle := plan.layers.get("idle")) is None:
        return []
    metrics = day_metrics("served_share", "mean_wait_min", "km", "empty_km")
    names = [str(IDLE_TITLES[policy]) for policy in idle["idle"]]
    return figure_table(plan, idle, metrics, tr("An empty on-demand bus"), names)


def study_tables(plan: Plan) -> list[Table]:
    return list(filter(None, [fleet_table(plan), idle_table(plan)]))


def simulated_route(plan: Plan, simulation: Plan) -> int | None:
    """The id of the plan's route that was simulated. It goes by shape, so a copy of the plan will do."""
    if simulation.command != "simulate" or plan.command not in LINE_TOOLS:
        return None
    line, routes, shares = simulation.layers["line"], plan.routes, np.linspace(0, 1, _SAME_AT_POINTS)
    if line.crs != routes.crs and (line.crs.is_engineering or routes.crs.is_engineering):
        return None
    own = (line if line.crs == routes.crs else line.to_crs(routes.crs)).geometry.iloc[0]
    points = shapely.line_interpolate_point(
        np.append(routes.geometry.to_numpy(), own)[:, None], shares, normalized=True
    )
    ids = routes["route_id"][
        shapely.distance(points[:-1], points[-1]).max(axis=1) <= _SAME_SHARE * own.length
    ].tolist()
    return simulation.settings["route"] if simulation.settings["route"] in ids else next(iter(ids), None)


def with_simulation(plan: Plan, simulation: Plan) -> Plan:
    """The plan, whose report then holds this simulation of one of its routes."""
    if simulated_route(plan, simulation) is None:
        message = tr("This is no simulation of a route as this plan has it. Simulate the plan again.")
        raise InputError(message, setting="simulation")
    return replace(plan, simulations=(*plan.simulations, simulation))


def crossover(plan: Plan) -> float | None:
    """The requests an hour from which the fixed route is quicker door to door than on demand.

    0 if it is so at every level that was tried, and None if not at the highest.
    """
    lead = plan.layers["demand"].pivot(index="requests_per_hour", columns="mode", values="door_min")
    levels, lead_min = lead.index.to_numpy(float), (lead[ON_DEMAND] - lead[FIXED]).to_numpy(float)
    if not len(behind := np.flatnonzero(lead_min < 0)):
        return 0.0
    if (last := behind[-1]) == len(levels) - 1:
        return None
    return float(np.exp(np.interp(0, lead_min[last : last + 2], np.log(levels[last : last + 2]))))


def findings(plan: Plan, route_name: str = "") -> list[str]:
    """Which mode is quickest, at what wait and cost, and at what demand and fleet that changes."""
    units, means = units_of(plan), _means(plan)
    ranked = means[means["served"] > 0].sort_values("door_min", kind="stable").index
    if ranked.empty:
        return [tr("No mode serves any of these requests.")]
    lead = tr(
        'For {requests} requests a day around the route "{route}", with a fleet of {buses}, {mode} is the '
        "quickest from door to door."
    )
    sentences = [
        lead.format(
            route=route_name or plain_text(plan.layers["line"]["name"].iloc[0]),
            buses=digits(means["vehicles"].max()),
            requests=digits(means["requests"].max()),
            mode=_NAMES[ranked[0]],
        ),
        *_ties(plan, list(ranked)),
        *(_about(mode, means.loc[mode], units) for mode in ranked),
    ]
    if "demand" in plan.layers:
        sentences += [_about_demand(plan), _about_fleets(plan.layers["fleets"])]
    return sentences


def _means(plan: Plan) -> pd.DataFrame:
    return plan.layers["days"].groupby("mode").mean().loc[list(MODES)]


def _ties(plan: Plan, ranked: Sequence[str]) -> Iterator[str]:
    """The modes that trail the first by less than twice the standard error over the days."""
    door_min = plan.layers["days"].pivot(index="day", columns="mode", values="door_min")
    for mode in ranked[1:]:
        if (behind := door_min[mode] - door_min[ranked[0]]).mean() <= 2 * behind.sem():
            yield tr("Its lead over {mode} is within the spread between days.").format(mode=_NAMES[mode])


def _about(mode: str, means: pd.Series, units: Units) -> str:
    text = tr("{mode}: {served} served, a wait of {wait}, {cost} per rider.")
    if pd.isna(means["cost_per_rider"]):
        text = tr("{mode}: {served} served, a wait of {wait}, {riders} riders per bus hour.")
    return text.format(
        mode=MODE_TITLES[mode],
        served=units.text(means["served_share"], Unit.SHARE, 0),
        wait=units.text(means["mean_wait_min"], Unit.MINUTES, 1),
        cost=units.text(np.nan_to_num(means["cost_per_rider"]), Unit.MONEY, 2),
        riders=digits(means["riders_per_bus_hour"], 1),
    )


def _about_demand(plan: Plan) -> str:
    levels, switch = plan.layers["demand"]["requests_per_hour"], crossover(plan)
    text, rate = tr("The fixed route overtakes dial-a-ride at about {rate} requests an hour."), switch
    if rate is None:
        text = tr("Dial-a-ride is still quicker than the fixed route at {rate} requests an hour.")
        rate = levels.max()
    elif not rate:
        text = tr("The fixed route is quicker than dial-a-ride even at {rate} requests an hour.")
        rate = levels.min()
    return text.format(rate=digits(rate, int(rate < 10)))


def _about_fleets(fleets: pd.DataFrame) -> str:
    counts = [
        f"{_NAMES[mode]} {digits(buses) if pd.notna(buses) else tr('(none found)')}"
        for mode, buses in zip(fleets["mode"], fleets["vehicles"], strict=True)
    ]
    text = tr("The fewest buses for a mean wait of {wait:g} min: {counts}.")
    return text.format(wait=fleets["wanted_wait_min"].iloc[0], counts=", ".join(counts))
