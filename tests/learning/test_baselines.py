"""Fuzzy c-means and lateral tuning, against their definitions."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import baskets

import fuzzylib as fz


def column(values):
    return fz.read(pd.DataFrame({"x": values}), layout="table")


@pytest.mark.parametrize("count", [2, 3, 5])
def test_cmeans_peaks_are_a_fixed_point_of_bezdeks_equations(count):
    values = np.random.default_rng(count).lognormal(size=400).round(1)
    peaks = fz.learn(column(values), "cmeans", n_terms=count).table["peak"]
    distances = np.abs(values[:, None] - peaks)
    memberships = 1 / ((distances[:, :, None] / distances[:, None, :]) ** 2).sum(axis=2)
    assert len(peaks) == count
    assert peaks == pytest.approx(values @ memberships**2 / (memberships**2).sum(axis=0), rel=1e-4)


def test_cmeans_finds_clusters_of_unequal_size():
    values = np.repeat([1, 2, 20, 21, 50, 51], [200, 200, 20, 20, 5, 5])
    assert fz.learn(column(values), "cmeans").table["peak"] == pytest.approx(
        [1.5, 20.5, 50.5], 0.01
    )


@pytest.mark.parametrize("method", ["cmeans", "lateral"])
def test_items_with_one_value_or_two(method):
    data = baskets([{"same": 3, "two": 1 + row % 2} for row in range(20)])
    terms = fz.to_frame(fz.learn(data, method))
    assert list(terms[terms.item == "same"].term) == ["Any"]
    assert {"Low", "High"} <= set(terms[terms.item == "two"].term)


def test_lateral_shifts_whole_uniform_terms_as_well_as_a_grid_search_does():
    values = np.append(np.random.default_rng(0).beta(2, 5, 300) * 20, [0, 20])

    def fitness(peaks):
        degrees = np.maximum(1 - np.abs(values[:, None] - peaks) / 10, 0)
        degrees[values < peaks[0], 0] = degrees[values > peaks[2], 2] = 1
        supports = degrees.mean(axis=0)
        overlap = sum(max(1 - (peaks[b] - peaks[a]) / 10, 0) for a, b in [(0, 1), (0, 2), (1, 2)])
        return supports[supports >= 0.2].sum() / (1 + overlap)

    terms = fz.learn(column(values), "lateral", min_support=0.2)
    left, peaks, right = (terms.table[corner] for corner in ("left", "peak", "right"))
    assert np.abs(peaks - [0, 10, 20]).max() <= 5
    assert [*(peaks - left)[1:], *(right - peaks)[:2]] == pytest.approx([10] * 4)
    assert terms.history[0]["fitness"][-1] == pytest.approx(fitness(peaks))
    grid = product(np.linspace(-5, 4.99, 11), repeat=3)
    assert fitness(peaks) >= 0.995 * max(fitness(np.add(shifts, [0, 10, 20])) for shifts in grid)
