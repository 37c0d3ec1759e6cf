"""A plan as it is being edited: read from its layers, and turned into layers again."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Ints
from cruise_planner.design.request import DemandRequest
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.route import Route
from cruise_planner.outputs.geopackage.edited_routes import check_unedited
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import with_choice_of
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.directed import road_of
from cruise_planner.sources.options import Source
from cruise_planner.tools.area_plan import plan_of
from cruise_planner.tools.edit.aiming import NoWayError
from cruise_planner.tools.edit.shaping import Draft, with_implied_waypoints
from cruise_planner.tools.edit.streets import Streets
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.score.request import ScoreRequest
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.evaluation import Evaluation, Reach, evaluate
from cruise_planner.transit.line import Line, Role
from cruise_planner.transit.line_layers import Layers, line_layers, read_lines
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.study_area import StudyArea

EDITED, DRAWN = "edited", "drawn"  # methods
_SCORES = (
    "score",
    "learned_score",
    "score_pois",
    "score_roads",
    "score_repeat",
    "score_turns",
    "score_loops",
    "score_bound",
)
_PASSING_M = 50.0
_KEPT_DRAFTS = 16
_STEP_REWARDS = ["turn_reward", "road_reward", "poi_reward"]
_OF_THE_SEARCH = ("depot", "terminal", "vias", "segments", "convergence")  # which no edit makes untrue


@dataclass(frozen=True, eq=False)
class Entry:
    line: Line
    scheme: str = ""
    method: str = DRAWN
    source: int | None = None  # the route of the opened plan that it comes from
    is_scored: bool = False  # that route's score still holds
    buses: int | None = None  # its share of a given fleet, which then sets its headway
    implied_m: tuple[float, ...] = ()  # as in a `Draft`

    def draft(self, streets: Streets) -> Draft:
        return Draft.of(self.line, streets, self.implied_m)

    def with_line(self, **fields: Any) -> "Entry":
        return replace(self, line=replace(self.line, **fields))

    def marked_as(self, draft: Draft) -> "Entry":
        """With its waypoints and locks."""
        marked = self.with_line(waypoints_m=draft.waypoints_m, locked_m=draft.locked_m)
        return replace(marked, implied_m=draft.implied_m)


@dataclass(frozen=True, eq=False)
class DraftPlan:
    """It never changes, so an earlier one is an undo, and any thread may read it."""

    opened: Plan | None
    request: AreaRequest
    area: StudyArea
    streets: Streets
    entries: tuple[Entry, ...]
    is_as_asked: bool = True  # the request is still the opened plan's
    notes: tuple[str, ...] = ()  # what the last edit did besides what it was asked
    # Shared by all the steps of one history, so that only what an edit changed is evaluated.
    latest: deque[Evaluation] = field(default_factory=lambda: deque(maxlen=1))
    reached: dict[object, Ints] = field(default_factory=dict)  # what lies within a walk of each stop
    draft_of: Callable[[Entry, Streets], Draft] = field(
        default_factory=lambda: lru_cache(_KEPT_DRAFTS)(Entry.draft)
    )

    @classmethod
    def of(cls, plan: Plan | None, request: AreaRequest, cache: Cache, progress: Progress) -> "DraftPlan":
        area = area_for(request, cache, progress.part(0, 0.8))
        if plan is None:
            return cls(None, request, area, Streets(area.network), ())
        check_unedited(plan)
        rows, lines = plan.routes.to_dict("records"), read_lines(area, plan.layers)
        can_turn = getattr(request, "turn_at_depot", False)
        yards = [shapely.get_point(line.route.line, 0) for line in lines if can_turn and line.route.closed]
        streets, entries = Streets(area.network, yards), []
        paired = {row["opposite_of"] for row in rows if pd.notna(row.get("opposite_of"))}
        matched: dict[tuple[str, bytes], Route] = {}
        implied = plan.layers["lines"].set_index("route_id").get("implied_m", {})
        for row, look, read in zip(rows, looks_of(plan.routes), lines, strict=True):
            progress.check()
            # Its label and colour must not change with its place in the plan.
            line = replace(read, colour="" if look.is_folded else look.colour)
            if line.fit:  # one that several schemes score counts once
                line = replace(line, route=matched.setdefault((line.name, line.route.line.wkb), line.route))
            if line.role == Role.OPPOSITE:
                line = replace(line, number=line.number or str(int(row["opposite_of"])))
            else:
                number = line.number or (str(row["route_id"]) if row["route_id"] in paired else "")
                line = replace(line, name=line.name or look.label, number=number)
            buses = int(row["vehicles"]) if line.headway_min and getattr(request, "buses", None) else None
            implied_m = tuple(json.loads(implied.get(row["route_id"], "[]")))
            entry = Entry(line, _text(row["scheme"]), row["method"], row["route_id"], True, buses, implied_m)
            asked = len(getattr(request, "via", ())) + (1 if line.route.closed else 2)
            if not line.fit and row["method"] not in (EDITED, DRAWN) and len(line.waypoints_m) <= asked:
                entry = entry.marked_as(with_implied_waypoints(streets, entry.draft(streets)))
            entries.append(entry)
        return cls(plan, request, area, streets, tuple(entries))

    def entry(self, route: int) -> Entry:
        if route not in range(1, len(self.entries) + 1):
            raise InputError(tr("There is no route {route}.").format(route=route))
        return self.entries[route - 1]

    def own_line(self, route: int) -> Line:
        """One that may be changed."""
        if (line := self.entry(route).line).fit:
            raise NoWayError(tr("This line is a record of what runs. Copy it, and edit the copy."), None)
        return line

    def draft(self, route: int) -> Draft:
        self.own_line(route)
        return self.draft_of(self.entry(route), self.streets)

    def label(self, route: int) -> str:
        name, there = self.entry(route).line.name, self.opposite_of(route - 1)
        return name if name or there is None else tr("{route}, opposite").format(route=self.label(there + 1))

    def opposites(self, route: int) -> list[int]:
        return [row + 1 for row in range(len(self.entries)) if self.opposite_of(row) == route - 1]

    def opposite_of(self, row: int) -> int | None:
        """The row of the route that the one in this row is the opposite direction of."""
        line = self.entries[row].line
        twins = (
            at
            for at, other in enumerate(entry.line for entry in self.entries)
            if other.role != Role.OPPOSITE and not other.fit and other.number == line.number
        )
        return next(twins, None) if line.role == Role.OPPOSITE else None

    def evaluation(self, progress: Progress = UNWATCHED) -> Evaluation:
        lines = [entry.line for entry in self.entries]
        earlier = self.latest[0] if self.latest else None
        known = (
            {one.line: one.reach for one in earlier.results} if earlier and earlier.area is self.area else {}
        )
        reaches = [known.get(entry.line) or self._reach(entry) for entry in self.entries]
        self.latest.append(evaluation := evaluate(self.area, lines, reaches, progress, earlier))
        return evaluation

    def plan(self, progress: Progress) -> Plan:
        evaluation = self.evaluation(progress.part(0, 0.6))
        layers = line_layers(evaluation, progress.part(0.6, 1, tr("Drawing the routes")))
        routes = layers["routes"]
        layers["lines"]["implied_m"] = [
            json.dumps(np.round(one.implied_m, 2).tolist()) for one in self.entries
        ]
        routes.insert(1, "scheme", [entry.scheme for entry in self.entries])
        routes.insert(2, "method", [entry.method for entry in self.entries])
        routes[["score", "learned_score"]] = np.nan
        if any(
            opposite_of := [None if (at := self.opposite_of(row)) is None else at + 1 for row in routes.index]
        ):
            routes["opposite_of"] = pd.array(opposite_of, dtype="Int64")
        if (proposals := layers.get("proposals")) is not None:  # one with a single line goes by its name
            names = proposals["proposal_id"].map(routes.set_index("route_id")["name"])
            proposals["name"] = names.where(proposals["lines"] == 1).fillna(proposals["name"])
        if self.opened:
            self._add_what_holds(self.opened.layers, layers)
        notes = [*evaluation.notes, *self._broken_wishes(routes, proposals)]
        if by_hand := [
            str(at) for at, entry in enumerate(self.entries, 1) if entry.method in (EDITED, DRAWN)
        ]:
            note = tr("Routes that were drawn or edited by hand, and so have no score: {routes}.")
            notes.append(note.format(routes=", ".join(by_hand)))
        command = "score" if isinstance(self.request, ScoreRequest) else "plan"
        plan = plan_of(command, self.area, layers | self.area.today.layers(), notes)
        # A copy has the source of its original, which comes first.
        numbers = {entry.source: at for at, entry in reversed([*enumerate(self.entries, 1)])}
        return with_choice_of(self.opened, plan, numbers) if self.opened else plan

    def _broken_wishes(self, routes: pd.DataFrame, proposals: pd.DataFrame | None) -> Iterator[str]:
        """What the request asks, and a route that was edited no longer does."""
        if not isinstance(request := self.request, PlanRequest):
            return
        for row in () if proposals is None else proposals.itertuples():
            if request.buses and row.vehicles > request.buses:
                note = tr("{name} needs {count} buses, which is more than the {buses} of the budget.")
                yield note.format(name=row.name, count=row.vehicles, buses=request.buses)
        layers = self.opened.layers if self.opened else {}
        pins = [layers[name] for name in ("depot", "terminal", "vias") if name in layers]
        points = [
            point for pin in pins for point in self.area.frame.project(pin.geometry.to_numpy(), pin.crs)
        ]
        for entry, row in zip(self.entries, routes.itertuples(), strict=True):
            if not (entry.is_scored or entry.line.fit) and is_over_budget(request, row.length_m, row.run_min):
                yield tr("Route {route} is over the budget.").format(route=row.route_id)
            if (
                entry.method == EDITED
                and not shapely.dwithin(points, entry.line.route.line, _PASSING_M).all()
            ):
                note = tr("Route {route} no longer passes the depot, the terminal or a must-visit point.")
                yield note.format(route=row.route_id)

    def _add_what_holds(self, opened: Mapping[str, pd.DataFrame], layers: Layers) -> None:
        """What the search found for the routes and settings that are as it had them."""
        routes, steps, old_steps = layers["routes"], layers["route_steps"], opened["route_steps"]
        sources = {at: entry.source for at, entry in enumerate(self.entries, 1) if entry.is_scored}
        old = opened["routes"].set_index("route_id")
        for column in old.columns.intersection(_SCORES):
            routes[column] = routes["route_id"].map(sources).map(old[column]).astype(float)
        for number, source in sources.items():
            rewards = old_steps.loc[old_steps["route_id"] == source, _STEP_REWARDS]
            own = steps["route_id"] == number
            if len(rewards) == own.sum():
                steps.loc[own, _STEP_REWARDS] = rewards.to_numpy(float)
        layers |= {name: opened[name] for name in _OF_THE_SEARCH if name in opened}
        for name in filter(opened.__contains__, ["learned_routes", *["sweep"] * self.is_as_asked]):
            numbers = opened[name]["route_id"].map({source: at for at, source in sources.items()}).dropna()
            if len(numbers):
                layers[name] = opened[name].loc[numbers.index].assign(route_id=numbers.astype(int))

    def _reach(self, entry: Entry) -> Reach:
        """By its scheme and budget as before any edit, so that its figures compare."""
        area, route = self.area, entry.line.route
        schemes = self.request.loaded_schemes() if isinstance(self.request, DemandRequest) else []
        if scheme := next((one for one in schemes if one.name == entry.scheme), next(iter(schemes), None)):
            roads = road_of(route.roads)[route.column("boardable") | (not scheme.places.boarding_only)]
            along = area.pieces.places_of(
                area.pieces.near(route.arrays.lines[roads], scheme.places.bands_m[-1])
            )
        else:
            along = Reach.of(area, route).along
        return Reach(along, np.union1d(along, self._places_in_reach(entry.source)))

    def _places_in_reach(self, source: int | None) -> Ints:
        """Those that the opened plan shows: of its key places, only the ones in reach of that route."""
        layers, pieces = self.opened.layers if self.opened else {}, self.area.pieces
        if "place_id" not in (shown := layers.get("places", pd.DataFrame())):
            return np.empty(0, dtype=np.intp)
        rows: Ints = shown["place_id"].to_numpy(np.intp) - 1
        names = pieces.places["name"].iloc[rows[rows < len(pieces.places)]]
        if list(map(_text, names)) != list(map(_text, shown["name"])):
            return rows[:0]  # they are other places now
        if source is None or "missed_by" not in shown:
            return rows
        own = layers["route_places"]
        is_missed = np.array([str(source) in _text(text).split() for text in shown["missed_by"]], dtype=bool)
        is_reached = shown["place_id"].isin(own["place_id"][own["route_id"] == source]).to_numpy()
        return np.asarray(rows[is_missed | is_reached | (pieces.kinds[rows] == "")])


def is_over_budget(request: AreaRequest, length_m: float, run_min: float) -> bool:
    if not isinstance(request, PlanRequest):
        return False
    return length_m > 1000 * (request.max_km or np.inf) + 0.1 or run_min > (request.max_minutes or np.inf)


def area_for(request: AreaRequest, cache: Cache, progress: Progress = UNWATCHED) -> StudyArea:
    """The one that the request's own tool works in, with all read that an edit needs."""
    for name, value in vars(request).items():
        for source in value if isinstance(value, list | tuple) else [value]:
            if isinstance(source, Source) and source.data is None:
                message = tr("{source} is not stored in the plan. Give that layer again.")
                raise InputError(message.format(source=source.label), setting=name)
    if isinstance(request, PlanRequest):
        area = StudyArea(request, cache, progress, ("today", request.today) if request.today else None)
        locations = [request.depot, *request.via, *filter(None, [request.end])]
        area = area.halting_at(locations, can_turn=request.turn_at_depot)
    elif isinstance(request, ScoreRequest):
        area = StudyArea(request, cache, progress, ("lines", request.lines))
        if request.turn_at_depot:
            area = replace(area, yard=shapely.get_point(area.today.compared[0].line, 0))
    else:
        area = StudyArea(request, cache, progress)
    area.load()
    return replace(area, progress=UNWATCHED).load()  # the watcher is gone when the rest is read


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
