"""A value such as -200 is a term of its own, whatever the method."""

import numpy as np
import pandas as pd
import pytest
from helpers import learned, supports_of
from matplotlib.figure import Figure

import fuzzylib as fz
from fuzzylib.output.page.illustrations import histograms
from fuzzylib.settings.registry import TERM_METHODS


@pytest.fixture(scope="module")
def frame():
    """A tenth of x is -200, and a twentieth of y is 999."""
    rng = np.random.default_rng(0)
    x = rng.normal(20, 4, 400).round(1)
    y = (x + rng.normal(0, 3, 400)).round(1)
    x[:40], y[30:50] = -200, 999
    return pd.DataFrame({"x": x, "y": y})


@pytest.fixture(scope="module")
def data(frame):
    return fz.read(frame, layout="table")


@pytest.mark.parametrize("method", TERM_METHODS)
def test_a_spike_is_in_its_own_term_and_in_no_other(frame, data, method):
    database = fz.fuzzify(data, learned(data, method))
    terms = fz.to_frame(database.terms)
    for item, spike in (("x", -200), ("y", 999)):
        at_spike = (frame[item] == spike).to_numpy()
        of_item = terms[(terms.item == item) & terms.kept]
        holding = [term for term in of_item.index if database.column(term)[at_spike].any()]
        assert list(terms.term[holding]) == [str(spike)]
        assert (database.column(holding[0]) == at_spike).all()
        assert len(of_item) > 1
    found = [supports_of(fz.mine(database, 0.02, miner=m)) for m in ("apriori", "fpgrowth")]
    assert found[0] == found[1]
    assert found[0][frozenset([("x", "-200"), ("y", "999")])] == pytest.approx(10 / 400)


def test_the_other_terms_are_those_of_the_other_values(frame, data):
    with_gaps = fz.read(frame.replace([-200, 999], np.nan), layout="table")
    terms, expected = (fz.to_frame(fz.learn(given)) for given in (data, with_gaps))
    ordinary = terms[~terms.term.isin(["-200", "999"])]
    counts = expected.support * len(with_gaps)
    assert list(ordinary.support * len(data)) == pytest.approx(list(counts))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_spikes_and_flat_tops_are_saved_and_loaded(data, tmp_path, suffix):
    terms, path = fz.to_frame(fz.learn(data)), tmp_path / f"terms.{suffix}"
    assert "trapezoid" in set(terms["shape"])
    getattr(terms, f"to_{suffix}")(path, index=False)
    pd.testing.assert_frame_equal(fz.to_frame(fz.learn(data, path)), terms)


@pytest.mark.parametrize(("item", "spike"), [("x", "-200"), ("y", "999")])
def test_a_spike_is_drawn_beside_the_axis_and_does_not_squash_it(data, item, spike):
    panel = fz.plot_terms(data, fz.learn(data), item, ax=Figure().subplots())
    low, high = panel.get_xlim()
    (label,) = panel.texts
    assert label.get_text() == spike
    assert -10 < low < label.get_position()[0] < high < 50


def test_the_reports_histograms_leave_spikes_out(data):
    found = histograms(data)
    assert list(found.counts.sum(axis=1)) == [360, 380]
    assert (found.start > -10).all() and (found.start + found.step * found.bins < 50).all()
