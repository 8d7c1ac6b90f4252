"""Copies of a record are found without being named, and chance agreement is not taken for one."""

import null_data
import numpy as np
import pandas as pd
from helpers import DATA

import fuzzylib as fz


def dependence(frame):
    return fz.read(frame, layout="table").dependence


def test_a_file_that_is_there_three_times():
    rows = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (200, 5))).add_prefix("x")
    (repeats,) = dependence(pd.concat([rows] * 3).sample(frac=1, random_state=0)).repeats
    assert set(np.bincount(repeats.codes)) == {3}


def test_the_customers_of_a_join_are_recovered():
    rng = np.random.default_rng(0)
    customers = pd.DataFrame(rng.normal(40, 10, (100, 3)).round(2), columns=[*"abc"])
    whose = rng.integers(0, 100, 1000)
    (repeats,) = dependence(customers.iloc[whose].assign(amount=rng.random(1000))).repeats
    assert list(pd.factorize(repeats.codes)[0]) == list(pd.factorize(whose)[0])


def test_independent_rows_with_ties_have_no_repeats():
    rng = np.random.default_rng(0)
    assert not dependence(pd.DataFrame(rng.normal(40, 10, (2000, 6)).round()).add_prefix("x"))
    assert not dependence(DATA / "penguins.csv")


def test_series_that_share_their_dates_are_told_apart():
    series = null_data.several_series(np.random.default_rng(0), False).dependence.series
    assert list(np.unique(series, return_counts=True)[1]) == [150] * 5
