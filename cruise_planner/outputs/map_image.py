"""A plan as a picture: one panel per scheme and one for today's lines, all at the same scale."""

import math
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.drawing import MUTED, Axes, Figure, new_figure, png
from cruise_planner.outputs.exported_routes import exported_routes, plain_text, service_of
from cruise_planner.outputs.exports import MAP
from cruise_planner.outputs.figures import figures_of
from cruise_planner.outputs.lettering import BOLD, shortened, width_of, wrapped
from cruise_planner.outputs.maps import Detail, View, draw_map, reached_places
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.transit.metrics import Rank, named, ranked
from cruise_planner.units import digits

_PANEL_PX, _GAP_PX, _HEAD_PX = 560, 14, 70
_TITLE_PX, _FIGURES_PX, _FOOT_PX, _LINE_PX = 21, 13, 11, 16
_MOST_COLUMNS = 3
_ZOOM = 1.25


def write_map(plan: Plan, path: str | Path, *, overwrite: bool = False) -> None:
    with MAP.draft(plan, path, overwrite=overwrite) as draft:
        draft.write_bytes(png(_picture(plan), _ZOOM))


def _picture(plan: Plan) -> Figure:
    routes = {route.route_id: route for route in exported_routes(plan)}
    is_today = np.array([look.role == "today" for look in looks_of(plan.routes)])
    panels = _scheme_panels(plan.routes[~is_today])
    panels += [(tr("Today's line"), plan.routes[is_today])] if is_today.any() else []
    view = View(list(routes.values()), service_of(plan).walk_m / 2, _PANEL_PX, (0.7, 1.3))
    cell = np.array([_PANEL_PX + _GAP_PX, view.height + _HEAD_PX])
    row_count = math.ceil(len(panels) / _MOST_COLUMNS)
    columns = math.ceil(len(panels) / row_count)  # four are two by two
    key = tr("Circles: stops. Black square: depot. Shading and coloured dots: within a walk of a stop.")
    room = 0.88 * (columns * cell[0] - _GAP_PX)  # a sign that no font has is drawn as a wider box
    footer = [line for text in (key, "; ".join(plan.credits)) for line in wrapped(text, room, _FOOT_PX)]
    foot_px = _LINE_PX * len(footer) + _GAP_PX
    size = cell * (columns, row_count) + (_GAP_PX, foot_px)
    figure = new_figure(*size)
    for at, (title, rows) in enumerate(panels):
        row, column = divmod(at, columns)
        box = (_GAP_PX + column * cell[0], size[1] - (row + 1) * cell[1], view.width, view.height)
        axes, own = figure.add_axes(box / np.tile(size, 2)), [routes[number] for number in rows["route_id"]]
        draw_map(axes, view, own, Detail.REACH)
        if plan.proposal_name and set(rows["route_id"]) == set(plan.proposed):
            title = plan.proposal_name
        _write_heading(axes, title, _headline(plan, rows, len(reached_places(own))), len(own), own[0].colour)
    for at, line in enumerate(footer, 1):
        figure.text(*(_GAP_PX, foot_px - at * _LINE_PX) / size, line, size=_FOOT_PX, color=MUTED)
    return figure


def _scheme_panels(routes: gpd.GeoDataFrame) -> list[tuple[str, gpd.GeoDataFrame]]:
    """Schemes that agree on every route share the first one's panel."""
    lines = routes.get("same_as", routes["route_id"]).fillna(routes["route_id"])
    panels: dict[tuple[int, ...], tuple[list[str], gpd.GeoDataFrame]] = {}
    for scheme, own in routes.groupby("scheme", sort=False):
        panels.setdefault(tuple(lines[own.index]), ([], own))[0].append(scheme)
    return [(" = ".join(schemes), own) for schemes, own in panels.values()]


def _headline(plan: Plan, routes: gpd.GeoDataFrame, places: int) -> str:
    """Of all the panel's routes together. Few figures add up: two directions share their buses."""
    together = pd.DataFrame({"pois_walk": [places], "length_m": [routes["length_m"].sum()]})
    figures = figures_of(
        plan, routes if len(routes) == 1 else together, [*ranked(Rank.HEADLINE), *named("length_m")]
    )
    parts = {figure.short_label: figure.text(0, with_unit=True) for figure in figures.values()}
    parts[tr("Turns")] = digits(routes[["left_turns", "right_turns", "u_turns"]].to_numpy().sum())
    return "   ".join(f"{label}: {text}" for label, text in parts.items())


def _write_heading(axes: Axes, title: str, figures: str, count: int, colour: str) -> None:
    if count > 1:
        title = tr("{name}: all {count} routes").format(name=title, count=count)
    above = {"xy": (0, 1), "xycoords": "axes fraction", "textcoords": "offset points"}
    title = shortened(plain_text(title), _PANEL_PX, BOLD * _TITLE_PX)
    axes.annotate(title, xytext=(0, 31), size=_TITLE_PX, weight="bold", color=colour, **above)
    size = min(_FIGURES_PX, _PANEL_PX / width_of(figures, 1))
    axes.annotate(figures, xytext=(0, 10), size=size, color=MUTED, **above)
