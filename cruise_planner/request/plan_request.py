"""The one request that the panel, Processing, the command line and the API all make, and its defaults."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from cruise_planner.checks import check_choice, check_count, check_number
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.learning.settings import PAPER_LEARNING, ROUTE_LEARNING, LearningChanges, LearningSettings
from cruise_planner.limits import MAX_BUDGET_KM
from cruise_planner.network.edits import Edits
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.rewards.scheme import Scheme
from cruise_planner.rewards.scheme_file import PAPER_PRESETS, PLANNING_PRESETS, load_scheme
from cruise_planner.sources.frame import Location
from cruise_planner.sources.options import PlaceSource, RoadSource, Source

Method = Literal["best", "learned", "paper"]
Effort = Literal["quick", "normal", "thorough"]
Side = Literal["right", "left"]
METHODS: tuple[Method, ...] = get_args(Method)
EFFORTS: tuple[Effort, ...] = get_args(Effort)
SIDES: tuple[Side, ...] = get_args(Side)


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkRequest:
    """The roads, and all that decides where a bus may drive on them."""

    roads: RoadSource
    vehicle: Vehicle = field(default_factory=Vehicle)
    drive_on: Side | None = None  # None: as the roads show
    banned_turns: Source | None = None
    edits: Edits = field(default_factory=Edits)

    def __post_init__(self) -> None:
        if self.drive_on is not None:
            check_choice(self.drive_on, SIDES, name=tr("The driving side"), setting="drive_on")


@dataclass(frozen=True, eq=False, kw_only=True)
class PlanRequest(NetworkRequest):
    depot: Location
    max_km: float | None = None
    places: Sequence[PlaceSource] = ()  # none: the destinations in the roads' own file
    schemes: Sequence[Scheme | str | Path] = ()  # none: the method's three presets
    method: Method = "best"
    effort: Effort = "normal"
    seed: int = 0
    turn_at_depot: bool = False
    max_snap_m: float = 500.0
    learning: LearningChanges = field(default_factory=LearningChanges)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice(self.method, METHODS, name=tr("The method"), setting="method")
        check_choice(self.effort, EFFORTS, name=tr("The effort"), setting="effort")
        check_count(self.seed, 0, 2**31 - 1, name=tr("The seed"), setting="seed")
        check_number(self.max_snap_m, 0, 100_000, name=tr("The snapping distance (m)"), setting="max_snap_m")
        for coordinate in self.depot:
            check_number(coordinate, -1e9, 1e9, name=tr("A coordinate of the depot"), setting="depot")
        if self.max_km is not None:
            check_number(self.max_km, 0.01, MAX_BUDGET_KM, name=tr("The budget (km)"), setting="max_km")
        elif self.method != "paper":
            raise InputError(tr("Give a budget: the longest route that you would accept."), setting="max_km")
        self.learning_settings()

    def learning_settings(self) -> LearningSettings:
        return self.learning.applied_to(PAPER_LEARNING if self.method == "paper" else ROUTE_LEARNING)

    def loaded_schemes(self) -> list[Scheme]:
        presets = PAPER_PRESETS if self.method == "paper" else PLANNING_PRESETS
        schemes = [load_scheme(scheme) for scheme in self.schemes or presets]
        name, count = Counter(scheme.name for scheme in schemes).most_common(1)[0]
        if count > 1:
            message = tr("Two schemes are called {name}. Rename or remove one.")
            raise InputError(message.format(name=name), setting="schemes")
        return schemes
