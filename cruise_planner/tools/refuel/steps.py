"""Where and how much to buy along a route, and training the learner that may be asked instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Floats, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.limits import MAX_ROADS
from cruise_planner.operations.refuel.exact import MAX_SOLVER_S, Solution, cheapest
from cruise_planner.operations.refuel.fuel_run import (
    MAX_STATIONS,
    FuelRun,
    Lap,
    Visits,
    lap_along,
    lap_of_table,
)
from cruise_planner.operations.refuel.process import Actions
from cruise_planner.operations.refuel.settings import TrainingSettings
from cruise_planner.outputs.atomic_write import check_target, drafted, output_error, publish
from cruise_planner.outputs.geopackage.file import opened_plan
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import require
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.options import Source
from cruise_planner.sources.stations import RouteLine, Stations, read_route, read_station_table, read_stations
from cruise_planner.sources.tables.layers import read_layer
from cruise_planner.tools.refuel.request import RefuelRequest
from cruise_planner.units import in_own_units, shown_units

_NAMED = 10  # in a note; the layers hold them all

_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Itinerary:
    """A run, and where its visits are."""

    run: FuelRun
    stations: Stations
    lap: Lap
    visits: Visits
    route: RouteLine | None
    km_per_position: float  # NaN where a table gives only uses
    away_m: Floats  # per station, from the route; NaN without a position

    def arrival_names(self) -> list[str]:
        return [*self.stations.names[self.visits.station], tr("End")]

    def arrival_positions(self) -> Floats:
        return np.append(self.visits.position, self.visits.end)

    def statuses(self) -> np.ndarray:
        is_passed = np.isin(np.arange(len(self.away_m)), self.lap.station)
        conditions = [is_passed, np.isnan(self.away_m), np.isnan(self.stations.prices)]
        return np.select(conditions, ["passed", "no_position", "no_price"], "too_far").astype(object)


@in_own_units
def plan_refuelling(request: RefuelRequest, progress: Progress = UNWATCHED) -> Plan:
    network = None
    if request.method == "learned" and request.weights and request.weights.path:
        require("torch", tr("the refuelling learner"))
        from cruise_planner.operations.refuel.q_network import load_weights

        network = load_weights(request.weights.path)
    reading = progress.part(0, 0.2, tr("Reading the stations"))
    itinerary = _on_route(request, request.route, reading) if request.route else _in_table(request, reading)
    exact = _solve(itinerary, request, progress.part(0.2, 0.9, tr("Finding the cheapest purchases")))
    by_method = {"exact": exact.amounts}
    if network is not None:
        asking = progress.part(0.9, 1, tr("Asking the learner"))
        by_method["learned"] = network.purchases(_safe_actions(itinerary.run, exact.amounts), asking)
    layers = _layers(itinerary, by_method, request.method)
    if request.route and (streets := _streets_of_plan(request.route)) is not None:
        layers["backdrop"] = streets
    notes = [*itinerary.stations.notes, *_station_notes(itinerary), *_result_notes(request, layers, exact)]
    progress.advance(1.0)
    return Plan(layers, to_record(request), tuple(notes), command="refuel")


def train_refuelling(
    settings: TrainingSettings, path: str | Path, *, overwrite: bool = False, progress: Progress = UNWATCHED
) -> None:
    """Trains the learner and writes its weights, whole or not at all."""
    path = Path(path)
    if path.suffix.lower() != ".npz":
        raise output_error(tr("{file} will be a NumPy archive. End its name in .npz."), path)
    check_target(path, overwrite=overwrite)
    for package in ("torch", "gymnasium"):
        require(package, tr("the refuelling learner"))
    from cruise_planner.operations.refuel.q_network import save_weights
    from cruise_planner.operations.refuel.training import train

    network = train(settings, progress)
    with drafted(path) as draft:
        save_weights(network, draft)
        check_target(path, overwrite=overwrite)
        publish(draft, path)


def _on_route(request: RefuelRequest, source: Source, progress: Progress) -> Itinerary:
    route = read_route(source, request.route_id, progress.part(0, 0.3))
    if request.laps > 1 and not route.line.is_closed:
        message = tr("The route in {file} does not end where it starts. Use one lap, or draw the way back.")
        raise InputError(message.format(file=source.label), setting="laps")
    stations = read_stations(request.stations, route, MAX_STATIONS, progress.part(0.3, 0.7))
    points, away_m = np.asarray(stations.points), np.empty(len(stations.prices))
    for start in range(0, len(points), 500):
        progress.check()
        away_m[start : start + 500] = shapely.distance(points[start : start + 500], route.line)
    priced = _priced(request, ~np.isnan(stations.prices) & ~np.isnan(away_m))
    if not (away_m[priced] <= request.max_distance_m).any():
        nearest = priced[away_m[priced].argmin()]
        message = tr(
            "No station with a price in {file} is within {limit} of the route. The nearest, {name}, is "
            "{distance} away. Allow a longer distance, or choose other stations."
        ).format(
            file=request.stations.label,
            limit=shown_units().short(request.max_distance_m),
            name=stations.names[nearest],
            distance=shown_units().short(away_m[nearest]),
        )
        raise InputError(message, setting="max_distance_m")
    usable = priced[away_m[priced] <= request.max_distance_m]
    lap = lap_along(route.line, points, usable, request.max_distance_m, progress)
    visits = lap.repeated(request.laps, stations.prices)
    uses = np.diff([0, *visits.position, visits.end]).clip(0) / 1000 * _use_per_km(request)
    run = FuelRun(request.tank, uses, stations.prices[visits.station])
    return Itinerary(run, stations, lap, visits, route, 0.001, away_m)


def _streets_of_plan(route: Source) -> pd.DataFrame | None:
    """Refuelling reads no roads, but a route that comes from a plan has its streets beside it."""
    file = route.path or Path((route.origin or "").partition("|")[0])
    if file.suffix.lower() != ".gpkg":
        return None
    try:
        with opened_plan(file) as (_, run):
            has_streets = "backdrop" in run.layers
    except InputError:  # a GeoPackage of the user's own
        return None
    return read_layer(Source(file, layer="backdrop"), kind="lines", limit=MAX_ROADS) if has_streets else None


def _in_table(request: RefuelRequest, progress: Progress) -> Itinerary:
    stations = read_station_table(request.stations, MAX_STATIONS, progress)
    lap = lap_of_table(np.asarray(stations.legs), _priced(request, ~np.isnan(stations.prices)))
    visits = lap.repeated(request.laps, stations.prices)
    uses = np.diff([0, *visits.position, visits.end]) * (_use_per_km(request) if stations.legs_in_km else 1)
    run = FuelRun(request.tank, uses, stations.prices[visits.station])
    km_per_position = 1 if stations.legs_in_km else 1 / (request.tank.use_per_km or np.nan)
    return Itinerary(run, stations, lap, visits, None, km_per_position, np.zeros(len(stations.prices)))


def _use_per_km(request: RefuelRequest) -> float:
    if request.tank.use_per_km is None:
        raise InputError(tr("Give the vehicle's use per km."), setting="use_per_km")
    return request.tank.use_per_km


def _priced(request: RefuelRequest, has_price: Bools) -> Ints:
    if not has_price.any():
        message = tr("No station in {file} has a price. Fill in the prices, or choose another price field.")
        raise InputError(message.format(file=request.stations.label), setting="price_field")
    return np.flatnonzero(has_price)


def _solve(itinerary: Itinerary, request: RefuelRequest, progress: Progress) -> Solution:
    run, tank = itinerary.run, request.tank
    if (dry := np.flatnonzero(run.highest < -tank.tolerance)).size:
        leg, names = dry[0], [tr("Start"), *itinerary.arrival_names()]
        if leg == 0:
            message = tr(
                'The tank would run dry before the first station in {file}, "{after}": it takes {use:.1f} '
                "{unit} to get there, {missing:.3g} more than the start level. Start fuller or add a station."
            )
        else:
            message = tr(
                'The tank would run dry between "{before}" and "{after}": that takes {use:.1f} {unit}, '
                "{missing:.3g} more than a full tank. Add a station to {file}, or check the tank and its use."
            )
        figures = {"use": run.uses[leg], "missing": -run.highest[leg], "unit": tank.unit}
        text = message.format(file=request.stations.label, before=names[leg], after=names[leg + 1], **figures)
        text = " ".join([text, *_station_notes(itinerary)])  # a skipped station may be the cause
        raise InputError(text, setting="size" if leg else "start_level")
    solution = cheapest(run, progress)
    if solution is None:
        message = tr(
            "The tank would run dry, because a purchase of {amount:g} {unit} does not fit into it where "
            "one is needed. Lower the minimum purchase."
        )
        raise InputError(message.format(amount=tank.min_purchase, unit=tank.unit), setting="min_purchase")
    return solution


def _safe_actions(run: FuelRun, exact_amounts: Floats) -> Actions:
    """The learner may fall short only where the exact answer does, and by no more."""
    actions = Actions(run, run.floors_kept_by(exact_amounts))
    if not actions.can_finish:
        message = tr(
            "The learner fills quarters of the free space, and no such purchases keep the limits on this "
            "run. Choose the exact method, or lower the minimum purchase."
        )
        raise InputError(message, setting="method")
    return actions


def _station_notes(itinerary: Itinerary) -> list[str]:
    names, away_m, statuses = itinerary.stations.names, itinerary.away_m, itinerary.statuses()
    far = np.flatnonzero(statuses == "too_far")
    far = far[np.argsort(away_m[far], kind="stable")]
    far_names = [f"{names[at]} ({shown_units().short(away_m[at])})" for at in far]
    groups = [
        (tr("Stations too far from the route: {names}."), far_names),
        (tr("Stations without a position: {names}."), names[statuses == "no_position"]),
        (tr("Nothing is bought where there is no price: {names}."), names[statuses == "no_price"]),
        (tr("A price of 0 was taken as free: {names}."), names[itinerary.stations.prices == 0]),
    ]
    return [message.format(names=_listed(list(group))) for message, group in groups if len(group)]


def _listed(names: Sequence[str]) -> str:
    first = ", ".join(names[:_NAMED])
    if len(names) <= _NAMED:
        return first
    return tr("{names} and {count:,} more").format(names=first, count=len(names) - _NAMED)


def _result_notes(request: RefuelRequest, layers: dict[str, pd.DataFrame], exact: Solution) -> list[str]:
    tank, result, notes = request.tank, layers["refuelling"].iloc[0], []
    if tank.start_level is None:
        notes.append(tr("The tank was taken to be full at the start."))
    if tank.reserve is None:
        message = tr("The reserve was taken as {amount:g} {unit}.")
        notes.append(message.format(amount=tank.least_level, unit=tank.unit))
    if not result["purchases"] and not result["shortfall"]:
        notes.append(tr("Nothing needs to be bought."))
    for limit, rows in layers["shortfalls"].groupby("limit"):
        if limit == "reserve":
            message = tr(
                "Arrivals at which the reserve cannot be kept: {count}. "
                'The worst is {shortfall:.3g} {unit} short, at "{name}" in lap {lap}.'
            )
        else:
            message = tr("The final level cannot be reached: the run ends {shortfall:.3g} {unit} short.")
        notes.append(message.format(count=len(rows), **rows.loc[rows["shortfall"].idxmax()]))
    if not exact.proven:
        message = tr("The solver reached its limit of {seconds:g} s, so a better plan may exist.")
        notes.append(message.format(seconds=MAX_SOLVER_S))
    if request.method == "learned":
        message = tr(
            "The learner's purchases cost {extra_cost:,.2f} more than the exact answer ({gap:+.1%})."
        )
        if np.isnan(result["gap"]):
            message = tr("The learner's purchases cost {extra_cost:,.2f}; the exact answer costs nothing.")
        notes.append(message.format(**result))
    return notes


def _layers(itinerary: Itinerary, by_method: Mapping[str, Floats], method: str) -> dict[str, pd.DataFrame]:
    """`by_method` holds the amounts of "exact" and of `method`, whose purchases the layers show.

    docs/refuel.md describes their columns.
    """
    amounts, route, points = by_method[method], itinerary.route, itinerary.stations.points
    levels = _levels(itinerary, amounts)
    shortfalls = _shortfalls(itinerary.run, levels)
    layers = {
        "refuelling": _comparison(itinerary.run, {method: amounts, **by_method}),
        "purchases": levels.iloc[1:-1][amounts > 0].drop(columns=["least_level", "shortfall"]),
        "tank_levels": levels,
        "shortfalls": shortfalls,
    }
    layers = {name: layer.round(_DECIMALS).reset_index(drop=True) for name, layer in layers.items()}
    if route is None or points is None:
        return layers
    bought_at = points[itinerary.visits.station[amounts > 0]]
    laps_before = shortfalls["lap"].to_numpy() - 1
    lowest_m = itinerary.arrival_positions()[shortfalls["seq"] - 1] - laps_before * itinerary.lap.length
    lowest_at = shapely.line_interpolate_point(route.line, np.maximum(lowest_m, 0))
    figures = {
        "route_id": [route.route_id],
        "scheme": route.scheme or tr("Route"),
        "closed": route.line.is_closed,
        "length_m": round(route.line.length, 2),
    }
    return layers | {
        "purchases": route.frame.layer(layers["purchases"], bought_at),
        "shortfalls": route.frame.layer(layers["shortfalls"], lowest_at),
        "fuel_stations": route.frame.layer(_stations(itinerary, amounts), points),
        "routes": route.frame.layer(figures, [route.line]),
    }


def _levels(itinerary: Itinerary, amounts: Floats) -> pd.DataFrame:
    """The start, each visit and the end."""
    run, visits = itinerary.run, itinerary.visits
    before = np.append(run.tank.first_level, run.arrivals(amounts))
    bought, prices = np.pad(amounts, 1), np.pad(run.prices, 1, constant_values=np.nan)
    return pd.DataFrame(
        {
            "seq": np.arange(len(before)),
            "lap": np.concatenate([[1], visits.lap, [round(visits.end / itinerary.lap.length)]]),
            "name": [tr("Start"), *itinerary.arrival_names()],
            "station_id": pd.array([None, *(visits.station + 1), None], dtype="Int64"),
            "km": np.append(0, itinerary.arrival_positions()) * itinerary.km_per_position,
            "used": np.append(0, np.cumsum(run.uses)),
            "level_before": before,
            "amount": bought,
            "level_after": before + bought,
            "unit": run.tank.unit,
            "price": prices,
            "cost": np.nan_to_num(prices) * bought,
            "least_level": np.append(run.tank.least_level, run.wanted),
            "shortfall": np.append(0, run.shortfalls(amounts)),
        }
    )


def _shortfalls(run: FuelRun, levels: pd.DataFrame) -> pd.DataFrame:
    tank = run.tank
    arrivals = levels.assign(level=levels["level_before"], to_km=levels["km"], leg_km=levels["km"].diff())
    arrivals = arrivals.iloc[1:].assign(use=run.uses)
    limits = [arrivals.assign(limit="reserve", least_level=float(tank.least_level))]
    if tank.final_level > tank.least_level:
        limits.append(arrivals.iloc[-1:].assign(limit="final_level"))
    table = pd.concat(limits, ignore_index=True)
    table["shortfall"] = table["least_level"] - table["level"]
    # Use is even along a leg, and the level may have been too low from its start.
    table["from_km"] = table["to_km"] - (table["shortfall"] / table["use"]).clip(upper=1) * table["leg_km"]
    columns = ["seq", "lap", "name", "from_km", "to_km", "limit", "least_level", "level", "shortfall", "unit"]
    return table.loc[table["shortfall"] > tank.least_shortfall, columns]


def _stations(itinerary: Itinerary, amounts: Floats) -> pd.DataFrame:
    stations, visited = itinerary.stations, itinerary.visits.station
    bought = np.bincount(visited, amounts, len(stations.prices))
    return pd.DataFrame(
        {
            "station_id": np.arange(len(bought)) + 1,
            "name": stations.names,
            "price": stations.prices,
            "status": np.where(bought > 0, "used", itinerary.statuses()),
            "distance_m": itinerary.away_m.round(1),
            "visits": np.bincount(visited, minlength=len(bought)),
            "amount": bought.round(_DECIMALS),
        }
    )


def _comparison(run: FuelRun, by_method: Mapping[str, Floats]) -> pd.DataFrame:
    least = run.cost(by_method["exact"])
    rows = [
        {
            "method": method,
            "cost": run.cost(amounts),
            "extra_cost": run.cost(amounts) - least,
            "gap": run.cost(amounts) / least - 1 if least else np.nan if run.cost(amounts) else 0.0,
            "amount": amounts.sum(),
            "unit": run.tank.unit,
            "purchases": np.count_nonzero(amounts),
            "end_level": run.arrivals(amounts)[-1],
            "shortfall": run.shortfalls(amounts).sum(),
        }
        for method, amounts in by_method.items()
    ]
    return pd.DataFrame(rows)
