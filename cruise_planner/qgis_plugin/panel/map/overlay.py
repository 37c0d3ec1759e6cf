"""All that the panel draws over the map, in one place so that none of it can be left behind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
)
from qgis.gui import QgsMapCanvas, QgsRubberBand
from qgis.PyQt.QtCore import QObject, QPointF, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QGraphicsSimpleTextItem

from cruise_planner.parsing import Location

_ARROW_SPACING_PX = 90
_ARROW_PX = np.array([9, -7 + 8j, -7 - 8j])  # its corners, pointing east


@dataclass(frozen=True)
class Mark:
    geometry: QgsGeometry
    colour: str  # #rrggbb or #aarrggbb
    size: int  # a line's width or a point's diameter, in pixels
    crs: QgsCoordinateReferenceSystem | None = None  # None: that of locations
    icon: Any = field(default_factory=lambda: QgsRubberBand.IconType.ICON_CIRCLE)
    is_dashed: bool = False
    label: str = ""  # on a single point
    has_arrows: bool = False  # along a line, as far apart on the screen at any zoom


def points(locations: Iterable[Sequence[float]]) -> QgsGeometry:
    return QgsGeometry.fromMultiPointXY([QgsPointXY(*location) for location in locations])


def line(locations: Iterable[Sequence[float]]) -> QgsGeometry:
    return QgsGeometry.fromPolylineXY([QgsPointXY(*location) for location in locations])


def from_shapely(shape: Any) -> QgsGeometry:
    geometry = QgsGeometry()
    geometry.fromWkb(shape.wkb)
    return geometry


def _arrows(lines: shapely.Geometry, pixel: float) -> shapely.MultiPolygon:
    """`pixel` is the size of one in the lines' units."""
    corners = []
    for part in shapely.get_parts(lines):
        count = round(part.length / pixel / _ARROW_SPACING_PX + 0.3)
        along = (np.arange(count) + 0.5) * part.length / max(count, 1)
        tail, tip = (
            shapely.get_coordinates(part.interpolate(along + px * pixel)) @ [1, 1j] for px in (-4, 4)
        )
        corners += list(
            (tail + tip)[:, None] / 2 + np.outer(np.exp(1j * np.angle(tip - tail)), _ARROW_PX * pixel)
        )
    return shapely.MultiPolygon([shapely.Polygon(np.column_stack([one.real, one.imag])) for one in corners])


class Overlay(QObject):
    def __init__(self, canvas: QgsMapCanvas, parent: QObject) -> None:
        super().__init__(parent)
        self.canvas = canvas
        self.is_local_grid = False
        self._is_visible = True
        self._marks: dict[str, Sequence[Mark]] = {}
        self._bands: dict[str, list[QgsRubberBand]] = {}
        self._arrows: dict[str, list[QgsRubberBand]] = {}
        canvas.destinationCrsChanged.connect(self._redraw)
        canvas.extentsChanged.connect(self._move_arrows)

    def draw(self, name: str, marks: Sequence[Mark] = ()) -> None:
        """Replaces what was drawn under this name."""
        for band in self._bands.pop(name, ()):
            self.canvas.scene().removeItem(band)
        self._marks[name] = marks
        if self._is_visible:
            self._bands[name] = [self._band(mark) for mark in marks if not mark.geometry.isEmpty()]
        self._draw_arrows(name)

    def marks(self, name: str) -> Sequence[Mark]:
        return self._marks.get(name, ())

    def set_visible(self, is_visible: bool) -> None:
        self._is_visible = is_visible
        self._redraw()

    def clear(self) -> None:
        for name in self._marks:
            self.draw(name)

    def shut_down(self) -> None:
        self.clear()
        self.canvas.destinationCrsChanged.disconnect(self._redraw)
        self.canvas.extentsChanged.disconnect(self._move_arrows)

    def location_at(self, point: QgsPointXY) -> Location | None:
        try:
            found = self._transform(None).transform(point, Qgis.TransformDirection.Reverse)
        except QgsCsException:  # off the globe
            return None
        return found.x(), found.y()

    def view_bounds(self) -> tuple[float, float, float, float] | None:
        """West, south, east and north of what the map shows, if that is anywhere on the earth."""
        transform = self._transform(None)
        if not transform.isValid():
            return None
        try:
            box = transform.transformBoundingBox(self.canvas.extent(), Qgis.TransformDirection.Reverse)
        except QgsCsException:
            return None
        return (
            max(box.xMinimum(), -180),
            max(box.yMinimum(), -90),
            min(box.xMaximum(), 180),
            min(box.yMaximum(), 90),
        )

    def on_map(self, geometry: QgsGeometry, crs: QgsCoordinateReferenceSystem | None = None) -> QgsGeometry:
        moved = QgsGeometry(geometry)
        try:
            moved.transform(self._transform(crs))
        except QgsCsException:
            return QgsGeometry()
        return moved

    def zoom_to(
        self, box: QgsRectangle, crs: QgsCoordinateReferenceSystem, closest_scale: float = 2500
    ) -> None:
        extent = self.on_map(QgsGeometry.fromRect(box), crs).boundingBox()
        if extent.isNull():
            return
        self.canvas.setCenter(extent.center())
        if extent.width() or extent.height():
            extent.grow(0.06 * max(extent.width(), extent.height()))
            self.canvas.setExtent(extent)
        if self.canvas.scale() < closest_scale or not (extent.width() or extent.height()):
            self.canvas.zoomScale(closest_scale)
        self.canvas.refresh()

    def _transform(self, crs: QgsCoordinateReferenceSystem | None) -> QgsCoordinateTransform:
        if self.is_local_grid:
            return QgsCoordinateTransform()
        source = QgsCoordinateReferenceSystem("EPSG:4326") if crs is None else crs
        return QgsCoordinateTransform(
            source, self.canvas.mapSettings().destinationCrs(), QgsProject.instance()
        )

    def _redraw(self) -> None:
        for name, marks in self._marks.items():
            self.draw(name, marks)

    def _move_arrows(self) -> None:
        for name in self._marks:
            self._draw_arrows(name)

    def _draw_arrows(self, name: str) -> None:
        for band in self._arrows.pop(name, ()):
            self.canvas.scene().removeItem(band)
        marks = [mark for mark in self._marks[name] if mark.has_arrows and self._is_visible]
        self._arrows[name] = [self._arrow_band(mark) for mark in marks]

    def _arrow_band(self, mark: Mark) -> QgsRubberBand:
        band = QgsRubberBand(self.canvas, Qgis.GeometryType.Polygon)
        band.setFillColor(QColor(mark.colour))
        band.setStrokeColor(QColor("white"))
        band.setZValue(band.zValue() + 0.5)  # above lines and below pins
        shape, view = self.on_map(mark.geometry, mark.crs), self.canvas.extent()
        if not shape.isEmpty() and not view.isEmpty():
            bounds = view.xMinimum(), view.yMinimum(), view.xMaximum(), view.yMaximum()
            seen = shapely.clip_by_rect(shapely.from_wkb(bytes(shape.asWkb())), *bounds)
            band.setToGeometry(from_shapely(_arrows(seen, self.canvas.mapUnitsPerPixel())), None)
        return band

    def _band(self, mark: Mark) -> QgsRubberBand:
        band = QgsRubberBand(self.canvas, mark.geometry.type())
        band.setColor(QColor(mark.colour))
        if mark.geometry.type() == Qgis.GeometryType.Point:
            band.setIcon(mark.icon)
            band.setIconSize(mark.size)
            band.setWidth(2 if mark.size > 10 else 1)
            band.setZValue(band.zValue() + (mark.size > 5))  # pins above lines, small dots in their turn
            if mark.icon == QgsRubberBand.IconType.ICON_CIRCLE and mark.size > 5:
                band.setStrokeColor(QColor("white"))
        else:
            band.setWidth(mark.size)
            band.setLineStyle(Qt.PenStyle.DotLine if mark.is_dashed else Qt.PenStyle.SolidLine)
        band.setToGeometry(self.on_map(mark.geometry, mark.crs), None)
        if mark.label:
            text, middle = QGraphicsSimpleTextItem(mark.label, band), (mark.size - 1) / 2 + band.width()
            text.setBrush(QColor("white"))
            text.setPos(QPointF(middle, middle) - text.boundingRect().center())
        return band
