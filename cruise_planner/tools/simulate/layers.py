"""A simulation's days as layers. docs/simulate.md describes the columns."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Geometries
from cruise_planner.operations.simulation.day import Day
from cruise_planner.operations.simulation.legs import Legs
from cruise_planner.operations.simulation.simulation import Simulation
from cruise_planner.outputs.styles.simulation import PLAYED_DAY
from cruise_planner.progress import Progress
from cruise_planner.tools.simulate.planned import Planned
from cruise_planner.transit.backdrop import streets_around
from cruise_planner.transit.demand.travel_demand import ZONE_M
from cruise_planner.transit.line_layers import Layers

_HALT_S = 1.0
_LONGEST_MOVE_S = 120.0  # the map plays a move at an even speed


def day_layers(
    planned: Planned, simulation: Simulation, days: Mapping[str, Sequence[Day]], progress: Progress
) -> Layers:
    """The first day's rides and drives, and the waits of all."""
    frame, zone = planned.area.frame, simulation.zone
    drives, moves = list[dict[str, object]](), []
    for mode, part in progress.each(list(days)):
        day = days[mode][0]
        for bus in range(len(day.drives)):
            part.check()
            own = {"mode": mode, "vehicle": bus + 1}
            moves.append(_moves(day, bus, zone.legs).assign(**own))
            line = shapely.remove_repeated_points(
                shapely.linestrings(shapely.get_coordinates(moves[-1]["shape"]))
            )
            drives.append(
                {"route_id": len(drives) + 1, **own, "length_m": round(line.length, 2), "shape": line}
            )
    rides = pd.concat([_rides(own[0], zone.door_xy).assign(mode=mode) for mode, own in days.items()])
    waits = pd.concat([_waits(own, zone.door_xy).assign(mode=mode) for mode, own in days.items()])

    def layer(table: pd.DataFrame) -> pd.DataFrame:
        return frame.layer(table[["mode", *table.columns.drop(["mode", "shape"])]], table["shape"].to_numpy())

    return {
        "rides": layer(rides),
        "routes": layer(pd.DataFrame(drives)),
        "moves": layer(pd.concat(moves)),
        "waits": layer(waits),
        "virtual_stops": frame.layer(
            {"stop_id": np.arange(len(zone.site_xy)) + 1}, shapely.points(zone.site_xy)
        ),
        "backdrop": streets_around(planned.area, [line.route for line in planned.lines]),
    }


def _rides(day: Day, door_xy: Floats) -> pd.DataFrame:
    requests, is_served = day.requests, day.bus >= 0
    gone_s = np.where(is_served, day.boarded_s, day.ready_s + day.rules.wait_s)
    columns = {
        "request_id": requests.number,
        "passengers": requests.passengers,
        "vehicle": pd.Series(day.bus + 1, dtype="Int64").where(is_served),
        "asked_s": requests.asked_s,
        "ready_s": day.ready_s,
        "boarded_s": day.boarded_s,
        "alighted_s": day.alighted_s,
        "reason": pd.Series(day.reason, dtype=object).where(~is_served, None),
        "walk_min": day.walk_s / 60,
        "wait_min": day.wait_s / 60,
        "ride_min": (day.alighted_s - day.boarded_s) / 60,
        "max_ride_min": day.promises.ride_s / 60,
        "door_min": day.door_s / 60,
        "shape": _trip_lines(door_xy[requests.origin], door_xy[requests.destination]),
    }
    return _played(columns, requests.asked_s, gone_s).sort_values("request_id")


def _trip_lines(start_xy: Floats, end_xy: Floats) -> Geometries:
    lines, is_placed = np.full(len(start_xy), None), np.isfinite(start_xy + end_xy).all(axis=1)
    lines[is_placed] = shapely.linestrings(np.stack([start_xy, end_xy], axis=1)[is_placed])
    return lines


def _moves(day: Day, bus: int, legs: Legs) -> pd.DataFrame:
    """A row from each halt to the next, with the time that the bus stands before it sets off."""
    (kerbs, leave_s), load = day.drives[bus], day.loads(bus)
    arrive_s = leave_s + legs.seconds[kerbs[:-1], kerbs[1:]]
    is_first = np.append(True, (leave_s[1:] - arrive_s[:-1] > _HALT_S) | (np.diff(load) != 0))
    since_s = leave_s - leave_s[is_first][np.cumsum(is_first) - 1]
    is_first[1:] |= np.diff(since_s // _LONGEST_MOVE_S) > 0
    first, last = np.flatnonzero(is_first), np.flatnonzero(np.append(is_first[1:], True))
    from_s = np.append(leave_s[:1], arrive_s[last[:-1]])
    columns = {
        "from_s": from_s,
        "leave_s": leave_s[first],
        "arrive_s": arrive_s[last],
        "load": load[first],
        "shape": legs.shapes(kerbs, np.cumsum(is_first) - 1),
    }
    return _played(columns, from_s, arrive_s[last])


def _waits(days: Sequence[Day], door_xy: Floats) -> pd.DataFrame:
    """By the square that requests start in."""
    x, y = np.concatenate([door_xy[day.requests.origin] for day in days]).T // ZONE_M * ZONE_M
    wait_min = np.concatenate([day.wait_s for day in days]) / 60
    squares = pd.DataFrame({"x": x, "y": y, "wait": wait_min}).groupby(["x", "y"])["wait"]
    table = squares.agg(["size", "count", "mean"]).reset_index()
    columns = {
        "requests_day": table["size"] / len(days),
        "refused_day": (table["size"] - table["count"]) / len(days),
        "refused_share": 1 - table["count"] / table["size"],
        "mean_wait_min": table["mean"],
        "shape": shapely.box(table["x"], table["y"], table["x"] + ZONE_M, table["y"] + ZONE_M),
    }
    return pd.DataFrame(columns).round(2)


def _played(columns: Mapping[str, object], from_s: Floats, until_s: Floats) -> pd.DataFrame:
    """With the moments that the Temporal Controller goes by."""
    seconds = np.array([np.floor(from_s), np.ceil(until_s)]).astype("timedelta64[s]")
    begins, ends = np.datetime64(PLAYED_DAY, "ms") + seconds
    return pd.DataFrame(columns).round(3).assign(begins=begins, ends=ends)
