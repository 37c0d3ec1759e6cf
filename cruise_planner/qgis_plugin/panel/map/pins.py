"""What the user places on the map: the depot, must-visit points, the terminal and areas to avoid."""

import json

from qgis.core import QgsFeature, QgsFillSymbol, QgsGeometry, QgsPointXY, QgsProject, QgsVectorLayer
from qgis.gui import QgsRubberBand
from qgis.PyQt.QtCore import QObject, QPoint
from qgis.PyQt.QtWidgets import QMenu

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import explained, write_failed
from cruise_planner.outputs.directions import street_name
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.parsing import Location
from cruise_planner.qgis_plugin.panel.form.pages import PlanForm
from cruise_planner.qgis_plugin.panel.form.source_values import layer_of, layer_source
from cruise_planner.qgis_plugin.panel.form.trip_section import TripSection
from cruise_planner.qgis_plugin.panel.map.map_tools import AreaTool, PinTool
from cruise_planner.qgis_plugin.panel.map.overlay import Mark, Overlay, line, points
from cruise_planner.qgis_plugin.panel.project_store import new_file
from cruise_planner.qgis_plugin.panel.road_loader import RoadLoader
from cruise_planner.qgis_plugin.panel.units import project_units

DEPOT_MARKS = "depot"
PIN_MARKS = "pins"
_DRAWN = "cruise_planner/drawn_areas"
_PIN_COLOUR = "#5e3c99"


class DepotOnMap(QObject):
    def __init__(self, form: PlanForm, loader: RoadLoader, overlay: Overlay) -> None:
        super().__init__(form)
        self._form, self._section, self._loader, self._overlay = form, form.depot, loader, overlay
        self._has_snap_error = False
        self.tool = PinTool(overlay, self._section.pick, DEPOT_MARKS)
        self.tool.picked.connect(self._section.place)
        self.tool.moved.connect(lambda _, location: self._section.place(location))
        self._section.pick.toggled.connect(self.show)
        loader.loaded.connect(self._meet_roads)

    def show(self) -> None:
        section, roads, depot = self._section, self._loader.roads, self._section.depot()
        if self._has_snap_error:
            section.alert.say("")
        self._has_snap_error = False
        if depot is None or section.clicked_at is None:
            section.snap_note.say(
                tr("Click the map where the bus starts.") if section.pick.isChecked() else ""
            )
            self._overlay.draw(DEPOT_MARKS)
            return
        snapped, note = depot, ""
        if roads is not None:
            limit_m, can_turn = self._form.search.values()["max_snap_m"], section.can_turn.isChecked()
            try:
                pick = roads.snap_depot(
                    depot, turn_at_depot=can_turn, max_snap_m=limit_m, units=project_units().system
                )
            except InputError as error:
                section.alert.say(str(error))
                self._has_snap_error = True
            else:
                snapped, distance = pick.location, project_units().short(pick.distance_m)
                if pick.is_street or not pick.name:
                    note = tr("On {street}, {distance} from your click.")
                else:
                    note = tr("At {place}, {distance} from your click.")
                note = note.format(street=street_name(pick.name), place=pick.name, distance=distance)
        section.snap_note.say(note)
        trail = Mark(line([section.clicked_at, depot, snapped]), INK, 2, is_dashed=True)
        pin = Mark(points([snapped]), "#d7191c" if self._has_snap_error else INK, 16)
        self._overlay.draw(DEPOT_MARKS, [trail, Mark(points([section.clicked_at]), INK, 7), pin])

    def _meet_roads(self, are_new: bool) -> None:
        if are_new:
            depot = self._section.depot()
            if depot is not None and not self._loader.extent.contains(QgsPointXY(*depot)):
                self._section.place(None)  # it belongs to another town
            self.tool.use(True)
        self.show()


class TripOnMap(QObject):
    def __init__(self, section: TripSection, loader: RoadLoader, overlay: Overlay) -> None:
        super().__init__(section)
        self._section, self._loader, self._overlay = section, loader, overlay
        self._pins = PinTool(overlay, section.pin, PIN_MARKS)
        terminal, area = PinTool(overlay, section.pick_end, PIN_MARKS), AreaTool(overlay, section.draw)
        self.tools = (self._pins, terminal, area)
        self._pins.picked.connect(section.add_via)
        terminal.picked.connect(section.set_end)
        for tool in (self._pins, terminal):
            tool.moved.connect(section.move_pin)
        area.drawn.connect(self._avoid)
        for button in (section.pin, section.pick_end, section.draw):
            button.toggled.connect(self._show_hint)
        section.changed.connect(self.show)
        loader.loaded.connect(self._meet_roads)

    def show(self) -> None:
        section, roads = self._section, self._loader.roads
        titles, marks = [], []
        for at, pin in enumerate(section.pins):
            is_via, icons = at < len(section.vias), QgsRubberBand.IconType
            label, icon = (str(at + 1), icons.ICON_CIRCLE) if is_via else ("", icons.ICON_FULL_BOX)
            marks.append(Mark(points([pin]), _PIN_COLOUR, 20 if is_via else 13, icon=icon, label=label))
            road = roads and roads.road_at(section.true_locations([pin])[0])
            where = street_name(road.name) if road else tr("on the nearest road")
            titles.append(f"{label or tr('Terminal')}: {where}")
        section.show_pins(titles)
        self._overlay.draw(PIN_MARKS, marks)
        layer = layer_of(section.avoid.source)  # a layer of the user's own is never written to
        is_ours = section.avoid.source is None or bool(layer is not None and layer.customProperty(_DRAWN))
        section.draw.setEnabled(is_ours and not self._overlay.is_local_grid)

    def fill(self, menu: QMenu, pixel: QPoint, location: Location) -> None:
        section = self._section
        if (at := self._pins.mark_at(pixel)) is not None:
            menu.addAction(tr("Remove this point"), lambda: section.remove_pin(at))
        else:
            menu.addAction(tr("The bus must pass here"), lambda: section.add_via(location))
            menu.addAction(tr("End the line here"), lambda: section.set_end(location))

    def _show_hint(self) -> None:
        section = self._section
        hints = {
            section.pin: section.pin.toolTip(),
            section.pick_end: section.pick_end.toolTip(),
            section.draw: tr("Click the corners of the area, then right-click."),
        }
        section.hint.say(next((hint for button, hint in hints.items() if button.isChecked()), ""))

    def _meet_roads(self, are_new: bool) -> None:
        section = self._section
        if are_new and not any(self._loader.extent.contains(QgsPointXY(*pin)) for pin in section.pins):
            section.set_pins([], None)  # they belong to another town
        self.show()

    def _avoid(self, corners: list[Location]) -> None:
        ring = [QgsPointXY(*corner) for corner in self._section.true_locations(corners)]
        area, layer = QgsGeometry.fromPolygonXY([ring]), layer_of(self._section.avoid.source)
        try:
            if layer is None:
                self._section.avoid.choose(layer_source(self._new_layer(area)))
            else:
                _append(layer, area)
                self._loader.reload()
        except InputError as error:
            self._section.alert.say(str(error))

    def _new_layer(self, area: QgsGeometry) -> QgsVectorLayer:
        project = QgsProject.instance()
        path = new_file(project, "avoid", ".geojson")
        feature = {"type": "Feature", "properties": {}, "geometry": json.loads(area.asJson())}
        with explained(path):
            path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}), "utf-8")
        layer = QgsVectorLayer(str(path), tr("Areas to avoid"), "ogr")
        layer.setCustomProperty(_DRAWN, True)
        look = {"color": "215,25,28,160", "style": "b_diagonal", "outline_color": "215,25,28"}
        layer.renderer().setSymbol(QgsFillSymbol.createSimple(look))
        project.addMapLayer(layer, False)
        project.layerTreeRoot().insertLayer(0, layer)
        return layer


def _append(layer: QgsVectorLayer, area: QgsGeometry) -> None:
    feature, provider = QgsFeature(layer.fields()), layer.dataProvider()
    feature.setGeometry(area)
    if not provider.addFeature(feature):
        raise write_failed(layer.source(), provider.lastError())
    layer.reload()
    layer.triggerRepaint()
