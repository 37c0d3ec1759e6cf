"""Travel times as a CSV file, with a row for each pair of points."""

import csv
import io
import re
from pathlib import Path

import numpy as np

from cruise_planner.outputs.exporter import Export
from cruise_planner.outputs.exports import TIMES
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.spreadsheet import no_formula
from cruise_planner.progress import UNWATCHED, Progress

_ROWS_PER_BATCH = 200_000


def write_times(
    plan: Plan, path: str | Path, *, overwrite: bool = False, progress: Progress = UNWATCHED
) -> None:
    """Each id and each time is put into words once, since there may be millions of rows."""
    table = plan.layers["times"]
    ids = np.array([_cell(name) + "," for name in table["from_id"].cat.categories], dtype=object)
    origin, destination = (table[end].cat.codes.to_numpy() for end in ("from_id", "to_id"))
    tenths = np.rint(table["minutes"].to_numpy() * 10).astype(np.int16)
    minutes = np.array([f"{tenth / 10}\n" for tenth in range(tenths.max(initial=0) + 1)], dtype=object)
    # Excel needs a byte order mark to know UTF-8, but many scripts trip over one.
    encoding = "utf-8" if "".join(ids).isascii() else "utf-8-sig"
    with (
        TIMES.draft(plan, path, overwrite=overwrite) as draft,
        draft.open("w", encoding=encoding, newline="") as file,
    ):
        file.write("from_id,to_id,minutes\n")
        for first, _ in progress.each(range(0, len(table), _ROWS_PER_BATCH)):
            rows = slice(first, first + _ROWS_PER_BATCH)
            file.write("".join(ids[origin[rows]] + ids[destination[rows]] + minutes[tenths[rows]]))


def _cell(name: str) -> str:
    """A negative number is no formula, and must still match the points' own id."""
    text = io.StringIO()
    csv.writer(text).writerow([name if re.fullmatch(r"[+-][\d.]+", name) else no_formula(name)])
    return text.getvalue().removesuffix("\r\n")


def write_export(export: Export) -> list[str]:
    write_times(export.plan, export.path, progress=export.progress)
    return [*export.plan.notes, *export.plan.credits]
