"""The foot of the panel: the button that plans, or the progress of the work."""

from qgis.PyQt.QtWidgets import QProgressBar, QPushButton, QWidget

from cruise_planner.language import tr
from cruise_planner.qgis_plugin.panel.jobs import Runner
from cruise_planner.qgis_plugin.panel.widgets import button, row, theme_icon

_STEPS = 1000


class RunBar(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.plan = QPushButton(theme_icon("mActionStart"), tr("Plan routes"))
        self.plan.setToolTip(tr("Design one route for each ticked scheme."))
        self.plan.setStyleSheet("QPushButton { font-weight: bold; }")
        self.plan.setMinimumHeight(2 * self.fontMetrics().height() - 4)
        self.progress = QProgressBar(maximum=_STEPS, accessibleName=tr("Progress"))
        self.cancel = button(tr("Cancel"), tr("Stop the work."), self._cancel)
        layout = row(self.progress, self.cancel, self.plan)
        layout.setContentsMargins(4, 0, 4, 4)
        for at, stretch in enumerate((4, 0, 1)):
            layout.setStretch(at, stretch)
        self.setLayout(layout)
        self.setMinimumHeight(self.plan.minimumHeight() + 4)
        runner.progressed.connect(self._show_progress)
        runner.queue_changed.connect(self._show_state)
        self._show_state()

    def _cancel(self) -> None:
        self._runner.cancel()
        self.cancel.setEnabled(False)

    def _show_progress(self, fraction: float, stage: str) -> None:
        self.progress.setValue(round(fraction * _STEPS))
        self.progress.setFormat(stage.replace("%", "%\N{ZERO WIDTH SPACE}"))  # a scheme's name is no format

    def _show_state(self) -> None:
        self.progress.setVisible(self._runner.is_busy)
        self.cancel.setVisible(self._runner.is_busy)
        self.cancel.setEnabled(True)
        self.plan.setVisible(not self._runner.has("plan"))
