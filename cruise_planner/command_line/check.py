"""`cruise-planner check`."""

from argparse import Namespace
from typing import Any

from cruise_planner import planner
from cruise_planner.command_line import arguments, terminal
from cruise_planner.flat_settings import network_settings
from cruise_planner.outputs.geopackage import check_output, write_plan


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "check",
        help="Find faults in the road data",
        description="Write a layer of the spots where the road data may mislead a plan.",
        usage="%(prog)s ROADS -o PROBLEMS.gpkg [options]",
    )
    arguments.add_roads(parser)
    arguments.add_output(parser, "PROBLEMS.gpkg")
    arguments.add_settings(parser, network_settings())
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    request = arguments.network_from(options)
    check_output(options.output, overwrite=options.overwrite, request=request)
    with terminal.progress_bar() as progress:
        problems = planner.check(request, watcher=progress.watcher)
        write_plan(problems, options.output, overwrite=options.overwrite)
    terminal.print_plan(problems, [options.output])
