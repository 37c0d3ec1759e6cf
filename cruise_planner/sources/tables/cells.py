"""Cells as texts, or as numbers with decimal points or commas and with any grouping of thousands."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cruise_planner.arrays import Bools, Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress

Texts = NDArray[np.object_]

# What spreadsheets, databases and scripts write for "no value".
_BLANKS = frozenset(
    {"", "-", "–", "—", "[]", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "<null>", r"\n"}
)
_SIMPLE = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_PLAIN = re.compile(r"[-0-9. ]*")
_THREE_DECIMALS = re.compile(r"\.\d{3}\b")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)([.,])(\d+))?")
_OTHER_MARK = {".": ",", ",": "."}


def map_texts(values: Texts, convert: Callable[[str], str]) -> Texts:
    """Converts each distinct text once."""
    codes, distinct = pd.factorize(values)
    converted: Texts = np.array([convert(text) for text in distinct], dtype=object)[codes]
    return converted


def texts(values: pd.Series) -> Texts:
    cells = values.astype(object).to_numpy(dtype=object, na_value="")
    # A field of whole numbers with a gap in it is read as floats.
    found = np.array([f"{c:.15g}" if isinstance(c, float) else str(c).strip() for c in cells], dtype=object)
    found[found == "[]"] = ""  # Amap's way to write no value
    return found


def column_texts(table: pd.DataFrame, column: str | None) -> Texts:
    """Blanks where there is no such column."""
    return texts(table[column]) if column else np.full(len(table), "", dtype=object)


def is_blank(values: pd.Series) -> Bools:
    texts = values.to_numpy(dtype=object, na_value="")
    return np.fromiter((str(text).strip().lower() in _BLANKS for text in texts), dtype=bool, count=len(texts))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells use beyond doubt."""
    marks = set()
    for text in texts:
        if _AMBIGUOUS.fullmatch(text):
            continue
        if _SIMPLE.fullmatch(text):
            marks |= {mark for mark in ".," if mark in text[:-1]}
        elif (grouped := _GROUPED.fullmatch(text)) and (mark := grouped[3] or _OTHER_MARK.get(grouped[2])):
            marks.add(mark)
    return marks


def parse_numbers(
    table: pd.DataFrame,
    column: str,
    label: str,
    *,
    below_thousand: bool = False,
    minimum: float = -math.inf,
    setting: str | None = None,
    progress: Progress = UNWATCHED,
) -> Floats:
    """A column's numbers, with NaN for blanks. Messages call the table `label` and a row by its index.

    Whether 1,234 is above a thousand is decided by the column's other values, else by the rest of a table
    from `read_table`; failing both, it is refused. `below_thousand` settles it for degrees and the like.
    """

    def refuse(row: int, cause: str) -> InputError:
        message = tr('{file}, line {line}: "{value}" in the column "{column}" {cause}')
        if table.index.name != "line":
            message = tr('{file}, feature {line}: "{value}" in the field "{column}" {cause}')
        value = str(table[column].iloc[row])[:60]
        text = message.format(file=label, line=table.index[row], value=value, column=column, cause=cause)
        return InputError(text, setting=setting)

    if pd.api.types.is_numeric_dtype(table[column]):
        numbers: Floats = table[column].to_numpy(dtype=float, na_value=np.nan, copy=True)
    else:
        cells = table[column].to_numpy(dtype=object, na_value="")
        numbers, doubtful = _parse_cells(cells, below_thousand, progress)
        if doubtful:
            marks = decimal_marks(str(cell).strip() for cell in dict.fromkeys(cells))
            decimal, thousands = table.attrs.get("decimal_mark"), table.attrs.get("thousands_mark")
            if marks:
                decimal = marks.pop() if len(marks) == 1 else None
                thousands = _OTHER_MARK.get(decimal or "")
            for row, mark in doubtful.items():
                if mark == thousands:
                    numbers[row] = round(1000 * numbers[row])
                elif mark != decimal:
                    cause = tr(
                        "may mean {small:g} or {large:.0f}. Write it without a thousands mark, or add a 0."
                    )
                    raise refuse(row, cause.format(small=numbers[row], large=1000 * numbers[row]))
    if np.isinf(numbers).any():
        raise refuse(int(np.isinf(numbers).argmax()), tr("is not a number. Correct it or leave it empty."))
    if (numbers < minimum).any():
        cause = tr("is below {minimum:g}. Correct it or leave it empty.").format(minimum=minimum)
        raise refuse(int((numbers < minimum).argmax()), cause)
    return numbers


def _parse_cells(cells: Texts, below_thousand: bool, progress: Progress) -> tuple[Floats, dict[int, str]]:
    """The numbers, infinite where a cell is none, and the mark in each cell that can be read two ways."""
    numbers, doubtful = np.empty(len(cells)), {}
    for batch in batches(len(cells), progress):
        with suppress(TypeError, ValueError):  # nearly always they are plain, and are read all at once
            joined = " ".join(cells[batch])
            if _PLAIN.fullmatch(joined) and (below_thousand or not _THREE_DECIMALS.search(joined)):
                numbers[batch] = cells[batch]
                continue
        for row, cell in enumerate(cells[batch], batch.start):
            text = str(cell)
            if not _SIMPLE.fullmatch(text):
                text = unicodedata.normalize("NFKC", text).replace("−", "-").strip("'=\"° \t")
                if not _SIMPLE.fullmatch(text):
                    numbers[row] = _parse_grouped(text)
                    continue
            numbers[row] = float(text.replace(",", "."))
            if not below_thousand and isinstance(cell, str) and (ambiguous := _AMBIGUOUS.fullmatch(text)):
                doubtful[row] = ambiguous[1]
    return numbers, doubtful


def _parse_grouped(text: str) -> float:
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or 0}")
    return math.nan if text.lower() in _BLANKS else math.inf


def note_count(notes: list[str], message: str, count: int | np.integer) -> None:
    """Adds a note such as "Rows skipped: {count}.", unless there are none."""
    if count:
        notes.append(message.format(count=count))


def batches(count: int, progress: Progress, size: int = 10_000) -> Iterator[slice]:
    """Slices short enough to cancel between. There is always one."""
    for start in range(0, max(count, 1), size):
        progress.check()
        yield slice(start, min(start + size, count))
