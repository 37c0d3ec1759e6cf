"""A plan's routes as options: those that run together, with their totals and a name that anyone can read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from cruise_planner.arrays import records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import plain_text
from cruise_planner.outputs.lettering import listed
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import TODAY_COLOUR, RouteLook, looks_of

_OF_EACH_ROUTE = ("length_m", "sharp_turns", "illegal_moves")
_OF_EACH_FLEET = (
    "vehicles",
    "vehicles_faster",
    "vehicles_slower",
    "revenue_hours_year",
    "revenue_km_year",
    "cost_year",
)
_LINE_NUMBER = re.compile(r"[A-Za-z]{0,2}\d+[A-Za-z]?\b")
_MOST_STREETS = 3  # in the name of an option with several routes

Row = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Option:
    """Routes that run together."""

    plan: Plan
    name: str
    rows: Sequence[Row]  # of `routes`
    looks: Sequence[RouteLook]  # labelled for a reader who knows nothing of schemes
    is_today: bool

    @property
    def route_ids(self) -> list[int]:
        return [look.route_id for look in self.looks]

    @property
    def proposal_id(self) -> int:
        return self.route_ids[0]

    @property
    def colour(self) -> str:
        return TODAY_COLOUR if self.is_today and len(self.looks) > 1 else self.looks[0].colour

    @property
    def mains(self) -> list[Row]:
        """Without the opposite directions."""
        return [row for row, look in zip(self.rows, self.looks, strict=True) if look.role != "opposite"]

    @cached_property
    def figures(self) -> Row:
        """Of all its routes together. One that does not apply is left out."""
        if len(self.rows) == 1:
            return _known(self.rows[0])
        totals = self.plan.layers.get("today" if self.is_today else "proposals", pd.DataFrame())
        own = (row for row in records(totals) if row.get("proposal_id") in (None, self.proposal_id))
        return self._sums() | _known(next(own, {}))

    @cached_property
    def places(self) -> set[int]:
        """The ids of those within a walk of a stop."""
        pairs = self.rows_of("route_places")
        return set(pairs["place_id"][pairs["within_walk"].astype(bool)]) if "within_walk" in pairs else set()

    @cached_property
    def stops(self) -> pd.DataFrame:
        """One that several routes call at is there once."""
        stops = self.rows_of("stops")
        return stops[~stops.geometry.to_wkb().duplicated()] if len(stops) else stops

    def rows_of(self, layer: str) -> pd.DataFrame:
        table = self.plan.layers.get(layer, pd.DataFrame())
        if "route_id" in table:
            return table[table["route_id"].isin(self.route_ids)]
        return table[table["proposal_id"] == self.proposal_id] if "proposal_id" in table else table

    def _sums(self) -> dict[str, Any]:
        """For what the plan has no total of. The way back between terminals has no buses of its own."""
        fleets = [row for row in self.rows if row.get("closed") or pd.isna(row.get("opposite_of"))]
        parts = dict.fromkeys(_OF_EACH_ROUTE, self.rows)
        parts |= {} if self.is_today else dict.fromkeys(_OF_EACH_FLEET, fleets)
        sums = {key: sum(_known(row).get(key, float("nan")) for row in rows) for key, rows in parts.items()}
        if "existing" in self.stops:
            sums |= {"stops": len(self.stops), "existing_stops": int(self.stops["existing"].sum())}
        return _known(sums | {"pois_walk": len(self.places)})


def options_of(plan: Plan) -> list[Option]:
    if not len(plan.layers.get("routes", ())):
        raise InputError(tr("This plan holds no route to export."), setting="output")
    groups: dict[int | str | None, list[tuple[Row, RouteLook]]] = {}
    first_scheme: dict[object, str] = {}
    for row, look in zip(records(plan.routes), looks_of(plan.routes), strict=True):
        is_matched, scheme = row.get("method") == "matched", plain_text(row.get("scheme"))
        line = (plain_text(row.get("name")), row["geometry"])
        if is_matched and first_scheme.setdefault(line, scheme) != scheme:  # the same line, scored again
            continue
        if look.role == "today" or row.get("role") == "today":
            key = None
        else:  # plans of format 1 know only schemes
            key = row.get("proposal_id") or (look.route_id if is_matched else scheme)
        groups.setdefault(key, []).append((row, look))
    streets = _telling_streets(
        plan, [row for key, own in groups.items() if key is not None for row, _ in own]
    )
    options = [_option(plan, own, streets, is_today=key is None) for key, own in groups.items()]
    uses = Counter[str]()
    for at, option in enumerate(options):
        uses[option.name] += 1
        if uses[option.name] > 1:
            name = f"{option.name} ({uses[option.name]})"
            looks = [replace(one, label=one.label.replace(option.name, name)) for one in option.looks]
            options[at] = replace(option, name=name, looks=looks)
    return options


def origin(route: Row) -> str:
    """Empty for a line that was only scored."""
    scheme, method = plain_text(route.get("scheme")), route.get("method")
    if method in ("edited", "drawn"):
        return tr("Scheme {name}, edited").format(name=scheme) if scheme else tr("Drawn by hand")
    return tr("Scheme {name}").format(name=scheme) if scheme and method != "matched" else ""


def own_name(row: Row) -> str:
    """Not the scheme's, which a route is given when it is opened for editing."""
    name, scheme = plain_text(row.get("name")), plain_text(row.get("scheme"))
    if row.get("method") == "matched" and _LINE_NUMBER.match(name):
        return tr("Line {number}").format(number=name)
    return "" if scheme and re.fullmatch(rf"{re.escape(scheme)}( \d+)?( #\d+)?", name) else name


def _option(
    plan: Plan, members: Sequence[tuple[Row, RouteLook]], streets: Mapping[int, str], *, is_today: bool
) -> Option:
    labels: dict[int, str] = {}
    for row, look in members:
        if look.role == "opposite" and row["opposite_of"] in labels:
            usual = tr("{route}, opposite").format(route=labels[row["opposite_of"]])
        else:
            usual = _described(row, streets.get(look.route_id, ""))
        labels[look.route_id] = own_name(row) or usual
    mains = [look.route_id for _, look in members if look.role != "opposite"]
    if len(mains) <= 1:
        name = next(iter(labels.values()))
    elif plan.proposal_name and labels.keys() & set(plan.proposed):
        name = plan.proposal_name
    elif is_today:
        name = tr("Today's {count} lines").format(count=len(mains))
    elif all(own_name(row) for row, look in members if look.route_id in mains):
        name = listed([labels[number] for number in mains])
    else:
        via = listed([*dict.fromkeys(filter(None, map(streets.get, mains)))][:_MOST_STREETS])
        text = tr("{count} routes via {streets}") if via else tr("{count} routes")
        name = text.format(count=len(mains), streets=via)
    looks = [replace(look, label=labels[look.route_id], shared_with=()) for _, look in members]
    looks = [replace(look, colour=TODAY_COLOUR) if look.role == "today" else look for look in looks]
    return Option(plan, name, [row for row, _ in members], looks, is_today)


def _described(row: Row, street: str) -> str:
    if not street:
        return tr("Route {number}").format(number=row["route_id"])
    return (tr("Loop via {street}") if row.get("closed") else tr("Line via {street}")).format(street=street)


def _telling_streets(plan: Plan, rows: Sequence[Row]) -> dict[int, str]:
    """For each route, a street that it follows for long and that few others do."""
    steps, mains = plan.layers.get("route_steps", pd.DataFrame()), {}
    for row in rows:
        if pd.isna(row.get("opposite_of")):
            mains[row["route_id"]] = row["route_id"] if pd.isna(row.get("same_as")) else row["same_as"]
    if not {"name", "length_m"} <= set(steps):
        return {}
    lengths: dict[int, Counter[str]] = {number: Counter() for number in mains.values()}
    for number, name, length_m in zip(steps["route_id"], steps["name"], steps["length_m"], strict=True):
        if number in lengths and isinstance(name, str) and name.strip():
            lengths[number][name] += length_m
    users, streets = Counter(name for own in lengths.values() for name in own), dict[int, str]()
    for number, own in lengths.items():
        taken = set(streets.values())
        ranks = {name: (name not in taken, length_m / users[name] ** 1.5) for name, length_m in own.items()}
        streets[number] = max(ranks, key=ranks.__getitem__, default="")
    return {number: plain_text(streets[first]) for number, first in mains.items()}


def _known(row: Row) -> dict[str, Any]:
    return {key: value for key, value in row.items() if pd.notna(value)}
