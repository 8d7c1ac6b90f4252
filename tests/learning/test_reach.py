"""The default fitness, which also counts what an item's terms explain of other items."""

import numpy as np
import oracles
import pandas as pd
import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.learning.reach import partner_sums, reach
from fuzzylib.learning.shapes import partition

WEIGHTS = ["k_overlap", "k_coverage", "k_usage", "k_resolution", "k_reach"]


def terms_of(frame, **settings):
    return fz.to_frame(fz.learn(fz.read(frame, layout="table"), **settings))


@pytest.fixture(scope="module")
def stepped():
    """y rises only while x goes from 0.7 to 0.8, which x's own values cannot show."""
    rng = np.random.default_rng(0)
    x, noise, other = rng.random(2000), rng.normal(0, 0.1, 2000), rng.normal(size=2000)
    return pd.DataFrame({"x": x, "y": np.interp(x, [0.7, 0.8], [0, 1]) + noise, "z": other})


@given(st.integers(0, 10**6), st.integers(1, 5), st.booleans())
def test_reach_equals_a_least_squares_fit(seed, count, tied):
    rng = np.random.default_rng(seed)
    values, peaks = np.sort(rng.uniform(1, 9, 40)), np.sort(rng.uniform(0, 10, count))
    values, peaks = (values.round(), peaks.round()) if tied else (values, peaks)
    targets = rng.normal(size=(50, 3))  # The last ten rows lack the item.
    targets -= targets.mean(axis=0)
    corners = partition(np.unique(peaks)[None])[0]
    degrees = np.zeros((50, len(corners)))
    degrees[:40] = [[oracles.triangle(x, *term) for term in corners] for x in values]

    def explained(*columns):
        design = np.column_stack(columns)
        return ((design @ np.linalg.lstsq(design, targets, rcond=1e-9)[0]) ** 2).sum(axis=0)

    joined = [*degrees.T, *degrees.cumsum(axis=1).T, *degrees[:, ::-1].cumsum(axis=1).T]
    best = np.max([explained(np.ones(50), condition) for condition in joined], axis=0)
    found = reach(peaks, partner_sums(values, targets[:40], 50))
    assert found == pytest.approx((explained(degrees) + best).sum() / 2, 1e-4)


def test_peaks_go_where_another_item_changes(stepped):
    peaks = terms_of(stepped).query("item == 'x'").peak.to_numpy()
    assert [np.abs(peaks - end).min() for end in (0.7, 0.8)] == pytest.approx([0, 0], abs=0.04)
    alone = terms_of(stepped, fitness="resolution").query("item == 'x'").peak.to_numpy()
    assert np.abs(alone - 0.8).min() + np.abs(alone - 0.7).min() > 0.06


def test_an_item_that_is_related_to_no_other_is_learned_from_its_own_values(stepped):
    together, alone = terms_of(stepped), terms_of(stepped[["z"]], fitness="resolution")
    assert together.query("item == 'z'").reset_index(drop=True).equals(alone)


def test_on_noise_no_item_sees_another_so_p_values_stay_valid():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        noise = pd.DataFrame(rng.lognormal(0, np.linspace(0.1, 2, 8), (150, 8))).add_prefix("x")
        assert terms_of(noise).equals(terms_of(noise, fitness="resolution"))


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
    assert len(fz.find_rules(itemsets, 0.3)) > 10
