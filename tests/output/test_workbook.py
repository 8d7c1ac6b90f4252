"""results.xlsx, as two other readers see it."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from showcase import NAMES, mined

from fuzzylib.output.workbook import MOST_RULES
from fuzzylib.output.xlsx import Column, Sheet, write_xlsx

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pandas")


def sheets(project, dataset):
    file = project.results / dataset / "results.xlsx"
    return pd.read_excel(file, None, engine="calamine", keep_default_na=False)


def test_it_holds_the_findings_first_and_then_every_rule(shown):
    book = sheets(shown, "shop")
    assert list(book) == ["Findings", "Rules", "Terms", "Comparison", "Cleaning", "Meanings"]
    for method in ("q", "h"):
        findings = pd.read_parquet(shown.results / "shop" / method / "findings.parquet")
        own = book["Findings"].query("Method == @method")
        assert list(own.iloc[:, 0]) == list(findings.sentence)
        assert list(own.Hits) == list(findings.hits)
        rules, own = mined(shown, "shop", method), book["Rules"].query("Method == @method")
        assert list(own.iloc[:, 0]) == list(rules.sentence)
        assert list(own.Then) == list(rules.consequent)
        assert (own[["Lift", "p"]].to_numpy() == rules[["lift", "p_value"]].to_numpy()).all()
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
        assert list(cut[name.capitalize()].nlargest(1000)) == list(rules[name].nlargest(1000))


def test_what_is_empty_says_so(shown):
    book = sheets(shown, "noise")
    assert book["Findings"].Finding[0].startswith("Nothing was found")
    assert book["Rules"].empty
    assert sheets(shown, "quiet")["Findings"].Finding[0] == "The config turns findings off."


@pytest.mark.filterwarnings("error")
def test_text_stays_text_and_no_part_has_a_date(tmp_path):
    texts = ["=1+1", "007", ' a<&>"b ', "@x", "1e5", "two\nlines", "bell\a", "x" * 40_000, None]
    numbers = [1.5, np.inf, -np.inf, 1e-300, 0, None, -2, 3, 4]
    columns = [Column("=A1", pa.array(texts)), Column("n", pa.array(numbers), "any")]
    write_xlsx(file := tmp_path / "t.xlsx", [Sheet("One", columns)])
    names, values = openpyxl.load_workbook(file).active.columns
    assert [cell.value for cell in names] == ["=A1", *texts[:6], "bell\ufffd", "x" * 32_767, None]
    assert {cell.data_type for cell in names[:-1]} == {"s"}
    assert [cell.value for cell in values[1:]] == [1.5, "inf", "-inf", *numbers[3:]]
    assert {part.date_time[0] for part in zipfile.ZipFile(file).infolist()} == {1980}
