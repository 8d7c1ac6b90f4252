"""Measures are taken against what independence gives under the t-norm in use."""

import itertools
import os
import subprocess
import sys

import numpy as np
import oracles
import pandas as pd
import pytest
from helpers import DATA, fuzzy, random_table, rule_keys
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.mining.counting import ItemsetCounter

METHODS = ["ga", "ga_published", "hedge", "hedge_tuned", "uniform", "quantile", "crisp"]


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([1, 0.6, 0.1]), st.booleans(), st.booleans())
def test_chance_is_the_mean_over_every_pairing_of_rows(seed, density, tied, product):
    t_norm = "product" if product else "minimum"
    shape = (600, 4) if density > 0.1 else (150, 30)
    frame = random_table(seed, *shape, density, tied)
    database = fuzzy(frame)
    columns = oracles.degrees(frame, fz.to_frame(database.terms))
    rules = fz.find_rules(fz.mine(database, 0.005, t_norm=t_norm, max_length=4), 0)
    rules = rules.iloc[:: len(rules) // 12 + 1]
    expected = [
        oracles.chance_support(
            oracles.meet([columns[term] for term in before], t_norm), columns[after], t_norm
        )
        for before, after in rule_keys(rules)
    ]
    assert len(expected) > 5
    assert list(rules.chance_support) == pytest.approx(expected, rel=1e-6 if tied else 2e-4)
    assert list(rules.lift) == pytest.approx(list(rules.plain_support / expected), rel=2e-4)
    assert list(fz.score(rules, database, t_norm).lift) == pytest.approx(list(rules.lift))


@pytest.mark.parametrize("peaks", [(0, 0.5, 1), (-9, 0.01, 99)], ids=["spread", "in one bin"])
def test_blocks_and_paths_give_the_same_chance_on_many_rows(monkeypatch, peaks):
    itemsets = fz.mine(fuzzy(random_table(0, 70_000, 3, 1, tied=False), peaks), 0.001)
    found = []
    for use_dense in (False, True):
        monkeypatch.setattr(ItemsetCounter, "prefers_dense", lambda *_, choice=use_dense: choice)
        found.append(fz.find_rules(itemsets, 0))
    assert len(found[0]) > 10
    pd.testing.assert_frame_equal(*found, check_exact=True)


def test_every_pairing_of_two_columns_has_no_lift():
    pairs = pd.DataFrame(itertools.product([1] * 8 + [2] * 2, repeat=2), columns=["a", "b"])
    data = fz.read(pairs, layout="matrix")
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data, "hedge"))), 0)
    assert list(rules.textbook_lift) == pytest.approx([2, 2])
    names = ["lift", "leverage", "conviction", "certainty_factor", "p_value"]
    assert list(rules.loc[0, names]) == pytest.approx([1, 0, 1, 0, 1])


@pytest.mark.parametrize("method", METHODS)
def test_lift_is_one_on_independent_columns(method):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 8))).add_prefix("x")
    data = fz.read(noise, layout="table")
    database = fz.fuzzify(data, fz.learn(data, method))
    rules = fz.find_rules(fz.mine(database, 0.0001, max_length=4), 0)
    medians = rules.lift.groupby(rules.antecedent_items.map(len)).median()
    assert list(medians) == pytest.approx([1, 1, 1], abs=0.03)
    assert rules.p_value.min() > 0.05


@pytest.mark.parametrize(("method", "t_norm"), [("crisp", "minimum"), ("ga", "product")])
def test_crisp_degrees_and_the_product_keep_the_textbooks_lift(method, t_norm):
    data = fz.read(DATA / "penguins.csv", layout="table")
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data, method)), 0.1, t_norm=t_norm))
    theirs = fz.to_mlxtend(rules)
    for name in ("lift", "leverage", "conviction"):
        assert list(rules[name]) == pytest.approx(list(theirs[name]))


def test_another_kind_of_processor_changes_only_last_digits(tmp_path):
    program = f"""
import sys, fuzzylib as fz
data = fz.read({str(DATA / "penguins.csv")!r}, layout="table")
fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data)), 0.1)).to_parquet(sys.argv[1])
"""
    narrow = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512F AVX512_SKX AVX512_ICL AVX512_SPR"}
    for name, changes in (("native", {}), ("narrow", narrow)):
        command = [sys.executable, "-c", program, tmp_path / name]
        subprocess.run(command, env=os.environ | changes, check=True)
    native, other = (pd.read_parquet(tmp_path / name) for name in ("native", "narrow"))
    pd.testing.assert_frame_equal(native, other, rtol=1e-10, atol=0)
