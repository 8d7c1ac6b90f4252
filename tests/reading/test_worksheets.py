"""Workbooks with stray cells, hidden sheets and merged cells."""

import zipfile

import openpyxl
import pytest
from helpers import contents
from python_calamine import CalamineWorkbook

import fuzzylib as fz
from fuzzylib.proposal.extras import main_worksheet
from fuzzylib.reading.worksheets import refuse_stray_in_loaded

LINES = [["transaction", "item"], *([n // 2, f"item {n % 3}"] for n in range(20))]


def workbook(path, sheets=("sales",), strays=(), **states):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in sheets:
        sheet = book.create_sheet(name)
        sheet.sheet_state = states.get(name, "visible")
        for line in LINES:
            sheet.append(line)
    for cell in strays:
        sheet[cell] = "x"
    book.save(path)
    return path


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="sales">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cell(text, more=""):
    kind = 'office:value-type="string"'
    return f"<table:table-cell {kind} {more}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


@pytest.mark.parametrize("stray", ["BZ1048576", "F1048576", "XFD5000"])
def test_a_stray_cell_is_named_before_the_sheet_is_laid_out(tmp_path, stray, monkeypatch):
    monkeypatch.setattr("fuzzylib.reading.workbooks.CalamineWorkbook", Unopenable)
    path = workbook(tmp_path / "a.xlsx", strays=[stray])
    for use in (fz.read, main_worksheet):
        with pytest.raises(fz.FuzzyRulesError, match=f"sheet 'sales': the cell {stray} lies far"):
            use(path)


class Unopenable:
    """A workbook that lists its sheets, and fails the test if one is opened."""

    @staticmethod
    def from_path(path):
        real, book = CalamineWorkbook.from_path(path), Unopenable()
        book.sheet_names, book.sheets_metadata = real.sheet_names, real.sheets_metadata
        return book


def test_a_stray_cell_on_another_sheet_does_no_harm(tmp_path):
    path = workbook(tmp_path / "a.xlsx", ["sales", "notes"], strays=["BZ1048576"])
    assert len(fz.read(path, sheet="sales")) == 10


def test_a_large_sparse_matrix_has_no_stray_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([f"item {n}" for n in range(1000)])
    for line in range(1100):
        book.active.cell(line + 2, line % 1000 + 1, 1)
    book.save(tmp_path / "a.xlsx")
    assert len(fz.read(tmp_path / "a.xlsx", layout="matrix")) == 1100


def test_a_stray_cell_in_a_sheet_that_had_to_be_loaded(tmp_path):
    """As with .xls and .xlsb, which no library here writes."""
    path = workbook(tmp_path / "a.xlsx", strays=["BZ65536"])
    sheet = CalamineWorkbook.from_path(str(path)).get_sheet_by_index(0, load_merged_cells=False)
    with pytest.raises(fz.FuzzyRulesError, match="the cell BZ65536 lies far"):
        refuse_stray_in_loaded(sheet, "a.xls")


def test_a_stray_cell_in_an_ods_file(tmp_path):
    gap = row("<table:table-cell/>", more='table:number-rows-repeated="1048574"')
    far = row('<table:table-cell table:number-columns-repeated="77"/>', cell("x"))
    with pytest.raises(fz.FuzzyRulesError, match="the cell BZ1048576 lies far"):
        fz.read(ods(tmp_path / "a.ods", row(cell("transaction"), cell("item")) + gap + far))


def test_a_cell_merged_down_the_rows_of_an_ods_file_counts_in_each(tmp_path):
    rows = [
        row(cell("transaction"), cell("item")),
        row(cell("A", 'table:number-rows-spanned="2"'), cell("tea")),
        row("<table:covered-table-cell/>", cell("jam")),
    ]
    data = fz.read(ods(tmp_path / "a.ods", "".join(rows)))
    assert contents(data) == {("A", "tea"): 1, ("A", "jam"): 1}


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_passed_over_unless_it_is_named(tmp_path, state):
    path = workbook(tmp_path / "a.xlsx", ["sales", "old"], old=state)
    assert len(fz.read(path)) == len(fz.read(path, sheet="old")) == 10
    with pytest.raises(fz.FuzzyRulesError, match=r"to one of sales, more$"):
        fz.read(workbook(path, ["sales", "old", "more"], old=state))
