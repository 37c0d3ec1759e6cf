"""What an export declares. All are listed in `exports`."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cruise_planner.language import Text, tr
from cruise_planner.outputs.atomic_write import check_target, drafted, output_error, publish
from cruise_planner.outputs.geopackage.recorded_sources import input_files
from cruise_planner.outputs.plan import Plan
from cruise_planner.packages import deferred
from cruise_planner.progress import Progress
from cruise_planner.settings import MAX_ID, Settings, setting

SettingsT = TypeVar("SettingsT")

LINE_TOOLS = ("plan", "score")  # their routes have stops and a service
_propose: Callable[..., Plan] = deferred("outputs.proposal:propose")


@dataclass(frozen=True)
class RouteChoice(Settings):
    route_ids: Sequence[int] | None = setting(
        None,
        Text("Numbers of the routes for GTFS, GPX and the timetable"),
        within=(-MAX_ID, MAX_ID),
        unset=Text("the chosen proposal's, or else all"),
        example="1,3",
        key="export_route",
    )


@dataclass(frozen=True)
class ProposalChoice(Settings):
    propose: str = setting(
        "",
        Text("Option to propose"),
        unset=Text("the one that saves most time"),
        help=Text("Its scheme, or the number of one of its routes. The others become its alternatives."),
        example="SCHEME|N",
        is_common=True,
    )
    proposal_name: str = setting(
        "", Text("Name of the proposal"), unset=Text("after a street"), example="TEXT", is_common=True
    )

    def applied_to(self, plan: Plan) -> Plan:
        is_given = self.propose or self.proposal_name
        return _propose(plan, self.propose, self.proposal_name) if is_given else plan


@dataclass(frozen=True)
class Export:
    """One file to write."""

    plan: Plan
    path: Path  # new, in a scratch folder
    settings: Sequence[object]
    progress: Progress

    def given(self, kind: type[SettingsT]) -> SettingsT:
        return given(self.settings, kind)


@dataclass(frozen=True, kw_only=True)
class Exporter:
    key: str  # gtfs is --gtfs on the command line and GTFS in Processing
    title: Text
    suffixes: tuple[str, ...]  # the first is the usual one
    tools: tuple[str, ...]  # whose plans it can write
    write: Callable[[Export], list[str] | None]  # may return notes for the user
    settings: tuple[type, ...] = ()  # dataclasses whose fields all have defaults; exporters may share one
    needs_lonlat: bool = False  # so roads on a local grid are refused before the work
    is_for_reading: bool = False  # by a person, so the panel offers to open it

    def check(self, path: Path, *, overwrite: bool, inputs: Collection[Path] = ()) -> None:
        check_export(path, *self.suffixes, overwrite=overwrite, inputs=inputs)

    @contextmanager
    def draft(self, plan: Plan, path: str | Path, *, overwrite: bool) -> Iterator[Path]:
        """A scratch path to fill, which then takes the file's place whole."""
        self.check(Path(path), overwrite=overwrite, inputs=input_files(plan.settings))
        with drafted(Path(path)) as draft:
            yield draft
            publish(draft, Path(path))


def given(settings: Sequence[object], kind: type[SettingsT]) -> SettingsT:
    """The user's settings of that class, or else its defaults."""
    return next((each for each in settings if isinstance(each, kind)), None) or kind()


def check_export(path: str | Path, *suffixes: str, overwrite: bool, inputs: Collection[Path] = ()) -> None:
    """Call before the work, so that a bad name is found early."""
    if Path(path).suffix.lower() not in suffixes:
        message = tr("End the name of {file} in {endings}.")
        raise output_error(message, Path(path), endings=" / ".join(suffixes))
    check_target(Path(path), overwrite=overwrite, inputs=inputs)
