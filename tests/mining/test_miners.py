"""Both miners against brute force."""

import resource
import subprocess
import sys

import numpy as np
import oracles
import pandas as pd
import pytest
from helpers import (
    RATINGS,
    ROOT,
    baskets,
    crisp,
    fuzzy,
    learned,
    random_table,
    rule_keys,
    supports_of,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.mining.counting import ItemsetCounter


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(1, 3, 1), (8, 4, 0.7), (40, 5, 1), (150, 5, 0.9), (200, 7, 0.2)]),
    tied=st.booleans(),
    weighted=st.booleans(),
    t_norm=st.sampled_from(["minimum", "product"]),
    on_threshold=st.booleans(),
)
def test_miners_equal_brute_force(seed, shape, tied, weighted, t_norm, on_threshold):
    rng, frame = np.random.default_rng(seed), random_table(seed, *shape, tied)
    database = fuzzy(frame)
    columns = oracles.degrees(frame, fz.to_frame(database.terms))
    ratings = importance = None
    if weighted:
        ratings = pd.DataFrame({"item": frame.columns, "rater": rng.choice([*RATINGS], shape[1])})
        importance = {row.item: RATINGS[row.rater] for row in ratings.itertuples()}
    support, confidence, length = 0.0513 * shape[2] ** 2, 0.4317, 3 if shape[1] > 5 else None
    expected = oracles.itemsets(columns, support, t_norm, importance, length)
    if on_threshold and expected:
        support = min(float(rng.choice(sorted(expected.values())[:10])), 1)
        expected = oracles.itemsets(columns, support, t_norm, importance, length)
    rules = oracles.rules(columns, expected, confidence, t_norm, importance)
    if on_threshold and rules:
        confidence = float(rng.choice(sorted(rules.values())))
        rules = oracles.rules(columns, expected, confidence, t_norm, importance)

    for miner in ("apriori", "fpgrowth"):
        options = {"miner": miner, "t_norm": t_norm, "max_length": length}
        itemsets = fz.mine(database, support, importance=ratings, **options)
        assert supports_of(itemsets) == pytest.approx(expected, abs=1e-6)
        found = fz.find_rules(itemsets, confidence)
        keys = rule_keys(found)
        assert dict(zip(keys, found.confidence, strict=True)) == pytest.approx(rules, abs=1e-5)
        assert set(rule_keys(found[found.redundant])) == oracles.redundant(rules)


@pytest.mark.parametrize("t_norm", ["minimum", "product"])
@pytest.mark.parametrize(("density", "tied"), [(1, False), (1, True), (0.3, False)])
def test_every_route_through_many_blocks_gives_the_same_counts(monkeypatch, t_norm, density, tied):
    frame = random_table(1, 3000, 6, density, tied)
    database, support = fuzzy(frame), 0.0317 * density**3
    columns = oracles.degrees(frame, fz.to_frame(database.terms))
    tree = supports_of(fz.mine(database, support, miner="fpgrowth", t_norm=t_norm, threads=1))
    assert tree == pytest.approx(oracles.itemsets(columns, support, t_norm), abs=1e-6)
    assert tree == supports_of(
        fz.mine(database, support, miner="fpgrowth", t_norm=t_norm, threads=3)
    )
    for use_dense in (False, True):
        monkeypatch.setattr(ItemsetCounter, "prefers_dense", lambda *_, choice=use_dense: choice)
        assert tree == supports_of(fz.mine(database, support, t_norm=t_norm, threads=2))


@pytest.mark.parametrize("density", [0.6, 0.04])
def test_bits_paths_and_trees_agree_on_many_crisp_baskets(monkeypatch, density):
    """The rows fill more than a block of bits. At the lower density FP-growth starts as a tree."""
    rng = np.random.default_rng(0)
    bought = rng.random((40_000, 8)) < density * rng.uniform(0.3, 1.6, (40_000, 1))
    frame, support = pd.DataFrame(bought, columns=[*"abcdefgh"]), density**4 * 1.1
    data = fz.read(frame, layout="matrix")
    database = fz.fuzzify(data, fz.learn(data, "fixed", peaks=[1]))
    expected = oracles.itemsets(
        {(item, "Any"): 1.0 * frame[item].values for item in frame}, support
    )
    assert max(map(len, expected)) >= 4
    assert supports_of(fz.mine(database, support, miner="fpgrowth")) == pytest.approx(expected)
    for use_dense in (False, True):
        monkeypatch.setattr(ItemsetCounter, "prefers_dense", lambda *_, choice=use_dense: choice)
        assert supports_of(fz.mine(database, support)) == pytest.approx(expected)


def test_a_wide_flat_base_is_counted_in_several_passes():
    database = fuzzy(random_table(3, 60, 80, 1, tied=False))
    tree, levels = (fz.mine(database, 0.2, miner=m, max_length=3) for m in ("fpgrowth", "apriori"))
    assert len(tree.lattice.terms) > 130
    pd.testing.assert_frame_equal(fz.to_frame(tree), fz.to_frame(levels), check_exact=True)


@given(st.lists(st.sets(st.sampled_from("abcdefg"), min_size=1), min_size=1, max_size=30))
def test_the_tree_shares_crisp_paths_correctly(rows):
    rows = [{"a", "b"}, {"a", "c"}, {"c"}, *rows]
    columns = {(i, "Any"): np.array([float(i in row) for row in rows]) for i in "abcdefg"}
    found = supports_of(fz.mine(crisp(rows), 0.03, miner="fpgrowth"))
    assert found == pytest.approx(oracles.itemsets(columns, 0.03))


def test_a_support_exactly_on_the_threshold_is_kept(miner):
    itemsets = fz.mine(crisp([["a", "b"]] * 7 + [["c"]] * 18), 0.28, miner=miner)
    assert "a=Any & b=Any" in set(fz.to_frame(itemsets).itemset)


def test_a_confidence_exactly_on_the_threshold_is_kept(miner):
    database = crisp([["a", "b"]] * 7 + [["a"]] * 18 + [["c"]])
    rules = fz.find_rules(fz.mine(database, 0.1, miner=miner), 0.28)
    assert list(rules.confidence) == pytest.approx([1, 0.28])


def test_one_transaction_short_is_not_on_the_threshold(miner):
    frame = pd.DataFrame({"a": np.ones(200_000), "b": np.arange(200_000) < 147_499})
    data = fz.read(frame, layout="matrix")
    database = fz.fuzzify(data, fz.learn(data))
    assert len(fz.mine(database, 0.7375, miner=miner)) == 1
    frame.loc[len(frame)] = 0, False  # Now a is not in every row, and so can stand in a rule.
    database = fz.fuzzify(fz.read(frame, layout="matrix"), database.terms)
    assert len(fz.find_rules(fz.mine(database, miner=miner), 0.7375)) == 1


@pytest.mark.parametrize("method", ["ga", "ga_published", "hedge", "crisp"])
def test_shuffled_rows_give_the_same_results(method, miner):
    frame = random_table(2, 300, 5, 0.9, tied=False).reset_index(drop=True)

    def results(frame):
        data = fz.read(frame, layout="table")
        terms = learned(data, method)
        itemsets = fz.mine(fz.fuzzify(data, terms), 0.01, miner=miner)
        return fz.to_frame(terms), fz.to_frame(itemsets), fz.find_rules(itemsets, 0.1)

    for in_order, shuffled in zip(
        results(frame), results(frame.sample(frac=1, random_state=0)), strict=True
    ):
        assert len(in_order)
        pd.testing.assert_frame_equal(in_order, shuffled, check_exact=True)


def test_the_itemset_limit_is_exact_and_adjustable(miner):
    database = crisp([list("abcde"), ["a"], ["b"]])
    assert len(fz.mine(database, 0.3, miner=miner, max_itemsets=31)) == 31
    with pytest.raises(fz.LimitError, match=r"30 itemsets.*min_support.*max_length.*max_itemsets"):
        fz.mine(database, 0.3, miner=miner, max_itemsets=30)
    with pytest.raises(fz.LimitError, match="75 rules, and the limit is 74"):
        fz.find_rules(fz.mine(database, 0.3, miner=miner), max_rules=74)


@pytest.mark.skipif(sys.platform != "linux", reason="needs limits on memory")
@pytest.mark.parametrize("max_length", [None, 3])
def test_an_exploding_search_is_refused_under_caps_on_memory_and_time(miner, max_length):
    fz.mine(crisp([list("abcd")] * 40), 0.5, miner=miner)  # Compile outside the caps.
    program = f"""
from helpers import crisp, fz
database = crisp([range(600), *[["x"]] * 99])
fz.mine(database, 1 / 100, miner="{miner}", max_length={max_length}, threads=2)
"""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=ROOT / "tests",
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert "LimitError: the search would pass the limit of 2,000,000 itemsets" in done.stderr


def test_only_a_length_limit_that_ends_the_search_is_flagged(miner):
    database = crisp([list("abc")])
    flagged = [fz.mine(database, 1, miner=miner, max_length=n).cut_short for n in (1, 2, 3, 4)]
    assert flagged == [True, True, False, False]


def test_a_threshold_above_every_support_gives_empty_tables(miner):
    data = baskets([["a"], ["b"]])
    itemsets = fz.mine(fz.fuzzify(data, fz.learn(data)), 0.9, miner=miner)
    assert (len(fz.to_frame(itemsets)), len(fz.find_rules(itemsets))) == (0, 0)
    assert "sentence" in fz.find_rules(itemsets)
