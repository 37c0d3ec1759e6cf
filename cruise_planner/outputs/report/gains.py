"""What the proposal changes: the times between key places, and maps of who gains and who is poorly served."""

import math
from collections.abc import Iterator
from typing import Any

import geopandas as gpd
import pandas as pd

from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import plain_text
from cruise_planner.outputs.maps import zone_map
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import existing_key, key, map_figure, remark, section, table
from cruise_planner.outputs.statement import changed_trips
from cruise_planner.outputs.styles.layers import GAINS, SERVICE, Shading
from cruise_planner.units import digits


def key_times(proposal: Proposal) -> Iterator[Content]:
    """A row for each two places, with the journey that gains more first."""
    if not len(trips := changed_trips(proposal)):
        return
    by_ends, rows = {(trip.from_id, trip.to_id): trip for trip in trips.itertuples()}, []
    while by_ends:
        there = by_ends.pop(next(iter(by_ends)))
        back = by_ends.pop((there.to_id, there.from_id), None)  # the user may have deleted its row
        names = map(plain_text, (there.from_name, there.to_name))
        rows.append([*names, *_times(there), *(_times(back) if back else [""] * 3)])
    times = table([tr("From"), tr("To"), *[tr("Today"), tr("Proposal"), tr("Change")] * 2], rows, {0, 1})
    ways = [tag("th", way, colspan=3, class_="span") for way in (tr("There"), tr("Back"))]
    times[0].insert(0, tag("tr", tag("th", colspan=2), ways, class_="over"))
    about = tr(
        "Minutes from door to door, with walks, waits and transfers, by bus or on foot if that is quicker."
    )
    yield section(tr("Times between key places"), remark(about), tag("div", times, class_="dense"))


def who_gains(proposal: Proposal) -> Iterator[Content]:
    gains, zones = proposal.option.rows_of("gains"), proposal.plan.layers.get("zones")
    if len(gains):
        yield section(tr("Who gains"), _shaded(proposal, gains, GAINS))
    if zones is not None and zones[SERVICE.column].notna().any():
        title = tr("Homes that are poorly served today")
        yield section(title, _shaded(proposal, zones, SERVICE), starts_page=not len(gains))


def _times(trip: Any) -> list[Content]:
    before, after = (
        "–" if pd.isna(minutes) else digits(minutes) for minutes in (trip.today_min, trip.proposal_min)
    )
    if not trip.saved_min or not math.isfinite(trip.saved_min):
        return [before, after, ""]
    sign, kind = ("−", "better") if trip.saved_min > 0 else ("+", "worse")
    return [before, after, tag("b", sign + digits(abs(trip.saved_min)), class_=kind)]


def _shaded(proposal: Proposal, zones: gpd.GeoDataFrame, shading: Shading) -> Content:
    classes = [*zip(shading.colours, shading.names, strict=True), *existing_key(proposal.plan)]
    return map_figure(
        zone_map(proposal.routes, zones, shading), proposal.plan, str(shading.title), key(classes)
    )
