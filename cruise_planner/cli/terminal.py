"""Progress on a terminal's standard error, and results on standard output."""

import logging
import os
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cruise_planner.outputs.lettering import letters_of
from cruise_planner.progress import Progress

if TYPE_CHECKING:
    from cruise_planner.tools.runner import Outcome

_BAR_CELLS = 24


class _Bar:
    def __init__(self) -> None:
        self.line = ""

    def show(self, fraction: float, stage: str) -> None:
        filled = "#" * round(fraction * _BAR_CELLS)
        self.draw(f"[{filled:.<{_BAR_CELLS}}] {fraction:4.0%} {stage}")

    def is_cancelled(self) -> bool:
        return False  # Ctrl-C raises by itself

    def draw(self, line: str) -> None:
        line = _printable(line)[: shutil.get_terminal_size().columns - 1]
        if line != self.line:
            print(
                f"\r{line}{' ' * (letters_of(self.line) - letters_of(line))}\r",
                end="",
                file=sys.stderr,
                flush=True,
            )
            self.line = line


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Silent when standard error goes to a file or a pipe, or shows the log."""
    bar = _Bar()
    try:
        is_logged = logging.getLogger(__name__).isEnabledFor(logging.INFO)
        yield Progress(bar if sys.stderr.isatty() and not is_logged else None)
    finally:
        bar.draw("")


def print_outcome(outcome: "Outcome") -> None:
    from cruise_planner.outputs.summary import summary_tables, verdict

    plan = outcome.plan if outcome.is_new else None
    blocks = [
        *(map(table_lines, summary_tables(plan)) if plan else ()),
        list(filter(None, [verdict(plan)])) if plan else [],
        [f"- {note}" for note in outcome.notes],
        [*(plan.credits if plan else ()), *(f"Wrote {path}" for path in outcome.files.values())],
    ]
    print_lines([line for block in blocks if block for line in ("", *block)][1:])


def print_lines(lines: Iterable[str]) -> None:
    text, encoding = "\n".join(map(_printable, lines)), sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # `| head` has seen enough; Python would complain again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def table_lines(rows: list[list[str]]) -> list[str]:
    """Names to the left and figures to the right, with a rule under the first row."""
    widths = [max(map(letters_of, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *figures in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        cells = (
            " " * (width - letters_of(cell)) + cell for cell, width in zip(figures, widths[1:], strict=True)
        )
        lines.append("  ".join([name + " " * (widths[0] - letters_of(name)), *cells]).rstrip())
    return lines


def _printable(text: str) -> str:
    """Names from the data must not reach the terminal as commands."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
