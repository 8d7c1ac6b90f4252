"""A list spends no finding on what its reader knows already."""

import numpy as np
import pandas as pd
import pytest
from printed import check_sentences

import fuzzylib as fz


def discover(frame, **wanted):
    return fz.discover(fz.read(frame, layout="table"), **wanted)


def business(real_data, name):
    return discover(real_data / "business" / f"{name}.csv.gz")


def test_a_link_is_said_once_and_not_from_each_end():
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, 2000))
    frame = pd.DataFrame({"a": x, "b": x, "c": z, "d": z}) + rng.normal(0, 0.6, (2000, 4))
    findings = discover(frame)
    sides = zip(findings.antecedent_items, findings.consequent_item, strict=True)
    assert sorted(sorted([*before, after]) for before, after in sides) == [[*"ab"], [*"cd"]]


def test_an_outcome_leads_and_other_columns_get_a_few_findings():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(np.repeat(rng.normal(size=(3000, 12)), 2, axis=1)).add_prefix("x")
    frame += rng.normal(0, 0.6, frame.shape)
    frame["y"] = np.where(frame.x0 + frame.x2 + 3 * rng.normal(size=3000) > 0, "yes", "no")
    assert (discover(frame).consequent_item != "y").sum() >= 12
    is_outcome = discover(frame.rename(columns={"y": "Churn"})).consequent_item == "Churn"
    assert (is_outcome[0], is_outcome.sum() >= 2, (~is_outcome).sum()) == (True, True, 3)


def test_a_weak_link_is_told_only_where_there_is_little_else():
    rng = np.random.default_rng(0)
    weak = pd.DataFrame({"a": rng.normal(size=20_000)})
    weak["b"] = 0.13 * weak.a + rng.normal(size=20_000)
    assert len(discover(weak)) == 1
    strong = pd.DataFrame(np.repeat(rng.normal(size=(20_000, 6)), 2, axis=1)).add_prefix("x")
    findings = discover(weak.join(strong + rng.normal(0, 0.6, strong.shape)))
    assert (len(findings), set(findings.consequent_item) & {"a", "b"}) == (6, set())


def test_goods_that_are_bought_alone_give_only_two_examples():
    rng = np.random.default_rng(0)
    matrix = pd.DataFrame(rng.random((6000, 12)) < 0.2).add_prefix("item ")
    matrix["lottery"] = rng.random(6000) < 0.3
    matrix.loc[matrix.lottery, "item 0":"item 5"] = False
    findings = fz.discover(fz.read(matrix.astype(int), layout="matrix"))
    assert findings.sentence.str.contains("with lottery, none").sum() == 2


def test_the_structure_is_no_finding_unless_it_is_the_only_answer_to_a_question(caplog):
    states = np.random.default_rng(0).integers(0, 12, 600)
    frame = pd.DataFrame({"place": np.array([*"abcdefghijkl"])[states]})
    frame["zone"] = np.array(["north", "east", "south"])[states % 3]
    assert discover(frame).empty
    assert "part of the file's structure" in caplog.text
    assert set(discover(frame, consequent="zone").antecedent_items.explode()) == {"place"}


def test_a_surveys_questions_and_answers_are_quoted():
    frame = pd.DataFrame({"Do you fly?": ["Yes, often", "No"] * 100, "Is it rude?": "No"})
    frame.iloc[:160:2, 1] = "Yes"
    assert discover(frame, consequent="Is it rude?=Yes").sentence[0] == (
        "Of the 100 rows where the answer to “Do you fly?” is “Yes, often”, "
        "80 (80%) answer “Yes” to “Is it rude?”, against 0% of the other rows."
    )


@pytest.mark.parametrize(
    ("name", "first", "never"),
    [
        ("telco", "Contract is Month-to-month, 1,655 (43%) have Churn Yes", "have .* No internet"),
        ("superstore", "1,393 rows where Discount is 0.3 or more, 1,348", "have (Region|State)"),
        ("titanic", "314 rows where Sex is female, 233 (74%) have Survived 1", "have Sex"),
        ("diamonds", "have price", "have [xyz] "),
    ],
)
def test_real_files_lead_with_their_outcome_and_restate_nothing(real_data, name, first, never):
    sentences = business(real_data, name).sentence
    assert first in sentences[0]
    assert not any(sentences.str.count(never))


@pytest.mark.parametrize("name", ["telco", "titanic", "air"])
def test_sentences_of_real_files_can_be_checked(real_data, name):
    european = {"sep": ";", "decimal": ",", "usecols": range(2, 15)} if name == "air" else {}
    frame = pd.read_csv(real_data / "business" / f"{name}.csv.gz", **european)
    check_sentences(business(real_data, name), frame.dropna(how="all"))
