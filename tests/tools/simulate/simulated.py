"""Plans on small towns, made without a search, and simulations of them."""

import geopandas as gpd
import shapely

import cruise_planner as cp
from tests.town import at

KMH = 20
SERVICE = {"start_hour": 7, "end_hour": 10, "headway_min": 10, "running_kmh": (KMH,) * 4, "cost_per_hour": 60}


def lines(*ways):
    return gpd.GeoDataFrame(geometry=[shapely.LineString([at(*xy) for xy in way]) for way in ways], crs=4326)


class Scored:
    def __init__(self, town, way, banned=(), **service):
        self.roads, self.cache = town.source(), cp.Cache()
        self.given = {"banned_turns": cp.Source(lines(*banned))} if banned else {}
        settings = cp.ServiceSettings(**SERVICE | service)
        request = cp.ScoreRequest(
            roads=self.roads, lines=cp.Source(lines(way)), service=settings, **self.given
        )
        self.plan = cp.score(request, cache=self.cache)

    def simulate(self, **settings):
        quick = {"days": 1, "days_only": True}
        request = cp.SimulateRequest(
            roads=self.roads, plan=cp.Source(self.plan), **self.given | quick | settings
        )
        return cp.simulate(request, cache=self.cache)


def of_mode(result, layer, mode):
    return result.layers[layer][result.layers[layer]["mode"] == mode]
