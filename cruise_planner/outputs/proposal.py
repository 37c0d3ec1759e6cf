"""A plan's routes as options, of which one is proposed and the others are its alternatives."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute, exported_routes, plain_text
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.edited_routes import check_unedited
from cruise_planner.outputs.lettering import listed
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import TODAY_COLOUR, RouteLook, looks_of

GROUNDS = ("minutes_saved", "pois_walk")  # options rank by the first of these figures that they have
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
_MOST_LISTED = 30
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
        own = (row for row in totals.to_dict("records") if row.get("proposal_id") in (None, self.proposal_id))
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


@dataclass(frozen=True, eq=False)
class Proposal:
    plan: Plan
    option: Option  # the one that is proposed; in a plan of today's lines alone, those
    alternatives: Sequence[Option]
    today: Option | None  # the lines that it is compared with
    ground: str  # the figure that the options rank by, if they have one
    exported: Sequence[ExportedRoute] = ()

    @classmethod
    def to_export(cls, plan: Plan) -> "Proposal":
        """Refuses a plan whose figures no longer hold, before any is read."""
        exported = exported_routes(plan)
        return replace(cls.of(plan), exported=exported)

    @classmethod
    def of(cls, plan: Plan) -> "Proposal":
        """Unless one was chosen, the option that leads."""
        every = options_of(plan)
        options = [one for one in every if not one.is_today] or every
        today = next((one for one in every if one not in options), None)
        ground = next((key for key in GROUNDS if all(key in one.figures for one in options)), "")
        chosen = [one for one in options if set(one.route_ids) & set(plan.proposed)]
        option = max(chosen or options, key=lambda one: one.figures.get(ground, 0))
        return cls(plan, option, [one for one in options if one is not option], today, ground)

    @property
    def options(self) -> list[Option]:
        """The proposal first."""
        return [self.option, *self.alternatives]

    @property
    def compared(self) -> list[Option]:
        return [*self.options, *filter(None, [self.today])]

    @property
    def routes(self) -> list[ExportedRoute]:
        return self.routes_of(self.option)

    def routes_of(self, *options: Option) -> list[ExportedRoute]:
        return [self._routes[number] for option in options for number in option.route_ids]

    @cached_property
    def _routes(self) -> dict[int, ExportedRoute]:
        looks = {look.route_id: look for option in self.compared for look in option.looks}
        return {
            route.route_id: replace(route, name=look.label, colour=look.colour)
            for route in self.exported or exported_routes(self.plan)
            if (look := looks.get(route.route_id))
        }


def propose(plan: Plan, route: int | str | None = None, name: str = "") -> Plan:
    """The plan with one option chosen, and perhaps named.

    `route` is the number of one of its routes, or its scheme or name. Without it, the proposal stays.
    """
    if plan.command not in LINE_TOOLS:
        message = tr("The result of {command} holds no options to propose.")
        raise InputError(message.format(command=plan.command), setting="propose")
    check_unedited(plan)
    proposal, name = Proposal.of(plan), plain_text(name)
    option = proposal.option if route in (None, "") else _find(proposal.options, str(route))
    was_name = plan.proposal_name if set(option.route_ids) & set(plan.proposed) else ""
    plan = replace(plan, proposed=tuple(option.route_ids), proposal_name=name or was_name)
    if not name or (option.is_today and len(option.rows) > 1):
        return plan
    if len(option.mains) == 1:
        names = {option.mains[0]["route_id"]: name}
    else:  # a route that has a name of its own keeps it
        names = {
            row["route_id"]: f"{name} {at}"
            for at, row in enumerate(option.mains, 1)
            if _own_name(row) in ("", f"{was_name} {at}")
        }
    layers, routes = dict(plan.layers), plan.routes
    layers["routes"] = routes.assign(
        name=[names.get(row["route_id"], row.get("name")) for row in routes.to_dict("records")]
    )
    if (totals := layers.get("proposals")) is not None:
        is_its = totals["proposal_id"] == option.proposal_id
        layers["proposals"] = totals.assign(name=totals["name"].mask(is_its, name))
    return replace(plan, layers=layers)


def with_choice_of(opened: Plan, edited: Plan, numbers: Mapping[int | None, int]) -> Plan:
    """`numbers` lead from the opened plan's routes to what they have become, and the choice follows."""
    kept = [numbers[number] for number in opened.proposed if number in numbers]
    options = [one for one in options_of(edited) if set(kept) & set(one.route_ids)] if kept else []
    if not options:
        return edited
    option, edited = options[0], replace(edited, proposed=tuple(kept), proposal_name=opened.proposal_name)
    if len(option.mains) == 1:  # it goes by its route's name, which may be new
        return propose(replace(edited, proposal_name=""), option.proposal_id, _own_name(option.mains[0]))
    return propose(edited, option.proposal_id, opened.proposal_name)


def origin(route: Row) -> str:
    """Empty for a line that was only scored."""
    scheme, method = plain_text(route.get("scheme")), route.get("method")
    if method in ("edited", "drawn"):
        return tr("Scheme {name}, edited").format(name=scheme) if scheme else tr("Drawn by hand")
    return tr("Scheme {name}").format(name=scheme) if scheme and method != "matched" else ""


def check_option(wanted: str, numbers: Collection[int], names: Collection[str]) -> None:
    known = [*map(str, numbers), *dict.fromkeys(filter(None, names))]
    if wanted.strip().casefold() not in map(str.casefold, known):
        message = tr(
            'There is no option "{wanted}" to propose. Give a route\'s number or its scheme: {known}.'
        )
        shown = [*known[:_MOST_LISTED], "…"] if len(known) > _MOST_LISTED else known
        raise InputError(message.format(wanted=wanted, known=", ".join(shown)), setting="propose")


def options_of(plan: Plan) -> list[Option]:
    if not len(plan.layers.get("routes", ())):
        raise InputError(tr("This plan holds no route to export."), setting="output")
    groups: dict[int | str | None, list[tuple[Row, RouteLook]]] = {}
    first_scheme: dict[object, str] = {}
    for row, look in zip(plan.routes.to_dict("records"), looks_of(plan.routes), strict=True):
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


def _option(
    plan: Plan, members: Sequence[tuple[Row, RouteLook]], streets: Mapping[int, str], *, is_today: bool
) -> Option:
    labels: dict[int, str] = {}
    for row, look in members:
        if look.role == "opposite" and row["opposite_of"] in labels:
            usual = tr("{route}, opposite").format(route=labels[row["opposite_of"]])
        else:
            usual = _described(row, streets.get(look.route_id, ""))
        labels[look.route_id] = _own_name(row) or usual
    mains = [look.route_id for _, look in members if look.role != "opposite"]
    if len(mains) <= 1:
        name = next(iter(labels.values()))
    elif plan.proposal_name and labels.keys() & set(plan.proposed):
        name = plan.proposal_name
    elif is_today:
        name = tr("Today's {count} lines").format(count=len(mains))
    elif all(_own_name(row) for row, look in members if look.route_id in mains):
        name = listed([labels[number] for number in mains])
    else:
        via = listed([*dict.fromkeys(filter(None, map(streets.get, mains)))][:_MOST_STREETS])
        text = tr("{count} routes via {streets}") if via else tr("{count} routes")
        name = text.format(count=len(mains), streets=via)
    looks = [replace(look, label=labels[look.route_id], shared_with=()) for _, look in members]
    looks = [replace(look, colour=TODAY_COLOUR) if look.role == "today" else look for look in looks]
    return Option(plan, name, [row for row, _ in members], looks, is_today)


def _own_name(row: Row) -> str:
    """Not the scheme's, which a route is given when it is opened for editing."""
    name, scheme = plain_text(row.get("name")), plain_text(row.get("scheme"))
    if row.get("method") == "matched" and _LINE_NUMBER.match(name):
        return tr("Line {number}").format(number=name)
    return "" if scheme and re.fullmatch(rf"{re.escape(scheme)}( \d+)?( #\d+)?", name) else name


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


def _find(options: Sequence[Option], wanted: str) -> Option:
    def names(option: Option) -> list[str]:
        return [option.name, *(plain_text(row.get(key)) for row in option.rows for key in ("name", "scheme"))]

    text = wanted.strip().casefold()
    found = [one for one in options if text in map(str, one.route_ids)]
    found = found or [one for one in options if text in map(str.casefold, names(one))]
    if len(found) > 1:
        message = tr('"{wanted}" fits several options. Give the number of a route: {known}.')
        known = ", ".join(str(one.proposal_id) for one in found)
        raise InputError(message.format(wanted=wanted, known=known), setting="propose")
    if not found:
        numbers = sorted(number for one in options for number in one.route_ids)
        check_option(wanted, numbers, [plain_text(one.rows[0].get("scheme")) for one in options])
    return found[0]


def _known(row: Row) -> dict[str, Any]:
    return {key: value for key, value in row.items() if pd.notna(value)}
