"""Spreadsheets."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from fuzzylib.common.names import fold, positions
from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.reading import worksheets
from fuzzylib.reading.across import across_sheet, rows_of
from fuzzylib.reading.guessing.panels import worth_loading
from fuzzylib.reading.guessing.readings import find_across
from fuzzylib.reading.header import SAMPLE, check_names, find_heading
from fuzzylib.reading.numbers import decimal_shown
from fuzzylib.reading.sheet import Sheet, needed_columns
from fuzzylib.reading.typed import column_of_objects, sheet_of, typed_text
from fuzzylib.settings.source import Source

Grid = list[list[Any]]


class Workbook:
    """Calamine's workbook, which opens no sheet that is mostly the gap before a stray cell."""

    def __init__(self, path: Path) -> None:
        self.path, self.kind = path, path.suffix.lower()
        self.unsaved: dict[str, list[worksheets.Cell]] = {}
        # Calamine lays out every sheet of an .ods file as it opens it.
        self._ods = worksheets.ods_sheets(path) if self.kind == ".ods" else {}
        for name, sheet in self._ods.items():
            worksheets.refuse_stray_cell(sheet.filled, self._origin(name))
        self._book = CalamineWorkbook.from_path(str(path))
        self.names = self._book.sheet_names
        shown = SheetVisibleEnum.Visible
        self.visible = [
            sheet.name for sheet in self._book.sheets_metadata if sheet.visible == shown
        ]

    def _origin(self, name: str) -> str:
        return f"{self.path.name}, sheet '{name}'"

    def worksheet(self, name: str) -> CalamineSheet:
        if self.kind in (".xlsx", ".xlsm"):
            content = worksheets.xlsx_content(self.path, name)
            worksheets.refuse_stray_in_xlsx(content, self._origin(name))
            self.unsaved[name] = worksheets.unsaved_formulas(content)
        worksheet = self._book.get_sheet_by_name(name, load_merged_cells=self.kind != ".ods")
        if self.kind in (".xls", ".xlsb"):
            worksheets.refuse_stray_in_loaded(worksheet, self._origin(name))
        return worksheet

    def grid(self, name: str) -> Grid:
        """A cell that is merged down several rows, such as an order's number, is in each."""
        worksheet = self.worksheet(name)
        rows = worksheet.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [[c.value if type(c) is CellError else c for c in row] for row in rows]
        if self.kind == ".ods":
            merged = self._ods[name].merged if name in self._ods else []
        else:
            merged = worksheet.merged_cell_ranges
        for (top, left), (bottom, _) in merged:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        return rows


def read_workbook(path: Path, source: Source, wanted: Sequence[str]) -> Sheet:
    """The worksheet that `sheet` names, or the only visible one with data or the wanted columns."""
    book = Workbook(path)
    names = book.visible
    if source.sheet is not None:
        if fold(source.sheet) not in positions(book.names):
            hint = suggest(source.sheet, book.visible)
            raise FuzzyRulesError(f"{path.name}: there is no sheet '{source.sheet}'. {hint}")
        names = [book.names[positions(book.names)[fold(source.sheet)]]]
    grids = {name: book.grid(name) for name in names}
    sheets = {n: _worksheet(rows, path.name, source, wanted) for n, rows in grids.items() if rows}
    sheets = {name: sheet for name, sheet in sheets.items() if len(sheet)}
    fitting = {n: sheet for n, sheet in sheets.items() if all(map(sheet.has, wanted))} or sheets
    if not fitting:
        passed_over = [] if source.sheet else [name for name in book.names if name not in names]
        hint = f"; to read a hidden sheet, set `sheet: {passed_over[0]}`" if passed_over else ""
        raise FuzzyRulesError(f"{path.name}: there are no rows of data{hint}")
    if len(fitting) > 1:
        raise FuzzyRulesError(f"{path.name}: set `sheet` to one of {', '.join(fitting)}")
    ((name, sheet),) = fitting.items()
    used = set(map(fold, wanted or sheet.names)) - set(map(fold, source.ignore))
    _refuse_unsaved_formulas(book.unsaved.get(name, []), grids[name], used, sheet)
    return sheet


def worksheet_sizes(path: Path) -> dict[str, int]:
    """The number of cells in each that is visible."""
    book = Workbook(path)
    return {sheet.name: sheet.height * sheet.width for sheet in map(book.worksheet, book.visible)}


def _worksheet(rows: Grid, origin: str, source: Source, wanted: Sequence[str]) -> Sheet:
    head = [list(map(typed_text, row)) for row in rows[: SAMPLE + (source.header_line or 0)]]
    stated = min(source.header_line, len(head)) - 1 if source.header_line else None
    if across := find_across(head, stated, source):
        start, columns = across.start, zip(*rows[across.start :], strict=True)
        cells = rows_of([column_of_objects(column).cells for column in columns])
        sheet = across_sheet(cells, across, origin, lambda row: f"row {start + row + 1}")
        sheet.cleaning["title_rows"] += start
        return sheet
    heading = find_heading(head, stated, source, wanted)
    check_names(heading, head, origin)
    useful = worth_loading(heading.names, head[heading.start :], source) if wanted else []
    body, used = rows[heading.start :], needed_columns(heading.names, wanted, useful)
    texts = [[cell if isinstance(cell, str) else "" for cell in row] for row in body[:SAMPLE]]
    return sheet_of(
        origin,
        [heading.names[at] for at in used],
        [column_of_objects([row[at] for row in body]) for at in used],
        lambda row: f"row {heading.start + row + 1}",
        decimal=decimal_shown(heading.names, texts, source),
        cleaning=Counter(title_rows=heading.titles),
    )


def _refuse_unsaved_formulas(
    unsaved: list[worksheets.Cell], rows: Grid, used: set[str], sheet: Sheet
) -> None:
    titles = sheet.cleaning["title_rows"]
    names = [fold(typed_text(cell)) for cell in rows[titles]]
    for row, column in unsaved:
        if row >= titles and column < len(names) and names[column] in used:
            raise FuzzyRulesError(
                f"{sheet.origin}, cell {worksheets.cell_name((row, column))}: the formula has no "
                "saved value. Open the file in a spreadsheet program, and save it."
            )
