"""How far one gets from a clicked spot, today and with the selected route's proposal."""

import shapely
from qgis.core import QgsCoordinateReferenceSystem
from qgis.PyQt.QtWidgets import QGridLayout, QLabel, QLineEdit, QMenu, QPushButton, QWidget

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import exported_routes
from cruise_planner.outputs.exporter import LINE_TOOLS
from cruise_planner.parsing import Location
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.section import Section
from cruise_planner.qgis_plugin.panel.jobs import Job, Runner
from cruise_planner.qgis_plugin.panel.map.map_tools import PinTool
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, from_shapely, points
from cruise_planner.qgis_plugin.panel.results.compare import ComparePage
from cruise_planner.qgis_plugin.panel.results.runs import Run
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.widgets import Note, icon_button, row, swatch, theme_icon
from cruise_planner.tools.times.isochrones import BANDS_MIN, Isochrones, find_isochrones
from cruise_planner.tools.times.request import window_s
from cruise_planner.tools.times.steps import proposal_of
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.units import digits

REACH_MARKS, SPOT_MARKS = "reach", "start of the reach"
_JOB = "reach"
# From ColorBrewer's purples and oranges, the nearest band darkest.
_TODAY = ("#54278f", "#9e9ac8", "#dadaeb")
_GAINED = ("#a63603", "#fd8d3c", "#fdd0a2")
_LOST = "#d7191c"


class ReachSection(Section):
    def __init__(
        self, form: PlanForm, page: ComparePage, loader: RoadLoader, runner: Runner, overlay: Overlay
    ) -> None:
        super().__init__(tr("How far one gets"))
        self._plan_form, self._page, self._loader = form, page, loader
        self._runner, self._overlay = runner, overlay
        self._spot: Location | None = None
        self._asked: object = None  # what the map shows, or soon will
        self.pick = QPushButton(theme_icon("mActionCapturePoint"), tr("Click a spot"))
        self.pick.setToolTip(tr("Show how far one gets from it in 15, 30 and 45 minutes, with waits."))
        self.tool = PinTool(overlay, self.pick, SPOT_MARKS)
        self.leaving = QLineEdit(placeholderText=tr("Leaving at any time"))
        self.leaving.setAccessibleName(tr("Leaving between"))
        self.leaving.setToolTip(
            tr("Two clock times, such as 14:00-16:00. Without them, all the service hours.")
        )
        self.remove = icon_button("mActionDeleteSelected", tr("Take it off the map"), self.clear)
        self.legend, self.note = _Legend(), Note()
        self.form.addRow(row(self.pick, self.leaving, self.remove))
        self.form.addRow(self.legend)
        self.form.addRow(self.note)
        self.tool.picked.connect(self.start_from)
        self.tool.moved.connect(lambda _, location: self.start_from(location))
        self.leaving.editingFinished.connect(self._follow)
        page.run_changed.connect(self._follow)
        page.layout().insertWidget(page.layout().count() - 1, self)
        self.setCollapsed(True)
        self.clear()

    def fill(self, menu: QMenu, location: Location) -> None:
        menu.addAction(tr("How far does one get from here?"), lambda: self.start_from(location))

    def start_from(self, location: Location) -> None:
        self._spot, self._asked = location, None
        self.setCollapsed(False)
        self.changed.emit()
        self._follow()

    def clear(self) -> None:
        self._spot = None
        self._blank()
        self.tool.use(False)

    def _blank(self) -> None:
        self._runner.cancel(_JOB)
        self._overlay.draw(REACH_MARKS)
        self._overlay.draw(SPOT_MARKS, [Mark(points([self._spot]), "#e7298a", 14)] if self._spot else [])
        self.remove.setEnabled(self._spot is not None)
        self.legend.hide()
        self.note.say("")
        self.alert.say("")

    def _follow(self) -> None:
        spot, run, values = self._spot, self._page.run, self._plan_form.values()
        route_ids = self._route_ids(run) if spot and run else []
        asked = spot, run, route_ids, self.leaving.text().strip()
        if spot is None or asked == self._asked:
            return
        self._asked = asked
        self._blank()
        try:
            window = window_s(asked[-1]) if asked[-1] else None
            make_request = self._loader.requests.prepare(values, AreaRequest)
            read_today = values["today"] and self._loader.requests.source(values["today"], "today")
        except InputError as error:
            self.alert.say(str(error))
            return
        cache = self._loader.cache

        def work(progress: Progress) -> tuple[Isochrones, str]:
            reading = progress.part(0, 0.05)
            compared = ("today", read_today(reading)) if read_today else None
            area = StudyArea(make_request(reading), cache, progress.part(0.05, 0.4), compared)
            routes = exported_routes(run.plan, route_ids) if run and route_ids else []
            found = find_isochrones(area, spot, window, routes, progress.part(0.4, 1))
            notes = (
                []
                if area.today.existing or compared
                else [tr("With no existing service given, today is on foot.")]
            )
            if routes:
                notes.append(
                    tr("With these routes: {routes}.").format(routes=", ".join(one.name for one in routes))
                )
            return found, " ".join(notes)

        self._runner.start(Job(_JOB, tr("Working out travel times"), work, self._show, self._refuse))

    def _route_ids(self, run: Run) -> list[int]:
        if run.plan.command not in LINE_TOOLS:
            return []
        return proposal_of(run.plan, abs(self._page.route_of(run)["route_id"]))

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.alert.say(str(error))
        else:
            self._runner.failed.emit(error)

    def _show(self, outcome: tuple[Isochrones, str]) -> None:
        found, note = outcome
        marks = _marks(found)
        self._overlay.draw(REACH_MARKS, marks)
        self.legend.show_counts(found)
        is_any_lost = any(mark.is_dashed for mark in marks)
        self.note.say(f"{note} {tr('Red dots ring what is lost.')}" if is_any_lost else note)


class _Legend(QWidget):
    """A column for each band, with its colour and the places in it."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance(tr("Places within") + "000"))
        self.counts = [[QLabel() for _ in BANDS_MIN] for _ in (_TODAY, _GAINED)]
        for at, title in enumerate((tr("Places within"), tr("Today"), tr("Gained"))):
            grid.addWidget(QLabel(title), at, 0)
        for band, minutes in enumerate(BANDS_MIN):
            grid.addWidget(QLabel(tr("{minutes} min").format(minutes=minutes)), 0, 2 * band + 1, 1, 2)
            grid.setColumnStretch(2 * band + 2, 1)
            for at, colours in enumerate((_TODAY, _GAINED)):
                grid.addWidget(QLabel(pixmap=swatch(colours[band]).pixmap(12)), at + 1, 2 * band + 1)
                grid.addWidget(self.counts[at][band], at + 1, 2 * band + 2)

    def show_counts(self, found: Isochrones) -> None:
        for label, today in zip(self.counts[0], found.today, strict=True):
            label.setText(digits(today.places))
        for label, today, proposed in zip(self.counts[1], found.today, found.proposed, strict=False):
            change = proposed.places - today.places
            label.setText(("−" if change < 0 else "+") + digits(abs(change)))
        for column in range(self.layout().columnCount()):
            self.layout().itemAtPosition(2, column).widget().setVisible(bool(found.proposed))
        self.show()


def _marks(found: Isochrones) -> list[Mark]:
    """No two fills overlap, so the colours are the legend's. A gain has that of the band that it joins."""
    crs, marks = QgsCoordinateReferenceSystem.fromWkt(found.crs.to_wkt()), []
    nearer = shapely.Polygon()
    for band, (today, proposed) in enumerate(zip(found.today, found.proposed or found.today, strict=True)):
        for shape, colour in ((today.shape, _TODAY[band]), (proposed.shape, _GAINED[band])):
            marks.append(Mark(from_shapely(shape.difference(nearer)), f"#a8{colour[1:]}", 0, crs))
            nearer = nearer.union(shape)
        if proposed.places < today.places:
            lost = today.shape.difference(proposed.shape).boundary
            marks.append(Mark(from_shapely(lost), _LOST, 2, crs, is_dashed=True))
    return marks
