import numpy as np
import oracles
import pandas as pd
import pytest
from helpers import DATA, baskets, fuzzy
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.evaluation.summary import resolution
from fuzzylib.learning import methods
from fuzzylib.learning.fitness import Objective, evaluate, item_sums, overlap
from fuzzylib.settings.method import Settings
from fuzzylib.settings.recipe import Recipe
from fuzzylib.settings.registry import TERM_METHODS

BOOK = np.array([[0, 3, 5], [3, 5, 10], [6, 13, 16], [15, 20, 20]], float)
GENETIC = ["ga", "ga_published", "hedge_tuned"]
METHODS = [name for name in TERM_METHODS if name != "fixed"]


@pytest.fixture(scope="module")
def planted():
    return fz.read(simulate={"kind": "planted", "transactions": 1500, "items": 12, "rules": 3})


def triangles_of(terms, item):
    rows = terms.table[terms.table["item"] == item]
    return np.column_stack([rows["left"], rows["peak"], rows["right"]])


def test_the_books_chromosome():
    terms = pd.DataFrame(BOOK, columns=["left", "peak", "right"]).assign(item="a", term=[*"wxyz"])
    supports = fz.to_frame(fz.learn(baskets([{"a": 7}]), terms)).support
    assert list(supports.round(2)) == [0, 0.6, 0.14, 0]
    assert overlap(BOOK, 4) == 0


@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.booleans())
def test_fast_fitness_equals_a_direct_scan(seed, tied, quantities, with_resolution):
    rng = np.random.default_rng(seed)
    values, corners = rng.uniform(1, 9, 40), rng.uniform(0, 9, (rng.integers(1, 5), 3))
    if tied:  # Values on corners, vertical edges and spikes.
        values, corners = values.round(), corners.round()
    if not quantities:
        values, corners = values - 1000, corners - 1000
    values, corners = np.sort(values), np.sort(corners, axis=1)
    corners = corners[np.argsort(corners[:, 1])]
    corners[-1, 2] = np.inf
    goal = Objective(50.0, 0.1, 1.0, 1.0, 1.0, with_resolution)
    fast = evaluate(corners, len(corners), item_sums(values, quantities), goal)[0]
    assert fast == pytest.approx(
        oracles.fitness(values, corners, 50, 0.1, quantities, with_resolution)
    )


@pytest.mark.parametrize("method", GENETIC)
def test_history_rises_to_the_true_fitness_of_the_terms(planted, method):
    fitness = "book" if method == "ga_published" else "resolution"
    terms = fz.learn(planted, method, min_support=0.04, generations=40, fitness=fitness)
    assert len(terms.history) == 12
    for item, history in terms.history.items():
        values, corners = planted.values_of(item), triangles_of(terms, item)
        scanned = oracles.fitness(values, corners, 1500, 0.04, True, method != "ga_published")
        assert history["fitness"][-1] == pytest.approx(scanned)
        assert len(history) == 41
        assert (np.diff(history["fitness"]) >= 0).all()
    assert any(h["fitness"][-1] > h["fitness"][0] for h in terms.history.values())


@pytest.mark.parametrize("baseline", ["uniform", "quantile"])
def test_ga_is_never_less_fit_than_the_baselines(planted, baseline):
    learned, plain = fz.learn(planted, generations=0, k_reach=0), fz.learn(planted, baseline)
    for item, history in learned.history.items():
        corners = triangles_of(plain, item)
        floor = oracles.fitness(planted.values_of(item), corners, 1500, 0.01, True, True)
        assert history["fitness"][-1] >= floor - 1e-12


def test_ga_finds_planted_levels():
    rng = np.random.default_rng(0)
    data = baskets([{"a": q} for q in rng.choice([1, 2, 6, 7, 8, 22, 23, 24, 25, 26], 2000)])
    terms = fz.to_frame(fz.learn(data))
    assert (list(terms.term), terms.peak[0]) == (["Low", "Middle", "High"], 2)
    assert 6 <= terms.peak[1] <= 8
    assert 22 <= terms.peak[2] <= 26


@pytest.mark.parametrize("method", ["ga", "hedge_tuned", "uniform", "quantile", "crisp"])
def test_degrees_of_a_partition_sum_to_one(planted, method):
    terms = fz.to_frame(fz.learn(planted, method, n_terms=5))
    sums = terms.groupby("item").support.sum()
    assert list(sums) == pytest.approx(planted.frequencies / len(planted), abs=1e-6)


def test_resolution_equals_a_direct_scan(planted):
    terms = fz.learn(planted, "quantile")
    expected = oracles.resolution(planted.values_of(0), triangles_of(terms, 0), True)
    assert resolution(planted, fz.fuzzify(planted, terms), 0) == pytest.approx(expected, abs=1e-6)


def test_baselines_put_their_peaks_where_they_say():
    data = baskets([{"a": q} for q in [1, 1, 1, 2, 3, 4, 5, 6, 101]])
    assert list(fz.to_frame(fz.learn(data, "uniform")).peak) == [1, 51, 101]
    assert list(fz.to_frame(fz.learn(data, "quantile")).peak) == [1, 3, 6]
    bins = fz.to_frame(fz.learn(data, "crisp"))
    assert (list(bins.right), list(bins.support)) == ([2, 5, np.inf], pytest.approx([1 / 3] * 3))


@pytest.mark.parametrize("method", GENETIC)
def test_shards_and_threads_never_change_the_terms(planted, method):
    recipe = Recipe.of(Settings.parse({"terms": method, "generations": 10}).resolved())
    shards = [methods.learn_shard(planted, recipe, shard=shard, shards=5) for shard in range(5)]
    whole = fz.to_frame(methods.learn(planted, recipe, threads=2))
    assert fz.to_frame(methods.gather(planted, shards, "all")).equals(whole)


@pytest.mark.parametrize("method", GENETIC)
def test_the_seed_changes_the_search(method):
    data = fz.read(DATA / "penguins.csv", layout="table")
    one, other = (fz.to_frame(fz.learn(data, method, generations=2, seed=seed)) for seed in (0, 1))
    assert not one.equals(other)


def test_a_stalled_search_stops_early(planted):
    histories = fz.learn(planted, generations=1000, stall=5).history.values()
    assert all(len(h) < 100 and len(set(h["fitness"][-6:])) == 1 for h in histories)


def test_items_that_cannot_be_split_get_the_term_any():
    rows = [{"same": 3, "split": 1 + at % 2} for at in range(96)]
    rows += [{"rare": 1}, {"rare": 5}, *({"scattered": q} for q in (1, 50, 100))]
    terms = fz.learn(baskets(rows), min_support=0.029)
    names = fz.to_frame(terms).groupby("item").term.agg(list).to_dict()
    assert names == {
        "rare": ["Any"],
        "same": ["Any"],
        "scattered": ["Any"],
        "split": ["Low", "High"],
    }
    assert terms.items.index("rare") not in terms.history


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("values", [[5.0] * 4, [0.0, 1, 1, 0], [-3.0], [1e-30, 2e-30, 1e30]])
def test_degenerate_columns_get_valid_terms(method, values):
    data = fz.read(pd.DataFrame({"x": values, "y": values}), layout="table")
    terms = fz.learn(data, method)
    table = fz.to_frame(terms)
    assert ((table.left <= table.peak) & (table.peak <= table.right)).all()
    assert (table.groupby("item").support.max() > 0).all()
    assert not fz.find_rules(fz.mine(fz.fuzzify(data, terms))).isna().any().any()


def test_degrees_equal_the_triangles():
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(0, 2, 200).round(1)})
    database = fuzzy(frame, (-1, 0.3, 2))
    for term, column in enumerate(oracles.degrees(frame, fz.to_frame(database.terms)).values()):
        assert database.column(term) == pytest.approx(column, abs=6e-8)
