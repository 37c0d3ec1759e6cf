"""The commands: one for each tool, and `demo`, `train-refuel`, `download` and `scheme`."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from cruise_planner.cli import arguments, download, terminal
from cruise_planner.design.schemes.scheme_file import PRESET_FOLDER, PRESETS
from cruise_planner.errors import InputError
from cruise_planner.operations.refuel.settings import TrainingSettings
from cruise_planner.outputs.atomic_write import check_target, drafted, publish
from cruise_planner.settings import Setting
from cruise_planner.sources.options import SAMPLE_BUDGET_KM, SAMPLE_DEPOT, SAMPLE_TOWN
from cruise_planner.tools.form import Given, filled, form_of
from cruise_planner.tools.plan.tool import TOOL as PLAN
from cruise_planner.tools.tool import Tool
from cruise_planner.tools.toolbox import TOOLS, tool_form
from cruise_planner.version import __version__


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation in a script would break when a later option starts the same way.
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # -71.1,42.37 is a value, not an option
        # With no default, so that it counts before or after the command.
        self.add_argument(
            "--verbose", action="store_true", default=SUPPRESS, help="Log each stage of the work"
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="cruise-planner", description="Design bus routes that a real bus can legally drive."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for tool in TOOLS:
        description = " ".join(map(str, tool.help))
        _add_form(commands, tool.name, str(tool.title), description, tool_form(tool), partial(_run, tool))
    for add in (_add_demo, _add_training, download.add_to, _add_scheme):
        add(commands)
    return parser


def _add_form(
    commands: Any,
    name: str,
    title: str,
    description: str,
    form: Sequence[Setting],
    run: Callable[[Given], None],
) -> None:
    parser = commands.add_parser(name, help=title, description=description, usage=arguments.usage(form))
    arguments.add_settings(parser, form)
    parser.set_defaults(run=lambda options: run(arguments.given_values(options, form)))


def _run(tool: Tool, given: Given) -> None:
    from cruise_planner.tools.runner import run_form

    with terminal.progress_bar() as progress:
        outcome = run_form(tool, given, progress)
    terminal.print_outcome(outcome)


def _add_demo(commands: Any) -> None:
    town = {"roads": [arguments.pending_source(SAMPLE_TOWN)], "depot": SAMPLE_DEPOT}

    def run(given: Given) -> None:
        has_budget = given.keys() & {"max_km", "max_minutes", "buses"}
        _run(PLAN, {**given, **town, **({} if has_budget else {"max_km": SAMPLE_BUDGET_KM})})

    form = [setting for setting in tool_form(PLAN) if (setting.source or setting).key not in town]
    description = f"Plan on a made-up town, with a budget of {SAMPLE_BUDGET_KM:g} km unless you give one."
    _add_form(commands, "demo", "Plan on the built-in sample town", description, form, run)


def _add_training(commands: Any) -> None:
    def run(options: Namespace) -> None:
        from cruise_planner.tools.refuel.steps import train_refuelling

        settings = filled(TrainingSettings, vars(options))
        with terminal.progress_bar() as progress:
            train_refuelling(settings, options.output, overwrite=options.overwrite, progress=progress)
        terminal.print_lines([f"Wrote {options.output}. Give it to `refuel --method learned` as --weights."])

    parser = commands.add_parser(
        "train-refuel",
        help="Train the refuelling learner (needs PyTorch and Gymnasium)",
        description="Train the refuelling learner on generated trips, and save its weights.",
    )
    arguments.add_output(parser, "WEIGHTS.npz")
    arguments.add_settings(parser, form_of(TrainingSettings))
    parser.set_defaults(run=run)


def _add_scheme(commands: Any) -> None:
    parser = commands.add_parser(
        "scheme",
        help="Copy a preset scheme for editing",
        description="Copy a preset with its comments. The copy's file name becomes the scheme's name.",
    )
    parser.add_argument("name", type=str.lower, choices=PRESETS, metavar="NAME", help=", ".join(PRESETS))
    arguments.add_output(parser, "SCHEME.toml")
    parser.set_defaults(run=_copy_scheme)


def _copy_scheme(options: Namespace) -> None:
    check_target(options.output, overwrite=options.overwrite)
    with drafted(options.output) as draft:
        draft.write_bytes((PRESET_FOLDER / f"{options.name}.toml").read_bytes())
        publish(draft, options.output)
    terminal.print_lines([f"Wrote {options.output}. Edit it, then give it to `plan` as --scheme."])
