"""Every built-in method returns valid terms, for any number of terms and any finite column."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.settings.registry import TERM_METHODS

LARGEST = 1e150
SIZES = [5e-324, 1e-320, 1e-300, 1e-160, 1e-9, 1, 1e9, 1e149]
SHORT_SEARCH = {"population": 8, "generations": 8}
GAS = ("ga", "ga_published", "hedge_tuned", "lateral")


@st.composite
def columns(draw):
    """Any floats, or a cloud of any size and place, with ties and a few values from far away."""
    anything = st.floats(-LARGEST, LARGEST)
    if draw(st.booleans()):
        return np.repeat(draw(st.lists(anything, min_size=1, max_size=12)), draw(st.integers(1, 9)))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    cloud = rng.normal(size=draw(st.integers(2, 120))).round(draw(st.integers(0, 3)))
    centre, width = draw(st.sampled_from([0, *SIZES])), draw(st.sampled_from(SIZES))
    return np.append(centre + width * cloud, draw(st.lists(anything, max_size=2)))


def settings_for(method, n_terms, seed):
    if method == "fixed":
        return {"peaks": list(range(n_terms))}
    if method == "hedge":
        return {"hedges": n_terms % 4}
    common = {"n_terms": n_terms | 1 if method == "hedge_tuned" else n_terms, "seed": seed}
    return common | SHORT_SEARCH if method in GAS else common


def assert_valid(data, terms):
    table = fz.to_frame(terms)
    assert set(table.item) == set(data.labels)
    assert np.isfinite(table.peak).all()
    assert ((table.left <= table.peak) & (table.peak <= table.right)).all()
    assert not table.duplicated(["item", "term"]).any()
    for _, of_item in table.groupby("item"):
        assert of_item.peak.is_monotonic_increasing
    assert table.support.between(0, 1).all()
    assert all(np.isfinite(course["fitness"]).all() for course in terms.history.values())
    fz.learn(data, table)  # They pass the checks of a file of terms too.


@pytest.mark.parametrize("method", TERM_METHODS)
@settings(max_examples=60)
@given(column=columns(), n_terms=st.integers(2, 7), seed=st.integers(0, 9), baskets=st.booleans())
def test_every_method_gives_valid_terms(method, column, n_terms, seed, baskets):
    """The second column follows the first, so that each is the other's partner."""
    ranks = column.argsort().argsort() + 1.0
    frame = pd.DataFrame({"x": np.abs(column) + 5e-324 if baskets else column, "y": ranks})
    data = fz.read(frame, layout="matrix" if baskets else "table")
    terms = fz.learn(data, method, **settings_for(method, n_terms, seed))
    assert_valid(data, terms)
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, terms), 0.1), 0.1)
    findings = fz.discover(data, terms)
    for table in (rules, findings):
        assert np.isfinite(table[["confidence", "lift"]]).all(axis=None)
        assert not table.sentence.str.contains(r"\b(?:nan|inf)\b").any()


def test_a_term_between_two_neighbouring_values_is_merely_empty():
    """Its count once came out just below zero, and the fitness as NaN."""
    rng = np.random.default_rng(0)
    x = rng.normal(0.36, 0.12, 180).round(2)
    data = fz.read(pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.05, 180)}), layout="table")
    for method in ("ga", "hedge_tuned"):
        for seed in range(30):
            assert_valid(data, fz.learn(data, method, n_terms=7, seed=seed))


def test_wine_with_seven_terms(real_data):
    wine = fz.read(real_data / "tables/wine.arff.gz")
    terms = fz.to_frame(fz.learn(wine, "ga", n_terms=7, seed=7))
    assert terms.groupby("item").size().min() >= 2


@pytest.mark.parametrize("method", ["ga", "hedge_tuned", "quantile", "cmeans"])
def test_the_smallest_numbers_get_as_many_terms_as_any(method):
    data = fz.read(pd.DataFrame({"x": np.arange(1, 200) * 1e-320}), layout="table")
    assert list(fz.to_frame(fz.learn(data, method)).term) == ["Low", "Middle", "High"]
