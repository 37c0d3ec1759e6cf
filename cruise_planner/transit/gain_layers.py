"""The layers that tell who gains from a plan's lines, and who is poorly served today."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Geometries
from cruise_planner.progress import Progress
from cruise_planner.transit.evaluation import Evaluation
from cruise_planner.transit.key_trips import key_trips
from cruise_planner.transit.line import Role
from cruise_planner.transit.ridership import share_in_service
from cruise_planner.transit.study_area import StudyArea

LEAST_GAIN_MIN = 0.1  # per trip: a zone that gains less is left out
_SIMPLIFIED_M, _MARGIN_M = 5.0, 100.0


def gain_layers(evaluation: Evaluation, progress: Progress) -> dict[str, pd.DataFrame]:
    area, zones = evaluation.area, _zone_table(evaluation.area)
    is_home = area.demand.residents > 0
    layers = {
        "zones": area.frame.layer(zones[is_home], _squares(area)[is_home]),
        "gains": _gains_layer(evaluation, zones[is_home]),
        "key_trips": key_trips(evaluation, progress),
        "existing_lines": _existing_layer(area),
    }
    return {name: layer for name, layer in layers.items() if len(layer)}


def proposals_table(evaluation: Evaluation) -> pd.DataFrame:
    totals = [
        {"proposal_id": one.id, "name": one.lines[0].proposal, **evaluation.together(list(one.by_row))}
        for one in evaluation.proposals
        if one.lines[0].proposal and one.lines[0].role != Role.TODAY
    ]
    return pd.DataFrame(totals).drop(columns=["illegal_moves", "timetabled"], errors="ignore")


def _squares(area: StudyArea) -> Geometries:
    corner_xy = area.demand.corner_xy
    return np.asarray(shapely.box(*corner_xy.T, *(corner_xy + area.demand.zone_m).T))


def _zone_table(area: StudyArea) -> pd.DataFrame:
    demand, homes = area.demand, area.homes
    zone, count = demand.zones_of(homes.xy), len(demand.xy)
    zone, counts, buses = zone[zone >= 0], homes.counts[zone >= 0], area.buses_at_homes[zone >= 0]
    living = np.bincount(zone, counts, count)
    living = np.where(living > 0, living, np.nan)
    columns = {
        "zone_id": np.arange(count) + 1,
        "residents": living.round(1) if homes.has_head_count else np.nan,
        "homes_share": (living / (homes.counts.sum() or 1)).round(6),
        "trips": (demand.trips.sum(axis=0, dtype=float) + demand.trips.sum(axis=1, dtype=float)).round(2),
        "buses_per_hour_today": (np.bincount(zone, counts * buses, count) / living).round(2),
    }
    return pd.DataFrame(columns)


def _gains_layer(evaluation: Evaluation, zones: pd.DataFrame) -> gpd.GeoDataFrame:
    area, tables = evaluation.area, []
    trips = zones["trips"].where(zones["trips"] > 0) * share_in_service(area.service)
    for proposal in evaluation.proposals:
        saved_min = np.nan if proposal.saved_min is None else proposal.saved_min[zones.index]
        table = zones[["zone_id", "residents", "buses_per_hour_today"]].assign(
            minutes_saved=np.round(saved_min, 1), saved_per_trip_min=(saved_min / trips).round(2)
        )
        table.insert(0, "proposal_id", proposal.id)
        tables.append(table[table["saved_per_trip_min"] >= LEAST_GAIN_MIN])
    table = pd.concat(tables)
    return area.frame.layer(table, _squares(area)[table.index])


def _existing_layer(area: StudyArea) -> gpd.GeoDataFrame:
    """As far as the roads go."""
    lines = area.today.existing or []
    bounds = area.road_map.roads.total_bounds + _MARGIN_M * np.array([-1, -1, 1, 1])
    whole = np.array([shapely.MultiLineString(list(line.known_parts)) for line in lines], dtype=object)
    shapes = shapely.simplify(shapely.clip_by_rect(whole, *bounds), _SIMPLIFIED_M)
    is_shown = shapely.length(shapes) > 0
    names = np.array([line.name for line in lines], dtype=object)
    return area.frame.layer({"name": names[is_shown]}, shapes[is_shown])
