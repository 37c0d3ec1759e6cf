"""What tells a plan's routes apart: each one's label, colour and lane."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Literal

import geopandas as gpd
import pandas as pd
import shapely

from cruise_planner.arrays import records
from cruise_planner.language import tr
from cruise_planner.outputs.plan import Plan

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
LANES = 4  # any more, and a route would seem to lie on the next street
_MOST_TODAY_LINES = 4  # any more are shown as one
TODAY_COLOUR = "#6b7280"
ALL_OF_TODAY = 0  # the route_id of the row that sums today's lines; a proposal's total has minus its id

Role = Literal["main", "opposite", "today", "total"]


@dataclass(frozen=True)
class RouteLook:
    route_id: int
    label: str
    colour: str
    lane: int
    role: Role
    same_as: "RouteLook | None" = None  # an earlier route with the same line, which is drawn for both
    shared_with: tuple[str, ...] = ()  # the labels of the later routes that it is drawn for
    is_folded: bool = False  # one of so many of today's lines that only their sum is shown

    @property
    def is_total(self) -> bool:
        return self.route_id <= ALL_OF_TODAY

    @property
    def map_label(self) -> str:
        return " = ".join([self.label, *self.shared_with])

    @property
    def list_label(self) -> str:
        if self.role == "today":
            return tr("{route} (today)").format(route=self.label)
        if self.same_as is None:
            return self.label
        return tr("{route}, same as {other}").format(route=self.label, other=self.same_as.label)


def route_looks(rows: Sequence[Mapping[str, Any]]) -> list[RouteLook]:
    """Give all the rows of `routes`. Each scheme's first route comes first, so it has the scheme's colour."""
    is_designed = any(_text(row, "method") != "matched" for row in rows)
    schemes = Counter(_text(row, "scheme") for row in rows if _role(row, is_designed) == "main")
    seen = Counter[str]()
    labels: dict[int, str] = {}
    lanes: dict[int, int] = {}
    for row in rows:
        route_id, name, scheme = int(row["route_id"]), _text(row, "name"), _text(row, "scheme")
        lanes[route_id] = len(lanes) % LANES
        if _role(row, is_designed) == "opposite" and row["opposite_of"] in labels:
            labels[route_id] = name or tr("{route}, opposite").format(route=labels[row["opposite_of"]])
            lanes[route_id] = lanes[row["opposite_of"]]  # which lies on the other side of the street
        elif name:
            labels[route_id] = name if is_designed or len(schemes) == 1 else f"{name}, {scheme}"
        else:
            seen[scheme] += 1
            label = scheme or tr("Route")
            labels[route_id] = f"{label} {seen[scheme]}" if schemes[scheme] > 1 else label
    uses = Counter(labels.values())
    labels = {at: label if uses[label] == 1 else f"{label} #{at}" for at, label in labels.items()}
    same_as = {int(row["route_id"]): row["same_as"] for row in rows if pd.notna(row.get("same_as"))}
    looks: dict[int, RouteLook] = {}
    folds = sum(_role(row, is_designed) == "today" for row in rows) > _MOST_TODAY_LINES
    for row, by_place in zip(rows, cycle(COLOURS)):
        at, role = int(row["route_id"]), _role(row, is_designed)
        colour = own if HEX_COLOUR.fullmatch(own := _text(row, "colour")) else by_place
        if folds and role == "today":
            looks[at] = RouteLook(at, labels[at], TODAY_COLOUR, 0, role, is_folded=True)
        elif first := looks.get(same_as.get(at, 0)):
            looks[at] = RouteLook(at, labels[at], colour, lanes[at], role, same_as=first)
        else:
            later = tuple(labels[other] for other in same_as if same_as[other] == at)
            looks[at] = RouteLook(at, labels[at], colour, lanes[at], role, shared_with=later)
    return [looks[int(row["route_id"])] for row in rows]


def looks_of(routes: pd.DataFrame) -> list[RouteLook]:
    return route_looks(records(routes))


def side_by_side(plan: Plan) -> tuple[pd.DataFrame, list[RouteLook]]:
    """The rows to compare, and their looks.

    First the totals of proposals with several lines, then the routes that are not folded, then today's total.
    """
    routes, looks = plan.routes, looks_of(plan.routes)
    parts = [*_proposal_totals(plan, looks)]
    parts += [
        (routes.iloc[[at]], look)
        for at, look in enumerate(looks)
        if not look.is_folded or "today" not in plan.layers
    ]
    today = routes[[look.role == "today" for look in looks]]
    if len(today) > 1 and "today" in plan.layers:
        look = RouteLook(
            ALL_OF_TODAY, tr("All {count} lines").format(count=len(today)), TODAY_COLOUR, 0, "today"
        )
        parts.append((_total(plan.layers["today"].assign(scheme="", method="matched"), today, look), look))
    if not any(look.is_total for _, look in parts):
        return routes, looks
    return pd.concat([row for row, _ in parts], ignore_index=True), [look for _, look in parts]


def proposal_names(layers: Mapping[str, pd.DataFrame]) -> dict[int, str]:
    """By `proposal_id`."""
    looks = {look.route_id: look for look in looks_of(layers["routes"])}
    names = {
        at: tr("Today's lines") if looks[at].role == "today" or count > 1 else looks[at].label
        for at, count in Counter(layers["routes"].get("proposal_id", ())).items()
        if at in looks
    }
    return names | {
        row["proposal_id"]: row["name"] for row in records(layers.get("proposals", pd.DataFrame()))
    }


def _proposal_totals(plan: Plan, looks: Sequence[RouteLook]) -> Iterator[tuple[pd.DataFrame, RouteLook]]:
    proposals, routes = plan.layers.get("proposals", pd.DataFrame()), plan.routes
    colours = {look.route_id: look.colour for look in looks}
    for at, row in enumerate(records(proposals)):
        if row["lines"] > 1 and (own := row["proposal_id"]) in colours:
            label = tr("{scheme}, in all").format(scheme=row["name"])
            look = RouteLook(-own, label, colours[own], 0, "total")
            total = proposals.iloc[[at]].assign(scheme=row["name"], method="")
            yield _total(total, routes[routes["proposal_id"] == own], look), look


def _total(row: pd.DataFrame, lines: gpd.GeoDataFrame, look: RouteLook) -> gpd.GeoDataFrame:
    shape = shapely.multilinestrings(lines.geometry.to_numpy())
    return gpd.GeoDataFrame(row.assign(route_id=look.route_id), geometry=[shape], crs=lines.crs)


def _role(row: Mapping[str, Any], is_designed: bool) -> Role:
    if pd.notna(row.get("opposite_of")):
        return "opposite"
    return "today" if is_designed and _text(row, "method") == "matched" else "main"


def _text(row: Mapping[str, Any], column: str) -> str:
    value = row.get(column)
    return value if isinstance(value, str) else ""
