"""The default fitness, which also counts what an item's terms explain of other items."""

from dataclasses import replace

import null_data
import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.core.dependence import Dependence
from fuzzylib.learning.partners import Relations
from fuzzylib.learning.reach import partner_sums, reach

WEIGHTS = ["k_overlap", "k_coverage", "k_usage", "k_resolution", "k_reach"]


def terms_of(frame, **settings):
    return fz.to_frame(fz.learn(fz.read(frame, layout="table"), **settings))


@pytest.fixture(scope="module")
def stepped():
    """y rises only while x goes from 0.7 to 0.8, which x's own values cannot show."""
    rng = np.random.default_rng(0)
    x, noise, other = rng.random(2000), rng.normal(0, 0.1, 2000), rng.normal(size=2000)
    return pd.DataFrame({"x": x, "y": np.interp(x, [0.7, 0.8], [0, 1]) + noise, "z": other})


def partnered(data):
    """The labels of the items that have a partner."""
    relations = Relations(data)
    items = data.numeric_items().tolist()
    return {data.labels[item] for item in items if len(relations.partners(item).best)}


@given(st.integers(0, 10**6), st.integers(0, 4), st.booleans())
def test_reach_equals_a_least_squares_fit(seed, count, tied):
    rng = np.random.default_rng(seed)
    values, cuts = np.sort(rng.uniform(1, 9, 40)), np.sort(rng.uniform(0, 10, count))
    values, cuts = (values.round(), cuts.round()) if tied else (values, cuts)
    targets = rng.normal(size=(50, 3))  # The last ten rows lack the item.
    targets -= targets.mean(axis=0)
    ranges = np.zeros((50, count + 1))
    ranges[np.arange(40), np.digitize(values, cuts)] = 1

    def explained(*columns):
        design = np.column_stack(columns)
        return ((design @ np.linalg.lstsq(design, targets, rcond=1e-9)[0]) ** 2).sum(axis=0)

    joined = [*ranges.T, *ranges.cumsum(axis=1).T, *ranges[:, ::-1].cumsum(axis=1).T[:-1]]
    best = np.max([explained(np.ones(50), condition) for condition in joined], axis=0)
    found = reach(cuts, partner_sums(values, targets[:40], 50))
    assert found == pytest.approx((explained(ranges) + best).sum() / 2, 1e-4)


def test_a_cut_goes_where_another_item_changes(stepped):
    def distance(terms):
        above_cuts = terms.query("item == 'x'")[1:]
        return ((above_cuts.left + above_cuts.peak) / 2 - 0.75).abs().min()

    assert distance(terms_of(stepped)) < 0.015
    assert distance(terms_of(stepped[["x"]])) > 0.03


def test_an_item_that_is_related_to_no_other_is_learned_from_its_own_values(stepped):
    together, alone = (terms_of(f).query("item == 'z'") for f in (stepped, stepped[["z"]]))
    assert together.reset_index(drop=True).dropna(axis=1).equals(alone.dropna(axis=1))


def test_on_noise_no_item_has_a_partner_so_p_values_stay_valid():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        noise = pd.DataFrame(rng.lognormal(0, np.linspace(0.1, 2, 8), (150, 8))).add_prefix("x")
        assert not partnered(fz.read(noise, layout="table"))


DEPENDENT = [null_data.few_patients, null_data.random_walks, null_data.several_series]
DEPENDENT += [null_data.trends, null_data.joined, null_data.joined_without_id]


@pytest.mark.parametrize("kind", DEPENDENT)
def test_rows_that_depend_on_each_other_make_no_partners(kind):
    draws = [kind(np.random.default_rng(seed), False) for seed in range(4)]
    assert not any(map(partnered, draws))
    assert any(partnered(replace(data, dependence=Dependence())) for data in draws)


def test_copies_of_rows_make_no_partners():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 6))).add_prefix("x")
    data = fz.read(pd.concat([noise] * 8), layout="table")
    assert not partnered(data)
    assert partnered(replace(data, dependence=Dependence()))


@pytest.mark.parametrize("kind", [null_data.autoregression, null_data.rows_three_times])
def test_a_real_link_among_dependent_rows_still_makes_partners(kind):
    assert set() < partnered(kind(np.random.default_rng(0), True)) <= {"x0", "x1"}


def test_a_restatement_or_a_shared_spike_makes_no_partner(stepped):
    assert not partnered(fz.read(stepped[["z"]].assign(twice=2 * stepped.z), layout="table"))
    assert not partnered(null_data.shared_spike(np.random.default_rng(0), False))


def test_each_part_of_the_fitness_can_be_left_out(stepped):
    assert terms_of(stepped, k_reach=0).equals(terms_of(stepped, fitness="resolution"))
    assert terms_of(stepped, k_reach=0, k_resolution=0).equals(terms_of(stepped, fitness="book"))


@pytest.mark.parametrize("method", ["ga", "ga_published"])
@pytest.mark.parametrize("zeros", [*zip(WEIGHTS), WEIGHTS[:3], WEIGHTS[1:3], WEIGHTS])
def test_every_weight_may_be_zero(stepped, method, zeros):
    data = fz.read(stepped, layout="table")
    terms = fz.learn(data, method, fitness="reach", generations=5, **dict.fromkeys(zeros, 0))
    assert all(0 < course["fitness"][-1] < np.inf for course in terms.history.values())


def test_high_stays_common_enough_for_rules_on_baskets():
    data = fz.read(DATA / "groceries.csv.gz")
    itemsets = fz.mine(fz.fuzzify(data, fz.learn(data)), 0.01, consequent="beef=High")
    assert len(fz.find_rules(itemsets, 0.2)) > 10
