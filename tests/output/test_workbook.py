"""results.xlsx, as two other readers see it."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from showcase import NAMES, mined

from fuzzylib.output.workbook import MOST_RULES, Tab, TabColumn, write_tabs

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pandas")
ROUNDING = 1e-15
"""A workbook holds 16 significant digits."""


def sheets(project, dataset):
    file = project.results / dataset / "results.xlsx"
    return pd.read_excel(file, None, engine="calamine", keep_default_na=False)


def test_it_holds_the_findings_first_and_then_every_rule(shown):
    book = sheets(shown, "shop")
    assert " ".join(book) == "Findings Structure Rules Terms Comparison Cleaning Meanings"
    for method in ("q", "h"):
        findings = pd.read_parquet(shown.results / "shop" / method / "findings.parquet")
        sheet = book["Findings"].query("Method == @method")
        assert list(sheet.iloc[:, 0]) == list(findings.sentence)
        assert list(sheet.Hits) == list(findings.hits)
        rules, sheet = mined(shown, "shop", method), book["Rules"].query("Method == @method")
        assert list(sheet.iloc[:, 0]) == list(rules.sentence)
        assert list(sheet.Then) == list(rules.consequent)
        np.testing.assert_allclose(sheet[["Lift", "p"]], rules[["lift", "p_value"]], rtol=ROUNDING)
        assert book["Comparison"].set_index("Measure")[method]["rules"] == len(rules)
    assert set(book["Terms"].Item) == set(NAMES)


def test_numbers_are_formatted_and_filters_are_on(shown):
    book = openpyxl.load_workbook(shown.results / "birds/results.xlsx")
    for sheet in book:
        assert (sheet.auto_filter.ref, sheet.freeze_panes) == (sheet.dimensions, "A2")
    rules = book["Rules"]
    longest = max(rules["A"], key=lambda cell: len(cell.value))
    assert len(longest.value) > 100 and rules.row_dimensions[longest.row].height >= 30
    formats = {
        top.value: cell.number_format for top, cell in zip(*book["Findings"][1:2], strict=True)
    }
    assert [formats[name] for name in ("Hits", "Confidence", "Lift")] == ["#,##0", "0.0%", "0.00"]


def test_a_cut_sheet_says_so_and_has_the_true_top(shown):
    rules, cut = mined(shown, "big"), sheets(shown, "big")["Rules (not all)"]
    assert len(cut) == MOST_RULES
    assert f"only {MOST_RULES:,} of {len(rules):,}" in cut.columns[0]
    for name in ("support", "confidence", "lift"):
        top = cut[name.capitalize()].nlargest(1000)
        np.testing.assert_allclose(top, rules[name].nlargest(1000), rtol=ROUNDING)


def test_what_is_empty_says_so(shown):
    book = sheets(shown, "noise")
    assert book["Findings"].Finding[0].startswith("Nothing was found")
    assert book["Rules"].empty
    assert sheets(shown, "quiet")["Findings"].Finding[0] == "The config turns findings off."


@pytest.mark.filterwarnings("error")
def test_text_stays_text(tmp_path):
    texts = ["=1+1", "{=1+1}", "007", ' a<&>"b ', "@x", "1e5", "two\nlines", "mailto:x", "<r>&</r>"]
    texts += ["bell\a", "_x0041_"]
    numbers = [1.5, np.inf, -np.inf, 1e-300, 0, None, -2, 3, 4, 5, 6, 7, 8]
    columns = [
        TabColumn("=A1", pa.array([*texts, "x" * 40_000, None])),
        TabColumn("n", pa.array(numbers), "any"),
    ]
    write_tabs(file := tmp_path / "t.xlsx", [Tab("One", columns)])
    # Unlike openpyxl, calamine undoes the format's escapes for control characters.
    read = pd.read_excel(file, engine="calamine", dtype=object, keep_default_na=False)
    assert list(read["=A1"]) == [*texts, "x" * 32_767, ""]
    names, values = openpyxl.load_workbook(file).active.columns
    assert {(cell.data_type, cell.hyperlink) for cell in names[:-1]} == {("s", None)}
    assert all(cell.quotePrefix for cell in names[1:-1])
    assert [cell.value for cell in values[1:]] == [1.5, "inf", "-inf", *numbers[3:]]


def test_the_bytes_repeat_and_no_part_has_todays_date(tmp_path):
    tabs = [Tab("One", [TabColumn("name", pa.array(["a", "b"]))])]
    write_tabs(first := tmp_path / "first.xlsx", tabs)
    write_tabs(second := tmp_path / "second.xlsx", tabs)
    assert first.read_bytes() == second.read_bytes()
    assert {part.date_time[0] for part in zipfile.ZipFile(first).infolist()} == {1980}
    properties = openpyxl.load_workbook(first).properties
    assert (properties.created.year, properties.modified.year) == (1980, 1980)
