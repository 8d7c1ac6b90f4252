"""The yardstick and the search against their naive versions."""

import json

import findings_oracles as naive
import numpy as np
import pandas as pd
import pytest
from helpers import DATA, random_table
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

import fuzzylib as fz
from fuzzylib.core.database import described
from fuzzylib.core.membership import BLANK
from fuzzylib.findings.beam import best_candidates, discounts
from fuzzylib.findings.claims import Finding
from fuzzylib.findings.conditions import conditions
from fuzzylib.findings.design import Design, Goal
from fuzzylib.findings.examination import Examiner
from fuzzylib.findings.regression import Regression
from fuzzylib.findings.selection import ForwardSelection
from fuzzylib.profiling.structure import Structure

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


def holds(frame, saved, as_printed):
    """The degrees of a condition, as a rule's `definition` has it."""
    values = frame[saved["item"]]
    if saved["shape"] in ("category", "blank"):
        degrees = values == saved["term"] if saved["shape"] == "category" else values.isna()
    elif as_printed:
        degrees = values.between(saved.get("least", -np.inf), saved.get("most", np.inf))
    else:
        top = [saved["peak"], saved.get("peak_end", saved["peak"])]
        corners = [saved.get("left", -1e30), *top, saved.get("right", 1e30)]
        heights = ["left" not in saved, 1, 1, "right" not in saved]
        degrees = np.nan_to_num(np.interp(values, corners, heights))
    return np.abs(saved["negated"] - np.asarray(degrees, float))


def sides_of(rules):
    """Each rule's conditions, with its consequent last."""
    return [[*rule["if"], rule["then"]] for rule in map(json.loads, rules.definition)]


def naive_explained(rules, frames, baskets, as_printed):
    """The formula of findings/explained.py, by SciPy's bounded least squares."""
    arrows, counted = set(), {}
    for *antecedent, consequent in sides_of(rules[:20]):
        goal = consequent["item"]
        if not any(naive.leads_to(arrows, goal, given["item"]) for given in antecedent):
            arrows |= {(given["item"], goal) for given in antecedent}
            counted.setdefault(goal, []).append((antecedent, consequent))
    covariates = [naive.background(frames[0], frame, baskets) for frame in frames]

    def residuals(pair):
        fit = np.linalg.lstsq(covariates[0], pair[0], rcond=1e-9)[0]
        return [columns - basis @ fit for columns, basis in zip(pair, covariates, strict=True)]

    def degrees(conditions):
        return [np.min([holds(f, c, as_printed) for c in conditions], axis=0) for f in frames]

    error = error_without_rules = 0
    responses = [naive.targets(frames[0], frame, baskets) for frame in frames]
    for item in frames[0]:
        y, held_out_y = residuals([of_part[item] for of_part in responses])
        error_without_rules += (held_out_y**2).sum()
        moves, held_out_moves, most, ridge = [], [], [], []
        for antecedent, consequent in counted.get(item, []):
            given, then = degrees(antecedent), degrees([consequent])[0]
            x, held_out_x = residuals(given)
            if x @ then > 1e-6:
                target = then @ y / then.sum()
                moves.append(np.outer(x, target).ravel())
                held_out_moves.append(np.outer(held_out_x, target))
                most.append(given[0].sum() / (x @ x))
                ridge.append(np.sqrt(target @ target))
        if moves:
            design = np.vstack([np.column_stack(moves), np.diag(ridge)])
            wanted = np.append(y, np.zeros(len(moves)))
            weights = lsq_linear(design, wanted, (0, most), method="bvls").x
            held_out_y = held_out_y - np.tensordot(weights, held_out_moves, 1)
        error += (held_out_y**2).sum()
    return 1 - error / error_without_rules


@pytest.mark.parametrize("as_printed", [True, False])
@pytest.mark.parametrize("baskets", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_explained_equals_a_naive_fit(seed, baskets, as_printed):
    frame = small_data(seed, baskets)
    frames = frame[:280], frame[280:]
    training, held_out = (read(part, baskets) for part in frames)
    itemsets = fz.mine(fz.fuzzify(training, fz.learn(training, "quantile")), 0.05)
    mined = fz.find_rules(itemsets, 0, rank_by="leverage")
    # Rules drawn at random point either way, so that the bounds of the fit matter.
    for rules in (fz.discover(training), mined, mined.sample(20, random_state=seed)):
        expected = naive_explained(rules, frames, baskets, as_printed)
        found = fz.explained(rules, training, held_out, as_printed=as_printed)
        assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("baskets", [False, True])
def test_items_may_be_measured_a_few_at_a_time(monkeypatch, baskets):
    training, held_out = read(small_data(0, baskets), baskets).split(0.3, 0)
    findings = fz.discover(training)
    at_once = fz.explained(findings, training, held_out)
    monkeypatch.setattr("fuzzylib.findings.explained._ENTRIES_AT_ONCE", 500)
    assert 0 < fz.explained(findings, training, held_out) == pytest.approx(at_once, rel=1e-12)


@pytest.fixture
def linked():
    """b follows a closely, but not so closely that it restates it."""
    rng = np.random.default_rng(0)
    a = rng.normal(size=1000)
    return pd.DataFrame({"a": a, "b": a + rng.normal(0, 0.6, 1000)})


def explained_of(frame, *rules):
    return fz.explained(list(rules), *read(frame, baskets=False).split(0.3, 0))


HIGH, LOW = (0, np.inf), (-np.inf, 0)
A_RAISES_B = {"a": HIGH}, {"b": HIGH}


def test_a_mirror_counts_for_nothing(linked):
    alone = explained_of(linked, A_RAISES_B)
    assert 0.2 < alone < 0.3  # It explains 2 / pi of the 74% of b that a holds, and none of a.
    assert explained_of(linked, A_RAISES_B, A_RAISES_B[::-1]) == alone


def test_no_rules_explain_nothing(linked):
    training, held_out = read(linked, baskets=False).split(0.3, 0)
    assert fz.explained(fz.discover(training)[:0], training, held_out) == 0


def test_a_rule_counts_only_towards_its_consequent(linked):
    assert explained_of(linked, ({"a": HIGH}, {"b": LOW})) == 0
    # This consequent is true of the rule's rows, but takes them hardly any way.
    vague = explained_of(linked, ({"a": HIGH}, {"b": (-2, np.inf)}))
    assert 0 < vague < explained_of(linked, A_RAISES_B) / 3


def test_a_column_that_restates_another_neither_adds_nor_dilutes(linked):
    wider, alone = linked.assign(a_in_inches=linked.a / 2.54), explained_of(linked, A_RAISES_B)
    definitions = [({"a": HIGH}, {"a_in_inches": HIGH}), ({"a_in_inches": HIGH}, {"a": HIGH})]
    assert explained_of(wider, *definitions) == 0
    assert explained_of(wider, A_RAISES_B) == pytest.approx(alone)


def test_a_ramp_over_the_whole_range_gains_only_by_degrees(linked):
    training, held_out = read(linked, baskets=False).split(0.3, 0)
    ramps = fz.learn(training, "fixed", peaks=[-3, 3])
    findings = fz.discover(training, ramps, count=1)
    printed = fz.explained(findings, training, held_out)
    assert 0 < 1.2 * printed < fz.explained(findings, training, held_out, as_printed=False)


def design_and_conditions(frame, baskets):
    """With two terms to an item, each printed range is a shoulder with an upright edge."""
    data = read(frame, baskets)
    offered = described(data, conditions(data, fz.learn(data, "quantile", n_terms=2)))
    offered = offered.select(offered.table["shape"] != BLANK)

    def corners(term):
        if np.isnan(term["peak"]):
            return None
        if term["right"] < np.inf:
            return -np.inf, term["most"], term["most"] + 1e-12
        if term["left"] > -np.inf:
            return term["least"] - 1e-12, term["least"], np.inf
        return -np.inf, term["peak"], np.inf

    named = [
        (offered.label_of(at), offered.names[at], corners(term))
        for at, term in enumerate(offered.table)
    ]
    return Design(data, offered, np.ones(len(offered), bool), Structure()), named


@settings(max_examples=10)
@given(st.integers(0, 999), st.booleans(), st.integers(0, 3))
def test_candidates_have_their_naive_gains(seed, baskets, item):
    frame = small_data(seed, baskets, items=4)
    design, named = design_and_conditions(frame, baskets)
    first = int(np.flatnonzero(design.items != item)[0])
    gains = naive.gains(frame, named, f"c{item}", [(named[first],)], baskets)
    found = best_candidates(Regression(design, Goal(item), ((first,),)), frozenset([item]), 2)
    assume(len(found) > 5)  # In baskets only a rise counts, which can leave few.
    for candidate in found:
        expected = gains[tuple(named[c] for c in candidate.antecedent)]
        assert candidate.gain == pytest.approx(expected, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_equals_trying_everything_at_each_step(seed, monkeypatch):
    def untested(_, fit, candidate, *__, **___):
        return Finding(fit.goal, candidate.antecedent, -1, *candidate[:2], 0)

    monkeypatch.setattr("fuzzylib.findings.screening.shortlist", lambda _, all_of, __: all_of)
    monkeypatch.setattr(Examiner, "examine", untested)
    frame = small_data(seed, baskets=False, items=4)
    design, named = design_and_conditions(frame, baskets=False)
    found = ForwardSelection(design, [Goal(item) for item in range(4)], 2).select(3)
    arrows, earlier = set(), {item: [] for item in frame}
    for finding in found:
        scores = [
            gain * discounts(design, np.array([[named.index(c) for c in own]]))[0]
            for item in frame
            for own, gain in naive.gains(frame, named, item, earlier[item]).items()
            if not any(naive.leads_to(arrows, item, condition[0]) for condition in own)
        ]
        assert finding.merit == pytest.approx(max(scores), rel=1e-4)
        item, own = f"c{finding.goal.item}", tuple(named[c] for c in finding.antecedent)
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
    assert np.mean(list(map(mean_explained, tables))) >= 0.22


def test_findings_explain_online_retail(real_data):
    columns = {"transaction": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}
    assert mean_explained(fz.read(real_data / "online_retail.csv.gz", **columns)) >= 0.011
