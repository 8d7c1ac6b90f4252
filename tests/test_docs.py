"""The manual's examples run, its links lead somewhere, and its references are whole."""

import re
import subprocess
import sys

import pytest
from helpers import DATA, ROOT, Project, slow

import fuzzylib as fz
from fuzzylib.settings.config import CompareSettings, Config, Dataset
from fuzzylib.settings.figures import FigureSettings
from fuzzylib.settings.method import Selection
from fuzzylib.settings.source import Simulation

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(DATA)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("python")
def test_python_examples(page, clone):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


@pages_with("yaml")
def test_config_examples(page, clone):
    project = Project(clone)
    for block in blocks(page, "python"):
        if module := re.match(r"# (\w+\.py)\n", block):
            (clone / module[1]).write_text(block)
    for block in blocks(page, "yaml"):
        (clone / "config.yaml").write_text(block)
        assert re.search(r": [1-9][\d,]* rules from", project.run())


def quotations(page):
    return set(re.findall(r"^> (.+)", page.read_text(), re.MULTILINE))


def test_the_tutorial_word_for_word(clone):
    slow()
    page = ROOT / "docs" / "tutorial.md"
    said = subprocess.check_output(["bash", "-ec", "\n".join(blocks(page, "sh"))], text=True)
    assert all(text in said for text in [*quotations(page), "0    cat food"])
    results = Project(clone / "results/tutorial")
    for name in ("rules", "findings"):
        consequents = results.table(f"till_export/ga_apriori/{name}.csv").consequent
        assert set() < {text.split("=")[0] for text in consequents} <= {"pasta sauce", "bag snacks"}


def test_quoted_findings_are_the_demos():
    demo = fz.read(DATA / "groceries.csv.gz"), fz.read(DATA / "penguins.csv", layout="table")
    found = {sentence for data in demo for sentence in fz.discover(data).sentence}
    assert set() < quotations(ROOT / "README.md") | quotations(ROOT / "docs/findings.md") <= found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    "model", [Config, Dataset, CompareSettings, Simulation, Selection, FigureSettings]
)
def test_every_key_is_documented(model):
    page = {Selection: "rules.md", FigureSettings: "study.md"}.get(model, "config.md")
    text = (ROOT / "docs" / page).read_text()
    assert [key for key in model.model_fields if f"`{key}`" not in text] == []
