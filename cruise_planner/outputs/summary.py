"""A plan's figures as tables of text, for the terminal and the Processing log."""

import pandas as pd

from cruise_planner.language import Text, tr
from cruise_planner.outputs.figures import (
    Table,
    budget_metric,
    figure_table,
    figures_of,
    helps_few_text,
    line_metrics,
    transposed,
)
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import looks_of, side_by_side
from cruise_planner.outputs.simulation import findings, mode_table, study_tables
from cruise_planner.outputs.styles.layers import problem_names
from cruise_planner.transit.metrics import Metric, Rank, named, ranked
from cruise_planner.units import Unit, digits

_GAP = Metric("gap", Text("Gap to the best"), unit=Unit.SHARE, decimals=2)
_COST = Metric("cost", Text("Cost"), unit=Unit.MONEY, decimals=2)
_AMOUNT = Metric("amount", Text("Amount"), decimals=1)
_DRIVE = (
    Metric("calls", Text("Calls")),
    Metric("passengers", Text("Passengers")),
    *named("length_m"),
    Metric("duration_min", Text("Time"), unit=Unit.MINUTES, decimals=1),
    *named("left_turns", "right_turns", "u_turns"),
    _GAP,
)
_RIDE = (
    Metric("wait_min", Text("Wait after the earliest time"), unit=Unit.MINUTES, decimals=1),
    Metric("ride_min", Text("Ride"), unit=Unit.MINUTES, decimals=1),
    Metric("direct_min", Text("Direct drive"), unit=Unit.MINUTES, decimals=1),
    Metric("detour_min", Text("Detour"), unit=Unit.MINUTES, decimals=1),
)
_PURCHASE = (
    Metric("lap", Text("Lap")),
    Metric("km", Text("Distance"), unit=Unit.KM, decimals=1),
    Metric("level_before", Text("Level before"), decimals=1),
    _AMOUNT,
    Metric("price", Text("Price"), unit=Unit.MONEY, decimals=None),
    _COST,
)
_REFUELLING = (
    Metric("purchases", Text("Purchases")),
    _AMOUNT,
    _COST,
    _GAP,
    Metric("end_level", Text("Level at the end"), decimals=1),
    Metric("shortfall", Text("Shortfall"), decimals=1),
)


def summary_tables(plan: Plan) -> list[Table]:
    match plan.command:
        case "check":
            return [_problems(plan.layers["problems"])]
        case "refuel":
            return _refuelling(plan)
        case "path":
            return [_drives(plan)]
        case "pickups":
            return [_drives(plan), *_riders(plan)]
        case "simulate":
            return [mode_table(plan), *study_tables(plan)]
        case "plan" | "score":
            return _services(plan)
    return []


def _services(plan: Plan) -> list[Table]:
    looks = looks_of(plan.routes)
    routes = plan.routes.assign(label=[look.label for look in looks])
    if plan.command == "score":
        return [_lines(plan, routes)]
    today = routes[[look.role == "today" for look in looks]]
    compared, looks = side_by_side(plan)
    compared = compared.assign(
        label=[look.list_label if look.role == "today" else look.label for look in looks]
    )
    if len(today) > 1:  # lines have long names, which no screen fits side by side
        tables = [_comparison(plan, compared[~compared["route_id"].isin(today["route_id"])])]
        tables.append(_lines(plan, today))
    else:
        tables = [_comparison(plan, compared)]
    return [*tables, _sweep(plan, routes)] if "sweep" in plan.layers else tables


def caution(plan: Plan) -> str:
    if plan.has_head_count:
        return tr(
            "Riders are a rough estimate, not a forecast. Trips helped are those that could be quicker by "
            "bus, whoever makes them, and reach counts what lies within a walk of a stop."
        )
    text = tr("Reach is not a ridership forecast. It counts what lies within a walk of a stop.")
    shares = tr("With no head count, trip figures are per 10,000 trips. Add homes or trips to get riders.")
    return f"{text} {shares}" if "head_count" in plan.routes else text


def verdict(plan: Plan) -> str:
    """What the figures of a plan's routes come to, if that needs saying."""
    if plan.command == "simulate":
        return " ".join(findings(plan))
    if "helps_few" not in plan.layers.get("routes", ()):
        return ""
    rows, looks = side_by_side(plan)
    return helps_few_text(rows, [look.list_label for look in looks])


def _comparison(plan: Plan, routes: pd.DataFrame) -> Table:
    labels = dict(zip(routes["route_id"], routes["label"], strict=True))
    figures = figures_of(plan, routes, ranked(with_score=True))
    rows = [
        [tr("Route"), *routes["label"]],
        [tr("Number"), *(str(number) if number > 0 else "" for number in routes["route_id"])],
        [tr("Method"), *routes["method"]],
        [tr("Same route as"), *(labels.get(first, "") for first in routes.get("same_as", ()))],
        *([figure.heading, *figure.texts] for figure in figures.values()),
    ]
    return [row for row in rows if any(row[1:])]


def _sweep(plan: Plan, routes: pd.DataFrame) -> Table:
    sweep = plan.layers["sweep"].sort_values(["route_id", "budget"])
    names = sweep["route_id"].map(routes.set_index("route_id")["label"]).fillna(sweep["scheme"])
    return figure_table(plan, sweep, [budget_metric(plan), *ranked(Rank.MAIN)], tr("Route"), list(names))


def _lines(plan: Plan, routes: pd.DataFrame) -> Table:
    metrics = [Metric("route_id", Text("Number")), *line_metrics(), *named("pois")]
    metrics.sort(key=lambda metric: metric.key == "illegal_moves")  # a fault shows best at the row's end
    return figure_table(plan, routes, metrics, tr("Line"), list(routes["label"]))


def _drives(plan: Plan) -> Table:
    routes = pd.DataFrame(plan.routes).assign(gap=plan.routes["gap_percent"] / 100)
    if plan.command == "pickups" and len(routes) > 1:
        sums = routes[["length_m", "duration_min", "calls", "passengers"]].sum()
        routes = pd.concat([routes, pd.DataFrame([{"name": tr("In all"), **sums}])], ignore_index=True)
    table = figure_table(plan, routes, _DRIVE, tr("Route"), list(routes["name"].fillna("")))
    clocks = [
        [title, *routes[column].fillna("")]
        for column, title in (("leaves", tr("Leaves")), ("returns", tr("Returns")))
        if column in routes and routes[column].notna().any()
    ]
    return transposed([*transposed(table), *clocks])


def _riders(plan: Plan) -> list[Table]:
    """Over the passengers who are served. Tours of 0.1.0 have no such figures."""
    booked = pd.DataFrame(plan.layers["bookings"])
    if "ride_min" not in booked:
        return []
    served = booked.assign(detour_min=booked["ride_min"] - booked["direct_min"])[booked["status"] == "served"]
    each = served.loc[served.index.repeat(served["passengers"]), [metric.key for metric in _RIDE]]
    title = tr("Passengers served: {served} of {total}")
    title = title.format(served=digits(len(each)), total=digits(booked["passengers"].sum()))
    return [figure_table(plan, each.agg(["mean", "max"]), _RIDE, title, [tr("Mean"), tr("Longest")])]


def _refuelling(plan: Plan) -> list[Table]:
    bought, result = plan.layers["purchases"], plan.layers["refuelling"]
    result = result.assign(gap=result["gap"].where(result["method"] != "exact"))
    tables = [
        figure_table(plan, bought, _PURCHASE, tr("Station"), list(bought["name"].fillna(""))),
        figure_table(plan, result, _REFUELLING, tr("Method"), list(result["method"])),
    ]
    amount = {str(_AMOUNT.label): f"{_AMOUNT.label} ({result['unit'].iloc[0]})"}  # the user's own unit
    return [[[amount.get(title, title) for title in titles], *rows] for titles, *rows in tables if rows]


def _problems(problems: pd.DataFrame) -> Table:
    names, counts = problem_names(), problems["kind"].value_counts()
    rows = [[names.get(kind, kind), digits(count)] for kind, count in counts.items()]
    return [[tr("Problem"), tr("Count")], *rows, [tr("In all"), digits(len(problems))]]
