"""The yardstick and the search against their naive versions."""

import findings_oracles as naive
import numpy as np
import pandas as pd
import pytest
from helpers import DATA, random_table
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.findings.beam import best_candidates, discounts
from fuzzylib.findings.conditions import conditions
from fuzzylib.findings.design import Design, Goal
from fuzzylib.findings.examination import Examiner, Finding
from fuzzylib.findings.regression import Regression
from fuzzylib.findings.selection import ForwardSelection

TEN = ["house8L.arff", "keel_cleveland.dat", DATA / "penguins.csv"]
TEN += [f"tables/{name}.arff.gz" for name in ("abalone", "autompg", "bodyfat", "cal_housing")]
TEN += [f"tables/{name}.arff.gz" for name in ("diabetes", "stock", "wine")]


def small_data(seed, baskets, items=5):
    frame = random_table(seed, 400, items, 0.6 if baskets else 0.95, tied=baskets)
    frame = frame.reset_index(drop=True)
    if baskets:
        frame["c1"] = frame.c1.where(frame.c0.notna())
        return (frame * 7).round().add(1).dropna(how="all")
    frame["c1"] = np.where(frame.c1 > 0.7, "big", np.where(frame.c1 > 0.2, "mid", "small"))
    return frame


def read(frame, baskets):
    return fz.read(frame, layout="matrix" if baskets else "table")


@settings(max_examples=10)
@given(st.integers(0, 999), st.booleans())
def test_explained_equals_a_naive_fit(seed, baskets):
    frame = small_data(seed, baskets)
    frames = frame[:280], frame[280:]
    training, held_out = (read(part, baskets) for part in frames)
    findings = fz.discover(training)
    expected = naive.explained(naive.rules_of(findings), *frames, baskets)
    assume(len(findings))
    assert fz.explained(findings, training, held_out) == pytest.approx(expected, abs=1e-6)

    terms = fz.learn(training, "quantile")
    rules = fz.find_rules(fz.mine(fz.fuzzify(training, terms), 0.05), 0, rank_by="leverage")
    corners = {
        (t.item, t.term): None if t.shape == "category" else (t.left, t.peak, t.right)
        for t in fz.to_frame(terms).itertuples()
    }
    pairs = zip(rules.antecedent_items, rules.antecedent_terms, strict=True)
    rules["antecedent_corners"] = [[corners[key] for key in zip(*p, strict=True)] for p in pairs]
    expected = naive.explained(naive.rules_of(rules), *frames, baskets)
    assert fz.explained(rules, training, held_out, terms) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("baskets", [False, True])
def test_items_may_be_measured_a_few_at_a_time(monkeypatch, baskets):
    training, held_out = read(small_data(0, baskets), baskets).split(0.3, 0)
    findings = fz.discover(training)
    at_once = fz.explained(findings, training, held_out)
    monkeypatch.setattr("fuzzylib.findings.explained._ENTRIES_AT_ONCE", 500)
    assert 0 < fz.explained(findings, training, held_out) == pytest.approx(at_once, rel=1e-12)


def test_a_mirror_counts_for_nothing():
    x = np.random.default_rng(0).normal(size=400)
    training, held_out = read(pd.DataFrame({"a": x, "b": x}), False).split(0.3, 0)
    there, back = (fz.discover(training, count=1, consequent=item) for item in "ab")
    alone = fz.explained(there, training, held_out)
    assert 0.3 < alone <= 0.5
    assert fz.explained(pd.concat([there, back]), training, held_out) == alone
    assert fz.explained(there[:0], training, held_out) == 0


def design_and_conditions(frame, baskets):
    data = read(frame, baskets)
    offered = conditions(data, fz.learn(data, "quantile", n_terms=2))
    described = [
        (offered.label_of(t), offered.names[t], None if np.isnan(row["peak"]) else row.item()[2:5])
        for t, row in enumerate(offered.table)
    ]
    return Design(data, offered, np.ones(len(offered), bool)), described


@settings(max_examples=10)
@given(st.integers(0, 999), st.booleans(), st.integers(0, 3))
def test_candidates_have_their_naive_gains(seed, baskets, item):
    frame = small_data(seed, baskets, items=4)
    design, described = design_and_conditions(frame, baskets)
    first = int(np.flatnonzero(design.items != item)[0])
    gains = naive.gains(frame, described, f"c{item}", [(described[first],)], baskets)
    found = best_candidates(Regression(design, Goal(item), ((first,),)), frozenset([item]), 2)
    assume(len(found) > 5)  # In baskets only a rise counts, which can leave few.
    for candidate in found:
        expected = gains[tuple(described[c] for c in candidate.antecedent)]
        assert candidate.gain == pytest.approx(expected, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_equals_trying_everything_at_each_step(seed, monkeypatch):
    def untested(_, fit, candidate):
        return Finding(fit.goal, candidate.antecedent, -1, *candidate[:2], 0)

    monkeypatch.setattr("fuzzylib.findings.screening.shortlist", lambda _, all_of, __: all_of)
    monkeypatch.setattr(Examiner, "examine", untested)
    frame = small_data(seed, baskets=False, items=4)
    design, described = design_and_conditions(frame, baskets=False)
    found = ForwardSelection(design, [Goal(item) for item in range(4)], 2).select(3)
    arrows, earlier = set(), {item: [] for item in frame}
    for finding in found:
        scores = [
            gain * discounts(design, np.array([[described.index(c) for c in own]]))[0]
            for item in frame
            for own, gain in naive.gains(frame, described, item, earlier[item]).items()
            if not any(naive.leads_to(arrows, item, condition[0]) for condition in own)
        ]
        assert finding.merit == pytest.approx(max(scores), rel=1e-4)
        item, own = f"c{finding.goal.item}", tuple(described[c] for c in finding.antecedent)
        earlier[item].append(own)
        arrows |= {(condition[0], item) for condition in own}
    assert len(found) == 3


def test_measurements_have_the_same_gains_alone_and_in_blocks(monkeypatch):
    design, _ = design_and_conditions(small_data(0, baskets=False, items=11), baskets=False)
    in_blocks = [Regression(design, Goal(item), ()).single_gains for item in range(11)]
    monkeypatch.setattr("fuzzylib.findings.design._MOST_KEPT", 0)
    alone = [Regression(design, Goal(item), ()).single_gains for item in range(11)]
    assert np.array(in_blocks) == pytest.approx(np.array(alone), abs=1e-9)


def mean_explained(data):
    parts = [data.split(0.3, seed) for seed in range(3)]
    return np.mean([fz.explained(fz.discover(past), past, future) for past, future in parts])


def test_findings_explain_the_demos_groceries():
    assert mean_explained(fz.read(DATA / "groceries.csv.gz")) >= 0.012


def test_findings_explain_ten_real_tables(real_data):
    tables = [fz.read(real_data / name, layout="table") for name in TEN]
    assert np.mean(list(map(mean_explained, tables))) >= 0.46


def test_findings_explain_online_retail(real_data):
    columns = {"transaction": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}
    assert mean_explained(fz.read(real_data / "online_retail.csv.gz", **columns)) >= 0.013
