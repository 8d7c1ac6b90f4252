"""The figures of a whole rule set and of its terms, against naive counts and hand calculation."""

import numpy as np
import pandas as pd
import pytest
from helpers import crisp, fuzzy, random_table

import fuzzylib as fz
from fuzzylib.evaluation.interpretability import gm3m
from fuzzylib.evaluation.rule_sets import records_covered, rule_set_numbers
from fuzzylib.rules.generate import find_rules


def test_crisp_measures_are_the_textbooks():
    database = crisp([["x", "y"]] * 4 + [["x"]] + [["y"]] * 2 + [["z"]] * 3)
    found = rule_set_numbers(find_rules(fz.mine(database, 0.4, consequent="y")), database)
    assert found == pytest.approx(
        {
            "mean_support": 0.4,
            "mean_confidence": 0.8,
            "mean_lift": 0.8 / 0.6,
            "mean_textbook_lift": 0.8 / 0.6,
            "mean_conviction": 0.4 / 0.2,
            "mean_certainty_factor": 0.2 / 0.4,
            "mean_netconf": 4 / 5 - 2 / 5,
            "mean_yules_q": (4 * 3 - 1 * 2) / (4 * 3 + 1 * 2),
            "mean_length": 2,
            "records_covered": 0.4,
        }
    )


def test_independent_fuzzy_columns_score_nothing():
    steps = np.linspace(0, 1, 8)
    database = fuzzy(pd.DataFrame([(x, y) for x in steps for y in steps], columns=["x", "y"]))
    found = rule_set_numbers(find_rules(fz.mine(database, 0.01, max_length=2)), database)
    assert [found["mean_netconf"], found["mean_yules_q"]] == pytest.approx([0, 0], abs=1e-6)
    assert found["mean_textbook_lift"] > 1.2


def test_certain_rules_and_none():
    database = crisp([["x", "y"], ["z"]])
    rules = find_rules(fz.mine(database, 0.5))
    found = rule_set_numbers(rules, database)
    assert (found["mean_netconf"], found["mean_yules_q"]) == (1, 1)
    assert "mean_conviction" not in found
    assert rule_set_numbers(rules[:0], database) == {"records_covered": 0}


@pytest.mark.parametrize("rows", [40, 64, 200])
def test_records_covered_equal_a_naive_count(rows):
    database = fuzzy(random_table(rows, rows, 5, 0.6, tied=True))
    rules = find_rules(fz.mine(database, 0.02))[::3]
    members = np.column_stack([rules.antecedents, rules.consequents])
    holds = [np.min([database.column(t) for t in own if t >= 0], axis=0) > 0 for own in members]
    assert 0 < records_covered(rules, database) == np.any(holds, axis=0).mean() < 1


def test_gm3m_worked_out_on_paper():
    data = fz.read(pd.DataFrame({"x": range(21)}), layout="table")
    assert gm3m(fz.learn(data, "uniform", n_terms=5)) == pytest.approx(1)
    assert gm3m(fz.learn(data, "crisp")) is None
    # Middle is moved by 2 of the 5 allowed, and has sides of 8 and 12. The outer areas were 5.
    low, middle, high = 4 / 5, (1 - 2 / 5) * (8 / 12), 5 / 6
    expected = np.cbrt([low, middle, high]).mean()
    assert gm3m(fz.learn(data, "fixed", peaks=[0, 8, 20])) == pytest.approx(expected)
    # Each shoulder is moved by 2, and its area grows from 5 to 6.
    expected = np.cbrt([0.6 * 5 / 6, 8 / 10, 0.6 * 5 / 6]).mean()
    assert gm3m(fz.learn(data, "fixed", peaks=[2, 10, 18])) == pytest.approx(expected)


def test_gm3m_of_a_flat_top_and_beside_a_spike():
    values = np.linspace(0, 20, 101)
    data = fz.read(pd.DataFrame({"x": values}), layout="table")
    corners = [(-np.inf, 0, 0, 8), (0, 8, 12, 20), (12, 20, 20, np.inf)]
    table = pd.DataFrame(corners, columns=["left", "peak", "peak_end", "right"])
    terms = fz.learn(data, table.assign(item="x", low=0, high=20, term=["Low", "Middle", "High"]))
    # Every peak is in place. The outer terms have 4 of the uniform 5 in area, and Middle has 12.
    assert gm3m(terms) == pytest.approx(np.cbrt([4 / 5, 10 / 12, 4 / 5]).mean())
    spiked = fz.read(pd.DataFrame({"x": [*values, *[-200] * 9]}), layout="table")
    assert gm3m(fz.learn(spiked, "uniform")) == pytest.approx(1)
