"""The learning curve and the sweep. They are drawn by `outputs.charts`, in the theme's colours."""

from collections.abc import Sequence
from typing import Any

from qgis.PyQt.QtCore import QLineF, QPointF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QImage, QPainter
from qgis.PyQt.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from cruise_planner.language import tr
from cruise_planner.outputs.charts import SweepPoint, draw_convergence, draw_sweep, plot_area
from cruise_planner.outputs.drawing import Axes, png
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, from_shapely
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.qgis_plugin.panel.units import project_units
from cruise_planner.qgis_plugin.panel.widgets import Note
from cruise_planner.transit.metrics import named, sweep_metric
from cruise_planner.units import Unit, digits

SWEEP_MARKS = "sweep"
_LEAST_PX = 110


class Chart(QWidget):
    """Qt writes the titles, since it has a font for every language."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.title_above = self.title_below = ""
        self._axes: Axes = None
        self._image, self._drawn_for = QImage(), ()
        self.setMinimumSize(_LEAST_PX, _LEAST_PX)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def shown(self) -> tuple[Any, ...]:
        """All that the picture depends on; empty where there is none."""
        raise NotImplementedError

    def draw(self, axes: Axes, ink: str, paper: str) -> None:
        raise NotImplementedError

    def spot(self, x: float, y: float) -> QPointF:
        self._refresh()
        left, up = self._axes.transData.transform((x, y))
        return QPointF(left, self.height() - up)

    def paintEvent(self, _: Any) -> None:
        if self.shown():
            self._refresh()
            with QPainter(self) as painter:
                painter.drawImage(self.rect(), self._image)
                side = Qt.AlignmentFlag
                painter.drawText(self.rect(), side.AlignTop | side.AlignLeft, self.title_above)
                painter.drawText(self.rect(), side.AlignBottom | side.AlignHCenter, self.title_below)

    def _refresh(self) -> None:
        ink, paper = self.palette().color(self.foregroundRole()).name(), self.palette().base().color().name()
        wanted: Any = (self.shown(), self.size(), self.devicePixelRatioF(), ink, paper)
        if wanted != self._drawn_for:
            self._axes = plot_area(self.width(), self.height(), ink, 0.72 * self.fontMetrics().height())
            self.draw(self._axes, ink, paper)
            self._image = QImage.fromData(png(self._axes.figure, self.devicePixelRatioF(), is_clear=True))
            self._drawn_for = wanted


class ConvergenceChart(Chart):
    def __init__(self) -> None:
        super().__init__(tr("R² by episode"))
        self.show_curve((), 1.0, "")

    def show_curve(self, curve: Sequence[tuple[float, float]], threshold: float, colour: str) -> None:
        self.curve, self.threshold, self._colour = curve, threshold, colour
        value = project_units().number(threshold, Unit.NONE)
        self.title_above, self.title_below = tr("R² threshold {value}").format(value=value), tr("Episodes")
        self.update()

    def shown(self) -> tuple[Any, ...]:
        return (self.curve, self.threshold, self._colour) if self.curve else ()

    def draw(self, axes: Axes, ink: str, paper: str) -> None:
        draw_convergence(axes, self.curve, self.threshold, self._colour, ink)


class SweepPage(QWidget):
    """What a larger budget buys: reach or minutes saved, against length and fleet."""

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay = overlay
        self._run: Run | None = None
        self.chart, self.note = SweepChart(), Note()
        self.note.setMinimumHeight(3 * self.fontMetrics().height())  # so that a click does not move the chart
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self.note)
        self.chart.chosen.connect(self._show_point)

    def show_run(self, run: Run) -> None:
        self._run = run
        rows = [
            {**row, "label": route["label"], "colour": route["colour"]}
            for route in run.routes
            if route["role"] == "main"
            for row in run.rows("sweep", "route_id", route["route_id"]).to_dict("records")
        ]
        if not rows:
            self.chart.show_points([])
            return
        gain = sweep_metric(run.plan.settings, run.plan.has_weights)
        length, reach, *_ = run.figures(rows, [*named("length_m"), gain, *named("pois_walk")]).values()
        points = [
            SweepPoint(row["label"], row["colour"], x, y, int(row["vehicles"]), row["geometry"])
            for row, x, y in zip(rows, length.values, reach.values, strict=True)
        ]
        self.chart.show_points(points, length.heading, reach.heading)

    def hideEvent(self, _: Any) -> None:
        self.chart.choose(None)

    def _show_point(self) -> None:
        at, points = self.chart.current, self.chart.points
        if at is None or self._run is None:
            self._overlay.draw(SWEEP_MARKS)
            self.note.say(
                tr("Each point is a budget, and its number is the fleet. Click one to see its route.")
            )
            return
        point, before, crs = points[at], points[max(at - 1, 0)], self._run.crs
        units = project_units()
        text = tr("{route}: {length}, buses {buses}. {figure}: {value}.").format(
            route=point.label,
            length=units.long(point.length * units.size(Unit.LONG_M)),
            figure=self.chart.title_above,
            value=digits(point.reach),
            buses=point.buses,
        )
        if before.label == point.label and point.length > before.length:
            gain = digits((point.reach - before.reach) / (point.length - before.length))
            more = tr("Gained per {unit} since the budget before: {gain}.")
            text += " " + more.format(unit=units.name(Unit.LONG_M), gain=gain)
        self.note.say(text)
        line = from_shapely(point.line)
        self._overlay.draw(SWEEP_MARKS, [Mark(line, "#222222", 9, crs), Mark(line, point.colour, 5, crs)])
        if not self._overlay.canvas.extent().contains(self._overlay.on_map(line, crs).boundingBox()):
            self._overlay.zoom_to(line.boundingBox(), crs)


class SweepChart(Chart):
    chosen = pyqtSignal()

    def __init__(self) -> None:
        super().__init__(tr("What does a larger budget buy?"))
        self.points: list[SweepPoint] = []  # route by route, in the order of their budgets
        self.current: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_points(self, points: list[SweepPoint], length_title: str = "", reach_title: str = "") -> None:
        self.points, self.title_below, self.title_above = points, length_title, reach_title
        self.choose(None)

    def choose(self, at: int | None) -> None:
        self.current = at
        self.update()
        self.chosen.emit()

    def mousePressEvent(self, event: Any) -> None:
        gaps = [QLineF(self.spot(p.length, p.reach), QPointF(event.pos())).length() for p in self.points]
        is_near = bool(gaps) and min(gaps) < 1.5 * self.fontMetrics().height()
        self.choose(gaps.index(min(gaps)) if is_near else None)

    def keyPressEvent(self, event: Any) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(event.key())
        if step and self.points:
            self.choose(0 if self.current is None else (self.current + step) % len(self.points))
        else:
            super().keyPressEvent(event)

    def shown(self) -> tuple[Any, ...]:
        return (self.points, self.current) if self.points else ()

    def draw(self, axes: Axes, ink: str, paper: str) -> None:
        draw_sweep(axes, self.points, ink, paper, self.current)
