"""`predict` and its kin put each answer on the right row, and read new data as the old was read."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import fuzzylib as fz

MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
GENTOO = {"flipper_length_mm": 225.0, "bill_depth_mm": 14.0}
WAYS_TO_SAVE = {
    "frame": lambda frame, folder: frame,
    "records": lambda frame, folder: frame.to_dict("records"),
    "csv": lambda frame, folder: frame.to_csv(file := folder / "new.csv", index=False) or file,
    "xlsx": lambda frame, folder: frame.to_excel(file := folder / "new.xlsx", index=False) or file,
    "parquet": lambda frame, folder: frame.to_parquet(file := folder / "new.parquet") or file,
}


@pytest.fixture(params=WAYS_TO_SAVE)
def saved(request, tmp_path):
    return lambda frame: WAYS_TO_SAVE[request.param](frame, tmp_path)


@pytest.fixture(scope="module")
def species():
    return fz.discover(fz.read(DATA / "penguins.csv", layout="table"), consequent="species")


def learned(values, **keys):
    """Findings on rows in which `kind` is one of the values, and decides `result`."""
    frame = pd.DataFrame({"kind": values * 100, "result": [*"ABC"[: len(values)]] * 100})
    data = fz.read(frame, layout="table", **({"nominal": ["kind"]} | keys))
    return fz.discover(data, consequent="result")


def test_rows_below_a_blank_one_keep_their_numbers(species, saved):
    frame = pd.DataFrame([dict.fromkeys(GENTOO), GENTOO, GENTOO])
    assert list(fz.predict(species, saved(frame)).transaction) == ["2", "3"]


def test_each_penguin_gets_the_answer_that_it_gets_alone(species, saved):
    birds = pd.read_csv(DATA / "penguins.csv")[MEASUREMENTS]
    together = fz.predict(species, saved(birds)).set_index("transaction").value
    assert len(together) > 300
    for row in range(0, len(birds), 20):
        alone = fz.predict(species, birds.iloc[row].to_dict()).value
        assert list(alone) == list(together[together.index == str(row + 1)])


def test_a_frames_own_index_comes_with_its_predictions(species):
    birds = pd.read_csv(DATA / "penguins.csv").sample(frac=0.5, random_state=0)
    likely = fz.predict(species, birds[MEASUREMENTS])
    assert list(birds.index[likely.transaction.astype(int) - 1]) == list(likely["index"])
    assert (birds.species[likely["index"]].to_numpy() == likely.value).mean() > 0.75


def test_keys_that_differ_only_in_case_name_different_rows(species):
    frame = pd.DataFrame([GENTOO] * 3, index=pd.Index(["a", "A", "a"], name="ring"))
    assert list(fz.predict(species, frame).transaction) == ["a", "A", "a"]


def test_evidence_points_to_the_right_row(read):
    data = read("x,y\n,\n1,1\nx,y\n9,9\n", layout="table")
    database = fz.fuzzify(data, fz.learn(data, "fixed", peaks=[1, 9]))
    rule = pd.DataFrame({"antecedent": ["x=High"], "consequent": ["y=High"]})
    assert list(fz.evidence(rule, database).transaction) == ["4"]


@pytest.mark.parametrize(
    "values",
    [["36 months", "60 months"], ["007", "7"], ["1", "2", "5+"], ["2024-01-06", "2024-01-07"]],
)
def test_categories_that_look_like_something_else_stay_categories(values, saved):
    findings = learned(values)
    for value, result in zip(values, "ABC", strict=False):
        new = pd.DataFrame({"kind": [value] * 2, "other": [1.5, 2]})
        assert list(fz.predict(findings, saved(new)).value) == [result] * 2
        assert list(fz.predict(findings, {"kind": value}).value) == [result]


def test_a_category_called_na_is_no_gap_beside_a_number_that_is():
    new = pd.DataFrame({"kind": ["NA", "EU"], "size": ["NA", "3"]})
    assert list(fz.predict(learned(["NA", "EU"]), new).value) == ["A", "B"]


def test_stored_numbers_match_categories_by_value_unless_that_is_in_doubt():
    assert list(fz.predict(learned(["1.0", "2.0"]), {"kind": 2}).value) == ["B"]
    for values in (["007", "7"], ["36 months", "60 months"]):
        with pytest.raises(fz.FuzzyRulesError, match="'kind' holds numbers where categories"):
            fz.predict(learned(values), {"kind": 7})


def test_a_whole_number_that_pandas_wrote_with_a_point_is_its_category(tmp_path):
    pd.DataFrame({"kind": [2, None], "other": 1}).to_csv(file := tmp_path / "new.csv", index=False)
    assert list(fz.predict(learned([1, 2]), file).value) == ["B"]


def test_a_lone_column_of_numbers_with_a_word(tmp_path):
    (file := tmp_path / "new.csv").write_text("kind\n36 months\n60 months\n")
    assert list(fz.predict(learned(["36 months", "60 months"]), file).value) == ["A", "B"]


def test_another_unit_or_a_doubtful_decimal_mark_is_refused():
    weights = learned(["1 kg", "9 kg"], nominal=[])
    assert list(fz.predict(weights, [{"kind": "9 kg"}]).value) == ["B"]
    with pytest.raises(fz.FuzzyRulesError, match="'kind' is in g, and not in kg"):
        fz.predict(weights, {"kind": "900 g"})
    with pytest.raises(fz.FuzzyRulesError, match=r"may mean 2\.9 or 2900"):
        fz.predict(learned(["1.500", "3.000"], nominal=[], decimal=","), {"kind": "2.900"})


def test_a_needed_column_may_come_from_a_lookup(tmp_path):
    (file := tmp_path / "kinds.csv").write_text("code,kind\n1,x\n2,y\n")
    likely = fz.predict(
        learned(["x", "y"]), pd.DataFrame({"code": [2]}), lookup=file, context="kind"
    )
    assert list(likely.value) == ["B"]


def test_a_mark_for_a_gap_is_one_in_new_data_too(tmp_path):
    findings = learned([1, 9], nominal=[], missing=[-200])
    findings.to_csv(file := tmp_path / "findings.csv", index=False)
    likely = fz.predict(file, pd.DataFrame({"kind": [-200, 1]}))
    assert (list(likely.transaction), list(likely.value)) == (["2"], ["A"])


def test_columns_that_no_finding_needs_are_not_read(species):
    new = pd.DataFrame([GENTOO | {"price": 1}, GENTOO | {"price": "ask"}])
    assert len(fz.predict(species, new)) == 2
    assert fz.predict(species, {"flipper_length_mm": None, "price": 1}).empty
    assert fz.predict(species, {"flipper_length_mm": None}).empty


def test_a_baskets_own_columns_are_read_as_they_were():
    lines = [(n, "wine" if n % 2 else "tea", ["UK", "France"][n % 2]) for n in range(400)]
    sales = pd.DataFrame(lines, columns=["transaction", "item", "country"])
    findings = fz.discover(fz.read(sales, context="country"), antecedent="country")
    new = pd.DataFrame({"transaction": [1, 2], "item": "jam", "country": ["France", "UK"]})
    assert list(fz.predict(findings, new).item) == ["wine", "tea"]
    assert list(fz.predict(findings, {"country": "France"}).item) == ["wine"]
    records = [{"country": "UK", "tea": 1, "jam": 0}, {"country": "UK", "tea": 0, "jam": 2}]
    assert list(fz.predict(findings, records).transaction) == ["2"]


def test_keywords_for_data_that_is_already_read_are_refused(species):
    with pytest.raises(fz.FuzzyRulesError, match="`nominal` has no meaning"):
        fz.predict(species, fz.read(GENTOO, layout="table"), nominal=["x"])


def test_categories_are_not_lost_as_identifiers_in_a_few_new_rows():
    states = [f"state {n}" for n in range(12)]
    frame = pd.DataFrame({"state": states * 50, "sales": np.tile(np.arange(12.0), 50)})
    old, few = fz.read(frame, layout="table"), fz.read(frame[:12], layout="table")
    findings, terms = fz.discover(old, consequent="sales"), fz.learn(old)
    rules = fz.find_rules(fz.mine(fz.fuzzify(old, terms)))
    assert len(fz.predict(findings, frame[:12]))
    for use in (
        lambda: fz.predict(findings, few),
        lambda: fz.explained(findings, old, few),
        lambda: fz.score(rules, fz.fuzzify(few, terms)),
    ):
        with pytest.raises(fz.FuzzyRulesError, match="'state' is needed, but was left out"):
            use()


def test_held_out_data_of_another_type_is_refused():
    frame = pd.DataFrame({"kind": [1, 2] * 100, "result": [*"AB"] * 100})
    old, new = fz.read(frame, layout="table", nominal=["kind"]), fz.read(frame, layout="table")
    with pytest.raises(fz.FuzzyRulesError, match="'kind' has categories in only one"):
        fz.explained(fz.discover(old), old, new)
