"""A request to design routes, and its defaults."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from cruise_planner.checks import check_count
from cruise_planner.design.request import DemandRequest
from cruise_planner.design.schemes.scheme_file import PAPER_PRESETS, PLACE_PRESETS, PLANNING_PRESETS
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING, LearningChanges, LearningSettings
from cruise_planner.limits import MAX_BUDGET_KM, MAX_BUDGET_MIN, MAX_ROUTES, MAX_SWEEP, MAX_VIAS
from cruise_planner.parsing import Location
from cruise_planner.settings import MAX_ID, REQUIRED, Kind, setting
from cruise_planner.sources.options import Source
from cruise_planner.transit.fleet import Fleet, share_out
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.units import Unit

Method = Literal["best", "learned", "paper", "exact"]
Effort = Literal["quick", "normal", "thorough"]


@dataclass(frozen=True, eq=False, kw_only=True)
class PlanRequest(DemandRequest):
    depot: Location = setting(REQUIRED, Text("Depot"), is_common=True)
    max_km: float | None = setting(
        None,
        Text("Budget as a length"),
        Unit.KM,
        within=(0.01, MAX_BUDGET_KM),
        help=Text("The longest route that you would accept."),
        is_common=True,
    )
    max_minutes: float | None = setting(
        None,
        Text("Budget as a run time"),
        Unit.MINUTES,
        within=(0.1, MAX_BUDGET_MIN),
        step=5,
        help=Text("The longest run time, with stops."),
        is_common=True,
    )
    buses: int | None = setting(
        None,
        Text("Budget as a number of buses"),
        within=(1, MAX_BUDGET_MIN),
        help=Text("All the buses that you have, for all routes and directions of a scheme together."),
        is_common=True,
    )
    end: Location | None = setting(None, Text("Far terminal"), unset=Text("a loop"), is_common=True)
    via: Sequence[Location] = setting((), Text("Must-visit points"), is_common=True)
    via_in_order: bool = setting(
        False,
        Text("Visit them in this order"),
        help=Text("Otherwise the search chooses the order."),
        is_common=True,
    )
    keep: Source | None = setting(
        None,
        Text("Stretches to keep"),
        kind=Kind.LAYER,
        has_lines=True,
        file_key="keep_file",
        prefix="keep_",
        layer_key="keep_line",
        help=Text("Lines that every route must drive as they are: whole, and in their direction."),
    )
    sweep: Sequence[float] = setting(
        (),
        Text("Other budgets"),
        example="4,6,8",
        help=Text("Plan other budgets too, and chart their reach. Each adds a search."),
    )
    routes: int = setting(
        1,
        Text("Routes per scheme"),
        within=(1, MAX_ROUTES),
        help=Text("Each seeks the places that those before it leave."),
        is_common=True,
    )
    both_directions: bool = setting(
        False,
        Text("Add the opposite direction"),
        help=Text("The way back as a legal route of its own, for quicker return trips."),
        is_common=True,
    )
    today: Source | None = setting(
        None,
        Text("Today's line"),
        kind=Kind.LAYER,
        has_lines=True,
        file_key="today_file",
        prefix="today_",
        layer_key="today_line",
        help=Text("A line to show beside the new routes."),
    )
    method: Method = setting(
        "best",
        Text("Method"),
        choices={
            "best": Text("Best route"),
            "learned": Text("Learned route"),
            "paper": Text("Published method"),
            "exact": Text("Exact, with a bound"),
        },
        help=Text(
            "Best route: Q-learning, then a search that improves its route.\n"
            "Learned route: the Q-table's own loop, with no search.\n"
            "Published method: as in the paper; its walk may not return to the depot.\n"
            "Exact: a solver for small networks, which also says how high a score can be."
        ),
        is_common=True,
    )
    effort: Effort = setting(
        "normal",
        Text("Effort"),
        choices={"quick": Text("Quick"), "normal": Text("Normal"), "thorough": Text("Thorough")},
        help=Text("A longer search may find a slightly better route."),
        is_common=True,
    )
    seed: int = setting(
        0, Text("Seed"), within=(0, MAX_ID), help=Text("The same settings and seed give the same routes.")
    )
    turn_at_depot: bool = setting(
        False,
        Text("The bus can turn here"),
        subject=Text("Depot"),
        help=Text("Only if there is room to turn round."),
        is_common=True,
    )
    max_snap_m: float = setting(
        500.0,
        Text("Snapping limit"),
        Unit.SHORT_M,
        within=(0, 100_000),
        step=50,
        help=Text("How far a point may lie from a road that a bus can use."),
    )
    learning: LearningChanges = setting(
        LearningChanges, Text("Q-learning"), help=Text("The defaults depend on the method.")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count(len(self.via), 0, MAX_VIAS, name=tr("The number of must-visit points"), setting="via")
        if self.method == "paper" and self.via:
            message = tr("The paper's method cannot keep to must-visit points. Choose another method.")
            raise InputError(message, setting="method")
        if self.method == "paper" and self.keep:
            message = tr("The paper's method cannot keep stretches. Choose another method.")
            raise InputError(message, setting="method")
        if self.method == "exact" and self.via_in_order and len(self.via) > 1:
            message = tr(
                "The exact method takes must-visit points in any order. Free it, or choose another method."
            )
            raise InputError(message, setting="method")
        self._check_budget()
        check_count(len(self.sweep), 0, MAX_SWEEP, name=tr("The number of budgets to sweep"), setting="sweep")
        for budget in self.sweep:
            self.with_budget(budget)

    @property
    def budget_setting(self) -> str:
        """The name of the field that holds the budget."""
        return next((name for name in ("max_minutes", "buses") if getattr(self, name) is not None), "max_km")

    @property
    def budget(self) -> float | None:
        budget: float | None = getattr(self, self.budget_setting)
        return budget

    @property
    def directions(self) -> int:
        """That need buses of their own. Those of a line between terminals come back anyway."""
        return 2 if self.both_directions and self.end is None else 1

    def fleets(self, service: ServiceSettings) -> list[Fleet]:
        """For each of a scheme's routes."""
        shares = share_out(self.buses, self.routes, self.directions) if self.buses else [None] * self.routes
        return [Fleet.of(buses, service, both_ways=self.directions > 1) for buses in shares]

    def with_budget(self, budget: float) -> "PlanRequest":
        is_count = self.buses is not None and float(budget).is_integer()
        change: dict[str, Any] = {self.budget_setting: int(budget) if is_count else budget}
        return replace(self, sweep=(), **change)

    @property
    def improves(self) -> bool:
        """Whether a search follows the learning."""
        return self.method not in ("learned", "paper")

    def learning_settings(self) -> LearningSettings:
        return self.learning.applied_to(PAPER_LEARNING if self.method == "paper" else ROUTE_LEARNING)

    def _default_schemes(self) -> Sequence[str]:
        return {"paper": PAPER_PRESETS, "exact": PLACE_PRESETS}.get(self.method, PLANNING_PRESETS)

    def _check_budget(self) -> None:
        given = sum(budget is not None for budget in (self.max_km, self.max_minutes, self.buses))
        if given > 1 or (not given and self.method != "paper"):
            raise InputError(
                tr("Give one budget: a length, a run time or a number of buses."), setting="max_km"
            )
        if self.buses is not None:
            most = max(int(MAX_BUDGET_MIN / self.service.peak_headway_min), 1) * self.routes * self.directions
            check_count(self.buses, 1, most, name=tr("The number of buses"), setting="buses")
            if self.buses < self.routes * self.directions:
                message = tr(
                    "Each route, and each direction of a loop, needs a bus of its own: {count} in all. "
                    "Add buses, or plan fewer routes."
                )
                raise InputError(message.format(count=self.routes * self.directions), setting="buses")
