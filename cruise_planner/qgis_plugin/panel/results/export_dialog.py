"""Asks for the settings that an export declares, and for the option to propose."""

from collections.abc import Sequence

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exporter import Exporter, ProposalChoice, RouteChoice, given
from cruise_planner.outputs.options import origin
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.route_looks import ALL_OF_TODAY
from cruise_planner.qgis_plugin.panel.form.rows import Rows
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run
from cruise_planner.qgis_plugin.panel.widgets import VALUE, Choice, Dialog, Note, swatch
from cruise_planner.settings import settings_of


class ExportDialog(Dialog):
    def __init__(
        self, exporter: Exporter, run: Run, chosen: Route, last: Sequence[object], parent: QWidget
    ) -> None:
        """`last` are earlier answers. What the plan suggests takes their place: it may be of another town."""
        super().__init__(str(exporter.title), parent)
        self.routes: QListWidget | None = None
        self.rows: dict[type, Rows] = {}
        for kind in exporter.settings:
            if kind is RouteChoice:
                self._add_routes(run, chosen)
                continue
            declared = settings_of(kind).values()
            answers: object = given(last, kind)
            rows = self.rows[kind] = Rows((each for each in declared if each.is_plain), self.form)
            rows.show_values(
                {
                    each.stored: each.suggest(run.plan) if each.suggest else getattr(answers, each.name)
                    for each in declared
                }
            )

    def read(self) -> list[object]:
        answers = [kind(**rows.arguments()) for kind, rows in self.rows.items()]
        if self.routes is None:
            return answers
        items = map(self.routes.item, range(self.routes.count()))
        route_ids = [item.data(VALUE) for item in items if item.checkState() == Qt.CheckState.Checked]
        if not route_ids:
            raise InputError(tr("Tick at least one route."))
        return [RouteChoice(route_ids), *answers]

    def _add_routes(self, run: Run, chosen: Route) -> None:
        """The schemes are alternatives, so only the proposal's routes start ticked, or the selected one's."""
        self.routes = QListWidget(accessibleName=tr("Routes"), maximumHeight=6 * self.fontMetrics().height())
        proposed = run.plan.proposed
        for route in run.routes:
            if route["route_id"] <= ALL_OF_TODAY:  # a total
                continue
            item = QListWidgetItem(swatch(route["colour"]), route["label"], self.routes)
            item.setData(VALUE, int(route["route_id"]))
            is_ticked = route["route_id"] in proposed if proposed else _service(route) == _service(chosen)
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.form.addRow(tr("Routes"), self.routes)


def _service(route: Route) -> tuple[str, bool]:
    return route["scheme"], route["role"] == "today"


class ProposalDialog(Dialog):
    """Which option to propose, and under what name."""

    def __init__(self, proposal: Proposal, route_id: int, parent: QWidget) -> None:
        """It starts on the option of that route."""
        super().__init__(tr("Choose the proposal"), parent)
        self._options = {
            one.proposal_id: one for one in sorted(proposal.options, key=lambda one: one.proposal_id)
        }
        titles = {
            at: " · ".join(filter(None, [one.name, origin(one.rows[0])])) for at, one in self._options.items()
        }
        declared = settings_of(ProposalChoice)
        self.option, self.name = Choice(titles), QLineEdit()
        for at, option in enumerate(self._options.values()):
            self.option.setItemIcon(at, swatch(option.colour))
        self.form.addRow(declared["propose"].title(), self.option)
        self.form.addRow(declared["proposal_name"].title(), self.name)
        self.form.addRow(Note(tr("Exports lead with it, and list the other options as alternatives.")))
        start = next((one for one in proposal.options if route_id in one.route_ids), proposal.option)
        self.option.set_value(start.proposal_id)
        self.option.currentIndexChanged.connect(self._suggest_name)
        self._suggest_name()

    def read(self) -> ProposalChoice:
        return ProposalChoice(str(self.option.value()), self.name.text())

    def _suggest_name(self) -> None:
        self.name.setPlaceholderText(self._options[self.option.value()].name)
