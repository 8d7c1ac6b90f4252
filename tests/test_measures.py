"""The table of measures is true of what the library computes."""

import shutil
import subprocess
import sys

import pytest
from helpers import DATA, ROOT

import fuzzylib as fz
from fuzzylib.measures import FORMULAS, MEASURES, Use, measures_for

ROUNDING = 1e-9


@pytest.fixture(scope="module")
def penguins():
    return fz.read(DATA / "penguins.csv", layout="table")


def assert_within_ranges(frame, names):
    for name in names:
        least, greatest = MEASURES[name].range
        values = frame[name].dropna().astype(float)
        assert len(values) and values.between(least - ROUNDING, greatest + ROUNDING).all(), name


def test_every_number_of_a_rule_or_finding_is_listed_and_within_its_range(penguins):
    terms = fz.learn(penguins, "quantile")
    rules = fz.find_rules(fz.mine(fz.fuzzify(penguins, terms), 0.05, max_length=3), 0)
    findings = fz.discover(penguins, terms)
    assert {*FORMULAS, *measures_for(Use.RULES)} <= set(rules)
    assert set(measures_for(Use.FINDINGS)) <= set(findings)
    for frame in (rules, findings):
        assert_within_ranges(frame, frame.select_dtypes(["number", "bool"]))


def test_the_measures_of_splits_are_within_their_ranges(penguins):
    splits = fz.compare(penguins, ["crisp", "quantile"], repeats=2, min_support=0.1).splits
    uses = Use.EXPLAINS | Use.OF_LEADING_RULES | Use.OF_TRAINING_RULES
    assert_within_ranges(splits, measures_for(uses))


def test_a_new_measure_is_a_function_and_an_entry_in_one_file(tmp_path):
    """A copy of the package gets the cosine, and must then rank by it and show it."""
    file = shutil.copytree(ROOT / "fuzzylib", tmp_path / "fuzzylib") / "measures.py"
    added = """
def cosine(s):
    return s.both / (s.antecedent * s.consequent) ** 0.5

_OF_RULES = [
    Measure("cosine", "Cos.", _SHARE, "How alike the two sides are.", Use.RULES, formula=cosine),
"""
    file.write_text(file.read_text().replace("\n_OF_RULES = [\n", added))
    program = """
import numpy as np
from fuzzylib.measures import FORMULAS, Supports
from fuzzylib.output.excerpts import measures_shown
from fuzzylib.output.small_tables import heading
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.selection import ranked
from fuzzylib.settings.method import Selection

supports = Supports(*np.array([[0.4, 0.5], [0.4, 0.5], [0.1, 0.25], [0.1, 0.1]]), 20)
measures = {name: formula(supports) for name, formula in FORMULAS.items()}
measures |= {"support": supports.both, "confidence": np.ones(2)}
rules = Rules(None, np.array([[0], [1]]), np.array([1, 0]), measures)
best = ranked(rules, Selection.parse({"rank_by": "cosine"}).rank_by)
print(*best.measures["cosine"], *map(heading, measures_shown(best)))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.split() == ["0.5", "0.25", "Cos.", "Support", "Confidence", "Lift"]
