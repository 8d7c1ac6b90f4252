"""What people open: the report, LaTeX, figures and CSV, all with awkward names."""

import csv
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import AWKWARD, Project, shop_csv

import fuzzylib as fz
from fuzzylib.output.small_tables import SmallTable

NAMES = [*AWKWARD, "</script><img src=x onerror=alert(1)>", "[a]\\b^~{#}"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Rules from two methods, and none from a third."""
    methods = {
        "many": {"terms": "quantile", "max_length": 3, "min_confidence": 0.3},
        "pairs": {"terms": "hedge", "max_length": 2, "min_support": 0.02, "min_confidence": 0.1},
        "none": {"min_support": 0.99},
    }
    project = Project.lean(tmp_path_factory.mktemp("report"), shop_csv(NAMES, 200), methods=methods)
    project.output = project.run()
    return project


def needs(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def test_names_stay_text_in_parquet_and_csv(project):
    assert set(pd.read_parquet(project.results / "shop/pairs/rules.parquet").consequent_item) == {
        *NAMES
    }
    assert set(project.table("shop/many/terms.csv").item) == {*NAMES} - {"=1+1"} | {"'=1+1"}
    for file in project.results.glob("shop/**/*.csv"):
        with file.open(encoding="utf-8") as lines:
            assert not [cell for row in csv.reader(lines) for cell in row if cell.startswith("=")]


def test_every_rule_is_exported(shown):
    counted = shown.table("big/comparison.csv").rules[0]
    assert counted > 100_000
    assert len(shown.table("big/q/rules.csv")) == counted
    assert len(pd.read_parquet(shown.results / "big/q/rules.parquet")) == counted


def test_an_empty_result_has_headers_and_advice(project):
    rules = project.table("shop/none/rules.csv")
    assert (len(rules), list(rules.columns[:4])) == (
        0,
        ["antecedent", "consequent", "support", "confidence"],
    )
    page = (project.results / "report.html").read_text()
    for text in (project.output, page):
        assert "No term reaches min_support 0.99. The best support is 0.7" in text
        assert "try min_support 0.2" in text
        assert "The search ended at max_length 3" in text


def test_every_figure_has_a_pdf_a_png_and_its_data(project):
    names = [name for name in project.published() if "/figures/" in name]
    stems = {name.rpartition(".")[0] for name in names}
    assert len(stems) >= 8
    assert set(names) == {f"{stem}.{kind}" for stem in stems for kind in ("pdf", "png", "csv")}


def text_of(pdf):
    return subprocess.check_output([needs("pdftotext"), "-layout", pdf, "-"], text=True)


def test_names_stay_text_in_figures(project):
    shown = "".join(map(text_of, project.results.glob("shop/figures/*.pdf")))
    assert all(name in shown for name in ("$5 or $6", "50%_off", "<b>x</b>"))


def test_a_control_character_leaves_every_file_valid(tmp_path):
    names = ["a\x01b", "c\x1bd", "e\uffff"]
    project = Project.lean(tmp_path, shop_csv(names), figures={"formats": ["svg"]})
    assert "\x1b" not in project.run()
    drawings = list(project.results.glob("shop/figures/*.svg"))
    assert len(drawings) >= 3
    for drawing in drawings:
        ElementTree.parse(drawing)
    assert not any("\x01" in table.read_text() for table in project.results.rglob("*.tex"))
    assert set(project.table("shop/m/terms.csv").item) == set(names)


def test_our_rules_never_go_by_another_tools_name(tmp_path):
    project = Project.quick(tmp_path, compare={"repeats": 1, "miners": False})
    terms = fz.learn(fz.read(tmp_path / "shop.csv"), "quantile")
    fz.to_frame(terms).to_csv(tmp_path / "theirs.csv", index=False)
    (tmp_path / "their_rules.csv").write_text("antecedent,consequent\nbread=High,milk=High\n")
    rival = {"terms": "theirs.csv", "score": "their_rules.csv"}
    two = {name: {"path": "shop.csv"} for name in ("shop", "again")}
    output = project.configure(methods={"m": {}, "rival": rival}, datasets=two).run()
    page = (project.results / "report.html").read_text()
    for text in (output, page):
        assert "Only the terms come from theirs.csv; fuzzyrules mined the rules." in text
        assert "The rules of their_rules.csv are not among these" in text
    verdicts = re.findall(r"<h2>Verdict</h2><p>(.*?)</p>", page)
    assert len(verdicts) == 3 and "fuzzyrules on the terms of rival" in verdicts[1]
    assert not any(re.search("(?<!the terms of )rival", verdict) for verdict in verdicts)
    for name in ("shop/tables/own-figures.tex", "_study/tables/explained.tex"):
        assert "Of rival, only the terms are used" in project.published()[name].decode()


def test_latex_tables_compile(project, tmp_path):
    tables = sorted(project.results.glob("shop/tables/*.tex"))
    body = "\n\n".join(table.read_text() for table in tables)
    preamble = r"\documentclass{article}\usepackage[paperwidth=40cm]{geometry}\usepackage{booktabs}"
    (tmp_path / "t.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    subprocess.run([needs("pdflatex"), "-halt-on-error", "t.tex"], cwd=tmp_path, check=True)
    assert all(name in text_of(tmp_path / "t.pdf") for name in ("$5 or $6", "salt & pepper"))


def test_snakemakes_own_report(project):
    project.run("--report", "snakemake.html")
    assert "comparison.csv" in (project.folder / "snakemake.html").read_text()


def test_a_columns_numbers_line_up():
    rows = [
        {"x": 0.8, "x_low": 0.7619, "x_high": 1, "p": 0.5},
        {"x": 0.0456, "p": 1e-9},
        {"x": None, "p": 0.25},
    ]
    assert SmallTable("", "", rows).cells == [
        ["0.800 [0.762, 1.000]", "0.5"],
        ["0.046", "1e-09"],
        ["\N{EN DASH}", "0.25"],
    ]
