"""Every figure of a line, whether it was designed, matched or drawn."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.arrays import Bools, Floats, Ints, least_of_each
from cruise_planner.language import tr
from cruise_planner.network.carriageways import pair_carriageways
from cruise_planner.network.request import Side
from cruise_planner.network.route import Route
from cruise_planner.network.turns import turn_name
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.gains import Gains, LineGains, gains_of
from cruise_planner.transit.line import Line, Pair, Role, pairs_of
from cruise_planner.transit.service_week import days_name, week_lines
from cruise_planner.transit.sharp_turns import find_sharp_turns
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import shown_units

ALONG_M = 200.0  # how near a line a place lies along it, where no scheme says
FEW_BUSES_AN_HOUR = 4  # both ways together: under one each way every half hour
_FAR_FROM_START_M = 100.0
_HEADWAYS = ["headway_min", "peak_headway_min"]
_YEARLY = ["revenue_hours_year", "revenue_km_year", "cost_year"]


@dataclass(frozen=True, eq=False)
class Reach:
    """Rows of the area's places, as the crow flies."""

    along: Ints
    possible: Ints  # near this route, or any other that its budget allowed

    @classmethod
    def of(cls, area: StudyArea, route: Route) -> "Reach":
        lines, pieces = route.arrays.lines[road_of(route.roads)], area.pieces
        along = pieces.near(lines[route.column("boardable")], ALONG_M)
        return cls(pieces.places_of(along), pieces.places_of(along))


@dataclass(frozen=True, eq=False)
class LineResult:
    area: StudyArea
    line: Line
    reach: Reach
    # The pieces within a walk, each with its nearest stop and the walk to that.
    pieces: Ints
    stop: Ints
    walk_m: Floats
    gains: LineGains
    # The pieces of the area's homes and of its jobs that are within a walk.
    homes: Ints
    jobs: Ints
    pair: Pair = ()

    @cached_property
    def weights(self) -> Floats:
        """Of those pieces. No scheme or discount changes them, so that lines compare."""
        return self.area.pieces.plain_weights[self.pieces]

    @cached_property
    def walks(self) -> pd.DataFrame:
        """By row of the whole places within a walk: the shortest `walk_m`, its `stop`, and the `share`."""
        held = self.area.pieces.shares[self.pieces].tocoo()
        nearest = least_of_each(held.col, self.walk_m[held.row])
        piece, places = held.row[nearest], held.col[nearest]
        share = np.bincount(held.col, held.data)[places]
        return pd.DataFrame({"walk_m": self.walk_m[piece], "stop": self.stop[piece], "share": share}, places)

    @cached_property
    def times_s(self) -> tuple[Floats, Floats, float]:
        return self.line.times_s(self.area.service)

    @cached_property
    def can_hail(self) -> Bools:
        """For each stop, whether riders could board all the way to the next."""
        route, stops = self.line.route, self.line.stops
        if self.line.timetable or not len(stops):
            return np.zeros(len(stops), dtype=bool)
        barred = np.cumsum(~route.column("boardable"))
        at_stops = barred[route.road_at(stops.along_m)]
        return np.asarray(np.diff(at_stops, append=at_stops[0] + barred[-1] if route.closed else -1) == 0)

    @cached_property
    def pinned_stops(self) -> list[int]:
        """Those at the terminals and the must-visit points. Other waypoints only shape a line."""
        line, waypoints_m = self.line, np.array(self.line.waypoints_m or (0.0,))
        if not len(line.stops):
            return []
        xy = line.route.xy_at(waypoints_m)
        vias = (self.area.frame.point(via).coords[0] for via in getattr(self.area.request, "via", ()))
        rows = {0, 0 if line.route.closed else len(xy) - 1, *(np.hypot(*(xy - at).T).argmin() for at in vias)}
        return [int(np.abs(line.stops.along_m - along_m).argmin()) for along_m in waypoints_m[sorted(rows)]]

    @cached_property
    def sharp_turns(self) -> tuple[Floats, Floats, Floats]:
        return find_sharp_turns(self.line.route)

    @cached_property
    def figures(self) -> dict[str, Any]:
        area, line, route = self.area, self.line, self.line.route
        operation = line.operation(area.service, self.pair)
        return {
            "role": str(line.role),
            "name": line.name or None,
            "colour": line.colour or None,
            **route_figures(area, route, self.reach),
            **self.gains.figures(operation.cost_year, operation.departures_day, area.service),
            **_people_figures(area, [self]),
            "pois_walk": len(self.walks),
            "weight_walk": round(float(self.weights.sum()), 2),
            **area.pieces.count_key_places(self.walks.index.to_numpy(), "_walk"),
            "stops": len(line.stops),
            "existing_stops": int(line.stops.is_existing.sum()),
            **asdict(operation),
            "sharp_turns": len(self.sharp_turns[0]),
        }


@dataclass(frozen=True, eq=False)
class Evaluation:
    area: StudyArea
    results: list[LineResult]
    proposals: list[Gains]

    @cached_property
    def figures(self) -> pd.DataFrame:
        """A row for each line, numbered from 1 in `route_id`."""
        table = pd.DataFrame([result.figures for result in self.results])
        for name in ("name", "colour"):  # the table's own astype would take all its columns apart
            table[name] = table[name].astype(object)
        table.insert(0, "route_id", table.index + 1)
        lines = [result.line for result in self.results]
        table["proposal_id"] = pd.Series({row: one.id for one in self.proposals for row in one.by_row})
        table["same_as"] = pd.array(_same_as(lines), dtype="Int64")
        if any(fits := [line.fit for line in lines]):
            table["illegal_moves"] = pd.array([fit and len(fit.illegal_moves) for fit in fits], dtype="Int64")
            table["deviation_m"] = [round(fit.deviation_m, 1) if fit else np.nan for fit in fits]
            table["beyond_m"] = [round(fit.beyond_m, 1) if fit else np.nan for fit in fits]
            table["timetabled"] = pd.array([bool(line.timetable) for line in lines], dtype="boolean")
        return table.join(self._against_today())

    def together(self, rows: Sequence[int]) -> dict[str, Any]:
        """Of some lines as one service, in which a person, a place or a stop counts once."""
        results = [self.results[row] for row in rows]
        lines = self.figures.iloc[list(rows)]
        pieces = self.area.pieces
        # The directions of a line share their buses, and a modelled one has its way back counted already.
        is_timetabled = np.array([bool(result.line.timetable) for result in results])
        numbers = np.array(
            [result.line.number or f"#{row}" for row, result in zip(rows, results, strict=True)]
        )
        by_number = [numbers, is_timetabled, (lines.index + 1) * (lines["closed"] & ~is_timetabled)]
        sharing = lines["closed"].groupby(by_number).transform("size").where(~is_timetabled, 1)
        reached = np.unique(np.concatenate([result.pieces for result in results]))
        stop_xy = np.concatenate([result.line.stops.xy for result in results])
        yearly = lines[_YEARLY].div(sharing, axis=0).sum(min_count=1).round(2)
        gains, departures = LineGains.together([one.gains for one in results]), lines["departures_day"].sum()
        return {
            "lines": len(lines),
            **gains.figures(yearly["cost_year"], departures, self.area.service),
            "length_m": round(lines["length_m"].sum(), 2),
            **_people_figures(self.area, results),
            "pois_walk": len(pieces.places_of(reached)),
            "weight_walk": round(float(pieces.plain_weights[reached].sum()), 2),
            **pieces.count_key_places(pieces.places_of(reached), "_walk"),
            "stops": len(np.unique(stop_xy.round(), axis=0)),
            "departures_day": int(departures),
            **{name: lines[name].iloc[0] if lines[name].nunique() == 1 else np.nan for name in _HEADWAYS},
            "vehicles": int(lines["vehicles"].groupby(by_number).max().sum()),
            **yearly,
            "illegal_moves": sum(len(r.line.fit.illegal_moves) for r in results if r.line.fit),
            "timetabled": bool(is_timetabled.all()),
        }

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.area.road_map.walkways is None:
            notes.append(
                tr("Only road lines are known, so walks to the stops follow the roads and no footpaths.")
            )
        modelled = {at: result.line for at, result in enumerate(self.results, 1) if not result.line.timetable}
        for number, line in modelled.items():
            if not len(line.stops):
                note = tr("Route {route} has no stop: it is all motorway, tunnel, roundabout or junction.")
                notes.append(note.format(route=number))
            elif line.stops.along_m[0] > _FAR_FROM_START_M:
                note = tr("Route {route} cannot stop at its start. Its first stop is {distance} on.")
                notes.append(note.format(route=number, distance=shown_units().short(line.stops.along_m[0])))
        if modelled and (service := self.area.service).headways:
            note = tr("Service: {week}. A day's figures are for {days}, with the mean wait of its periods.")
            notes.append(
                note.format(week="; ".join(week_lines(service.week())), days=days_name(service.day.days))
            )
        if not all(line.route.closed or self.results[at - 1].pair for at, line in modelled.items()):
            notes.append(
                tr(
                    "For a route that is no loop, buses and cost include a way back of the same length "
                    "and time."
                )
            )
        return notes

    def _against_today(self) -> pd.DataFrame:
        """Each of the other lines against all of today's together."""
        today = [result for result in self.results if result.line.role == Role.TODAY]
        others = {at: result for at, result in enumerate(self.results) if result.line.role != Role.TODAY}
        if not today or not others:
            return pd.DataFrame()
        before = set().union(*(result.walks.index for result in today))
        after, routes = [set(result.walks.index) for result in others.values()], [r.line.route for r in today]
        columns = {
            "overlap_share": [round(_overlap_share(r.line.route, routes), 4) for r in others.values()],
            "newly_served": pd.array([len(places - before) for places in after], dtype="Int64"),
            "no_longer_served": pd.array([len(before - places) for places in after], dtype="Int64"),
        }
        return pd.DataFrame(columns, index=list(others))


def evaluate(
    area: StudyArea,
    lines: Sequence[Line],
    reaches: Sequence[Reach] = (),
    progress: Progress = UNWATCHED,
    earlier: Evaluation | None = None,
) -> Evaluation:
    """`reaches` are one for each line, where a scheme and a budget say which places are near.

    What an `earlier` evaluation of the same area found for the same lines is not worked out again.
    """
    earlier = earlier if earlier and earlier.area is area else Evaluation(area, [], [])
    known = {result.line: result for result in earlier.results}
    proposals = gains_of(area, lines, progress.part(0, 0.7), earlier.proposals)
    gains, results = {row: own for one in proposals for row, own in one.by_row.items()}, []
    pairs = pairs_of(lines)
    for at, (line, part) in enumerate(progress.part(0.7, 1).each(lines)):
        if result := known.get(line):
            is_same = result.gains is gains[at] and result.pair == pairs[at]
            results.append(result if is_same else replace(result, gains=gains[at], pair=pairs[at]))
            continue
        walks = area.catchments.walks_m(line.stops.door_xy, area.service.walk_m, part).tocoo()
        nearest = least_of_each(walks.col, walks.data.round(4))  # of two stops at one spot, the first
        pieces, stop = walks.col[nearest].astype(np.intp), walks.row[nearest].astype(np.intp)
        reach = reaches[at] if reaches else Reach.of(area, line.route)
        reach = replace(reach, possible=np.union1d(reach.possible, area.pieces.places_of(pieces)))
        homes, jobs = (
            people.within_walk(line.stops.door_xy, area.service.walk_m, part.part(1, 1))
            if people
            else pieces[:0]
            for people in (area.homes, area.jobs)
        )
        results.append(
            LineResult(
                area, line, reach, pieces, stop, walks.data[nearest], gains[at], homes, jobs, pairs[at]
            )
        )
    return Evaluation(area, results, proposals)


def shape_figures(route: Route, side: Side, *, pairs_carriageways: bool = True) -> dict[str, Any]:
    """Those that any drive has, be it a line, a path or a tour."""
    turns = [turn_name(kind, side) for kind in route.counted_turns]
    pairs = pair_carriageways(route.arrays, np.unique(road_of(route.roads))) if pairs_carriageways else None
    return {
        "closed": route.closed,
        "length_m": round(route.length_m, 2),
        "left_turns": turns.count("left"),
        "right_turns": turns.count("right"),
        "u_turns": turns.count("u_turn"),
        "repeated_m": round(float((route.lengths_m - route.first_pass_m(pairs)).sum()), 2),
    }


def route_figures(area: StudyArea, route: Route, reach: Reach) -> dict[str, Any]:
    """Those that need no stops."""
    by_class_m = np.bincount(route.column("road_class"), route.lengths_m, len(RoadClass))
    return {
        **shape_figures(route, area.side),
        "self_crossings": route.self_crossings,
        "extra_loops": route.extra_loops,
        **{f"{kind.name.lower()}_m": round(float(by_class_m[kind]), 2) for kind in RoadClass},
        "pois": len(reach.along),
        **area.pieces.count_key_places(reach.along),
        **area.pieces.count_key_places(np.setdiff1d(reach.possible, reach.along), "_missed"),
    }


def _people_figures(area: StudyArea, results: Sequence[LineResult]) -> dict[str, float]:
    homes = np.unique(np.concatenate([result.homes for result in results]))
    jobs = np.unique(np.concatenate([result.jobs for result in results]))
    buses = area.buses_at_homes
    return {
        "residents_walk": area.homes.head_count(homes),
        "homes_share_walk": area.homes.share(homes),
        "poorly_served_walk": (
            np.nan
            if np.isnan(buses).all()
            else area.homes.head_count(homes[buses[homes] < FEW_BUSES_AN_HOUR])
        ),
        "jobs_walk": area.jobs.head_count(jobs) if area.jobs else np.nan,
    }


def _same_as(lines: Sequence[Line]) -> list[int | None]:
    """For each designed line that drives exactly as an earlier one does, the number of the first."""
    first_with: dict[tuple[Role, bytes], int] = {}
    firsts = [
        number if line.fit else first_with.setdefault((line.role, line.route.line.wkb), number)
        for number, line in enumerate(lines, 1)
    ]
    return [None if first == number else first for number, first in enumerate(firsts, 1)]


def _overlap_share(route: Route, others: Sequence[Route]) -> float:
    """In either direction. The other half of a dual carriageway is the same street to a rider."""
    roads, times = np.unique(road_of(route.roads), return_counts=True)
    own = route.arrays[roads]
    driven = [other.arrays[np.unique(road_of(other.roads))] for other in others]
    theirs = sum(driven[1:], driven[0])
    spans = np.column_stack([theirs.column("uncut"), theirs.column("uncut_m"), theirs.length_m])
    theirs = theirs[np.unique(spans, axis=0, return_index=True)[1]]
    mine, other = np.nonzero(own.column("uncut")[:, None] == theirs.column("uncut"))
    starts_m = own.column("uncut_m")[mine], theirs.column("uncut_m")[other]
    ends_m = starts_m[0] + own.length_m[mine], starts_m[1] + theirs.length_m[other]
    shared_m = np.bincount(mine, np.maximum(np.minimum(*ends_m) - np.maximum(*starts_m), 0), len(roads))
    pairs = pair_carriageways(own + theirs, np.arange(len(roads) + len(theirs.lines)))
    across = (pairs.first < len(roads)) & (pairs.second >= len(roads))
    shared_m = shared_m + np.bincount(pairs.first[across], pairs.overlap_m[across], len(roads))
    return float(np.minimum(shared_m, own.length_m) @ times / route.length_m)
