"""What Calamine does not tell of a worksheet, or only once it has laid out every empty cell."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineSheet

from fuzzylib.errors import FuzzyRulesError

Cell = tuple[int, int]
"""A row and a column, counted from 0."""

_HARMLESS_AREA = 3_000_000
_MOST_SPREAD = 10
"""A larger sheet may span so many times the area of the rows and columns that hold a value."""

_FILLED = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_BEYOND_Z = re.compile(rb'r="[A-Z]{2}')
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
"""A formula that a program wrote and no spreadsheet has worked out. Calamine shows it as blank."""
_SPANNED_OR_FAR = re.compile(rb'rows-spanned="(?!1")|rows-repeated="\d{4}|columns-repeated="\d{3}')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def cell_name(cell: Cell) -> str:
    """Such as BZ12."""
    letters, column = "", cell[1] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{cell[0] + 1}"


def _cell(letters: bytes, row: bytes) -> Cell:
    column = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))
    return int(row) - 1, column - 1


def refuse_stray_cell(filled: list[Cell], origin: str) -> None:
    """One cell far from the rest makes every cell in between take time and memory."""
    rows, columns = {row for row, _ in filled}, {column for _, column in filled}
    height, width = max(rows, default=0) + 1, max(columns, default=0) + 1
    if height * width > max(_HARMLESS_AREA, _MOST_SPREAD * len(rows) * len(columns)):
        is_far_down = height / len(rows) > width / len(columns)
        raise _stray(max(filled, key=None if is_far_down else lambda cell: cell[1]), origin)


def _stray(cell: Cell, origin: str) -> FuzzyRulesError:
    return FuzzyRulesError(
        f"{origin}: the cell {cell_name(cell)} lies far from the rest of the data. "
        "Delete it, even if it holds only a space, or move it beside them."
    )


def xlsx_content(path: Path, worksheet: str) -> bytes:
    with zipfile.ZipFile(path) as book:
        entries = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        attributes = next(entry.attrib for entry in entries if entry.get("name") == worksheet)
        link = next(value for key, value in attributes.items() if key.endswith("}id"))
        target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
        return book.read(target[1:] if target.startswith("/") else f"xl/{target}")


def refuse_stray_in_xlsx(content: bytes, origin: str) -> None:
    """Listing the cells is slow, so a sheet is let through if it is plainly full enough."""
    last = _FILLED.match(content, max(content.rfind(b"<c ", 0, content.rfind(b"</c>")), 0))
    is_narrow = not _BEYOND_Z.search(content)
    if last and is_narrow and 26 * int(last[2]) <= _MOST_SPREAD * content.count(b"</c>"):
        return
    refuse_stray_cell([_cell(*found) for found in _FILLED.findall(content)], origin)


def refuse_stray_in_loaded(worksheet: CalamineSheet, origin: str) -> None:
    """For binary formats, whose cells cannot be listed beforehand."""
    if worksheet.end is None or (worksheet.end[0] + 1) * worksheet.width <= _HARMLESS_AREA:
        return
    empty = 0
    for row in worksheet.iter_rows():
        empty = empty + len(row) if row.count("") == len(row) else 0
        if empty > _HARMLESS_AREA:
            raise _stray(worksheet.end, origin)


def unsaved_formulas(content: bytes) -> list[Cell]:
    return [_cell(*found) for found in _UNSAVED.findall(content)] if b"<f" in content else []


class OpenSheet(NamedTuple):
    """The cells of an .ods sheet that hold a value, and the corners of those that are merged."""

    filled: list[Cell]
    merged: list[tuple[Cell, Cell]]


def ods_sheets(path: Path) -> dict[str, OpenSheet]:
    """By name. There are none to look at if no cell is merged, and none follows a long gap."""
    with zipfile.ZipFile(path) as book:
        content = book.read("content.xml")
    if not _SPANNED_OR_FAR.search(content, 0, content.rfind(b"</text:p>")):
        return {}
    sheets = {}
    for table in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        sheets[table.attrib[f"{_TABLE}name"]] = sheet = OpenSheet([], [])
        for top, bottom, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
            for left, right, cell in _repeated(iter(row), "columns"):
                if len(cell):  # A block of equal cells is known by its top row and left column.
                    sheet.filled.extend((top, column) for column in range(left, right))
                    sheet.filled.extend((below, left) for below in range(top + 1, bottom))
                if (spanned := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    sheet.merged.append(((top, left), (top + spanned - 1, left)))
    return sheets


def _repeated(
    elements: Iterator[ElementTree.Element], direction: str
) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Each row or cell with the places that it stands for: the first, and one past the last."""
    stop = 0
    for element in elements:
        first, stop = stop, stop + int(element.get(f"{_TABLE}number-{direction}-repeated", 1))
        yield first, stop, element
