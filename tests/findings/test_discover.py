"""Findings are true, and say no more than the data does."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import AWKWARD, DATA, Project, learned
from printed import check_sentences, in_printed_range
from scipy.stats import hypergeom

import fuzzylib as fz
from fuzzylib.findings.permutation import Shuffle, shuffled
from fuzzylib.reading.simulate import planted_truth
from fuzzylib.settings.source import Simulation

GROCERIES = pd.read_csv(DATA / "groceries.csv.gz", dtype={"transaction": str})
PENGUINS = pd.read_csv(DATA / "penguins.csv")


def table(frame):
    return fz.read(frame, layout="table")


def items_of(findings):
    pairs = zip(findings.antecedent_items, findings.consequent_item, strict=True)
    return [{*before, after} for before, after in pairs]


def terms_of(findings):
    return {*findings.consequent_term, *findings.antecedent_terms.explode()}


def noise(rng, rows):
    """Columns of every awkward kind: skewed, tied, mostly zero, with gaps, and rare categories."""
    columns = {
        "normal": rng.normal(size=rows),
        "skewed": rng.lognormal(0, 2, rows),
        "wild": rng.standard_cauchy(rows),
        "counts": rng.poisson(1, rows),
        "zeros": rng.random(rows) * (rng.random(rows) < 0.08),
        "gaps": np.where(rng.random(rows) < 0.4, np.nan, rng.random(rows)),
        "kind": rng.choice([*"abcde"], rows, p=[0.6, 0.25, 0.1, 0.03, 0.02]),
        "flag": rng.choice(["yes", "no"], rows, p=[0.05, 0.95]),
    }
    return pd.DataFrame(columns).add_prefix("noise_")


def test_independent_columns_give_nothing(caplog):
    rng = np.random.default_rng(0)
    lists = [fz.discover(table(noise(rng, rows))) for rows in [60, 200, 1000] * 20]
    assert sum(len(findings) > 0 for findings in lists) <= 1
    assert "Nothing was found" in caplog.text


def test_noise_beside_real_columns_is_in_no_finding():
    rng = np.random.default_rng(1)
    lists = [fz.discover(table(PENGUINS.join(noise(rng, 344)))) for _ in range(20)]
    assert min(map(len, lists)) >= 8
    assert sum(findings.sentence.str.contains("noise").any() for findings in lists) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_lines_shuffled_between_baskets_of_the_same_sizes_give_nothing(seed):
    moved = np.random.default_rng(seed).permutation(GROCERIES.transaction)
    assert fz.discover(fz.read(GROCERIES.assign(transaction=moved))).empty


@pytest.mark.parametrize("seed", range(3))
def test_amounts_shuffled_within_items_give_only_plain_findings(seed):
    rng = np.random.default_rng(seed)
    amounts = GROCERIES.groupby("item").quantity.transform(rng.permutation)
    findings = fz.discover(fz.read(GROCERIES.assign(quantity=amounts)))
    assert (len(findings), terms_of(findings)) == (20, {"Any"})


def test_a_strong_plain_rule_is_plain_and_makes_no_other():
    rng = np.random.default_rng(0)
    matrix = pd.DataFrame(rng.integers(1, 9, (3000, 4)), columns=["toast", "coffee", "jam", "tea"])
    bought = rng.random((3000, 4)) < 0.25
    bought[:, 1] = np.where(rng.random(3000) < 0.9, bought[:, 0], bought[:, 1])
    findings = fz.discover(fz.read(matrix * bought, layout="matrix"))
    assert (items_of(findings), terms_of(findings)) == ([{"toast", "coffee"}], {"Any"})


def test_planted_rules_are_found_with_their_amounts():
    simulation = Simulation(kind="planted")
    data, truth = fz.read(simulate=simulation.model_dump()), planted_truth(simulation)
    findings = fz.discover(data)
    pairs = [{data.items[rule[0]], data.items[rule[2]]} for rule in truth.rules]
    assert {*map(frozenset, items_of(findings))} == {*map(frozenset, pairs)}
    for item, level, other, other_level in truth.rules:
        wanted = {data.items[item]: level, data.items[other]: other_level}
        first = findings.iloc[items_of(findings).index(set(wanted))]
        for text, name in re.findall(r"(?:with|have) (.*?) of (item\d+)", first.sentence):
            levels = truth.levels[data.items.index(name)].mean(axis=1)
            assert list(np.flatnonzero(in_printed_range(levels, text))) == [wanted[name]]
        assert "Any" not in first.antecedent_terms


def test_two_hundred_rows_are_enough():
    rng, found = np.random.default_rng(0), 0
    for _ in range(20):
        frame = noise(rng, 200)
        frame["y"] = 0.45 * frame.noise_normal + 0.89 * rng.normal(size=200)
        found += {"y", "noise_normal"} in items_of(fz.discover(table(frame)))
    assert found >= 17


def test_each_condition_earns_its_place():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((2000, 3)), columns=[*"abc"])
    frame["y"] = np.where((frame.a > 0.5) & (frame.b > 0.5), "both", "not")
    findings = fz.discover(table(frame), consequent="y", max_length=4)
    assert (list(findings.antecedent_items[0]), findings.consequent[0]) == (["a", "b"], "y=both")
    assert "c" not in set().union(*items_of(findings))


def test_the_shuffling_test_is_close_above_fishers():
    other, setting = np.arange(2000) < 40, Shuffle(np.arange(2000), np.zeros(2000, int), [])
    for hits in (4, 8, 15, 30):
        degrees = np.isin(np.arange(2000), np.arange(40 - hits, 100 - hits))
        exact = hypergeom.logsf(hits - 1, 2000, 60, 40)
        assert exact <= shuffled(degrees, other, setting).log_p <= 0.8 * exact + 0.5


def test_the_shuffling_test_keeps_its_level_with_skew_strata_and_a_control():
    rng = np.random.default_rng(0)
    strata = rng.integers(0, 4, 150)
    other = rng.lognormal(strata, 1)
    setting = Shuffle(np.arange(150), strata, [rng.random(150)])
    draws = [rng.random(150) * (rng.random(150) < 0.1 * (1 + strata)) for _ in range(5000)]
    found = np.exp([shuffled(draw, other, setting).log_p for draw in draws])
    assert 0.002 < (found <= 0.01).mean() <= 0.012


@pytest.mark.parametrize("method", ["ga", "ga_published", "hedge", "quantile", "crisp"])
def test_every_sentence_can_be_checked_on_the_raw_file(method):
    baskets = GROCERIES.pivot_table("quantity", "transaction", "item", "sum")
    for frame, data in ((PENGUINS, table(DATA / "penguins.csv")), (baskets, fz.read(GROCERIES))):
        findings = fz.discover(data, learned(data, method))
        assert len(findings) > 3
        check_sentences(findings, frame)


def test_a_large_file_is_sampled_but_counted_whole(monkeypatch):
    monkeypatch.setattr("fuzzylib.findings.discover.SEARCHED_ROWS", 200)
    findings = fz.discover(table(PENGUINS))
    assert len(findings) > 5
    check_sentences(findings, PENGUINS)


def test_the_order_of_the_rows_changes_nothing(monkeypatch):
    monkeypatch.setattr("fuzzylib.findings.discover._PLANNED_ROWS", 200)
    own, reordered = (
        fz.discover(table(f)) for f in (PENGUINS, PENGUINS.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(own, reordered)


def test_findings_come_where_the_complete_list_is_refused():
    rng = np.random.default_rng(0)
    data = table(
        pd.DataFrame(rng.normal(size=(500, 60)) + rng.normal(size=(500, 1))).add_prefix("x")
    )
    with pytest.raises(fz.LimitError):
        fz.mine(fz.fuzzify(data, fz.learn(data)), 0.01)
    assert fz.discover(data).consequent_item.nunique() == 20


def test_targets_may_be_items_or_single_terms():
    data = table(PENGUINS)
    assert set(fz.discover(data, consequent="Species").consequent_item) == {"species"}
    one = fz.discover(
        data, consequent="species=chinstrap", antecedent=["island=Dream", "bill_length_mm"]
    )
    assert set(one.consequent) == {"species=Chinstrap"}
    assert set(one.antecedent_items.explode()) == {"island", "bill_length_mm"}
    assert set(fz.discover(fz.read(GROCERIES), consequent="beef=High").consequent) == {"beef=High"}
    with pytest.raises(fz.FuzzyRulesError, match=r"'species' has no term 'Gento'\. Did you mean"):
        fz.discover(data, consequent="species=Gento")


def test_rules_about_single_terms_equal_filtering_afterwards(miner):
    data = table(PENGUINS)
    database = fz.fuzzify(data, fz.learn(data))
    every = fz.find_rules(fz.mine(database, 0.05))
    before, after = ["species=Adelie", "sex", "island=Biscoe"], ["species=Gentoo", "island=Dream"]
    allowed = {*before, "sex=male", "sex=female"}
    wanted = every.antecedent.map(lambda text: set(text.split(" & ")) <= allowed)
    found = fz.find_rules(fz.mine(database, 0.05, antecedent=before, consequent=after, miner=miner))
    assert list(found.sentence) == list(every.sentence[wanted & every.consequent.isin(after)]) != []


@pytest.mark.parametrize("frame", [{"x": [1.0]}, {"x": [2] * 9, "y": ["a"] * 9}, {"x": range(50)}])
@pytest.mark.parametrize("layout", ["table", "matrix"])
def test_data_with_nothing_to_find_gives_an_empty_table(frame, layout):
    frame = pd.DataFrame(frame)
    data = fz.read(frame if layout == "table" else frame[["x"]], layout=layout)
    findings = fz.discover(data)
    assert list(findings.columns) == list(fz.discover(table(PENGUINS), count=1).columns)
    assert findings.empty
    assert fz.predict(findings, data).empty


def test_predictions_for_rows_hold_on_new_data():
    past, future = PENGUINS[::2], PENGUINS[1::2].reset_index(drop=True)
    findings = fz.discover(table(past), consequent="species")
    said = fz.predict(findings, future.drop(columns="species"))
    assert said.transaction.is_unique
    assert len(said) > 0.75 * len(future)
    assert (said.value.to_numpy() == future.species[said.transaction.astype(int) - 1]).mean() > 0.8
    assert list(said.sentence) == list(findings.sentence[said.finding])
    one = fz.predict(
        fz.discover(table(past), consequent="body_mass_g"),
        {"flipper_length_mm": 229, "species": "gentoo"},
    )
    assert (list(one.item), one.typical[0] > 4500) == (["body_mass_g"], True)
    with pytest.raises(fz.FuzzyRulesError, match="none of the findings' columns"):
        fz.predict(findings, pd.DataFrame({"other": [1]}))


def test_predictions_for_baskets_leave_out_what_is_there():
    findings = fz.discover(fz.read(GROCERIES))
    said = fz.predict(findings, [["Cat Litter"], ["cat litter", "cat food"], ["unheard of"]])
    assert said[["transaction", "item"]].to_numpy().tolist() == [["1", "cat food"]]
    assert said.typical[0] >= 1


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_predictions_from_a_saved_file_with_awkward_names(tmp_path, kind):
    frame = PENGUINS.set_axis(AWKWARD[2:], axis=1)
    frame[AWKWARD[2]] = frame[AWKWARD[2]].map({"Adelie": "1", "Gentoo": "2", "Chinstrap": "3"})
    findings = fz.discover(fz.read(frame, layout="table", nominal=AWKWARD[2]))
    getattr(findings, f"to_{kind}")(tmp_path / f"f.{kind}")
    expected = fz.predict(findings, frame, nominal=AWKWARD[2])
    assert len(expected) > 500
    pd.testing.assert_frame_equal(fz.predict(tmp_path / f"f.{kind}", frame), expected)


def test_the_workflow_leads_with_every_methods_findings(tmp_path):
    compare = {"repeats": 2, "miners": False}
    project = Project(tmp_path, compare=compare, rules={"consequent": "milk=High"})
    output = project.run()
    findings = project.table("shop/ga_apriori/findings.csv")
    assert set(findings.consequent) == {"milk=High"}
    assert output.index(findings.sentence[0]) < output.index("rules from")
    assert findings.sentence[0] in (project.results / "report.html").read_text()
    assert project.table("shop/comparison.csv").explained[0] > 0.01
    for method, kind in (("ga_apriori", "csv"), ("hedge_fpgrowth", "parquet")):
        saved = project.results / "shop" / method / f"findings.{kind}"
        assert set(fz.predict(saved, {"bread": 10, "eggs": 10, "cheese": 10}).item) == {"milk"}
    project.configure(findings={"antecedent": "milk", "consequent": "milk"})
    assert "shop: Nothing was found" in project.run()
    assert fz.predict(project.results / "shop/ga_apriori/findings.csv", ["bread"]).empty


def test_a_baskets_own_columns_are_conditions_unless_they_are_asked_about():
    north = GROCERIES.transaction.isin(GROCERIES.transaction[GROCERIES.item == "beef"])
    north ^= GROCERIES.transaction.astype("category").cat.codes % 10 == 0
    data = fz.read(GROCERIES.assign(store=np.where(north, "north", "south")), context="store")
    findings = fz.discover(data, count=3)
    assert "baskets where store is north" in findings.sentence[0]
    assert "store" not in set(findings.consequent_item)
    assert fz.discover(data, count=1, consequent="store=north").antecedent[0] == "beef=Any"
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data)), 0.05), 0.1)
    assert "store" in set(rules.antecedent_items.explode()) - set(rules.consequent_item)
