"""The Export menu. Files are written in the background, from the run's own GeoPackage."""

from functools import partial
from pathlib import Path

from qgis import utils
from qgis.core import QgsProject
from qgis.PyQt.QtCore import QUrl, pyqtSignal
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QMenu

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exporter import LINE_TOOLS, Exporter, ProposalChoice
from cruise_planner.outputs.exports import EXPORTERS, REPORT, Exports
from cruise_planner.outputs.geopackage.file import read_plan, write_plan
from cruise_planner.outputs.geopackage.recorded_sources import input_files
from cruise_planner.outputs.lettering import shortened
from cruise_planner.outputs.plan import OF_LEARNING
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.simulation import simulated_route, with_simulation
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.layer_data import check_not_loaded
from cruise_planner.qgis_plugin.panel.files import ask_new_file
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.messages import Messages
from cruise_planner.qgis_plugin.panel.project_store import new_file
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.export_dialog import ExportDialog, ProposalDialog
from cruise_planner.qgis_plugin.panel.results.runs import Run, plan_groups
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.plan_layers import SIMULATED_LINE
from cruise_planner.qgis_plugin.print_layout import Sheet, add_layout
from cruise_planner.units import UnitSystem

_NAME_EMS = 20


class ExportMenu(QMenu):
    proposed = pyqtSignal(Run, Run)  # a run, and the same with its proposal chosen

    def __init__(self, page: ComparePage, runner: Runner, messages: Messages) -> None:
        super().__init__(page)
        self._page, self._runner, self._messages = page, runner, messages
        self._project = QgsProject.instance()
        self._answers: dict[Exporter | None, list[object]] = {}  # the last ones
        self._choice = self.addAction(tr("Choose the proposal…"), self._ask_choice)
        self.addSeparator()
        self.addAction(tr("GeoPackage with styles…"), partial(self._ask, None))
        self._entries = {
            each: self.addAction(f"{each.title}…", partial(self._ask, each)) for each in EXPORTERS
        }
        self._layout = self.addAction(tr("Print layout"), self._make_layout)
        self.aboutToShow.connect(self._show_entries)

    def _show_entries(self) -> None:
        tool = self._page.run.plan.command if self._page.run else ""
        for exporter, action in self._entries.items():
            action.setVisible(tool in exporter.tools)
        for action in (self._choice, self._layout):
            action.setVisible(tool in LINE_TOOLS)
        if self._page.run and tool in LINE_TOOLS:
            name = shortened(Proposal.of(self._page.run.plan).option.name, _NAME_EMS, 1).replace("&", "&&")
            self._choice.setText(tr("Choose the proposal (now: {name})…").format(name=name))

    def _ask_choice(self) -> None:
        if (run := self._page.run) is not None and not self._has_unsaved_edits(run):
            proposal = Proposal.of(run.plan)
            route_id = (
                abs(self._page.route_of(run)["route_id"])
                if self._page.has_route
                else proposal.option.proposal_id
            )
            ProposalDialog(proposal, route_id, self._page).ask(partial(self._propose, run))

    def _propose(self, run: Run, choice: ProposalChoice) -> None:
        """In a new file, since Windows cannot replace one that is loaded."""
        work = partial(_write_choice, run.path, choice, new_file(self._project, "proposal"))
        self._runner.start(Job("propose", tr("Saving the plan"), work, partial(self.proposed.emit, run)))

    def _ask(self, exporter: Exporter | None) -> None:
        """None stands for a copy of the GeoPackage."""
        if (run := self._page.run) is None or self._has_unsaved_edits(run):
            return
        if exporter and exporter.settings:
            last = self._answers.get(exporter, [])
            dialog = ExportDialog(exporter, run, self._page.route_of(run), last, self._page)
            dialog.ask(partial(self._ask_file, exporter, run))
        else:
            self._ask_file(exporter, run, [])

    def _has_unsaved_edits(self, run: Run) -> bool:
        """Exports read the file, so they would not show what the map does."""
        group = plan_groups(self._project).get(run.path)
        for layer in (node.layer() for node in group.findLayers()) if group is not None else ():
            if layer is not None and layer.isModified():
                message = tr("The layer {layer} has unsaved edits. Save or discard them, then export.")
                self._messages.warn(message.format(layer=layer.name()))
                return True
        return False

    def _ask_file(self, exporter: Exporter | None, run: Run, settings: list[object]) -> None:
        self._answers[exporter] = settings
        title, suffixes = (exporter.title, exporter.suffixes) if exporter else (tr("GeoPackage"), (".gpkg",))
        kinds = f"{title} (*{' *'.join(suffixes)})"
        name = f"{self._project.baseName() or 'cruise'}-plan{suffixes[0]}"
        ask_new_file(self._page, tr("Export"), kinds, name, partial(self._write, exporter, run, settings))

    def _write(self, exporter: Exporter | None, run: Run, settings: list[object], path: Path) -> None:
        try:
            check_not_loaded(path, self._project)
        except InputError as error:
            self._messages.report(error)
            return
        simulations = list(plan_groups(self._project, SIMULATED_LINE)) if exporter is REPORT else []
        work = partial(_write, exporter, run.path, simulations, path, settings, project_units().system)
        self._runner.start(
            Job(f"export {path}", tr("Saving the plan"), work, partial(self._tell, exporter, path))
        )

    def _tell(self, exporter: Exporter | None, path: Path, notes: list[str]) -> None:
        text = tr("Saved as {file}.").format(file=path)
        if notes:
            self._messages.inform(" ".join([text, *notes]), stays=True)
        elif exporter and exporter.is_for_reading:
            url = QUrl.fromLocalFile(str(path))
            self._messages.inform(text, {tr("Open it"): lambda: QDesktopServices.openUrl(url)})
        else:
            self._messages.succeed(text)

    def _make_layout(self) -> None:
        if (run := self._page.run) is not None and not self._has_unsaved_edits(run):
            work = partial(_read_sheet, run.path, project_units().system)
            self._runner.start(Job("layout", tr("Reading the plan"), work, partial(self._show_layout, run)))

    def _show_layout(self, run: Run, sheet: Sheet) -> None:
        if (group := plan_groups(self._project).get(run.path)) is not None:
            layout = add_layout(self._project, run.path, group, sheet, self._project.title())
            message = tr("The layout is under Project > Layouts.")
            self._messages.inform(message, {tr("Open it"): partial(self._open_layout, layout.name())})

    def _open_layout(self, name: str) -> None:
        if (layout := self._project.layoutManager().layoutByName(name)) is not None:
            utils.iface.openLayoutDesigner(layout)


def _write_choice(source: Path, choice: ProposalChoice, path: Path, progress: Progress) -> Run:
    plan = choice.applied_to(read_plan(source))
    write_plan(plan, path, progress=progress)
    return Run.of(path, plan)


def _read_sheet(source: Path, units: UnitSystem, _: Progress) -> Sheet:
    return Sheet.of(read_plan(source, without=OF_LEARNING).shown_in(units))


def _write(
    exporter: Exporter | None,
    source: Path,
    simulations: list[Path],
    path: Path,
    settings: list[object],
    units: UnitSystem,
    progress: Progress,
) -> list[str]:
    """The user has agreed to replace the file. Returns the notes on it."""
    plan = read_plan(source, without=OF_LEARNING if exporter else ())
    if exporter is None:
        write_plan(plan, path, overwrite=True, progress=progress)
        return []
    for simulation in map(read_plan, simulations):
        if simulated_route(plan, simulation):
            plan = with_simulation(plan, simulation)
    files = Exports({exporter: path}, settings, overwrite=True)
    files.check(input_files(plan.settings))
    with files.written(plan.shown_in(units), progress) as notes:
        return notes
