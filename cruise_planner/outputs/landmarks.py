"""The places by which a reader finds the way on a map."""

import geopandas as gpd
import pandas as pd
import shapely

from cruise_planner.outputs.exported_routes import plain_text
from cruise_planner.outputs.plan import Plan
from cruise_planner.transit.key_trips import place_name

# The best known first. A place of another category goes by its kind of key place.
_KINDS = (
    *("hospitals", "stations", "airport", "townhall", "university", "stadium", "bus_station"),
    *("zoo", "college", "marketplace", "museum"),
)
_MOST = 8
_APART = 0.02  # of the extent of the routes: a ward of a hospital is no second landmark


def landmarks(plan: Plan, reached: set[int]) -> gpd.GeoDataFrame:
    """Rows of `places`. Those that the planner pinned lead, and `reached` schools or heavy places fill up."""
    places = plan.layers.get("places", pd.DataFrame())
    if not {"place_id", "name", "category", "key_place", "weight"} <= set(places):
        return gpd.GeoDataFrame({"place_id": [], "name": []}, geometry=[], crs=plan.routes.crs)
    ranks = {kind: rank for rank, kind in enumerate(_KINDS)}
    is_reached, weight = places["place_id"].isin(reached), places["weight"].astype(float)
    is_filler = is_reached & ((places["key_place"] == "schools") | (weight > weight.mean()))
    rank = places["category"].map(ranks).astype(float).fillna(places["key_place"].map(ranks).astype(float))
    pinned = [name for layer in ("vias", "terminal") for name in plan.layers.get(layer, {}).get("name", ())]
    rank = rank.mask(rank.isna() & is_filler, len(ranks)).mask(places["name"].isin(pinned), -1)
    ranked = places.assign(rank=rank, far=~is_reached, lighter=-weight)[rank.notna()]
    ranked = ranked.sort_values(["rank", "far", "lighter"], kind="stable")
    ranked["name"] = list(map(place_name, map(plain_text, ranked["name"]), ranked["category"]))
    ranked, kept = ranked[ranked["name"] != ""].drop_duplicates("name"), list[int]()
    points, (low, high) = ranked.geometry.to_numpy(), plan.routes.total_bounds.reshape(2, 2)
    for at, point in enumerate(points):
        if len(kept) < _MOST and not shapely.dwithin(points[kept], point, _APART * (high - low).max()).any():
            kept.append(at)
    return ranked.iloc[kept]
