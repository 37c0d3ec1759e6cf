"""The Trips tab: the load along a route, and door-to-door times with its proposal."""

from typing import Any

from qgis.PyQt.QtWidgets import QVBoxLayout, QWidget

from cruise_planner.language import tr
from cruise_planner.outputs.charts import Loads, draw_loads
from cruise_planner.outputs.drawing import Axes
from cruise_planner.outputs.figures import key_trip_table
from cruise_planner.qgis_plugin.panel.results.charts import Chart
from cruise_planner.qgis_plugin.panel.results.runs import Route, Run
from cruise_planner.qgis_plugin.panel.widgets import figure_cells, fill_table, table
from cruise_planner.transit.metrics import LOAD_METRICS


class TripsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.times = LoadChart(), table(["", "", ""])
        self.times.setToolTip(tr("Door to door, with walks, waits and transfers."))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self.times, 1)

    def show_route(self, run: Run, route: Route) -> None:
        stops = run.rows("stops", "route_id", route["route_id"])
        self.chart.show_loads(Loads.of(run.figures(stops, LOAD_METRICS), route["colour"]))
        rows = key_trip_table(run.plan, {route.get("proposal_id", 0): tr("Proposed")})
        self.times.setVisible(bool(rows))
        if rows:
            self.times.setHorizontalHeaderLabels(rows[0])
        fill_table(self.times, list(map(figure_cells, rows[1:])))


class LoadChart(Chart):
    def __init__(self) -> None:
        super().__init__(tr("Load along the route"))
        self.loads: Loads | None = None

    def show_loads(self, loads: Loads | None) -> None:
        self.loads, self.title_above = loads, loads.title if loads else ""
        self.title_below = tr("Stop. Bars: on (dark) and off (pale)")
        self.setVisible(loads is not None)
        self.update()

    def shown(self) -> tuple[Any, ...]:
        return (self.loads,) if self.loads else ()

    def draw(self, axes: Axes, ink: str, paper: str) -> None:
        if self.loads:
            draw_loads(axes, self.loads, ink)
