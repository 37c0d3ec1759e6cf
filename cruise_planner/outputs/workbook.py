"""Writes .xlsx files that are ready to print. GDAL's have no formats, and QGIS comes with no other writer."""

import math
import re
import textwrap
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from html import escape
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cruise_planner.outputs.lettering import letters_of

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LINE_PT, _MOST_NAME_LETTERS, _WIDEST = 15, 31, 90
_PAGE_LETTERS = 200  # any more across a page are too small to read


class Look(IntEnum):
    PLAIN = 0
    TITLE = 1
    HEADING = 2
    TEXT = 3  # this and the rest are ruled
    CENTRED = 4
    STRONG = 5
    AMOUNT = 6  # whole, in thousands


_WRAPPED = (Look.HEADING, Look.TEXT, Look.STRONG)
# For each look: its font, fill, border, number format and alignment.
_FORMATS = (
    (0, 0, 0, 0, ""),
    (2, 0, 0, 0, ""),
    (1, 2, 1, 0, 'horizontal="center" wrapText="1"'),
    (0, 0, 1, 0, 'wrapText="1"'),
    (0, 0, 1, 0, 'horizontal="center"'),
    (1, 0, 1, 0, 'wrapText="1"'),
    (0, 0, 1, 3, 'horizontal="center"'),
)


class Row(NamedTuple):
    cells: Sequence[object]  # a text is never a formula
    looks: Sequence[Look] = (Look.PLAIN,)  # of the cells; the last goes on to the end
    spans: bool = False  # its one cell, across the sheet


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Row]
    widths: Sequence[float]  # in letters
    top_rows: int = 1  # that stay in view, and head each printed page
    folded: Collection[int] = ()  # columns that a button shows
    is_wide: bool = True  # so printed on its side

    @classmethod
    def of(cls, name: str, table: pd.DataFrame) -> "Sheet":
        looks = [Look.CENTRED if pd.api.types.is_numeric_dtype(kind) else Look.TEXT for kind in table.dtypes]
        rows = [Row(cells, looks) for cells in table.astype(object).to_numpy().tolist()]
        texts = ([cell for cell in column if isinstance(cell, str)] for _, column in table.items())
        longest = (max(map(letters_of, own), default=0) for own in texts)
        widths = [min(max(letters + 2, 13), _WIDEST) for letters in longest]
        return cls(name, [Row(list(table), [Look.HEADING]), *rows], widths)


def write_workbook(sheets: Sequence[Sheet], path: Path) -> None:
    names = [escape(sheet.name[:_MOST_NAME_LETTERS]) for sheet in sheets]
    parts = {f"worksheets/sheet{at}.xml": "worksheet" for at in range(1, len(sheets) + 1)}
    parts |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    listed = "".join(
        f'<sheet name="{name}" sheetId="{at}" r:id="rId{at}"/>' for at, name in enumerate(names, 1)
    )
    headed = "".join(
        f'<definedName name="_xlnm.Print_Titles" localSheetId="{at}">'
        f"'{name}'!$1:${sheet.top_rows}</definedName>"
        for at, (name, sheet) in enumerate(zip(names, sheets, strict=True))
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, xml: str) -> None:
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')

        add(
            "[Content_Types].xml",
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        )
        add("_rels/.rels", _relationships({"xl/workbook.xml": "officeDocument"}))
        add("xl/_rels/workbook.xml.rels", _relationships(parts))
        add(
            "xl/workbook.xml",
            f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{listed}</sheets><definedNames>{headed}</definedNames></workbook>",
        )
        add("xl/styles.xml", _styles())
        texts: dict[str, int] = {}
        for part, sheet in zip(parts, sheets, strict=False):
            add(f"xl/{part}", "".join(_worksheet(sheet, texts)))
        shared = "".join(f"<si><t>{escape(text)}</t></si>" for text in texts)
        shared = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", shared)  # Excel reads _x0041_ as A
        add("xl/sharedStrings.xml", f"<sst {_MAIN}>{shared}</sst>")


def _relationships(parts: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{at}" Type="{_LINKS}/{kind}" Target="{part}"/>'
        for at, (part, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _styles() -> str:
    fonts = "".join(
        f'<font>{bold}<sz val="{size}"/><name val="Calibri"/></font>'
        for bold, size in (("", 11), ("<b/>", 11), ("<b/>", 15))
    )
    formats = "".join(
        f'<xf numFmtId="{number}" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0" '
        f'applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
        f'<alignment vertical="center" {alignment}/></xf>'
        for font, fill, border, number, alignment in _FORMATS
    )
    return (
        f'<styleSheet {_MAIN}><fonts>{fonts}</fonts><fills><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid">'
        '<fgColor rgb="FFE4EAF0"/></patternFill></fill></fills><borders><border/><border>'
        '<left/><right/><top/><bottom style="thin"><color rgb="FFC8CED4"/></bottom></border></borders>'
        f"<cellStyleXfs><xf/></cellStyleXfs><cellXfs>{formats}</cellXfs>"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _worksheet(sheet: Sheet, texts: dict[str, int]) -> Iterator[str]:
    columns, top = list(map(_column_name, range(len(sheet.widths)))), sheet.top_rows
    yield (
        f'<worksheet {_MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews>'
        f'<sheetView showGridLines="0" workbookViewId="0"><pane ySplit="{top}" topLeftCell="A{top + 1}" '
        'activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<sheetFormatPr defaultRowHeight="{_LINE_PT}" outlineLevelCol="{int(bool(sheet.folded))}"/><cols>'
    )
    for at, width in enumerate(sheet.widths):
        fold = ' hidden="1" outlineLevel="1"' * (at in sheet.folded)
        yield f'<col min="{at + 1}" max="{at + 1}" width="{width}" customWidth="1"{fold}/>'
    yield "</cols><sheetData>"
    shown, merged = sum(width for at, width in enumerate(sheet.widths) if at not in sheet.folded), ""
    for number, (cells, looks, spans) in enumerate(sheet.rows, 1):
        looks = [*looks, *[looks[-1]] * len(cells)]
        # Spreadsheets do not fit a row to its wrapped texts on opening, or not to all of them.
        lines = [
            _lines(cell, shown if spans else sheet.widths[at])
            for at, cell in enumerate(cells)
            if looks[at] in _WRAPPED and isinstance(cell, str)
        ]
        height_pt = _LINE_PT * max(lines, default=1.5 if looks[0] is Look.TITLE else 1) + 2
        if spans:
            merged += f'<mergeCell ref="A{number}:{columns[-1]}{number}"/>'
        yield f'<row r="{number}" ht="{height_pt}" customHeight="1">'
        for at, cell in enumerate(cells):
            yield f'<c r="{columns[at]}{number}" s="{looks[at]:d}"{_value(cell, texts)}</c>'
        yield "</row>"
    orientation, pages = "landscape" if sheet.is_wide else "portrait", math.ceil(shown / _PAGE_LETTERS)
    yield (
        f"</sheetData>{merged and f'<mergeCells>{merged}</mergeCells>'}"
        '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.7" header="0.3" footer="0.3"/>'
        f'<pageSetup paperSize="9" orientation="{orientation}" fitToWidth="{pages}" fitToHeight="0"/>'
        "<headerFooter><oddFooter>&amp;L&amp;A&amp;R&amp;P / &amp;N</oddFooter></headerFooter></worksheet>"
    )


def _value(cell: object, texts: dict[str, int]) -> str:
    if isinstance(cell, str):
        return f' t="s"><v>{texts.setdefault(cell, len(texts))}</v>'
    return f"><v>{float(cell):.15g}</v>" if isinstance(cell, Real) and math.isfinite(cell) else ">"


def _lines(text: str, width: float) -> int:
    if (letters := letters_of(text)) <= width:
        return 1
    return sum(
        len(textwrap.wrap(line, max(int(width * len(text) / letters), 1))) for line in text.splitlines()
    )


def _column_name(at: int) -> str:
    return (_column_name(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)
