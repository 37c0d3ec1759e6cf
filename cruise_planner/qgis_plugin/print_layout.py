"""A proposal as a QGIS print layout on A4: map, legend, stops, comparison and credits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsLayerTreeGroup,
    QgsLayoutFrame,
    QgsLayoutItemLabel,
    QgsLayoutItemLegend,
    QgsLayoutItemManualTable,
    QgsLayoutItemMap,
    QgsLayoutItemPage,
    QgsLayoutItemPicture,
    QgsLayoutItemScaleBar,
    QgsLayoutMeasurement,
    QgsLayoutMultiFrame,
    QgsLegendRenderer,
    QgsLegendStyle,
    QgsMapLayerLegendUtils,
    QgsPrintLayout,
    QgsProject,
    QgsRectangle,
    QgsTableCell,
    QgsTextFormat,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QRectF, Qt
from qgis.PyQt.QtGui import QColor

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import plain_text, units_of
from cruise_planner.outputs.figures import Table, figure_table
from cruise_planner.outputs.lettering import BOLD, shortened, width_of, wrapped
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.statement import Statement, paragraph
from cruise_planner.outputs.styles.layers import GAINS
from cruise_planner.outputs.styles.proposal_map import MOST_ROUTE_LAYERS, MapLayer, ProposalMap
from cruise_planner.outputs.styles.qml import inert
from cruise_planner.outputs.summary import caution
from cruise_planner.qgis_plugin.plan_layers import ROLE, apply_style
from cruise_planner.transit.metrics import Rank, named, ranked
from cruise_planner.units import Unit, Units

_IN_LEGEND = ("illegal_moves", "depot", "terminal", "stops", "routes", "places", "existing_lines")
# The roles of a run's layers that the layout has its own of.
_REPLACED = (
    "depot",
    "terminal",
    "vias",
    "illegal_moves",
    "stops",
    "routes",
    "today",
    "existing_lines",
    "streets",
)
_SHADED = ("zones", "gains")  # with a row in the legend for each class
_MM_PER_PT, _LINE_MM_PER_PT = 0.3528, 0.5
_TITLE_PT, _LEAD_PT, _SMALL_PT = 18, 9, 7
_LEFT_MM, _WIDTH_MM, _TOP_MM, _FOOT_MM = 12, 186, 11, 287
_COLUMNS, _LEGEND_ROW_MM = 4, 6.4  # of the legend and the list of stops
_NAME_MM = 44
_SCALE_ROOM_MM = 7  # on top of the map's margin, so that the scale bar covers no route
_MOST_TABLE_MM, _MOST_STOP_ROWS, _STOP_ROWS_A_PAGE = 50, 12, 76  # any more go on to another page


@dataclass(frozen=True)
class Sheet:
    """What the layout shows, as plain values. Make it through `run_on_python_thread`."""

    name: str
    lead: str
    map: ProposalMap
    stops: list[str]  # the lines of their list
    table: Table  # the titles, then a row per option
    notes: list[str]
    units: Units

    @classmethod
    def of(cls, plan: Plan) -> "Sheet":
        proposal = Proposal.to_export(plan)
        routes, said, options = proposal.routes, Statement(proposal), proposal.compared
        if "pois_walk" not in plan.routes:
            raise InputError(tr("A print layout needs planned routes or scored lines."))
        stops = []
        for route in routes if len(routes) <= MOST_ROUTE_LAYERS else ():
            stops += [route.name] * (len(routes) > 1)
            stops += [f"{stop.seq}  {plain_text(stop.name)}" for stop in route.stops.itertuples()]
        names = [
            tr("{route} (today)").format(route=one.name) if one is proposal.today else one.name
            for one in options
        ]
        rows = pd.DataFrame([one.figures for one in options])
        return cls(
            proposal.option.name,
            paragraph([*said.warnings(), *said.course(), *said.standing()]),
            ProposalMap.of(proposal),
            stops,
            figure_table(plan, rows, [*ranked(Rank.MAIN), *named("stops")], tr("Option"), names),
            [caution(plan), *map(plain_text, plan.credits)],
            units_of(plan),
        )


def add_layout(
    project: QgsProject, path: Path, group: QgsLayerTreeGroup, sheet: Sheet, title: str
) -> QgsPrintLayout:
    """Further maps that are ticked in the plan's `group` show too. An earlier layout is never replaced."""
    layout, manager, title = QgsPrintLayout(project), project.layoutManager(), plain_text(title) or sheet.name
    layout.initializeDefaults()
    layout.pageCollection().page(0).setPageSize("A4", QgsLayoutItemPage.Orientation.Portrait)
    names = (title if number == 1 else f"{title} ({number})" for number in count(1))
    layout.setName(next(name for name in names if manager.layoutByName(name) is None))

    lead = sheet.lead if title == sheet.name else f"{sheet.name}: {sheet.lead}"
    top = _add_text(layout, "title", _lines([title], BOLD * _TITLE_PT, 2), _TITLE_PT, _TOP_MM)
    top = _add_text(layout, "lead", _lines([lead], _LEAD_PT, 6), _LEAD_PT, top) + 1.5
    notes = _lines(sheet.notes, _SMALL_PT, 3)
    foot = _FOOT_MM - len(notes) * _SMALL_PT * _LINE_MM_PER_PT
    _add_text(layout, "notes", notes, _SMALL_PT, foot)
    foot = _add_table(layout, sheet.table, foot - 2)
    foot = _add_stops(layout, sheet.stops, foot - 2)

    layers, keyed = _add_layers(project, path, group, sheet.map, layout.name())
    entries = sum(len(_legend_rows(layer)) + _is_shaded(layer) for layer in keyed)
    legend_mm = 3 + _LEGEND_ROW_MM * math.ceil(entries / _COLUMNS)
    map_box = QRectF(_LEFT_MM, top, _WIDTH_MM, foot - legend_mm - top)
    map_item = _add_map(layout, layers, sheet.map, map_box)
    _add_legend(layout, map_item, keyed, QRectF(_LEFT_MM, map_box.bottom(), _WIDTH_MM, legend_mm))
    _add_scale_and_north(layout, map_item, sheet.units, map_box)
    manager.addLayout(layout)
    return layout


def _add_layers(
    project: QgsProject, path: Path, run: QgsLayerTreeGroup, shown: ProposalMap, name: str
) -> tuple[list[QgsVectorLayer], list[QgsVectorLayer]]:
    """Those of the map from the top down, and those of the legend.

    They are the layout's own, so that it stays as it is when the run is restyled, replaced or removed.
    """
    group = project.layerTreeRoot().addGroup(tr("Layout: {name}").format(name=name))
    group.setItemVisibilityChecked(False)
    group.setExpanded(False)
    options, layers = QgsVectorLayer.LayerOptions(project.transformContext(), False), dict[MapLayer, Any]()
    for one in (
        one for part in shown.groups if part.is_shown for one in part.layers if one.is_shown and one.qml
    ):
        layer = layers[one] = QgsVectorLayer(one.source(path), one.title, "ogr", options)
        apply_style(layer, one.qml)
        layer.setCustomProperty(ROLE, "layout")
        project.addMapLayer(layer, False)
        group.addLayer(layer).setExpanded(False)
    ticked = [node.layer() for node in run.findLayers() if node.layer() and _is_ticked(node, run)]
    further = [one for one in ticked if one.customProperty(ROLE) not in _REPLACED]
    keyed = [layer for one, layer in layers.items() if one.table in _IN_LEGEND and _legend_rows(layer)]
    above, ordered = len(shown.groups[0].layers), list(layers.values())
    return [*ordered[:above], *further, *ordered[above:]], [*keyed, *filter(_is_shaded, further)]


def _legend_rows(layer: Any) -> range:
    """The first route's numbered stops stand for all, and a layer with a row for each route has too many."""
    count = len(layer.renderer().legendSymbolItems())
    if layer.renderer().type() == "pointDisplacement":
        return range(2)
    return range(count if count <= MOST_ROUTE_LAYERS else 0)


def _is_ticked(node: Any, group: QgsLayerTreeGroup) -> bool:
    return node is group or (node.itemVisibilityChecked() and _is_ticked(node.parent(), group))


def _is_shaded(layer: Any) -> bool:
    return layer.customProperty(ROLE) in _SHADED


def _lines(texts: Sequence[str], points: float, most_each: int) -> list[str]:
    """A label breaks only at spaces, which Chinese lacks, and does not say how high it gets."""
    return [line for text in texts for line in wrapped(text, (_WIDTH_MM - 3) / _MM_PER_PT, points, most_each)]


def _font(points: float, *, is_bold: bool = False) -> QgsTextFormat:
    text = QgsTextFormat()
    text.setSize(points)
    text.setForcedBold(is_bold)
    return text


def _place(layout: QgsPrintLayout, item: Any, name: str, box: QRectF) -> None:
    item.setId(name)
    layout.addLayoutItem(item)
    item.attemptSetSceneRect(box)


def _add_text(
    layout: QgsPrintLayout,
    name: str,
    lines: Sequence[str],
    points: float,
    top: float,
    column: int | None = None,
) -> float:
    """Across the page, or in one of its columns. Returns where it ends."""
    label, font = QgsLayoutItemLabel(layout), _font(points, is_bold=name == "title")
    font.setLineHeightUnit(Qgis.RenderUnit.Millimeters)  # the same in every script
    font.setLineHeight(points * _LINE_MM_PER_PT)
    label.setText(inert("\n".join(lines)))
    label.setTextFormat(font)
    width, height = _WIDTH_MM / (1 if column is None else _COLUMNS), len(lines) * font.lineHeight()
    _place(layout, label, name, QRectF(_LEFT_MM + (column or 0) * width, top, width, height))
    return float(top + height)


def _add_stops(layout: QgsPrintLayout, stops: Sequence[str], foot: float) -> float:
    """Above `foot`, or on further pages if they are many. Returns the foot of the room that is left."""
    rows, pages = math.ceil(len(stops) / _COLUMNS), layout.pageCollection()
    lines = [shortened(stop, (_WIDTH_MM / _COLUMNS - 1) / _MM_PER_PT, _SMALL_PT) for stop in stops]
    if fits := rows <= _MOST_STOP_ROWS:
        foot -= rows * _SMALL_PT * _LINE_MM_PER_PT
    rows, top = min(rows, _STOP_ROWS_A_PAGE), foot
    for at, first in enumerate(range(0, len(lines), rows or 1)):
        if not fits and not at % _COLUMNS:
            pages.extendByNewPage()
            top = pages.page(pages.pageCount() - 1).pos().y() + _TOP_MM
        _add_text(layout, f"stops {at + 1}", lines[first : first + rows], _SMALL_PT, top, at % _COLUMNS)
    return foot


def _add_map(layout: QgsPrintLayout, layers: list[Any], shown: ProposalMap, box: QRectF) -> QgsLayoutItemMap:
    item = QgsLayoutItemMap(layout)
    _place(layout, item, "map", box)
    item.setCrs(QgsCoordinateReferenceSystem.fromWkt(shown.crs_wkt))
    item.setLayers(layers)
    item.setKeepLayerSet(True)
    item.setFrameEnabled(True)
    item.setMapFlags(item.mapFlags() & ~QgsLayoutItemMap.MapItemFlag.ShowPartialLabels)
    item.setLabelMargin(QgsLayoutMeasurement(1))
    view = QgsRectangle(*shown.bounds)
    view.setYMinimum(view.yMinimum() - view.height() * _SCALE_ROOM_MM / box.height())
    item.zoomToExtent(view)
    layout.setReferenceMap(item)
    return item


def _add_legend(layout: QgsPrintLayout, map_item: QgsLayoutItemMap, layers: list[Any], box: QRectF) -> None:
    legend = QgsLayoutItemLegend(layout)
    legend.setLinkedMap(map_item)
    legend.setAutoUpdateModel(False)
    root = legend.model().rootGroup()
    root.removeAllChildren()
    room = (_WIDTH_MM / _COLUMNS - 12) / _MM_PER_PT
    for layer in layers:
        node, name = root.addLayer(layer), layer.name()
        title = f"{name}: {GAINS.title}" if layer.customProperty(ROLE) == "gains" else name
        lines = wrapped(title, room, _SMALL_PT, 3 if _is_shaded(layer) else 2)
        node.setCustomProperty("legend/title-label", inert("\n".join(lines)))
        if not _is_shaded(layer):
            QgsLegendRenderer.setNodeLegendStyle(node, QgsLegendStyle.Style.Hidden)
        if not layer.renderer().type().startswith("single"):
            QgsMapLayerLegendUtils.setLegendNodeOrder(node, _legend_rows(layer))
        legend.model().refreshLayerLegend(node)
    for part in (QgsLegendStyle.Style.Subgroup, QgsLegendStyle.Style.SymbolLabel):
        legend.rstyle(part).setTextFormat(_font(_SMALL_PT))
    legend.setStyleMargin(QgsLegendStyle.Style.Symbol, QgsLegendStyle.Side.Top, 1)
    legend.setMaximumSymbolSize(4)
    legend.setBoxSpace(1)
    legend.setBackgroundEnabled(False)
    legend.setSplitLayer(True)
    legend.setColumnCount(_COLUMNS)
    legend.setColumnSpace(3)
    _place(layout, legend, "legend", box)


def _add_scale_and_north(
    layout: QgsPrintLayout, map_item: QgsLayoutItemMap, units: Units, box: QRectF
) -> None:
    bar = QgsLayoutItemScaleBar(layout)
    bar.setLinkedMap(map_item)
    bar.setStyle("Line Ticks Up")
    bar.setTextFormat(_font(8))
    length_m, _ = units.scale_bar(map_item.extent().width() / 8)
    unit = Unit.LONG_M if length_m >= units.size(Unit.LONG_M) else Unit.SHORT_M
    bar.setUnits(Qgis.DistanceUnit.Meters)
    bar.setUnitsPerSegment(length_m)
    bar.setMapUnitsPerScaleBarUnit(units.size(unit))
    bar.setUnitLabel(units.name(unit))
    bar.setNumberOfSegments(2)
    bar.setNumberOfSegmentsLeft(0)
    bar.setHeight(1.5)
    bar.setLabelBarSpace(1)
    bar.setBackgroundEnabled(True)
    _place(layout, bar, "scale", QRectF(box.left() + 1, box.bottom() - 10, 40, 8))
    bar.resizeToMinimumWidth()
    arrow = QgsLayoutItemPicture(layout)
    arrow.setPicturePath(":/images/north_arrows/layout_default_north_arrow.svg")
    arrow.setLinkedMap(map_item)
    arrow.setNorthMode(QgsLayoutItemPicture.NorthMode.GridNorth)
    _place(layout, arrow, "north", QRectF(box.right() - 9, box.top() + 2, 7, 9))
    for item in (bar, arrow):
        map_item.addLabelBlockingItem(item)


def _add_table(layout: QgsPrintLayout, rows: Table, foot: float) -> float:
    """Above `foot`. Returns its top."""
    table = QgsLayoutItemManualTable.create(layout)
    layout.addMultiFrame(table)
    spare_mm = _WIDTH_MM - _NAME_MM - len(rows[0]) * (2 * table.cellMargin() + 0.1)
    # By the longest word of each column, so that no number is broken across lines.
    needs = [
        max(width_of(word, 1) for word in [*wrapped(title, 5.5, 1), *cells]) + 0.2
        for title, *cells in list(zip(*rows, strict=True))[1:]
    ]
    points = min(_SMALL_PT, spare_mm / sum(needs) / _MM_PER_PT)
    widths = [_NAME_MM, *(spare_mm * need / sum(needs) for need in needs)]
    titles = [
        "\n".join(wrapped(*fit, points, 4))
        for fit in zip(rows[0], (mm / _MM_PER_PT for mm in widths), strict=True)
    ]
    body = [
        ["\n".join(wrapped(name, _NAME_MM / _MM_PER_PT, points, 2)), *figures] for name, *figures in rows[1:]
    ]
    cells = [[QgsTableCell(text) for text in row] for row in (titles, *body)]
    for row in cells:
        for cell in row[1:]:
            cell.setHorizontalAlignment(Qt.AlignmentFlag.AlignRight)
    for cell in cells[0]:
        cell.setBackgroundColor(QColor("#eeeeee"))
    table.setTableContents(cells)
    table.setGridStrokeWidth(0.1)
    table.setContentTextFormat(_font(points))
    table.setColumnWidths(widths)
    frame = QgsLayoutFrame(layout, table)
    frame.setId("comparison")
    table.addFrame(frame)
    lines = sum(max(text.count("\n") + 1 for text in row) for row in (titles, *body))
    rims_mm = len(rows) * (2 * table.cellMargin() + 0.1)
    height = min(rims_mm + lines * points * _LINE_MM_PER_PT, _MOST_TABLE_MM)
    frame.attemptSetSceneRect(QRectF(_LEFT_MM, foot - height, _WIDTH_MM, height))
    table.setResizeMode(QgsLayoutMultiFrame.ResizeMode.ExtendToNextPage)
    return float(foot - height)
