"""Routes beside today's lines, and the illegal moves of those lines."""

from collections.abc import Mapping, Sequence

import geopandas as gpd
import numpy as np
import pandas as pd

from cruise_planner.results.geography import geo_layer
from cruise_planner.results.route_layers import ScoredRoute
from cruise_planner.routing.matching import Match
from cruise_planner.sources.frame import Frame


def compare_with_today(
    routes: Sequence[ScoredRoute], today: Sequence[ScoredRoute], route_places: pd.DataFrame
) -> pd.DataFrame:
    """Each route against all of today's lines together, indexed by route_id. All share one `Surroundings`."""
    if "within_walk" in route_places:
        route_places = route_places[route_places["within_walk"].astype(bool)]

    def served_by(some: Sequence[ScoredRoute]) -> set[int]:
        return set(route_places["place_id"][route_places["route_id"].isin([one.route_id for one in some])])

    before = served_by(today)
    after = [served_by([route]) for route in routes]
    columns = {
        "overlap_share": np.array([_overlap_share(route, today) for route in routes]).round(4),
        "newly_served": pd.array([len(places - before) for places in after], dtype="Int64"),
        "no_longer_served": pd.array([len(before - places) for places in after], dtype="Int64"),
    }
    return pd.DataFrame(columns, index=pd.Index([route.route_id for route in routes], name="route_id"))


def _overlap_share(scored: ScoredRoute, today: Sequence[ScoredRoute]) -> float:
    """In either direction. The other half of a dual carriageway is the same street to a rider."""
    route, twins = scored.route, scored.rewards.surroundings.twins
    length_m = route.layout.length_m
    is_driven = np.zeros(len(length_m), dtype=bool)
    for line in today:
        is_driven[line.route.roads // 2] = True
    shared_m = length_m * is_driven
    for own, other in ((twins.first, twins.second), (twins.second, twins.first)):
        shared_m += np.bincount(own, twins.overlap_m * is_driven[other], len(length_m))
    return float(np.minimum(shared_m, length_m)[route.roads // 2].sum() / route.length_m)


def line_columns(matches: Mapping[int, Match]) -> pd.DataFrame:
    """Further columns for the `routes` layer, indexed by route_id."""
    columns = {
        "name": np.array([match.line.name for match in matches.values()], dtype=object),
        "illegal_moves": pd.array([len(match.illegal_moves) for match in matches.values()], dtype="Int64"),
        "deviation_m": [round(match.deviation_m, 1) for match in matches.values()],
    }
    return pd.DataFrame(columns, index=pd.Index(list(matches), name="route_id"))


def illegal_moves_layer(matches: Mapping[int, Match], frame: Frame) -> gpd.GeoDataFrame:
    """`matches` are by route_id."""
    found = [(route_id, move) for route_id, match in matches.items() for move in match.illegal_moves]
    types = {
        "route_id": int,
        "kind": object,
        "street": object,
        "along_m": float,
        "length_m": float,
        "detail": object,
    }
    rows = [
        (i, m.kind.value, m.street, round(m.along_m, 1), round(m.length_m, 1), m.kind.detail)
        for i, m in found
    ]
    table = pd.DataFrame(rows, columns=list(types)).astype(types)
    return geo_layer(table, [move.point for _, move in found], frame)
