"""The greedy choice by which benchmarks/trees.py compares terms with trees."""

import numpy as np
import pandas as pd
import pytest

import fuzzylib as fz
from benchmarks.trees import greedy_rules, quantile_with_as_many


@pytest.fixture(scope="module")
def data():
    """y falls by 2 where x passes 70, and rises by 1 where z passes 20."""
    rng = np.random.default_rng(0)
    x, z = rng.uniform(0, 100, (2, 1000))
    y = (z > 20) - 2.0 * (x > 70) + rng.normal(0, 0.5, 1000)
    return fz.read(pd.DataFrame({"x": x, "y": y, "z": z}), layout="table")


def test_the_greedy_choice_takes_the_true_steps_first(data):
    items = [data.labels.index(name) for name in "xz"]
    antecedents = [{item: (cut, np.inf)} for item in items for cut in range(10, 100, 10)]
    (first, falls), (second, rises) = greedy_rules(data, antecedents)[:2]
    assert (first, second) == ({"x": (70, np.inf)}, {"z": (20, np.inf)})
    assert (falls["y"][0], rises["y"][1]) == (-np.inf, np.inf)


def test_quantile_gets_as_many_terms_for_each_item(data):
    few, many = (fz.to_frame(fz.learn(data, "uniform", n_terms=count)) for count in (2, 5))
    terms = fz.learn(data, pd.concat([few[few.item == "x"], many[many.item != "x"]]))
    sizes = fz.to_frame(quantile_with_as_many(data, terms)).groupby("item").size()
    assert sizes.to_dict() == {"x": 2, "y": 5, "z": 5}
