"""Finds a table's header and collects the rows below it."""

import csv
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.tables.cells import decimal_marks
from cruise_planner.sources.tables.columns import Layout, match_layout, plain
from cruise_planner.sources.tables.files import is_text_named_xls, missing, read_lines, read_sheets

Row = tuple[int, list[str]]  # its line in the file, and its cells
_Test = Callable[[list[str]], bool]

_SPREADSHEETS = (".xlsx", ".xlsm", ".ods", ".xls")
_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".psv")
_SEPARATORS = "\t;,|，"  # a lone column goes to the first, which leaves its commas alone
_HEADER_WITHIN_LINES = 50
_END = "\0"  # put after the last line: only a quote that is still open can swallow it

csv.field_size_limit(max(csv.field_size_limit(), 2**28))  # a WKT outline can be longer than the default


class _Header(NamedTuple):
    rank: tuple[int, int, int]  # lowest is best
    line: int
    cells: list[str]


def is_table_file(path: Path) -> bool:
    return path.suffix.lower() in _SPREADSHEETS + _TEXTS


def read_table(
    path: Path,
    *,
    expected: Sequence[Layout],
    or_header: _Test = lambda _: False,
    encoding: str | None = None,
    sheet: str | None = None,
    limit: int = limits.MAX_PLACES,
    progress: Progress = UNWATCHED,
) -> pd.DataFrame:
    """Every cell as trimmed text, indexed by its line in the file, without the empty rows.

    The header is the row that holds one of the `expected` layouts; `match_layout` says which. Failing that,
    it is the first row whose cells pass `or_header`. Columns keep their own names. `attrs["notes"]` says what
    was assumed, and `parse_numbers` reads the other attrs.
    """
    notes: list[str] = []
    try:
        if path.suffix.lower() in _SPREADSHEETS and not is_text_named_xls(path):
            separator = ""
            header, rows = _choose_sheet(path, read_sheets(path, sheet), expected, or_header)
            count = len(rows)
            body: Iterable[Row] = (row for row in rows if row[0] > header.line)
        else:
            lines = read_lines(path, encoding, notes)
            header, separator = _choose_separator(path, lines, expected, or_header)
            count = len(lines)
            body = _text_rows(path, lines, separator, header)
    except FileNotFoundError as error:
        raise missing(path) from error
    except OSError as error:
        message = tr("{file} cannot be read ({cause}). Close other programs that use it, or copy it.")
        raise InputError(message.format(file=path, cause=error.strerror)) from error
    table = _collect(path, header, body, _column_names(path, header, expected), count, limit, progress)
    table.attrs = {"notes": tuple(notes), **_marks(table, separator)}
    return table


def _find_header(rows: Iterable[Row], expected: Sequence[Layout], or_header: _Test) -> _Header | None:
    headers = []
    for line, row in islice(rows, _HEADER_WITHIN_LINES):
        cells = [cell.strip() for cell in row]
        if match := match_layout((cell[:100] for cell in cells), expected):
            headers.append(_Header((match[0], -sum(map(bool, cells)), line), line, cells))
        elif not headers and or_header(cells):
            headers.append(_Header((len(expected), 0, line), line, cells))
    return min(headers, default=None)


def _choose_separator(
    path: Path, lines: list[str], expected: Sequence[Layout], or_header: _Test
) -> tuple[_Header, str]:
    top = lines[:_HEADER_WITHIN_LINES]
    for separators in (_SEPARATORS, " "):  # spaces last, or the words of a title could pass for a header
        found = []
        for separator in separators:
            # Line by line, so that a stray quote in a title cannot hide the header.
            rows: Iterable[list[str]] = (next(_split([line], separator), []) for line in top)
            if header := _find_header(enumerate(rows, start=1), expected, or_header):
                found.append((header, separator))
        if found:
            return min(found, key=lambda choice: choice[0].rank)
    raise _no_header(path, expected, next((line for line in top if line.strip()), ""))


def _choose_sheet(
    path: Path, sheets: dict[str, list[Row]], expected: Sequence[Layout], or_header: _Test
) -> tuple[_Header, list[Row]]:
    headers = {
        name: header for name, rows in sheets.items() if (header := _find_header(rows, expected, or_header))
    }
    if len(headers) > 1:
        message = tr("{file} has several sheets that fit. Name one of them as the layer: {sheets}.")
        raise InputError(message.format(file=path, sheets=", ".join(headers)), setting="layer")
    if not headers:
        first = next((cells for _, cells in chain(*sheets.values()) if any(cells)), [])
        raise _no_header(path, expected, ", ".join(first))
    name, header = headers.popitem()
    return header, sheets[name]


def _no_header(path: Path, expected: Sequence[Layout], first_line: str) -> InputError:
    if not first_line:
        return InputError(tr("{file} is empty. Choose another file.").format(file=path))
    layouts = (" + ".join(aliases[0] for aliases in layout.values()) for layout in expected)
    message = tr(
        'No header was found in {file}, which begins "{line}". Add a row that names the columns, with one '
        "of: {layouts}. If that text is garbled, set the encoding."
    )
    return InputError(message.format(file=path, line=first_line.strip()[:80], layouts="; ".join(layouts)))


def _split(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _text_rows(path: Path, lines: list[str], separator: str, header: _Header) -> Iterator[Row]:
    reader = _split(chain(islice(lines, header.line, None), [_END]), separator)
    width, line, has_short_rows = len(header.cells), header.line + 1, False
    for cells in reader:
        if cells == [_END]:
            return
        end = header.line + reader.line_num
        if end > line and (end > len(lines) or _swallows_rows(cells, separator, width)):
            message = tr("{file}, line {line}: a quote is never closed, or the file is cut off. Correct it.")
            raise InputError(message.format(file=path, line=line))
        is_comment = len(cells) != width and "".join(cells[:1]).startswith("#")
        if len(cells) < width and "".join(cells).strip("\x1a \t") and not is_comment:
            if end == len(lines) and not has_short_rows and not lines[-1].endswith(("\n", "\r")):
                message = tr(
                    "{file} seems to be cut off: its last line, {line}, has too few cells. Copy it again, "
                    "or complete that line."
                )
                raise InputError(message.format(file=path, line=line))
            has_short_rows = True
        if not is_comment:
            yield line, cells
        line = end + 1


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """Two stray quotes make one cell of all the rows between them."""
    breaks = ((cell.count("\n") or cell.count("\r"), cell) for cell in cells)
    return any(count and cell.count(separator) >= count * max(width - 1, 2) for count, cell in breaks)


def _column_names(path: Path, header: _Header, expected: Sequence[Layout]) -> list[str]:
    match = match_layout(header.cells, expected)
    for name in match[1].values() if match else ():
        if [plain(cell) for cell in header.cells].count(plain(name)) > 1:
            message = tr('{file}, line {line}: two columns are called "{column}". Rename or remove one.')
            raise InputError(message.format(file=path, line=header.line, column=name))
    return [
        cell if cell and cell not in header.cells[:position] else f"{cell}#{position + 1}"
        for position, cell in enumerate(header.cells)
    ]


def _collect(
    path: Path,
    header: _Header,
    rows: Iterable[Row],
    names: list[str],
    count: int,
    limit: int,
    progress: Progress,
) -> pd.DataFrame:
    width = len(names)
    lines = array("q")
    lately: dict[str, str] = {}  # so that a text which recurs takes memory once
    flat: list[str] = []  # one list, as a million small ones would keep the garbage collector busy
    for line, raw in rows:
        if not line % 10_000:
            progress.advance(line / count)
            lately.clear()
        cells = list(map(str.strip, raw))
        if len(cells) != width:
            if any(cells[width:]):
                message = tr(
                    "{file}, line {line}: there are more cells than column names. Put quotes around values "
                    "that hold the separator, such as numbers with a decimal comma."
                )
                raise InputError(message.format(file=path, line=line))
            cells = (cells + [""] * width)[:width]
        if any(cells) and cells != header.cells:  # joined files repeat the header
            flat += map(lately.setdefault, cells, cells)
            lines.append(line)
            if len(lines) > limit:
                message = tr(
                    "{file} has more than the limit of {limit:,} rows. Keep only those that you need."
                )
                raise InputError(message.format(file=path, limit=limit))
    grid = np.array(flat, dtype=object).reshape(-1, width)
    return pd.DataFrame(grid, columns=names, index=pd.Index(np.asarray(lines), name="line"), dtype=object)


def _marks(table: pd.DataFrame, separator: str) -> dict[str, str | None]:
    """What the table as a whole says about a number such as 1,234."""
    marks = decimal_marks(table.iloc[:: 1 + len(table) // 1000].to_numpy().ravel())
    if not separator:  # number cells come with a point; a text cell could be from anywhere
        return {"decimal_mark": ".", "thousands_mark": None}
    if marks == {","}:
        return {"decimal_mark": ",", "thousands_mark": "."}
    if "," in marks or separator == ";":  # semicolons come from where 1.234 is above a thousand
        return {"decimal_mark": None, "thousands_mark": None}
    return {"decimal_mark": ".", "thousands_mark": "," if marks or separator == "," else None}
