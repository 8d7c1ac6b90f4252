"""Every verb takes every rule set, in every form, with data in every form."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, ROOT, contents
from matplotlib.figure import Figure
from printed import check_sentences

import fuzzylib as fz
from fuzzylib.output.files import write_table
from fuzzylib.output.tables import rule_tables
from fuzzylib.rules.generate import find_rules

PENGUINS = pd.read_csv(DATA / "penguins.csv")
THEIRS = [({"flipper_length_mm": (210, np.inf), "island": "Biscoe"}, {"species": "Gentoo"})]
FORMS = {
    "frame": lambda rules, folder: rules,
    "csv": lambda rules, folder: rules.to_csv(file := folder / "r.csv", index=False) or file,
    "csv read": lambda rules, folder: pd.read_csv(FORMS["csv"](rules, folder)),
    "parquet": lambda rules, folder: rules.to_parquet(file := folder / "r.parquet") or file,
}


@pytest.fixture(scope="module")
def birds():
    return fz.read(PENGUINS, layout="table")


def mined(data, method="ga", **selection):
    database = fz.fuzzify(data, fz.learn(data, method))
    return fz.find_rules(fz.mine(database, 0.05, max_length=3), 0.6, **selection)


@pytest.fixture(scope="module", params=["findings", "ga", "hedge", "crisp"])
def rules(request, birds):
    return (
        fz.discover(birds) if request.param == "findings" else mined(birds, request.param, top_k=30)
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_verb_gives_the_same_from_any_form(rules, birds, form, tmp_path):
    given = FORMS[form](rules, tmp_path)
    for data in (PENGUINS, DATA / "penguins.csv", birds):
        scored = fz.score(given, data)
        shared = [name for name in scored if name in rules and np.isscalar(scored[name][0])]
        assert {"sentence", "lift", "definition", "antecedent_support"} <= set(shared)
        pd.testing.assert_frame_equal(scored[shared], rules[shared], rtol=1e-4)
        assert fz.explained(given, data, data) == pytest.approx(fz.explained(rules, birds, birds))
    for verb in (fz.predict, fz.evidence):
        expected = verb(rules, birds)
        assert len(expected)
        pd.testing.assert_frame_equal(verb(given, DATA / "penguins.csv"), expected)
    pd.testing.assert_frame_equal(fz.to_mlxtend(given), fz.to_mlxtend(rules))
    assert fz.plot_rules(given, ax=Figure().add_subplot()).texts


def test_findings_are_recounted_as_a_filter_would(birds):
    findings = fz.discover(birds, antecedent="species=Gentoo", consequent="body_mass_g", count=1)
    least = json.loads(findings.definition[0])["then"]["least"]
    later = PENGUINS[::3]
    weighed = later.dropna(subset="body_mass_g")
    matches, heavy = weighed.species == "Gentoo", weighed.body_mass_g >= least
    (scored,) = fz.score(findings, later).itertuples()
    assert (scored.matches, scored.hits) == (matches.sum(), (matches & heavy).sum())
    assert (scored.chance, scored.holds) == (pytest.approx(heavy.mean()), True)
    assert scored.sentence.startswith(f"Of the {matches.sum()} rows where species is Gentoo")

    shuffled = PENGUINS.assign(species=PENGUINS.species.sample(frac=1, random_state=0).to_numpy())
    assert not fz.score(findings, shuffled).holds[0]
    (absent,) = fz.score(findings, PENGUINS.query("species != 'Gentoo'")).itertuples()
    assert not absent.holds
    assert absent.sentence.startswith("There are no rows where species is Gentoo")

    cases = fz.evidence(findings, PENGUINS, count=1000).verdict.value_counts()
    assert (cases["supports"], cases.sum()) == (findings.hits[0], findings.matches[0])


def test_findings_take_a_fuzzy_database_too(birds):
    findings, database = fz.discover(birds), fz.fuzzify(birds, fz.learn(birds, "uniform"))
    assert list(fz.score(findings, database).hits) == list(findings.hits)
    assert list(fz.to_mlxtend(findings).confidence) == pytest.approx(list(findings.confidence))


def test_another_tools_rules_are_pairs_of_conditions(birds):
    matches = (PENGUINS.flipper_length_mm >= 210) & (PENGUINS.island == "Biscoe")
    (scored,) = fz.score(THEIRS, PENGUINS).itertuples()
    assert scored.count == pytest.approx((matches & (PENGUINS.species == "Gentoo")).sum())
    assert scored.sentence == (
        "If flipper_length_mm is 210 or more and island is Biscoe, then species is Gentoo."
    )
    assert list(fz.predict(THEIRS, PENGUINS)["index"]) == list(PENGUINS.index[matches])
    assert fz.explained(THEIRS, birds, birds) > 0.05
    of_baskets = [({"tea": (2, np.inf)}, {"jam": (1, np.inf), "ham": (1, 2, 3, 4)})]
    shop = fz.read([{"tea": 2, "jam": 1}, {"tea": 3, "ham": 2}])
    assert list(fz.score(of_baskets, shop).plain_confidence) == [0.5, 0.5]
    assert list(fz.predict(of_baskets, shop).item) == ["ham", "jam"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([({"x": (3, 1)}, {"y": "a"})], "rising numbers for 'x'"),
        (["x -> y"], "expected rules such as"),
        (PENGUINS, "not a table of findings or rules"),
        (pd.DataFrame({"definition": ['{"if": []}']}), "row 1: this is not a rule's definition"),
        (pd.DataFrame({"antecedent": ["x=Low"], "consequent": ["y=Low"]}), "give the terms"),
        (7, "expected rules as"),
    ],
)
def test_what_is_no_rule_set_is_refused(given, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        fz.score(given, PENGUINS)


def test_a_long_list_carries_each_condition_once(birds, monkeypatch, tmp_path):
    expected = fz.predict(mined(birds), PENGUINS)
    monkeypatch.setattr("fuzzylib.rules.definitions.MOST_DEFINED", 50)
    monkeypatch.setattr("fuzzylib.output.tables.BATCH", 40)
    rules = mined(birds)
    itemsets = fz.mine(fz.fuzzify(birds, fz.learn(birds)), 0.05, max_length=3)
    write_table(
        tmp_path / "rules",
        rule_tables((found := find_rules(itemsets))[found.measures["confidence"] >= 0.6]),
        parquet=True,
    )
    read_back = pd.read_parquet(file := tmp_path / "rules.parquet")
    assert "definition" not in rules and "definition" not in read_back
    for given in (rules[rules.lift > 0], file, read_back):
        pd.testing.assert_frame_equal(fz.predict(given, PENGUINS), expected)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_findings_and_rules_of_the_second_release_open_whole(kind):
    folder = ROOT / "tests" / "released" / "birds"
    saved = pd.read_parquet(folder / "findings.parquet")
    scored = fz.score(folder / f"findings.{kind}", PENGUINS)
    same = ["group", "antecedent", "consequent", "hits"]
    assert scored[same].to_numpy().tolist() == saved[same].to_numpy().tolist()
    assert (saved.matches - scored.matches).between(0, scored.left_out).all()
    check_sentences(scored.assign(p_value=saved.p_value), PENGUINS)
    assert len(fz.predict(folder / f"findings.{kind}", PENGUINS)) > len(PENGUINS)
    terms = fz.learn(fz.read(PENGUINS, layout="table"), folder / f"terms.{kind}")
    saved = pd.read_parquet(folder / "rules.parquet")
    scored = fz.score(folder / f"rules.{kind}", PENGUINS, terms=terms)
    sides = ["antecedent", "consequent"]
    assert scored[sides].to_numpy().tolist() == saved[sides].to_numpy().tolist()
    assert list(scored.plain_confidence) == pytest.approx(list(saved.plain_confidence))


def test_a_runs_files_serve_the_verbs_and_the_setting_score(project):
    data = project.folder / "shop.csv"
    for name in ("rules.csv", "rules.parquet", "findings.csv", "findings.parquet"):
        file = project.results / "shop/m" / name
        assert len(fz.predict(file, [{"bread": 9}, {"eggs": 2}])) and len(fz.score(file, data))
    findings = project.table("shop/m/findings.csv")
    (project.folder / "old.csv").write_bytes((project.results / "shop/m/findings.csv").read_bytes())
    project.configure(score="old.csv").run()
    assert list(project.table("shop/m/scores.csv").hits) == list(findings.hits)


SALES = pd.DataFrame(
    [(9, "007", "Tea", 2, "UK"), (9, "7", "Jam", 1.5, "UK"), (10, "7", "Jam", 1, None)],
    columns=["transaction", "item", "name", "quantity", "country"],
)


@pytest.mark.parametrize(
    ("given", "keys"),
    [
        (PENGUINS, {"layout": "table"}),
        (
            pd.DataFrame({"code": ["007", "7", None], "x": [1, None, 3]}),
            {"layout": "table", "nominal": "code"},
        ),
        (SALES, {"label": "name", "context": "country"}),
        ([["tea", "jam"], [], *[["tea"]] * 10], {}),
    ],
)
def test_read_takes_a_frame_of_transactions_back(given, keys):
    data = fz.read(given, **keys)
    again = fz.read(fz.to_frame(data))
    assert contents(again) == contents(data)
    for name in ("items", "labels", "quantities", "categories"):
        assert getattr(again, name) == getattr(data, name)
    assert list(again.ids) == list(data.ids)


def test_a_mix_of_findings_and_rules_is_refused_but_its_parts_are_not():
    data = fz.read(PENGUINS, layout="table")
    findings = fz.discover(data, count=3)
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data, "quantile")), 0.2), top_k=3)
    mix = pd.concat([findings, rules], ignore_index=True)
    with pytest.raises(fz.FuzzyRulesError, match="each kind on its own"):
        fz.score(mix, data)
    for part, alone in ((mix[:3], findings), (mix[3:], rules)):
        pd.testing.assert_frame_equal(fz.score(part, data), fz.score(alone, data))
        pd.testing.assert_frame_equal(fz.predict(part, data), fz.predict(alone, data))


@pytest.mark.parametrize("column", ["species", "island"])
def test_a_column_that_a_table_lacks_is_named(column):
    lacking = PENGUINS.drop(columns=column)
    for data in (lacking, fz.read(lacking, layout="table")):
        for verb in (fz.score, fz.evidence, lambda r, d: fz.explained(r, PENGUINS, d)):
            with pytest.raises(fz.FuzzyRulesError, match=f"'{column}', but the data has no such"):
                verb(THEIRS, data)


def test_another_tools_class_may_be_a_number_or_a_truth_value():
    frame = pd.DataFrame({"grade": [1, 1, 2, 3] * 5, "passed": [True, False, True, True] * 5})
    for data in (frame, fz.read(frame, layout="table", nominal=["grade"])):
        scored = fz.score([({"grade": 1}, {"passed": True})], data)
        assert (scored.plain_support[0], scored.plain_confidence[0]) == (0.25, 0.5)
    with pytest.raises(fz.FuzzyRulesError, match="rising numbers for 'grade'"):
        fz.score([({"grade": (0, np.nan)}, {"passed": True})], frame)
