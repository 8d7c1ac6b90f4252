"""A sentence read as it is written selects the rows that its terms do."""

import numpy as np
import pandas as pd
import pytest
from helpers import baskets, crisp, fuzzy, learned
from hypothesis import given
from hypothesis import strategies as st
from printed import in_printed_range

import fuzzylib as fz
from fuzzylib.output.wording import phrase

METHODS = ["ga", "ga_published", "hedge", "hedge_tuned", "uniform", "quantile", "crisp"]
COLUMNS = {
    "counts": lambda rng: rng.geometric(0.25, 60),
    "prices": lambda rng: (rng.lognormal(1, 1.5, 60) + 0.01).round(2),
    "years": lambda rng: rng.integers(1995, 2012, 60),
    "crowded": lambda rng: 1e6 + rng.random(60) * 1e-3,
    "tiny": lambda rng: rng.lognormal(-20, 2, 60),
    "huge": lambda rng: rng.lognormal(45, 2, 60),
    "signed": lambda rng: rng.normal(size=60).round(1),
}


def phrases(database):
    return [phrase(database.terms, term) for term in range(len(database.terms))]


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), kind=st.sampled_from([*COLUMNS]), bought=st.booleans())
def test_a_printed_range_selects_the_rows_of_degree_a_half_or_more(method, seed, kind, bought):
    values = COLUMNS[kind](np.random.default_rng(seed))
    layout = "matrix" if bought and kind != "signed" else "table"
    data = fz.read(pd.DataFrame({"x": values}), layout=layout)
    database = fz.fuzzify(data, learned(data, method, generations=3, keep="all"))
    for term, (text, row) in enumerate(zip(phrases(database), database.terms.table, strict=True)):
        degrees = database.column(term)  # A value half-way between two terms goes to the upper.
        expected = (degrees > 0.5) | ((degrees == 0.5) & (values < row["peak"]))
        if method == "hedge":
            expected = (row["left"] <= values) & (values < row["right"])
        assert list(in_printed_range(values, text)) == list(expected), text
        assert kind not in ("counts", "years") or "." not in text


def test_a_range_is_not_its_peak():
    frame = pd.DataFrame({"x": [20, 25, 30, 35]})
    assert phrases(fuzzy(frame, (1, 100))) == ["x is Low (50 or less)", "x is High (60 or more)"]


def test_whole_quantities_get_whole_ranges():
    data = baskets([{"a": amount} for amount in (1, 2, 3, 9, 14, 15)])

    def said(*method, **settings):
        return phrases(fz.fuzzify(data, fz.learn(data, *method, **settings)))

    assert said("fixed", peaks=[4, 5, 24]) == [
        "a is Low (1 to 4)",
        "a is Middle (5 to 14)",
        "a is High (15 or more)",
    ]
    assert said("fixed", peaks=[1, 2])[0] == "a is Low (exactly 1)"
    assert said("fixed", peaks=[1]) == ["a is bought"]
    assert said("hedge", domain=[0, 8])[1] == "a is More Low (exactly 1)"


def test_the_range_follows_the_data_that_is_mined():
    terms = fz.learn(baskets([{"a": 1}]), "fixed", peaks=[1, 4])
    assert (
        phrases(fz.fuzzify(baskets([{"a": 2.25}, {"a": 2.75}]), terms))[0]
        == "a is Low (2.5 or less)"
    )


def test_a_range_on_real_data_holds_as_often_as_its_term(real_data):
    data = fz.read(real_data / "tables/autompg.arff.gz")
    database = fz.fuzzify(data, fz.learn(data, "ga_published"))
    item = data.items.index("acceleration")
    for term in np.flatnonzero(database.terms.table["item"] == item):
        as_written = in_printed_range(data.values_of(item), phrases(database)[term])
        assert as_written.mean() == pytest.approx(database.column(term).mean(), abs=0.15)


def test_a_two_valued_column_keeps_both_values():
    data = fz.read(pd.DataFrame({"x": range(20), "flag": [0] * 17 + [1] * 3}), layout="table")
    database = fz.fuzzify(data, fz.learn(data, "quantile"))
    assert phrases(database)[:2] == ["flag is Low (exactly 0)", "flag is High (exactly 1)"]
    assert "flag=High" in set(fz.find_rules(fz.mine(database, 0.01), 0.3).consequent)


def test_a_term_that_always_holds_is_in_no_rule(miner):
    itemsets = fz.mine(crisp([["bag", "a", "b"], ["bag", "a", "b"], ["bag"]]), miner=miner)
    assert list(fz.find_rules(itemsets, 0).sentence) == [
        "If a is bought, then b is bought.",
        "If b is bought, then a is bought.",
    ]
    assert len(itemsets) == 7
