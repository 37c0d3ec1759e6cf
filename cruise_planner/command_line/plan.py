"""`cruise-planner plan`."""

from argparse import Namespace
from typing import Any

import geopandas as gpd

from cruise_planner import planner
from cruise_planner.command_line import arguments, terminal
from cruise_planner.flat_settings import parse_location, plan_request, plan_settings
from cruise_planner.outputs.geopackage import check_output, write_plan
from cruise_planner.outputs.run_table import input_files
from cruise_planner.request.plan_request import PlanRequest
from cruise_planner.request.record import to_record


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "plan",
        help="Plan one loop per scheme from a depot",
        description="Plan one loop per scheme from a depot, and compare them.",
        usage="%(prog)s ROADS --depot LON,LAT --max-km KM -o PLAN.gpkg [options]",
    )
    arguments.add_roads(parser)
    parser.add_argument("--depot", required=True, metavar="LON,LAT", help="Where the loops start and end")
    parser.add_argument(
        "--pois",
        action="append",
        default=[],
        metavar="FILE",
        help="A layer or table of POIs; repeat for more (default for an OSM file: the destinations in it)",
    )
    arguments.add_plan_choices(parser)
    arguments.add_output(parser, "PLAN.gpkg")
    arguments.add_settings(parser, plan_settings())
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    request = plan_request(
        vars(options),
        arguments.network_from(options),
        depot=parse_location(options.depot),
        places=[arguments.source_fields(text) for text in options.pois],
        schemes=options.scheme,
    )
    plan_and_write(request, options)


def plan_and_write(request: PlanRequest, options: Namespace, water: gpd.GeoDataFrame | None = None) -> None:
    check_output(options.output, overwrite=options.overwrite, request=request)
    if options.map:
        from cruise_planner.outputs import map_image  # matplotlib is slow to load

        map_image.check_map(options.map, overwrite=options.overwrite, inputs=input_files(to_record(request)))
    cache = planner.Cache()
    with terminal.progress_bar() as progress:
        plan = planner.plan(request, watcher=progress.watcher, cache=cache)
        write_plan(plan, options.output, overwrite=options.overwrite, progress=progress.part(1, 1, "Saving"))
        if options.map:
            roads = planner.load(request, cache=cache).roads_layer()
            streets = roads[roads["open"]]
            map_image.write_map(plan, options.map, overwrite=options.overwrite, streets=streets, water=water)
    terminal.print_plan(plan, filter(None, [options.output, options.map]))
