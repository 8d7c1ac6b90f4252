"""A design effect is the factor by which dependence widens a test statistic's variance."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import chi2

from fuzzylib.core.dependence import Dependence, Repeats, Subjects, Timeline
from fuzzylib.core.design_effects import DesignEffects, excesses
from fuzzylib.core.matrices import SparseMatrix

ROWS = np.arange(600)
ITEMS = ["x", "y"]
BY_SUBJECT = Dependence(subjects=Subjects("who", ROWS // 10))
BY_TIME = Dependence(time=Timeline("when", ROWS.astype(float)))
KINDS = {
    "independent subjects": (BY_SUBJECT, lambda rng: rng.normal(size=600)),
    "subjects": (BY_SUBJECT, lambda rng: rng.normal(size=60).repeat(10) + rng.normal(size=600)),
    "copies": (
        Dependence(repeats=[Repeats(ITEMS, ROWS // 3)]),
        lambda rng: rng.normal(size=200).repeat(3),
    ),
    "independent days": (BY_TIME, lambda rng: rng.normal(size=600)),
    "autoregression": (BY_TIME, lambda rng: lfilter([1], [1, -0.7], rng.normal(size=600))),
    "random walks": (BY_TIME, lambda rng: rng.normal(size=600).cumsum()),
}


def pairs(draw, count):
    rng = np.random.default_rng(0)
    columns = np.array([[draw(rng), draw(rng)] for _ in range(count)])
    return columns - columns.mean(axis=2, keepdims=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_squared_z_over_its_design_effect_is_like_that_of_independent_rows(kind):
    dependence, draw = KINDS[kind]
    effects = DesignEffects(dependence)
    corrected = [
        len(x) * np.corrcoef(x, y)[0, 1] ** 2 / effects.of_link(ROWS, x, y, ITEMS)
        for x, y in pairs(draw, 400)
    ]
    assert np.mean(corrected) > 0.7
    assert np.mean(np.array(corrected) > chi2.isf(0.01, 1)) <= 0.02


def test_three_copies_are_worth_one_row():
    dependence, draw = KINDS["copies"]
    ((x, y),) = pairs(draw, 1)
    assert DesignEffects(dependence).of_link(ROWS, x, y, ITEMS) == pytest.approx(3)
    assert DesignEffects(dependence).of_link(ROWS, x, y, ["x", "another"]) == 1


def test_the_excess_of_a_sparse_column_is_that_of_its_formula():
    column = np.random.default_rng(0).random(600) * (ROWS // 10 % 7 == 0)
    held, centred = np.flatnonzero(column), column - column.mean()
    matrix = SparseMatrix.of([(held, column[held])], 600)
    expected = (centred.reshape(60, 10).sum(axis=1) ** 2).sum() / (centred**2).sum() - 1
    assert excesses(BY_SUBJECT, matrix, ["x"]) == pytest.approx([expected])
