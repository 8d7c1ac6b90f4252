"""A run gives the structure in structure.csv, the report and the workbook, with names as text."""

import html
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import Project
from showcase import HOSTILE

import fuzzylib as fz


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """`built` has two facts about columns with awkward names, and `plain` has none."""
    folder, rng = tmp_path_factory.mktemp("structure"), np.random.default_rng(0)
    x, y, z = rng.random((3, 200))
    kind = rng.choice([HOSTILE, "other", "third"], 200)
    built = {"=1+1": x, "<b>twice</b>": 2 * x, "kind": kind, "z": x + z}
    built["y"] = np.where(kind == HOSTILE, np.nan, y)
    datasets = {}
    for name, columns in {"built": built, "plain": {"x": x, "z": x + z}}.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
        datasets[name] = {"path": f"{name}.csv", "layout": "table"}
    project = Project.quick(folder, methods={"q": {"terms": "quantile"}}, datasets=datasets)
    project.run()
    return project


@pytest.fixture
def facts(finished):
    facts = fz.structure(fz.read(finished.folder / "built.csv", layout="table"))
    assert HOSTILE in facts.sentence[0] and facts.sentence[1].startswith("=1+1 and <b>twice</b>")
    return facts


def test_the_csv_is_the_librarys_table_without_live_formulas(finished, facts):
    expected = facts.replace("^=", "'=", regex=True)
    assert finished.table("built/structure.csv").to_dict() == expected.to_dict()
    assert (finished.results / "plain/structure.csv").read_text() == "kind,columns,sentence\n"


def test_the_report_lists_the_facts_as_text(finished, facts):
    page = (finished.results / "report.html").read_text(encoding="utf-8")
    (section,) = re.findall(r'<details class="card structure".*?</details>', page, re.DOTALL)
    assert [html.unescape(text) for text in re.findall("<li>([^<]*)</li>", section)] == list(
        facts.sentence
    )


def test_the_workbook_holds_the_facts_as_text(finished, facts):
    built, plain = (
        openpyxl.load_workbook(finished.results / name / "results.xlsx")["Structure"]
        for name in ("built", "plain")
    )
    rows = facts[["sentence", "kind", "columns"]].itertuples(index=False, name=None)
    assert list(built.values)[1:] == list(rows)
    assert {cell.data_type for row in built for cell in row} == {"s"}
    assert plain["A2"].value == "No column was found to restate another."
