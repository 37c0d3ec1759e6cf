"""Lists what in the roads a planner should look at."""

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.network.problems import find_problems
from cruise_planner.network.request import NetworkRequest
from cruise_planner.outputs.geopackage.record import to_record
from cruise_planner.outputs.plan import Plan
from cruise_planner.progress import Progress
from cruise_planner.sources.osm import is_osm_file
from cruise_planner.sources.roads import survey_roads
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.study_area import StudyArea, network_for, road_fields


def check_roads(request: NetworkRequest, cache: Cache, progress: Progress) -> Plan:
    if request.roads.path is not None and is_osm_file(request.roads.path):  # a survey would read it the same
        area = StudyArea(NetworkRequest(**road_fields(request)), cache, progress)
        road_map, network = area.road_map, area.network
    else:
        road_map = survey_roads(request.roads, progress.part(0, 0.7, tr("Reading the roads")))
        network = network_for(request, road_map, progress.part(0.7, 0.9))
    problems = [*road_map.problems, *find_problems(network)]
    table = pd.DataFrame(
        [(str(p.kind), p.detail) for p in problems], columns=["kind", "detail"], dtype=object
    )
    layers = {"problems": road_map.frame.layer(table, [problem.point for problem in problems])}
    credited = tuple(filter(None, [road_map.credit]))
    return Plan(layers, to_record(request), (*road_map.notes, *network.notes), credited, command="check")
