"""Routes on their streets, for the report and for the map as an image."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import geopandas as gpd
import numpy as np
import shapely
from shapely import affinity

from cruise_planner.arrays import Geometries
from cruise_planner.language import tr
from cruise_planner.outputs.drawing import HALO, MUTED, PAPER, RULE, Axes, Figure, draw_shapes, new_figure
from cruise_planner.outputs.exported_routes import ExportedRoute, plain_text, units_of
from cruise_planner.outputs.landmarks import landmarks
from cruise_planner.outputs.lettering import BOLD, shortened
from cruise_planner.outputs.map_labels import Room, Spot
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import LANES
from cruise_planner.outputs.styles import backdrop as looks
from cruise_planner.outputs.styles.layers import (
    EXISTING_COLOUR,
    INK,
    STREET_COLOUR,
    STREET_WIDTHS_MM,
    Shading,
)
from cruise_planner.sources.model import Scenery

REPORT_WIDTH_PX = 820.0
_AROUND_M = 800.0  # the routes, on a map of zones
_MARGIN_PX = 40.0
_ROUTE_PX = 3.2
_STOP_PX = 7.5
_ARROW_SPACING_PX = 110.0
_ARROW = shapely.Polygon([(6, 0), (-6, 5.5), (-6, -5.5)])
_NORTH = shapely.Polygon([(0, 0), (6, 17), (0, 13), (-6, 17)])
_MOST_DOTS = 6000

_NAME_PX = 10.0
_LONGEST_NAME_PX = 230.0
_SKETCH_PX = 440.0
_MOST_NAMES = 70
_MOST_STREETS = 150


class Detail(Enum):
    SKETCH = auto()  # with small stops, and no names of streets
    ROUTES = auto()
    REACH = auto()  # with small stops, their catchment, and the places that they miss
    STOPS = auto()  # with numbered stops, their catchment, and the spots to check


class View:
    """The part of the town that a map shows, from the frame's metres to pixels that count downwards."""

    def __init__(
        self, routes: Sequence[ExportedRoute], margin_m: float, width: float, shapes: tuple[float, float]
    ) -> None:
        """`shapes` are the least and the greatest height, in widths."""
        low, high = shapely.total_bounds([route.line for route in routes]).reshape(2, 2)
        size_m = np.maximum(high - low + 2 * margin_m, 300)
        self.width, self.height = width, round(width * float(np.clip(size_m[1] / size_m[0], *shapes)))
        self.scale = float(((np.array([width, self.height]) - _MARGIN_PX) / size_m).min())
        self.box = shapely.box(0, 0, width, self.height)
        self._centre, self._frame = (low + high) / 2, routes[0].frame

    def pixels(self, shapes: Any) -> Any:
        middle = (self.width / 2, self.height / 2)
        return shapely.transform(shapes, lambda xy: (xy - self._centre) * (self.scale, -self.scale) + middle)

    def layer(self, layer: gpd.GeoDataFrame) -> Geometries:
        return np.asarray(self.pixels(self._frame.project(np.asarray(layer.geometry.array), layer.crs)))

    def within(self, layer: gpd.GeoDataFrame) -> Geometries:
        """In pixels, and cut to the view."""
        return np.asarray(shapely.clip_by_rect(self.layer(layer), *self.box.bounds))


def sketch_map(routes: Sequence[ExportedRoute]) -> Figure:
    return _own_figure(View(routes, 0.0, _SKETCH_PX, (0.85, 1.0)), routes, Detail.SKETCH)


def overview_map(routes: Sequence[ExportedRoute]) -> Figure:
    return _own_figure(View(routes, 0.0, REPORT_WIDTH_PX, (0.6, 0.66)), routes, Detail.ROUTES)


def route_map(route: ExportedRoute, walk_m: float) -> Figure:
    """Low enough to leave the page room for its list of stops."""
    tallest = float(np.clip(1.14 - 0.0115 * len(route.stops), 0.68, 1.0))
    return _own_figure(View([route], walk_m * 0.5, REPORT_WIDTH_PX, (0.68, tallest)), [route], Detail.STOPS)


def zone_map(routes: Sequence[ExportedRoute], zones: gpd.GeoDataFrame, shading: Shading) -> Figure:
    """Shaded zones under today's lines and the routes. Two such maps fit a page."""
    view = View(routes, _AROUND_M, REPORT_WIDTH_PX, (0.58, 0.58))
    axes = new_figure(view.width, view.height).add_axes((0, 0, 1, 1))
    sheet = _Sheet(axes, view, routes[0].plan)
    squares, values = view.within(zones), zones[shading.column].to_numpy(float)
    for shade, colour in enumerate(shading.colours, 1):
        is_shade = (np.digitize(values, shading.edges) == shade) & ~np.isnan(values)
        draw_shapes(axes, squares[is_shade], fill=colour, alpha=0.8)
    sheet.draw_scenery()
    streets = sheet.draw_streets(0.5)
    sheet.draw_existing()
    for route in routes:
        sheet.draw_route(route, 0)
    sheet.draw_squares("depot", 6)
    sheet.write_names(set(), streets[streets["road_class"] != "local"], most_landmarks=0)
    sheet.draw_frame()
    return axes.figure


def _own_figure(view: View, routes: Sequence[ExportedRoute], detail: Detail) -> Figure:
    axes = new_figure(view.width, view.height).add_axes((0, 0, 1, 1))
    draw_map(axes, view, routes, detail)
    return axes.figure


def draw_map(axes: Axes, view: View, routes: Sequence[ExportedRoute], detail: Detail) -> None:
    """The axes must be as large as the view."""
    plan, reached = routes[0].plan, reached_places(routes)
    sheet, is_sketch = _Sheet(axes, view, plan), detail is Detail.SKETCH
    sheet.draw_scenery()
    streets = sheet.draw_streets(0.6 if is_sketch else 1)
    if detail is Detail.ROUTES:
        sheet.draw_existing()
    if detail is Detail.REACH and plan.layers.keys() >= {"places", "route_places"}:
        places = plan.layers["places"]
        sheet.draw_dots(places[~places["place_id"].isin(reached)], "#a3a8ae")
    if detail in (Detail.REACH, Detail.STOPS):
        sheet.draw_catchment(routes)
    for lane, route in enumerate(routes):
        sheet.draw_route(route, lane % LANES)
    sheet.draw_squares("depot", 7 if is_sketch else 10)
    sheet.draw_squares("terminal", 6)
    for route in () if detail is Detail.ROUTES else routes:
        sheet.draw_stops(route, has_numbers=detail is Detail.STOPS)
    sheet.write_names(reached, streets[:0] if is_sketch else streets, 10 if detail is Detail.STOPS else 5)
    sheet.draw_frame()


def reached_places(routes: Sequence[ExportedRoute]) -> set[int]:
    """The ids of those within a walk of a stop."""
    tables = (route.rows("route_places") for route in routes)
    return {
        place
        for pairs in tables
        if "within_walk" in pairs
        for place in pairs["place_id"][pairs["within_walk"]]
    }


class _Sheet:
    """Draws from the bottom up, and remembers where no name may go."""

    def __init__(self, axes: Axes, view: View, plan: Plan) -> None:
        self.axes, self.view, self.plan = axes, view, plan
        axes.set(xlim=(0, view.width), ylim=(view.height, 0), xticks=[], yticks=[])
        axes.set_axis_off()
        draw_shapes(axes, view.box, fill=PAPER)
        self.driven: list[shapely.Geometry] = []
        self.marks: list[shapely.Point] = []
        self.taken = [
            shapely.box(0, view.height - 36, view.width / 4 + 24, view.height),
            shapely.box(view.width - 40, 0, view.width, 50),
        ]

    def shown(self, layer: str, *columns: str) -> gpd.GeoDataFrame:
        """The rows of a layer that are in view, in pixels."""
        if (rows := self.plan.layers.get(layer)) is None:
            return gpd.GeoDataFrame({column: [] for column in columns}, geometry=[])
        shapes = self.view.within(rows)
        return gpd.GeoDataFrame(rows[list(columns)], geometry=shapes)[~shapely.is_empty(shapes)]

    def draw_scenery(self) -> None:
        water, lines = self.shown("backdrop_water").geometry, self.shown("backdrop_lines", "kind")
        draw_shapes(self.axes, shapely.simplify(water.to_numpy(), 0.4), fill=looks.WATER_COLOUR)
        is_railway = lines["kind"] == Scenery.RAILWAY
        shapes = shapely.simplify(lines.geometry.to_numpy(), 0.4)
        draw_shapes(self.axes, shapes[~is_railway], edge=looks.WATER_COLOUR, width=2)
        draw_shapes(self.axes, shapes[is_railway], edge=looks.RAILWAY_COLOUR, width=0.6)

    def draw_streets(self, boldness: float) -> gpd.GeoDataFrame:
        streets = self.shown("backdrop", "name", "road_class")
        for name, width_mm in STREET_WIDTHS_MM.items():
            own = shapely.simplify(streets.geometry[streets["road_class"] == name].to_numpy(), 0.4)
            draw_shapes(self.axes, own, edge=STREET_COLOUR, width=3.4 * boldness * width_mm)
        return streets

    def draw_existing(self) -> None:
        lines = self.shown("existing_lines").geometry.to_numpy()
        draw_shapes(self.axes, shapely.simplify(lines, 0.6), edge=EXISTING_COLOUR, width=1.1)

    def draw_catchment(self, routes: Sequence[ExportedRoute]) -> None:
        areas = np.concatenate([self.view.layer(route.rows("walksheds")) for route in routes])
        draw_shapes(self.axes, areas, fill=routes[0].colour, alpha=0.1)
        if reached := reached_places(routes):
            places = routes[0].plan.layers["places"]
            self.draw_dots(places[places["place_id"].isin(reached)], routes[0].colour)

    def draw_dots(self, places: gpd.GeoDataFrame, colour: str) -> None:
        xy = np.unique(shapely.get_coordinates(shapely.centroid(self.view.layer(places))).round(), axis=0)
        shown = xy[:: len(xy) // _MOST_DOTS + 1]
        dots = shapely.linestrings(np.stack([shown, shown + np.array([0.2, 0])], axis=1))  # with round ends
        draw_shapes(self.axes, dots, edge=colour, width=2.4 if len(xy) > 500 else 4.0, alpha=0.45)

    def draw_route(self, route: ExportedRoute, lane: int) -> None:
        """Shifted to the kerb, so that a street driven both ways, or by two routes, shows as such."""
        line = shapely.remove_repeated_points(self.view.pixels(route.line).simplify(0.5))
        xy = shapely.get_coordinates(line.segmentize(12))
        spans = np.diff(xy, axis=0)
        spans /= np.maximum(np.hypot(*spans.T), 1e-9)[:, None]
        heading = (np.vstack([spans[:1], spans]) + np.vstack([spans, spans[-1:]])) / 2
        heading /= np.maximum((heading**2).sum(axis=1), 0.5)[:, None]
        shift = (lane + 0.6) * _ROUTE_PX * (-1 if "left" in set(route.stops.get("kerb", ())) else 1)
        shifted = shapely.LineString(xy + heading[:, ::-1] * (-shift, shift))
        for colour, width in (("#fff", _ROUTE_PX + 1.2), (route.colour, _ROUTE_PX)):
            draw_shapes(self.axes, shifted, edge=colour, width=width)
        stops, arrows = shapely.multipoints(self.view.layer(route.stops)), []
        for along in np.arange(40.0 + 27 * lane, shifted.length, _ARROW_SPACING_PX):
            tries = shifted.interpolate(along + np.array([0, 12, 24]))
            along += 12 * int(np.argmax(np.nan_to_num(shapely.distance(tries, stops))))
            (x0, y0), (x, y) = shapely.get_coordinates(shifted.interpolate([along - 4, along]))
            turned = affinity.rotate(_ARROW, math.atan2(y - y0, x - x0), (0, 0), use_radians=True)
            arrows.append(affinity.translate(turned, x, y))
        draw_shapes(self.axes, np.array(arrows, dtype=object), fill=route.colour, edge="#fff")
        self.driven.append(line.buffer(4))
        self.taken.append(shifted.buffer(_ROUTE_PX))

    def draw_squares(self, layer: str, half_px: float) -> None:
        points = self.shown(layer).geometry.to_numpy()
        squares = shapely.buffer(shapely.buffer(points, half_px - 3, cap_style="square"), 3)
        draw_shapes(self.axes, squares, fill=INK, edge="#fff")
        self.taken += list(squares)

    def draw_stops(self, route: ExportedRoute, *, has_numbers: bool) -> None:
        points = self.view.layer(route.stops)
        if not has_numbers:
            draw_shapes(self.axes, shapely.buffer(points, 3), fill="#fff", edge=route.colour, width=1.4)
            return
        for layer, sign, fill, ink in (
            ("sharp_turns", "!", "#ffd43b", INK),
            ("illegal_moves", "×", "#c92a2a", "#fff"),
        ):
            for x, y in shapely.get_coordinates(self.view.layer(route.rows(layer))):
                self._mark(x + 11, y - 11, sign, fill, INK, ink)
        for stop, point in zip(route.stops.to_dict("records"), points, strict=True):
            colours = (route.colour, "#fff", "#fff") if stop.get("existing") else ("#fff", route.colour, INK)
            self._mark(point.x, point.y, str(stop["seq"]), *colours)

    def write_names(self, reached: set[int], streets: gpd.GeoDataFrame, most_landmarks: int) -> None:
        """Landmarks have the first pick of the room, and then districts, rivers and streets."""
        room, places = Room(self.view.box, self.taken), landmarks(self.plan, reached)
        shown = [
            (n, p)
            for n, p in zip(places["name"], self.view.layer(places), strict=True)
            if p.within(self.view.box)
        ]
        for name, point in shown[:most_landmarks]:
            text = shortened(plain_text(name), _LONGEST_NAME_PX, _NAME_PX)
            if spot := room.beside(point, text, BOLD * _NAME_PX, (7, 16, 28)):
                leader = shapely.shortest_line(point, room.last)
                draw_shapes(self.axes, leader, edge=looks.LANDMARK_INK, width=0.8)
                is_hidden = shapely.dwithin(self.marks, point, _STOP_PX).any()
                dot = point.buffer(0 if is_hidden else 3.5, quad_segs=1)
                draw_shapes(self.axes, dot, fill=looks.LANDMARK_INK, edge="#fff")
                self._name(spot, text, looks.LANDMARK_INK, weight="bold")
        for district in self.shown("backdrop_districts", "name").itertuples():
            text = plain_text(district.name).upper()
            if spot := room.over(district.geometry, text, _NAME_PX):
                self._name(spot, text, MUTED)
        rivers = self.shown("backdrop_lines", "kind", "name")
        rivers = rivers[rivers["kind"] == Scenery.RIVER]
        self._name_lines(
            room, rivers.iloc[np.argsort(-rivers.length, kind="stable")], looks.RIVER_INK, style="italic"
        )
        self._name_lines(room, self._by_worth(streets), "#4a5056")

    def _by_worth(self, streets: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        """Those that a route drives come first, and then the long and the large ones."""
        streets = streets[streets["name"].astype(bool) & streets["name"].notna()]
        lines, driven = streets.geometry.to_numpy(), shapely.union_all(self.driven)
        shapely.prepare(driven)
        worth = shapely.length(lines) * np.where(streets["road_class"] == "local", 1, 3)
        touched = np.flatnonzero(shapely.intersects(driven, lines))
        along = shapely.length(shapely.intersection(lines[touched], driven))
        worth[touched] += 1000 * along * (along > 20)
        return streets.iloc[np.argsort(-worth, kind="stable")[:_MOST_STREETS]]

    def _name_lines(self, room: Room, lines: gpd.GeoDataFrame, ink: str, **look: str) -> None:
        written: set[str] = set()
        for name, line in zip(map(plain_text, lines["name"]), lines.geometry, strict=True):
            is_wanted = name and name not in written and len(written) < _MOST_NAMES
            if is_wanted and (spot := room.along(line, name, _NAME_PX)):
                written.add(name)
                self._name(spot, name, ink, **look)

    def _name(self, spot: Spot, text: str, ink: str, **look: str) -> None:
        x, y, turn = spot
        self._write(x, y, text, _NAME_PX, ink, rotation=turn, gid=HALO, **look)

    def draw_frame(self) -> None:
        """With the scale bar and the north arrow."""
        view, y = self.view, self.view.height - 14
        bar_m, length = units_of(self.plan).scale_bar(view.width / 4 / view.scale)
        end = 16 + bar_m * view.scale
        draw_shapes(
            self.axes, shapely.LineString([(16, y - 5), (16, y), (end, y), (end, y - 5)]), edge=INK, width=1.5
        )
        self._write(22, y - 10, length, 11, INK, ha="left", gid=HALO)
        draw_shapes(self.axes, affinity.translate(_NORTH, view.width - 22, 12), fill=INK)
        self._write(view.width - 22, 38, tr("N"), 11, INK, gid=HALO)
        draw_shapes(self.axes, view.box, edge=RULE, width=2)

    def _mark(self, x: float, y: float, text: str, fill: str, edge: str, ink: str) -> None:
        """One that would hide an earlier mark steps aside."""
        near = np.add((x, y), ((0, 0), (17, 0), (-17, 0), (0, 17), (0, -17)))
        rim = _STOP_PX + 2
        spots = shapely.points(np.clip(near, rim, (self.view.width - rim, self.view.height - rim)))
        spot = next((s for s in spots if not shapely.dwithin(self.marks, s, 1.8 * _STOP_PX).any()), spots[0])
        disc = spot.buffer(_STOP_PX, quad_segs=6)
        self.marks.append(spot)
        self.taken.append(disc)
        draw_shapes(self.axes, disc, fill=fill, edge=edge, width=1.4)
        self._write(spot.x, spot.y, text, 9, ink, weight="bold")

    def _write(self, x: float, y: float, text: str, size: float, ink: str, **look: Any) -> None:
        centred = {"ha": "center", "va": "center_baseline", "rotation_mode": "anchor"}
        self.axes.text(x, y, text, size=size, color=ink, **(centred | look))
