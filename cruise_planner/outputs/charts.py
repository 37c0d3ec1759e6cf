"""The charts of the report and the panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.outputs.drawing import Axes, Figure, new_figure
from cruise_planner.outputs.figures import Figure as ShownFigure
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.units import Unit, Units

_FONT_PX = 12


@dataclass(frozen=True, eq=False)
class SweepPoint:
    label: str  # of its route
    colour: str
    length: float  # in the unit that the chart's title names
    reach: float
    buses: int
    line: Any = None


@dataclass(frozen=True, eq=False)
class Loads:
    """At each stop of a route."""

    title: str
    colour: str
    boardings: Floats
    alightings: Floats
    on_board: Floats  # from there to the next

    @classmethod
    def of(cls, figures: Mapping[str, ShownFigure], colour: str) -> "Loads | None":
        """From those of LOAD_METRICS. None where nobody rides."""
        if "load" not in figures or not figures["load"].values.any():
            return None
        on, off, load = figures.values()
        return cls(load.heading, colour, on.values, off.values, load.values)


def plot_area(width: float, height: float, ink: str = INK, font_px: float = _FONT_PX) -> Axes:
    """With room for a title above it and one below."""
    left, right, top, bottom = np.array([4.4, 2.4, 2.0, 3.0]) * font_px
    box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    axes = new_figure(width, height).add_axes(box)
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=ink, alpha=0.18, clip_on=False)
    axes.tick_params(length=0, pad=font_px / 2, labelsize=font_px, labelcolor=ink)
    for axis, room in ((axes.xaxis, width / 6), (axes.yaxis, (height - top - bottom) / 2)):
        axis.get_major_locator().set_params(nbins=int(np.clip(room / font_px, 2, 8)), steps=[1, 2, 5, 10])
        axis.set_major_formatter(lambda value, _: Units().number(round(value, 9), Unit.NONE))
    return axes


def titled(axes: Axes, above: str, below: str) -> Figure:
    axes.figure.text(0, 1, above, size=_FONT_PX, color=INK, va="top")
    axes.set_xlabel(below, size=_FONT_PX, color=INK)
    return axes.figure


def draw_sweep(
    axes: Axes, points: Sequence[SweepPoint], ink: str = INK, paper: str = "#fff", chosen: int | None = None
) -> None:
    """Reach against length, with the fleet written in each point. Points come route by route."""
    for _, own in groupby(points, lambda point: point.label):
        route = list(own)
        axes.plot([p.length for p in route], [p.reach for p in route], color=route[0].colour, linewidth=2)
    for at, point in enumerate(points):
        edge = {"ec": ink, "lw": 3} if at == chosen else {"ec": point.colour, "lw": 2}
        ring = {"boxstyle": "circle,pad=0.25", "fc": paper, **edge}
        centred = {"ha": "center", "va": "center", "zorder": 4 + (at == chosen)}
        axes.text(point.length, point.reach, str(point.buses), color=ink, size=10, bbox=ring, **centred)
    axes.yaxis.get_major_locator().set_params(integer=True)
    axes.margins(x=0.06)
    axes.set_ylim(0, 1.1 * max(1, *(point.reach for point in points)))


def draw_loads(axes: Axes, loads: Loads, ink: str = INK) -> None:
    stop = np.arange(len(loads.on_board)) + 1
    edges = np.append(stop, len(stop) + 1)
    axes.stairs(loads.on_board, edges, fill=True, color=loads.colour, alpha=0.25, linewidth=0)
    axes.stairs(loads.on_board, edges, baseline=None, color=loads.colour, linewidth=2)
    axes.bar(stop - 0.15, loads.boardings, 0.3, color=ink, alpha=0.85, linewidth=0)
    axes.bar(stop + 0.15, loads.alightings, 0.3, color=ink, alpha=0.35, linewidth=0)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set_xlim(0.5, len(stop) + 1)


def draw_convergence(
    axes: Axes, curve: Sequence[tuple[float, float]], threshold: float, colour: str, ink: str
) -> None:
    """R² by episode, under the dashed line that it must reach."""
    episodes, r2 = np.array(curve, dtype=float).T
    axes.axhline(threshold, color=ink, linewidth=1, linestyle="--", clip_on=False)
    axes.plot(episodes, r2, color=colour, linewidth=2, marker="o", markevery=[-1], clip_on=False)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(xlim=(0, max(episodes[-1], 1)), ylim=(min(np.floor(10 * min(threshold, *r2)) / 10, 0.9), 1))
