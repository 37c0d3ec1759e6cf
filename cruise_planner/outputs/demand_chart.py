"""A simulation's modes against demand, for the panel, the report and an image."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.operations.simulation.modes import MODE_TITLES, MODES
from cruise_planner.outputs.charts import plot_area, titled
from cruise_planner.outputs.drawing import Axes, Figure, png
from cruise_planner.outputs.exports import DEMAND_CHART
from cruise_planner.outputs.figures import figures_of
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.simulation import crossover, day_metrics
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.outputs.styles.simulation import MODE_COLOURS
from cruise_planner.units import digits

_CHARTED = ("door_min", "served_share", "mean_wait_min", "cost_per_rider", "riders_per_bus_hour", "empty_km")
_DASHES = ("-", ":", "--")  # so that modes differ in print too


@dataclass(frozen=True, eq=False)
class DemandCurves:
    title: str
    requests_per_hour: Floats
    values: Floats  # modes by levels of demand
    crossover: float | None


def demand_curves(plan: Plan) -> dict[str, DemandCurves]:
    """By the key of their figure. There are none if other levels of demand were left out."""
    if (rows := plan.layers.get("demand")) is None:
        return {}
    levels, switch = np.unique(rows["requests_per_hour"]), crossover(plan)
    return {
        key: DemandCurves(
            figure.heading, levels, np.array([figure.values[rows["mode"] == mode] for mode in MODES]), switch
        )
        for key, figure in figures_of(plan, rows, day_metrics(*_CHARTED)).items()
    }


def draw_demand(axes: Axes, curves: DemandCurves, ink: str = INK) -> None:
    """Each level is twice the one before. The thin upright line is where the fixed route becomes quicker."""
    levels = curves.requests_per_hour
    for mode, values, dashes in zip(MODES, curves.values, _DASHES, strict=True):
        axes.plot(
            np.log(levels),
            values,
            dashes,
            color=MODE_COLOURS[mode],
            linewidth=2.2,
            label=str(MODE_TITLES[mode]),
        )
    most = np.nan_to_num(curves.values).max() or 1
    if curves.crossover:
        axes.plot([np.log(curves.crossover)] * 2, [0, 1.05 * most], color=ink, linewidth=1)
    axes.set_xticks(np.log(levels), [digits(level, int(level < 10)) for level in levels])
    axes.set_ylim(0, 1.25 * most)
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= 1.1 * most])  # the legend lies above them
    size = 0.9 * axes.get_xticklabels()[0].get_fontsize()
    axes.legend(
        loc="upper left", ncols=3, frameon=False, labelcolor=ink, fontsize=size, borderpad=0, columnspacing=1
    )


def demand_chart(curves: DemandCurves, width: float, height: float) -> Figure:
    axes = plot_area(width, height)
    draw_demand(axes, curves)
    return titled(axes, curves.title, tr("Requests an hour"))


def write_demand_chart(plan: Plan, path: str | Path, *, overwrite: bool = False) -> None:
    """Door-to-door time against demand as a PNG image, written whole or not at all."""
    if not (curves := demand_curves(plan)):
        raise InputError(tr("This result holds no other levels of demand to chart."), setting="days_only")
    with DEMAND_CHART.draft(plan, path, overwrite=overwrite) as draft:
        draft.write_bytes(png(demand_chart(curves["door_min"], 560, 340), 2))
