"""Findings stay true where rows depend on each other, have gaps, or hide a confounder."""

import null_data
import numpy as np
import pandas as pd
import pytest
from printed import check_sentences

import fuzzylib as fz

DEPENDENT = [
    kind
    for kind in null_data.KINDS
    if kind not in (null_data.skipped_questions, null_data.shared_spike)
]


def discover(frame, *terms, **wanted):
    return fz.discover(fz.read(frame, layout="table"), *terms, **wanted)


def pairs_in(findings):
    sides = zip(findings.antecedent_items, findings.consequent_item, strict=True)
    return {frozenset([item, after]) for before, after in sides for item in before}


def draws(kind, count, linked):
    return [kind(np.random.default_rng(seed), linked) for seed in range(count)]


@pytest.mark.parametrize("kind", null_data.KINDS)
def test_null_data_gives_nothing_and_a_planted_link_is_found(kind):
    assert sum(len(fz.discover(data)) > 0 for data in draws(kind, 6, linked=False)) <= 1
    # Series that drift apart may not show their link in their levels.
    assert sum(map(null_data.says_planted_link, draws(kind, 6, linked=True))) >= 3


@pytest.mark.parametrize("kind", DEPENDENT)
def test_mined_rules_of_null_data_are_not_significant(kind):
    assert sum(map(null_data.has_significant_rule, draws(kind, 4, linked=False))) <= 1


def test_it_is_the_time_that_keeps_random_walks_out(caplog):
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(365, 8)).cumsum(axis=0))
    walks = walks.add_prefix("x").assign(date=pd.date_range("2024-01-01", periods=365))
    assert len(fz.discover(fz.read(walks, layout="table", time="none"))) >= 5
    assert discover(walks).empty
    assert "once the tests allow for date" in caplog.text


def test_a_change_over_time_that_many_subjects_share_is_found():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"patient": np.repeat(range(30), 8), "week": np.tile(range(8), 30)})
    frame["pain"] = 60 - 4 * frame.week + rng.normal(0, 5, 30).repeat(8) + rng.normal(0, 3, 240)
    (finding,) = discover(frame).itertuples()
    assert (list(finding.antecedent_items), finding.consequent_item) == (["week"], "pain")


@pytest.mark.parametrize("seed", range(4))
def test_a_spike_and_a_range_of_one_column_can_both_be_findings(seed):
    rng = np.random.default_rng(seed)
    is_off, heat = rng.random(1500) < 0.1, rng.normal(30, 5, 1500).round(1)
    alarm = np.where(is_off | (heat < 25), "on", "off")
    frame = pd.DataFrame({"heat": np.where(is_off, -200, heat), "alarm": alarm})
    findings = discover(frame)
    assert set(findings.sentence.str.extract("heat is (.*?),")[0]) == {"25 or more", "-200"}
    check_sentences(findings, frame)


def test_a_finding_about_a_country_rests_on_many_customers(real_data):
    keys = {"transaction": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}
    data = fz.read(real_data / "online_retail.csv.gz", context=["Country"], **keys)
    findings = fz.discover(data, consequent="Country")
    lines = pd.read_csv(real_data / "online_retail.csv.gz", dtype=str)
    assert len(findings) >= 3
    for finding in findings.itertuples():
        hits = lines[lines.Country == finding.consequent_term]
        for code in finding.antecedent_items:
            having = hits.InvoiceNo[hits.StockCode.str.upper() == code.upper()]
            hits = hits[hits.InvoiceNo.isin(having)]
        assert hits.CustomerID.nunique() >= 5


def test_shares_are_of_the_rows_that_have_a_value():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=900)})
    frame["b"] = frame.a + rng.normal(size=900)
    frame["kind"] = np.where(frame.b + rng.normal(size=900) > 0, "yes", "no")
    frame = frame.mask(rng.random(frame.shape) < 0.2).dropna(how="all").add_prefix("the_")
    findings = discover(frame)
    assert len(findings) >= 2
    assert findings.sentence.str.endswith("rows with a blank).").all()
    check_sentences(findings, frame)


def test_a_blank_that_decides_the_outcome_is_a_finding_and_predicts(tmp_path):
    rng = np.random.default_rng(0)
    is_blank = rng.random(800) < 0.25
    frame = pd.DataFrame({"income": np.where(is_blank, np.nan, rng.normal(50, 9, 800).round())})
    frame["loan"] = np.where(rng.random(800) < np.where(is_blank, 0.9, 0.1), "refused", "given")
    findings = discover(frame)
    assert "where income is blank" in findings.sentence[0]
    check_sentences(findings, frame)
    findings.to_csv(tmp_path / "findings.csv")
    said = fz.predict(tmp_path / "findings.csv", pd.DataFrame({"id": [1, 2], "income": [40, None]}))
    assert said[["index", "value"]].to_numpy().tolist() == [[1, "refused"]]


@pytest.mark.parametrize("spike", [-200, 999])
@pytest.mark.parametrize("method", ["ga", "quantile", "uniform"])
def test_a_spike_is_in_no_range_and_no_share(spike, method, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"CO": rng.normal(20, 5, 1000)})
    frame = frame.assign(NO=frame.CO + rng.normal(0, 5, 1000)).round(1)
    frame[::20] = spike
    findings = discover(frame, method)
    assert findings.sentence[0].endswith(f"(leaving out 50 rows with {spike}).")
    check_sentences(findings, frame)
    findings.to_csv(tmp_path / "findings.csv")
    again = fz.score(tmp_path / "findings.csv", fz.read(frame, layout="table"))
    assert list(again.sentence) == list(findings.sentence)
    assert fz.predict(findings, {"CO": spike, "NO": spike}).empty


def test_berkeley_is_told_by_department_and_not_by_sex():
    """The six largest departments of 1973 (Bickel, Hammel and O'Connell 1975)."""
    admitted_and_rejected = {
        "male": [(512, 313), (353, 207), (120, 205), (138, 279), (53, 138), (22, 351)],
        "female": [(89, 19), (17, 8), (202, 391), (131, 244), (94, 299), (24, 317)],
    }
    rows = [
        (sex, department, verdict)
        for sex, counts in admitted_and_rejected.items()
        for department, pair in zip("ABCDEF", counts, strict=True)
        for verdict, count in zip(("admitted", "rejected"), pair, strict=True)
        for _ in range(count)
    ]
    frame = pd.DataFrame(rows, columns=["sex", "department", "verdict"])
    findings = discover(frame, consequent="verdict")
    assert len(findings) >= 2
    assert set(findings.antecedent_items.map(tuple)) == {("department",)}
    assert {"sex", "verdict"} not in pairs_in(discover(frame))


@pytest.mark.parametrize("slope", [-0.8, 0])
@pytest.mark.parametrize("names", [[*"abcde"], [1, 2, 3, 4, 5]])
@pytest.mark.parametrize("seed", range(3))
def test_a_link_that_reverses_or_vanishes_within_sites_is_left_out(slope, names, seed):
    rng = np.random.default_rng(seed)
    sites, (within, noise) = rng.integers(0, 5, 1000), rng.normal(size=(2, 1000))
    frame = pd.DataFrame({"x": 2 * sites + within, "y": 2 * sites + slope * within + noise})
    assert {"x", "y"} in pairs_in(discover(frame))
    findings = discover(frame.assign(site=np.array(names)[sites]))
    assert len(findings) >= 2
    assert {"x", "y"} not in pairs_in(findings[findings.antecedent_items.map(len) == 1])


def test_an_empty_list_blames_terms_that_split_nothing(caplog):
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, 300)
    frame = pd.DataFrame({"x": x, "y": x * rng.lognormal(0, 1, 300)})
    frame.loc[0, "x"] = frame.loc[1, "y"] = 500
    data = fz.read(frame, layout="table")
    assert fz.discover(data, fz.learn(data, "uniform", n_terms=2)).empty
    assert "put nearly all rows in one range" in caplog.text
    assert len(fz.discover(data))


def test_cuts_are_the_round_numbers_at_which_the_data_changes():
    x = np.random.default_rng(0).integers(10, 100, 600)
    frame = pd.DataFrame({"x": x, "class": np.array([*"abc"])[np.digitize(x, [40, 70])]})
    ranges = discover(frame, consequent="class").sentence.str.extract("x is (.*?),")[0]
    assert set(ranges) == {"below 40", "40 to 69", "70 or more"}


def test_a_loss_is_below_zero_and_a_few_doses_are_named():
    rng = np.random.default_rng(0)
    dose = rng.choice([0.5, 1, 2], 900)
    frame = pd.DataFrame({"dose": dose, "profit": np.where(dose < 1, -40, 40)})
    frame["profit"] += rng.normal(0, 20, 900)
    sentence = discover(frame).sentence[0]
    assert "dose is 0.5," in sentence and "have profit below 0," in sentence


def test_a_rise_from_none_is_seen_as_one():
    frame = pd.DataFrame({"plan": [*"aaab"] * 100, "extra": ["no"] * 400})
    frame.loc[3::8, "extra"] = "yes"
    assert list(discover(frame, consequent="extra=yes").sentence) == [
        "Of the 100 rows where plan is b, 50 (50%) have extra yes, against 0% of the other rows."
    ]


def test_two_colas_that_are_never_together_are_a_finding():
    rng = np.random.default_rng(0)
    matrix = pd.DataFrame(rng.random((2000, 20)) < 0.15).add_prefix("item ")
    cola = rng.choice(3, 2000, p=[0.6, 0.2, 0.2])
    matrix = matrix.assign(red=cola == 1, blue=cola == 2).astype(int)
    findings = fz.discover(fz.read(matrix, layout="matrix"))
    assert pairs_in(findings) == {frozenset(["red", "blue"])}
    assert ", none also have " in findings.sentence[0]
    check_sentences(findings, matrix.replace(0, np.nan))
    assert fz.predict(findings, [["red"], ["blue"]]).empty
    together = fz.score(findings, [["red", "blue"], ["tea"]])
    assert ("only" in together.sentence[0], together.holds[0]) == (False, False)
