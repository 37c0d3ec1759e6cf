"""The option that is proposed, beside its alternatives, and how it is chosen and named."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cruise_planner.arrays import records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute, exported_routes, plain_text
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.outputs.geopackage.edited_routes import check_unedited
from cruise_planner.outputs.options import Option, options_of, own_name
from cruise_planner.outputs.plan import Plan

GROUNDS = ("minutes_saved", "pois_walk")  # options rank by the first of these figures that they have
_MOST_LISTED = 30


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
            if own_name(row) in ("", f"{was_name} {at}")
        }
    layers, routes = dict(plan.layers), plan.routes
    layers["routes"] = routes.assign(
        name=[names.get(row["route_id"], row.get("name")) for row in records(routes)]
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
        return propose(replace(edited, proposal_name=""), option.proposal_id, own_name(option.mains[0]))
    return propose(edited, option.proposal_id, opened.proposal_name)


def check_option(wanted: str, numbers: Collection[int], names: Collection[str]) -> None:
    known = [*map(str, numbers), *dict.fromkeys(filter(None, names))]
    if wanted.strip().casefold() not in map(str.casefold, known):
        message = tr(
            'There is no option "{wanted}" to propose. Give a route\'s number or its scheme: {known}.'
        )
        shown = [*known[:_MOST_LISTED], "…"] if len(known) > _MOST_LISTED else known
        raise InputError(message.format(wanted=wanted, known=", ".join(shown)), setting="propose")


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
