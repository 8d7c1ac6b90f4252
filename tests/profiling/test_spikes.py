"""A lone value far from the rest is a spike, and an ordinary extreme is none."""

import numpy as np
import pandas as pd
import pytest
from helpers import learned

import fuzzylib as fz
from fuzzylib.profiling.spikes import spikes
from fuzzylib.settings.registry import TERM_METHODS

RNG = np.random.default_rng(0)
AGES = RNG.integers(18, 80, 1000)


def table(**columns):
    return fz.read(pd.DataFrame(columns), layout="table")


@pytest.mark.parametrize("codes", [[-200], [999], [-1], [0], [-1, 999]])
def test_a_code_far_from_the_values_is_a_spike(codes):
    assert spikes(table(age=np.append(AGES, codes * 20))) == {0: codes}


@pytest.mark.parametrize(
    "values",
    [
        np.append(AGES, [999] * 4),
        np.minimum(AGES, 65),
        AGES * (RNG.random(1000) < 0.5),
        RNG.poisson(1, 1000),
        RNG.lognormal(0, 2, 1000).round(),
        RNG.integers(0, 2, 1000),
        np.append(np.full(900, 12), np.tile([3, *range(5, 17)], 25)),
    ],
    ids=["rare", "capped", "many zeros", "counts", "skewed", "flag", "years at school"],
)
def test_ordinary_ends_are_no_spikes(values):
    assert spikes(table(x=values)) == {}


def test_the_copies_of_one_extreme_are_no_spike():
    incomes = np.append(RNG.normal(50, 5, 99), 400)
    assert spikes(table(income=incomes.repeat(10), age=AGES[:100].repeat(10))) == {}


@pytest.mark.parametrize("method", sorted(set(TERM_METHODS) - {"fixed"}))
def test_a_spike_is_in_its_own_term_alone(method):
    data = table(age=np.append(AGES, [-200] * 50))
    database = fz.fuzzify(data, learned(data, method, keep="all"))
    at_the_spike = [database.column(term)[-1] for term in range(len(database.terms))]
    assert at_the_spike == [1] + [0] * (len(at_the_spike) - 1)
    assert database.column(0).sum() == 50
