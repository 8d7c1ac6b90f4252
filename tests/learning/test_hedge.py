"""The hedge algebra, and every number of the paper's worked example."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, baskets, supports_of

import fuzzylib as fz
from fuzzylib.learning.chromosomes import semantic_value
from fuzzylib.output.tables import in_words
from fuzzylib.reading.ratings import read_ratings
from fuzzylib.settings.algebras import Algebras
from fuzzylib.settings.method import Settings

THRESHOLDS, IMPORTANCE, QUANTITIES = (algebra.build() for _, algebra in Algebras())
RATINGS = DATA / "hedge_ratings.csv"


@pytest.fixture(scope="module")
def database():
    data = fz.read(DATA / "hedge_example.csv", layout="matrix")
    return fz.fuzzify(data, fz.learn(data, "hedge", domain=[0, 13]))


def test_intervals_of_the_three_algebras():
    midpoints = [0.0375, 0.1125, 0.1875, 0.2625, 0.3875, 0.5625, 0.7375, 0.9125]
    assert [word.value for word in THRESHOLDS.words(1)] == midpoints
    assert [w.right for w in QUANTITIES.words(1)] == [0.09, 0.24, 0.39, 0.6, 0.74, 0.84, 0.94, 1]
    assert IMPORTANCE.parse("VI")[1:3] == (0.88, 1)
    assert IMPORTANCE.parse("VuI")[1:3] == (0, 0.18)


@pytest.mark.parametrize(
    ("parent", "order"),
    [("Very Low", "VMPL"), ("Less Low", "LPMV"), ("Possibly Low", "VMPL"), ("Less High", "VMPL")],
)
def test_deeper_terms_run_the_way_that_very_moves_their_parent(parent, order):
    children = THRESHOLDS.children(THRESHOLDS.parse(parent))
    assert "".join(child.name[0] for child in children) == order


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 0.2625) for text in ("Less Low", "less low", "LL", " ll ", "LessLow", "less-low")],
        *[(text, 0.05) for text in ("5%", "5 %", "0,05", "5e-2", 0.05)],
        ("Very Very Low", 0.009375),
        ("VVL", 0.009375),
        ("low", 0.15),
    ],
)
def test_thresholds_as_people_type_them(text, value):
    assert Settings.parse({"min_support": text}).support == value


def test_values_in_words_take_more_hedges_only_when_they_must():
    words = in_words(np.array([1, 0.7375, 0.7374, 0.0375, 0.03, 0.01]), THRESHOLDS).to_pylist()
    assert words == [
        "Very High",
        "More High",
        "Possibly High",
        "Very Low",
        "More Very Low",
        "Very Very Low",
    ]


@pytest.mark.parametrize(
    ("item", "term", "count", "weight", "support"),
    [
        ("A", "More Low", 10, 0.6, 0.076923),
        ("B", "Possibly High", 30, 0.846667, 0.325641),
        ("C", "Possibly High", 10, 0.7, 0.089744),
        ("D", "More Low", 10, 0.23, 0.029487),
        ("E", "Possibly High", 40, 0.8, 0.410256),
        ("F", "Possibly High", 30, 0.7, 0.269231),
    ],
)
def test_the_papers_items(database, item, term, count, weight, support):
    kept = fz.to_frame(database.terms).query("kept").set_index("item").loc[item]
    assert (kept.term, kept.support * 6 * 13) == (term, pytest.approx(count))
    items = database.terms.items
    intervals = read_ratings(RATINGS, items, items, IMPORTANCE).intervals
    assert intervals[items.index(item)].mean() == pytest.approx(weight, abs=1e-6)
    found = supports_of(fz.mine(database, 0.01, importance=RATINGS))
    assert found[frozenset([(item, term)])] == pytest.approx(support, abs=1e-6)


@pytest.mark.parametrize(
    ("items", "count", "weight", "support"),
    [
        ("BE", 30, 0.846667, 0.325641),
        ("BF", 20, 0.805, 0.206410),
        ("EF", 20, 0.758333, 0.194444),
        ("BEF", 20, 0.805, 0.206410),
    ],
)
def test_the_papers_itemsets(database, miner, items, count, weight, support):
    itemset = frozenset((item, "Possibly High") for item in items)
    plain = supports_of(fz.mine(database, 0.1, miner=miner))[itemset]
    weighted = supports_of(fz.mine(database, 0.1, miner=miner, importance=RATINGS))[itemset]
    assert [plain * 6 * 13, weighted / plain, weighted] == pytest.approx(
        [count, weight, support], abs=1e-6
    )


def test_the_papers_two_rules(database, miner):
    itemsets = fz.mine(database, "Less Low", miner=miner, importance=RATINGS)
    rules = fz.find_rules(itemsets, "More High")
    assert list(rules.antecedent) == ["B=Possibly High", "E=Possibly High"]
    assert list(rules.consequent) == ["E=Possibly High", "B=Possibly High"]
    assert list(rules.confidence) == pytest.approx([1, 0.79375])
    assert list(rules.plain_confidence) == pytest.approx([1, 0.75])
    assert list(rules.support_words) == ["Less Low", "Less Low"]
    assert list(rules.confidence_words) == ["Very High", "More High"]


def test_a_weighted_triple_is_found_though_its_pair_is_not_frequent(database, miner):
    itemsets = fz.mine(database, 0.2, miner=miner, importance=RATINGS)
    found = {"".join(sorted(item for item, _ in itemset)) for itemset in supports_of(itemsets)}
    assert "BEF" in found
    assert "EF" not in found
    rule = fz.find_rules(itemsets).set_index("antecedent").loc["E=Possibly High & F=Possibly High"]
    assert (rule.confidence, rule.consequent) == (1, "B=Possibly High")  # Capped from 1.06.


def test_a_value_on_a_boundary_belongs_to_the_interval_that_starts_there():
    data = baskets([{"a": 39}, {"b": 100}, {"c": 250}])
    kept = fz.to_frame(fz.learn(data, "hedge", domain=[0, 100])).query("kept")
    assert list(kept.term) == ["Less Low", "Very High", "Very High"]
    assert list(kept.support * 3) == pytest.approx([0.39, 1, 1])


def test_a_tie_keeps_the_higher_term():
    data = baskets([{"a": 2}, {"a": 2}, {"a": 4}])
    assert fz.to_frame(fz.learn(data, "hedge", domain=[0, 4])).query("kept").term.item() == (
        "Very High"
    )


def test_default_domains_are_percentiles():
    frame = pd.DataFrame({"x": np.arange(1.0, 102)})
    for layout, domain in (("matrix", [0, 96]), ("table", [6, 96])):
        terms = fz.to_frame(fz.learn(fz.read(frame, layout=layout), "hedge", hedges=2))
        assert (len(terms), [terms.low[0], terms.high[0]]) == (32, domain)


def test_the_published_semantic_values():
    published = [0.1483, 0.2907, 0.4331, 0.57, 0.6732, 0.7807, 0.8882]
    for chosen in ([0, 1, 2, 3, 4, 5, 6], [0, 1, 3, 5, 6], [1, 3, 5]):
        values = [semantic_value(0.57, 0.49, term, len(chosen)) for term in range(len(chosen))]
        assert values == pytest.approx([published[at] for at in chosen], abs=5e-5)
