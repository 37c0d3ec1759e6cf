"""Describes a route that is given node by node, on a small OSM map."""

from itertools import pairwise

import numpy as np

from cruise_planner.design.request import DemandRequest
from cruise_planner.design.schemes.scheme import Scheme
from cruise_planner.network.route import Route
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import RoadSource
from cruise_planner.tools.area_plan import plan_of
from cruise_planner.tools.scored_routes import Evaluator, ScoredRoute, rewards_for, scored_layers
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.study_area import StudyArea
from tests.sources.osm.builder import Osm


def served_plan(osm, folder, *drives, side="right", scheme="plain", change_map=None, **service):
    """Each drive names the nodes at which roads meet, as in "a b c a". No turn is checked.

    `scheme` is one name for all drives, or a list with one for each.
    """
    schemes = [scheme] * len(drives) if isinstance(scheme, str) else scheme
    road_map = osm.read(folder)
    road_map = change_map(road_map) if change_map else road_map
    request = DemandRequest(
        roads=RoadSource(folder / "town.osm"),
        drive_on=side,
        schemes=[Scheme(name) for name in dict.fromkeys(schemes)],
        service=ServiceSettings(**service),
    )
    area, names = StudyArea(request), osm.road_names(road_map)
    area.cache.get(RoadMap, (request.roads,), lambda: road_map)
    arrays = area.network.arrays
    found = rewards_for(request, area, arrays, np.arange(len(arrays.lines)), UNWATCHED)
    rewards = {one.scheme.name: one for one in found}
    routes = []
    for drive, name in zip(drives, schemes, strict=True):
        nodes = drive.split()
        roads = np.array([names.index(a + b) for a, b in pairwise(nodes)])
        none = np.zeros(len(roads), dtype=int)
        route = Route(arrays, roads, none, none * 0.0, np.arange(len(roads)), nodes[0] == nodes[-1])
        routes.append(ScoredRoute("best", route, rewards[name], np.inf))
    return plan_of(
        "plan", area, *scored_layers(Evaluator(area).evaluate(routes, UNWATCHED), routes, UNWATCHED)
    )


def street(length_m=1200, tags="highway=residential name=Long"):
    """From a in the west to b in the east."""
    osm = Osm(a=(0, 0), b=(length_m, 0))
    osm.way("a b", tags)
    return osm


def ring(name="South", east="highway=residential name=East"):
    """A square of 800 m, driven as "a b c d a". Its start is a junction."""
    osm = Osm(a=(0, 0), b=(800, 0), c=(800, 800), d=(0, 800), w=(-200, 0))
    osm.way("a b", {"highway": "secondary", "name": name})
    osm.way("b c", east)
    osm.way("c d", "highway=residential name=长安街")
    osm.way("d a", "highway=residential name=West")
    osm.way("w a", "highway=residential name=Spur")
    osm.node("shop", 300, 30, "shop=bakery")
    osm.node("school", 400, 780, "amenity=school")
    return osm
