"""Ties an editor's request to the form, so a new rate, budget, pin or closure is an edit like any other."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cruise_planner.design.request import DemandRequest
from cruise_planner.outputs.geopackage.record import stored_values, to_record, up_to_date
from cruise_planner.outputs.geopackage.recorded_sources import with_sources
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.request_maker import RequestMaker
from cruise_planner.qgis_plugin.panel.form.section import Values
from cruise_planner.qgis_plugin.panel.form.source_values import relinked
from cruise_planner.settings import stored_names
from cruise_planner.tools.plan.request import PlanRequest
from cruise_planner.tools.score.request import ScoreRequest
from cruise_planner.transit.request import AreaRequest

# The settings that need no new plan. Those of a group change together.
_FOLLOWED = (
    ("service",),
    ("vehicle",),
    ("edits", "edit_list"),
    ("banned_turns",),
    ("avoid",),
    ("keep",),
    ("via", "via_clicked_at", "via_in_order"),
    ("max_km", "max_minutes", "buses"),
)
_KEYS = [key for group in _FOLLOWED for key in group]


class FormLink:
    def __init__(self, form: PlanForm, requests: RequestMaker, plan: Plan | None, *, is_newest: bool) -> None:
        """What the form has gained since a plan was made counts only for the newest plan of its town."""
        self._form, self._requests = form, requests
        in_form = form.values()
        self._values = in_form if plan is None else _with_layers(up_to_date(plan.settings), in_form)
        self._kind: type[AreaRequest] = PlanRequest if self._values.get("depot") else DemandRequest
        if plan is not None and plan.command == "score":
            self._kind = ScoreRequest
        self._seen = {} if is_newest else self._followed()
        self._shown_for: dict[AreaRequest, Values] = {}

    @property
    def is_touched(self) -> bool:
        return self._seen != self._followed()

    def request(self) -> Callable[[Progress], AreaRequest]:
        """The one to start with. Call the result on the worker."""
        return self._requests.prepare(self._values, self._kind)

    def changes(self, request: AreaRequest) -> Callable[[Progress], dict[str, Any]] | None:
        """The fields that the form now has otherwise, if it was touched. Call the result on the worker."""
        if self._seen:
            self._shown_for.setdefault(request, self._seen)
        now = self._followed()
        touched = [group for group in _FOLLOWED if any(self._seen.get(key, ...) != now[key] for key in group)]
        if not touched:
            return None
        values = {key: now[key] for group in touched for key in group}
        if self._kind is PlanRequest:
            values["sweep"] = []  # which may be of another kind of budget
        make = self._requests.prepare({**self._values, **values}, self._kind)
        names = [name for name, key in stored_names(self._kind).items() if key in values and key in _KEYS]

        def differing(progress: Progress) -> dict[str, Any]:
            asked = make(progress)
            fields = {name: getattr(asked, name) for name in names}
            return {
                name: value
                for name, value in fields.items()
                if stored_values(value) != stored_values(getattr(request, name))
            }

        return differing

    def settle(self, request: AreaRequest) -> None:
        """The form as it stands is this request's."""
        self._shown_for[request] = self._seen = self._followed()

    def show(self, request: AreaRequest) -> None:
        """Puts the form back as it was for this request."""
        stored = _with_layers(to_record(request), self._form.values())
        values = self._shown_for.get(request) or {key: stored[key] for key in _KEYS if key in stored}
        if values != self._followed():
            kept = {key: value for key, value in self._form.values().items() if key not in _KEYS}
            self._form.show_values(kept | dict(values))
            self._form.changed.emit()
        self.settle(request)

    def _followed(self) -> Values:
        values = self._form.values()
        return {key: values[key] for key in _KEYS}


def is_same_town(settings: Values, in_form: Values) -> bool:
    """Whether a plan has the form's roads and depot."""
    roads, chosen = settings["roads"], in_form["roads"] or {}
    is_same_file = (
        bool(roads.get("data")) and Path(roads["data"]).resolve() == Path(chosen.get("data") or "").resolve()
    )
    is_same_layer = "layer_id" in chosen and relinked(roads).get("layer_id") == chosen["layer_id"]
    is_same_depot = not settings.get("depot") or tuple(settings["depot"]) == tuple(in_form["depot"] or ())
    return (is_same_file or is_same_layer) and is_same_depot


def _with_layers(settings: Values, in_form: Values) -> Values:
    """A plan names the layers that it read, but not whether only their selected features."""
    chosen: dict[str | None, Values] = {}
    with_sources(in_form, lambda source: chosen.setdefault(source.get("layer_id"), source))

    def found(source: Values) -> Values:
        if source.get("data"):
            return source
        linked = relinked(source)
        return linked | {"selected_only": chosen.get(linked.get("layer_id"), {}).get("selected_only", False)}

    return dict(with_sources(settings, found))
