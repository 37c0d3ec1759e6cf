"""One record and one line in the list are all that a new export takes."""

from dataclasses import dataclass

import processing
import pytest

from cruise_planner.cli import main
from cruise_planner.language import Text
from cruise_planner.outputs.exporter import Exporter
from cruise_planner.outputs.exports import EXPORTERS
from cruise_planner.settings import Settings, setting


@dataclass(frozen=True)
class Heading(Settings):
    heading: str = setting("", Text("Heading"))


def write_names(export):
    export.path.write_text(" ".join([export.given(Heading).heading, *export.plan.routes["scheme"]]))


@pytest.fixture(autouse=True)
def names_export():
    """Listed before the plugin loads."""
    EXPORTERS.append(
        Exporter(
            key="names",
            title=Text("Scheme names"),
            suffixes=(".txt",),
            tools=("plan",),
            write=write_names,
            settings=(Heading,),
        )
    )
    yield
    EXPORTERS.pop()


def test_a_listed_export_is_in_the_menu_in_processing_and_on_the_command_line(user, run, tmp_path, qgis_app):
    plan = str(run.path)
    user.pick(user.panel.runs.export.menu(), "Scheme names")
    user.dialog.rows[Heading]["heading"].setText("Ours:")
    user.confirm()
    user.name_file(tmp_path / "panel")
    processing.run(
        "cruiseplanner:export", {"PLAN": plan, "HEADING": "Ours:", "NAMES": str(tmp_path / "processing.txt")}
    )
    assert main(["export", plan, "--heading", "Ours:", "--names", str(tmp_path / "command.txt")]) == 0
    assert [(tmp_path / f"{name}.txt").read_text() for name in ("panel", "processing", "command")] == [
        "Ours: demand"
    ] * 3

    algorithm = qgis_app.processingRegistry().algorithmById
    assert algorithm("cruiseplanner:plan").parameterDefinition("NAMES") is not None
    assert algorithm("cruiseplanner:score").parameterDefinition("NAMES") is None
