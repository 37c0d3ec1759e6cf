"""From one draft of a plan to the next: what a change does to stops, headways, scores and other routes.

A change that makes no difference gives back the same draft.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.route_looks import COLOURS
from cruise_planner.tools.edit import shaping
from cruise_planner.tools.edit.aiming import NoWayError
from cruise_planner.tools.edit.draft_plan import DRAWN, EDITED, DraftPlan, Entry, area_for
from cruise_planner.tools.edit.figures import retimed
from cruise_planner.tools.edit.shaping import Draft
from cruise_planner.tools.edit.stops import restopped
from cruise_planner.tools.edit.streets import Streets
from cruise_planner.transit.line import Role

Backs = Mapping[int, Draft | None]  # by opposite direction: its new way, or None where it cannot follow

_FIXED_FIELDS = {"roads", "today", "lines", "depot", "end", "turn_at_depot"}
_UNSCORED_SERVICE = ("cost_per_hour", "cost_per_km", "currency", "units", "days_per_week", "observed_riders")


def edited(plan: DraftPlan, changed: Mapping[int, Entry], notes: Iterable[str] = ()) -> DraftPlan:
    entries = _unscored(plan, changed)
    for number, entry in changed.items():
        line = retimed(entry.line, entry.buses, plan.area.service)
        method = DRAWN if entry.method == DRAWN else EDITED
        entries[number] = replace(entry, line=line, method=method, is_scored=False)
    return _with(plan, entries.values(), notes)


def restyled(plan: DraftPlan, route: int, /, **fields: Any) -> DraftPlan:
    """For what changes no figure."""
    entry = plan.entry(route)
    is_same = all(getattr(entry.line, name) == value for name, value in fields.items())
    return plan if is_same else _put(plan, route, entry.with_line(**fields))


def reshaped(plan: DraftPlan, route: int, draft: Draft, backs: Backs) -> DraftPlan:
    entry, before = plan.entry(route), plan.draft(route)
    if not draft.course.is_same(before.course):
        return edited_both_ways(plan, route, laid(plan, entry, draft), backs)
    is_same = before.waypoints_m == draft.waypoints_m and before.asked_m == draft.asked_m
    return plan if is_same else _put(plan, route, entry.marked_as(draft))


def edited_both_ways(plan: DraftPlan, route: int, new: Entry, backs: Backs) -> DraftPlan:
    followed = {at: laid(plan, plan.entry(at), back) for at, back in backs.items() if back}
    note = tr("The opposite direction, route {route}, could not follow and stays as it was.")
    return edited(
        plan, {route: new} | followed, (note.format(route=at) for at in backs if at not in followed)
    )


def laid(plan: DraftPlan, entry: Entry, draft: Draft) -> Entry:
    """Along the draft, with the stops that it still passes and new ones on new roads."""
    before, entry = plan.draft_of(entry, plan.streets).course, entry.marked_as(draft)
    if draft.course.is_same(before):
        return entry
    route = plan.streets.route(draft.course, draft.closed)
    return entry.with_line(route=route, stops=restopped(plan.area, entry.line, before, route, draft.stops_m))


def added(plan: DraftPlan, entry: Entry, name: str, notes: Iterable[str] = ()) -> DraftPlan:
    """As a proposal of its own, with a name and a colour that set it apart."""
    lines = [one.line for one in plan.entries]
    taken = {text for line in lines for text in (line.name, line.proposal)}
    name = next(one for at in count(1) if (one := f"{name} {at}" if at > 1 else name) not in taken)
    colour = min(COLOURS, key=[line.colour for line in lines].count)
    return _with(plan, [*plan.entries, entry.with_line(name=name, proposal=name, colour=colour)], notes)


def without(plan: DraftPlan, route: int) -> DraftPlan:
    entries = _unscored(plan, [route])
    for back in plan.opposites(route):
        alone = entries[back].with_line(role=Role.DRAWN, number="", name=plan.label(back))
        entries[back] = replace(alone, method=EDITED)
    del entries[route]
    return _with(plan, entries.values())


def with_settings(plan: DraftPlan, fields: Mapping[str, Any]) -> DraftPlan:
    if fixed := sorted(_FIXED_FIELDS & fields.keys()):
        raise InputError(tr("This setting needs a new plan."), setting=fixed[0])
    request, before = replace(plan.request, **fields), plan.request.service
    area = area_for(request, plan.area.cache)
    same = replace(request.service, **{name: getattr(before, name) for name in _UNSCORED_SERVICE})
    keeps_scores = fields.keys() == {"service"} and same == before
    entries = [replace(entry, is_scored=entry.is_scored and keeps_scores) for entry in plan.entries]
    if request.service.peak_headway_min != before.peak_headway_min:
        entries = [replace(entry.with_line(headway_min=None), buses=None) for entry in entries]
    new = replace(_with(plan, entries), request=request, area=area, is_as_asked=False)
    if area.network is plan.area.network:
        return new
    return mended(replace(new, streets=Streets(area.network, plan.streets.yards)))


def mended(plan: DraftPlan) -> DraftPlan:
    """Each route that is no longer legal goes round."""
    entries, notes = {}, []
    for number, entry in enumerate(plan.entries, 1):
        before, label = None if entry.line.fit else plan.draft(number), plan.label(number)
        if before and plan.streets.faults(before.course, before.closed):
            try:
                entries[number] = laid(plan, entry, shaping.mended(plan.streets, before))
            except NoWayError as error:
                reason = tr("{route}: {reason}").format(route=label, reason=error)
                raise NoWayError(reason, error.preview.spot) from None
            notes.append(tr("{route} now goes another way.").format(route=label))
            if len(entries[number].line.stops.set_by_hand) < len(entry.line.stops.set_by_hand):
                notes.append(tr("{route} lost a stop that you set.").format(route=label))
    return edited(plan, entries, notes)


def _unscored(plan: DraftPlan, routes: Iterable[int]) -> dict[int, Entry]:
    """A route's score counts what the others of its proposal leave, so theirs go with it."""
    proposals = {line.proposal for line in (plan.entry(route).line for route in routes) if not line.fit}
    return {
        number: replace(entry, is_scored=False)
        if not entry.line.fit and entry.line.proposal in proposals
        else entry
        for number, entry in enumerate(plan.entries, 1)
    }


def _put(plan: DraftPlan, route: int, entry: Entry) -> DraftPlan:
    return _with(plan, [*plan.entries[: route - 1], entry, *plan.entries[route:]])


def _with(plan: DraftPlan, entries: Iterable[Entry], notes: Iterable[str] = ()) -> DraftPlan:
    return replace(plan, entries=tuple(entries), notes=tuple(notes))
