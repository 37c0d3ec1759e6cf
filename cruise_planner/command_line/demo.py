"""`cruise-planner demo`."""

from argparse import Namespace
from typing import Any

from cruise_planner.command_line import arguments
from cruise_planner.command_line.plan import plan_and_write
from cruise_planner.flat_settings import network_request, plan_request, plan_settings
from cruise_planner.request.plan_request import PlanRequest
from cruise_planner.sources.options import SAMPLE_TOWN
from cruise_planner.sources.sample_town import SAMPLE_BUDGET_KM, SAMPLE_DEPOT, sample_scenery


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "demo",
        help="Plan on the built-in sample town",
        description=f"Plan on a made-up town, with a budget of {SAMPLE_BUDGET_KM:g} km unless you give one.",
    )
    arguments.add_plan_choices(parser)
    arguments.add_output(parser, "PLAN.gpkg")
    arguments.add_settings(parser, [setting for setting in plan_settings() if setting.owner is PlanRequest])
    parser.set_defaults(run=run, max_km=SAMPLE_BUDGET_KM)


def run(options: Namespace) -> None:
    network = network_request({}, {"data": SAMPLE_TOWN})
    request = plan_request(vars(options), network, depot=SAMPLE_DEPOT, places=(), schemes=options.scheme)
    plan_and_write(request, options, water=sample_scenery())
