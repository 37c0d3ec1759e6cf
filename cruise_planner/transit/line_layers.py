"""Lines as the layers of a plan, and back. docs/geopackage.md describes the columns."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Ints, group_starts
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.request import Side
from cruise_planner.network.route import Route
from cruise_planner.network.turns import TurnKind, turn_name
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.routing.matching.faults import Fault, IllegalMove
from cruise_planner.routing.matching.match import match_line
from cruise_planner.sources.frame import Frame
from cruise_planner.sources.model import road_class_names
from cruise_planner.transit.backdrop import backdrop_layers
from cruise_planner.transit.evaluation import Evaluation, LineResult
from cruise_planner.transit.gain_layers import gain_layers, proposals_table
from cruise_planner.transit.line import Fit, Line, Role
from cruise_planner.transit.operation import OwnTimetable
from cruise_planner.transit.stops.placing import Stops
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.timetable import timing_points

Layers = dict[str, pd.DataFrame]

_SAME_LENGTH_M = 0.5
_MOST_SOURCES = 4
_OF_A_LINE = ("routes", "lines", "stops", "departures", "illegal_moves")
_MOVE_COLUMNS = {
    "route_id": int,
    "kind": object,
    "street": object,
    "along_m": float,
    "length_m": float,
    "detail": object,
}


def line_layers(evaluation: Evaluation, progress: Progress = UNWATCHED) -> Layers:
    area, results, frame = evaluation.area, evaluation.results, evaluation.area.frame
    lines = [result.line for result in results]
    stopping = {at: line.stops for at, line in enumerate(lines, 1) if len(line.stops)}
    outlines = [
        area.walking.outline(area.walking.doors(stops.door_xy), area.service.walk_m, part)
        for stops, part in progress.part(0, 0.5).each(list(stopping.values()))
    ]
    maps = {
        "walksheds": frame.layer({"route_id": np.array(list(stopping), dtype=int)}, outlines),
        **backdrop_layers(area, lines),
    }
    return figure_layers(evaluation) | maps | gain_layers(evaluation, progress.part(0.5, 1))


def figure_layers(evaluation: Evaluation) -> Layers:
    """The lines with their stops and figures, which cost little once they are evaluated."""
    area, results, frame = evaluation.area, evaluation.results, evaluation.area.frame
    lines = [result.line for result in results]
    layers = {
        "routes": frame.layer(evaluation.figures, [line.route.line for line in lines]),
        "lines": _numbered([pd.DataFrame([_line_row(line)]) for line in lines]),
        "route_steps": steps_layer([line.route for line in lines], area.side, frame),
        "stops": frame.layer(
            _numbered(list(map(_stop_rows, results))),
            shapely.points(np.concatenate([line.stops.xy for line in lines])),
        ),
        "departures": _numbered([_departure_rows(result, lines) for result in results]),
        "sharp_turns": frame.layer(
            _numbered(list(map(_sharp_turn_rows, results))),
            shapely.points(np.concatenate([result.sharp_turns[1] for result in results])),
        ),
        "places": _places_layer(area, results),
        "route_places": _numbered(list(map(_place_rows, results))),
    }
    if len(proposals := proposals_table(evaluation)):
        layers["proposals"] = proposals
    return layers | (_matched_layers(evaluation) if any(line.fit for line in lines) else {})


def steps_layer(routes: Sequence[Route], side: Side, frame: Frame) -> gpd.GeoDataFrame:
    def steps(route: Route) -> pd.DataFrame:
        first = group_starts(route.step, route.step[-1] + 1)[:-1]
        turns = [turn_name(kind, side) for kind in route.counted_turns[first]]
        columns = {
            "seq": np.arange(len(first)) + 1,
            "name": route.column("name")[first],
            "road_class": road_class_names(route.column("road_class")[first]),
            # A lap that begins with a real turn shows it, so that the steps add up to the route's counts.
            "turn": ["start" if turns[0] in ("none", "straight") else turns[0], *turns[1:]],
            "length_m": np.bincount(route.step, route.lengths_m).round(2),
        }
        return pd.DataFrame(columns | dict.fromkeys(("turn_reward", "road_reward", "poi_reward"), np.nan))

    shapes = np.concatenate([route.arrays.join(route.roads, route.step) for route in routes])
    return frame.layer(_numbered(list(map(steps, routes))), shapes)


def read_lines(area: StudyArea, layers: Mapping[str, pd.DataFrame]) -> list[Line]:
    """The lines of a plan's layers, on roads that still hold them."""
    if "lines" not in layers:
        raise InputError(tr("This plan holds no bus lines."))
    flat = {name: _flat(area, layers[name]) for name in _OF_A_LINE if name in layers}
    return [
        _read_line(area, {name: table[table["route_id"] == number] for name, table in flat.items()})
        for number in layers["routes"]["route_id"]
    ]


def _flat(area: StudyArea, table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, gpd.GeoDataFrame):
        return table
    return pd.DataFrame(table).assign(geometry=area.frame.project(table.geometry.to_numpy(), table.crs))


def _read_line(area: StudyArea, tables: Mapping[str, pd.DataFrame]) -> Line:
    row = tables["routes"].iloc[0].dropna().to_dict() | tables["lines"].iloc[0].dropna().to_dict()
    route = _read_route(area, row)
    timetable, fit = None, None
    if "timetable" in row:
        timetable = OwnTimetable(
            tables["departures"]["leaves_s"].to_numpy(float), **json.loads(row["timetable"])
        )
    if "illegal_moves" in row:
        moves = tuple(
            IllegalMove(Fault(move.kind), move.geometry, move.along_m, move.length_m, move.street)
            for move in tables["illegal_moves"].fillna({"street": ""}).itertuples()
        )
        fit = Fit(moves, row["deviation_m"], row.get("beyond_m", 0.0))
    stops = _read_stops(tables["stops"].sort_values("seq"), route, is_timed=bool(timetable))
    return Line(
        replace(route, closed=bool(row["closed"])),
        replace(stops, set_by_hand=tuple(json.loads(row.get("set_stops", "[]")))),
        Role(row["role"]),
        row.get("name", ""),
        row.get("colour", ""),
        row.get("proposal", row.get("scheme", "")),
        row.get("number", ""),
        tuple(json.loads(row["waypoints_m"])),
        tuple(map(tuple, json.loads(row["locked_m"]))),
        row.get("own_headway_min"),
        timetable,
        fit,
    )


def _read_route(area: StudyArea, row: Mapping[str, Any]) -> Route:
    """Where a matched line left the roads, its shape may match otherwise than its source did."""
    sources = area.today.compared if "illegal_moves" in row else []
    nearest = sorted(
        sources, key=lambda line: (line.name != row.get("name"), _apart_m(line.line, row["geometry"]))
    )
    for shape in (row["geometry"], *nearest[:_MOST_SOURCES]):
        route = match_line(area.network, shape, can_turn=not row["turns_at_start"]).route
        if abs(route.length_m - row["length_m"]) <= _SAME_LENGTH_M:
            return route
    message = tr("Route {route} does not follow these roads. Use those that it was planned on.")
    raise InputError(message.format(route=row["route_id"]), setting="roads")


def _apart_m(source: shapely.LineString, shape: shapely.LineString) -> float:
    return float(
        shapely.distance(
            source, shapely.line_interpolate_point(shape, np.linspace(0, 1, 5), normalized=True)
        ).sum()
    )


def _numbered(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    joined = pd.concat(tables, ignore_index=True)
    joined.insert(
        0, "route_id", np.repeat(np.arange(len(tables), dtype=np.int64) + 1, list(map(len, tables)))
    )
    return joined


def _line_row(line: Line) -> dict[str, Any]:
    """What `routes`, `stops` and `departures` do not hold."""
    timetable = (
        {key: value for key, value in asdict(line.timetable).items() if key != "leaves_s"}
        if line.timetable
        else None
    )
    return {
        "proposal": line.proposal,
        "number": line.number,
        "waypoints_m": json.dumps(np.round(line.waypoints_m, 2).tolist()),
        "locked_m": json.dumps(np.round(line.locked_m, 2).tolist()),
        "set_stops": json.dumps(line.stops.set_by_hand),
        "own_headway_min": line.headway_min or np.nan,
        "turns_at_start": bool(line.route.turn_kind[0] != TurnKind.NONE),
        "timetable": timetable and json.dumps(timetable),
    }


def _departure_rows(result: LineResult, lines: list[Line]) -> pd.DataFrame:
    rows = result.line.clock_timetable(result.area.service, result.pair).rows()
    return rows.assign(bus_of=lines.index((result.pair or [result.line])[0]) + 1)


def _timing_points(result: LineResult, places: Ints) -> Bools:
    """The stop of a must-visit point comes before the busiest."""
    line, (time_s, _, run_s) = result.line, result.times_s
    riders = np.nan_to_num(result.gains.boardings + result.gains.alightings)
    weights = np.array(riders if riders.any() else places, dtype=float)
    weights[result.pinned_stops] = np.inf
    return timing_points(time_s / 60, weights, run_s / 60, is_loop=line.route.closed)


def _stop_rows(result: LineResult) -> pd.DataFrame:
    stops, count, (time_s, dwell_s, _) = result.line.stops, len(result.line.stops), result.times_s
    places = np.bincount(result.walks["stop"], minlength=count)
    return pd.DataFrame(
        {
            "seq": np.arange(count) + 1,
            "name": np.array(stops.names, dtype=object),
            "along_m": stops.along_m.round(2),
            "existing": stops.is_existing,
            "off_road": (stops.door_xy == stops.xy).all(axis=1),
            "kerb": result.area.side,
            "time_min": (time_s / 60).round(2),
            "dwell_s": dwell_s,
            "timing_point": _timing_points(result, places),
            "can_hail": result.can_hail,
            "pois_walk": places,
            "weight_walk": np.bincount(result.stop, result.weights, count).astype(float).round(2),
            "boardings": result.gains.boardings.round(1),
            "alightings": result.gains.alightings.round(1),
            "load": result.gains.load.round(1),
        }
    )


def _read_stops(rows: pd.DataFrame, route: Route, *, is_timed: bool) -> Stops:
    along_m, names = rows["along_m"].to_numpy(float), tuple(rows["name"].fillna(""))
    xy = shapely.get_coordinates(rows["geometry"].to_numpy())
    door_xy = np.where(rows["off_road"].to_numpy(bool)[:, None], xy, route.xy_at(along_m))
    times = (60 * rows["time_min"].to_numpy(float), rows["dwell_s"].to_numpy(float)) if is_timed else ()
    return Stops(along_m, xy, door_xy, rows["existing"].to_numpy(bool), names, *times)


def _sharp_turn_rows(result: LineResult) -> pd.DataFrame:
    route, (along_m, _, angle_deg) = result.line.route, result.sharp_turns
    behind_m = (along_m - 1) % route.length_m if route.closed else np.maximum(along_m - 1, 0)
    turn = np.select([np.abs(angle_deg) >= 179.5, angle_deg > 0], ["u_turn", "left"], "right")
    return pd.DataFrame(
        {
            "along_m": along_m.round(2),
            "turn": turn.astype(object),
            "angle_deg": np.abs(angle_deg).round(),
            "from_name": route.column("name")[route.road_at(behind_m)],
            "to_name": route.column("name")[route.road_at(along_m + 1)],
        }
    )


def _place_rows(result: LineResult) -> pd.DataFrame:
    """A row for each place that lies along the line, within a walk of its stops, or both."""
    places = np.union1d(result.reach.along, result.walks.index).astype(int)
    walks = result.walks.reindex(places)
    return pd.DataFrame(
        {
            "place_id": places + 1,
            "along_line": np.isin(places, result.reach.along),
            "within_walk": walks["walk_m"].notna().to_numpy(),
            "walk_m": walks["walk_m"].round(1).to_numpy(),
            "share_walk": walks["share"].fillna(0).round(6).to_numpy(),
        }
    )


def _places_layer(area: StudyArea, results: Sequence[LineResult]) -> gpd.GeoDataFrame:
    """Those in reach of any of the lines, with the lines that miss each key place."""
    pieces, shown = area.pieces, np.unique(np.concatenate([result.reach.possible for result in results]))
    missed_by = np.full(len(pieces.places), "", dtype=object)
    for number, result in enumerate(results, 1):
        missed = np.setdiff1d(result.reach.possible, result.walks.index)
        missed_by[missed[pieces.kinds[missed] != ""]] += f"{number} "
    places = pieces.places.iloc[shown]
    columns = {
        "place_id": shown + 1,
        **{column: places[column].to_numpy() for column in ("name", "category", "weight")},
        "key_place": pieces.kinds[shown],
        "buses_per_hour_today": pieces.most_by_place(area.buses_per_hour[1])[shown].round(3),
        "missed_by": np.array([numbers.rstrip() for numbers in missed_by[shown]], dtype=object),
    }
    return area.frame.layer(columns, shapely.point_on_surface(np.asarray(places.geometry.array)))


def _matched_layers(evaluation: Evaluation) -> Layers:
    lines = {at: result.line for at, result in enumerate(evaluation.results, 1)}
    moves = [(at, move) for at, line in lines.items() if line.fit for move in line.fit.illegal_moves]
    rows = [
        (at, m.kind.value, m.street, round(m.along_m, 1), round(m.length_m, 1), m.kind.detail)
        for at, m in moves
    ]
    # A line that is scored by several schemes counts once.
    distinct = {id(line.route): at - 1 for at, line in lines.items() if line.fit}
    return {
        "illegal_moves": evaluation.area.frame.layer(
            pd.DataFrame(rows, columns=list(_MOVE_COLUMNS)).astype(_MOVE_COLUMNS), [m.point for _, m in moves]
        ),
        "today": pd.DataFrame([evaluation.together(list(distinct.values()))]),
    }
