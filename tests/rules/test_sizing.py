"""Bare defaults give a list of a sensible size, and a refusal names a value that works."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import crisp

import fuzzylib as fz
from fuzzylib.proposal.thresholds import propose_thresholds


def table(columns, shared, rows=2000):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns)) + shared * rng.normal(size=(rows, 1))
    return fz.read(pd.DataFrame(values).add_prefix("x"), layout="table")


def database_of(data):
    return fz.fuzzify(data, fz.learn(data, fitness="resolution"))


@pytest.mark.parametrize(("columns", "shared"), [(15, 1), (30, 0), (120, 1)])
def test_no_thresholds_give_a_sensible_list_and_say_which(columns, shared, caplog):
    database = database_of(table(columns, shared))
    rules = fz.find_rules(fz.mine(database))
    assert 20 < len(rules) <= 100_000
    chosen = dict(re.findall(r"(min_support|max_length) (\d[\d.]*\d|\d)", caplog.text))
    assert rules.equals(fz.find_rules(fz.mine(database, **{"min_support": 0.01} | chosen)))


def test_defaults_that_fit_are_left_alone(caplog):
    database = database_of(table(6, 1))
    assert fz.find_rules(fz.mine(database)).equals(fz.find_rules(fz.mine(database, 0.01)))
    assert "too many" not in caplog.text


def test_a_given_length_or_support_stays():
    database = database_of(table(15, 1))
    found = fz.mine(database, max_length=6)
    assert (found.settings.max_length, found.settings.support > 0.01) == (6, True)
    assert len(fz.find_rules(fz.mine(database, 0.02), significance=False)) > 100_000


def test_a_refusal_names_values_that_work(miner):
    database = database_of(table(15, 1))
    with pytest.raises(fz.LimitError) as refusal:
        fz.mine(database, 0.01, miner=miner, max_itemsets=20_000)
    named = dict(re.findall(r"(min_support|max_length) ([\d.]+)", str(refusal.value)))
    assert len(named) == 2
    for key, value in named.items():
        given = {"min_support": 0.01, key: value}
        assert len(fz.mine(database, miner=miner, max_itemsets=20_000, **given)) > 500

    with pytest.raises(fz.LimitError) as refusal:
        fz.find_rules(fz.mine(database, 0.05), max_rules=1000)
    support = re.search(r"min_support ([\d.]+)", str(refusal.value))[1]
    assert len(fz.find_rules(fz.mine(database, support), max_rules=1000)) > 300


def test_identical_long_baskets_need_a_length():
    with pytest.raises(fz.LimitError, match="terms, max_length 3 will work"):
        fz.mine(crisp([range(100)] * 2), 0.5)


def test_init_takes_no_noise_for_useful():
    assert propose_thresholds(table(8, 0), {"terms": "ga"}).useful == 0


def test_init_keeps_to_a_sensible_size(real_data):
    data = fz.read(real_data / "spambase.arff.gz")
    choice = propose_thresholds(data, {"terms": "ga"})
    database = fz.fuzzify(data, fz.learn(data, min_support=choice.min_support))
    itemsets = fz.mine(database, choice.min_support, max_length=choice.max_length)
    assert 50 <= len(fz.find_rules(itemsets, choice.min_confidence)) <= 100_000
