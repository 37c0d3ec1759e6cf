"""A source whose rows each carry a number: of residents, jobs or trips."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from cruise_planner.arrays import Bools, Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.options import CountSource, Source
from cruise_planner.sources.tables.cells import note_count, parse_numbers, texts
from cruise_planner.sources.tables.columns import choose_column, plain

ROW_NUMBERS = ("id", "fid", "objectid", "ogcfid")
_NUMBER = re.compile(r"[+-]?\d[\d\s.,'’]*")


def read_counts(
    table: pd.DataFrame, source: CountSource, aliases: Iterable[str], rows: Bools, notes: list[str]
) -> Floats | None:
    """0 for a blank, and outside `rows`. None if there is no such field, and no other could be it."""
    column = choose_column(table, source, "count_field", (*aliases, "count", "total", "value", "weight"))
    if column is None:
        others = [
            name for name in table if plain(name) not in ROW_NUMBERS and _has_numbers(table[name][rows])
        ]
        if others and source.count_field is None:
            message = tr(
                "{file}: choose the field that holds the count from: {fields}; or say that none does."
            )
            raise InputError(message.format(file=source.label, fields=", ".join(others)))
        return None
    counts = np.zeros(len(table))
    counts[rows] = parse_numbers(table[rows], column, source.label, minimum=0)
    note = tr('{count:,.0f} in all were read from "{field}".')
    notes.append(note.format(count=np.nansum(counts), field=column))
    note_count(notes, tr("Blanks counted as 0: {count}."), np.isnan(counts).sum())
    return np.nan_to_num(counts)


def named_notes(source: Source, notes: Iterable[str]) -> tuple[str, ...]:
    name = source.title or Path(source.label).name
    return tuple(tr("{file}: {note}").format(file=name, note=note) for note in dict.fromkeys(notes))


def _has_numbers(cells: pd.Series) -> bool:
    return any(map(_NUMBER.fullmatch, texts(cells.iloc[:1000])))
