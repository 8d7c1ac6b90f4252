"""The terms of the default GA are those that a person would draw."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.core.database import described
from fuzzylib.learning.cuts import round_cuts
from fuzzylib.learning.fitness import Objective, at_cuts, evaluate_bins, item_sums

REAL = ["house8L.arff", "spambase.arff.gz", "business/air.csv.gz"]
REAL += [f"tables/{name}.arff.gz" for name in ("abalone", "bodyfat")]


def table(**columns):
    return fz.read(pd.DataFrame(columns), layout="table")


def terms_of(data, item, **settings):
    terms = described(data, fz.learn(data, **settings))
    return terms.table[terms.table["item"] == data.labels.index(item)]


@pytest.mark.parametrize("decimals", [0, 1, 6])
@pytest.mark.parametrize("seed", range(4))
def test_cuts_lie_where_a_class_changes(seed, decimals):
    x = np.random.default_rng(seed).uniform(10, 99, 1000).round(decimals)
    data = table(x=x, kind=np.array([*"abc"])[np.digitize(x, [40, 70])])
    assert terms_of(data, "x")["least"][1:] == pytest.approx([40, 70])


@pytest.mark.parametrize("seed", range(6))
def test_more_terms_come_only_where_the_data_calls_for_them(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 100, 2000)
    kinds = np.array([*"abcde"])[np.digitize(x, [10, 30, 60, 80])]
    assert terms_of(table(x=x, kind=kinds), "x")["least"][1:] == pytest.approx([10, 30, 60, 80])
    assert len(terms_of(table(x=x, kind=kinds), "x", n_terms=3)) == 3
    assert len(terms_of(table(x=x, y=x + rng.normal(0, 20, 2000)), "x")) == 3
    assert len(terms_of(table(x=x), "x")) == 3


@pytest.mark.parametrize("seed", range(4))
def test_losses_are_cut_from_gains_at_zero(seed):
    rng = np.random.default_rng(seed)
    profit = rng.normal(30, 40, 1000).round(2)
    low = terms_of(table(profit=profit, sales=profit + rng.normal(0, 40, 1000)), "profit")[0]
    assert low["most"] == pytest.approx(0)


def test_many_zeros_are_a_term_of_their_own():
    rng = np.random.default_rng(0)
    low = terms_of(table(x=rng.exponential(5, 900).round(2) * (rng.random(900) < 0.7)), "x")[0]
    assert (low["least"], low["most"]) == (0, 0)


def test_a_shops_profit_is_cut_at_zero(real_data):
    shop = fz.read(real_data / "business/superstore.csv.gz", layout="table")
    assert terms_of(shop, "Profit")[1]["least"] == 0


@pytest.mark.parametrize(
    ("low", "high", "offered", "refused"),
    [(0, 120, [7.5, 65, 110], [65.5, 111]), (1950, 2020, [1985], [1985.5])],
)
def test_only_round_cuts_are_offered(low, high, offered, refused):
    cuts = round_cuts(np.sort(np.random.default_rng(0).uniform(low, high, 9999)), quantities=False)
    assert set(offered) <= set(cuts.cuts)
    assert np.abs(np.subtract.outer(cuts.cuts, refused)).min() > 0.4


@given(st.integers(0, 10**6), st.integers(0, 2))
def test_the_fitness_of_bins_equals_a_direct_scan(seed, decimals):
    rng = np.random.default_rng(seed)
    values = np.sort(rng.uniform(10, 30, 80).round(decimals))
    grid = round_cuts(values, quantities=False)
    positions = [0, *np.sort(rng.choice(range(1, len(grid.cuts)), 3, replace=False))]
    bins = np.column_stack([grid.cuts[positions], positions, np.zeros(4)])
    objective = Objective(100.0, 0.15, 1.0, 1.0, 1.0, use_resolution=True, free_terms=3)
    found = evaluate_bins(bins, 4, at_cuts(item_sums(values, False), grid), objective, grid)[0]

    clipped = pd.Series(values.clip(*np.quantile(values, [0.01, 0.99])))
    by_term = clipped.groupby(np.digitize(values, grid.cuts[positions]))
    large = by_term.size()[lambda sizes: sizes >= 15]
    resolution = by_term.transform("mean").var() / clipped.var()
    plainness = 0.92 * np.prod(1 - 0.02 * grid.digits[positions])
    assert found == pytest.approx(large.sum() / 100 / (1 + 4 / len(large)) * resolution * plainness)


def test_the_ga_comes_close_to_the_best_of_all_cuts():
    values = np.sort(np.random.default_rng(0).lognormal(3, 0.5, 500).round())
    clipped = pd.Series(values.clip(*np.quantile(values, [0.01, 0.99])))

    def resolution(cuts):
        return clipped.groupby(np.digitize(values, cuts)).transform("mean").var() / clipped.var()

    best = max(map(resolution, combinations(round_cuts(values, quantities=False).cuts[1:], 2)))
    assert resolution(terms_of(table(x=values), "x")["least"][1:]) > 0.98 * best


def assert_well_drawn(data):
    """No term is a sliver or a ramp, and there are rows between any two tops."""
    terms = described(data, fz.learn(data)).table
    counts = []
    for item in data.numeric_items():
        of_item = terms[(terms["item"] == item) & (terms["left"] < terms["right"])]
        values = data.values_of(item)
        values = values[(of_item["left"][0] <= values) & (values <= of_item["right"][-1])]
        counts.append(len(of_item))
        commonest_share = np.unique(values, return_counts=True)[1].max() / len(values)
        for term in of_item if commonest_share < 0.9 else []:
            inside = values[(term["least"] <= values) & (values <= term["most"])]
            assert len(inside) >= 0.05 * len(values)
            median = inside[(len(inside) - 1) // 2]
            assert term["left"] == -np.inf or term["peak"] <= median
            assert term["right"] == np.inf or median <= term["peak_end"]
        for lower, upper in pairwise(of_item if commonest_share < 0.9 else []):
            between = (lower["peak_end"] <= values) & (values <= upper["peak"])
            assert between.mean() >= 0.02
    assert np.median(counts) == 3
    assert max(counts) <= 5


def test_the_penguins_terms_are_well_drawn():
    assert_well_drawn(fz.read(DATA / "penguins.csv", layout="table"))


@pytest.mark.parametrize("name", REAL)
def test_the_terms_of_real_tables_are_well_drawn(real_data, name):
    assert_well_drawn(fz.read(real_data / name, layout="table"))


def test_the_order_of_the_rows_changes_no_term():
    birds = pd.read_csv(DATA / "penguins.csv")
    one, other = (
        fz.to_frame(fz.learn(fz.read(frame, layout="table")))
        for frame in (birds, birds.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(one, other)


def test_columns_of_one_and_two_values():
    flag = np.arange(100) % 2
    terms = fz.to_frame(fz.learn(table(same=np.full(100, 3.0), flag=flag * 7.0, x=np.arange(100))))
    names = terms.groupby("item").term.agg(list)
    assert (names["same"], names["flag"]) == (["Any"], ["Low", "High"])
