"""A refuelling plan as a picture of the tank level along the trip."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.drawing import MUTED, Figure, new_figure, png
from cruise_planner.outputs.exported_routes import units_of
from cruise_planner.outputs.exports import TANK_CHART
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import COLOURS
from cruise_planner.outputs.styles.layers import INK
from cruise_planner.units import Unit

_LEVEL, _SHORT, _BOUGHT = COLOURS[:3]
_LABEL_GAP = 0.13  # of the chart's width; labels nearer each other than this would overlap


def write_tank_chart(plan: Plan, path: str | Path, *, overwrite: bool = False) -> None:
    """A PNG image, written whole or not at all."""
    with TANK_CHART.draft(plan, path, overwrite=overwrite) as draft:
        draft.write_bytes(png(tank_chart(plan), 130 / 72))


def tank_chart(plan: Plan) -> Figure:
    if plan.command != "refuel":
        raise InputError(tr("This plan holds no tank levels. Choose a refuelling plan."))
    levels = plan.layers["tank_levels"]
    size = plan.settings["tank"]["size"]
    unit = plan.settings["tank"]["unit"]
    has_km, units = levels["km"].notna().all(), units_of(plan)
    levels = levels.assign(x=levels["km"] / units.size(Unit.KM) if has_km else levels["used"])
    driven = units.heading(tr("Distance driven"), Unit.KM)
    figure = new_figure(720, 346, layout="constrained")
    axes = figure.add_subplot()
    _draw_levels(axes, levels, size)
    _draw_purchases(axes, levels, size)
    axes.set(
        xlabel=driven if has_km else tr("Used so far ({unit})").format(unit=unit),
        ylabel=tr("Level ({unit})").format(unit=unit),
        ylim=(0, 1.2 * size),
        yticks=[tick for tick in axes.yaxis.get_major_locator().tick_values(0, size) if 0 <= tick <= size],
    )
    axes.margins(x=0.06)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(_title(plan.layers["refuelling"].iloc[0]), loc="left", color=INK)
    figure.legend(loc="outside lower center", ncols=7, frameon=False, fontsize=9)
    return figure


def _draw_levels(axes: Any, levels: pd.DataFrame, size: float) -> None:
    x, y = np.repeat(levels["x"].to_numpy(), 2), levels[["level_before", "level_after"]].to_numpy().ravel()
    reserve, final = levels["least_level"].iloc[[0, -1]]
    axes.plot(x, y, color=_LEVEL, linewidth=1.8, label=tr("Level"))
    axes.fill_between(x, y, color=_LEVEL, alpha=0.08, linewidth=0)
    axes.axhline(size, color=MUTED, linewidth=0.8, linestyle=":", label=tr("Full"))
    axes.axhline(reserve, color=_SHORT, linewidth=1, linestyle="--", label=tr("Reserve"))
    visits = levels["x"].iloc[1:-1]
    axes.plot(visits, np.full(len(visits), 0.012 * size), "|", color=MUTED, ms=6, label=tr("Station passed"))
    if final > reserve:
        axes.plot(x[-1], final, "D", color=INK, ms=5, label=tr("Final level"))
    short = levels[levels["shortfall"] > 0]
    if len(short):
        bars = (short["x"], short["level_before"], short["least_level"])
        axes.vlines(*bars, color=_SHORT, linewidth=4, zorder=4)
        axes.plot(short["x"], short["level_before"], "v", color=_SHORT, zorder=4, label=tr("Shortfall"))
        for row in _spaced(short.sort_values("shortfall", ascending=False, kind="stable"), x[-1]):
            text = f"−{row.shortfall:.3g} {row.unit}"
            offset = {"xytext": (-7, 0), "textcoords": "offset points", "ha": "right", "va": "center"}
            axes.annotate(text, (row.x, row.level_before), color=_SHORT, size=8, weight="bold", **offset)


def _draw_purchases(axes: Any, levels: pd.DataFrame, size: float) -> None:
    bought, end = levels[levels["amount"] > 0], levels["x"].iloc[-1]
    if len(bought):
        bars = (bought["x"], bought["level_before"], bought["level_after"])
        axes.vlines(*bars, color=_BOUGHT, linewidth=3, zorder=3, label=tr("Purchase"))
    for row in _spaced(bought.sort_values("amount", ascending=False, kind="stable"), end):
        name = row.name if len(row.name) <= 16 else f"{row.name[:15]}…"
        text = f"{name}\n{row.amount:,.1f} {row.unit} × {row.price:g}"
        axes.plot([row.x] * 2, [row.level_after, 1.03 * size], color=_BOUGHT, linewidth=0.5, alpha=0.6)
        axes.text(row.x, 1.04 * size, text, size=8, color=INK, ha="center", va="bottom")


def _spaced(rows: pd.DataFrame, width: float) -> list[Any]:
    """The rows that get a label: each in turn, unless it lies too near one that has."""
    kept: list[Any] = []
    for row in rows.itertuples():
        if all(abs(row.x - other.x) > _LABEL_GAP * width for other in kept):
            kept.append(row)
    return kept


def _title(result: pd.Series) -> str:
    parts = [tr("Cost: {cost:,.2f}    Bought: {amount:,.1f} {unit}    Purchases: {purchases}")]
    if result["method"] == "learned" and pd.isna(result["gap"]):
        parts.append(tr("Learner: the exact answer costs nothing"))
    elif result["method"] == "learned":
        parts.append(tr("Learner: {gap:+.1%} on the exact answer"))
    return "    ".join(parts).format(**result)
